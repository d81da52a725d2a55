/* Crossfades. A fading instance has a row in the table of fades, and a timer for the fade's end. */
#include "playback/playback.h"

#include "base/prefetch.h"

static uint32_t fade_index(const horde_playback *playback, const horde_fade *fade) {
    return (uint32_t)(fade - playback->tables->fades.items);
}

bool horde_reserve_fades(horde_playback *playback, size_t more) {
    horde_memory *memory = playback->memory;
    uint64_t wanted = (uint64_t)playback->fade_timers.count + more;
    /* An instance has one fade at most, and so has an overlay. */
    uint64_t most = playback->tables->records.capacity;
    wanted = wanted < most ? wanted : most;
    return HORDE_RESERVE_RAW(memory, playback->tables->fades, wanted) &&
           HORDE_RESERVE_RAW(memory, playback->fade_owners, wanted) &&
           HORDE_RESERVE(memory, playback->fade_timer_places, wanted) &&
           HORDE_RESERVE_RAW(memory, playback->fade_timers, wanted);
}

float horde_fade_weight(const horde_playback *playback, uint32_t slot, uint64_t age) {
    const horde_fade *fade = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    if (!fade) {
        return 1;
    }
    uint32_t place = playback->fade_timer_places.items[fade_index(playback, fade)];
    if (horde_reached(age, playback->fade_timers.items[place - 1].due)) {
        return 1;
    }
    return horde_min(horde_max((float)horde_ticks_since(horde_ticks(age), fade->start) * fade->rate, 0), 1);
}

static horde_outgoing outgoing_from(const horde_playback *playback, uint32_t track, horde_phase phase, int32_t speed) {
    uint64_t clock = horde_track_clock(playback, track);
    phase -= horde_track_once(track) ? 0 : horde_scaled_clock(speed, clock);
    return (horde_outgoing){phase, track, speed, horde_ticks(clock)};
}

typedef struct weighted_clip {
    horde_outgoing clip;
    float weight;
} weighted_clip;

static void heavier_first(weighted_clip *a, weighted_clip *b) {
    if (b->weight > a->weight) {
        weighted_clip lighter = *a;
        *a = *b;
        *b = lighter;
    }
}

static horde_fade *take_fade(horde_playback *playback, uint32_t slot) {
    uint32_t index = playback->free_fade;
    if (playback->fade_timers.count == playback->tables->fades.count) {
        index = playback->tables->fades.count++;
    } else {
        playback->free_fade = playback->fade_owners.items[index];
    }
    playback->fade_owners.items[index] = slot;
    uint32_t *flags = &horde_slot_record(playback, slot)->source_and_flags;
    *flags = index << HORDE_RECORD_FLAG_BITS | HORDE_RECORD_FADING | (*flags & HORDE_RECORD_ALIVE);
    return &playback->tables->fades.items[index];
}

void horde_set_fade(horde_playback *playback, uint32_t slot, const horde_fade *fade, uint64_t due) {
    horde_fade *own = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    own = own ? own : take_fade(playback, slot);
    *own = *fade;
    horde_timers_set(&playback->fade_timers, NULL, playback->fade_timer_places.items, fade_index(playback, own), due);
    horde_changes_mark(&playback->tables->fade_changes, fade_index(playback, own));
}

void horde_start_fade(horde_playback *playback, uint32_t slot, float seconds, double late) {
    const horde_record *record = horde_slot_record(playback, slot);
    uint64_t start = playback->tables->age - (uint64_t)llrint(late * HORDE_CLOCK_UNIT);
    float weight = horde_fade_weight(playback, slot, start);
    horde_outgoing current =
        outgoing_from(playback, playback->states.items[slot].track, horde_current_phase(playback, slot), record->speed);
    weighted_clip poses[3] = {{current, weight}, {current, 0}, {current, 0}};
    const horde_fade *fade = horde_record_fade(playback->tables, record);
    if (fade) {
        /* Of the three clips that are showing, the two heaviest fade out and the lightest is dropped. */
        poses[1] = (weighted_clip){fade->outgoing[0], (1 - weight) * fade->first_weight};
        poses[2] = (weighted_clip){fade->outgoing[1], (1 - weight) * (1 - fade->first_weight)};
        heavier_first(&poses[0], &poses[1]);
        heavier_first(&poses[1], &poses[2]);
    }
    seconds = horde_max(seconds, HORDE_TICK_SECONDS);
    horde_fade next = {
        .track = current.track,
        .start = horde_ticks(start),
        .rate = HORDE_TICK_SECONDS / seconds,
        .first_weight = poses[0].weight / (poses[0].weight + poses[1].weight),
        .outgoing = {poses[0].clip, poses[1].clip},
    };
    horde_set_fade(playback, slot, &next, start + (uint64_t)llrint(seconds * HORDE_CLOCK_UNIT));
}

void horde_stop_fade(horde_playback *playback, uint32_t slot) {
    horde_record *record = horde_slot_record(playback, slot);
    const horde_fade *fade = horde_record_fade(playback->tables, record);
    if (!fade) {
        return;
    }
    uint32_t index = fade_index(playback, fade);
    horde_timers_cancel(&playback->fade_timers, NULL, playback->fade_timer_places.items, index);
    playback->fade_owners.items[index] = playback->free_fade;
    playback->free_fade = index;
    record->source_and_flags &= HORDE_RECORD_ALIVE;
    horde_write_track(playback, slot);
}

/* A few at a time, so that the cache misses on their owners overlap. */
void horde_stop_finished_fades(horde_playback *playback) {
    while (horde_timers_due(&playback->fade_timers, playback->tables->age)) {
        uint32_t finished[16], count = 0;
        for (; count < 16 && horde_timers_due(&playback->fade_timers, playback->tables->age); count++) {
            finished[count] = playback->fade_owners.items[playback->fade_timers.items[0].item];
            horde_timers_cancel(&playback->fade_timers, NULL, playback->fade_timer_places.items,
                                playback->fade_timers.items[0].item);
            HORDE_PREFETCH(&playback->states.items[finished[count]]);
            horde_prefetch_span(&playback->tables->records.items[finished[count]], sizeof(horde_record));
        }
        for (uint32_t i = 0; i < count; i++) {
            horde_stop_fade(playback, finished[i]);
        }
    }
}

void horde_set_fade_speed(horde_playback *playback, uint32_t slot, int32_t speed) {
    horde_fade *fade = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    if (!fade) {
        return;
    }
    for (horde_outgoing *clip = fade->outgoing; clip < fade->outgoing + 2; clip++) {
        horde_phase phase = horde_outgoing_phase(clip, horde_track_clock(playback, clip->track));
        *clip = outgoing_from(playback, clip->track, phase, speed);
    }
    horde_changes_mark(&playback->tables->fade_changes, fade_index(playback, fade));
}
