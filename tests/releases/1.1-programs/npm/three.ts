// What 1.1 added for three.js. Later releases must compile and run this file unchanged.
import { Crowd, load } from 'horde-crowd';
import { Horde, hordeCustom, hordeIndex, hordePrevious } from 'horde-crowd/three/webgpu';
import { vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect } from './expect.js';

const SIZE = 64;

export async function useThree(): Promise<void> {
  const renderer = await new THREE.WebGPURenderer({ forceWebGL: true }).init();
  const target = new THREE.RenderTarget(SIZE, SIZE);
  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100).translateY(1).translateZ(4);
  const asset = await load('vertices.horde');
  const crowd = new Crowd(asset);
  const horde = new Horde(asset, { crowd, history: true });
  const card = new Horde(await load('textures.horde'));
  const scene = new THREE.Scene().add(horde, card, new THREE.AmbientLight(0xffffff, 3));
  horde.shadowFloor = 0;
  renderer.setRenderTarget(target);

  /** Draws, and says which of red, green and blue appear in the picture. */
  async function channels(): Promise<boolean[]> {
    renderer.render(scene, camera);
    const pixels = Array.from(await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIZE, SIZE));
    return [0, 1, 2].map((channel) => pixels.filter((value, at) => at % 4 === channel && value > 0).length > 100);
  }

  const id = crowd.spawn({ clip: 'walk', pieces: ['hat'], custom: [0, 1, 0, 0] });
  const material = new THREE.MeshBasicNodeMaterial();
  material.colorNode = vec3(hordeCustom.x, hordeCustom.y, hordeCustom.z);
  horde.material = material;
  expect('nodes', [await channels(), hordeIndex.isNode, hordePrevious.isNode], [[false, true, false], true, true]);
  expect('select', horde.select(camera, { x: -1, y: -1 }, { x: 1, y: 1 }, { touching: true }), [id]);

  crowd.set(id, 'layers', 0);
  expect('hidden', await channels(), [false, false, false]);
  card.crowd.spawn({ variant: 'negative' });
  expect('compressed textures', await channels(), [true, true, true]);
}
