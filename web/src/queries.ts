// Searches, as the `horde_query_desc` that C takes.
import {
  checkOptions,
  distance,
  flag,
  type Id,
  layerMask,
  throwInvalid,
  type Vector,
  writeVector,
} from './arguments.js';
import { constants, structs } from './layout.js';
import { f32, scratch, u32, u8 } from './wasm.js';

/** Leaves instances out of a search. It may read the crowd, but neither change nor search it. */
export type Filter<User> = (id: Id, user: User | undefined) => boolean;

export interface QueryOptions<User = unknown> {
  /** Finds the instances that are on any of these; by default all but the hidden. */
  layers?: number;
  accept?: Filter<User>;
}

export interface VolumeOptions<User = unknown> extends QueryOptions<User> {
  /** Finds those with any posed triangle inside, and not those whose position is. It poses all near the sides. */
  touching?: boolean;
}

export interface Frustum {
  /** Column-major 4x4 matrices: from the crowd's space, less `origin`, to the eye, and from there to clip space. */
  view: ArrayLike<number>;
  projection: ArrayLike<number>;
  origin?: Vector;
  /** Two opposite corners, as x, y, x, y, from -1 to 1 across the view and upwards; by default all of it. */
  rectangle?: ArrayLike<number>;
}

const { query_desc: field, camera: cameraField } = structs;
const QUERY_KEYS = ['layers', 'accept'];
const VOLUME_KEYS = [...QUERY_KEYS, 'touching'];

/** From a query's address to that of its results. Its camera lies between. */
export const RESULTS = field.$ + Math.ceil(cameraField.$ / 8) * 8;

function startQuery(shape: number, resultBytes: number): number {
  const at = scratch(RESULTS + resultBytes);
  u8.fill(0, at, at + RESULTS);
  u32[(at + field.shape) >> 2] = shape;
  return at;
}

// Each of these returns a query in scratch memory, with `resultBytes` of room after it.

export function sphereQuery(center: Vector, name: string, radius: number, resultBytes: number): number {
  const at = startQuery(constants.QUERY_SPHERE, resultBytes);
  writeVector(at + field.point, 'center', center, 3);
  f32[(at + field.distance) >> 2] = distance(name, radius);
  return at;
}

export function rayQuery(origin: Vector, direction: Vector, maxDistance: number, resultBytes: number): number {
  const at = startQuery(constants.QUERY_RAY, resultBytes);
  writeVector(at + field.point, 'origin', origin, 3);
  writeVector(at + field.direction, 'direction', direction, 3);
  f32[(at + field.distance) >> 2] = distance('maxDistance', maxDistance);
  return at;
}

function coordinate(name: string, value: unknown): number {
  return typeof value === 'number' && !Number.isNaN(value) ? value : throwInvalid(name, 'a number', value);
}

export function boxQuery(min: Vector, max: Vector, resultBytes: number): number {
  const at = startQuery(constants.QUERY_BOX, resultBytes);
  writeVector(at + field.box + structs.bounds.min, 'min', min, 3, coordinate);
  writeVector(at + field.box + structs.bounds.max, 'max', max, 3, coordinate);
  return at;
}

export function frustumQuery(frustum: Frustum, resultBytes: number): number {
  checkOptions(frustum, ['view', 'projection', 'origin', 'rectangle']);
  const at = startQuery(constants.QUERY_FRUSTUM, resultBytes);
  const camera = (u32[(at + field.camera) >> 2] = at + field.$);
  writeVector(camera + cameraField.view, 'view', frustum.view, 16);
  writeVector(camera + cameraField.projection, 'projection', frustum.projection, 16);
  if (frustum.origin !== undefined) {
    writeVector(camera + cameraField.origin, 'origin', frustum.origin, 3);
  }
  writeVector(at + field.rectangle, 'rectangle', frustum.rectangle ?? [-1, -1, 1, 1], 4);
  return at;
}

function rejectAll(): boolean {
  return false;
}

/** Completes the query at `at`, but for its filter, which it returns. */
export function writeQueryOptions<User>(
  at: number,
  options: VolumeOptions<User> | Filter<User> | undefined,
): Filter<User> | undefined {
  if (options === undefined || typeof options === 'function') {
    return options;
  }
  if (typeof options !== 'object') {
    throwInvalid('filter', 'a function or options', options);
  }
  checkOptions(options, u32[(at + field.shape) >> 2] >= constants.QUERY_BOX ? VOLUME_KEYS : QUERY_KEYS);
  const { layers, accept, touching } = options;
  if (accept !== undefined && typeof accept !== 'function') {
    throwInvalid('accept', 'a function', accept);
  }
  u32[(at + field.layers) >> 2] = layerMask(layers ?? 0);
  u8[at + field.touching] = flag('touching', touching ?? false);
  // C reads no layers as all of them.
  return layers === 0 ? rejectAll : accept;
}
