// An instance's properties, to and from the values of a `horde_property`.
import {
  choice,
  copyFloats,
  copyWords,
  finite,
  isList,
  layerMask,
  nameOrIndex,
  type Numbers,
  throwInvalid,
  writeFactors,
  writeNumbers,
  writeVector,
} from './arguments.js';
import type { Asset } from './asset.js';
import { keepZeroScales } from './descs.js';
import { readDyes, readPieces, writeDyes, writePieces } from './looks.js';
import { f32, readFloat, readWord, u32, u8 } from './wasm.js';

// In the order of horde_property, with the number of 32-bit words in each.
const WIDTHS = {
  transform: 10,
  position: 3,
  rotation: 4,
  yaw: 1,
  scale: 3,
  velocity: 3,
  tint: 3,
  speed: 1,
  phase: 1,
  custom: 4,
  pieces: 2,
  variant: 1,
  dyes: 16,
  layers: 1,
  aim: 2,
  maskSpeed: 1,
  maskPhase: 1,
  place: 4,
  turnRate: 1,
  motion: 8,
  mute: 1,
};
const NAMES = Object.keys(WIDTHS);
// By their HORDE_MUTE_ bits.
const MUTES = ['none', 'markers', 'ends', 'all'] as const;

/** The events that an instance does not fire. */
export type Mute = (typeof MUTES)[number];
export type AnyProperty = keyof typeof WIDTHS;
/** Those that are one number, or a flat list of numbers. */
export type Property = Exclude<AnyProperty, 'pieces' | 'variant' | 'dyes' | 'mute'>;
export type NumberProperty = 'yaw' | 'speed' | 'phase' | 'layers' | 'maskSpeed' | 'maskPhase' | 'turnRate';

/** Returns the `horde_property`. */
export function findProperty(property: unknown): number {
  return choice('property', NAMES, property);
}

export function sizeOf(property: AnyProperty): number {
  return WIDTHS[property] * 4;
}

export function writeValue(at: number, asset: Asset, property: AnyProperty, value: unknown): void {
  if (property === 'pieces') {
    writePieces(at, asset, value);
  } else if (property === 'dyes') {
    writeDyes(at, value);
  } else if (property === 'variant') {
    u32[at >> 2] = nameOrIndex(property, asset.variants, value);
  } else if (property === 'mute') {
    u32[at >> 2] = choice(property, MUTES, value);
  } else if (property === 'layers') {
    u32[at >> 2] = layerMask(value);
  } else if (property === 'scale' || property === 'tint') {
    writeFactors(at, property, value);
  } else if (WIDTHS[property] === 1) {
    f32[at >> 2] = finite(property, value);
  } else {
    writeVector(at, property, value, WIDTHS[property]);
    keepZeroScales(at, property === 'transform' ? 1 : 0);
  }
}

/** Whether `values` has one entry for each instance, which is a value as `set` takes it. */
function listsValues(property: AnyProperty, values: ArrayLike<unknown>): boolean {
  return property === 'pieces' ? Array.isArray(values[0]) : ['variant', 'layers', 'mute'].includes(property);
}

/** Writes a value for each of `count` instances, or one for all. Returns the stride. */
export function writeValues(at: number, asset: Asset, property: AnyProperty, values: unknown, count: number): number {
  const width = WIDTHS[property];
  if (!isList(values)) {
    writeValue(at, asset, property, values);
    return 0;
  }
  const bits = property === 'pieces' && values instanceof BigUint64Array;
  if (bits || listsValues(property, values)) {
    if (values.length !== count) {
      throwInvalid(property, `one value, or one for each of the ${count} ids`, values);
    }
    if (bits) {
      u8.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), at);
    }
    for (let index = 0; !bits && index < count; index++) {
      writeValue(at + index * width * 4, asset, property, values[index]);
    }
    return width * 4;
  }
  const flat = property === 'dyes' ? typeof values[0] === 'number' || !Array.isArray(values) : property !== 'pieces';
  if (flat && values.length === count * width) {
    writeNumbers(at, property, values);
    keepZeroScales(at, property === 'transform' ? count : 0);
    return width * 4;
  }
  if (flat && (width === 1 || values.length !== width)) {
    throwInvalid(property, `one value, or ${count * width} numbers for ${count} ids`, values);
  }
  if (flat && property === 'dyes') {
    writeNumbers(at, property, values);
  } else {
    writeValue(at, asset, property, values);
  }
  return 0;
}

export function readValue(at: number, asset: Asset, property: AnyProperty, out: Numbers | undefined): unknown {
  switch (property) {
    case 'pieces':
      return readPieces(at, asset);
    case 'dyes':
      return readDyes(at);
    case 'variant':
      return asset.variants[readWord(at)];
    case 'mute':
      return MUTES[readWord(at)];
    case 'layers':
      return readWord(at);
    default:
      return WIDTHS[property] === 1 ? readFloat(at) : copyFloats(at, WIDTHS[property], out ?? []);
  }
}

export function readValues(at: number, property: AnyProperty, count: number, out: unknown): unknown {
  if (property === 'pieces') {
    const bits = out ?? new BigUint64Array(count);
    if (!(bits instanceof BigUint64Array) || bits.length < count) {
      throwInvalid('out', `a BigUint64Array with room for ${count}`, out);
    }
    bits.set(new BigUint64Array(u8.buffer, at, count));
    return bits;
  }
  if (property === 'mute') {
    return Array.from(u32.subarray(at >> 2, (at >> 2) + count), (bits) => MUTES[bits]);
  }
  const copy = property === 'variant' || property === 'layers' ? copyWords : copyFloats;
  return copy(at, count * WIDTHS[property], (out ?? []) as Numbers);
}
