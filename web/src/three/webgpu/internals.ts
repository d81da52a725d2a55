// What Horde uses of WebGPURenderer beyond its documented interface.
import type { Camera, GeometryGroup, Material, Object3D, Scene, Vector4 } from 'three';
import type { GlState } from '../gl.js';

/** The release of three.js that this describes, as in package.json. Any other may have changed it without notice. */
export const THREE_REVISION = '188';

/** Draws one object with one material, or queues that for `compileAsync`. The rest is the pass's. */
export type HandleObject = (
  this: Internals,
  object: Object3D,
  material: Material,
  scene: Scene,
  camera: Camera,
  lights: unknown,
  group: GeometryGroup | null,
  ...rest: unknown[]
) => void;

export interface Internals {
  backend: { device: GPUDevice } | { gl: WebGL2RenderingContext; state: GlState };
  /** The calls to `render` that are under way. A shadow's is inside its viewer's. */
  info: { _calls: { camera: Camera }[] };
  _handleObjectFunction: HandleObject;
  _currentRenderContext: { viewportValue: Vector4 };
  /** The object's own material, while the scene's `overrideMaterial` or a shadow's stands in for it. */
  _currentSourceMaterial: Material | null;
  _precompilationState: object | null;
  _isDeviceLost: boolean;
}
