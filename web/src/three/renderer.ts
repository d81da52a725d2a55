// Issues the render layer's draws for a WebGLRenderer. three.js sets up each material with a draw of no instances; the
// real ones follow as plain WebGL, since it has no way to start an instanced attribute at an offset, or to mirror some.
import {
  BackSide,
  type Camera,
  DoubleSide,
  ExternalTexture,
  type IUniform,
  type Material,
  Matrix4,
  Mesh,
  MeshDistanceMaterial,
  type Scene,
  type Texture,
  Vector4,
  type WebGLRenderer,
} from 'three';
import { structs } from '../layout.js';
import { c, check, checkPointer, error, f32, readWord, u8 } from '../wasm.js';
import { createGlDevice } from './gl.js';
import type { Horde } from './horde.js';
import type { Model } from './model.js';
import { CLOTH_OFFSET, DYE_BITS, DYE_WEIGHTS, KIND_BITS, Passes, readConstants } from './passes.js';
import { INSTANCE_LOCATION } from './shaders.js';
import { createGlVariant, Variants } from './variants.js';

type MeshMaterial = Material & { displacementMap?: unknown; wireframe?: boolean };

/** By buffer. */
const SAMPLERS = ['horde_crowd_data', 'horde_asset_data', 'horde_frame_data', 'horde_sprite_data'];
const EMPTY_GROUP = { start: 0, count: 0 };
const { draw: drawField, pass: passField } = structs;
const viewport = new Vector4();
const inverse = new Matrix4();

function readsSurface(material: MeshMaterial): boolean {
  return (
    material.alphaTest > 0 ||
    material.alphaToCoverage ||
    material.wireframe === true ||
    Boolean(material.displacementMap)
  );
}

/** three.js's current viewport has no width until something sets a size, a viewport or a target. */
function viewportHeight(renderer: WebGLRenderer): number {
  return renderer.getCurrentViewport(viewport).z ? viewport.w : renderer.domElement.height;
}

function setPolygonOffset(renderer: WebGLRenderer, offset: typeof CLOTH_OFFSET): void {
  renderer.state.setPolygonOffset(offset.polygonOffset, offset.polygonOffsetFactor, offset.polygonOffsetUnits);
}

/** Draws one Horde for as long as its asset and sprites stay the same. */
export class CrowdRenderer<User> {
  readonly #variants: Variants;
  readonly #horde: Horde<User>;
  readonly #model: Model;
  readonly #passes: Passes<User, WebGLRenderer, WebGLTexture, WebGLBuffer>;
  /** A horde_renderer with no GPU, which tells the crowd's features before anything is drawn; 0 once disposed. */
  #describer: number;
  readonly #textures = SAMPLERS.map(() => new ExternalTexture());
  /** Grows at the first pass. three.js sets the uniform before that, and WebGL refuses an empty array. */
  readonly #constants: IUniform<Uint32Array> = { value: new Uint32Array(4) };
  readonly #dyeWeights = new Vector4();
  readonly #dyeMask: IUniform<Texture | null> = { value: null };
  /** The Horde, moved to the camera, from which the shaders measure positions. */
  readonly #rebased: Mesh;

  /** `shader` is a horde_renderer_desc's. */
  constructor(horde: Horde<User>, model: Model, shader: number) {
    this.#describer = checkPointer(c.horde_renderer_create(horde.crowd.pointer, 0, error));
    this.#horde = horde;
    this.#model = model;
    this.#passes = new Passes(horde, model, shader, createGlDevice);
    this.#rebased = new Mesh(model.geometry, []);
    this.#rebased.matrixWorld = this.#passes.matrixWorld;
    const uniforms: Record<string, IUniform> = {
      horde_constants: this.#constants,
      horde_dye_weights: { value: this.#dyeWeights },
      horde_dye_texture: this.#dyeMask,
      horde_normal_matrix: { value: this.#rebased.normalMatrix },
    };
    SAMPLERS.forEach((name, buffer) => (uniforms[name] = { value: this.#textures[buffer] }));
    this.#variants = new Variants((source, bits) => createGlVariant(source, bits, uniforms));
  }

  /** The variant that a draw with these bits of its own would now use. */
  variant(material: Material, own: number): Material {
    if (this.#horde.crowd.disposed || !this.#describer) {
      return material;
    }
    check(c.horde_renderer_upload(this.#describer, 0, error));
    while (c.horde_renderer_next_upload(this.#describer)) {
      // There is no GPU to send them to.
    }
    return this.#variants.get(material, own | this.#passes.crowdBits(this.#describer));
  }

  /** Draws what has the asset's material `index`. A shadow pass has no scene, and is drawn for the camera `viewer`. */
  draw(
    renderer: WebGLRenderer,
    scene: Scene | null,
    camera: Camera,
    viewer: Camera | null,
    material: MeshMaterial,
    index: number,
  ): void {
    const { customDepthMaterial, customDistanceMaterial, matrixWorld, receiveShadow } = this.#horde;
    const determinant = matrixWorld.determinantAffine();
    if (determinant === 0) {
      return;
    }
    const passes = this.#passes;
    const context = passes.context(renderer);
    const custom = material === customDepthMaterial || material === customDistanceMaterial;
    const depthOnly = !scene && !custom && !passes.needsSurface(material, readsSurface);
    passes.origin.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(inverse.copy(matrixWorld).invert());
    const pass = passes.prepare(context, camera, viewer, viewportHeight(renderer), depthOnly);
    const rebased = this.#rebased;
    rebased.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, rebased.matrixWorld);
    rebased.normalMatrix.getNormalMatrix(rebased.modelViewMatrix);
    rebased.receiveShadow = receiveShadow;
    this.#constants.value = readConstants(pass, this.#constants.value);
    for (let buffer = 0; buffer < SAMPLERS.length; buffer++) {
      this.#textures[buffer].sourceTexture = context.texture(buffer);
    }
    const ownBits = scene ? KIND_BITS | DYE_BITS : KIND_BITS;
    const crowdBits = passes.crowdBits(context.address);
    const list = context.lists[readWord(pass + passField.list_buffer)];
    const flipped = determinant < 0 !== (material.side === BackSide);
    let bound: Material | undefined;
    for (let each = 0; each < readWord(pass + passField.draw_count); each++) {
      const draw = readWord(pass + passField.draws) + each * drawField.$;
      if (index === passes.materialOf(draw)) {
        const variant = this.#variants.get(material, (readWord(draw + drawField.shader) & ownBits) | crowdBits);
        if (variant !== bound) {
          this.#dyeWeights.fromArray(f32, (draw + DYE_WEIGHTS) >> 2);
          this.#dyeMask.value = this.#model.dyeMasks[index];
          this.#bindMaterial(renderer, scene, camera, material, (bound = variant));
        }
        const clockwise = (u8[draw + drawField.mirrored] !== 0) !== flipped;
        this.#drawElements(renderer, draw, list, variant, clockwise);
        if (!scene && passes.isCloth(draw) && variant.side !== DoubleSide) {
          setPolygonOffset(renderer, CLOTH_OFFSET);
          this.#drawElements(renderer, draw, list, variant, !clockwise);
          setPolygonOffset(renderer, variant);
        }
      }
    }
    // three.js binds these before the next call to `draw`, when they may be deleted or another renderer's.
    for (let buffer = 0; buffer < SAMPLERS.length; buffer++) {
      this.#textures[buffer].sourceTexture = null;
    }
  }

  dispose(): void {
    this.#variants.dispose();
    c.horde_renderer_destroy(this.#describer);
    this.#describer = 0;
    this.#passes.dispose();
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

  #drawElements(
    renderer: WebGLRenderer,
    draw: number,
    list: WebGLBuffer,
    { wireframe }: MeshMaterial,
    clockwise: boolean,
  ): void {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const { index, attributes } = this.#model.geometry;
    // For a wireframe, three.js binds indices of its own, two in place of each.
    const is16Bit = wireframe ? attributes.position.count < 0xffff : index?.array instanceof Uint16Array;
    const mode = wireframe ? gl.LINES : gl.TRIANGLES;
    const count = readWord(draw + drawField.index_count) * (wireframe ? 2 : 1);
    const offset = readWord(draw + drawField.first_index) * (wireframe ? 2 : 1) * (is16Bit ? 2 : 4);
    const instances = readWord(draw + drawField.instance_count);
    renderer.state.setFlipSided(clockwise);
    gl.bindBuffer(gl.ARRAY_BUFFER, list);
    gl.enableVertexAttribArray(INSTANCE_LOCATION);
    gl.vertexAttribDivisor(INSTANCE_LOCATION, 1);
    gl.vertexAttribIPointer(INSTANCE_LOCATION, 1, gl.UNSIGNED_INT, 0, readWord(draw + drawField.first_instance) * 4);
    gl.drawElementsInstanced(mode, count, is16Bit ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT, offset, instances);
    renderer.info.update(count, mode, instances);
  }
}
