/* The mesh levels, as the file holds them. */
#include "asset/packing.h"
#include "bake/order.h"
#include "bake/skinning.h"
#include "bake/steps.h"

#include <stdlib.h>

typedef struct builder {
    horde_job *job;
    const horde_skinned_mesh *skin;
    const horde_frames *frames;
    const horde_looks *looks;
    horde_contents *contents;
    uint32_t *same_position;
    horde_mesh meshes[1 + HORDE_MAX_COARSE_LEVELS];
    uint32_t coarse_count;
    horde_part *parts;
    uint32_t *indices, *part_pieces;
} builder;

static void decode_frame(const void *context, uint32_t frame, float *positions, float *normals) {
    const builder *self = context;
    const horde_file_info *info = &self->contents->info;
    for (size_t i = 0; i < info->animated_vertex_count; i++) {
        if (info->store == HORDE_STORE_VERTICES) {
            const horde_packed_vertex *packed =
                (const horde_packed_vertex *)self->contents->frames + (size_t)frame * info->animated_vertex_count + i;
            horde_unpack_position(info, packed, positions + i * 3);
            if (normals) {
                horde_unpack_normal(packed->normal[0], packed->normal[1], INT8_MAX, normals + i * 3);
            }
        } else if (!normals && self->same_position[i] != i) {
            memcpy(positions + i * 3, positions + (size_t)self->same_position[i] * 3, 3 * sizeof *positions);
        } else {
            const float *pose = horde_track_pose(&self->frames->track, frame);
            float position[4];
            horde_pose_animated_vertex(self->skin, pose, (uint32_t)i, position, normals ? normals + i * 3 : NULL);
            memcpy(positions + i * 3, position, 3 * sizeof *positions);
            if (normals) {
                horde_normalize(normals + i * 3);
            }
        }
    }
}

static horde_status find_same_positions(builder *self) {
    const horde_skinned_mesh *skin = self->skin;
    uint32_t *first_animated = horde_job_allocate(self->job, skin->points.count, sizeof *first_animated);
    self->same_position = horde_job_allocate(self->job, skin->animated.count, sizeof *self->same_position);
    if (!first_animated || !self->same_position) {
        return HORDE_JOB_OUT_OF_MEMORY(self->job);
    }
    const horde_animated_vertex *animated = skin->animated.items;
    for (uint32_t i = (uint32_t)skin->animated.count; i-- > 0;) {
        first_animated[animated[i].point] = i;
    }
    for (size_t i = 0; i < skin->animated.count; i++) {
        self->same_position[i] = first_animated[animated[i].point];
    }
    return HORDE_OK;
}

static horde_status make_coarse_levels(builder *self) {
    const horde_job *job = self->job;
    if (job->desc.no_levels) {
        return HORDE_OK;
    }
    /* Levels are optional, so they get a limit of their own, and exceeding it is only a warning. The factor allows
     * for meshes that are slower than usual. */
    horde_work_limit work_limit = {.steps = job->work_limit.steps * 4, .cancel = job->extras.cancel};
    horde_levels_input input = {.mesh = &self->meshes[0],
                                .animated_vertex_count = (uint32_t)self->skin->animated.count,
                                .same_position = self->same_position,
                                .frame_count = horde_frame_count(self->frames),
                                .decode_frame = decode_frame,
                                .context = self,
                                .materials = job->rig.materials,
                                .images = job->rig.images,
                                .material_count = job->rig.material_count,
                                .material_varies = self->looks->varies,
                                .threads = job->desc.threads,
                                .work_limit = &work_limit};
    horde_error error = {0};
    uint32_t count = 0;
    horde_status status = (uint64_t)input.mesh->triangle_count * HORDE_STEPS_TO_SIMPLIFY > job->work_limit.steps
                              ? HORDE_ERROR_LIMIT
                              : horde_make_levels(&input, self->meshes + 1, &count, &error);
    if (status == HORDE_ERROR_LIMIT && !horde_flag_is_set(job->extras.cancel)) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "it gets no coarser levels: simplifying its %u triangles is more work than the limit for a model "
                      "of its size",
                      input.mesh->triangle_count);
        return HORDE_OK;
    }
    if (status != HORDE_OK) {
        return HORDE_JOB_FAIL(job, status, "%s", error.message);
    }
    self->coarse_count = count;
    for (uint32_t i = 1; i <= count; i++) {
        if (!horde_order_mesh(&self->meshes[i], false)) {
            return HORDE_JOB_OUT_OF_MEMORY(job);
        }
    }
    return HORDE_OK;
}

static bool add_part(builder *self, const horde_mesh *mesh, uint32_t first, uint32_t end) {
    horde_contents *contents = self->contents;
    self->part_pieces[contents->part_count] = horde_triangle_piece(mesh, first);
    horde_part *part = &self->parts[contents->part_count++];
    *part = (horde_part){mesh->materials[first], (end - first) * 3, (uint32_t)contents->index_count, 0};
    part->first_depth_index = part->first_index + part->index_count;
    contents->index_count += (size_t)part->index_count * 2;
    bool as_in_file = self->job->desc.keep_order && mesh == self->meshes;
    for (uint32_t i = 0; i < part->index_count; i++) {
        uint32_t vertex = mesh->indices[(size_t)first * 3 + i];
        uint32_t animated = mesh->vertices[vertex].animated;
        self->indices[part->first_index + i] = (uint32_t)contents->vertex_count + vertex;
        self->indices[part->first_depth_index + i] = as_in_file ? animated : self->same_position[animated];
    }
    return as_in_file || horde_order_triangles(self->indices + part->first_depth_index, part->index_count);
}

static horde_status add_levels(builder *self) {
    horde_contents *contents = self->contents;
    size_t vertex_count = 0;
    size_t index_count = 0;
    size_t part_count = 0;
    size_t level_count = contents->level_count = self->coarse_count + 1;
    for (size_t i = 0; i < level_count; i++) {
        vertex_count += self->meshes[i].vertex_count;
        index_count += (size_t)self->meshes[i].triangle_count * 6;
        for (uint32_t at = 0; at < self->meshes[i].triangle_count; at = horde_part_end(&self->meshes[i], at)) {
            part_count++;
        }
    }
    horde_level *levels = horde_job_allocate(self->job, level_count, sizeof *levels);
    horde_vertex *vertices = horde_job_allocate(self->job, vertex_count, sizeof *vertices);
    self->parts = horde_job_allocate(self->job, part_count, sizeof *self->parts);
    self->part_pieces = horde_job_allocate(self->job, part_count, sizeof *self->part_pieces);
    self->indices = horde_job_allocate(self->job, index_count, sizeof *self->indices);
    bool ok = levels && vertices && self->parts && self->part_pieces && self->indices;
    for (size_t i = 0; ok && i < level_count; i++) {
        const horde_mesh *mesh = &self->meshes[i];
        levels[i] = (horde_level){.first_part = (uint32_t)contents->part_count,
                                  .first_vertex = (uint32_t)contents->vertex_count,
                                  .vertex_count = mesh->vertex_count,
                                  .triangle_count = mesh->triangle_count,
                                  .error = mesh->error / self->skin->size * 100};
        for (uint32_t first = 0, end = 0; ok && first < mesh->triangle_count; first = end) {
            end = horde_part_end(mesh, first);
            ok = add_part(self, mesh, first, end);
            levels[i].part_count++;
        }
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            vertices[contents->vertex_count++] = mesh->vertices[vertex];
        }
    }
    contents->levels = levels;
    contents->vertices = vertices;
    contents->parts = self->parts;
    contents->part_pieces = self->part_pieces;
    contents->part_piece_count = self->looks->pieces.count ? part_count : 0;
    contents->indices = self->indices;
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(self->job);
}

static horde_status build(builder *self) {
    HORDE_TRY(find_same_positions(self));
    HORDE_TRY(make_coarse_levels(self));
    return add_levels(self);
}

horde_status horde_store_geometry(const horde_baker *baker, horde_contents *contents) {
    builder self = {baker->job,    &baker->skin, &baker->frames,
                    &baker->looks, contents,     .meshes = {horde_skinned_mesh_triangles(&baker->skin)}};
    horde_status status = build(&self);
    for (uint32_t i = 1; i <= self.coarse_count; i++) {
        horde_mesh_free(&self.meshes[i]);
    }
    return status == HORDE_OK ? horde_store_materials(baker, self.parts, contents) : status;
}
