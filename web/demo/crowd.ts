// The demo's crowd: individuals in a disc that grows from the middle, who run to a goal.
import type { Asset, Id } from 'horde-crowd';
import * as steer from 'horde-crowd/steer';
import { Horde } from 'horde-crowd/three/webgpu';
import { Color, MathUtils, MeshLambertMaterial, Vector3 } from 'three';

/** Steering costs time for each agent, unlike playback. Those further out stand. */
const MAX_STEERED = 50000;
/** Of a character's longest side. */
const SIZE = 1.8;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const FADE = 0.3;
const SPAWNS_PER_CALL = 10000;
const FLASH_SECONDS = 0.5;
/** Until the first tap, the goal goes round a circle. */
const TOUR = { radius: 10, radiansPerSecond: 0.25 };
const DYES = Array.from({ length: 64 }, (_, index) =>
  new Color().setHSL((index * 0.618) % 1, 0.25 + 0.1 * (index % 4), 0.2 + 0.08 * (index % 5)),
);

export class DemoCrowd {
  readonly horde: Horde;
  /** Where they run to. */
  readonly target = new Vector3();
  readonly #ids: Id[] = [];
  readonly #loop: number;
  readonly #scale: number;
  /** The distance between neighbours. */
  readonly #spacing: number;
  /** The world reaches this far along each axis. */
  readonly #reach: number;
  readonly #world: steer.World;
  readonly #goal: steer.Goal;
  /** When each tapped character gets its colour back. */
  readonly #flashes = new Map<Id, number>();
  /** The clip that all stand and play, or undefined while they are steered. */
  #clip: number | undefined;
  #seconds = 0;
  #touring = true;

  constructor(asset: Asset) {
    const sprites = asset.makeSprites();
    this.horde = new Horde(asset, { sprites, createMaterial: (baked) => new MeshLambertMaterial(baked) });
    sprites.dispose();
    this.horde.castShadow = this.horde.receiveShadow = true;
    this.#loop = asset.clips.find(({ loop }) => loop)?.index ?? 0;
    const { min, max } = asset.clips[this.#loop].bounds;
    const [width, height, depth] = max.map((value, axis) => value - min[axis]);
    this.#scale = SIZE / (Math.max(width, height, depth) || 1);
    this.#spacing = Math.max(width * this.#scale, depth * this.#scale, 1);
    const reach = (this.#reach = this.#spacing * (Math.sqrt(MAX_STEERED / Math.PI) + 30));
    this.#world = steer.world({ min: [-reach, -reach], max: [reach, reach], cellSize: this.#spacing });
    this.#goal = this.#world.goal(0, 0, { radius: 1 });
  }

  get steered(): number {
    return this.#clip === undefined ? Math.min(this.#ids.length, MAX_STEERED) : 0;
  }

  resize(count: number): void {
    const { crowd } = this.horde;
    this.#world.remove(crowd, this.#ids.slice(count, MAX_STEERED));
    crowd.removeMany(this.#ids.splice(count));
    while (this.#ids.length < count) {
      const first = this.#ids.length;
      const length = Math.min(count - first, SPAWNS_PER_CALL);
      const ids = crowd.spawnMany(Array.from({ length }, (_, index) => this.#spawnOptions(first + index)));
      this.#ids.push(...ids);
      this.#steer(ids.slice(0, Math.max(this.steered - first, 0)));
    }
  }

  /** Starts again, with nobody. */
  reset(): void {
    this.resize(0);
    this.#clip = undefined;
    this.#seconds = 0;
    this.#touring = true;
    this.#flashes.clear();
    MathUtils.seededRandom(1);
  }

  play(clip: number | undefined): void {
    const { crowd } = this.horde;
    this.#world.remove(crowd, this.#ids.slice(0, this.steered));
    this.#clip = clip;
    crowd.playMany(this.#ids, clip ?? this.#loop, { mode: 'loop', inStep: true, fade: FADE, speed: 1 });
    this.#steer(this.#ids.slice(0, this.steered));
  }

  runTo(x: number, z: number): void {
    this.#touring = false;
    this.#moveGoal(x, z);
  }

  /** It flashes, and plays a death or some other one-shot if it has one. `advance` undoes both. */
  reactToTap(id: Id): void {
    const { crowd } = this.horde;
    const oneShots = crowd.asset.clips.filter(({ loop }) => !loop);
    const clip = oneShots.find(({ name }) => /die|death/i.test(name)) ?? oneShots.at(0);
    crowd.set(id, 'tint', [4, 0.6, 0.4]);
    this.#flashes.set(id, this.#seconds + FLASH_SECONDS);
    if (clip) {
      this.#world.remove(crowd, id);
      crowd.play(id, clip.index, { mode: 'once', fade: FADE, speed: 1 });
    }
  }

  advance(seconds: number): void {
    const { crowd } = this.horde;
    this.#seconds += seconds;
    if (this.#touring) {
      const angle = this.#seconds * TOUR.radiansPerSecond;
      this.#moveGoal(TOUR.radius * Math.cos(angle), -TOUR.radius * Math.sin(angle));
    }
    this.#world.step(seconds);
    this.#world.poll();
    crowd.advance(seconds);
    for (const { id, kind } of crowd.poll()) {
      if (kind === 'ended' && crowd.has(id)) {
        crowd.play(id, this.#clip ?? this.#loop, { mode: 'loop', fade: 1 });
        this.#steer(this.#ids.indexOf(id) < this.steered ? [id] : []);
      }
    }
    for (const [id, end] of this.#flashes) {
      if (end < this.#seconds && this.#flashes.delete(id) && crowd.has(id)) {
        crowd.set(id, 'tint', 1);
      }
    }
  }

  dispose(): void {
    this.#world.dispose();
    this.horde.removeFromParent().dispose();
  }

  #moveGoal(x: number, z: number): void {
    this.target.set(x, 0, z).clampScalar(1 - this.#reach, this.#reach - 1);
    this.#goal.move(this.target.x, this.target.z);
  }

  #steer(ids: Id[]): void {
    if (ids.length > 0) {
      const { crowd } = this.horde;
      this.#world.add(crowd, ids, { goal: this.#goal, radius: 0.4 * this.#spacing });
      this.#world.setSpeed(
        crowd,
        ids,
        ids.map(() => 2 + 1.5 * MathUtils.seededRandom()),
      );
    }
  }

  #spawnOptions(index: number) {
    const { pieces, variants } = this.horde.crowd.asset;
    const random = () => MathUtils.seededRandom();
    const any = <Item>(list: readonly Item[]) => list[Math.floor(random() * list.length)];
    const radius = this.#spacing * Math.sqrt((index + 0.5) / Math.PI);
    return {
      x: radius * Math.sin(index * GOLDEN_ANGLE),
      z: radius * Math.cos(index * GOLDEN_ANGLE),
      yaw: 2 * random() - 1,
      scale: this.#scale * (0.9 + 0.2 * random()),
      tint: 0.8 + 0.4 * random(),
      pieces: pieces.filter(() => random() < 0.3),
      variant: any(variants),
      dyes: [any(DYES), any(DYES), any(DYES), any(DYES)],
      clip: this.#clip ?? this.#loop,
      mode: 'loop' as const,
      phase: random(),
    };
  }
}
