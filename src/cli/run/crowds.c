#include "cli/run/crowds.h"

#include "stage/scene_crowd.h"

static crowd_entry *find(crowd_list *crowds, const horde_lua_crowd *crowd) {
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        if (entry->crowd == crowd) {
            return entry;
        }
    }
    return NULL;
}

static void drop_unlisted(crowd_list *crowds) {
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        if (entry->crowd && !entry->listed) {
            horde_crowd_renderer_destroy(&entry->renderer);
            horde_lua_release(entry->crowd);
            entry->crowd = NULL;
        }
        entry->listed = false;
    }
}

void crowd_list_read(const horde_lua_value *list, crowd_list *crowds) {
    size_t count = horde_lua_given(list) ? horde_lua_length(list) : 0;
    if (count > MAX_CROWDS) {
        horde_lua_refuse(list, "at most %d crowds expected", MAX_CROWDS);
    }
    horde_lua_crowd *listed[MAX_CROWDS];
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        listed[i] = horde_lua_check(&element, &horde_lua_crowd_class);
        lua_pop(list->L, 1);
        crowd_entry *entry = find(crowds, listed[i]);
        if (entry) {
            entry->listed = true;
        }
    }
    drop_unlisted(crowds);
    for (size_t i = 0; i < count; i++) {
        crowd_entry *place = find(crowds, listed[i]) ? NULL : find(crowds, NULL);
        if (place) {
            place->crowd = horde_lua_retain(listed[i]);
        }
    }
}

/* Crowds of one asset share its copy on the GPU, unless the renderer refuses. */
static horde_status make_renderer(crowd_list *crowds, crowd_entry *entry, horde_error *error) {
    horde_crowd *crowd = entry->crowd->crowd;
    const horde_lua_asset *asset = entry->crowd->asset;
    for (const crowd_entry *other = crowds->entries; other < crowds->entries + MAX_CROWDS; other++) {
        if (other->crowd && other->renderer.gl && other->crowd->asset == asset &&
            horde_crowd_renderer_create(&entry->renderer, crowd, &(horde_gl_desc){.share = other->renderer.gl},
                                        error) == HORDE_OK) {
            return HORDE_OK;
        }
    }
    return horde_crowd_renderer_create(&entry->renderer, crowd, NULL, error);
}

/* Makes the sprites on all cores, before the Lua module would make them on one. */
static horde_status prepare(horde_lua_crowd *crowd, horde_error *error) {
    horde_lua_asset *asset = crowd->asset;
    if (crowd->wants_sprites && !asset->sprites) {
        asset->sprites = horde_make_sprites(asset->asset, NULL, NULL);
    }
    return horde_lua_prepare_drawing(crowd, error);
}

horde_status crowd_list_draw(crowd_list *crowds, const horde_stage *stage, const horde_stage_settings *settings,
                             horde_error *error) {
    horde_drawable drawables[MAX_CROWDS];
    size_t count = 0;
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        if (!entry->crowd) {
            continue;
        }
        HORDE_TRY(prepare(entry->crowd, error));
        if (!entry->renderer.gl) {
            HORDE_TRY(make_renderer(crowds, entry, error));
        }
        drawables[count++] = horde_crowd_drawable(&entry->renderer);
    }
    return horde_stage_draw(stage, settings, drawables, count, error);
}

void crowd_list_clear(crowd_list *crowds) {
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        entry->listed = false;
    }
    drop_unlisted(crowds);
}
