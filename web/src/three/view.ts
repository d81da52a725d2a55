// What one camera sees of a crowd: a horde_view, and its list of entries on the GPU.
import type { Matrix4, Vector3 } from 'three';
import type { Crowd } from '../crowd.js';
import { constants, structs } from '../layout.js';
import { c, error, f32, checkPointer, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import type { UploadStats } from './tables.js';

export type DrawnCrowd = Pick<Crowd, 'pointer' | 'retain' | 'release' | 'revision' | 'asset' | 'sprites'>;

/** The fields of a horde_camera. */
export interface CameraParameters {
  view: Matrix4;
  projection: Matrix4;
  origin: Vector3;
  height: number;
  quality: number;
  shadow: boolean;
  fullDetail: boolean;
}

const { camera: field, draw_list: list, batch } = structs;

function writeCamera(camera: CameraParameters): number {
  const at = zeroedScratch(field.$);
  f32.set(camera.view.elements, (at + field.view) >> 2);
  f32.set(camera.projection.elements, (at + field.projection) >> 2);
  camera.origin.toArray(f32, (at + field.origin) >> 2);
  f32[(at + field.height) >> 2] = camera.height;
  f32[(at + field.quality) >> 2] = camera.quality;
  u8[at + field.shadow] = camera.shadow ? 1 : 0;
  u8[at + field.full_detail] = camera.fullDetail ? 1 : 0;
  return at;
}

export class View {
  camera = -1;
  lastUse = 0;
  readonly buffer: WebGLBuffer;
  readonly constants = new Uint32Array(constants.CONSTANT_ROWS * 4);
  readonly #gl: WebGL2RenderingContext;
  readonly #crowd: DrawnCrowd;
  readonly #address: number;
  readonly #lastCamera = new Int32Array(field.$ / 4);
  #list = 0;
  #revision = -1;
  #uploaded = -1;

  constructor(gl: WebGL2RenderingContext, crowd: DrawnCrowd) {
    this.#gl = gl;
    this.#crowd = crowd;
    this.#address = checkPointer(c.horde_view_create(crowd.pointer, error));
    // A view must go before its crowd, which a user may dispose of first.
    crowd.retain();
    this.buffer = gl.createBuffer();
  }

  get drawn(): number {
    return readWord(this.#list + list.drawn);
  }

  get batchCount(): number {
    return readWord(this.#list + list.batch_count);
  }

  /** The address of a horde_batch. */
  batch(index: number): number {
    return readWord(this.#list + list.batches) + index * batch.$;
  }

  /** Does nothing if neither the camera nor the crowd has changed, as between the materials of one pass. */
  cull(camera: CameraParameters, stats: UploadStats): void {
    const at = writeCamera(camera);
    let same = this.#revision === this.#crowd.revision;
    for (let index = 0; index < this.#lastCamera.length; index++) {
      const word = u32[(at >> 2) + index] | 0;
      same &&= word === this.#lastCamera[index];
      this.#lastCamera[index] = word;
    }
    if (same) {
      return;
    }
    this.#revision = -1;
    this.#list = checkPointer(c.horde_view_cull(this.#address, at, error));
    this.#revision = this.#crowd.revision;
    for (let index = 0; index < this.constants.length; index++) {
      this.constants[index] = u32[((this.#list + list.constants) >> 2) + index];
    }
    this.#upload(stats);
  }

  dispose(lost: boolean): void {
    c.horde_view_destroy(this.#address);
    this.#crowd.release();
    if (!lost) {
      this.#gl.deleteBuffer(this.buffer);
    }
  }

  #upload(stats: UploadStats): void {
    const gl = this.#gl;
    const version = readWord(this.#list + list.version);
    const count = readWord(this.#list + list.entry_count);
    // To WebGL, a length of 0 means all of the memory.
    if (version !== this.#uploaded && count > 0) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, u32, gl.STREAM_DRAW, readWord(this.#list + list.entries) >> 2, count);
      stats.uploadBytes += count * 4;
    }
    this.#uploaded = version;
  }
}
