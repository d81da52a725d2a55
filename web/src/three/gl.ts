// A Context's textures and lists in WebGL 2.
import type { WebGLRenderer } from 'three';
import { u32, u8 } from '../wasm.js';
import type { Box, Device, TextureStore } from './context.js';

/** What both of three.js's renderers remember of WebGL's state, which must therefore be changed through them. */
export interface GlState {
  activeTexture(unit: number): void;
  bindTexture(target: number, texture: WebGLTexture, unit: number): void;
  bindFramebuffer(target: number, framebuffer: WebGLFramebuffer | null): unknown;
  pixelStorei(name: number, value: number | boolean): void;
}

export class GlTextures implements TextureStore<WebGLTexture> {
  readonly #gl: WebGL2RenderingContext;
  readonly #state: GlState;
  /** One that no fragment shader reaches. */
  readonly #unit: number;

  constructor(gl: WebGL2RenderingContext, state: GlState) {
    this.#gl = gl;
    this.#state = state;
    this.#unit = gl.TEXTURE0 + Number(gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS));
  }

  create({ texel_words: words, width, height, layers }: Box): WebGLTexture {
    const gl = this.#gl;
    const texture = gl.createTexture();
    this.#bind(texture);
    const format = words === 1 ? gl.R32UI : words === 2 ? gl.RG32UI : gl.RGBA32UI;
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, format, width, height, layers);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return texture;
  }

  write(texture: WebGLTexture, { texel_words: words, x, y, layer, width, height, data }: Box): void {
    const gl = this.#gl;
    this.#bind(texture);
    const format = words === 1 ? gl.RED_INTEGER : words === 2 ? gl.RG_INTEGER : gl.RGBA_INTEGER;
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, x, y, layer, width, height, 1, format, gl.UNSIGNED_INT, u32, data >> 2);
  }

  move(texture: WebGLTexture, box: Box, source: WebGLTexture): void {
    const gl = this.#gl;
    const saved = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const framebuffer = gl.createFramebuffer();
    this.#bind(texture);
    this.#state.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, source, 0, box.source_layer);
    gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, box.y, box.layer, 0, box.source_y, box.width, box.height);
    this.#state.bindFramebuffer(gl.READ_FRAMEBUFFER, saved);
    gl.deleteFramebuffer(framebuffer);
  }

  delete(texture: WebGLTexture): void {
    this.#gl.deleteTexture(texture);
  }

  #bind(texture: WebGLTexture): void {
    const gl = this.#gl;
    const state = this.#state;
    state.activeTexture(this.#unit);
    state.bindTexture(gl.TEXTURE_2D_ARRAY, texture, this.#unit);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    state.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  }
}

/** Its lists are vertex buffers. */
export function createGlDevice(renderer: WebGLRenderer): Device<WebGLTexture, WebGLBuffer> {
  const gl = renderer.getContext() as WebGL2RenderingContext;
  // three.js replaces this object when a lost context comes back.
  const { properties } = renderer;
  return {
    gpu: properties,
    textures: new GlTextures(gl, renderer.state),
    isLost: () => renderer.properties !== properties,
    writeList(list = gl.createBuffer(), data, bytes) {
      gl.bindBuffer(gl.ARRAY_BUFFER, list);
      gl.bufferData(gl.ARRAY_BUFFER, u8, gl.STREAM_DRAW, data, bytes);
      return list;
    },
    deleteList(list) {
      gl.deleteBuffer(list);
    },
  };
}
