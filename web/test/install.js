// The package as a user gets it: packed, and installed in a project outside the checkout.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { run, temporaryFolder, web } from '../tools/project.js';

const installed = (/** @type {string} */ name) => join(web, 'node_modules', name);

/** Returns the project's folder. It has three.js too. */
export function installPackage() {
  const project = temporaryFolder();
  run('npm', ['pack', '--ignore-scripts', '--pack-destination', project], { cwd: web });
  const packages = [`./${readdirSync(project)[0]}`, installed('three'), installed('@types/three')];
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  run('npm', ['install', '--offline', '--cache', 'cache', '--ignore-scripts', ...packages], { cwd: project });
  return project;
}

/** @param {string} entry */
export function bundleInProject(entry) {
  return buildSync({ entryPoints: [entry], bundle: true, format: 'esm', write: false }).outputFiles[0].contents;
}

/**
 * @param {string} project
 * @param {string} entry
 */
export function assertTypesCheck(project, entry) {
  const flags = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext', '--skipLibCheck'];
  assert.equal(run(process.execPath, [installed('typescript/bin/tsc'), ...flags, entry], { cwd: project }), '');
}
