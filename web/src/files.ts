// Files, from an address, a `File` or their bytes.
import { throwInvalid } from './arguments.js';
import { allocate, c, HordeError, start, u8 } from './wasm.js';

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

/** Takes the address and size of a copy, which lasts only for the call. */
type Parse<Result> = (bytes: number, size: number) => Result;

async function open<Result>(
  bytes: Uint8Array | Promise<Uint8Array>,
  prefix: string,
  parse: Parse<Result>,
): Promise<Result> {
  const [file] = await Promise.all([bytes, start()]);
  const copy = allocate(file.length + 1);
  u8.set(file, copy);
  try {
    return parse(copy, file.length);
  } catch (cause) {
    throw cause instanceof HordeError ? new HordeError(cause.code, prefix + cause.message) : cause;
  } finally {
    c.free(copy);
  }
}

/** Errors start with the file's name, if it has one. */
export async function openFile<Result>(call: string, source: Source, parse: Parse<Result>): Promise<Result> {
  if (ArrayBuffer.isView(source)) {
    return open(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), '', parse);
  }
  if (source instanceof ArrayBuffer) {
    return open(new Uint8Array(source), '', parse);
  }
  if (!(source instanceof Blob || source instanceof URL || typeof (source as unknown) === 'string')) {
    throwInvalid(call, 'an address, a file or bytes', source);
  }
  const name = source instanceof Blob ? (source as Partial<File>).name : String(source).slice(0, 200);
  const prefix = name ? `${name}: ` : '';
  return open(download(source, prefix), prefix, parse);
}
