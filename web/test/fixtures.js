// What the browser tests share: files from the native program, and a page to run them in.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { blankPage, launch, serve, watch } from '../tools/browser.js';
import { horde } from '../tools/project.js';

/**
 * Has `horde pose` write an OBJ, and returns its path.
 * @param {string} folder
 * @param {string} file
 * @param {string} clip
 * @param {number} seconds
 */
export function nativePose(folder, file, clip, seconds) {
  const path = join(folder, `pose-${crypto.randomUUID()}.obj`);
  horde('pose', file, '--clip', clip, '--time', String(seconds), '-o', path);
  return path;
}

/**
 * Opens a page with a script. The result runs a function there, and fails if the page has complained.
 * @param {Uint8Array} script
 * @param {Record<string, string | Uint8Array>} files
 */
export async function openPage(script, files, webgpu = false) {
  const server = await serve({ ...files, 'index.html': blankPage('page.js'), 'page.js': script });
  const browser = await launch(undefined, webgpu);
  after(async () => {
    await browser.close();
    server.close();
  });
  const page = await browser.newPage();
  const complaints = watch(page);
  await page.goto(server.url, { timeout: 0 });
  /**
   * @template Result
   * @template {string} [Argument=never]
   * @param {(argument: Argument) => Result | Promise<Result>} action
   * @param {Argument} [argument]
   */
  async function inPage(action, argument) {
    const result = await page.evaluate(/** @type {() => Result | Promise<Result>} */ (action), argument);
    assert.deepEqual(complaints.splice(0), []);
    return result;
  }
  return inPage;
}

/**
 * Two pictures match if the subject fills a fair part of them, and next to none of its pixels differ.
 * @param {import('./pages/studio.js').Comparison} comparison
 */
export function assertMatch({ subject, different }, share = 0.02) {
  assert.ok(subject > 300 && different <= subject * share, `${different} of ${subject} pixels differ`);
}

/** @param {import('./pages/studio.js').Comparison} comparison */
export function assertMismatch({ subject, different }) {
  assert.ok(different > subject * 0.2, `only ${different} of ${subject} pixels differ`);
}
