/* Evaluates a clip's channels to a pose. */
#ifndef HORDE_BAKE_SAMPLER_H
#define HORDE_BAKE_SAMPLER_H

#include "bake/skinned_mesh.h"
#include "import/keys.h"

/* Belongs to one thread. */
typedef struct horde_sampler {
    const horde_skinned_mesh *skin;
    const horde_baked_clip *clip;
    struct horde_sampled_node *nodes;
    float *weights;
    uint64_t pending_steps; /* charged to the shared counter in batches, to avoid contention */
} horde_sampler;

/* With a NULL clip, it samples the rest pose. Free it even on failure. */
bool horde_sampler_init(horde_sampler *sampler, const horde_skinned_mesh *skin, const horde_baked_clip *clip);
/* Call it after the clip's channels have been replaced by others for the same nodes. */
void horde_sampler_bind(horde_sampler *sampler);
void horde_sampler_free(horde_sampler *sampler);

/* Charges work. Returns false once the work limit is exceeded, after which samples and measurements are meaningless. */
bool horde_sampler_charge(horde_sampler *sampler, uint64_t steps);

/* Writes the pose at `time`, in the source's seconds. Returns false if it is not finite or the work limit is
 * exceeded. */
bool horde_sample(horde_sampler *sampler, double time, horde_side side, float *pose);

/* A node's position in the last pose sampled: in its parent's space, and in the asset's. */
void horde_sampled_position(const horde_sampler *sampler, uint32_t node, float local[3], float world[3]);

#endif
