/* Random changes to the masks of a puppet that has both. */
#ifndef HORDE_TESTS_SUPPORT_MASK_PLAY_H
#define HORDE_TESTS_SUPPORT_MASK_PLAY_H

#include "support/play.h"

static inline void change_mask_at_random(horde_crowd *crowd, horde_id id, test_random *random) {
    float values[2] = {0};
    for (int i = 0; i < 2; i++) {
        values[i] = random_below(random, 3) ? random_between(random, -3, 3) : 0;
    }
    horde_play_desc play = random_play(random);
    play.mask = 1 + random_below(random, 2);
    play.mode = random_below(random, 4) ? play.mode : HORDE_MODE_RELEASE;
    switch (random_below(random, 8)) {
    case 0:
        assert_ok(horde_crowd_stop_mask(crowd, id, play.fade, &error));
        break;
    case 1:
        set_one(crowd, id, random_below(random, 2) ? HORDE_MASK_SPEED : HORDE_MASK_PHASE, values);
        break;
    case 2:
    case 3:
        set_one(crowd, id, HORDE_AIM, values);
        break;
    default:
        play_one(crowd, id, play);
    }
}

#endif
