// The colours of a crowd's meshes and sprites, as nodes.
import { DataTexture, type Light, LinearFilter, type Texture, Vector4 } from 'three';
import {
  dFdx,
  dFdy,
  diffuseColor,
  float,
  fract,
  fwidth,
  lightPosition,
  lightTargetPosition,
  max,
  mix,
  modelWorldMatrix,
  positionWorld,
  screenCoordinate,
  texture,
  textureSize,
  uniform,
  uv,
  varying,
  vec2,
  vec3,
  vec4,
  int,
} from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { constants } from '../../layout.js';
import type { Draw } from './draw.js';
import { column, type Instance } from './instance.js';

const dyeWeights = uniform(new Vector4()).onObjectUpdate(({ object }) => (object as Draw).dyeWeights);

/** One of a Draw's textures. Programs are shared, so each starts with an empty one of its own. */
function drawTexture(name: 'dyeMask' | 'map') {
  const empty: Texture = new DataTexture(new Uint8Array(4), 1, 1);
  empty.magFilter = empty.minFilter = LinearFilter;
  empty.needsUpdate = true;
  return () => {
    const node = texture(empty, uv());
    node.onObjectUpdate(({ object }) => (object as Draw)[name] ?? empty);
    return node;
  };
}

const dyeMask = drawTexture('dyeMask');
const baseMap = drawTexture('map');

/** Dyes and then tints the colour that the material has set. */
export function dyeAndTint(instance: Instance, bits: number): void {
  if (bits & constants.SHADER_DYED) {
    const masked = bits & constants.SHADER_DYE_TEXTURE ? dyeMask() : vec4(0);
    diffuseColor.rgb.assign(instance.library.call('vec3', 'dye', diffuseColor.rgb, masked, dyeWeights, instance.index));
  }
  diffuseColor.rgb.mulAssign(varying(instance.column(2).xyz));
}

/** As in draw_mesh.glsl: mipmaps would dissolve thin strands, so a cut-out's alpha comes from the full image. */
export function cutOutColor(): Node<'vec4'> {
  const filtered = baseMap();
  const [across, up] = [dFdx(uv()), dFdy(uv())];
  const size = vec2(textureSize(filtered, int(0)) as unknown as Node<'uvec2'>);
  const texels = max(across.mul(size).length(), up.mul(size).length());
  const scatter = texels
    .sub(1)
    .clamp()
    .mul(float(2).sub(fwidth(filtered.a).mul(4)).clamp());
  const { x, y } = screenCoordinate;
  const noise = fract(vec2(0.7548777, 0.5698403).mul(x).add(vec2(0.5698403, 0.2451223).mul(y))).sub(0.5);
  const sharp = filtered.sample(uv().add(across.mul(noise.x).add(up.mul(noise.y)).mul(scatter))).level(float(0));
  return vec4(mix(sharp.rgb, filtered.rgb, float(1).sub(sharp.a.sub(filtered.a).mul(8)).clamp()), sharp.a);
}

export interface SpriteSurface {
  color: Node<'vec3'>;
  emissive: Node<'vec3'>;
  /** In the Horde's space. */
  normal: Node<'vec3'>;
}

/** Discards where the sprite is empty. */
export function setupSprite({ library, index, ...corner }: Instance): SpriteSurface {
  const texel = varying(corner.column(1).xyz).setInterpolation('perspective', 'centroid');
  library.call('bool', 'covers', texel, index).not().discard();
  const surface = library
    .call('mat3', 'surface', texel, varying(corner.column(2)), varying(corner.column(3)), index)
    .toVar();
  return { color: column(surface, 0), emissive: column(surface, 1), normal: column(surface, 2) };
}

/** A sprite is flat, and would lie in its own shadow, so it looks shadows up a little towards the first light with one. */
export function spriteShadowPosition(builder: NodeBuilder, instance: Instance): Node<'vec3'> {
  const { lightsNode } = builder as unknown as { lightsNode: { getLights(): Light[] } };
  const light = lightsNode.getLights().find(({ castShadow }) => castShadow);
  if (!light) {
    return positionWorld;
  }
  const from = 'distance' in light ? positionWorld : 'target' in light ? lightTargetPosition(light) : vec3(0);
  const reach = varying(instance.column(0).w.mul(column<'vec4'>(modelWorldMatrix, 1).xyz.length()));
  return positionWorld.add(lightPosition(light).sub(from).normalize().mul(reach));
}
