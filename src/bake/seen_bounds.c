#include "bake/seen_bounds.h"

#include "asset/reader.h"
#include "bake/skinning.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* The triangles that one joint moves most. */
typedef struct part {
    horde_bounds bounds;
    double area;
    float key; /* for sorting */
} part;

static int compare_parts(const void *left, const void *right) {
    const part *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->area < b->area) - (a->area > b->area);
}

static void measure_parts(const horde_skinned_mesh *skin, vec4 *positions, part *parts) {
    const horde_point *points = skin->points.items;
    const horde_animated_vertex *animated = skin->animated.items;
    horde_mesh mesh = horde_skinned_mesh_triangles(skin);
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        parts[joint].bounds = HORDE_EMPTY_BOUNDS;
    }
    for (const uint32_t *triangle = mesh.indices; triangle < mesh.indices + skin->indices.count; triangle += 3) {
        part *own = &parts[horde_main_joint(skin, &points[animated[mesh.vertices[*triangle].animated].point])];
        float *corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = positions[animated[mesh.vertices[triangle[i]].animated].point];
            horde_bounds_add(&own->bounds, corners[i]);
        }
        vec3 sides[2], normal;
        glm_vec3_sub(corners[1], corners[0], sides[0]);
        glm_vec3_sub(corners[2], corners[0], sides[1]);
        glm_vec3_cross(sides[0], sides[1], normal);
        own->area +=
            sqrt((double)normal[0] * normal[0] + (double)normal[1] * normal[1] + (double)normal[2] * normal[2]);
    }
}

/* Half of the area lies on each side of it. */
static float find_middle(part *parts, size_t count, double area, int axis) {
    for (size_t i = 0; i < count; i++) {
        parts[i].key = (parts[i].bounds.min[axis] + parts[i].bounds.max[axis]) / 2;
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    size_t at = 0;
    for (double passed = parts[0].area; passed < area / 2 && at + 1 < count;) {
        passed += parts[++at].area;
    }
    return parts[at].key;
}

static float gap_between(const horde_bounds *a, const horde_bounds *b) {
    float gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        gap = fmaxf(gap, fmaxf(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]));
    }
    return gap;
}

/* Takes the half of the area that is nearest to the middle, then whatever is within reach of what it has. */
static horde_bounds gather(part *parts, size_t count, double area, float reach) {
    horde_bounds middle, bounds = HORDE_EMPTY_BOUNDS;
    for (int axis = 0; axis < 3; axis++) {
        middle.min[axis] = middle.max[axis] = find_middle(parts, count, area, axis);
    }
    for (size_t i = 0; i < count; i++) {
        parts[i].key = gap_between(&parts[i].bounds, &middle);
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    double taken = 0;
    for (const part *each = parts; each < parts + count; each++) {
        if (taken <= area / 2 || gap_between(&each->bounds, &bounds) <= reach * horde_longest_side(&bounds)) {
            horde_bounds_add(&bounds, each->bounds.min);
            horde_bounds_add(&bounds, each->bounds.max);
            taken += each->area;
        }
    }
    return bounds;
}

bool horde_seen_bounds(const horde_skinned_mesh *skin, const float *pose, float reach, horde_bounds *bounds) {
    vec4 *positions = calloc(skin->points.count, sizeof *positions);
    part *parts = positions ? calloc(skin->joint_count, sizeof *parts) : NULL;
    if (!parts) {
        free(positions);
        return false;
    }
    *bounds = HORDE_EMPTY_BOUNDS;
    for (size_t i = 0; i < skin->points.count; i++) {
        float matrix[HORDE_MATRIX_FLOATS];
        horde_skin_point(skin, pose, (const horde_point *)skin->points.items + i, matrix, positions[i]);
        horde_bounds_add(bounds, positions[i]);
    }
    measure_parts(skin, positions, parts);
    size_t count = 0;
    double area = 0;
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        area += parts[joint].area;
        parts[count] = parts[joint];
        count += parts[count].area > 0;
    }
    *bounds = count ? gather(parts, count, area, reach) : *bounds;
    free(parts);
    free(positions);
    return true;
}
