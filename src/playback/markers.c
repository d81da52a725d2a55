/* A crowd's markers: those that were baked, and those added since. */
#include "playback/playback.h"

/* Names are kept as long as the crowd, since queued and delivered events point at them. */
static const char *intern_name(horde_playback *playback, const char *name) {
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
    marker.name = intern_name(playback, marker.name);
    marker.order = markers->count;
    if (!marker.name || !HORDE_RESERVE(playback->memory, *markers, markers->count + 1)) {
        return false;
    }
    markers->items[markers->count++] = marker;
    return true;
}

static int compare_markers(const void *left, const void *right) {
    const horde_clip_marker *a = left, *b = right;
    if (a->clip != b->clip) {
        return a->clip < b->clip ? -1 : 1;
    }
    if (a->phase != b->phase) {
        return a->phase < b->phase ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

void horde_sort_markers(horde_playback *playback) {
    if (playback->markers.count > 1) {
        qsort(playback->markers.items, playback->markers.count, sizeof *playback->markers.items, compare_markers);
    }
    uint32_t marker = 0;
    for (uint32_t index = 0; index < playback->clips.count; index++) {
        horde_clip_state *clip = &playback->clips.items[index];
        clip->first_marker = marker;
        while (marker < playback->markers.count && playback->markers.items[marker].clip == index) {
            marker++;
        }
        clip->marker_count = marker - clip->first_marker;
    }
}

static bool plays(const horde_playback *playback, uint32_t slot, uint32_t clip) {
    return horde_slot_plays(playback, slot) && horde_track_clip(playback->states.items[slot].track) == clip;
}

horde_status horde_add_marker(horde_playback *playback, uint32_t clip, horde_phase phase, const char *name,
                              horde_error *error) {
    HORDE_TRY(horde_flush_clip(playback, clip, error));
    uint32_t looping = 0;
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        looping += plays(playback, slot, clip) && !horde_track_once(playback->states.items[slot].track);
    }
    horde_clip_marker marker = {.clip = clip, .phase = phase, .name = name};
    if (!HORDE_RESERVE(playback->memory, playback->clips.items[clip].timers[0], looping) ||
        !horde_append_marker(playback, &playback->markers, marker)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_sort_markers(playback);
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        if (plays(playback, slot, clip)) {
            horde_schedule(playback, slot, horde_track_clock(playback, playback->states.items[slot].track));
        }
    }
    return HORDE_OK;
}
