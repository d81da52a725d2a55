/* Saves: a scene that uses all that one can hold, and trying bytes that may be anything. */
#ifndef HORDE_TESTS_SUPPORT_SAVES_H
#define HORDE_TESTS_SUPPORT_SAVES_H

#include "support/play.h"

typedef struct saved {
    uint8_t *bytes; /* to be freed */
    size_t size;
} saved;

saved save_of(horde_crowd *const *crowds, size_t count);

/* A puppet with pieces, a variant and both masks. */
horde_asset *busy_asset(void);
/* Makes one change of any kind to one of two crowds. It depends only on the random numbers and on their ids. */
void change_anything(horde_crowd *crowds[2], test_random *random);

void seal_save(uint8_t *bytes, size_t size);
/* Restores two crowds from the bytes, with their checksum put right, and plays on. False if they were refused. */
bool use_or_refuse_save(const horde_asset *asset, const uint8_t *bytes, size_t size);

#endif
