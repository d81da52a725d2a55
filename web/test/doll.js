// A skinned character of boxes in pure colours, baked with a piece, dyes, a variant, a mask and a socket.
//
//            hat      yellow, a piece       y from 1.5 to 2
//   banner   torso    red, dye 1            y from 0.8 to 1.5
//            legs     green                 y from 0 to 0.8
//
// The banner, at x from -1 to -0.4, is red, or cyan in the variant "cold". Dye 2 takes its left half. The joint "hand" is
// at (0.9, 1.2). In "step" all of it moves along X at 1 a second, and in "lean" all above the waist lies towards +X.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BoxGeometry, Matrix4 } from 'three';
import { horde } from '../tools/project.js';
import { dataUri, png } from './png.js';

const [RED, GREEN, CYAN, BLACK] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 255, 255, 255],
  [0, 0, 0, 255],
];
const PARTS = [
  { name: 'legs', joint: 0, x: 0, y: 0.4, size: [0.6, 0.8], baseColorFactor: [0, 1, 0, 1] },
  { name: 'torso', joint: 1, x: 0, y: 1.15, size: [0.6, 0.7], baseColorFactor: [1, 0, 0, 1] },
  { name: 'hat', joint: 1, x: 0, y: 1.75, size: [0.6, 0.5], baseColorFactor: [1, 1, 0, 1] },
  { name: 'banner', joint: 1, x: -0.7, y: 1.15, size: [0.6, 0.7], baseColorTexture: { index: 0 } },
];

function model() {
  /** @type {Buffer[]} */
  const buffers = [];
  /** @type {object[]} */
  const accessors = [];
  /**
   * @param {ArrayLike<number>} values
   * @param {number} width
   */
  function accessor(values, width, whole = false) {
    const type = { 1: 'SCALAR', 16: 'MAT4' }[width] ?? `VEC${width}`;
    const bufferView = buffers.push(Buffer.from((whole ? Uint16Array : Float32Array).from(values).buffer)) - 1;
    accessors.push({ bufferView, componentType: whole ? 5123 : 5126, count: values.length / width, type });
    return bufferView;
  }
  const meshes = PARTS.map(({ name, joint, x, y, size }, material) => {
    const box = new BoxGeometry(size[0], size[1], 0.2).translate(x, y, 0).toNonIndexed().attributes;
    const each = (/** @type {number} */ first) =>
      Array.from({ length: box.position.count * 4 }, (_, index) => (index % 4 ? 0 : first));
    const attributes = {
      POSITION: accessor(box.position.array, 3),
      NORMAL: accessor(box.normal.array, 3),
      TEXCOORD_0: accessor(box.uv.array, 2),
      JOINTS_0: accessor(each(joint), 4, true),
      WEIGHTS_0: accessor(each(1), 4),
    };
    return { name, primitives: [{ attributes, material }] };
  });
  /**
   * @param {string} name
   * @param {{node: number, path: string}} target
   * @param {number[]} keys
   */
  const clip = (name, target, keys) => ({
    name,
    channels: [{ sampler: 0, target }],
    samplers: [{ input: accessor([0, 1], 1), output: accessor(keys, keys.length / 2) }],
  });
  const lying = [0, 0, -Math.SQRT1_2, Math.SQRT1_2];
  const animations = [
    clip('stand', { node: 0, path: 'translation' }, [0, 0, 0, 0, 0, 0]),
    clip('step', { node: 0, path: 'translation' }, [0, 0, 0, 1, 0, 0]),
    clip('lean', { node: 1, path: 'rotation' }, [...lying, ...lying]),
  ];
  const unbind = [
    [0, 0],
    [0, 0.8],
    [0.9, 1.2],
    [0, 0.8],
  ].flatMap(([x, y]) => new Matrix4().makeTranslation(-x, -y, 0).elements);
  return JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0, 3, 4, 5, 6] }],
    nodes: [
      { name: 'hips', children: [7] },
      { name: 'spine', children: [2] },
      { name: 'hand', translation: [0.9, 0.4, 0] },
      ...PARTS.map(({ name }, mesh) => ({ name, mesh, skin: 0 })),
      { name: 'waist', translation: [0, 0.8, 0], children: [1] },
    ],
    skins: [{ joints: [0, 1, 2, 7], inverseBindMatrices: accessor(unbind, 16) }],
    meshes,
    animations,
    materials: PARTS.map(({ name, baseColorFactor, baseColorTexture }) => ({
      name: `${name} paint`,
      pbrMetallicRoughness: { baseColorFactor, baseColorTexture },
    })),
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ magFilter: 9728 }],
    images: [{ uri: dataUri(png(RED, RED, RED, RED), 'image/png') }],
    accessors,
    bufferViews: buffers.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: buffers.map((bytes) => ({ byteLength: bytes.length, uri: dataUri(bytes) })),
  });
}

/**
 * Returns the baked file's path.
 * @param {string} folder
 * @param {string} store
 */
export function bakeDoll(folder, store) {
  const files = {
    'doll.gltf': model(),
    'cold.png': png(CYAN, CYAN, CYAN, CYAN),
    'regions.png': png(GREEN, BLACK, GREEN, BLACK),
  };
  const [source, cold, regions] = Object.entries(files).map(([name, contents]) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  });
  const baked = join(folder, `${store}.horde`);
  const looks = ['--piece=hat', '--dye=torso=1', `--dye-mask=banner=${regions}`, `--variant=cold=${cold}`];
  horde('bake', source, '-o', baked, `--store=${store}`, '--mask=upper=waist', '--socket=hand', ...looks);
  return baked;
}
