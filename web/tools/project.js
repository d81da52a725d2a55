// Where things are, and how the tools run programs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const web = fileURLToPath(new URL('..', import.meta.url));
export const root = resolve(web, '..');
export const nativeBuild = process.env.BUILD_DIR ?? join(root, 'build');

/**
 * Runs a program, and shows its output only if it fails.
 * @param {string} program
 * @param {string[]} words
 * @param {{cwd?: string, env?: NodeJS.ProcessEnv}} options
 */
export function run(program, words, options = {}) {
  try {
    return execFileSync(program, words, { ...options, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  } catch (cause) {
    const { message, stdout } = /** @type {Error & {stdout?: string}} */ (cause);
    throw new Error(`${message}\n${stdout ?? ''}`, { cause });
  }
}

/**
 * Leaves an unchanged file alone, so that it is not compiled again.
 * @param {string} path
 * @param {string} text
 */
export function writeIfChanged(path, text) {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    writeFileSync(path, text);
  }
}

/** Builds the native `horde` program and `zombie.horde`, unless they are there, and returns the zombie's path. */
export function needZombie() {
  const zombie = join(nativeBuild, 'zombie.horde');
  if (!existsSync(zombie)) {
    console.log('Building the horde program, to bake the zombie...');
    run('cmake', ['-S', root, '-B', nativeBuild]);
    run('cmake', ['--build', nativeBuild, '--target', 'zombie', '--parallel', '4']);
  }
  return zombie;
}

/** @param {string[]} words */
export function horde(...words) {
  needZombie();
  return run(join(nativeBuild, 'horde'), words);
}

/** A folder outside the checkout, which goes when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'horde-web-'));
  process.on('exit', () => {
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}
