// The runtime: one WebAssembly instance for the page, its memory and its errors.
import { wasmBase64 } from './generated.js';
import { type FunctionName, structs } from './layout.js';

// In the order of horde_status, from 1.
const codes = ['argument', 'stale_id', 'memory', 'io', 'format', 'unsupported', 'limit', 'graphics'] as const;
export type ErrorCode = (typeof codes)[number];

/** Everything that Horde throws. `code` is the `horde_status`, without its prefix. */
export class HordeError extends Error {
  override readonly name = 'HordeError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

type Functions = Record<FunctionName | 'malloc' | 'free' | '_initialize', (...values: number[]) => number>;

/** @internal The C functions. The build exports those that it finds called on `c` by name. */
export let c: Functions & { memory: WebAssembly.Memory };

// Any call into C may grow the memory, which replaces these. Never keep one in a variable across a call.
export let u8: Uint8Array<ArrayBuffer>;
export let u32: Uint32Array<ArrayBuffer>;
export let f32: Float32Array<ArrayBuffer>;
export let f64: Float64Array<ArrayBuffer>;

/** The `horde_error` that every call is given. */
export let error = 0;

function viewMemory(): void {
  const { buffer } = c.memory;
  u8 = new Uint8Array(buffer);
  u32 = new Uint32Array(buffer);
  f32 = new Float32Array(buffer);
  f64 = new Float64Array(buffer);
}

/** The callback behind the `horde_filter` of the search that is running. */
export const search: { accept?: (id: number) => boolean } = {};
let filterDepth = 0;

function accept(id: number): boolean | undefined {
  filterDepth++;
  const accepted = search.accept?.(id);
  filterDepth--;
  return accepted;
}

async function instantiate(): Promise<void> {
  const bytes = Uint8Array.from(atob(wasmBase64), (character) => character.charCodeAt(0));
  const env = { emscripten_notify_memory_growth: viewMemory, horde_web_accept: accept };
  const { instance } = await WebAssembly.instantiate(bytes, { env });
  c = instance.exports as typeof c;
  viewMemory();
  c._initialize();
  error = allocate(structs.error.$);
}

let started: Promise<void> | undefined;

export function start(): Promise<void> {
  return (started ??= instantiate());
}

export function allocate(bytes: number): number {
  const address = bytes < 2 ** 31 ? c.malloc(bytes) : 0;
  if (!address) {
    throw new HordeError('memory', `out of memory: there is no room for ${bytes} bytes`);
  }
  return address;
}

// One for each depth of nesting: a filter may call Horde while the search that called it still uses its buffer.
const scratchBuffers: { address: number; bytes: number }[] = [];

/** Temporary memory for one call's arguments and results. It is valid until the next call to `scratch`. */
export function scratch(bytes: number): number {
  const buffer = (scratchBuffers[filterDepth] ??= { address: 0, bytes: -1 });
  if (bytes > buffer.bytes) {
    const larger = Math.max(Math.ceil(bytes * 1.25), 1 << 14);
    const address = allocate(larger);
    c.free(buffer.address);
    buffer.address = address;
    buffer.bytes = larger;
  }
  return buffer.address;
}

export function zeroedScratch(bytes: number): number {
  const address = scratch(bytes);
  u8.fill(0, address, address + bytes);
  return address;
}

export function readWord(address: number): number {
  return u32[address >> 2];
}

export function readFloat(address: number): number {
  return f32[address >> 2];
}

export function readFloats(address: number, count: number): number[] {
  return Array.from(f32.subarray(address >> 2, (address >> 2) + count));
}

/** An id or a size: 64 bits, of which at most 53 are used. */
export function readLong(address: number): number {
  return u32[address >> 2] + u32[(address >> 2) + 1] * 2 ** 32;
}

export function writeLong(address: number, value: number): void {
  u32[address >> 2] = value;
  u32[(address >> 2) + 1] = value / 2 ** 32;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function readText(address: number): string {
  return decoder.decode(u8.subarray(address, u8.indexOf(0, address)));
}

function lastError(): HordeError {
  const code = codes[readWord(error + structs.error.status) - 1];
  return new HordeError(code, readText(error + structs.error.message));
}

export function check(status: number): void {
  if (status) {
    throw lastError();
  }
}

/** Throws the last error if a C function returned NULL. */
export function checkPointer(address: number): number {
  if (!address) {
    throw lastError();
  }
  return address;
}
