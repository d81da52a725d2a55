/* Laying the tables out in buffers, and queueing the uploads that create those. uploads.c hands them out. */
#include "render/renderer.h"

enum {
    SIDE = HORDE_TABLE_SIDE,
    MAX_LAYER_SHIFT = 2
};

static uint64_t whole_rows(uint64_t texels) {
    return (texels + SIDE - 1) / SIDE * SIDE;
}

static horde_upload *queue(horde_renderer *renderer, horde_upload_kind kind, uint32_t buffer, const void *data,
                           size_t offset, size_t size) {
    HORDE_ASSERT(renderer->queue_count < sizeof renderer->queue / sizeof *renderer->queue);
    horde_upload *upload = &renderer->queue[renderer->queue_count];
    *upload = (horde_upload){.kind = kind,
                             .buffer = buffer,
                             .data = data,
                             .offset = offset,
                             .size = size,
                             .shareable = buffer > HORDE_BUFFER_CROWD && buffer < HORDE_BUFFER_LISTS,
                             .texel_words = renderer->buffers[buffer].texel_words};
    renderer->queue_count += size > 0;
    if (kind == HORDE_UPLOAD_CREATE && size > 0) {
        renderer->buffers[buffer].size = size;
    }
    return upload;
}

static void create_data_buffer(horde_renderer *renderer, uint32_t buffer, uint32_t texel_words, uint64_t texels) {
    uint32_t rows = texels ? (uint32_t)(whole_rows(texels) / SIDE) : 1, shift = 0;
    /* A texture is whole layers, so a large crowd gets shorter ones: the last may be nearly empty. */
    while (buffer == HORDE_BUFFER_CROWD && renderer->desc.textures && rows > SIDE && shift < MAX_LAYER_SHIFT &&
           rows < 4U * SIDE >> shift) {
        shift++;
    }
    uint32_t height = rows < SIDE || !renderer->desc.textures ? rows : (uint32_t)SIDE >> shift;
    uint32_t layers = (rows + height - 1) / height;
    renderer->buffers[buffer] = (horde_gpu_buffer){.texel_words = texel_words, .layer_shift = shift};
    horde_upload *upload =
        queue(renderer, HORDE_UPLOAD_CREATE, buffer, NULL, 0, sizeof(uint32_t) * texel_words * SIDE * height * layers);
    upload->width = SIDE;
    upload->height = height;
    upload->layers = layers;
}

/* Puts tables one after another in a new buffer, and gives where each starts. */
static void pack_tables(horde_renderer *renderer, uint32_t buffer, const horde_table *tables, uint32_t count,
                        uint32_t *firsts) {
    uint32_t words = tables[0].texel_words, end = 0;
    for (uint32_t index = 0; index < count; index++) {
        firsts[index] = end;
        end += tables[index].count;
    }
    create_data_buffer(renderer, buffer, words, end);
    for (uint32_t index = 0; index < count; index++) {
        queue(renderer, HORDE_UPLOAD_WRITE, buffer, tables[index].texels, sizeof(uint32_t) * words * firsts[index],
              sizeof(uint32_t) * words * tables[index].count);
    }
}

static horde_table table_of(const void *records, size_t count, size_t size) {
    return (horde_table){.texels = records, .count = (uint32_t)(count * size / sizeof(horde_texel))};
}

static void queue_small_tables(horde_renderer *renderer) {
    enum {
        TIMELINE,
        SKIN,
        TILES,
        MASKS,
        MASK_FRAMES,
        MASK_WEIGHTS,
        COUNT
    };
    const horde_contents *contents = &renderer->info.asset->contents;
    const horde_table tables[COUNT] = {
        [TIMELINE] = horde_crowd_get_table(renderer->crowd, HORDE_TABLE_TIMELINE),
        [SKIN] = horde_crowd_get_table(renderer->crowd, HORDE_TABLE_SKIN),
        [TILES] = horde_crowd_get_table(renderer->crowd, HORDE_TABLE_SPRITE_TILES),
        [MASKS] = table_of(renderer->masks, contents->mask_count, sizeof(horde_gpu_mask)),
        [MASK_FRAMES] = table_of(contents->mask_frames, contents->mask_frame_count, sizeof(horde_affine)),
        [MASK_WEIGHTS] = table_of(contents->mask_weights, contents->mask_weight_count, sizeof(horde_mask_weight)),
    };
    uint32_t firsts[COUNT];
    pack_tables(renderer, HORDE_BUFFER_ASSET, tables, COUNT, firsts);
    renderer->skin_first = firsts[SKIN];
    renderer->tiles_first = firsts[TILES];
    renderer->masks_first = firsts[MASKS];
    for (uint32_t mask = 0, count = tables[MASKS].count; mask < count; mask++) {
        renderer->masks[mask] = (horde_gpu_mask){
            .frames = firsts[MASK_FRAMES] + tables[MASK_FRAMES].count / count * mask,
            .weights = firsts[MASK_WEIGHTS] + tables[MASK_WEIGHTS].count / count * mask,
            .radius = contents->masks[mask].radius,
        };
    }
}

static void queue_asset(horde_renderer *renderer) {
    const horde_asset_info *info = &renderer->info.asset->info;
    horde_table frames = horde_crowd_get_table(renderer->crowd, HORDE_TABLE_FRAMES);
    horde_table sprites = horde_crowd_get_table(renderer->crowd, HORDE_TABLE_SPRITE_TEXELS);
    uint32_t first = 0;
    pack_tables(renderer, HORDE_BUFFER_FRAMES, &frames, 1, &first);
    pack_tables(renderer, HORDE_BUFFER_SPRITES, &sprites, 1, &first);
    queue_small_tables(renderer);
    queue(renderer, HORDE_UPLOAD_CREATE, HORDE_BUFFER_VERTICES, info->vertices, 0,
          info->vertex_count * sizeof *info->vertices);
    queue(renderer, HORDE_UPLOAD_CREATE, HORDE_BUFFER_INDICES, renderer->info.indices, 0,
          renderer->model.indices.count);
}

/* Only sprites are drawn in groups. */
static bool is_needed(const horde_renderer *renderer, uint32_t table) {
    return table != HORDE_TABLE_GROUPS || renderer->crowd->info.sprites;
}

/* When a small table outgrows its region, the instances have to move too, which takes a second for ten million. So the
 * fades start with room for one instance in sixteen, and reach room for all of them in two steps. */
static uint64_t rows_to_hold(const horde_renderer *renderer, uint32_t index, const horde_rows_view *table) {
    uint64_t rows = table->capacity, instances = renderer->crowd->tables.records.capacity;
    if (index == HORDE_TABLE_FADES) {
        rows = instances / 16 + 1;
        while (rows < table->count) {
            rows *= 4;
        }
    }
    rows = renderer->history.past.rows[index] > rows ? renderer->history.past.rows[index] : rows;
    return index == HORDE_TABLE_GROUPS ? rows + rows / 4 : rows;
}

static uint32_t half_count(const horde_renderer *renderer) {
    return horde_has_history(renderer) ? 2 : 1;
}

static horde_cursor *cursor_of(horde_renderer *renderer, bool past, uint32_t table) {
    return &(past ? renderer->history.cursors : renderer->cursors)[table];
}

/* Gives each table of the crowd's buffer room for its capacity, and queues the moves that keep what the GPU has. */
static void lay_out_crowd(horde_renderer *renderer) {
    horde_region old[HORDE_CHANGING_TABLES];
    memcpy(old, renderer->regions, sizeof old);
    uint32_t end = 0;
    for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
        horde_rows_view table = horde_changing_table(renderer->crowd, index);
        uint64_t texels = is_needed(renderer, index) ? rows_to_hold(renderer, index, &table) * table.row_texels : 0;
        renderer->regions[index] = (horde_region){end, (uint32_t)whole_rows(texels)};
        end += renderer->regions[index].size;
    }
    uint32_t old_starts[2] = {horde_half_start(renderer, false), horde_half_start(renderer, true)};
    renderer->half_size = end;
    if (!renderer->desc.moves) {
        renderer->history.past = (horde_history_frame){0};
    }
    renderer->old_layer_shift = renderer->buffers[HORDE_BUFFER_CROWD].layer_shift;
    create_data_buffer(renderer, HORDE_BUFFER_CROWD, 4, (uint64_t)end * half_count(renderer));
    for (uint32_t past = 0; past < half_count(renderer); past++) {
        for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
            horde_cursor *cursor = cursor_of(renderer, past, index);
            cursor->seen = renderer->desc.moves && is_needed(renderer, index) ? cursor->seen : 0;
            /* The last frame needs its rows even if they have all changed since. */
            uint32_t needed = past ? renderer->history.past.rows[index] : 0;
            uint64_t rows = cursor->seen > needed ? cursor->seen : needed;
            uint64_t kept = whole_rows(rows * horde_changing_table(renderer->crowd, index).row_texels);
            size_t first = (size_t)horde_half_start(renderer, past) + renderer->regions[index].first;
            queue(renderer, HORDE_UPLOAD_MOVE, HORDE_BUFFER_CROWD, NULL, first * sizeof(horde_texel),
                  (size_t)kept * sizeof(horde_texel))
                ->source = ((size_t)old_starts[past] + old[index].first) * sizeof(horde_texel);
        }
    }
}

static bool reserve_cursors(horde_renderer *renderer) {
    for (uint32_t past = 0; past < half_count(renderer); past++) {
        for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
            horde_rows_view table = horde_changing_table(renderer->crowd, index);
            horde_cursor *cursor = cursor_of(renderer, past, index);
            horde_cursor_attach(cursor, table.changes);
            if (is_needed(renderer, index) && !horde_cursor_reserve(cursor, &renderer->memory, table.capacity)) {
                return false;
            }
        }
    }
    return true;
}

static void queue_crowd(horde_renderer *renderer, const horde_draw_list *list) {
    if (horde_has_history(renderer)) {
        horde_history_follow(renderer, list);
    }
    bool outgrown =
        sizeof(horde_texel) * renderer->half_size * half_count(renderer) > renderer->buffers[HORDE_BUFFER_CROWD].size;
    if (renderer->trims != renderer->crowd->trims) {
        renderer->trims = renderer->crowd->trims;
        renderer->history.past = (horde_history_frame){0}; /* or it would keep all of its room */
        outgrown = true;
    }
    for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
        horde_rows_view table = horde_changing_table(renderer->crowd, index);
        outgrown |= is_needed(renderer, index) && table.count * table.row_texels > renderer->regions[index].size;
        bool sent =
            is_needed(renderer, index) &&
            (index != HORDE_TABLE_GROUPS || (!list->camera.full_detail && list->camera.path == HORDE_PATH_RASTER));
        renderer->tables_to_send |= (uint32_t)sent << index;
    }
    if (outgrown) {
        lay_out_crowd(renderer);
    }
    horde_renderer_plan_changes(renderer);
}

/* Each view has a buffer of its own. When they run out, the one that was used longest ago is taken. */
static void queue_list(horde_renderer *renderer, const horde_draw_list *list) {
    horde_gpu_buffer *lists = &renderer->buffers[HORDE_BUFFER_LISTS], *own = lists;
    for (horde_gpu_buffer *each = lists; each < lists + HORDE_LIST_BUFFERS && own->view != list->view; each++) {
        own = each->view == list->view || each->last_use < own->last_use ? each : own;
    }
    own->last_use = ++renderer->list_uses;
    if (own->view != list->view || own->version != list->version) {
        own->view = list->view;
        own->version = list->version;
        queue(renderer, HORDE_UPLOAD_CREATE, (uint32_t)(own - renderer->buffers), list->entries, 0,
              list->entry_count * sizeof *list->entries);
    }
}

void horde_renderer_reset(horde_renderer *renderer) {
    memset(renderer->buffers, 0, sizeof renderer->buffers);
    memset(renderer->regions, 0, sizeof renderer->regions);
    for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
        renderer->cursors[table].seen = 0;
    }
    horde_history_forget(&renderer->history);
    renderer->queue_count = renderer->queue_next = renderer->tables_to_send = renderer->half_size = 0;
}

horde_status horde_renderer_upload(horde_renderer *renderer, const horde_draw_list *list, horde_error *error) {
    HORDE_REQUIRE(renderer, "the renderer", error);
    HORDE_TRY(list ? horde_renderer_check_list(renderer, list, error) : HORDE_OK);
    if (horde_renderer_is_uploading(renderer)) {
        horde_renderer_reset(renderer); /* the caller stopped part way, so what the GPU has is unknown */
    }
    if (list && !reserve_cursors(renderer)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_TRY(horde_renderer_follow_crowd(renderer, error));
    renderer->queue_count = renderer->queue_next = 0;
    if (!renderer->buffers[HORDE_BUFFER_ASSET].size) {
        queue_asset(renderer);
    }
    if (list) {
        queue_list(renderer, list);
        queue_crowd(renderer, list);
    }
    renderer->info.gpu_bytes = renderer->model.texture_bytes;
    for (uint32_t buffer = 0; buffer < HORDE_BUFFER_COUNT; buffer++) {
        renderer->info.gpu_bytes += renderer->buffers[buffer].size;
    }
    return HORDE_OK;
}
