/* Chooses the poses that stand for the whole animation. */
#include "bake/simplify/source.h"

#include <cglm/vec3.h>

/* Distances between nearby points are short, so they are scaled up. */
#define LOCAL_WEIGHT 6.0f

enum {
    LOCAL_SUMS = 96,
    GLOBAL_SUMS = 32,
    SIGNATURE_LENGTH = LOCAL_SUMS + GLOBAL_SUMS,
    /* Frames are skipped evenly once there are more than this many vertices to decode. */
    SCAN_BUDGET = 12000000,
    MIN_SCANNED = 256,
    MAX_SCANNED = 8192,
    SCAN_TASKS = 8,
    LARGE_MESH = 12000
};

/* A pose descriptor: sums of distances between pairs of points, so it ignores rigid motion. Local sums each cover a
 * run of consecutive points, and notice a jaw or a finger; global ones pair points from anywhere. */
typedef struct signature {
    float sums[SIGNATURE_LENGTH];
    float gap; /* squared distance to the most similar pose chosen so far */
    uint32_t frame;
} signature;

static bool compute_signatures(const horde_source *source, signature *signatures, uint32_t first, uint32_t end) {
    const horde_levels_input *input = source->input;
    vec3 *positions = calloc(input->animated_vertex_count, sizeof *positions);
    if (!positions) {
        return false;
    }
    uint32_t count = source->point_count, stride = (uint32_t)(count * 0.381966);
    uint64_t runs_per_point = ((uint64_t)LOCAL_SUMS << 32) / count;
    for (signature *next = signatures + first; next < signatures + end; next++) {
        input->decode_frame(input->context, next->frame, positions[0], NULL);
        for (uint32_t point = 0, distant = count / 2; point < count; point++) {
            float *position = positions[source->first_vertex[point]];
            uint32_t close = point + (2u << point % 5), run = (uint32_t)(point * runs_per_point >> 32);
            next->sums[run] +=
                glm_vec3_distance(position, positions[source->first_vertex[close < count ? close : point]]) *
                LOCAL_WEIGHT;
            next->sums[LOCAL_SUMS + point % GLOBAL_SUMS] +=
                glm_vec3_distance(position, positions[source->first_vertex[distant]]);
            distant += stride;
            distant -= distant >= count ? count : 0;
        }
    }
    free(positions);
    return true;
}

HORDE_LANEWISE float difference(const signature *a, const signature *b) {
    horde_lanes sums = {0};
    for (int first = 0; first < SIGNATURE_LENGTH; first += HORDE_LANES) {
#pragma omp simd
        for (int i = 0; i < HORDE_LANES; i++) {
            float step = a->sums[first + i] - b->sums[first + i];
            sums.of[i] += step * step;
        }
    }
    return horde_lanes_mean(&sums);
}

static uint32_t most_typical(const signature *signatures, uint32_t count) {
    signature mean = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; k < SIGNATURE_LENGTH; k++) {
            mean.sums[k] += signatures[i].sums[k] / (float)count;
        }
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        best = difference(&signatures[i], &mean) < difference(&signatures[best], &mean) ? i : best;
    }
    return best;
}

/* Farthest-point sampling, which reaches the extremes first. */
static void pick_frames(signature *signatures, uint32_t count, uint32_t *frames, uint32_t wanted) {
    uint32_t next = most_typical(signatures, count);
    for (uint32_t pose = 0; pose < wanted; pose++) {
        const signature *chosen = &signatures[next];
        frames[pose] = chosen->frame;
        float widest = 0;
        next = pose % count;
        for (uint32_t i = 0; i < count; i++) {
            float gap = difference(&signatures[i], chosen);
            signatures[i].gap = pose == 0 ? gap : horde_min(gap, signatures[i].gap);
            if (signatures[i].gap > widest) {
                widest = signatures[i].gap;
                next = i;
            }
        }
    }
}

static bool choose_frames(const horde_source *source, horde_scratch *scratch, uint32_t *frames) {
    const horde_levels_input *input = source->input;
    uint32_t count = SCAN_BUDGET / input->animated_vertex_count;
    count = count < MIN_SCANNED ? MIN_SCANNED : count > MAX_SCANNED ? MAX_SCANNED : count;
    count = count < input->frame_count ? count : input->frame_count;
    signature *signatures;
    if (!HORDE_ALLOC(scratch, signatures, count)) {
        return false;
    }
    for (uint32_t i = 1; i < count; i++) {
        signatures[i].frame = (uint32_t)((uint64_t)i * (input->frame_count - 1) / (count - 1));
    }
    bool succeeded[SCAN_TASKS];
    for (uint32_t task = 0; task < SCAN_TASKS; task++) {
#pragma omp task shared(succeeded)
        succeeded[task] =
            compute_signatures(source, signatures, task * count / SCAN_TASKS, (task + 1) * count / SCAN_TASKS);
    }
#pragma omp taskwait
    pick_frames(signatures, count, frames, source->block_count * HORDE_LANES);
    return !memchr(succeeded, false, sizeof succeeded);
}

/* Stores a pose centred on its bounds, and returns their longest side. */
static float store_pose(horde_source *source, uint32_t pose, vec3 *positions) {
    horde_vec3_lanes *posed = source->posed[pose / HORDE_LANES];
    vec3 low, high;
    glm_vec3_copy(positions[source->first_vertex[0]], low);
    glm_vec3_copy(low, high);
    for (uint32_t point = 1; point < source->point_count; point++) {
        glm_vec3_minv(low, positions[source->first_vertex[point]], low);
        glm_vec3_maxv(high, positions[source->first_vertex[point]], high);
    }
    for (uint32_t point = 0; point < source->point_count; point++) {
        for (int axis = 0; axis < 3; axis++) {
            posed[point].axes[axis][pose % HORDE_LANES] =
                positions[source->first_vertex[point]][axis] - (low[axis] + high[axis]) / 2;
        }
    }
    glm_vec3_sub(high, low, high);
    return glm_vec3_max(high);
}

static void normalise(horde_vec3_lanes *posed, uint32_t count, float size) {
    for (uint32_t point = 0; point < count; point++) {
        for (int axis = 0; axis < 3; axis++) {
            for (int lane = 0; lane < HORDE_LANES; lane++) {
                posed[point].axes[axis][lane] /= size;
            }
        }
    }
}

bool horde_source_choose_poses(horde_source *source, horde_scratch *scratch) {
    const horde_levels_input *input = source->input;
    uint32_t most = source->shape.count > LARGE_MESH ? HORDE_MAX_POSE_BLOCKS / 2 : HORDE_MAX_POSE_BLOCKS;
    uint32_t needed = (input->frame_count - 1) / HORDE_LANES + 1;
    source->block_count = needed < most ? needed : most;
    vec3 *positions;
    HORDE_ALLOC(scratch, positions, input->animated_vertex_count);
    HORDE_ALLOC(scratch, source->normals, input->animated_vertex_count);
    for (uint32_t block = 0; block < source->block_count; block++) {
        HORDE_ALLOC(scratch, source->posed[block], source->point_count);
    }
    uint32_t frames[HORDE_MAX_POSE_BLOCKS * HORDE_LANES] = {0};
    if (scratch->failed || !choose_frames(source, scratch, frames)) {
        return false;
    }
    source->size = HORDE_TINY;
    for (uint32_t pose = 0; pose < source->block_count * HORDE_LANES; pose++) {
        input->decode_frame(input->context, frames[pose], positions[0], pose == 0 ? source->normals[0] : NULL);
        source->size = horde_max(source->size, store_pose(source, pose, positions));
    }
    for (uint32_t block = 0; block < source->block_count; block++) {
        normalise(source->posed[block], source->point_count, source->size);
    }
    return true;
}

bool horde_source_copy_poses(horde_source *source, const horde_source *whole, horde_scratch *scratch) {
    source->block_count = whole->block_count;
    source->size = whole->size;
    source->normals = whole->normals;
    for (uint32_t block = 0; block < source->block_count; block++) {
        if (!HORDE_ALLOC(scratch, source->posed[block], source->point_count)) {
            return false;
        }
        for (uint32_t point = 0; point < source->point_count; point++) {
            source->posed[block][point] = whole->posed[block][horde_source_point(whole, source->first_vertex[point])];
        }
    }
    return true;
}
