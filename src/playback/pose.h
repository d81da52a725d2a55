/* Posing an instance's vertices and triangles one at a time, in no memory but the caller's stack. */
#ifndef HORDE_PLAYBACK_POSE_H
#define HORDE_PLAYBACK_POSE_H

#include "asset/masks.h"
#include "playback/playback.h"

enum {
    HORDE_CACHED_VERTICES = 512
};

typedef struct horde_poser {
    const horde_asset *asset;
    horde_affine matrix;
    horde_blend blend;
    uint64_t pieces;
    bool masked;
    horde_masking masking;
} horde_poser;

/* `matrix` is applied to each vertex last. */
void horde_start_poser(horde_poser *poser, const horde_playback *playback, uint32_t slot, const horde_affine *matrix);
void horde_pose_vertex(const horde_poser *poser, uint32_t vertex, float point[3]);

/* Walks the triangles of level 0 that an instance wears. */
typedef struct horde_triangles {
    const horde_poser *poser;
    uint32_t number; /* of the present one, counted through all the parts */
    float corners[3][3];
    uint32_t next_part;
    const uint32_t *indices, *end;
    uint32_t cached[HORDE_CACHED_VERTICES];
    float points[HORDE_CACHED_VERTICES][3];
} horde_triangles;

void horde_start_triangles(horde_triangles *walk, const horde_poser *poser);
/* False after the last. */
bool horde_next_triangle(horde_triangles *walk);
/* The corners of the triangle that has this number. */
void horde_pose_triangle(const horde_poser *poser, uint32_t number, float corners[3][3]);

#endif
