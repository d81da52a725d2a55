// The demo's benchmark: its first scene, at growing counts.
import type { DemoCrowd } from './crowd.js';
import type { Gpu } from './gpu.js';
import type { World } from './world.js';

const COUNTS = [1000, 10000, 100000, 1000000];
const WARM_UP_FRAMES = 2;
/** Each count gets this many frames or this long, whichever is less. */
const LIMITS = { frames: 120, milliseconds: 2000 };
/** No greater count is tried after one that is this slow. */
const SLOW_MILLISECONDS = 50;

/** Returns a line for each count. A frame is timed until the GPU has finished it, so the display sets no lower limit. */
export async function benchmark(gpu: Gpu, world: World, crowd: DemoCrowd): Promise<string[]> {
  const timeFrame = async () => {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    crowd.advance(1 / 60);
    world.draw(crowd.target);
    await gpu.finish();
    return performance.now() - began;
  };
  const lines = [];
  for (const count of COUNTS) {
    crowd.reset();
    crowd.resize(count);
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
      await timeFrame();
    }
    const times = [];
    for (
      const end = performance.now() + LIMITS.milliseconds;
      times.length < LIMITS.frames && performance.now() < end;
    ) {
      times.push(await timeFrame());
    }
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    const [all, steered] = [count, crowd.steered].map((number) => number.toLocaleString('en'));
    lines.push(`${all} (${steered} steered): ${median.toFixed(1)} ms, the median of ${times.length} frames`);
    if (median > SLOW_MILLISECONDS) {
      break;
    }
  }
  return lines;
}
