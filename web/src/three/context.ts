// One crowd on one GPU: a horde_renderer, and the textures and lists that its uploads fill. three.js can only replace
// whole layers of its own array textures, so a Device makes these with the graphics API.
import { constants, structs } from '../layout.js';
import { c, check, checkPointer, error, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { type DrawnCrowd, Views } from './views.js';

/** Texels of an array texture of unsigned integers, as in a horde_upload. `data` is an address in the WebAssembly. */
export type Box = Record<(typeof BOX_FIELDS)[number], number>;

export interface TextureStore<Texture> {
  create(size: Box): Texture;
  write(texture: Texture, box: Box): void;
  move(texture: Texture, box: Box, source: Texture): void;
  delete(texture: Texture): void;
}

export interface Device<Texture, List> {
  /** Devices with the same `gpu` can use each other's textures. */
  readonly gpu: object;
  readonly textures: TextureStore<Texture>;
  isLost(): boolean;
  /** Returns `list`, or one that replaces it. */
  writeList(list: List | undefined, data: number, bytes: number): List;
  deleteList(list: List): void;
}

/** Sending this many unchanged bytes costs about as much as another call. */
const MERGE_GAP = 2048;
const BOX_FIELDS = [
  'texel_words',
  'x',
  'y',
  'layer',
  'width',
  'height',
  'layers',
  'source_y',
  'source_layer',
  'data',
] as const;
const { upload: field, renderer_desc: descField } = structs;
const box = emptyBox();

/** The textures of an asset and its sprites, by buffer. */
interface Shared<Texture> {
  textures: Texture[];
  users: number;
}

// By GPU, and then by the sprites, or the asset if there are none.
const sharing = new WeakMap<object, WeakMap<object, Shared<unknown>>>();

export function emptyBox(): Box {
  return Object.fromEntries(BOX_FIELDS.map((name) => [name, 0])) as Box;
}

function readBox(upload: number): Box {
  for (let index = 0; index < BOX_FIELDS.length; index++) {
    box[BOX_FIELDS[index]] = readWord(upload + field[BOX_FIELDS[index]]);
  }
  return box;
}

export class Context<Texture, List> {
  /** The horde_renderer. */
  readonly address: number;
  readonly device: Device<Texture, List>;
  readonly views: Views;
  /** By buffer. */
  readonly lists: List[] = [];
  readonly #crowd: DrawnCrowd;
  readonly #shared: Shared<Texture>;
  /** The crowd's, by buffer. */
  readonly #own: Texture[] = [];

  /** `shader` is a horde_renderer_desc's. */
  constructor(device: Device<Texture, List>, crowd: DrawnCrowd, shader: number) {
    const desc = zeroedScratch(descField.$);
    u8[desc + descField.textures] = u8[desc + descField.moves] = 1;
    u32[(desc + descField.merge_gap) >> 2] = MERGE_GAP;
    u32[(desc + descField.shader) >> 2] = shader;
    this.address = checkPointer(c.horde_renderer_create(crowd.pointer, desc, error));
    // Renderers and views must go before their crowd, which a user may dispose of first.
    crowd.retain();
    this.views = new Views(crowd);
    this.device = device;
    this.#crowd = crowd;
    const owners = sharing.get(device.gpu) ?? new WeakMap<object, Shared<unknown>>();
    this.#shared = (owners.get(crowd.sprites ?? crowd.asset) ?? { textures: [], users: 0 }) as Shared<Texture>;
    sharing.set(device.gpu, owners.set(crowd.sprites ?? crowd.asset, this.#shared));
    this.#shared.users++;
  }

  texture(buffer: number): Texture {
    return this.#holder(buffer)[buffer];
  }

  /** Brings the GPU up to date for a horde_draw_list, and returns the bytes that it sent. */
  upload(list: number): number {
    const { textures } = this.device;
    const previous = this.#own.at(constants.BUFFER_CROWD);
    const hasShared = this.#shared.textures.length > 0;
    let bytes = 0;
    check(c.horde_renderer_upload(this.address, list, error));
    for (let at; (at = c.horde_renderer_next_upload(this.address));) {
      const buffer = readWord(at + field.buffer);
      const kind = readWord(at + field.kind);
      const data = readWord(at + field.data);
      const size = readWord(at + field.size);
      if (buffer >= constants.BUFFER_LISTS) {
        this.lists[buffer] = this.device.writeList(this.lists.at(buffer), data, size);
      } else if (buffer >= constants.DATA_BUFFERS || (hasShared && u8[at + field.shareable])) {
        continue; // vertices and indices are in the geometry, which three.js uploads
      } else if (kind === constants.UPLOAD_CREATE) {
        this.#holder(buffer)[buffer] = textures.create(readBox(at));
      } else if (kind === constants.UPLOAD_WRITE) {
        textures.write(this.texture(buffer), readBox(at));
      } else if (previous) {
        textures.move(this.texture(buffer), readBox(at), previous);
      }
      bytes += data ? size : 0;
    }
    if (previous && previous !== this.texture(constants.BUFFER_CROWD)) {
      textures.delete(previous);
    }
    return bytes;
  }

  dispose(): void {
    this.views.trim(0);
    c.horde_renderer_destroy(this.address);
    this.#crowd.release();
    const unused = --this.#shared.users === 0 ? this.#shared.textures.splice(0) : [];
    if (!this.device.isLost()) {
      for (const texture of [...this.#own, ...Object.values(unused)]) {
        this.device.textures.delete(texture);
      }
      for (const list of Object.values(this.lists)) {
        this.device.deleteList(list);
      }
    }
  }

  #holder(buffer: number): Texture[] {
    return buffer === constants.BUFFER_CROWD ? this.#own : this.#shared.textures;
  }
}
