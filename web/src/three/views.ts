// What each camera sees of a crowd.
import type { Crowd } from '../crowd.js';
import { constants, structs } from '../layout.js';
import { c, checkPointer, error, readWord } from '../wasm.js';

export type DrawnCrowd = Pick<Crowd, 'pointer' | 'retain' | 'release' | 'revision' | 'asset' | 'sprites'>;

/** As many as a horde_renderer keeps lists for. */
const MAX_VIEWS = constants.BUFFER_COUNT - constants.BUFFER_LISTS;

/** Compares two horde_cameras, and their viewers. */
function sameCamera(first: number, second: number): boolean {
  const field = structs.camera;
  for (let at = 0; first && second && at < field.$; at += 4) {
    const one = readWord(first + at);
    const other = readWord(second + at);
    if (at === field.viewer ? !sameCamera(one, other) : one !== other) {
      return false;
    }
  }
  return !first === !second;
}

export class Views {
  readonly #crowd: DrawnCrowd;
  /** By the camera's id, oldest first. `revision` is the crowd's when `list` was culled. */
  readonly #views = new Map<number, { address: number; list: number; revision: number }>();

  constructor(crowd: DrawnCrowd) {
    this.#crowd = crowd;
  }

  /** From a horde_camera to a horde_draw_list. The materials of one pass share one cull. */
  cull(id: number, camera: number): number {
    let view = this.#views.get(id);
    if (!view) {
      view = { address: checkPointer(c.horde_view_create(this.#crowd.pointer, error)), list: 0, revision: -1 };
      this.#views.set(id, view);
      this.trim(MAX_VIEWS);
    }
    if (view.revision !== this.#crowd.revision || !sameCamera(view.list + structs.draw_list.camera, camera)) {
      view.revision = -1; // in case the cull throws
      view.list = checkPointer(c.horde_view_cull(view.address, camera, error));
      view.revision = this.#crowd.revision;
    }
    return view.list;
  }

  /** Destroys all but the newest `count`. */
  trim(count: number): void {
    for (const [id, { address }] of this.#views) {
      if (this.#views.size > count) {
        c.horde_view_destroy(address);
        this.#views.delete(id);
      }
    }
  }
}
