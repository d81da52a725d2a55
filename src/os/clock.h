/* A clock for short intervals. */
#ifndef HORDE_OS_CLOCK_H
#define HORDE_OS_CLOCK_H

#ifdef _WIN32
#include "os/windows/api.h"
#else
#include <time.h>
#endif

static inline double horde_clock_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

#endif
