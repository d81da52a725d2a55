/* Arithmetic on words: finding and counting set bits, and the lesser of two. */
#ifndef HORDE_BASE_BITS_H
#define HORDE_BASE_BITS_H

#include <stdint.h>

static inline uint32_t horde_count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (uint32_t)(((bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F)) * UINT64_C(0x0101010101010101) >> 56);
}

/* The index of the lowest set bit; 64 if there is none. */
static inline uint32_t horde_lowest_bit(uint64_t bits) {
    return horde_count_bits(~bits & (bits - 1));
}

/* The index of the highest set bit, plus one; 0 if there is none. */
static inline uint32_t horde_bit_width(uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2) {
        bits |= bits >> shift;
    }
    return horde_count_bits(bits);
}

static inline uint32_t horde_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

#endif
