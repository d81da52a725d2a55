// Draws varied crowds in Chromium, as both stores' meshes and as sprites, and checks colours and shadows.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { bundle } from '../tools/browser.js';
import { temporaryFolder, web } from '../tools/project.js';
import { bakeDoll } from './doll.js';
import { openPage } from './fixtures.js';

const folder = temporaryFolder();
const inPage = await openPage(await bundle(join(web, 'test/pages/variety.ts')), {
  'vertices.horde': bakeDoll(folder, 'vertices'),
  'bones.horde': bakeDoll(folder, 'bones'),
});

const NOTHING = 'wall, wall';
const [RED, GREEN, BLUE, YELLOW, MAGENTA, CYAN] = ['red', 'green', 'blue', 'yellow', 'magenta', 'cyan'].map(
  (color) => `${color}, shadow`,
);

for (const form of /** @type {const} */ (['vertices', 'bones', 'sprites'])) {
  test(`${form}: each instance has its own pieces, variant and dyes, and then its tint`, async () => {
    const plain = [GREEN, RED, NOTHING, RED, RED];
    assert.deepEqual(await inPage((form) => variety.looks(form), form), {
      plain,
      neighbour: plain,
      dressed: [GREEN, BLUE, YELLOW, MAGENTA, CYAN],
      tinted: CYAN,
    });
  });

  test(`${form}: an attached instance follows its parent's crowd`, async () => {
    assert.deepEqual(await inPage((form) => variety.attachments(form), form), {
      held: RED,
      carried: [RED, NOTHING],
      hidden: NOTHING,
      moved: RED,
      steered: [NOTHING, RED],
      orphan: { seen: RED, attached: false },
    });
  });

  test(`${form}: cameras, lights, raycasters and selections see an instance's layers`, async () => {
    const [yes, no] = [`${GREEN}, 1, 1`, `${NOTHING}, 0, 0`];
    assert.deepEqual(await inPage((form) => variety.layers(form), form), [
      [yes, no, no],
      [no, no, yes],
      [yes, no, yes],
      [yes, no, no],
      [no, no, no],
    ]);
  });

  test(`${form}: a material reads custom numbers, and discards in shadows too`, async () => {
    assert.deepEqual(await inPage((form) => variety.effects(form), form), [NOTHING, BLUE, GREEN]);
  });

  test(`${form}: the previous position follows a velocity and, with history, a jump`, async () => {
    const results = await inPage(
      async (form) => [await variety.motion(form, false), await variety.motion(form, true)],
      form,
    );
    assert.deepEqual(results, [
      ['green', 'magenta'],
      ['red', 'magenta'],
    ]);
  });
}

for (const store of /** @type {const} */ (['vertices', 'bones'])) {
  test(`${store}: a mask plays a second clip above a joint, and aims`, async () => {
    assert.deepEqual(await inPage((store) => variety.masks(store), store), {
      upright: [GREEN, NOTHING, RED, NOTHING],
      leaning: [GREEN, RED, RED, NOTHING],
      turned: [GREEN, NOTHING, RED, RED],
    });
  });
}

test('a drag selects by position, or by triangles', async () => {
  assert.deepEqual(await inPage(() => variety.selection()), [[0, 2], [], [0]]);
});

test('programs have only the features in use, and `compile` knows them', async () => {
  const [MASKS, ATTACHMENTS, HISTORY] = [1 << 13, 1 << 14, 1 << 19];
  const { plain, masked } = await inPage(() => variety.programs());
  assert.deepEqual(
    [plain, masked].map(({ complete, bits }) => [complete, bits & (MASKS | ATTACHMENTS | HISTORY)]),
    [
      [true, 0],
      [true, MASKS],
    ],
  );
});

test('with a floor, a sun skips only the shadows that the camera cannot see', async () => {
  const [all, culled] = await inPage(() => variety.shadowFloor());
  assert.deepEqual([all.color, culled.color], ['shadow', 'shadow']);
  assert.ok(culled.triangles < all.triangles, `${culled.triangles} and ${all.triangles} triangles`);
});
