/* The clips that play once. They are keyed in seconds, from the first pose of idle. */
#include "clips.h"

enum {
    ATTACK_INTERVALS = 36,
    DIE_INTERVALS = 54,
    RISE_INTERVALS = 90,
    ROT_INTERVALS = 60
};

/* As a key's value: whatever the control is in the idle pose. */
#define IDLE INFINITY

typedef struct key {
    float time, value;
} key;

static float value_of(key source, float idle) {
    return isinf(source.value) ? idle : source.value;
}

/* Flat at the ends and at every turning point, so that a curve never overshoots its keys. */
static float slope_at(const key *keys, int count, int index, float idle) {
    if (index == 0 || index == count - 1) {
        return 0;
    }
    float value = value_of(keys[index], idle);
    float before = (value - value_of(keys[index - 1], idle)) / (keys[index].time - keys[index - 1].time);
    float after = (value_of(keys[index + 1], idle) - value) / (keys[index + 1].time - keys[index].time);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static void follow_keys(float *control, float time, const key *keys, int count) {
    int from = 0;
    while (from + 2 < count && time >= keys[from + 1].time) {
        from++;
    }
    float idle = *control, span = keys[from + 1].time - keys[from].time;
    *control = glm_hermite(glm_clamp_zo((time - keys[from].time) / span), value_of(keys[from], idle),
                           span * slope_at(keys, count, from, idle), span * slope_at(keys, count, from + 1, idle),
                           value_of(keys[from + 1], idle));
}

/* Sets a control from {seconds, value} keys, at the `time` that is in scope. */
#define KEYS(control, ...)                                                                                             \
    follow_keys(&(control), time, (const key[]){__VA_ARGS__}, COUNT(((const key[]){__VA_ARGS__})))

/* It rears up, steps in and rakes down with the right hand, then the left, biting as it lands. */
static pose attack_at(float phase) {
    float time = phase * ATTACK_INTERVALS / FRAMES_PER_SECOND;
    pose body = idle_clip.pose_at(0);
    KEYS(body.position.x, {0, IDLE}, {0.25f, -0.05f}, {0.55f, 0.06f}, {0.9f, -0.02f}, {1.2f, IDLE});
    KEYS(body.position.y, {0, IDLE}, {0.3f, 0.9f}, {0.55f, 0.78f}, {0.72f, 0.8f}, {1, 0.88f}, {1.2f, IDLE});
    KEYS(body.position.z, {0, IDLE}, {0.24f, -0.1f}, {0.52f, 0.24f}, {0.7f, 0.22f}, {1.05f, -0.03f}, {1.2f, IDLE});
    KEYS(body.hips.pitch, {0, IDLE}, {0.26f, -4}, {0.52f, 20}, {1.1f, IDLE});
    KEYS(body.hips.yaw, {0, IDLE}, {0.26f, -20}, {0.5f, 8}, {1.1f, IDLE});
    KEYS(body.back.pitch, {0, IDLE}, {0.32f, -12}, {0.58f, 36}, {0.8f, 30}, {1.2f, IDLE});
    KEYS(body.back.yaw, {0, IDLE}, {0.32f, -24}, {0.52f, 22}, {0.7f, -8}, {1.2f, IDLE});
    KEYS(body.head.pitch, {0, IDLE}, {0.36f, -28}, {0.5f, -14}, {0.66f, 22}, {0.95f, -4}, {1.2f, IDLE});
    KEYS(body.head.roll, {0, IDLE}, {0.36f, 10}, {0.62f, -20}, {0.76f, 10}, {0.92f, -14}, {1.2f, IDLE});
    KEYS(body.jaw, {0, IDLE}, {0.3f, 54}, {0.5f, 54}, {0.58f, 4}, {0.8f, 10}, {1.2f, IDLE});
    KEYS(body.tie.pitch, {0, IDLE}, {0.5f, 25}, {0.7f, -30}, {0.92f, 12}, {1.2f, IDLE});

    for (body_side side = LEFT; side <= RIGHT; side++) {
        arm_pose *arm = &body.arms[side];
        float hit = side == RIGHT ? 0.5f : 0.58f;
        KEYS(arm->raise, {0, IDLE}, {hit - 0.15f, side == RIGHT ? 168 : 145}, {hit, 95}, {hit + 0.17f, 42},
             {1.2f, IDLE});
        KEYS(arm->spread, {0, IDLE}, {hit - 0.18f, 34}, {hit, 4}, {hit + 0.14f, -8}, {1.2f, IDLE});
        KEYS(arm->bend, {0, IDLE}, {hit - 0.22f, 0.24f}, {hit, 0.02f}, {hit + 0.3f, 0.18f}, {1.2f, IDLE});
        KEYS(arm->droop, {0, IDLE}, {0.15f, 40}, {hit - 0.15f, 25}, {hit - 0.04f, -25}, {hit + 0.2f, 35}, {1.2f, IDLE});
        KEYS(arm->curl, {0, IDLE}, {hit - 0.06f, 15}, {hit + 0.12f, 80}, {1.2f, IDLE});
    }

    leg_pose *left = &body.legs[LEFT], *right = &body.legs[RIGHT];
    KEYS(left->sole.y, {0.2f, 0}, {0.34f, 0.13f}, {0.47f, 0}, {0.8f, 0}, {0.95f, 0.07f}, {1.1f, 0});
    KEYS(left->sole.z, {0.23f, IDLE}, {0.45f, 0.46f}, {0.83f, 0.46f}, {1.07f, IDLE});
    KEYS(left->heel_up, {0.25f, 0}, {0.43f, -18}, {0.53f, 0}, {0.85f, 0}, {1, 16}, {1.17f, 0});
    KEYS(right->heel_up, {0, IDLE}, {0.25f, 0}, {0.55f, 42}, {1.2f, IDLE});
    return body;
}

/* Past 90 the arms point at its feet, and past 180 they go over its head. */
static void fling_arms(pose *body, float time) {
    arm_pose *left = &body->arms[LEFT], *right = &body->arms[RIGHT];
    KEYS(left->raise, {0, IDLE}, {0.2f, 112}, {0.55f, 70}, {0.95f, 150}, {1.22f, 278}, {1.34f, 266}, {1.48f, 280});
    KEYS(left->spread, {0, IDLE}, {0.22f, 35}, {0.6f, 22}, {1.22f, 48});
    KEYS(left->elbow_out, {0.6f, IDLE}, {1.2f, 85});
    KEYS(left->droop, {0, IDLE}, {0.12f, 55}, {0.35f, 0}, {1.1f, 45}, {1.26f, 8}, {1.38f, 22}, {1.55f, 8});
    KEYS(left->curl, {0, IDLE}, {0.2f, 5}, {1.4f, 25}, {1.6f, 75}, {1.8f, 50});
    KEYS(right->raise, {0, IDLE}, {0.24f, 85}, {0.55f, 45}, {0.98f, 135}, {1.16f, 82}, {1.27f, 92}, {1.4f, 79});
    KEYS(right->spread, {0, IDLE}, {0.26f, 48}, {0.6f, 25}, {1.16f, 42});
    KEYS(right->elbow_out, {0.6f, IDLE}, {1.1f, 88});
    KEYS(right->droop, {0, IDLE}, {0.14f, 45}, {0.4f, 0}, {0.85f, 35}, {1.12f, -30}, {1.45f, -12});
    KEYS(right->curl, {0, IDLE}, {0.2f, 5}, {0.9f, 30}, {1.15f, 10});
}

/* The shot throws its head back. It staggers a step, its knees give, and it lands on its back with a bounce. */
static pose die_at(float phase) {
    float time = phase * DIE_INTERVALS / FRAMES_PER_SECOND;
    pose body = idle_clip.pose_at(0);
    KEYS(body.position.x, {0, IDLE}, {0.3f, -0.05f}, {0.9f, 0});
    KEYS(body.position.y, {0, IDLE}, {0.15f, 0.9f}, {0.5f, 0.8f}, {0.72f, 0.58f}, {0.87f, 0.28f}, {0.94f, 0.17f},
         {1.04f, 0.2f}, {1.16f, 0.145f});
    KEYS(body.position.z, {0, IDLE}, {0.2f, -0.14f}, {0.55f, -0.28f}, {0.94f, -0.6f}, {1.2f, -0.66f});
    KEYS(body.hips.pitch, {0, IDLE}, {0.14f, -10}, {0.5f, -4}, {0.75f, -28}, {0.94f, -68}, {1.06f, -90});
    KEYS(body.hips.yaw, {0, IDLE}, {0.4f, 16}, {1, 0});
    KEYS(body.hips.roll, {0, IDLE}, {0.5f, -5}, {1, 4});
    KEYS(body.back.pitch, {0, IDLE}, {0.13f, -22}, {0.55f, 16}, {0.9f, 26}, {1.07f, 0}, {1.19f, 9}, {1.34f, 0});
    KEYS(body.back.yaw, {0, IDLE}, {0.16f, 24}, {0.6f, -10}, {1.05f, 0});
    KEYS(body.back.roll, {0, IDLE}, {1.05f, -10});
    KEYS(body.head.pitch, {0, IDLE}, {0.12f, -58}, {0.3f, -42}, {0.65f, 14}, {0.95f, -20}, {1.12f, -98}, {1.25f, -74},
         {1.42f, -94});
    KEYS(body.head.yaw, {0, IDLE}, {0.3f, 12}, {1.25f, 0}, {1.6f, 14});
    KEYS(body.head.roll, {0, IDLE}, {0.6f, 16}, {1.1f, 0});
    KEYS(body.jaw, {0, IDLE}, {0.12f, 54}, {0.7f, 30}, {1.12f, 10}, {1.3f, 44}, {1.7f, 34});
    KEYS(body.tie.pitch, {0, IDLE}, {0.18f, -65}, {0.45f, 0}, {0.98f, -95}, {1.2f, -60});
    KEYS(body.tie.roll, {0, IDLE}, {1.2f, 28});
    KEYS(body.eyes_up, {1.4f, 0}, {1.8f, 90});
    fling_arms(&body, time);

    leg_pose *left = &body.legs[LEFT], *right = &body.legs[RIGHT];
    KEYS(left->sole.y, {0.12f, 0}, {0.27f, 0.1f}, {0.42f, 0}, {0.8f, 0}, {1.06f, 0.28f}, {1.3f, 0.02f});
    KEYS(left->sole.z, {0.15f, IDLE}, {0.4f, -0.22f}, {0.82f, -0.22f}, {1.08f, 0.1f}, {1.3f, 0.2f}, {1.7f, 0.288f});
    KEYS(left->heel_up, {0.12f, 0}, {0.33f, 20}, {0.5f, 0}, {0.78f, 0}, {1.1f, -60}, {1.7f, -72});
    KEYS(left->turn_out, {0.85f, IDLE}, {1.4f, 22});
    KEYS(right->sole.y, {0.85f, 0}, {1.1f, 0.17f}, {1.26f, 0.02f});
    KEYS(right->sole.z, {0.87f, IDLE}, {1.2f, 0.2f}, {1.5f, 0.29f});
    KEYS(right->heel_up, {0, IDLE}, {0.3f, 0}, {0.75f, 0}, {1.15f, -70});
    KEYS(right->turn_out, {0.87f, IDLE}, {1.4f, 12});
    return body;
}

/* The same fall, with a somersault through the air before it lands. */
static pose thrown_at(float phase) {
    float flight = fminf(phase * DIE_INTERVALS / FRAMES_PER_SECOND / 0.96f, 1);
    pose body = die_at(phase);
    body.lift = 2.8f * 4 * flight * (1 - flight);
    body.tumble = 360 * flight * (1.5f - 0.5f * flight);
    return body;
}

/* The corpse settles into the ground. */
static pose rot_at(float phase) {
    pose body = die_at(1);
    body.lift = -0.08f * phase;
    return body;
}

/* One hand breaks the ground and gropes; both take hold, and let go when it has a foot under it. */
static void claw_out(pose *body, float time) {
    arm_pose *left = &body->arms[LEFT], *right = &body->arms[RIGHT];
    left->hold = (vec3s){{0.38f, 0.045f, 0.26f}};
    right->hold = (vec3s){{-0.38f, 0.045f, 0.22f}};
    KEYS(right->raise, {0, 165}, {0.25f, 182}, {0.42f, 168}, {0.58f, 180}, {0.85f, 90}, {2, 90}, {2.4f, 12}, {3, IDLE});
    KEYS(right->bend, {0, 0.55f}, {0.2f, 0.01f}, {0.6f, 0.04f}, {0.8f, 0.2f}, {2.5f, IDLE});
    KEYS(right->holding, {0.62f, 0}, {0.88f, 1}, {1.95f, 1}, {2.3f, 0});
    KEYS(right->curl, {0.1f, 80}, {0.28f, 0}, {0.45f, 70}, {0.62f, 5}, {0.9f, 18}, {2, 18}, {2.6f, IDLE});
    KEYS(left->raise, {0.5f, 150}, {0.82f, 165}, {1.08f, 90}, {1.9f, 90}, {2.3f, 25}, {2.7f, 70}, {3, IDLE});
    KEYS(left->bend, {0.55f, 0.6f}, {0.8f, 0.05f}, {1, 0.2f}, {2.5f, IDLE});
    KEYS(left->holding, {0.85f, 0}, {1.1f, 1}, {1.88f, 1}, {2.2f, 0});
    KEYS(left->curl, {0.6f, 70}, {0.85f, 5}, {1.1f, 18}, {1.9f, 18}, {2.6f, IDLE});
    for (body_side side = LEFT; side <= RIGHT; side++) {
        KEYS(body->arms[side].spread, {0.5f, 8}, {0.85f, 18}, {2, 18}, {3, IDLE});
        KEYS(body->arms[side].elbow_out, {0.6f, 50}, {1.1f, 80}, {1.4f, 95}, {1.9f, 60}, {2.5f, IDLE});
        KEYS(body->arms[side].droop, {0.5f, 15}, {0.8f, 0}, {1.9f, 0}, {2.1f, 35}, {2.6f, 30}, {3, IDLE});
    }
}

/* It starts wholly below the ground, hauls itself out in two heaves, and stands with a roar. */
static pose rise_at(float phase) {
    float time = phase * RISE_INTERVALS / FRAMES_PER_SECOND;
    pose body = idle_clip.pose_at(0);
    KEYS(body.position.x, {1.5f, 0}, {1.85f, -0.06f}, {2.3f, 0.08f}, {3, IDLE});
    KEYS(body.position.y, {0, -0.92f}, {0.22f, -0.74f}, {0.7f, -0.7f}, {0.95f, -0.56f}, {1.25f, -0.16f},
         {1.42f, -0.19f}, {1.75f, 0.27f}, {1.95f, 0.43f}, {2.5f, 0.87f}, {2.7f, 0.9f}, {3, IDLE});
    KEYS(body.position.z, {0, -0.1f}, {1.9f, -0.16f}, {2.4f, -0.02f}, {3, IDLE});
    KEYS(body.hips.pitch, {0.9f, 10}, {1.45f, 18}, {1.95f, 55}, {2.6f, 0}, {3, IDLE});
    KEYS(body.back.pitch, {0.7f, 30}, {1.25f, 8}, {1.5f, 28}, {2.1f, 40}, {2.65f, -4}, {3, IDLE});
    KEYS(body.back.roll, {0, -10}, {0.25f, -26}, {0.6f, -24}, {1, 8}, {1.4f, -5}, {1.8f, 8}, {3, IDLE});
    KEYS(body.head.pitch, {0.75f, 50}, {1.25f, -30}, {1.6f, 20}, {2.2f, 35}, {2.68f, -30}, {3, IDLE});
    KEYS(body.head.yaw, {1.05f, 0}, {1.22f, 24}, {1.38f, -22}, {1.55f, 8}, {3, IDLE});
    KEYS(body.jaw, {0.9f, 10}, {1.25f, 52}, {1.7f, 14}, {2.3f, 20}, {2.68f, 54}, {3, IDLE});
    claw_out(&body, time);

    leg_pose *left = &body.legs[LEFT], *right = &body.legs[RIGHT];
    KEYS(left->sole.y, {0, -1.2f}, {0.9f, -1.15f}, {1.42f, -0.8f}, {1.86f, 0.02f}, {1.94f, 0});
    KEYS(right->sole.y, {0, -1.2f}, {0.9f, -1.2f}, {1.42f, -0.95f}, {1.95f, -0.42f}, {2.4f, 0.08f}, {2.58f, 0});
    KEYS(right->sole.z, {1.9f, -0.35f}, {2.3f, -0.35f}, {2.55f, IDLE});
    KEYS(right->heel_up, {2.3f, 50}, {2.8f, IDLE});
    return body;
}

const clip attack_clip = {"attack", ATTACK_INTERVALS, false, attack_at};
const clip die_clip = {"die", DIE_INTERVALS, false, die_at};
const clip rise_clip = {"rise", RISE_INTERVALS, false, rise_at};
const clip thrown_clip = {"thrown", DIE_INTERVALS, false, thrown_at};
const clip rot_clip = {"rot", ROT_INTERVALS, false, rot_at};
