#include "model.h"

static void add_skull(mesh *body) {
    // clang-format off
    enum {
        CROWN, FOREHEAD, FROWN, NOSE, LIP, PALATE, NAPE, BACK,
        DOME, DOME_BACK, BROW, TEMPLE, EAR, CHEEK, NOSTRIL, MOUTH, HINGE,
        SOCKET_INNER, SOCKET_OUTER, SOCKET_LOW
    };
    // clang-format on
    static const point points[] = {
        [CROWN] = {0, 1.8f, 0.02f, SKIN, HEAD, 0},
        [FOREHEAD] = {0, 1.77f, 0.13f, PALE_SKIN, HEAD, 0},
        [FROWN] = {0, 1.685f, 0.175f, SKIN, HEAD, 0},
        [NOSE] = {0, 1.615f, 0.165f, HOLLOW, HEAD, 0},
        [LIP] = {0, 1.572f, 0.172f, SKIN, HEAD, 0},
        [PALATE] = {0, 1.57f, 0.06f, HOLLOW, HEAD, 0},
        [NAPE] = {0, 1.56f, -0.07f, ROTTEN_SKIN, HEAD, 0},
        [BACK] = {0, 1.71f, -0.125f, SKIN, HEAD, 0},
        [DOME] = {0.085f, 1.765f, 0.08f, SKIN, HEAD, 0},
        [DOME_BACK] = {0.08f, 1.77f, -0.05f, SKIN, HEAD, 0},
        [BROW] = {0.085f, 1.72f, 0.16f, PALE_SKIN, HEAD, 0},
        [TEMPLE] = {0.13f, 1.69f, 0.07f, SKIN, HEAD, 0},
        [EAR] = {0.115f, 1.66f, -0.05f, SKIN, HEAD, 0},
        [CHEEK] = {0.112f, 1.612f, 0.125f, PALE_SKIN, HEAD, 0},
        [NOSTRIL] = {0.024f, 1.615f, 0.17f, SKIN, HEAD, 0},
        [MOUTH] = {0.066f, 1.565f, 0.14f, ROTTEN_SKIN, HEAD, 0},
        [HINGE] = {0.092f, 1.56f, 0.02f, ROTTEN_SKIN, HEAD, 0},
        [SOCKET_INNER] = {0.016f, 1.668f, 0.148f, HOLLOW, HEAD, 0},
        [SOCKET_OUTER] = {0.102f, 1.688f, 0.125f, HOLLOW, HEAD, 0},
        [SOCKET_LOW] = {0.068f, 1.618f, 0.138f, HOLLOW, HEAD, 0},
    };
    // clang-format off
    static const int faces[][3] = {
        {CROWN, FOREHEAD, DOME}, {CROWN, DOME, DOME_BACK}, {CROWN, DOME_BACK, BACK}, {FOREHEAD, FROWN, BROW},
        {FOREHEAD, BROW, DOME}, {DOME, BROW, TEMPLE}, {DOME, TEMPLE, DOME_BACK}, {DOME_BACK, TEMPLE, EAR},
        {DOME_BACK, EAR, BACK}, {BACK, EAR, NAPE}, {EAR, HINGE, NAPE}, {EAR, TEMPLE, HINGE}, {TEMPLE, CHEEK, HINGE},

        {FROWN, SOCKET_INNER, BROW}, {BROW, SOCKET_INNER, SOCKET_OUTER}, {BROW, SOCKET_OUTER, TEMPLE},
        {SOCKET_OUTER, CHEEK, TEMPLE}, {SOCKET_OUTER, SOCKET_LOW, CHEEK}, {SOCKET_INNER, SOCKET_LOW, SOCKET_OUTER},
        {SOCKET_INNER, NOSTRIL, SOCKET_LOW}, {FROWN, NOSTRIL, SOCKET_INNER}, {FROWN, NOSE, NOSTRIL},

        {NOSE, LIP, NOSTRIL}, {NOSTRIL, LIP, MOUTH}, {NOSTRIL, MOUTH, SOCKET_LOW}, {SOCKET_LOW, MOUTH, CHEEK},
        {CHEEK, MOUTH, HINGE}, {LIP, PALATE, MOUTH}, {MOUTH, PALATE, HINGE}, {HINGE, PALATE, NAPE},
    };
    // clang-format on
    int first = body->vertex_count;
    mesh_add_symmetric(body, PATCH(points, faces));
    mesh_stain(body, first, (point){.x = 0.09f, .y = 1.775f, .z = 0.08f, .color = DRIED_BLOOD}, 0.05f);
}

static void add_brain(mesh *body) {
    static const point points[] = {
        {0.088f, 1.787f, 0.085f, BRAIN, HEAD, 0},       {0.012f, 1.799f, 0.03f, DRIED_BLOOD, HEAD, 0},
        {0.018f, 1.775f, 0.123f, BLOOD, HEAD, 0},       {0.088f, 1.747f, 0.126f, DRIED_BLOOD, HEAD, 0},
        {0.121f, 1.717f, 0.075f, DRIED_BLOOD, HEAD, 0}, {0.085f, 1.774f, -0.04f, BLOOD, HEAD, 0},
    };
    static const int faces[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}, {0, 5, 1}};
    mesh_add_patch(body, LEFT, PATCH(points, faces));
}

static void add_jaw(mesh *body) {
    // clang-format off
    enum { LIP, CHIN, TONGUE, THROAT, CORNER, CHIN_SIDE, HINGE };
    static const point points[] = {
        [LIP] = {0, 1.545f, 0.168f, BLOOD, JAW, 0},
        [CHIN] = {0, 1.485f, 0.16f, SKIN, JAW, 0},
        [TONGUE] = {0, 1.53f, 0.09f, HOLLOW, JAW, 0},
        [THROAT] = {0, 1.585f, 0.07f, HOLLOW, HEAD, 0},
        [CORNER] = {0.06f, 1.545f, 0.135f, DRIED_BLOOD, JAW, 0},
        [CHIN_SIDE] = {0.075f, 1.495f, 0.07f, SKIN, JAW, 0},
        [HINGE] = {0.088f, 1.58f, 0.015f, DRIED_BLOOD, HEAD, 0},
    };
    static const int faces[][3] = {
        {LIP, CHIN, CORNER}, {CORNER, CHIN, CHIN_SIDE}, {CORNER, CHIN_SIDE, HINGE}, {LIP, CORNER, TONGUE},
        {TONGUE, CORNER, HINGE}, {TONGUE, HINGE, THROAT}, {CHIN, TONGUE, CHIN_SIDE}, {CHIN_SIDE, TONGUE, HINGE},
    };
    // clang-format on
    mesh_add_symmetric(body, PATCH(points, faces));
}

static void add_teeth(mesh *body) {
    static const point points[] = {
        {-0.055f, 1.572f, 0.143f, BONE, HEAD, 0}, {-0.04f, 1.532f, 0.152f, BONE, HEAD, 0},
        {-0.02f, 1.575f, 0.16f, BONE, HEAD, 0},   {-0.004f, 1.544f, 0.166f, BONE, HEAD, 0},
        {0.016f, 1.575f, 0.162f, BONE, HEAD, 0},  {0.038f, 1.528f, 0.153f, BONE, HEAD, 0},
        {0.055f, 1.572f, 0.143f, BONE, HEAD, 0},  {-0.036f, 1.542f, 0.146f, BONE, JAW, 0},
        {-0.02f, 1.572f, 0.152f, BONE, JAW, 0},   {0, 1.542f, 0.163f, BONE, JAW, 0},
        {0.022f, 1.566f, 0.152f, BONE, JAW, 0},   {0.036f, 1.542f, 0.146f, BONE, JAW, 0},
    };
    static const int faces[][3] = {{0, 1, 2}, {2, 3, 4}, {4, 5, 6}, {7, 9, 8}, {9, 11, 10}};
    mesh_add_patch(body, LEFT, PATCH(points, faces));
}

static void add_eye(mesh *body, body_side side, float radius) {
    static const int faces[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}};
    point points[5];
    for (int i = 0; i < COUNT(points); i++) {
        float angle = 2 * GLM_PIf * (float)i / 5 + 0.9f;
        float x = radius * cosf(angle), y = radius * sinf(angle);
        points[i] = (point){0.06f + x, 1.658f + y, 0.152f - 0.3f * x - 0.1f * y, EYE, EYES, 0};
    }
    int first = body->vertex_count;
    mesh_add_patch(body, side, PATCH(points, faces));
    mesh_make_glow(body, first);
}

void model_add_head(mesh *body) {
    static const ring neck[] = {
        {{0, 1.58f, -0.005f, ROTTEN_SKIN, HEAD, 0}, 0.062f, 0.062f, 0},
        {{0, 1.39f, 0, SKIN, CHEST, 0}, 0.08f, 0.08f, 0},
    };
    mesh_begin(body, BODY_PIECE, SKIN_MATERIAL);
    mesh_add_tube(body, LEFT, 4, neck, COUNT(neck));
    add_skull(body);
    mesh_begin(body, BODY_PIECE, FLESH_MATERIAL);
    add_brain(body);
    mesh_begin(body, BODY_PIECE, SKIN_MATERIAL);
    add_jaw(body);
    mesh_begin(body, BODY_PIECE, FLESH_MATERIAL);
    add_teeth(body);
    add_eye(body, LEFT, 0.02f);
    add_eye(body, RIGHT, 0.027f);
}
