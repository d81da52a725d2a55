// A page's script that uses all of the npm package as release 1.0 published it. It throws at the first wrong result.
import { useCrowd } from './crowd.js';
import { useThree } from './three.js';

export async function main(): Promise<string> {
  await useCrowd('vertices.horde', 'bones.horde');
  await useThree('vertices.horde');
  return 'done';
}
