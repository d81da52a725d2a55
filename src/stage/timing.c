#include "stage/timing.h"

#include "base/error.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    FRAMES_IN_FLIGHT = 2,
    WARM_UP_FRAMES = 60
};

/* Warm-up ends early after this long, or after a quarter of the time allowed. */
#define WARM_UP_SECONDS 2.0

typedef struct frame_timer {
    horde_runner *runner;
    horde_counters before; /* at the start of the run */
    GLsync fences[FRAMES_IN_FLIGHT];
    GLuint queries[FRAMES_IN_FLIGHT]; /* 0 where there is no timer */
    uint32_t submitted, finished;
    double start, last_finish, update_seconds, cpu_seconds, gpu_seconds;
    double *intervals; /* from each frame's finish to the next */
} frame_timer;

double horde_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void finish_oldest(frame_timer *self) {
    uint32_t slot = self->finished % FRAMES_IN_FLIGHT;
    while (glClientWaitSync(self->fences[slot], 0, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(self->fences[slot]);
    if (self->queries[slot]) {
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(self->queries[slot], GL_QUERY_RESULT, &nanoseconds);
        self->gpu_seconds += (double)nanoseconds * 1e-9;
    }
    double now = horde_seconds();
    self->intervals[self->finished++] = now - self->last_finish;
    self->last_finish = now;
}

static horde_status submit(frame_timer *self, horde_error *error) {
    uint32_t slot = self->submitted++ % FRAMES_IN_FLIGHT;
    double start = horde_seconds();
    if (self->queries[slot]) {
        glBeginQuery(GL_TIME_ELAPSED, self->queries[slot]);
    }
    horde_runner *runner = self->runner;
    horde_status status = horde_runner_advance(runner, (double)(runner->scene->step + 1) / HORDE_SCENE_RATE, error);
    self->update_seconds += horde_seconds() - start;
    status = status == HORDE_OK ? horde_runner_draw(runner, error) : status;
    if (self->queries[slot]) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    self->fences[slot] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    self->cpu_seconds += horde_seconds() - start;
    return status;
}

/* Starts and ends with an idle GPU, so that the time covers all the work of these frames and of no others. */
static horde_status run(frame_timer *self, uint32_t frames, double seconds, horde_error *error) {
    self->submitted = self->finished = 0;
    self->update_seconds = self->cpu_seconds = self->gpu_seconds = 0;
    self->before = self->runner->renderer.count(self->runner->renderer.drawable.self);
    self->start = self->last_finish = horde_seconds();
    horde_status status = HORDE_OK;
    do {
        status = submit(self, error);
        if (self->submitted - self->finished == FRAMES_IN_FLIGHT) {
            finish_oldest(self);
        }
    } while (status == HORDE_OK && self->submitted < frames && horde_seconds() - self->start < seconds);
    while (self->finished < self->submitted) {
        finish_oldest(self);
    }
    return status == HORDE_OK ? horde_context_check("drawing", error) : status;
}

static horde_status warm_up_and_run(frame_timer *self, uint32_t frames, double seconds, horde_error *error) {
    /* The first frame compiles shaders and uploads everything. */
    HORDE_TRY(run(self, 1, 0, error));
    double warm_up_left = fmin(WARM_UP_SECONDS, seconds / 4 - (self->last_finish - self->start));
    /* The automatic choice of a path is also made at the start, and takes a few frames. */
    const horde_scene_renderer *renderer = &self->runner->renderer;
    while (renderer->count(renderer->drawable.self).trial_passes > self->before.trial_passes) {
        HORDE_TRY(run(self, 1, 0, error));
    }
    if (warm_up_left > 0) {
        HORDE_TRY(run(self, frames < WARM_UP_FRAMES ? frames : WARM_UP_FRAMES, warm_up_left, error));
    }
    return run(self, frames, seconds, error);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static horde_measurement summarise(frame_timer *self) {
    const horde_counters before = self->before;
    const horde_counters after = self->runner->renderer.count(self->runner->renderer.drawable.self);
    uint32_t frames = self->finished;
    double mean = (self->last_finish - self->start) / frames;
    /* The first interval is left out of the percentile, since it includes filling the pipeline. */
    double *steady = self->intervals + 1;
    qsort(steady, frames - 1, sizeof *steady, compare_doubles);
    uint64_t triangles = after.triangles - before.triangles;
    for (int view = 0; view < 2; view++) {
        triangles += (after.compute_passes[view] - before.compute_passes[view]) * after.pass_triangles[view];
    }
    return (horde_measurement){
        .frames = frames,
        .count = self->runner->scene->desc.count,
        .drawn = after.drawn,
        .frame_ms = 1000 * mean,
        .p99_ms = 1000 * (frames > 2 ? steady[frames - 2 - frames / 100] : mean),
        .cpu_ms = 1000 * self->cpu_seconds / frames,
        .gpu_ms = self->queries[0] ? 1000 * self->gpu_seconds / frames : -1,
        .update_ms = 1000 * self->update_seconds / frames,
        .cull_ms = 1000 * (after.cull_seconds - before.cull_seconds) / frames,
        .steer_ms = 1000 * (after.steer_seconds - before.steer_seconds) / frames,
        .gpu_bytes = after.gpu_bytes,
        .upload_bytes = (after.upload_bytes - before.upload_bytes + frames / 2) / frames,
        .draw_calls = (after.draw_calls - before.draw_calls + frames / 2) / frames,
        .triangles = (triangles + frames / 2) / frames,
        .skinned_vertices = (after.skinned_vertices - before.skinned_vertices + frames / 2) / frames,
    };
}

horde_status horde_runner_measure(horde_runner *runner, uint32_t frames, double seconds, horde_measurement *measurement,
                                  horde_error *error) {
    frame_timer self = {.runner = runner, .intervals = calloc((size_t)frames + 1, sizeof(double))};
    if (!self.intervals) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    if (epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_EXT_disjoint_timer_query")) {
        glGenQueries(FRAMES_IN_FLIGHT, self.queries);
    }
    horde_status status = warm_up_and_run(&self, frames, seconds > 0 ? seconds : INFINITY, error);
    if (status == HORDE_OK) {
        *measurement = summarise(&self);
    }
    glDeleteQueries(FRAMES_IN_FLIGHT, self.queries);
    free(self.intervals);
    return status;
}

json_t *horde_measurement_json(const horde_measurement *measurement) {
    return json_pack("{ss sI sI sI sI sf sf sf so sf sf sf sI sI sI sI}",                              //
                     "renderer", glGetString(GL_RENDERER),                                             //
                     "count", (json_int_t)measurement->count,                                          //
                     "drawn", (json_int_t)measurement->drawn,                                          //
                     "draw_calls", (json_int_t)measurement->draw_calls,                                //
                     "frames", (json_int_t)measurement->frames,                                        //
                     "frame_ms", measurement->frame_ms,                                                //
                     "p99_ms", measurement->p99_ms,                                                    //
                     "cpu_ms", measurement->cpu_ms,                                                    //
                     "gpu_ms", measurement->gpu_ms < 0 ? json_null() : json_real(measurement->gpu_ms), //
                     "update_ms", measurement->update_ms,                                              //
                     "cull_ms", measurement->cull_ms,                                                  //
                     "steer_ms", measurement->steer_ms,                                                //
                     "upload_bytes", (json_int_t)measurement->upload_bytes,                            //
                     "gpu_bytes", (json_int_t)measurement->gpu_bytes,                                  //
                     "triangles", (json_int_t)measurement->triangles,                                  //
                     "skinned_vertices", (json_int_t)measurement->skinned_vertices);
}
