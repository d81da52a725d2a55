// Compiles and runs a program written for release 1.0, with the current package and the files that 1.0 baked.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../tools/project.js';
import { openPage } from './fixtures.js';
import { assertTypesCheck, bundleInProject, installPackage } from './install.js';

const releases = join(root, 'tests/releases');
const project = installPackage();
cpSync(join(releases, '1.0-programs/npm'), project, { recursive: true });
const inPage = await openPage(bundleInProject(join(project, 'main.ts')), {
  'vertices.horde': join(releases, '1.0/vertices.horde'),
  'bones.horde': join(releases, '1.0/bones.horde'),
});

test("release 1.0's program passes the type check", () => {
  assertTypesCheck(project, 'main.ts');
});

test("release 1.0's program runs", async () => {
  const result = await inPage(async () => {
    /** @type {unknown} */
    const program = await import(new URL('page.js', location.href).href);
    return /** @type {{main: () => Promise<string>}} */ (program).main();
  });
  assert.equal(result, 'done');
});
