// Builds dist/: the TypeScript, and modules that hold the runtime as WebAssembly, the shared GLSL and its WGSL.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import './layout.js';
import { root, run, web, writeIfChanged } from './project.js';
import { translate } from './wgsl.js';

const folder = join(root, 'build-web');
const dist = join(web, 'dist');

/** Exports only the functions that the scripts call, as `c.name(...)`, so that the linker drops the rest. */
function writeExports() {
  const calls = readdirSync(join(web, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => [...readFileSync(join(web, 'src', name), 'utf8').matchAll(/\bc\.(\w+)\(/g)]);
  const symbols = new Set(calls.map(([, name]) => `_${name}`).sort());
  writeIfChanged(join(folder, 'exports.json'), JSON.stringify([...symbols]));
}

function compileRuntime() {
  // Debian's emscripten keeps its modules here, where only Debian's own Node looks.
  const env = {
    ...process.env,
    NODE_PATH: [process.env.NODE_PATH, '/usr/share/nodejs'].filter(Boolean).join(delimiter),
  };
  if (!existsSync(join(folder, 'build.ninja'))) {
    run('emcmake', ['cmake', '-S', web, '-B', folder, '-G', 'Ninja', '-DCMAKE_BUILD_TYPE=Release'], { env });
  }
  run('cmake', ['--build', folder], { env });
}

/**
 * @param {string} path
 * @param {Record<string, unknown>} values
 */
function writeModule(path, values) {
  const lines = Object.entries(values).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
  writeFileSync(join(dist, path), lines.join(''));
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
run(process.execPath, [join(web, 'node_modules/typescript/bin/tsc'), '--project', join(web, 'tsconfig.build.json')]);
writeExports();
compileRuntime();
const texts = {
  wasmBase64: readFileSync(join(folder, 'runtime.wasm'), 'base64'),
  lookGlsl: readFileSync(join(folder, 'horde/shaders/horde_look.glsl'), 'utf8'),
  poseGlsl: readFileSync(join(folder, 'horde/shaders/horde_pose.glsl'), 'utf8'),
  spriteGlsl: readFileSync(join(folder, 'horde/shaders/horde_sprite.glsl'), 'utf8'),
};
writeModule('generated.js', texts);
const functionsGlsl = readFileSync(join(web, 'src/three/webgpu/functions.glsl'), 'utf8');
writeModule('three/webgpu/generated.js', { functionsGlsl, wgsl: translate(folder, { ...texts, functionsGlsl }) });
copyFileSync(join(root, 'LICENSE'), join(web, 'LICENSE'));
