/* Times frames as a game would run them: the CPU works on one while the GPU draws the one before. */
#ifndef HORDE_STAGE_TIMING_H
#define HORDE_STAGE_TIMING_H

#include "stage/runner.h"

#include <jansson.h>

/* Times and totals are means for a frame, except `p99_ms`. */
typedef struct horde_measurement {
    uint32_t frames, count, drawn;
    double frame_ms, p99_ms;
    double cpu_ms;             /* updating, culling and submitting, without the wait for the GPU */
    double update_ms, cull_ms; /* parts of cpu_ms */
    double steer_ms;           /* part of update_ms */
    double gpu_ms;             /* below 0 where the device has no timer */
    uint64_t gpu_bytes, upload_bytes, draw_calls, triangles, skinned_vertices;
} horde_measurement;

/* On a monotonic clock. */
double horde_seconds(void);
/* Warms up, and then steps and draws the scene `frames` times. With `seconds` above 0 it stops after about that long,
 * though it times at least one frame. */
horde_status horde_runner_measure(horde_runner *runner, uint32_t frames, double seconds, horde_measurement *measurement,
                                  horde_error *error);
/* Includes the name of the current context's GPU. NULL if out of memory. */
json_t *horde_measurement_json(const horde_measurement *measurement);

#endif
