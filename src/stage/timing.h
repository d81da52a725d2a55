/* Times frames as a game would run them: the CPU works on one while the GPU draws the one before. */
#ifndef HORDE_STAGE_TIMING_H
#define HORDE_STAGE_TIMING_H

#include <horde/horde.h>

typedef struct horde_timing_desc {
    horde_status (*frame)(void *self, horde_error *error); /* updates, culls and draws */
    void (*warmed_up)(void *self);                         /* just before the first timed frame; may be NULL */
    void *self;
    uint32_t frames;
    double seconds; /* above 0: time fewer frames, though at least one, so as to take about this long */
} horde_timing_desc;

/* Means over the timed frames, but for `p99_ms`. */
typedef struct horde_timing {
    uint32_t frames;
    double frame_ms, p99_ms;
    double cpu_ms; /* in `frame` and in handing its commands over, without the wait for the GPU */
    double gpu_ms; /* below 0 where the device has no timer */
} horde_timing;

/* On a steady clock. */
double horde_seconds(void);
horde_status horde_time_frames(const horde_timing_desc *desc, horde_timing *timing, horde_error *error);

#endif
