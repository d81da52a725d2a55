// Issues the render layer's draws. three.js sets up each material with a draw of no instances; the real ones follow as
// plain WebGL, since it has no way to start an instanced attribute at an offset, or to mirror some instances.
import {
  BackSide,
  type Camera,
  ExternalTexture,
  type IUniform,
  type Material,
  Matrix4,
  Mesh,
  MeshDistanceMaterial,
  type Scene,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from 'three';
import { constants, structs } from '../layout.js';
import { c, checkPointer, error, f32, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { Context } from './context.js';
import type { Horde, HordeStats } from './horde.js';
import type { Model } from './model.js';
import { INSTANCE_LOCATION } from './shaders.js';
import { Variants } from './variants.js';

type MeshMaterial = Material & { displacementMap?: unknown; wireframe?: boolean };

/** By buffer. */
const SAMPLERS = ['horde_crowd_data', 'horde_asset_data', 'horde_frame_data', 'horde_sprite_data'];
const EMPTY_GROUP = { start: 0, count: 0 };
const { camera: cameraField, draw: drawField, pass: passField } = structs;
const viewport = new Vector4();
const origin = new Vector3();
const shift = new Matrix4();

/** Draws one Horde for as long as its asset and sprites stay the same. */
export class CrowdRenderer<User> {
  readonly variants: Variants;
  readonly #horde: Horde<User>;
  readonly #model: Model;
  readonly #contexts = new Map<WebGLRenderer, Context>();
  readonly #textures = SAMPLERS.map(() => new ExternalTexture());
  /** Grows at the first pass. three.js sets the uniform before that, and WebGL refuses an empty array. */
  readonly #constants: IUniform<Uint32Array> = { value: new Uint32Array(4) };
  /** The Horde, moved to the camera's origin, from which the shaders measure positions. */
  readonly #rebased: Mesh;

  constructor(horde: Horde<User>, model: Model) {
    this.#horde = horde;
    this.#model = model;
    this.#rebased = new Mesh(model.geometry, []);
    const uniforms: Record<string, IUniform> = {
      horde_constants: this.#constants,
      horde_normal_matrix: { value: this.#rebased.normalMatrix },
    };
    SAMPLERS.forEach((name, buffer) => (uniforms[name] = { value: this.#textures[buffer] }));
    this.variants = new Variants(uniforms, model.asset.store === 'bones');
  }

  /** Draws what has the asset's material `index`. A shadow pass has no scene. */
  draw(renderer: WebGLRenderer, scene: Scene | null, camera: Camera, material: MeshMaterial, index: number): void {
    if (this.#horde.matrixWorld.determinantAffine() === 0) {
      return;
    }
    const stats: HordeStats = this.#horde.stats;
    const context = this.#context(renderer);
    const list = context.views.cull(camera.id, this.#writeCamera(renderer, camera, !scene));
    stats.uploadBytes += context.upload(list);
    const pass = checkPointer(c.horde_renderer_pass(context.address, list, this.#writePass(material, !scene), error));
    this.#setUniforms(context, pass);
    let bound: Material | undefined;
    for (let each = 0; each < readWord(pass + passField.draw_count); each++) {
      const draw = readWord(pass + passField.draws) + each * drawField.$;
      const bits = readWord(draw + drawField.shader);
      const kind = bits & constants.SHADER_SPRITE ? 'sprite' : bits & constants.SHADER_POSITIONS ? 'depth' : 'mesh';
      if (index === (kind === 'sprite' ? this.#model.spriteMaterial : readWord(draw + drawField.material))) {
        const variant = this.variants.get(material, kind);
        if (variant !== bound) {
          this.#bindMaterial(renderer, scene, camera, material, (bound = variant));
        }
        this.#drawElements(renderer, draw, context.lists[readWord(pass + passField.list_buffer)], variant);
      }
    }
    // three.js binds these before the next call to `draw`, when they may be deleted or another renderer's.
    for (const texture of this.#textures) {
      texture.sourceTexture = null;
    }
    if (scene) {
      stats.drawn = readWord(list + structs.draw_list.drawn);
      stats.sprites = readWord(pass + passField.sprites);
    }
  }

  dispose(): void {
    this.variants.dispose();
    for (const context of this.#contexts.values()) {
      context.dispose();
    }
    this.#contexts.clear();
  }

  #context(renderer: WebGLRenderer): Context {
    let context = this.#contexts.get(renderer);
    if (!context || context.lost) {
      const lost = context;
      this.#contexts.set(renderer, (context = new Context(renderer, this.#horde.crowd)));
      lost?.dispose();
    }
    return context;
  }

  /** Moves `#rebased` to the camera, and returns a horde_camera. */
  #writeCamera(renderer: WebGLRenderer, camera: Camera, shadow: boolean): number {
    const { matrixWorld, receiveShadow, quality, fullDetail } = this.#horde;
    const rebased = this.#rebased;
    const at = zeroedScratch(cameraField.$);
    origin.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(shift.copy(matrixWorld).invert());
    // Read back, so that the matrices have the same rounded origin as the shaders.
    origin.toArray(f32, (at + cameraField.origin) >> 2);
    origin.fromArray(f32, (at + cameraField.origin) >> 2);
    rebased.matrixWorld.multiplyMatrices(matrixWorld, shift.makeTranslation(origin));
    rebased.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, rebased.matrixWorld);
    rebased.normalMatrix.getNormalMatrix(rebased.modelViewMatrix);
    rebased.receiveShadow = receiveShadow;
    f32.set(rebased.modelViewMatrix.elements, (at + cameraField.view) >> 2);
    f32.set(camera.projectionMatrix.elements, (at + cameraField.projection) >> 2);
    f32[(at + cameraField.height) >> 2] = Math.max(renderer.getCurrentViewport(viewport).w, 1);
    f32[(at + cameraField.quality) >> 2] = quality;
    u8[at + cameraField.shadow] = Number(shadow);
    u8[at + cameraField.full_detail] = Number(fullDetail);
    return at;
  }

  /** Returns a horde_pass_desc. It is `depth_only` only if the material is known to read nothing but positions. */
  #writePass(material: MeshMaterial, shadow: boolean): number {
    const { customDepthMaterial, customDistanceMaterial, matrixWorld } = this.#horde;
    const custom = material === customDepthMaterial || material === customDistanceMaterial;
    const needsSurface = custom || material.alphaTest > 0 || material.wireframe === true || material.displacementMap;
    const at = zeroedScratch(structs.pass_desc.$);
    u8[at + structs.pass_desc.depth_only] = Number(shadow && !needsSurface);
    u8[at + structs.pass_desc.flip_winding] = Number(
      matrixWorld.determinantAffine() < 0 !== (material.side === BackSide),
    );
    return at;
  }

  #setUniforms(context: Context, pass: number): void {
    const words = readWord(pass + passField.constant_rows) * 4;
    if (this.#constants.value.length !== words) {
      this.#constants.value = new Uint32Array(words);
    }
    for (let word = 0; word < words; word++) {
      this.#constants.value[word] = u32[(readWord(pass + passField.uniforms) >> 2) + word];
    }
    for (let buffer = 0; buffer < SAMPLERS.length; buffer++) {
      this.#textures[buffer].sourceTexture = context.texture(buffer);
    }
  }

  #bindMaterial(renderer: WebGLRenderer, scene: Scene | null, camera: Camera, material: Material, variant: Material) {
    if (material instanceof MeshDistanceMaterial) {
      // three.js keeps a point light's place beside the material, not in it.
      const { light } = renderer.properties.get(material) as { light?: unknown };
      (renderer.properties.get(variant) as { light?: unknown }).light = light;
    }
    // three.js uploads a material's uniforms only when the material or the program differs from the last draw's.
    renderer.state.useProgram(null as unknown as WebGLProgram);
    renderer.renderBufferDirect(camera, scene as Scene, this.#model.geometry, variant, this.#rebased, EMPTY_GROUP);
  }

  #drawElements(renderer: WebGLRenderer, draw: number, list: WebGLBuffer, { wireframe }: MeshMaterial): void {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const { index, attributes } = this.#model.geometry;
    // For a wireframe, three.js binds indices of its own, two in place of each.
    const is16Bit = wireframe ? attributes.position.count < 0xffff : index?.array instanceof Uint16Array;
    const mode = wireframe ? gl.LINES : gl.TRIANGLES;
    const count = readWord(draw + drawField.index_count) * (wireframe ? 2 : 1);
    const offset = readWord(draw + drawField.first_index) * (wireframe ? 2 : 1) * (is16Bit ? 2 : 4);
    const instances = readWord(draw + drawField.instance_count);
    renderer.state.setFlipSided(u8[draw + drawField.clockwise] !== 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, list);
    gl.enableVertexAttribArray(INSTANCE_LOCATION);
    gl.vertexAttribDivisor(INSTANCE_LOCATION, 1);
    gl.vertexAttribIPointer(INSTANCE_LOCATION, 1, gl.UNSIGNED_INT, 0, readWord(draw + drawField.first_instance) * 4);
    gl.drawElementsInstanced(mode, count, is16Bit ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT, offset, instances);
    renderer.info.update(count, mode, instances);
  }
}
