#include "godot/model.h"

#include <math.h>
#include <stdlib.h>

/* Godot's Mesh.ArrayType and Mesh.PrimitiveType. */
enum {
    ARRAY_VERTEX = 0,
    ARRAY_COLOR = 3,
    ARRAY_TEX_UV = 4,
    ARRAY_TEX_UV2 = 5,
    ARRAY_INDEX = 12,
    ARRAY_MAX = 13,
    PRIMITIVE_TRIANGLES = 3
};

static horde_asset_desc borrowing(const gd_value *bytes) {
    return (horde_asset_desc){.borrow = (uintptr_t)gd_items(bytes) % 16 == 0};
}

static bool open_sprites(gd_model *model, horde_error *error) {
    const gd_value *bytes = &model->sprite_data;
    horde_asset_desc desc = borrowing(bytes);
    model->sprites = horde_sprites_open(model->asset, gd_items(bytes), gd_size(bytes), &desc, NULL);
    if (!model->sprites) {
        model->sprites = horde_sprites_create(model->asset, NULL, error);
    }
    return model->sprites != NULL;
}

gd_model *gd_model_open(const gd_value *data, const gd_value *sprite_data, horde_error *error) {
    gd_model *model = calloc(1, sizeof *model);
    if (!model) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    model->references = 1;
    model->data = gd_copy(data);
    model->sprite_data = gd_copy(sprite_data);
    model->textures = gd_empty(GD(DICTIONARY));
    model->meshes = gd_empty(GD(DICTIONARY));
    model->shaders = gd_empty(GD(DICTIONARY));
    horde_asset_desc desc = borrowing(data);
    model->asset = horde_asset_open(gd_items(data), gd_size(data), &desc, error);
    if (!model->asset || (gd_size(sprite_data) > 0 && !open_sprites(model, error))) {
        gd_model_release(model);
        return NULL;
    }
    return model;
}

void gd_model_release(gd_model *model) {
    if (!model || --model->references > 0) {
        return;
    }
    horde_sprites_destroy(model->sprites);
    horde_asset_destroy(model->asset);
    for (size_t buffer = 0; buffer < HORDE_DATA_BUFFERS; buffer++) {
        gd_table_release(&model->tables[buffer]);
    }
    gd_free(model->data);
    gd_free(model->sprite_data);
    gd_free(model->textures);
    gd_free(model->meshes);
    gd_free(model->shaders);
    free(model);
}

uint32_t gd_image_formats(void) {
    gd_value server = gd_singleton("RenderingServer");
    bool s3tc = gd_take_int(gd_call(&server, "has_os_feature", gd_string("s3tc")));
    bool rgtc = gd_take_int(gd_call(&server, "has_os_feature", gd_string("rgtc")));
    return (s3tc ? 1U << HORDE_IMAGE_BC1 | 1U << HORDE_IMAGE_BC3 : 0) | (rgtc ? 1U << HORDE_IMAGE_BC5 : 0);
}

static gd_value make_texture(const horde_render_texture *source) {
    static const int godot_formats[] = {
        [HORDE_IMAGE_RGBA] = 5, [HORDE_IMAGE_BC1] = 17, [HORDE_IMAGE_BC3] = 19, [HORDE_IMAGE_BC5] = 21};
    uint32_t given = source->format == HORDE_IMAGE_RGBA ? 1 : source->level_count;
    gd_value bytes = gd_empty(GD(PACKED_BYTE_ARRAY)), image = gd_new("Image"), texture = gd_new("ImageTexture");
    for (const horde_render_level *level = source->levels; level < source->levels + given; level++) {
        gd_do(&bytes, "append_array", gd_packed(GD(PACKED_BYTE_ARRAY), level->data, level->size));
    }
    gd_do(&image, "set_data", gd_int(source->image.width), gd_int(source->image.height), gd_bool(given > 1),
          gd_int(godot_formats[source->format]), bytes);
    if (given < source->level_count) {
        gd_free(gd_ask(&image, "generate_mipmaps"));
    }
    gd_do(&texture, "set_image", image);
    return texture;
}

gd_value gd_model_texture(gd_model *model, const horde_renderer_info *info, uint32_t index) {
    gd_value *texture = gd_entry(&model->textures, gd_int(index));
    if (!gd_pointer(texture)) {
        *texture = make_texture(&info->textures[index]);
    }
    return gd_copy(texture);
}

static uint32_t index_at(const horde_renderer_info *info, uint32_t at) {
    return info->index_size == 2 ? ((const uint16_t *)info->indices)[at] : ((const uint32_t *)info->indices)[at];
}

/* The number, which is there twice, is all that a draw of sprites or of bare positions has. vertex.gdshaderinc reads
 * them. */
static void add_vertices(const gd_value *arrays, const horde_vertex *vertices, uint32_t first, uint32_t count) {
    gd_value positions = gd_packed(GD(PACKED_VECTOR3_ARRAY), NULL, count);
    gd_value uvs = gd_packed(GD(PACKED_VECTOR2_ARRAY), NULL, count);
    gd_value colors = gd_packed(GD(PACKED_COLOR_ARRAY), NULL, count);
    gd_value numbers = gd_packed(GD(PACKED_VECTOR2_ARRAY), NULL, count);
    float *position = gd_writable_items(&positions), *uv = gd_writable_items(&uvs), *color = gd_writable_items(&colors);
    float *number = gd_writable_items(&numbers);
    for (uint32_t index = first; position && number && uv && color && index < first + count; index++) {
        horde_vertex vertex = vertices ? vertices[index] : (horde_vertex){.animated = index};
        *position++ = (float)vertex.animated;
        *position++ = 0;
        *position++ = 0;
        *number++ = (float)vertex.animated;
        *number++ = 0;
        *uv++ = vertex.uv[0];
        *uv++ = vertex.uv[1];
        for (int channel = 0; channel < 4; channel++) {
            /* Godot rounds down to 8 bits, which would be too few for dark colours if they were linear. */
            float linear = (float)vertex.color[channel] / UINT16_MAX;
            *color++ = (channel < 3 ? sqrtf(linear) : linear) + 0.5F / UINT8_MAX;
        }
    }
    gd_do(arrays, "set", gd_int(ARRAY_VERTEX), positions);
    gd_do(arrays, "set", gd_int(ARRAY_TEX_UV2), numbers);
    if (vertices) {
        gd_do(arrays, "set", gd_int(ARRAY_TEX_UV), gd_copy(&uvs));
        gd_do(arrays, "set", gd_int(ARRAY_COLOR), gd_copy(&colors));
    }
    gd_free(uvs);
    gd_free(colors);
}

static gd_value make_mesh(const horde_renderer_info *info, const horde_draw *draw, bool bare) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t at = 0; at < draw->index_count; at++) {
        uint32_t index = index_at(info, draw->first_index + at);
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    gd_value arrays = gd_empty(GD(ARRAY)), mesh = gd_new("ArrayMesh");
    gd_value indices = gd_packed(GD(PACKED_INT32_ARRAY), NULL, draw->index_count);
    uint32_t *written = gd_writable_items(&indices);
    for (uint32_t at = 0; written && at < draw->index_count; at++) {
        uint32_t corner = draw->clockwise ? at % 3 : 2 - at % 3; /* Godot's front faces are clockwise */
        written[at] = index_at(info, draw->first_index + at - at % 3 + corner) - lowest;
    }
    gd_do(&arrays, "resize", gd_int(ARRAY_MAX));
    gd_do(&arrays, "set", gd_int(ARRAY_INDEX), indices);
    add_vertices(&arrays, bare ? NULL : horde_asset_get_info(info->asset)->vertices, lowest, highest - lowest + 1);
    gd_do(&mesh, "add_surface_from_arrays", gd_int(PRIMITIVE_TRIANGLES), arrays);
    return mesh;
}

gd_value gd_model_mesh(gd_model *model, const horde_renderer_info *info, const horde_draw *draw) {
    bool bare = draw->shader & (HORDE_SHADER_POSITIONS | HORDE_SHADER_SPRITE);
    uint32_t key[4] = {draw->first_index, draw->index_count, draw->clockwise, bare};
    gd_value *mesh = gd_entry(&model->meshes, gd_make(GD(VECTOR4I), key));
    if (!gd_pointer(mesh)) {
        *mesh = make_mesh(info, draw, bare);
    }
    return gd_copy(mesh);
}
