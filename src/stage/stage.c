#include "stage/stage.h"

#include "base/error.h"

#include <epoxy/gl.h>

enum {
    SHADOW_RESOLUTION = 2048
};

const char *const horde_path_names[] = {"raster", "compute", "auto", NULL};

horde_stage_settings horde_stage_defaults(void) {
    return (horde_stage_settings){
        .viewpoint = {.eye = {0, 6, 12}},
        .light = {.direction = {0.55F, 0.72F, 0.42F},
                  .sun = {1.15F, 1.04F, 0.86F},
                  .sky = {0.30F, 0.36F, 0.47F},
                  .ground = {0.15F, 0.14F, 0.11F},
                  .fog = {0.60F, 0.66F, 0.72F}},
        .ground = {0.15F, 0.145F, 0.085F},
        .shadow_reach = 60,
    };
}

horde_status horde_stage_open(horde_stage *stage, const char *title, int width, int height, horde_context_kind kind,
                              horde_error *error) {
    *stage = (horde_stage){.headless = title ? NULL : horde_headless_create(kind, error)};
    if (title) {
        HORDE_TRY(horde_window_open(&stage->window, title, width, height, kind, error));
        stage->target = horde_window_target(&stage->window);
    } else {
        HORDE_TRY(stage->headless ? horde_target_create(&stage->target, width, height, error) : error->status);
    }
    HORDE_TRY(horde_shadow_map_create(&stage->shadow_map, SHADOW_RESOLUTION, error));
    HORDE_TRY(horde_landscape_renderer_create(&stage->landscape, error));
    return horde_background_create(&stage->background, error);
}

void horde_stage_close(horde_stage *stage) {
    if (stage->headless || stage->window.sdl) {
        horde_landscape_renderer_destroy(stage->landscape);
        horde_background_destroy(&stage->background);
        horde_target_destroy(&stage->shadow_map);
        horde_target_destroy(&stage->target);
    }
    horde_headless_destroy(stage->headless);
    horde_window_close(&stage->window);
    *stage = (horde_stage){0};
}

static horde_status draw_pass(const horde_stage *stage, const horde_stage_settings *settings,
                              const horde_drawable *drawables, size_t count, const horde_camera *camera,
                              horde_gl_pass pass, horde_error *error) {
    const horde_target *target = camera->shadow ? &stage->shadow_map : &stage->target;
    horde_status status = HORDE_OK;
    glColorMask(!pass.depth_only, !pass.depth_only, !pass.depth_only, !pass.depth_only);
    if (settings->landscape && !settings->no_ground) {
        status = horde_landscape_draw(stage->landscape, settings->landscape, settings->ground, camera, &pass, error);
        pass.occluders = target->depth;
    }
    for (size_t i = 0; i < count && status == HORDE_OK; i++) {
        status = drawables[i].draw(drawables[i].self, camera, &pass, error);
        pass.occluders = drawables[i].occludes ? target->depth : pass.occluders;
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return status;
}

horde_status horde_stage_draw(const horde_stage *stage, const horde_stage_settings *settings,
                              const horde_drawable *drawables, size_t count, horde_error *error) {
    const horde_gl_pass depth_pass = {.depth_only = true};
    horde_gl_pass color_pass = {.light = settings->light};
    horde_camera eye = horde_viewpoint_camera(&settings->viewpoint, stage->target.width, stage->target.height);
    horde_camera sun = {0};
    if (settings->shadow_reach > 0) {
        sun = horde_viewpoint_shadow_camera(&settings->viewpoint, horde_stage_aspect(stage), settings->light.direction,
                                            settings->shadow_reach, SHADOW_RESOLUTION);
        /* The ground hides all that is under it, unless the camera is too. */
        sun.floor = horde_stage_floor(settings);
        sun.viewer = !settings->no_ground && settings->viewpoint.eye[1] > sun.floor ? &eye : NULL;
        color_pass.light.shadow_camera = &sun;
        color_pass.light.shadow_texture = stage->shadow_map.depth;
    }
    eye.quality = sun.quality = settings->quality;
    eye.layers = sun.layers = settings->layers;
    eye.path = sun.path = settings->path;
    eye.full_detail = sun.full_detail = settings->full_detail;
    for (size_t i = 0; i < count; i++) {
        if (drawables[i].prepare) {
            HORDE_TRY(drawables[i].prepare(drawables[i].self, &eye, color_pass.light.shadow_camera, error));
        }
    }

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    if (color_pass.light.shadow_camera) {
        horde_target_bind(&stage->shadow_map);
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1.5F, 4);
        horde_status status = draw_pass(stage, settings, drawables, count, &sun, depth_pass, error);
        glDisable(GL_POLYGON_OFFSET_FILL);
        HORDE_TRY(status);
    }
    horde_target_bind(&stage->target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (settings->depth_pass) {
        HORDE_TRY(draw_pass(stage, settings, drawables, count, &eye, depth_pass, error));
    }
    HORDE_TRY(draw_pass(stage, settings, drawables, count, &eye, color_pass, error));
    /* Last, so that the pixels behind the crowd are not shaded. */
    horde_background_draw(&stage->background, settings, &eye, &color_pass);
    return HORDE_OK;
}
