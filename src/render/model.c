/* From an asset to the shaders, textures, material uniforms and index buffer that draw it. */
#include "render/renderer.h"

#include "asset/blocks.h"
#include "raster/mipmaps.h"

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

static void append_texture(horde_model *model, horde_render_texture texture, const uint8_t *data) {
    uint32_t width = texture.image.width, height = texture.image.height;
    texture.level_count = horde_sampled_levels(&texture.sampling, width, height);
    texture.gpu_bytes = horde_image_bytes(texture.format, width, height, texture.level_count);
    texture.levels = &model->texture_levels.items[model->texture_levels.count];
    for (uint32_t i = 0; i < (texture.format == HORDE_IMAGE_RGBA ? 1 : texture.level_count); i++) {
        horde_render_level level = {horde_mipmap_side(width, i), horde_mipmap_side(height, i), data, 0};
        level.size = (size_t)horde_image_bytes(texture.format, level.width, level.height, 1);
        model->texture_levels.items[model->texture_levels.count++] = level;
        data += level.size;
    }
    model->textures.items[model->textures.count++] = texture;
}

/* Materials that sample an image in the same way share a texture. */
static uint32_t add_texture(horde_model *model, const horde_asset *asset, horde_texture sampling, bool srgb) {
    if (sampling.image == HORDE_NONE) {
        return 0;
    }
    for (uint32_t index = 1; index < model->textures.count; index++) {
        const horde_render_texture *known = &model->textures.items[index];
        if (known->srgb == srgb && memcmp(&known->sampling, &sampling, sizeof sampling) == 0) {
            return index;
        }
    }
    const horde_contents *contents = &asset->contents;
    horde_render_texture texture = {.image = asset->images[sampling.image], .sampling = sampling, .srgb = srgb};
    uint32_t stored = horde_format_of_image(contents, sampling.image);
    if ((model->image_formats >> stored & 1) && !(srgb && stored == HORDE_IMAGE_BC5)) {
        texture.format = (horde_image_format)stored;
    }
    append_texture(model, texture,
                   texture.format == HORDE_IMAGE_RGBA ? texture.image.pixels
                                                      : contents->pixels + contents->images[sampling.image].offset);
    model->asset_shader |= texture.format == HORDE_IMAGE_BC5 ? HORDE_SHADER_BC5 : 0;
    model->texture_bytes += model->textures.items[model->textures.count - 1].gpu_bytes;
    return model->textures.count - 1;
}

/* horde_draw.glsl names the rows. */
static horde_draw describe_material(horde_model *model, const horde_asset *asset, uint32_t index) {
    const horde_asset_info *info = &asset->info;
    const horde_material *material = &info->materials[index];
    horde_draw draw = {.material = index, .cull_back = !(material->flags & HORDE_MATERIAL_DOUBLE_SIDED)};
    draw.textures[0] = add_texture(model, asset, material->base_texture, true);
    draw.textures[1] = add_texture(model, asset, material->normal_texture, false);
    draw.textures[2] = add_texture(model, asset, material->emissive_texture, true);
    const horde_dyeing *dyeing = info->dyeings ? &info->dyeings[index] : &(horde_dyeing){.mask.image = HORDE_NONE};
    draw.textures[3] = add_texture(model, asset, dyeing->mask, false);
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

static void set_index(horde_model *model, size_t at, uint32_t index) {
    uint16_t narrow = (uint16_t)index;
    memcpy(&model->indices.items[at * model->index_size], model->index_size == 2 ? (void *)&narrow : &index,
           model->index_size);
}

static void write_indices(horde_model *model, const horde_asset_info *info) {
    static const uint32_t corners[6] = {0, 1, 2, 2, 1, 3};
    for (size_t at = 0; at < (size_t)info->index_count + HORDE_QUAD_INDICES; at++) {
        uint32_t past = (uint32_t)at - info->index_count;
        set_index(model, at, at < info->index_count ? info->indices[at] : past / 6 * 4 + corners[past % 6]);
        model->indices.count += model->index_size;
    }
}

/* Reorders a part's depth indices, and returns how many are cloth's. Where the list may also name drawn vertices, it
 * keeps its order, and counts as all cloth if it has any. */
static uint32_t put_cloth_last(horde_model *model, const horde_asset_info *info, const horde_part *part) {
    const uint32_t *indices = &info->indices[part->first_depth_index];
    uint32_t count = 0;
    for (uint32_t at = 0; at < part->index_count; at += 3) {
        count += horde_is_cloth(model, info, part, indices[at]) ? 3 : 0;
    }
    if (count == 0 || part->first_depth_index == part->first_index ||
        info->animated_vertex_count > info->vertex_count) {
        return count ? part->index_count : 0;
    }
    size_t next[2] = {part->first_depth_index, (size_t)part->first_depth_index + part->index_count - count};
    for (uint32_t at = 0; at < part->index_count; at++) {
        set_index(model, next[horde_is_cloth(model, info, part, indices[at - at % 3])]++, indices[at]);
    }
    return count;
}

static void add_part(horde_model *model, const horde_asset_info *info, uint32_t part) {
    uint32_t own = info->parts[part].material;
    model->cloth_indices.items[part] = put_cloth_last(model, info, &info->parts[part]);
    model->part_shaders.items[part] = has_vertex_colors(info, &info->parts[part]) ? HORDE_SHADER_VERTEX_COLORS : 0;
    for (uint32_t variant = 0; variant < (horde_material_varies(info, own) ? info->variant_count : 1); variant++) {
        uint32_t material = horde_variant_material(info, variant, own);
        uint32_t shader = horde_part_shader(model, part, material, false);
        model->material_shaders.items[material] |= shader;
        add_shader(model, shader);
        add_shader(model, horde_part_shader(model, part, material, true));
        /* Plain and mirrored. The compute path draws a masked part for both of an instance's possible bins, and a
         * shadow pass draws an opaque part's cloth by itself. */
        model->max_draws += (shader & HORDE_SHADER_MASKED) || model->cloth_indices.items[part] ? 4 : 2;
    }
}

bool horde_model_build(horde_model *model, horde_memory *memory, const horde_asset *asset, bool sprites,
                       const horde_renderer_desc *desc) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const horde_asset_info *info = &asset->info;
    model->host_shader = desc->shader;
    model->image_formats = desc->image_formats;
    /* As an index, 65535 itself would restart the primitive. */
    model->index_size = info->vertex_count <= UINT16_MAX && info->animated_vertex_count <= UINT16_MAX ? 2 : 4;
    uint64_t most_textures = 1 + HORDE_DRAW_TEXTURES * (uint64_t)info->material_count;
    uint32_t most_levels = asset->contents.image_format_count ? HORDE_MAX_MIPMAPS : 1;
    if (!horde_model_find_cloth(model, memory, asset) || !HORDE_RESERVE(memory, model->textures, most_textures) ||
        !HORDE_RESERVE(memory, model->texture_levels, most_textures * most_levels) ||
        !HORDE_RESERVE(memory, model->cloth_indices, info->part_count) ||
        !HORDE_RESERVE(memory, model->materials, info->material_count) ||
        !HORDE_RESERVE(memory, model->material_shaders, info->material_count) ||
        !HORDE_RESERVE(memory, model->material_textures, HORDE_DRAW_TEXTURES * (uint64_t)info->material_count) ||
        !HORDE_RESERVE(memory, model->part_shaders, info->part_count) ||
        !HORDE_RESERVE(memory, model->shaders, 4 * (uint64_t)info->material_count + 2) ||
        !HORDE_RESERVE(memory, model->indices,
                       ((uint64_t)info->index_count + HORDE_QUAD_INDICES) * model->index_size)) {
        return false;
    }
    append_texture(model, (horde_render_texture){.image = {1, 1, white}}, white);
    for (uint32_t material = 0; material < info->material_count; material++) {
        model->materials.items[material] = describe_material(model, asset, material);
        model->material_shaders.items[material] = model->materials.items[material].shader;
        memcpy(&model->material_textures.items[(size_t)material * HORDE_DRAW_TEXTURES],
               model->materials.items[material].textures, sizeof model->materials.items[material].textures);
    }
    write_indices(model, info);
    model->max_draws = 2; /* sprites, singly and in groups */
    for (uint32_t part = 0; part < info->part_count; part++) {
        add_part(model, info, part);
    }
    if (sprites) {
        add_shader(model, HORDE_SHADER_SPRITE);
        add_shader(model, HORDE_SHADER_SPRITE | HORDE_SHADER_DEPTH);
    }
    return true;
}

void horde_model_release(horde_model *model, horde_memory *memory) {
    HORDE_RELEASE(memory, model->textures);
    HORDE_RELEASE(memory, model->texture_levels);
    HORDE_RELEASE(memory, model->cloth);
    HORDE_RELEASE(memory, model->cloth_indices);
    HORDE_RELEASE(memory, model->materials);
    HORDE_RELEASE(memory, model->shaders);
    HORDE_RELEASE(memory, model->material_shaders);
    HORDE_RELEASE(memory, model->material_textures);
    HORDE_RELEASE(memory, model->part_shaders);
    HORDE_RELEASE(memory, model->indices);
    HORDE_RELEASE(memory, model->clusters);
    HORDE_RELEASE(memory, model->texture_sets);
}
