// From a three.js camera to a horde_pass, for either of three.js's renderers.
import { type Camera, type Material, Matrix4, OrthographicCamera, Vector3 } from 'three';
import { constants, structs } from '../layout.js';
import { c, checkPointer, error, f32, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { Context, type Device } from './context.js';
import type { Horde, HordeStats } from './horde.js';
import { seenLayers } from './layers.js';
import type { Model } from './model.js';

export const DYE_BITS = constants.SHADER_DYED | constants.SHADER_DYE_TEXTURE;
/** With those, the bits of a draw's shader that choose a variant. three.js's own parameters stand for the others. */
export const KIND_BITS = constants.SHADER_SPRITE | constants.SHADER_POSITIONS;
/** three.js casts shadows from back faces, and so needs no bias. Cloth's lit side is pushed back, or it would shade itself. */
export const CLOTH_OFFSET = { polygonOffset: true, polygonOffsetFactor: 4, polygonOffsetUnits: 64 };
/** The offset in a horde_draw of the weights of its material's dyes. */
export const DYE_WEIGHTS = structs.draw.material_rows + 6 * 16;

const { camera: cameraField, draw: drawField, pass: passField } = structs;
const matrix = new Matrix4();

export class Passes<User, Renderer, Texture, List> {
  /** The shaders measure positions from this point of the Horde's space. */
  readonly origin = new Vector3();
  /** From there to the world. */
  readonly matrixWorld = new Matrix4();
  readonly #horde: Horde<User>;
  readonly #model: Model;
  /** What the Horde asks for, as a horde_renderer_desc's `shader`. */
  readonly #shader: number;
  readonly #createDevice: (renderer: Renderer) => Device<Texture, List>;
  readonly #contexts = new Map<Renderer, Context<Texture, List>>();

  constructor(
    horde: Horde<User>,
    model: Model,
    shader: number,
    createDevice: (renderer: Renderer) => Device<Texture, List>,
  ) {
    this.#horde = horde;
    this.#model = model;
    this.#shader = shader;
    this.#createDevice = createDevice;
  }

  context(renderer: Renderer): Context<Texture, List> {
    let context = this.#contexts.get(renderer);
    if (!context || context.device.isLost()) {
      context = new Context(this.#createDevice(renderer), this.#horde.crowd, this.#shader);
      // A lost WebGPURenderer never draws again, while its context would go on tracking every change.
      for (const [owner, each] of this.#contexts) {
        if (each.device.isLost() && this.#contexts.delete(owner)) {
          each.dispose();
        }
      }
      this.#contexts.set(renderer, context);
    }
    return context;
  }

  /**
   * Culls, uploads, and returns a horde_pass. `height` is the viewport's. Only a shadow has a `viewer`: the camera that
   * it is drawn for. With `depthOnly`, the material reads nothing but positions.
   */
  prepare(
    context: Context<Texture, List>,
    camera: Camera,
    viewer: Camera | null,
    height: number,
    depthOnly: boolean,
  ): number {
    const stats: HordeStats = this.#horde.stats;
    const list = context.views.cull(camera.id, this.#writeCamera(camera, viewer, height));
    stats.uploadBytes += context.upload(list);
    const desc = zeroedScratch(structs.pass_desc.$);
    u8[desc + structs.pass_desc.depth_only] = Number(depthOnly);
    const pass = checkPointer(c.horde_renderer_pass(context.address, list, desc, error));
    if (!viewer) {
      stats.drawn = readWord(list + structs.draw_list.drawn);
      stats.sprites = readWord(pass + passField.sprites);
    }
    return pass;
  }

  /** Whether a shadow needs more than positions, given a test of one material. */
  needsSurface(material: Material, readsSurface: (material: Material) => boolean): boolean {
    // A pass of positions draws every variant with the first one's material, so all materials have to choose alike.
    return this.#model.asset.variants.length > 1 ? this.#horde.materials.some(readsSurface) : readsSurface(material);
  }

  /** Which of the Horde's materials a horde_draw has. */
  materialOf(draw: number): number {
    const isSprite = readWord(draw + drawField.shader) & constants.SHADER_SPRITE;
    return isSprite ? this.#model.spriteMaterial : readWord(draw + drawField.material);
  }

  /** One-sided cloth casts a shadow from its other side too, unless the application has chosen a side. */
  isCloth(draw: number): boolean {
    return !u8[draw + drawField.cull_back] && this.#horde.materials[this.materialOf(draw)].shadowSide === null;
  }

  /** What all of a horde_renderer's shaders have. Looks cost nothing where they are not read, and so need no recompiling. */
  crowdBits(renderer: number): number {
    const features = readWord(c.horde_renderer_get_info(renderer) + structs.renderer_info.crowd_shader);
    return features | this.#shader | constants.SHADER_LOOKS | (this.#model.shaders[0] & constants.SHADER_BONES);
  }

  dispose(): void {
    for (const context of this.#contexts.values()) {
      context.dispose();
    }
    this.#contexts.clear();
  }

  /** Returns a horde_camera. */
  #writeCamera(camera: Camera, viewer: Camera | null, height: number): number {
    const { matrixWorld, quality, fullDetail, shadowFloor } = this.#horde;
    const at = zeroedScratch(2 * cameraField.$);
    // Read back, so that the matrices have the same rounded origin as the shaders.
    this.origin.toArray(f32, (at + cameraField.origin) >> 2);
    this.origin.fromArray(f32, (at + cameraField.origin) >> 2);
    this.matrixWorld.multiplyMatrices(matrixWorld, matrix.makeTranslation(this.origin));
    this.#writeMatrices(at, camera);
    f32[(at + cameraField.height) >> 2] = Math.max(height, 1);
    f32[(at + cameraField.quality) >> 2] = quality;
    u8[at + cameraField.shadow] = Number(viewer !== null);
    // An ArrayCamera's own matrices need not hold what its cameras see.
    u8[at + cameraField.full_detail] = Number(fullDetail || 'isArrayCamera' in camera);
    // As in three.js, a light has the viewer's layers unless it was given any but the first.
    const { layers } = !viewer || camera.layers.mask & ~1 ? camera : viewer;
    u32[(at + cameraField.layers) >> 2] = seenLayers(this.#horde, layers);
    if (viewer && shadowFloor !== undefined && camera instanceof OrthographicCamera && !('isArrayCamera' in viewer)) {
      const second = at + cameraField.$;
      u8.copyWithin(second, at, second);
      this.#writeMatrices(second, viewer);
      f32[(at + cameraField.floor) >> 2] = shadowFloor;
      u32[(at + cameraField.viewer) >> 2] = second;
    }
    return at;
  }

  #writeMatrices(at: number, camera: Camera): void {
    f32.set(
      matrix.multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld).elements,
      (at + cameraField.view) >> 2,
    );
    f32.set(camera.projectionMatrix.elements, (at + cameraField.projection) >> 2);
  }
}

/** Copies a horde_pass's `horde_constants`, into `words` if that has the right length. */
export function readConstants(pass: number, words: Uint32Array): Uint32Array {
  const count = readWord(pass + passField.constant_rows) * 4;
  const first = readWord(pass + passField.uniforms) >> 2;
  const target = words.length === count ? words : new Uint32Array(count);
  for (let word = 0; word < count; word++) {
    target[word] = u32[first + word];
  }
  return target;
}
