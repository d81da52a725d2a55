/* Lists the cells of the tree that a camera sees, roughly from front to back. A cell whose instances all fall in one
 * bin is listed without reading them. Tasks first count their entries for each bin, and then write them in place. */
#include "visibility/view.h"

#include "base/debug.h"
#include "tables/looks.h"

enum {
    WORK_PER_TASK = 16384,
    DISTANCE_BANDS = 256
};

void horde_view_release(horde_view *view) {
    horde_memory *memory = view->tree->memory;
    HORDE_RELEASE(memory, view->entries);
    HORDE_RELEASE(memory, view->look_starts);
    HORDE_RELEASE(memory, view->unsorted);
    HORDE_RELEASE(memory, view->visible);
    HORDE_RELEASE(memory, view->levels);
    HORDE_RELEASE(memory, view->bins);
    view->lists_all = 0;
}

/* A key for sorting by distance: eight bands for each doubling, from a float's exponent and first three bits. */
static uint8_t band_of(float distance) {
    float from_one = horde_clamp(distance + 1, 1, 1e9F);
    uint32_t bits;
    memcpy(&bits, &from_one, sizeof bits);
    return (uint8_t)((bits >> 20) - (127U << 3));
}

static void find_cells(horde_view *view) {
    const horde_tree *tree = view->tree;
    uint32_t starts[DISTANCE_BANDS + 1] = {0}, count = 0;
    for (uint32_t index = 0; index < tree->cells.count; index++) {
        const horde_cell *cell = &tree->cells.items[index];
        float distance = 0;
        uint32_t bin =
            cell->count ? horde_frustum_classify_cell(&view->frustum, tree, cell, &distance) : HORDE_BIN_CULLED;
        if (bin != HORDE_BIN_CULLED) {
            uint8_t band = band_of(distance * 16 / tree->tables->asset->info.size);
            view->unsorted.items[count++] =
                (horde_visible_cell){index, cell->count, horde_chain_first(cell), (uint8_t)bin, band};
            starts[band + 1]++;
            view->grouped += bin == HORDE_BIN_GROUPS ? cell->count : 0;
        }
    }
    for (int band = 0; band < DISTANCE_BANDS; band++) {
        starts[band + 1] += starts[band];
    }
    for (uint32_t index = 0; index < count; index++) {
        view->visible.items[starts[view->unsorted.items[index].band]++] = view->unsorted.items[index];
    }
    view->visible.count = count;
}

/* A rough cost, for dividing the work evenly between the tasks. */
static uint64_t work_in(const horde_view *view, uint32_t index) {
    const horde_visible_cell *cell = &view->visible.items[index];
    uint64_t count = cell->count;
    return cell->bin == HORDE_BIN_MIXED ? count * 16 : cell->bin == HORDE_BIN_GROUPS ? count / 8 + 1 : count;
}

static void split_into_tasks(horde_view *view) {
    uint64_t total = 0, done = 0;
    for (uint32_t index = 0; index < view->visible.count; index++) {
        total += work_in(view, index);
    }
    uint64_t wanted = view->tree->memory->host.parallel_for ? total / WORK_PER_TASK + 1 : 1;
    view->task_count = wanted < HORDE_MAX_CULL_TASKS ? (uint32_t)wanted : HORDE_MAX_CULL_TASKS;
    for (uint32_t index = 0, next = 0; index < view->task_count; index++) {
        view->tasks[index] = (horde_cull_task){.first = next};
        while (done < total * (index + 1) / view->task_count) {
            done += work_in(view, next++);
        }
        view->tasks[index].end = next;
    }
}

static void count_bins(void *context, uint32_t task_index) {
    horde_view *view = context;
    const horde_tree *tree = view->tree;
    horde_cull_task *task = &view->tasks[task_index];
    for (uint32_t index = task->first; index < task->end; index++) {
        const horde_visible_cell *cell = &view->visible.items[index];
        if (cell->bin != HORDE_BIN_MIXED) {
            task->bins[cell->bin] += cell->bin == HORDE_BIN_GROUPS ? (cell->count - 1) / HORDE_BLOCK + 1 : cell->count;
            continue;
        }
        horde_cell_prefetch(tree, &tree->cells.items[cell->index], true);
        for (horde_chain chain = cell->chain; chain.count; horde_chain_next(tree, &chain)) {
            for (uint32_t lane = 0; lane < chain.count; lane++) {
                HORDE_PREFETCH(&view->levels.items[tree->blocks.items[chain.block].slots[lane]]);
            }
        }
        for (horde_chain chain = cell->chain; chain.count; horde_chain_next(tree, &chain)) {
            uint8_t *bins = &view->bins.items[(size_t)chain.block * HORDE_BLOCK];
            horde_frustum_classify_block(&view->frustum, tree->tables, tree->blocks.items[chain.block].slots,
                                         chain.count, view->levels.items, bins);
            for (uint32_t lane = 0; lane < chain.count; lane++) {
                task->bins[bins[lane]]++;
            }
        }
    }
}

static void add_batch(horde_view *view, uint32_t bin, uint32_t count) {
    horde_draw_list *list = &view->list;
    if (!count) {
        return;
    }
    horde_batch batch = {
        .level = bin / 2, .first = list->entry_count, .count = count, .drawn = count, .mirrored = bin % 2};
    if (bin == HORDE_BIN_GROUPS) {
        batch.level = HORDE_LEVEL_SPRITE_GROUPS;
        batch.drawn = view->grouped;
    } else if (batch.level == view->frustum.sprite_level) {
        batch.level = HORDE_LEVEL_SPRITE;
    }
    bool mesh = batch.level < HORDE_LEVEL_SPRITE_GROUPS;
    batch.triangles =
        (uint64_t)batch.drawn * (mesh ? view->tree->tables->asset->info.levels[batch.level].triangle_count : 2);
    view->batches[list->batch_count++] = batch;
    list->entry_count += count;
    list->drawn += batch.drawn;
}

static void lay_out_batches(horde_view *view) {
    for (uint32_t bin = 0; bin < HORDE_BIN_CULLED; bin++) {
        uint32_t next = view->list.entry_count;
        for (horde_cull_task *each = view->tasks; each < view->tasks + view->task_count; each++) {
            uint32_t count = each->bins[bin];
            each->bins[bin] = next;
            next += count;
        }
        add_batch(view, bin, next - view->list.entry_count);
    }
}

static void write_block(horde_view *view, horde_cull_task *task, uint32_t bin, horde_chain chain) {
    uint32_t *entries = view->entries.items;
    const uint32_t *slots = view->tree->blocks.items[chain.block].slots;
    if (bin == HORDE_BIN_GROUPS) {
        entries[task->bins[bin]++] =
            chain.block * HORDE_BLOCK + chain.count - 1; /* a group is named by its last entry */
    } else if (bin != HORDE_BIN_MIXED) {
        memcpy(&entries[task->bins[bin]], slots, chain.count * sizeof *slots);
        task->bins[bin] += chain.count;
    } else {
        const uint8_t *bins = &view->bins.items[(size_t)chain.block * HORDE_BLOCK];
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            if (bins[lane] != HORDE_BIN_CULLED) {
                entries[task->bins[bins[lane]]++] = slots[lane];
            }
        }
    }
}

static void write_bins(void *context, uint32_t task_index) {
    horde_view *view = context;
    const horde_tree *tree = view->tree;
    horde_cull_task *task = &view->tasks[task_index];
    for (uint32_t index = task->first; index < task->end; index++) {
        const horde_visible_cell *cell = &view->visible.items[index];
        for (horde_chain chain = cell->chain; chain.count; horde_chain_next(tree, &chain)) {
            write_block(view, task, cell->bin, chain);
        }
    }
}

static void begin_list(horde_view *view, bool all) {
    view->list.entries = view->entries.items;
    view->list.look_starts = NULL;
    view->list.entry_count = view->list.drawn = view->list.batch_count = 0;
    view->grouped = 0;
    view->list.version++;
    view->lists_all = all ? view->frustum.layers : 0;
    view->membership_version = view->tree->tables->membership_version;
}

/* Room for everyone, so that turning the camera allocates nothing. */
static bool reserve_entries(horde_view *view) {
    uint64_t keys = horde_look_keys(&view->tree->tables->asset->info);
    return HORDE_RESERVE_RAW(view->tree->memory, view->entries, horde_list_room(view->tree->tables)) &&
           HORDE_RESERVE(view->tree->memory, view->look_starts, keys ? (keys + 1) * HORDE_BIN_GROUPS : 0);
}

bool horde_view_list_visible(horde_view *view) {
    const horde_tree *tree = view->tree;
    horde_memory *memory = tree->memory;
    if (!HORDE_RESERVE(memory, view->unsorted, tree->cells.capacity) ||
        !HORDE_RESERVE(memory, view->visible, tree->cells.capacity) ||
        !HORDE_RESERVE(memory, view->levels, tree->tables->records.capacity) ||
        !HORDE_RESERVE(memory, view->bins, (uint64_t)tree->blocks.capacity * HORDE_BLOCK) || !reserve_entries(view)) {
        return false;
    }
    HORDE_ZONE_BEGIN(cull);
    begin_list(view, false);
    find_cells(view);
    split_into_tasks(view);
    horde_parallel_for(&memory->host, view->task_count, count_bins, view);
    lay_out_batches(view);
    if (view->grouped > tree->tables->alive_count / 8) {
        /* Most cells' links are about to be followed, and each step would be a cache miss. */
        horde_prefetch_span(tree->links.items, tree->blocks.count * sizeof *tree->links.items);
    }
    horde_parallel_for(&memory->host, view->task_count, write_bins, view);
    horde_view_list_looks(view);
    HORDE_ZONE_END(cull);
    return true;
}

bool horde_view_list_all(horde_view *view) {
    const horde_tables *tables = view->tree->tables;
    if (view->lists_all == view->frustum.layers && view->membership_version == tables->membership_version) {
        return true;
    }
    if (!reserve_entries(view)) {
        return false;
    }
    begin_list(view, true);
    for (uint32_t mirrored = 0; mirrored <= tables->any_mirrored; mirrored++) {
        uint32_t *entries = view->entries.items + view->list.entry_count, count = 0;
        for (uint32_t slot = 0; slot < tables->records.count; slot++) {
            const horde_record *record = &tables->records.items[slot];
            if (horde_record_alive(record) && horde_record_mirrored(record) == mirrored &&
                (horde_slot_layers(tables, slot) & view->frustum.layers)) {
                entries[count++] = slot;
            }
        }
        add_batch(view, mirrored, count);
    }
    horde_view_list_looks(view);
    return true;
}

void horde_view_list_bins(horde_view *view, bool full_detail) {
    const horde_frustum *frustum = &view->frustum;
    bool sprites = !full_detail && frustum->sprite_level != HORDE_NONE;
    uint32_t levels = full_detail ? 1 : frustum->threshold_count + !sprites;
    begin_list(view, false);
    for (uint32_t bin = 0; bin < 2 * levels + sprites; bin++) {
        if (bin % 2 == 0 || view->tree->tables->any_mirrored) {
            view->batches[view->list.batch_count++] =
                (horde_batch){.level = bin < 2 * levels ? bin / 2 : HORDE_LEVEL_SPRITE_GROUPS, .mirrored = bin % 2};
        }
    }
}

const char *horde_view_validate(const horde_view *view) {
    const horde_tables *tables = view->tree->tables;
    uint32_t entries = 0, drawn = 0;
    for (const horde_batch *batch = view->batches; batch < view->batches + view->list.batch_count; batch++) {
        HORDE_INVARIANT(batch->first == entries && (batch->count > 0) == (view->list.camera.path == HORDE_PATH_RASTER));
        bool mesh = batch->level < HORDE_LEVEL_SPRITE_GROUPS, grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
        HORDE_INVARIANT(!mesh || batch->level < tables->asset->info.level_count);
        for (; entries < batch->first + batch->count; entries++) {
            uint32_t entry = view->entries.items[entries];
            HORDE_INVARIANT(entry < (grouped ? view->tree->blocks.count * HORDE_BLOCK : tables->records.count));
            HORDE_INVARIANT(grouped || horde_record_alive(&tables->records.items[entry]));
            HORDE_INVARIANT(!mesh || horde_record_mirrored(&tables->records.items[entry]) == batch->mirrored);
            drawn += grouped ? entry % HORDE_BLOCK + 1 : 1;
        }
    }
    HORDE_INVARIANT(view->list.look_starts || entries == view->list.entry_count);
    HORDE_INVARIANT(drawn == view->list.drawn && drawn <= tables->alive_count);
    return NULL;
}
