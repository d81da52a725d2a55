/* A crowd's markers: those that were baked, and those added since. */
#include "crowd/crowd.h"

/* Names are kept until the crowd goes, since queued and delivered events point at them. */
static const char *keep_name(horde_crowd *crowd, const char *name) {
    enum {
        RECENT = 256 /* enough that reloading an asset adds nothing, with no search that grows */
    };
    for (uint32_t back = 1; back <= RECENT && back <= crowd->names.count; back++) {
        const char *kept = crowd->names.items[crowd->names.count - back].items;
        if (strcmp(kept, name) == 0) {
            return kept;
        }
    }
    horde_text text = {0};
    size_t size = strlen(name) + 1;
    if (!HORDE_RESERVE(&crowd->memory, crowd->names, crowd->names.count + 1) ||
        !horde_array_grow(&crowd->memory, &text.items, &text.capacity, 1, size)) {
        return NULL;
    }
    memcpy(text.items, name, size);
    crowd->names.items[crowd->names.count++] = text;
    return text.items;
}

bool horde_append_cue(horde_crowd *crowd, horde_cues *cues, horde_cue cue) {
    cue.name = keep_name(crowd, cue.name);
    cue.order = cues->count;
    if (!cue.name || !HORDE_RESERVE(&crowd->memory, *cues, cues->count + 1)) {
        return false;
    }
    cues->items[cues->count++] = cue;
    return true;
}

static int compare_cues(const void *left, const void *right) {
    const horde_cue *a = left, *b = right;
    if (a->clip != b->clip) {
        return a->clip < b->clip ? -1 : 1;
    }
    if (a->share != b->share) {
        return a->share < b->share ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

void horde_index_cues(horde_crowd *crowd) {
    if (crowd->cues.count > 1) {
        qsort(crowd->cues.items, crowd->cues.count, sizeof *crowd->cues.items, compare_cues);
    }
    uint32_t cue = 0;
    for (uint32_t index = 0; index < crowd->clips.count; index++) {
        horde_clip_state *clip = &crowd->clips.items[index];
        clip->first_cue = cue;
        while (cue < crowd->cues.count && crowd->cues.items[cue].clip == index) {
            cue++;
        }
        clip->cue_count = cue - clip->first_cue;
    }
}

static bool plays(const horde_crowd *crowd, uint32_t slot, uint32_t clip) {
    return crowd->slots.items[slot].alive && horde_track_clip(crowd->slots.items[slot].track) == clip;
}

horde_status horde_crowd_add_marker(horde_crowd *crowd, uint32_t clip, double seconds, const char *name,
                                    horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    const horde_clip *info = &crowd->info.asset->clips[clip];
    HORDE_REQUIRE(name, "the marker's name", error);
    /* A duration is a rounded float, so the end as a user writes it may lie just past it. */
    if (!(seconds >= 0 && seconds <= info->duration * 1.00001)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "marker '%s' at %g s is outside clip '%s', which lasts %g s",
                          name, seconds, info->name, info->duration);
    }
    HORDE_TRY(horde_flush_clip(crowd, clip, error));
    uint32_t looping = 0;
    for (uint32_t slot = 0; slot < crowd->records.count; slot++) {
        looping += plays(crowd, slot, clip) && !horde_track_once(crowd->slots.items[slot].track);
    }
    horde_cue cue = {.clip = clip, .share = horde_phase_at(seconds, info->duration), .name = name};
    if (!HORDE_RESERVE(&crowd->memory, crowd->clips.items[clip].timers[0], looping) ||
        !horde_append_cue(crowd, &crowd->cues, cue)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_index_cues(crowd);
    for (uint32_t slot = 0; slot < crowd->records.count; slot++) {
        if (plays(crowd, slot, clip)) {
            horde_schedule(crowd, slot, horde_track_clock(crowd, crowd->slots.items[slot].track));
        }
    }
    return HORDE_OK;
}
