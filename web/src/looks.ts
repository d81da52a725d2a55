// What sets an instance apart: pieces, variant, dyes, custom numbers and layers, as C takes them.
import { finite, isList, layerMask, nameOrIndex, throwInvalid, type Vector, writeVector } from './arguments.js';
import type { Asset, Name } from './asset.js';
import { constants, structs } from './layout.js';
import { f32, readFloats, u32, u8 } from './wasm.js';

/** For each slot from 1: a linear colour and, as a fourth number, its strength (default 1); or `null` for no dye. */
export type Dyes = readonly (Vector | null | undefined)[];

export interface Look {
  /** Those that it wears; by default none. */
  pieces?: string | readonly Name[];
  variant?: Name;
  dyes?: Dyes;
  /** Four numbers for your own shaders. */
  custom?: Vector;
  /** A 32-bit mask; default 1. A camera or a query sees the instance if they share a bit, so 0 hides it. */
  layers?: number;
}

export const LOOK_KEYS = ['pieces', 'variant', 'dyes', 'custom', 'layers'];
const DYE_BYTES = 16;

export function writePieces(at: number, asset: Asset, pieces: unknown): void {
  if (!Array.isArray(pieces) && typeof pieces !== 'string') {
    throwInvalid('pieces', 'a name or an array of names', pieces);
  }
  u32[at >> 2] = u32[(at >> 2) + 1] = 0;
  for (const piece of typeof pieces === 'string' ? [pieces] : (pieces as unknown[])) {
    const index = nameOrIndex('a piece', asset.pieces, piece);
    u32[(at >> 2) + (index >> 5)] |= 1 << (index & 31);
  }
}

export function readPieces(at: number, asset: Asset): string[] {
  return asset.pieces.filter((_, index) => u32[(at >> 2) + (index >> 5)] & (1 << (index & 31)));
}

export function writeDyes(at: number, dyes: unknown): void {
  if (!Array.isArray(dyes) || dyes.length > constants.DYE_SLOTS) {
    throwInvalid('dyes', `an array of up to ${constants.DYE_SLOTS} colours`, dyes);
  }
  u8.fill(0, at, at + constants.DYE_SLOTS * DYE_BYTES);
  dyes.forEach((dye: unknown, slot) => {
    if (dye !== null && dye !== undefined) {
      const hasStrength = isList(dye) && dye.length === 4;
      writeVector(at + slot * DYE_BYTES, 'a dye', dye, hasStrength ? 4 : 3);
      f32[(at >> 2) + slot * 4 + 3] = finite('a dye', hasStrength ? dye[3] : ((dye as { w?: number }).w ?? 1));
    }
  });
}

export function readDyes(at: number): number[][] {
  return Array.from({ length: constants.DYE_SLOTS }, (_, slot) => readFloats(at + slot * DYE_BYTES, 4));
}

export function hasLook(look: Look | null | undefined): boolean {
  return (look?.pieces ?? look?.variant ?? look?.dyes ?? look?.custom ?? look?.layers ?? null) !== null;
}

/** Fills a `horde_look`. */
export function writeLook(at: number, asset: Asset, { pieces, variant, dyes, custom, layers }: Look): void {
  const field = structs.look;
  u8.fill(0, at, at + field.$);
  u32[(at + field.variant) >> 2] = nameOrIndex('variant', asset.variants, variant ?? 0);
  u32[(at + field.layers) >> 2] = layerMask(layers ?? 1);
  u8[at + field.hidden] = Number(layers === 0);
  if (pieces !== undefined) {
    writePieces(at + field.pieces, asset, pieces);
  }
  if (dyes !== undefined) {
    writeDyes(at + field.dyes, dyes);
  }
  if (custom !== undefined) {
    writeVector(at + field.custom, 'custom', custom, 4);
  }
}
