// Puts Horde's GLSL into three.js's shaders. Locals named `position` and `normal` hide the attributes, so the rest of
// any material's vertex shader sees the pose. Every declaration states its precision, because a RawShaderMaterial's
// default may be mediump, whose 16 bits hold neither an index nor packed bits.
import { lookGlsl, poseGlsl, spriteGlsl } from '../generated.js';
import { constants } from '../layout.js';

export interface Shader {
  vertexShader: string;
  fragmentShader: string;
}

/** The attribute location of the draw list's entries; above any that three.js assigns. */
export const INSTANCE_LOCATION = 15;

const MAIN = /void\s+main\s*\(\s*(void)?\s*\)\s*{/;

function injectAtMain(source: string, declarations: string, statements: string): string {
  return source.replace(MAIN, (main) => `${declarations}\n${main}\n${statements}\n`);
}

function afterChunk(source: string, chunk: string, statements: string): string {
  return source.replace(`#include <${chunk}>`, (include) => `${include}\n${statements}\n`);
}

function defines(bits: number): string {
  return `\n#define HORDE_SHADER ${bits}\n#define HORDE_RENDERER`;
}

function vertexPrelude(bits: number): string {
  return `${defines(bits)}
    ${poseGlsl}
    layout(location = ${INSTANCE_LOCATION}) in highp uint horde_entry;`;
}

function poseVertex(animated: string): string {
  return `horde_pose horde_posed = horde_pose_vertex(horde_entry, ${animated});
    highp vec3 position = horde_posed.position, normal = horde_posed.normal;`;
}

const CUSTOM = 'highp vec4 horde_custom = horde_instance_custom(horde_index);';

/** GLSL for each stage: what goes before `main`, and at its start. */
interface Additions {
  vertexDeclarations: string;
  vertex: string;
  fragmentDeclarations: string;
  fragment: string;
}

/**
 * Provides `horde_index`, `horde_custom` and `horde_previous` to the stages that name them. `index` and `previous` are
 * expressions of the vertex stage, and `needed` says that Horde's own fragment code reads the instance.
 */
function instanceValues(shader: Shader, index: string, previous: string, needed: boolean): Additions {
  const { vertexShader, fragmentShader } = shader;
  const passed = needed || /\bhorde_(index|custom)\b/.test(fragmentShader);
  // Nothing here is `flat`, which browsers emulate slowly on Metal and Direct3D. 16-bit halves survive interpolation.
  return {
    vertexDeclarations: passed ? 'out highp vec2 horde_index_halves;' : '',
    vertex: `
      highp uint horde_index = ${index};
      ${passed ? 'horde_index_halves = vec2(horde_index & 0xFFFFu, horde_index >> 16) + 0.5;' : ''}
      ${/\bhorde_custom\b/.test(vertexShader) ? CUSTOM : ''}
      ${/\bhorde_previous\b/.test(vertexShader) ? `highp vec3 horde_previous = ${previous};` : ''}`,
    fragmentDeclarations: passed ? `${lookGlsl}\nin highp vec2 horde_index_halves;\nhighp uint horde_index;` : '',
    fragment: `
      ${passed ? 'horde_index = uint(horde_index_halves.x) | uint(horde_index_halves.y) << 16;' : ''}
      ${/\bhorde_custom\b/.test(fragmentShader) ? CUSTOM : ''}`,
  };
}

/** For passes that need only positions. Their indices are those of animated vertices, so no attribute is read. */
export function patchDepth(shader: Shader, bits: number): void {
  shader.vertexShader = injectAtMain(shader.vertexShader, vertexPrelude(bits), poseVertex('uint(gl_VertexID)'));
}

// A tint rides in the vertex colour, if there is one and no dye has to come between them.
function meshColors(bits: number): Additions {
  const dyed = (bits & constants.SHADER_DYED) !== 0;
  const masked = (bits & constants.SHADER_DYE_TEXTURE) !== 0;
  const inVertexColor = dyed ? '#if 0' : '#ifdef USE_COLOR';
  const varyings = (direction: string) =>
    `${direction} mediump vec3 horde_tint;\n${masked ? `${direction} highp vec2 horde_uv;` : ''}`;
  const dye = `
    highp vec4 horde_weights = ${masked ? 'texture(horde_dye_texture, horde_uv)' : 'vec4(0.0)'};
    horde_weights += horde_dye_weights * max(1.0 - dot(horde_weights, vec4(1.0)), 0.0);
    diffuseColor.rgb = horde_dye(diffuseColor.rgb, horde_weights, horde_instance_dyes(horde_index));`;
  return {
    vertexDeclarations: varyings('out'),
    vertex: `
      ${masked ? 'horde_uv = uv;' : ''}
      ${inVertexColor}
        vColor.rgb *= horde_posed.tint;
      #else
        horde_tint = horde_posed.tint;
      #endif`,
    fragmentDeclarations: `
      ${varyings('in')}
      ${dyed ? 'uniform highp vec4 horde_dye_weights;' : ''}
      ${masked ? 'uniform highp sampler2D horde_dye_texture;' : ''}`,
    fragment: `
      ${dyed ? dye : ''}
      ${inVertexColor}
      #else
        diffuseColor.rgb *= horde_tint;
      #endif`,
  };
}

// As in draw_mesh.glsl: mipmaps would dissolve thin strands, so a cut-out's alpha comes from the full image.
const CUT_OUT_MAP = `
  #if defined(USE_MAP) && defined(USE_ALPHATEST)
  {
    highp mat2 slopes = mat2(dFdx(vMapUv), dFdy(vMapUv));
    highp vec4 filtered = texture(map, vMapUv);
    highp vec2 size = vec2(textureSize(map, 0));
    highp float texels = max(length(slopes[0] * size), length(slopes[1] * size));
    highp float scatter = clamp(texels - 1.0, 0.0, 1.0) * clamp(2.0 - 4.0 * fwidth(filtered.a), 0.0, 1.0);
    highp vec2 noise = fract(mat2(0.7548777, 0.5698403, 0.5698403, 0.2451223) * gl_FragCoord.xy) - 0.5;
    highp vec4 sharp = textureLod(map, vMapUv + slopes * noise * scatter, 0.0);
    diffuseColor *= vec4(mix(sharp.rgb, filtered.rgb, clamp(1.0 - 8.0 * (sharp.a - filtered.a), 0.0, 1.0)), sharp.a);
  }
  #else
    #include <map_fragment>
  #endif`;

export function patchMesh(shader: Shader, bits: number): void {
  let vertex = shader.vertexShader;
  let fragment = shader.fragmentShader.replace('#include <map_fragment>', CUT_OUT_MAP);
  const colored = fragment.includes('#include <color_fragment>') && vertex.includes('#include <color_vertex>');
  const dyed = colored && (bits & constants.SHADER_DYED) !== 0;
  const values = instanceValues(shader, 'horde_entry', 'horde_previous_position(horde_entry, horde_animated)', dyed);
  if (colored) {
    const colors = meshColors(bits);
    vertex = afterChunk(injectAtMain(vertex, colors.vertexDeclarations, ''), 'color_vertex', colors.vertex);
    fragment = afterChunk(injectAtMain(fragment, colors.fragmentDeclarations, ''), 'color_fragment', colors.fragment);
  }
  shader.vertexShader = injectAtMain(
    vertex,
    `${vertexPrelude(bits)}\nin highp uint horde_animated;\n${values.vertexDeclarations}`,
    poseVertex('horde_animated') + values.vertex,
  );
  shader.fragmentShader = injectAtMain(fragment, `${defines(bits)}\n${values.fragmentDeclarations}`, values.fragment);
}

// The packed style is passed in halves too.
function spritePrelude(direction: 'in' | 'out'): string {
  return `#define ${direction === 'out' ? 'HORDE_VERTEX' : 'HORDE_FRAGMENT'}
    ${spriteGlsl}
    centroid ${direction} highp vec3 horde_texel;
    ${direction} highp vec4 horde_style_low, horde_style_high;`;
}

// This normal only affects the shadow bias. Lighting uses the normals in the sprite's texels.
const SPRITE_VERTEX = `
  horde_sprite horde_corner = horde_sprite_vertex(horde_entry, uint(gl_VertexID));
  highp vec3 position = horde_corner.position, normal = vec3(0.0, 1.0, 0.0);
  horde_texel = horde_corner.texel;
  horde_style_low = vec4(horde_corner.style & 0xFFFFu) + 0.5;
  horde_style_high = vec4(horde_corner.style >> 16) + 0.5;`;

// A sprite is flat, and would lie in its own shadow, so it looks shadows up a little towards each light.
const SPRITE_SHADOW_DECLARATIONS = `
  #if defined(USE_SHADOWMAP) && NUM_SUN_LIGHT_SHADOWS > 0
    #define SUN_LIGHT_CASCADES 2
    // No precision here: this must match three.js's own declaration in the fragment shader.
    uniform mat4 sunShadowMatrix[NUM_SUN_LIGHT_SHADOWS * SUN_LIGHT_CASCADES];
  #endif

  highp vec4 horde_to_light(highp mat4 shadow) {
    #ifdef USE_REVERSED_DEPTH_BUFFER
      return vec4(normalize(transpose(shadow)[2].xyz), 0.0);
    #else
      return vec4(-normalize(transpose(shadow)[2].xyz), 0.0);
    #endif
  }`;

const SPRITE_SHADOWS = `
  #ifdef USE_SHADOWMAP
    highp float horde_shadow_offset = horde_corner.shadow_reach * length(modelMatrix[1].xyz);
    #if NUM_SUN_LIGHT_SHADOWS > 0
      vSunShadowWorldPosition += horde_to_light(sunShadowMatrix[0]) * horde_shadow_offset;
    #endif
    #if NUM_DIR_LIGHT_SHADOWS > 0
      for (int i = 0; i < NUM_DIR_LIGHT_SHADOWS; i++) {
        vDirectionalShadowCoord[i] += directionalShadowMatrix[i] * horde_to_light(directionalShadowMatrix[i]) * horde_shadow_offset;
      }
    #endif
    #if NUM_SPOT_LIGHT_SHADOWS > 0
      for (int i = 0; i < NUM_SPOT_LIGHT_SHADOWS; i++) {
        vSpotLightCoord[i] += spotLightMatrix[i] * horde_to_light(spotLightMatrix[i]) * horde_shadow_offset;
      }
    #endif
    #if NUM_POINT_LIGHT_SHADOWS > 0
      for (int i = 0; i < NUM_POINT_LIGHT_SHADOWS; i++) {
        vPointShadowCoord[i].xyz -= normalize(vPointShadowCoord[i].xyz) * horde_shadow_offset;
      }
    #endif
  #endif`;

const SPRITE_STYLE = 'uvec4(horde_style_low) | uvec4(horde_style_high) << 16';

// A lit material takes the emissive part apart. An unlit one has nowhere else for it.
const SPRITE_LIT_COLOR = 'diffuseColor.rgb = horde_sampled.color;\ntotalEmissiveRadiance = horde_sampled.emissive;';
const SPRITE_UNLIT_COLOR = 'diffuseColor.rgb = horde_sampled.color + horde_sampled.emissive;';

/** `custom`: the fragment shader has an application's code. */
export function patchSprite(shader: Shader, bits: number, custom: boolean): void {
  const varied = (bits & constants.SHADER_VARIED_SPRITES) !== 0;
  const previous = 'horde_previous_point(horde_index, position)';
  const values = instanceValues(shader, 'horde_corner.instance', previous, varied);
  const shadows = shader.vertexShader.includes('#include <shadowmap_vertex>') ? SPRITE_SHADOW_DECLARATIONS : '';
  shader.vertexShader = injectAtMain(
    afterChunk(shader.vertexShader, 'shadowmap_vertex', SPRITE_SHADOWS),
    [vertexPrelude(bits), spritePrelude('out'), shadows, values.vertexDeclarations].join('\n'),
    SPRITE_VERTEX + values.vertex,
  );
  const owner = varied ? ', horde_index' : '';
  const discard = `if (!horde_sprite_covers(horde_texel${owner})) discard;`;
  let fragment = injectAtMain(
    shader.fragmentShader,
    [defines(bits), 'uniform highp mat3 horde_normal_matrix;', spritePrelude('in'), values.fragmentDeclarations].join(
      '\n',
    ),
    `${values.fragment}
    ${custom ? '' : discard}
    horde_sprite_surface horde_sampled = horde_sprite_fragment(horde_texel, ${SPRITE_STYLE}${owner});`,
  );
  if (custom) {
    // That code may take derivatives, which are undefined after a discard, and it may return early.
    fragment = `${fragment.replace(MAIN, 'void horde_main() {')}\nvoid main() { horde_main(); ${discard} }`;
  }
  const lit = fragment.includes('totalEmissiveRadiance = emissive');
  shader.fragmentShader = afterChunk(
    afterChunk(fragment, 'color_fragment', lit ? SPRITE_LIT_COLOR : SPRITE_UNLIT_COLOR),
    'normal_fragment_begin',
    'nonPerturbedNormal = normal = normalize(horde_normal_matrix * horde_sampled.normal);',
  );
}
