#include "stage/player.h"

#include "base/error.h"

#include <epoxy/gl.h>

typedef struct meter {
    horde_playback *playback;
    horde_counters before;
    double update_seconds;
} meter;

horde_status horde_playback_advance(horde_playback *playback, double until, horde_error *error) {
    while (horde_scene_advance(playback->scene, until)) {
        HORDE_TRY(playback->player.follow(playback->player.actor.self, playback->scene, error));
    }
    return HORDE_OK;
}

horde_status horde_playback_draw(horde_playback *playback, horde_error *error) {
    return horde_stage_draw(playback->stage, playback->target, &playback->shot, &playback->player.actor, 1, error);
}

horde_status horde_playback_picture(horde_playback *playback, horde_picture *picture, horde_error *error) {
    HORDE_TRY(horde_playback_draw(playback, error));
    return horde_target_read(playback->target, picture, error);
}

static horde_status run_frame(void *self, horde_error *error) {
    meter *state = self;
    double start = horde_seconds();
    double next_step = (double)(state->playback->scene->step + 1) / HORDE_SCENE_RATE;
    HORDE_TRY(horde_playback_advance(state->playback, next_step, error));
    state->update_seconds += horde_seconds() - start;
    return horde_playback_draw(state->playback, error);
}

static void start_counting(void *self) {
    meter *state = self;
    state->before = state->playback->player.count(state->playback->player.actor.self);
    state->update_seconds = 0;
}

horde_status horde_playback_measure(horde_playback *playback, uint32_t frames, double seconds,
                                    horde_measurement *measurement, horde_error *error) {
    meter state = {.playback = playback};
    horde_timing_desc desc = {run_frame, start_counting, &state, frames, seconds};
    horde_timing timing;
    HORDE_TRY(horde_time_frames(&desc, &timing, error));
    horde_counters after = playback->player.count(playback->player.actor.self);
    uint64_t half = timing.frames / 2;
    *measurement = (horde_measurement){
        .timing = timing,
        .update_ms = 1000 * state.update_seconds / timing.frames,
        .cull_ms = 1000 * (after.cull_seconds - state.before.cull_seconds) / timing.frames,
        .count = playback->scene->desc.count,
        .drawn = after.drawn,
        .gpu_bytes = after.gpu_bytes,
        .upload_bytes = (after.upload_bytes - state.before.upload_bytes + half) / timing.frames,
        .draw_calls = (after.draw_calls - state.before.draw_calls + half) / timing.frames,
        .triangles = (after.triangles - state.before.triangles + half) / timing.frames,
        .skinned_vertices = (after.skinned_vertices - state.before.skinned_vertices + half) / timing.frames,
    };
    return HORDE_OK;
}

json_t *horde_measurement_json(const horde_measurement *measurement) {
    const horde_timing *timing = &measurement->timing;
    return json_pack("{ss sI sI sI sI sf sf sf so sf sf sI sI sI sI}",                       //
                     "renderer", glGetString(GL_RENDERER),                                   //
                     "count", (json_int_t)measurement->count,                                //
                     "drawn", (json_int_t)measurement->drawn,                                //
                     "draw_calls", (json_int_t)measurement->draw_calls,                      //
                     "frames", (json_int_t)timing->frames,                                   //
                     "frame_ms", timing->frame_ms,                                           //
                     "p99_ms", timing->p99_ms,                                               //
                     "cpu_ms", timing->cpu_ms,                                               //
                     "gpu_ms", timing->gpu_ms < 0 ? json_null() : json_real(timing->gpu_ms), //
                     "update_ms", measurement->update_ms,                                    //
                     "cull_ms", measurement->cull_ms,                                        //
                     "upload_bytes", (json_int_t)measurement->upload_bytes,                  //
                     "gpu_bytes", (json_int_t)measurement->gpu_bytes,                        //
                     "triangles", (json_int_t)measurement->triangles,                        //
                     "skinned_vertices", (json_int_t)measurement->skinned_vertices);
}
