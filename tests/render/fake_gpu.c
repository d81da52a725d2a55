#include "render/fake_gpu.h"

#include "render/renderer.h"
#include "visibility/view.h"

void fake_open(fake_gpu *gpu, horde_crowd *crowd, horde_renderer_desc desc) {
    *gpu = (fake_gpu){.desc = desc};
    assert_made(gpu->renderer = horde_renderer_create(crowd, &desc, &error));
}

void fake_lose(fake_gpu *gpu) {
    for (int buffer = 0; buffer < HORDE_BUFFER_COUNT; buffer++) {
        free(gpu->buffers[buffer].bytes);
    }
    free(gpu->replaced.bytes);
    memset(gpu->buffers, 0, sizeof gpu->buffers);
    gpu->replaced = (fake_buffer){0};
}

void fake_close(fake_gpu *gpu) {
    fake_lose(gpu);
    horde_renderer_destroy(gpu->renderer);
}

static void create(fake_gpu *gpu, const horde_upload *upload) {
    fake_buffer *buffer = &gpu->buffers[upload->buffer];
    free(gpu->replaced.bytes);
    gpu->replaced = *buffer;
    *buffer = (fake_buffer){malloc(upload->size), upload->size, upload->height, upload->layers};
    require(buffer->bytes);
    assert_int_equal(upload->data == NULL, upload->buffer < HORDE_DATA_BUFFERS);
    upload->data ? memcpy(buffer->bytes, upload->data, upload->size) : memset(buffer->bytes, 0xA5, upload->size);
    if (gpu->desc.textures && upload->texel_words) {
        assert_true(upload->width == HORDE_TABLE_SIDE && upload->height <= HORDE_TABLE_SIDE);
        assert_int_equal(upload->size,
                         (size_t)4 * upload->texel_words * upload->width * upload->height * upload->layers);
    }
    gpu->log.crowd_created |= upload->buffer == HORDE_BUFFER_CROWD;
}

/* A box must lie in one layer, and be the same bytes as the range from `offset`. */
static void check_box(const fake_buffer *buffer, const horde_upload *upload, uint32_t y, uint32_t layer,
                      size_t offset) {
    size_t texel = (size_t)4 * upload->texel_words;
    assert_true(upload->x + upload->width <= HORDE_TABLE_SIDE && y + upload->height <= buffer->height);
    assert_true(upload->layers == 1 && (upload->height == 1 || upload->width == HORDE_TABLE_SIDE));
    assert_int_equal(upload->size, texel * upload->width * upload->height);
    assert_int_equal(offset, texel * (((size_t)layer * buffer->height + y) * HORDE_TABLE_SIDE + upload->x));
}

static void log_write(fake_gpu *gpu, size_t offset, size_t size) {
    if (gpu->log.write_count < FAKE_LOGGED_WRITES) {
        gpu->log.writes[gpu->log.write_count++] = (horde_range){(uint32_t)(offset / 16), (uint32_t)(size / 16)};
    }
}

static void scatter(fake_gpu *gpu, const horde_upload *upload) {
    fake_buffer *buffer = &gpu->buffers[HORDE_BUFFER_CROWD];
    const horde_texel_change *changes = upload->data;
    require(gpu->desc.scatters && upload->buffer == HORDE_BUFFER_CROWD && upload->size % sizeof *changes == 0);
    for (size_t i = 0; i < upload->size / sizeof *changes; i++) {
        size_t offset = (size_t)16 * changes[i].index;
        require(offset < buffer->size && (i == 0 || changes[i].index > changes[i - 1].index));
        require(!gpu->desc.textures || changes[i].index / HORDE_TABLE_SIDE / buffer->height == upload->layer);
        memcpy(buffer->bytes + offset, changes[i].words, 16);
        if (changes[i].index % 4 == 0) {
            log_write(gpu, offset, sizeof(horde_record));
        }
    }
    gpu->log.scatters++;
}

static void copy(fake_gpu *gpu, const horde_upload *upload) {
    fake_buffer *buffer = &gpu->buffers[upload->buffer];
    bool move = upload->kind == HORDE_UPLOAD_MOVE;
    require(buffer->bytes && upload->offset + upload->size <= buffer->size);
    require(!move || (gpu->desc.moves && !upload->data && upload->source + upload->size <= gpu->replaced.size));
    if (gpu->desc.textures) {
        check_box(buffer, upload, upload->y, upload->layer, upload->offset);
    }
    if (gpu->desc.textures && move) {
        check_box(&gpu->replaced, upload, upload->source_y, upload->source_layer, upload->source);
    }
    memcpy(buffer->bytes + upload->offset, move ? gpu->replaced.bytes + upload->source : upload->data, upload->size);
    if (!move && upload->buffer == HORDE_BUFFER_CROWD) {
        log_write(gpu, upload->offset, upload->size);
    }
}

bool fake_take(fake_gpu *gpu, uint32_t most) {
    gpu->log = (fake_log){0};
    for (; most > 0; most--) {
        const horde_upload *upload = horde_renderer_next_upload(gpu->renderer);
        if (!upload) {
            return true;
        }
        require(upload->size > 0 && upload->buffer < HORDE_BUFFER_COUNT);
        assert_int_equal(upload->shareable,
                         upload->buffer != HORDE_BUFFER_CROWD && upload->buffer < HORDE_BUFFER_LISTS);
        bool scatters = upload->kind == HORDE_UPLOAD_SCATTER;
        (upload->kind == HORDE_UPLOAD_CREATE ? create : scatters ? scatter : copy)(gpu, upload);
        gpu->log.bytes[upload->buffer] += upload->data ? upload->size : 0;
        gpu->log.total_bytes += upload->data ? upload->size : 0;
    }
    return false;
}

static void assert_holds(const fake_buffer *buffer, size_t offset, const void *bytes, size_t size) {
    require(!size || (buffer->bytes && offset + size <= buffer->size));
    assert_true(!size || memcmp(buffer->bytes + offset, bytes, size) == 0);
}

/* Finds each table as a shader does: by the pass's constants. */
static void assert_up_to_date(const fake_gpu *gpu, const horde_draw_list *list) {
    const horde_pass *pass;
    assert_made(pass = horde_renderer_pass(gpu->renderer, list, NULL, &error));
    const horde_renderer_info *info = horde_renderer_get_info(gpu->renderer);
    const horde_constants *at = pass->uniforms;
    const uint32_t places[HORDE_TABLE_COUNT][2] = {{HORDE_BUFFER_CROWD, at->present},
                                                   {HORDE_BUFFER_CROWD, at->present + at->fades},
                                                   {HORDE_BUFFER_CROWD, at->present + at->clocks},
                                                   {HORDE_BUFFER_CROWD, at->present + at->groups},
                                                   {HORDE_BUFFER_ASSET, 0},
                                                   {HORDE_BUFFER_FRAMES, 0},
                                                   {HORDE_BUFFER_ASSET, at->skin},
                                                   {HORDE_BUFFER_ASSET, at->sprite_tiles},
                                                   {HORDE_BUFFER_SPRITES, 0}};
    for (int kind = 0; kind < HORDE_TABLE_COUNT; kind++) {
        horde_table table = horde_crowd_get_table(list->crowd, (horde_table_kind)kind);
        size_t texel = (size_t)4 * table.texel_words;
        table.count = kind == HORDE_TABLE_INSTANCES ? 4 * list->crowd->tables.records.count : table.count;
        if (kind != HORDE_TABLE_GROUPS || (info->sprites && !list->camera.full_detail)) {
            assert_holds(&gpu->buffers[places[kind][0]], texel * places[kind][1], table.texels, texel * table.count);
        }
    }
    const fake_buffer *crowd = &gpu->buffers[HORDE_BUFFER_CROWD];
    const horde_tables *tables = &list->crowd->tables;
    for (int kind = 0; kind < HORDE_STREAM_COUNT; kind++) {
        const horde_stream *stream = &tables->streams[kind];
        assert_true(!stream->rows.count || at->streams[kind]);
        assert_true(stream->rows.capacity || !at->streams[kind]);
        assert_holds(crowd, (size_t)16 * (at->present + at->streams[kind]), stream->rows.items,
                     (size_t)16 * stream->rows.count);
    }
    assert_holds(crowd, (size_t)16 * (at->present + at->parents), tables->parents.items,
                 (size_t)16 * tables->parents.count);
    const uint32_t starts[3] = {at->list.places, at->list.velocities, at->list.timestamps};
    for (uint32_t index = 0; index < 3; index++) {
        horde_rows_view table = horde_changing_table(list->crowd, HORDE_TABLE_PLACES + index);
        assert_int_equal(starts[index] != 0, table.rows != NULL);
        assert_holds(crowd, (size_t)16 * (at->present + starts[index]), table.rows, (size_t)16 * table.count);
    }
    uint32_t layer_rows = (uint32_t)HORDE_TABLE_SIDE >> at->layer_shift;
    assert_true(!gpu->desc.textures || crowd->height == layer_rows ||
                (crowd->layers == 1 && crowd->height < layer_rows));

    const horde_asset_info *asset = horde_asset_get_info(info->asset);
    assert_holds(&gpu->buffers[HORDE_BUFFER_VERTICES], 0, asset->vertices, asset->vertex_count * sizeof(horde_vertex));
    assert_holds(&gpu->buffers[HORDE_BUFFER_INDICES], 0, info->indices, (size_t)info->index_count * info->index_size);
    assert_holds(&gpu->buffers[pass->list_buffer], 0, list->entries, list->entry_count * sizeof(uint32_t));
    assert_memory_equal(&at->list, list->constants, offsetof(horde_list_constants, places));
}

size_t fake_sync(fake_gpu *gpu, const horde_draw_list *list) {
    assert_ok(horde_renderer_upload(gpu->renderer, list, &error));
    fake_take(gpu, UINT32_MAX);
    assert_valid(horde_renderer_validate(gpu->renderer));
    assert_up_to_date(gpu, list);
    return gpu->log.total_bytes;
}

const horde_draw_list *cull_from(horde_view *view, float z, bool full_detail) {
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                           .projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -0.2F},
                           .origin = {0, 1, z},
                           .height = 200,
                           .full_detail = full_detail};
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(view, &camera, &error));
    assert_valid(horde_view_validate(view));
    return list;
}
