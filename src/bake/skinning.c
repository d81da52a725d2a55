#include "bake/skinning.h"

#include "base/multiversion.h"

#include <cglm/cglm.h>

double horde_determinant(const float *matrix) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int last = (i + 2) % 3;
        sum += matrix[i] * ((double)matrix[4 + next] * matrix[8 + last] - (double)matrix[4 + last] * matrix[8 + next]);
    }
    return sum;
}

static void face_normal(const horde_skinned_mesh *skin, const float *pose, const uint32_t face[3], float normal[3]) {
    const horde_point *points = skin->points.items;
    float matrix[HORDE_MATRIX_FLOATS];
    float posed[3][4];
    for (int i = 0; i < 3; i++) {
        horde_skin_point(skin, pose, &points[face[i]], matrix, posed[i]);
    }
    glm_vec3_sub(posed[1], posed[0], posed[1]);
    glm_vec3_sub(posed[2], posed[0], posed[2]);
    glm_vec3_cross(posed[1], posed[2], normal);
}

void horde_pose_animated_vertex(const horde_skinned_mesh *skin, const float *pose, uint32_t animated, float position[4],
                                float normal[3]) {
    const horde_animated_vertex *self = (const horde_animated_vertex *)skin->animated.items + animated;
    float matrix[HORDE_MATRIX_FLOATS];
    horde_skin_point(skin, pose, (const horde_point *)skin->points.items + self->point, matrix, position);
    if (!normal) {
        return;
    }

    /* The cofactors are the inverse transpose times the determinant: right under any scale, but for the sign. */
    vec3 cofactors[3];
    glm_vec3_cross(matrix + 4, matrix + 8, cofactors[0]);
    glm_vec3_cross(matrix + 8, matrix, cofactors[1]);
    glm_vec3_cross(matrix, matrix + 4, cofactors[2]);
    if (self->face[0] != self->face[1]) {
        face_normal(skin, pose, self->face, normal);
    } else {
        float rest[3] = {self->normal[0], self->normal[1], self->normal[2]};
        horde_apply_morphs(skin, pose, self->normal_morphs, rest);
        glm_mat3_mulv(cofactors, rest, normal);
    }
    if (glm_vec3_dot(matrix, cofactors[0]) < 0) {
        glm_vec3_negate(normal);
    }
}

HORDE_MULTIVERSION(horde_measure_pose)
bool horde_measure_pose(const horde_skinned_mesh *skin, const float *pose, horde_bounds *bounds, float *radius) {
    const horde_point *points = skin->points.items;
    horde_bounds box = *bounds;
    float farthest = 0;
    bool in_range = true;
    for (size_t i = 0; i < skin->points.count; i++) {
        float matrix[HORDE_MATRIX_FLOATS];
        float position[4];
        horde_skin_point(skin, pose, &points[i], matrix, position);
        horde_bounds_add(&box, position);
        float squared = glm_vec3_norm2(position);
        farthest = glm_max(squared, farthest);
        in_range &= squared < HORDE_MAX_COORDINATE * HORDE_MAX_COORDINATE;
    }
    *bounds = box;
    *radius = glm_max(sqrtf(farthest), *radius);
    return in_range;
}
