// A textured card in the studio, for textures.test.js.
import { load } from 'horde-crowd';
import { Horde } from 'horde-crowd/three';
import { BackSide, type MeshStandardMaterial } from 'three';
import { Studio } from './studio.js';

const studio = new Studio();

async function card(name: string): Promise<Horde> {
  const horde = new Horde(await load(name));
  horde.crowd.spawn({});
  return horde;
}

const cases = {
  async compressed(supported: boolean) {
    if (!supported) {
      Object.assign(globalThis, { OffscreenCanvas: undefined });
    }
    const [compressed, raw] = [await card('compressed.horde'), await card('raw.horde')];
    const { map, normalMap, emissiveMap } = compressed.materials[0] as Partial<MeshStandardMaterial>;
    return {
      formats: [map, normalMap, emissiveMap].map((texture) => texture?.format),
      minFilter: emissiveMap?.minFilter,
      comparison: studio.compare(studio.shoot(compressed), studio.shoot(raw), 8),
    };
  },

  /** Pixels of shadow. The card writes no colour. */
  async shadows() {
    const horde = await card('compressed.horde');
    const [material] = horde.materials;
    material.colorWrite = material.depthWrite = false;
    studio.stand(0, 6, 0.1);
    const shadow = (sunZ: number) => {
      studio.sun.position.set(0, 5, sunZ);
      const picture = studio.shoot(horde);
      return studio.compare(picture, picture).subject;
    };
    const [front, back] = [shadow(4), shadow(-4)];
    material.shadowSide = BackSide;
    return { front, back, chosen: shadow(4) };
  },
};

declare global {
  var textures: typeof cases;
}
globalThis.textures = cases;
