/* Changes to the model's own materials: textures that the options supply, and clear surfaces. */
#include "bake/looks.h"
#include "import/images.h"

/* `copies` will follow the rig's materials. */
static uint32_t edited(const horde_rig *rig, horde_list *copies, uint32_t index, const horde_material *material) {
    bool same = memcmp((const void *)material, (const void *)&rig->materials[index], sizeof *material) == 0;
    return same ? index : rig->material_count + horde_list_intern(copies, material, 1);
}

horde_status horde_edit_materials(horde_job *job, const horde_looks *looks, horde_material_editor *edit,
                                  void *context) {
    horde_rig *rig = &job->rig;
    horde_list copies = HORDE_LIST_OF(horde_material);
    bool ok = true;
    for (uint32_t i = 0; ok && i < rig->mesh_count; i++) {
        if (!looks->kept[i]) {
            continue;
        }
        const horde_rig_mesh before = rig->meshes[i];
        size_t variants = before.variant_materials ? rig->variant_count : 0;
        /* Instances of a mesh share the old array. */
        uint32_t *others = variants ? horde_job_allocate(job, variants, sizeof *others) : NULL;
        ok = others || !variants;
        for (size_t variant = 0; ok && variant <= variants; variant++) {
            uint32_t index = horde_rig_material(rig, &before, variant);
            horde_material material = rig->materials[index];
            edit(context, i, index == before.material, &material);
            *(variant ? &others[variant - 1] : &rig->meshes[i].material) = edited(rig, &copies, index, &material);
        }
        rig->meshes[i].variant_materials = others;
    }
    horde_material *all =
        ok && !copies.failed ? horde_job_allocate(job, rig->material_count + copies.count, sizeof *all) : NULL;
    if (all && copies.count) {
        memcpy(all, rig->materials, rig->material_count * sizeof *all);
        memcpy(all + rig->material_count, copies.items, copies.count * sizeof *all);
        rig->materials = all;
        rig->material_count += (uint32_t)copies.count;
        rig->material_names = NULL; /* too short now; `looks` has each mesh's */
    }
    horde_list_free(&copies);
    return all ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}

horde_status horde_add_option_image(horde_job *job, const char *path, bool decode, uint32_t *image) {
    HORDE_TRY(horde_rig_add_image(&job->desc, &job->rig, path, image, job->error));
    horde_rig_image *added = &job->rig.images[*image];
    added->required = true;
    if (!decode || added->pixels) {
        return HORDE_OK;
    }
    size_t size = (size_t)added->width * added->height * 4;
    uint8_t *pixels = horde_job_allocate(job, size, 1);
    horde_open_image opened;
    horde_status status = pixels ? horde_image_open(added, &opened) : HORDE_ERROR_MEMORY;
    if (status != HORDE_OK) {
        return status == HORDE_ERROR_MEMORY ? HORDE_JOB_OUT_OF_MEMORY(job)
                                            : HORDE_JOB_FAIL(job, status, HORDE_DAMAGED_IMAGE, path);
    }
    added->pixels = memcpy(pixels, opened.image.pixels, size);
    horde_image_close(&opened);
    return HORDE_OK;
}

/* A material's name wins over a mesh's here. */
static horde_status find_material(const horde_job *job, const horde_looks *looks, const char *name, bool *chosen) {
    bool found = false;
    for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
        found |= chosen[i] = looks->kept[i] && strcmp(looks->material_names[i], name) == 0;
    }
    return found ? HORDE_OK : horde_find_target(job, looks, name, chosen, &(bool){false});
}

/* `context` has one more than the new image of each mesh, or 0. */
static void set_image(void *context, uint32_t mesh, bool is_own, horde_material *material) {
    const uint32_t *images = context;
    if (images[mesh] && is_own) {
        horde_set_base_image(material, images[mesh] - 1);
    }
}

static void note_missing_texture(const horde_job *job, const horde_looks *looks) {
    const horde_rig *rig = &job->rig;
    const char *material = NULL;
    for (uint32_t i = 0; !rig->image_count && !material && i < rig->mesh_count; i++) {
        material = looks->kept[i] && rig->meshes[i].uvs ? looks->material_names[i] : NULL;
    }
    if (material) {
        horde_job_say(job, HORDE_BAKE_NOTE,
                      "it has UVs but no image; if it has a texture, give that with --texture '%.200s=IMAGE'",
                      material);
    }
}

horde_status horde_choose_textures(horde_job *job, const horde_looks *looks) {
    const horde_bake_texture *textures = job->extras.textures;
    if (!job->extras.texture_count) {
        note_missing_texture(job, looks);
        return HORDE_OK;
    }
    bool *chosen = horde_job_allocate(job, job->rig.mesh_count, sizeof *chosen);
    uint32_t *of_meshes = horde_job_allocate(job, job->rig.mesh_count, sizeof *of_meshes);
    uint32_t *images = horde_job_allocate(job, job->extras.texture_count, sizeof *images);
    if (!chosen || !of_meshes || !images) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (size_t entry = 0; entry < job->extras.texture_count; entry++) {
        HORDE_TRY(find_material(job, looks, textures[entry].material, chosen));
        HORDE_TRY(horde_require_uvs(job, chosen, textures[entry].image));
        size_t first = 0; /* a file is stored once */
        while (strcmp(textures[first].image, textures[entry].image) != 0) {
            first++;
        }
        HORDE_TRY(first == entry ? horde_add_option_image(job, textures[entry].image, false, &images[entry])
                                 : HORDE_OK);
        for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
            of_meshes[i] = chosen[i] && job->rig.meshes[i].uvs ? images[first] + 1 : of_meshes[i];
        }
    }
    return horde_edit_materials(job, looks, set_image, of_meshes);
}

static bool is_clear(const horde_material *material) {
    return (material->flags & HORDE_MATERIAL_MASKED) && material->alpha_cutoff == HORDE_CLEAR_CUTOFF;
}

static void make_solid(void *context, uint32_t mesh, bool is_own, horde_material *material) {
    const horde_rig *rig = context;
    (void)is_own;
    if (is_clear(material)) {
        material->alpha_cutoff = material->base_color[3] / 2;
        if (material->base_texture.image == HORDE_NONE && !rig->meshes[mesh].colors) {
            material->flags &= ~(uint32_t)HORDE_MATERIAL_MASKED;
        }
    }
}

horde_status horde_find_clear_meshes(horde_job *job, const horde_looks *looks, bool *unseen) {
    const horde_rig *rig = &job->rig;
    bool any_solid = false;
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        any_solid |= looks->kept[i] && !is_clear(&rig->materials[rig->meshes[i].material]);
    }
    if (!any_solid) {
        horde_job_say(job, HORDE_BAKE_WARNING, "all of it is translucent, but Horde does not blend: it is drawn solid");
        return horde_edit_materials(job, looks, make_solid, &job->rig);
    }
    const char *named = "";
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        size_t clear_looks = 0;
        for (size_t variant = 0; looks->kept[i] && variant <= rig->variant_count; variant++) {
            clear_looks += is_clear(&rig->materials[horde_rig_material(rig, &rig->meshes[i], variant)]);
        }
        unseen[i] = clear_looks > rig->variant_count && looks->mesh_pieces[i] == HORDE_NONE;
        if (clear_looks && named != looks->material_names[i]) {
            named = looks->material_names[i];
            horde_job_say(job, HORDE_BAKE_WARNING,
                          "material '%s' of mesh '%s' is mostly clear, and Horde does not blend: it is left out%s, so "
                          "that what lies behind it shows",
                          named, horde_mesh_name(rig, &rig->meshes[i]),
                          clear_looks > rig->variant_count ? "" : " of the variants where it is");
        }
    }
    return HORDE_OK;
}
