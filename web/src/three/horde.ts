import {
  Box3,
  BufferGeometry,
  type Camera,
  type GeometryGroup,
  type Intersection,
  type Material,
  Matrix3,
  Matrix4,
  Mesh,
  Ray,
  type Raycaster,
  type Vector2Like,
  Vector3,
} from 'three';
import { checkOptions, flag, type Id, throwInvalid } from '../arguments.js';
import type { Asset } from '../asset.js';
import { Crowd, type CrowdOptions } from '../crowd.js';
import { constants } from '../layout.js';
import type { VolumeOptions } from '../queries.js';
import { HordeError } from '../wasm.js';
import { crowdBounds } from './bounds.js';
import { prependToHook } from './hooks.js';
import { CrowdLayers, seenLayers } from './layers.js';
import { type CreateMaterial, Model } from './model.js';
import { DYE_BITS } from './passes.js';
import { CrowdRenderer } from './renderer.js';
import { sourceOf } from './variants.js';

export interface HordeOptions extends CrowdOptions {
  /** Makes each lit material; by default a `MeshStandardMaterial`. The Horde disposes of what it returns. */
  createMaterial?: CreateMaterial;
  /** Keeps last frame's crowd on the GPU too, so that `horde_previous` is right after any change. */
  history?: boolean;
}

export interface HordeStats {
  /** Instances that the last camera drew, and how many of them were sprites. Shadows do not count. */
  drawn: number;
  sprites: number;
  /** Bytes of instance data, animation and draw lists sent to the GPU since the Horde was made. */
  uploadBytes: number;
}

/** Draws a Horde for a WebGPURenderer. */
interface NodeDrawer {
  /** Makes the renderer's next draw of the Horde draw the crowd. */
  intercept(renderer: object): void;
  dispose(): void;
}

/** @internal `horde-crowd/three/webgpu` fills this in, so that nothing else has to import `three/webgpu`. */
export const nodes: { Drawer?: new (horde: Horde, model: Model, shader: number) => NodeDrawer } = {};

const ray = new Ray();
const inverse = new Matrix4();
const step = new Vector3();

function isWebGLRenderer(renderer: object): boolean {
  return 'isWebGLRenderer' in renderer;
}

function materialIndex(group: unknown): number {
  return (group as GeometryGroup).materialIndex ?? 0;
}

/** A crowd in a scene. Its instances are in the Horde's own space, so they follow its transform. */
export class Horde<User = unknown> extends Mesh {
  override readonly type = 'Horde';
  readonly crowd: Crowd<User>;
  /** One for each of the asset's. Change them, or put others in their place. Assigning `material` replaces them all. */
  materials: Material[] = [];
  /** Twice the quality allows half the error, in pixels, from mesh levels and sprites. */
  quality = 1;
  /** No culling, mesh levels or sprites. */
  fullDetail = false;
  /** The lowest Y, in the Horde's space, that takes shadows. If set, a sun skips the shadows that the camera cannot see. */
  shadowFloor: number | undefined;
  readonly stats: Readonly<HordeStats> = { drawn: 0, sprites: 0, uploadBytes: 0 };
  readonly #createMaterial: CreateMaterial | undefined;
  readonly #shader: number;
  #model: Model;
  #renderer: CrowdRenderer<User>;
  #nodeDrawer: NodeDrawer | undefined;
  /** What `material` returns, and the value of `materials` that it stands for. */
  #variantList: { sources: Material[]; count: number; variants: Material[] } | undefined;
  #bounds: { revision: number; box: Box3 } | undefined;

  /** The option `crowd` is one to draw in place of a new one, such as `restore` returns. The Horde disposes of it. */
  constructor(asset: Asset, options: HordeOptions & { crowd?: Crowd<User> } = {}) {
    super();
    checkOptions(options, ['capacity', 'sprites', 'crowd', 'createMaterial', 'history']);
    const { crowd, createMaterial, history = false, ...crowdOptions } = options;
    if (createMaterial !== undefined && typeof createMaterial !== 'function') {
      throwInvalid('createMaterial', 'a function', createMaterial);
    }
    const fits = crowd instanceof Crowd && crowd.asset === asset && !crowd.disposed && !crowd.onNewAsset;
    if (crowd !== undefined && !(fits && Object.keys(crowdOptions).length === 0)) {
      throwInvalid('crowd', 'a Crowd of this asset that no Horde draws, without `capacity` or `sprites`', crowd);
    }
    this.#shader = flag('history', history) ? constants.SHADER_HISTORY : 0;
    this.frustumCulled = false;
    this.crowd = crowd ?? new Crowd(asset, crowdOptions);
    this.layers = new CrowdLayers(this.crowd);
    this.#createMaterial = createMaterial;
    this.#model = this.#createModel();
    this.#renderer = new CrowdRenderer(this, this.#model, this.#shader);
    this.crowd.onNewAsset = () => {
      this.#disposeRenderers();
      if (this.crowd.asset !== this.#model.asset) {
        this.#model.dispose();
        this.#model = this.#createModel();
      }
      this.#renderer = new CrowdRenderer(this, this.#model, this.#shader);
      this.#variantList = undefined;
    };
    // three.js compiles what it finds in `material`, so that holds the variants that really draw.
    Object.defineProperty(this, 'material', {
      get: () => (this.crowd.disposed ? [] : this.#variants()),
      set: (material: Material | Material[]) => {
        const list = Array.isArray(material) ? material : this.#model.materials.map(() => material);
        this.materials = list.slice(0, this.#model.materials.length).map(sourceOf);
      },
    });
    // It compiles these too, and their code may need what a variant declares.
    for (const name of ['customDepthMaterial', 'customDistanceMaterial']) {
      let source: Material | undefined;
      Object.defineProperty(this, name, {
        get: () => source && this.#renderer.variant(source, 0),
        set: (material: Material | undefined) => (source = material && sourceOf(material)),
      });
    }
    prependToHook(this, 'onBeforeRender', (renderer) => {
      if (!isWebGLRenderer(renderer)) {
        (this.#nodeDrawer ??= this.#createNodeDrawer()).intercept(renderer);
      }
    });
    // A WebGLRenderer's own draw has no instances. The crowd is drawn after it, when every `onBeforeRender` has run.
    prependToHook(this, 'onAfterRender', (renderer, scene, camera, _geometry, material, group) => {
      if (isWebGLRenderer(renderer)) {
        this.#renderer.draw(renderer, scene, camera, null, material, materialIndex(group));
      }
    });
    prependToHook(this, 'onAfterShadow', (renderer, _object, camera, shadowCamera, _geometry, material, group) => {
      if (isWebGLRenderer(renderer)) {
        this.#renderer.draw(renderer, null, shadowCamera, camera, material, materialIndex(group));
      }
    });
  }

  /** Holds every instance in any pose, in the Horde's own space. Reading it after a change visits every instance. */
  get boundingBox(): Box3 {
    if (this.crowd.disposed) {
      return new Box3();
    }
    if (this.#bounds?.revision !== this.crowd.revision) {
      this.#bounds = { revision: this.crowd.revision, box: crowdBounds(this.crowd) };
    }
    return this.#bounds.box;
  }

  /** A corner of `boundingBox`, so that a precise `Box3` holds the whole crowd too. */
  override getVertexPosition(index: number, target: Vector3): Vector3 {
    const box = this.boundingBox;
    const side = (bit: number) => (index & bit ? box.max : box.min);
    return box.isEmpty() ? target.setScalar(0) : target.set(side(1).x, side(2).y, side(4).z);
  }

  /** Adds the nearest hit on a posed triangle. Its `instanceId` is the instance's id. */
  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    if (this.crowd.disposed || this.matrixWorld.determinantAffine() === 0) {
      return;
    }
    inverse.copy(this.matrixWorld).invert();
    const scale = step.copy(raycaster.ray.direction).applyMatrix3(new Matrix3().setFromMatrix4(inverse)).length();
    ray.copy(raycaster.ray).recast(raycaster.near).applyMatrix4(inverse);
    const reach = Math.max(raycaster.far - raycaster.near, 0) * scale;
    const hit = this.crowd.pick(ray.origin, ray.direction, reach, { layers: seenLayers(this, raycaster.layers) });
    if (hit) {
      const point = new Vector3().fromArray(hit.position).applyMatrix4(this.matrixWorld);
      const normal = new Vector3().fromArray(hit.normal);
      const distance = point.distanceTo(raycaster.ray.origin);
      intersections.push({ object: this, instanceId: hit.id, distance, point, normal, faceIndex: hit.triangle });
    }
  }

  /**
   * The instances that a camera sees in a rectangle, for drag selection. The corners run from -1 to 1, as for
   * `Raycaster.setFromCamera`. `layers` defaults to the camera's.
   */
  select(camera: Camera, from: Vector2Like, to: Vector2Like, options: VolumeOptions<User> = {}): Id[] {
    checkOptions(options, ['layers', 'accept', 'touching']);
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    if (this.crowd.disposed || this.matrixWorld.determinantAffine() === 0) {
      return [];
    }
    // Measured from the camera, in 32 bits, so that a selection far from the origin is as exact as the picture.
    const eye = new Vector3().setFromMatrixPosition(camera.matrixWorld);
    const origin = Float32Array.from(this.worldToLocal(eye));
    const view = new Matrix4().makeTranslation(eye.fromArray(origin));
    view.premultiply(this.matrixWorld).premultiply(camera.matrixWorldInverse);
    const rectangle = [from.x, from.y, to.x, to.y];
    const frustum = { view: view.elements, projection: camera.projectionMatrix.elements, origin, rectangle };
    const layers = options.layers ?? (this.layers.test(camera.layers) ? seenLayers(this, camera.layers) : 0);
    return this.crowd.inFrustum(frustum, [], { ...options, layers });
  }

  /** Frees the crowd and all that the Horde made. The asset and the sprites are the caller's. */
  override dispose(): void {
    this.#disposeRenderers();
    this.#model.dispose();
    this.crowd.dispose();
    // If the Horde stays in a scene, three.js would upload the disposed geometry again.
    this.geometry = new BufferGeometry();
    super.dispose();
  }

  #createNodeDrawer(): NodeDrawer {
    if (!nodes.Drawer) {
      throw new HordeError('argument', "to draw with a WebGPURenderer, import Horde from 'horde-crowd/three/webgpu'");
    }
    return new nodes.Drawer(this as Horde, this.#model, this.#shader);
  }

  #disposeRenderers(): void {
    this.#renderer.dispose();
    this.#nodeDrawer?.dispose();
    this.#nodeDrawer = undefined;
  }

  #createModel(): Model {
    const model = new Model(this.crowd, this.#createMaterial);
    this.geometry = model.geometry;
    this.materials = [...model.materials];
    return model;
  }

  /** A live view of `materials`. Assigning `material` starts a new one, so a saved view keeps what it had. */
  #variants(): Material[] {
    const sources = this.materials;
    if (this.#variantList?.sources !== sources || this.#variantList.count !== sources.length) {
      const variants: Material[] = [];
      const append = (index: number, bits: number, set: (material: Material) => unknown) => {
        const get = () => this.#renderer.variant(sources[index], bits);
        Object.defineProperty(variants, variants.length, { get, set, enumerable: true });
      };
      sources.forEach((_, index) => {
        append(index, this.#model.shaders[index] & DYE_BITS, (material) => (sources[index] = sourceOf(material)));
      });
      // No group uses this last entry. It is there for `renderer.compile` to find.
      if (this.crowd.sprites && sources.length === this.#model.materials.length) {
        append(this.#model.spriteMaterial, constants.SHADER_SPRITE, () => undefined);
      }
      this.#variantList = { sources, count: sources.length, variants };
    }
    return this.#variantList.variants;
  }
}
