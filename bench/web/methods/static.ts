// The floor: the model at rest in a plain InstancedMesh, with no animation at all.
import { InstancedMesh, Vector3 } from 'three';
import { offer, places } from '../scene.js';
import { createStage, loadModel, placeMatrix } from './stage.js';

offer(async (canvas, settings) => {
  const { scene, method } = createStage(canvas, settings);
  const { mesh } = await loadModel(settings);
  const still = mesh.geometry.clone().deleteAttribute('skinIndex').deleteAttribute('skinWeight');
  const { position } = still.attributes;
  for (let index = 0, point = new Vector3(); index < position.count; index++) {
    position.setXYZ(index, ...mesh.getVertexPosition(index, point).toArray());
  }
  const crowd = new InstancedMesh(still.applyMatrix4(mesh.matrixWorld), mesh.material, settings.count);
  places(settings).forEach((place, index) => {
    crowd.setMatrixAt(index, placeMatrix(place, settings));
  });
  crowd.castShadow = crowd.receiveShadow = true;
  scene.add(crowd);
  return method(() => undefined);
});
