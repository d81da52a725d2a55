// Issues the render layer's draws. three.js sets up each material with a draw of no instances; the real ones follow as
// plain WebGL, since it has no way to start an instanced attribute at an offset, or to mirror some instances.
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
  OrthographicCamera,
  type Scene,
  type Texture,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from 'three';
import { constants, structs } from '../layout.js';
import { c, check, checkPointer, error, f32, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { Context } from './context.js';
import type { Horde, HordeStats } from './horde.js';
import { seenLayers } from './layers.js';
import type { Model } from './model.js';
import { INSTANCE_LOCATION } from './shaders.js';
import { Variants } from './variants.js';

type MeshMaterial = Material & { displacementMap?: unknown; wireframe?: boolean };

/** By buffer. */
const SAMPLERS = ['horde_crowd_data', 'horde_asset_data', 'horde_frame_data', 'horde_sprite_data'];
export const DYE_BITS = constants.SHADER_DYED | constants.SHADER_DYE_TEXTURE;
/** With those, the bits of a draw's shader that choose a variant. three.js's own parameters stand for the others. */
const KIND_BITS = constants.SHADER_SPRITE | constants.SHADER_POSITIONS;
/** In a horde_draw's `material_rows`. */
const DYE_WEIGHTS_ROW = 6;
/** three.js needs no shadow bias, since it casts from back faces. Cloth's lit side is pushed back, or it would shade itself. */
const CLOTH_OFFSET = { factor: 4, units: 64 };
const EMPTY_GROUP = { start: 0, count: 0 };
const { camera: cameraField, draw: drawField, pass: passField } = structs;
const viewport = new Vector4();
const origin = new Vector3();
const shift = new Matrix4();

function readsSurface(material: MeshMaterial): boolean {
  return (
    material.alphaTest > 0 ||
    material.alphaToCoverage ||
    material.wireframe === true ||
    Boolean(material.displacementMap)
  );
}

/** Draws one Horde for as long as its asset and sprites stay the same. */
export class CrowdRenderer<User> {
  readonly #variants: Variants;
  readonly #horde: Horde<User>;
  readonly #model: Model;
  /** What the Horde asks for, as a horde_renderer_desc's `shader`. */
  readonly #shader: number;
  /** A horde_renderer with no GPU, which tells the crowd's features before anything is drawn; 0 once disposed. */
  #describer: number;
  readonly #contexts = new Map<WebGLRenderer, Context>();
  readonly #textures = SAMPLERS.map(() => new ExternalTexture());
  /** Grows at the first pass. three.js sets the uniform before that, and WebGL refuses an empty array. */
  readonly #constants: IUniform<Uint32Array> = { value: new Uint32Array(4) };
  readonly #dyeWeights = new Vector4();
  readonly #dyeMask: IUniform<Texture | null> = { value: null };
  /** The Horde, moved to the camera's origin, from which the shaders measure positions. */
  readonly #rebased: Mesh;

  constructor(horde: Horde<User>, model: Model, shader: number) {
    this.#describer = checkPointer(c.horde_renderer_create(horde.crowd.pointer, 0, error));
    this.#shader = shader;
    this.#horde = horde;
    this.#model = model;
    this.#rebased = new Mesh(model.geometry, []);
    const uniforms: Record<string, IUniform> = {
      horde_constants: this.#constants,
      horde_dye_weights: { value: this.#dyeWeights },
      horde_dye_texture: this.#dyeMask,
      horde_normal_matrix: { value: this.#rebased.normalMatrix },
    };
    SAMPLERS.forEach((name, buffer) => (uniforms[name] = { value: this.#textures[buffer] }));
    this.#variants = new Variants(uniforms);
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
    return this.#variants.get(material, own | this.#crowdBits(this.#describer));
  }

  /** Draws what has the asset's material `index`. A shadow pass has no scene, and is drawn for the camera `viewer`. */
  draw(
    renderer: WebGLRenderer,
    scene: Scene | null,
    camera: Camera,
    viewer: Camera,
    material: MeshMaterial,
    index: number,
  ): void {
    if (this.#horde.matrixWorld.determinantAffine() === 0) {
      return;
    }
    const stats: HordeStats = this.#horde.stats;
    const context = this.#context(renderer);
    const list = context.views.cull(camera.id, this.#writeCamera(renderer, camera, viewer, !scene));
    stats.uploadBytes += context.upload(list);
    const pass = checkPointer(c.horde_renderer_pass(context.address, list, this.#writePass(material, !scene), error));
    this.#setUniforms(context, pass);
    const ownBits = scene ? KIND_BITS | DYE_BITS : KIND_BITS;
    let bound: Material | undefined;
    for (let each = 0; each < readWord(pass + passField.draw_count); each++) {
      const draw = readWord(pass + passField.draws) + each * drawField.$;
      const bits = readWord(draw + drawField.shader);
      if (
        index === (bits & constants.SHADER_SPRITE ? this.#model.spriteMaterial : readWord(draw + drawField.material))
      ) {
        const variant = this.#variants.get(material, (bits & ownBits) | this.#crowdBits(context.address));
        if (variant !== bound) {
          this.#dyeWeights.fromArray(f32, ((draw + drawField.material_rows) >> 2) + DYE_WEIGHTS_ROW * 4);
          this.#dyeMask.value = this.#model.dyeMasks[index];
          this.#bindMaterial(renderer, scene, camera, material, (bound = variant));
        }
        const entries = context.lists[readWord(pass + passField.list_buffer)];
        const clockwise = u8[draw + drawField.clockwise] !== 0;
        this.#drawElements(renderer, draw, entries, variant, clockwise);
        // One-sided cloth casts a shadow from both sides, unless the application has chosen a side.
        const cloth = !scene && !u8[draw + drawField.cull_back] && variant.side !== DoubleSide;
        if (cloth && this.#horde.materials[index].shadowSide === null) {
          renderer.state.setPolygonOffset(true, CLOTH_OFFSET.factor, CLOTH_OFFSET.units);
          this.#drawElements(renderer, draw, entries, variant, !clockwise);
          renderer.state.setPolygonOffset(
            variant.polygonOffset,
            variant.polygonOffsetFactor,
            variant.polygonOffsetUnits,
          );
        }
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
    this.#variants.dispose();
    c.horde_renderer_destroy(this.#describer);
    this.#describer = 0;
    for (const context of this.#contexts.values()) {
      context.dispose();
    }
    this.#contexts.clear();
  }

  /** What all of the crowd's shaders have. Looks cost nothing where they are not read, and so need no recompiling. */
  #crowdBits(renderer: number): number {
    const features = readWord(c.horde_renderer_get_info(renderer) + structs.renderer_info.crowd_shader);
    return features | this.#shader | constants.SHADER_LOOKS | (this.#model.shaders[0] & constants.SHADER_BONES);
  }

  #context(renderer: WebGLRenderer): Context {
    let context = this.#contexts.get(renderer);
    if (!context || context.lost) {
      const lost = context;
      this.#contexts.set(renderer, (context = new Context(renderer, this.#horde.crowd, this.#shader)));
      lost?.dispose();
    }
    return context;
  }

  /** Moves `#rebased` to the camera, and returns a horde_camera. */
  #writeCamera(renderer: WebGLRenderer, camera: Camera, viewer: Camera, shadow: boolean): number {
    const { matrixWorld, receiveShadow, quality, fullDetail, shadowFloor } = this.#horde;
    const rebased = this.#rebased;
    const at = zeroedScratch(2 * cameraField.$);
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
    // As in three.js, a light has the viewer's layers unless it was given any but the first.
    const { layers } = camera.layers.mask & ~1 ? camera : viewer;
    u32[(at + cameraField.layers) >> 2] = seenLayers(this.#horde, layers);
    // An ArrayCamera's own matrices need not hold what its cameras see.
    if (shadow && shadowFloor !== undefined && camera instanceof OrthographicCamera && !('isArrayCamera' in viewer)) {
      const second = at + cameraField.$;
      u8.copyWithin(second, at, second);
      shift.multiplyMatrices(viewer.matrixWorldInverse, rebased.matrixWorld);
      f32.set(shift.elements, (second + cameraField.view) >> 2);
      f32.set(viewer.projectionMatrix.elements, (second + cameraField.projection) >> 2);
      f32[(at + cameraField.floor) >> 2] = shadowFloor;
      u32[(at + cameraField.viewer) >> 2] = second;
    }
    return at;
  }

  /** Returns a horde_pass_desc. It is `depth_only` only if the material is known to read nothing but positions. */
  #writePass(material: MeshMaterial, shadow: boolean): number {
    const { customDepthMaterial, customDistanceMaterial, matrixWorld, materials } = this.#horde;
    const custom = material === customDepthMaterial || material === customDistanceMaterial;
    // Such a pass draws every variant with the first one's material, so all materials have to choose alike.
    const varied = this.#model.asset.variants.length > 1;
    const needsSurface = custom || (varied ? materials.some(readsSurface) : readsSurface(material));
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
