/* Handing out uploads: those that were queued, and then the rows that changed, cut into boxes for textures. */
#include "render/renderer.h"

enum {
    SIDE = HORDE_TABLE_SIDE,
    SIDE_BITS = 11
};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Takes a batch of a table's changed rows, and prefetches them, so that the back end's cache misses overlap. */
static void take_batch(horde_renderer *renderer, uint32_t index) {
    horde_rows_view table = horde_changing_table(renderer->crowd, index);
    size_t row_bytes = table.row_texels * sizeof(horde_texel),
           start = ((size_t)horde_half_start(renderer, false) + renderer->regions[index].first) * sizeof(horde_texel);
    horde_upload *last = NULL;
    for (horde_range rows; renderer->queue_count < HORDE_UPLOAD_QUEUE;) {
        if (!horde_cursor_next(&renderer->cursors[index], table.count, &rows)) {
            renderer->tables_to_send &= ~(1U << index);
            return;
        }
        size_t offset = start + rows.first * row_bytes, size = rows.count * row_bytes;
        const void *data = horde_element(table.rows, rows.first, row_bytes);
        horde_prefetch_span(data, row_bytes);
        if (last && offset - (last->offset + last->size) <= renderer->desc.merge_gap) {
            last->size = offset + size - last->offset;
        } else {
            last = &renderer->queue[renderer->queue_count++];
            *last = (horde_upload){HORDE_UPLOAD_WRITE, HORDE_BUFFER_CROWD, data, offset, size, .texel_words = 4};
        }
    }
}

/* Shortens an upload to its first box: the rest of a row, or whole rows up to the end of a layer. */
static void cut_box(const horde_renderer *renderer, horde_upload *upload) {
    /* Shifts, since this runs for every change and a division is slow. */
    uint32_t texel_shift = 2 + upload->texel_words / 2,
             row_shift = SIDE_BITS - renderer->buffers[upload->buffer].layer_shift;
    uint32_t at = (uint32_t)(upload->offset >> texel_shift), count = (uint32_t)(upload->size >> texel_shift);
    uint32_t layer_rows = 1U << row_shift;
    upload->x = at % SIDE;
    upload->y = at / SIDE & (layer_rows - 1);
    upload->layer = at / SIDE >> row_shift;
    upload->width = least(SIDE - upload->x, count);
    upload->height = upload->width == SIDE ? least(layer_rows - upload->y, count / SIDE) : 1;
    upload->layers = 1;
    if (upload->kind == HORDE_UPLOAD_MOVE) {
        uint32_t row = (uint32_t)(upload->source >> texel_shift) / SIDE;
        layer_rows = (uint32_t)SIDE >> renderer->old_layer_shift;
        upload->source_y = row % layer_rows;
        upload->source_layer = row / layer_rows;
        upload->height = least(upload->height, layer_rows - upload->source_y);
    }
    upload->size = (size_t)upload->width * upload->height << texel_shift;
}

const horde_upload *horde_renderer_next_upload(horde_renderer *renderer) {
    for (uint32_t index = 0; renderer->queue_next == renderer->queue_count; index++) {
        if (!renderer->tables_to_send) {
            return NULL;
        }
        renderer->queue_next = renderer->queue_count = 0;
        if (renderer->tables_to_send >> index & 1) {
            take_batch(renderer, index);
        }
    }
    horde_upload *rest = &renderer->queue[renderer->queue_next], *upload = &renderer->upload;
    *upload = *rest;
    if (renderer->desc.textures && upload->kind != HORDE_UPLOAD_CREATE) {
        cut_box(renderer, upload);
    }
    rest->data = rest->data ? (const char *)rest->data + upload->size : NULL;
    rest->offset += upload->size;
    rest->source += upload->size;
    rest->size -= upload->size;
    renderer->queue_next += !rest->size;
    return upload;
}
