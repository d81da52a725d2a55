// The adapter as a user has it. Each case draws, and reports what it saw to package.test.js.
import { type Asset, type Id, load } from 'horde-crowd';
import { Horde } from 'horde-crowd/three';
import {
  BackSide,
  Box3,
  BufferGeometry,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshNormalMaterial,
  PointLight,
  Raycaster,
  SpotLight,
  ShaderMaterial,
  Vector2,
  Vector3,
  type WebGLProgramParametersWithUniforms,
  WebGLRenderer,
} from 'three';
import { OutlineEffect } from 'three/addons/effects/OutlineEffect.js';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type Comparison, loadPose, Studio } from './studio.js';

const studio = new Studio();
const white = new MeshLambertMaterial();
const zombie = load('vertices.horde');
const sprites = zombie.then((asset) => asset.makeSprites({ framesPerSecond: 4, budget: 4 << 20 }));

function walker(asset: Asset, x = 0): Horde {
  const horde = new Horde(asset);
  horde.material = white;
  horde.quality = 1000;
  horde.crowd.spawn({ clip: 'walk', x });
  horde.crowd.advance(0.41);
  return horde;
}

function grid(horde: Horde, side: number, spacing: number): Id[] {
  const place = (index: number) => (index - side / 2) * spacing;
  const spawns = Array.from({ length: side * side }, (_, index) => ({
    x: place(index % side),
    z: place(Math.floor(index / side)),
    yaw: index,
  }));
  return horde.crowd.spawnMany(spawns, { clip: 'walk', tint: [2, 1, 1] });
}

/** An ordinary mesh where the runtime says that an instance is. */
async function twin(horde: Horde, id: Id, material: Material): Promise<Mesh> {
  const faces = (await (await fetch('vertices.obj')).text()).split('\n').filter((line) => line.startsWith('f '));
  const drawn = faces.flatMap((line) =>
    line
      .split(' ')
      .slice(1)
      .map((corner) => parseInt(corner) - 1),
  );
  const geometry = new BufferGeometry().setIndex(
    drawn.map((vertex) => horde.geometry.attributes.horde_animated.getX(vertex)),
  );
  geometry.setAttribute('position', new Float32BufferAttribute(horde.crowd.pose(id), 3));
  const mesh = new Mesh(geometry, material);
  mesh.applyMatrix4(horde.matrixWorld);
  mesh.updateMatrixWorld();
  return mesh;
}

/** Counts the textures and buffers that are made and not deleted from now on. */
function countObjects(gl: WebGL2RenderingContext): Set<unknown> {
  const live = new Set<unknown>();
  for (const kind of ['Texture', 'Buffer'] as const) {
    const [create, remove] = [gl[`create${kind}`].bind(gl), gl[`delete${kind}`].bind(gl)];
    gl[`create${kind}`] = () => [...live.add(create())].at(-1) as object;
    gl[`delete${kind}`] = (object) => {
      live.delete(object);
      remove(object);
    };
  }
  return live;
}

/** Runs the same steps on a Horde and on an ordinary mesh of the same pose, and compares the pictures that they take. */
async function likeMesh(steps: (subject: Mesh) => Uint8Array[]): Promise<Comparison[]> {
  const horde = walker(await zombie);
  horde.crowd.setAsset(await zombie, await sprites);
  const mesh = await loadPose('vertices.obj', white);
  mesh.geometry.addGroup(0, Infinity, 0);
  const [drawn, expected] = [horde, mesh].map((subject) => {
    subject.material = [new MeshLambertMaterial({ color: 0xc08040 })];
    return steps(subject);
  });
  return drawn.map((picture, index) => studio.compare(picture, expected[index]));
}

function materialsOf(subject: Mesh): MeshLambertMaterial[] {
  return subject.material as MeshLambertMaterial[];
}

/** A crowd that reaches from mesh levels to sprites, for a camera that stands at (0, 9, 30). */
async function deepCrowd(material: Material): Promise<Horde> {
  const horde = new Horde(await zombie, { sprites: await sprites });
  horde.material = material;
  horde.quality = 4;
  grid(horde, 20, 2.5);
  return horde;
}

const cases = {
  async nativePose(store: string) {
    const horde = walker(await load(`${store}.horde`));
    const native = studio.shoot(await loadPose(`${store}.obj`, white));
    const then = studio.compare(studio.shoot(horde), native);
    horde.crowd.advance(0.2);
    return { store: horde.crowd.asset.store, then, later: studio.compare(studio.shoot(horde), native) };
  },

  /** The triangles drawn on a canvas that has its size already, before and after three.js is told of it. */
  async unsized() {
    const [renderer, horde] = [new WebGLRenderer(), walker(await zombie)];
    horde.quality = 1;
    const count = () => {
      renderer.render(horde, studio.camera);
      return renderer.info.render.triangles;
    };
    const before = count();
    renderer.setSize(renderer.domElement.width, renderer.domElement.height);
    const after = count();
    horde.dispose();
    renderer.dispose();
    return { before, after };
  },

  /** Three clips at once, on the move, mirrored, in a Horde that has a transform of its own. */
  async blend(store: string) {
    const horde = new Horde(await load(`${store}.horde`));
    const { crowd } = horde;
    const flat = new MeshLambertMaterial({ flatShading: true });
    horde.material = flat;
    horde.fullDetail = true;
    horde.position.set(2, 0, 0);
    horde.rotation.y = 0.4;
    horde.scale.setScalar(2);
    const id = crowd.spawn({ clip: 'run', x: -1.3, z: -0.3, velocity: [1, 0, 0], scale: [-0.6, 0.5, 0.5] });
    for (const clip of ['attack', 'die']) {
      studio.shoot(horde);
      crowd.play(id, clip, { fade: 0.5, phase: 0.3 });
      crowd.advance(0.2);
    }
    studio.sun.castShadow = false;
    const picture = studio.shoot(horde);
    const mesh = await twin(horde, id, new MeshLambertMaterial({ flatShading: true, side: DoubleSide }));
    const comparison = studio.compare(picture, studio.shoot(mesh));
    studio.sun.castShadow = true;
    const raycaster = new Raycaster();
    const hits = [-0.2, -0.1, 0, 0.1, 0.2, 0.9].map((y) => {
      raycaster.setFromCamera(new Vector2(0, y), studio.camera);
      const hit = raycaster.intersectObject(horde).at(0);
      return {
        isIt: hit?.instanceId === id,
        distance: hit?.distance,
        expected: raycaster.intersectObject(mesh).at(0)?.distance,
      };
    });
    return { comparison, hits };
  },

  async materials() {
    const horde = new Horde(await load('signs.horde'));
    horde.crowd.spawn();
    // A one-sided sign counts as cloth, which would cast a shadow that three.js's own does not.
    horde.materials.forEach((each) => (each.shadowSide = each.side === DoubleSide ? null : BackSide));
    const { scene } = await new GLTFLoader().loadAsync('signs.gltf');
    return studio.compare(studio.shoot(horde), studio.shoot(scene));
  },

  async overrides() {
    const horde = walker(await zombie);
    const mesh = await loadPose('vertices.obj', white);
    studio.scene.overrideMaterial = new MeshNormalMaterial();
    const override = studio.compare(studio.shoot(horde), studio.shoot(mesh));
    studio.scene.overrideMaterial = null;
    mesh.material = new MeshLambertMaterial({ color: 0xff0000, wireframe: true });
    horde.material = new MeshLambertMaterial({ wireframe: true });
    horde.crowd.set(horde.crowd.list()[0], 'tint', [1, 0, 0]);
    return { override, tintedWireframe: studio.compare(studio.shoot(horde), studio.shoot(mesh)) };
  },

  swapMaterial: () =>
    likeMesh((subject) => {
      const saved = subject.material;
      subject.material = new MeshLambertMaterial({ color: 0 });
      const swapped = studio.shoot(subject);
      subject.material = saved;
      const restored = studio.shoot(subject);
      const [first] = materialsOf(subject);
      materialsOf(subject)[0] = white;
      const entrySwapped = studio.shoot(subject);
      materialsOf(subject)[0] = first;
      return [swapped, restored, entrySwapped, studio.shoot(subject)];
    }),

  editMaterial: () =>
    likeMesh((subject) => {
      const before = studio.shoot(subject);
      for (const material of materialsOf(subject)) {
        material.color.multiplyScalar(0.5);
        material.flatShading = !material.flatShading;
        const inner = material.onBeforeCompile.bind(undefined);
        material.onBeforeCompile = (shader, renderer) => {
          inner(shader, renderer);
          shader.fragmentShader = shader.fragmentShader.replace('vec4( diffuse,', 'vec4( diffuse.bgr,');
        };
        material.needsUpdate = true;
      }
      return [before, studio.shoot(subject)];
    }),

  /** An edit through `material` reaches `materials`, and can be undone there. */
  async editBothWays() {
    const material = new MeshLambertMaterial();
    const horde = await deepCrowd(material);
    let disposals = 0;
    material.addEventListener('dispose', () => disposals++);
    const before = studio.shoot(horde);
    materialsOf(horde).forEach((each) => (each.visible = false));
    const hidden = { visible: material.visible, ...studio.compare(studio.shoot(horde), studio.shoot()) };
    horde.materials.forEach((each) => (each.visible = true));
    materialsOf(horde)[0].dispose();
    return { hidden, disposals, shown: studio.compare(before, studio.shoot(horde)) };
  },

  materialCallback: () =>
    likeMesh((subject) => {
      const [own, override] = [0xffffff, 0x00ff00].map((color) => {
        const material = new MeshLambertMaterial({ color: 0 });
        material.onBeforeRender = () => material.color.set(color);
        return material;
      });
      subject.material = own;
      const first = studio.shoot(subject);
      studio.ground.material.allowOverride = false;
      studio.scene.overrideMaterial = override;
      const overridden = studio.shoot(subject);
      studio.scene.overrideMaterial = null;
      studio.ground.material.allowOverride = true;
      return [first, overridden];
    }),

  /** A translucent material shows whether anything is drawn twice. */
  objectCallbacks: () =>
    likeMesh((subject) => {
      const material = new MeshLambertMaterial({ transparent: true, opacity: 0.4, depthTest: false });
      subject.material = material;
      const inner = subject.onAfterRender.bind(subject);
      subject.onAfterRender = (...values) => {
        inner(...values);
        material.color.set(0xff0000);
      };
      const wrapped = studio.shoot(subject);
      subject.onBeforeRender = subject.onAfterRender = subject.onBeforeShadow = subject.onAfterShadow = () => undefined;
      return [wrapped, studio.shoot(subject)];
    }),

  replacedUniform: () =>
    likeMesh((subject) => {
      const material = new ShaderMaterial({
        uniforms: { paint: { value: new Color(1, 0, 0) } },
        fragmentShader: 'uniform vec3 paint; void main() { gl_FragColor = vec4(paint, 1.0); }',
      });
      subject.material = material;
      const first = studio.shoot(subject);
      material.uniforms.paint = { value: new Color(0, 1, 0) };
      return [first, studio.shoot(subject)];
    }),

  /** The usual way to animate a patched material: keep the last `shader`, which for a Horde is the sprites'. */
  addedUniform: () =>
    likeMesh((subject) => {
      const [material] = materialsOf(subject);
      const shaders: WebGLProgramParametersWithUniforms[] = [];
      material.onBeforeCompile = (shader) => {
        shader.uniforms.gain = { value: 0 };
        shader.fragmentShader = `uniform float gain;\n${shader.fragmentShader.replace('( diffuse,', '( diffuse * gain,')}`;
        shaders.push(shader);
      };
      const first = studio.shoot(subject);
      studio.renderer.compile(subject, studio.camera, studio.scene);
      shaders[shaders.length - 1].uniforms.gain.value = 1;
      return [first, studio.shoot(subject)];
    }),

  outlineEffect: () =>
    likeMesh((subject) => {
      const effect = new OutlineEffect(studio.renderer, { defaultThickness: 0.02 });
      // The effect leaves `autoClear` undefined.
      Object.assign(effect, { autoClear: true });
      materialsOf(subject)[0].userData.outlineParameters = { color: [1, 0, 1] };
      studio.scene.add(subject);
      effect.render(studio.scene, studio.camera);
      return [studio.read(), studio.shoot(subject)];
    }),

  /** Each box beside the one around the posed vertices. */
  async boxes() {
    const horde = new Horde(await zombie);
    const { crowd } = horde;
    horde.position.set(100, 0, 0);
    horde.rotation.y = Math.PI / 2;
    const empty = new Box3().setFromObject(horde).isEmpty();
    crowd.spawnMany(new Float32Array(5 * 5000));
    const ids = crowd.spawnMany([
      { x: -30, y: 20, scale: [-2, 2, 2], yaw: 1 },
      { z: 40, velocity: [0, 0, 10] },
    ]);
    const measure = (precise: boolean) => {
      const box = new Box3().setFromObject(horde, precise);
      const posed = new Box3().setFromArray([crowd.list()[0], ...ids].flatMap((id): number[] => crowd.pose(id)));
      posed.applyMatrix4(horde.matrixWorld);
      return {
        holds: box.containsBox(posed),
        slack: box.getSize(new Vector3()).distanceTo(posed.getSize(new Vector3())),
      };
    };
    const first = measure(false);
    crowd.advance(2);
    const moved = measure(false);
    crowd.remove(ids.pop() ?? 0);
    return { empty, boxes: [first, moved, measure(false), measure(true)] };
  },

  async compile() {
    const own = new Studio();
    const horde = await deepCrowd(new MeshLambertMaterial());
    own.renderer.shadowMap.enabled = false;
    own.stand(0, 9, 30);
    await own.renderer.compileAsync(own.scene.add(horde), own.camera);
    const compiled = own.renderer.info.programs?.length;
    own.shoot(horde);
    return { compiled, used: own.renderer.info.programs?.length, ...horde.stats };
  },

  /** The renderer's default precision, and then a material's own, against highp. */
  async mediump() {
    const picture = async (own: Studio, precision?: 'mediump') => {
      const horde = await deepCrowd(new MeshLambertMaterial(precision && { precision }));
      own.stand(0, 9, 30);
      own.ground.material.precision = 'highp';
      return { pixels: own.shoot(horde), ...horde.stats };
    };
    const high = new Studio();
    const expected = await picture(high);
    return [await picture(new Studio({ precision: 'mediump' })), await picture(high, 'mediump')].map(
      ({ pixels, ...stats }) => ({ comparison: high.compare(pixels, expected.pixels), ...stats }),
    );
  },

  /** Sprites painted white by way of a derivative, in two kinds of material, against plain white. */
  async spriteDerivatives() {
    const own = new Studio();
    own.stand(0, 9, 30);
    own.renderer.shadowMap.enabled = false;
    const horde = await deepCrowd(white);
    horde.quality = 0.1;
    const shoot = (material: Material) => {
      horde.material = material;
      return own.shoot(horde);
    };
    // A loop that the compiler cannot remove, since a discarded pixel may stop only at a branch.
    const paint = `float x = 0.0;
      while (x < gl_FragCoord.x) x += 1.0;
      gl_FragColor = vec4(vec3(dFdx(x) == 1.0), 1.0);
      return;`;
    const patched = new MeshBasicMaterial();
    patched.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace('#include <dithering_fragment>', paint);
    };
    const expected = shoot(new ShaderMaterial({ fragmentShader: 'void main() { gl_FragColor = vec4(1.0); }' }));
    const plain = shoot(new MeshBasicMaterial());
    const pictures = [patched, new ShaderMaterial({ fragmentShader: `void main() { ${paint} }` })].map(shoot);
    const [size, outline] = [own.compare(plain, plain).subject, own.compare(expected, expected).subject];
    return { comparisons: pictures.map((each) => own.compare(each, expected)), size, outline, ...horde.stats };
  },

  /** The camera looks at the shadow of one that it does not see. */
  async unseenCaster() {
    const horde = walker(await zombie, 4.5);
    const mesh = (await loadPose('vertices.obj', white)).translateX(4.5);
    studio.sun.position.set(8, 3, 0);
    const comparison = studio.compare(studio.shoot(horde), studio.shoot(mesh));
    studio.sun.position.set(3, 5, 4);
    return { comparison, drawn: horde.stats.drawn };
  },

  async otherLights() {
    const [point, spot, sun] = [new PointLight(0xff0000, 40), new SpotLight(0x00ff00, 40), new SunLight(0x0000ff, 2)];
    point.position.set(-2, 2, 2);
    spot.position.set(2, 3, 0);
    sun.position.set(0, 2, 1);
    for (const light of [point, spot, sun]) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(128);
      studio.scene.add(light);
    }
    const horde = walker(await zombie);
    const comparison = studio.compare(studio.shoot(horde), studio.shoot(await loadPose('vertices.obj', white)));
    horde.crowd.setAsset(await zombie, await sprites);
    horde.crowd.spawn({ x: -60, z: -140 });
    horde.quality = 1;
    studio.shoot(horde);
    studio.scene.remove(point, spot, sun);
    return { comparison, sprites: horde.stats.sprites };
  },

  async levels() {
    const horde = new Horde(await zombie, {
      sprites: await sprites,
      createMaterial: (baked) => new MeshLambertMaterial(baked),
    });
    grid(horde, 20, 2.5);
    studio.stand(0, 9, 30);
    const look = () => ({
      pixels: studio.shoot(horde),
      triangles: studio.renderer.info.render.triangles,
      ...horde.stats,
    });
    const chosen = look();
    horde.fullDetail = true;
    const full = look();
    const red = (pixels: Uint8Array) => pixels.reduce((sum, value, index) => sum + (index % 4 ? 0 : value), 0);
    const empty = red(studio.shoot());
    const comparison = studio.compare(chosen.pixels, full.pixels, 40);
    studio.stand();
    return {
      comparison,
      brightness: (red(chosen.pixels) - empty) / (red(full.pixels) - empty),
      chosen: { ...chosen, pixels: 0 },
      full: { ...full, pixels: 0 },
    };
  },

  async uploads() {
    const horde = walker(await zombie);
    const ids = grid(horde, 100, 30).filter((id) => horde.crowd.get(id, 'position')[0] !== 0);
    const cost = (change: () => void) => {
      const before = horde.stats.uploadBytes;
      change();
      horde.crowd.advance(0);
      studio.shoot(horde);
      return horde.stats.uploadBytes - before;
    };
    studio.camera.far = 10;
    studio.camera.updateProjectionMatrix();
    const first = cost(() => undefined);
    const steady = cost(() => {
      horde.crowd.advance(1 / 60);
    });
    const three = cost(() => {
      horde.crowd.setMany([ids[5], ids[4000], ids[9000]], 'yaw', 1);
    });
    // Enough to grow the table, and the WebAssembly memory with it.
    const before = studio.shoot(horde);
    horde.crowd.spawnMany(new Float32Array(5 * 300000).fill(5000));
    const growth = cost(() => undefined);
    const grown = studio.compare(before, studio.shoot(horde));
    horde.dispose();
    studio.camera.far = 2000;
    studio.camera.updateProjectionMatrix();
    return { first, steady, three, growth, grown };
  },

  /** After one change: the first renderer, the first again, and then the second. */
  async twoRenderers() {
    const studios = [studio, new Studio()];
    const horde = walker(await zombie, 0.5);
    const [id] = horde.crowd.list();
    horde.crowd.spawnMany(new Float32Array(5 * 10000).fill(5000));
    studios.forEach((each) => each.shoot(horde));
    horde.crowd.set(id, 'position', [0, 0, 0]);
    const mesh = await loadPose('vertices.obj', white);
    return [studios[0], ...studios].map((each) => {
      const before = horde.stats.uploadBytes;
      const comparison = each.compare(each.shoot(horde), each.shoot(mesh));
      return { comparison, bytes: horde.stats.uploadBytes - before };
    });
  },

  /** Hordes with the same asset and sprites, and the bytes that each sent for its first picture. */
  async sharedUploads() {
    const own = new Studio();
    const hordes = [await deepCrowd(white), await deepCrowd(white)];
    own.stand(0, 9, 30);
    const first = own.shoot(hordes[0]);
    own.shoot(hordes[1]);
    hordes[0].dispose();
    return {
      bytes: hordes.map(({ stats }) => stats.uploadBytes),
      comparison: own.compare(first, own.shoot(hordes[1])),
    };
  },

  /** Bytes of garbage in a steady frame, beyond what three.js makes for an ordinary mesh. */
  async garbage() {
    const horde = new Horde(await zombie, { sprites: await sprites });
    grid(horde, 30, 3);
    const own = new Studio();
    own.gl.drawElements = own.gl.drawElementsInstanced = own.gl.clear = () => undefined;
    const heap = () => (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
    const measure = (subject: Mesh, step: () => void) => {
      own.shoot(subject);
      own.scene.add(subject);
      const rounds = Array.from({ length: 41 }, () => {
        const before = heap();
        for (let frame = 0; frame < 50; frame++) {
          step();
          own.renderer.render(own.scene, own.camera);
        }
        return (heap() - before) / 50;
      });
      subject.removeFromParent();
      return rounds.slice(-11).sort((a, b) => a - b)[5];
    };
    const mesh = await loadPose('vertices.obj', white);
    const both = () => ({
      crowd: measure(horde, () => {
        horde.crowd.advance(1 / 60);
        horde.crowd.poll();
      }),
      mesh: measure(mesh, () => undefined),
    });
    // Optimised code makes less, so whichever came second would otherwise gain by that.
    both();
    return both();
  },

  /** Two Hordes with one asset and one material, in two renderers, and then gone. */
  async sharing() {
    const own = new Studio();
    const meshes = await Promise.all(
      [-0.5, 0.5].map(async (x) => (await loadPose('vertices.obj', white)).translateX(x)),
    );
    const [both, right] = [own.shoot(...meshes), own.shoot(meshes[1])];
    const live = countObjects(own.gl);
    const hordes = [walker(await zombie, -0.5), walker(await zombie, 9)];
    own.shoot(...hordes);
    hordes[1].crowd.set(hordes[1].crowd.list()[0], 'position', [0.5, 0, 0]);
    studio.shoot(...hordes);
    const together = own.compare(own.shoot(...hordes), both);
    hordes[0].dispose();
    const alone = own.compare(own.shoot(...hordes), right);
    const inUse = live.size;
    hordes[1].crowd.dispose();
    hordes[1].dispose();
    return { together, alone, inUse, leaked: live.size };
  },

  async newAsset() {
    const horde = new Horde(await load('signs.horde'));
    const id = horde.crowd.spawn();
    studio.shoot(horde);
    horde.crowd.setAsset(await load('bones.horde'));
    horde.crowd.play(id, 'walk');
    horde.crowd.advance(0.41);
    horde.materials[0] = white;
    horde.fullDetail = true;
    return studio.compare(studio.shoot(horde), studio.shoot(await loadPose('bones.obj', white)));
  },

  async contextLoss() {
    const own = new Studio();
    const horde = new Horde(await zombie, { sprites: await sprites });
    grid(horde, 6, 4);
    own.stand(0, 5, 16);
    const before = own.shoot(horde);
    const extension = own.gl.getExtension('WEBGL_lose_context');
    const event = (name: string) =>
      new Promise((resolve) => {
        own.gl.canvas.addEventListener(name, () => setTimeout(resolve));
      });
    extension?.loseContext();
    await event('webglcontextlost');
    own.shoot(horde);
    extension?.restoreContext();
    await event('webglcontextrestored');
    return own.compare(before, own.shoot(horde));
  },
};

declare global {
  var adapter: typeof cases;
}
globalThis.adapter = cases;
