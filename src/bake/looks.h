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

/* Fails unless a chosen mesh has UVs. `image` is for the message. */
horde_status horde_require_uvs(const horde_job *job, const bool *chosen, const char *image);

/* Further parts of horde_choose_looks. The first applies `textures`. The second marks the meshes that are clear in
 * every look. The third gives a mesh its own copy of a normal map if its tangents lie unlike those of other users. */
horde_status horde_choose_textures(horde_job *job, const horde_looks *looks);
horde_status horde_find_clear_meshes(horde_job *job, const horde_looks *looks, bool *unseen);
horde_status horde_separate_normal_maps(horde_job *job, const horde_looks *looks);

/* Lets `edit` change each kept mesh's material, in each of the model's looks. A changed one is appended as a copy.
 * `is_own` says that the mesh has this material in the model's own look. */
typedef void horde_material_editor(void *context, uint32_t mesh, bool is_own, horde_material *material);
horde_status horde_edit_materials(horde_job *job, const horde_looks *looks, horde_material_editor *edit, void *context);
/* Reads an image that an option names. Unless `decode` is set, a large one may have no `pixels`. */
horde_status horde_add_option_image(horde_job *job, const char *path, bool decode, uint32_t *image);

/* Turns a painted mask into the weights of the four slots, in place. Returns false if it marks nothing. */
bool horde_convert_dye_mask(horde_rig_image *image);

/* The name that lists show. The options take the mesh's own name as well. */
static inline const char *horde_mesh_name(const horde_rig *rig, const horde_rig_mesh *mesh) {
    return *rig->nodes[mesh->node].name ? rig->nodes[mesh->node].name : mesh->name;
}

/* A plain colour is replaced, where a texture's tint is kept. */
static inline void horde_set_base_image(horde_material *material, uint32_t image) {
    for (int i = 0; material->base_texture.image == HORDE_NONE && i < 3; i++) {
        material->base_color[i] = 1;
    }
    material->base_texture.image = image;
}

/* The material that stands in for another, after horde_choose_looks. Variant 0 is the model's own look. */
static inline uint32_t horde_look_material(const horde_rig *rig, const horde_looks *looks, size_t variant,
                                           uint32_t material) {
    return variant ? looks->variant_materials[(variant - 1) * rig->material_count + material] : material;
}

static inline bool horde_takes_dye(const horde_dyeing *dyeing) {
    return dyeing->slot || dyeing->mask.image != HORDE_NONE;
}

#endif
