/* A way of showing a scene, and what it costs. */
#ifndef HORDE_STAGE_PLAYER_H
#define HORDE_STAGE_PLAYER_H

#include "stage/scene.h"
#include "stage/timing.h"

#include <jansson.h>

typedef struct horde_counters {
    uint64_t gpu_bytes;
    uint32_t drawn; /* by the camera, in the last frame */
    /* Totals so far. */
    uint64_t upload_bytes, draw_calls, triangles, skinned_vertices;
    double cull_seconds;
} horde_counters;

/* `actor.self` is passed to each function. */
typedef struct horde_player {
    horde_actor actor;
    horde_status (*follow)(void *self, const horde_scene *scene, horde_error *error); /* after each advance */
    horde_counters (*count)(const void *self);
} horde_player;

/* A scene being played and drawn. It owns none of these. */
typedef struct horde_playback {
    horde_stage *stage;
    const horde_target *target;
    horde_shot shot;
    horde_scene *scene;
    horde_player player;
} horde_playback;

horde_status horde_playback_advance(horde_playback *playback, double until, horde_error *error);
horde_status horde_playback_draw(horde_playback *playback, horde_error *error);
/* Draws, and reads the target back. */
horde_status horde_playback_picture(horde_playback *playback, horde_picture *picture, horde_error *error);

/* Means for a frame. */
typedef struct horde_measurement {
    horde_timing timing;
    double update_ms, cull_ms; /* parts of timing.cpu_ms */
    uint32_t count, drawn;
    uint64_t gpu_bytes, upload_bytes, draw_calls, triangles, skinned_vertices;
} horde_measurement;

/* Steps the scene and draws it, again and again. `frames` and `seconds` are as in horde_timing_desc. */
horde_status horde_playback_measure(horde_playback *playback, uint32_t frames, double seconds,
                                    horde_measurement *measurement, horde_error *error);
/* With the current context's renderer. NULL if out of memory. */
json_t *horde_measurement_json(const horde_measurement *measurement);

#endif
