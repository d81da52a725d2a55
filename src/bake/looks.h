/* Which of the rig's meshes are baked, and how each may look: its piece, its dye and its material in each variant. */
#ifndef HORDE_BAKE_LOOKS_H
#define HORDE_BAKE_LOOKS_H

#include "bake/job.h"

#define HORDE_UNDYED ((horde_dyeing){.mask.image = HORDE_NONE})

/* The job owns the arrays. */
typedef struct horde_looks {
    horde_names pieces, variants; /* the variants leave out the model's own look */
    /* For each of the rig's meshes. */
    bool *kept;
    uint32_t *mesh_pieces;       /* HORDE_NONE for the body */
    const char **material_names; /* of the material that the model gave it */
    /* For each of the rig's materials; NULL without dyes and variants. */
    bool *varies; /* it is dyed, or differs in some variant */
    horde_dyeing *dyeings;
    uint32_t *variant_materials; /* as in horde_asset_info */
} horde_looks;

/* Applies the options. A mesh that is dyed or has variants gets a copy of its material, appended to the rig's. */
horde_status horde_choose_looks(horde_job *job, horde_looks *looks);

/* Part of horde_choose_looks: sets `kept`, `pieces`, `mesh_pieces` and `material_names`. */
horde_status horde_choose_meshes(horde_job *job, horde_looks *looks);
/* Sets `chosen`, for each mesh, to whether it is kept and `target` names it or its material. Fails if none is. */
horde_status horde_find_target(const horde_job *job, const horde_looks *looks, const char *target, bool *chosen,
                               bool *is_material);

/* Turns a painted mask into the weights of the four slots, in place. Returns false if it marks nothing. */
bool horde_convert_dye_mask(horde_rig_image *image);

/* The name that lists show. The options take the mesh's own name as well. */
static inline const char *horde_mesh_name(const horde_rig *rig, const horde_rig_mesh *mesh) {
    return *rig->nodes[mesh->node].name ? rig->nodes[mesh->node].name : mesh->name;
}

static inline bool horde_takes_dye(const horde_dyeing *dyeing) {
    return dyeing->slot || dyeing->mask.image != HORDE_NONE;
}

#endif
