#include "godot/table.h"

#include <string.h>

enum {
    SIDE = HORDE_TABLE_SIDE,
    ONE_ROW_SHIFT = 11,
    IMAGE_FORMAT_RF = 8 /* RGF and RGBAF are 1 and 3 after it */
};

static horde_status create(gd_table *table, const horde_upload *upload, horde_error *error) {
    bool is_list = upload->buffer >= HORDE_BUFFER_LISTS;
    if (is_list && upload->size <= table->layer_bytes * table->layer_count) {
        return HORDE_OK;
    }
    uint32_t words = is_list ? 1 : upload->texel_words, shift = upload->shareable ? 0 : ONE_ROW_SHIFT;
    size_t row_bytes = sizeof(uint32_t) * words * SIDE;
    size_t rows = (upload->size + (is_list ? upload->size / 2 : 0) + row_bytes - 1) / row_bytes;
    rows = rows > 0 ? rows : 1;
    while (shift > 0 && rows > (size_t)(is_list ? 8 : GD_MAX_LAYERS) * (SIDE >> shift)) {
        shift--;
    }
    size_t height = rows < (size_t)SIDE >> shift ? rows : (size_t)SIDE >> shift, layers = (rows + height - 1) / height;
    if (layers > GD_MAX_LAYERS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "%zu bytes do not fit in a texture", upload->size);
    }
    gd_table_release(table);
    *table = (gd_table){.images = gd_empty(GD(ARRAY)),
                        .layer_bytes = height * row_bytes,
                        .layer_count = (uint32_t)layers,
                        .layer_shift = shift};
    for (size_t layer = 0; layer < layers; layer++) {
        gd_value image = gd_new("Image");
        gd_do(&image, "set_data", gd_int(SIDE), gd_int((int64_t)height), gd_bool(false),
              gd_int(IMAGE_FORMAT_RF + words - 1), gd_packed(GD(PACKED_BYTE_ARRAY), NULL, table->layer_bytes));
        bool made = !gd_take_int(gd_ask(&image, "is_empty"));
        gd_do(&table->images, "append", image);
        if (!made) {
            gd_table_release(table);
            return HORDE_OUT_OF_MEMORY(error);
        }
    }
    return HORDE_OK;
}

horde_status gd_table_upload(gd_table *table, const horde_upload *upload, horde_error *error) {
    HORDE_TRY(upload->kind == HORDE_UPLOAD_CREATE ? create(table, upload, error) : HORDE_OK);
    for (size_t done = 0; upload->data && done < upload->size;) {
        size_t layer = (upload->offset + done) / table->layer_bytes, at = (upload->offset + done) % table->layer_bytes;
        size_t size = table->layer_bytes - at < upload->size - done ? table->layer_bytes - at : upload->size - done;
        gd_value image = gd_item(&table->images, layer);
        memcpy(gd.image_ptrw(gd_pointer(&image)) + at, (const char *)upload->data + done, size);
        gd_free(image);
        table->changed[layer] = true;
        done += size;
    }
    return HORDE_OK;
}

void gd_table_flush(gd_table *table) {
    bool is_new = table->layer_count > 0 && !gd_pointer(&table->texture);
    if (is_new) {
        table->texture = gd_new("Texture2DArray");
        gd_do(&table->texture, "create_from_images", gd_copy(&table->images));
    }
    for (uint32_t layer = 0; layer < table->layer_count; layer++) {
        if (table->changed[layer] && !is_new) {
            gd_do(&table->texture, "update_layer", gd_item(&table->images, layer), gd_int(layer));
        }
        table->changed[layer] = false;
    }
}

void gd_table_release(gd_table *table) {
    gd_free(table->texture);
    gd_free(table->images);
    *table = (gd_table){0};
}
