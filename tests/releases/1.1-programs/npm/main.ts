// A page's script that uses what release 1.1 added to the npm package. It throws at the first wrong result.
import { useCrowd, useSavedGame } from './crowd.js';
import { useThree } from './three.js';

export async function main(): Promise<string> {
  await useSavedGame();
  await useCrowd();
  await useThree();
  return 'done';
}
