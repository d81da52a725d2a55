#include "compare/baseline.h"

#include "asset/asset.h"
#include "base/error.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>

const char horde_clock_shader[] = {
#include "clock.glsl.inc"
};
const char horde_octahedron_shader[] = {
#include "octahedron.glsl.inc"
};
static const char place_shader[] = {
#include "place.glsl.inc"
};

horde_even_clip horde_even_clip_of(const horde_asset *asset, uint32_t clip) {
    const horde_file_clip *stored = &asset->contents.clips[clip];
    return (horde_even_clip){.first_frame = stored->first_frame,
                             .frame_count = stored->frame_count,
                             .intervals = stored->frame_count - !(stored->flags & HORDE_CLIP_CLOSED)};
}

static float frames_into_clip(const horde_even_clip *clip, uint32_t phase) {
    return (float)((phase + clip->clock) >> 8) * ((float)clip->intervals * 0x1p-24F);
}

static uint32_t stored_frame(const horde_even_clip *clip, uint32_t key) {
    return clip->first_frame + (key < clip->frame_count ? key : 0);
}

horde_frame_pair horde_baseline_frames(const horde_baseline *self, uint32_t instance) {
    const horde_even_clip *clip = &self->clips[self->instances[instance].slot];
    float frames = frames_into_clip(clip, self->instances[instance].phase);
    uint32_t key = (uint32_t)frames;
    return (horde_frame_pair){stored_frame(clip, key), stored_frame(clip, key + 1), frames - (float)key};
}

uint32_t horde_baseline_nearest_frame(const horde_baseline *self, uint32_t instance) {
    const horde_even_clip *clip = &self->clips[self->instances[instance].slot];
    return stored_frame(clip, ((uint32_t)(frames_into_clip(clip, self->instances[instance].phase) * 2) + 1) >> 1);
}

static horde_baseline_instance describe(const horde_scene *scene, uint32_t index) {
    const horde_character *character = &scene->characters[index];
    float start[3];
    horde_scene_position(scene, character, 0, start);
    return (horde_baseline_instance){start[0],         start[2],       sinf(character->yaw), cosf(character->yaw),
                                     character->phase, character->slot};
}

static void apply_changes(horde_baseline *self, horde_indices changed) {
    const GLsizeiptr size = sizeof *self->instances;
    for (uint32_t i = 0; i < changed.count; i++) {
        uint32_t index = changed.items[i];
        self->instances[index] = describe(self->scene, index);
        if (!self->streams) {
            glBufferSubData(GL_ARRAY_BUFFER, index * size, size, &self->instances[index]);
            self->counters.upload_bytes += sizeof *self->instances;
        }
    }
}

void horde_baseline_update(horde_baseline *self) {
    const horde_scene *scene = self->scene;
    for (uint32_t slot = 0; slot < scene->clip_count; slot++) {
        self->clips[slot].clock = horde_scene_clock(scene, slot);
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->instance_buffer);
    apply_changes(self, scene->turned);
    apply_changes(self, scene->switched);
}

static horde_status update(void *self, const horde_scene *scene, horde_error *error) {
    (void)scene, (void)error;
    horde_baseline_update(self);
    return HORDE_OK;
}

void horde_baseline_bind_clock(const horde_baseline *self, uint32_t program) {
    glUniform4uiv(glGetUniformLocation(program, "clips"), HORDE_SCENE_CLIPS, (const GLuint *)self->clips);
}

static void bind(horde_baseline *self, GLuint program, const horde_camera *camera) {
    const horde_scene *scene = self->scene;
    horde_baseline_bind_clock(self, program);
    glUniform3f(glGetUniformLocation(program, "world_offset"), -camera->origin[0], scene->lift - camera->origin[1],
                -camera->origin[2]);
    glUniform1f(glGetUniformLocation(program, "walked"), (float)(scene->time * scene->speed));
    glUniform1f(glGetUniformLocation(program, "scale"), scene->scale);
    if (self->bind) {
        self->bind(self, program);
    }
}

/* OpenGL 3.3 and ES have no base instance, so the bound vertex array's attributes are moved instead. */
static void attach_instances(const horde_baseline *self, uint32_t first) {
    const size_t stride = sizeof *self->instances;
    glBindBuffer(GL_ARRAY_BUFFER, self->instance_buffer);
    horde_attribute(HORDE_INSTANCE_LOCATION, 4, GL_FLOAT, HORDE_PER_INSTANCE, stride, first * stride);
    horde_attribute(HORDE_INSTANCE_LOCATION + 1, 2, GL_UNSIGNED_INT, HORDE_PER_INSTANCE, stride,
                    first * stride + offsetof(horde_baseline_instance, phase));
}

void horde_baseline_draw(horde_baseline *self, const horde_batch *batch, const horde_camera *camera,
                         const horde_gl_pass *pass) {
    const horde_level *level = &horde_asset_get_info(self->asset)->levels[batch->level];
    for (uint32_t i = 0; i < level->part_count; i++) {
        horde_mesh_part part = horde_mesh_bind_part(&self->mesh, level->first_part + i, camera, pass);
        attach_instances(self, batch->first);
        bind(self, part.program, camera);
        if (self->draw_part) {
            self->draw_part(self, &part);
        } else {
            horde_mesh_draw_part(&part, batch->count);
        }
        self->counters.draw_calls += self->draw_part ? batch->count : 1;
        self->counters.triangles += (uint64_t)batch->count * part.index_count / 3;
    }
    const horde_skinning_cost *cost = &self->skinning[batch->level];
    self->counters.skinned_vertices +=
        (uint64_t)batch->count * (pass->depth_only ? cost->depth_pass : cost->color_pass);
    horde_mesh_unbind();
}

static horde_status draw(void *baseline, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    (void)error;
    horde_baseline *self = baseline;
    horde_baseline_draw(self, &(horde_batch){.count = self->count}, camera, pass);
    return HORDE_OK;
}

static horde_counters count(const void *self) {
    return ((const horde_baseline *)self)->counters;
}

horde_status horde_baseline_create(horde_baseline *self, const horde_method_input *input,
                                   const horde_baseline_desc *desc, horde_scene_renderer *renderer,
                                   horde_error *error) {
    const horde_scene *scene = input->scene;
    if (scene->desc.kind == HORDE_SCENE_SIEGE) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED, "it draws straight walks only, and this scene is steered");
    }
    self->asset = input->asset;
    self->scene = scene;
    self->counters.drawn = self->count = scene->desc.count;
    horde_mesh_desc mesh = {
        {horde_clock_shader, horde_octahedron_shader, place_shader, desc->pose[0], desc->pose[1], desc->pose[2]},
        desc->no_welding};
    HORDE_TRY(horde_method_fits(input, desc->bytes, error));
    HORDE_TRY(horde_mesh_create(&self->mesh, input->asset, &mesh, error));
    size_t instance_bytes = self->count * sizeof *self->instances;
    self->counters.gpu_bytes = self->mesh.gpu_bytes + instance_bytes + desc->bytes;
    HORDE_TRY(horde_method_fits(input, self->counters.gpu_bytes, error));

    self->instances = calloc(self->count, sizeof *self->instances);
    self->skinning = calloc(horde_asset_get_info(input->asset)->level_count, sizeof *self->skinning);
    if (!self->instances || !self->skinning) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        self->instances[i] = describe(scene, i);
    }
    for (uint32_t slot = 0; slot < scene->clip_count; slot++) {
        self->clips[slot] = horde_even_clip_of(input->asset, scene->clips[slot]);
    }
    self->instance_buffer = horde_buffer_create(GL_ARRAY_BUFFER, instance_bytes, self->instances, GL_DYNAMIC_DRAW);
    *renderer = (horde_scene_renderer){{desc->prepare, draw, .self = self}, update, count};
    return update(self, scene, error);
}

void horde_baseline_destroy(horde_baseline *self) {
    horde_mesh_destroy(&self->mesh);
    glDeleteBuffers(1, &self->instance_buffer);
    free(self->instances);
    free(self->skinning);
}
