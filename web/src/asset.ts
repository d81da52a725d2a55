// Baked characters and their sprites.
import { copyFloats, finite, nameOrIndex, type Numbers } from './arguments.js';
import { openFile, type Source } from './files.js';
import { constants, structs } from './layout.js';
import { Resource } from './resource.js';
import { SpriteBuilder, Sprites, type SpritesOptions, writeSpritesDesc } from './sprites.js';
import {
  c,
  check,
  error,
  checkPointer,
  readFloat,
  readFloats,
  readLong,
  readText,
  readWord,
  scratch,
  u8,
} from './wasm.js';

/** A name from one of an asset's lists, or its index from 0. */
export type Name = string | number;
export type ClipName = Name;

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
  /** The root motion that was taken out, or else what the feet imply, in units a second. */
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

/** @internal */
export function readBounds(address: number): Bounds {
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

/** `kind` is a horde_name_kind. */
function readNames(asset: number, kind: number): string[] {
  const names: string[] = [];
  for (let at; (at = c.horde_asset_get_name(asset, kind, names.length));) {
    names.push(readText(at));
  }
  return names;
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
  readonly pieces: readonly string[];
  /** The first is `'default'`. */
  readonly variants: readonly string[];
  /** The first is `'body'`, which is all of it. */
  readonly masks: readonly string[];
  /** What the model had, which the options of `horde bake` can name. */
  readonly meshes: readonly string[];
  readonly joints: readonly string[];
  readonly materials: readonly string[];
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
    this.sockets = readNames(address, constants.NAME_SOCKET);
    this.pieces = readNames(address, constants.NAME_PIECE);
    this.variants = readNames(address, constants.NAME_VARIANT);
    this.masks = readNames(address, constants.NAME_MASK);
    this.meshes = readNames(address, constants.NAME_MESH);
    this.joints = readNames(address, constants.NAME_JOINT);
    this.materials = readNames(address, constants.NAME_MATERIAL);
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
    return new Sprites(checkPointer(c.horde_sprites_create(this.address, writeSpritesDesc(options), error)), this);
  }

  /** Starts on the same sprites as `makeSprites` gives, to be made over many frames. */
  beginSprites(options: SpritesOptions = {}): SpriteBuilder {
    const builder = c.horde_sprite_builder_create(this.address, writeSpritesDesc(options), error);
    return new SpriteBuilder(checkPointer(builder), this);
  }

  /** Loads what `Sprites.save` gave. Those of another asset, or in another release's format, are an error. */
  loadSprites(source: Source): Promise<Sprites> {
    return openFile('loadSprites', source, (bytes, size) => {
      return new Sprites(checkPointer(c.horde_sprites_open(this.address, bytes, size, 0, error)), this);
    });
  }

  /** @internal */
  protected destroy(): void {
    c.horde_asset_destroy(this.pointer);
  }
}

/** Loads a `.horde` file from an address, a `File` or its bytes, and checks all of it. */
export function load(source: Source): Promise<Asset> {
  return openFile('load', source, (bytes, size) => new Asset(checkPointer(c.horde_asset_open(bytes, size, 0, error))));
}
