#include "bake/job.h"

#include "bake/threads.h"
#include "import/text.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void *horde_job_allocate(horde_job *job, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    void **owner = memory ? horde_list_grow(&job->owned, 1) : NULL;
    if (!owner) {
        free(memory);
        return NULL;
    }
    *owner = memory;
    return memory;
}

void horde_job_free(horde_job *job) {
    void **owned = job->owned.items;
    for (size_t i = 0; i < job->owned.count; i++) {
        free(owned[i]);
    }
    horde_list_free(&job->owned);
    horde_rig_free(&job->rig);
}

static const char *model_path(const horde_job *job) {
    return job->desc.inputs.count ? job->desc.inputs.names[0] : "horde_bake";
}

void horde_job_say(const horde_job *job, horde_bake_message kind, const char *format, ...) {
    if (!job->desc.on_message) {
        return;
    }
    char cause[1000];
    char text[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(text, sizeof text, "%s: %s", model_path(job), cause);
    horde_make_printable(text);
    job->desc.on_message(job->desc.user, kind, text);
}

void horde_job_set_error(const horde_job *job, horde_status status, const char *format, ...) {
    char cause[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    horde_set_error(job->error, status, "%s: %s", model_path(job), cause);
    if (job->error) {
        horde_make_printable(job->error->message);
    }
}

/* Options that ask for more frames raise the limit: it guards against the file, and options come from the caller. */
void horde_job_set_work_limit(horde_job *job) {
    const horde_bake_desc *desc = &job->desc;
    double effort = fmax(desc->tolerance > 0 ? 1 / desc->tolerance : desc->frames_per_second / 2, 1);
    double size = fmin((double)job->rig.file_bytes * effort, 1e12);
    job->work_limit.cancel = job->extras.cancel;
    job->work_limit.steps = HORDE_STEPS_BASE + (uint64_t)size * HORDE_STEPS_PER_FILE_BYTE;
    job->work_limit.frame_bytes = HORDE_FRAME_BYTES_BASE + (uint64_t)size * HORDE_FRAME_BYTES_PER_FILE_BYTE;
    job->work_limit.frame_bytes =
        desc->budget > job->work_limit.frame_bytes ? desc->budget : job->work_limit.frame_bytes;
}

horde_status horde_job_charge(horde_job *job, uint64_t steps) {
    if (!horde_charge_work(&job->work_limit, steps)) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT,
                              "it asks for more work than the limit for a model of %llu bytes; bake fewer meshes, or "
                              "fewer or shorter clips",
                              (unsigned long long)job->rig.file_bytes);
    }
    return HORDE_OK;
}

void horde_job_progress(horde_job *job, float done) {
    if (done > job->done) {
        job->done = done;
        if (job->desc.on_progress) {
            job->desc.on_progress(job->desc.user, done);
        }
    }
}

horde_status horde_job_run(horde_job *job, size_t count, horde_status (*task)(void *context, size_t index),
                           void *context, float done) {
    atomic_int result = HORDE_OK;
    float start = job->done;
#pragma omp parallel for schedule(dynamic) num_threads((int)job->desc.threads) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        horde_status status = horde_flag_is_set(job->extras.cancel) ? HORDE_ERROR_CANCELLED
                              : atomic_load(&result) == HORDE_OK    ? task(context, i)
                                                                    : HORDE_OK;
        if (status != HORDE_OK) {
            atomic_store(&result, (int)status);
        }
        if (omp_get_thread_num() == 0) {
            horde_job_progress(job, start + (done - start) * (float)i / (float)count);
        }
    }
    horde_status status = (horde_status)atomic_load(&result);
    return status == HORDE_ERROR_MEMORY ? HORDE_JOB_OUT_OF_MEMORY(job) : status;
}
