// Places, turn rates, muted events and saves, in Node.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Crowd, load, restore, restoreMany } from 'horde-crowd';
import { Horde } from 'horde-crowd/three';
import { needZombie } from '../tools/project.js';

const asset = await load(readFileSync(needZombie()));

/** @param {number[]} numbers */
const rounded = (numbers) => numbers.map((number) => Math.round(number * 1000) / 1000 + 0);

test('a place and a turn rate steer without further calls', () => {
  const crowd = new Crowd(asset);
  const ids = crowd.spawnMany(new Float32Array(5 * 2000), { velocity: [0, 0, Math.PI], turnRate: Math.PI });
  crowd.setMany(
    ids,
    'place',
    Float32Array.from({ length: 8000 }, (_, index) => (index % 4 ? 0 : index / 4)),
  );
  crowd.advance(0.5);
  assert.deepEqual(rounded(crowd.get(ids[1999], 'motion')), [2000, 0, 1, 1.571, 3.142, 0, 0, 3.142]);
  crowd.dispose();
});

test('events are muted by name and by instance', () => {
  const crowd = new Crowd(asset);
  const ids = crowd.spawnMany([{ clip: 'attack' }, { clip: 'attack' }, { clip: 'walk' }]);
  crowd.setMany(ids, 'mute', ['all', 'ends', 'none']);
  crowd.poll();
  crowd.muteMarker('step');
  crowd.advance(2);
  assert.deepEqual(
    crowd.poll().map(({ id, marker }) => [id, marker]),
    [[ids[1], 'hit']],
  );
  assert.deepEqual(crowd.getMany(ids, 'mute'), ['all', 'ends', 'none']);
  assert.throws(() => {
    crowd.muteMarker('stop');
  }, /no marker named 'stop'/);
  crowd.dispose();
});

test('a restored crowd goes on as the saved one does, and a Horde takes it', () => {
  const crowd = new Crowd(asset);
  const ids = crowd.spawnMany([{ user: 0 }, { user: 'text', layers: 4 }, {}], { velocity: [1, 0, 0] });
  crowd.setUser(ids[2], -2.5);
  crowd.play(ids[0], 'attack', { fade: 0.5, nextClip: 'run' });
  crowd.advance(0.45);
  const horde = new Horde(asset, { crowd: restore(asset, crowd.save()) });
  assert.deepEqual(
    ids.map((id) => horde.crowd.getUser(id)),
    [0, undefined, -2.5],
  );
  for (const each of [crowd, horde.crowd]) {
    each.advance(1);
    each.trim();
  }
  assert.deepEqual(horde.crowd.save(), crowd.save());
  assert.throws(() => new Horde(asset, { crowd: horde.crowd }), /no Horde draws/);
  assert.throws(() => restore(asset, crowd.save().subarray(0, 100)), { code: 'format', message: /cut short/ });
  horde.dispose();
  crowd.dispose();
});

test('attached crowds are saved together', () => {
  const [crowd, props] = [new Crowd(asset), new Crowd(asset)];
  const prop = props.spawn();
  crowd.attach(crowd.spawn(), 'head', props, prop);
  assert.throws(() => props.save(), /save the two together/);
  const copies = restoreMany([{ asset }, { asset }], props.save(crowd).buffer);
  assert.equal(copies[0].getAttachment(prop)?.crowd, copies[1]);
  for (const each of [crowd, props, ...copies]) {
    each.dispose();
  }
});
