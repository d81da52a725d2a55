// Draws compressed textures, their filters and the shadow of one-sided cloth in Chromium.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { LinearFilter, RED_GREEN_RGTC2_Format, RGB_S3TC_DXT1_Format, RGBA_S3TC_DXT5_Format, RGBAFormat } from 'three';
import { bundle } from '../tools/browser.js';
import { horde, temporaryFolder, web } from '../tools/project.js';
import { assertMatch, openPage } from './fixtures.js';
import { dataUri, squarePng } from './png.js';

const SIDE = 512;
const wave = (/** @type {number} */ place) => Math.round(128 + 70 * Math.sin(place));

/** A one-sided card that faces +Z, with a cut-out, a normal map, and an emissive texture that has no mipmaps. */
function card() {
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

const folder = temporaryFolder();
const [source, compressed, raw] = ['card.gltf', 'compressed.horde', 'raw.horde'].map((name) => join(folder, name));
writeFileSync(source, card());
horde('bake', source, '-o', compressed);
horde('bake', source, '-o', raw, '--raw-textures');
const script = await bundle(join(web, 'test/pages/textures.ts'));
const files = { 'compressed.horde': compressed, 'raw.horde': raw };
const [inPage, inOtherPage] = [await openPage(script, files), await openPage(script, files)];

test('textures stay compressed, and look as raw ones do', async () => {
  const { formats, minFilter, comparison } = await inPage(() => textures.compressed(true));
  assert.deepEqual(formats, [RGBA_S3TC_DXT5_Format, RED_GREEN_RGTC2_Format, RGB_S3TC_DXT1_Format]);
  assert.equal(minFilter, LinearFilter);
  assertMatch(comparison);
});

test('a GPU that cannot sample them gets them decoded', async () => {
  const { formats, comparison } = await inOtherPage(() => textures.compressed(false));
  assert.deepEqual(formats, [RGBAFormat, RGBAFormat, RGBAFormat]);
  assertMatch(comparison);
});

test('one-sided cloth casts a shadow from both sides, unless `shadowSide` is set', async () => {
  const { front, back, chosen } = await inPage(() => textures.shadows());
  assert.ok(front > 300 && Math.abs(front - back) < front / 5, `${front} and ${back} pixels`);
  assert.equal(chosen, 0);
});
