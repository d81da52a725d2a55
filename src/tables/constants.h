/* The shaders' `uvec4 horde_constants[]`, by name. horde_common.glsl has the same names. */
#ifndef HORDE_TABLES_CONSTANTS_H
#define HORDE_TABLES_CONSTANTS_H

#include <horde/horde.h>

/* The rows in every draw list. Hosts that bind the nine tables themselves declare just these. */
typedef struct horde_list_constants {
    float origin[3];
    uint32_t now; /* in ticks */
    float position_min[3];
    uint32_t frame_stride; /* texels */
    float position_step[3];
    uint32_t age; /* in ticks */
    float eye[4];
    float last_step, size;
    uint32_t influence_groups, unused;
    uint32_t places, velocities, timestamps; /* texels from the first record; 0 for those that the layout lacks */
    uint32_t spare;
    uint32_t sprites[2][4];
} horde_list_constants;

/* The rows that a horde_renderer adds. To other hosts they read as zeros, so zero must mean "as with nine tables". */
typedef struct horde_constants {
    horde_list_constants list;
    /* Where each table starts in its buffer, in texels. The instances and the timeline are first in theirs. */
    uint32_t fades, clocks, groups;
    uint32_t layer_shift; /* as a texture, the crowd's buffer has layers of HORDE_TABLE_SIDE >> this many rows */
    uint32_t skin, sprite_tiles;
    uint32_t streams[6]; /* 0 for a stream that is not enabled */
    float view_projection[16];
    /* For horde_cull.glsl; see horde_frustum. */
    float depth[4];
    float slope, jitter;
    uint32_t threshold_count, sprite_level;
    float thresholds[16], planes[10][4];
    uint32_t layers, discard_layers;
    /* With history: where each half of the crowd's buffer starts, and the last frame's times and camera. */
    uint32_t present, past, past_now, past_age;
    uint32_t past_count; /* of instances */
    uint32_t parents;    /* more tables, as in rows 8 and 9 */
    float past_view_projection[16];
    uint32_t masks;
    uint32_t past_anchors, past_masks; /* the two streams that a pose reads; 0 if the last frame had none */
    uint32_t past_layout;
} horde_constants;

_Static_assert(sizeof(horde_list_constants) == HORDE_CONSTANT_ROWS * 16 && sizeof(horde_constants) == 38 * 16,
               "horde_common.glsl reads these layouts");

#endif
