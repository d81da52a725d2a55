/* horde_sprite.glsl, in C. */
#ifndef HORDE_TESTS_SPRITES_LOOKUP_H
#define HORDE_TESTS_SPRITES_LOOKUP_H

#include "sprites/sprites.h"

typedef struct sprite_query {
    uint32_t clip, phase;
    float to_eye[3];
    uint64_t pieces;
    uint32_t variant;
} sprite_query;

typedef struct sprite_corner {
    float position[3], texel[3];
} sprite_corner;

typedef struct sprite_texel {
    bool covered;
    float color[3], normal[3], glow;
    float dye_weights[HORDE_DYE_SLOTS];
} sprite_texel;

/* The angles are in degrees. */
sprite_query sprite_query_of(uint32_t clip, uint32_t phase, double azimuth, double elevation);
/* Corners 0 to 3 are (0, 0), (1, 0), (0, 1) and (1, 1). */
sprite_corner sprite_corner_of(const horde_sprites *sprites, const sprite_query *query, int corner);
sprite_texel sprite_texel_at(const horde_sprites *sprites, const sprite_query *query, const float texel[3]);

#endif
