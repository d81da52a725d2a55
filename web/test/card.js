// A glTF model with large textures, which the baker compresses.
import { dataUri, squarePng } from './png.js';

const SIDE = 512;
const wave = (/** @type {number} */ place) => Math.round(128 + 70 * Math.sin(place));

/** A one-sided card that faces +Z, with a cut-out, a normal map, and an emissive texture that has no mipmaps. */
export function card() {
  const arrays = [
    [-0.8, 0.2, 0, 0.8, 0.2, 0, -0.8, 1.8, 0, 0.8, 1.8, 0],
    [0, 1, 1, 1, 0, 0, 1, 0],
  ];
  const buffers = arrays.map((values) => Buffer.from(Float32Array.from(values).buffer));
  const images = [
    squarePng(SIDE, (x, y) => [wave(x / 40), wave(y / 50), wave((x + y) / 70), x < 64 ? 0 : 255]),
    squarePng(SIDE, (x, y) => {
      const [across, up] = [wave(x / 30), wave(y / 30)];
      return [across, up, 127.5 + Math.sqrt(127.5 ** 2 - (across - 127.5) ** 2 - (up - 127.5) ** 2), 255];
    }),
    squarePng(SIDE, (x, y) => [wave(y / 60), wave(x / 60), 0, 255]),
  ];
  return JSON.stringify({
    asset: { version: '2.0' },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] }],
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        alphaMode: 'MASK',
        normalTexture: { index: 1 },
        emissiveTexture: { index: 2 },
        emissiveFactor: [0.1, 0.1, 0.1],
      },
    ],
    textures: [{ source: 0 }, { source: 1 }, { source: 2, sampler: 0 }],
    samplers: [{ minFilter: 9729 }],
    images: images.map((bytes) => ({ uri: dataUri(bytes, 'image/png') })),
    accessors: ['VEC3', 'VEC2'].map((type, bufferView) => ({ bufferView, componentType: 5126, count: 4, type })),
    bufferViews: buffers.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: buffers.map((bytes) => ({ byteLength: bytes.length, uri: dataUri(bytes) })),
  });
}
