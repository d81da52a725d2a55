// The demo's controls and its meter. Names from files reach the page only as text.
import { load, type Source } from 'horde-crowd';
import { Plane, Raycaster, type Vector2, Vector3 } from 'three';
import { benchmark } from './benchmark.js';
import { DemoCrowd } from './crowd.js';
import { openGpu } from './gpu.js';
import { listenForTaps } from './taps.js';
import { createWorld } from './world.js';

const STEPS_PER_DECADE = 10;
const [DEFAULT_COUNT, MAX_COUNT] = [5000, 1000000];
const METER_MILLISECONDS = 500;
const GROUND = new Plane(new Vector3(0, 1, 0));

function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

function setText(id: string, text: string): void {
  element(id, HTMLElement).textContent = text;
}

/** Says why nothing is being drawn. */
function showStop(reason: string): void {
  setText('frame', reason);
  setText('detail', '');
}

addEventListener('error', ({ message }) => {
  showStop('Stopped');
  setText('problem', message);
});

const canvas = element('view', HTMLCanvasElement);
const slider = element('count', HTMLInputElement);
const clips = element('clip', HTMLSelectElement);
const shadows = element('shadows', HTMLInputElement);
const fullDetail = element('full-detail', HTMLInputElement);
const chooser = element('file', HTMLInputElement);
const controls = element('controls', HTMLFieldSetElement);
const result = element('result', HTMLTextAreaElement);
const address = new URL(location.href);
element('options', HTMLDetailsElement).open = Math.min(innerWidth, innerHeight) > 600;

let [lost, failed] = [false, false];
/** How many files have been asked for. The first is the default. */
let opened = 0;

/** Browsers' WebGPU differs more than their WebGL, so one that cannot draw the default crowd starts again with that. */
function failToDraw(message: string): void {
  if (failed) {
    return;
  }
  failed = true;
  showStop('Stopped');
  setText('problem', message);
  if (opened <= 1 && canvas.getContext('webgpu')) {
    address.searchParams.set('renderer', 'webgl');
    location.replace(address);
  }
}

const gpu = await openGpu(canvas, address.searchParams.get('renderer') !== 'webgl', {
  onError: failToDraw,
  onLoss(isLost) {
    lost = isLost;
    showStop(lost ? 'The GPU was lost. Reload the page.' : 'Loading…');
  },
});
const world = createWorld(gpu.renderer);
let crowd: DemoCrowd | undefined;
let count = DEFAULT_COUNT;

function applyControls(): void {
  const text = count.toLocaleString('en');
  setText('count-text', text);
  slider.setAttribute('aria-valuetext', `${text} characters`);
  world.sun.castShadow = shadows.checked;
  if (crowd) {
    crowd.resize(count);
    crowd.horde.fullDetail = fullDetail.checked;
  }
}

function readCount(): void {
  const asked = address.searchParams.get('count')?.trim() || String(DEFAULT_COUNT);
  count = Number.isNaN(Number(asked)) ? DEFAULT_COUNT : Math.min(Math.max(Math.round(Number(asked)), 0), MAX_COUNT);
  slider.valueAsNumber = Math.log10(Math.max(count, 1)) * STEPS_PER_DECADE;
  if (count !== Number(asked)) {
    const [most, used] = [MAX_COUNT, count].map((number) => number.toLocaleString('en'));
    setText('hint', `The count must be a whole number from 0 to ${most}, so this is ${used}.`);
  }
}

/** A file that does not load leaves the crowd as it was. Of two that load at once, the one chosen last stays. */
async function open(source: Source, name: string): Promise<void> {
  const turn = ++opened;
  try {
    const asset = await load(source);
    try {
      if (turn !== opened && crowd) {
        return;
      }
      const next = new DemoCrowd(asset);
      crowd?.dispose();
      crowd = next;
      failed = false;
    } finally {
      asset.dispose();
    }
    world.scene.add(crowd.horde);
    clips.replaceChildren(new Option('chase'), ...asset.clips.map((clip) => new Option(clip.name)));
    setText('name', `${name}, ${asset.levels[0].triangleCount} triangles`);
    if (turn === opened) {
      setText('problem', '');
    }
    applyControls();
  } catch (error) {
    if (turn === opened || !crowd) {
      setText('problem', (error as Error).message);
    }
    if (!crowd) {
      showStop('No character is loaded');
    }
  }
}

function listenForFiles(): void {
  const take = (file: File | undefined) => file && !controls.disabled && void open(file, file.name);
  chooser.addEventListener('change', () => {
    take(chooser.files?.[0]);
    chooser.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      take(type === 'drop' ? event.dataTransfer?.files[0] : undefined);
    });
  }
}

function tap(place: Vector2): void {
  if (!crowd) {
    return;
  }
  const raycaster = new Raycaster();
  raycaster.setFromCamera(place, world.camera);
  const hit = raycaster.intersectObject(crowd.horde).at(0);
  const point = hit?.point ?? raycaster.ray.intersectPlane(GROUND, new Vector3());
  if (hit?.instanceId) {
    crowd.reactToTap(hit.instanceId);
  }
  if (point) {
    crowd.runTo(point.x, point.z);
    setText('hint', `The goal is at ${Math.round(crowd.target.x)}, ${Math.round(crowd.target.z)}.`);
  }
}

async function runBenchmark(subject: DemoCrowd): Promise<string> {
  controls.disabled = canvas.inert = true;
  showStop('Measuring…');
  world.resetCamera();
  world.sun.castShadow = true;
  subject.horde.fullDetail = false;
  try {
    const lines = await benchmark(gpu, world, subject).catch((error: unknown) => [String(error)]);
    const heading = `Horde: ${element('name', HTMLElement).textContent}, ${canvas.width}×${canvas.height}`;
    result.value = lost ? 'The GPU was lost.' : [heading, gpu.name, navigator.userAgent, ...lines].join('\n');
    result.hidden = false;
    return result.value;
  } finally {
    controls.disabled = canvas.inert = false;
    clips.selectedIndex = 0;
    subject.reset();
    applyControls();
  }
}

/** Safari allows copying only during the click, so the clipboard is given a promise. A page on plain HTTP has none. */
async function copy(text: Promise<string>): Promise<void> {
  try {
    const blob = text.then((value) => new Blob([value], { type: 'text/plain' }));
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
    setText('hint', 'The result is copied.');
  } catch {
    await text;
    result.select();
    setText('hint', 'The browser did not allow copying. The result is below.');
  }
}

const meter = { since: 0, last: 0, frames: 0, script: 0 };

function frame(now: number): void {
  const began = performance.now();
  const seconds = Math.min(Math.max(now - meter.last, 0) / 1000, 0.1);
  meter.last = now;
  if (lost || failed || controls.disabled || !crowd) {
    Object.assign(meter, { since: now, frames: 0, script: 0 });
    return;
  }
  try {
    crowd.advance(seconds);
    world.draw(crowd.target);
  } catch (error) {
    failToDraw((error as Error).message);
    return;
  }
  meter.script += performance.now() - began;
  meter.frames++;
  if (now - meter.since >= METER_MILLISECONDS) {
    const milliseconds = (now - meter.since) / meter.frames;
    const { stats } = crowd.horde;
    const [drawn, sprites, steered] = [stats.drawn, stats.sprites, crowd.steered].map((each) =>
      each.toLocaleString('en'),
    );
    const script = (meter.script / meter.frames).toFixed(1);
    setText('frame', `${milliseconds.toFixed(1)} ms a frame · ${(1000 / milliseconds).toFixed(0)} fps`);
    setText('detail', `${drawn} drawn, ${sprites} as sprites · ${steered} steered · script ${script} ms`);
    Object.assign(meter, { since: now, frames: 0, script: 0 });
  }
}

setText('device', gpu.name);
readCount();
applyControls();
slider.addEventListener('input', () => {
  count = Math.round(Number((10 ** (slider.valueAsNumber / STEPS_PER_DECADE)).toPrecision(2)));
  applyControls();
});
slider.addEventListener('change', () => {
  address.searchParams.set('count', String(count));
  history.replaceState(null, '', address);
});
for (const control of [shadows, fullDetail]) {
  control.addEventListener('input', applyControls);
}
clips.addEventListener('change', () => crowd?.play(clips.selectedIndex > 0 ? clips.selectedIndex - 1 : undefined));
element('benchmark', HTMLButtonElement).addEventListener('click', () => crowd && void copy(runBenchmark(crowd)));
listenForFiles();
listenForTaps(canvas, tap);
void gpu.renderer.setAnimationLoop(frame);
await open('zombie.horde', 'zombie.horde');
