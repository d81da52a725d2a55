// The runtime's tables as array textures, kept up to date by what changed. three.js can only replace whole layers of
// its own array textures, so these are made with WebGL.
import type { WebGLRenderer } from 'three';
import { constants, structs } from '../layout.js';
import { c, readWord, scratch, u32 } from '../wasm.js';

const SIDE = constants.TABLE_SIDE;
const RANGES_PER_CALL = 1024;
/** Sending this many unchanged texels costs about as much as another call. */
const GAP_WORTH_FILLING = 128;

export interface UploadStats {
  uploadBytes: number;
}

const { table: field, range } = structs;

export class Table {
  texture: WebGLTexture | null = null;
  readonly #renderer: WebGLRenderer;
  readonly #gl: WebGL2RenderingContext;
  readonly #kind: number;
  #allocatedTexels = 0;
  #uploaded = -1;
  // The horde_table, as last read.
  #texels = 0;
  #words = 0;
  #count = 0;
  #capacity = 0;
  #version = 0;

  constructor(renderer: WebGLRenderer, kind: number) {
    this.#renderer = renderer;
    this.#gl = renderer.getContext() as WebGL2RenderingContext;
    this.#kind = kind;
  }

  /** Uploads a table that changes only with the asset. */
  fill(crowd: number, stats: UploadStats): void {
    this.#read(crowd);
    this.#uploadAll(stats);
  }

  update(crowd: number, stats: UploadStats): void {
    this.#read(crowd);
    // The version has moved if another renderer took changes.
    const whole = this.#uploaded !== this.#version || this.#count > this.#allocatedTexels;
    if (whole) {
      this.#uploadAll(stats);
    }
    const ranges = scratch(RANGES_PER_CALL * range.$);
    for (let count = RANGES_PER_CALL; count === RANGES_PER_CALL;) {
      count = c.horde_crowd_take_changes(crowd, this.#kind, ranges, RANGES_PER_CALL);
      if (count > 0 && !whole) {
        this.#uploadRanges(ranges, count, stats);
      }
    }
    this.#read(crowd);
    this.#uploaded = this.#version;
  }

  dispose(): void {
    this.#gl.deleteTexture(this.texture);
  }

  #read(crowd: number): void {
    const at = scratch(field.$);
    c.horde_crowd_get_table(at, crowd, this.#kind);
    this.#texels = readWord(at + field.texels);
    this.#words = readWord(at + field.texel_words);
    this.#count = readWord(at + field.count);
    this.#capacity = readWord(at + field.capacity);
    this.#version = readWord(at + field.version);
  }

  /** Through three.js, which remembers this state, and on a unit that no material of its own reaches. */
  #bind(): void {
    const gl = this.#gl;
    const { state, capabilities } = this.#renderer;
    const unit = gl.TEXTURE0 + capabilities.maxTextures;
    state.activeTexture(unit);
    state.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture as WebGLTexture, unit);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    state.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  }

  #allocate(): void {
    const gl = this.#gl;
    const rows = Math.max(Math.ceil(this.#capacity / SIDE), 1);
    const [height, layers] = [Math.min(rows, SIDE), Math.ceil(rows / SIDE)];
    this.dispose();
    this.texture = gl.createTexture();
    this.#allocatedTexels = SIDE * height * layers;
    this.#bind();
    const format = this.#words === 1 ? gl.R32UI : this.#words === 2 ? gl.RG32UI : gl.RGBA32UI;
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, format, SIDE, height, layers);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  #uploadAll(stats: UploadStats): void {
    if (!this.texture || this.#count > this.#allocatedTexels) {
      this.#allocate();
    }
    this.#bind();
    this.#upload(0, this.#count, stats);
  }

  #uploadRanges(ranges: number, count: number, stats: UploadStats): void {
    this.#bind();
    let first = readWord(ranges + range.first);
    let end = first;
    for (let at = ranges; at < ranges + count * range.$; at += range.$) {
      const next = readWord(at + range.first);
      if (next - end > GAP_WORTH_FILLING) {
        this.#upload(first, end, stats);
        first = next;
      }
      end = next + readWord(at + range.count);
    }
    this.#upload(first, end, stats);
  }

  /** The rest of a row, whole rows a layer at a time, and the start of a row. */
  #upload(first: number, end: number, stats: UploadStats): void {
    const gl = this.#gl;
    const words = this.#words;
    const format = words === 1 ? gl.RED_INTEGER : words === 2 ? gl.RG_INTEGER : gl.RGBA_INTEGER;
    stats.uploadBytes += (end - first) * words * 4;
    for (let at = first; at < end;) {
      const row = Math.floor(at / SIDE);
      const width = Math.min(SIDE - (at % SIDE), end - at);
      const height = width === SIDE ? Math.min(SIDE - (row % SIDE), Math.floor((end - at) / SIDE)) : 1;
      gl.texSubImage3D(
        gl.TEXTURE_2D_ARRAY,
        0,
        at % SIDE,
        row % SIDE,
        Math.floor(row / SIDE),
        width,
        height,
        1,
        format,
        gl.UNSIGNED_INT,
        u32,
        (this.#texels >> 2) + at * words,
      );
      at += width * height;
    }
  }
}
