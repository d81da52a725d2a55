// A Context's textures and lists for a WebGPURenderer, on either of its back ends.
import { ExternalTexture, NearestFilter, RGBAIntegerFormat, UnsignedIntType } from 'three';
import { constants } from '../../layout.js';
import { u8 } from '../../wasm.js';
import { type Box, type Device, emptyBox, type TextureStore } from '../context.js';
import { GlTextures } from '../gl.js';
import type { Internals } from './internals.js';

const SIDE = constants.TABLE_SIDE;
/** GPUTextureUsage's COPY_SRC, COPY_DST and TEXTURE_BINDING. */
const USAGE = 1 | 2 | 4;

class GpuTextures implements TextureStore<GPUTexture> {
  readonly #device: GPUDevice;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  create({ texel_words: words, width, height, layers }: Box): GPUTexture {
    const format = words === 1 ? 'r32uint' : words === 2 ? 'rg32uint' : 'rgba32uint';
    // In compatibility mode, a texture of one layer is not an array unless it says so.
    const descriptor = { label: 'Horde', usage: USAGE, textureBindingViewDimension: '2d-array' } as const;
    return this.#device.createTexture({ ...descriptor, format, size: [width, height, layers] });
  }

  write(texture: GPUTexture, { texel_words: words, x, y, layer, width, height, data }: Box): void {
    const bytesPerRow = 4 * words * width;
    const bytes = u8.subarray(data, data + bytesPerRow * height);
    this.#device.queue.writeTexture({ texture, origin: [x, y, layer] }, bytes, { bytesPerRow }, [width, height]);
  }

  move(texture: GPUTexture, box: Box, source: GPUTexture): void {
    const encoder = this.#device.createCommandEncoder();
    encoder.copyTextureToTexture(
      { texture: source, origin: [0, box.source_y, box.source_layer] },
      { texture, origin: [0, box.y, box.layer] },
      [box.width, box.height],
    );
    this.#device.queue.submit([encoder.finish()]);
  }

  delete(texture: GPUTexture): void {
    texture.destroy();
  }
}

/** One of a store's textures, as three.js binds it. */
export class DataTexture extends ExternalTexture {
  readonly isDataArrayTexture = true;
  readonly store: TextureStore<object>;
  readonly native: object;
  readonly texels: number;

  constructor(store: TextureStore<object>, size: Box) {
    super();
    this.store = store;
    this.sourceTexture = this.native = store.create(size);
    this.texels = size.width * size.height * size.layers;
    this.format = RGBAIntegerFormat;
    this.type = UnsignedIntType;
    this.minFilter = this.magFilter = NearestFilter;
    this.generateMipmaps = false;
  }
}

function deleteTexture(texture: DataTexture): void {
  // A pass that is still being recorded may use it: shadows are drawn in the middle of their viewer's.
  queueMicrotask(() => {
    texture.dispose();
    texture.store.delete(texture.native);
  });
}

/** three.js's draws cannot start at an instance other than the first, so the lists are textures too. */
export function createNodeDevice(renderer: Internals): Device<DataTexture, DataTexture> {
  const { backend } = renderer;
  const store: TextureStore<object> =
    'device' in backend ? new GpuTextures(backend.device) : new GlTextures(backend.gl, backend.state);
  const box = { ...emptyBox(), texel_words: 1 };
  return {
    gpu: backend,
    textures: {
      create: (size) => new DataTexture(store, size),
      write: (texture, part) => {
        store.write(texture.native, part);
      },
      move: (texture, part, source) => {
        store.move(texture.native, part, source.native);
      },
      delete: deleteTexture,
    },
    isLost: () => renderer._isDeviceLost,
    writeList(old, data, bytes) {
      const count = bytes / 4;
      let list = old;
      if (!list || list.texels < count) {
        const rows = 2 ** Math.ceil(Math.log2(Math.ceil(count / SIDE)));
        list = new DataTexture(store, {
          ...box,
          width: SIDE,
          height: Math.min(rows, SIDE),
          layers: Math.ceil(rows / SIDE),
        });
        if (old) {
          deleteTexture(old);
        }
      }
      for (let done = 0; done < count; done += box.width * box.height) {
        const row = done / SIDE;
        box.data = data + 4 * done;
        box.y = row % SIDE;
        box.layer = Math.floor(row / SIDE);
        box.width = Math.min(count - done, SIDE);
        box.height = Math.min(Math.floor((count - done) / box.width), SIDE);
        store.write(list.native, box);
      }
      return list;
    },
    deleteList: deleteTexture,
  };
}
