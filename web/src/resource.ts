import { HordeError } from './wasm.js';

/** A reference-counted C object. It is freed once it and everything made from it are disposed, in any order. */
export abstract class Resource {
  readonly #kind: string;
  #disposed = false;
  #references = 1;
  /** @internal Unlike `address`, stays usable after `dispose` for as long as something retains the object. */
  readonly pointer: number;

  /** @internal */
  constructor(kind: string, address: number) {
    this.#kind = kind;
    this.pointer = address;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** @internal */
  get address(): number {
    if (this.#disposed) {
      throw new HordeError('argument', `the ${this.#kind} has been disposed`);
    }
    return this.pointer;
  }

  /** @internal */
  retain(): void {
    this.#references++;
  }

  /** @internal */
  release(): void {
    if (--this.#references === 0) {
      this.destroy();
    }
  }

  /** @internal */
  protected abstract destroy(): void;

  dispose(): void {
    if (!this.#disposed) {
      this.#disposed = true;
      this.release();
    }
  }
}
