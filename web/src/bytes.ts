// Files and saves on their way to and from C. They are too large for the scratch memory, which is never given back.
import { throwInvalid } from './arguments.js';
import { allocate, c, check, readWord, u8 } from './wasm.js';

export type Bytes = ArrayBuffer | ArrayBufferView;

/** Gives `read` a copy of the bytes in C's memory, for the length of the call. */
export function lendBytes<Result>(save: Bytes, read: (address: number, size: number) => Result): Result {
  if (!(save instanceof ArrayBuffer || ArrayBuffer.isView(save))) {
    throwInvalid('save', 'the bytes that `save` returned', save);
  }
  const { buffer, byteOffset, byteLength } = save instanceof ArrayBuffer ? new Uint8Array(save) : save;
  const copy = allocate(byteLength + 1);
  try {
    u8.set(new Uint8Array(buffer, byteOffset, byteLength), copy);
    return read(copy, byteLength);
  } finally {
    c.free(copy);
  }
}

/** `write` returns a status, and leaves the size at `sizeAt`. It is called with no room first, and then with enough. */
export function takeBytes(
  sizeAt: number,
  write: (address: number, capacity: number) => number,
): Uint8Array<ArrayBuffer> {
  check(write(0, 0));
  const bytes = allocate(readWord(sizeAt));
  try {
    check(write(bytes, readWord(sizeAt)));
    return u8.slice(bytes, bytes + readWord(sizeAt));
  } finally {
    c.free(bytes);
  }
}
