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
    renderer->eye_list = horde_view_cull(renderer->eye_view, eye, error);
    renderer->sun_list = sun && renderer->eye_list ? horde_view_cull(renderer->sun_view, sun, error) : NULL;
    renderer->cull_seconds += horde_seconds() - start;
    HORDE_TRY(renderer->eye_list && (renderer->sun_list || !sun) ? HORDE_OK : error->status);
    HORDE_TRY(sun ? horde_gl_upload(renderer->gl, renderer->sun_list, error) : HORDE_OK);
    return horde_gl_upload(renderer->gl, renderer->eye_list, error);
}

const horde_draw_list *horde_crowd_renderer_list(const horde_crowd_renderer *renderer, const horde_camera *camera) {
    return camera->shadow ? renderer->sun_list : renderer->eye_list;
}

static horde_status draw(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    horde_crowd_renderer *renderer = self;
    return horde_gl_draw(renderer->gl, horde_crowd_renderer_list(renderer, camera), pass, error);
}

horde_drawable horde_crowd_drawable(horde_crowd_renderer *renderer) {
    return (horde_drawable){.prepare = cull, .draw = draw, .self = renderer};
}
