/* Playback: which instances exist, what each plays, the clocks, fades and events. It writes the GPU's tables.
 * Nothing here checks a caller's arguments, and a function that returns nothing needs its memory reserved first. */
#ifndef HORDE_PLAYBACK_PLAYBACK_H
#define HORDE_PLAYBACK_PLAYBACK_H

#include "base/debug.h"
#include "base/error.h"
#include "playback/attachments.h"
#include "playback/timers.h"
#include "tables/looks.h"
#include "tables/motion.h"

/* An id is a generation above a slot. */
enum {
    HORDE_SLOT_BITS = 28,
    HORDE_GENERATION_BITS = 25,
    HORDE_LAST_GENERATION = (1 << HORDE_GENERATION_BITS) - 1,
    HORDE_TRACK_MASK = (1 << 28) - 1 /* of horde_play_state.track */
};

/* Clocks are compared by their difference, so one step must not be much longer than this, in seconds or clip lengths.
 */
#define HORDE_MAX_BACKLOG 536870912.0

/* Well inside the nine hours after which the shaders' ticks wrap. */
#define HORDE_MAX_FADE_SECONDS 3600.0F

typedef struct horde_identity {
    unsigned generation : HORDE_GENERATION_BITS;
    unsigned alive : 1;
    unsigned overlay : 1; /* not an instance, but what one plays with a mask; see masks.c */
    unsigned mute : 2;    /* HORDE_MUTE_ bits; an overlay goes by its instance's */
    unsigned listed : 1;  /* scratch, for finding an id that a call lists twice */
} horde_identity;

typedef struct horde_play_state {
    unsigned track : 28;
    unsigned chained : 1;       /* goes on to `next_clip` at its end */
    unsigned ended : 1;         /* a one-shot that holds its last pose; its record's speed is 0 */
    unsigned already_due : 1;   /* its timer was due when it was set, so no time passes before it fires */
    unsigned start_markers : 1; /* markers at the very phase where it started have yet to fire */
    float speed;
    uint32_t next_clip; /* HORDE_NONE for HORDE_MODE_RELEASE */
    float next_fade;
} horde_play_state;

typedef struct horde_clip_marker {
    uint32_t clip;
    horde_phase phase;
    uint32_t order; /* among markers at the same phase */
    bool baked, muted;
    const char *name;
} horde_clip_marker;

typedef struct horde_clip_state {
    uint64_t clock;       /* the one-shots' track */
    uint64_t loop_offset; /* the loops' track is `clock` plus this */
    double remainder;     /* of `clock`, lost in rounding */
    float last_step;
    float speed;
    int sign;                            /* of the last speed that was not 0 */
    uint32_t first_marker, marker_count; /* of those that are not muted */
    /* For loops and for one-shots: when each instance reaches its next marker or its end. */
    horde_timers timers[2];
    uint32_t reserved[2]; /* timers that the call under way is about to set */
} horde_clip_state;

typedef HORDE_ARRAY(horde_clip_state) horde_clip_states;
typedef HORDE_ARRAY(horde_clip_marker) horde_clip_markers;
typedef HORDE_ARRAY(char) horde_text;

/* An entry of this kind is no event. It stands for `user` of them, of which `id` have been taken, that go round and
 * round the next `clip` entries. So a loop's markers take no more room after a long step than after one lap. */
#define HORDE_EVENT_CYCLE ((horde_event_kind)0)

enum {
    HORDE_MAX_EVENTS = 1 << 24
};

typedef struct horde_event_queue {
    HORDE_ARRAY(horde_event) entries;
    uint32_t first;   /* the entries before this one have been taken */
    uint32_t waiting; /* events */
    uint32_t advances_unpolled;
    uint64_t lost;
} horde_event_queue;

typedef struct horde_playback {
    horde_memory *memory;
    horde_tables *tables;

    double seconds;   /* the crowd's clock, as callers see it */
    double remainder; /* of the tables' `now` and `age`, lost in rounding */
    float speed;
    int sign;                          /* of the last speed that was not 0 */
    bool needs_update;                 /* a timer may be due */
    bool clocks_stale;                 /* the table of clocks is behind `clips` */
    double backlog;                    /* the seconds of the step that the next update is for */
    uint64_t updated_now, updated_age; /* the tables' times at the last update */
    uint32_t firing_clip; /* where an update that ran out of memory goes on, so that events keep their order */

    /* By slot. */
    HORDE_ARRAY(horde_identity) identities;
    HORDE_ARRAY(uint64_t)
    users; /* the caller's value; in an overlay, its instance's slot; in a free slot, the next free slot */
    HORDE_ARRAY(horde_play_state) states;
    horde_words timer_places;
    uint32_t free_slot, free_slot_count;
    uint32_t first_generation; /* of a new slot: the highest of any that was cut off */

    /* By fade. */
    horde_words fade_owners; /* a slot; in a free fade, the next free fade */
    horde_words fade_timer_places;
    horde_timers fade_timers;
    uint32_t free_fade;

    /* For masks. */
    horde_timers ramp_timers;      /* has room for every overlay */
    horde_words ramp_timer_places; /* by slot, as far as the last overlay */
    uint32_t overlay_count, free_overlay, free_overlay_count;

    horde_clip_states clips;
    horde_clip_markers markers; /* sorted by clip; then the muted ones last; then by phase */
    HORDE_ARRAY(horde_text) marker_names;
    horde_event_queue events;

    horde_attachments attachments;
} horde_playback;

static inline uint32_t horde_id_slot(horde_id id) {
    return (uint32_t)id & ((1U << HORDE_SLOT_BITS) - 1);
}

static inline horde_id horde_slot_id(const horde_playback *playback, uint32_t slot) {
    return (horde_id)playback->identities.items[slot].generation << HORDE_SLOT_BITS | slot;
}

static inline bool horde_slot_alive(const horde_playback *playback, uint32_t slot) {
    return slot < playback->tables->records.count && playback->identities.items[slot].alive;
}

/* True of instances and of their overlays. */
static inline bool horde_slot_plays(const horde_playback *playback, uint32_t slot) {
    return playback->identities.items[slot].alive || playback->identities.items[slot].overlay;
}

/* Whether a trim must keep it. The ids of a much-used slot would take those of all later slots with them. */
static inline bool horde_slot_stays(const horde_playback *playback, uint32_t slot) {
    return horde_slot_plays(playback, slot) ||
           playback->identities.items[slot].generation >> (HORDE_GENERATION_BITS - 1);
}

/* An overlay's instance, or the slot itself. */
static inline uint32_t horde_slot_owner(const horde_playback *playback, uint32_t slot) {
    return playback->identities.items[slot].overlay ? (uint32_t)playback->users.items[slot] : slot;
}

/* HORDE_NONE unless the instance plays with a mask. */
static inline uint32_t horde_slot_overlay(const horde_playback *playback, uint32_t slot) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    return horde_row_overlay(&row);
}

static inline horde_record *horde_slot_record(const horde_playback *playback, uint32_t slot) {
    return &playback->tables->records.items[slot];
}

/* NULL unless the instance is attached. */
static inline horde_link *horde_slot_link(const horde_playback *playback, uint32_t slot) {
    const horde_attachments *own = &playback->attachments;
    return slot < own->links.count && own->links.items[slot].parent.playback ? &own->links.items[slot] : NULL;
}

/* The layers that the caller gave an instance. Its row has none while an ancestor is hidden. */
static inline uint32_t horde_own_layers(const horde_playback *playback, uint32_t slot) {
    const horde_link *link = horde_slot_link(playback, slot);
    return link && link->hidden ? link->layers : horde_slot_layers(playback->tables, slot);
}

static inline const horde_clip *horde_track_info(const horde_playback *playback, uint32_t track) {
    return &playback->tables->asset->clips[horde_track_clip(track)];
}

static inline horde_clip_state *horde_track_state(const horde_playback *playback, uint32_t track) {
    return &playback->clips.items[horde_track_clip(track)];
}

static inline horde_timers *horde_track_timers(const horde_playback *playback, uint32_t track) {
    return &horde_track_state(playback, track)->timers[horde_track_once(track)];
}

static inline uint64_t horde_track_clock(const horde_playback *playback, uint32_t track) {
    const horde_clip_state *clip = horde_track_state(playback, track);
    return horde_track_once(track) ? clip->clock : clip->clock + clip->loop_offset;
}

/* 1 or -1: the way that the track's clock runs, or ran before it was paused. */
static inline int horde_track_direction(const horde_playback *playback, uint32_t track) {
    return playback->sign * horde_track_state(playback, track)->sign;
}

/* The phase that an instance shows when its track's clock reads `clock`. */
static inline horde_phase horde_phase_at_clock(const horde_playback *playback, uint32_t slot, uint64_t clock) {
    const horde_record *record = horde_slot_record(playback, slot);
    return record->phase_offset + horde_scaled_clock(record->speed, clock);
}

static inline horde_phase horde_current_phase(const horde_playback *playback, uint32_t slot) {
    return horde_phase_at_clock(playback, slot, horde_track_clock(playback, playback->states.items[slot].track));
}

/* From a fraction of the clip. A loop wraps it, and a one-shot clamps it. */
static inline horde_phase horde_phase_from(double fraction, bool once) {
    return horde_phase_at(once ? fraction : fraction - floor(fraction), 1);
}

static inline int32_t horde_fixed_speed(float speed) {
    return (int32_t)lrint((double)speed * HORDE_SPEED_ONE);
}

/* ---- instances.c ---- */

bool horde_reserve_slots(horde_playback *playback, uint64_t slots);
/* Returns the slot of a new instance with a zeroed record. horde_start_clip must follow. */
uint32_t horde_add_instance(horde_playback *playback, uint64_t user);
void horde_remove_instance(horde_playback *playback, uint32_t slot);
/* Adds a dead slot after the last, and returns it. */
uint32_t horde_append_slot(horde_playback *playback);
/* Makes a dead slot the next that an instance takes. */
void horde_free_slot(horde_playback *playback, uint32_t slot);
void horde_playback_release(horde_playback *playback);

/* ---- trim.c ---- */

/* Drops the free slots after the last that stays. */
void horde_cut_free_slots(horde_playback *playback);
/* Gives back all spare memory, but for room for `slots`. */
void horde_shrink_playback(horde_playback *playback, uint32_t slots);
/* Gives back the memory of a burst of fades that is over. */
void horde_trim_fades(horde_playback *playback);

/* ---- clocks.c ---- */

/* `step` is in seconds, already multiplied by the crowd's speed. It moves the clocks and nothing else. */
void horde_advance_clocks(horde_playback *playback, double step);
/* How many of its lengths a clip's clock moves in `seconds`, less whole cycles that would change no pose. */
double horde_clip_lengths_in(const horde_playback *playback, uint32_t clip, double seconds);
/* Sets the speed of one clip's clock or, with HORDE_NONE, of the crowd's. */
horde_status horde_set_clock_speed(horde_playback *playback, uint32_t clip, float speed, horde_error *error);
horde_status horde_set_loop_time(horde_playback *playback, uint32_t clip, double seconds, horde_error *error);
void horde_write_clocks(horde_playback *playback);

/* ---- update.c ---- */

horde_status horde_run_due_work(horde_playback *playback, horde_error *error);

/* Updates, unless that would give the same result after the step too. So nothing depends on how often it is asked for.
 */
horde_status horde_update_before_step(horde_playback *playback, double step, horde_error *error);

/* Does the work that time has made due. Whatever reads or changes an instance calls this first. */
static inline horde_status horde_playback_update(horde_playback *playback, horde_error *error) {
    return playback->needs_update ? horde_run_due_work(playback, error) : HORDE_OK;
}

/* The same for each crowd that its instances may hang on too. Whatever reads an instance's place calls this first. */
static inline horde_status horde_update_with_parents(horde_playback *playback, horde_error *error) {
    return playback->attachments.count ? horde_update_relatives(playback, error)
                                       : horde_playback_update(playback, error);
}

/* Call after a change that may have put a one-shot at its end, which must finish before time moves on. Without memory
 * the change still stands, and the next update tries again. */
static inline void horde_playback_try_update(horde_playback *playback) {
    (void)horde_playback_update(playback, NULL);
}

/* ---- clips.c ---- */

uint32_t horde_track_for(const horde_playback *playback, uint32_t clip, horde_mode mode);
/* Starts a clip as if `late` seconds ago. If it is to fade in, start the fade first. */
void horde_start_clip(horde_playback *playback, uint32_t slot, const horde_play_desc *desc, double late);
/* Goes on with the current clip from `phase`, at the instance's speed. */
void horde_resume_clip(horde_playback *playback, uint32_t slot, horde_phase phase);
/* Points the record, or its fade, at the instance's track, and marks it as changed. */
void horde_write_track(horde_playback *playback, uint32_t slot);
/* Reserves what horde_finish_clip needs to start the instance's next clip. */
bool horde_reserve_next_clip(horde_playback *playback, uint32_t slot);
/* For a one-shot that reached `end`, `late` seconds ago: holds it there, or starts its next clip. */
void horde_finish_clip(horde_playback *playback, uint32_t slot, horde_phase end, double late);

/* ---- fades.c ---- */

bool horde_reserve_fades(horde_playback *playback, size_t more);
/* Makes all that the instance shows the outgoing side of a fade that began `late` seconds ago. */
void horde_start_fade(horde_playback *playback, uint32_t slot, float seconds, double late);
/* Gives the instance this fade, which ends at the age `due`, in place of any that it has. */
void horde_set_fade(horde_playback *playback, uint32_t slot, const horde_fade *fade, uint64_t due);
void horde_stop_fade(horde_playback *playback, uint32_t slot);
void horde_stop_finished_fades(horde_playback *playback);
void horde_set_fade_speed(horde_playback *playback, uint32_t slot, int32_t speed);
/* The weight of the incoming clip at the crowd's `age`: 1 without a fade. */
float horde_fade_weight(const horde_playback *playback, uint32_t slot, uint64_t age);

/* ---- masks.c ---- */

/* Makes room for aims, and for `more` instances that have no overlay to play with a mask. */
bool horde_reserve_masks(horde_playback *playback, size_t more);
/* Needs a timer and a fade reserved too. In all of these, `slot` is the instance's. */
void horde_play_masked(horde_playback *playback, uint32_t slot, const horde_play_desc *desc);
/* Fades the overlay out, if there is one, as if from `late` seconds ago. An update removes it afterwards. */
void horde_release_mask(horde_playback *playback, uint32_t slot, float seconds, double late);
void horde_remove_overlay(horde_playback *playback, uint32_t slot);
void horde_finish_ramps(horde_playback *playback);
/* At the crowd's `age`; 0 without an overlay. */
float horde_overlay_weight(const horde_playback *playback, const horde_mask_row *row, uint64_t age);
void horde_set_aim(horde_playback *playback, uint32_t slot, const float aim[2]);
void horde_get_aim(const horde_playback *playback, uint32_t slot, float aim[2]);
/* Before the asset is swapped: finds each mask by name in the new one, or else drops the overlay and the aim. */
void horde_swap_masks(horde_playback *playback, const horde_asset *asset);
const char *horde_masks_validate(const horde_playback *playback);

/* ---- timer_memory.c ---- */

/* Reserves one more timer on a track, so that the change that follows cannot fail for lack of memory. */
bool horde_reserve_timer(horde_playback *playback, uint32_t track);
/* Call for each clip once all of a change's timers are reserved. The memory stays. */
void horde_end_reserving(horde_playback *playback, uint32_t clip);
/* Shrinks the queues that instances have left, or each clip would keep room for the whole crowd. */
void horde_trim_timers(horde_playback *playback);

/* ---- events.c ---- */

/* Sets the instance's timer for its first marker or end after `clock`. */
void horde_schedule(horde_playback *playback, uint32_t slot, uint64_t clock);
/* Sets every timer of a track again, after its clock was reversed or set back. */
void horde_reschedule_track(horde_playback *playback, uint32_t track);
/* The time that the track's timers are compared with. */
uint64_t horde_track_now(const horde_playback *playback, uint32_t track);
/* After a clock was set forwards: moves the timers that it passed on to their next markers, and fires none. */
void horde_skip_due_markers(horde_playback *playback, uint32_t track);
bool horde_track_due(const horde_playback *playback, uint32_t track);
/* Fires the soonest timer of a track. */
horde_status horde_fire_track(horde_playback *playback, uint32_t track, horde_error *error);
/* A loop's markers are not queued until a poll. These two update, and then queue them at once, because a change that
 * is about to be made would lose them. That changes the order of events, so it comes after all else that can fail. */
horde_status horde_flush_instances(horde_playback *playback, const horde_id *ids, size_t count, horde_error *error);
horde_status horde_flush_clips(horde_playback *playback, uint32_t first, uint32_t end, horde_error *error);
/* The same in two halves, after an update: the entries to reserve in the queue, and the work. */
uint64_t horde_clip_flush_size(const horde_playback *playback, uint32_t clip);
void horde_flush_clip(horde_playback *playback, uint32_t clip);
horde_status horde_poll_events(horde_playback *playback, horde_event *events, size_t capacity, size_t *count,
                               horde_error *error);

/* ---- event_queue.c ---- */

bool horde_reserve_events(horde_playback *playback, uint64_t entries);
/* Returns how many of `count` new events there is room for. The caller appends those, and the rest are lost. */
uint64_t horde_admit_events(horde_event_queue *queue, uint64_t count);
size_t horde_take_events(horde_event_queue *queue, horde_event *events, size_t capacity);

/* ---- markers.c ---- */

/* A copy that lives as long as the crowd, since events point at it; NULL without memory. */
const char *horde_intern_name(horde_playback *playback, const char *name);
/* A NULL name is all of them. */
horde_status horde_mute_markers(horde_playback *playback, const char *name, bool muted, horde_error *error);
/* Appends a marker, with a copy of its name. If `markers` is the playback's own, horde_sort_markers must follow. */
bool horde_append_marker(horde_playback *playback, horde_clip_markers *markers, horde_clip_marker marker);
int horde_compare_markers(const void *left, const void *right);
void horde_sort_markers(horde_playback *playback);
horde_status horde_add_marker(horde_playback *playback, uint32_t clip, horde_phase phase, const char *name,
                              horde_error *error);

/* ---- swap.c ---- */

/* Moves every instance to the clip of the same name in another asset. Also sets a new playback's first asset. */
horde_status horde_swap_asset(horde_playback *playback, const horde_asset *asset, horde_error *error);
void horde_release_clips(horde_memory *memory, horde_clip_states *clips);

/* ---- pose.c ---- */

/* The frames that an instance shows, weighted as the shaders weight them. */
horde_blend horde_instance_blend(const horde_playback *playback, uint32_t slot);
/* From a socket's space to the asset's. */
horde_affine horde_instance_socket(const horde_playback *playback, uint32_t slot, uint32_t socket);

/* ---- place.c ---- */

/* From an attached instance's space to its socket's. */
horde_affine horde_link_matrix(const horde_link *link);
/* From the asset's space to the world. */
horde_affine horde_instance_matrix(const horde_playback *playback, uint32_t slot);
/* The same, but for shear. */
horde_transform horde_instance_transform(const horde_playback *playback, uint32_t slot);
/* The ancestor that is attached to nothing. */
horde_node horde_link_root(const horde_link *link);
void horde_attached_position(const horde_playback *playback, uint32_t slot, float position[3]);

static inline void horde_instance_position(const horde_playback *playback, uint32_t slot, float position[3]) {
    if (horde_slot_link(playback, slot)) {
        horde_attached_position(playback, slot, position);
    } else {
        horde_slot_position(playback->tables, slot, position);
    }
}

/* ---- validate.c ---- */

const char *horde_playback_validate(const horde_playback *playback);

#endif
