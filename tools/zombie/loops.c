/* Idle, walk and run. Parts further from the hips peak later, which makes them look loose and heavy. */
#include "clips.h"

enum {
    IDLE_INTERVALS = 96,
    WALK_INTERVALS = 36,
    RUN_INTERVALS = 22
};

/* Near 0 for most of a cycle, and 1 at `peak`. */
static float pulse(float phase, float peak, float sharpness) {
    return expf(sharpness * (wave(phase, peak) - 1));
}

static pose idle_at(float phase) {
    float twice = 2 * phase, twitch = pulse(phase, 0.62f, 40);
    return (pose){
        .position = {{0.025f + 0.045f * wave(phase, 0.25f), 0.885f + 0.008f * wave(twice, 0.1f), -0.02f}},
        .hips = {6, -6 + 4 * wave(phase, 0.4f), 3 + 3 * wave(phase, 0.27f)},
        .back = {20 + 3.5f * wave(twice, 0.7f), 6 * wave(phase, 0.5f), 2 - 7 * wave(phase, 0.37f)},
        .head = {2 + 6 * wave(twice, 0.85f) - 10 * twitch, 16 * wave(phase, 0.75f),
                 -12 - 7 * wave(phase, 0.48f) + 20 * twitch},
        .tie = {0, 0, -4 + 7 * wave(phase, 0.45f)},
        .jaw = 27 + 8 * wave(twice, 0.3f) + 10 * twitch,
        .arms[LEFT] = {.raise = 58 + 6 * wave(twice, 0.4f),
                       .spread = 4 + 5 * wave(phase, 0.5f),
                       .bend = 0.1f,
                       .elbow_out = 20,
                       .droop = 18 + 9 * wave(twice, 0.1f),
                       .curl = 35 + 14 * wave(3 * phase, 0)},
        .arms[RIGHT] = {.raise = 22 + 7 * wave(phase, 0.1f),
                        .spread = 7 - 5 * wave(phase, 0.55f),
                        .bend = 0.04f,
                        .elbow_out = 25,
                        .droop = 6 + 8 * wave(phase, 0.75f),
                        .curl = 30 + 35 * twitch},
        .legs[LEFT] = {.sole = {{0.15f, 0, 0.08f}}, .turn_out = 12},
        .legs[RIGHT] = {.sole = {{-0.19f, 0, -0.13f}}, .heel_up = 14 + 6 * wave(phase, 0.25f), .turn_out = -14},
    };
}

leg_pose stride_at(const stride *gait, float cycle_length, float phase) {
    float since_landing = phase - gait->lands_at - floorf(phase - gait->lands_at);
    leg_pose leg = {.sole = {{gait->x, 0, gait->lands_z - cycle_length * since_landing}}, .turn_out = gait->turn_out};
    if (since_landing < gait->stance) {
        float through = since_landing / gait->stance;
        leg.heel_up = gait->landing_heel_up * (1 - glm_smoothstep(0, 0.3f, through)) +
                      gait->leaving_heel_up * glm_smoothstep(0.5f, 1, through);
        return leg;
    }
    float through = (since_landing - gait->stance) / (1 - gait->stance), arc = sinf(GLM_PIf * through);
    leg.sole.z += cycle_length * glm_smooth(through);
    leg.sole.y = gait->lift * arc;
    leg.heel_up = glm_lerp(gait->leaving_heel_up, gait->landing_heel_up, glm_smooth(through)) +
                  gait->swinging_heel_up * arc * arc;
    return leg;
}

/* It heaves itself over the good left leg, drags the right one round, and drops onto it. */
static pose walk_at(float phase) {
    static const stride good = {0.11f, 8, 0, 0.33f, 0.66f, 0.05f, -16, 34, 0};
    static const stride lame = {-0.14f, 26, 0.57f, 0.22f, 0.49f, 0.018f, 0, 30, 2};
    const float cycle_length = 1.0f * WALK_INTERVALS / FRAMES_PER_SECOND;
    float twice = 2 * phase;
    pose result = {
        .position = {{0.045f * wave(phase, 0.28f), 0.88f + 0.014f * wave(twice, 0.56f) + 0.024f * wave(phase, 0.25f),
                      0.025f * wave(phase, 0.75f)}},
        .hips = {8, -5 - 10 * wave(phase, 0.05f), -5 * wave(phase, 0.35f)},
        .back = {22 + 8 * wave(phase, 0.8f) + 2 * wave(twice, 0.3f), 6 + 14 * wave(phase, 0.1f),
                 5 + 6 * wave(phase, 0.68f)},
        .head = {-3 + 9 * wave(phase, 0.92f) + 3 * wave(twice, 0.5f), 7 * wave(phase, 0.2f),
                 -9 + 12 * wave(phase, 0.92f)},
        .tie = {8 * wave(twice, 0.8f), 0, -5 + 18 * wave(phase, 0.45f)},
        .jaw = 29 + 11 * wave(phase, 0.98f),
        .arms[LEFT] = {.raise = 91 + 7 * wave(phase, 0.45f) + 3 * wave(twice, 0.85f),
                       .spread = 1 + 6 * wave(phase, 0.4f),
                       .bend = 0.03f + 0.015f * wave(phase, 0.1f),
                       .elbow_out = 40,
                       .droop = 22 + 13 * wave(phase, 0.15f),
                       .curl = 32 + 14 * wave(phase, 0.3f)},
        .arms[RIGHT] = {.raise = 74 + 11 * wave(phase, 0.52f) + 3 * wave(twice, 0.95f),
                        .spread = 3 - 7 * wave(phase, 0.45f),
                        .bend = 0.08f + 0.04f * wave(phase, 0.6f),
                        .elbow_out = 30,
                        .droop = 30 + 17 * wave(phase, 0.25f),
                        .curl = 30 + 14 * wave(phase, 0.4f)},
        .legs = {stride_at(&good, cycle_length, phase), stride_at(&lame, cycle_length, phase)},
    };
    result.legs[RIGHT].sole.x -= 2.5f * result.legs[RIGHT].sole.y;
    return result;
}

/* A lopsided, headlong gallop, clawing at the air with each hand in turn. */
static pose run_at(float phase) {
    static const stride good = {0.09f, 6, 0, 0.3f, 0.4f, 0.15f, -10, 45, 20};
    static const stride lame = {-0.12f, 18, 0.54f, 0.22f, 0.33f, 0.09f, 0, 45, 15};
    const float cycle_length = 2.5f * RUN_INTERVALS / FRAMES_PER_SECOND;
    float twice = 2 * phase;
    pose result = {
        .position = {{0.03f * wave(phase, 0.22f), 0.86f + 0.03f * wave(twice, 0.86f) + 0.014f * wave(phase, 0.4f), 0}},
        .hips = {19, -13 * wave(phase, 0.95f), -4 * wave(phase, 0.25f)},
        .back = {21 + 5 * wave(twice, 0.5f) + 4 * wave(phase, 0.78f), 28 * wave(phase, 0.02f),
                 3 + 6 * wave(phase, 0.7f)},
        .head = {-9 + 6 * wave(twice, 0.7f), 6 * wave(phase, 0.15f), -6 + 9 * wave(phase, 0.88f)},
        .tie = {14 * wave(twice, 0.2f), 0, 30 * wave(phase, 0.4f)},
        .jaw = 38 + 9 * wave(twice, 0.85f),
        .legs = {stride_at(&good, cycle_length, phase), stride_at(&lame, cycle_length, phase)},
    };
    for (body_side side = LEFT; side <= RIGHT; side++) {
        float own = side == LEFT ? phase + 0.47f : phase;
        result.arms[side] = (arm_pose){
            .raise = (side == LEFT ? 96 : 80) + 23 * wave(own, 0.87f),
            .spread = 10 + 8 * wave(own, 0.65f),
            .bend = 0.13f - 0.11f * wave(own, 0.05f),
            .elbow_out = 45,
            .droop = 8 + 22 * wave(own, 0.55f),
            .curl = 38 + 24 * wave(own, 0.35f),
        };
    }
    return result;
}

const clip idle_clip = {"idle", IDLE_INTERVALS, true, idle_at};
const clip walk_clip = {"walk", WALK_INTERVALS, true, walk_at};
const clip run_clip = {"run", RUN_INTERVALS, true, run_at};
