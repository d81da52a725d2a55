import { constants } from './layout.js';

/** The release, such as `1.0.0`. */
export const version: string = constants.VERSION;

export type { Id, Ids, Numbers, Vector } from './arguments.js';
export { load } from './asset.js';
export type { Asset, Bounds, Clip, ClipName, Level, Marker, Source, Sprites, SpritesOptions } from './asset.js';
export { Crowd } from './crowd.js';
export type { CrowdOptions, Filter, NumberProperty, Property } from './crowd.js';
export type { Mode, PlayOptions, SpawnOptions } from './descs.js';
export type { CrowdEvent, CrowdInfo, Hit, Instance, RayHit } from './results.js';
export { type ErrorCode, HordeError } from './wasm.js';
