// An asset as three.js geometry and materials.
import {
  BufferAttribute,
  ClampToEdgeWrapping,
  Color,
  DataTexture,
  DoubleSide,
  Float32BufferAttribute,
  FrontSide,
  InstancedBufferGeometry,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  MeshBasicMaterial,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  type Side,
  SRGBColorSpace,
  type Texture,
  Uint16BufferAttribute,
  Uint32BufferAttribute,
  Vector2,
  type Wrapping,
} from 'three';
import type { Asset } from '../asset.js';
import { constants, structs } from '../layout.js';
import { c, check, error, readFloat, readFloats, readWord, scratch, u32, u8 } from '../wasm.js';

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

/** The triangles of one level that share a material. */
export interface Part {
  material: number;
  indexCount: number;
  firstIndex: number;
  firstDepthIndex: number;
}

/** The indices of one group of sprite quads. They come last in the geometry's index buffer. */
export const QUAD_INDICES = Array.from({ length: constants.GROUP_SIZE }, (_, quad) =>
  [0, 1, 2, 2, 1, 3].map((corner) => quad * 4 + corner),
).flat();

const field = structs.asset_info;
const WRAPS: Record<number, Wrapping> = {
  [constants.WRAP_REPEAT]: RepeatWrapping,
  [constants.WRAP_CLAMP]: ClampToEdgeWrapping,
  [constants.WRAP_MIRROR]: MirroredRepeatWrapping,
};

/** The addresses of the items in one of the asset's arrays. */
function addresses(info: number, array: number, count: number, size: number): number[] {
  return Array.from({ length: readWord(info + count) }, (_, index) => readWord(info + array) + index * size);
}

function readLevels(info: number): Part[][] {
  const { level, part } = structs;
  const parts = addresses(info, field.parts, field.part_count, part.$).map((at) => ({
    material: readWord(at + part.material),
    indexCount: readWord(at + part.index_count),
    firstIndex: readWord(at + part.first_index),
    firstDepthIndex: readWord(at + part.first_depth_index),
  }));
  return addresses(info, field.levels, field.level_count, level.$).map((at) => {
    const first = readWord(at + level.first_part);
    return parts.slice(first, first + readWord(at + level.part_count));
  });
}

/** The shaders never read `position` and `normal`, but three.js looks for them. They hold the first pose. */
function createGeometry(asset: Asset, info: number): InstancedBufferGeometry {
  const { vertex } = structs;
  const vertices = addresses(info, field.vertices, field.vertex_count, vertex.$);
  // A precise Box3 asks for one point for each vertex, and a Horde answers with the eight corners of its box.
  while (vertices.length < 8) {
    vertices.push(vertices[0]);
  }
  const positions = scratch(asset.animatedVertexCount * 24);
  const normals = positions + asset.animatedVertexCount * 12;
  check(c.horde_asset_pose(asset.pointer, 0, 0, positions, normals, error));
  const animated = (at: number) => readWord(at + vertex.animated);
  const floats = (width: number, address: (at: number) => number) =>
    new Float32BufferAttribute(
      vertices.flatMap((at) => readFloats(address(at), width)),
      width,
    );
  const colors = vertices.flatMap((at) => [...new Uint16Array(u8.buffer, at + vertex.color, 4)]);
  const geometry = new InstancedBufferGeometry();
  geometry.attributes = {
    horde_animated: new Uint32BufferAttribute(vertices.map(animated), 1),
    position: floats(3, (at) => positions + animated(at) * 12),
    normal: floats(3, (at) => normals + animated(at) * 12),
    uv: floats(2, (at) => at + vertex.uv),
    color: new Uint16BufferAttribute(colors, 4, true),
  };
  const first = readWord(info + field.indices) >> 2;
  const meshIndices = u32.subarray(first, first + readWord(info + field.index_count));
  // The same limit as three.js has for its wireframe indices.
  const is16Bit = Math.max(vertices.length, asset.animatedVertexCount) < 0xffff;
  const indices = new (is16Bit ? Uint16Array : Uint32Array)(meshIndices.length + QUAD_INDICES.length);
  indices.set(meshIndices);
  indices.set(QUAD_INDICES, meshIndices.length);
  geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.instanceCount = 0;
  return geometry;
}

// Textures with one source share their memory on the GPU, across all the Hordes of an asset.
const sources = new WeakMap<Asset, Texture['source'][]>();

function imageSource(asset: Asset, info: number, index: number): Texture['source'] {
  const known = sources.get(asset) ?? [];
  sources.set(asset, known);
  const at = readWord(info + field.images) + index * structs.image.$;
  const width = readWord(at + structs.image.width);
  const height = readWord(at + structs.image.height);
  const pixels = readWord(at + structs.image.pixels);
  return (known[index] ??= new DataTexture(u8.slice(pixels, pixels + width * height * 4), width, height).source);
}

/** The geometry, materials and textures that one Horde makes from an asset, and owns. */
export class Model {
  readonly geometry: InstancedBufferGeometry;
  readonly levels: Part[][];
  readonly materials: readonly Material[];
  /** Which material lights the sprites. */
  readonly spriteMaterial: number;
  readonly #textures: Texture[] = [];

  constructor(
    readonly asset: Asset,
    createMaterial: CreateMaterial = (description) => new MeshStandardMaterial(description),
  ) {
    const info = c.horde_asset_get_info(asset.pointer);
    this.geometry = createGeometry(asset, info);
    this.levels = readLevels(info);
    const materials = addresses(info, field.materials, field.material_count, structs.material.$);
    const unlit = materials.map((at) => (readWord(at + structs.material.flags) & constants.MATERIAL_UNLIT) !== 0);
    this.materials = materials.map((at, index) => {
      this.geometry.addGroup(0, 0, index);
      const description = this.#describe(info, at, index);
      const { color, opacity, alphaTest, side, vertexColors, map } = description;
      return unlit[index]
        ? new MeshBasicMaterial({ color, opacity, alphaTest, side, vertexColors, map })
        : createMaterial(description);
    });
    this.spriteMaterial = Math.max(unlit.indexOf(false), 0);
  }

  dispose(): void {
    for (const owned of [this.geometry, ...this.materials, ...this.#textures]) {
      owned.dispose();
    }
  }

  #describe(info: number, at: number, index: number): MaterialDescription {
    const { material } = structs;
    const flags = readWord(at + material.flags);
    const masked = (flags & constants.MATERIAL_MASKED) !== 0;
    const bump = readFloat(at + material.normal_scale);
    return {
      color: new Color().fromArray(readFloats(at + material.base_color, 3)),
      opacity: masked ? readFloat(at + material.base_color + 12) : 1,
      alphaTest: masked ? readFloat(at + material.alpha_cutoff) : 0,
      side: flags & constants.MATERIAL_DOUBLE_SIDED ? DoubleSide : FrontSide,
      vertexColors: this.#hasVertexColors(index),
      map: this.#texture(info, at + material.base_texture, SRGBColorSpace),
      emissive: new Color().fromArray(readFloats(at + material.emissive, 3)),
      emissiveMap: this.#texture(
        info,
        at + material.emissive_texture,
        SRGBColorSpace,
        at + material.emissive_transform,
      ),
      normalMap: this.#texture(info, at + material.normal_texture, NoColorSpace, at + material.normal_transform),
      // V runs down the image, and green points up it.
      normalScale: new Vector2(bump, -bump),
    };
  }

  #hasVertexColors(material: number): boolean {
    const colors = this.geometry.attributes.color.array;
    const indices = this.geometry.index?.array ?? new Uint16Array();
    const isColored = (vertex: number) =>
      colors.subarray(vertex * 4, vertex * 4 + 4).some((channel) => channel !== 0xffff);
    return this.levels
      .flat()
      .some(
        (part) =>
          part.material === material &&
          indices.subarray(part.firstIndex, part.firstIndex + part.indexCount).some(isColored),
      );
  }

  #texture(info: number, at: number, colorSpace: string, transform?: number): Texture | null {
    const image = readWord(at + structs.texture.image);
    if (image === constants.NONE) {
      return null;
    }
    const texture: Texture = new DataTexture();
    texture.source = imageSource(this.asset, info, image);
    texture.colorSpace = colorSpace;
    texture.wrapS = WRAPS[u8[at + structs.texture.wrap_u]];
    texture.wrapT = WRAPS[u8[at + structs.texture.wrap_v]];
    texture.magFilter = u8[at + structs.texture.nearest] ? NearestFilter : LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
    if (transform) {
      const [uu, uv, vu, vv, u, v] = readFloats(transform, 6);
      texture.matrixAutoUpdate = false;
      texture.matrix.set(uu, vu, u, uv, vv, v, 0, 0, 1);
    }
    texture.needsUpdate = true;
    this.#textures.push(texture);
    return texture;
  }
}
