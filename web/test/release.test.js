// Compiles and runs the program written for each release, with the current package and the files that the release made.
import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../tools/project.js';
import { openPage } from './fixtures.js';
import { assertTypesCheck, bundleInProject, installPackage } from './install.js';

const releases = join(root, 'tests/releases');
const project = installPackage();

for (const release of readdirSync(releases).filter((name) => /^[\d.]+$/.test(name))) {
  const main = join(release, 'main.ts');
  cpSync(join(releases, `${release}-programs/npm`), join(project, release), { recursive: true });

  test(`release ${release}'s program passes the type check`, () => {
    assertTypesCheck(project, main);
  });

  test(`release ${release}'s program runs`, async () => {
    const names = readdirSync(join(releases, release)).filter((name) => /\.(horde|save)$/.test(name));
    const files = Object.fromEntries(names.map((name) => [name, join(releases, release, name)]));
    const inPage = await openPage(bundleInProject(join(project, main)), files);
    const result = await inPage(async () => {
      /** @type {unknown} */
      const program = await import(new URL('page.js', location.href).href);
      return /** @type {{main: () => Promise<string>}} */ (program).main();
    });
    assert.equal(result, 'done');
  });
}
