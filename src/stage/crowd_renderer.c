#include "stage/crowd_renderer.h"

#include "base/error.h"
#include "stage/timing.h"

horde_status horde_crowd_renderer_create(horde_crowd_renderer *renderer, horde_crowd *crowd, const horde_gl_desc *desc,
                                         horde_error *error) {
    *renderer = (horde_crowd_renderer){.gl = horde_gl_create(crowd, desc, error)};
    renderer->eye_view = renderer->gl ? horde_view_create(crowd, error) : NULL;
    renderer->sun_view = renderer->eye_view ? horde_view_create(crowd, error) : NULL;
    if (!renderer->sun_view) {
        horde_crowd_renderer_destroy(renderer);
        return error->status;
    }
    return HORDE_OK;
}

void horde_crowd_renderer_destroy(horde_crowd_renderer *renderer) {
    horde_view_destroy(renderer->sun_view);
    horde_view_destroy(renderer->eye_view);
    horde_gl_destroy(renderer->gl);
    *renderer = (horde_crowd_renderer){0};
}

static horde_status cull(void *self, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    horde_crowd_renderer *renderer = self;
    double start = horde_seconds();
    renderer->eye_list = horde_gl_cull(renderer->gl, renderer->eye_view, eye, error);
    renderer->sun_list = sun && renderer->eye_list ? horde_gl_cull(renderer->gl, renderer->sun_view, sun, error) : NULL;
    renderer->cull_seconds += horde_seconds() - start;
    HORDE_TRY(renderer->eye_list && (renderer->sun_list || !sun) ? HORDE_OK : error->status);
    HORDE_TRY(sun ? horde_gl_upload(renderer->gl, renderer->sun_list, error) : HORDE_OK);
    return horde_gl_upload(renderer->gl, renderer->eye_list, error);
}

const horde_draw_list *horde_crowd_renderer_list(const horde_crowd_renderer *renderer, const horde_camera *camera) {
    return camera->shadow ? renderer->sun_list : renderer->eye_list;
}

horde_list_counts horde_crowd_renderer_counts(const horde_crowd_renderer *renderer, const horde_draw_list *list) {
    horde_list_counts counts = {0};
    horde_batch batches[HORDE_MAX_BATCHES];
    if (!list || horde_gl_read_batches(renderer->gl, list, batches, NULL) != HORDE_OK) {
        return counts;
    }
    for (const horde_batch *batch = batches; batch < batches + list->batch_count; batch++) {
        bool mesh = batch->level < HORDE_COUNTED_LEVELS;
        *(mesh ? &counts.levels[batch->level] : &counts.sprites) += batch->drawn;
        counts.drawn += batch->drawn;
        counts.triangles += batch->triangles;
    }
    return counts;
}

static horde_status draw(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    horde_crowd_renderer *renderer = self;
    const horde_draw_list *list = horde_crowd_renderer_list(renderer, camera);
    renderer->compute_passes[camera->shadow] += list->camera.path == HORDE_PATH_COMPUTE;
    return horde_gl_draw(renderer->gl, list, pass, error);
}

horde_drawable horde_crowd_drawable(horde_crowd_renderer *renderer) {
    return (horde_drawable){.prepare = cull, .draw = draw, .self = renderer};
}
