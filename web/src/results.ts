// What a crowd answers, read from the structs that C fills.
import type { Id } from './arguments.js';
import type { Asset } from './asset.js';
import { type Mode, MODES } from './descs.js';
import { constants, structs } from './layout.js';
import { c, check, error, f64, readFloat, readFloats, readLong, readText, readWord, scratch, u8 } from './wasm.js';

export interface CrowdInfo {
  count: number;
  fadingCount: number;
  /** Seconds on the crowd's clock. */
  time: number;
  speed: number;
  cpuBytes: number;
  /** A crowd that goes unpolled for 16 advances keeps no more than 65,536 events. */
  lostEvents: number;
}

export interface Instance<User> {
  clip: string;
  mode: Mode;
  /** Seconds into the clip. */
  time: number;
  /** A one-shot that is holding. */
  ended: boolean;
  /** The clip's weight in the pose: below 1 while it fades in. */
  fade: number;
  user: User | undefined;
  /** That it plays a second clip with. */
  mask?: string;
  /** With a mask: that clip's weight over the one below, which is less than 1 while the mask fades in or out. */
  maskWeight?: number;
}

export interface CrowdEvent<User> {
  /** May have been removed since. */
  id: Id;
  kind: 'marker' | 'ended';
  /** True if the clip is one that plays with a mask. */
  masked?: boolean;
  clip: string;
  marker: string | undefined;
  user: User | undefined;
}

export interface Hit {
  id: Id;
  distance: number;
  position: number[];
}

export interface RayHit extends Hit {
  /** Faces the ray. */
  normal: number[];
  triangle: number;
}

export function readCrowdInfo(at: number): CrowdInfo {
  const field = structs.crowd_info;
  return {
    count: readWord(at + field.count),
    fadingCount: readWord(at + field.fading_count),
    time: f64[(at + field.time) >> 3],
    speed: readFloat(at + field.speed),
    cpuBytes: readLong(at + field.cpu_bytes),
    lostEvents: readLong(at + field.lost_events),
  };
}

export function readInstance<User>(at: number, asset: Asset, user: User | undefined): Instance<User> {
  const field = structs.instance;
  const mask = readWord(at + field.mask);
  return {
    clip: asset.clipNames[readWord(at + field.clip)],
    mode: MODES[readWord(at + field.mode)],
    time: f64[(at + field.time) >> 3],
    ended: u8[at + field.ended] !== 0,
    fade: readFloat(at + field.fade),
    user,
    ...(mask !== 0 && { mask: asset.masks[mask], maskWeight: readFloat(at + field.mask_weight) }),
  };
}

export function readHit(at: number): Hit | undefined {
  const { hit } = structs;
  const id = readLong(at + hit.id);
  return id ? { id, distance: readFloat(at + hit.distance), position: readFloats(at + hit.position, 3) } : undefined;
}

export function readRayHit(at: number): RayHit | undefined {
  const hit = readHit(at);
  return (
    hit && { ...hit, normal: readFloats(at + structs.hit.normal, 3), triangle: readWord(at + structs.hit.triangle) }
  );
}

const EVENTS_PER_CALL = 256;

/** Polls into objects that it keeps, so that a frame's events make no garbage. */
export class EventReader<User> {
  readonly #users: ReadonlyMap<Id, User>;
  readonly #pool: CrowdEvent<User>[] = [];
  readonly #events: CrowdEvent<User>[] = [];
  /** By address: a marker's name lives as long as the crowd. */
  readonly #names = new Map<number, string>();

  constructor(users: ReadonlyMap<Id, User>) {
    this.#users = users;
  }

  read(crowd: number, asset: Asset): CrowdEvent<User>[] {
    const size = structs.event.$;
    const first = scratch(EVENTS_PER_CALL * size + 4);
    const counted = first + EVENTS_PER_CALL * size;
    let total = 0;
    for (let count = EVENTS_PER_CALL; count === EVENTS_PER_CALL;) {
      check(c.horde_crowd_poll(crowd, first, EVENTS_PER_CALL, counted, error));
      count = readWord(counted);
      for (let index = 0; index < count; index++) {
        this.#fill(total++, first + index * size, asset);
      }
    }
    for (let index = total; index < this.#events.length; index++) {
      this.#pool[index].user = undefined;
    }
    this.#events.length = total;
    return this.#events;
  }

  #fill(index: number, at: number, asset: Asset): void {
    const event = (this.#pool[index] ??= { id: 0, kind: 'ended', clip: '', marker: undefined, user: undefined });
    const marker = readWord(at + structs.event.marker);
    if (marker && !this.#names.has(marker)) {
      this.#names.set(marker, readText(marker));
    }
    event.id = readLong(at + structs.event.id);
    event.kind = marker ? 'marker' : 'ended';
    const masked = readWord(at + structs.event.kind) >= constants.EVENT_MASK_MARKER;
    if (masked || event.masked) {
      event.masked = masked;
    }
    event.clip = asset.clipNames[readWord(at + structs.event.clip)];
    event.marker = this.#names.get(marker);
    event.user = this.#users.size > 0 ? this.#users.get(event.id) : undefined;
    this.#events[index] = event;
  }
}
