#include "stage/stage.h"

#include "base/error.h"
#include "stage/context.h"
#include "stage/scenery.h"

#include <epoxy/gl.h>
#include <stdlib.h>

struct horde_stage {
    horde_target shadow_map;
    horde_scenery scenery;
};

typedef struct cast {
    const horde_actor *actors;
    size_t count;
} cast;

horde_shot horde_shot_default(void) {
    return (horde_shot){
        .lens = {.eye = {0, 6, 12}},
        .light = {.direction = {0.55F, 0.72F, 0.42F},
                  .sun = {1.15F, 1.04F, 0.86F},
                  .sky = {0.30F, 0.36F, 0.47F},
                  .ground = {0.15F, 0.14F, 0.11F},
                  .fog = {0.60F, 0.66F, 0.72F}},
        .ground = {0.15F, 0.145F, 0.085F},
        .shadow_reach = 60,
    };
}

static horde_status create_shadow_map(horde_target *map, horde_error *error) {
    map->width = map->height = HORDE_SHADOW_RESOLUTION;
    map->depth = horde_attachment_create(GL_DEPTH_COMPONENT24, map->width, map->height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &map->framebuffer);
    horde_target_bind(map);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->depth, 0);
    glDrawBuffers(1, (const GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    return horde_context_check("making the shadow map", error);
}

horde_stage *horde_stage_create(horde_error *error) {
    horde_stage *stage = calloc(1, sizeof *stage);
    if (!stage) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    if (create_shadow_map(&stage->shadow_map, error) != HORDE_OK ||
        horde_scenery_create(&stage->scenery, error) != HORDE_OK) {
        horde_stage_destroy(stage);
        return NULL;
    }
    return stage;
}

void horde_stage_destroy(horde_stage *stage) {
    if (stage) {
        horde_scenery_destroy(&stage->scenery);
        horde_target_destroy(&stage->shadow_map);
        free(stage);
    }
}

static horde_status draw_cast(cast all, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    for (size_t i = 0; i < all.count; i++) {
        HORDE_TRY(all.actors[i].draw(all.actors[i].self, camera, pass, error));
    }
    return HORDE_OK;
}

static horde_status draw_depth(cast all, const horde_camera *camera, horde_error *error) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    horde_status status = draw_cast(all, camera, &(horde_gl_pass){.depth_only = true}, error);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return status;
}

static horde_status draw_shadows(const horde_stage *stage, cast all, const horde_camera *sun, horde_error *error) {
    horde_target_bind(&stage->shadow_map);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    horde_status status = draw_depth(all, sun, error);
    glDisable(GL_POLYGON_OFFSET_FILL);
    return status;
}

horde_status horde_stage_draw(horde_stage *stage, const horde_target *target, const horde_shot *shot,
                              const horde_actor *actors, size_t actor_count, horde_error *error) {
    cast all = {actors, actor_count};
    horde_gl_pass pass = {.light = shot->light};
    horde_camera eye = horde_lens_camera(&shot->lens, target->width, target->height);
    horde_camera sun = {0};
    if (shot->shadow_reach > 0) {
        sun = horde_lens_shadow_camera(&shot->lens, (float)target->width / (float)target->height, shot->light.direction,
                                       shot->shadow_reach, HORDE_SHADOW_RESOLUTION);
        pass.light.shadow_camera = &sun;
        pass.light.shadow_texture = stage->shadow_map.depth;
    }
    eye.quality = sun.quality = shot->quality;
    eye.full_detail = sun.full_detail = shot->full_detail;
    for (size_t i = 0; i < actor_count; i++) {
        if (actors[i].prepare) {
            HORDE_TRY(actors[i].prepare(actors[i].self, &eye, pass.light.shadow_camera, error));
        }
    }

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    if (pass.light.shadow_camera) {
        HORDE_TRY(draw_shadows(stage, all, &sun, error));
    }
    horde_target_bind(target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (shot->depth_pass) {
        HORDE_TRY(draw_depth(all, &eye, error));
    }
    HORDE_TRY(draw_cast(all, &eye, &pass, error));
    /* Last, so that the pixels behind the crowd are not shaded. */
    horde_scenery_draw(&stage->scenery, shot, &eye, &pass);
    return HORDE_OK;
}
