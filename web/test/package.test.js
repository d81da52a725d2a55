// Installs the packed package in a project outside the checkout, and draws with it in Chromium.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { horde, needZombie, root, run, web } from '../tools/project.js';
import { assertMatch, assertMismatch, nativePose, openPage } from './fixtures.js';
import { assertTypesCheck, bundleInProject, installPackage } from './install.js';
import { signs } from './signs.js';

const project = installPackage();
const inProject = (/** @type {string} */ name) => join(project, name);
cpSync(join(web, 'test/pages'), project, { recursive: true });

writeFileSync(inProject('signs.gltf'), signs());
horde('bake', inProject('signs.gltf'), '-o', inProject('signs.horde'));
horde('bake', join(root, 'assets/zombie.json'), '--store', 'bones', '-o', inProject('bones.horde'));
const inPage = await openPage(bundleInProject(inProject('adapter.ts')), {
  ...Object.fromEntries(['signs.gltf', 'signs.horde', 'bones.horde'].map((name) => [name, inProject(name)])),
  'vertices.horde': needZombie(),
  'vertices.obj': nativePose(project, needZombie(), 'walk', 0.41),
  'bones.obj': nativePose(project, inProject('bones.horde'), 'walk', 0.41),
});

test('its types are enough for a strict project', () => {
  assertTypesCheck(project, 'adapter.ts');
});

test('it refuses to pack without the programs that make its WGSL', () => {
  const prepack = () => run(process.execPath, [join(web, 'tools/prepack.js')], { env: { PATH: project } });
  assert.throws(prepack, /glslang and tint/);
});

test('it accepts only the minor version of three.js that these tests run on', () => {
  const read = (/** @type {string} */ name) => readFileSync(inProject(`node_modules/${name}/package.json`), 'utf8');
  const tested = /"version": "(0\.\d+)\./.exec(read('three'))?.[1];
  assert.equal(/"peerDependencies": {\s*"three": "(.+)"/.exec(read('horde-crowd'))?.[1], `^${String(tested)}.0`);
});

test('both stores draw, light and shadow what `horde pose` writes', async () => {
  const results = await inPage(async () => [await adapter.nativePose('vertices'), await adapter.nativePose('bones')]);
  assert.deepEqual(
    results.map(({ store }) => store),
    ['vertices', 'bones'],
  );
  for (const { then, later } of results) {
    assertMatch(then);
    assertMismatch(later);
  }
});

test('a renderer that was never given a size chooses levels by its canvas', async () => {
  const { before, after } = await inPage(() => adapter.unsized());
  assert.ok(before === after && after > 100, `${before} triangles, and then ${after}`);
});

test('fades, motion and transforms are drawn and picked where the runtime has them', async () => {
  for (const { comparison, hits } of await inPage(async () => [
    await adapter.blend('vertices'),
    await adapter.blend('bones'),
  ])) {
    assertMatch(comparison);
    assert.ok(hits.some(({ isIt }) => isIt));
    for (const { isIt, distance, expected } of hits) {
      assert.ok(
        isIt === (expected !== undefined) && Math.abs((distance ?? 0) - (expected ?? 0)) < 1e-3,
        JSON.stringify(hits),
      );
    }
  }
});

test("unlit, masked, emissive and bumpy materials look as they do from three.js's glTF loader", async () => {
  assertMatch(await inPage(() => adapter.materials()));
});

test('an override material, a wireframe and a tint apply', async () => {
  const { override, tintedWireframe } = await inPage(() => adapter.overrides());
  assertMatch(override);
  assertMatch(tintedWireframe, 0.05);
});

/** @param {import('./pages/studio.js').Comparison[]} comparisons */
function assertAllMatch(comparisons) {
  for (const comparison of comparisons) {
    assertMatch(comparison);
  }
}

test('`material` and its entries can be saved, replaced and restored', async () => {
  assertAllMatch(await inPage(() => adapter.swapMaterial()));
});

test('an edit through `material` applies once, and reaches the real material', async () => {
  assertAllMatch(await inPage(() => adapter.editMaterial()));
  const { hidden, disposals, shown } = await inPage(() => adapter.editBothWays());
  assert.deepEqual([hidden, disposals], [{ visible: false, subject: 0, different: 0 }, 1]);
  assertMatch(shown, 0);
});

test("a material's onBeforeRender takes effect in the same frame", async () => {
  assertAllMatch(await inPage(() => adapter.materialCallback()));
});

test("the object's callbacks can be wrapped or replaced", async () => {
  assertAllMatch(await inPage(() => adapter.objectCallbacks()));
});

test('uniforms that are replaced, or added by onBeforeCompile, are followed', async () => {
  assertAllMatch(await inPage(() => adapter.replacedUniform()));
  assertAllMatch(await inPage(() => adapter.addedUniform()));
});

test("three.js's OutlineEffect outlines a crowd", async () => {
  assertAllMatch(await inPage(() => adapter.outlineEffect()));
});

test('a Box3 holds the whole crowd, and follows it', async () => {
  const { empty, boxes } = await inPage(() => adapter.boxes());
  assert.ok(empty && boxes.every(({ holds, slack }) => holds && slack < 8), JSON.stringify(boxes));
});

test('compileAsync prepares the programs of both meshes and sprites', async () => {
  const { compiled, used, drawn, sprites } = await inPage(() => adapter.compile());
  assert.ok(sprites > 0 && sprites < drawn, `${sprites} of ${drawn} are sprites`);
  assert.deepEqual([compiled, used], [3, 3]);
});

test('mediump, for the renderer or for a material, keeps the picture', async () => {
  for (const { comparison, drawn, sprites } of await inPage(() => adapter.mediump())) {
    assert.ok(sprites > 0 && sprites < drawn, `${sprites} of ${drawn} are sprites`);
    assertMatch(comparison, 0.005);
  }
});

test("an application's shader can take derivatives on sprites, which keep their outline", async () => {
  const { comparisons, size, outline, drawn, sprites } = await inPage(() => adapter.spriteDerivatives());
  assert.ok(sprites > drawn / 2, `${sprites} of ${drawn} are sprites`);
  assert.ok(Math.abs(outline / size - 1) < 0.02, `they cover ${outline} pixels, and should cover ${size}`);
  for (const comparison of comparisons) {
    assertMatch(comparison, 0);
  }
});

test('a shadow camera culls for itself', async () => {
  const { comparison, drawn } = await inPage(() => adapter.unseenCaster());
  assert.equal(drawn, 0);
  assertMatch(comparison);
});

test('point, spot and cascaded lights cast shadows', async () => {
  const { comparison, sprites } = await inPage(() => adapter.otherLights());
  assertMatch(comparison);
  assert.equal(sprites, 1);
});

test('culling, levels and sprites save triangles and keep the picture', async () => {
  const { comparison, brightness, chosen, full } = await inPage(() => adapter.levels());
  assert.deepEqual([full.drawn, full.sprites], [400, 0]);
  assert.ok(
    chosen.sprites > 50 && chosen.drawn < 400 && chosen.triangles < full.triangles / 10,
    JSON.stringify(chosen),
  );
  assertMatch(comparison, 0.5);
  assert.ok(Math.abs(brightness - 1) < 0.15, `sprites are ${brightness} times as bright`);
});

test('uploads follow what changed', async () => {
  const { first, steady, three, growth, grown } = await inPage(() => adapter.uploads());
  assert.ok(
    first > 640000 && steady < 1000 && three > 3 * 64 && three < 1200,
    `${first}, ${steady} and ${three} bytes`,
  );
  assert.ok(growth < 301000 * 64, `growing sent ${growth} bytes, so the old instances too`);
  assertMatch(grown, 0);
});

test('two renderers of one crowd each upload only what changed', async () => {
  const results = await inPage(() => adapter.twoRenderers());
  const [first, again, second] = results.map(({ bytes }) => bytes);
  assert.ok(first >= 64 && first < 1000 && again === 0 && second === first, `${first}, ${again} and ${second} bytes`);
  assertAllMatch(results.map(({ comparison }) => comparison));
});

test('a second Horde does not upload the asset and sprites again', async () => {
  const { bytes, comparison } = await inPage(() => adapter.sharedUploads());
  assert.ok(bytes[1] < bytes[0] / 10, `${bytes.join(' and ')} bytes`);
  assertMatch(comparison, 0);
});

test('a steady frame makes next to no garbage', async (context) => {
  const { crowd, mesh } = await inPage(() => adapter.garbage());
  context.diagnostic(`${crowd} bytes a frame, and ${mesh} for a plain mesh`);
  assert.ok(crowd - mesh < 2048);
});

test('Hordes share assets, materials and renderers, and leave nothing behind', async () => {
  const { together, alone, inUse, leaked } = await inPage(() => adapter.sharing());
  assertMatch(together);
  assertMatch(alone);
  assert.deepEqual([inUse > 0, leaked], [true, 0]);
});

test('the asset can be swapped', async () => {
  assertMatch(await inPage(() => adapter.newAsset()));
});

test('a lost context comes back', async () => {
  assertMatch(await inPage(() => adapter.contextLoss()), 0);
});
