#include "model.h"

#define ARM_X 0.225f
#define LEG_X 0.095f

static void add_shirt(mesh *body) {
    static const ring rings[] = {
        {{0, 1.48f, -0.02f, DRIED_BLOOD, CHEST, 0}, 0, 0, 0},
        {{0, 1.405f, -0.01f, SHIRT, CHEST, 0}, 0.215f, 0.12f, 0},
        {{0, 1.16f, 0, SHIRT, CHEST, 0}, 0.195f, 0.145f, 0},
        {{0, 1.03f, 0, DIRTY_SHIRT, SPINE, 0.3f}, 0.165f, 0.12f, 0},
        {{0, 0.96f, 0, DIRTY_SHIRT, HIPS, 0}, 0.215f, 0.15f, 0.15f},
        {{0, 0.8f, 0, TROUSERS, HIPS, 0}, 0, 0, 0},
    };
    int first = body->vertex_count;
    mesh_add_tube(body, LEFT, 8, rings, COUNT(rings));
    mesh_stain(body, first, (point){.x = -0.11f, .y = 1.09f, .z = 0.12f, .color = DRIED_BLOOD}, 0.16f);
    mesh_stain(body, first, (point){.x = 0.1f, .y = 1.42f, .z = 0.1f, .color = DRIED_BLOOD}, 0.06f);
    mesh_stain(body, first, (point){.x = 0.1f, .y = 1.12f, .z = -0.13f, .color = DRIED_BLOOD}, 0.13f);
}

static void add_wounds(mesh *body) {
    static const point hole[] = {
        {-0.075f, 1.25f, 0.008f, HOLLOW, CHEST, 0},      {-0.07f, 1.37f, 0.008f, BLOOD, CHEST, 0},
        {-0.165f, 1.32f, 0.008f, DRIED_BLOOD, CHEST, 0}, {-0.165f, 1.2f, 0.008f, DRIED_BLOOD, CHEST, 0},
        {-0.075f, 1.155f, 0.008f, BLOOD, CHEST, 0},      {-0.015f, 1.26f, 0.008f, DRIED_BLOOD, CHEST, 0},
    };
    static const int hole_faces[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}, {0, 5, 1}};
    mesh_add_decal(body, 1, PATCH(hole, hole_faces));

    static const int one_face[][3] = {{0, 1, 2}};
    for (int i = 0; i < 3; i++) {
        float y = 1.215f + 0.042f * (float)i;
        const point rib[] = {
            {-0.16f, y + 0.005f, 0.008f, BONE, CHEST, 0},
            {-0.07f, y - 0.012f, 0.008f, BONE, CHEST, 0},
            {-0.07f, y + 0.012f, 0.008f, BONE, CHEST, 0},
        };
        mesh_add_decal(body, 1, PATCH(rib, one_face));

        float x = -0.05f + 0.04f * (float)i;
        const point claw_mark[] = {
            {x + 0.03f, 1.38f - 0.02f * (float)i, 0.008f, DRIED_BLOOD, CHEST, 0},
            {x, 1.37f - 0.02f * (float)i, 0.008f, DRIED_BLOOD, CHEST, 0},
            {x - 0.04f, 1.16f, 0.008f, BLOOD, CHEST, 0},
        };
        mesh_add_decal(body, -1, PATCH(claw_mark, one_face));
    }
}

static void add_tie(mesh *body) {
    static const point points[] = {
        {0.01f, 1.41f, 0.108f, DRIED_BLOOD, CHEST, 0}, {-0.03f, 1.13f, 0.158f, SILK, TIE, 0},
        {0.015f, 1.06f, 0.168f, SILK, TIE, 0},         {0.06f, 1.13f, 0.158f, SILK, TIE, 0},
        {0.015f, 1.14f, 0.178f, SILK, TIE, 0},
    };
    static const int faces[][3] = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 3, 1}, {1, 3, 2}};
    mesh_add_patch(body, LEFT, PATCH(points, faces));
}

/* A three-sided claw, from the knuckle to the tip. */
static void add_finger(mesh *body, body_side side, point knuckle, point tip) {
    const ring rings[] = {{knuckle, 0.031f, 0.03f, 0}, {tip, 0, 0, 0}};
    mesh_add_tube(body, side, 3, rings, COUNT(rings));
}

static void add_arm(mesh *body, body_side side) {
    /* The right sleeve is torn off near the shoulder. */
    const ring sleeve[] = {
        {{ARM_X - 0.03f, 1.43f, 0, SHIRT, UPPER_ARM, 0.7f}, 0, 0, 0},
        {{ARM_X, 1.37f, 0, SHIRT, UPPER_ARM, 0.15f}, 0.075f, 0.08f, 0},
        {{ARM_X, side == LEFT ? 1.17f : 1.27f, 0, DIRTY_SHIRT, UPPER_ARM, 0}, 0.08f, 0.08f, 0.1f},
    };
    const ring arm[] = {
        {{ARM_X, 1.3f, 0, ROTTEN_SKIN, UPPER_ARM, 0}, 0.054f, 0.054f, 0},
        {{ARM_X, 1.085f, 0, SKIN, FOREARM, 0.85f}, 0.06f, 0.06f, 0},
        {{ARM_X, 1.02f, 0, SKIN, FOREARM, 0.1f}, 0.066f, 0.066f, 0},
        {{ARM_X, 0.8f, 0, SKIN, HAND, 0.55f}, 0.052f, 0.046f, 0},
        {{ARM_X, 0.695f, 0, PALE_SKIN, FINGERS, 0.6f}, 0.09f, 0.036f, 0},
        {{ARM_X, 0.655f, 0, SKIN, FINGERS, 0.3f}, 0, 0, 0},
    };
    mesh_begin(body, BODY_PIECE, SHIRT_MATERIAL);
    mesh_add_tube(body, side, 5, sleeve, COUNT(sleeve));
    mesh_begin(body, BODY_PIECE, SKIN_MATERIAL);
    int first = body->vertex_count;
    mesh_add_tube(body, side, 4, arm, COUNT(arm));
    mesh_stain(body, first, (point){.x = -ARM_X - 0.04f, .y = 1.02f, .z = 0.045f, .color = DRIED_BLOOD}, 0.05f);
    for (int i = -1; i <= 1; i++) {
        float spread = (float)i;
        add_finger(body, side, (point){ARM_X + 0.04f * spread, 0.695f, 0.006f, PALE_SKIN, FINGERS, 0.6f},
                   (point){ARM_X + 0.07f * spread, i == 0 ? 0.55f : 0.57f, 0, ROTTEN_SKIN, FINGERS, 0});
    }
    add_finger(body, side, (point){ARM_X - 0.025f, 0.77f, -0.004f, SKIN, HAND, 0},
               (point){ARM_X - 0.115f, 0.68f, -0.04f, ROTTEN_SKIN, HAND, 0});
}

void model_add_foot(mesh *body, body_side side, uint32_t upper, uint32_t sole) {
    // clang-format off
    enum { HEEL_IN, HEEL_OUT, TOE_IN, TOE_OUT, CAP_IN, CAP_OUT, ANKLE_IN, ANKLE_OUT, INSTEP };
    const point points[] = {
        [HEEL_IN] = {LEG_X - 0.045f, 0, HEEL_Z, sole, FOOT, 0},
        [HEEL_OUT] = {LEG_X + 0.045f, 0, HEEL_Z, sole, FOOT, 0},
        [TOE_IN] = {LEG_X - 0.06f, 0, TOE_Z, sole, FOOT, 0},
        [TOE_OUT] = {LEG_X + 0.06f, 0, TOE_Z, sole, FOOT, 0},
        [CAP_IN] = {LEG_X - 0.055f, 0.06f, TOE_Z - 0.035f, upper, FOOT, 0},
        [CAP_OUT] = {LEG_X + 0.055f, 0.055f, TOE_Z - 0.04f, upper, FOOT, 0},
        [ANKLE_IN] = {LEG_X - 0.045f, 0.11f, -0.05f, upper, FOOT, 0},
        [ANKLE_OUT] = {LEG_X + 0.045f, 0.11f, -0.05f, upper, FOOT, 0},
        [INSTEP] = {LEG_X, 0.125f, 0.05f, upper, FOOT, 0},
    };
    static const int faces[][3] = {
        {HEEL_IN, HEEL_OUT, TOE_OUT}, {HEEL_IN, TOE_OUT, TOE_IN}, {TOE_IN, TOE_OUT, CAP_OUT}, {TOE_IN, CAP_OUT, CAP_IN},
        {CAP_IN, CAP_OUT, INSTEP}, {INSTEP, CAP_OUT, ANKLE_OUT}, {INSTEP, ANKLE_IN, CAP_IN},
        {INSTEP, ANKLE_OUT, ANKLE_IN}, {ANKLE_OUT, CAP_OUT, HEEL_OUT}, {CAP_OUT, TOE_OUT, HEEL_OUT},
        {ANKLE_IN, HEEL_IN, CAP_IN}, {CAP_IN, HEEL_IN, TOE_IN}, {ANKLE_IN, ANKLE_OUT, HEEL_OUT},
        {ANKLE_IN, HEEL_OUT, HEEL_IN},
    };
    // clang-format on
    mesh_add_patch(body, side, PATCH(points, faces));
}

static void add_trouser_leg(mesh *body, body_side side) {
    const ring rings[] = {
        {{0.055f, 1.0f, 0, TROUSERS, HIPS, 0}, 0.095f, 0.095f, 0},
        {{LEG_X - 0.012f, 0.82f, 0, TROUSERS, THIGH, 0.4f}, 0.105f, 0.11f, 0},
        {{LEG_X, 0.54f, 0, WORN_TROUSERS, SHIN, 0.85f}, 0.08f, 0.085f, 0},
        {{LEG_X, 0.46f, 0, WORN_TROUSERS, SHIN, 0.1f}, 0.082f, 0.088f, side == LEFT ? 0 : 0.14f},
        {{LEG_X, 0.12f, -0.005f, MUD, FOOT, 0.7f}, 0.074f, 0.08f, 0.05f},
    };
    mesh_add_tube(body, side, 5, rings, side == LEFT ? COUNT(rings) : COUNT(rings) - 1);
}

/* The right leg is the lame one: it has lost its shoe and half its cloth. */
static void add_legs(mesh *body) {
    static const ring bare_shin[] = {
        {{LEG_X, 0.5f, 0, DRIED_BLOOD, SHIN, 0.3f}, 0, 0, 0},
        {{LEG_X, 0.38f, -0.005f, ROTTEN_SKIN, SHIN, 0}, 0.066f, 0.07f, 0},
        {{LEG_X, 0.08f, 0, SKIN, FOOT, 0.5f}, 0.044f, 0.048f, 0},
    };
    mesh_begin(body, BODY_PIECE, TROUSERS_MATERIAL);
    add_trouser_leg(body, LEFT);
    model_add_foot(body, LEFT, LEATHER, HOLLOW);
    add_trouser_leg(body, RIGHT);
    mesh_begin(body, BODY_PIECE, SKIN_MATERIAL);
    mesh_add_tube(body, RIGHT, 4, bare_shin, COUNT(bare_shin));
    int foot = body->vertex_count;
    model_add_foot(body, RIGHT, SKIN, MUD);
    mesh_stain(body, foot, (point){.x = -LEG_X - 0.06f, .y = 0.03f, .z = TOE_Z, .color = DRIED_BLOOD}, 0.12f);
}

void model_add_zombie(mesh *body) {
    mesh_begin(body, BODY_PIECE, SHIRT_MATERIAL);
    add_shirt(body);
    mesh_begin(body, BODY_PIECE, FLESH_MATERIAL);
    add_wounds(body);
    mesh_begin(body, TIE_PIECE, GEAR_MATERIAL);
    add_tie(body);
    model_add_head(body);
    add_arm(body, LEFT);
    add_arm(body, RIGHT);
    add_legs(body);
}

static void build_plain(mesh *body) {
    model_add_zombie(body);
    for (int i = 0; i < body->vertex_count; i++) {
        body->parts[i] = (part){0};
    }
}

/* The eyes glow through a texture of two texels, since a material of their own would double the draw calls. */
const model zombie_model = {
    .build = build_plain,
    .pieces = (const char *const[]){"zombie", NULL},
    .materials = (const material[]){{"zombie", .glow = {{1, 1, 1}}, .glows_in_places = true}, {0}},
    .clips = (const clip *const[]){&idle_clip, &walk_clip, &run_clip, &attack_clip, &die_clip, &rise_clip, NULL},
    .glow_texel = {255, 214, 40},
};
