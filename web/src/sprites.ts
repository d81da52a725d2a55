// The far crowd's sprites: made at once or in steps, and saved.
import { checkOptions, finite, uint32 } from './arguments.js';
import type { Asset } from './asset.js';
import { structs } from './layout.js';
import { Resource } from './resource.js';
import {
  allocate,
  c,
  check,
  checkPointer,
  error,
  f32,
  readFloat,
  readLong,
  readWord,
  scratch,
  u32,
  u8,
  zeroedScratch,
} from './wasm.js';

export interface SpritesOptions {
  /** Bytes on the GPU; by default 16 MiB, or more for an asset with many poses or with pieces. */
  budget?: number;
  /** By default 12, and frames that look alike are stored once. */
  framesPerSecond?: number;
  /** Default 16. */
  directions?: number;
  /** Default 64. */
  maxResolution?: number;
}

/** @internal Returns a horde_sprites_desc. */
export function writeSpritesDesc(options: SpritesOptions): number {
  checkOptions(options, ['budget', 'framesPerSecond', 'directions', 'maxResolution']);
  const field = structs.sprites_desc;
  const desc = zeroedScratch(field.$);
  u32[(desc + field.budget) >> 2] = uint32('budget', options.budget ?? 0);
  f32[(desc + field.frames_per_second) >> 2] = finite('framesPerSecond', options.framesPerSecond ?? 0);
  u32[(desc + field.directions) >> 2] = uint32('directions', options.directions ?? 0);
  u32[(desc + field.max_resolution) >> 2] = uint32('maxResolution', options.maxResolution ?? 0);
  return desc;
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

  /** The bytes of a file, for `Asset.loadSprites`. */
  save(): Uint8Array<ArrayBuffer> {
    const size = readLong(c.horde_sprites_get_info(this.address) + structs.sprites_info.file_bytes);
    // Not scratch memory, which would stay this large.
    const at = allocate(size);
    try {
      check(c.horde_sprites_save(this.address, at, size, error));
      return u8.slice(at, at + size);
    } finally {
      c.free(at);
    }
  }

  /** @internal */
  protected destroy(): void {
    c.horde_sprites_destroy(this.pointer);
    this.asset.release();
  }
}

/** Makes sprites a little at a time, from `Asset.beginSprites`. */
export class SpriteBuilder extends Resource {
  readonly #asset: Asset;

  /** @internal */
  constructor(address: number, asset: Asset) {
    super('sprite builder', address);
    this.#asset = asset;
    asset.retain();
  }

  /** Does what native code does on a desktop in about `milliseconds`. Returns the progress, which is 1 at the end. */
  step(milliseconds: number): number {
    const progress = scratch(4);
    check(c.horde_sprite_builder_step(this.address, finite('milliseconds', milliseconds), progress, error));
    return readFloat(progress);
  }

  /** Does whatever is left, and disposes of the builder. */
  finish(): Sprites {
    const sprites = new Sprites(checkPointer(c.horde_sprite_builder_finish(this.address, error)), this.#asset);
    this.dispose();
    return sprites;
  }

  /** @internal */
  protected destroy(): void {
    c.horde_sprite_builder_destroy(this.pointer);
    this.#asset.release();
  }
}
