#include "cli/run/cast.h"

#include "stage/crowd_player.h"

static cast_member *find(game_cast *cast, const horde_lua_crowd *crowd) {
    for (cast_member *member = cast->members; member < cast->members + CAST_LIMIT; member++) {
        if (member->crowd == crowd) {
            return member;
        }
    }
    return NULL;
}

static void drop_unlisted(game_cast *cast) {
    for (cast_member *member = cast->members; member < cast->members + CAST_LIMIT; member++) {
        if (member->crowd && !member->listed) {
            horde_crowd_renderer_destroy(&member->renderer);
            horde_lua_release(member->crowd);
            member->crowd = NULL;
        }
        member->listed = false;
    }
}

void cast_read(const horde_lua_value *list, game_cast *cast) {
    size_t count = horde_lua_given(list) ? horde_lua_length(list) : 0;
    if (count > CAST_LIMIT) {
        horde_lua_refuse(list, "at most %d crowds expected", CAST_LIMIT);
    }
    horde_lua_crowd *crowds[CAST_LIMIT];
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        crowds[i] = horde_lua_check(&element, &horde_lua_crowd_class);
        lua_pop(list->L, 1);
        cast_member *member = find(cast, crowds[i]);
        if (member) {
            member->listed = true;
        }
    }
    drop_unlisted(cast);
    for (size_t i = 0; i < count; i++) {
        cast_member *place = find(cast, crowds[i]) ? NULL : find(cast, NULL);
        if (place) {
            place->crowd = horde_lua_retain(crowds[i]);
        }
    }
}

/* Crowds of one asset share its copy on the GPU, where the renderer agrees that they can. */
static horde_status make_renderer(game_cast *cast, cast_member *member, horde_error *error) {
    horde_crowd *crowd = member->crowd->crowd;
    const horde_lua_asset *asset = member->crowd->asset;
    for (const cast_member *other = cast->members; other < cast->members + CAST_LIMIT; other++) {
        if (other->crowd && other->renderer.gl && other->crowd->asset == asset &&
            horde_crowd_renderer_create(&member->renderer, crowd, &(horde_gl_desc){.share = other->renderer.gl},
                                        NULL) == HORDE_OK) {
            return HORDE_OK;
        }
    }
    return horde_crowd_renderer_create(&member->renderer, crowd, NULL, error);
}

/* The module would make the sprites on one core. */
static horde_status prepare(horde_lua_crowd *crowd, horde_error *error) {
    horde_lua_asset *asset = crowd->asset;
    if (crowd->wants_sprites && !asset->sprites) {
        asset->sprites = horde_make_sprites(asset->asset, NULL, NULL);
    }
    return horde_lua_prepare_drawing(crowd, error);
}

horde_status cast_draw(game_cast *cast, horde_stage *stage, const horde_target *target, const horde_shot *shot,
                       horde_error *error) {
    horde_actor actors[CAST_LIMIT];
    size_t count = 0;
    for (cast_member *member = cast->members; member < cast->members + CAST_LIMIT; member++) {
        if (!member->crowd) {
            continue;
        }
        HORDE_TRY(prepare(member->crowd, error));
        if (!member->renderer.gl) {
            HORDE_TRY(make_renderer(cast, member, error));
        }
        actors[count++] = horde_crowd_actor(&member->renderer);
    }
    return horde_stage_draw(stage, target, shot, actors, count, error);
}

void cast_clear(game_cast *cast) {
    for (cast_member *member = cast->members; member < cast->members + CAST_LIMIT; member++) {
        member->listed = false;
    }
    drop_unlisted(cast);
}
