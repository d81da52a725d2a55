/* Events. Each instance has one timer, for the next marker or end ahead of it, so time passing costs only the events
 * that it brings. A marker fires when the instance arrives on it or passes it, and never when it leaves. */
#include "playback/playback.h"

enum {
    LARGE_QUEUE = 4096
};

#define CLIP_LENGTH (UINT64_C(1) << 32)

/* An instance this near a marker or an end is on it: a millionth of the clip. Durations and steps are rounded floats,
 * and without it, steps that add up to a clip's length would end it a frame late about half of the time. */
#define TOLERANCE 4096

/* Timers always count up, so a clock that runs backwards is negated. This converts in either direction. */
static uint64_t timer_time(const horde_playback *playback, uint32_t track, uint64_t clock) {
    return horde_track_direction(playback, track) > 0 ? clock : 0 - clock;
}

/* Where an instance is in its clip, and what lies ahead of it. Distances are in units of phase. */
typedef struct playhead {
    const horde_clip_marker *markers;
    uint32_t marker_count;
    uint32_t next_marker; /* counted in the order that they are met, from the clip's start or end */
    horde_phase phase;    /* what distances are measured from */
    uint32_t reached;     /* a marker within this distance counts as reached already */
    bool forwards, once;
    uint64_t to_end; /* more than the clip's length if it never ends */
} playhead;

static const horde_clip_marker *marker_at(const playhead *head, uint32_t position) {
    position -= position < head->marker_count ? 0 : head->marker_count;
    return &head->markers[head->forwards ? position : head->marker_count - 1 - position];
}

/* Negative for a marker that is behind. */
static int64_t marker_distance(const playhead *head, uint32_t position) {
    int64_t ahead = (int64_t)marker_at(head, position)->phase - head->phase;
    return (head->forwards ? ahead : -ahead) +
           (position < head->marker_count ? 0 : (int64_t)CLIP_LENGTH * (head->once ? 3 : 1));
}

/* Starts just past the markers that the instance is on or, if `inclusive`, just before them. */
static void set_start(playhead *head, horde_phase phase, bool inclusive) {
    int64_t start = (int64_t)phase + (head->forwards != inclusive ? TOLERANCE : -TOLERANCE);
    if (head->once || inclusive) {
        start = start < 0 ? 0 : start > HORDE_PHASE_END ? HORDE_PHASE_END : start;
    }
    head->phase = (horde_phase)start;
    head->reached = inclusive ? TOLERANCE + (uint32_t)llabs(start - phase) : 0;
}

static bool is_muted(const horde_playback *playback, uint32_t slot, uint32_t kinds) {
    return playback->identities.items[horde_slot_owner(playback, slot)].mute & kinds;
}

/* `inclusive` counts the markers just where the instance is as still to come. */
static void find_playhead(const horde_playback *playback, uint32_t slot, uint64_t clock, bool inclusive,
                          playhead *head) {
    uint32_t track = playback->states.items[slot].track;
    const horde_clip_state *clip = horde_track_state(playback, track);
    int32_t speed = horde_slot_record(playback, slot)->speed;
    *head = (playhead){
        .markers = clip->marker_count ? &playback->markers.items[clip->first_marker] : NULL,
        .marker_count = is_muted(playback, slot, HORDE_MUTE_MARKERS) ? 0 : clip->marker_count,
        .forwards = (speed >= 0) == (horde_track_direction(playback, track) > 0),
        .once = horde_track_once(track),
        .to_end = 2 * CLIP_LENGTH,
    };
    bool still = horde_track_info(playback, track)->duration == 0;
    set_start(head, still ? 0 : horde_phase_at_clock(playback, slot, clock), inclusive);
    if (head->once && speed != 0) {
        head->to_end = still ? head->reached : head->forwards ? HORDE_PHASE_END - head->phase : head->phase;
    }
    for (uint32_t end = head->marker_count; head->next_marker < end;) {
        uint32_t middle = head->next_marker + (end - head->next_marker) / 2;
        if (marker_distance(head, middle) < !inclusive) {
            head->next_marker = middle + 1;
        } else {
            end = middle;
        }
    }
}

/* The least that the clock must move for the instance to move `distance`. */
static uint64_t clock_needed(int32_t speed, uint64_t clock, bool forwards, uint64_t distance) {
    uint64_t fraction = (uint64_t)(int64_t)speed * clock & 0xFFFF;
    uint64_t rate = (uint64_t)(speed < 0 ? -(int64_t)speed : speed);
    return forwards ? ((distance << 16) - fraction + rate - 1) / rate : (((distance - 1) << 16) + fraction) / rate + 1;
}

void horde_schedule(horde_playback *playback, uint32_t slot, uint64_t clock) {
    horde_play_state *state = &playback->states.items[slot];
    horde_timers *timers = horde_track_timers(playback, state->track);
    int32_t speed = horde_slot_record(playback, slot)->speed;
    playhead head;
    find_playhead(playback, slot, clock, state->start_markers, &head);
    uint64_t distance = head.marker_count ? (uint64_t)marker_distance(&head, head.next_marker) : 2 * CLIP_LENGTH;
    distance = head.to_end < distance ? head.to_end : distance;
    distance = distance > head.reached ? distance - head.reached : 0;
    state->already_due = distance == 0;
    state->start_markers = state->start_markers && distance == 0;
    if (state->ended || distance > CLIP_LENGTH || (speed == 0 && distance > 0)) {
        horde_timers_cancel(timers, playback, playback->timer_places.items, slot);
        return;
    }
    uint64_t wait = distance ? clock_needed(speed, clock, head.forwards, distance) : 0;
    horde_timers_set(timers, playback, playback->timer_places.items, slot,
                     timer_time(playback, state->track, clock) + wait);
    playback->needs_update |= head.once && distance == 0;
}

void horde_reschedule_track(horde_playback *playback, uint32_t track) {
    /* The heap is rebuilt in place. After `index` insertions it is `index` long, so the unread timers are safe. */
    horde_timers *timers = horde_track_timers(playback, track);
    uint32_t count = timers->count;
    timers->count = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t slot = timers->items[index].item;
        playback->timer_places.items[slot] = 0;
        horde_schedule(playback, slot, horde_track_clock(playback, track));
    }
}

/* Returns how many of an instance's next `count` events are to be appended. A mask that is fading out fires none. */
static uint64_t admit(horde_playback *playback, uint32_t slot, uint64_t count) {
    uint32_t owner = horde_slot_owner(playback, slot);
    bool silent = owner != slot && horde_read_mask_row(playback->tables, owner).rate < 0;
    return silent ? 0 : horde_admit_events(&playback->events, count);
}

static void append(horde_playback *playback, horde_event entry) {
    HORDE_ASSERT(playback->events.entries.count < playback->events.entries.capacity);
    playback->events.entries.items[playback->events.entries.count++] = entry;
}

static horde_event event_of(const horde_playback *playback, uint32_t slot, const char *marker) {
    uint32_t owner = horde_slot_owner(playback, slot);
    return (horde_event){
        .id = horde_slot_id(playback, owner),
        .user = playback->users.items[owner],
        .marker = marker,
        .clip = horde_track_clip(playback->states.items[slot].track),
        .kind = owner == slot ? (marker ? HORDE_EVENT_MARKER : HORDE_EVENT_ENDED)
                              : (marker ? HORDE_EVENT_MASK_MARKER : HORDE_EVENT_MASK_ENDED),
    };
}

/* What an instance passed in the unit of its clock in which its timer fell due, or all that a loop has passed since. */
typedef struct passage {
    playhead head;
    uint64_t clock;   /* at its end */
    uint64_t markers; /* how many */
    bool ends;
} passage;

static void find_passage(const horde_playback *playback, uint32_t slot, bool to_present, passage *found) {
    const horde_play_state *state = &playback->states.items[slot];
    const playhead *head = &found->head;
    uint32_t track = state->track;
    uint64_t due = horde_track_timers(playback, track)->items[playback->timer_places.items[slot] - 1].due;
    uint64_t clock = to_present ? horde_track_clock(playback, track) : timer_time(playback, track, due);
    uint64_t before = timer_time(playback, track, due - !state->already_due);
    find_playhead(playback, slot, before, state->start_markers, &found->head);
    horde_phase passed = horde_phase_at_clock(playback, slot, clock) - horde_phase_at_clock(playback, slot, before);
    passed = head->forwards ? passed : 0 - passed;
    uint64_t moved = (uint64_t)head->reached + passed, laps = 0;
    if (to_present) {
        double speed = fabs((double)horde_slot_record(playback, slot)->speed) / HORDE_SPEED_ONE;
        laps =
            (uint64_t)(((double)timer_time(playback, track, clock - before) * speed - passed) / HORDE_CLOCK_UNIT + 0.5);
        laps += moved / CLIP_LENGTH;
        moved %= CLIP_LENGTH;
    }
    moved = head->to_end < moved ? head->to_end : moved;
    uint32_t within = 0;
    while (within < head->marker_count && marker_distance(head, head->next_marker + within) <= (int64_t)moved) {
        within++;
    }
    found->clock = clock;
    found->markers = laps * head->marker_count + within;
    found->ends = moved == head->to_end;
}

static void queue_markers(horde_playback *playback, uint32_t slot, const playhead *head, uint64_t passed) {
    uint64_t count = admit(playback, slot, passed);
    /* After 2^31 laps with no poll, times have wrapped, and a flush can meet timers that it did not reserve for. */
    horde_event_queue *queue = &playback->events;
    uint32_t room = queue->entries.capacity - queue->entries.count;
    if (room <= head->marker_count && room < count) {
        queue->waiting -= (uint32_t)(count - room);
        queue->lost += count - room;
        count = room;
    }
    if (count > head->marker_count) {
        append(playback, (horde_event){.kind = HORDE_EVENT_CYCLE, .user = count, .clip = head->marker_count});
        count = head->marker_count;
    }
    for (uint32_t index = 0; index < count; index++) {
        append(playback, event_of(playback, slot, marker_at(head, head->next_marker + index)->name));
    }
}

/* How many seconds ago a one-shot reached `end`. `clock` is a reading of its track's clock from near that time. */
static double seconds_since_end(const horde_playback *playback, uint32_t slot, uint64_t clock, horde_phase end) {
    uint32_t track = playback->states.items[slot].track;
    double left = ((double)end - horde_phase_at_clock(playback, slot, clock)) * HORDE_SPEED_ONE /
                  horde_slot_record(playback, slot)->speed;
    double units = (double)timer_time(playback, track, horde_track_clock(playback, track) - clock) - fabs(left);
    double lengths = fmax(units, 0) / HORDE_CLOCK_UNIT;
    float speed = fabsf(horde_track_state(playback, track)->speed);
    double seconds = speed > 0 ? lengths * horde_track_info(playback, track)->duration / speed : 0;
    return seconds < playback->backlog ? seconds : playback->backlog;
}

/* Needs room for its events, and for its next clip. */
static void fire(horde_playback *playback, uint32_t slot, bool to_present) {
    passage past;
    find_passage(playback, slot, to_present, &past);
    queue_markers(playback, slot, &past.head, past.markers);
    playback->states.items[slot].start_markers = false;
    if (past.ends) {
        if (!is_muted(playback, slot, HORDE_MUTE_ENDS) && admit(playback, slot, 1)) {
            append(playback, event_of(playback, slot, NULL));
        }
        horde_phase end = past.head.forwards ? HORDE_PHASE_END : 0;
        horde_finish_clip(playback, slot, end, seconds_since_end(playback, slot, past.clock, end));
    } else {
        horde_schedule(playback, slot, past.clock);
    }
}

uint64_t horde_track_now(const horde_playback *playback, uint32_t track) {
    return timer_time(playback, track, horde_track_clock(playback, track));
}

bool horde_track_due(const horde_playback *playback, uint32_t track) {
    return horde_timers_due(horde_track_timers(playback, track), horde_track_now(playback, track));
}

horde_status horde_fire_track(horde_playback *playback, uint32_t track, horde_error *error) {
    const horde_timers *timers = horde_track_timers(playback, track);
    /* The next to fire is one of these. */
    for (uint32_t index = 1; index <= HORDE_TIMER_CHILDREN && index < timers->count; index++) {
        uint32_t slot = timers->items[index].item;
        HORDE_PREFETCH(&playback->identities.items[slot]);
        HORDE_PREFETCH(&playback->states.items[slot]);
        HORDE_PREFETCH(&playback->users.items[slot]);
        HORDE_PREFETCH(&horde_slot_record(playback, slot)->phase_offset);
        HORDE_PREFETCH(&horde_slot_record(playback, slot)->speed);
    }
    uint32_t soonest = timers->items[0].item;
    uint64_t room = (uint64_t)playback->events.entries.count + horde_track_state(playback, track)->marker_count + 2;
    if (!HORDE_RESERVE_RAW(playback->memory, playback->events.entries, room) ||
        !horde_reserve_next_clip(playback, soonest)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    fire(playback, soonest, false);
    return HORDE_OK;
}

void horde_skip_due_markers(horde_playback *playback, uint32_t track) {
    while (horde_track_due(playback, track)) {
        horde_schedule(playback, horde_track_timers(playback, track)->items[0].item,
                       horde_track_clock(playback, track));
    }
}

/* After an update, only a loop can be. `slot` may be HORDE_NONE. */
static bool is_due(const horde_playback *playback, uint32_t slot) {
    uint32_t place = slot == HORDE_NONE ? 0 : playback->timer_places.items[slot];
    uint32_t track = place ? playback->states.items[slot].track : 0;
    return place &&
           horde_reached(horde_track_now(playback, track), horde_track_timers(playback, track)->items[place - 1].due);
}

/* The entries that flushing a slot adds to the queue, at most. */
static uint64_t flush_size(const horde_playback *playback, uint32_t slot) {
    if (!is_due(playback, slot)) {
        return 0;
    }
    passage past;
    find_passage(playback, slot, true, &past);
    return past.markers > past.head.marker_count ? past.head.marker_count + 1 : past.markers;
}

/* The same for a timer and those under it in the heap, which are due only if it is. */
/* NOLINTNEXTLINE(misc-no-recursion): at most 15 deep */
static uint64_t heap_flush_size(const horde_playback *playback, const horde_timers *timers, uint32_t index) {
    if (index >= timers->count || !is_due(playback, timers->items[index].item)) {
        return 0;
    }
    uint64_t size = flush_size(playback, timers->items[index].item);
    for (uint32_t child = 1; child <= HORDE_TIMER_CHILDREN; child++) {
        size += heap_flush_size(playback, timers, index * HORDE_TIMER_CHILDREN + child);
    }
    return size;
}

uint64_t horde_clip_flush_size(const horde_playback *playback, uint32_t clip) {
    return heap_flush_size(playback, horde_track_timers(playback, horde_track(clip, false)), 0);
}

void horde_flush_clip(horde_playback *playback, uint32_t clip) {
    uint32_t track = horde_track(clip, false);
    while (horde_track_due(playback, track)) {
        fire(playback, horde_track_timers(playback, track)->items[0].item, true);
    }
}

horde_status horde_flush_clips(horde_playback *playback, uint32_t first, uint32_t end, horde_error *error) {
    HORDE_TRY(horde_playback_update(playback, error));
    uint64_t size = 0;
    for (uint32_t clip = first; clip < end; clip++) {
        size += horde_clip_flush_size(playback, clip);
    }
    if (!horde_reserve_events(playback, size)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t clip = first; clip < end; clip++) {
        horde_flush_clip(playback, clip);
    }
    return HORDE_OK;
}

horde_status horde_flush_instances(horde_playback *playback, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_TRY(horde_playback_update(playback, error));
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = horde_id_slot(ids[i]);
        size += flush_size(playback, slot) + flush_size(playback, horde_slot_overlay(playback, slot));
    }
    if (!horde_reserve_events(playback, size)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t slots[2] = {horde_id_slot(ids[i]), horde_slot_overlay(playback, horde_id_slot(ids[i]))};
        for (int part = 0; part < 2; part++) {
            if (is_due(playback, slots[part])) {
                fire(playback, slots[part], true);
            }
        }
    }
    return HORDE_OK;
}

horde_status horde_poll_events(horde_playback *playback, horde_event *events, size_t capacity, size_t *count,
                               horde_error *error) {
    horde_event_queue *queue = &playback->events;
    /* The update comes first, as it would have after any other call. */
    HORDE_TRY(horde_playback_update(playback, error));
    /* Reserves room for all the events of one timer, so that nothing fails after the caller has been given some. */
    if (!HORDE_RESERVE_RAW(playback->memory, queue->entries, playback->markers.count + 2)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    queue->advances_unpolled = 0;
    *count = horde_take_events(queue, events, capacity);
    /* Loops' markers are made only as they are asked for, so a step of any length needs no memory for them. */
    for (uint32_t clip = 0; clip < playback->clips.count; clip++) {
        while (*count < capacity && horde_track_due(playback, horde_track(clip, false))) {
            HORDE_TRY(horde_fire_track(playback, horde_track(clip, false), error));
            *count += horde_take_events(queue, events + *count, capacity - *count);
        }
    }
    /* Gives back the memory of a burst, such as a whole crowd dying at once. */
    if (!queue->entries.count &&
        queue->entries.capacity > LARGE_QUEUE + playback->markers.count + playback->tables->records.count / 8) {
        HORDE_RELEASE(playback->memory, queue->entries);
    }
    return HORDE_OK;
}
