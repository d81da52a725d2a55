// The floor: Horde's full mesh in a plain InstancedMesh, with no animation at all.
import { load } from 'horde-crowd';
import { Horde } from 'horde-crowd/three';
import { BufferGeometry, InstancedMesh } from 'three';
import { offer, places } from '../scene.js';
import { createMaterial, createStage, placeMatrix } from './stage.js';

offer(async (canvas, settings) => {
  const { scene, method } = createStage(canvas, settings);
  const asset = await load('model.horde');
  const { geometry, materials } = new Horde(asset, { createMaterial });
  const still = new BufferGeometry().copy(geometry);
  still.setDrawRange(0, asset.levels[0].triangleCount * 3);
  const crowd = new InstancedMesh(still, materials[0], settings.count);
  places(settings).forEach((place, index) => {
    crowd.setMatrixAt(index, placeMatrix(place, settings));
  });
  crowd.castShadow = crowd.receiveShadow = true;
  scene.add(crowd);
  return method(() => undefined);
});
