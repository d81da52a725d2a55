/* A crowd's markers: those that were baked, and those added since. */
#include "playback/playback.h"

const char *horde_intern_name(horde_playback *playback, const char *name) {
    enum {
        RECENT = 256 /* names to search for a duplicate: enough for a reloaded asset's, and a bound on the time */
    };
    for (uint32_t back = 1; back <= RECENT && back <= playback->marker_names.count; back++) {
        const char *kept = playback->marker_names.items[playback->marker_names.count - back].items;
        if (strcmp(kept, name) == 0) {
            return kept;
        }
    }
    horde_text text = {0};
    size_t size = strlen(name) + 1;
    if (!HORDE_RESERVE(playback->memory, playback->marker_names, playback->marker_names.count + 1) ||
        !horde_array_grow(playback->memory, &text.items, &text.capacity, 1, size)) {
        return NULL;
    }
    memcpy(text.items, name, size);
    playback->marker_names.items[playback->marker_names.count++] = text;
    return text.items;
}

bool horde_append_marker(horde_playback *playback, horde_clip_markers *markers, horde_clip_marker marker) {
    marker.name = horde_intern_name(playback, marker.name);
    marker.order = markers->count;
    if (!marker.name || !HORDE_RESERVE(playback->memory, *markers, markers->count + 1)) {
        return false;
    }
    markers->items[markers->count++] = marker;
    return true;
}

int horde_compare_markers(const void *left, const void *right) {
    const horde_clip_marker *a = left, *b = right;
    if (a->clip != b->clip) {
        return a->clip < b->clip ? -1 : 1;
    }
    if (a->muted != b->muted) {
        return a->muted ? 1 : -1;
    }
    if (a->phase != b->phase) {
        return a->phase < b->phase ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

void horde_sort_markers(horde_playback *playback) {
    if (playback->markers.count > 1) {
        qsort(playback->markers.items, playback->markers.count, sizeof *playback->markers.items, horde_compare_markers);
    }
    uint32_t marker = 0;
    for (uint32_t index = 0; index < playback->clips.count; index++) {
        horde_clip_state *clip = &playback->clips.items[index];
        clip->first_marker = marker;
        clip->marker_count = 0;
        for (; marker < playback->markers.count && playback->markers.items[marker].clip == index; marker++) {
            clip->marker_count += !playback->markers.items[marker].muted;
        }
    }
}

static bool plays(const horde_playback *playback, uint32_t slot, uint32_t clip) {
    return horde_slot_plays(playback, slot) && horde_track_clip(playback->states.items[slot].track) == clip;
}

/* Before the markers of a clip change: makes room for a timer for each who loops it. */
static bool reserve_timers(horde_playback *playback, uint32_t clip) {
    uint32_t looping = 0;
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        looping += plays(playback, slot, clip) && !horde_track_once(playback->states.items[slot].track);
    }
    return HORDE_RESERVE(playback->memory, playback->clips.items[clip].timers[0], looping);
}

static void finish_change(horde_playback *playback, uint32_t clip) {
    horde_sort_markers(playback);
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        if (plays(playback, slot, clip)) {
            horde_schedule(playback, slot, horde_track_clock(playback, playback->states.items[slot].track));
        }
    }
}

horde_status horde_add_marker(horde_playback *playback, uint32_t clip, horde_phase phase, const char *name,
                              horde_error *error) {
    HORDE_TRY(horde_playback_update(playback, error));
    horde_clip_marker marker = {.clip = clip, .phase = phase, .name = name};
    if (!reserve_timers(playback, clip) || !horde_reserve_events(playback, horde_clip_flush_size(playback, clip)) ||
        !horde_append_marker(playback, &playback->markers, marker)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_flush_clip(playback, clip); /* which does not see the new marker until they are sorted */
    finish_change(playback, clip);
    return HORDE_OK;
}

static bool is_named(const horde_clip_marker *marker, const char *name) {
    return !name || strcmp(marker->name, name) == 0;
}

horde_status horde_mute_markers(horde_playback *playback, const char *name, bool muted, horde_error *error) {
    horde_clip_markers *markers = &playback->markers;
    HORDE_TRY(horde_playback_update(playback, error));
    bool found = !name, reserved = true;
    uint64_t flush_size = 0;
    uint32_t prepared = HORDE_NONE;
    for (uint32_t index = 0; index < markers->count; index++) {
        const horde_clip_marker *marker = &markers->items[index];
        found |= is_named(marker, name);
        if (is_named(marker, name) && marker->muted != muted && marker->clip != prepared) {
            prepared = marker->clip;
            reserved = reserved && reserve_timers(playback, prepared);
            flush_size += horde_clip_flush_size(playback, prepared);
        }
    }
    if (!found) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no marker named '%s'", name);
    }
    if (!reserved || !horde_reserve_events(playback, flush_size)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    /* A clip at a time, since any other may have markers that were passed and are yet to be queued. */
    for (uint32_t index = 0; index < markers->count;) {
        uint32_t clip = markers->items[index].clip;
        bool changed = false;
        for (; index < markers->count && markers->items[index].clip == clip; index++) {
            horde_clip_marker *marker = &markers->items[index];
            changed |= is_named(marker, name) && marker->muted != muted;
            marker->muted = is_named(marker, name) ? muted : marker->muted;
        }
        if (changed) {
            horde_flush_clip(playback, clip); /* as the markers were, until they are sorted */
            finish_change(playback, clip);
        }
    }
    return HORDE_OK;
}
