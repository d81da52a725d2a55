#include "stage/timing.h"

#include "base/error.h"
#include "stage/context.h"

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

typedef struct pipeline {
    const horde_timing_desc *desc;
    GLsync fences[FRAMES_IN_FLIGHT];
    GLuint queries[FRAMES_IN_FLIGHT]; /* 0 where there is no timer */
    uint32_t submitted, finished;
    double start, last_finish, cpu_seconds, gpu_seconds;
    double *intervals; /* from each frame's finish to the next */
} pipeline;

double horde_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void finish_oldest(pipeline *line) {
    uint32_t slot = line->finished % FRAMES_IN_FLIGHT;
    while (glClientWaitSync(line->fences[slot], 0, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(line->fences[slot]);
    if (line->queries[slot]) {
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(line->queries[slot], GL_QUERY_RESULT, &nanoseconds);
        line->gpu_seconds += (double)nanoseconds * 1e-9;
    }
    double now = horde_seconds();
    line->intervals[line->finished++] = now - line->last_finish;
    line->last_finish = now;
}

static horde_status submit(pipeline *line, horde_error *error) {
    uint32_t slot = line->submitted++ % FRAMES_IN_FLIGHT;
    double start = horde_seconds();
    if (line->queries[slot]) {
        glBeginQuery(GL_TIME_ELAPSED, line->queries[slot]);
    }
    horde_status status = line->desc->frame(line->desc->self, error);
    if (line->queries[slot]) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    line->fences[slot] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    line->cpu_seconds += horde_seconds() - start;
    return status;
}

/* Starts and ends with an idle GPU, so that the time covers all the work of these frames and of no others. */
static horde_status run(pipeline *line, uint32_t frames, double seconds, horde_error *error) {
    line->submitted = line->finished = 0;
    line->cpu_seconds = line->gpu_seconds = 0;
    line->start = line->last_finish = horde_seconds();
    horde_status status = HORDE_OK;
    do {
        status = submit(line, error);
        if (line->submitted - line->finished == FRAMES_IN_FLIGHT) {
            finish_oldest(line);
        }
    } while (status == HORDE_OK && line->submitted < frames && horde_seconds() - line->start < seconds);
    while (line->finished < line->submitted) {
        finish_oldest(line);
    }
    return status == HORDE_OK ? horde_context_check("drawing", error) : status;
}

static horde_status warm_up_and_run(pipeline *line, horde_error *error) {
    const horde_timing_desc *desc = line->desc;
    double allowed = desc->seconds > 0 ? desc->seconds : INFINITY;
    /* The first frame compiles shaders and uploads everything. */
    HORDE_TRY(run(line, 1, 0, error));
    double warm_up_left = fmin(WARM_UP_SECONDS, allowed / 4) - (line->last_finish - line->start);
    if (warm_up_left > 0) {
        HORDE_TRY(run(line, desc->frames < WARM_UP_FRAMES ? desc->frames : WARM_UP_FRAMES, warm_up_left, error));
    }
    if (desc->warmed_up) {
        desc->warmed_up(desc->self);
    }
    return run(line, desc->frames, allowed, error);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static horde_timing summarise(pipeline *line) {
    uint32_t frames = line->finished;
    double mean = (line->last_finish - line->start) / frames;
    /* The first interval also fills the pipeline. */
    double *steady = line->intervals + 1;
    qsort(steady, frames - 1, sizeof *steady, compare_doubles);
    return (horde_timing){
        .frames = frames,
        .frame_ms = 1000 * mean,
        .p99_ms = 1000 * (frames > 2 ? steady[frames - 2 - frames / 100] : mean),
        .cpu_ms = 1000 * line->cpu_seconds / frames,
        .gpu_ms = line->queries[0] ? 1000 * line->gpu_seconds / frames : -1,
    };
}

horde_status horde_time_frames(const horde_timing_desc *desc, horde_timing *timing, horde_error *error) {
    pipeline line = {.desc = desc, .intervals = calloc((size_t)desc->frames + 1, sizeof(double))};
    if (!line.intervals) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    if (epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_EXT_disjoint_timer_query")) {
        glGenQueries(FRAMES_IN_FLIGHT, line.queries);
    }
    horde_status status = warm_up_and_run(&line, error);
    if (status == HORDE_OK) {
        *timing = summarise(&line);
    }
    glDeleteQueries(FRAMES_IN_FLIGHT, line.queries);
    free(line.intervals);
    return status;
}
