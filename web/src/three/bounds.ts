import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Crowd } from '../crowd.js';

const INSTANCES_PER_CALL = 4096;
/** Position, rotation and scale. */
const TRANSFORM_WIDTH = 10;

/** The box, in the crowd's space, that holds every instance in any pose. */
export function crowdBounds(crowd: Pick<Crowd, 'asset' | 'list' | 'getMany'>): Box3 {
  const poses = new Box3().setFromArray([...crowd.asset.bounds.min, ...crowd.asset.bounds.max]);
  const [all, one, matrix] = [new Box3(), new Box3(), new Matrix4()];
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  const ids = crowd.list();
  for (let first = 0; first < ids.length; first += INSTANCES_PER_CALL) {
    const values = crowd.getMany(ids.slice(first, first + INSTANCES_PER_CALL), 'transform');
    for (let at = 0; at < values.length; at += TRANSFORM_WIDTH) {
      matrix.compose(
        position.fromArray(values, at),
        rotation.fromArray(values, at + 3),
        scale.fromArray(values, at + 7),
      );
      all.union(one.copy(poses).applyMatrix4(matrix));
    }
  }
  return all;
}
