#include "cli/run/crowds.h"

#include "stage/scene_crowd.h"

#include <stdlib.h>
#include <string.h>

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

/* Appends a list's crowds to the `count` in `listed`, and returns their new number. */
static size_t gather(const horde_lua_value *list, horde_lua_crowd **listed, size_t count) {
    size_t length = horde_lua_given(list) ? horde_lua_length(list) : 0;
    if (count + length > MAX_CROWDS) {
        horde_lua_refuse(list, "at most %d crowds expected, scenery included", MAX_CROWDS);
    }
    for (size_t i = 0; i < length; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        listed[count + i] = horde_lua_check(&element, &horde_lua_crowd_class);
        lua_pop(list->L, 1);
    }
    return count + length;
}

size_t crowd_list_read(const horde_lua_value *list, const horde_lua_value *scenery, crowd_list *crowds) {
    horde_lua_crowd *listed[MAX_CROWDS];
    size_t scenery_count = gather(scenery, listed, 0), count = gather(list, listed, scenery_count);
    for (size_t i = 0; i < count; i++) {
        crowd_entry *entry = find(crowds, listed[i]);
        if (entry) {
            entry->listed |= entry->scenery == (i < scenery_count);
        }
    }
    drop_unlisted(crowds);
    for (size_t i = 0; i < count; i++) {
        crowd_entry *place = find(crowds, listed[i]) ? NULL : find(crowds, NULL);
        if (place) {
            place->crowd = horde_lua_retain(listed[i]);
            place->scenery = i < scenery_count;
        }
    }
    return count;
}

/* Makes `*kept` a copy of `text`, and returns whether they differed. Either may be NULL. */
static bool keep_text(lua_State *L, char **kept, const char *text) {
    if (*kept && text ? strcmp(*kept, text) == 0 : *kept == text) {
        return false;
    }
    free(*kept);
    *kept = text ? strdup(text) : NULL;
    if (text && !*kept) {
        luaL_error(L, "out of memory");
    }
    return true;
}

void crowd_list_read_shading(const horde_lua_value *table, crowd_list *crowds) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_gl_desc, shade_source, text),
        HORDE_LUA_FIELD(horde_gl_desc, discard_source, text),
        HORDE_LUA_FIELD(horde_gl_desc, discard_layers, some_layers),
        {"uniforms", horde_lua_read_uniforms, 0},
        {0},
    };
    horde_lua_value options = *table;
    options.context = &crowds->uniforms;
    crowds->uniforms.count = 0;
    horde_gl_desc desc = {0};
    horde_lua_options(&options, fields, &desc);
    bool changed = desc.discard_layers != crowds->discard_layers;
    crowds->discard_layers = desc.discard_layers;
    changed |= keep_text(table->L, &crowds->shade_source, desc.shade_source);
    changed |= keep_text(table->L, &crowds->discard_source, desc.discard_source);
    for (crowd_entry *entry = crowds->entries; changed && entry < crowds->entries + MAX_CROWDS; entry++) {
        horde_crowd_renderer_destroy(&entry->renderer);
    }
}

/* Crowds of one asset share its copy on the GPU, unless the renderer refuses. */
static horde_status make_renderer(crowd_list *crowds, crowd_entry *entry, horde_error *error) {
    horde_crowd *crowd = entry->crowd->crowd;
    const horde_lua_asset *asset = entry->crowd->asset;
    horde_gl_desc desc = {.shade_source = crowds->shade_source,
                          .discard_source = crowds->discard_source,
                          .discard_layers = crowds->discard_layers,
                          .set_uniforms = horde_lua_set_uniforms,
                          .user = &crowds->uniforms};
    desc = entry->scenery ? (horde_gl_desc){0} : desc;
    for (const crowd_entry *other = crowds->entries; other < crowds->entries + MAX_CROWDS; other++) {
        desc.share = other->crowd && other->crowd->asset == asset ? other->renderer.gl : NULL;
        if (desc.share && horde_crowd_renderer_create(&entry->renderer, crowd, &desc, error) == HORDE_OK) {
            return HORDE_OK;
        }
    }
    desc.share = NULL;
    return horde_crowd_renderer_create(&entry->renderer, crowd, &desc, error);
}

/* Makes the sprites on all cores, before the Lua module would make them on one. */
static horde_status prepare(horde_lua_crowd *crowd, horde_error *error) {
    horde_lua_asset *asset = crowd->asset;
    if (crowd->wants_sprites && !asset->sprites && !asset->builder) {
        asset->sprites = horde_make_sprites(asset->asset, NULL, NULL);
    }
    return horde_lua_prepare_drawing(crowd, error);
}

horde_status crowd_list_draw(crowd_list *crowds, const horde_stage *stage, const horde_stage_settings *settings,
                             horde_error *error) {
    /* Scenery grows down from the middle, so that it comes first. */
    horde_drawable drawables[2 * MAX_CROWDS], *first = drawables + MAX_CROWDS, *end = first;
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        if (!entry->crowd) {
            continue;
        }
        HORDE_TRY(prepare(entry->crowd, error));
        if (!entry->renderer.gl) {
            HORDE_TRY(make_renderer(crowds, entry, error));
        }
        horde_drawable *drawable = entry->scenery ? --first : end++;
        *drawable = horde_crowd_drawable(&entry->renderer);
        drawable->occludes = entry->scenery;
    }
    return horde_stage_draw(stage, settings, first, crowds->hidden ? 0 : (size_t)(end - first), error);
}

void crowd_list_clear(crowd_list *crowds) {
    for (crowd_entry *entry = crowds->entries; entry < crowds->entries + MAX_CROWDS; entry++) {
        entry->listed = false;
    }
    drop_unlisted(crowds);
    free(crowds->shade_source);
    free(crowds->discard_source);
    crowds->shade_source = crowds->discard_source = NULL;
}
