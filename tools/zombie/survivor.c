/* The game's player: someone with a rifle, on the zombie's skeleton. */
#include "model.h"

enum {
    FACE = 0xe0a880,
    JACKET = 0xf07818,
    DARK_JACKET = 0xb85410,
    HELMET = 0xf0f0e8,
    JEANS = 0x305c9c,
    GUN = 0x34383c,
    RIGHT_HAND = HAND + JOINTS_PER_SIDE,
    IDLE_INTERVALS = 60,
    RUN_INTERVALS = 20,
    SHOOT_INTERVALS = 4,
    THROW_INTERVALS = 12
};

static void add_limbs(mesh *body, body_side side) {
    static const ring arm[] = {
        {{0.2f, 1.44f, 0, JACKET, UPPER_ARM, 0.7f}, 0, 0, 0},
        {{0.225f, 1.37f, 0, JACKET, UPPER_ARM, 0.15f}, 0.085f, 0.09f, 0},
        {{0.225f, 1.06f, 0, JACKET, FOREARM, 0.5f}, 0.07f, 0.07f, 0},
        {{0.225f, 0.81f, 0, DARK_JACKET, FOREARM, 0}, 0.055f, 0.055f, 0},
        {{0.225f, 0.74f, 0, FACE, HAND, 0}, 0.06f, 0.055f, 0},
        {{0.225f, 0.66f, 0, FACE, HAND, 0}, 0, 0, 0},
    };
    static const ring leg[] = {
        {{0.06f, 1.0f, 0, JEANS, HIPS, 0}, 0.1f, 0.1f, 0},
        {{0.085f, 0.82f, 0, JEANS, THIGH, 0.4f}, 0.11f, 0.115f, 0},
        {{0.095f, 0.5f, 0, JEANS, SHIN, 0.5f}, 0.085f, 0.09f, 0},
        {{0.095f, 0.1f, 0, JEANS, FOOT, 0.7f}, 0.07f, 0.075f, 0},
    };
    mesh_add_tube(body, side, 5, arm, COUNT(arm));
    mesh_add_tube(body, side, 5, leg, COUNT(leg));
    model_add_foot(body, side, LEATHER, HOLLOW);
}

static void build(mesh *body) {
    static const ring trunk[] = {
        {{0, 1.49f, 0, DARK_JACKET, CHEST, 0}, 0, 0, 0},
        {{0, 1.41f, 0, JACKET, CHEST, 0}, 0.225f, 0.13f, 0},
        {{0, 1.18f, 0, JACKET, CHEST, 0}, 0.21f, 0.155f, 0},
        {{0, 0.95f, 0, DARK_JACKET, HIPS, 0}, 0.2f, 0.14f, 0},
        {{0, 0.82f, 0, JEANS, HIPS, 0}, 0, 0, 0},
    };
    static const ring head[] = {
        {{0, 1.72f, 0.02f, FACE, HEAD, 0}, 0.115f, 0.125f, 0},
        {{0, 1.55f, 0.03f, FACE, HEAD, 0}, 0.095f, 0.11f, 0},
        {{0, 1.44f, 0, FACE, CHEST, 0}, 0.06f, 0.06f, 0},
    };
    static const ring helmet[] = {
        {{0, 1.83f, 0.01f, HELMET, HEAD, 0}, 0, 0, 0},
        {{0, 1.79f, 0.01f, HELMET, HEAD, 0}, 0.11f, 0.125f, 0},
        {{0, 1.69f, 0.01f, HELMET, HEAD, 0}, 0.15f, 0.17f, 0},
        {{0, 1.69f, 0.01f, HOLLOW, HEAD, 0}, 0, 0, 0},
    };
    mesh_add_tube(body, LEFT, 8, trunk, COUNT(trunk));
    mesh_add_tube(body, LEFT, 6, head, COUNT(head));
    mesh_add_tube(body, LEFT, 8, helmet, COUNT(helmet));
    mesh_add_box(body, (point){0, 1.655f, 0.11f, GUN, HEAD, 0}, 0.085f, 0.022f, 0.03f);
    mesh_add_box(body, (point){0, 1.24f, -0.2f, LEATHER, CHEST, 0}, 0.14f, 0.16f, 0.07f);
    add_limbs(body, LEFT);
    add_limbs(body, RIGHT);
    /* At rest the arm hangs, so the rifle points down. */
    mesh_add_box(body, (point){-0.225f, 0.65f, 0.08f, GUN, RIGHT_HAND, 0}, 0.035f, 0.33f, 0.055f);
    mesh_add_box(body, (point){-0.225f, 0.2f, 0.1f, GUN, RIGHT_HAND, 0}, 0.02f, 0.16f, 0.02f);
    mesh_add_box(body, (point){-0.225f, 0.58f, -0.04f, GUN, RIGHT_HAND, 0}, 0.025f, 0.04f, 0.08f);
}

/* Both hands on the rifle, which is level when `lowered` is 0. The hips lean alike in every clip, so that it stays
 * level when a mask puts one clip on another's hips. */
static pose holding_rifle(float height, float lowered, float recoil) {
    return (pose){
        .position = {{0, height, 0}},
        .hips = {6, 0, 0},
        .back = {4 - 6 * recoil, -24, 0},
        .arms[RIGHT] = {.raise = 90 - 30 * lowered + 3 * recoil,
                        .elbow_out = 40,
                        .hold = {{-0.12f, height + 0.32f - 0.1f * lowered, 0.2f - 0.06f * recoil}},
                        .holding = 1},
        .arms[LEFT] = {.raise = 90,
                       .spread = -30,
                       .elbow_out = 20,
                       .hold = {{-0.05f, height + 0.33f - 0.25f * lowered, 0.52f - 0.06f * (recoil + lowered)}},
                       .holding = 1},
        .legs = {{.sole = {{0.14f, 0, 0.16f}}, .turn_out = 6}, {.sole = {{-0.17f, 0, -0.14f}}, .turn_out = 24}},
    };
}

static pose idle_at(float phase) {
    return holding_rifle(0.89f + 0.008f * wave(phase, 0), 1, 0);
}

/* At 5 m/s. */
static pose run_at(float phase) {
    static const stride left = {0.08f, 4, 0, 0.33f, 0.24f, 0.28f, -8, 40, 35};
    static const stride right = {-0.08f, 4, 0.5f, 0.33f, 0.24f, 0.28f, -8, 40, 35};
    const float cycle_length = 5.0f * RUN_INTERVALS / FRAMES_PER_SECOND;
    pose body = holding_rifle(0.87f + 0.03f * wave(2 * phase, 0.75f), 0.8f + 0.2f * wave(2 * phase, 0), 0);
    body.back.pitch += 8;
    body.legs[LEFT] = stride_at(&left, cycle_length, phase);
    body.legs[RIGHT] = stride_at(&right, cycle_length, phase);
    return body;
}

static pose shoot_at(float phase) {
    return holding_rifle(0.89f, 0, 0.5f + 0.5f * wave(phase, 0.25f));
}

/* Overarm, with the left hand. */
static pose throw_at(float phase) {
    pose body = holding_rifle(0.89f, 1, 0);
    float through = glm_smoothstep(0, 0.7f, phase);
    body.back = (angles){glm_lerp(-12, 20, through), glm_lerp(30, -35, through), 0};
    body.arms[LEFT] = (arm_pose){.raise = glm_lerp(205, 60, through), .spread = 12, .bend = 0.05f};
    return body;
}

static const clip idle = {"idle", IDLE_INTERVALS, true, idle_at}, run = {"run", RUN_INTERVALS, true, run_at},
                  shoot = {"shoot", SHOOT_INTERVALS, true, shoot_at},
                  throw = {"throw", THROW_INTERVALS, false, throw_at};

const model survivor_model = {
    .build = build,
    .pieces = (const char *const[]){"survivor", NULL},
    .materials = (const material[]){{.name = "survivor"}, {0}},
    .clips = (const clip *const[]){&idle, &run, &shoot, &throw, &die_clip, NULL},
};
