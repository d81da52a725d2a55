/* From a pose to positions and normals. */
#ifndef HORDE_BAKE_SKINNING_H
#define HORDE_BAKE_SKINNING_H

#include "bake/skinned_mesh.h"

#include <math.h>
#include <string.h>

static inline void horde_apply_morphs(const horde_skinned_mesh *skin, const float *pose, horde_range range,
                                      float value[3]) {
    const horde_morph *morphs = skin->morphs.items;
    const float *weights = pose + horde_pose_matrix_floats(skin);
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            value[axis] += weights[morphs[i].weight] * morphs[i].offset[axis];
        }
    }
}

static inline void horde_blend_joints(const horde_influence *influences, uint32_t count, const float *restrict pose,
                                      float matrix[restrict HORDE_MATRIX_FLOATS]) {
    memset(matrix, 0, HORDE_MATRIX_FLOATS * sizeof *matrix);
    for (uint32_t i = 0; i < count; i++) {
        const float *joint = pose + (size_t)influences[i].joint * HORDE_MATRIX_FLOATS;
#pragma omp simd
        for (int k = 0; k < HORDE_MATRIX_FLOATS; k++) {
            matrix[k] += influences[i].weight * joint[k];
        }
    }
}

/* `out` has a fourth float, which lets this be one vector operation. */
static inline void horde_transform_point(const float *restrict matrix, const float in[restrict 3],
                                         float out[restrict 4]) {
    for (int k = 0; k < 4; k++) {
        out[k] = matrix[k] * in[0] + matrix[4 + k] * in[1] + matrix[8 + k] * in[2] + matrix[12 + k];
    }
}

/* Moves a point's linearly blended `matrix` toward the blend of its joints as dual quaternions. */
void horde_blend_dual_quaternions(const horde_influence *influences, uint32_t count, const float *pose, float fraction,
                                  float matrix[HORDE_MATRIX_FLOATS]);

/* Writes the posed position to `out`, and the blended joint matrix to `matrix`. */
static inline void horde_skin_point(const horde_skinned_mesh *skin, const float *pose, const horde_point *point,
                                    float matrix[HORDE_MATRIX_FLOATS], float out[4]) {
    float position[3] = {point->position[0], point->position[1], point->position[2]};
    horde_apply_morphs(skin, pose, point->morphs, position);
    const horde_influence *influences = skin->influences.items;
    horde_blend_joints(influences + point->influences.first, point->influences.count, pose, matrix);
    if (point->dual_quaternion > 0) {
        horde_blend_dual_quaternions(influences + point->influences.first, point->influences.count, pose,
                                     point->dual_quaternion, matrix);
    }
    horde_transform_point(matrix, position, out);
}

/* The determinant of a 4x4 matrix's upper 3x3 part. It is negative if the matrix mirrors. */
double horde_determinant(const float *matrix);

/* Poses one animated vertex. The normal, which may be NULL, is not of unit length and may be zero. */
void horde_pose_animated_vertex(const horde_skinned_mesh *skin, const float *pose, uint32_t animated, float position[4],
                                float normal[3]);

#define HORDE_EMPTY_BOUNDS ((horde_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void horde_bounds_add(horde_bounds *bounds, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = point[axis] < bounds->min[axis] ? point[axis] : bounds->min[axis];
        bounds->max[axis] = point[axis] > bounds->max[axis] ? point[axis] : bounds->max[axis];
    }
}

/* Widens `bounds` and `radius` to hold the pose. Returns false if a point is beyond HORDE_MAX_COORDINATE or NaN. */
bool horde_measure_pose(const horde_skinned_mesh *skin, const float *pose, horde_bounds *bounds, float *radius);

#endif
