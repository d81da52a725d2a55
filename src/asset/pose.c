/* Decoding poses, as the shaders do. */
#include "asset/packing.h"
#include "asset/reader.h"
#include "base/vector.h"

static const horde_timeline_entry *find_entry(const horde_asset *asset, uint32_t clip, horde_phase phase) {
    horde_timeline_root node = asset->timeline_roots[clip];
    for (;;) {
        const horde_timeline_entry *entry = &asset->timeline[node.first + (phase >> (32 - node.bits))];
        if (!(entry->frame_and_flags & HORDE_TIMELINE_LINK)) {
            return entry;
        }
        phase <<= node.bits;
        node = (horde_timeline_root){entry->before, entry->split};
    }
}

void horde_blend_add(horde_blend *blend, const horde_asset *asset, uint32_t clip, horde_phase phase, float weight) {
    HORDE_ASSERT(clip < asset->info.clip_count && blend->count <= 4); /* room for two more frames */
    const horde_timeline_entry *entry = find_entry(asset, clip, phase);
    uint32_t flags = entry->frame_and_flags;
    bool second = phase >= entry->split;
    horde_phase start = second ? entry->split : entry->before;
    horde_phase end = second ? entry->after : entry->split;
    uint32_t step = !second ? 0 : flags & HORDE_TIMELINE_JUMP ? 2 : 1;
    /* Adding before the shift carries a frame of -1 over to 0. */
    uint32_t frame = (flags + (step << HORDE_TIMELINE_FLAG_BITS)) >> HORDE_TIMELINE_FLAG_BITS;
    bool wraps = second && flags & HORDE_TIMELINE_SECOND_WRAPS;
    float along = (float)(phase - start) / (float)(end > start ? end - start : 1);
    blend->frames[blend->count] = frame;
    blend->weights[blend->count++] = weight * (1 - along);
    blend->frames[blend->count] = wraps ? asset->contents.clips[clip].first_frame : frame + 1;
    blend->weights[blend->count++] = weight * along;
}

static void add_vector(float sum[3], const float vector[3], float weight) {
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] += vector[axis] * weight;
    }
}

static void blend_stored_vertex(const horde_blend *blend, const horde_contents *contents, size_t vertex,
                                float *position, float *normal) {
    const horde_packed_vertex *frames = contents->frames;
    for (uint32_t i = 0; i < blend->count; i++) {
        const horde_packed_vertex *packed =
            &frames[(size_t)blend->frames[i] * contents->info.animated_vertex_count + vertex];
        float vector[3];
        horde_unpack_position(&contents->info, packed, vector);
        add_vector(position, vector, blend->weights[i]);
        if (normal) {
            horde_unpack_normal(packed->normal[0], packed->normal[1], INT8_MAX, vector);
            add_vector(normal, vector, blend->weights[i]);
        }
    }
}

/* Adds one joint's blended matrix. `column` is its matrix in frame 0, and frames are `stride` matrices apart. */
static void add_matrices(horde_affine *sum, const horde_blend *blend, const horde_affine *column, size_t stride,
                         float weight) {
    for (uint32_t i = 0; i < blend->count; i++) {
        const horde_affine *matrix = &column[blend->frames[i] * stride];
        float scale = blend->weights[i] * weight;
        for (int row = 0; row < 3; row++) {
            for (int j = 0; j < 4; j++) {
                sum->rows[row][j] += matrix->rows[row][j] * scale;
            }
        }
    }
}

/* The cofactor matrix is the inverse transpose times the determinant, and is defined even where that is 0. */
static void transform_normal(const horde_affine *matrix, const float rest[3], float normal[3]) {
    double determinant = 0;
    for (int row = 0; row < 3; row++) {
        float cofactors[3];
        horde_cross(matrix->rows[(row + 1) % 3], matrix->rows[(row + 2) % 3], cofactors);
        normal[row] = horde_dot(cofactors, rest);
        determinant += (double)cofactors[0] * matrix->rows[row][0];
    }
    for (int axis = 0; determinant < 0 && axis < 3; axis++) {
        normal[axis] = -normal[axis];
    }
}

static void blend_skinned_vertex(const horde_blend *blend, const horde_contents *contents, size_t vertex,
                                 float *position, float *normal) {
    const horde_file_info *info = &contents->info;
    const horde_skin_vertex *rest =
        (const void *)((const char *)contents->skin + vertex * (size_t)horde_skin_stride(info));
    const horde_influences *groups = (const void *)(rest + 1);
    const horde_affine *joints = contents->frames;
    horde_affine matrix = {{{0}}};
    for (uint32_t group = 0; group < info->influence_groups; group++) {
        for (int i = 0; i < 4 && groups[group].of[i].weight; i++) {
            add_matrices(&matrix, blend, &joints[groups[group].of[i].joint], info->joint_count,
                         (float)groups[group].of[i].weight / UINT16_MAX);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = horde_dot(matrix.rows[axis], rest->position) + matrix.rows[axis][3];
    }
    if (normal) {
        float rest_normal[3];
        horde_unpack_normal(rest->normal[0], rest->normal[1], INT16_MAX, rest_normal);
        transform_normal(&matrix, rest_normal, normal);
    }
}

void horde_blend_vertex(const horde_blend *blend, const horde_asset *asset, uint32_t vertex, float *position,
                        float *normal) {
    float position_sum[3] = {0};
    float normal_sum[3] = {0};
    if (asset->contents.info.store == HORDE_STORE_BONES) {
        blend_skinned_vertex(blend, &asset->contents, vertex, position_sum, normal ? normal_sum : NULL);
    } else {
        blend_stored_vertex(blend, &asset->contents, vertex, position_sum, normal ? normal_sum : NULL);
    }
    if (position) {
        memcpy(position, position_sum, sizeof position_sum);
    }
    if (normal) {
        horde_normalize(normal_sum);
        memcpy(normal, normal_sum, sizeof normal_sum);
    }
}

void horde_blend_vertices(const horde_blend *blend, const horde_asset *asset, float *positions, float *normals) {
    for (uint32_t vertex = 0; vertex < asset->contents.info.animated_vertex_count; vertex++) {
        size_t at = (size_t)vertex * 3;
        horde_blend_vertex(blend, asset, vertex, positions ? positions + at : NULL, normals ? normals + at : NULL);
    }
}

horde_affine horde_blend_matrices(const horde_blend *blend, const horde_affine *column, size_t stride) {
    horde_affine matrix = {{{0}}};
    add_matrices(&matrix, blend, column, stride, 1);
    return matrix;
}

horde_affine horde_blend_socket(const horde_blend *blend, const horde_asset *asset, uint32_t socket) {
    HORDE_ASSERT(socket < asset->info.socket_count);
    return horde_blend_matrices(blend, &asset->contents.socket_frames[socket], asset->contents.socket_count);
}

horde_status horde_asset_pose(const horde_asset *asset, uint32_t clip, double seconds, float *positions, float *normals,
                              horde_error *error) {
    if (!asset) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no asset to pose");
    }
    if (clip >= asset->info.clip_count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no clip %u: the asset has %u", (unsigned)clip,
                          (unsigned)asset->info.clip_count);
    }
    if (isunordered(seconds, 0.0)) { /* MinGW's isnan warns of doubles */
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the time is not a number");
    }
    horde_blend blend = {0};
    horde_blend_add(&blend, asset, clip, horde_phase_at(seconds, asset->clips[clip].duration), 1);
    horde_blend_vertices(&blend, asset, positions, normals);
    return HORDE_OK;
}
