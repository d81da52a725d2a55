// Turns draw lists into draw calls. three.js sets up each material with a draw of no instances; the batches follow as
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
import { readWord, u32 } from '../wasm.js';
import { Context } from './context.js';
import type { Horde, HordeStats } from './horde.js';
import { type Model, QUAD_INDICES } from './model.js';
import { INSTANCE_LOCATION } from './shaders.js';
import { type VariantKind, Variants } from './variants.js';
import type { DrawnCrowd, CameraParameters, View } from './view.js';

type MeshMaterial = Material & { displacementMap?: unknown; wireframe?: boolean };

/** By horde_table_kind. */
const TABLE_NAMES = [
  'instances',
  'fades',
  'clocks',
  'groups',
  'timeline',
  'frames',
  'skin',
  'sprite_tiles',
  'sprite_texels',
];
const { batch } = structs;
const EMPTY_GROUP = { start: 0, count: 0 };
const viewport = new Vector4();
const shift = new Matrix4();

const SPRITE_GROUPS = constants.LEVEL_SPRITE_GROUPS | 0;

/** Below 0 for the two kinds of sprites. */
function levelOf(at: number): number {
  return u32[(at + batch.level) >> 2] | 0;
}

/** Whether a pass needs positions alone, so that vertices on a seam need not be posed twice. */
function needsOnlyPositions(material: Material): boolean {
  const { alphaTest, displacementMap, wireframe } = material as MeshMaterial;
  return alphaTest === 0 && !displacementMap && !wireframe;
}

type HordeState = Pick<
  Horde,
  'matrixWorld' | 'receiveShadow' | 'quality' | 'fullDetail' | 'customDepthMaterial' | 'customDistanceMaterial'
>;

/** Draws one Horde for as long as its asset and sprites stay the same. */
export class CrowdRenderer {
  readonly variants: Variants;
  readonly #horde: HordeState;
  readonly #crowd: DrawnCrowd;
  readonly #model: Model;
  readonly #stats: HordeStats;
  readonly #contexts = new Map<WebGLRenderer, Context>();
  readonly #textures = TABLE_NAMES.map(() => new ExternalTexture());
  readonly #constants: IUniform<Uint32Array> = { value: new Uint32Array(constants.CONSTANT_ROWS * 4) };
  readonly #grouped: IUniform<boolean> = { value: false };
  /** The Horde, moved to the camera's origin, from which the shaders measure positions. */
  readonly #rebased: Mesh;
  readonly #cameraParameters: CameraParameters;

  constructor(horde: HordeState, crowd: DrawnCrowd, model: Model, stats: HordeStats) {
    this.#horde = horde;
    this.#crowd = crowd;
    this.#model = model;
    this.#stats = stats;
    this.#rebased = new Mesh(model.geometry, []);
    const view = this.#rebased.modelViewMatrix;
    this.#cameraParameters = {
      view,
      projection: view,
      origin: new Vector3(),
      height: 1,
      quality: 1,
      shadow: false,
      fullDetail: false,
    };
    const uniforms: Record<string, IUniform> = {
      horde_constants: this.#constants,
      horde_grouped: this.#grouped,
      horde_normal_matrix: { value: this.#rebased.normalMatrix },
    };
    TABLE_NAMES.forEach((name, kind) => (uniforms[`horde_${name}`] = { value: this.#textures[kind] }));
    this.variants = new Variants(uniforms, model.asset.store === 'bones');
  }

  /** Draws what has the asset's material `index`. A shadow pass has no scene. */
  draw(renderer: WebGLRenderer, scene: Scene | null, camera: Camera, material: Material, index: number): void {
    if (this.#horde.matrixWorld.determinantAffine() === 0) {
      return;
    }
    this.#setCamera(renderer, camera, !scene);
    const view = this.#cull(renderer, camera);
    const custom = material === this.#horde.customDepthMaterial || material === this.#horde.customDistanceMaterial;
    const meshKind = !scene && !custom && needsOnlyPositions(material) ? 'depth' : 'mesh';
    let variant: Material | undefined;
    let sprites = 0;
    // Mesh levels come first.
    for (let each = 0; each < view.batchCount; each++) {
      const at = view.batch(each);
      if (levelOf(at) >= 0) {
        variant ??= this.#bindMaterial(renderer, scene, camera, material, meshKind, view);
        this.#drawLevel(renderer, at, variant, meshKind, index);
      } else if (index === this.#model.spriteMaterial) {
        this.#grouped.value = levelOf(at) === SPRITE_GROUPS;
        this.#bindMaterial(renderer, scene, camera, material, 'sprite', view);
        this.#drawSprites(renderer, at);
      }
      sprites += levelOf(at) < 0 ? readWord(at + batch.drawn) : 0;
    }
    // three.js binds these before the next call to `draw`, when they may be deleted or another renderer's.
    for (const texture of this.#textures) {
      texture.sourceTexture = null;
    }
    if (scene) {
      this.#stats.drawn = view.drawn;
      this.#stats.sprites = sprites;
    }
  }

  dispose(): void {
    this.variants.dispose();
    for (const context of this.#contexts.values()) {
      context.dispose();
    }
    this.#contexts.clear();
  }

  #setCamera(renderer: WebGLRenderer, camera: Camera, shadow: boolean): void {
    const { matrixWorld, receiveShadow, quality, fullDetail } = this.#horde;
    const parameters = this.#cameraParameters;
    const rebased = this.#rebased;
    const origin = parameters.origin
      .setFromMatrixPosition(camera.matrixWorld)
      .applyMatrix4(shift.copy(matrixWorld).invert());
    origin.set(Math.fround(origin.x), Math.fround(origin.y), Math.fround(origin.z));
    rebased.matrixWorld.multiplyMatrices(matrixWorld, shift.makeTranslation(origin));
    rebased.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, rebased.matrixWorld);
    rebased.normalMatrix.getNormalMatrix(rebased.modelViewMatrix);
    rebased.receiveShadow = receiveShadow;
    parameters.projection = camera.projectionMatrix;
    parameters.height = Math.max(renderer.getCurrentViewport(viewport).w, 1);
    parameters.quality = quality;
    parameters.shadow = shadow;
    parameters.fullDetail = fullDetail;
  }

  #cull(renderer: WebGLRenderer, camera: Camera): View {
    let context = this.#contexts.get(renderer);
    if (!context || context.lost) {
      context?.dispose();
      context = new Context(renderer, this.#crowd, this.#stats);
      this.#contexts.set(renderer, context);
    }
    const view = context.view(camera.id);
    view.cull(this.#cameraParameters, this.#stats);
    context.update(this.#crowd.sprites !== undefined && !this.#cameraParameters.fullDetail, this.#stats);
    for (let kind = 0; kind < context.tables.length; kind++) {
      this.#textures[kind].sourceTexture = context.tables[kind].texture;
    }
    this.#constants.value = view.constants;
    return view;
  }

  #bindMaterial(
    renderer: WebGLRenderer,
    scene: Scene | null,
    camera: Camera,
    material: Material,
    kind: VariantKind,
    view: View,
  ): Material {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const variant = this.variants.get(material, kind);
    if (material instanceof MeshDistanceMaterial) {
      // three.js keeps a point light's place beside the material, not in it.
      const { light } = renderer.properties.get(material) as { light?: unknown };
      (renderer.properties.get(variant) as { light?: unknown }).light = light;
    }
    // three.js uploads a material's uniforms only when the material or the program differs from the last draw's.
    renderer.state.useProgram(null as unknown as WebGLProgram);
    renderer.renderBufferDirect(camera, scene as Scene, this.#model.geometry, variant, this.#rebased, EMPTY_GROUP);
    gl.bindBuffer(gl.ARRAY_BUFFER, view.buffer);
    gl.enableVertexAttribArray(INSTANCE_LOCATION);
    gl.vertexAttribDivisor(INSTANCE_LOCATION, 1);
    return variant;
  }

  #drawLevel(renderer: WebGLRenderer, at: number, material: Material, kind: VariantKind, index: number): void {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const parts = this.#model.levels[levelOf(at)];
    const mirrored = (readWord(at + batch.mirrored) !== 0) !== this.#rebased.matrixWorld.determinantAffine() < 0;
    renderer.state.setFlipSided(mirrored !== (material.side === BackSide));
    // For a wireframe, three.js binds two indices in place of each.
    const { wireframe } = material as MeshMaterial;
    const mode = wireframe ? gl.LINES : gl.TRIANGLES;
    const factor = wireframe ? 2 : 1;
    for (let each = 0; each < parts.length; each++) {
      const part = parts[each];
      if (part.material === index) {
        const first = kind === 'depth' ? part.firstDepthIndex : part.firstIndex;
        this.#drawElements(renderer, at, mode, first * factor, part.indexCount * factor);
      }
    }
  }

  #drawSprites(renderer: WebGLRenderer, at: number): void {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const first = (this.#model.geometry.index?.count ?? 0) - QUAD_INDICES.length;
    this.#drawElements(renderer, at, gl.TRIANGLES, first, this.#grouped.value ? QUAD_INDICES.length : 6);
  }

  #drawElements(renderer: WebGLRenderer, at: number, mode: number, firstIndex: number, indexCount: number): void {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const is16Bit = this.#model.geometry.index?.array instanceof Uint16Array;
    const count = readWord(at + batch.count);
    gl.vertexAttribIPointer(INSTANCE_LOCATION, 1, gl.UNSIGNED_INT, 0, readWord(at + batch.first) * 4);
    gl.drawElementsInstanced(
      mode,
      indexCount,
      is16Bit ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT,
      firstIndex * (is16Bit ? 2 : 4),
      count,
    );
    renderer.info.update(indexCount, mode, count);
  }
}
