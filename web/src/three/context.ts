// What one crowd keeps in one renderer's WebGL context.
import type { WebGLRenderer } from 'three';
import { constants } from '../layout.js';
import { Table, type UploadStats } from './tables.js';
import { type DrawnCrowd, View } from './view.js';

/** A view for each camera that draws the crowd, until there are more than this. */
const MAX_VIEWS = 32;

interface SharedTables {
  tables: Table[];
  users: number;
}

// By context, and then by asset or sprites: crowds of one character share its frames.
const shared = new WeakMap<object, Map<object, SharedTables>>();

function createTables(renderer: WebGLRenderer, first: number, end: number): Table[] {
  return Array.from({ length: end - first }, (_, index) => new Table(renderer, first + index));
}

export class Context {
  /** By horde_table_kind. */
  readonly tables: Table[];
  readonly #renderer: WebGLRenderer;
  readonly #crowd: DrawnCrowd;
  /** three.js replaces this object when a lost context comes back. */
  readonly #properties: object;
  readonly #shared: Map<object, SharedTables>;
  readonly #owners: object[] = [];
  readonly #views: View[] = [];
  #useCount = 0;

  constructor(renderer: WebGLRenderer, crowd: DrawnCrowd, stats: UploadStats) {
    this.#renderer = renderer;
    this.#crowd = crowd;
    this.#properties = renderer.properties;
    this.#shared = shared.get(this.#properties) ?? new Map<object, SharedTables>();
    shared.set(this.#properties, this.#shared);
    this.tables = createTables(renderer, 0, constants.TABLE_TIMELINE);
    this.#share(crowd.asset, constants.TABLE_SPRITE_TILES, stats);
    if (crowd.sprites) {
      this.#share(crowd.sprites, constants.TABLE_COUNT, stats);
    }
  }

  get lost(): boolean {
    return this.#renderer.properties !== this.#properties;
  }

  /** After culling. Only sprites need the groups. */
  update(groups: boolean, stats: UploadStats): void {
    for (let kind = 0; kind < constants.TABLE_TIMELINE; kind++) {
      if (groups || kind !== constants.TABLE_GROUPS) {
        this.tables[kind].update(this.#crowd.pointer, stats);
      }
    }
  }

  /** The camera's own view, or else a new one, or else the one that has waited longest. */
  view(camera: number): View {
    let found: View | undefined;
    for (let index = 0; index < this.#views.length && found?.camera !== camera; index++) {
      const view = this.#views[index];
      found = !found || view.camera === camera || view.lastUse < found.lastUse ? view : found;
    }
    if (!found || (found.camera !== camera && this.#views.length < MAX_VIEWS)) {
      found = new View(this.#renderer.getContext() as WebGL2RenderingContext, this.#crowd);
      this.#views.push(found);
    }
    found.camera = camera;
    found.lastUse = ++this.#useCount;
    return found;
  }

  dispose(): void {
    const unused = this.tables.slice(0, constants.TABLE_TIMELINE);
    for (const owner of this.#owners) {
      const entry = this.#shared.get(owner);
      if (entry && --entry.users === 0) {
        unused.push(...entry.tables);
        this.#shared.delete(owner);
      }
    }
    for (const view of this.#views) {
      view.dispose(this.lost);
    }
    for (const table of this.lost ? [] : unused) {
      table.dispose();
    }
  }

  /** Adds the kinds up to `end`. */
  #share(owner: object, end: number, stats: UploadStats): void {
    const entry = this.#shared.get(owner) ?? {
      tables: createTables(this.#renderer, this.tables.length, end),
      users: 0,
    };
    this.#shared.set(owner, entry);
    if (entry.users++ === 0) {
      for (const table of entry.tables) {
        table.fill(this.#crowd.pointer, stats);
      }
    }
    this.#owners.push(owner);
    this.tables.push(...entry.tables);
  }
}
