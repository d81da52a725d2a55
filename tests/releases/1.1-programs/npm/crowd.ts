// What `horde-crowd` 1.1 added, and `horde-crowd/steer`. Later releases must compile and run this file unchanged.
import { Crowd, load, restore, restoreMany } from 'horde-crowd';
import type { Attachment, Dyes, Frustum, Look, Mute, Name, QueryOptions, RestoreOptions } from 'horde-crowd';
import type { SpriteBuilder, VolumeOptions } from 'horde-crowd';
import * as steer from 'horde-crowd/steer';
import { expect } from './expect.js';

async function read(url: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}

function play(world: steer.World, crowds: Crowd[], seconds: number): void {
  for (let step = 0; step < seconds * 20; step++) {
    world.step(0.05);
    for (const crowd of crowds) {
      crowd.advance(0.05);
    }
  }
}

/** The native library wrote these saves. */
export async function useSavedGame(): Promise<void> {
  const assets = [await load('vertices.horde'), await load('bones.horde')];
  const crowds = restoreMany([{ asset: assets[0] }, { asset: assets[1] }], await read('crowds.save'));
  const world = steer.restore(await read('world.save'), crowds, { maxBytes: 1 << 24 });
  const [crowd, riders] = crowds;
  const [first, id] = crowd.list();
  expect('look', [crowd.get(id, 'pieces'), crowd.get(id, 'variant'), crowd.get(id, 'layers')], [['hat'], 'pale', 2]);
  expect('dyes', crowd.get(id, 'dyes')[1], [1, 0.2, 0, 1]);
  expect('mask', [crowd.getMask(id), crowd.poll()], [{ clip: 'attack', time: 0.65 }, [{ id, user: 101, masked: true }]]);
  const parent: Attachment | undefined = riders.getAttachment(riders.list()[0]);
  expect('attachment', parent, { id: first, socket: 'head', offset: { 1: 0.25 } });
  const ground: steer.Ground = world.getGround(0, 0);
  expect('ground', ground, { height: 1, blocked: true });
  play(world, crowds, 30);
  const arrivals: readonly steer.Arrival[] = world.poll();
  expect('arrivals', [arrivals.length, crowd.inBox([1.5, 1, -4], [8, 2, 4]).length], [6, 6]);
}

function useSteering(crowd: Crowd<string>, id: number): void {
  const bounds: steer.WorldOptions = { min: [-8, -4], max: [8, 4], cellSize: 0.5, tickRate: 20, fieldRate: 1e6 };
  const world = steer.world({ ...bounds, capacity: 4, maxBytes: 1 << 24 });
  world.setHeights([1, 1, 1, 1], 2, 2);
  world.removeBlock(world.block(-1, -4, 1, 4));
  const goal: steer.Goal = world.goal(0, 0, { size: [1, 1], radius: 0.5 });
  const gait: steer.GaitOptions = { idle: 'idle', walk: 'walk', run: 'run', walkSpeed: 1, runSpeed: 2.5, fade: 0.1 };
  world.add(crowd, id, { goal, speed: 1, radius: 0.4, turnRate: 5, lift: 0.5, gait });
  goal.move(3, 0);
  world.setGoal(crowd, id, world.getGoal(goal.id));
  world.setSpeed(crowd, id, 2);
  world.push(crowd, id, [1, 0]);
  world.explode(-7, 2, 2, 1);
  world.finishFields();
  play(world, [crowd], 8);
  const agent: steer.Agent = world.getAgent(crowd, id);
  expect('agent', [agent, crowd.get(id, 'position')[1]], [{ state: 'arrived', speed: 2, radius: 0.4 }, 1.5]);
  expect('world', [world.getInfo(), goal.position], [{ agentCount: 1, blockCount: 0, time: 8 }, [3, 0]]);

  const options: RestoreOptions = { rebaked: true };
  const copy = restore(crowd.asset, crowd.save(), options);
  expect('restored', steer.restore(world.save([crowd]), [copy]).has(copy, id), true);
  world.lay(crowd, id, 1.8);
  expect('lay', world.has(crowd, id), false);
  world.remove(crowd, [id]);
  world.removeCrowd(crowd);
  goal.remove();
  world.dispose();
}

export async function useCrowd(): Promise<void> {
  const asset = await load('vertices.horde');
  expect('names', [asset.pieces[1], asset.variants[1], asset.masks[1]], ['hat', 'pale', 'upper']);
  const builder: SpriteBuilder = asset.beginSprites({ framesPerSecond: 1, directions: 4, maxResolution: 8 });
  expect('step', builder.step(0.1) < 1, true);
  const crowd = new Crowd<string>(asset, { sprites: await asset.loadSprites(builder.finish().save()) });

  const [dyes, variant, mute]: [Dyes, Name, Mute] = [[[0, 0, 1]], 'burnt', 'all'];
  const look: Look = { pieces: ['tie', 'hair'], variant, dyes, custom: [1, 2, 3, 4], layers: 8 };
  const [id, child] = [crowd.spawn({ clip: 'run', turnRate: 1, ...look }), crowd.spawn()];
  expect('pieces', crowd.getMany([id], 'pieces')[0], 5n);
  crowd.play(id, 'attack', { mask: 'upper', mode: 'release', nextFade: 0.1 });
  crowd.set(id, 'aim', [0.5, 0.2]);
  crowd.set(id, 'mute', mute);
  crowd.muteMarker('hit');
  expect('masked', [crowd.getInstance(id), crowd.get(id, 'maskSpeed')], [{ mask: 'upper' }, 1]);
  crowd.stopMask(id);
  expect('stopMask', crowd.getMask(id), undefined);
  crowd.setMany([id], 'place', [-6, 0, 1, 0]);
  crowd.set(id, 'motion', [-6, 0, 2, 0, 0, 0, 0, 0]);
  crowd.attach(id, 'hand.R', crowd, child);
  crowd.detach(child);
  expect('detach', [crowd.getAttachment(child), crowd.bounds(child).max[0] < -3], [undefined, true]);

  const filter: QueryOptions<string> = { layers: 8, accept: () => true };
  const volume: VolumeOptions<string> = { ...filter, touching: true };
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const frustum: Frustum = { view: identity, projection: identity, origin: [-6, 1, 2], rectangle: [-1, -1, 1, 1] };
  expect('queries', [crowd.nearest([0, 0, 0], 99, filter), crowd.inFrustum(frustum, [], volume)], [{ id }, [id]]);
  crowd.remove(child);
  crowd.trim();
  useSteering(crowd, id);
}
