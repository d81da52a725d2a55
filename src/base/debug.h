/* Assertions and profiler zones. Both compile to nothing unless the build turns them on. */
#ifndef HORDE_BASE_DEBUG_H
#define HORDE_BASE_DEBUG_H

/* HORDE_ASSERT states what the code itself guarantees. Input from a caller or a file gets a horde_error instead. */
#ifdef HORDE_ASSERTS
#include <stdio.h>
#include <stdlib.h>
#define HORDE_ASSERT(condition)                                                                                        \
    ((condition) ? (void)0                                                                                             \
                 : (fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition), abort()))
#else
#define HORDE_ASSERT(condition) ((void)(0 && (condition)))
#endif

/* For validators: functions that check a whole structure, and return NULL or the first invariant that is broken. */
#define HORDE_INVARIANT(condition)                                                                                     \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            return __FILE__ ": " #condition;                                                                           \
        }                                                                                                              \
    } while (0)

/* Calls another validator, and returns what it found broken. */
#define HORDE_VALIDATE(call)                                                                                           \
    do {                                                                                                               \
        const char *broken = (call);                                                                                   \
        if (broken) {                                                                                                  \
            return broken;                                                                                             \
        }                                                                                                              \
    } while (0)

/* A zone is a timed stretch of one function, named by an identifier. The header that CMake's HORDE_PROFILER names
 * defines these two macros for the host's profiler. */
#ifdef HORDE_PROFILER
#include HORDE_PROFILER
#else
#define HORDE_ZONE_BEGIN(name) ((void)0)
#define HORDE_ZONE_END(name) ((void)0)
#endif

/* HORDE_TRY inside a zone, which it ends before returning an error. */
#define HORDE_TRY_IN_ZONE(name, call)                                                                                  \
    do {                                                                                                               \
        HORDE_ZONE_BEGIN(name);                                                                                        \
        horde_status zone_status = (call);                                                                             \
        HORDE_ZONE_END(name);                                                                                          \
        HORDE_TRY(zone_status);                                                                                        \
    } while (0)

#endif
