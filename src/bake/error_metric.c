#include "bake/error_metric.h"

#include "bake/skinning.h"
#include "base/multiversion.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* The assumed length of an object held in a socket, as a fraction of the mesh's size. */
#define SOCKET_REACH 0.25F
/* The same for the part of another clip's pose that a mask's joint carries. */
#define MASK_REACH 0.5F

enum {
    LANES = 8
};

typedef struct block {
    float position[3][LANES];
    horde_range weights;
} block;

typedef struct block_weight {
    uint32_t joint;
    float of[LANES];
} block_weight;

typedef struct test_point {
    const horde_influence *influences;
    uint32_t count;
    float position[3];
} test_point;

static int compare_joints(const void *left, const void *right) {
    const test_point *a = left;
    const test_point *b = right;
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        if (a->influences[i].joint != b->influences[i].joint) {
            return a->influences[i].joint < b->influences[i].joint ? -1 : 1;
        }
    }
    return (a->count > b->count) - (a->count < b->count);
}

/* Spare lanes repeat the last point. */
static void add_block(horde_error_metric *metric, const test_point *test_points, size_t count) {
    block added = {.weights = {(uint32_t)metric->block_weights.count, test_points->count}};
    block_weight *weights = horde_list_grow(&metric->block_weights, test_points->count);
    for (size_t lane = 0; weights && lane < LANES; lane++) {
        const test_point *source = &test_points[lane < count ? lane : count - 1];
        for (int axis = 0; axis < 3; axis++) {
            added.position[axis][lane] = source->position[axis];
        }
        for (uint32_t i = 0; i < source->count; i++) {
            weights[i].joint = source->influences[i].joint;
            weights[i].of[lane] = source->influences[i].weight;
            horde_bounds_add(&metric->joint_bounds[weights[i].joint], source->position);
        }
    }
    horde_list_add(&metric->blocks, &added, 1);
}

static void add_socket(horde_error_metric *metric, uint32_t joint, float reach) {
    const horde_skinned_mesh *skin = metric->skin;
    horde_influence whole = {joint, 1};
    test_point test_points[6];
    for (size_t i = 0; i < 6; i++) {
        float scale = glm_vec3_norm(skin->rest_pose + (size_t)joint * HORDE_MATRIX_FLOATS + i / 2 * 4);
        test_points[i] = (test_point){&whole, 1, {0}};
        test_points[i].position[i / 2] =
            (i % 2 ? 1.0F : -1.0F) * reach * skin->size / (scale > skin->scale * 1e-4F ? scale : skin->scale);
    }
    add_block(metric, test_points, 6);
}

horde_status horde_error_metric_init(horde_job *job, const horde_skinned_mesh *skin, horde_error_metric *metric) {
    *metric = (horde_error_metric){skin,
                                   HORDE_LIST_OF(block),
                                   HORDE_LIST_OF(block_weight),
                                   HORDE_LIST_OF(uint32_t),
                                   0,
                                   horde_job_allocate(job, skin->joints.count, sizeof(horde_bounds))};
    test_point *test_points = horde_job_allocate(job, skin->points.count, sizeof *test_points);
    if (!metric->joint_bounds || !test_points) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (size_t i = 0; i < skin->joints.count; i++) {
        metric->joint_bounds[i] = HORDE_EMPTY_BOUNDS;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < skin->points.count; i++) {
        horde_point *point = (horde_point *)skin->points.items + i;
        if (point->morphs.count || point->dual_quaternion > 0) {
            horde_list_add(&metric->morphed, &i, 1);
            metric->steps += 3 * horde_point_steps(point);
        } else {
            test_points[count].influences = (const horde_influence *)skin->influences.items + point->influences.first;
            test_points[count].count = point->influences.count;
            glm_vec3_copy(point->position, test_points[count++].position);
        }
    }
    qsort(test_points, count, sizeof *test_points, compare_joints);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && end - first < LANES && compare_joints(&test_points[first], &test_points[end]) == 0) {
            end++;
        }
        add_block(metric, test_points + first, end - first);
    }
    for (uint32_t i = 0; i < skin->socket_count + skin->masks.count; i++) {
        add_socket(metric, skin->joint_count + i, i < skin->socket_count ? SOCKET_REACH : MASK_REACH);
    }
    metric->steps += HORDE_STEPS_PER_NODE + skin->joints.count * 4 + metric->block_weights.count / 2;
    bool failed = metric->blocks.failed || metric->block_weights.failed || metric->morphed.failed;
    return failed ? HORDE_JOB_OUT_OF_MEMORY(job) : HORDE_OK;
}

void horde_error_metric_free(horde_error_metric *metric) {
    horde_list_free(&metric->blocks);
    horde_list_free(&metric->block_weights);
    horde_list_free(&metric->morphed);
}

bool horde_evaluator_init(horde_evaluator *evaluator, const horde_error_metric *metric, const horde_baked_clip *clip) {
    size_t floats = horde_pose_floats(metric->skin);
    float *memory = calloc(floats * 3 + metric->skin->joints.count, sizeof *memory);
    *evaluator = (horde_evaluator){.metric = metric, .difference = memory};
    if (!memory) {
        return false;
    }
    evaluator->poses[0] = memory + floats;
    evaluator->poses[1] = memory + floats * 2;
    evaluator->joint_error_bounds = memory + floats * 3;
    return horde_sampler_init(&evaluator->sampler, metric->skin, clip);
}

void horde_evaluator_free(horde_evaluator *evaluator) {
    horde_sampler_free(&evaluator->sampler);
    free(evaluator->difference);
}

/* An upper bound on the squared length of `matrix` times any point within `bounds`. */
static float error_bound(const float *matrix, const horde_bounds *bounds) {
    float high[4];
    float low[4];
    for (int k = 0; k < 4; k++) {
        high[k] = low[k] = matrix[12 + k];
    }
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int k = 0; k < 4; k++) {
            float a = matrix[axis * 4 + k] * bounds->min[axis];
            float b = matrix[axis * 4 + k] * bounds->max[axis];
            high[k] += a > b ? a : b;
            low[k] += a < b ? a : b;
        }
    }
#pragma omp simd
    for (int k = 0; k < 4; k++) {
        high[k] = high[k] > -low[k] ? high[k] : -low[k];
    }
    return high[0] * high[0] + high[1] * high[1] + high[2] * high[2];
}

/* Returns the greater of `worst` and the block's largest squared error. */
static float block_error(const block *points, const block_weight *weights, const float *difference, float worst) {
    float sum[3][LANES] = {{0}};
    for (uint32_t i = 0; i < points->weights.count; i++) {
        const float *matrix = difference + (size_t)weights[i].joint * HORDE_MATRIX_FLOATS;
        for (int k = 0; k < 3; k++) {
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                sum[k][lane] += weights[i].of[lane] *
                                (matrix[k] * points->position[0][lane] + matrix[4 + k] * points->position[1][lane] +
                                 matrix[8 + k] * points->position[2][lane] + matrix[12 + k]);
            }
        }
    }
    float squared[LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        squared[lane] = sum[0][lane] * sum[0][lane] + sum[1][lane] * sum[1][lane] + sum[2][lane] * sum[2][lane];
    }
    for (int lane = 0; lane < LANES; lane++) {
        worst = squared[lane] > worst ? squared[lane] : worst;
    }
    return worst;
}

static float morphed_error(const horde_skinned_mesh *skin, uint32_t index, const float *const poses[3],
                           float fraction) {
    float matrix[HORDE_MATRIX_FLOATS];
    float positions[3][4];
    for (int i = 0; i < 3; i++) {
        horde_skin_point(skin, poses[i], (const horde_point *)skin->points.items + index, matrix, positions[i]);
    }
    glm_vec3_lerp(positions[0], positions[1], fraction, positions[0]);
    return glm_vec3_distance2(positions[0], positions[2]);
}

HORDE_MULTIVERSION(horde_blend_error)
float horde_blend_error(horde_evaluator *evaluator, const float *from, const float *to, float fraction,
                        const float *truth, float floor) {
    const horde_error_metric *metric = evaluator->metric;
    const horde_skinned_mesh *skin = metric->skin;
    if (!horde_sampler_charge(&evaluator->sampler, metric->steps)) {
        return floor;
    }
    float *difference = evaluator->difference;
    size_t floats = horde_pose_matrix_floats(skin);
#pragma omp simd
    for (size_t i = 0; i < floats; i++) {
        difference[i] = (from[i] - truth[i]) + (to[i] - from[i]) * fraction;
    }
    for (size_t i = 0; i < skin->joints.count; i++) {
        evaluator->joint_error_bounds[i] = error_bound(difference + i * HORDE_MATRIX_FLOATS, &metric->joint_bounds[i]);
    }
    float worst = floor * floor;
    const block *blocks = metric->blocks.items;
    for (size_t b = 0; b < metric->blocks.count; b++) {
        const block_weight *weights = (const block_weight *)metric->block_weights.items + blocks[b].weights.first;
        bool may_be_worse = false;
        for (uint32_t i = 0; i < blocks[b].weights.count; i++) {
            may_be_worse |= evaluator->joint_error_bounds[weights[i].joint] > worst;
        }
        if (may_be_worse) {
            worst = block_error(&blocks[b], weights, difference, worst);
            evaluator->sampler.pending_steps += (uint64_t)blocks[b].weights.count * LANES / 2;
        }
    }
    const uint32_t *morphed = metric->morphed.items;
    for (size_t i = 0; i < metric->morphed.count; i++) {
        worst = glm_max(morphed_error(skin, morphed[i], (const float *const[]){from, to, truth}, fraction), worst);
    }
    return worst > floor * floor ? sqrtf(worst) : floor;
}
