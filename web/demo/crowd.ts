// The demo's crowd: one character a square metre, in a disc that grows from the middle.
import type { Asset, Id } from 'horde-crowd';
import { Horde } from 'horde-crowd/three';
import { MeshLambertMaterial } from 'three';

const HEIGHT = 1.8;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const FADE = 0.3;
const SPAWNS_PER_CALL = 10000;

export class DemoCrowd {
  readonly horde: Horde;
  readonly #ids: Id[] = [];
  readonly #loops: number[];
  readonly #scale: number;
  /** Undefined mixes the looping clips. */
  #clip: number | undefined;

  constructor(asset: Asset) {
    const sprites = asset.makeSprites();
    this.horde = new Horde(asset, { sprites, createMaterial: (baked) => new MeshLambertMaterial(baked) });
    sprites.dispose();
    this.horde.castShadow = this.horde.receiveShadow = true;
    const loops = asset.clips.flatMap((clip, index) => (clip.loop ? [index] : []));
    this.#loops = loops.length > 0 ? loops : [0];
    this.#scale = HEIGHT / Math.max(asset.restBounds.max[1] - asset.restBounds.min[1], asset.size / 4);
  }

  resize(count: number): void {
    const { crowd } = this.horde;
    crowd.removeMany(this.#ids.splice(count));
    while (this.#ids.length < count) {
      const first = this.#ids.length;
      const spawns = Array.from({ length: Math.min(count - first, SPAWNS_PER_CALL) }, (_, index) =>
        this.#spawnOptions(first + index),
      );
      this.#ids.push(...crowd.spawnMany(spawns));
    }
  }

  play(clip: number | undefined): void {
    this.#clip = clip;
    const clips = this.#ids.map((_, index) => this.#clipOf(index));
    this.horde.crowd.playMany(this.#ids, clips, { mode: 'loop', inStep: true, fade: FADE });
  }

  /** Plays a death, or else some other clip, once. `advance` puts the character back into a loop afterwards. */
  reactToTap(id: Id): void {
    const { crowd } = this.horde;
    const { clips } = crowd.asset;
    const clip = clips.find(({ name }) => /die|death/i.test(name)) ?? clips.find(({ loop }) => !loop) ?? clips[0];
    crowd.play(id, clip.name, { mode: 'once', fade: FADE });
  }

  advance(seconds: number): void {
    const { crowd } = this.horde;
    crowd.advance(seconds);
    for (const { id, kind } of crowd.poll()) {
      if (kind === 'ended' && crowd.has(id)) {
        crowd.play(id, this.#clip ?? this.#loops[0], { mode: 'loop', fade: 1 });
      }
    }
  }

  #clipOf(index: number): number {
    return this.#clip ?? this.#loops[index % this.#loops.length];
  }

  #spawnOptions(index: number) {
    const radius = Math.sqrt(index / Math.PI);
    const jitter = () => (Math.random() - 0.5) * 0.5;
    return {
      x: radius * Math.sin(index * GOLDEN_ANGLE) + jitter(),
      z: radius * Math.cos(index * GOLDEN_ANGLE) + jitter(),
      yaw: 4 * jitter(),
      scale: this.#scale * (1 + 0.3 * jitter()),
      tint: 1 + jitter(),
      clip: this.#clipOf(index),
      mode: 'loop' as const,
      phase: Math.random(),
    };
  }
}
