// Translates the GLSL that node materials call into WGSL, by way of glslang and Dawn's tint.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './project.js';

/**
 * The bits of HORDE_SHADER that choose a translation of the vertex stage: bones, and masks with attachments. The others
 * are a constant, which the page fills in.
 */
const [BONES, RIGGING] = [1 << 1, (1 << 13) | (1 << 14)];

/**
 * The command for a program on the path, or else for scripts/fetch's copy.
 * @param {string} name
 */
export function findProgram(name) {
  return [[name], [join(root, 'scripts/fetch'), 'run', name]].find(([program, ...words]) =>
    Boolean(spawnSync(program, [...words, '--help'], { encoding: 'utf8' }).stdout),
  );
}

/**
 * Tint translates whole programs. This leaves the functions, under their own names, and no bindings or entry point.
 * @param {string} program
 * @param {string[]} names the functions that `main` calls, in order
 */
function toLibrary(program, names) {
  const calls = [...(/^fn main(?:_inner)?\(.*?^}/ms.exec(program)?.[0].matchAll(/\b(v_\d+)\(/g) ?? [])];
  const block = /var<uniform> (\w+) :/.exec(program)?.[1];
  if (calls.length !== names.length || !block) {
    throw new Error('tools/wgsl.js does not recognise what this release of tint writes');
  }
  const renamed = new Map(calls.map(([, name], index) => [name, names[index]]));
  return program
    .replace(/^(@vertex\n|@fragment\n)?(fn main\w*\(|struct gl_).*?^}/gms, '')
    .replace(/^(@group|var<private> \w+ : gl_|@id\(0\)| *_ = \w+_sampler;).*/gm, '')
    .replace(/^override /gm, 'const ')
    .replaceAll(`${block}.horde_constants`, 'horde_constants')
    .replaceAll('_data_image', '_data')
    .replace(/\bv_\d+\b/g, (name) => renamed.get(name) ?? name)
    .replace(/\n\s+/g, '\n');
}

/**
 * Returns the WGSL of each stage, or null if the two programs are missing.
 * @param {string} folder for working files
 * @param {Record<'lookGlsl' | 'poseGlsl' | 'spriteGlsl' | 'functionsGlsl', string>} glsl
 */
export function translate(folder, { lookGlsl, poseGlsl, spriteGlsl, functionsGlsl }) {
  const [glslang, tint] = ['glslang', 'tint'].map(findProgram);
  if (!glslang || !tint) {
    console.warn('horde-crowd: glslang or tint is missing, so this build cannot draw with WebGPU. See docs/web.md.');
    return null;
  }
  const common = lookGlsl.slice(lookGlsl.indexOf('#ifndef HORDE_COMMON'), lookGlsl.indexOf('struct horde_look'));
  const [vertexPart, fragmentPart] = functionsGlsl.split('#else');
  /**
   * @param {'vert' | 'frag'} stage
   * @param {number} bits
   */
  const library = (stage, bits) => {
    const part = stage === 'vert' ? vertexPart : vertexPart.split('#ifdef')[0] + fragmentPart;
    const functions = [...part.matchAll(/^\w+ (horde_node_\w+)\((.*)\) {/gm)];
    const calls = functions.map(([, name, list]) => `${name}(${list.replace(/const (\w+) \w+/g, '$1(0)')});`);
    const source = [
      '#version 450',
      '#undef VULKAN', // so that the data are textures, as in WebGL, and not storage buffers
      `#define HORDE_RENDERER\n#define HORDE_SHADER ${bits}\n#define HORDE_${stage === 'vert' ? 'VERTEX' : 'FRAGMENT'}`,
      common,
      'layout(constant_id = 0) const int horde_features = 0;\n#define horde_shader horde_features',
      stage === 'vert' ? poseGlsl : '',
      spriteGlsl,
      functionsGlsl,
      `void main() { ${calls.join(' ')} ${stage === 'vert' ? 'gl_Position = vec4(0);' : ''} }`,
    ];
    const path = join(folder, `functions-${bits}.${stage}`);
    writeFileSync(path, source.join('\n'));
    run(glslang[0], [...glslang.slice(1), '-V', '-R', '--auto-map-bindings', path, '-o', `${path}.spv`]);
    run(tint[0], [...tint.slice(1), `${path}.spv`, '-o', `${path}.wgsl`]);
    return toLibrary(
      readFileSync(`${path}.wgsl`, 'utf8'),
      functions.map(([, name]) => name),
    );
  };
  const vertex = [0, BONES, RIGGING, BONES | RIGGING].map((bits) => ({ bits, code: library('vert', bits) }));
  return { vertex, fragment: library('frag', 0) };
}
