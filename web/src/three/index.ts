export { Horde, type HordeOptions, type HordeStats } from './horde.js';
export type { CreateMaterial, MaterialDescription } from './model.js';
