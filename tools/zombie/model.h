/* What the zombie looks like: an office worker, some weeks on. */
#ifndef ZOMBIE_MODEL_H
#define ZOMBIE_MODEL_H

#include "glb.h"

enum {
    SKIN = 0x84ab66,
    PALE_SKIN = 0xa6c482,
    ROTTEN_SKIN = 0x52704c,
    HOLLOW = 0x1a0d14,
    BLOOD = 0x8c1410,
    DRIED_BLOOD = 0x420a0c,
    BRAIN = 0xc4606a,
    BONE = 0xf2e8c4,
    EYE = 0xd8b028,
    SHIRT = 0xaab0a8,
    DIRTY_SHIRT = 0x7a7562,
    SILK = 0xc4281c,
    TROUSERS = 0x3b4a6b,
    WORN_TROUSERS = 0x566688,
    MUD = 0x3a3530,
    LEATHER = 0x4a2f1f
};

/* The parts of the varied zombie. The plain one is all of one piece and one material. */
enum {
    BODY_PIECE,
    TIE_PIECE,
    HAT_PIECE,
    HAIR_PIECE,
    BACKPACK_PIECE,
    SKIRT_PIECE,
    CLEAVER_PIECE
};

enum {
    FLESH_MATERIAL,
    SKIN_MATERIAL,
    SHIRT_MATERIAL,
    TROUSERS_MATERIAL,
    GEAR_MATERIAL,
    HAIR_MATERIAL,
    TOOL_MATERIAL
};

extern const model zombie_model, varied_model, survivor_model, props_model;

void model_add_zombie(mesh *body);
void model_add_foot(mesh *body, body_side side, uint32_t upper, uint32_t sole);
void model_add_head(mesh *body);

#endif
