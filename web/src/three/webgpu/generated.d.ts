// tools/build.js writes this module.
export const functionsGlsl: string;
/** Each of `vertex` has the code of some HORDE_SHADER bits, from fewest to most. Null if the build had no translator. */
export const wgsl: { vertex: { bits: number; code: string }[]; fragment: string } | null;
