/* The scenes' random numbers: SplitMix64, which gives the same on every machine. */
#ifndef HORDE_STAGE_RANDOM_H
#define HORDE_STAGE_RANDOM_H

#include <stdint.h>

static inline uint32_t horde_random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (uint32_t)((bits ^ (bits >> 31)) >> 32);
}

static inline uint32_t horde_random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)((uint64_t)horde_random_bits(state) * limit >> 32);
}

#endif
