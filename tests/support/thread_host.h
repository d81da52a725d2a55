/* A host's parallel_for on real threads, for tests that run under ThreadSanitizer. */
#ifndef HORDE_TESTS_SUPPORT_THREAD_HOST_H
#define HORDE_TESTS_SUPPORT_THREAD_HOST_H

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct thread_share {
    void (*task)(void *context, uint32_t index);
    void *context;
    uint32_t first, step, count;
    pthread_t thread;
} thread_share;

static inline void *run_share(void *argument) {
    const thread_share *share = argument;
    for (uint32_t index = share->first; index < share->count; index += share->step) {
        share->task(share->context, index);
    }
    return NULL;
}

static inline void threaded_for(void *user, uint32_t count, void (*task)(void *, uint32_t), void *context) {
    (void)user;
    thread_share shares[3];
    for (uint32_t i = 0; i < 3; i++) {
        shares[i] = (thread_share){.task = task, .context = context, .first = i, .step = 3, .count = count};
        if (pthread_create(&shares[i].thread, NULL, run_share, &shares[i])) {
            abort();
        }
    }
    for (uint32_t i = 0; i < 3; i++) {
        pthread_join(shares[i].thread, NULL);
    }
}

#endif
