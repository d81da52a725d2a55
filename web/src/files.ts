// Files, from an address, a `File` or their bytes.
import { throwInvalid } from './arguments.js';
import { type Bytes, lendBytes } from './bytes.js';
import { HordeError, start } from './wasm.js';

export type Source = string | URL | Blob | Bytes;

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

async function open<Result>(bytes: Bytes | Promise<Bytes>, prefix: string, parse: Parse<Result>): Promise<Result> {
  const [file] = await Promise.all([bytes, start()]);
  try {
    return lendBytes(file, parse);
  } catch (cause) {
    throw cause instanceof HordeError ? new HordeError(cause.code, prefix + cause.message) : cause;
  }
}

/** Errors start with the file's name, if it has one. */
export async function openFile<Result>(call: string, source: Source, parse: Parse<Result>): Promise<Result> {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return open(source, '', parse);
  }
  if (!(source instanceof Blob || source instanceof URL || typeof (source as unknown) === 'string')) {
    throwInvalid(call, 'an address, a file or bytes', source);
  }
  const name = source instanceof Blob ? (source as Partial<File>).name : String(source).slice(0, 200);
  const prefix = name ? `${name}: ` : '';
  return open(download(source, prefix), prefix, parse);
}
