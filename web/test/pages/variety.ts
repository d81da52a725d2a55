// Dolls (see doll.js) before a white wall. Each case reports the colours that it saw to variety.test.js.
import { load } from 'horde-crowd';
import { Horde, type HordeOptions } from 'horde-crowd/three';
import {
  AmbientLight,
  DirectionalLight,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshLambertMaterial,
  OrthographicCamera,
  PlaneGeometry,
  Raycaster,
  Scene,
  ShaderMaterial,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';

export type Form = 'vertices' | 'bones' | 'sprites';

const SIZE = 192;
/** How far to the right a shadow falls on the wall. */
const SHADOW = 4;
const PLACES = { legs: [0, 0.4], torso: [0, 1.15], hat: [0, 1.8], left: [-0.85, 1.15], right: [-0.55, 1.15] };
/** By a bit for each of red, green and blue. */
const NAMES = ['shadow', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'wall'];

const renderer = new WebGLRenderer();
const camera = new OrthographicCamera(-4, 4, 4, -4, 1, 100);
const sun = new DirectionalLight(0xffffff, 3);
const wall = new Mesh(new PlaneGeometry(40, 40).translate(0, 0, -40), new MeshLambertMaterial());
const scene = new Scene().add(sun, new AmbientLight(0xffffff, 0.1), wall);
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = sun.castShadow = wall.receiveShadow = true;
camera.position.set(2, 1, 10);
sun.position.set(-1, 0, 10);
sun.shadow.mapSize.setScalar(192);

const assets = { vertices: load('vertices.horde'), bones: load('bones.horde') };
const sprites = assets.vertices.then((asset) => asset.makeSprites({ framesPerSecond: 4 }));

async function dolls(form: Form, options: HordeOptions = {}): Promise<Horde> {
  const horde = new Horde(await assets[form === 'bones' ? 'bones' : 'vertices'], {
    sprites: form === 'sprites' ? await sprites : undefined,
    createMaterial: (baked) => new MeshLambertMaterial(baked),
    ...options,
  });
  horde.quality = form === 'sprites' ? 0.001 : 1000;
  horde.castShadow = true;
  return horde;
}

function shoot(...hordes: Horde[]): void {
  renderer.render(scene.add(...hordes), camera);
  scene.remove(...hordes);
  for (const { stats, crowd } of hordes) {
    if (stats.sprites !== (crowd.sprites ? stats.drawn : 0)) {
      throw new Error(`${stats.sprites} of ${stats.drawn} are sprites`);
    }
  }
}

function onScreen(x: number, y: number): Vector2 {
  const point = new Vector3(x, y, 0).project(camera);
  return new Vector2(point.x, point.y);
}

function colorAt(x: number, y: number): string {
  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  const at = onScreen(x, y)
    .addScalar(1)
    .multiplyScalar(SIZE / 2)
    .floor();
  gl.readPixels(at.x, at.y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return NAMES[[0, 1, 2].reduce((bits, channel) => bits | (Number(pixel[channel] > 150) << channel), 0)];
}

/** What is at a point, and where its shadow would fall. */
function look(x: number, y: number): string {
  return `${colorAt(x, y)}, ${colorAt(x + SHADOW, y)}`;
}

function parts(dx = 0, dy = 0): string[] {
  return Object.values(PLACES).map(([x, y]) => look(x + dx, y + dy));
}

/** Discards an instance whose first custom number is 1, and turns one blue by its second. */
function withEffects<Kind extends Material>(material: Kind): Kind {
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      '#include <alphatest_fragment>',
      `if (horde_custom.x == 1.0) discard;
      diffuseColor.rgb = mix(diffuseColor.rgb, vec3(0.0, 0.0, 1.0), horde_custom.y);`,
    );
  };
  return material;
}

const cases = {
  async looks(form: Form) {
    const horde = await dolls(form);
    const id = horde.crowd.spawn();
    shoot(horde);
    const plain = parts();
    const dyes = [
      [0, 0, 1],
      [1, 0, 1],
    ];
    horde.crowd.spawn({ y: -2.5, pieces: ['hat'], variant: 'cold', dyes });
    shoot(horde);
    const [neighbour, dressed] = [parts(), parts(0, -2.5)];
    horde.crowd.set(id, 'dyes', [[1, 1, 1]]);
    horde.crowd.set(id, 'tint', [0, 1, 1]);
    shoot(horde);
    return { plain, neighbour, dressed, tinted: look(0, 1.15) };
  },

  /** The legs step on, and the torso lies beside them; then it turns its back, with the banner on the right. */
  async masks(form: Form) {
    const horde = await dolls(form);
    const id = horde.crowd.spawn({ clip: 'step', x: -0.5 });
    const places = () => [look(0, 0.2), look(0.55, 0.65), look(0.15, 1.35), look(0.85, 1.3)];
    horde.crowd.advance(0.5);
    shoot(horde);
    const upright = places();
    horde.crowd.play(id, 'lean', { mask: 'upper' });
    shoot(horde);
    const leaning = places();
    horde.crowd.stopMask(id);
    horde.crowd.set(id, 'aim', [Math.PI, 0]);
    shoot(horde);
    return { upright, leaning, turned: places() };
  },

  /** A doll stands on another's hand. Only the parent's crowd is touched between pictures. */
  async attachments(form: Form) {
    const [parents, children] = [await dolls('bones'), await dolls(form)];
    const [id, child] = [parents.crowd.spawn({ clip: 'step', x: -1 }), children.crowd.spawn({ x: 500 })];
    const seen = (x: number, y: number) => {
      shoot(parents, children);
      return look(x, y);
    };
    parents.crowd.attach(id, 'hand', children.crowd, child);
    const held = seen(-0.1, 2.35);
    parents.crowd.advance(0.9);
    const carried = [seen(0.8, 2.35), look(-0.95, 2.35)];
    parents.crowd.set(id, 'layers', 0);
    const hidden = seen(0.8, 2.35);
    parents.crowd.set(id, 'layers', 1);
    parents.crowd.set(id, 'position', [-1, -3, 0]);
    const moved = seen(0.8, -0.65);
    // It comes from behind on half a circle, with no time for its clip to move on.
    parents.crowd.setClipSpeed('step', 0);
    parents.crowd.set(id, 'motion', [-21, -3, 0, Math.PI, 0, 0, -10 * Math.PI, -Math.PI]);
    const away = seen(0.8, -0.65);
    parents.crowd.advance(1);
    const steered = [away, seen(0.8, -0.65)];
    parents.crowd.dispose();
    const orphan = { seen: seen(0.8, -0.65), attached: children.crowd.getAttachment(child) !== undefined };
    parents.dispose();
    return { held, carried, hidden, moved, steered, orphan };
  },

  /** For each pair of a Horde's and a camera's layers: which of three dolls are drawn, picked and selected. */
  async layers(form: Form) {
    const horde = await dolls(form);
    const heights = [2.5, 0, -2.5];
    const ids = horde.crowd.spawnMany([1, 0, 1 << 31].map((layers, index) => ({ y: heights[index], layers })));
    const raycaster = new Raycaster();
    for (const each of scene.children) {
      each.layers.enableAll();
    }
    const results = [
      [1, 1],
      [1, 1 << 31],
      [1, -1],
      [4, 4],
      [4, 1],
    ].map(([own, seen]) => {
      horde.layers.mask = own;
      camera.layers.mask = raycaster.layers.mask = seen;
      shoot(horde);
      const selected = horde.select(camera, new Vector2(-1, 1), new Vector2(1, -1));
      return heights.map((y, index) => {
        raycaster.setFromCamera(onScreen(0, y + 0.4), camera);
        return [look(0, y + 0.4), raycaster.intersectObject(horde).length, Number(selected.includes(ids[index]))].join(
          ', ',
        );
      });
    });
    camera.layers.set(0);
    return results;
  },

  async selection() {
    const horde = await dolls('vertices');
    horde.position.set(1, 0, 0);
    horde.scale.setScalar(0.5);
    const ids = horde.crowd.spawnMany([{ x: 0 }, { x: 2, y: 2 }, { x: 4, y: -2 }]);
    const select = (...values: [Vector2, Vector2, { touching: boolean }?]) =>
      horde
        .select(camera, ...values)
        .map((id) => ids.indexOf(id))
        .sort();
    const [from, to] = [onScreen(3.5, 0.2), onScreen(0.5, -1.5)];
    const above = [onScreen(0.5, 0.3), onScreen(1.5, 0.6)] as const;
    return [select(from, to), select(...above), select(...above, { touching: true })];
  },

  async effects(form: Form) {
    const horde = await dolls(form);
    horde.materials.forEach(withEffects);
    horde.customDepthMaterial = withEffects(new MeshDepthMaterial());
    horde.crowd.spawnMany([{ y: 2.5, custom: [1, 0, 0, 0] }, { custom: [0, 1, 0, 0] }, { y: -2.5 }]);
    shoot(horde);
    return [2.9, 0.4, -2.1].map((y) => look(0, y));
  },

  /** Red where it has moved right by 1, green where it has not moved, and blue from a custom number. */
  async motion(form: Form, history: boolean) {
    const horde = await dolls(form, { history });
    horde.material = new ShaderMaterial({
      vertexShader: `varying vec3 paint;
        void main() {
          float moved = position.x - horde_previous.x;
          paint = vec3(abs(moved - 1.0) < 0.01, abs(moved) < 0.01, horde_custom.w);
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }`,
      fragmentShader: 'varying vec3 paint; void main() { gl_FragColor = vec4(paint, 1.0); }',
    });
    const [id] = horde.crowd.spawnMany([{ x: -1 }, { x: -1, y: -2.5, velocity: [1, 0, 0], custom: [0, 0, 0, 1] }], {
      clip: 'stand',
    });
    shoot(horde);
    horde.crowd.advance(1);
    horde.crowd.set(id, 'position', [0, 0, 0]);
    shoot(horde);
    return [colorAt(0, 0.4), colorAt(0, -2.1)];
  },

  /** The features in a crowd's programs, and whether `compile` makes those that a picture then needs. */
  async programs() {
    const own = new WebGLRenderer();
    const horde = await dolls('vertices');
    const id = horde.crowd.spawn({ pieces: ['hat'] });
    const stage = new Scene().add(horde);
    const gl = own.getContext();
    const compile = () => {
      own.compile(stage, camera);
      const compiled = own.info.programs?.length;
      own.render(stage, camera);
      const sources = own.info.programs?.map(({ vertexShader }) => gl.getShaderSource(vertexShader) ?? '') ?? [];
      const bits = sources.map((source) => Number(/#define HORDE_SHADER (\d+)/.exec(source)?.[1]));
      return { complete: compiled === bits.length, bits: bits.reduce((all, each) => all | each) };
    };
    const plain = compile();
    horde.crowd.play(id, 'lean', { mask: 'upper' });
    return { plain, masked: compile() };
  },

  /** One doll's shadow falls into the picture from outside, and another's falls outside. */
  async shadowFloor() {
    const horde = await dolls('vertices');
    horde.crowd.spawnMany([{ x: -4 }, { x: 13 }]);
    sun.position.y = 0.02;
    sun.shadow.camera.right = 14;
    sun.shadow.camera.updateProjectionMatrix();
    const results = [undefined, -0.1].map((floor) => {
      horde.shadowFloor = floor;
      shoot(horde);
      return { color: colorAt(0, 0.4), triangles: renderer.info.render.triangles };
    });
    sun.position.y = 0;
    sun.shadow.camera.right = 5;
    sun.shadow.camera.updateProjectionMatrix();
    return results;
  },
};

declare global {
  var variety: typeof cases;
}
globalThis.variety = cases;
