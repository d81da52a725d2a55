/* Events. An instance has one timer, for the next marker or end on its way, so time passing costs only what it
 * brings. A marker fires when the instance arrives on it or passes it, and never when it leaves. */
#include "crowd/crowd.h"

enum {
    UNPOLLED_ADVANCES = 16,
    UNPOLLED_EVENTS = 1 << 16,
    MAX_EVENTS = 1 << 24,
    LARGE_QUEUE = 4096
};

#define LAP (UINT64_C(1) << 32)

/* An instance this near a marker or an end is on it: a millionth of a lap. Durations and steps are rounded floats, and
 * without it, steps that add up to a clip's length would end it a frame late about half of the time. */
#define NEAR 4096

/* Timers count the way that their clock goes. This turns a clock into such a time, and back. */
static uint64_t directed(const horde_crowd *crowd, uint32_t track, uint64_t clock) {
    return horde_track_direction(crowd, track) > 0 ? clock : 0 - clock;
}

/* An instance's way through its clip, from some share on. */
typedef struct course {
    const horde_cue *cues;
    uint32_t cue_count;
    uint32_t next_cue; /* counted in the order that they are met, from the clip's start or end */
    horde_phase share; /* what distances are measured from */
    uint32_t reached;  /* the distance up to which it is on a marker already */
    bool forwards, once;
    uint64_t to_end; /* more than a lap if it never ends */
} course;

static const horde_cue *cue_on(const course *way, uint32_t position) {
    position %= way->cue_count;
    return &way->cues[way->forwards ? position : way->cue_count - 1 - position];
}

/* Negative for a marker that is behind. */
static int64_t cue_distance(const course *way, uint32_t position) {
    int64_t ahead = (int64_t)cue_on(way, position)->share - way->share;
    return (way->forwards ? ahead : -ahead) + (position < way->cue_count ? 0 : (int64_t)LAP * (way->once ? 3 : 1));
}

/* Measures from the far side of where the instance stands or, if `inclusive`, from the near side. */
static void set_start(course *way, horde_phase share, bool inclusive) {
    int64_t start = (int64_t)share + (way->forwards != inclusive ? NEAR : -NEAR);
    if (way->once || inclusive) {
        start = start < 0 ? 0 : start > HORDE_PHASE_END ? HORDE_PHASE_END : start;
    }
    way->share = (horde_phase)start;
    way->reached = inclusive ? NEAR + (uint32_t)llabs(start - share) : 0;
}

/* `inclusive` counts the markers just where the instance is as still to come. */
static course course_from(const horde_crowd *crowd, uint32_t slot, uint64_t clock, bool inclusive) {
    uint32_t track = crowd->slots.items[slot].track;
    const horde_clip_state *clip = horde_track_state(crowd, track);
    int32_t speed = crowd->records.items[slot].speed;
    course way = {
        .cues = clip->cue_count ? &crowd->cues.items[clip->first_cue] : NULL,
        .cue_count = clip->cue_count,
        .forwards = (speed >= 0) == (horde_track_direction(crowd, track) > 0),
        .once = horde_track_once(track),
        .to_end = 2 * LAP,
    };
    bool still = crowd->info.asset->clips[horde_track_clip(track)].duration == 0;
    set_start(&way, still ? 0 : horde_share_at(crowd, slot, clock), inclusive);
    if (way.once && speed != 0) {
        way.to_end = still ? way.reached : way.forwards ? HORDE_PHASE_END - way.share : way.share;
    }
    for (uint32_t end = way.cue_count; way.next_cue < end;) {
        uint32_t middle = way.next_cue + (end - way.next_cue) / 2;
        if (cue_distance(&way, middle) < !inclusive) {
            way.next_cue = middle + 1;
        } else {
            end = middle;
        }
    }
    return way;
}

/* The least that the clock must move to carry the instance `distance`. */
static uint64_t clock_needed(int32_t speed, uint64_t clock, bool forwards, uint64_t distance) {
    uint64_t fraction = (uint64_t)(int64_t)speed * clock & 0xFFFF;
    uint64_t rate = (uint64_t)(speed < 0 ? -(int64_t)speed : speed);
    return forwards ? ((distance << 16) - fraction + rate - 1) / rate : (((distance - 1) << 16) + fraction) / rate + 1;
}

void horde_schedule(horde_crowd *crowd, uint32_t slot, uint64_t clock) {
    horde_slot *state = &crowd->slots.items[slot];
    horde_timers *timers = horde_track_timers(crowd, state->track);
    int32_t speed = crowd->records.items[slot].speed;
    course way = course_from(crowd, slot, clock, state->announce);
    uint64_t distance = way.cue_count ? (uint64_t)cue_distance(&way, way.next_cue) : 2 * LAP;
    distance = way.to_end < distance ? way.to_end : distance;
    distance = distance > way.reached ? distance - way.reached : 0;
    state->immediate = distance == 0;
    state->announce = state->announce && distance == 0;
    if (state->ended || distance > LAP || (speed == 0 && distance > 0)) {
        horde_timers_cancel(timers, crowd->timer_places.items, slot);
        return;
    }
    uint64_t wait = distance ? clock_needed(speed, clock, way.forwards, distance) : 0;
    horde_timers_set(timers, crowd->timer_places.items, slot, directed(crowd, state->track, clock) + wait);
    crowd->behind |= way.once && distance == 0;
}

void horde_reschedule_track(horde_crowd *crowd, uint32_t track) {
    /* The heap is rebuilt in place: a timer goes in no further up than where the next is read from. */
    horde_timers *timers = horde_track_timers(crowd, track);
    uint32_t count = timers->count;
    timers->count = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t slot = timers->items[index].item;
        crowd->timer_places.items[slot] = 0;
        horde_schedule(crowd, slot, horde_track_clock(crowd, track));
    }
}

static bool queue_full(const horde_crowd *crowd) {
    uint32_t limit = crowd->advances_unpolled > UNPOLLED_ADVANCES ? UNPOLLED_EVENTS : MAX_EVENTS;
    return crowd->events.count - crowd->events_taken >= limit;
}

static void queue_event(horde_crowd *crowd, uint32_t slot, const char *marker) {
    const horde_slot *state = &crowd->slots.items[slot];
    if (queue_full(crowd)) {
        crowd->info.lost_events++;
        return;
    }
    crowd->events.items[crowd->events.count++] = (horde_event){
        .id = horde_slot_id(crowd, slot),
        .user = state->user,
        .marker = marker,
        .clip = horde_track_clip(state->track),
        .kind = marker ? HORDE_EVENT_MARKER : HORDE_EVENT_ENDED,
    };
}

/* Seconds of the crowd's age since a one-shot got to `end`, which it was near when its clock read `clock`. */
static double seconds_since_end(const horde_crowd *crowd, uint32_t slot, uint64_t clock, horde_phase end) {
    uint32_t track = crowd->slots.items[slot].track;
    double left =
        ((double)end - horde_share_at(crowd, slot, clock)) * HORDE_SPEED_ONE / crowd->records.items[slot].speed;
    double units = (double)directed(crowd, track, horde_track_clock(crowd, track) - clock) - fabs(left);
    double laps = fmax(units, 0) / HORDE_CLOCK_UNIT;
    float speed = fabsf(horde_track_state(crowd, track)->speed);
    double seconds = speed > 0 ? laps * crowd->info.asset->clips[horde_track_clip(track)].duration / speed : 0;
    return seconds < crowd->backlog ? seconds : crowd->backlog;
}

static horde_status fire(horde_crowd *crowd, uint32_t slot, horde_error *error) {
    horde_slot *state = &crowd->slots.items[slot];
    uint32_t track = state->track;
    uint64_t room = (uint64_t)crowd->events.count + horde_track_state(crowd, track)->cue_count + 1;
    if (!HORDE_RESERVE(&crowd->memory, crowd->events, room) || !horde_reserve_next_clip(crowd, slot)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    /* All that the clock's last unit carried the instance over fires together. */
    uint64_t due = horde_track_timers(crowd, track)->items[crowd->timer_places.items[slot] - 1].due;
    uint64_t clock = directed(crowd, track, due), before = directed(crowd, track, due - !state->immediate);
    course way = course_from(crowd, slot, before, state->announce);
    horde_phase carried = horde_share_at(crowd, slot, clock) - horde_share_at(crowd, slot, before);
    uint64_t moved = way.reached + (way.forwards ? carried : 0 - carried);
    moved = way.to_end < moved ? way.to_end : moved;
    for (uint32_t position = way.next_cue;
         position < way.next_cue + way.cue_count && cue_distance(&way, position) <= (int64_t)moved; position++) {
        queue_event(crowd, slot, cue_on(&way, position)->name);
    }
    state->announce = false;
    if (moved == way.to_end) {
        queue_event(crowd, slot, NULL);
        horde_phase end = way.forwards ? HORDE_PHASE_END : 0;
        horde_finish_clip(crowd, slot, end, seconds_since_end(crowd, slot, clock, end));
    } else {
        horde_schedule(crowd, slot, clock);
    }
    return HORDE_OK;
}

static uint64_t track_now(const horde_crowd *crowd, uint32_t track) {
    return directed(crowd, track, horde_track_clock(crowd, track));
}

bool horde_track_due(const horde_crowd *crowd, uint32_t track) {
    return horde_timers_due(horde_track_timers(crowd, track), track_now(crowd, track));
}

horde_status horde_fire_track(horde_crowd *crowd, uint32_t track, horde_error *error) {
    return fire(crowd, horde_track_timers(crowd, track)->items[0].item, error);
}

void horde_skip_due_markers(horde_crowd *crowd, uint32_t track) {
    while (horde_track_due(crowd, track)) {
        horde_schedule(crowd, horde_track_timers(crowd, track)->items[0].item, horde_track_clock(crowd, track));
    }
}

static horde_status flush(horde_crowd *crowd, uint32_t slot, horde_error *error) {
    uint32_t track = crowd->slots.items[slot].track;
    const uint32_t *place = &crowd->timer_places.items[slot];
    const horde_timers *timers = horde_track_timers(crowd, track);
    while (*place && horde_reached(track_now(crowd, track), timers->items[*place - 1].due)) {
        if (queue_full(crowd)) {
            crowd->info.lost_events++;
            crowd->slots.items[slot].announce = false;
            horde_schedule(crowd, slot, horde_track_clock(crowd, track));
        } else {
            HORDE_TRY(fire(crowd, slot, error));
        }
    }
    return HORDE_OK;
}

horde_status horde_flush_instances(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_TRY(horde_settle(crowd, error));
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(flush(crowd, horde_id_slot(ids[i]), error));
    }
    return HORDE_OK;
}

horde_status horde_flush_clip(horde_crowd *crowd, uint32_t clip, horde_error *error) {
    HORDE_TRY(horde_settle(crowd, error));
    uint32_t track = horde_track(clip, false);
    while (horde_track_due(crowd, track)) {
        HORDE_TRY(flush(crowd, horde_track_timers(crowd, track)->items[0].item, error));
    }
    return HORDE_OK;
}

static size_t take_events(horde_crowd *crowd, horde_event *events, size_t capacity) {
    uint32_t waiting = crowd->events.count - crowd->events_taken;
    uint32_t taken = waiting < capacity ? waiting : (uint32_t)capacity;
    if (!taken) {
        return 0;
    }
    memcpy(events, &crowd->events.items[crowd->events_taken], taken * sizeof *events);
    crowd->events_taken += taken;
    waiting -= taken;
    if (waiting <= crowd->events_taken) {
        memmove(crowd->events.items, &crowd->events.items[crowd->events_taken], waiting * sizeof *events);
        crowd->events.count = waiting;
        crowd->events_taken = 0;
    }
    return taken;
}

horde_status horde_crowd_poll(horde_crowd *crowd, horde_event *events, size_t capacity, size_t *count,
                              horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(events || !capacity, "the array of events", error);
    crowd->advances_unpolled = 0;
    HORDE_TRY(horde_settle(crowd, error));
    /* Room for all that one timer can bring, so that nothing fails once events have been taken. */
    if (!HORDE_RESERVE(&crowd->memory, crowd->events, crowd->cues.count + 1)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *count = take_events(crowd, events, capacity);
    /* Loops' markers are made only as they are asked for, so a step of any length needs no memory for them. */
    for (uint32_t clip = 0; clip < crowd->clips.count; clip++) {
        while (*count < capacity && horde_track_due(crowd, horde_track(clip, false))) {
            HORDE_TRY(horde_fire_track(crowd, horde_track(clip, false), error));
            *count += take_events(crowd, events + *count, capacity - *count);
        }
    }
    /* Or a crowd that once died all together would keep room for that for ever. */
    if (!crowd->events.count && crowd->events.capacity > LARGE_QUEUE + crowd->cues.count + crowd->records.count / 8) {
        HORDE_RELEASE(&crowd->memory, crowd->events);
    }
    return HORDE_OK;
}
