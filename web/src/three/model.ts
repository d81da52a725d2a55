// An asset as three.js geometry and materials.
import {
  BufferAttribute,
  Color,
  DoubleSide,
  FrontSide,
  InstancedBufferGeometry,
  type Material,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Side,
  type Texture,
  Vector2,
} from 'three';
import type { Asset } from '../asset.js';
import type { Crowd } from '../crowd.js';
import { constants, structs } from '../layout.js';
import { c, checkPointer, error, readFloat, readFloats, readWord, u32, u8, zeroedScratch } from '../wasm.js';
import { createTexture, imageFormats } from './textures.js';

/** A baked material, as parameters that all of three.js's lit materials take. */
export interface MaterialDescription {
  color: Color;
  opacity: number;
  alphaTest: number;
  side: Side;
  vertexColors: boolean;
  map: Texture | null;
  emissive: Color;
  emissiveMap: Texture | null;
  normalMap: Texture | null;
  normalScale: Vector2;
}

export type CreateMaterial = (description: MaterialDescription) => Material;

const { asset_info: assetField, renderer_info: field, material, render_texture: textureField, vertex } = structs;

/** `info` is a horde_renderer_info. */
function createGeometry(assetInfo: number, info: number): InstancedBufferGeometry {
  const [vertices, vertexCount] = [assetField.vertices, assetField.vertex_count].map((at) => readWord(assetInfo + at));
  // The sprites' indices reach this far. A precise Box3 needs eight, which a Horde answers with the corners of its box.
  const count = Math.max(vertexCount, 4 * (constants.GROUP_SIZE + 1));
  const column = (offset: number, bytes: number) => {
    const read = (at: number) =>
      u8[vertices + (Math.floor(at / bytes) % vertexCount) * vertex.$ + offset + (at % bytes)];
    return new Uint8Array(count * bytes).map((_, at) => read(at)).buffer;
  };
  // The shaders never read `position` and `normal`, but three.js looks for them.
  const unread = new BufferAttribute(new Float32Array(count * 3), 3);
  const geometry = new InstancedBufferGeometry();
  geometry.attributes = {
    horde_animated: new BufferAttribute(new Uint32Array(column(vertex.animated, 4)), 1),
    position: unread,
    normal: unread,
    uv: new BufferAttribute(new Float32Array(column(vertex.uv, 8)), 2),
    color: new BufferAttribute(new Uint16Array(column(vertex.color, 8)), 4, true),
  };
  const Indices = readWord(info + field.index_size) === 2 ? Uint16Array : Uint32Array;
  const indices = new Indices(u8.buffer, readWord(info + field.indices), readWord(info + field.index_count));
  geometry.setIndex(new BufferAttribute(indices.slice(), 1));
  geometry.instanceCount = 0;
  return geometry;
}

/** The geometry, materials and textures that one Horde makes from an asset, and owns. */
export class Model {
  readonly asset: Asset;
  readonly geometry: InstancedBufferGeometry;
  readonly materials: readonly Material[];
  /** Which material lights the sprites. */
  readonly spriteMaterial: number;
  /** For each material: the HORDE_SHADER_ bits that it has, and the image that marks its dyes' regions. */
  readonly shaders: number[] = [];
  readonly dyeMasks: (Texture | null)[] = [];
  readonly textures: Texture[] = [];

  constructor(
    crowd: Pick<Crowd, 'asset' | 'pointer'>,
    create: CreateMaterial = (baked) => new MeshStandardMaterial(baked),
  ) {
    this.asset = crowd.asset;
    const assetInfo = c.horde_asset_get_info(crowd.asset.pointer);
    // There is no WebGL context yet, so this renderer only describes the asset.
    const formats = readWord(assetInfo + assetField.image_count) ? imageFormats() : 0;
    const desc = zeroedScratch(structs.renderer_desc.$);
    u32[(desc + structs.renderer_desc.image_formats) >> 2] = formats;
    const renderer = checkPointer(c.horde_renderer_create(crowd.pointer, desc, error));
    const info = c.horde_renderer_get_info(renderer);
    this.geometry = createGeometry(assetInfo, info);
    const baked = Array.from({ length: readWord(assetInfo + assetField.material_count) }, (_, index) =>
      this.#describe(info, readWord(assetInfo + assetField.materials) + index * material.$, index),
    );
    c.horde_renderer_destroy(renderer);
    this.materials = baked.map(({ lit, ...description }, index) => {
      this.geometry.addGroup(0, 0, index);
      return lit ? create({ ...description, ...lit }) : new MeshBasicMaterial(description);
    });
    this.spriteMaterial = Math.max(
      baked.findIndex(({ lit }) => lit),
      0,
    );
  }

  dispose(): void {
    for (const owned of [this.geometry, ...this.materials, ...this.textures]) {
      owned.dispose();
    }
  }

  /** `at` is a horde_material. */
  #describe(info: number, at: number, index: number) {
    const shader = readWord(readWord(info + field.material_shaders) + index * 4);
    const textures = readWord(info + field.material_textures) + index * constants.DRAW_TEXTURES * 4;
    const masked = shader & constants.SHADER_MASKED;
    const bump = readFloat(at + material.normal_scale);
    this.shaders[index] = shader;
    this.dyeMasks[index] = this.#texture(info, readWord(textures + 12));
    return {
      color: new Color().fromArray(readFloats(at + material.base_color, 3)),
      opacity: masked ? readFloat(at + material.base_color + 12) : 1,
      alphaTest: masked ? readFloat(at + material.alpha_cutoff) : 0,
      side: shader & constants.SHADER_DOUBLE_SIDED ? DoubleSide : FrontSide,
      vertexColors: (shader & constants.SHADER_VERTEX_COLORS) !== 0,
      map: this.#texture(info, readWord(textures)),
      lit: !(shader & constants.SHADER_UNLIT) && {
        emissive: new Color().fromArray(readFloats(at + material.emissive, 3)),
        emissiveMap: this.#texture(info, readWord(textures + 8), at + material.emissive_transform),
        normalMap: this.#texture(info, readWord(textures + 4), at + material.normal_transform),
        // V runs down the image, and green points up it.
        normalScale: new Vector2(bump, -bump),
      },
    };
  }

  /** Texture 0 stands for none. */
  #texture(info: number, index: number, transform?: number): Texture | null {
    if (index === 0) {
      return null;
    }
    const texture = createTexture(this.asset, readWord(info + field.textures) + index * textureField.$);
    if (transform) {
      const [uu, uv, vu, vv, u, v] = readFloats(transform, 6);
      texture.matrixAutoUpdate = false;
      texture.matrix.set(uu, vu, u, uv, vv, v, 0, 0, 1);
    }
    this.textures.push(texture);
    return texture;
  }
}
