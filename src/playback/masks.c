/* Masks. The clip that an instance plays above a joint has a slot of its own, called its overlay, so that it fades,
 * chains and fires events as any instance does. An overlay's record is not alive, so nothing draws, finds or counts it.
 * The instance's horde_mask_row names the overlay, and holds the ramp of its weight over the clips below. */
#include "playback/playback.h"

#include <horde/render.h>

#define HALF_TURN 3.14159265358979323846

static void write_row(horde_playback *playback, uint32_t slot, const horde_mask_row *row) {
    horde_mask_row old = horde_read_mask_row(playback->tables, slot);
    if (horde_is_masked(row) && (!horde_is_masked(&old) || horde_row_mask(&old) != horde_row_mask(row))) {
        horde_changes_mark(&playback->tables->bounds_changes, slot);
    }
    horde_stream_write(playback->tables, HORDE_STREAM_MASK, slot, row);
}

static void set_overlay(horde_mask_row *row, uint32_t overlay, uint32_t mask) {
    row->overlay_and_mask = (overlay + 1) << HORDE_MASK_BITS | (mask - 1);
}

bool horde_reserve_masks(horde_playback *playback, size_t more) {
    horde_tables *tables = playback->tables;
    uint64_t slots = (uint64_t)tables->records.count;
    slots += more > playback->free_overlay_count ? more - playback->free_overlay_count : 0;
    if (slots > 1U << HORDE_SLOT_BITS || !horde_reserve_slots(playback, slots) ||
        !HORDE_RESERVE(playback->memory, playback->ramp_timer_places, more ? slots : 0) ||
        !HORDE_RESERVE(playback->memory, playback->ramp_timers, (uint64_t)playback->overlay_count + more) ||
        !horde_stream_enable(tables, HORDE_STREAM_MASK)) {
        return false;
    }
    tables->shader |= HORDE_SHADER_MASKS;
    return true;
}

/* Overlays have a free list of their own, so that the ids of later instances do not depend on when one was freed. */
static uint32_t add_overlay(horde_playback *playback, uint32_t owner) {
    uint32_t overlay = playback->free_overlay;
    if (playback->free_overlay_count) {
        playback->free_overlay = (uint32_t)playback->users.items[overlay];
        playback->free_overlay_count--;
    } else {
        overlay = horde_append_slot(playback);
    }
    *horde_slot_record(playback, overlay) = (horde_record){.tint = HORDE_TINT_WHITE};
    playback->identities.items[overlay].overlay = true;
    playback->users.items[overlay] = owner;
    playback->states.items[overlay] = (horde_play_state){0};
    playback->overlay_count++;
    return overlay;
}

void horde_remove_overlay(horde_playback *playback, uint32_t slot) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    uint32_t overlay = horde_row_overlay(&row);
    if (overlay == HORDE_NONE) {
        return;
    }
    horde_stop_fade(playback, overlay);
    horde_timers_cancel(horde_track_timers(playback, playback->states.items[overlay].track), playback,
                        playback->timer_places.items, overlay);
    horde_timers_cancel(&playback->ramp_timers, playback, playback->ramp_timer_places.items, overlay);
    horde_slot_record(playback, overlay)->source_and_flags = 0;
    horde_changes_mark(&playback->tables->record_changes, overlay);
    playback->identities.items[overlay].overlay = false;
    playback->users.items[overlay] = playback->free_overlay;
    playback->free_overlay = overlay;
    playback->free_overlay_count++;
    playback->overlay_count--;
    set_overlay(&row, HORDE_NONE, horde_row_mask(&row));
    row.rate = 0;
    write_row(playback, slot, &row);
}

float horde_overlay_weight(const horde_playback *playback, const horde_mask_row *row, uint64_t age) {
    if (horde_row_overlay(row) == HORDE_NONE) {
        return 0;
    }
    uint32_t place = playback->ramp_timer_places.items[horde_row_overlay(row)];
    if (!place || horde_reached(age, playback->ramp_timers.items[place - 1].due)) {
        return row->rate < 0 ? 0.0F : 1.0F;
    }
    float change = (float)horde_ticks_since(horde_ticks(age), row->start) * row->rate;
    return horde_clamp(row->rate < 0 ? 1 + change : change, 0, 1);
}

/* Ramps the weight up or down from `weight`, which it had at `age`, at the rate that goes all the way in `seconds`. */
static void start_ramp(horde_playback *playback, horde_mask_row *row, float weight, bool up, float seconds,
                       uint64_t age) {
    float done = seconds > 0 ? (up ? weight : 1 - weight) : 1;
    seconds = horde_max(seconds, HORDE_TICK_SECONDS);
    uint64_t start = age - (uint64_t)llrint((double)done * seconds * HORDE_CLOCK_UNIT);
    row->start = horde_ticks(start);
    row->rate = (up ? HORDE_TICK_SECONDS : -HORDE_TICK_SECONDS) / seconds;
    horde_timers_set(&playback->ramp_timers, playback, playback->ramp_timer_places.items, horde_row_overlay(row),
                     start + (uint64_t)llrint(seconds * HORDE_CLOCK_UNIT));
    playback->needs_update |= done == 1;
}

void horde_play_masked(horde_playback *playback, uint32_t slot, const horde_play_desc *desc) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    float weight = horde_overlay_weight(playback, &row, playback->tables->age);
    uint32_t overlay = horde_row_overlay(&row);
    horde_play_desc play = *desc;
    play.speed = play.speed != 0 ? play.speed : 1;
    if (overlay == HORDE_NONE) {
        overlay = add_overlay(playback, slot);
        /* The outgoing clip is the one below. */
        double below = play.in_step ? horde_current_phase(playback, slot) / HORDE_CLOCK_UNIT : 0;
        play.phase = (float)(play.phase + below);
    } else if (play.fade > 0) {
        horde_start_fade(playback, overlay, play.fade, 0);
    } else {
        horde_stop_fade(playback, overlay);
    }
    horde_start_clip(playback, overlay, &play, 0);
    set_overlay(&row, overlay, desc->mask);
    start_ramp(playback, &row, weight, true, play.fade, playback->tables->age);
    write_row(playback, slot, &row);
}

void horde_release_mask(horde_playback *playback, uint32_t slot, float seconds, double late) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    if (horde_row_overlay(&row) == HORDE_NONE) {
        return;
    }
    horde_play_state *state = &playback->states.items[horde_row_overlay(&row)];
    state->chained = false;
    state->next_clip = 0;
    uint64_t age = playback->tables->age - (uint64_t)llrint(late * HORDE_CLOCK_UNIT);
    start_ramp(playback, &row, horde_overlay_weight(playback, &row, age), false, seconds, age);
    write_row(playback, slot, &row);
}

void horde_finish_ramps(horde_playback *playback) {
    while (horde_timers_due(&playback->ramp_timers, playback->tables->age)) {
        uint32_t overlay = playback->ramp_timers.items[0].item, slot = horde_slot_owner(playback, overlay);
        horde_mask_row row = horde_read_mask_row(playback->tables, slot);
        if (row.rate < 0) {
            horde_remove_overlay(playback, slot);
        } else {
            horde_timers_cancel(&playback->ramp_timers, playback, playback->ramp_timer_places.items, overlay);
            row.rate = 0;
            write_row(playback, slot, &row);
        }
    }
}

void horde_set_aim(horde_playback *playback, uint32_t slot, const float aim[2]) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    for (int i = 0; i < 2; i++) {
        row.aim[i] = (int16_t)lrint(remainder(aim[i] / HALF_TURN, 2) * INT16_MAX);
    }
    write_row(playback, slot, &row);
}

void horde_get_aim(const horde_playback *playback, uint32_t slot, float aim[2]) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    for (int i = 0; i < 2; i++) {
        aim[i] = (float)(row.aim[i] * HALF_TURN / INT16_MAX);
    }
}

void horde_swap_masks(horde_playback *playback, const horde_asset *asset) {
    const horde_tables *tables = playback->tables;
    uint32_t count = tables->streams[HORDE_STREAM_MASK].rows.count, masks[HORDE_MAX_MASKS + 1] = {0};
    for (uint32_t mask = 1; count && mask < tables->asset->info.mask_count; mask++) {
        const char *name = horde_asset_get_name(tables->asset, HORDE_NAME_MASK, mask);
        uint32_t found = horde_asset_find(asset, HORDE_NAME_MASK, name, NULL);
        masks[mask] = found == HORDE_NONE ? 0 : found;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        horde_mask_row row = horde_read_mask_row(tables, slot);
        uint32_t mask = masks[horde_row_mask(&row)];
        /* A later aim uses the mask that was played last. A row of zeros has played none, and takes the first. */
        if (mask && (horde_is_masked(&row) || row.overlay_and_mask || row.start)) {
            set_overlay(&row, horde_row_overlay(&row), mask);
        } else {
            horde_remove_overlay(playback, slot);
            row = (horde_mask_row){0};
        }
        write_row(playback, slot, &row);
    }
}

const char *horde_masks_validate(const horde_playback *playback) {
    uint32_t overlays = 0, owners = 0;
    for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
        horde_mask_row row = horde_read_mask_row(playback->tables, slot);
        uint32_t overlay = horde_row_overlay(&row);
        overlays += playback->identities.items[slot].overlay;
        HORDE_INVARIANT(!horde_is_masked(&row) || horde_row_mask(&row) < playback->tables->asset->info.mask_count);
        if (overlay != HORDE_NONE) {
            owners++;
            HORDE_INVARIANT(horde_slot_alive(playback, slot) && overlay < playback->tables->records.count);
            HORDE_INVARIANT(playback->identities.items[overlay].overlay && !horde_slot_alive(playback, overlay));
            HORDE_INVARIANT(horde_slot_owner(playback, overlay) == slot);
            HORDE_INVARIANT((row.rate != 0) == (playback->ramp_timer_places.items[overlay] != 0));
        }
    }
    HORDE_INVARIANT(overlays == playback->overlay_count && owners == overlays &&
                    overlays <= playback->ramp_timers.capacity);
    for (uint32_t left = playback->free_overlay_count, overlay = playback->free_overlay; left > 0; left--) {
        HORDE_INVARIANT(overlay < playback->tables->records.count && !horde_slot_plays(playback, overlay));
        overlay = (uint32_t)playback->users.items[overlay];
    }
    return horde_timers_validate(&playback->ramp_timers, playback, playback->ramp_timer_places.items,
                                 playback->tables->age);
}
