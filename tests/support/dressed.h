/* The puppet with pieces, dyes and a variant.
 *
 * The column's upper half is the piece "top", and the flag the piece "flag". The column takes dye 1. In the variant
 * "yellow" it has no texture, and takes dye 2. The flag takes dyes 2 and 4 in equal parts, through a mask image. */
#ifndef HORDE_TESTS_SUPPORT_DRESSED_H
#define HORDE_TESTS_SUPPORT_DRESSED_H

#include "support/play.h"

enum {
    DRESSED_TOP = 1,
    DRESSED_FLAG = 2,
    DRESSED_YELLOW = 1
};

/* With `swapped`, the two pieces have each other's numbers, and there is no variant. */
horde_asset *dressed_asset(const puppet_desc *desc, bool swapped);

static inline horde_look random_look(test_random *random) {
    horde_look look = {.pieces = random_below(random, 4)};
    look.variant = random_below(random, 2);
    look.layers = 1 + random_below(random, 3);
    look.hidden = random_below(random, 8) == 0;
    for (int index = 0; index < 4 * HORDE_DYE_SLOTS; index++) {
        look.dyes[index / 4][index % 4] = random_between(random, 0, 1);
    }
    return look;
}

#endif
