/* Handing out uploads: those that were queued, and then the rows that changed, cut into boxes for textures. */
#include "render/renderer.h"

enum {
    SIDE = HORDE_TABLE_SIDE
};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Takes a table's next changed rows, with any that follow within the gap that the back end would rather fill. */
static bool take_rows(horde_renderer *renderer, uint32_t index, const horde_rows_view *table, horde_range *rows) {
    horde_cursor *cursor = &renderer->cursors[index];
    horde_range *next = &renderer->next_rows;
    uint32_t gap = renderer->desc.merge_gap / (table->row_texels * (uint32_t)sizeof(horde_texel));
    if (!next->count && !horde_cursor_next(cursor, table->count, next)) {
        return false;
    }
    *rows = *next;
    while (horde_cursor_next(cursor, table->count, next) && next->first - (rows->first + rows->count) <= gap) {
        rows->count = next->first + next->count - rows->first;
    }
    return true;
}

static bool take_change(horde_renderer *renderer) {
    for (uint32_t index = 0; renderer->tables_to_send; renderer->tables_to_send &= ~(1U << index++)) {
        if (!(renderer->tables_to_send >> index & 1)) {
            continue;
        }
        horde_rows_view table = horde_changing_table(renderer->crowd, index);
        size_t row_bytes = table.row_texels * sizeof(horde_texel);
        horde_range rows;
        if (take_rows(renderer, index, &table, &rows)) {
            renderer->rest = (horde_upload){
                .kind = HORDE_UPLOAD_WRITE,
                .buffer = HORDE_BUFFER_CROWD,
                .data = horde_element(table.rows, rows.first, row_bytes),
                .offset = renderer->regions[index].first * sizeof(horde_texel) + rows.first * row_bytes,
                .size = rows.count * row_bytes,
                .texel_words = 4,
            };
            return true;
        }
    }
    return false;
}

/* Shortens an upload to its first box: the rest of a row, or whole rows up to the end of a layer. */
static void cut_box(const horde_renderer *renderer, horde_upload *upload) {
    size_t texel_bytes = upload->texel_words * sizeof(uint32_t);
    uint32_t at = (uint32_t)(upload->offset / texel_bytes), count = (uint32_t)(upload->size / texel_bytes);
    uint32_t layer_rows = (uint32_t)SIDE >> renderer->buffers[upload->buffer].layer_shift;
    upload->x = at % SIDE;
    upload->y = at / SIDE % layer_rows;
    upload->layer = at / SIDE / layer_rows;
    upload->width = least(SIDE - upload->x, count);
    upload->height = upload->width == SIDE ? least(layer_rows - upload->y, count / SIDE) : 1;
    upload->layers = 1;
    if (upload->kind == HORDE_UPLOAD_MOVE) {
        uint32_t row = (uint32_t)(upload->source / texel_bytes / SIDE);
        layer_rows = (uint32_t)SIDE >> renderer->old_layer_shift;
        upload->source_y = row % layer_rows;
        upload->source_layer = row / layer_rows;
        upload->height = least(upload->height, layer_rows - upload->source_y);
    }
    upload->size = texel_bytes * upload->width * upload->height;
}

const horde_upload *horde_renderer_next_upload(horde_renderer *renderer) {
    horde_upload *rest = &renderer->rest, *upload = &renderer->upload;
    if (!rest->size && renderer->queue_next < renderer->queue_count) {
        *rest = renderer->queue[renderer->queue_next++];
    }
    if (!rest->size && !take_change(renderer)) {
        return NULL;
    }
    *upload = *rest;
    if (renderer->desc.textures && upload->kind != HORDE_UPLOAD_CREATE) {
        cut_box(renderer, upload);
    }
    rest->data = rest->data ? (const char *)rest->data + upload->size : NULL;
    rest->offset += upload->size;
    rest->source += upload->size;
    rest->size -= upload->size;
    return upload;
}
