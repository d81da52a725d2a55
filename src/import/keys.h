/* The value of a channel at any time. */
#ifndef HORDE_IMPORT_KEYS_H
#define HORDE_IMPORT_KEYS_H

#include "import/rig.h"

/* Which value to take at a key where a channel is discontinuous. */
typedef enum horde_side {
    HORDE_BEFORE,
    HORDE_AFTER
} horde_side;

/* Leaves `out` as it is if `channel` is NULL. A rotation may come out at any length. */
void horde_sample_channel(const horde_rig_channel *channel, double time, horde_side side, float *out);
/* Blends two rotations the short way round. Neither they nor the result need be of unit length. */
void horde_slerp(const float *from, const float *to, double fraction, float *out);
/* Whether the channel may be discontinuous at this key. */
bool horde_may_jump(const horde_rig_channel *channel, uint32_t key);

#endif
