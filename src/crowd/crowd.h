/* A crowd's state, and what its parts ask of one another. */
#ifndef HORDE_CROWD_CROWD_H
#define HORDE_CROWD_CROWD_H

#include "asset/asset.h"
#include "base/error.h"
#include "base/vector.h"
#include "crowd/grid.h"
#include "crowd/prefetch.h"
#include "crowd/records.h"
#include "crowd/timers.h"

enum {
    HORDE_SLOT_BITS = 28,
    HORDE_GENERATION_BITS = 25
};

/* The part of an instance that the GPU never sees. */
typedef struct horde_slot {
    uint64_t user;
    unsigned generation : HORDE_GENERATION_BITS;
    unsigned alive : 1;
    unsigned chained : 1;   /* goes on to `next_clip` */
    unsigned ended : 1;     /* holding: its record's speed is 0 */
    unsigned immediate : 1; /* its timer was due when it was set, so nothing is crossed on the way there */
    unsigned announce : 1;  /* the markers just where it started have yet to fire */
    unsigned listed : 1;    /* met already in the bulk call under way */
    uint32_t place;         /* alive: its entry in the grid's blocks. Else the next free slot. */
    uint32_t track;
    float speed;
    uint32_t next_clip;
    float next_fade;
} horde_slot;

typedef struct horde_cue {
    uint32_t clip;
    horde_phase share;
    uint32_t order; /* of markers at the same time */
    bool baked;
    const char *name;
} horde_cue;

typedef struct horde_clip_state {
    uint64_t travel; /* what one-shots follow */
    uint64_t offset; /* loops follow travel + offset */
    double carry;    /* of `travel`, lost in rounding */
    float last_step;
    float speed;
    int sign; /* of the last speed that was not 0 */
    uint32_t first_cue, cue_count;
    /* For loops and for one-shots: each instance's next marker or end, on the clock times its direction. */
    horde_timers timers[2];
    uint32_t promised[2]; /* timers that the bulk call under way will set */
} horde_clip_state;

/* Which rows of a table changed: a bit each, none below word `first` or from word `end` on. */
typedef struct horde_changes {
    HORDE_ARRAY(uint64_t) bits;
    uint32_t first, end;
    uint32_t version;
} horde_changes;

typedef HORDE_ARRAY(horde_clip_state) horde_clip_states;
typedef HORDE_ARRAY(horde_cue) horde_cues;
typedef HORDE_ARRAY(char) horde_text;

struct horde_crowd {
    horde_memory memory;
    horde_crowd_info info;

    uint64_t now;    /* signed time, which velocities follow */
    uint64_t age;    /* time that only grows, which fades follow */
    double carry;    /* of both, lost in rounding */
    float last_step; /* seconds */
    int sign;        /* of the last speed that was not 0 */
    bool behind;     /* something may have come due */
    double backlog;  /* laps or seconds since it was settled, whichever is more */
    uint64_t settled_now, settled_age;
    double sweep; /* the next slot whose stamp to check */

    HORDE_ARRAY(horde_record) records; /* its count is that of the slots ever used */
    HORDE_ARRAY(horde_slot) slots;
    horde_words timer_places;
    uint32_t free_slot, free_slot_count;
    uint32_t roster_version; /* changes when an instance comes, goes or is mirrored */

    HORDE_ARRAY(horde_fade) fades;
    horde_words fade_owners; /* a slot, or the next free fade */
    horde_words fade_timer_places;
    horde_timers fade_timers;
    uint32_t free_fade;

    horde_clip_states clips;
    HORDE_ARRAY(horde_clock) clocks;
    bool clocks_stale, clocks_changed;
    uint32_t clocks_version;
    horde_changes record_changes, fade_changes, group_changes;

    horde_cues cues; /* by clip, then time */
    HORDE_ARRAY(horde_text) names;
    HORDE_ARRAY(horde_event) events;
    uint32_t events_taken, advances_unpolled;

    horde_grid grid;
    HORDE_ARRAY(float) posed; /* room for picking */
    uint32_t views_made;
};

static inline const void *horde_element(const void *base, size_t index, size_t stride) {
    return (const char *)base + index * stride;
}

static inline uint32_t horde_id_slot(horde_id id) {
    return (uint32_t)id & ((1U << HORDE_SLOT_BITS) - 1);
}

static inline horde_id horde_slot_id(const horde_crowd *crowd, uint32_t slot) {
    return (horde_id)crowd->slots.items[slot].generation << HORDE_SLOT_BITS | slot;
}

static inline horde_clip_state *horde_track_state(const horde_crowd *crowd, uint32_t track) {
    return &crowd->clips.items[horde_track_clip(track)];
}

static inline horde_timers *horde_track_timers(const horde_crowd *crowd, uint32_t track) {
    return &horde_track_state(crowd, track)->timers[horde_track_once(track)];
}

static inline uint64_t horde_track_clock(const horde_crowd *crowd, uint32_t track) {
    const horde_clip_state *clip = horde_track_state(crowd, track);
    return horde_track_once(track) ? clip->travel : clip->travel + clip->offset;
}

/* 1 or -1: the way that the track's clock goes, or went before it was paused. */
static inline int horde_track_direction(const horde_crowd *crowd, uint32_t track) {
    return crowd->sign * horde_track_state(crowd, track)->sign;
}

static inline horde_phase horde_share_at(const horde_crowd *crowd, uint32_t slot, uint64_t clock) {
    const horde_record *record = &crowd->records.items[slot];
    return record->phase + horde_carried(record->speed, clock);
}

static inline horde_phase horde_share_now(const horde_crowd *crowd, uint32_t slot) {
    return horde_share_at(crowd, slot, horde_track_clock(crowd, crowd->slots.items[slot].track));
}

/* NULL unless the instance is fading. */
static inline horde_fade *horde_record_fade(const horde_crowd *crowd, const horde_record *record) {
    uint32_t word = record->source_and_flags;
    return word & HORDE_RECORD_FADING ? &crowd->fades.items[word >> HORDE_RECORD_FLAG_BITS] : NULL;
}

static inline float horde_record_scale(const horde_record *record) {
    float scale = fabsf(record->scale_x);
    if (record->source_and_flags & HORDE_RECORD_STYLED) {
        scale = horde_max(scale, horde_max(fabsf(record->scale_y), fabsf(record->scale_z)));
    }
    return scale;
}

/* Of the sphere about the instance's position that holds every clip it is showing, before its scale. */
static inline float horde_record_radius(const horde_crowd *crowd, const horde_record *record) {
    const horde_clip *clips = crowd->info.asset->clips;
    const horde_fade *fade = horde_record_fade(crowd, record);
    if (!fade) {
        return clips[horde_track_clip(record->source_and_flags >> HORDE_RECORD_FLAG_BITS)].radius;
    }
    return horde_max(clips[horde_track_clip(fade->track)].radius,
                     horde_max(clips[horde_track_clip(fade->layers[0].track)].radius,
                               clips[horde_track_clip(fade->layers[1].track)].radius));
}

/* How far anything in the cell can have walked from its `positions`. */
static inline float horde_cell_drift(const horde_crowd *crowd, const horde_cell *cell) {
    /* Positions move in whole ticks, so they can be one ahead of the age. */
    float seconds = (float)(int64_t)(crowd->age - cell->drift_age) / (float)HORDE_CLOCK_UNIT + HORDE_TICK_SECONDS;
    return cell->drift + cell->speed * seconds;
}

/* Holds the position of each instance now, and `margin` around it. */
static inline horde_bounds horde_cell_bounds(const horde_crowd *crowd, const horde_cell *cell, float margin) {
    const float *min = cell->positions.min, *max = cell->positions.max;
    margin += horde_cell_drift(crowd, cell);
    return (horde_bounds){{min[0] - margin, min[1] - margin, min[2] - margin},
                          {max[0] + margin, max[1] + margin, max[2] + margin}};
}

/* Starts the cell's records on their way into the cache, all at once. */
HORDE_PREFETCHER void horde_cell_prefetch(const horde_crowd *crowd, const horde_cell *cell) {
    const horde_grid *grid = &crowd->grid;
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        horde_prefetch_span(&grid->blocks.items[chain.block], sizeof(horde_block));
    }
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            HORDE_PREFETCH(&crowd->records.items[grid->blocks.items[chain.block].slots[lane]]);
        }
    }
}

/* ---- instances.c ---- */

horde_status horde_check_ids(const horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error);
horde_status horde_check_clip(const horde_crowd *crowd, uint32_t clip, horde_error *error);
horde_status horde_reserve_slots(horde_crowd *crowd, uint64_t capacity, horde_error *error);

/* ---- properties.c ---- */

horde_status horde_check_speed(float speed, horde_error *error);
horde_status horde_check_spawn(const horde_spawn_desc *desc, horde_error *error);
void horde_place_spawn(horde_crowd *crowd, uint32_t slot, const horde_spawn_desc *desc);

/* ---- tables.c ---- */

void horde_mark_changed(horde_changes *changes, uint32_t row);
void horde_forget_changes(horde_changes *changes);
/* Works out the record's flags again, and queues it for upload. */
void horde_record_changed(horde_crowd *crowd, uint32_t slot);
void horde_write_clocks(horde_crowd *crowd);

/* ---- clocks.c ---- */

/* The laps that a clip's clock makes in `seconds` of the crowd's, less whole cycles that change no pose. */
double horde_laps_in(const horde_crowd *crowd, uint32_t clip, double seconds);

/* ---- settle.c ---- */

horde_status horde_catch_up(horde_crowd *crowd, horde_error *error);

/* Does what came due since the last call. Everything that reads or changes an instance calls it first. */
static inline horde_status horde_settle(horde_crowd *crowd, horde_error *error) {
    return crowd->behind ? horde_catch_up(crowd, error) : HORDE_OK;
}

/* After a change, which may have left a one-shot at its end: it must finish before time moves on. Without memory the
 * change still stands, and the next call tries again. */
static inline void horde_settle_if_possible(horde_crowd *crowd) {
    (void)horde_settle(crowd, NULL);
}

/* ---- playback.c ---- */

/* Checks the plays, and makes room for their timers, so that starting them cannot fail. */
horde_status horde_prepare_plays(horde_crowd *crowd, const horde_play_desc *descs, size_t count, size_t stride,
                                 horde_error *error);
/* Starts a clip, as if `late` seconds ago. Any fade is the caller's to start first. */
void horde_start_clip(horde_crowd *crowd, uint32_t slot, const horde_play_desc *desc, double late);
/* Carries on from `share`, at the instance's speed. */
void horde_resume(horde_crowd *crowd, uint32_t slot, horde_phase share);
/* Holds a one-shot that reached its end `late` seconds ago, or goes on to its next clip. */
void horde_finish_clip(horde_crowd *crowd, uint32_t slot, horde_phase end, double late);
bool horde_reserve_next_clip(horde_crowd *crowd, uint32_t slot);
int32_t horde_fixed_speed(float speed);
horde_phase horde_share_of_phase(double phase, bool once);

/* ---- fades.c ---- */

bool horde_reserve_fades(horde_crowd *crowd, size_t more);
/* Turns all that the instance shows into the outgoing side of a fade that began `late` seconds ago. */
void horde_start_fade(horde_crowd *crowd, uint32_t slot, float seconds, double late);
void horde_stop_fade(horde_crowd *crowd, uint32_t slot);
void horde_stop_finished_fades(horde_crowd *crowd);
void horde_set_fade_speed(horde_crowd *crowd, uint32_t slot, int32_t speed);
/* The weight of the incoming clip: 1 without a fade. */
float horde_fade_weight(const horde_crowd *crowd, uint32_t slot, uint64_t age);

/* ---- timer_room.c ---- */

/* Makes room for one more timer on a track than has been promised since its clip's promises were forgotten. */
bool horde_promise_timer(horde_crowd *crowd, uint32_t track);
void horde_forget_promises(horde_crowd *crowd, uint32_t clip);
/* Or a crowd that went from clip to clip would keep a heap of its whole size for each. */
void horde_trim_heaps(horde_crowd *crowd);

/* ---- events.c ---- */

/* Sets the instance's timer for its first marker or end after `clock`. Its track's heap must have room. */
void horde_schedule(horde_crowd *crowd, uint32_t slot, uint64_t clock);
bool horde_track_due(const horde_crowd *crowd, uint32_t track);
/* Fires the soonest timer of a track. */
horde_status horde_fire_track(horde_crowd *crowd, uint32_t track, horde_error *error);
/* Loops' markers wait for a poll. These queue them sooner, before a change would lose them. */
horde_status horde_flush_instances(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error);
horde_status horde_flush_clip(horde_crowd *crowd, uint32_t clip, horde_error *error);
/* After a loops' clock was set further along its way: looks only at the instances that it took past a marker. */
void horde_skip_due_markers(horde_crowd *crowd, uint32_t track);
/* After a track's clock was set back or turned round. */
void horde_reschedule_track(horde_crowd *crowd, uint32_t track);

/* ---- markers.c ---- */

/* Appends a marker, with a copy of its name; horde_index_cues must follow. */
bool horde_append_cue(horde_crowd *crowd, horde_cues *cues, horde_cue cue);
void horde_index_cues(horde_crowd *crowd);

/* ---- pose.c ---- */

horde_blend horde_instance_blend(const horde_crowd *crowd, uint32_t slot);
horde_affine horde_instance_matrix(const horde_crowd *crowd, uint32_t slot);
void horde_transform_points(const horde_affine *matrix, float *points, uint32_t count);

#endif
