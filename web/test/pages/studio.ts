// A small scene to photograph things in, with plain three.js.
import {
  AmbientLight,
  type BufferGeometry,
  DirectionalLight,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  WebGLRenderer,
  type WebGLRendererParameters,
} from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

export interface Comparison {
  /** Pixels in which either picture differs from the empty studio. */
  subject: number;
  /** Pixels in which they differ from each other. */
  different: number;
}

export const SIZE = 160;

interface Renderer {
  shadowMap: { enabled: boolean };
  setSize(width: number, height: number): void;
  render(scene: Scene, camera: PerspectiveCamera): unknown;
}

export abstract class BaseStudio<Kind extends Renderer> {
  readonly renderer: Kind;
  readonly camera = new PerspectiveCamera(35, 1, 0.1, 2000);
  readonly sun = new DirectionalLight(0xffffff, 2);
  readonly ground = new Mesh(
    new PlaneGeometry(400, 400).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: 0x336699 }),
  );
  readonly scene = new Scene().add(this.sun, new AmbientLight(), this.ground);

  constructor(renderer: Kind) {
    this.renderer = renderer;
    this.renderer.setSize(SIZE, SIZE);
    this.renderer.shadowMap.enabled = this.sun.castShadow = this.ground.receiveShadow = true;
    this.sun.position.set(3, 5, 4);
    this.sun.shadow.normalBias = 0.03;
    this.sun.shadow.mapSize.setScalar(256);
    this.stand();
  }

  stand(x = 1.5, y = 2, z = 3.5): void {
    this.camera.position.set(x, y, z);
    this.camera.lookAt(0, 0.9, 0);
  }

  shoot(...subjects: Object3D[]): Uint8Array {
    for (const subject of subjects) {
      this.scene.add(subject);
      subject.traverse((each) => (each.castShadow = each.receiveShadow = true));
    }
    this.renderer.render(this.scene, this.camera);
    for (const subject of subjects) {
      subject.removeFromParent();
    }
    return this.read();
  }

  /** The last picture, from its bottom row. */
  abstract read(): Uint8Array;

  compare(first: Uint8Array, second: Uint8Array, tolerance = 6): Comparison {
    const empty = this.shoot();
    const result = { subject: 0, different: 0 };
    for (let at = 0; at < empty.length; at += 4) {
      const differ = (a: Uint8Array, b: Uint8Array, by: number) =>
        [0, 1, 2].some((channel) => Math.abs(a[at + channel] - b[at + channel]) > by);
      result.subject += Number(differ(first, empty, 2) || differ(second, empty, 2));
      result.different += Number(differ(first, second, tolerance));
    }
    return result;
  }
}

export class Studio extends BaseStudio<WebGLRenderer> {
  readonly gl = this.renderer.getContext() as WebGL2RenderingContext;

  constructor(parameters?: WebGLRendererParameters) {
    super(new WebGLRenderer(parameters));
  }

  read(): Uint8Array {
    const pixels = new Uint8Array(SIZE * SIZE * 4);
    this.gl.readPixels(0, 0, SIZE, SIZE, this.gl.RGBA, this.gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }
}

export function firstGeometry(model: Object3D): BufferGeometry {
  const mesh: (Object3D & { geometry?: BufferGeometry }) | undefined = model.getObjectByProperty('isMesh', true);
  if (!mesh?.geometry) {
    throw new Error('the file has no mesh');
  }
  return mesh.geometry;
}

/** What `horde pose` wrote. */
export async function loadPose(name: string, material: Material): Promise<Mesh> {
  return new Mesh(firstGeometry(await new OBJLoader().loadAsync(name)), material);
}
