// Lets nodes call functions.glsl: as it is on WebGPURenderer's WebGL 2 back end, and translated on WebGPU.
import { DataArrayTexture, RGBAIntegerFormat, UnsignedIntType } from 'three';
import { buffer, texture } from 'three/tsl';
import { CodeNode, Node, type NodeBuilder, type NodeFrame, NodeUpdateType } from 'three/webgpu';
import { poseGlsl, spriteGlsl } from '../../generated.js';
import { constants } from '../../layout.js';
import type { Draw } from './draw.js';
import { functionsGlsl, wgsl } from './generated.js';

/** As in a Draw. */
const TEXTURES = ['horde_crowd_data', 'horde_asset_data', 'horde_frame_data', 'horde_sprite_data', 'horde_list_data'];
const UNREAD = { vertex: ['horde_sprite_data'], fragment: ['horde_asset_data', 'horde_frame_data', 'horde_list_data'] };
const SOURCE_BITS = constants.SHADER_BONES | constants.SHADER_MASKS | constants.SHADER_ATTACHMENTS;

interface Builder {
  shaderStage: keyof typeof UNREAD;
  object: Draw;
  renderer: { backend: object };
  getUniformFromNode(node: object, type: string, stage: string): object;
  getPropertyName(uniform: object): string;
}

/** three.js starts each object's bindings with the textures that its program was built with, so those must last. */
const placeholder = new DataArrayTexture(new Uint32Array(8), 1, 1, 2);
placeholder.format = RGBAIntegerFormat;
placeholder.type = UnsignedIntType;
placeholder.needsUpdate = true;

function wgslOf(vertex: boolean, bits: number): string {
  const code = vertex ? wgsl?.vertex.find((each) => (bits & SOURCE_BITS & ~each.bits) === 0)?.code : wgsl?.fragment;
  return `const horde_features = ${bits}i;\n${code ?? ''}`;
}

function glslOf(vertex: boolean, bits: number): string {
  const defines = `#define HORDE_RENDERER\n#define HORDE_SHADER ${bits}\n#define HORDE_${vertex ? 'VERTEX' : 'FRAGMENT'}`;
  return [defines, vertex ? poseGlsl : '', spriteGlsl, functionsGlsl].join('\n').replace(/^uniform .*/gm, '');
}

/** The functions of one program, and the data that they read. */
export class Library extends CodeNode {
  readonly #bits: number;
  readonly #constants;
  readonly #textures = TEXTURES.map(() => texture(placeholder));

  /** `bits` are those of HORDE_SHADER. */
  constructor(bits: number, { constants: words }: Draw) {
    super();
    this.#bits = bits;
    this.#constants = buffer(words, 'uvec4', words.length / 4);
    this.updateType = NodeUpdateType.OBJECT;
  }

  call<Type extends string>(type: Type, name: string, ...values: object[]): Node<Type> {
    return new Call(type, this, `horde_node_${name}`, values as Node[]) as unknown as Node<Type>;
  }

  override update({ object }: NodeFrame): undefined {
    const draw = object as Draw;
    this.#constants.value = draw.constants;
    for (let index = 0; index < TEXTURES.length; index++) {
      this.#textures[index].value = draw.textures[index];
    }
  }

  /** three.js declares the data, under names of its choice. */
  override generate(nodeBuilder: NodeBuilder, output?: string | null) {
    const builder = nodeBuilder as unknown as Builder;
    const stage = builder.shaderStage;
    const declare = (node: object, type: string) =>
      builder.getPropertyName(builder.getUniformFromNode(node, type, stage));
    const source = ('device' in builder.renderer.backend ? wgslOf : glslOf)(stage === 'vertex', this.#bits);
    this.code = TEXTURES.reduce(
      (code, name, index) =>
        UNREAD[stage].includes(name) ? code : code.replaceAll(name, declare(this.#textures[index], 'texture')),
      source.replaceAll('horde_constants', declare(this.#constants, 'buffer')),
    );
    return super.generate(nodeBuilder, output);
  }
}

class Call extends Node {
  readonly library: Library;
  readonly values: Node[];
  readonly #name: string;

  constructor(type: string, library: Library, name: string, values: Node[]) {
    super(type);
    this.library = library;
    this.values = values;
    this.#name = name;
  }

  override generate(builder: NodeBuilder): string {
    this.library.build(builder, 'void');
    return `${this.#name}(${this.values.map((value) => value.build(builder, value.getNodeType(builder)) as string).join(', ')})`;
  }
}
