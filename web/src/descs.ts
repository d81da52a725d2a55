// Options for spawning and playing, as the structs that C takes.
import {
  checkOptions,
  choice,
  finite,
  flag,
  nameOrIndex,
  type Vector,
  writeFactors,
  writeVector,
} from './arguments.js';
import type { Asset, ClipName, Name } from './asset.js';
import { structs } from './layout.js';
import { hasLook, type Look, LOOK_KEYS, writeLook } from './looks.js';
import { f32, f64, HordeError, u32, u8 } from './wasm.js';

// In the order of horde_mode.
export const MODES = ['default', 'loop', 'once', 'then', 'release'] as const;
export type Mode = (typeof MODES)[number];

interface Playback {
  /**
   * By default as the clip was baked, or `'then'` if there is a `nextClip`. `'release'` needs a mask: it plays once, and
   * then stops the mask over `nextFade`.
   */
  mode?: Mode;
  /** Where to start, as a fraction of the clip. */
  phase?: number;
  /** 0 pauses, and below 0 reverses. By default the instance keeps its speed, which starts at 1. */
  speed?: number;
  nextClip?: ClipName;
  /** Seconds. */
  nextFade?: number;
}

export interface PlayOptions extends Playback {
  /** Seconds. */
  fade?: number;
  /** Adds the outgoing clip's phase to `phase`. */
  inStep?: boolean;
  /** Plays above this mask's joint only, at a default speed of 1. The rest keeps its clip. */
  mask?: Name;
}

export interface SpawnOptions<User = unknown> extends Playback, Look {
  clip?: ClipName;
  x?: number;
  y?: number;
  z?: number;
  /** A turn about Y after `rotation`, in radians: pi / 2 turns +Z to +X. */
  yaw?: number;
  /** A quaternion. */
  rotation?: Vector;
  /** A negative one mirrors. */
  scale?: number | Vector;
  /** Units a second. */
  velocity?: Vector;
  /** Radians a second about Y. It turns the velocity too. */
  turnRate?: number;
  /** Linear, 0 to 15; multiplies the colour. */
  tint?: number | Vector;
  /** Any value of yours. Events and filters hand it back. */
  user?: User;
}

const PLAYBACK_KEYS = ['mode', 'phase', 'speed', 'nextClip', 'nextFade'];
const PLAY_KEYS = [...PLAYBACK_KEYS, 'fade', 'inStep', 'mask'];
const PLACE_KEYS = ['x', 'y', 'z', 'yaw', 'rotation', 'scale', 'velocity', 'turnRate'];
const SPAWN_KEYS = [...PLAYBACK_KEYS, 'clip', ...PLACE_KEYS, 'tint', ...LOOK_KEYS, 'user'];

// In a C desc, 0 selects the default. A script that passes 0 means zero, so it is sent as the smallest normal float.
const ALMOST_ZERO = 2 ** -126;

const { play_desc: play, spawn_desc: spawn, transform } = structs;

function writeNumber(address: number, name: string, value: unknown): void {
  if (value !== undefined) {
    f32[address >> 2] = finite(name, value);
  }
}

function keepZeroFactors(address: number): void {
  const first = address >> 2;
  if (f32[first] === 0 && f32[first + 1] === 0 && f32[first + 2] === 0) {
    f32[first] = ALMOST_ZERO;
  }
}

function writeOptionalFactors(address: number, name: string, value: unknown): void {
  if (value !== undefined) {
    writeFactors(address, name, value);
    keepZeroFactors(address);
  }
}

/** Keeps C from reading a scale of 0 as 1, in an array of `horde_transform`. */
export function keepZeroScales(at: number, count: number): void {
  for (let index = 0; index < count; index++) {
    keepZeroFactors(at + index * transform.$ + transform.scale);
  }
}

/** C keeps a user value that is a number, for saves. Its bits are inverted, so that 0 reads as NaN, which is none. */
export function writeSavedUser(at: number, user: unknown): void {
  f64[at >> 3] = typeof user === 'number' ? user : 0;
  for (let word = at >> 2; word < (at >> 2) + 2; word++) {
    u32[word] = typeof user === 'number' ? ~u32[word] : 0;
  }
}

/** Overwrites what it reads. */
export function readSavedUser(at: number): number | undefined {
  u32[at >> 2] = ~u32[at >> 2];
  u32[(at >> 2) + 1] = ~u32[(at >> 2) + 1];
  return Number.isNaN(f64[at >> 3]) ? undefined : f64[at >> 3];
}

function writePlayback(at: number, asset: Asset, clip: unknown, options: Playback): void {
  const chained = options.nextClip !== undefined;
  const mode = options.mode ?? (chained ? 'then' : 'default');
  u32[(at + play.clip) >> 2] = asset.findClip(clip);
  u32[(at + play.mode) >> 2] = choice('mode', MODES, mode);
  if (chained !== (mode === 'then')) {
    throw new HordeError('argument', 'nextClip and the mode "then" go together');
  }
  u32[(at + play.next_clip) >> 2] = chained ? asset.findClip(options.nextClip, 'nextClip') : 0;
  writeNumber(at + play.phase, 'phase', options.phase);
  writeNumber(at + play.speed, 'speed', options.speed === 0 ? ALMOST_ZERO : options.speed);
  writeNumber(at + play.next_fade, 'nextFade', options.nextFade);
}

/** Fills a zeroed `horde_play_desc`. */
export function writePlay(at: number, asset: Asset, clip: unknown, options: PlayOptions): void {
  checkOptions(options, PLAY_KEYS);
  writePlayback(at, asset, clip, options);
  writeNumber(at + play.fade, 'fade', options.fade);
  u8[at + play.in_step] = flag('inStep', options.inStep ?? false);
  u32[(at + play.mask) >> 2] = nameOrIndex('mask', asset.masks, options.mask ?? 0);
}

/** Fills a zeroed `horde_spawn_desc` and, if the options have a look, the `horde_look` at `look`. */
export function writeSpawn(at: number, look: number, asset: Asset, options: SpawnOptions): void {
  checkOptions(options, SPAWN_KEYS);
  writePlayback(at + spawn.play, asset, options.clip ?? 0, options);
  const place = at + spawn.transform;
  writeNumber(place + transform.position, 'x', options.x);
  writeNumber(place + transform.position + 4, 'y', options.y);
  writeNumber(place + transform.position + 8, 'z', options.z);
  writeNumber(at + spawn.yaw, 'yaw', options.yaw);
  writeNumber(at + spawn.turn_rate, 'turnRate', options.turnRate);
  writeSavedUser(at + spawn.user, options.user);
  writeOptionalFactors(place + transform.scale, 'scale', options.scale);
  writeOptionalFactors(at + spawn.tint, 'tint', options.tint);
  if (options.rotation !== undefined) {
    writeVector(place + transform.rotation, 'rotation', options.rotation, 4);
  }
  if (options.velocity !== undefined) {
    writeVector(at + spawn.velocity, 'velocity', options.velocity, 3);
  }
  if (hasLook(options)) {
    writeLook(look, asset, options);
    u32[(at + spawn.look) >> 2] = look;
  }
}

/** The numbers of a packed spawn: x, y, z, yaw, phase. */
export const SPAWN_WIDTH = 5;

/** Copies the `horde_spawn_desc` at `shared`, and overrides its position, yaw and phase from `packed[first]` on. */
export function writePackedSpawn(at: number, shared: number, packed: ArrayLike<unknown>, first: number): void {
  u8.copyWithin(at, shared, shared + spawn.$);
  for (let axis = 0; axis < 3; axis++) {
    f32[((at + spawn.transform + transform.position) >> 2) + axis] = finite('a position', packed[first + axis]);
  }
  f32[(at + spawn.yaw) >> 2] = finite('yaw', packed[first + 3]);
  f32[(at + spawn.play + play.phase) >> 2] = finite('phase', packed[first + 4]);
}
