// Variants of a material for a WebGPURenderer. Each reads through to its source, which may be a node material or one
// that three.js turns into one, and adds the crowd to the steps that build its shaders.
import type { Material, Texture } from 'three';
import {
  Fn,
  materialReference,
  normalLocal,
  positionLocal,
  positionPrevious,
  transformNormalToView,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node, NodeBuilder, NodeMaterial } from 'three/webgpu';
import { constants } from '../../layout.js';
import { CLOTH_OFFSET } from '../passes.js';
import { ownIdentity, withoutSurface } from '../variants.js';
import { hordeIndex, type Instance, instanceOf, setupInstance } from './instance.js';
import { cutOutColor, dyeAndTint, setupSprite, spriteShadowPosition, type SpriteSurface } from './shading.js';

/** Beside the bits of HORDE_SHADER: the lit side of cloth, in a shadow. */
export const CLOTH_SIDE = 1 << 30;

export type AnyMaterial = Material &
  Partial<Omit<NodeMaterial, keyof Material>> & { map?: Texture | null; isShadowPassMaterial?: boolean };
type Step = 'setupPosition' | 'setupClipping' | 'setupDiffuseColor';
type Steps = Record<Step, (builder: NodeBuilder) => unknown>;
type Properties = Record<string | symbol, unknown>;

/** By the variant whose program is being built. */
const surfaces = new WeakMap<object, SpriteSurface>();

function spriteNode(make: (surface: SpriteSurface, builder: NodeBuilder) => Node): Node {
  return Fn((builder: NodeBuilder) => make(surfaces.get(builder.material as object) as SpriteSurface, builder))();
}

// Sprites keep their baked colours. A lit material takes the emissive part apart, and an unlit one has no place for it.
const SPRITE = {
  normalNode: spriteNode(({ normal }) => transformNormalToView(normal)),
  receivedShadowPositionNode: spriteNode((_, builder) =>
    spriteShadowPosition(builder, instanceOf(builder) as Instance),
  ),
};
const LIT_SPRITE = {
  ...SPRITE,
  colorNode: spriteNode(({ color }) => color),
  emissiveNode: spriteNode(({ emissive }) => emissive),
};
const UNLIT_SPRITE = { ...SPRITE, colorNode: spriteNode(({ color, emissive }) => color.add(emissive)) };
const CUT_OUT = Fn(() => cutOutColor().mul(vec4(materialReference('color', 'color') as unknown as Node<'vec3'>, 1)))();
const CUT_OUT_SHADOW = Fn(() => vec4(vec3(0), cutOutColor().a))();
const SOLID_SHADOW = vec4(0, 0, 0, 1);

/** Whether its colour is that of its map, unless the map has a transform, and decides what is drawn. */
function isCutOut({ map, alphaTest, colorNode, castShadowNode }: AnyMaterial): boolean {
  const plain = map?.repeat.x === 1 && map.repeat.y === 1 && map.offset.lengthSq() === 0 && map.rotation === 0;
  return plain && map.matrixAutoUpdate && map.channel === 0 && alphaTest > 0 && !colorNode && !castShadowNode;
}

/** `source`, but for the properties of `own`. three.js lists a material's keys, so a prototype would not do. */
function overlay(source: Material, own: Properties): Material {
  const base = source as unknown as Properties;
  const get = (key: string | symbol) => (Object.hasOwn(own, key) ? own[key] : base[key]);
  return new Proxy(Object.create(null) as Material, {
    get: (_, key) => get(key),
    // three.js sets `side` for a while, and then puts back what it read.
    set: (_, key, value) => Object.hasOwn(own, key) || Reflect.set(source, key, value),
    has: (_, key) => key in own || key in source,
    ownKeys: () => [...new Set([...Object.keys(source), ...Object.keys(own)])].filter((key) => key !== 'id'),
    getOwnPropertyDescriptor: (_, key) => ({ value: get(key), enumerable: true, configurable: true }),
    getPrototypeOf: () => Object.getPrototypeOf(source) as object,
  });
}

/** `caster` gives the Horde's own material, for which `source` may be standing in. */
export function createNodeVariant(source: AnyMaterial, variantBits: number, caster: () => AnyMaterial): Material {
  const bits = variantBits & ~CLOTH_SIDE;
  const sprite = (bits & constants.SHADER_SPRITE) !== 0;
  const mesh = !sprite && !(bits & constants.SHADER_POSITIONS);
  const shadow = source.isShadowPassMaterial === true;
  // An ordinary material has no steps. They are those of the node material that three.js has copied it into.
  const inherited = (material: NodeMaterial, step: Step, builder: NodeBuilder): unknown =>
    ((step in source ? source : Object.getPrototypeOf(material)) as Steps)[step].call(material, builder);
  const own: Properties = {
    ...ownIdentity(),
    ...(!mesh && { ...withoutSurface(source, sprite), _alphaTest: 0 }),
    ...(sprite && !shadow && ('emissive' in source ? LIT_SPRITE : UNLIT_SPRITE)),
    ...(variantBits & CLOTH_SIDE && CLOTH_OFFSET),
    // three.js updates the uniforms at every draw only for a material that has a node.
    hordeNode: hordeIndex,
    customProgramCacheKey: () => {
      const nodes = [own.colorNode, own.maskNode].map((node) => (node as Node | undefined)?.id);
      return `horde ${bits} ${nodes.join()} ${source.customProgramCacheKey()}`;
    },
    setupPosition(this: NodeMaterial, builder: NodeBuilder) {
      const instance = setupInstance(builder, bits);
      positionLocal.assign(instance.position);
      // A sprite's normal here only affects the shadow bias. Lighting uses the normals in its texels.
      normalLocal.assign(sprite ? vec3(0, 1, 0) : instance.column(1).xyz);
      if ((builder as NodeBuilder & { needsPreviousData(): boolean }).needsPreviousData()) {
        positionPrevious.assign(instance.previous);
      }
      return inherited(this, 'setupPosition', builder);
    },
    // The one step of the fragment stage that every material takes.
    setupClipping(this: NodeMaterial, builder: NodeBuilder) {
      if (sprite) {
        surfaces.set(builder.material as object, setupSprite(instanceOf(builder) as Instance));
      }
      return inherited(this, 'setupClipping', builder);
    },
    setupDiffuseColor(this: NodeMaterial, builder: NodeBuilder) {
      inherited(this, 'setupDiffuseColor', builder);
      if (mesh && 'color' in source) {
        dyeAndTint(instanceOf(builder) as Instance, bits);
      }
    },
  };
  const follow = (name: string, get: () => unknown) => Object.defineProperty(own, name, { get, enumerable: true });
  // A stand-in takes nodes from each caster in turn, and three.js keeps a material's cache key until its version changes.
  follow(
    'version',
    () =>
      source.version +
      (caster() === source ? 0 : caster().version + 2 ** 24 * (caster() as Material & { id: number }).id),
  );
  if (shadow) {
    // three.js joins the caster's mask and its map's alpha into `colorNode`. Where that is replaced, the mask must stay.
    const replaced = () => sprite || (mesh && isCutOut(caster()));
    follow('colorNode', () => (!replaced() ? source.colorNode : sprite ? SOLID_SHADOW : CUT_OUT_SHADOW));
    follow('maskNode', () => (replaced() ? (caster().maskShadowNode ?? caster().maskNode ?? null) : null));
  } else if (mesh) {
    follow('colorNode', () => (caster() === source && isCutOut(source) ? CUT_OUT : (source.colorNode ?? null)));
  }
  return overlay(source, own);
}
