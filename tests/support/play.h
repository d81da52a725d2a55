/* Shorthand for tests that drive a crowd. */
#ifndef HORDE_TESTS_SUPPORT_PLAY_H
#define HORDE_TESTS_SUPPORT_PLAY_H

#include "support/check.h"
#include "support/puppet.h"
#include "support/random.h"

/* The call passes `&error`, whose message is shown if it fails. */
#define assert_made(call)                                                                                              \
    do {                                                                                                               \
        horde_error error = {0};                                                                                       \
        if (!(call)) {                                                                                                 \
            print_error("%s\n", error.message);                                                                        \
            require(false);                                                                                            \
        }                                                                                                              \
    } while (0)

#define assert_ok(call) assert_made((call) == HORDE_OK)

/* The call must fail with this status, and with these words in its message. */
#define assert_refused(call, expected, words)                                                                          \
    do {                                                                                                               \
        horde_error error = {0};                                                                                       \
        (void)(call);                                                                                                  \
        assert_int_equal(error.status, expected);                                                                      \
        assert_contains(error.message, words);                                                                         \
    } while (0)

static inline horde_id spawn_one(horde_crowd *crowd, horde_spawn_desc desc) {
    horde_id id;
    assert_made(id = horde_crowd_spawn(crowd, &desc, &error));
    return id;
}

static inline void play_one(horde_crowd *crowd, horde_id id, horde_play_desc desc) {
    assert_ok(horde_crowd_play(crowd, id, &desc, &error));
}

static inline void advance_by(horde_crowd *crowd, double seconds) {
    assert_ok(horde_crowd_advance(crowd, seconds, &error));
}

static inline void set_one(horde_crowd *crowd, horde_id id, horde_property property, const float *value) {
    assert_ok(horde_crowd_set(crowd, id, property, value, &error));
}

static inline horde_instance instance_of(horde_crowd *crowd, horde_id id) {
    horde_instance instance;
    assert_ok(horde_crowd_get_instance(crowd, id, &instance, &error));
    return instance;
}

/* Any of the puppet's clips, in any mode, often with a fade or a speed. */
static inline horde_play_desc random_play(test_random *random) {
    horde_play_desc play = {0};
    play.clip = random_below(random, PUPPET_CLIP_COUNT);
    play.mode = (horde_mode)random_below(random, 4);
    play.phase = random_below(random, 2) ? random_between(random, 0, 1) : 0;
    play.in_step = random_below(random, 4) == 0;
    play.fade = random_below(random, 3) ? random_between(random, 0.05F, 1) : 0;
    play.speed = random_below(random, 3) ? 0 : (float)((int)random_below(random, 1024) - 384) / 256;
    play.next_clip = random_below(random, PUPPET_CLIP_COUNT);
    play.next_fade = random_below(random, 2) ? random_between(random, 0.05F, 0.5F) : 0;
    return play;
}

/* Within `reach` of the origin; some walk, lean, are tinted, stretched or mirrored. */
static inline horde_spawn_desc random_spawn(test_random *random, float reach) {
    horde_spawn_desc desc = {.play = random_play(random)};
    desc.yaw = random_between(random, -4, 4);
    uint32_t traits = random_bits(random);
    float size = random_between(random, 0.5F, 1.5F);
    for (int axis = 0; axis < 3; axis++) {
        desc.transform.position[axis] = random_between(random, -reach, reach) * (axis == 1 ? 0.02F : 1);
        desc.transform.rotation[axis] = traits & 3 ? 0 : random_between(random, -1, 1);
        desc.transform.scale[axis] = traits & 12 ? size : random_between(random, 0.5F, 1.5F);
        desc.transform.scale[axis] *= random_below(random, 12) ? 1.0F : -1.0F;
        desc.velocity[axis] = traits & 16 ? 0 : random_between(random, -1, 1) * (axis == 1 ? 0.1F : 1);
        desc.tint[axis] = traits & 32 ? 0 : random_between(random, 0.2F, 2);
    }
    desc.transform.rotation[3] = 1;
    return desc;
}

/* Within `reach` of the origin; most walk, and half turn. */
static inline horde_motion random_motion(test_random *random, float reach) {
    horde_motion motion = {.yaw = random_between(random, -7, 7)};
    uint32_t traits = random_bits(random);
    for (int axis = 0; axis < 3; axis++) {
        motion.position[axis] = random_between(random, -reach, reach) * (axis == 1 ? 0.02F : 1);
        motion.velocity[axis] = traits & 3 ? random_between(random, -1, 1) * (axis == 1 ? 0.1F : 1) : 0;
    }
    motion.turn_rate = traits & 4 ? random_between(random, -2, 2) : 0;
    return motion;
}

/* Sets its place, its motion or its turn rate. */
static inline void steer_at_random(horde_crowd *crowd, horde_id id, test_random *random, float reach) {
    horde_motion motion = random_motion(random, reach);
    horde_property property = (horde_property)(HORDE_PLACE + random_below(random, 3));
    assert_ok(horde_crowd_set(crowd, id, property, property == HORDE_TURN_RATE ? &motion.turn_rate : (void *)&motion,
                              &error));
}

#endif
