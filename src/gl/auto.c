/* HORDE_PATH_AUTO: each view tries the ways to draw for a few frames, keeps the fastest, and tries again now and then.
 * Only a trial's frames are timed, since timing waits for the GPU. */
#include "gl/renderer.h"
#include "os/clock.h"

#include <math.h>

/* The raster path, and then the compute path with its line to the hardware in two places: pixels for each triangle. */
static const float choices[HORDE_GL_CHOICES] = {0, HORDE_GL_PIXELS_PER_TRIANGLE, 16};

enum {
    /* For each choice. The first is not counted: it may allocate, or build the spatial index. */
    TRIAL_FRAMES = 4,
    LARGE_CROWD = 200000,
    MAX_STALL_FRAMES = 20,
    FRAMES_BETWEEN_TRIALS = 1000,
    CULLS_UNTIL_UNUSED = 1000,
    PASSES_UNTIL_RELEASE = 64 /* with none on the compute path, before its memory is given back */
};

/* About what the raster path's first frame takes for each instance, to index it. */
#define INDEX_SECONDS 3e-7
/* For this long after a program was linked, frames are not counted: the driver may still be optimising it, and a GPU
 * that had to wait has slowed its clocks. */
#define REST_SECONDS 0.3
/* Times that differ by more than this factor do not differ by chance. */
#define CLEAR_RATIO 1.4

static void begin_trial(horde_gl_trial *trial, uint32_t count, float height, bool changed) {
    /* A large crowd starts with compute, which needs no index, and may never have to build one. */
    trial->choice = trial->choice == 0 && count > LARGE_CROWD && count > 2 * trial->count ? 1 : trial->choice;
    trial->last_best = changed ? 0 : trial->seconds[trial->choice];
    trial->first = trial->best = trial->choice;
    trial->seconds[trial->choice] = INFINITY;
    trial->count = count;
    trial->height = height;
    trial->timing = true;
}

/* Trying a slow choice is a visible stall, so one that lost clearly is left alone while the view costs the same. */
static bool is_worth_trying(const horde_gl_trial *trial) {
    double current = trial->seconds[trial->first];
    if (current < CLEAR_RATIO * trial->last_best && trial->last_best < CLEAR_RATIO * current) {
        return trial->seconds[trial->choice] < CLEAR_RATIO * trial->last_best;
    }
    return trial->choice != 0 || trial->count * INDEX_SECONDS < MAX_STALL_FRAMES * current;
}

/* Takes the last frame's time, and moves on to the next choice when this one has had its frames. */
static void continue_trial(horde_gl_trial *trial, uint32_t programs_linked) {
    double *seconds = &trial->seconds[trial->choice];
    double took = fmax(trial->cpu_seconds, trial->gpu_seconds); /* the two work at the same time */
    trial->rest_seconds =
        trial->programs_linked != programs_linked ? REST_SECONDS : trial->rest_seconds - fmax(took, 0.02);
    trial->programs_linked = programs_linked;
    if (trial->rest_seconds > 0) {
        return;
    }
    *seconds = trial->frame++ > 0 ? fmin(*seconds, took) : INFINITY;
    if (trial->frame < TRIAL_FRAMES && (trial->frame == 1 || *seconds < CLEAR_RATIO * trial->seconds[trial->best])) {
        return;
    }
    trial->best = *seconds < trial->seconds[trial->best] ? trial->choice : trial->best;
    trial->frame = 0;
    while ((trial->choice = (trial->choice + 1) % HORDE_GL_CHOICES) != trial->first) {
        bool tries = is_worth_trying(trial);
        trial->seconds[trial->choice] = INFINITY;
        if (tries) {
            return;
        }
    }
    trial->choice = trial->best;
    trial->timing = false;
    trial->frames_left = FRAMES_BETWEEN_TRIALS;
}

/* A view's own trial, or else the one that was used longest ago. NULL if that is still in use: with more views than
 * trials, each would otherwise start again in every frame. */
static horde_gl_trial *trial_of(horde_gl *gl, const horde_view *view) {
    horde_gl_trial *own = gl->trials;
    for (horde_gl_trial *each = gl->trials; each < gl->trials + HORDE_GL_VIEWS && own->view != view; each++) {
        own = each->view == view || each->last_use < own->last_use ? each : own;
    }
    gl->trial_uses++;
    if (own->view && own->view != view && gl->trial_uses - own->last_use < CULLS_UNTIL_UNUSED) {
        return NULL;
    }
    *own = own->view == view ? *own : (horde_gl_trial){.view = view, .programs_linked = gl->programs_linked};
    own->last_use = gl->trial_uses;
    return own;
}

const horde_draw_list *horde_gl_cull(horde_gl *gl, horde_view *view, const horde_camera *camera, horde_error *error) {
    if (!gl || !view || !camera) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the renderer, the view or the camera is NULL");
        return NULL;
    }
    if (camera->path == HORDE_PATH_COMPUTE && horde_gl_check_compute(gl, error) != HORDE_OK) {
        return NULL;
    }
    horde_gl_trial *trial = trial_of(gl, view);
    if (!trial) {
        return horde_view_cull(view, camera, error);
    }
    if (camera->path != HORDE_PATH_AUTO || !gl->has_compute || gl->compute_failed) {
        *trial = (horde_gl_trial){0};
        return horde_view_cull(view, camera, error);
    }
    uint32_t count = horde_crowd_get_info(gl->crowd)->count;
    bool changed = count > 2 * trial->count + 64 || trial->count > 2 * count + 64 ||
                   camera->height > 1.5F * trial->height || trial->height > 1.5F * camera->height;
    if (trial->timing) {
        continue_trial(trial, gl->programs_linked);
    } else if (changed || trial->frames_left-- == 1) {
        begin_trial(trial, count, camera->height, changed);
    }
    horde_camera chosen = *camera;
    chosen.path = choices[trial->choice] > 0 ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER;
    double start = horde_clock_seconds();
    const horde_draw_list *list = horde_view_cull(view, &chosen, error);
    trial->list = list ? list->view : 0;
    trial->cpu_seconds = horde_clock_seconds() - start;
    trial->gpu_seconds = 0;
    return list;
}

void horde_gl_begin_job(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list) {
    job->pixels_per_triangle = HORDE_GL_PIXELS_PER_TRIANGLE;
    for (horde_gl_trial *trial = gl->trials; trial < gl->trials + HORDE_GL_VIEWS; trial++) {
        if (trial->list == list->view && (trial->choice > 0) == (list->camera.path == HORDE_PATH_COMPUTE)) {
            job->pixels_per_triangle = choices[trial->choice];
            job->trial = trial->timing ? trial : NULL;
        }
    }
    if (job->trial) {
        gl->stats.trial_passes++;
        glFinish();
        job->trial->gpu_seconds -= horde_clock_seconds();
    }
}

void horde_gl_end_job(horde_gl *gl, const horde_gl_job *job, const horde_draw_list *list, horde_status status) {
    bool computed = list->camera.path == HORDE_PATH_COMPUTE;
    /* Kernels that do not compile, or buffers that do not fit, cost the automatic choice one frame. */
    gl->compute_failed |= computed && (status == HORDE_ERROR_GRAPHICS || status == HORDE_ERROR_MEMORY);
    gl->raster_passes = computed ? 0 : gl->raster_passes + 1;
    if (gl->raster_passes == PASSES_UNTIL_RELEASE) {
        horde_gl_release_storage(gl);
    }
    if (job->trial) {
        glFinish();
        job->trial->gpu_seconds += horde_clock_seconds();
    }
}
