// One of the render layer's draws, as an object that a WebGPURenderer can draw.
import { type BufferGeometry, type Material, Matrix4, Mesh, type Texture, Vector4 } from 'three';

/** three.js takes a draw's winding from the sign of this determinant, and has no other way to set it. */
class WindingMatrix extends Matrix4 {
  flipped = false;

  override determinantAffine(): number {
    return this.flipped ? -super.determinantAffine() : super.determinantAffine();
  }
}

/** Each draw of a pass needs an object of its own, since all of their uniforms are written before any is read. */
export class Draw extends Mesh<BufferGeometry, Material> {
  override matrixWorld = new WindingMatrix();
  /** Its indices. */
  readonly group = { start: 0, count: 0 };
  firstInstance = 0;
  instanceCount = 0;
  constants: Uint32Array = new Uint32Array(0);
  /** By buffer, and then the list. */
  readonly textures: Texture[] = [];
  readonly dyeWeights = new Vector4();
  dyeMask: Texture | null = null;
  /** The base colour of the Horde's own material, which a shadow's lacks. */
  map: Texture | null = null;

  constructor(geometry: BufferGeometry, material: Material, flipped: boolean) {
    super(geometry, material);
    this.matrixWorld.flipped = flipped;
    this.frustumCulled = false;
    this.layers.enableAll();
  }
}
