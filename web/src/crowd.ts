// A crowd: each method checks its arguments and makes one call into C.
import {
  checkOptions,
  choice,
  copyFloats,
  copyIds,
  distance,
  finite,
  type Id,
  type Ids,
  instanceId,
  isList,
  lengthOf,
  nameOrIndex,
  type Numbers,
  throwInvalid,
  type Vector,
  uint32,
  writeFactors,
  writeIds,
  writeNumbers,
  writeVector,
} from './arguments.js';
import { Asset, type ClipName, Sprites } from './asset.js';
import {
  keepZeroScales,
  MODES,
  type PlayOptions,
  SPAWN_WIDTH,
  type SpawnOptions,
  writePackedSpawn,
  writePlay,
  writeSpawn,
} from './descs.js';
import { structs } from './layout.js';
import { Resource } from './resource.js';
import {
  type CrowdEvent,
  type CrowdInfo,
  EventReader,
  type Hit,
  type Instance,
  type RayHit,
  readCrowdInfo,
  readHit,
  readRayHit,
} from './results.js';
import {
  c,
  check,
  error,
  f32,
  f64,
  HordeError,
  checkPointer,
  readFloat,
  readLong,
  readWord,
  scratch,
  search,
  u32,
  u8,
  writeLong,
  zeroedScratch,
} from './wasm.js';

// In the order of horde_property, with the number of floats in each.
const PROPERTIES = ['transform', 'position', 'rotation', 'yaw', 'scale', 'velocity', 'tint', 'speed', 'phase'] as const;
const WIDTHS = [10, 3, 4, 1, 3, 3, 3, 1, 1];
export type Property = (typeof PROPERTIES)[number];
export type NumberProperty = 'yaw' | 'speed' | 'phase';

/** Leaves instances out of a search. It may read the crowd, but neither change nor search it. */
export type Filter<User> = (id: Id, user: User | undefined) => boolean;

export interface CrowdOptions {
  /** Instances to make room for at once; the crowd grows past it. */
  capacity?: number;
  /** Of the same asset. Without them the far crowd uses the coarsest mesh. */
  sprites?: Sprites;
}

const NO_OPTIONS = {};
const ID_BYTES = 8;
const MATRIX_BYTES = 64;

function checkAssetAndSprites(asset: unknown, sprites: unknown): void {
  if (!(asset instanceof Asset)) {
    throwInvalid('asset', 'the awaited result of load', asset);
  }
  if (sprites !== undefined && !(sprites instanceof Sprites)) {
    throwInvalid('sprites', 'the result of makeSprites', sprites);
  }
}

function createCrowd(asset: Asset, options: CrowdOptions): number {
  checkOptions(options, ['capacity', 'sprites']);
  checkAssetAndSprites(asset, options.sprites);
  const field = structs.crowd_desc;
  const desc = zeroedScratch(field.$);
  u32[(desc + field.capacity) >> 2] = uint32('capacity', options.capacity ?? 0);
  u32[(desc + field.sprites) >> 2] = options.sprites?.address ?? 0;
  return checkPointer(c.horde_crowd_create(asset.address, desc, error));
}

/** Scratch memory that holds the id, followed by `bytes` free bytes. */
function scratchWithId(id: Id, bytes: number): number {
  const at = scratch(ID_BYTES + bytes);
  writeLong(at, instanceId(id));
  return at;
}

/** Scratch memory that holds the ids, followed by `ids.length + 1` free slots of `bytes` each. */
function scratchWithIds(ids: Ids, bytes: number): number {
  const at = scratch(lengthOf('ids', ids) * (ID_BYTES + bytes) + bytes);
  writeIds(at, ids);
  return at;
}

function writeValue(at: number, property: Property, width: number, value: unknown): void {
  if (width === 1) {
    f32[at >> 2] = finite(property, value);
  } else if (property === 'scale' || property === 'tint') {
    writeFactors(at, property, value);
  } else {
    writeVector(at, property, value, width);
    keepZeroScales(at, property === 'transform' ? 1 : 0);
  }
}

/** Instances of one asset. The `Many` calls do all of their work or none. */
export class Crowd<User = unknown> extends Resource {
  #asset: Asset;
  #sprites: Sprites | undefined;
  readonly #users = new Map<Id, User>();
  readonly #events = new EventReader(this.#users);
  #filter: Filter<User> | undefined;
  #outerAccept: typeof search.accept;
  #thrown: { reason: unknown } | undefined;
  /** @internal Changes whenever the crowd does, so that results computed from it can be cached. */
  revision = 0;
  /** @internal */
  onNewAsset: (() => void) | undefined;

  constructor(asset: Asset, options: CrowdOptions = NO_OPTIONS) {
    super('crowd', createCrowd(asset, options));
    this.#asset = asset;
    this.#sprites = options.sprites;
    asset.retain();
    options.sprites?.retain();
  }

  get asset(): Asset {
    return this.#asset;
  }

  get sprites(): Sprites | undefined {
    return this.#sprites;
  }

  get count(): number {
    return c.horde_crowd_list(this.address, 0, 0);
  }

  getInfo(): CrowdInfo {
    return readCrowdInfo(c.horde_crowd_get_info(this.address));
  }

  /** Swaps the asset, or just the sprites. Instances keep their phase and find their clip by name, or take the first. */
  setAsset(asset: Asset, sprites?: Sprites): void {
    checkAssetAndSprites(asset, sprites);
    const address = asset === this.#asset ? asset.pointer : asset.address;
    check(c.horde_crowd_set_asset(this.#addressForChange(), address, sprites?.address ?? 0, error));
    asset.retain();
    sprites?.retain();
    this.#releaseAssetAndSprites();
    this.#asset = asset;
    this.#sprites = sprites;
    this.onNewAsset?.();
  }

  /** Moves the clocks on. The only call that a frame needs, and its cost does not depend on the count. */
  advance(seconds: number): void {
    check(c.horde_crowd_advance(this.#addressForChange(), finite('seconds', seconds), error));
  }

  spawn(options: SpawnOptions<User> = NO_OPTIONS): Id {
    const at = zeroedScratch(ID_BYTES + structs.spawn_desc.$);
    writeSpawn(at + ID_BYTES, this.#asset, options);
    check(c.horde_crowd_spawn_many(this.#addressForChange(), at + ID_BYTES, 1, 0, at, error));
    const id = readLong(at);
    this.#storeUser(id, options.user);
    this.#applyZeroSpeed(id, options.speed);
    return id;
  }

  /** `spawns` holds options for each, which add to `shared`, or five numbers for each: x, y, z, yaw and phase. */
  spawnMany(spawns: readonly SpawnOptions<User>[] | ArrayLike<number>, shared: SpawnOptions<User> = NO_OPTIONS): Id[] {
    const length = lengthOf('spawns', spawns);
    const listed = typeof spawns[0] === 'object' ? (spawns as readonly SpawnOptions<User>[]) : undefined;
    const count = listed ? length : length / SPAWN_WIDTH;
    if (!Number.isInteger(count)) {
      throwInvalid('spawns', `${SPAWN_WIDTH} numbers for each (x, y, z, yaw, phase)`, spawns);
    }
    const size = structs.spawn_desc.$;
    const descs = zeroedScratch((count + 1) * (size + ID_BYTES));
    const common = descs + count * size;
    const written = common + size;
    if (!listed) {
      writeSpawn(common, this.#asset, shared);
    }
    for (let index = 0; index < count; index++) {
      if (listed) {
        writeSpawn(
          descs + index * size,
          this.#asset,
          shared === NO_OPTIONS ? listed[index] : { ...shared, ...listed[index] },
        );
      } else {
        writePackedSpawn(descs + index * size, common, spawns, index * SPAWN_WIDTH);
      }
    }
    check(c.horde_crowd_spawn_many(this.#addressForChange(), descs, count, size, written, error));
    const ids = copyIds(written, count, []);
    ids.forEach((id, index) => {
      this.#storeUser(id, listed?.[index].user ?? shared.user);
      this.#applyZeroSpeed(id, listed?.[index].speed ?? shared.speed);
    });
    return ids;
  }

  remove(id: Id): void {
    check(c.horde_crowd_remove_many(this.#addressForChange(), scratchWithId(id, 0), 1, error));
    this.#users.delete(id);
  }

  removeMany(ids: Ids): void {
    check(c.horde_crowd_remove_many(this.#addressForChange(), scratchWithIds(ids, 0), ids.length, error));
    for (let index = 0; this.#users.size > 0 && index < ids.length; index++) {
      this.#users.delete(ids[index]);
    }
  }

  has(id: Id): boolean {
    return c.horde_web_has(this.address, instanceId(id)) !== 0;
  }

  list(out: Id[] = []): Id[] {
    const { count } = this;
    const at = scratch(count * ID_BYTES);
    c.horde_crowd_list(this.address, at, count);
    return copyIds(at, count, out);
  }

  /** A `'transform'` is ten numbers: position, rotation and scale. One number will do for `'scale'` and `'tint'`. */
  set(id: Id, property: Property, value: number | Vector): void {
    const kind = choice('property', PROPERTIES, property);
    const at = scratchWithId(id, WIDTHS[kind] * 4);
    writeValue(at + ID_BYTES, property, WIDTHS[kind], value);
    check(c.horde_crowd_set_many(this.#addressForChange(), at, 1, kind, at + ID_BYTES, 0, error));
  }

  /** `values` holds each instance's numbers in turn, or is one value for all. A `Float32Array` is quickest. */
  setMany(ids: Ids, property: Property, values: number | Vector): void {
    const kind = choice('property', PROPERTIES, property);
    const width = WIDTHS[kind];
    const at = scratchWithIds(ids, width * 4);
    const first = at + ids.length * ID_BYTES;
    let stride = 0;
    if (isList(values) && values.length === ids.length * width) {
      writeNumbers(first, property, values);
      keepZeroScales(first, property === 'transform' ? ids.length : 0);
      stride = width * 4;
    } else if (isList(values) && (width === 1 || values.length !== width)) {
      throwInvalid(property, `one value, or ${ids.length * width} numbers for ${ids.length} ids`, values);
    } else {
      writeValue(first, property, width, values);
    }
    check(c.horde_crowd_set_many(this.#addressForChange(), at, ids.length, kind, first, stride, error));
  }

  get(id: Id, property: NumberProperty): number;
  get<Out extends Numbers = number[]>(id: Id, property: Exclude<Property, NumberProperty>, out?: Out): Out;
  get(id: Id, property: Property, out?: Numbers): number | Numbers {
    const kind = choice('property', PROPERTIES, property);
    const at = scratchWithId(id, WIDTHS[kind] * 4);
    check(c.horde_crowd_get_many(this.address, at, 1, kind, at + ID_BYTES, 0, error));
    return WIDTHS[kind] === 1 ? readFloat(at + ID_BYTES) : copyFloats(at + ID_BYTES, WIDTHS[kind], out ?? []);
  }

  getMany<Out extends Numbers = number[]>(ids: Ids, property: Property, out: Out = [] as number[] as Out): Out {
    const kind = choice('property', PROPERTIES, property);
    const at = scratchWithIds(ids, WIDTHS[kind] * 4);
    const first = at + ids.length * ID_BYTES;
    check(c.horde_crowd_get_many(this.address, at, ids.length, kind, first, WIDTHS[kind] * 4, error));
    return copyFloats(first, ids.length * WIDTHS[kind], out);
  }

  setUser(id: Id, user: User | undefined): void {
    this.#readInstance(id);
    this.#users.delete(id);
    this.#storeUser(id, user);
  }

  getUser(id: Id): User | undefined {
    this.#readInstance(id);
    return this.#users.get(id);
  }

  /** Seconds into its clip. */
  time(id: Id): number {
    const at = this.#readInstance(id);
    return f64[(at + structs.instance.time) >> 3];
  }

  clip(id: Id): string {
    return this.#asset.clipNames[readWord(this.#readInstance(id) + structs.instance.clip)];
  }

  getInstance(id: Id): Instance<User> {
    const field = structs.instance;
    const at = this.#readInstance(id);
    return {
      clip: this.#asset.clipNames[readWord(at + field.clip)],
      mode: MODES[readWord(at + field.mode)],
      time: f64[(at + field.time) >> 3],
      ended: u8[at + field.ended] !== 0,
      fade: readFloat(at + field.fade),
      user: this.#users.get(id),
    };
  }

  /** At most three poses blend: interrupting a fade of three drops the lightest. */
  play(id: Id, clip: ClipName, options: PlayOptions = NO_OPTIONS): void {
    const at = scratchWithId(id, structs.play_desc.$);
    u8.fill(0, at + ID_BYTES, at + ID_BYTES + structs.play_desc.$);
    writePlay(at + ID_BYTES, this.#asset, clip, options);
    check(c.horde_crowd_play_many(this.#addressForChange(), at, 1, at + ID_BYTES, 0, error));
    this.#applyZeroSpeed(id, options.speed);
  }

  /** One clip for all, or one for each. */
  playMany(ids: Ids, clips: ClipName | ArrayLike<ClipName>, options: PlayOptions = NO_OPTIONS): void {
    const size = structs.play_desc.$;
    const each = isList(clips) && typeof clips !== 'string';
    const at = scratchWithIds(ids, size);
    const descs = at + ids.length * ID_BYTES;
    if (each && clips.length !== ids.length) {
      throwInvalid('clip', `one clip, or one for each of the ${ids.length} ids`, clips);
    }
    const count = each ? ids.length : 1;
    u8.fill(0, descs, descs + count * size);
    for (let index = 0; index < count; index++) {
      writePlay(descs + index * size, this.#asset, each ? clips[index] : clips, options);
    }
    check(c.horde_crowd_play_many(this.#addressForChange(), at, ids.length, descs, each ? size : 0, error));
    if (options.speed === 0) {
      this.setMany(ids, 'speed', 0);
    }
  }

  /** The speeds of crowd, clip and instance multiply. The crowd's also drives velocities and fades. */
  setSpeed(speed: number): void {
    check(c.horde_crowd_set_speed(this.#addressForChange(), finite('speed', speed), error));
  }

  setClipSpeed(clip: ClipName, speed: number): void {
    check(
      c.horde_crowd_set_clip_speed(this.#addressForChange(), this.#asset.findClip(clip), finite('speed', speed), error),
    );
  }

  /** Sets a clip's shared clock. It moves only the instances that loop the clip, and fires no events. */
  setClipTime(clip: ClipName, seconds: number): void {
    check(
      c.horde_crowd_set_clip_time(
        this.#addressForChange(),
        this.#asset.findClip(clip),
        finite('seconds', seconds),
        error,
      ),
    );
  }

  getClipClock(clip: ClipName): { seconds: number; speed: number } {
    const at = scratch(16);
    check(c.horde_crowd_get_clip_clock(this.address, this.#asset.findClip(clip), at, at + 8, error));
    return { seconds: f64[at >> 3], speed: readFloat(at + 8) };
  }

  addMarker(clip: ClipName, seconds: number, name: string): void {
    if (typeof name !== 'string' || name.includes('\0')) {
      throwInvalid('name', 'a string without a null character', name);
    }
    const text = new TextEncoder().encode(name);
    const at = zeroedScratch(text.length + 1);
    u8.set(text, at);
    check(
      c.horde_crowd_add_marker(
        this.#addressForChange(),
        this.#asset.findClip(clip),
        finite('seconds', seconds),
        at,
        error,
      ),
    );
  }

  /** The events since the last poll. The next poll uses the array and its objects again. */
  poll(): readonly CrowdEvent<User>[] {
    return this.#events.read(this.#addressOutsideFilter(), this.#asset);
  }

  /** A column-major 4x4 matrix from the socket's space to the crowd's; `out` may be a `Matrix4`'s `elements`. */
  socket<Out extends Numbers = number[]>(id: Id, socket: string | number, out: Out = [] as number[] as Out): Out {
    return this.#sockets(scratchWithId(id, MATRIX_BYTES), 1, socket, out);
  }

  socketMany<Out extends Numbers = number[]>(ids: Ids, socket: string | number, out: Out = [] as number[] as Out): Out {
    return this.#sockets(scratchWithIds(ids, MATRIX_BYTES), ids.length, socket, out);
  }

  /** Where each animated vertex is drawn, in the crowd's space: three numbers each. */
  pose<Out extends Numbers = number[]>(id: Id, out: Out = [] as number[] as Out): Out {
    const count = this.#asset.animatedVertexCount * 3;
    const at = scratch(count * 4);
    check(c.horde_web_pose(this.address, instanceId(id), at, error));
    return copyFloats(at, count, out);
  }

  /** The instances whose position is within `radius`, in no order. */
  within(center: Vector, radius: number, out: Id[] = [], filter?: Filter<User>): Id[] {
    const { count } = this;
    const at = scratch(16 + count * ID_BYTES);
    writeVector(at, 'center', center, 3);
    const reach = distance('radius', radius);
    this.#endSearch(
      c.horde_crowd_within(
        this.#addressOutsideFilter(),
        at,
        reach,
        this.#beginSearch(filter),
        at + 16,
        count,
        at + 12,
        error,
      ),
    );
    return copyIds(at + 16, readWord(at + 12), out);
  }

  nearest(center: Vector, maxDistance = Infinity, filter?: Filter<User>): Hit | undefined {
    const at = scratch(16 + structs.hit.$);
    writeVector(at, 'center', center, 3);
    const reach = distance('maxDistance', maxDistance);
    this.#endSearch(
      c.horde_crowd_nearest(this.#addressOutsideFilter(), at, reach, this.#beginSearch(filter), at + 16, error),
    );
    return readHit(at + 16);
  }

  /** The first posed triangle along a ray. */
  pick(origin: Vector, direction: Vector, maxDistance = Infinity, filter?: Filter<User>): RayHit | undefined {
    const at = scratch(24 + structs.hit.$);
    writeVector(at, 'origin', origin, 3);
    writeVector(at + 12, 'direction', direction, 3);
    const reach = distance('maxDistance', maxDistance);
    this.#endSearch(
      c.horde_crowd_pick(this.#addressOutsideFilter(), at, at + 12, reach, this.#beginSearch(filter), at + 24, error),
    );
    return readRayHit(at + 24);
  }

  override dispose(): void {
    if (!this.disposed) {
      this.#addressOutsideFilter();
      this.#users.clear();
      super.dispose();
    }
  }

  /** @internal */
  protected destroy(): void {
    c.horde_crowd_destroy(this.pointer);
    this.#releaseAssetAndSprites();
  }

  #releaseAssetAndSprites(): void {
    this.#sprites?.release();
    this.#asset.release();
  }

  #addressOutsideFilter(): number {
    if (this.#filter) {
      throw new HordeError('argument', 'a filter may neither change nor search its crowd');
    }
    return this.address;
  }

  #addressForChange(): number {
    this.revision = (this.revision + 1) & 0x3fffffff;
    return this.#addressOutsideFilter();
  }

  #storeUser(id: Id, user: User | undefined): void {
    if (user !== undefined) {
      this.#users.set(id, user);
    }
  }

  /** A desc can only carry a speed close to 0, since 0 selects the default. This sets exactly 0 afterwards. */
  #applyZeroSpeed(id: Id, speed: number | undefined): void {
    if (speed === 0) {
      this.set(id, 'speed', 0);
    }
  }

  #readInstance(id: Id): number {
    const at = scratch(structs.instance.$);
    check(c.horde_web_get_instance(this.address, instanceId(id), at, error));
    return at;
  }

  #sockets<Out extends Numbers>(ids: number, count: number, socket: unknown, out: Out): Out {
    const index = nameOrIndex('socket', this.#asset.sockets, socket);
    const matrices = ids + count * ID_BYTES;
    check(c.horde_crowd_socket_many(this.address, ids, count, index, matrices, MATRIX_BYTES, error));
    return copyFloats(matrices, count * 16, out);
  }

  // An exception must not unwind through C, so it waits for the search to end.
  readonly #accept = (id: Id): boolean => {
    try {
      return !this.#thrown && Boolean(this.#filter?.(id, this.#users.get(id)));
    } catch (reason) {
      this.#thrown = { reason };
      return false;
    }
  };

  #beginSearch(filter: Filter<User> | undefined): number {
    if (filter !== undefined && typeof filter !== 'function') {
      throwInvalid('filter', 'a function', filter);
    }
    this.#filter = filter;
    this.#outerAccept = search.accept;
    search.accept = this.#accept;
    return filter ? c.horde_web_filter() : 0;
  }

  #endSearch(status: number): void {
    const thrown = this.#thrown;
    search.accept = this.#outerAccept;
    this.#filter = this.#thrown = this.#outerAccept = undefined;
    if (thrown) {
      throw thrown.reason;
    }
    check(status);
  }
}
