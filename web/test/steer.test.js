// Steering, in Node, with the project's zombie.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Crowd, load } from 'horde-crowd';
import * as steer from 'horde-crowd/steer';
import { needZombie, root } from '../tools/project.js';

const BOUNDS = { min: [-20, -20], max: [20, 20] };
assert.throws(() => steer.world(BOUNDS), /await load/);
const asset = await load(readFileSync(needZombie()));

/** @param {number} count */
function lineUp(count) {
  const crowd = new Crowd(asset);
  const ids = Array.from({ length: count }, (_, index) => crowd.spawn({ x: -10, z: index - count / 2 }));
  return { world: steer.world(BOUNDS), crowd, ids };
}

/**
 * @param {steer.World} world
 * @param {Crowd} crowd
 * @param {number} seconds
 */
function play(world, crowd, seconds) {
  for (let frame = 0; frame < seconds * 10; frame++) {
    world.step(0.1);
    crowd.advance(0.1);
  }
}

/** @param {ArrayLike<number>} numbers */
const rounded = (numbers) => Array.from(numbers, (number) => Math.round(number * 4) / 4 + 0);

test('a crowd goes round a block, over a slope, and arrives', () => {
  const { world, crowd, ids } = lineUp(6);
  world.setHeights([0, 4, 0, 4], 2, 2);
  const door = world.block(0, -30, 1, 30);
  assert.deepEqual([world.getGround(0.5, 0).blocked, world.getGround(5, 0).height], [true, 2.5]);
  world.block(0, -5, 1, 5);
  world.removeBlock(door);
  const goal = world.goal(0, 0, { radius: 3, size: [1, 2] });
  goal.move(10, 1);
  assert.deepEqual(goal.position, [10, 1]);
  world.add(crowd, ids, { goal, speed: 2.5, radius: 0.25, gait: { walk: '', run: 'walk', runSpeed: 1.25 } });
  world.finishFields();
  play(world, crowd, 2);
  assert.deepEqual([crowd.getInstance(ids[0]).clip, ...rounded(crowd.getMany([ids[0]], 'speed'))], ['walk', 2]);
  play(world, crowd, 25);
  assert.deepEqual(
    world.poll().map((arrival) => [arrival.id, arrival.state, arrival.crowd === crowd && arrival.goal === goal]),
    ids.map((id) => [id, 'arrived', true]),
  );
  assert.equal(world.poll().length, 0);
  const { position, radius, velocity } = world.getAgent(crowd, ids[0]);
  assert.deepEqual([rounded(crowd.get(ids[0], 'position')), radius, velocity], [rounded(position), 0.25, [0, 0]]);
  assert.equal(crowd.getInstance(ids[0]).clip, 'idle');
  world.lay(crowd, ids[0], 1.8);
  assert.deepEqual([world.has(crowd, ids[0]), world.has(crowd, ids[1])], [false, true]);
  goal.remove();
  assert.equal(world.getAgent(crowd, ids[1]).goal, undefined);
  assert.throws(() => goal.position, { code: 'stale_id' });
});

test('speeds and pushes are one for all, or one for each', () => {
  const { world, crowd, ids } = lineUp(2);
  world.add(crowd, ids, { goal: world.goal(15, 0), speed: 0, gait: false });
  world.push(crowd, ids, [0, -8, 0, 8]);
  world.push(crowd, ids, [4, 0]);
  play(world, crowd, 3);
  assert.deepEqual(rounded(crowd.getMany(ids, 'position')), [-9, 0, -3, -9, 0, 2]);
  world.explode(-9, -4, 2, 16);
  play(world, crowd, 3);
  assert.equal(Math.round(world.getAgent(crowd, ids[0]).position[2]), -1);
  world.setSpeed(crowd, ids, [1, 2]);
  world.setGoal(crowd, ids[0], undefined);
  assert.deepEqual([world.getAgent(crowd, ids[0]).state, world.getAgent(crowd, ids[1]).speed], ['idle', 2]);
  world.remove(crowd, ids);
  assert.equal(world.getInfo().agentCount, 0);
});

test('a restored world goes on the same', () => {
  const [first, second] = [lineUp(20), lineUp(20)];
  const [goal] = [first, second].map(({ world, crowd, ids }) => {
    const made = world.goal(10, 0);
    world.add(crowd, ids, { goal: made });
    play(world, crowd, 1);
    return made;
  });
  const bytes = first.world.save([first.crowd]);
  second.world = steer.restore(bytes.buffer, [second.crowd]); // as from a file
  for (const { world, crowd } of [first, second]) {
    world.getGoal(goal.id).move(0, 10);
    play(world, crowd, 3);
  }
  assert.deepEqual(second.crowd.getMany(second.ids, 'position'), first.crowd.getMany(first.ids, 'position'));
  assert.deepEqual(second.world.save([second.crowd]), first.world.save([first.crowd]));
  assert.throws(() => steer.restore(bytes.subarray(0, -8), [second.crowd]), { code: 'format' });
  assert.throws(() => steer.restore(bytes, [new Crowd(asset)]), /same order/);
});

test('bad arguments are named', () => {
  const { world, crowd, ids } = lineUp(3);
  /** @type {[() => unknown, RegExp | object][]} */
  const calls = [
    [() => steer.world({ min: [-1e6, -1e6], max: [1e6, 1e6] }), { code: 'limit' }],
    [() => steer.world({ ...BOUNDS, cellSize: 0 }), /cellSize takes a number above 0/],
    [() => world.goal(NaN, 0), /finite number/],
    [() => world.goal(21, 0), /outside the world/],
    [world.add.bind(world, crowd, ids, { goal: steer.world(BOUNDS).goal(0, 0) }), /one of this world's/],
    [world.add.bind(world, crowd, ids, { gait: { run: 'gallop' } }), /gallop/],
    [world.setSpeed.bind(world, crowd, ids, 1), { code: 'stale_id' }],
    [world.push.bind(world, crowd, ids, [1, 2, 3]), /2 for all, or 6 in all/],
    [world.removeCrowd.bind(world, /** @type {never} */ ({})), /takes a Crowd/],
    [world.setHeights.bind(world, [1, 2, 3], 2, 2), /4 numbers/],
  ];
  for (const [call, expected] of calls) {
    assert.throws(call, expected);
  }
  world.add(crowd, ids);
  const stepping = () => {
    world.step(1);
    return true;
  };
  assert.throws(() => crowd.within([0, 0, 0], 50, [], stepping), /a filter may not steer/);
});

test('worlds and crowds may be disposed in any order', () => {
  const { world, crowd, ids } = lineUp(3);
  const other = new Crowd(asset);
  world.add(crowd, ids, { goal: world.goal(0, 0) });
  world.add(other, other.spawn());
  const before = crowd.revision;
  world.step(0.1);
  assert.notEqual(crowd.revision, before);
  crowd.dispose();
  world.step(1);
  assert.equal(world.getInfo().agentCount, 1);
  world.dispose();
  assert.throws(() => world.getInfo(), /disposed/);
  assert.equal(other.count, 1);
});

test("the manual's example runs", async () => {
  const code = /```js\n([^]*?)```/.exec(readFileSync(join(root, 'docs/steering.md'), 'utf8'))?.[1] ?? '';
  assert.match(code, /world\.step/);
  const { crowd, ids } = lineUp(5);
  Object.assign(globalThis, { crowd, ids, dt: 1 });
  const linked = code.replace('horde-crowd/steer', import.meta.resolve('horde-crowd/steer'));
  await import(`data:text/javascript,${encodeURIComponent(linked)}`);
  assert.ok(crowd.get(ids[0], 'position')[0] > -9.9);
});
