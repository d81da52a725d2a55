// The nodes that pose a crowd's vertex or sprite, and those that an application's materials can read.
import {
  attribute,
  Fn,
  instanceIndex,
  uint,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
  vertexIndex,
  positionLocal,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { constants } from '../../layout.js';
import type { Draw } from './draw.js';
import { Library } from './library.js';

/** What one program knows of the instance that it draws. */
export interface Instance {
  library: Library;
  /** For either stage. */
  index: Node<'uint'>;
  position: Node<'vec3'>;
  previous: Node<'vec3'>;
  /** What functions.glsl gave the vertex: a pose, or a sprite's corner. */
  column(index: number): Node<'vec4'>;
}

/** By the variant whose program is being built. */
const instances = new WeakMap<object, Instance>();
const firstInstance = uniform(0, 'uint').onObjectUpdate(({ object }) => (object as Draw).firstInstance);

export function column<Type extends string>(matrix: Node, index: number): Node<Type> {
  return (matrix as unknown as { element(index: number): Node<Type> }).element(index);
}

/** Adds the pose to the vertex stage. `bits` are those of HORDE_SHADER. */
export function setupInstance(builder: NodeBuilder, bits: number): Instance {
  const library = new Library(bits, builder.object as unknown as Draw);
  const sprite = (bits & constants.SHADER_SPRITE) !== 0;
  const vertex = sprite || bits & constants.SHADER_POSITIONS ? vertexIndex : attribute('horde_animated', 'uint');
  const entry = library.call('uint', 'entry', instanceIndex.add(firstInstance as unknown as Node<'uint'>)).toVar();
  const posed = library.call(sprite ? 'mat4' : 'mat3', sprite ? 'corner' : 'pose', entry, vertex).toVar();
  const position = column<'vec3'>(posed, 0).xyz;
  const own = sprite ? library.call('uint', 'corner_instance', entry, vertex).toVar() : entry;
  // Browsers emulate `flat` slowly on Metal and Direct3D. 16-bit halves survive interpolation.
  const halves = varying(vec2(own.bitAnd(uint(0xffff)).toFloat(), own.shiftRight(uint(16)).toFloat()).add(0.5));
  const instance = {
    library,
    index: uint(halves.x).bitOr(uint(halves.y).shiftLeft(uint(16))),
    position,
    previous: library.call('vec3', sprite ? 'previous_corner' : 'previous', own, sprite ? position : vertex),
    column: (index: number) => column<'vec4'>(posed, index),
  };
  instances.set(builder.material as object, instance);
  return instance;
}

/** Undefined unless the builder is a crowd's. */
export function instanceOf(builder: NodeBuilder): Instance | undefined {
  return instances.get(builder.material as object);
}

/** A number for the instance, which is the same for its life and may then be reused. On other objects, 0. */
export const hordeIndex: Node<'uint'> = Fn((builder: NodeBuilder) => instanceOf(builder)?.index ?? uint(0))();

/** The instance's `custom`. On other objects, zeros. */
export const hordeCustom: Node<'vec4'> = Fn((builder: NodeBuilder) => {
  const instance = instanceOf(builder);
  return instance?.library.call('vec4', 'custom', instance.index) ?? vec4(0);
})();

/** Last frame's `positionLocal`, before any `positionNode`. On other objects, this frame's. */
export const hordePrevious: Node<'vec3'> = Fn((builder: NodeBuilder) => {
  const instance = instanceOf(builder);
  return instance ? varying(instance.previous) : vec3(positionLocal);
})();
