// The demo's camera, sun, sky and ground, and the mark of the goal.
import {
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  Vector3,
  MathUtils,
  MeshBasicMaterial,
  CylinderGeometry,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Gpu } from './gpu.js';

const SKY = 0xb9c6cf;
const SHADOW_REACH = 60;
/** Between these distances of the camera the shadows fade, before the edge of their map can be seen. */
const SHADOW_FADE = [30, 55] as const;
const TO_SUN = new Vector3(35, 55, 45);

export type World = ReturnType<typeof createWorld>;

export function createWorld(renderer: Gpu['renderer']) {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.shadowMap.enabled = true;

  const camera = new PerspectiveCamera(50, 1, 0.5, 3000);
  camera.position.set(0, 9, 22);
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.target.y = 1;
  Object.assign(controls, { maxPolarAngle: Math.PI / 2, minDistance: 2, maxDistance: 900, screenSpacePanning: false });
  controls.saveState();

  const sun = new DirectionalLight(0xfff1dc, 2.6);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.05;
  Object.assign(sun.shadow.camera, {
    left: -SHADOW_REACH,
    right: SHADOW_REACH,
    top: SHADOW_REACH,
    bottom: -SHADOW_REACH,
    far: 160,
  });

  const ground = new Mesh(new CircleGeometry(2500).rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: 0x6d7355 }));
  ground.receiveShadow = true;
  const beam = new CylinderGeometry(0.5, 0.1, 5).translate(0, 2.5, 0);
  const mark = new Mesh(beam, new MeshBasicMaterial({ color: 0xffc83c, transparent: true, opacity: 0.7 }));
  const scene = new Scene().add(sun, sun.target, new HemisphereLight(0xcfe0ff, 0x5a5644, 1.3), ground, mark);
  scene.background = new Color(SKY);
  scene.fog = new Fog(SKY, 60, 1500);

  function resize(): void {
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', resize);
  resize();

  function draw(goal: Vector3): void {
    controls.update();
    mark.position.copy(goal);
    sun.shadow.intensity = 1 - MathUtils.smoothstep(controls.getDistance(), ...SHADOW_FADE);
    sun.shadow.autoUpdate = sun.shadow.intensity > 0 || !sun.shadow.map;
    sun.target.position.copy(controls.target).round();
    sun.position.addVectors(sun.target.position, TO_SUN);
    renderer.render(scene, camera);
  }
  return { scene, camera, sun, draw, resetCamera: controls.reset.bind(controls) };
}
