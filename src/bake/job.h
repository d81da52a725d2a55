/* What every step of one bake shares: options, the rig, memory, threads and messages. */
#ifndef HORDE_BAKE_JOB_H
#define HORDE_BAKE_JOB_H

#include "bake/list.h"
#include "bake/work_limit.h"
#include "base/debug.h"
#include "base/error.h"
#include "base/name_list.h"
#include "import/rig.h"

/* The limits that docs/baking.md states. */
#define HORDE_MAX_BAKED_FRAMES (1U << 21)
#define HORDE_MAX_ANIMATION_BYTES (UINT64_C(4) << 30)
#define HORDE_MAX_POSE_BYTES (UINT64_C(1) << 30)
#define HORDE_MAX_COORDINATE 1e12F

typedef struct horde_job {
    horde_bake_desc desc; /* with the recipe and the defaults filled in */
    horde_bake_extras extras;
    horde_rig rig;
    horde_error *error;
    horde_list owned; /* of pointers to free */
    horde_work_limit work_limit;
    float done;
} horde_job;

/* Returns zeroed memory that horde_job_free releases, or NULL. Not thread-safe. */
void *horde_job_allocate(horde_job *job, size_t count, size_t size);
void horde_job_free(horde_job *job);

/* These send a message or set the error, with the model's path before the text. */
HORDE_PRINTF(3) void horde_job_say(const horde_job *job, horde_bake_message kind, const char *format, ...);
HORDE_PRINTF(3) void horde_job_set_error(const horde_job *job, horde_status status, const char *format, ...);
#define HORDE_JOB_FAIL(job, status, ...) (horde_job_set_error(job, status, __VA_ARGS__), (horde_status)(status))
#define HORDE_JOB_OUT_OF_MEMORY(job) HORDE_JOB_FAIL(job, HORDE_ERROR_MEMORY, "out of memory")

/* Sets the work limit from the size of the input files. Call it once the rig is imported. */
void horde_job_set_work_limit(horde_job *job);
/* Charges `steps`, and fails if the total so far exceeds the work limit: pass 0 just to check. Not thread-safe. */
horde_status horde_job_charge(horde_job *job, uint64_t steps);

void horde_job_progress(horde_job *job, float done);

/* Runs task(context, 0 to count - 1) in parallel, while the reported progress rises to `done`. Stops early if a task
 * fails, and returns its status. Sets the error message only for HORDE_ERROR_MEMORY. */
horde_status horde_job_run(horde_job *job, size_t count, horde_status (*task)(void *context, size_t index),
                           void *context, float done);

#endif
