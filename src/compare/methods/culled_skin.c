/* Vertex skinning as a good engine does it: each view is culled and sorted into mesh levels, and a level is one
 * instanced draw. Bones come from a texture, so no palette is computed or uploaded. A horde_crowd that is never drawn
 * does the culling, so that it is the same as Horde's; it has no sprites, so the far crowd takes the coarsest level. */
#include "base/debug.h"
#include "base/error.h"
#include "compare/methods/vertex_skin.h"
#include "stage/scene_crowd.h"
#include "stage/timing.h"

#include <epoxy/gl.h>

enum {
    FEWEST_FOR_THREADS = 1 << 15
};

typedef struct culled_skin {
    horde_vertex_skin skin;
    horde_scene_crowd culler;
    const horde_draw_list *eye, *sun; /* the instance buffer holds the entries of one, and then of the other */
    size_t capacity;                  /* of that buffer, in bytes */
} culled_skin;

static void gather(const horde_baseline *base, const horde_draw_list *list, horde_baseline_instance *out) {
#pragma omp parallel for if (list->entry_count >= FEWEST_FOR_THREADS)
    for (uint32_t i = 0; i < list->entry_count; i++) {
        out[i] = base->instances[list->entries[i]];
    }
}

static horde_status upload_visible(culled_skin *self, horde_error *error) {
    horde_baseline *base = &self->skin.base;
    size_t bytes =
        ((size_t)self->eye->entry_count + (self->sun ? self->sun->entry_count : 0)) * sizeof *base->instances;
    if (bytes == 0) {
        return HORDE_OK;
    }
    glBindBuffer(GL_ARRAY_BUFFER, base->instance_buffer);
    if (bytes > self->capacity) {
        base->counters.gpu_bytes -= self->capacity;
        self->capacity = bytes + bytes / 8;
        base->counters.gpu_bytes += self->capacity;
    }
    /* New storage, so that the last frame's draws need not finish first. */
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)self->capacity, NULL, GL_STREAM_DRAW);
    horde_baseline_instance *out =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!out) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    gather(base, self->eye, out);
    if (self->sun) {
        gather(base, self->sun, out + self->eye->entry_count);
    }
    glUnmapBuffer(GL_ARRAY_BUFFER);
    base->counters.upload_bytes += bytes;
    return HORDE_OK;
}

static horde_status cull(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    culled_skin *self = method;
    double start = horde_seconds();
    self->eye = horde_view_cull(self->culler.renderer.eye_view, eye, error);
    self->sun = sun && self->eye ? horde_view_cull(self->culler.renderer.sun_view, sun, error) : NULL;
    if (!self->eye || (sun && !self->sun)) {
        return error->status;
    }
    self->skin.base.counters.cull_seconds += horde_seconds() - start;
    self->skin.base.counters.drawn = self->eye->drawn;
    return upload_visible(self, error);
}

static horde_status draw(void *method, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    (void)error;
    culled_skin *self = method;
    const horde_draw_list *list = camera->shadow ? self->sun : self->eye;
    uint32_t coarsest = horde_asset_get_info(self->skin.base.asset)->level_count - 1;
    for (uint32_t i = 0; i < list->batch_count; i++) {
        horde_batch batch = list->batches[i];
        batch.level = batch.level < coarsest ? batch.level : coarsest;
        batch.first += camera->shadow ? self->eye->entry_count : 0;
        horde_baseline_draw(&self->skin.base, &batch, camera, pass);
    }
    return HORDE_OK;
}

static horde_status update(void *method, const horde_scene *scene, horde_error *error) {
    culled_skin *self = method;
    horde_baseline_update(&self->skin.base);
    return horde_scene_crowd_renderer(&self->culler).update(&self->culler, scene, error);
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    culled_skin *self = method;
    horde_baseline *base = &self->skin.base;
    HORDE_TRY(horde_vertex_skin_method.create(&self->skin, input, renderer, error));
    base->streams = true;
    self->capacity = base->count * sizeof *base->instances;
    renderer->drawable.prepare = cull;
    renderer->drawable.draw = draw;
    renderer->update = update;
    horde_crowd_desc desc = {.host = input->host};
    /* A level's measured error depends on a bake's frames, so levels are chosen by the errors that Horde's rows use. */
    const horde_asset *judged = input->user_asset ? input->user_asset : input->asset;
    HORDE_TRY(horde_scene_crowd_create(&self->culler, input->scene, judged, &desc, error));
    /* A new crowd fills its rows in order, so an entry of a list is the index of a character. */
    HORDE_ASSERT(horde_crowd_get_id(self->culler.crowd, base->count - 1) == self->culler.ids[base->count - 1]);
    return HORDE_OK;
}

static void destroy(void *method) {
    culled_skin *self = method;
    horde_scene_crowd_destroy(&self->culler);
    horde_vertex_skin_method.destroy(&self->skin);
}

const horde_method horde_culled_skin_method = {
    .name = "culled-skin",
    .summary = "Skinned in the vertex shader, with Horde's culling and mesh levels",
    .source = HORDE_SOURCE_BONE_LEVELS,
    .reduces_detail = true,
    .size = sizeof(culled_skin),
    .create = create,
    .destroy = destroy,
};
