// Installs the packed package outside the checkout, and draws with WebGPURenderer on both of its back ends.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { horde, needZombie, web } from '../tools/project.js';
import { card } from './card.js';
import { bakeDoll } from './doll.js';
import { assertMatch, assertMismatch, nativePose, openPage } from './fixtures.js';
import { assertTypesCheck, bundleInProject, installPackage } from './install.js';
import { signs } from './signs.js';

const project = installPackage();
cpSync(join(web, 'test/pages'), project, { recursive: true });

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

/** @param {() => string} model */
function bake(model) {
  const baked = join(project, `${model.name}.horde`);
  horde('bake', write(`${model.name}.gltf`, model()), '-o', baked);
  return baked;
}

const files = {
  'zombie.horde': needZombie(),
  'zombie.obj': nativePose(project, needZombie(), 'walk', 0.41),
  'vertices.horde': bakeDoll(project, 'vertices'),
  'bones.horde': bakeDoll(project, 'bones'),
  'signs.horde': bake(signs),
  'card.horde': bake(card),
  'plain.js': bundleInProject(
    write('plain.js', "export { load } from 'horde-crowd'; export { Horde } from 'horde-crowd/three';"),
  ),
  'newer.js': Buffer.from(
    new TextDecoder()
      .decode(
        bundleInProject(
          write('newer.js', "export { load } from 'horde-crowd'; export { Horde } from 'horde-crowd/three/webgpu';"),
        ),
      )
      .replace(/\bREVISION = "\d+"/, 'REVISION = "999"'),
  ),
};
const inPage = await openPage(bundleInProject(join(project, 'webgpu.ts')), files, true);

test('its types are enough for a strict project', () => {
  assertTypesCheck(project, 'webgpu.ts');
});

test('`horde-crowd/three` alone loads no WebGPU code, and says what to import', async () => {
  assert.doesNotMatch(new TextDecoder().decode(files['plain.js']), /NodeMaterial|horde_node_/);
  assert.match(await inPage(() => webgpu.errorFromBundle('plain.js')), /HordeError: .*'horde-crowd\/three\/webgpu'/);
});

test('another release of three.js is an error, which names the one that the package asks for', async () => {
  const [, wanted] = /needs three@(0\.\d+), .* r999/.exec(await inPage(() => webgpu.errorFromBundle('newer.js'))) ?? [];
  assert.match(readFileSync(join(web, 'package.json'), 'utf8'), new RegExp(`"three": "\\^${wanted}\\.0"\n`));
});

for (const backend of /** @type {const} */ (['webgpu', 'webgl'])) {
  test(`${backend}: plain and node materials draw, light and shadow what \`horde pose\` writes`, async () => {
    const { plain, node, later } = await inPage((backend) => webgpu.pose(backend), backend);
    assertMatch(plain);
    assertMatch(node);
    assertMismatch(later);
  });

  test(`${backend}: levels and sprites look as in a WebGLRenderer, and follow a crowd that grows`, async () => {
    const { first, grown, stats, resent } = await inPage((backend) => webgpu.levels(backend), backend);
    assert.ok(stats.sprites > 50 && stats.sprites < stats.drawn && stats.drawn < 400, JSON.stringify(stats));
    assertMatch(first);
    assertMatch(grown);
    assert.equal(resent, 0);
  });
}

for (const [form, extra] of /** @type {const} */ ([
  ['vertices', 'a mirror'],
  ['bones', 'a mask'],
  ['sprites', 'an attachment'],
])) {
  test(`${form}: pieces, variants, dyes, tints, layers and ${extra} look as in a WebGLRenderer`, async () => {
    const { comparison, drawn, sprites } = await inPage((form) => webgpu.variety('webgpu', form), form);
    assert.deepEqual([drawn, sprites], [2, form === 'sprites' ? 2 : 0]);
    assertMatch(comparison);
  });
}

test('the WebGL 2 back end has them too', async () => {
  assertMatch((await inPage(() => webgpu.variety('webgl', 'vertices'))).comparison);
});

test('several Hordes keep their own data, and outlive one another', async () => {
  for (const comparison of await inPage(() => webgpu.several())) {
    assertMatch(comparison);
  }
});

test('unlit, cut-out, emissive, bumpy and compressed materials look as in a WebGLRenderer', async () => {
  for (const comparison of await inPage(() => webgpu.materials())) {
    assertMatch(comparison);
  }
});

test('an override material, other lights, a wireframe and clipping work as for a mesh', async () => {
  for (const comparison of await inPage(() => webgpu.likeMesh())) {
    assertMatch(comparison);
  }
});

test('nodes read custom numbers, and move and discard in shadows too', async () => {
  const results = await inPage(() => webgpu.effects());
  assert.deepEqual(
    results.map(({ sprites }) => sprites),
    [0, 3],
  );
  for (const { comparison } of results) {
    assertMatch(comparison);
  }
});

test("`hordePrevious` and three.js's velocity follow a jump", async () => {
  const result = await inPage(() => webgpu.motion());
  assert.ok(Math.abs(result.moved - 1) + Math.abs(result.velocity - result.expected) < 0.01, JSON.stringify(result));
});

test('compileAsync prepares meshes and sprites, the asset can be swapped, and nothing is left behind', async () => {
  const { programs, inUse, leaked, swapped, gone } = await inPage(() => webgpu.lifetime());
  assert.ok(programs[0] < programs[1] && programs[1] === programs[2], programs.join());
  assert.deepEqual([swapped > 300, inUse > 0, leaked, gone], [true, true, 0, 0]);
});

test('after a lost device, a new renderer is sent everything, and the old one is let go', async () => {
  const { comparison, kept } = await inPage(() => webgpu.deviceLoss());
  assertMatch(comparison, 0);
  assert.equal(kept, false);
});

test('a device without compressed textures is a clear error', async () => {
  assert.match(await inPage(() => webgpu.withoutCompression()), /HordeError: .*texture-compression-bc.*--raw-textures/);
});
