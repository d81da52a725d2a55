/* Checks and repairs that the nodes, meshes and clips of every format go through. */
#ifndef HORDE_IMPORT_PARTS_H
#define HORDE_IMPORT_PARTS_H

#include "import/source.h"

extern const float horde_identity_matrix[16];

#define HORDE_BAD_NUMBER "NaN, infinity or a number over 1e12"

/* False for NaN, infinity, and numbers so large that multiplying them could overflow. */
bool horde_all_finite(const float *values, size_t count);
bool horde_node_is_finite(const horde_rig_node *node);
/* Also checks the bind matrices of its joints, whose indices must be in range. */
bool horde_mesh_is_finite(const horde_rig *rig, const horde_rig_mesh *mesh);

/* The length of channel->values. */
static inline size_t horde_channel_float_count(const horde_rig_channel *channel) {
    return (size_t)channel->key_count * channel->width * (channel->interpolation == HORDE_RIG_CUBIC ? 3 : 1);
}

static inline float horde_saturate(float value) {
    return value > 1 ? 1 : value > 0 ? value : 0;
}

/* Sets the matrix, and the nearest translation, rotation and scale for a clip to start from. */
void horde_set_node_matrix(horde_rig_node *node, const float matrix[16]);

void horde_compose_matrix(const float translation[3], const float rotation[4], const float scale[3], float matrix[16]);
/* Fails unless the node's transform is finite. */
horde_status horde_check_node(const horde_source *source, const horde_rig_node *node);

/* Gives the node its range of the rig's morph weights, which are allocated once all are counted. */
horde_status horde_assign_weights(horde_source *source, horde_rig_node *node, uint64_t count);

/* Allocates the rig's arrays for at most these counts, with one extra joint a mesh for horde_bind_rigidly. */
horde_status horde_reserve_meshes(horde_source *source, uint64_t meshes, uint64_t joints);

/* Fails unless the mesh's indices are in range and its numbers are finite. */
horde_status horde_check_mesh(const horde_source *source, const horde_rig_mesh *mesh);

void horde_color_from_srgb(const float srgb[4], float linear[4]);

/* Appends the channel, unless its values are not finite. clip->channels must have room. */
horde_status horde_add_channel(const horde_source *source, horde_rig_clip *clip, const horde_rig_channel *channel);

/* Counts a mesh against the limits, before memory is spent on it. */
horde_status horde_charge_mesh(horde_source *source, uint64_t vertex_count, uint64_t triangle_count);

/* Gives each vertex `count` joints and weights, all zero. */
horde_status horde_allocate_influences(horde_source *source, horde_rig_mesh *mesh, uint32_t count);

/* Skins an unskinned mesh wholly to one joint at its own node, so that the baker has only one kind of mesh. */
horde_status horde_bind_rigidly(horde_source *source, horde_rig_mesh *mesh);

/* Makes each vertex's weights sum to 1, and drops the slots that no vertex uses. One with no weight follows its first
 * joint. */
void horde_normalize_weights(horde_rig_mesh *mesh);

/* Extends the clip's start and end to include these key times, or with `first` sets them. Fails if the times are not
 * sorted or the clip gets too long. */
horde_status horde_extend_clip(horde_source *source, horde_rig_clip *clip, const float *times, uint32_t count,
                               bool first);

#endif
