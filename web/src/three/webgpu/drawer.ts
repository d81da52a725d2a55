// Issues the render layer's draws for a WebGPURenderer, in place of its own draw of a Horde.
import { type Camera, CompressedTexture, DoubleSide, type Material, type Object3D, REVISION } from 'three';
import { constants, structs } from '../../layout.js';
import { f32, HordeError, readWord, u8 } from '../../wasm.js';
import type { Context } from '../context.js';
import type { Horde } from '../horde.js';
import type { Model } from '../model.js';
import { DYE_BITS, DYE_WEIGHTS, KIND_BITS, Passes, readConstants } from '../passes.js';
import { sourceOf, Variants } from '../variants.js';
import { createNodeDevice, type DataTexture } from './device.js';
import { Draw } from './draw.js';
import { wgsl } from './generated.js';
import { type HandleObject, type Internals, THREE_REVISION } from './internals.js';
import { type AnyMaterial, CLOTH_SIDE, createNodeVariant } from './variants.js';

/** What makes a material's shadow depend on more than positions. */
const SURFACE_PROPERTIES = [
  ...['alphaTest', 'alphaHash', 'alphaMap', 'transparent', 'displacementMap', 'depthNode', 'positionNode'],
  ...['maskNode', 'maskShadowNode', 'castShadowNode', 'castShadowPositionNode'],
];
const { draw: drawField, pass: passField } = structs;

/** Draws that differ only in their uniforms. The first `used` are in the present pass. */
interface Pool {
  draws: Draw[];
  used: number;
}

const drawers = new WeakMap<Object3D, NodeDrawer>();
/** From each of three.js's functions, and from each interceptor, to the interceptor. */
const interceptors = new WeakMap<HandleObject, HandleObject>();

function readsSurface(material: Material): boolean {
  return SURFACE_PROPERTIES.some((name) => Reflect.get(material, name));
}

function checkSupport({ backend }: Internals, model: Model): void {
  if ('device' in backend && !wgsl) {
    throw new HordeError(
      'unsupported',
      'this horde-crowd was built without glslang and tint, and so has no shaders for WebGPU; `new WebGPURenderer({ forceWebGL: true })` needs none',
    );
  }
  const compressed = model.textures.some((texture) => texture instanceof CompressedTexture);
  if ('device' in backend && compressed && !backend.device.features.has('texture-compression-bc')) {
    throw new HordeError(
      'unsupported',
      "the asset's textures need the WebGPU feature texture-compression-bc, which this device lacks; bake with --raw-textures",
    );
  }
}

/** Draws one Horde for as long as its asset and sprites stay the same. */
export class NodeDrawer {
  readonly #horde: Horde;
  readonly #model: Model;
  readonly #passes: Passes<unknown, Internals, DataTexture, DataTexture>;
  readonly #variants = new Variants((source, bits) => createNodeVariant(source, bits, () => this.#caster));
  /** By variant, by three.js's render context, and then by the material's index and the winding. */
  readonly #pools = new WeakMap<Material, WeakMap<object, Pool[]>>();
  /** The Horde's own material in the present draw. */
  #caster: AnyMaterial;

  /** `shader` is a horde_renderer_desc's. */
  constructor(horde: Horde, model: Model, shader: number) {
    if (REVISION !== THREE_REVISION) {
      throw new HordeError(
        'unsupported',
        `Horde uses private parts of WebGPURenderer, so it needs three@0.${THREE_REVISION}, and this is r${REVISION}`,
      );
    }
    this.#horde = horde;
    this.#model = model;
    this.#caster = model.materials[0];
    this.#passes = new Passes(horde, model, shader, (renderer: Internals) => {
      checkSupport(renderer, model);
      return createNodeDevice(renderer);
    });
    drawers.set(horde, this);
  }

  /** three.js sets this function at the start of every pass, so the change ends with the pass. */
  intercept(renderer: Internals): void {
    const handle = renderer._handleObjectFunction;
    let interceptor = interceptors.get(handle);
    if (!interceptor) {
      interceptor = function (...values) {
        const drawer = drawers.get(values[0]);
        if (drawer) {
          drawer.#draw(this, handle, values);
        } else {
          handle.apply(this, values);
        }
      };
      interceptors.set(handle, interceptor).set(interceptor, interceptor);
    }
    renderer._handleObjectFunction = interceptor;
  }

  dispose(): void {
    drawers.delete(this.#horde);
    this.#variants.dispose();
    this.#passes.dispose();
  }

  #draw(renderer: Internals, handle: HandleObject, values: Parameters<HandleObject>): void {
    const [, material, scene, camera, lights, group, ...rest] = values;
    if (this.#horde.crowd.disposed || this.#horde.matrixWorld.determinantAffine() === 0) {
      return;
    }
    const { geometry } = this.#model;
    const [outerCaster, outerCount] = [this.#caster, geometry.instanceCount];
    this.#caster = sourceOf(renderer._currentSourceMaterial ?? material);
    // A draw may draw the shadows first, and so come back here. By then, nothing more must be needed from the pass.
    try {
      for (const draw of this.#listDraws(renderer, camera, material, group?.materialIndex ?? 0)) {
        geometry.instanceCount = draw.instanceCount;
        handle.call(renderer, draw, draw.material, scene, camera, lights, draw.group, ...rest);
      }
    } finally {
      this.#caster = outerCaster;
      geometry.instanceCount = outerCount;
    }
  }

  /** The draws that have the asset's material `index`. */
  #listDraws(renderer: Internals, camera: Camera, material: AnyMaterial, index: number): Draw[] {
    const passes = this.#passes;
    const context = passes.context(renderer);
    const target = renderer._currentRenderContext;
    const viewer = material.isShadowPassMaterial ? (renderer.info._calls.at(-2)?.camera ?? camera) : null;
    const depthOnly = viewer !== null && !passes.needsSurface(this.#caster, readsSurface);
    const pass = passes.prepare(context, camera, viewer, target.viewportValue.w, depthOnly);
    const crowdBits = passes.crowdBits(context.address);
    const [draws, pools]: [Draw[], Pool[]] = [[], []];
    const add = (bits: number, flipped: boolean) => {
      const variant = this.#variants.get(material, bits | crowdBits);
      const pool = this.#pool(variant, target, 2 * index + Number(flipped));
      const draw = (pool.draws[pool.used++] ??= new Draw(this.#model.geometry, variant, flipped));
      this.#fill(draw, context, pass, index);
      draws.push(draw);
      pools.push(pool);
      return draw;
    };
    if (renderer._precompilationState) {
      add(this.#model.shaders[index] & DYE_BITS, false);
      if (this.#horde.crowd.sprites && index === this.#model.spriteMaterial) {
        add(constants.SHADER_SPRITE, false);
      }
    }
    for (let each = 0; each < readWord(pass + passField.draw_count) && !renderer._precompilationState; each++) {
      const at = readWord(pass + passField.draws) + each * drawField.$;
      if (index === passes.materialOf(at)) {
        const bits = readWord(at + drawField.shader) & (viewer ? KIND_BITS : KIND_BITS | DYE_BITS);
        const mirrored = u8[at + drawField.mirrored] !== 0;
        readRange(add(bits, mirrored), at);
        if (viewer && passes.isCloth(at) && material.side !== DoubleSide && !(bits & constants.SHADER_SPRITE)) {
          readRange(add(bits | CLOTH_SIDE, !mirrored), at);
        }
      }
    }
    for (const pool of pools) {
      pool.used = 0;
    }
    return draws;
  }

  #pool(variant: Material, target: object, slot: number): Pool {
    const byTarget = this.#pools.get(variant) ?? new WeakMap<object, Pool[]>();
    const pools = byTarget.get(target) ?? [];
    this.#pools.set(variant, byTarget.set(target, pools));
    return (pools[slot] ??= { draws: [], used: 0 });
  }

  /** Sets what all of a material's draws in a horde_pass share. */
  #fill(draw: Draw, context: Context<DataTexture, DataTexture>, pass: number, index: number): void {
    draw.matrixWorld.copy(this.#horde.matrixWorld);
    draw.receiveShadow = this.#horde.receiveShadow;
    draw.userData = this.#horde.userData;
    draw.constants = readConstants(pass, draw.constants);
    for (let buffer = 0; buffer < constants.DATA_BUFFERS; buffer++) {
      draw.textures[buffer] = context.texture(buffer);
    }
    // An empty crowd has no list, and may still be compiled.
    draw.textures[constants.DATA_BUFFERS] =
      context.lists.at(readWord(pass + passField.list_buffer)) ?? context.texture(constants.BUFFER_ASSET);
    draw.dyeMask = this.#model.dyeMasks[index];
    draw.map = this.#caster.map ?? null;
  }
}

/** `at` is a horde_draw. */
function readRange(draw: Draw, at: number): void {
  draw.group.start = readWord(at + drawField.first_index);
  draw.group.count = readWord(at + drawField.index_count);
  draw.firstInstance = readWord(at + drawField.first_instance);
  draw.instanceCount = readWord(at + drawField.instance_count);
  draw.dyeWeights.fromArray(f32, (at + DYE_WEIGHTS) >> 2);
}
