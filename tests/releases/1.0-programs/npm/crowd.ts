// Every export, method and option of `horde-crowd` 1.0. Later releases must compile and run this file unchanged.
import { Crowd, HordeError, load, version } from 'horde-crowd';
import type { Asset, Bounds, Clip, ClipName, Level, Marker, Source, Sprites, SpritesOptions } from 'horde-crowd';
import type { CrowdEvent, CrowdInfo, CrowdOptions, ErrorCode, Filter, Hit, Instance, RayHit } from 'horde-crowd';
import type { Id, Ids, Mode, NumberProperty, Numbers, PlayOptions, Property, SpawnOptions, Vector } from 'horde-crowd';
import { expect, expectPositive } from './expect.js';

async function errorCode(action: () => unknown): Promise<ErrorCode | undefined> {
  try {
    await action();
  } catch (error) {
    return error instanceof HordeError && error.name === 'HordeError' ? error.code : undefined;
  }
  return undefined;
}

function describeAsset(asset: Asset): void {
  const clip: Clip = asset.getClip('walk');
  const level: Level = asset.levels[0];
  const boxes: Bounds[] = [asset.restBounds, asset.bounds, clip.bounds];
  const marker: Marker = asset.markers[0];
  const { size, animationBytes, animatedVertexCount } = asset;
  const { duration, frameCount, radius } = clip;
  expect('store', asset.store, 'vertices');
  expect('clip', asset.clips[clip.index], { name: 'walk', loop: true, start: 0, groundVelocity: { length: 3 } });
  expect('getClip', asset.getClip(clip.index).name, 'walk');
  expect('errors', [clip.error >= 0, level.error >= 0], [true, true]);
  expect(
    'bounds',
    boxes.map(({ min, max }) => max[1] - min[1] > 1),
    [true, true, true],
  );
  expect('marker', [typeof marker.name, marker.time < asset.getClip(marker.clip).duration], ['string', true]);
  expectPositive({ size, animationBytes, animatedVertexCount, duration, frameCount, radius });
  expectPositive({ vertices: level.vertexCount, triangles: level.triangleCount, sockets: asset.sockets.length });
  const out: Numbers = new Float32Array(animatedVertexCount * 3);
  expect('pose', asset.pose('walk', 0.2, out), asset.pose(clip.index, 0.2));
}

function setProperties(crowd: Crowd<string>): void {
  const place: SpawnOptions<string> = { x: 1, y: 2, z: 3, yaw: 0.5, rotation: [0, 0, 0, 1], scale: 2, user: 'first' };
  const id: Id = crowd.spawn({ ...place, velocity: { x: 1, y: 0, z: 0 }, tint: { r: 1, g: 0.25, b: 0 } });
  expect(
    'spawn',
    [crowd.get(id, 'position'), crowd.get(id, 'yaw'), crowd.get(id, 'scale')],
    [[1, 2, 3], 0.5, [2, 2, 2]],
  );
  expect(
    'spawn',
    [crowd.get(id, 'velocity'), crowd.get(id, 'tint'), crowd.getUser(id)],
    [[1, 0, 0], [1, 0.25, 0], 'first'],
  );
  const ids: Ids = Float64Array.from([...crowd.spawnMany([{ x: 5 }], { z: 6 }), ...crowd.spawnMany([7, 8, 9, 0, 0.5])]);
  expect('spawnMany', crowd.getMany(ids, 'position'), [5, 0, 6, 7, 8, 9]);
  const vectors: [Exclude<Property, NumberProperty>, Vector & number[]][] = [
    ['transform', [1, 2, 3, 0, 0, 0, 1, 4, 5, 6]],
    ['position', [4, 5, 6]],
    ['rotation', [0, 0.6, 0, 0.8]],
    ['scale', [1, 2, 3]],
    ['velocity', [0, 0, 2]],
    ['tint', [1, 4, 0]],
  ];
  for (const [property, value] of vectors) {
    crowd.set(id, property, value);
    crowd.setMany(ids, property, Float32Array.from([...value, ...value]));
    expect(property, [crowd.get(id, property, []), crowd.getMany(ids, property, [])], [value, [...value, ...value]]);
  }
  for (const property of ['yaw', 'speed', 'phase'] satisfies NumberProperty[]) {
    crowd.set(id, property, 0.25);
    crowd.setMany(ids, property, 0.75);
    expect(property, [crowd.get(id, property), ...crowd.getMany(ids, property)], [0.25, 0.75, 0.75]);
  }
  crowd.setUser(id, 'second');
  expect('setUser', crowd.getUser(id), 'second');
  crowd.removeMany(ids);
  expect(
    'list',
    [crowd.list(), crowd.list([]), crowd.count, crowd.has(id), crowd.has(ids[0])],
    [[id], [id], 1, true, false],
  );
  crowd.remove(id);
}

function play(crowd: Crowd<string>): void {
  const [walk, mode]: [ClipName, Mode] = ['walk', 'then'];
  const id = crowd.spawn({ clip: 'attack', mode, phase: 0.5, speed: 2, nextClip: walk, nextFade: 0.01, user: 'me' });
  crowd.addMarker('attack', crowd.asset.getClip('attack').duration * 0.75, 'mine');
  crowd.advance(crowd.asset.getClip('attack').duration * 0.3);
  const events: readonly CrowdEvent<string>[] = crowd.poll();
  expect(
    'marker',
    events.find(({ marker }) => marker === 'mine'),
    { id, kind: 'marker', clip: 'attack', user: 'me' },
  );
  expect('ended', [events.some(({ kind }) => kind === 'ended'), crowd.clip(id)], [true, 'walk']);
  crowd.play(id, 'walk', { mode: 'loop', phase: 0.25, speed: 1 });
  const options: PlayOptions = { mode: 'once', fade: 0.4, inStep: true };
  crowd.playMany([id], ['die'], options);
  crowd.advance(0.1);
  const instance: Instance<string> = crowd.getInstance(id);
  const time = crowd.asset.getClip('die').duration / 4 + 0.1;
  expect('instance', instance, { clip: 'die', mode: 'once', time, ended: false, fade: 0.25, user: 'me' });
  expect('time', crowd.time(id), time);
  crowd.setSpeed(0.5);
  crowd.setClipSpeed(walk, 3);
  crowd.setClipTime(walk, 0.2);
  expect('clock', crowd.getClipClock(walk), { seconds: 0.2, speed: 3 });
  const info: CrowdInfo = crowd.getInfo();
  expect('info', info, { count: 1, fadingCount: 1, speed: 0.5, lostEvents: 0 });
  expectPositive({ time: info.time, cpuBytes: info.cpuBytes });
  crowd.playMany([id], walk, { mode: 'default' });
  crowd.remove(id);
}

function query(crowd: Crowd<string>): void {
  const [near, far] = crowd.spawnMany([{ user: 'near' }, { z: -10, user: 'far' }], { clip: 'walk' });
  const onlyFar: Filter<string> = (id, user) => id === far && user === 'far';
  expect('within', [crowd.within([0, 0, 0], 5), crowd.within([0, 0, 0], 50, [], onlyFar)], [[near], [far]]);
  const hit: Hit | undefined = crowd.nearest([0, 0, 1], 50, onlyFar);
  expect('nearest', [hit, crowd.nearest([0, 0, 1])], [{ id: far, distance: 11, position: [0, 0, -10] }, { id: near }]);
  const ray: RayHit | undefined = crowd.pick([0, 1.1, 5], [0, 0, -1], 50, onlyFar);
  expect('pick', [ray?.id, ray && ray.normal[2] > 0, typeof ray?.triangle], [far, true, 'number']);
  expect('pick', crowd.pick([0, 1.1, 5], [0, 0, -1])?.id, near);
  const matrices = crowd.socketMany([near, far], 0, new Float64Array(32));
  expect(
    'socket',
    [matrices[30] - matrices[14], matrices.slice(0, 16)],
    [-10, crowd.socket(near, crowd.asset.sockets[0])],
  );
  expect('pose', crowd.pose(far, [])[2] - crowd.pose(near)[2], -10);
}

/** Takes the addresses of the zombie, baked by release 1.0 as vertices and as bones. */
export async function useCrowd(verticesUrl: string, bonesUrl: string): Promise<void> {
  expect('version', /^1\.\d+\.\d+$/.test(version), true);
  const bytes = await (await fetch(bonesUrl)).arrayBuffer();
  const sources: Source[] = [new URL(bonesUrl, location.href), new Blob([bytes]), bytes, new Uint8Array(bytes)];
  const others = await Promise.all(sources.map(load));
  const asset = await load(verticesUrl);
  describeAsset(asset);
  const spritesOptions: SpritesOptions = { budget: 1 << 20, framesPerSecond: 2, directions: 8, maxResolution: 16 };
  const sprites: Sprites = asset.makeSprites(spritesOptions);
  const { texelSize, error, frameCount, viewCount } = sprites;
  expectPositive({ bytes: sprites.bytes, texelSize, error, frameCount, viewCount });
  const options: CrowdOptions = { capacity: 10, sprites };
  const crowd = new Crowd<string>(asset, options);
  expect('owners', [crowd.asset === asset, crowd.sprites === sprites, sprites.asset === asset], [true, true, true]);
  setProperties(crowd);
  play(crowd);
  query(crowd);
  crowd.setAsset(others[0]);
  expect('setAsset', [crowd.asset.store, crowd.sprites, crowd.count], ['bones', undefined, 2]);
  const failures = [() => crowd.clip(0), () => crowd.spawn({ clip: 'fly' }), () => load(new Uint8Array(99))];
  expect('codes', await Promise.all(failures.map(errorCode)), ['stale_id', 'argument', 'format']);
  expect('HordeError', new HordeError('io', 'text', { cause: 1 }), { code: 'io', message: 'text', cause: 1 });
  for (const resource of [asset, sprites, ...others, crowd]) {
    resource.dispose();
    expect('disposed', resource.disposed, true);
  }
}
