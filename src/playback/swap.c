/* Swapping the asset under live instances. All is allocated first, so that a failure changes nothing. */
#include "playback/playback.h"
#include "tables/looks.h"

typedef struct swap {
    const horde_asset *asset;
    horde_words new_clip; /* for each old clip; HORDE_NONE if it is gone */
    horde_clip_states clips;
    horde_clip_markers markers;
} swap;

void horde_release_clips(horde_memory *memory, horde_clip_states *clips) {
    for (uint32_t clip = 0; clip < clips->count; clip++) {
        HORDE_RELEASE(memory, clips->items[clip].timers[0]);
        HORDE_RELEASE(memory, clips->items[clip].timers[1]);
    }
    HORDE_RELEASE(memory, *clips);
}

static uint32_t clip_after(const swap *next, uint32_t old_clip) {
    uint32_t clip = next->new_clip.items[old_clip];
    return clip == HORDE_NONE ? 0 : clip;
}

/* Tries the same index first, since two clips may have one name. */
static uint32_t matching_clip(const horde_asset *asset, uint32_t old_clip, const char *name) {
    bool in_place = old_clip < asset->info.clip_count && strcmp(asset->clips[old_clip].name, name) == 0;
    return in_place ? old_clip : horde_asset_find_clip(asset, name);
}

static bool prepare_clips(horde_playback *playback, swap *next) {
    uint32_t count = next->asset->info.clip_count, old_count = playback->clips.count;
    if (!HORDE_RESERVE(playback->memory, next->new_clip, old_count) ||
        !HORDE_RESERVE(playback->memory, next->clips, count) ||
        !HORDE_RESERVE(playback->memory, playback->tables->clocks, 2 * (uint64_t)count)) {
        return false;
    }
    for (; next->clips.count < count; next->clips.count++) {
        next->clips.items[next->clips.count] = (horde_clip_state){.speed = 1, .sign = 1};
    }
    for (uint32_t old_clip = 0; old_clip < old_count; old_clip++) {
        uint32_t clip = matching_clip(next->asset, old_clip, playback->tables->asset->clips[old_clip].name);
        next->new_clip.items[next->new_clip.count++] = clip;
        if (clip != HORDE_NONE) {
            const horde_clip_state *old = &playback->clips.items[old_clip];
            next->clips.items[clip] = (horde_clip_state){
                .clock = old->clock, .loop_offset = old->loop_offset, .speed = old->speed, .sign = old->sign};
        }
    }
    return true;
}

static bool is_muted(const horde_playback *playback, const char *name) {
    for (uint32_t index = 0; index < playback->markers.count; index++) {
        if (playback->markers.items[index].muted && strcmp(playback->markers.items[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* The new asset's markers, and those that the caller added to clips that it still has. */
static bool prepare_markers(horde_playback *playback, swap *next) {
    for (uint32_t index = 0; index < next->asset->info.marker_count; index++) {
        const horde_marker *baked = &next->asset->markers[index];
        horde_phase phase = horde_phase_at(baked->time, next->asset->clips[baked->clip].duration);
        if (!horde_append_marker(
                playback, &next->markers,
                (horde_clip_marker){baked->clip, phase, 0, true, is_muted(playback, baked->name), baked->name})) {
            return false;
        }
    }
    for (uint32_t index = 0; index < playback->markers.count; index++) {
        horde_clip_marker marker = playback->markers.items[index];
        marker.clip = marker.clip < next->new_clip.count ? next->new_clip.items[marker.clip] : HORDE_NONE;
        if (!marker.baked && marker.clip != HORDE_NONE && !horde_append_marker(playback, &next->markers, marker)) {
            return false;
        }
    }
    for (uint32_t index = 0; index < next->markers.count; index++) {
        next->clips.items[next->markers.items[index].clip].marker_count += !next->markers.items[index].muted;
    }
    return true;
}

static bool prepare_timers(horde_playback *playback, swap *next) {
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        if (!horde_slot_plays(playback, slot)) {
            continue;
        }
        uint32_t track = playback->states.items[slot].track;
        horde_clip_state *clip = &next->clips.items[clip_after(next, horde_track_clip(track))];
        bool once = horde_track_once(track);
        clip->reserved[once] += once || clip->marker_count > 0;
        if (!HORDE_RESERVE(playback->memory, clip->timers[once], clip->reserved[once])) {
            return false;
        }
    }
    for (uint32_t clip = 0; clip < next->clips.count; clip++) {
        next->clips.items[clip].reserved[0] = next->clips.items[clip].reserved[1] = 0;
    }
    return true;
}

/* Leaves the old clips and markers in `next`. In between, each record's `phase_offset` holds the phase itself. */
static void commit(horde_playback *playback, swap *next) {
    horde_tables *tables = playback->tables;
    horde_swap_masks(playback, next->asset);
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        horde_play_state *state = &playback->states.items[slot];
        if (horde_slot_plays(playback, slot)) {
            horde_stop_fade(playback, slot);
            tables->records.items[slot].phase_offset = horde_current_phase(playback, slot);
            playback->timer_places.items[slot] = 0;
            uint32_t clip = clip_after(next, horde_track_clip(state->track));
            state->track = horde_track(clip, horde_track_once(state->track)) & HORDE_TRACK_MASK;
            state->next_clip = state->chained ? clip_after(next, state->next_clip) : state->next_clip;
        }
    }
    for (uint32_t index = playback->events.first; index < playback->events.entries.count; index++) {
        horde_event *event = &playback->events.entries.items[index];
        event->clip = event->kind == HORDE_EVENT_CYCLE ? event->clip : clip_after(next, event->clip);
    }
    swap old = {.clips = playback->clips, .markers = playback->markers};
    playback->clips = next->clips;
    playback->markers = next->markers;
    next->clips = old.clips;
    next->markers = old.markers;
    horde_swap_looks(tables, next->asset);
    tables->asset = next->asset;
    tables->membership_version++;
    tables->clocks.count = 2 * playback->clips.count;
    playback->clocks_stale = true;
    horde_write_clocks(playback);
    horde_sort_markers(playback);
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        if (horde_slot_plays(playback, slot) && playback->states.items[slot].ended) {
            horde_write_track(playback, slot);
        } else if (horde_slot_plays(playback, slot)) {
            horde_resume_clip(playback, slot, tables->records.items[slot].phase_offset);
        }
    }
}

horde_status horde_swap_asset(horde_playback *playback, const horde_asset *asset, horde_error *error) {
    HORDE_TRY(horde_update_with_parents(playback, error));
    swap next = {.asset = asset};
    bool prepared = prepare_clips(playback, &next) && prepare_markers(playback, &next) &&
                    prepare_timers(playback, &next) &&
                    horde_flush_clips(playback, 0, playback->clips.count, NULL) == HORDE_OK;
    if (prepared) {
        horde_swap_sockets(playback, asset);
        commit(playback, &next);
    }
    horde_release_clips(playback->memory, &next.clips);
    HORDE_RELEASE(playback->memory, next.markers);
    HORDE_RELEASE(playback->memory, next.new_clip);
    return prepared ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}
