/* Making and destroying a crowd, and swapping its asset. */
#include "crowd/crowd.h"

#include "sprites/sprites.h"

static void release_clips(horde_crowd *crowd, horde_clip_states *clips) {
    for (uint32_t clip = 0; clip < clips->count; clip++) {
        HORDE_RELEASE(&crowd->memory, clips->items[clip].timers[0]);
        HORDE_RELEASE(&crowd->memory, clips->items[clip].timers[1]);
    }
    HORDE_RELEASE(&crowd->memory, *clips);
}

void horde_crowd_destroy(horde_crowd *crowd) {
    if (!crowd) {
        return;
    }
    horde_memory *memory = &crowd->memory;
    horde_grid_release(crowd);
    release_clips(crowd, &crowd->clips);
    for (uint32_t name = 0; name < crowd->names.count; name++) {
        HORDE_RELEASE(memory, crowd->names.items[name]);
    }
    HORDE_RELEASE(memory, crowd->names);
    HORDE_RELEASE(memory, crowd->cues);
    HORDE_RELEASE(memory, crowd->events);
    HORDE_RELEASE(memory, crowd->clocks);
    HORDE_RELEASE(memory, crowd->records);
    HORDE_RELEASE(memory, crowd->record_changes.bits);
    HORDE_RELEASE(memory, crowd->slots);
    HORDE_RELEASE(memory, crowd->timer_places);
    HORDE_RELEASE(memory, crowd->fades);
    HORDE_RELEASE(memory, crowd->fade_changes.bits);
    HORDE_RELEASE(memory, crowd->fade_owners);
    HORDE_RELEASE(memory, crowd->fade_timer_places);
    HORDE_RELEASE(memory, crowd->fade_timers);
    HORDE_RELEASE(memory, crowd->posed);
    horde_host host = memory->host;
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
    crowd->info.speed = 1;
    crowd->sign = 1;
    if (horde_crowd_set_asset(crowd, asset, desc->sprites, error) != HORDE_OK ||
        horde_reserve_slots(crowd, desc->capacity, error) != HORDE_OK) {
        horde_crowd_destroy(crowd);
        return NULL;
    }
    return crowd;
}

const horde_crowd_info *horde_crowd_get_info(horde_crowd *crowd) {
    horde_settle_if_possible(crowd);
    crowd->info.fading_count = crowd->fade_timers.count;
    crowd->info.cpu_bytes = crowd->memory.bytes;
    return &crowd->info;
}

/* All that a swap allocates, so that it can fail before the crowd has changed. */
typedef struct swap {
    const horde_asset *asset;
    horde_words new_clip; /* for each old clip; HORDE_NONE if it is gone */
    horde_clip_states clips;
    horde_cues cues;
} swap;

static uint32_t clip_after(const swap *next, uint32_t old_clip) {
    uint32_t clip = next->new_clip.items[old_clip];
    return clip == HORDE_NONE ? 0 : clip;
}

/* Its own place first, since clips may share a name. */
static uint32_t find_again(const horde_asset *asset, uint32_t old_clip, const char *name) {
    bool in_place = old_clip < asset->info.clip_count && strcmp(asset->clips[old_clip].name, name) == 0;
    return in_place ? old_clip : horde_asset_find_clip(asset, name);
}

static bool prepare_clips(horde_crowd *crowd, swap *next) {
    uint32_t count = next->asset->info.clip_count, old_count = crowd->clips.count;
    if (!HORDE_RESERVE(&crowd->memory, next->new_clip, old_count) ||
        !HORDE_RESERVE(&crowd->memory, next->clips, count) ||
        !HORDE_RESERVE(&crowd->memory, crowd->clocks, 2 * (uint64_t)count)) {
        return false;
    }
    for (; next->clips.count < count; next->clips.count++) {
        next->clips.items[next->clips.count] = (horde_clip_state){.speed = 1, .sign = 1};
    }
    for (uint32_t old_clip = 0; old_clip < old_count; old_clip++) {
        uint32_t clip = find_again(next->asset, old_clip, crowd->info.asset->clips[old_clip].name);
        next->new_clip.items[old_clip] = clip;
        if (clip != HORDE_NONE) {
            const horde_clip_state *old = &crowd->clips.items[old_clip];
            next->clips.items[clip] = (horde_clip_state){
                .travel = old->travel, .offset = old->offset, .speed = old->speed, .sign = old->sign};
        }
    }
    return true;
}

static bool prepare_cues(horde_crowd *crowd, swap *next) {
    for (uint32_t index = 0; index < next->asset->info.marker_count; index++) {
        const horde_marker *marker = &next->asset->markers[index];
        horde_phase share = horde_phase_at(marker->time, next->asset->clips[marker->clip].duration);
        if (!horde_append_cue(crowd, &next->cues, (horde_cue){marker->clip, share, 0, true, marker->name})) {
            return false;
        }
    }
    for (uint32_t index = 0; index < crowd->cues.count; index++) {
        horde_cue cue = crowd->cues.items[index];
        cue.clip = next->new_clip.items[cue.clip];
        if (!cue.baked && cue.clip != HORDE_NONE && !horde_append_cue(crowd, &next->cues, cue)) {
            return false;
        }
    }
    for (uint32_t index = 0; index < next->cues.count; index++) {
        next->clips.items[next->cues.items[index].clip].cue_count++;
    }
    return true;
}

static bool prepare_timers(horde_crowd *crowd, swap *next) {
    for (uint32_t slot = 0; slot < crowd->records.count; slot++) {
        const horde_slot *state = &crowd->slots.items[slot];
        if (!state->alive) {
            continue;
        }
        horde_clip_state *clip = &next->clips.items[clip_after(next, horde_track_clip(state->track))];
        bool once = horde_track_once(state->track);
        clip->promised[once] += once || clip->cue_count > 0;
        if (!HORDE_RESERVE(&crowd->memory, clip->timers[once], clip->promised[once])) {
            return false;
        }
    }
    for (uint32_t clip = 0; clip < next->clips.count; clip++) {
        next->clips.items[clip].promised[0] = next->clips.items[clip].promised[1] = 0;
    }
    return true;
}

/* Leaves the old clips and cues in `next`. */
static void commit(horde_crowd *crowd, swap *next) {
    crowd->grid.built = false;
    for (uint32_t slot = 0; slot < crowd->records.count; slot++) {
        horde_slot *state = &crowd->slots.items[slot];
        if (state->alive) {
            horde_stop_fade(crowd, slot);
            crowd->records.items[slot].phase = horde_share_now(crowd, slot);
            crowd->timer_places.items[slot] = 0;
            state->track =
                horde_track(clip_after(next, horde_track_clip(state->track)), horde_track_once(state->track));
            state->next_clip = state->chained ? clip_after(next, state->next_clip) : 0;
        }
    }
    for (uint32_t event = crowd->events_taken; event < crowd->events.count; event++) {
        crowd->events.items[event].clip = clip_after(next, crowd->events.items[event].clip);
    }
    horde_clip_states old_clips = crowd->clips;
    horde_cues old_cues = crowd->cues;
    crowd->clips = next->clips;
    crowd->cues = next->cues;
    next->clips = old_clips;
    next->cues = old_cues;
    crowd->info.asset = next->asset;
    crowd->clocks.count = 2 * crowd->clips.count;
    crowd->clocks_stale = true;
    horde_index_cues(crowd);
    for (uint32_t slot = 0; slot < crowd->records.count; slot++) {
        if (crowd->slots.items[slot].alive && crowd->slots.items[slot].ended) {
            horde_record_changed(crowd, slot);
        } else if (crowd->slots.items[slot].alive) {
            horde_resume(crowd, slot, crowd->records.items[slot].phase);
        }
    }
}

static horde_status swap_asset(horde_crowd *crowd, const horde_asset *asset, horde_error *error) {
    HORDE_TRY(horde_settle(crowd, error));
    for (uint32_t clip = 0; clip < crowd->clips.count; clip++) {
        HORDE_TRY(horde_flush_clip(crowd, clip, error));
    }
    swap next = {.asset = asset};
    bool prepared = prepare_clips(crowd, &next) && prepare_cues(crowd, &next) && prepare_timers(crowd, &next);
    if (prepared) {
        commit(crowd, &next);
    }
    release_clips(crowd, &next.clips);
    HORDE_RELEASE(&crowd->memory, next.cues);
    HORDE_RELEASE(&crowd->memory, next.new_clip);
    return prepared ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

horde_status horde_crowd_set_asset(horde_crowd *crowd, const horde_asset *asset, const horde_sprites *sprites,
                                   horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(asset, "the asset", error);
    if (sprites && sprites->asset != asset) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites were made from another asset");
    }
    if (asset != crowd->info.asset) {
        HORDE_TRY(swap_asset(crowd, asset, error));
    }
    crowd->info.sprites = sprites;
    crowd->info.asset_version++;
    horde_settle_if_possible(crowd);
    return HORDE_OK;
}
