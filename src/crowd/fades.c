/* The side table of instances that are fading. */
#include "crowd/crowd.h"

static uint32_t fade_index(const horde_crowd *crowd, const horde_fade *fade) {
    return (uint32_t)(fade - crowd->fades.items);
}

bool horde_reserve_fades(horde_crowd *crowd, size_t more) {
    horde_memory *memory = &crowd->memory;
    uint64_t wanted = (uint64_t)crowd->fade_timers.count + more;
    wanted = wanted < crowd->info.count ? wanted : crowd->info.count;
    return HORDE_RESERVE(memory, crowd->fades, wanted) && HORDE_RESERVE(memory, crowd->fade_owners, wanted) &&
           HORDE_RESERVE(memory, crowd->fade_timer_places, wanted) &&
           HORDE_RESERVE(memory, crowd->fade_timers, wanted) &&
           HORDE_RESERVE(memory, crowd->fade_changes.bits, (wanted + 63) / 64);
}

float horde_fade_weight(const horde_crowd *crowd, uint32_t slot, uint64_t age) {
    const horde_fade *fade = horde_record_fade(crowd, &crowd->records.items[slot]);
    if (!fade) {
        return 1;
    }
    uint32_t place = crowd->fade_timer_places.items[fade_index(crowd, fade)];
    if (horde_reached(age, crowd->fade_timers.items[place - 1].due)) {
        return 1;
    }
    return horde_min(horde_max((float)horde_ticks_since(horde_ticks(age), fade->start) * fade->rate, 0), 1);
}

static horde_layer layer_from(const horde_crowd *crowd, uint32_t track, horde_phase share, int32_t speed) {
    uint64_t clock = horde_track_clock(crowd, track);
    horde_phase phase = horde_track_once(track) ? share : share - horde_carried(speed, clock);
    return (horde_layer){phase, track, speed, horde_ticks(clock)};
}

typedef struct weighted_layer {
    horde_layer layer;
    float weight;
} weighted_layer;

static void heavier_first(weighted_layer *a, weighted_layer *b) {
    if (b->weight > a->weight) {
        weighted_layer lighter = *a;
        *a = *b;
        *b = lighter;
    }
}

static horde_fade *take_fade(horde_crowd *crowd, uint32_t slot) {
    uint32_t index = crowd->free_fade;
    if (crowd->fade_timers.count == crowd->fades.count) {
        index = crowd->fades.count++;
    } else {
        crowd->free_fade = crowd->fade_owners.items[index];
    }
    crowd->fade_owners.items[index] = slot;
    crowd->records.items[slot].source_and_flags = index << HORDE_RECORD_FLAG_BITS | HORDE_RECORD_FADING;
    return &crowd->fades.items[index];
}

void horde_start_fade(horde_crowd *crowd, uint32_t slot, float seconds, double late) {
    const horde_record *record = &crowd->records.items[slot];
    uint64_t start = crowd->age - (uint64_t)llrint(late * HORDE_CLOCK_UNIT);
    float weight = horde_fade_weight(crowd, slot, start);
    horde_layer current =
        layer_from(crowd, crowd->slots.items[slot].track, horde_share_now(crowd, slot), record->speed);
    weighted_layer poses[3] = {{current, weight}, {current, 0}, {current, 0}};
    horde_fade *fade = horde_record_fade(crowd, record);
    if (fade) {
        poses[1] = (weighted_layer){fade->layers[0], (1 - weight) * fade->balance};
        poses[2] = (weighted_layer){fade->layers[1], (1 - weight) * (1 - fade->balance)};
        heavier_first(&poses[0], &poses[1]);
        heavier_first(&poses[1], &poses[2]);
    } else {
        fade = take_fade(crowd, slot);
    }
    seconds = horde_max(seconds, HORDE_TICK_SECONDS);
    *fade = (horde_fade){
        .track = current.track,
        .start = horde_ticks(start),
        .rate = HORDE_TICK_SECONDS / seconds,
        .balance = poses[0].weight / (poses[0].weight + poses[1].weight),
        .layers = {poses[0].layer, poses[1].layer},
    };
    horde_timers_set(&crowd->fade_timers, crowd->fade_timer_places.items, fade_index(crowd, fade),
                     start + (uint64_t)llrint(seconds * HORDE_CLOCK_UNIT));
    horde_mark_changed(&crowd->fade_changes, fade_index(crowd, fade));
}

void horde_stop_fade(horde_crowd *crowd, uint32_t slot) {
    horde_record *record = &crowd->records.items[slot];
    const horde_fade *fade = horde_record_fade(crowd, record);
    if (!fade) {
        return;
    }
    uint32_t index = fade_index(crowd, fade);
    horde_timers_cancel(&crowd->fade_timers, crowd->fade_timer_places.items, index);
    crowd->fade_owners.items[index] = crowd->free_fade;
    crowd->free_fade = index;
    record->source_and_flags = 0;
    horde_record_changed(crowd, slot);
}

/* A few at a time, so that the cache misses on their owners overlap. */
void horde_stop_finished_fades(horde_crowd *crowd) {
    while (horde_timers_due(&crowd->fade_timers, crowd->age)) {
        uint32_t finished[16], count = 0;
        for (; count < 16 && horde_timers_due(&crowd->fade_timers, crowd->age); count++) {
            finished[count] = crowd->fade_owners.items[crowd->fade_timers.items[0].item];
            horde_timers_cancel(&crowd->fade_timers, crowd->fade_timer_places.items, crowd->fade_timers.items[0].item);
            HORDE_PREFETCH(&crowd->slots.items[finished[count]]);
            horde_prefetch_span(&crowd->records.items[finished[count]], sizeof(horde_record));
        }
        for (uint32_t i = 0; i < count; i++) {
            horde_stop_fade(crowd, finished[i]);
        }
    }
}

void horde_set_fade_speed(horde_crowd *crowd, uint32_t slot, int32_t speed) {
    horde_fade *fade = horde_record_fade(crowd, &crowd->records.items[slot]);
    if (!fade) {
        return;
    }
    for (horde_layer *layer = fade->layers; layer < fade->layers + 2; layer++) {
        horde_phase share = horde_layer_share(layer, horde_track_clock(crowd, layer->track));
        *layer = layer_from(crowd, layer->track, share, speed);
    }
    horde_mark_changed(&crowd->fade_changes, fade_index(crowd, fade));
}
