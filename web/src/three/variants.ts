// Variants of a material, whose shaders draw a crowd. A variant reads through to its source material, so it follows
// every change, while the source stays usable by ordinary meshes and by other Hordes.
import { Color, DoubleSide, type IUniform, Material, ShaderMaterial } from 'three';
import { constants } from '../layout.js';
import { patchDepth, patchMesh, patchSprite } from './shaders.js';

type VariantKind = 'mesh' | 'depth' | 'sprite';
type Uniforms = Record<string, IUniform>;

const PATCHES = { mesh: patchMesh, depth: patchDepth, sprite: patchSprite };
const MAPS_WITHOUT_UV = ['envMap', 'gradientMap'];
const sources = new WeakMap<Material, Material>();
const latestUniforms = new WeakMap<Material, Uniforms>();

/** The material behind a variant, or else the material itself. */
export function sourceOf(material: Material): Material {
  return sources.get(material) ?? material;
}

/** What a variant overrides if its draws have no UVs or vertex colours. */
export function withoutSurface(source: Material, sprite: boolean): Record<string, unknown> {
  const maps = Object.keys(source).filter((name) => /^map$|Map$/.test(name) && !MAPS_WITHOUT_UV.includes(name));
  return {
    ...Object.fromEntries(maps.map((name) => [name, null])),
    vertexColors: false,
    alphaTest: 0,
    ...(sprite && { side: DoubleSide, wireframe: false }),
  };
}

/** What makes a variant a material of its own, to three.js. */
export function ownIdentity(): Record<string, unknown> {
  const { id } = new Material() as Material & { id: number };
  return { id, _listeners: {}, forceSinglePass: true };
}

/** The properties in which a variant differs from its source. */
function overrides(source: Material, kind: VariantKind): Record<string, unknown> {
  const own = { ...ownIdentity(), dispose: source.dispose.bind(source) };
  if (kind === 'mesh') {
    return own;
  }
  // Sprites keep their baked colours. With colours of its own, an edit in place cannot reach the source twice.
  const colors = ['color', 'emissive'].filter((name) => name in source);
  return {
    ...own,
    ...Object.fromEntries(colors.map((name) => [name, new Color()])),
    ...withoutSurface(source, kind === 'sprite'),
  };
}

/**
 * A live view of a program's uniforms, so that replacing one in a ShaderMaterial takes effect. Those that
 * `onBeforeCompile` added come from its latest call, since an application keeps and updates only that call's `shader`.
 */
function followUniforms(source: Material, uniforms: Uniforms, builtIn: string[]): Uniforms {
  const view = Object.create(uniforms) as Uniforms;
  for (const name of Object.keys(uniforms).filter((key) => !builtIn.includes(key))) {
    Object.defineProperty(view, name, {
      get: () => latestUniforms.get(source)?.[name] ?? uniforms[name],
      set: (uniform: IUniform) => (uniforms[name] = uniform),
      enumerable: true,
    });
  }
  latestUniforms.set(source, uniforms);
  return view;
}

/** A variant for a WebGLRenderer. `uniforms` are Horde's own. */
export function createGlVariant(source: Material, bits: number, uniforms: Uniforms): Material {
  const kind = bits & constants.SHADER_SPRITE ? 'sprite' : bits & constants.SHADER_POSITIONS ? 'depth' : 'mesh';
  const target = Object.create(source) as Material;
  for (const [key, value] of Object.entries(overrides(source, kind))) {
    Object.defineProperty(target, key, { value, writable: true });
  }
  // Edits go to the source. `Horde.material` lists that source's sprite variant too, and a loop over the list must
  // not apply an edit twice, so the other variants ignore edits.
  const variant = new Proxy(target, { set: (_, key, value) => kind !== 'mesh' || Reflect.set(source, key, value) });
  // A caller may read a hook and assign a wrapper that calls it. So each calls the source's hook as it was when read,
  // and the shader is patched only when three.js itself makes the call, on the variant.
  const wrapHook = <Name extends keyof Material>(name: Name, wrap: (hook: Material[Name]) => Material[Name]) =>
    Object.defineProperty(target, name, { get: () => wrap(source[name]), configurable: true });
  wrapHook('customProgramCacheKey', (hook) => () => `horde ${bits} ${hook.call(source)}`);
  wrapHook(
    'onBeforeCompile',
    (hook) =>
      function (this: unknown, shader, renderer) {
        const builtIn = Object.keys(shader.uniforms);
        const { fragmentShader } = shader;
        hook.call(source, shader, renderer);
        if (this === variant) {
          shader.uniforms = Object.assign(followUniforms(source, shader.uniforms, builtIn), uniforms);
          // With 16 bits, three.js's own projection visibly moves distant vertices.
          shader.precision = 'highp';
          PATCHES[kind](shader, bits, source instanceof ShaderMaterial || shader.fragmentShader !== fragmentShader);
        }
      },
  );
  sources.set(variant, source);
  return variant;
}

/** One Horde's variants. Each lasts until the Horde or its source material is disposed. */
export class Variants {
  readonly #create: (source: Material, bits: number) => Material;
  readonly #cache = new Map<Material, Map<number, Material>>();

  constructor(create: (source: Material, bits: number) => Material) {
    this.#create = create;
  }

  /** `material` may itself be a variant. `bits` are those of HORDE_SHADER. */
  get(material: Material, bits: number): Material {
    const source = sourceOf(material);
    let variants = this.#cache.get(source);
    if (!variants) {
      this.#cache.set(source, (variants = new Map<number, Material>()));
      source.addEventListener('dispose', this.#evict);
    }
    let variant = variants.get(bits);
    if (!variant) {
      variants.set(bits, (variant = this.#create(source, bits)));
    }
    return variant;
  }

  dispose(): void {
    for (const target of this.#cache.keys()) {
      this.#evict({ target });
    }
  }

  readonly #evict = ({ target }: { target: Material }): void => {
    for (const variant of this.#cache.get(target)?.values() ?? []) {
      variant.dispatchEvent({ type: 'dispose' });
    }
    this.#cache.delete(target);
    target.removeEventListener('dispose', this.#evict);
  };
}
