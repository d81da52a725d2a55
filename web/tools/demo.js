// Builds the demo page into build-web/demo, which any static host can serve, and serves it.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle, serve } from './browser.js';
import { horde, root, web } from './project.js';

const { values } = parseArgs({
  options: { host: { type: 'string', default: '127.0.0.1' }, port: { type: 'string', default: '8080' } },
});
const folder = join(root, 'build-web/demo');
const copies = {
  'index.html': join(web, 'demo/index.html'),
  'demo.css': join(web, 'demo/demo.css'),
};
mkdirSync(folder, { recursive: true });
horde('bake', join(root, 'assets/zombie-varied.json'), '-o', join(folder, 'zombie.horde'));
writeFileSync(join(folder, 'demo.js'), await bundle(join(web, 'demo/main.ts'), { minify: true }));
for (const [name, path] of Object.entries(copies)) {
  copyFileSync(path, join(folder, name));
}
const files = Object.fromEntries(
  ['demo.js', 'zombie.horde', ...Object.keys(copies)].map((name) => [name, join(folder, name)]),
);
try {
  const { url } = await serve(files, values.host, Number(values.port));
  const own = Object.values(networkInterfaces())
    .flatMap((list) => list ?? [])
    .filter(({ family }) => family === 'IPv4');
  const urls = values.host === '0.0.0.0' ? own.map(({ address }) => url.replace(values.host, address)) : [url];
  console.log(`The demo is at ${urls.join(' and ')}`);
} catch (error) {
  console.error(
    `cannot serve the demo: ${/** @type {Error} */ (error).message}; --port and --host choose another place`,
  );
  process.exitCode = 1;
}
