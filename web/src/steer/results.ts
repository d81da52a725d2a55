// What a world returns, read from the structs that C fills.
import type { Id } from '../arguments.js';
import type { Crowd } from '../crowd.js';
import { structs } from '../layout.js';
import { f64, readFloat, readFloats, readLong, readWord, u8 } from '../wasm.js';
import type { Goal } from './goal.js';

// In the order of horde_agent_state.
export const STATES = ['idle', 'moving', 'arrived', 'blocked'] as const;
/** `'blocked'`: it stands as near as it can get, since its goal is out of reach or taken by others. */
export type AgentState = (typeof STATES)[number];

export interface Agent {
  goal: Goal | undefined;
  state: AgentState;
  /** On the ground. */
  position: number[];
  yaw: number;
  /** An x and a z. */
  velocity: number[];
  speed: number;
  radius: number;
}

export interface Arrival {
  crowd: Crowd;
  id: Id;
  goal: Goal;
  state: 'arrived' | 'blocked';
}

export interface Ground {
  height: number;
  normal: number[];
  /** In a block, or outside the world. */
  blocked: boolean;
}

export interface WorldInfo {
  cellSize: number;
  tickRate: number;
  time: number;
  agentCount: number;
  goalCount: number;
  blockCount: number;
  /** Flow fields that have yet to catch up with their goal or the blocks. */
  staleFields: number;
  /** How many times an agent has been steered, and how many of those were written to a crowd. */
  updates: number;
  writes: number;
  bytes: number;
  agentBytes: number;
}

export function readAgent(at: number, goal: Goal | undefined): Agent {
  const field = structs.agent;
  return {
    goal,
    state: STATES[readWord(at + field.state)],
    position: readFloats(at + field.position, 3),
    yaw: readFloat(at + field.yaw),
    velocity: readFloats(at + field.velocity, 2),
    speed: readFloat(at + field.speed),
    radius: readFloat(at + field.radius),
  };
}

export function readGround(at: number): Ground {
  const field = structs.ground;
  return {
    height: readFloat(at + field.height),
    normal: readFloats(at + field.normal, 3),
    blocked: u8[at + field.blocked] !== 0,
  };
}

export function readWorldInfo(at: number): WorldInfo {
  const field = structs.world_info;
  return {
    cellSize: readFloat(at + field.cell_size),
    tickRate: readFloat(at + field.tick_rate),
    time: f64[(at + field.time) >> 3],
    agentCount: readWord(at + field.agent_count),
    goalCount: readWord(at + field.goal_count),
    blockCount: readWord(at + field.block_count),
    staleFields: readWord(at + field.stale_fields),
    updates: readLong(at + field.updates),
    writes: readLong(at + field.writes),
    bytes: readLong(at + field.bytes),
    agentBytes: readLong(at + field.agent_bytes),
  };
}
