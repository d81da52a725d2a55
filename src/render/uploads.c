/* Handing out uploads: those that were queued, and then the rows that changed, cut into boxes for textures. */
#include "render/renderer.h"

#include "base/bits.h"

enum {
    SIDE = HORDE_TABLE_SIDE,
    SIDE_BITS = 11,
    FEW_WRITES = 16,  /* up to this many are cheaper than a scatter, which is a draw or a dispatch */
    FEWEST_ROWS = 64, /* that a cursor gives at a time */
    TASK_ROWS = 2048,
    AHEAD = 32 /* how many rows are prefetched */
};

void horde_renderer_plan_changes(horde_renderer *renderer) {
    uint32_t runs = 0;
    for (uint32_t index = 0; renderer->desc.scatters && index < HORDE_CHANGING_TABLES; index++) {
        if (renderer->tables_to_send >> index & 1) {
            runs += horde_cursor_count_runs(&renderer->cursors[index], FEW_WRITES + 1);
        }
    }
    renderer->scattering = runs > FEW_WRITES;
    renderer->scattered.count = 0;
}

typedef struct gathering {
    const horde_rows_view *table;
    uint32_t start; /* of the table, in the buffer */
    const uint32_t *rows;
    uint32_t count;
    horde_texel_change *changes;
} gathering;

static void gather_task(void *context, uint32_t task) {
    const gathering job = *(const gathering *)context;
    const horde_texel *texels = job.table->rows;
    const uint32_t width = job.table->row_texels, first = task * TASK_ROWS,
                   end = horde_least(first + TASK_ROWS, job.count);
    horde_texel_change *change = &job.changes[(size_t)first * width];
    for (uint32_t i = first; i < end; i++) {
        HORDE_PREFETCH(&texels[(size_t)job.rows[horde_least(i + AHEAD, end - 1)] * width]);
        for (uint32_t at = job.rows[i] * width, after = at + width; at < after; at++, change++) {
            change->index = job.start + at;
            memcpy(change->words, &texels[at], sizeof change->words);
        }
    }
}

/* Gathers a table's changed rows up to its next long run. False if it ran out of room before that. */
static bool gather(horde_renderer *renderer, horde_cursor *cursor, const horde_rows_view *table, uint32_t start) {
    for (gathering job = {table, start, renderer->changed_rows.items, .count = 1}; job.count > 0;) {
        uint32_t room = (HORDE_SCATTER_TEXELS - renderer->scattered.count) / table->row_texels;
        if (room < FEWEST_ROWS) {
            return false;
        }
        job.count = horde_cursor_next_rows(cursor, renderer->changed_rows.items, room);
        job.changes = &renderer->scattered.items[renderer->scattered.count];
        horde_parallel_for(&renderer->desc.host, (job.count + TASK_ROWS - 1) / TASK_ROWS, gather_task, &job);
        renderer->scattered.count += job.count * table->row_texels;
    }
    return true;
}

static void queue_scattered(horde_renderer *renderer) {
    size_t size = renderer->scattered.count * sizeof(horde_texel_change);
    renderer->queue[renderer->queue_count] = (horde_upload){HORDE_UPLOAD_SCATTER, HORDE_BUFFER_CROWD,
                                                            renderer->scattered.items, .size = size, .texel_words = 4};
    renderer->queue_count += size > 0;
    renderer->scattered.count = 0;
}

/* Takes a batch of a table's changed rows, and prefetches them, so that the back end's cache misses overlap. */
static void take_batch(horde_renderer *renderer, uint32_t index) {
    horde_rows_view table = horde_changing_table(renderer->crowd, index);
    horde_cursor *cursor = &renderer->cursors[index];
    uint32_t start = horde_half_start(renderer, false) + renderer->regions[index].first;
    size_t row_bytes = table.row_texels * sizeof(horde_texel);
    horde_upload *last = NULL;
    for (horde_range rows; renderer->queue_count < HORDE_UPLOAD_QUEUE;) {
        if (renderer->scattering && !gather(renderer, cursor, &table, start)) {
            queue_scattered(renderer);
            return;
        }
        if (!horde_cursor_next(cursor, table.count, &rows)) {
            renderer->tables_to_send &= ~(1U << index);
            if (!renderer->tables_to_send) {
                queue_scattered(renderer);
            }
            return;
        }
        size_t offset = start * sizeof(horde_texel) + rows.first * row_bytes, size = rows.count * row_bytes;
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
    upload->width = horde_least(SIDE - upload->x, count);
    upload->height = upload->width == SIDE ? horde_least(layer_rows - upload->y, count / SIDE) : 1;
    upload->layers = 1;
    if (upload->kind == HORDE_UPLOAD_MOVE) {
        uint32_t row = (uint32_t)(upload->source >> texel_shift) / SIDE;
        layer_rows = (uint32_t)SIDE >> renderer->old_layer_shift;
        upload->source_y = row % layer_rows;
        upload->source_layer = row / layer_rows;
        upload->height = horde_least(upload->height, layer_rows - upload->source_y);
    }
    upload->size = (size_t)upload->width * upload->height << texel_shift;
}

/* Shortens a scatter to its first layer. The changes are in rising order. */
static void cut_layer(const horde_renderer *renderer, horde_upload *upload) {
    const horde_texel_change *changes = upload->data;
    uint32_t shift = 2 * SIDE_BITS - renderer->buffers[upload->buffer].layer_shift;
    size_t count = upload->size / sizeof *changes;
    upload->layer = changes[0].index >> shift;
    size_t last = changes[count - 1].index >> shift == upload->layer ? count - 1 : 0;
    while (last + 1 < count && changes[last + 1].index >> shift == upload->layer) {
        last++;
    }
    upload->size = (last + 1) * sizeof *changes;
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
        (upload->kind == HORDE_UPLOAD_SCATTER ? cut_layer : cut_box)(renderer, upload);
    }
    rest->data = rest->data ? (const char *)rest->data + upload->size : NULL;
    rest->offset += upload->size;
    rest->source += upload->size;
    rest->size -= upload->size;
    renderer->queue_next += !rest->size;
    return upload;
}
