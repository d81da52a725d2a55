// A glTF model of three square signs, with the kinds of material that the zombie lacks.
import { dataUri, png } from './png.js';

/** @param {number[][]} texels */
const image = (...texels) => ({ uri: dataUri(png(...texels), 'image/png') });

export function signs() {
  const corners = [
    [0, 0],
    [1, 0],
    [0, 1],
    [0, 1],
    [1, 0],
    [1, 1],
  ];
  const floats = new Float32Array(corners.flatMap(([x, y]) => [x * 0.8, y * 0.8, 0, 0, 0, 1, x, 1 - y]));
  const accessor = { bufferView: 0, componentType: 5126, count: 6, type: 'VEC3' };
  const matte = { metallicFactor: 0, baseColorTexture: { index: 0 } };
  const turned = { KHR_texture_transform: { offset: [0.5, 0], scale: [1, 2] } };
  const materials = [
    { pbrMetallicRoughness: matte, extensions: { KHR_materials_unlit: {} } },
    { pbrMetallicRoughness: matte, alphaMode: 'MASK', doubleSided: true },
    {
      pbrMetallicRoughness: matte,
      normalTexture: { index: 1 },
      emissiveFactor: [0.2, 0.2, 0.2],
      emissiveTexture: { index: 0, extensions: turned },
    },
  ];
  return JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_unlit', 'KHR_texture_transform'],
    scene: 0,
    scenes: [{ nodes: [0, 1, 2] }],
    nodes: [
      [-0.9, 0.1, 0],
      [0.1, 0.1, 0],
      [-0.4, 1, 0],
    ].map((translation, mesh) => ({ mesh, translation })),
    meshes: materials.map((_, material) => ({
      primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, material }],
    })),
    materials,
    textures: [
      { source: 0, sampler: 0 },
      { source: 1, sampler: 0 },
    ],
    samplers: [{ magFilter: 9728 }],
    images: [
      image([200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 0], [200, 200, 200, 255]),
      image([218, 128, 218, 255], [128, 218, 218, 255], [38, 128, 218, 255], [128, 38, 218, 255]),
    ],
    accessors: [
      { ...accessor, min: [0, 0, 0], max: [0.8, 0.8, 0] },
      { ...accessor, byteOffset: 12 },
      { ...accessor, byteOffset: 24, type: 'VEC2' },
    ],
    bufferViews: [{ buffer: 0, byteLength: floats.byteLength, byteStride: 32 }],
    buffers: [
      {
        byteLength: floats.byteLength,
        uri: dataUri(Buffer.from(floats.buffer)),
      },
    ],
  });
}
