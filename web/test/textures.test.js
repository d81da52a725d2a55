// Draws compressed textures, their filters and the shadow of one-sided cloth in Chromium.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { LinearFilter, RED_GREEN_RGTC2_Format, RGB_S3TC_DXT1_Format, RGBA_S3TC_DXT5_Format, RGBAFormat } from 'three';
import { bundle } from '../tools/browser.js';
import { horde, temporaryFolder, web } from '../tools/project.js';
import { card } from './card.js';
import { assertMatch, openPage } from './fixtures.js';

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
