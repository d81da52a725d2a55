// The demo, from its own server, on a phone with WebGL and a desktop with WebGPU. Screenshots are left in build-web.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { bundle, launch, watch } from '../tools/browser.js';
import { horde, needZombie, root, temporaryFolder, web } from '../tools/project.js';

const MARKUP = '<img src=x onerror=alert(1)>';
needZombie();
const server = spawn(process.execPath, [join(web, 'tools/demo.js'), '--port', '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => server.kill());
const url = /http\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? '';
const browser = await launch(undefined, true);
after(async () => {
  await browser.close();
  server.kill();
});
let page = await browser.newPage({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
page.setDefaultTimeout(180000);
const complaints = watch(page);
await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
await page.goto(`${url}?count=123`);
const file = join(temporaryFolder(), 'own.horde');
horde('bake', join(root, 'assets/zombie.glb'), '--clip', 'run', '--rename', 'run=<b>run</b>', '-o', file);

/**
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
function shows(selector, hasText) {
  return page.locator(selector, { hasText }).waitFor({ state: 'attached' });
}

/**
 * @param {string} name
 * @param {Buffer} contents
 */
function drop(name, contents) {
  return page.evaluate(
    ([fileName, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], fileName),
      );
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, contents.toString('base64')],
  );
}

/** @param {string} name */
function screenshot(name) {
  return page.screenshot({ path: join(root, `build-web/demo-${name}.png`) });
}

test('without WebGPU it draws with WebGL, and shows the frame time and the count that was asked for', async () => {
  await shows('#device', /^WebGL 2 · ./);
  await shows('#frame', /^\d+\.\d ms a frame/);
  await shows('#detail', /^[1-9]\d* drawn.* 123 steered/);
  await screenshot('phone');
});

test('on its side, the panels leave the middle free', async () => {
  await page.setViewportSize({ width: 640, height: 360 });
  await page.tap('summary');
  await screenshot('sideways');
  const [left, right] = [await page.locator('header').boundingBox(), await page.locator('details').boundingBox()];
  assert.ok(left && right && left.x + left.width < 250 && right.x > 390, JSON.stringify([left, right]));
  await page.uncheck('#shadows', { force: true });
  await page.setViewportSize({ width: 360, height: 640 });
});

test('the slider has a name, and sets the count and the address', async () => {
  await page.getByRole('slider', { name: 'Count' }).fill('10');
  await shows('#count-text', /^10$/);
  await shows('#detail', / 10 steered/);
  assert.equal(new URL(page.url()).search, '?count=10');
});

test('a pinch zooms and is no tap, and a tap sets the goal', async () => {
  await shows('#detail', /drawn, 0 as sprites/);
  const session = await page.context().newCDPSession(page);
  const fingers = (/** @type {number} */ gap) => [-gap, gap].map((offset, id) => ({ x: 180 + offset, y: 300, id }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(150) });
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(150) });
  await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(15) });
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await shows('#detail', /^10 drawn, 10 as sprites/);
  await shows('#hint', /^Tap where/);
  await page.touchscreen.tap(180, 320);
  await shows('#hint', /^The goal is at -?\d, -?\d\.$/);
});

test('a bad file is named, and the crowd stays', async () => {
  await drop(`${MARKUP}.glb`, Buffer.from('not a crowd'));
  await shows('#problem', `${MARKUP}.glb: `);
  await shows('#name', 'zombie.horde');
});

test('a dropped file takes over, and its names stay text', async () => {
  await drop(`${MARKUP}.horde`, readFileSync(file));
  await shows('#name', `${MARKUP}.horde`);
  assert.deepEqual(await page.locator('option').allTextContents(), ['chase', '<b>run</b>']);
  await page.selectOption('#clip', { index: 1 });
  assert.deepEqual([await page.locator('img, b').count(), await page.textContent('#problem'), complaints], [0, '', []]);
});

test('a lost context is a message, not a frame rate', async () => {
  await page.evaluate(() =>
    document.querySelector('canvas')?.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext(),
  );
  await shows('#frame', 'The GPU was lost');
});

test('a count out of range and a character that fails to load are each explained', async () => {
  await page.route('**/zombie.horde', (route) => route.fulfill({ status: 404 }));
  await page.goto(`${url}?count=Infinity`);
  await shows('#hint', /so this is 1,000,000\.$/);
  await shows('#problem', /^zombie\.horde: .*404/);
  await shows('#frame', 'No character');
});

test('a file chosen while the default is loading stays', async () => {
  const request = new Promise(
    /** @param {(route: import('playwright-core').Route) => void} resolve */ (resolve) =>
      void page.route('**/zombie.horde', resolve),
  );
  await page.goto(`${url}?count=0`, { waitUntil: 'commit' });
  const route = await request;
  await drop('own.horde', readFileSync(file));
  await shows('#name', 'own.horde');
  await Promise.all([page.waitForEvent('requestfinished'), route.continue()]);
  await shows('#detail', /^0 drawn/);
  await shows('#name', 'own.horde');
});

test('a desktop draws with WebGPU; a right click is no tap, and a click sets the goal', async () => {
  await page.close();
  page = await browser.newPage({
    viewport: { width: 800, height: 610 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(180000);
  const seen = watch(page);
  await page.goto(`${url}?count=20`);
  await shows('#device', /^WebGPU · ./);
  await shows('#detail', /^20 drawn/);
  await screenshot('desktop');
  await page.mouse.click(600, 300, { button: 'right' });
  await shows('#hint', /^Tap where/);
  await page.mouse.click(600, 110);
  await shows('#hint', /^The goal is at [1-9]\d+, -\d+/);
  assert.deepEqual(seen, []);
});

test("the benchmark copies its result, with the device's name", async () => {
  await page.click('#benchmark');
  await shows('#hint', 'copied');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^WebGPU · .*^1,000 \(1,000 steered\): \d+\.\d ms/ms);
  assert.equal(copied, await page.inputValue('#result'));
  await shows('#detail', / 20 steered/);
});

test('where WebGPU refuses the shaders, the page starts again with WebGL', async () => {
  await page.setViewportSize({ width: 320, height: 240 });
  await page.addInitScript(() => {
    /** @type {GPUDevice['createShaderModule']} */
    const create = Reflect.get(GPUDevice.prototype, 'createShaderModule');
    GPUDevice.prototype.createShaderModule = function (/** @type {GPUShaderModuleDescriptor} */ desc) {
      return create.call(this, { ...desc, code: desc.code.replace('fn horde_node_entry', 'fn unknown') });
    };
  });
  await page.goto(`${url}?count=3`, { waitUntil: 'commit' });
  await shows('#device', /^WebGL 2 · ./);
  await shows('#detail', /^3 drawn/);
  await page.close();
});

test('the crowd runs to its goal, and one that is tapped flashes, falls and runs on', async () => {
  const contents = "export { load } from 'horde-crowd'; export { DemoCrowd } from './crowd.js';";
  const script = join(temporaryFolder(), 'crowd.mjs');
  writeFileSync(script, await bundle('', { entryPoints: [], stdin: { contents, resolveDir: join(web, 'demo') } }));
  /** @type {unknown} */
  const module = await import(script);
  const { load, DemoCrowd } = /** @type {typeof import('horde-crowd') & typeof import('../demo/crowd.js')} */ (module);
  const demo = new DemoCrowd(await load(readFileSync(needZombie())));
  const { crowd } = demo.horde;
  demo.resize(5);
  demo.runTo(60, 0);
  const [id] = crowd.list();
  const later = (/** @type {number} */ seconds) => {
    for (let step = 0; step < seconds * 10; step++) {
      demo.advance(0.1);
    }
    return [crowd.clip(id), crowd.get(id, 'tint')[0] > 3];
  };
  assert.deepEqual(later(3), ['run', false]);
  demo.reactToTap(id);
  assert.deepEqual(
    [later(0.2), later(5)],
    [
      ['die', true],
      ['run', false],
    ],
  );
  later(40);
  assert.ok(crowd.list().every((each) => Math.abs(crowd.get(each, 'position')[0] - 60) < 5));
});
