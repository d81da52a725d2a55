/* The materials, dyes, variants and images, as the file holds them. Only those that can be drawn are kept. */
#include "bake/steps.h"

/* The indices after the rig's materials are those that levels.h describes. */
static horde_material material_at(const horde_rig *rig, uint32_t index) {
    if (index < rig->material_count) {
        return rig->materials[index];
    }
    if (index >= rig->material_count + 2) {
        horde_material one_sided = rig->materials[index - rig->material_count - 2];
        one_sided.flags &= ~(uint32_t)HORDE_MATERIAL_DOUBLE_SIDED;
        return one_sided;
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

static bool add_images(horde_job *job, horde_contents *contents, const uint32_t *used, size_t count) {
    const horde_rig_image *sources = job->rig.images;
    horde_file_image *images = horde_job_allocate(job, count, sizeof *images);
    for (size_t i = 0; images && i < count; i++) {
        images[i] = (horde_file_image){sources[used[i]].width, sources[used[i]].height, contents->pixel_bytes};
        contents->pixel_bytes += (size_t)images[i].width * images[i].height * 4;
    }
    uint8_t *pixels = images ? horde_job_allocate(job, contents->pixel_bytes, 1) : NULL;
    for (size_t i = 0; pixels && i < count; i++) {
        memcpy(pixels + images[i].offset, sources[used[i]].pixels, (size_t)images[i].width * images[i].height * 4);
    }
    contents->images = images;
    contents->image_count = count;
    contents->pixels = pixels;
    return pixels != NULL;
}

static uint32_t stand_in(const horde_baker *baker, size_t variant, uint32_t material) {
    uint32_t count = baker->job->rig.material_count;
    return material < count ? baker->looks.variant_materials[variant * count + material] : material;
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

static bool add_materials(const horde_baker *baker, const horde_list *used, horde_list *images,
                          horde_contents *contents) {
    const horde_rig *rig = &baker->job->rig;
    horde_material *materials = horde_job_allocate(baker->job, used->count, sizeof *materials);
    horde_dyeing *dyeings = horde_job_allocate(baker->job, used->count, sizeof *dyeings);
    for (size_t i = 0; materials && dyeings && i < used->count; i++) {
        uint32_t source = ((const uint32_t *)used->items)[i];
        materials[i] = material_at(rig, source);
        dyeings[i] = baker->looks.dyeings && source < rig->material_count ? baker->looks.dyeings[source] : HORDE_UNDYED;
        contents->dyeing_count = horde_takes_dye(&dyeings[i]) ? used->count : contents->dyeing_count;
        uint32_t *uses[] = {&materials[i].base_texture.image, &materials[i].normal_texture.image,
                            &materials[i].emissive_texture.image, &dyeings[i].mask.image};
        for (size_t k = 0; k < sizeof uses / sizeof *uses; k++) {
            *uses[k] = *uses[k] == HORDE_NONE ? HORDE_NONE : horde_list_intern(images, uses[k], 1);
        }
    }
    contents->materials = materials;
    contents->material_count = used->count;
    contents->dyeings = dyeings;
    return materials && dyeings && !images->failed;
}

horde_status horde_store_materials(const horde_baker *baker, horde_part *parts, horde_contents *contents) {
    horde_list materials = HORDE_LIST_OF(uint32_t);
    horde_list images = HORDE_LIST_OF(uint32_t);
    for (size_t i = 0; i < contents->part_count; i++) {
        parts[i].material = horde_list_intern(&materials, &parts[i].material, 1);
    }
    bool ok = add_variants(baker, &materials, contents) && add_materials(baker, &materials, &images, contents) &&
              add_images(baker->job, contents, images.items, images.count);
    horde_list_free(&materials);
    horde_list_free(&images);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}
