// A steering world: each method checks its arguments and makes one call into C.
import {
  checkOptions,
  finite,
  type Id,
  type Ids,
  instanceId,
  lengthOf,
  throwInvalid,
  uint32,
  writeIds,
  writeNumbers,
} from '../arguments.js';
import { type Bytes, lendBytes, takeBytes } from '../bytes.js';
import { Crowd } from '../crowd.js';
import { structs } from '../layout.js';
import { Resource } from '../resource.js';
import { c, check, checkPointer, error, HordeError, readLong, readWord, scratch, u32, zeroedScratch } from '../wasm.js';
import {
  agentDescBytes,
  type AgentOptions,
  goalDesc,
  goalId,
  type GoalOptions,
  worldDesc,
  type WorldOptions,
  writeAgentDesc,
  writeMaxBytes,
} from './descs.js';
import { Goal } from './goal.js';
import {
  type Agent,
  type Arrival,
  type Ground,
  readAgent,
  readGround,
  readWorldInfo,
  STATES,
  type WorldInfo,
} from './results.js';

const ID_BYTES = 8;
const ARRIVALS_AT_ONCE = 256;

function checkCrowd(crowd: unknown): Crowd {
  return crowd instanceof Crowd ? crowd : throwInvalid('crowd', "a Crowd, such as a Horde's `crowd`", crowd);
}

function addressOf(crowd: unknown): number {
  return checkCrowd(crowd).address;
}

function prepareChange(crowd: Crowd): void {
  if (crowd.family.filtering) {
    throw new HordeError('argument', 'a filter may not steer the crowd that is calling it');
  }
  crowd.family.change();
}

function addressForChange(crowd: Crowd): number {
  const address = addressOf(crowd);
  prepareChange(crowd);
  return address;
}

/** Ids in scratch memory, and after them `bytes` free bytes at `rest`. */
function placeIds(ids: Id | Ids, bytes = 0): { at: number; count: number; rest: number } {
  const list = typeof ids === 'number' ? [ids] : ids;
  const count = lengthOf('ids', list);
  const at = scratch(count * ID_BYTES + bytes);
  writeIds(at, list);
  return { at, count, rest: at + count * ID_BYTES };
}

/** The same, followed by `width` numbers for all of the ids, or that many for each. */
function placeValues(ids: Id | Ids, name: string, values: ArrayLike<number>, width: number) {
  const placed = placeIds(ids, lengthOf(name, values) * 4);
  if (values.length !== width && values.length !== width * placed.count) {
    throwInvalid(name, `${width} for all, or ${width * placed.count} in all`, values);
  }
  writeNumbers(placed.rest, name, values);
  return { ...placed, stride: values.length === width ? 0 : width * 4 };
}

/** The crowds' addresses in scratch memory, and after them `bytes` zeroed bytes at `rest`. */
function placeCrowds(crowds: readonly Crowd[], bytes: number): { at: number; rest: number } {
  const listBytes = lengthOf('crowds', crowds) * ID_BYTES;
  const at = zeroedScratch(listBytes + bytes);
  u32.set(Array.from(crowds, addressOf), at >> 2);
  return { at, rest: at + listBytes };
}

/** Steers instances of any number of crowds. It keeps a crowd until that is removed or disposed. */
export class World extends Resource {
  /** @internal One object for each goal, by id. */
  readonly goals = new Map<number, Goal>();
  readonly #crowds = new Map<number, Crowd>();
  readonly #arrivals: Arrival[] = [];

  /** @internal */
  constructor(address: number, crowds: readonly Crowd[]) {
    super('world', address);
    for (const crowd of crowds) {
      this.#hold(crowd);
    }
  }

  getInfo(): WorldInfo {
    return readWorldInfo(c.horde_world_get_info(this.#current()));
  }

  /** Steers those whose turn comes in the next `seconds`, from 0 to 60. Then advance each crowd by the same time. */
  step(seconds: number): void {
    check(c.horde_world_step(this.#currentForChange(), finite('seconds', seconds), error));
  }

  /** Adds a box that nobody enters, and returns its id. Agents that it covers are put beside it. */
  block(x0: number, z0: number, x1: number, z1: number): number {
    const corners = [finite('x0', x0), finite('z0', z0), finite('x1', x1), finite('z1', z1)];
    return checkPointer(c.horde_web_add_block(this.#currentForChange(), ...corners, error));
  }

  removeBlock(block: number): void {
    check(c.horde_web_remove_block(this.address, instanceId(block), error));
  }

  /** Rows along X, from the world's `min` to its `max` inclusive. With no arguments the ground is flat. */
  setHeights(heights?: ArrayLike<number>, columns?: number, rows?: number): void {
    const field = structs.heights_desc;
    let desc = 0;
    if (heights !== undefined) {
      const count = uint32('columns', columns) * uint32('rows', rows);
      if (lengthOf('heights', heights) !== count) {
        throwInvalid('heights', `${count} numbers`, heights);
      }
      desc = zeroedScratch(field.$ + count * 4);
      writeNumbers(desc + field.$, 'heights', heights);
      u32[(desc + field.heights) >> 2] = desc + field.$;
      u32[(desc + field.columns) >> 2] = Number(columns);
      u32[(desc + field.rows) >> 2] = Number(rows);
    }
    check(c.horde_world_set_heights(this.address, desc, error));
  }

  getGround(x: number, z: number): Ground {
    const at = scratch(structs.ground.$);
    check(c.horde_world_get_ground(this.address, finite('x', x), finite('z', z), at, error));
    return readGround(at);
  }

  /** A point, or an area about it. */
  goal(x: number, z: number, options: GoalOptions = {}): Goal {
    return this.#goalFor(checkPointer(c.horde_web_add_goal(this.address, goalDesc(x, z, options), error)));
  }

  getGoal(id: number): Goal {
    check(c.horde_web_get_goal(this.address, instanceId(id), scratch(structs.goal_desc.$), error));
    return this.#goalFor(id);
  }

  /** Brings every flow field up to date, however long that takes. */
  finishFields(): void {
    check(c.horde_world_finish_fields(this.address, error));
  }

  /** Each starts where its instance is. Adding an agent again is how to teleport it, or change its radius or gait. */
  add(crowd: Crowd, ids: Id | Ids, options: AgentOptions = {}): void {
    const [address, member] = [this.#current(), addressForChange(crowd)];
    const { at, count, rest } = placeIds(ids, agentDescBytes(options));
    writeAgentDesc(rest, this, options);
    check(c.horde_world_add(address, member, at, count, rest, 0, error));
    this.#hold(crowd);
    // In C a speed of 0 asks for the default.
    if (options.speed === 0) {
      this.setSpeed(crowd, ids, 0);
    }
  }

  /** The instances stop where they are. Ids that are not agents are passed over. */
  remove(crowd: Crowd, ids: Id | Ids): void {
    const { at, count } = placeIds(ids);
    check(c.horde_world_remove(this.address, addressForChange(crowd), at, count, error));
  }

  /** Forgets all of a crowd's agents, without touching the crowd. */
  removeCrowd(crowd: Crowd): void {
    if (this.#crowds.get(checkCrowd(crowd).pointer) === crowd) {
      c.horde_world_remove_crowd(this.address, crowd.pointer);
      this.#crowds.delete(crowd.pointer);
      crowd.release();
    }
  }

  /** For corpses: removes them as agents, and tilts the instances to the ground's slope over `length`. */
  lay(crowd: Crowd, ids: Id | Ids, length = 0): void {
    const { at, count } = placeIds(ids);
    check(c.horde_world_lay(this.address, addressForChange(crowd), at, count, finite('length', length), error));
  }

  has(crowd: Crowd, id: Id): boolean {
    return c.horde_web_has_agent(this.address, addressOf(crowd), instanceId(id)) !== 0;
  }

  getAgent(crowd: Crowd, id: Id): Agent {
    const at = scratch(structs.agent.$);
    check(c.horde_web_get_agent(this.address, addressOf(crowd), instanceId(id), at, error));
    const goal = readLong(at + structs.agent.goal);
    return readAgent(at, goal ? this.#goalFor(goal) : undefined);
  }

  setGoal(crowd: Crowd, ids: Id | Ids, goal: Goal | undefined): void {
    const { at, count } = placeIds(ids);
    check(c.horde_web_set_goal(this.address, addressOf(crowd), at, count, goalId(this, goal), error));
  }

  /** One speed for all, or one for each. */
  setSpeed(crowd: Crowd, ids: Id | Ids, speed: number | ArrayLike<number>): void {
    const { at, count, rest, stride } = placeValues(ids, 'speed', typeof speed === 'number' ? [speed] : speed, 1);
    check(c.horde_world_set_speed(this.address, addressOf(crowd), at, count, rest, stride, error));
  }

  /** Throws agents. `velocity` is an x and a z for all, or for each. */
  push(crowd: Crowd, ids: Id | Ids, velocity: ArrayLike<number>): void {
    const { at, count, rest, stride } = placeValues(ids, 'velocity', velocity, 2);
    check(c.horde_world_push(this.address, addressOf(crowd), at, count, rest, stride, error));
  }

  /** Pushes agents away from a point: at `speed` there, falling to 0 at the rim. */
  explode(x: number, z: number, radius: number, speed: number): void {
    const numbers = [finite('x', x), finite('z', z), finite('radius', radius), finite('speed', speed)];
    check(c.horde_world_explode(this.address, ...numbers, error));
  }

  /** The arrivals since the last call. The next call reuses the list. */
  poll(): readonly Arrival[] {
    const field = structs.arrival;
    const address = this.#current();
    const countAt = scratch(ID_BYTES + ARRIVALS_AT_ONCE * field.$);
    this.#arrivals.length = 0;
    do {
      check(c.horde_world_poll(address, countAt + ID_BYTES, ARRIVALS_AT_ONCE, countAt, error));
      for (let index = 0, at = countAt + ID_BYTES; index < readWord(countAt); index++, at += field.$) {
        this.#arrivals.push({
          crowd: this.#crowds.get(readWord(at + field.crowd)) as Crowd,
          id: readLong(at + field.id),
          goal: this.#goalFor(readLong(at + field.goal)),
          state: STATES[readWord(at + field.state)] as Arrival['state'],
        });
      }
    } while (readWord(countAt) === ARRIVALS_AT_ONCE);
    return this.#arrivals;
  }

  /** `crowds` lists all that have agents. Save them at the same moment. */
  save(crowds: readonly Crowd[] = []): Uint8Array<ArrayBuffer> {
    const address = this.#current();
    const { at, rest: size } = placeCrowds(crowds, ID_BYTES);
    return takeBytes(size, (bytes, room) => c.horde_world_save(address, at, crowds.length, bytes, room, size, error));
  }

  /** @internal */
  protected destroy(): void {
    c.horde_world_destroy(this.pointer);
    for (const crowd of this.#crowds.values()) {
      crowd.release();
    }
    this.#crowds.clear();
  }

  #hold(crowd: Crowd): void {
    if (!this.#crowds.has(crowd.pointer)) {
      this.#crowds.set(crowd.pointer, crowd);
      crowd.retain();
    }
  }

  #goalFor(id: number): Goal {
    const goal = this.goals.get(id) ?? new Goal(this, id);
    this.goals.set(id, goal);
    return goal;
  }

  /** The address, once the world has let go of the crowds that were disposed. */
  #current(): number {
    for (const crowd of this.#crowds.values()) {
      if (crowd.disposed) {
        this.removeCrowd(crowd);
      }
    }
    return this.address;
  }

  #currentForChange(): number {
    const address = this.#current();
    this.#crowds.forEach(prepareChange);
    return address;
  }
}

function requireRuntime(): void {
  if (!(c as unknown)) {
    throw new HordeError('argument', 'await load() before making a world: that starts the WebAssembly');
  }
}

/** A world on the XZ plane. */
export function world(options: WorldOptions): World {
  requireRuntime();
  return new World(checkPointer(c.horde_world_create(worldDesc(options), error)), []);
}

/** Takes the restored crowds, in the order that `save` was given them. The world goes on exactly as it would have. */
export function restore(save: Bytes, crowds: readonly Crowd[] = [], options: { maxBytes?: number } = {}): World {
  requireRuntime();
  checkOptions(options, ['maxBytes']);
  const { at, rest: desc } = placeCrowds(crowds, structs.world_desc.$);
  writeMaxBytes(desc, options.maxBytes);
  const address = lendBytes(save, (bytes, size) => c.horde_world_restore(desc, at, crowds.length, bytes, size, error));
  return new World(checkPointer(address), crowds);
}
