/* Plays a scene and draws it on a stage, with any renderer. */
#ifndef HORDE_STAGE_RUNNER_H
#define HORDE_STAGE_RUNNER_H

#include "stage/scene.h"

typedef struct horde_counters {
    uint64_t gpu_bytes;
    uint32_t drawn; /* by the camera, in the last frame */
    /* Totals so far. */
    uint64_t upload_bytes, draw_calls, triangles, skinned_vertices, trial_passes;
    double cull_seconds, steer_seconds;
    /* For the eye and the sun. `triangles` leaves out the compute path's, which are known only for the last frame. */
    uint64_t compute_passes[2], pass_triangles[2];
} horde_counters;

/* One way to draw a scene's characters. `drawable.self` is passed to each function. */
typedef struct horde_scene_renderer {
    horde_drawable drawable;
    horde_status (*update)(void *self, const horde_scene *scene, horde_error *error); /* after each step of the scene */
    horde_counters (*count)(const void *self);
} horde_scene_renderer;

/* It owns nothing, so it can be copied to draw with other settings. */
typedef struct horde_runner {
    const horde_stage *stage;
    horde_scene *scene;
    horde_stage_settings settings;
    horde_scene_renderer renderer;
    horde_drawable scenery; /* drawn first; zero for none */
} horde_runner;

/* Plays the scene up to the time `until`, in seconds. */
horde_status horde_runner_advance(horde_runner *runner, double until, horde_error *error);
horde_status horde_runner_draw(horde_runner *runner, horde_error *error);
/* Draws, and reads the target back. */
horde_status horde_runner_picture(horde_runner *runner, horde_picture *picture, horde_error *error);

#endif
