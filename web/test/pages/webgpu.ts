// The same scenes in a WebGPURenderer and a WebGLRenderer. Each case reports what it saw to webgpu.test.js.
import { load } from 'horde-crowd';
import { Horde, hordeCustom, hordePrevious, type HordeOptions } from 'horde-crowd/three/webgpu';
import { mix, mrt, output, positionLocal, vec2, vec3, vec4, velocity } from 'three/tsl';
import {
  ClippingGroup,
  DataUtils,
  MeshBasicNodeMaterial,
  MeshLambertMaterial,
  MeshLambertNodeMaterial,
  MeshNormalMaterial,
  type Node,
  type Object3D,
  Plane,
  PointLight,
  RenderTarget,
  SpotLight,
  Vector3,
  WebGPURenderer,
  HalfFloatType,
} from 'three/webgpu';
import { BaseStudio, type Comparison, loadPose, SIZE, Studio } from './studio.js';

export type Backend = 'webgpu' | 'webgl';
export type Form = 'vertices' | 'bones' | 'sprites';

class NodeStudio extends BaseStudio<WebGPURenderer> {
  readonly #copy = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true });

  static async open(backend: Backend): Promise<NodeStudio> {
    const renderer = await new WebGPURenderer({ forceWebGL: backend === 'webgl', alpha: false }).init();
    if ('isWebGPUBackend' in renderer.backend !== (backend === 'webgpu')) {
      throw new Error(`the browser did not give the ${backend} back end`);
    }
    return new NodeStudio(renderer);
  }

  /** three.js draws shadows once a frame, so each picture begins one. */
  override shoot(...subjects: Object3D[]): Uint8Array {
    (this.renderer as unknown as { _nodes: { nodeFrame: { update(): void } } })._nodes.nodeFrame.update();
    return super.shoot(...subjects);
  }

  read(): Uint8Array {
    this.#copy?.setTransform(1, 0, 0, -1, 0, SIZE);
    this.#copy?.drawImage(this.renderer.domElement, 0, 0);
    return new Uint8Array(this.#copy?.getImageData(0, 0, SIZE, SIZE).data ?? []);
  }
}

const classic = new Studio();
const studios = { webgpu: NodeStudio.open('webgpu'), webgl: NodeStudio.open('webgl') };
const white = new MeshLambertMaterial();
const zombie = load('zombie.horde');
const sprites = zombie.then((asset) => asset.makeSprites({ framesPerSecond: 2, budget: 2 << 20 }));
const dolls = { vertices: load('vertices.horde'), bones: load('bones.horde') };
const dollSprites = dolls.vertices.then((asset) => asset.makeSprites({ framesPerSecond: 2 }));
const lambert: HordeOptions = { createMaterial: (baked) => new MeshLambertMaterial(baked) };

/** The two renderers filter shadows differently. */
const TOLERANCE = 24;

function againstWebGl(studio: NodeStudio, ...subjects: Object3D[]): Comparison {
  classic.camera.position.copy(studio.camera.position);
  classic.camera.quaternion.copy(studio.camera.quaternion);
  return classic.compare(studio.shoot(...subjects), classic.shoot(...subjects), TOLERANCE);
}

async function walker(): Promise<Horde> {
  const horde = new Horde(await zombie);
  horde.material = white;
  horde.quality = 1000;
  horde.crowd.spawn({ clip: 'walk' });
  horde.crowd.advance(0.41);
  return horde;
}

async function dollCrowd(form: Form, options = lambert): Promise<Horde> {
  const asset = await dolls[form === 'bones' ? 'bones' : 'vertices'];
  const horde = new Horde(asset, { sprites: form === 'sprites' ? await dollSprites : undefined, ...options });
  horde.quality = form === 'sprites' ? 0.001 : 1000;
  return horde;
}

async function field(): Promise<Horde> {
  const horde = new Horde(await zombie, { sprites: await sprites, ...lambert });
  const spawns = Array.from({ length: 400 }, (_, at) => ({ x: (at % 20) * 2.5 - 25, z: at / 8 - 25, yaw: at }));
  horde.crowd.spawnMany(spawns, { clip: 'walk', tint: [2, 1, 1] });
  horde.quality = 2;
  horde.shadowFloor = 0;
  return horde;
}

async function open(backend: Backend, ...place: number[]): Promise<NodeStudio> {
  const studio = await studios[backend];
  studio.stand(...place);
  return studio;
}

/** What a renderer throws, on a device with no optional features. */
async function errorFrom(subject: Object3D): Promise<string> {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  const renderer = await new WebGPURenderer({ device }).init();
  try {
    renderer.render(subject, classic.camera.clone());
  } catch (error) {
    return String(error);
  }
  return 'no error';
}

const cases = {
  /** With a material of each kind, against an ordinary mesh of what `horde pose` wrote. */
  async pose(backend: Backend) {
    const [studio, horde] = [await open(backend), await walker()];
    const native = studio.shoot(await loadPose('zombie.obj', white));
    const plain = studio.compare(studio.shoot(horde), native);
    horde.material = new MeshLambertNodeMaterial();
    const node = studio.compare(studio.shoot(horde), native);
    horde.crowd.advance(0.2);
    return { plain, node, later: studio.compare(studio.shoot(horde), native) };
  },

  /** Then its table grows, and its list with it, and one more stands in front. */
  async levels(backend: Backend) {
    const [studio, horde] = [await open(backend, 0, 9, 30), await field()];
    const first = againstWebGl(studio, horde);
    const stats = { ...horde.stats };
    horde.crowd.spawnMany(
      Float32Array.from({ length: 5 * 5000 }, (_, at) => [at / 50 - 250, 0, -300 - (at % 70), 0, 0][at % 5]),
    );
    horde.crowd.spawn({ y: 5, z: 21 });
    const grown = againstWebGl(studio, horde);
    const before = horde.stats.uploadBytes;
    studio.shoot(horde);
    return { first, grown, stats, resent: horde.stats.uploadBytes - before };
  },

  /** One doll has every kind of look, one is tinted, and one is hidden. Each form adds what the others lack. */
  async variety(backend: Backend, form: Form) {
    const [studio, horde] = [await open(backend, 1.3, 2.7, 15), await dollCrowd(form)];
    const dyes = [
      [0, 0, 1],
      [1, 0, 1],
    ];
    const spawns = [
      { pieces: ['hat'], variant: 'cold', dyes },
      { x: 2, y: 1, tint: [0.3, 1, 1] },
      { x: -2, layers: 0 },
    ];
    const [, tinted] = horde.crowd.spawnMany(spawns, { clip: 'stand' });
    if (form === 'vertices') {
      horde.crowd.set(tinted, 'scale', [-1, 0.7, 1]);
    } else if (form === 'bones') {
      horde.crowd.play(tinted, 'lean', { mask: 'upper' });
    } else {
      const { crowd } = await dollCrowd('bones');
      crowd.attach(crowd.spawn({ x: -3 }), 'hand', horde.crowd, tinted);
    }
    return { comparison: againstWebGl(studio, horde), ...horde.stats };
  },

  /** Three share a material and so a program, and two of them an asset. Then the first goes, and then all of another's. */
  async several() {
    const studio = await open('webgpu', 0, 2, 7);
    const hordes = [await walker(), await walker(), await dollCrowd('vertices')];
    hordes[1].crowd.advance(0.3);
    hordes[2].crowd.spawn();
    hordes.forEach((horde, index) => {
      horde.material = white;
      horde.position.x = 1.4 * (index - 1);
    });
    const all = againstWebGl(studio, ...hordes);
    hordes[0].dispose();
    await Promise.resolve();
    const rest = againstWebGl(studio, ...hordes);
    hordes[1].crowd.removeMany(hordes[1].crowd.list());
    hordes[1].crowd.trim();
    return [all, rest, againstWebGl(studio, ...hordes)];
  },

  /** Unlit, cut out, emissive and bumpy, in compressed textures too. */
  async materials() {
    const studio = await open('webgpu');
    const hordes = [new Horde(await load('signs.horde')), new Horde(await load('card.horde'))];
    return hordes.map((horde) => {
      horde.crowd.spawn();
      return againstWebGl(studio, horde);
    });
  },

  /** A Horde against an ordinary mesh, in other lights, under an override, as a wireframe, and clipped. */
  async likeMesh() {
    const studio = await NodeStudio.open('webgpu');
    const subjects = [await walker(), await loadPose('zombie.obj', white)];
    const compare = (shoot = (subject: Object3D) => studio.shoot(subject)) =>
      studio.compare(shoot(subjects[0]), shoot(subjects[1]));
    studio.scene.overrideMaterial = new MeshNormalMaterial();
    const override = compare();
    studio.scene.overrideMaterial = null;
    const [point, spot] = [new PointLight(0xff0000, 40), new SpotLight(0x00ff00, 40)];
    point.position.set(-2, 2, 2);
    spot.position.set(2, 3, 0);
    for (const light of [point, spot]) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(128);
      studio.scene.add(light);
    }
    const lit = compare();
    const group = new ClippingGroup();
    group.clippingPlanes = [new Plane(new Vector3(0, -1, 0), 1.2)];
    subjects.forEach((subject) => (subject.material = new MeshBasicNodeMaterial({ wireframe: true })));
    return [override, lit, compare((subject) => studio.shoot(group.clear().add(subject)))];
  },

  /** The first custom number discards, the second turns blue, and the third lifts; against a crowd that is so. */
  async effects() {
    const studio = await open('webgpu', 0, 2, 13);
    const results = [];
    for (const form of ['vertices', 'sprites'] as const) {
      const horde = await dollCrowd(form, {
        createMaterial: (baked) => {
          const material = new MeshLambertNodeMaterial(baked);
          material.maskNode = hordeCustom.x.lessThan(1);
          material.positionNode = positionLocal.add(vec3(0, hordeCustom.y, 0));
          material.outputNode = mix(output, vec4(0, 0, 0, 1), hordeCustom.z);
          return material;
        },
      });
      horde.crowd.spawnMany([
        { x: -2, custom: [1, 0, 0, 0] },
        { custom: [0, 0.5, 0, 0] },
        { x: 2, custom: [0, 0, 1, 0] },
      ]);
      const expected = await dollCrowd(form);
      expected.crowd.spawnMany([{ y: 0.5 }, { x: 2, tint: [0, 0, 0] }]);
      results.push({ comparison: studio.compare(studio.shoot(horde), studio.shoot(expected)), ...horde.stats });
    }
    return results;
  },

  /** three.js's `velocity` at a doll that has jumped by 1, and how far `hordePrevious` says that it has come. */
  async motion() {
    const studio = await open('webgpu', 0, 0.9, 10);
    const horde = await dollCrowd('vertices', { history: true });
    const material = new MeshBasicNodeMaterial();
    material.outputNode = vec4(positionLocal.sub(hordePrevious), 1);
    horde.material = material;
    const id = horde.crowd.spawn({ clip: 'stand', x: -1 });
    const target = new RenderTarget(SIZE, SIZE, { count: 2, type: HalfFloatType });
    target.textures.forEach((texture, index) => (texture.name = ['output', 'velocity'][index]));
    studio.renderer.setRenderTarget(target);
    studio.renderer.setMRT(mrt({ output, velocity: vec2(velocity as unknown as Node<'vec2'>) }));
    studio.shoot(horde);
    horde.crowd.advance(1);
    horde.crowd.set(id, 'position', [0, 0, 0]);
    studio.shoot(horde);
    studio.renderer.setMRT(null);
    studio.renderer.setRenderTarget(null);
    const read = async (index: number) =>
      DataUtils.fromHalfFloat(
        (await studio.renderer.readRenderTargetPixelsAsync(target, SIZE / 2, SIZE / 2, 1, 1, index))[0],
      );
    return {
      moved: await read(0),
      velocity: await read(1),
      expected: new Vector3(1, 0.9, 0.1).project(studio.camera).x,
    };
  },

  /** Programs after `compileAsync` and after a picture, and the textures that are left after the Horde. */
  async lifetime() {
    const [studio, horde] = [await NodeStudio.open('webgpu'), await field()];
    const { info, shadowMap } = studio.renderer;
    const { device } = studio.renderer.backend as unknown as { device: GPUDevice };
    const [create, live] = [device.createTexture.bind(device), new Set<GPUTexture>()];
    device.createTexture = (descriptor) => {
      const texture = create(descriptor);
      const destroy = texture.destroy.bind(texture);
      texture.destroy = () => {
        live.delete(texture);
        destroy();
      };
      if (descriptor.label === 'Horde') {
        live.add(texture);
      }
      return texture;
    };
    shadowMap.enabled = false;
    horde.receiveShadow = true;
    studio.stand(0, 9, 30);
    studio.shoot();
    const programs = [info.memory.programs];
    await studio.renderer.compileAsync(studio.scene.add(horde), studio.camera);
    programs.push(info.memory.programs);
    studio.shoot(horde);
    programs.push(info.memory.programs);
    horde.crowd.setAsset(await zombie);
    const swapped = studio.shoot(horde);
    const inUse = live.size;
    horde.dispose();
    await Promise.resolve();
    const gone = studio.shoot(horde);
    return {
      programs,
      inUse,
      leaked: live.size,
      swapped: studio.compare(swapped, swapped).subject,
      gone: studio.compare(gone, gone).subject,
    };
  },

  /** A second renderer takes over from one whose device has gone. */
  async deviceLoss() {
    const [lost, horde] = [await NodeStudio.open('webgpu'), await walker()];
    const before = lost.shoot(horde);
    (lost.renderer.backend as unknown as { device: GPUDevice }).device.destroy();
    horde.crowd.spawn({ z: 100 });
    lost.renderer.render(lost.scene.add(horde), lost.camera);
    // What three.js does on any loss but a `destroy`. Reading it then shows that the Horde still has that renderer.
    let reads = 0;
    Object.defineProperty(lost.renderer, '_isDeviceLost', { get: () => ++reads > 0 });
    const studio = await open('webgpu');
    const comparison = studio.compare(before, studio.shoot(horde));
    const readsBefore = reads;
    horde.dispose();
    return { comparison, kept: reads > readsBefore };
  },

  withoutCompression: async () => errorFrom(new Horde(await load('card.horde'))),

  async errorFromBundle(name: string) {
    for (const mark of ['__THREE__', '__THREE_NODES__']) {
      Reflect.deleteProperty(globalThis, mark); // or the other bundle's three.js warns of this one
    }
    const other = (await import(new URL(name, location.href).href)) as { load: typeof load; Horde: typeof Horde };
    return errorFrom(new other.Horde(await other.load('signs.horde')));
  },
};

declare global {
  var webgpu: typeof cases;
}
globalThis.webgpu = cases;
