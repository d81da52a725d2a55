/* Limits on the work and memory of one bake. A few bytes of glTF can ask for hours of work, so the limits grow with
 * the size of the input files. */
#ifndef HORDE_BAKE_WORK_LIMIT_H
#define HORDE_BAKE_WORK_LIMIT_H

#include "import/model_limits.h"
#include "import/rig.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Work is counted, never timed, so a file is refused on every machine or on none. A step is about the work of moving
 * one point by one joint. docs/baking.md states these. */
#define HORDE_STEPS_BASE ((UINT64_C(1) << 31) / HORDE_LIMIT_DIVISOR)
#define HORDE_STEPS_PER_FILE_BYTE (32768 / HORDE_LIMIT_DIVISOR)
#define HORDE_FRAME_BYTES_BASE ((UINT64_C(128) << 20) / HORDE_LIMIT_DIVISOR)
#define HORDE_FRAME_BYTES_PER_FILE_BYTE (1024 / HORDE_LIMIT_DIVISOR)

enum {
    HORDE_STEPS_PER_VERTEX = 4,
    HORDE_STEPS_PER_NODE = 16,
    HORDE_STEPS_PER_KEY = 64,
    HORDE_STEPS_TO_WELD = 4096,      /* for each vertex or triangle; includes ordering it */
    HORDE_STEPS_TO_SIMPLIFY = 65536, /* a typical cost for each triangle */
};

typedef struct horde_work_limit {
    atomic_uint_least64_t spent;
    uint64_t steps;
    uint64_t frame_bytes;            /* applies to the sampled poses, and separately to the stored animation */
    const volatile uint32_t *cancel; /* once set, the limit counts as exceeded, so every step stops */
} horde_work_limit;

static inline bool horde_work_exceeded(const horde_work_limit *work_limit) {
    return atomic_load_explicit(&work_limit->spent, memory_order_relaxed) > work_limit->steps ||
           horde_flag_is_set(work_limit->cancel);
}

/* Adds to the steps spent, and returns false once they exceed the limit. Thread-safe. */
static inline bool horde_charge_work(horde_work_limit *work_limit, uint64_t steps) {
    atomic_fetch_add_explicit(&work_limit->spent, steps, memory_order_relaxed);
    return !horde_work_exceeded(work_limit);
}

#endif
