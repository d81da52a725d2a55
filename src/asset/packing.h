/* How numbers are packed in a file, for the writer and the reader alike. */
#ifndef HORDE_ASSET_PACKING_H
#define HORDE_ASSET_PACKING_H

#include "asset/format.h"

#include <math.h>
#include <string.h>

/* A vector of no length becomes +Z. */
static inline void horde_normalize(float vector[3]) {
    double x = vector[0];
    double y = vector[1];
    double z = vector[2];
    double square = x * x + y * y + z * z;
    double scale = square > 0 ? 1 / sqrt(square) : 0;
    vector[0] = (float)(x * scale);
    vector[1] = (float)(y * scale);
    vector[2] = square > 0 ? (float)(z * scale) : 1;
}

/* Octahedral normals: see Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors",
 * 2014. This maps the octahedron's lower half to the corners of the square, and back. */
static inline void horde_fold_octahedron(float point[2]) {
    float x = point[0];
    float y = point[1];
    point[0] = (1 - fabsf(y)) * (x >= 0 ? 1.0f : -1.0f);
    point[1] = (1 - fabsf(x)) * (y >= 0 ? 1.0f : -1.0f);
}

/* Encodes a normal of any length as two integers from -one to one. One with no direction becomes +Z. */
static inline void horde_pack_normal(const float normal[3], int one, int packed[2]) {
    float sum = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    if (!(sum > 0 && isfinite(sum))) {
        packed[0] = packed[1] = 0;
        return;
    }
    float point[2] = {normal[0] / sum, normal[1] / sum};
    if (normal[2] < 0) {
        horde_fold_octahedron(point);
    }
    for (int i = 0; i < 2; i++) {
        packed[i] = (int)(point[i] * (float)one + (point[i] < 0 ? -0.5f : 0.5f));
    }
}

static inline void horde_pack_normal8(const float normal[3], int8_t packed[2]) {
    int whole[2];
    horde_pack_normal(normal, INT8_MAX, whole);
    packed[0] = (int8_t)whole[0];
    packed[1] = (int8_t)whole[1];
}

static inline void horde_pack_normal16(const float normal[3], int16_t packed[2]) {
    int whole[2];
    horde_pack_normal(normal, INT16_MAX, whole);
    packed[0] = (int16_t)whole[0];
    packed[1] = (int16_t)whole[1];
}

/* Decodes to a unit vector. `one` is the value that it was encoded with. */
static inline void horde_unpack_normal(int x, int y, int one, float normal[3]) {
    normal[0] = (float)x / (float)one;
    normal[1] = (float)y / (float)one;
    normal[2] = 1 - fabsf(normal[0]) - fabsf(normal[1]);
    if (normal[2] < 0) {
        horde_fold_octahedron(normal);
    }
    horde_normalize(normal);
}

static inline void horde_unpack_position(const horde_file_info *info, const horde_packed_vertex *vertex,
                                         float position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = info->position_min[axis] + info->position_step[axis] * (float)vertex->position[axis];
    }
}

#endif
