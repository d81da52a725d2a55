/* Reading a save. Its checksum only finds accidents, so every value is checked before it is used. */
#ifndef HORDE_SAVE_READ_H
#define HORDE_SAVE_READ_H

#include "save/format.h"

/* Returns from the calling function unless the save's `what` is `sound`. */
#define HORDE_EXPECT(sound, what, error)                                                                               \
    do {                                                                                                               \
        if (!(sound)) {                                                                                                \
            return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the save is damaged: " what " is impossible");               \
        }                                                                                                              \
    } while (0)

static inline bool horde_is_within(float value, float limit) {
    return fabsf(value) <= limit;
}

/* Appends the next slot of the save to a crowd that has room for it. */
horde_status horde_read_slot(horde_archive *archive, horde_crowd *crowd, horde_error *error);

#endif
