// Saving crowds to bytes, and restoring them.
import { checkOptions, flag, isList, throwInvalid } from './arguments.js';
import type { Asset } from './asset.js';
import { type Bytes, lendBytes } from './bytes.js';
import { Crowd, type CrowdOptions, writeCrowdDesc } from './crowd.js';
import { structs } from './layout.js';
import { c, check, error, readWord, u32, u8, zeroedScratch } from './wasm.js';

export interface RestoreOptions extends CrowdOptions {
  /** Also takes another bake of the asset, if its clips, sockets, pieces, variants and masks have the same names. */
  rebaked?: boolean;
}

/** Makes the crowds that `save` was given, in the same order, from each one's asset and options. */
export function restoreMany(crowds: readonly (RestoreOptions & { asset: Asset })[], save: Bytes): Crowd<number>[] {
  if (!isList(crowds)) {
    throwInvalid('crowds', 'a list of options', crowds);
  }
  const field = structs.restore_desc;
  const descs = zeroedScratch(crowds.length * (field.$ + 4));
  const made = descs + crowds.length * field.$;
  crowds.forEach((options, index) => {
    checkOptions(options, ['asset', 'capacity', 'sprites', 'rebaked']);
    const at = descs + index * field.$;
    writeCrowdDesc(at + field.crowd, options.asset, options);
    u32[(at + field.asset) >> 2] = options.asset.address;
    u8[at + field.rebaked] = flag('rebaked', options.rebaked ?? false);
  });
  check(lendBytes(save, (bytes, size) => c.horde_crowd_restore_many(descs, crowds.length, bytes, size, made, error)));
  const restored = crowds.map(
    (options, index) => new Crowd<number>(options.asset, options, readWord(made + 4 * index)),
  );
  for (const crowd of restored) {
    restored[0].family.adopt(crowd.family);
    crowd.afterRestore();
  }
  return restored;
}

/** Makes a crowd as it was when it was saved. Of its user values, it has those that were numbers. */
export function restore(asset: Asset, save: Bytes, options: RestoreOptions = {}): Crowd<number> {
  checkOptions(options, ['capacity', 'sprites', 'rebaked']);
  return restoreMany([{ ...options, asset }], save)[0];
}
