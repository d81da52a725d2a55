export type { AgentOptions, GaitOptions, GoalOptions, Point, WorldOptions } from './descs.js';
export type { Goal } from './goal.js';
export type { Agent, AgentState, Arrival, Ground, WorldInfo } from './results.js';
export { restore, type World, world } from './world.js';
