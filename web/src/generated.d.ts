// tools/build.js writes this module from the C and GLSL sources.
export const wasmBase64: string;
export const lookGlsl: string;
export const poseGlsl: string;
export const spriteGlsl: string;
