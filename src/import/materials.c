#include "import/materials.h"

horde_status horde_add_material(horde_source *source, const char *name, uint32_t *material) {
    horde_rig *rig = &source->rig;
    if (rig->material_count >= source->material_capacity) {
        source->material_capacity = rig->material_count * 2 + 1;
        HORDE_GROW(source, rig->materials, rig->material_count, source->material_capacity);
        HORDE_GROW(source, rig->material_names, rig->material_count, source->material_capacity);
    }
    HORDE_TRY(horde_source_name(source, name, &rig->material_names[rig->material_count]));
    *material = rig->material_count++;
    rig->materials[*material] = (horde_material){
        .base_color = {1, 1, 1, 1},
        .alpha_cutoff = 0.5F,
        .normal_scale = 1,
        .base_texture.image = HORDE_NONE,
        .normal_texture.image = HORDE_NONE,
        .emissive_texture.image = HORDE_NONE,
        .normal_transform = {1, 0, 0, 1, 0, 0},
        .emissive_transform = {1, 0, 0, 1, 0, 0},
    };
    return HORDE_OK;
}

/* The texel of `image` at the same UV as texel `index` of `grid`. */
static const uint8_t *sample_nearest(const horde_image *image, const horde_rig_image *grid, size_t index) {
    size_t x = index % grid->width * image->width / grid->width, y = index / grid->width * image->height / grid->height;
    return image->pixels + (y * image->width + x) * 4;
}

/* `transmission` is 0 for an opacity map. */
static horde_status merge(horde_source *source, const horde_image *map, const horde_image *color, float transmission,
                          horde_rig_image *both) {
    bool has_alpha = false, has_light = false;
    for (size_t i = 0; i < (size_t)map->width * map->height; i++) {
        has_alpha |= map->pixels[i * 4 + 3] < 255;
        has_light |= map->pixels[i * 4 + 1] > 127;
    }
    both->width = color->width > map->width ? color->width : map->width;
    both->height = color->height > map->height ? color->height : map->height;
    HORDE_KEEP(source, both->pixels, (size_t)both->width * both->height * 4);
    for (size_t i = 0; i < (size_t)both->width * both->height; i++) {
        uint8_t *texel = memcpy(both->pixels + i * 4, sample_nearest(color, both, i), 4);
        if (transmission > 0) {
            texel[3] = (uint8_t)(255.5F - transmission * (float)sample_nearest(map, both, i)[0]);
        } else if (has_alpha || has_light) { /* an all dark map must mean transparency, so it hides nothing */
            texel[3] = sample_nearest(map, both, i)[has_alpha ? 3 : 1];
        }
    }
    return HORDE_OK;
}

/* An image that turns out to be damaged is white, as is HORDE_NONE. */
static horde_status open_or_white(horde_source *source, uint32_t image, horde_open_image *opened) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    horde_status status = image == HORDE_NONE ? HORDE_OK : horde_source_open_image(source, image, opened);
    if (image == HORDE_NONE || status != HORDE_OK) {
        *opened = (horde_open_image){.image = {1, 1, white}};
    }
    return horde_texture_error_to_warning(source, status);
}

static horde_status merge_into(horde_source *source, uint32_t map, uint32_t base, float transmission, uint32_t result) {
    horde_open_image opacity = {0}, color = {0};
    horde_rig_image both = {.name = source->rig.images[base == HORDE_NONE ? map : base].name};
    horde_status status = open_or_white(source, map, &opacity);
    status = status == HORDE_OK ? open_or_white(source, base, &color) : status;
    status = status == HORDE_OK ? merge(source, &opacity.image, &color.image, transmission, &both) : status;
    horde_image_close(&opacity);
    horde_image_close(&color);
    if (status == HORDE_OK) {
        source->rig.images[result] = both;
    }
    return status;
}

horde_status horde_merge_opacity_map(horde_source *source, uint32_t map, uint32_t base) {
    return merge_into(source, map, base, 0, map);
}

horde_status horde_merge_transmission_map(horde_source *source, uint32_t map, float factor, uint32_t *base) {
    uint32_t color = *base;
    HORDE_TRY(horde_add_blank_image(source, 1, 1, base));
    return merge_into(source, map, color, factor, *base);
}

horde_status horde_texture_error_to_warning(horde_source *source, horde_status status) {
    if (status == HORDE_OK || status == HORDE_ERROR_MEMORY) {
        return status;
    }
    const char *message = source->import->error->message;
    size_t path_size = strlen(source->path) < HORDE_PATH_IN_MESSAGE ? strlen(source->path) : HORDE_PATH_IN_MESSAGE;
    HORDE_WARN(source, "a texture is left out: %s", message + path_size + 2);
    return HORDE_OK;
}

typedef struct alpha_counts {
    size_t total, holes, translucent;
} alpha_counts;

static void count_alpha(alpha_counts *counts, float alpha) {
    counts->total++;
    counts->holes += alpha < 1;
    counts->translucent += alpha > 0.1F && alpha < 0.9F;
}

/* An alpha test does well enough for soft edges, but not for large translucent areas. */
static bool is_translucent(alpha_counts counts) {
    return counts.translucent > counts.total / 10;
}

/* Damage is left for the bake to report. */
static horde_status count_image_alpha(horde_source *source, uint32_t image, alpha_counts *counts) {
    horde_open_image opened;
    horde_status status = horde_source_open_image(source, image, &opened);
    for (size_t i = 0; status == HORDE_OK && i < (size_t)opened.image.width * opened.image.height; i++) {
        count_alpha(counts, (float)opened.image.pixels[i * 4 + 3] / 255);
    }
    horde_image_close(&opened);
    counts->total += counts->total == 0;
    return status == HORDE_ERROR_FORMAT ? HORDE_OK : status;
}

/* An image that an option supplies is read later, and may have holes. */
static bool gets_another_image(const horde_source *source, uint32_t material) {
    const horde_bake_extras *extras = source->import->desc->extras;
    bool named = false;
    for (size_t i = 0; extras && i < extras->texture_count; i++) {
        named |= strcmp(extras->textures[i].material, source->rig.material_names[material]) == 0;
    }
    return named;
}

static horde_status remove_blending(horde_source *source, const horde_rig_mesh *mesh, uint32_t index,
                                    alpha_counts vertices, alpha_counts *of_images) {
    horde_material *material = &source->rig.materials[index];
    uint32_t image = material->base_texture.image;
    float opacity = material->base_color[3];
    material->flags &= ~HORDE_MATERIAL_BLENDED;
    if (opacity > 0 && opacity < 0.5F) {
        material->flags |= HORDE_MATERIAL_MASKED;
        material->alpha_cutoff = HORDE_CLEAR_CUTOFF;
        return HORDE_OK;
    }
    if (image != HORDE_NONE && !of_images[image].total) {
        HORDE_TRY(count_image_alpha(source, image, &of_images[image]));
    }
    alpha_counts texels = image == HORDE_NONE ? (alpha_counts){0} : of_images[image];
    if (texels.holes || vertices.holes || opacity == 0 || gets_another_image(source, index)) {
        material->flags |= HORDE_MATERIAL_MASKED;
    }
    /* Relative to the material's own opacity, so that hair keeps its outline. */
    material->alpha_cutoff = opacity > 0 ? opacity / 2 : 0.5F;
    if ((opacity > 0 && opacity < 0.9F) || is_translucent(texels) || is_translucent(vertices)) {
        HORDE_WARN(source,
                   "mesh \"%s\" is translucent, but Horde does not blend: it is solid where its alpha is "
                   "%.2g or more, and a hole elsewhere",
                   mesh->name, (double)material->alpha_cutoff);
    }
    return HORDE_OK;
}

horde_status horde_remove_blending(horde_source *source) {
    horde_rig *rig = &source->rig;
    alpha_counts *of_images, *of_vertices;
    HORDE_SCRATCH(source, of_images, rig->image_count);
    HORDE_SCRATCH(source, of_vertices, rig->material_count);
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (uint32_t variant = 0; mesh->colors && variant <= rig->variant_count; variant++) {
            uint32_t index = horde_rig_material(rig, mesh, variant);
            for (size_t i = 0; (rig->materials[index].flags & HORDE_MATERIAL_BLENDED) && i < mesh->vertex_count; i++) {
                count_alpha(&of_vertices[index], mesh->colors[i * 4 + 3]);
            }
        }
    }
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (uint32_t variant = 0; variant <= rig->variant_count; variant++) {
            uint32_t index = horde_rig_material(rig, mesh, variant);
            if (rig->materials[index].flags & HORDE_MATERIAL_BLENDED) {
                HORDE_TRY(remove_blending(source, mesh, index, of_vertices[index], of_images));
            }
        }
    }
    return HORDE_OK;
}
