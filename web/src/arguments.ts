// Validates arguments and copies values to and from C, where a string or `undefined` would silently become a number.
import { f32, HordeError, readLong, u32, writeLong } from './wasm.js';

/** An instance: never 0, and never given out twice by one crowd. */
export type Id = number;
export type Ids = ArrayLike<Id>;
/** A list of numbers, or an object such as three.js's `Vector3`, `Quaternion` or `Color`. */
export type Vector =
  ArrayLike<number> | { x: number; y: number; z: number; w?: number } | { r: number; g: number; b: number };
/** Where results go. An array takes their length; a typed array must have room. */
export type Numbers = number[] | Float32Array | Float64Array;

function describe(value: unknown): string {
  if (typeof value === 'object' && value !== null) {
    return 'length' in value ? `a list of ${String(value.length)}` : 'an object';
  }
  return typeof value === 'string' ? JSON.stringify(value) : typeof value === 'function' ? 'a function' : String(value);
}

export function throwInvalid(name: string, wanted: string, value: unknown): never {
  throw new HordeError('argument', `${name} takes ${wanted}, not ${describe(value)}`);
}

export function finite(name: string, value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) ? value : throwInvalid(name, 'a finite number', value);
}

export function distance(name: string, value: unknown): number {
  return typeof value === 'number' && value >= 0 ? value : throwInvalid(name, 'a number from 0 up', value);
}

export function uint32(name: string, value: unknown): number {
  const fits = typeof value === 'number' && value >>> 0 === value;
  return fits ? value : throwInvalid(name, 'a whole number from 0 to 2^32 - 1', value);
}

/** Bit operators give a negative number for layer 31, so that will do too. */
export function layerMask(value: unknown): number {
  const fits = typeof value === 'number' && (value >>> 0 === value || (value | 0) === value);
  return fits ? value >>> 0 : throwInvalid('layers', 'a 32-bit mask', value);
}

export function flag(name: string, value: unknown): number {
  return typeof value === 'boolean' ? Number(value) : throwInvalid(name, 'true or false', value);
}

export function instanceId(value: unknown): Id {
  const fits = typeof value === 'number' && Number.isSafeInteger(value) && value >= 0;
  return fits ? value : throwInvalid('id', 'a number that spawn returned', value);
}

/** The index of `value` in `names`. */
export function choice(name: string, names: readonly string[], value: unknown): number {
  const index = names.indexOf(value as string);
  return index >= 0 ? index : throwInvalid(name, `one of ${JSON.stringify(names)}`, value);
}

export function nameOrIndex(name: string, names: readonly string[], value: unknown): number {
  return typeof value === 'number' && value >>> 0 === value && value < names.length
    ? value
    : choice(name, names, value);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function lengthOf(name: string, list: unknown): number {
  return isList(list) ? list.length : throwInvalid(name, 'an array or a typed array', list);
}

/** A misspelt option would otherwise do nothing. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || isList(options)) {
    throwInvalid('options', 'an object', options);
  }
  for (const key in options) {
    if (!known.includes(key)) {
      throw new HordeError('argument', `there is no option "${key}": the options are ${known.join(', ')}`);
    }
  }
}

const AXES = ['x', 'y', 'z', 'w'];
const CHANNELS = ['r', 'g', 'b'];

export function writeVector(address: number, name: string, value: unknown, width: number, checked = finite): void {
  if (isList(value) && value.length === width) {
    writeNumbers(address, name, value, checked);
    return;
  }
  if (typeof value !== 'object' || value === null || isList(value) || width > AXES.length) {
    throwInvalid(name, `${width} numbers`, value);
  }
  const keys = 'r' in value ? CHANNELS : AXES;
  for (let index = 0; index < width; index++) {
    f32[(address >> 2) + index] = checked(name, (value as Record<string, unknown>)[keys[index]]);
  }
}

/** Writes a scale or tint, given as three numbers or as one for all three. */
export function writeFactors(address: number, name: string, value: unknown): void {
  if (typeof value === 'number') {
    f32.fill(finite(name, value), address >> 2, (address >> 2) + 3);
  } else {
    writeVector(address, name, value, 3);
  }
}

export function writeNumbers(address: number, name: string, values: ArrayLike<unknown>, checked = finite): void {
  if (values instanceof Float32Array) {
    f32.set(values, address >> 2);
    return;
  }
  for (let index = 0; index < values.length; index++) {
    f32[(address >> 2) + index] = checked(name, values[index]);
  }
}

export function writeIds(address: number, ids: Ids): void {
  if (ids instanceof Float32Array) {
    throw new HordeError('argument', 'a Float32Array rounds ids: keep them in an array or a Float64Array');
  }
  for (let index = 0; index < ids.length; index++) {
    writeLong(address + index * 8, instanceId(ids[index]));
  }
}

/** Shortens an array to `count`, or checks that a typed array is long enough. */
function prepareOutput(out: Numbers, count: number): void {
  if (Array.isArray(out)) {
    out.length = Math.min(out.length, count);
  } else if (lengthOf('out', out) < count) {
    throwInvalid('out', `room for ${count} numbers`, out);
  }
}

export function copyFloats<Out extends Numbers>(address: number, count: number, out: Out): Out {
  prepareOutput(out, count);
  for (let index = 0; index < count; index++) {
    out[index] = f32[(address >> 2) + index];
  }
  return out;
}

export function copyWords<Out extends Numbers>(address: number, count: number, out: Out): Out {
  prepareOutput(out instanceof Float32Array ? throwInvalid('out', 'an array or a Uint32Array', out) : out, count);
  for (let index = 0; index < count; index++) {
    out[index] = u32[(address >> 2) + index];
  }
  return out;
}

export function copyIds(address: number, count: number, out: Id[]): Id[] {
  prepareOutput(Array.isArray(out) ? out : throwInvalid('out', 'an array', out), count);
  for (let index = 0; index < count; index++) {
    out[index] = readLong(address + index * 8);
  }
  return out;
}
