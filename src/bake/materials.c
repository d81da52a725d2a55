/* The materials, dyes, variants and images, as the file holds them. Only those that can be drawn are kept. */
#include "bake/steps.h"

/* The rig's material that an index is, or is the one-sided copy of. levels.h describes the indices after the rig's. */
static uint32_t original_of(const horde_rig *rig, uint32_t index) {
    uint32_t first_copy = rig->material_count + 2;
    return index < rig->material_count ? index : index >= first_copy ? index - first_copy : HORDE_NONE;
}

static horde_material material_at(const horde_rig *rig, uint32_t index) {
    uint32_t original = original_of(rig, index);
    if (original != HORDE_NONE) {
        horde_material material = rig->materials[original];
        material.flags &= index == original ? UINT32_MAX : ~(uint32_t)HORDE_MATERIAL_DOUBLE_SIDED;
        return material;
    }
    const horde_texture none = {.image = HORDE_NONE};
    return (horde_material){.base_color = {1, 1, 1, 1},
                            .alpha_cutoff = 0.5F,
                            .normal_scale = 1,
                            .flags = index > rig->material_count ? HORDE_MATERIAL_DOUBLE_SIDED : 0,
                            .base_texture = none,
                            .normal_texture = none,
                            .emissive_texture = none,
                            .normal_transform = {1, 0, 0, 1, 0, 0},
                            .emissive_transform = {1, 0, 0, 1, 0, 0}};
}

static void add_images(const horde_stored_images *images, horde_contents *contents) {
    contents->images = images->records;
    contents->image_count = images->count;
    contents->pixels = images->bytes;
    contents->pixel_bytes = images->size;
    contents->image_formats = images->formats;
    /* Without this section, release 1.0 can read the file. */
    for (size_t i = 0; i < images->count; i++) {
        contents->image_format_count =
            images->formats[i] == HORDE_IMAGE_RGBA ? contents->image_format_count : images->count;
    }
}

static uint32_t stand_in(const horde_baker *baker, size_t variant, uint32_t material) {
    const horde_rig *rig = &baker->job->rig;
    uint32_t original = original_of(rig, material);
    return original == HORDE_NONE
               ? material
               : material - original + horde_look_material(rig, &baker->looks, variant + 1, original);
}

/* Adds to `used` the materials that stand in for those in it. */
static bool add_variants(const horde_baker *baker, horde_list *used, horde_contents *contents) {
    size_t variant_count = baker->looks.variants.count, own_count = used->count;
    for (size_t i = 0; i < own_count * variant_count; i++) {
        uint32_t other = stand_in(baker, i / own_count, ((const uint32_t *)used->items)[i % own_count]);
        horde_list_intern(used, &other, 1);
    }
    size_t count = contents->variant_material_count = variant_count * used->count;
    uint32_t *table = horde_job_allocate(baker->job, count, sizeof *table);
    for (size_t i = 0; table && !used->failed && i < count; i++) {
        uint32_t other = stand_in(baker, i / used->count, ((const uint32_t *)used->items)[i % used->count]);
        table[i] = horde_list_intern(used, &other, 1);
    }
    contents->variant_materials = table;
    return table && !used->failed;
}

static bool add_materials(const horde_baker *baker, const horde_list *used, horde_contents *contents) {
    const horde_rig *rig = &baker->job->rig;
    horde_material *materials = horde_job_allocate(baker->job, used->count, sizeof *materials);
    horde_dyeing *dyeings = horde_job_allocate(baker->job, used->count, sizeof *dyeings);
    for (size_t i = 0; materials && dyeings && i < used->count; i++) {
        uint32_t source = ((const uint32_t *)used->items)[i];
        materials[i] = material_at(rig, source);
        uint32_t original = original_of(rig, source);
        dyeings[i] = baker->looks.dyeings && original != HORDE_NONE ? baker->looks.dyeings[original] : HORDE_UNDYED;
        contents->dyeing_count = horde_takes_dye(&dyeings[i]) ? used->count : contents->dyeing_count;
        uint32_t *uses[] = {&materials[i].base_texture.image, &materials[i].normal_texture.image,
                            &materials[i].emissive_texture.image, &dyeings[i].mask.image};
        for (size_t k = 0; k < sizeof uses / sizeof *uses; k++) {
            *uses[k] = *uses[k] == HORDE_NONE ? HORDE_NONE : baker->images.index_of[*uses[k]];
        }
    }
    contents->materials = materials;
    contents->material_count = used->count;
    contents->dyeings = dyeings;
    return materials && dyeings;
}

horde_status horde_store_materials(const horde_baker *baker, horde_part *parts, horde_contents *contents) {
    horde_list materials = HORDE_LIST_OF(uint32_t);
    for (size_t i = 0; i < contents->part_count; i++) {
        parts[i].material = horde_list_intern(&materials, &parts[i].material, 1);
    }
    bool ok = add_variants(baker, &materials, contents) && add_materials(baker, &materials, contents);
    add_images(&baker->images, contents);
    horde_list_free(&materials);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}
