// An asset's images as three.js textures. They stay compressed where the GPU can sample that.
import {
  ClampToEdgeWrapping,
  type CompressedPixelFormat,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  NoColorSpace,
  RED_GREEN_RGTC2_Format,
  RepeatWrapping,
  RGB_S3TC_DXT1_Format,
  RGBA_S3TC_DXT5_Format,
  SRGBColorSpace,
  type Texture,
} from 'three';
import type { Asset } from '../asset.js';
import { constants, structs } from '../layout.js';
import { readWord, u8 } from '../wasm.js';

const { render_texture: field, render_level: levelField, texture: samplingField } = structs;
/** By horde_wrap. */
const WRAPS = [RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping];
/** By the HORDE_MINIFY_ bits. */
const MIN_FILTERS = [
  LinearMipmapLinearFilter,
  NearestMipmapLinearFilter,
  LinearMipmapNearestFilter,
  NearestMipmapNearestFilter,
  LinearFilter,
  NearestFilter,
  LinearFilter,
  NearestFilter,
];
const S3TC = ['WEBGL_compressed_texture_s3tc', 'WEBGL_compressed_texture_s3tc_srgb'];
const BLOCK_FORMATS = new Map<number, { format: CompressedPixelFormat; extensions: string[] }>([
  [constants.IMAGE_BC1, { format: RGB_S3TC_DXT1_Format, extensions: S3TC }],
  [constants.IMAGE_BC3, { format: RGBA_S3TC_DXT5_Format, extensions: S3TC }],
  [constants.IMAGE_BC5, { format: RED_GREEN_RGTC2_Format, extensions: ['EXT_texture_compression_rgtc'] }],
]);

let knownFormats: number | undefined;

/**
 * A horde_renderer_desc's `image_formats`. Materials need their textures before any renderer is known, so this asks a
 * context of its own, once.
 */
export function imageFormats(): number {
  if (knownFormats === undefined) {
    const gl = typeof OffscreenCanvas === 'undefined' ? null : new OffscreenCanvas(1, 1).getContext('webgl2');
    knownFormats = 0;
    for (const [format, { extensions }] of BLOCK_FORMATS) {
      knownFormats |= extensions.every((name) => gl?.getExtension(name)) ? 1 << format : 0;
    }
    gl?.getExtension('WEBGL_lose_context')?.loseContext();
  }
  return knownFormats;
}

/** `at` is a horde_render_texture. */
function readImage(at: number): Texture {
  const blocks = BLOCK_FORMATS.get(readWord(at + field.format));
  const levels = Array.from({ length: blocks ? readWord(at + field.level_count) : 1 }, (_, index) => {
    const level = readWord(at + field.levels) + index * levelField.$;
    const [width, height, data, size] = [levelField.width, levelField.height, levelField.data, levelField.size].map(
      (offset) => readWord(level + offset),
    );
    return { data: u8.slice(data, data + size), width, height };
  });
  const [{ data, width, height }] = levels;
  return blocks ? new CompressedTexture(levels, width, height, blocks.format) : new DataTexture(data, width, height);
}

// Clones have one source, and so share their memory on the GPU, across all the Hordes of an asset.
const originals = new WeakMap<Asset, Map<string, Texture>>();

/** `at` is a horde_render_texture. */
export function createTexture(asset: Asset, at: number): Texture {
  const sampling = at + field.sampling;
  const key = [sampling + samplingField.image, at + field.format, at + field.level_count].map(readWord).join();
  const known = originals.get(asset) ?? new Map<string, Texture>();
  const original = known.get(key) ?? readImage(at);
  originals.set(asset, known.set(key, original));
  const texture = original.clone();
  texture.colorSpace = u8[at + field.srgb] ? SRGBColorSpace : NoColorSpace;
  texture.wrapS = WRAPS[u8[sampling + samplingField.wrap_u]];
  texture.wrapT = WRAPS[u8[sampling + samplingField.wrap_v]];
  texture.magFilter = u8[sampling + samplingField.nearest] ? NearestFilter : LinearFilter;
  texture.minFilter = MIN_FILTERS[u8[sampling + samplingField.minify] % MIN_FILTERS.length];
  texture.generateMipmaps = original instanceof DataTexture && readWord(at + field.level_count) > 1;
  texture.needsUpdate = true;
  return texture;
}
