// Every export, member and option of `horde-crowd/three` 1.0. Later releases must compile and run this file unchanged.
import { load } from 'horde-crowd';
import {
  type CreateMaterial,
  Horde,
  type HordeOptions,
  type HordeStats,
  type MaterialDescription,
} from 'horde-crowd/three';
import * as THREE from 'three';
import { expect, expectPositive } from './expect.js';

const SIZE = 64;

/** Takes the address of the zombie, baked by release 1.0. */
export async function useThree(url: string): Promise<void> {
  const renderer = new THREE.WebGLRenderer();
  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 1000);
  const sun = new THREE.DirectionalLight();
  const scene = new THREE.Scene().add(sun, new THREE.AmbientLight());
  renderer.setSize(SIZE, SIZE);
  renderer.shadowMap.enabled = sun.castShadow = true;
  camera.position.set(0, 1, 4);

  /** Draws, and says which of red, green and blue appear in the picture. */
  function channels(): boolean[] {
    const gl = renderer.getContext();
    const pixels = new Uint8Array(SIZE * SIZE * 4);
    renderer.render(scene, camera);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return [0, 1, 2].map((channel) => pixels.filter((value, at) => at % 4 === channel && value > 0).length > 100);
  }

  const createMaterial: CreateMaterial = (baked: MaterialDescription) => {
    const { color, opacity, alphaTest, side, vertexColors, map, emissive, emissiveMap, normalMap, normalScale } = baked;
    const base = { color, opacity, alphaTest, side, vertexColors, map };
    return new THREE.MeshLambertMaterial({ ...base, emissive, emissiveMap, normalMap, normalScale });
  };
  const asset = await load(url);
  const sprites = asset.makeSprites({ framesPerSecond: 2, maxResolution: 16 });
  const options: HordeOptions = { capacity: 4, sprites, createMaterial };
  const horde = new Horde<string>(asset, options);
  const stats: Readonly<HordeStats> = horde.stats;
  const mesh: THREE.Mesh = horde;
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  const id = horde.crowd.spawn({ clip: 'walk', user: 'near' });
  horde.crowd.spawnMany([{ z: -600 }, { z: 50 }]);
  horde.crowd.advance(1 / 60);
  expect('types', [horde.type, horde.materials[0].type], ['Horde', 'MeshLambertMaterial']);
  expect('picture', [channels(), stats], [[true, true, true], { drawn: 2, sprites: 1 }]);
  expectPositive({ uploadBytes: stats.uploadBytes });

  horde.quality = 1000;
  horde.material = new THREE.MeshBasicMaterial({ color: 0xff0000 });
  expect('material and quality', [channels(), stats], [[true, false, false], { drawn: 2, sprites: 0 }]);
  horde.fullDetail = true;
  horde.materials.fill(new THREE.MeshBasicMaterial({ color: 0x00ff00 }));
  expect('materials and fullDetail', [channels(), stats], [[false, true, false], { drawn: 3 }]);
  scene.overrideMaterial = new THREE.MeshBasicMaterial({ color: 0x0000ff });
  expect('overrideMaterial', channels(), [false, false, true]);
  scene.overrideMaterial = null;

  // Release 1.0 asks a replacement of these two callbacks to call the original.
  const called = { render: false, shadow: false, after: false };
  const [beforeRender, beforeShadow] = [horde.onBeforeRender.bind(horde), horde.onBeforeShadow.bind(horde)];
  horde.onBeforeRender = (...values) => {
    called.render = true;
    beforeRender(...values);
  };
  horde.onBeforeShadow = (...values) => {
    called.shadow = true;
    beforeShadow(...values);
  };
  horde.onAfterRender = () => (called.after = true);
  expect('callbacks', [channels(), called], [[false, true, false], { render: true, shadow: true, after: true }]);

  const raycaster = new THREE.Raycaster(new THREE.Vector3(0, 1.1, 4), new THREE.Vector3(0, 0, -1));
  const [hit] = raycaster.intersectObject(horde);
  expect('raycast', [hit.instanceId, hit.object === horde, hit.point.z + hit.distance], [id, true, 4]);
  horde.dispose();
  expect('dispose', [channels(), horde.crowd.disposed, asset.disposed], [[false, false, false], true, false]);
  const plain = new Horde(asset);
  expect('default material', plain.materials[0].type, 'MeshStandardMaterial');
  for (const resource of [plain, sprites, asset, renderer]) {
    resource.dispose();
  }
}
