import { constants } from './layout.js';

/** The release, such as `1.1.0`. */
export const version: string = constants.VERSION;

export type { Id, Ids, Numbers, Vector } from './arguments.js';
export { load } from './asset.js';
export type { Asset, Bounds, Clip, ClipName, Level, Marker, Name } from './asset.js';
export { Crowd } from './crowd.js';
export type { Attachment, CrowdOptions } from './crowd.js';
export type { Mode, PlayOptions, SpawnOptions } from './descs.js';
export type { Source } from './files.js';
export type { Dyes, Look } from './looks.js';
export type { Mute, NumberProperty, Property } from './properties.js';
export type { Filter, Frustum, QueryOptions, VolumeOptions } from './queries.js';
export type { CrowdEvent, CrowdInfo, Hit, Instance, RayHit } from './results.js';
export { restore, restoreMany, type RestoreOptions } from './saves.js';
export type { SpriteBuilder, Sprites, SpritesOptions } from './sprites.js';
export { type ErrorCode, HordeError } from './wasm.js';
