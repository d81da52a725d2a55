/* The zombie again, with pieces that can be worn in any combination, clothes that take dyes, and variants of its skin.
 */
#include "model.h"

enum {
    PLASTIC = 0xe8b820,
    CANVAS = 0xa08858,
    HAIR_COLOR = 0x70482c,
    CLOTH = 0x8c94b0,
    WOOD = 0x8a6038,
    STEEL = 0x9098a0
};

enum {
    PALE = 1,
    FERAL,
    BURNT
};

static const material materials[] = {
    [FLESH_MATERIAL] = {.name = "flesh", .glow = {{1, 0.67f, 0.02f}}, .glows_in_places = true},
    [SKIN_MATERIAL] = {.name = "skin", .color = {{0.55f, 0.9f, 0.35f}}},
    [SHIRT_MATERIAL] = {.name = "shirt"},
    [TROUSERS_MATERIAL] = {.name = "trousers"},
    [GEAR_MATERIAL] = {.name = "gear"},
    [HAIR_MATERIAL] = {.name = "locks"},
    [TOOL_MATERIAL] = {.name = "tool"},
    {"pale skin", {{0.62f, 0.76f, 0.82f}}, .variant = PALE, .replaces = SKIN_MATERIAL},
    {"feral skin", {{0.62f, 0.3f, 0.36f}}, .variant = FERAL, .replaces = SKIN_MATERIAL},
    {"feral flesh", .glow = {{1, 0.02f, 0}}, .glows_in_places = true, .variant = FERAL, .replaces = FLESH_MATERIAL},
    {"burnt skin", {{0.16f, 0.15f, 0.14f}}, .variant = BURNT, .replaces = SKIN_MATERIAL},
    {0},
};

static void add_hat(mesh *body) {
    static const ring rings[] = {
        {{0, 1.885f, 0.01f, PLASTIC, HEAD, 0}, 0, 0, 0},
        {{0, 1.845f, 0.015f, PLASTIC, HEAD, 0}, 0.115f, 0.135f, 0},
        {{0, 1.755f, 0.02f, PLASTIC, HEAD, 0}, 0.155f, 0.175f, 0},
        {{0, 1.735f, 0.045f, PLASTIC, HEAD, 0}, 0.19f, 0.235f, 0},
        {{0, 1.73f, 0.02f, HOLLOW, HEAD, 0}, 0, 0, 0},
    };
    mesh_begin(body, HAT_PIECE, GEAR_MATERIAL);
    mesh_add_tube(body, LEFT, 6, rings, COUNT(rings));
}

/* Its front is inside the skull, which leaves the face bare. */
static void add_hair(mesh *body) {
    static const ring rings[] = {
        {{0, 1.835f, 0, HAIR_COLOR, HEAD, 0}, 0, 0, 0},
        {{0, 1.785f, 0.005f, HAIR_COLOR, HEAD, 0}, 0.13f, 0.155f, 0},
        {{0, 1.68f, -0.025f, HAIR_COLOR, HEAD, 0}, 0.165f, 0.15f, 0},
        {{0, 1.53f, -0.06f, HAIR_COLOR, HEAD, 0}, 0.165f, 0.115f, 0.12f},
        {{0, 1.55f, -0.03f, HOLLOW, HEAD, 0}, 0, 0, 0},
    };
    mesh_begin(body, HAIR_PIECE, HAIR_MATERIAL);
    mesh_add_tube(body, LEFT, 6, rings, COUNT(rings));
}

static void add_backpack(mesh *body) {
    static const ring rings[] = {
        {{0, 1.43f, -0.19f, CANVAS, CHEST, 0}, 0, 0, 0},
        {{0, 1.39f, -0.19f, CANVAS, CHEST, 0}, 0.19f, 0.13f, 0},
        {{0, 1.08f, -0.21f, CANVAS, CHEST, 0}, 0.22f, 0.16f, 0},
        {{0, 1.04f, -0.2f, MUD, CHEST, 0}, 0, 0, 0},
    };
    mesh_begin(body, BACKPACK_PIECE, GEAR_MATERIAL);
    mesh_add_tube(body, LEFT, 4, rings, COUNT(rings));
}

/* A flared tube round each thigh, so that a stride does not go through it. */
static void add_skirt(mesh *body) {
    static const ring rings[] = {
        {{0.04f, 0.98f, 0, CLOTH, HIPS, 0}, 0.15f, 0.135f, 0},
        {{0.07f, 0.82f, 0, CLOTH, THIGH, 0.4f}, 0.175f, 0.18f, 0},
        {{0.09f, 0.58f, 0, CLOTH, THIGH, 0.1f}, 0.2f, 0.23f, 0.1f},
        {{0.09f, 0.65f, 0, HOLLOW, THIGH, 0}, 0, 0, 0},
    };
    mesh_begin(body, SKIRT_PIECE, TROUSERS_MATERIAL);
    mesh_add_tube(body, LEFT, 5, rings, COUNT(rings));
    mesh_add_tube(body, RIGHT, 5, rings, COUNT(rings));
}

static void add_cleaver(mesh *body) {
    mesh_begin(body, CLEAVER_PIECE, TOOL_MATERIAL);
    mesh_add_box(body, (point){-0.225f, 0.67f, 0.04f, WOOD, HAND + JOINTS_PER_SIDE, 0}, 0.016f, 0.02f, 0.12f);
    mesh_add_box(body, (point){-0.225f, 0.63f, 0.28f, STEEL, HAND + JOINTS_PER_SIDE, 0}, 0.006f, 0.07f, 0.13f);
}

static void build(mesh *body) {
    model_add_zombie(body);
    /* The skin's green moves to its material, where a variant can replace it. */
    for (int i = 0; i < body->vertex_count; i++) {
        if (body->parts[i].material == SKIN_MATERIAL) {
            body->colors[i] = glms_vec3_clamp(glms_vec3_div(body->colors[i], materials[SKIN_MATERIAL].color), 0, 1);
        }
    }
    add_hat(body);
    add_hair(body);
    add_backpack(body);
    add_skirt(body);
    add_cleaver(body);
}

const model varied_model = {
    .build = build,
    .pieces = (const char *const[]){"body", "tie", "hat", "hair", "backpack", "skirt", "cleaver", NULL},
    .materials = materials,
    .variants = (const char *const[]){"pale", "feral", "burnt", NULL},
    .clips = (const clip *const[]){&idle_clip, &walk_clip, &run_clip, &attack_clip, &die_clip, &rise_clip, &thrown_clip,
                                   &rot_clip, NULL},
    .glow_texel = {255, 255, 255},
};
