#include "scene.h"

#include <cglm/cglm.h>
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
    game->view = horde_view_create(game->crowd, &error);
    CHECK(game->view);
}

const horde_draw_list *scene_step(scene *game) {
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

    horde_camera camera = {.height = SCENE_HEIGHT};
    mat4 view, projection;
    glm_lookat((vec3){0, 4, 5}, (vec3){0, 0, -7}, GLM_YUP, view);
    glm_perspective_rh_zo(glm_rad(45), (float)SCENE_WIDTH / SCENE_HEIGHT, 1, 200, projection);
    memcpy(camera.view, view, sizeof view);
    memcpy(camera.projection, projection, sizeof projection);
    const horde_draw_list *list = horde_view_cull(game->view, &camera, &error);
    CHECK(list);
    return list;
}

void scene_destroy(scene *game) {
    horde_view_destroy(game->view);
    horde_crowd_destroy(game->crowd);
    horde_sprites_destroy(game->sprites);
    horde_asset_destroy(game->asset);
}
