/* Making and destroying a crowd, and swapping its asset. */
#include "crowd/crowd.h"

#include "sprites/sprites.h"

void horde_crowd_destroy(horde_crowd *crowd) {
    if (!crowd) {
        return;
    }
    for (int table = 0; table < HORDE_FIRST_STREAM; table++) {
        horde_cursor_release(&crowd->cursors[table], &crowd->memory);
    }
    HORDE_RELEASE(&crowd->memory, crowd->listed);
    horde_tree_release(&crowd->tree);
    horde_playback_release(&crowd->playback);
    horde_tables_release(&crowd->tables);
    HORDE_ASSERT(crowd->views_made || crowd->memory.bytes == sizeof *crowd);
    horde_host host = crowd->memory.host;
    horde_free(&host, crowd, 1, sizeof *crowd);
}

horde_crowd *horde_crowd_create(const horde_asset *asset, const horde_crowd_desc *desc, horde_error *error) {
    static const horde_crowd_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (HORDE_CHECK_RESERVED(desc, "horde_crowd_desc", error) != HORDE_OK) {
        return NULL;
    }
    horde_crowd *crowd = horde_allocate(&desc->host, 1, sizeof *crowd);
    if (!crowd) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    crowd->memory = (horde_memory){desc->host, sizeof *crowd};
    crowd->reserved_capacity = desc->capacity;
    crowd->tables.memory = &crowd->memory;
    crowd->playback = (horde_playback){.memory = &crowd->memory, .tables = &crowd->tables, .speed = 1, .sign = 1};
    crowd->tree = (horde_tree){.memory = &crowd->memory, .tables = &crowd->tables};
    if (horde_crowd_set_asset(crowd, asset, desc->sprites, error) != HORDE_OK ||
        horde_reserve_instances(crowd, desc->capacity, error) != HORDE_OK) {
        horde_crowd_destroy(crowd);
        return NULL;
    }
    return crowd;
}

const horde_crowd_info *horde_crowd_get_info(horde_crowd *crowd) {
    horde_playback_try_update(&crowd->playback);
    crowd->info.count = crowd->tables.alive_count;
    crowd->info.fading_count = crowd->playback.fade_timers.count;
    crowd->info.time = crowd->playback.seconds;
    crowd->info.speed = crowd->playback.speed;
    crowd->info.cpu_bytes = crowd->memory.bytes;
    crowd->info.lost_events = crowd->playback.events.lost;
    return &crowd->info;
}

horde_status horde_crowd_set_asset(horde_crowd *crowd, const horde_asset *asset, const horde_sprites *sprites,
                                   horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(asset, "the asset", error);
    if (sprites && sprites->asset != asset) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites were made from another asset");
    }
    if (asset != crowd->info.asset) {
        HORDE_TRY(horde_swap_asset(&crowd->playback, asset, error));
        crowd->tree.built = false; /* its bounds are those of the old clips */
    }
    crowd->info.asset = asset;
    crowd->info.sprites = sprites;
    crowd->info.asset_version++;
    horde_playback_try_update(&crowd->playback);
    return HORDE_OK;
}

horde_status horde_update_index(horde_crowd *crowd, horde_error *error) {
    HORDE_TRY(horde_follow_parents(&crowd->playback, error));
    return horde_tree_update(&crowd->tree) ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

horde_status horde_crowd_update(horde_crowd *crowd, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    /* Copying to one crowd can leave work for another, so this goes round the ring until a whole turn finds none. */
    horde_playback *each = &crowd->playback, *last = each;
    HORDE_TRY(each->attachments.relative ? horde_update_relatives(each, error) : HORDE_OK);
    while (each->attachments.relative) {
        if (horde_copies_are_stale(each)) {
            HORDE_TRY(horde_follow_parents(each, error));
            last = each;
        } else if ((each = each->attachments.relative) == last) {
            break;
        }
    }
    return horde_update_index(crowd, error);
}

const char *horde_crowd_validate(const horde_crowd *crowd) {
    HORDE_VALIDATE(horde_tables_validate(&crowd->tables));
    return horde_playback_validate(&crowd->playback);
}
