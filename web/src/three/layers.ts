import { Layers } from 'three';

/** The layer that instances start on. It stands for the Horde's own layers, and the others are three.js's. */
const DEFAULT_LAYER = 1;

/** A Horde's `layers`. three.js skips an object that fails their test, so they also pass where an instance would. */
export class CrowdLayers extends Layers {
  readonly #crowd: { usedLayers: number };

  constructor(crowd: { usedLayers: number }) {
    super();
    this.#crowd = crowd;
  }

  override test(layers: Layers): boolean {
    return super.test(layers) || (this.#crowd.usedLayers & layers.mask & ~DEFAULT_LAYER) !== 0;
  }
}

/** The instance layers that a camera or raycaster sees, once it has passed the test above. Never 0. */
export function seenLayers(horde: { layers: Layers; crowd: { usedLayers: number } }, { mask }: Layers): number {
  const others = mask & ~DEFAULT_LAYER;
  const forOthersOnly = (horde.layers.mask & mask) === 0 && (horde.crowd.usedLayers & others) !== 0;
  return (forOthersOnly ? others : others | DEFAULT_LAYER) >>> 0;
}
