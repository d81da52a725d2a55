// The demo's controls and its meter. Names from files reach the page only as text.
import { load, type Source } from 'horde-crowd';
import { Raycaster, Vector2 } from 'three';
import { DemoCrowd } from './crowd.js';
import { createWorld } from './world.js';

const STEPS_PER_DECADE = 10;
const METER_MILLISECONDS = 500;
const TAP_PIXELS = 8;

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

addEventListener('error', ({ message }) => {
  setText('problem', message);
});

const canvas = element('view', HTMLCanvasElement);
const slider = element('count', HTMLInputElement);
const clips = element('clip', HTMLSelectElement);
const shadows = element('shadows', HTMLInputElement);
const fullDetail = element('full-detail', HTMLInputElement);
const chooser = element('file', HTMLInputElement);
const world = createWorld(canvas);
let crowd: DemoCrowd | undefined;

function applyControls(): void {
  const count = Math.round(Number((10 ** (slider.valueAsNumber / STEPS_PER_DECADE)).toPrecision(2)));
  setText('count-text', count.toLocaleString('en'));
  world.sun.castShadow = shadows.checked;
  if (crowd) {
    crowd.resize(count);
    crowd.horde.fullDetail = fullDetail.checked;
  }
}

/** A file that does not load leaves the crowd as it was. */
async function open(source: Source, name: string): Promise<void> {
  try {
    const asset = await load(source);
    const next = new DemoCrowd(asset);
    asset.dispose();
    crowd?.horde.removeFromParent().dispose();
    crowd = next;
    world.scene.add(crowd.horde);
    clips.replaceChildren(new Option('mixed'), ...asset.clips.map((clip) => new Option(clip.name)));
    setText('name', `${name}, ${asset.levels[0].triangleCount} triangles`);
    setText('problem', '');
    applyControls();
  } catch (error) {
    setText('problem', (error as Error).message);
  }
}

function listenForFiles(): void {
  const take = (file: File | undefined) => file && void open(file, file.name);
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

function listenForTaps(): void {
  const pressed = new Vector2();
  canvas.addEventListener('pointerdown', ({ clientX, clientY }) => pressed.set(clientX, clientY));
  canvas.addEventListener('pointerup', ({ clientX, clientY }) => {
    if (crowd && Math.hypot(clientX - pressed.x, clientY - pressed.y) < TAP_PIXELS) {
      const raycaster = new Raycaster();
      raycaster.setFromCamera(
        new Vector2((clientX / innerWidth) * 2 - 1, 1 - (clientY / innerHeight) * 2),
        world.camera,
      );
      const id = raycaster.intersectObject(crowd.horde).at(0)?.instanceId;
      if (id) {
        crowd.reactToTap(id);
      }
    }
  });
}

const meter = { since: 0, last: 0, frames: 0, script: 0 };

function frame(now: number): void {
  const began = performance.now();
  crowd?.advance(Math.min(Math.max(now - meter.last, 0) / 1000, 0.1));
  world.draw();
  meter.script += performance.now() - began;
  meter.frames++;
  meter.last = now;
  if (now - meter.since >= METER_MILLISECONDS && crowd) {
    const milliseconds = (now - meter.since) / meter.frames;
    const { drawn, sprites } = crowd.horde.stats;
    const script = (meter.script / meter.frames).toFixed(2);
    setText('frame', `${milliseconds.toFixed(1)} ms a frame · ${(1000 / milliseconds).toFixed(0)} fps`);
    setText(
      'detail',
      `${drawn.toLocaleString('en')} drawn, ${sprites.toLocaleString('en')} as sprites · script ${script} ms`,
    );
    Object.assign(meter, { since: now, frames: 0, script: 0 });
  }
}

const gl = world.renderer.getContext();
setText(
  'device',
  gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) as string,
);
slider.valueAsNumber = Math.log10(Number(new URLSearchParams(location.search).get('count')) || 5000) * STEPS_PER_DECADE;
for (const control of [slider, shadows, fullDetail]) {
  control.addEventListener('input', applyControls);
}
clips.addEventListener('change', () => crowd?.play(clips.selectedIndex > 0 ? clips.selectedIndex - 1 : undefined));
listenForFiles();
listenForTaps();
world.renderer.setAnimationLoop(frame);
await open('zombie.horde', 'zombie.horde');
