// Bundles pages, serves them, and opens them in headless Chromium.
import { build } from 'esbuild';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { web } from './project.js';

const HARMLESS = /GPU stall due to ReadPixels|KHR_parallel_shader_compile extension not supported/;

/** @type {Record<string, string | undefined>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.png': 'image/png',
};

/**
 * A script with all that it imports. `horde-crowd` is the built package.
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} options
 */
export async function bundle(entry, options = {}) {
  const alias = Object.fromEntries(
    ['', '/steer', '/three', '/three/webgpu'].map((part) => [`horde-crowd${part}`, join(web, `dist${part}/index.js`)]),
  );
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    tsconfigRaw: {},
    ...options,
    write: false,
    alias: { ...alias, ...options.alias },
  });
  return outputFiles[0].contents;
}

/**
 * A page that runs one script.
 * @param {string} script
 */
export function blankPage(script) {
  return Buffer.from(
    `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="${script}"></script>`,
  );
}

/**
 * Serves the files named and no others: each a path on disk, or its contents.
 * @param {Record<string, string | Uint8Array | undefined>} files
 */
export async function serve(files, host = '127.0.0.1', port = 0) {
  const server = createServer((request, response) => {
    const name = (request.url ?? '/').slice(1).split('?')[0] || 'index.html';
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    const found = typeof file === 'string' ? readFile(file).catch(() => undefined) : Promise.resolve(file);
    void found.then((contents) => {
      response.writeHead(contents ? 200 : 404, {
        'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
        // An isolated page gets a finer clock.
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Cross-Origin-Embedder-Policy': 'require-corp',
      });
      response.end(contents);
    });
  });
  await new Promise((resolve, reject) => {
    server.on('error', reject).listen(port, host, () => {
      resolve(undefined);
    });
  });
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    url: `http://${host}:${address.port}/`,
    close: () => {
      server.close().closeAllConnections();
    },
  };
}

/**
 * Starts $CHROMIUM, or the `chromium` on the path.
 * @param {string} angle WebGL's back end; by default $ANGLE, or else Chromium's own software GL
 */
export function launch(angle = process.env.ANGLE ?? 'swiftshader', webgpu = false) {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (!executablePath) {
    throw new Error('there is no chromium on the path: install it, or name a browser in $CHROMIUM');
  }
  const args = [
    `--use-angle=${angle}`,
    '--enable-unsafe-swiftshader',
    // Without a GPU, Chromium has no WebGPU unless asked, and its canvases then need Vulkan.
    ...(webgpu ? ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader'] : []),
    '--ignore-gpu-blocklist',
    '--disable-gpu-watchdog',
    '--disable-quic',
    '--enable-precise-memory-info',
    '--js-flags=--expose-gc',
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * Gathers a page's uncaught errors and warnings, WebGL's among them.
 * @param {import('playwright-core').Page} page
 */
export function watch(page) {
  /** @type {string[]} */
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.stack ?? error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type()) && !HARMLESS.test(message.text())) {
      complaints.push(message.text());
    }
  });
  return complaints;
}
