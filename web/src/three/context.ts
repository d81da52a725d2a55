// One crowd in one WebGL context: a horde_renderer, and the buffers that its uploads fill. three.js can only replace
// whole layers of its own array textures, so these are made with WebGL.
import type { WebGLRenderer } from 'three';
import { constants, structs } from '../layout.js';
import { c, check, checkPointer, error, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { type DrawnCrowd, Views } from './views.js';

/** Sending this many unchanged bytes costs about as much as another call. */
const MERGE_GAP = 2048;
const { upload: field, renderer_desc: descField } = structs;

/** The textures of an asset and its sprites, by buffer. */
interface Shared {
  textures: WebGLTexture[];
  users: number;
}

// By context, and then by the sprites, or the asset if there are none.
const sharing = new WeakMap<object, WeakMap<object, Shared>>();

function read(upload: number, name: keyof typeof field): number {
  return readWord(upload + field[name]);
}

export class Context {
  /** The horde_renderer. */
  readonly address: number;
  readonly views: Views;
  /** By buffer. */
  readonly lists: WebGLBuffer[] = [];
  readonly #renderer: WebGLRenderer;
  readonly #gl: WebGL2RenderingContext;
  readonly #crowd: DrawnCrowd;
  /** three.js replaces this object when a lost context comes back. */
  readonly #properties: object;
  readonly #shared: Shared;
  #crowdTexture: WebGLTexture | null = null;

  /** `shader` is a horde_renderer_desc's. */
  constructor(renderer: WebGLRenderer, crowd: DrawnCrowd, shader: number) {
    const desc = zeroedScratch(descField.$);
    u8[desc + descField.textures] = u8[desc + descField.moves] = 1;
    u32[(desc + descField.merge_gap) >> 2] = MERGE_GAP;
    u32[(desc + descField.shader) >> 2] = shader;
    this.address = checkPointer(c.horde_renderer_create(crowd.pointer, desc, error));
    // Renderers and views must go before their crowd, which a user may dispose of first.
    crowd.retain();
    this.views = new Views(crowd);
    this.#renderer = renderer;
    this.#gl = renderer.getContext() as WebGL2RenderingContext;
    this.#crowd = crowd;
    this.#properties = renderer.properties;
    const owners = sharing.get(this.#properties) ?? new WeakMap<object, Shared>();
    this.#shared = owners.get(crowd.sprites ?? crowd.asset) ?? { textures: [], users: 0 };
    sharing.set(this.#properties, owners.set(crowd.sprites ?? crowd.asset, this.#shared));
    this.#shared.users++;
  }

  get lost(): boolean {
    return this.#renderer.properties !== this.#properties;
  }

  texture(buffer: number): WebGLTexture | null {
    return buffer === constants.BUFFER_CROWD ? this.#crowdTexture : this.#shared.textures[buffer];
  }

  /** Brings the GPU up to date for a horde_draw_list, and returns the bytes that it sent. */
  upload(list: number): number {
    const gl = this.#gl;
    const previous = this.#crowdTexture;
    const hasShared = this.#shared.textures.length > 0;
    let bytes = 0;
    check(c.horde_renderer_upload(this.address, list, error));
    for (let at; (at = c.horde_renderer_next_upload(this.address));) {
      const buffer = read(at, 'buffer');
      const kind = read(at, 'kind');
      if (buffer >= constants.BUFFER_LISTS) {
        gl.bindBuffer(gl.ARRAY_BUFFER, (this.lists[buffer] ??= gl.createBuffer()));
        gl.bufferData(gl.ARRAY_BUFFER, u8, gl.STREAM_DRAW, read(at, 'data'), read(at, 'size'));
      } else if (buffer >= constants.DATA_BUFFERS || (hasShared && u8[at + field.shareable])) {
        continue; // vertices and indices are in the geometry, which three.js uploads
      } else if (kind === constants.UPLOAD_CREATE) {
        this.#create(at, buffer);
      } else if (kind === constants.UPLOAD_MOVE) {
        this.#move(at, buffer, previous);
      } else {
        this.#write(at, buffer);
      }
      bytes += read(at, 'data') ? read(at, 'size') : 0;
    }
    if (previous !== this.#crowdTexture) {
      gl.deleteTexture(previous);
    }
    return bytes;
  }

  dispose(): void {
    this.views.trim(0);
    c.horde_renderer_destroy(this.address);
    this.#crowd.release();
    const unused = --this.#shared.users === 0 ? this.#shared.textures.splice(0) : [];
    if (!this.lost) {
      for (const texture of [this.#crowdTexture, ...Object.values(unused)]) {
        this.#gl.deleteTexture(texture);
      }
      for (const list of Object.values(this.lists)) {
        this.#gl.deleteBuffer(list);
      }
    }
  }

  /** Through three.js, which remembers this state, and on a unit that no material of its own reaches. */
  #bind(buffer: number): void {
    const gl = this.#gl;
    const { state, capabilities } = this.#renderer;
    const unit = gl.TEXTURE0 + capabilities.maxTextures;
    state.activeTexture(unit);
    state.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture(buffer) as WebGLTexture, unit);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    state.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  }

  #create(at: number, buffer: number): void {
    const gl = this.#gl;
    if (buffer === constants.BUFFER_CROWD) {
      this.#crowdTexture = gl.createTexture();
    } else {
      this.#shared.textures[buffer] = gl.createTexture();
    }
    this.#bind(buffer);
    const words = read(at, 'texel_words');
    const format = words === 1 ? gl.R32UI : words === 2 ? gl.RG32UI : gl.RGBA32UI;
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, format, read(at, 'width'), read(at, 'height'), read(at, 'layers'));
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  #write(at: number, buffer: number): void {
    const gl = this.#gl;
    const words = read(at, 'texel_words');
    this.#bind(buffer);
    gl.texSubImage3D(
      gl.TEXTURE_2D_ARRAY,
      0,
      read(at, 'x'),
      read(at, 'y'),
      read(at, 'layer'),
      read(at, 'width'),
      read(at, 'height'),
      1,
      words === 1 ? gl.RED_INTEGER : words === 2 ? gl.RG_INTEGER : gl.RGBA_INTEGER,
      gl.UNSIGNED_INT,
      u32,
      read(at, 'data') >> 2,
    );
  }

  #move(at: number, buffer: number, source: WebGLTexture | null): void {
    const gl = this.#gl;
    const { state } = this.#renderer;
    const saved = state.getBoundFramebuffer(gl.READ_FRAMEBUFFER);
    const framebuffer = gl.createFramebuffer();
    const [y, layer, width, height] = [read(at, 'y'), read(at, 'layer'), read(at, 'width'), read(at, 'height')];
    this.#bind(buffer);
    state.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, source, 0, read(at, 'source_layer'));
    gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, y, layer, 0, read(at, 'source_y'), width, height);
    state.bindFramebuffer(gl.READ_FRAMEBUFFER, saved);
    gl.deleteFramebuffer(framebuffer);
  }
}
