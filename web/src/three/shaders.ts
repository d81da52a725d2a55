// Puts Horde's GLSL into three.js's shaders. Locals named `position` and `normal` hide the attributes, so the rest of
// any material's vertex shader sees the pose. Every declaration states its precision, because a RawShaderMaterial's
// default may be mediump, whose 16 bits hold neither an index nor packed bits.
import { ShaderChunk } from 'three';
import { poseGlsl, spriteGlsl } from '../generated.js';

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

function vertexPrelude(bones: boolean): string {
  return `${bones ? '#define HORDE_BONES' : ''}
    #define HORDE_RENDERER
    ${poseGlsl}
    layout(location = ${INSTANCE_LOCATION}) in highp uint horde_entry;`;
}

function poseVertex(animated: string): string {
  return `horde_pose horde_posed = horde_pose_vertex(horde_entry, ${animated});
    highp vec3 position = horde_posed.position, normal = horde_posed.normal;`;
}

/** For passes that need only positions. Their indices are those of animated vertices, so no attribute is read. */
export function patchDepth(shader: Shader, bones: boolean): void {
  shader.vertexShader = injectAtMain(shader.vertexShader, vertexPrelude(bones), poseVertex('uint(gl_VertexID)'));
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

export function patchMesh(shader: Shader, bones: boolean): void {
  shader.fragmentShader = shader.fragmentShader.replace('#include <map_fragment>', CUT_OUT_MAP);
  let declarations = `${vertexPrelude(bones)}\nin highp uint horde_animated;`;
  let vertex = shader.vertexShader;
  if (shader.fragmentShader.includes('#include <color_fragment>') && vertex.includes('#include <color_vertex>')) {
    // Nothing here is `flat`, which browsers emulate slowly on Metal and Direct3D.
    declarations += '\nout mediump vec3 horde_tint;';
    vertex = afterChunk(
      vertex,
      'color_vertex',
      `
      #ifdef USE_COLOR
        vColor.rgb *= horde_posed.tint;
      #else
        horde_tint = horde_posed.tint;
      #endif`,
    );
    shader.fragmentShader = afterChunk(
      injectAtMain(shader.fragmentShader, 'in mediump vec3 horde_tint;', ''),
      'color_fragment',
      `
      #ifndef USE_COLOR
        diffuseColor.rgb *= horde_tint;
      #endif`,
    );
  }
  shader.vertexShader = injectAtMain(vertex, declarations, poseVertex('horde_animated'));
}

// To avoid `flat`, the packed style is passed as 16-bit halves in floats, which survive interpolation.
function spritePrelude(direction: 'in' | 'out'): string {
  return `#define ${direction === 'out' ? 'HORDE_VERTEX' : 'HORDE_FRAGMENT'}
    #define HORDE_RENDERER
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
    ${/#define SUN_LIGHT_CASCADES.*/.exec(ShaderChunk.shadowmap_pars_fragment)?.[0] ?? ''}
    // No precision here: it must match three.js's own declaration in the fragment shader.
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

const SPRITE_DISCARD = 'if (!horde_sprite_covers(horde_texel)) discard;';
const SPRITE_FRAGMENT = `
  horde_sprite_surface horde_sampled = horde_sprite_fragment(horde_texel, uvec4(horde_style_low) | uvec4(horde_style_high) << 16);`;

/** `custom`: the fragment shader has an application's code. */
export function patchSprite(shader: Shader, bones: boolean, custom: boolean): void {
  const lit = shader.vertexShader.includes('#include <shadowmap_vertex>');
  const declarations = [vertexPrelude(bones), spritePrelude('out'), lit ? SPRITE_SHADOW_DECLARATIONS : ''];
  const vertex = afterChunk(shader.vertexShader, 'shadowmap_vertex', SPRITE_SHADOWS);
  shader.vertexShader = injectAtMain(vertex, declarations.join('\n'), SPRITE_VERTEX);
  let fragment = injectAtMain(
    shader.fragmentShader,
    `uniform highp mat3 horde_normal_matrix;\n${spritePrelude('in')}`,
    custom ? SPRITE_FRAGMENT : SPRITE_DISCARD + SPRITE_FRAGMENT,
  );
  if (custom) {
    // That code may take derivatives, which are undefined after a discard, and it may return early.
    fragment = `${fragment.replace(MAIN, 'void horde_main() {')}\nvoid main() { horde_main(); ${SPRITE_DISCARD} }`;
  }
  // An unlit material stops here, so its colour includes the emissive part. A lit one separates the two below.
  fragment = afterChunk(fragment, 'color_fragment', 'diffuseColor.rgb = horde_sampled.color + horde_sampled.emissive;');
  fragment = afterChunk(
    fragment,
    'normal_fragment_begin',
    'nonPerturbedNormal = normal = normalize(horde_normal_matrix * horde_sampled.normal);',
  );
  shader.fragmentShader = afterChunk(
    fragment,
    'emissivemap_fragment',
    `
    totalEmissiveRadiance = horde_sampled.emissive;
    diffuseColor.rgb = horde_sampled.color;`,
  );
}
