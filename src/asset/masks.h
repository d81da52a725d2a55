/* Posing with a mask: one blend of clips plays above a joint, another below, and the upper part can be turned.
 * horde_mask.glsl does the same. */
#ifndef HORDE_ASSET_MASKS_H
#define HORDE_ASSET_MASKS_H

#include "asset/asset.h"

/* What is the same for all vertices of a pose. */
typedef struct horde_masking {
    const horde_mask_weight *weights;
    float weight;   /* of the upper clips */
    float pivot[3]; /* where the lower clips put the joint */
    float aim[4];   /* a quaternion */
    uint32_t clip_count;
    struct {
        horde_blend blend;
        horde_affine carry; /* from this clip's joint to the lower clips', times its weight among the upper clips */
    } clips[3];
} horde_masking;

/* `mask` counts from 1. `upper` is ignored if `weight` is 0. `aim` is a yaw and a pitch. */
horde_masking horde_make_masking(const horde_asset *asset, uint32_t mask, const horde_blend *lower,
                                 const horde_blend *upper, float weight, const float aim[2]);
/* These two change, in place, what the lower clips gave. */
void horde_mask_vertex(const horde_masking *masking, const horde_asset *asset, uint32_t vertex, float position[3]);
void horde_mask_socket(const horde_masking *masking, const horde_asset *asset, uint32_t socket, horde_affine *matrix);

/* The inverse of a matrix that flattens space is taken to be zero. */
horde_affine horde_affine_inverse(const horde_affine *matrix);

/* How many weights each mask has: one for each animated vertex and then each socket, in whole texels of four. */
static inline size_t horde_mask_weight_stride(const horde_contents *contents) {
    return (contents->info.animated_vertex_count + contents->socket_count + 3) / 4 * 4;
}

static inline horde_mask_weight horde_socket_weight(const horde_contents *contents, size_t mask, size_t socket) {
    return contents
        ->mask_weights[(mask - 1) * horde_mask_weight_stride(contents) + contents->info.animated_vertex_count + socket];
}

#endif
