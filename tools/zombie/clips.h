/* The zombie's motion. Each clip gives the pose at a phase from 0 to 1. */
#ifndef ZOMBIE_CLIPS_H
#define ZOMBIE_CLIPS_H

#include "pose.h"

enum {
    FRAMES_PER_SECOND = 30,
    MAX_FRAMES = 128
};

typedef struct clip {
    const char *name;
    int intervals; /* it has one more frame than this */
    bool loops;
    pose (*pose_at)(float phase);
} clip;

extern const clip idle_clip, walk_clip, run_clip, attack_clip, die_clip, rise_clip, thrown_clip, rot_clip;

/* Swings between -1 and 1 once a cycle, and is highest at `peak`. */
static inline float wave(float phase, float peak) {
    return cosf(2 * GLM_PIf * (phase - peak));
}

typedef struct stride {
    float x, turn_out;
    float lands_at, lands_z; /* the phase and the place */
    float stance;            /* the fraction of the cycle spent on the ground */
    float lift;
    float landing_heel_up, leaving_heel_up, swinging_heel_up;
} stride;

/* On the ground, the foot goes back at the steady pace of `cycle_length` metres a cycle. */
leg_pose stride_at(const stride *gait, float cycle_length, float phase);

#endif
