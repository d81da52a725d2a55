/* What an attached instance's crowd keeps of its ancestors, so that its shaders read no other crowd.
 * horde_attach.glsl reads these layouts. Places are texels of horde_tables.parents. */
#ifndef HORDE_TABLES_PARENTS_H
#define HORDE_TABLES_PARENTS_H

#include "tables/mask_row.h"
#include "tables/records.h"

/* A row of HORDE_STREAM_ANCHORS. An attached instance's trajectory is that of its root, the ancestor
 * that is attached to nothing, so culling and the spatial index treat it as a walker with a wider sphere. */
typedef struct horde_anchor {
    uint32_t chain;       /* its own offset as a horde_affine, and then a horde_ancestor for each, nearest first */
    float reach;          /* the furthest that it gets from the root, over the record's scale */
    uint32_t root_source; /* the record's timestamp is on this crowd's clock */
    uint32_t length;      /* of the chain; 0 if it is not attached */
} horde_anchor;

/* A crowd that has ancestors in it. Its clocks follow, and then its asset's timeline, socket frames and mask
 * frames. */
typedef struct horde_source_times {
    uint32_t now, age; /* in ticks */
    float last_step;
    uint32_t unused;
} horde_source_times;

typedef struct horde_copied_play {
    horde_phase phase_offset;
    int32_t speed;
    uint32_t track;
    uint16_t fading, mask_follows;
    horde_fade fade;
} horde_copied_play;

typedef struct horde_ancestor {
    horde_affine matrix; /* to the socket that it hangs on; for the root, its scale, and its rotation before its yaw */
    uint32_t source, timeline;
    uint32_t socket, frame_stride; /* the socket's matrix in frame 0, and the texels from one frame to the next */
    horde_copied_play play;
} horde_ancestor;

/* Follows an ancestor whose crowd uses masks. */
typedef struct horde_ancestor_mask {
    horde_mask_row row;
    uint32_t joint; /* its matrix in frame 0 */
    horde_mask_weight socket_weight;
    uint32_t unused[2];
    horde_copied_play overlay;
} horde_ancestor_mask;

enum {
    HORDE_MAX_CHAIN = 3 + HORDE_MAX_ATTACHMENT_DEPTH * (8 + 6)
};

_Static_assert(sizeof(horde_anchor) == 16 && sizeof(horde_source_times) == 16 && sizeof(horde_ancestor) == 8 * 16 &&
                   sizeof(horde_ancestor_mask) == 6 * 16,
               "horde_attach.glsl reads these layouts");

#endif
