/* Encodes the frames as baked vertices or baked bones. */
#include "asset/packing.h"
#include "bake/skinning.h"
#include "bake/steps.h"

#include <cglm/cglm.h>
#include <stdlib.h>

static uint32_t max_influences(const horde_skinned_mesh *skin) {
    const horde_point *points = skin->points.items;
    uint32_t most = 1;
    for (size_t i = 0; i < skin->points.count; i++) {
        most = points[i].influences.count > most ? points[i].influences.count : most;
    }
    return most;
}

static uint32_t influence_groups(const horde_skinned_mesh *skin) {
    return (max_influences(skin) + 3) / 4;
}

static size_t skin_stride(const horde_skinned_mesh *skin) {
    return sizeof(horde_skin_vertex) + influence_groups(skin) * sizeof(horde_influences);
}

static uint64_t pose_bytes(const horde_baker *baker, horde_store store) {
    uint64_t frame_count = horde_frame_count(&baker->frames);
    return store == HORDE_STORE_BONES ? frame_count * baker->skin.joint_count * sizeof(horde_affine) +
                                            (uint64_t)baker->skin.animated.count * skin_stride(&baker->skin)
                                      : frame_count * baker->skin.animated.count * sizeof(horde_packed_vertex);
}

uint64_t horde_store_bytes(const horde_baker *baker, horde_store store) {
    return pose_bytes(baker, store) + horde_mask_bytes(baker);
}

float horde_store_rounding(const horde_baker *baker, horde_store store) {
    float *low = (float *)baker->frames.bounds.min;
    float *high = (float *)baker->frames.bounds.max;
    float in_floats = 4 * FLT_EPSILON * glm_max(glm_vec3_norm(low), glm_vec3_norm(high));
    float across = store == HORDE_STORE_BONES ? baker->skin.size * (float)max_influences(&baker->skin)
                                              : glm_vec3_distance(low, high);
    return in_floats + across / UINT16_MAX / 2;
}

/* A tile's vertices stay in the cache for all of its frames, however large the mesh. */
enum {
    TILE_FRAMES = 16,
    TILE_VERTICES = 1024
};

typedef struct packer {
    const horde_skinned_mesh *skin;
    const horde_track *track;
    const horde_file_info *info;
    horde_packed_vertex *out;
} packer;

static void pack_vertices(const packer *self, size_t frame, uint32_t first) {
    const float *pose = horde_track_pose(self->track, frame);
    uint32_t count = self->info->animated_vertex_count;
    uint32_t end = count - first > TILE_VERTICES ? first + TILE_VERTICES : count;
    horde_packed_vertex *out = self->out + frame * count;
    vec3 steps_per_unit;
    for (int axis = 0; axis < 3; axis++) {
        steps_per_unit[axis] = self->info->position_step[axis] > FLT_MIN ? 1 / self->info->position_step[axis] : 0;
    }
    for (uint32_t i = first; i < end; i++) {
        float position[4];
        float normal[3];
        horde_pose_animated_vertex(self->skin, pose, i, position, normal);
        for (int axis = 0; axis < 3; axis++) {
            float steps = (position[axis] - self->info->position_min[axis]) * steps_per_unit[axis] + 0.5F;
            steps = steps > 0 ? steps : 0;
            out[i].position[axis] = (uint16_t)(steps < UINT16_MAX ? steps : UINT16_MAX);
        }
        horde_pack_normal8(normal, out[i].normal);
    }
}

static size_t tile_rows(const horde_file_info *info) {
    return ((size_t)info->frame_count + TILE_FRAMES - 1) / TILE_FRAMES;
}

static horde_status pack_tile(void *context, size_t tile) {
    const packer *self = context;
    size_t rows = tile_rows(self->info);
    size_t first = tile % rows * TILE_FRAMES;
    for (size_t frame = first; frame < first + TILE_FRAMES && frame < self->info->frame_count; frame++) {
        pack_vertices(self, frame, (uint32_t)(tile / rows * TILE_VERTICES));
    }
    return HORDE_OK;
}

static horde_status store_vertices(const horde_baker *baker, horde_contents *contents) {
    for (int axis = 0; axis < 3; axis++) {
        contents->info.position_min[axis] = baker->frames.bounds.min[axis];
        contents->info.position_step[axis] =
            (baker->frames.bounds.max[axis] - baker->frames.bounds.min[axis]) / UINT16_MAX;
    }
    contents->frame_bytes = (size_t)pose_bytes(baker, HORDE_STORE_VERTICES);
    packer self = {&baker->skin, &baker->frames.track, &contents->info, malloc(contents->frame_bytes)};
    contents->frames = self.out;
    size_t tiles = tile_rows(&contents->info) * ((baker->skin.animated.count + TILE_VERTICES - 1) / TILE_VERTICES);
    return self.out ? horde_job_run(baker->job, tiles, pack_tile, &self, 0.8F) : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}

void horde_copy_matrices(const horde_frames *frames, uint32_t first, uint32_t count, horde_affine *out) {
    for (size_t i = 0; i < (size_t)horde_frame_count(frames) * count; i++) {
        const float *matrix = horde_track_pose(&frames->track, i / count) + (first + i % count) * HORDE_MATRIX_FLOATS;
        for (int k = 0; k < 12; k++) {
            out[i].rows[k / 4][k % 4] = matrix[k % 4 * 4 + k / 4];
        }
    }
}

/* Rounds the running sum, so that the weights add up to exactly 65535, and sorts them heaviest first. */
static void pack_influences(const horde_influence *influences, uint32_t count, horde_influences *groups) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += influences[i].weight;
    }
    double sum = 0;
    long given = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += influences[i].weight;
        uint16_t weight = (uint16_t)(lround(sum / total * UINT16_MAX) - given);
        given += weight;
        uint32_t at = i;
        for (; at > 0 && groups[(at - 1) / 4].of[(at - 1) % 4].weight < weight; at--) {
            groups[at / 4].of[at % 4] = groups[(at - 1) / 4].of[(at - 1) % 4];
        }
        groups[at / 4].of[at % 4].joint = (uint16_t)influences[i].joint;
        groups[at / 4].of[at % 4].weight = weight;
    }
}

static horde_status store_bones(const horde_baker *baker, horde_contents *contents) {
    size_t stride = skin_stride(&baker->skin);
    contents->info.joint_count = baker->skin.joint_count;
    contents->info.influence_groups = influence_groups(&baker->skin);
    contents->frame_bytes = (size_t)horde_frame_count(&baker->frames) * baker->skin.joint_count * sizeof(horde_affine);
    contents->skin_bytes = baker->skin.animated.count * stride;
    horde_affine *matrices = malloc(contents->frame_bytes);
    char *records = horde_job_allocate(baker->job, baker->skin.animated.count, stride);
    contents->frames = matrices;
    contents->skin = records;
    if (!matrices || !records) {
        return HORDE_JOB_OUT_OF_MEMORY(baker->job);
    }
    horde_copy_matrices(&baker->frames, 0, baker->skin.joint_count, matrices);
    for (size_t i = 0; i < baker->skin.animated.count; i++) {
        const horde_animated_vertex *animated = (const horde_animated_vertex *)baker->skin.animated.items + i;
        const horde_point *point = (const horde_point *)baker->skin.points.items + animated->point;
        horde_skin_vertex *vertex = (horde_skin_vertex *)(records + i * stride);
        memcpy(vertex->position, point->position, sizeof vertex->position);
        horde_pack_normal16(animated->normal, vertex->normal);
        pack_influences((const horde_influence *)baker->skin.influences.items + point->influences.first,
                        point->influences.count, (horde_influences *)(vertex + 1));
    }
    return HORDE_OK;
}

horde_status horde_store_frames(const horde_baker *baker, horde_store store, horde_contents *contents) {
    contents->info = (horde_file_info){.store = store,
                                       .animated_vertex_count = (uint32_t)baker->skin.animated.count,
                                       .frame_count = horde_frame_count(&baker->frames),
                                       .rest_bounds = baker->skin.rest_bounds};
    contents->socket_frame_count = (size_t)horde_frame_count(&baker->frames) * baker->skin.socket_count;
    horde_affine *sockets = horde_job_allocate(baker->job, contents->socket_frame_count, sizeof *sockets);
    if (!sockets) {
        return HORDE_JOB_OUT_OF_MEMORY(baker->job);
    }
    horde_copy_matrices(&baker->frames, baker->skin.joint_count, baker->skin.socket_count, sockets);
    contents->socket_frames = sockets;
    return store == HORDE_STORE_BONES ? store_bones(baker, contents) : store_vertices(baker, contents);
}
