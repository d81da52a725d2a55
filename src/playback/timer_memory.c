/* Memory for the tracks' timers: reserved before a change, so that the change cannot fail, and freed when idle. */
#include "playback/playback.h"

enum {
    LARGE_QUEUE = 1024 /* smaller ones are not worth shrinking */
};

static uint64_t timers_needed(const horde_playback *playback, uint32_t track) {
    return (uint64_t)horde_track_timers(playback, track)->count +
           horde_track_state(playback, track)->reserved[horde_track_once(track)];
}

void horde_trim_timers(horde_playback *playback) {
    uint64_t total = 0;
    for (uint32_t track = 0; track < 2 * playback->clips.count; track++) {
        uint32_t capacity = horde_track_timers(playback, track)->capacity;
        total += capacity > LARGE_QUEUE ? capacity : 0;
    }
    /* An instance has one timer at most. With half as much room again, a mass change of clip need not allocate. */
    if (total <= (uint64_t)playback->tables->records.capacity * 3 / 2) {
        return;
    }
    for (uint32_t track = 0; track < 2 * playback->clips.count; track++) {
        horde_timers *timers = horde_track_timers(playback, track);
        if (timers->capacity > LARGE_QUEUE) {
            HORDE_SHRINK(playback->memory, *timers, timers_needed(playback, track) * 9 / 8 + 1);
        }
    }
}

bool horde_reserve_timer(horde_playback *playback, uint32_t track) {
    horde_clip_state *clip = horde_track_state(playback, track);
    bool once = horde_track_once(track);
    clip->reserved[once] += once || clip->marker_count > 0; /* a loop with no markers never needs a timer */
    uint64_t wanted = timers_needed(playback, track);
    if (wanted > clip->timers[once].capacity && wanted > LARGE_QUEUE) {
        horde_trim_timers(playback);
    }
    return HORDE_RESERVE_RAW(playback->memory, clip->timers[once], wanted);
}

void horde_end_reserving(horde_playback *playback, uint32_t clip) {
    playback->clips.items[clip].reserved[0] = playback->clips.items[clip].reserved[1] = 0;
}
