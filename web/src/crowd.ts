// A crowd: each method checks its arguments and makes one call into C.
import {
  checkOptions,
  copyFloats,
  copyIds,
  finite,
  flag,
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
  writeIds,
} from './arguments.js';
import { Asset, type Bounds, type ClipName, type Name, readBounds } from './asset.js';
import { takeBytes } from './bytes.js';
import {
  type PlayOptions,
  readSavedUser,
  writeSavedUser,
  SPAWN_WIDTH,
  type SpawnOptions,
  writePackedSpawn,
  writePlay,
  writeSpawn,
} from './descs.js';
import { Family } from './family.js';
import { constants, structs } from './layout.js';
import { type Dyes, hasLook } from './looks.js';
import {
  type AnyProperty,
  findProperty,
  type Mute,
  type NumberProperty,
  type Property,
  readValue,
  readValues,
  sizeOf,
  writeValue,
  writeValues,
} from './properties.js';
import {
  boxQuery,
  type Filter,
  type Frustum,
  frustumQuery,
  type QueryOptions,
  rayQuery,
  RESULTS,
  sphereQuery,
  type VolumeOptions,
  writeQueryOptions,
} from './queries.js';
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
  readInstance,
  readRayHit,
} from './results.js';
import { Sprites } from './sprites.js';
import {
  c,
  check,
  error,
  f64,
  HordeError,
  checkPointer,
  readFloat,
  readFloats,
  readLong,
  readWord,
  scratch,
  search,
  u32,
  u8,
  writeLong,
  zeroedScratch,
} from './wasm.js';

export interface Attachment {
  /** The parent's. */
  crowd: Crowd;
  id: Id;
  socket: string;
  /** From the socket, as a `'transform'`. */
  offset: number[];
}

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

/** @internal Fills a zeroed `horde_crowd_desc`. */
export function writeCrowdDesc(at: number, asset: Asset, options: CrowdOptions): void {
  checkAssetAndSprites(asset, options.sprites);
  u32[(at + structs.crowd_desc.capacity) >> 2] = uint32('capacity', options.capacity ?? 0);
  u32[(at + structs.crowd_desc.sprites) >> 2] = options.sprites?.address ?? 0;
}

function createCrowd(asset: Asset, options: CrowdOptions): number {
  checkOptions(options, ['capacity', 'sprites']);
  const desc = zeroedScratch(structs.crowd_desc.$);
  writeCrowdDesc(desc, asset, options);
  return checkPointer(c.horde_crowd_create(asset.address, desc, error));
}

/** Scratch memory that holds a name, as C text. */
function scratchWithName(name: unknown): number {
  if (typeof name !== 'string' || name.includes('\0')) {
    throwInvalid('name', 'a string without a null character', name);
  }
  const text = new TextEncoder().encode(name);
  const at = zeroedScratch(text.length + 1);
  u8.set(text, at);
  return at;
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

/** Instances of one asset. The `Many` calls do all of their work or none. */
export class Crowd<User = unknown> extends Resource {
  #asset: Asset;
  #sprites: Sprites | undefined;
  readonly #users = new Map<Id, User>();
  readonly #events = new EventReader(this.#users);
  #filter: Filter<User> | undefined;
  #outerAccept: typeof search.accept;
  #thrown: { reason: unknown } | undefined;
  /** @internal */
  family: Family<Crowd> = new Family();
  /** @internal Every layer that an instance has been on. */
  usedLayers = 1;
  /** @internal */
  onNewAsset: (() => void) | undefined;

  constructor(asset: Asset, options?: CrowdOptions);
  /** @internal Takes over a crowd that C has made. */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the package's types leave this one out
  constructor(asset: Asset, options: CrowdOptions, address: number);
  constructor(asset: Asset, options: CrowdOptions = NO_OPTIONS, address = createCrowd(asset, options)) {
    super('crowd', address);
    this.#asset = asset;
    this.#sprites = options.sprites;
    asset.retain();
    options.sprites?.retain();
    this.family.members.set(this.pointer, this as Crowd);
  }

  /** @internal Changes whenever the crowd does, or one that it is attached to. */
  get revision(): number {
    return this.family.revision;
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

  /** Swaps the asset, or just the sprites. Instances keep their phase, and find their clip and look by name. */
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
    const at = zeroedScratch(ID_BYTES + structs.spawn_desc.$ + structs.look.$);
    writeSpawn(at + ID_BYTES, at + ID_BYTES + structs.spawn_desc.$, this.#asset, options);
    check(c.horde_crowd_spawn_many(this.#addressForChange(), at + ID_BYTES, 1, 0, at, error));
    const id = readLong(at);
    this.#storeUser(id, options.user);
    this.#applyZeroSpeed(id, options.speed);
    this.usedLayers |= options.layers ?? 0;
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
    const lookSize = listed && (hasLook(shared) || listed.some(hasLook)) ? structs.look.$ : 0;
    const descs = zeroedScratch((count + 1) * (size + ID_BYTES + lookSize) + structs.look.$);
    const common = descs + count * size;
    const written = common + size;
    const looks = written + count * ID_BYTES;
    if (!listed) {
      writeSpawn(common, looks, this.#asset, shared);
    }
    for (let index = 0; index < count; index++) {
      if (listed) {
        const options = shared === NO_OPTIONS ? listed[index] : { ...shared, ...listed[index] };
        writeSpawn(descs + index * size, looks + index * lookSize, this.#asset, options);
      } else {
        writePackedSpawn(descs + index * size, common, spawns, index * SPAWN_WIDTH);
      }
    }
    check(c.horde_crowd_spawn_many(this.#addressForChange(), descs, count, size, written, error));
    const ids = copyIds(written, count, []);
    ids.forEach((id, index) => {
      this.#storeUser(id, listed?.[index].user ?? shared.user);
      this.#applyZeroSpeed(id, listed?.[index].speed ?? shared.speed);
      this.usedLayers |= listed?.[index].layers ?? shared.layers ?? 0;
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

  /**
   * A `'transform'` is ten numbers: position, rotation and scale. One number will do for `'scale'` and `'tint'`.
   * `'aim'` is a yaw and a pitch, in radians, that turn all above a mask's joint.
   */
  set(id: Id, property: Property, value: number | Vector): void;
  set(id: Id, property: 'pieces', value: string | readonly Name[]): void;
  set(id: Id, property: 'variant', value: Name): void;
  set(id: Id, property: 'dyes', value: Dyes): void;
  set(id: Id, property: 'mute', value: Mute): void;
  set(id: Id, property: AnyProperty, value: unknown): void {
    const kind = findProperty(property);
    const at = scratchWithId(id, sizeOf(property));
    writeValue(at + ID_BYTES, this.#asset, property, value);
    this.#set(at, 1, kind, 0);
  }

  /** `values` holds each instance's numbers in turn, or is one value for all. A `Float32Array` is quickest. */
  setMany(ids: Ids, property: Property, values: number | Vector): void;
  /** One list for all, a list for each, or for each a bit for each piece. */
  setMany(
    ids: Ids,
    property: 'pieces',
    values: string | readonly Name[] | readonly (readonly Name[])[] | BigUint64Array,
  ): void;
  setMany(ids: Ids, property: 'variant', values: Name | ArrayLike<Name>): void;
  setMany(ids: Ids, property: 'mute', values: Mute | readonly Mute[]): void;
  /** The same dyes for all, or 16 numbers for each: the red, green, blue and strength of each slot. */
  setMany(ids: Ids, property: 'dyes', values: Dyes | ArrayLike<number>): void;
  setMany(ids: Ids, property: AnyProperty, values: unknown): void {
    const kind = findProperty(property);
    const at = scratchWithIds(ids, sizeOf(property));
    this.#set(at, ids.length, kind, writeValues(at + ids.length * ID_BYTES, this.#asset, property, values, ids.length));
  }

  get(id: Id, property: NumberProperty): number;
  get(id: Id, property: 'pieces'): string[];
  get(id: Id, property: 'variant'): string;
  get(id: Id, property: 'dyes'): number[][];
  get(id: Id, property: 'mute'): Mute;
  get<Out extends Numbers = number[]>(id: Id, property: Exclude<Property, NumberProperty>, out?: Out): Out;
  get(id: Id, property: AnyProperty, out?: Numbers): unknown {
    const kind = findProperty(property);
    const at = scratchWithId(id, sizeOf(property));
    check(c.horde_crowd_get_many(this.address, at, 1, kind, at + ID_BYTES, 0, error));
    return readValue(at + ID_BYTES, this.#asset, property, out);
  }

  /** Numbers, as `setMany` takes them: a variant is its index, and pieces are bits. */
  getMany(ids: Ids, property: 'pieces', out?: BigUint64Array): BigUint64Array;
  getMany(ids: Ids, property: 'mute'): Mute[];
  getMany(ids: Ids, property: 'variant' | 'layers', out: Uint32Array): Uint32Array;
  getMany<Out extends Numbers = number[]>(ids: Ids, property: Property | 'variant' | 'dyes', out?: Out): Out;
  getMany(ids: Ids, property: AnyProperty, out?: unknown): unknown {
    const kind = findProperty(property);
    const at = scratchWithIds(ids, sizeOf(property));
    const first = at + ids.length * ID_BYTES;
    check(c.horde_crowd_get_many(this.address, at, ids.length, kind, first, sizeOf(property), error));
    return readValues(first, property, ids.length, out);
  }

  setUser(id: Id, user: User | undefined): void {
    const at = scratch(8);
    writeSavedUser(at, user);
    check(c.horde_web_set_user(this.address, instanceId(id), at, error));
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
    return readInstance(this.#readInstance(id), this.#asset, this.#users.get(id));
  }

  /** The same for the clip that plays with a mask, if one does. */
  getMask(id: Id): Instance<User> | undefined {
    const at = scratch(structs.instance.$);
    check(c.horde_web_get_mask(this.address, instanceId(id), at, error));
    return readWord(at + structs.instance.mask) ? readInstance(at, this.#asset, this.#users.get(id)) : undefined;
  }

  /** At most three poses blend: interrupting a fade of three drops the lightest. */
  play(id: Id, clip: ClipName, options: PlayOptions = NO_OPTIONS): void {
    const at = scratchWithId(id, structs.play_desc.$);
    u8.fill(0, at + ID_BYTES, at + ID_BYTES + structs.play_desc.$);
    writePlay(at + ID_BYTES, this.#asset, clip, options);
    check(c.horde_crowd_play_many(this.#addressForChange(), at, 1, at + ID_BYTES, 0, error));
    if (options.speed === 0) {
      this.set(id, this.#speedProperty(options), 0);
    }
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
      this.setMany(ids, this.#speedProperty(options), 0);
    }
  }

  /** Gives the part above the mask's joint back to the clip below, over `fade` seconds. */
  stopMask(id: Id, fade = 0): void {
    this.stopMaskMany([id], fade);
  }

  stopMaskMany(ids: Ids, fade = 0): void {
    const at = scratchWithIds(ids, 0);
    check(c.horde_crowd_stop_mask_many(this.#addressForChange(), at, ids.length, finite('fade', fade), error));
  }

  /**
   * Makes `childId`, of the crowd `children`, follow a socket of `id`. Setting the child's transform, or a part of it,
   * then sets its offset from the socket. It is detached if its parent goes.
   */
  attach<ChildUser>(id: Id, socket: Name, children: Crowd<ChildUser>, childId: Id): void {
    this.attachMany([id], socket, children, [childId]);
  }

  attachMany<ChildUser>(ids: Ids, socket: Name, children: Crowd<ChildUser>, childIds: Ids): void {
    if (!(children instanceof Crowd)) {
      throwInvalid('children', "a Crowd, such as a Horde's `crowd`", children);
    }
    const at = scratchWithIds(ids, ID_BYTES);
    if (lengthOf('childIds', childIds) !== ids.length) {
      throwInvalid('childIds', `one id for each of the ${ids.length} parents`, childIds);
    }
    const second = at + ids.length * ID_BYTES;
    writeIds(second, childIds);
    const index = nameOrIndex('socket', this.#asset.sockets, socket);
    const [parent, child] = [this.#addressForChange(), children.#addressForChange()];
    // First, since C joins the two even if it then finds a cycle.
    this.family.adopt(children.family);
    check(c.horde_crowd_attach_many(parent, at, ids.length, index, child, second, error));
  }

  /** Takes the child, which stays where it is. */
  detach(id: Id): void {
    this.detachMany([id]);
  }

  detachMany(ids: Ids): void {
    check(c.horde_crowd_detach_many(this.#addressForChange(), scratchWithIds(ids, 0), ids.length, error));
  }

  getAttachment(id: Id): Attachment | undefined {
    const field = structs.attachment;
    const at = scratch(field.$);
    check(c.horde_web_get_attachment(this.address, instanceId(id), at, error));
    const crowd = this.family.members.get(readWord(at + field.crowd));
    return (
      crowd && {
        crowd,
        id: readLong(at + field.id),
        socket: crowd.asset.sockets[readWord(at + field.socket)],
        offset: readFloats(at + field.offset, structs.transform.$ / 4),
      }
    );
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
    const at = scratchWithName(name);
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

  /** Turns all markers of this name off, or on again; without a name, all that there are. */
  muteMarker(name?: string, muted = true): void {
    const at = name === undefined ? 0 : scratchWithName(name);
    check(c.horde_crowd_mute_marker(this.#addressOutsideFilter(), at, flag('muted', muted), error));
  }

  /** Bytes for `restore`. A crowd can only be saved with those that it is attached to, for `restoreMany`. */
  save(...others: Crowd[]): Uint8Array<ArrayBuffer> {
    const addresses = [this, ...others].map((crowd) =>
      crowd instanceof Crowd ? crowd.#addressOutsideFilter() : throwInvalid('others', 'crowds', crowd),
    );
    const crowds = scratch(4 * addresses.length + 4);
    const size = crowds + 4 * addresses.length;
    u32.set(addresses, crowds >> 2);
    return takeBytes(size, (bytes, room) =>
      c.horde_crowd_save_many(crowds, addresses.length, bytes, room, size, error),
    );
  }

  /** @internal Reads back what the scripts keep of each instance. */
  afterRestore(): void {
    const ids = this.list();
    for (const id of ids) {
      this.#storeUser(id, readSavedUser(this.#readInstance(id) + structs.instance.user) as User | undefined);
    }
    this.usedLayers = this.getMany(ids, 'layers').reduce((all, layers) => all | layers, 1);
  }

  /** Gives back the memory that the present instances do not need. */
  trim(): void {
    check(c.horde_crowd_trim(this.#addressForChange(), error));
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

  /** The box around its posed triangles, without the pieces that it does not wear. */
  bounds(id: Id): Bounds {
    const at = scratch(structs.bounds.$);
    check(c.horde_web_bounds(this.address, instanceId(id), at, error));
    return readBounds(at);
  }

  /** The instances whose position is within `radius`, lowest id first. No search finds a hidden instance. */
  within(center: Vector, radius: number, out: Id[] = [], options?: Filter<User> | QueryOptions<User>): Id[] {
    return this.#findAll(sphereQuery(center, 'radius', radius, this.#roomForAll()), options, out);
  }

  /** The corners may be in either order, and infinite. */
  inBox(min: Vector, max: Vector, out: Id[] = [], options?: Filter<User> | VolumeOptions<User>): Id[] {
    return this.#findAll(boxQuery(min, max, this.#roomForAll()), options, out);
  }

  inFrustum(frustum: Frustum, out: Id[] = [], options?: Filter<User> | VolumeOptions<User>): Id[] {
    return this.#findAll(frustumQuery(frustum, this.#roomForAll()), options, out);
  }

  nearest(center: Vector, maxDistance = Infinity, options?: Filter<User> | QueryOptions<User>): Hit | undefined {
    return readHit(this.#findFirst(sphereQuery(center, 'maxDistance', maxDistance, structs.hit.$), options));
  }

  /** The first posed triangle along a ray. */
  pick(
    origin: Vector,
    direction: Vector,
    maxDistance = Infinity,
    options?: Filter<User> | QueryOptions<User>,
  ): RayHit | undefined {
    return readRayHit(this.#findFirst(rayQuery(origin, direction, maxDistance, structs.hit.$), options));
  }

  override dispose(): void {
    if (!this.disposed) {
      this.#addressForChange();
      if (this.family.members.size > 1) {
        // A Horde may keep the C object for longer, and what is attached to it must not wait for that.
        this.removeMany(this.list());
      }
      this.family.members.delete(this.pointer);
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
    if (this.family.filtering) {
      throw new HordeError('argument', 'a filter may neither change nor search its crowd, or one attached to it');
    }
    return this.address;
  }

  #addressForChange(): number {
    this.family.change();
    return this.#addressOutsideFilter();
  }

  /** `at` holds the ids, and then the values. */
  #set(at: number, count: number, kind: number, stride: number): void {
    const values = at + count * ID_BYTES;
    check(c.horde_crowd_set_many(this.#addressForChange(), at, count, kind, values, stride, error));
    for (let index = 0; kind === constants.LAYERS && index < count; index++) {
      this.usedLayers |= readWord(values + index * stride);
    }
  }

  #speedProperty({ mask }: PlayOptions): Property {
    return nameOrIndex('mask', this.#asset.masks, mask ?? 0) ? 'maskSpeed' : 'speed';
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

  /** Bytes for a count, and the id of every instance. */
  #roomForAll(): number {
    return (this.count + 1) * ID_BYTES;
  }

  #findAll(query: number, options: Filter<User> | VolumeOptions<User> | undefined, out: Id[]): Id[] {
    const [counted, ids, capacity] = [query + RESULTS, query + RESULTS + ID_BYTES, this.count];
    this.#endSearch(c.horde_crowd_find_all(this.#beginSearch(query, options), query, ids, capacity, counted, error));
    return copyIds(ids, readWord(counted), out);
  }

  /** Returns a horde_hit. */
  #findFirst(query: number, options: Filter<User> | QueryOptions<User> | undefined): number {
    this.#endSearch(c.horde_crowd_find_first(this.#beginSearch(query, options), query, query + RESULTS, error));
    return query + RESULTS;
  }

  /** Returns the crowd's address. */
  #beginSearch(query: number, options: Filter<User> | VolumeOptions<User> | undefined): number {
    const address = this.#addressOutsideFilter();
    this.#filter = writeQueryOptions(query, options);
    this.#outerAccept = search.accept;
    search.accept = this.#accept;
    if (this.#filter) {
      this.family.filtering = true;
      c.horde_web_use_filter(query);
    }
    return address;
  }

  #endSearch(status: number): void {
    const thrown = this.#thrown;
    search.accept = this.#outerAccept;
    this.family.filtering = false;
    this.#filter = this.#thrown = this.#outerAccept = undefined;
    if (thrown) {
      throw thrown.reason;
    }
    check(status);
  }
}
