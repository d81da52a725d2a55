// Baked characters and their sprites.
import { checkOptions, copyFloats, finite, nameOrIndex, type Numbers, throwInvalid, uint32 } from './arguments.js';
import { constants, structs } from './layout.js';
import { Resource } from './resource.js';
import {
  allocate,
  c,
  check,
  error,
  f32,
  HordeError,
  lastError,
  checkPointer,
  readFloat,
  readFloats,
  readLong,
  readText,
  readWord,
  scratch,
  start,
  u32,
  u8,
  zeroedScratch,
} from './wasm.js';

/** A clip's name, or its index from 0. */
export type ClipName = string | number;

export interface Bounds {
  readonly min: readonly number[];
  readonly max: readonly number[];
}

export interface Clip {
  readonly name: string;
  /** From 0. */
  readonly index: number;
  /** The first key's time in the source, in seconds; the clip's own time starts at 0. */
  readonly start: number;
  readonly duration: number;
  readonly loop: boolean;
  readonly frameCount: number;
  /** In percent of the asset's size. */
  readonly error: number;
  readonly bounds: Bounds;
  readonly radius: number;
  /** The root motion that was taken out, in units a second. */
  readonly groundVelocity: readonly number[];
}

export interface Marker {
  readonly name: string;
  readonly clip: string;
  readonly time: number;
}

export interface Level {
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** In percent of the asset's size. */
  readonly error: number;
}

export interface SpritesOptions {
  /** Bytes on the GPU; default 16 MiB. */
  budget?: number;
  /** Default 12. */
  framesPerSecond?: number;
  /** Default 16. */
  directions?: number;
  /** Default 64. */
  maxResolution?: number;
}

function readBounds(address: number): Bounds {
  return { min: readFloats(address + structs.bounds.min, 3), max: readFloats(address + structs.bounds.max, 3) };
}

function readClip(at: number, index: number): Clip {
  const { clip } = structs;
  return {
    name: readText(readWord(at + clip.name)),
    index,
    start: readFloat(at + clip.start),
    duration: readFloat(at + clip.duration),
    loop: u8[at + clip.loop] !== 0,
    frameCount: readWord(at + clip.frame_count),
    error: readFloat(at + clip.error),
    bounds: readBounds(at + clip.bounds),
    radius: readFloat(at + clip.radius),
    groundVelocity: readFloats(at + clip.ground_velocity, 3),
  };
}

function readLevel(at: number): Level {
  const { level } = structs;
  return {
    vertexCount: readWord(at + level.vertex_count),
    triangleCount: readWord(at + level.triangle_count),
    error: readFloat(at + level.error),
  };
}

/** A baked character, from `load`. It never changes, and any number of crowds may share it. */
export class Asset extends Resource {
  readonly store: 'vertices' | 'bones';
  /** The longest side of `restBounds`. */
  readonly size: number;
  readonly restBounds: Bounds;
  /** Holds every pose of every clip. */
  readonly bounds: Bounds;
  readonly animationBytes: number;
  readonly animatedVertexCount: number;
  readonly clips: readonly Clip[];
  readonly markers: readonly Marker[];
  readonly sockets: readonly string[];
  readonly levels: readonly Level[];
  /** @internal */
  readonly clipNames: readonly string[];

  /** @internal */
  constructor(address: number) {
    super('asset', address);
    const { asset_info: field, marker, level } = structs;
    const info = c.horde_asset_get_info(address);
    const list = <Item>(count: number, read: (index: number) => Item): Item[] =>
      Array.from({ length: readWord(info + count) }, (_, index) => read(index));
    this.store = readWord(info + field.store) === constants.STORE_BONES ? 'bones' : 'vertices';
    this.size = readFloat(info + field.size);
    this.restBounds = readBounds(info + field.rest_bounds);
    this.bounds = readBounds(info + field.bounds);
    this.animationBytes = readLong(info + field.animation_bytes);
    this.animatedVertexCount = readWord(info + field.animated_vertex_count);
    this.clips = list(field.clip_count, (index) => readClip(c.horde_asset_get_clip(address, index), index));
    this.clipNames = this.clips.map((clip) => clip.name);
    this.sockets = list(field.socket_count, (index) => readText(c.horde_asset_get_socket_name(address, index)));
    this.levels = list(field.level_count, (index) => readLevel(readWord(info + field.levels) + index * level.$));
    this.markers = list(field.marker_count, (index) => {
      const at = c.horde_asset_get_marker(address, index);
      const clip = this.clipNames[readWord(at + marker.clip)];
      return { name: readText(readWord(at + marker.name)), clip, time: readFloat(at + marker.time) };
    });
  }

  /** @internal */
  findClip(clip: unknown, argument = 'clip'): number {
    return nameOrIndex(argument, this.clipNames, clip);
  }

  getClip(clip: ClipName): Clip {
    return this.clips[this.findClip(clip)];
  }

  /** Three numbers for each animated vertex. `seconds` is clamped to the clip. */
  pose<Out extends Numbers = number[]>(clip: ClipName, seconds: number, out: Out = [] as number[] as Out): Out {
    const count = this.animatedVertexCount * 3;
    const positions = scratch(count * 4);
    check(c.horde_asset_pose(this.address, this.findClip(clip), finite('seconds', seconds), positions, 0, error));
    return copyFloats(positions, count, out);
  }

  /** Renders the far crowd's sprites. It blocks while it does, so call it when loading. */
  makeSprites(options: SpritesOptions = {}): Sprites {
    checkOptions(options, ['budget', 'framesPerSecond', 'directions', 'maxResolution']);
    const field = structs.sprites_desc;
    const desc = zeroedScratch(field.$);
    u32[(desc + field.budget) >> 2] = uint32('budget', options.budget ?? 0);
    f32[(desc + field.frames_per_second) >> 2] = finite('framesPerSecond', options.framesPerSecond ?? 0);
    u32[(desc + field.directions) >> 2] = uint32('directions', options.directions ?? 0);
    u32[(desc + field.max_resolution) >> 2] = uint32('maxResolution', options.maxResolution ?? 0);
    return new Sprites(checkPointer(c.horde_sprites_create(this.address, desc, error)), this);
  }

  /** @internal */
  protected destroy(): void {
    c.horde_asset_destroy(this.pointer);
  }
}

/** Pictures of an asset from every side, from `Asset.makeSprites`. Crowds may share them. */
export class Sprites extends Resource {
  readonly asset: Asset;
  readonly bytes: number;
  readonly texelSize: number;
  /** In percent of the asset's size. */
  readonly error: number;
  readonly frameCount: number;
  readonly viewCount: number;

  /** @internal */
  constructor(address: number, asset: Asset) {
    super('sprite set', address);
    this.asset = asset;
    asset.retain();
    const field = structs.sprites_info;
    const info = c.horde_sprites_get_info(address);
    this.bytes = readLong(info + field.bytes);
    this.texelSize = readFloat(info + field.texel_size);
    this.error = readFloat(info + field.error);
    this.frameCount = readWord(info + field.frame_count);
    this.viewCount = readWord(info + field.view_count);
  }

  /** @internal */
  protected destroy(): void {
    c.horde_sprites_destroy(this.pointer);
    this.asset.release();
  }
}

export type Source = string | URL | Blob | ArrayBuffer | ArrayBufferView;

async function download(source: string | URL | Blob, prefix: string): Promise<Uint8Array> {
  try {
    const response = source instanceof Blob ? new Response(source) : await fetch(source);
    if (!response.ok) {
      throw new Error(`the server answered ${response.status} ${response.statusText}`);
    }
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new HordeError('io', prefix + (cause as Error).message, { cause });
  }
}

async function open(bytes: Uint8Array | Promise<Uint8Array>, prefix: string): Promise<Asset> {
  const [file] = await Promise.all([bytes, start()]);
  const copy = allocate(file.length + 1);
  u8.set(file, copy);
  const address = c.horde_asset_open(copy, file.length, 0, error);
  c.free(copy);
  if (!address) {
    throw lastError(prefix);
  }
  return new Asset(address);
}

/** Loads a `.horde` file from an address, a `File` or its bytes, and checks all of it. */
export async function load(source: Source): Promise<Asset> {
  if (ArrayBuffer.isView(source)) {
    return open(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), '');
  }
  if (source instanceof ArrayBuffer) {
    return open(new Uint8Array(source), '');
  }
  if (!(source instanceof Blob || source instanceof URL || typeof (source as unknown) === 'string')) {
    throwInvalid('load', 'an address, a file or bytes', source);
  }
  const name = source instanceof Blob ? (source as Partial<File>).name : String(source).slice(0, 200);
  const prefix = name ? `${name}: ` : '';
  return open(download(source, prefix), prefix);
}
