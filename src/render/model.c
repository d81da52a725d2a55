/* From an asset to the shaders, textures, material uniforms and index buffer that draw it. */
#include "render/renderer.h"

uint32_t horde_part_shader(const horde_model *model, uint32_t part, uint32_t material, bool depth_only) {
    uint32_t shader = model->materials.items[material].shader | model->part_shaders.items[part];
    if (!depth_only) {
        return shader;
    }
    uint32_t kept = HORDE_SHADER_BONES;
    if (shader & HORDE_SHADER_MASKED) {
        kept |= HORDE_SHADER_MASKED | HORDE_SHADER_BASE_TEXTURE | HORDE_SHADER_VERTEX_COLORS;
    }
    bool needs_surface = (shader & HORDE_SHADER_MASKED) || (model->host_shader & HORDE_SHADER_DISCARD);
    return (shader & kept) | HORDE_SHADER_DEPTH | (needs_surface ? 0 : HORDE_SHADER_POSITIONS);
}

bool horde_material_varies(const horde_asset_info *info, uint32_t material) {
    uint32_t variant = 1;
    while (variant < info->variant_count && horde_variant_material(info, variant, material) == material) {
        variant++;
    }
    return variant < info->variant_count;
}

static void add_shader(horde_model *model, uint32_t shader) {
    uint32_t index = 0;
    while (index < model->shaders.count && model->shaders.items[index] != shader) {
        index++;
    }
    model->shaders.items[index] = shader;
    model->shaders.count += index == model->shaders.count;
}

/* Materials that sample an image in the same way share a texture. */
static uint32_t add_texture(horde_model *model, const horde_asset_info *info, horde_texture sampling, bool srgb) {
    if (sampling.image == HORDE_NONE) {
        return 0;
    }
    for (uint32_t index = 1; index < model->textures.count; index++) {
        const horde_render_texture *known = &model->textures.items[index];
        if (known->srgb == srgb && memcmp(&known->sampling, &sampling, sizeof sampling) == 0) {
            return index;
        }
    }
    const horde_image *image = &info->images[sampling.image];
    model->textures.items[model->textures.count] = (horde_render_texture){*image, sampling, srgb, {0}};
    model->texture_bytes += (uint64_t)image->width * image->height * 4 * 4 / 3; /* with its mipmaps */
    return model->textures.count++;
}

/* horde_draw.glsl names the rows. */
static horde_draw describe_material(horde_model *model, const horde_asset_info *info, uint32_t index) {
    const horde_material *material = &info->materials[index];
    horde_draw draw = {.material = index, .cull_back = !(material->flags & HORDE_MATERIAL_DOUBLE_SIDED)};
    draw.textures[0] = add_texture(model, info, material->base_texture, true);
    draw.textures[1] = add_texture(model, info, material->normal_texture, false);
    draw.textures[2] = add_texture(model, info, material->emissive_texture, true);
    const horde_dyeing *dyeing = info->dyeings ? &info->dyeings[index] : &(horde_dyeing){.mask.image = HORDE_NONE};
    draw.textures[3] = add_texture(model, info, dyeing->mask, false);
    draw.shader =
        (dyeing->slot || draw.textures[3] ? HORDE_SHADER_DYED : 0) | (draw.textures[3] ? HORDE_SHADER_DYE_TEXTURE : 0) |
        (info->store == HORDE_STORE_BONES ? HORDE_SHADER_BONES : 0) |
        (draw.textures[0] ? HORDE_SHADER_BASE_TEXTURE : 0) | (draw.textures[1] ? HORDE_SHADER_NORMAL_TEXTURE : 0) |
        (draw.textures[2] ? HORDE_SHADER_EMISSIVE_TEXTURE : 0) |
        (material->flags & HORDE_MATERIAL_MASKED ? HORDE_SHADER_MASKED : 0) |
        (material->flags & HORDE_MATERIAL_DOUBLE_SIDED ? HORDE_SHADER_DOUBLE_SIDED : 0) |
        (material->flags & HORDE_MATERIAL_UNLIT ? HORDE_SHADER_UNLIT : 0);
    float rows[HORDE_MATERIAL_ROWS * 4] = {[7] = material->alpha_cutoff, [20] = material->normal_scale};
    memcpy(&rows[0], material->base_color, sizeof material->base_color);
    memcpy(&rows[4], material->emissive, sizeof material->emissive);
    memcpy(&rows[8], material->normal_transform, sizeof material->normal_transform);
    memcpy(&rows[14], material->emissive_transform, sizeof material->emissive_transform);
    for (uint32_t slot = 1; slot <= HORDE_DYE_SLOTS; slot++) {
        rows[23 + slot] = slot == dyeing->slot;
    }
    rows[28] = (float)index;
    memcpy(draw.material_rows, rows, sizeof rows);
    return draw;
}

static bool has_vertex_colors(const horde_asset_info *info, const horde_part *part) {
    for (uint32_t index = 0; index < part->index_count; index++) {
        const uint16_t *color = info->vertices[info->indices[part->first_index + index]].color;
        if ((color[0] & color[1] & color[2] & color[3]) != UINT16_MAX) {
            return true;
        }
    }
    return false;
}

static void write_indices(horde_model *model, const horde_asset_info *info) {
    static const uint32_t corners[6] = {0, 1, 2, 2, 1, 3};
    for (size_t at = 0; at < (size_t)info->index_count + HORDE_QUAD_INDICES; at++) {
        uint32_t past = (uint32_t)at - info->index_count;
        uint32_t index = at < info->index_count ? info->indices[at] : past / 6 * 4 + corners[past % 6];
        uint16_t narrow = (uint16_t)index;
        memcpy(&model->indices.items[at * model->index_size], model->index_size == 2 ? (void *)&narrow : &index,
               model->index_size);
        model->indices.count += model->index_size;
    }
}

static void add_part(horde_model *model, const horde_asset_info *info, uint32_t part) {
    uint32_t own = info->parts[part].material;
    model->part_shaders.items[part] = has_vertex_colors(info, &info->parts[part]) ? HORDE_SHADER_VERTEX_COLORS : 0;
    for (uint32_t variant = 0; variant < (horde_material_varies(info, own) ? info->variant_count : 1); variant++) {
        uint32_t material = horde_variant_material(info, variant, own);
        uint32_t shader = horde_part_shader(model, part, material, false);
        model->material_shaders.items[material] |= shader;
        add_shader(model, shader);
        add_shader(model, horde_part_shader(model, part, material, true));
        /* Plain and mirrored. The compute path draws a masked part for both of an instance's possible bins. */
        model->max_draws += shader & HORDE_SHADER_MASKED ? 4 : 2;
    }
}

bool horde_model_build(horde_model *model, horde_memory *memory, const horde_asset *asset, bool sprites,
                       uint32_t host_shader) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const horde_asset_info *info = &asset->info;
    model->host_shader = host_shader;
    /* As an index, 65535 itself would restart the primitive. */
    model->index_size = info->vertex_count <= UINT16_MAX && info->animated_vertex_count <= UINT16_MAX ? 2 : 4;
    if (!HORDE_RESERVE(memory, model->textures, 1 + HORDE_DRAW_TEXTURES * (uint64_t)info->material_count) ||
        !HORDE_RESERVE(memory, model->materials, info->material_count) ||
        !HORDE_RESERVE(memory, model->material_shaders, info->material_count) ||
        !HORDE_RESERVE(memory, model->material_textures, HORDE_DRAW_TEXTURES * (uint64_t)info->material_count) ||
        !HORDE_RESERVE(memory, model->part_shaders, info->part_count) ||
        !HORDE_RESERVE(memory, model->shaders, 4 * (uint64_t)info->material_count + 2) ||
        !HORDE_RESERVE(memory, model->indices,
                       ((uint64_t)info->index_count + HORDE_QUAD_INDICES) * model->index_size)) {
        return false;
    }
    model->textures.items[model->textures.count++] = (horde_render_texture){.image = {1, 1, white}};
    for (uint32_t material = 0; material < info->material_count; material++) {
        model->materials.items[material] = describe_material(model, info, material);
        model->material_shaders.items[material] = model->materials.items[material].shader;
        memcpy(&model->material_textures.items[(size_t)material * HORDE_DRAW_TEXTURES],
               model->materials.items[material].textures, sizeof model->materials.items[material].textures);
    }
    model->max_draws = 2; /* sprites, singly and in groups */
    for (uint32_t part = 0; part < info->part_count; part++) {
        add_part(model, info, part);
    }
    if (sprites) {
        add_shader(model, HORDE_SHADER_SPRITE);
        add_shader(model, HORDE_SHADER_SPRITE | HORDE_SHADER_DEPTH);
    }
    write_indices(model, info);
    return true;
}

void horde_model_release(horde_model *model, horde_memory *memory) {
    HORDE_RELEASE(memory, model->textures);
    HORDE_RELEASE(memory, model->materials);
    HORDE_RELEASE(memory, model->shaders);
    HORDE_RELEASE(memory, model->material_shaders);
    HORDE_RELEASE(memory, model->material_textures);
    HORDE_RELEASE(memory, model->part_shaders);
    HORDE_RELEASE(memory, model->indices);
    HORDE_RELEASE(memory, model->clusters);
    HORDE_RELEASE(memory, model->texture_sets);
}
