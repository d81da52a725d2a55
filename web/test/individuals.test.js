// The calls for looks, masks, attachments, searches and sprites, in Node.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Crowd, load } from 'horde-crowd';
import { Color, Matrix4, Vector4 } from 'three';
import { needZombie, temporaryFolder } from '../tools/project.js';
import { bakeDoll } from './doll.js';

const asset = await load(readFileSync(bakeDoll(temporaryFolder(), 'vertices')));
const NO_DYE = [0, 0, 0, 0];
const rounded = (/** @type {ArrayLike<number>} */ values) =>
  Array.from(values, (value) => Math.round(value * 100) / 100 + 0);

test('an asset lists its names', () => {
  const { pieces, variants, masks, sockets, meshes, joints, materials } = asset;
  assert.deepEqual([pieces, variants, masks, sockets], [['hat'], ['default', 'cold'], ['body', 'upper'], ['hand']]);
  assert.ok(meshes.includes('banner') && joints.includes('spine') && materials.includes('hat paint'));
});

test('a look is given at a spawn or later, and read back', () => {
  const crowd = new Crowd(asset);
  const read = (/** @type {number} */ id) => ({
    pieces: crowd.get(id, 'pieces'),
    variant: crowd.get(id, 'variant'),
    dyes: crowd.get(id, 'dyes'),
    custom: crowd.get(id, 'custom'),
    layers: crowd.get(id, 'layers'),
  });
  const plain = { pieces: [], variant: 'default', dyes: [NO_DYE, NO_DYE, NO_DYE, NO_DYE], custom: NO_DYE, layers: 1 };
  const dyes = [[0, 0, 1], null, new Color(1, 0, 0), [0, 1, 0, 0]];
  const look = { pieces: ['hat'], variant: 'cold', dyes, custom: new Vector4(1, 2, 3, 4), layers: 1 << 31 };
  const expected = {
    ...look,
    dyes: [[0, 0, 1, 1], NO_DYE, [1, 0, 0, 1], [0, 1, 0, 0]],
    custom: [1, 2, 3, 4],
    layers: 2 ** 31,
  };
  const [first, second, third] = crowd.spawnMany([{}, look, { layers: 0 }]);
  assert.deepEqual([first, second, third].map(read), [plain, expected, { ...plain, layers: 0 }]);
  const packed = crowd.spawnMany(new Float32Array(10), look);
  assert.deepEqual([crowd.spawn(look), ...packed].map(read), [expected, expected, expected]);
  crowd.set(first, 'pieces', [0]);
  crowd.set(first, 'variant', 1);
  crowd.set(first, 'dyes', dyes);
  crowd.set(first, 'custom', [1, 2, 3, 4]);
  crowd.set(first, 'layers', 2 ** 31);
  assert.deepEqual(read(first), expected);
});

test('looks are set and read in bulk', () => {
  const crowd = new Crowd(asset);
  const ids = crowd.spawnMany([{}, {}]);
  crowd.setMany(ids, 'pieces', 'hat');
  assert.deepEqual(crowd.getMany(ids, 'pieces'), BigUint64Array.of(1n, 1n));
  crowd.setMany(ids, 'pieces', [[], ['hat']]);
  assert.deepEqual(crowd.getMany(ids, 'pieces'), BigUint64Array.of(0n, 1n));
  crowd.setMany(ids, 'pieces', BigUint64Array.of(7n, 1n, 0n).subarray(1));
  assert.deepEqual(crowd.getMany(ids, 'pieces'), BigUint64Array.of(1n, 0n));
  crowd.setMany(ids, 'variant', 'cold');
  assert.deepEqual(crowd.getMany(ids, 'variant'), [1, 1]);
  crowd.setMany(ids, 'variant', Uint8Array.of(0, 1));
  assert.deepEqual(crowd.getMany(ids, 'variant'), [0, 1]);
  crowd.setMany(ids, 'layers', Uint32Array.of(0xffffffff, 0));
  assert.deepEqual(crowd.getMany(ids, 'layers', new Uint32Array(2)), Uint32Array.of(0xffffffff, 0));
  crowd.setMany(ids, 'dyes', [[0, 0, 1]]);
  const dyes = crowd.getMany(ids, 'dyes', new Float32Array(32));
  assert.deepEqual([...dyes.subarray(16, 24)], [0, 0, 1, 1, ...NO_DYE]);
  crowd.setMany(ids, 'dyes', dyes.fill(1, 16));
  assert.deepEqual([crowd.get(ids[0], 'dyes')[3], crowd.get(ids[1], 'dyes')[3]], [NO_DYE, [1, 1, 1, 1]]);
});

test('a wrong look names the cause, and changes nothing', () => {
  const crowd = new Crowd(asset);
  const ids = crowd.spawnMany([{}, {}]);
  /** @type {[() => unknown, RegExp][]} */
  const mistakes = [
    [() => crowd.spawn({ pieces: ['cap'] }), /one of \["hat"\], not "cap"/],
    [() => crowd.spawn({ pieces: /** @type {never} */ (1) }), /pieces takes a name or an array/],
    [() => crowd.spawnMany([{}, { variant: 'warm' }]), /one of \["default","cold"\]/],
    [() => crowd.spawn({ dyes: /** @type {never} */ ([0, 0, 1]) }), /a dye takes 3 numbers/],
    [() => crowd.spawn({ dyes: [[0, 0, 255]] }), /from 0 to 1/],
    [() => crowd.spawn({ dyes: [null, null, null, null, null] }), /up to 4/],
    [() => crowd.spawn({ layers: 0.5 }), /32-bit mask/],
    [crowd.setMany.bind(crowd, ids, /** @type {never} */ ('variant'), [1]), /each of the 2 ids/],
    [() => crowd.getMany(ids, 'layers', new Float32Array(2)), /Uint32Array/],
    [crowd.play.bind(crowd, ids[0], 'lean', { mask: 'lower' }), /one of \["body","upper"\]/],
  ];
  for (const [mistake, message] of mistakes) {
    assert.throws(mistake, { code: 'argument', message });
  }
  assert.equal(crowd.count, 2);
});

test('a mask has its own clip, speed and events', () => {
  const crowd = new Crowd(asset);
  const id = crowd.spawn({ clip: 'step', mode: 'loop' });
  assert.equal(crowd.getMask(id), undefined);
  crowd.play(id, 'lean', { mask: 'upper', speed: 0, phase: 0.25 });
  assert.deepEqual([crowd.get(id, 'speed'), crowd.get(id, 'maskSpeed')], [1, 0]);
  assert.deepEqual([crowd.clip(id), crowd.getInstance(id).mask, crowd.getMask(id)?.clip], ['step', 'upper', 'lean']);
  crowd.addMarker('step', 0.9, 'wave');
  crowd.set(id, 'speed', 0);
  crowd.playMany([id], 'step', { mask: 'upper', mode: 'release', speed: 1 });
  crowd.advance(1.5);
  assert.deepEqual(
    crowd.poll().map(({ kind, marker, masked }) => [kind, marker, masked]),
    [
      ['marker', 'wave', true],
      ['ended', undefined, true],
    ],
  );
  assert.equal(crowd.getMask(id), undefined);
  crowd.play(id, 'stand', { mode: 'once', speed: 1 });
  crowd.advance(2);
  assert.equal(crowd.poll()[0].masked, false);
  crowd.set(id, 'aim', [0.5, -0.25]);
  assert.deepEqual(rounded(crowd.get(id, 'aim')), [0.5, -0.25]);
});

test('attachments follow, refuse a cycle, and outlast any order of disposal', () => {
  for (const parentFirst of [true, false]) {
    const [parents, children] = [new Crowd(asset), new Crowd(asset)];
    const [ids, childIds] = [parents.spawnMany([{ x: 1 }, { x: 2 }]), children.spawnMany([{}, {}])];
    parents.attachMany(ids, 'hand', children, childIds);
    children.set(childIds[1], 'position', [0, 0, 1]);
    const { crowd, ...attachment } = children.getAttachment(childIds[1]) ?? assert.fail();
    assert.equal(crowd, parents);
    assert.deepEqual(attachment, { id: ids[1], socket: 'hand', offset: [0, 0, 1, 0, 0, 0, 1, 1, 1, 1] });
    assert.throws(children.attach.bind(children, childIds[0], 'hand', parents, ids[0]), /cycle/);
    assert.throws(parents.attachMany.bind(parents, ids, 'hand', children, []), /each of the 2 parents/);
    const disposing = () => {
      parents.dispose();
      return true;
    };
    assert.throws(() => children.within([0, 0, 0], 99, [], disposing), /a filter may neither/);
    children.detach(childIds[0]);
    parents.setMany(ids, 'position', [5, 0, 0]);
    if (parentFirst) {
      parents.dispose();
      assert.deepEqual(rounded(children.getMany(childIds, 'position')), [1.9, 1.2, 0, 5.9, 1.2, 1]);
      assert.equal(children.getAttachment(childIds[1]), undefined);
    } else {
      children.dispose();
      parents.removeMany(ids);
      assert.throws(parents.attach.bind(parents, parents.spawn(), 'hand', children, childIds[0]), /disposed/);
    }
    parents.dispose();
    children.dispose();
  }
});

test('every search takes layers, and none finds the hidden', () => {
  const crowd = new Crowd(asset);
  const [, red, blue] = crowd.spawnMany([0, 2, 4].map((layers, index) => ({ z: -2 * index, layers })));
  const frustum = {
    view: new Matrix4().makeTranslation(0, 0, -5).elements,
    projection: new Matrix4().makePerspective(-1, 1, 1, -1, 1, 99).elements,
  };
  const search = (/** @type {import('horde-crowd').QueryOptions} */ options) => [
    crowd.within([0, 0, 0], 9, [], options).sort(),
    crowd.inBox([1, Infinity, 1], [-1, -Infinity, -9], [], options).sort(),
    crowd.inFrustum(frustum, [], options).sort(),
    crowd.nearest([0, 0, 0], 9, options)?.id,
    crowd.pick([0, 0.4, 9], [0, 0, -1], 99, options)?.id,
  ];
  const expected = (/** @type {number[]} */ ...ids) => [ids, ids, ids, ids.at(0), ids.at(0)];
  assert.deepEqual(search({}), expected(red, blue));
  assert.deepEqual(search({ layers: 4 }), expected(blue));
  assert.deepEqual(search({ layers: 6, accept: (id) => id !== red }), expected(blue));
  assert.deepEqual(search({ layers: 0 }), expected());
  crowd.setMany([red, blue], 'position', [1, 1, 0]);
  assert.deepEqual(crowd.inFrustum({ ...frustum, rectangle: [0, 0, 0, 0] }), []);
});

test('bounds and boxes follow what is worn', () => {
  const crowd = new Crowd(asset);
  const [bare, wearer] = crowd.spawnMany([{}, { pieces: ['hat'] }]);
  assert.deepEqual(rounded([bare, wearer].map((id) => crowd.bounds(id).max[1])), [1.5, 2]);
  assert.deepEqual(crowd.inBox([-1, 1.7, -1], [1, 3, 1], [], { touching: true }), [wearer]);
  assert.equal(crowd.pick([0, 0.4, 9], [0, 0, -1], 99, (id) => crowd.bounds(id).max[1] > 1.7)?.id, wearer);
});

test('sprites are the same when made in steps, or saved and loaded', async () => {
  const options = { framesPerSecond: 2, maxResolution: 16 };
  const bytes = asset.makeSprites(options).save();
  const builder = asset.beginSprites(options);
  let steps = 1;
  while (builder.step(0.01) < 1) {
    steps++;
  }
  assert.ok(steps > 2);
  assert.deepEqual(builder.finish().save(), bytes);
  assert.throws(() => builder.finish(), /disposed/);
  assert.deepEqual((await asset.loadSprites(bytes)).save(), bytes);
  await assert.rejects(asset.loadSprites(new File([bytes.subarray(0, 99)], 'cut')), {
    code: 'format',
    message: /^cut: ./,
  });
  await assert.rejects((await load(readFileSync(needZombie()))).loadSprites(bytes), { code: 'argument' });
});
