/* The bones of a humanoid. */
#ifndef HORDE_IMPORT_RETARGET_BONES_H
#define HORDE_IMPORT_RETARGET_BONES_H

#include <stdint.h>

/* The spine and the neck are whatever lies between the hips and the head. A finger's bone is its first joint. */
typedef enum horde_bone {
    HORDE_HIPS,
    HORDE_CHEST, /* the last joint of the spine */
    HORDE_NECK,
    HORDE_HEAD,
    /* The left side. HORDE_RIGHT is added for the right. */
    HORDE_THIGH,
    HORDE_SHIN,
    HORDE_FOOT,
    HORDE_TOES,
    HORDE_UPPER_ARM,
    HORDE_FOREARM,
    HORDE_HAND,
    HORDE_SHOULDER,
    HORDE_THUMB,
    HORDE_INDEX,
    HORDE_MIDDLE,
    HORDE_RING,
    HORDE_LITTLE,
    HORDE_RIGHT = HORDE_LITTLE + 1 - HORDE_THIGH,
    HORDE_BONE_COUNT = HORDE_LITTLE + 1 + HORDE_RIGHT
} horde_bone;

/* A bone of the middle or the left side is returned as it is. */
static inline uint32_t horde_left_bone(uint32_t bone) {
    return bone > HORDE_LITTLE ? bone - HORDE_RIGHT : bone;
}

enum {
    HORDE_LIMB_BONES = 8
};

/* Goes through the upper bone and then the lower of each arm and leg. The next bone after each is at its tip. */
static inline uint32_t horde_limb_bone(uint32_t index) {
    return (index < 4 ? HORDE_UPPER_ARM : HORDE_THIGH) + index / 2 % 2 * HORDE_RIGHT + index % 2;
}

/* The bone that has this name in VRM; HORDE_BONE_COUNT for one of VRM's that is not needed; otherwise HORDE_NONE. */
uint32_t horde_find_bone(const char *name);

#endif
