#include "scene.h"

#include <cglm/cglm.h>
#include <cglm/clipspace/ortho_rh_zo.h>
#include <cglm/clipspace/persp_rh_zo.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(ok) ((ok) ? (void)0 : (fprintf(stderr, "%s\n", error.message), exit(1)))

static void spawn_up_to(scene *game, uint32_t count) {
    const horde_asset_info *info = horde_asset_get_info(game->asset);
    float scale = 1.8F / info->size;
    horde_error error;
    for (uint32_t i = game->count; i < count; i++) {
        uint32_t column = i % SCENE_COLUMNS, row = i / SCENE_COLUMNS;
        horde_spawn_desc spawn = {
            .transform.position = {1.5F * ((float)column - SCENE_COLUMNS / 2.0F), 0, -1.5F * (float)row},
            .transform.scale = {i % 7 ? scale : -scale, scale, scale},
            .yaw = (float)i,
            .velocity = {0, 0, (float)(i % 2)},
            .tint = {1, 1 - 0.2F * (float)(i % 3), 1},
            .play = {.clip = i % 2 % info->clip_count, .phase = (float)(i % 11) / 11},
        };
        game->ids[i] = horde_crowd_spawn(game->crowd, &spawn, &error);
        CHECK(game->ids[i]);
    }
    game->count = count;
}

void scene_create(scene *game, const char *path) {
    horde_error error;
    *game = (scene){.asset = horde_asset_load(path, NULL, &error)};
    CHECK(game->asset);
    game->sprites = horde_sprites_create(game->asset, &(horde_sprites_desc){.budget = 4 << 20}, &error);
    CHECK(game->sprites);
    game->crowd = horde_crowd_create(game->asset, &(horde_crowd_desc){.sprites = game->sprites}, &error);
    CHECK(game->crowd);
    CHECK((game->views[0] = horde_view_create(game->crowd, &error)) &&
          (game->views[1] = horde_view_create(game->crowd, &error)));
}

static const horde_draw_list *cull(horde_view *view, horde_camera camera, vec3 eye, vec3 target, mat4 projection) {
    mat4 look;
    glm_lookat(eye, target, GLM_YUP, look);
    memcpy(camera.view, look, sizeof camera.view);
    memcpy(camera.projection, projection, sizeof camera.projection);
    horde_error error;
    const horde_draw_list *list = horde_view_cull(view, &camera, &error);
    CHECK(list);
    return list;
}

void scene_step(scene *game) {
    horde_error error;
    spawn_up_to(game, SCENE_COLUMNS * (game->step < 2 ? SCENE_ROWS / 4 : SCENE_ROWS));
    horde_play_desc play = {.clip = game->step % horde_asset_get_info(game->asset)->clip_count, .fade = 0.25F};
    for (uint32_t i = game->step++; i < game->count; i += 19) {
        CHECK(horde_crowd_play(game->crowd, game->ids[i], &play, &error) == HORDE_OK);
    }
    /* Each step lifts a far row into the sky, so that the groups change where it shows. */
    for (uint32_t column = 0; column < SCENE_COLUMNS && game->step > 2; column++) {
        float position[] = {2 * (float)column - SCENE_COLUMNS, 2 * (float)game->step, -100};
        horde_id id = game->ids[game->count - game->step * SCENE_COLUMNS + column];
        CHECK(horde_crowd_set(game->crowd, id, HORDE_POSITION, position, &error) == HORDE_OK);
    }
    CHECK(horde_crowd_advance(game->crowd, 0.1, &error) == HORDE_OK);

    mat4 lens;
    glm_perspective_rh_zo(glm_rad(45), (float)SCENE_WIDTH / SCENE_HEIGHT, 1, 200, lens);
    game->eye = cull(game->views[0], (horde_camera){.height = SCENE_HEIGHT}, (vec3){0, 4, 5}, (vec3){0, 0, -7}, lens);
    /* From the direction of the default daylight. */
    glm_ortho_rh_zo(-20, 20, -20, 20, 0, 90, lens);
    horde_camera sun = {.height = SCENE_SHADOW_SIDE, .shadow = true};
    game->sun = cull(game->views[1], sun, (vec3){18, 30, 5}, (vec3){0, 0, -15}, lens);
}

void scene_destroy(scene *game) {
    horde_view_destroy(game->views[0]);
    horde_view_destroy(game->views[1]);
    horde_crowd_destroy(game->crowd);
    horde_sprites_destroy(game->sprites);
    horde_asset_destroy(game->asset);
}
