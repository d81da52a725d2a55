// The options of worlds, goals and agents, as the structs that C takes.
import { checkOptions, finite, isList, throwInvalid, uint32, writeVector } from '../arguments.js';
import { structs } from '../layout.js';
import { f32, u32, u8, writeLong, zeroedScratch } from '../wasm.js';
import { Goal } from './goal.js';
import type { World } from './world.js';

/** An x and a z. */
export type Point = ArrayLike<number>;

export interface WorldOptions {
  min: Point;
  max: Point;
  /** Of the flow fields. Default 0.5, or 1 in a world of more than 512 by 512. */
  cellSize?: number;
  /** How many times a second each agent is steered. Default 10. */
  tickRate?: number;
  /** Cells of flow field renewed a second. */
  fieldRate?: number;
  /** Agents to make room for at once; the world grows past it. */
  capacity?: number;
  /** A call that would take the world past this throws. */
  maxBytes?: number;
}

export interface GoalOptions {
  /** Of a box about the point. */
  size?: Point;
  /** How far the goal reaches beyond that. */
  radius?: number;
}

/** Each clip is a name, or `''` for none. By default it is the one named like the gait. */
export interface GaitOptions {
  idle?: string;
  walk?: string;
  run?: string;
  /** At which the clip's feet do not slide. By default its ground velocity. */
  walkSpeed?: number;
  runSpeed?: number;
  /** Seconds; default 0.25. */
  fade?: number;
}

export interface AgentOptions {
  goal?: Goal;
  /** Default 1.5. */
  speed?: number;
  /** Default 0.3. */
  radius?: number;
  /** Radians a second; default 6. */
  turnRate?: number;
  /** The height of the instance's origin over the ground. */
  lift?: number;
  /** `false` leaves the animation to the game. */
  gait?: GaitOptions | boolean;
}

// In the order of horde_gait.
const GAITS = ['idle', 'walk', 'run'] as const;
const encoder = new TextEncoder();

/** C takes 0 for the default, so a 0 that is given must not get that far. */
function writePositive(address: number, name: string, value: unknown): void {
  if (value !== undefined) {
    f32[address >> 2] = finite(name, value) > 0 ? (value as number) : throwInvalid(name, 'a number above 0', value);
  }
}

/** Only a list will do: a `Vector3`'s second number is not its z. */
function writePoint(address: number, name: string, value: unknown): void {
  writeVector(address, name, isList(value) ? value : throwInvalid(name, 'a list of x and z', value), 2);
}

export function writeMaxBytes(desc: number, value: unknown): void {
  const fits = value === undefined || (Number.isSafeInteger(value) && (value as number) > 0);
  writeLong(desc + structs.world_desc.max_bytes, fits ? Number(value ?? 0) : throwInvalid('maxBytes', 'a size', value));
}

export function worldDesc(options: WorldOptions): number {
  checkOptions(options, ['min', 'max', 'cellSize', 'tickRate', 'fieldRate', 'capacity', 'maxBytes']);
  const field = structs.world_desc;
  const desc = zeroedScratch(field.$);
  writePoint(desc + field.min, 'min', options.min);
  writePoint(desc + field.max, 'max', options.max);
  writePositive(desc + field.cell_size, 'cellSize', options.cellSize);
  writePositive(desc + field.tick_rate, 'tickRate', options.tickRate);
  writePositive(desc + field.field_rate, 'fieldRate', options.fieldRate);
  u32[(desc + field.capacity) >> 2] = uint32('capacity', options.capacity ?? 0);
  writeMaxBytes(desc, options.maxBytes);
  return desc;
}

export function goalDesc(x: number, z: number, options: GoalOptions): number {
  checkOptions(options, ['size', 'radius']);
  const field = structs.goal_desc;
  const desc = zeroedScratch(field.$);
  writePoint(desc + field.position, 'the position', [x, z]);
  writePoint(desc + field.size, 'size', options.size ?? [0, 0]);
  f32[(desc + field.radius) >> 2] = finite('radius', options.radius ?? 0);
  return desc;
}

export function goalId(world: World, goal: unknown): number {
  if (goal === undefined) {
    return 0;
  }
  return goal instanceof Goal && goal.world === world ? goal.id : throwInvalid('goal', "one of this world's", goal);
}

function gaitOf(options: AgentOptions): GaitOptions {
  checkOptions(options, ['goal', 'speed', 'radius', 'turnRate', 'lift', 'gait']);
  const gait = typeof options.gait === 'boolean' ? {} : (options.gait ?? {});
  checkOptions(gait, [...GAITS, 'walkSpeed', 'runSpeed', 'fade']);
  return gait;
}

function clipNames(gait: GaitOptions): (Uint8Array | undefined)[] {
  return GAITS.map((key) => {
    const name: unknown = gait[key];
    if (name !== undefined && typeof name !== 'string') {
      throwInvalid(key, "a clip's name", name);
    }
    return name === undefined ? name : encoder.encode(`${name}\0`);
  });
}

/** The desc's size, with the names that follow it. */
export function agentDescBytes(options: AgentOptions): number {
  return clipNames(gaitOf(options)).reduce<number>((sum, name) => sum + (name?.length ?? 0), structs.agent_desc.$);
}

export function writeAgentDesc(desc: number, world: World, options: AgentOptions): void {
  const field = structs.agent_desc;
  u8.fill(0, desc, desc + field.$);
  writeLong(desc + field.goal, goalId(world, options.goal));
  f32[(desc + field.speed) >> 2] = finite('speed', options.speed ?? 0);
  writePositive(desc + field.radius, 'radius', options.radius);
  writePositive(desc + field.turn_rate, 'turnRate', options.turnRate);
  f32[(desc + field.lift) >> 2] = finite('lift', options.lift ?? 0);

  const gait = gaitOf(options);
  const at = desc + field.gait;
  let text = desc + field.$;
  for (const [index, name] of clipNames(gait).entries()) {
    u32[((at + structs.gait_desc.clips) >> 2) + index] = name ? text : 0;
    u8.set(name ?? [], text);
    text += name?.length ?? 0;
  }
  writePositive(at + structs.gait_desc.speeds + 4 * GAITS.indexOf('walk'), 'walkSpeed', gait.walkSpeed);
  writePositive(at + structs.gait_desc.speeds + 4 * GAITS.indexOf('run'), 'runSpeed', gait.runSpeed);
  writePositive(at + structs.gait_desc.fade, 'fade', gait.fade);
  u8[at + structs.gait_desc.manual] = Number(options.gait === false);
}
