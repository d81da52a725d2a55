// The same Horde as `horde-crowd/three`. Importing it from here lets a WebGPURenderer draw it too.
import { nodes } from '../horde.js';
import { NodeDrawer } from './drawer.js';

nodes.Drawer = NodeDrawer;

export * from '../index.js';
export { hordeCustom, hordeIndex, hordePrevious } from './instance.js';
