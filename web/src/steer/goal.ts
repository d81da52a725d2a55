import { finite } from '../arguments.js';
import { structs } from '../layout.js';
import { c, check, error, readFloats, scratch } from '../wasm.js';
import type { World } from './world.js';

/** A place that agents go to. It lasts until it is removed, or its world is disposed. */
export class Goal {
  /** @internal */
  constructor(
    readonly world: World,
    /** The same in a restored world, where `getGoal` takes it. */
    readonly id: number,
  ) {}

  /** The x and z of its centre. */
  get position(): number[] {
    const at = scratch(structs.goal_desc.$);
    check(c.horde_web_get_goal(this.world.address, this.id, at, error));
    return readFloats(at + structs.goal_desc.position, 2);
  }

  /** Takes constant time: steps renew the flow field. */
  move(x: number, z: number): void {
    check(c.horde_web_move_goal(this.world.address, this.id, finite('x', x), finite('z', z), error));
  }

  /** Its agents are left with no goal. */
  remove(): void {
    check(c.horde_web_remove_goal(this.world.address, this.id, error));
    this.world.goals.delete(this.id);
  }
}
