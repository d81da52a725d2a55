#include "index/grid.h"

#include "base/debug.h"
#include "tables/looks.h"

#include <float.h>

enum {
    /* The load is the number of instances in an occupied cell. Outside this range, the grid is built again. */
    TARGET_LOAD = 192,
    MIN_LOAD = 48,
    MAX_LOAD = 768,
    SPARE_CELLS = 16,
    MAX_BUILDS = 8
};

/* How far a walker may leave its cell, as a fraction of its size. More means fewer refreshes, and looser bounds. */
#define MAX_DRIFT 0.25F
#define MIN_CELL_SIZE 1e-9F

static int32_t coordinate(const horde_grid *grid, float position) {
    return (int32_t)floorf(horde_min(horde_max(position / grid->cell_size, -1e9F), 1e9F));
}

/* The place in the hash table that holds this cell, or the empty one where it belongs. */
static uint32_t *probe(const horde_grid *grid, int32_t column, int32_t row) {
    uint64_t key = (uint64_t)(uint32_t)column << 32 | (uint32_t)row;
    uint32_t index = (uint32_t)((key ^ key >> 19) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; index++) {
        uint32_t *found = &grid->lookup.items[index & (grid->lookup.count - 1)];
        if (!*found || (grid->cells.items[*found - 1].column == column && grid->cells.items[*found - 1].row == row)) {
            return found;
        }
    }
}

static bool resize_lookup(horde_grid *grid, uint32_t size) {
    if (!HORDE_RESERVE(grid->memory, grid->lookup, size)) {
        return false;
    }
    grid->lookup.count = size;
    memset(grid->lookup.items, 0, size * sizeof *grid->lookup.items);
    for (uint32_t cell = 0; cell < grid->cells.count; cell++) {
        *probe(grid, grid->cells.items[cell].column, grid->cells.items[cell].row) = cell + 1;
    }
    return true;
}

static void clear_bounds(horde_cell *cell) {
    cell->positions = (horde_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    cell->radius = cell->max_scale = cell->speed = cell->drift = 0;
    cell->min_scale = FLT_MAX;
    cell->any_mirrored = cell->any_hidden = false;
    cell->any_layers = 0;
    cell->common_layers = UINT32_MAX;
}

/* Finds or makes the cell of a position; NULL without memory. */
static horde_cell *cell_at(horde_grid *grid, const float position[3]) {
    int32_t column = coordinate(grid, position[0]), row = coordinate(grid, position[2]);
    uint32_t found = *probe(grid, column, row);
    if (found) {
        return &grid->cells.items[found - 1];
    }
    if (!HORDE_RESERVE(grid->memory, grid->cells, grid->cells.count + 1) ||
        (grid->cells.count * 2 >= grid->lookup.count && !resize_lookup(grid, grid->lookup.count * 2))) {
        return NULL;
    }
    horde_cell *cell = &grid->cells.items[grid->cells.count++];
    *probe(grid, column, row) = grid->cells.count;
    *cell = (horde_cell){.column = column, .row = row, .first_block = HORDE_NONE};
    clear_bounds(cell);
    return cell;
}

/* For a walker faster than the cell allowed for: the cell must be refreshed sooner. */
static void raise_speed(horde_grid *grid, horde_cell *cell, float speed) {
    cell->drift = horde_cell_drift(grid, cell);
    cell->drift_age = horde_walking_age(grid->tables);
    /* With a margin, or each walker that is faster by a rounding error would get here. */
    cell->speed = speed * 1.02F;
    /* At a random fraction of the time, so that the cells of a new crowd do not all fall due together. */
    grid->random = grid->random * 1664525U + 1013904223U;
    double fraction = (grid->built ? 0.75 : 0) + (grid->built ? 0.25 : 1) * grid->random / HORDE_CLOCK_UNIT;
    double seconds = fraction * (MAX_DRIFT * grid->cell_size - cell->drift) / cell->speed - HORDE_TICK_SECONDS;
    cell->due = horde_walking_age(grid->tables) + (uint64_t)(fmin(fmax(seconds, 0), 1e6) * HORDE_CLOCK_UNIT);
}

/* Notes where the instance is now, and stretches its cell to hold it. */
static void include(horde_grid *grid, horde_cell *cell, uint32_t entry, const horde_record *record,
                    const float position[3]) {
    horde_block_positions *block = &grid->positions.items[entry / HORDE_BLOCK];
    block->x[entry % HORDE_BLOCK] = position[0];
    block->z[entry % HORDE_BLOCK] = position[2];
    for (int axis = 0; axis < 3; axis++) {
        cell->positions.min[axis] = horde_min(cell->positions.min[axis], position[axis]);
        cell->positions.max[axis] = horde_max(cell->positions.max[axis], position[axis]);
    }
    float scale = horde_record_scale(record), radius = horde_record_radius(grid->tables, record);
    cell->radius = horde_max(cell->radius, radius);
    grid->radius = horde_max(grid->radius, radius);
    /* The smallest cell size drops only for a much smaller character, so that a change of clip rebuilds nothing. */
    if (radius > MIN_CELL_SIZE && radius < grid->min_cell_size / 2) {
        grid->min_cell_size = radius;
    }
    cell->min_scale = horde_min(cell->min_scale, scale);
    cell->max_scale = horde_max(cell->max_scale, scale);
    cell->any_mirrored |= horde_record_mirrored(record);
    uint32_t layers = horde_slot_layers(grid->tables, (uint32_t)(record - grid->tables->records.items));
    cell->any_hidden |= !layers;
    cell->any_layers |= layers;
    cell->common_layers &= layers;
    if (horde_dot(record->velocity, record->velocity) > cell->speed * cell->speed) {
        raise_speed(grid, cell, horde_length(record->velocity));
    }
}

static bool add_block(horde_grid *grid, horde_cell *cell) {
    uint32_t block = grid->free_block;
    if (block != HORDE_NONE) {
        grid->free_block = grid->links.items[block].next;
    } else if (HORDE_RESERVE(grid->memory, grid->blocks, grid->blocks.count + 1) &&
               HORDE_RESERVE(grid->memory, grid->positions, grid->blocks.count + 1) &&
               HORDE_RESERVE(grid->memory, grid->links, grid->blocks.count + 1)) {
        block = grid->blocks.count++;
    } else {
        return false;
    }
    grid->links.items[block] = (horde_block_link){cell->first_block, (uint32_t)(cell - grid->cells.items)};
    cell->first_block = block;
    return true;
}

static void write_entry(horde_grid *grid, uint32_t slot, uint32_t entry) {
    grid->blocks.items[entry / HORDE_BLOCK].slots[entry % HORDE_BLOCK] = slot;
    grid->entries.items[slot] = entry + 1;
    horde_changes_mark(&grid->block_changes, entry / 4);
}

static bool add_entry(horde_grid *grid, uint32_t slot) {
    const horde_record *record = &grid->tables->records.items[slot];
    float position[3];
    horde_record_position(grid->tables, record, position);
    horde_cell *cell = cell_at(grid, position);
    if (!cell || (cell->count % HORDE_BLOCK == 0 && !add_block(grid, cell))) {
        return false;
    }
    uint32_t entry = cell->first_block * HORDE_BLOCK + cell->count % HORDE_BLOCK;
    write_entry(grid, slot, entry);
    grid->neighbours += 2 * (uint64_t)cell->count + 1;
    grid->occupied += cell->count++ == 0;
    grid->changes++;
    include(grid, cell, entry, record, position);
    return true;
}

static uint32_t max_cells(const horde_grid *grid) {
    return SPARE_CELLS + grid->tables->alive_count / MIN_LOAD;
}

/* Never fails: without memory, or when the cells no longer suit the crowd, it leaves the grid to be built again. */
static void insert(horde_grid *grid, uint32_t slot) {
    /* If the cells are too small for where instances now go, each takes a cell and a block that are never freed. */
    uint32_t most = max_cells(grid);
    bool too_fine = (grid->occupied > most / 4 * 5 || grid->cells.count > most * 4) && grid->changes > most / 4;
    grid->built = grid->built && !too_fine && add_entry(grid, slot);
}

static horde_cell *cell_of(const horde_grid *grid, uint32_t entry) {
    return &grid->cells.items[grid->links.items[entry / HORDE_BLOCK].cell];
}

/* The cell's newest entry fills the hole. */
static void remove_entry(horde_grid *grid, uint32_t slot) {
    uint32_t entry = grid->entries.items[slot] - 1;
    horde_cell *cell = cell_of(grid, entry);
    uint32_t head = cell->first_block, last = --cell->count % HORDE_BLOCK;
    grid->neighbours -= 2 * (uint64_t)cell->count + 1;
    uint32_t block = entry / HORDE_BLOCK, lane = entry % HORDE_BLOCK;
    write_entry(grid, grid->blocks.items[head].slots[last], entry);
    grid->entries.items[slot] = 0;
    grid->positions.items[block].x[lane] = grid->positions.items[head].x[last];
    grid->positions.items[block].z[lane] = grid->positions.items[head].z[last];
    if (last == 0) {
        cell->first_block = grid->links.items[head].next;
        grid->links.items[head].next = grid->free_block;
        grid->free_block = head;
    }
    if (cell->count == 0) {
        grid->occupied--;
        clear_bounds(cell);
    }
    grid->changes++;
}

static void update_entry(horde_grid *grid, uint32_t slot, uint32_t entry) {
    const horde_record *record = &grid->tables->records.items[slot];
    horde_cell *cell = cell_of(grid, entry);
    float position[3];
    horde_record_position(grid->tables, record, position);
    if (coordinate(grid, position[0]) == cell->column && coordinate(grid, position[2]) == cell->row) {
        include(grid, cell, entry, record, position);
    } else {
        remove_entry(grid, slot);
        insert(grid, slot);
    }
}

/* Moves out the walkers that have left, and tightens the bounds. It goes from the newest entry to the oldest, so that
 * the entry that fills a hole has already been visited. */
static void refresh_cell(horde_grid *grid, uint32_t index) {
    const horde_cell *cell = &grid->cells.items[index];
    horde_cell_prefetch(grid, cell);
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        horde_prefetch_span(&grid->positions.items[chain.block], sizeof(horde_block_positions));
    }
    horde_chain next = horde_chain_first(cell);
    clear_bounds(&grid->cells.items[index]);
    while (next.count) {
        horde_chain chain = next;
        horde_chain_next(grid, &next);
        for (uint32_t lane = chain.count; lane-- > 0 && grid->built;) {
            update_entry(grid, grid->blocks.items[chain.block].slots[lane], chain.block * HORDE_BLOCK + lane);
        }
    }
}

static bool fill(horde_grid *grid, float cell_size) {
    grid->cell_size = horde_min(horde_max(cell_size, grid->min_cell_size), 1e30F);
    grid->cells.count = grid->blocks.count = grid->occupied = 0;
    grid->free_block = HORDE_NONE;
    horde_changes_reset(&grid->block_changes);
    grid->radius = 0;
    grid->neighbours = 0;
    bool filled = resize_lookup(grid, 4 * SPARE_CELLS);
    for (uint32_t slot = 0; slot < grid->tables->records.count && filled; slot++) {
        grid->entries.items[slot] = 0;
        filled = !horde_record_alive(&grid->tables->records.items[slot]) || add_entry(grid, slot);
    }
    return filled;
}

/* Averaged over instances, not cells: a few stragglers with a cell each would otherwise hide a crowded one. */
static uint64_t mean_load(const horde_grid *grid) {
    return grid->tables->alive_count ? grid->neighbours / grid->tables->alive_count : 0;
}

static bool well_sized(const horde_grid *grid) {
    bool crowded =
        mean_load(grid) > MAX_LOAD && grid->cell_size > grid->min_cell_size && grid->occupied < max_cells(grid) / 2;
    return !crowded && grid->cells.count <= max_cells(grid);
}

static float better_cell_size(const horde_grid *grid) {
    float count = (float)grid->tables->alive_count, filled = (float)grid->occupied / (float)max_cells(grid);
    float area = filled > 1 ? TARGET_LOAD * (float)grid->occupied / count
                            : horde_max(TARGET_LOAD * count / (float)grid->neighbours, filled / 0.75F);
    return grid->cell_size * sqrtf(area);
}

/* Also sets the smallest size: cells smaller than the characters would cull nothing more. */
static float guess_cell_size(horde_grid *grid) {
    float low[3] = {FLT_MAX, 0, FLT_MAX}, high[3] = {-FLT_MAX, 0, -FLT_MAX}, min_radius = FLT_MAX;
    for (uint32_t slot = 0; slot < grid->tables->records.count; slot++) {
        const horde_record *record = &grid->tables->records.items[slot];
        if (!horde_record_alive(record)) {
            continue;
        }
        float position[3];
        horde_record_position(grid->tables, record, position);
        for (int axis = 0; axis < 3; axis += 2) {
            low[axis] = horde_min(low[axis], position[axis]);
            high[axis] = horde_max(high[axis], position[axis]);
        }
        float radius = horde_record_radius(grid->tables, record);
        min_radius = radius > 0 ? horde_min(min_radius, radius) : min_radius;
    }
    grid->min_cell_size = min_radius < FLT_MAX ? horde_max(min_radius, MIN_CELL_SIZE) : 1;
    if (!grid->tables->alive_count) {
        return 0;
    }
    /* A crowd in a line has no area, and is cut up by its length. */
    double width = high[0] - low[0], depth = high[2] - low[2],
           fraction = (double)TARGET_LOAD / grid->tables->alive_count;
    return (float)fmax(sqrt(width * depth * fraction), fmax(width, depth) * fmin(fraction, 1));
}

/* The first guess assumes an even spread, so it is corrected by the load that it gives. */
static void build(horde_grid *grid) {
    grid->built = false;
    bool filled = fill(grid, guess_cell_size(grid));
    for (int builds = 1; filled && builds < MAX_BUILDS && !well_sized(grid); builds++) {
        filled = fill(grid, better_cell_size(grid));
    }
    grid->changes = 0;
    grid->built_load = mean_load(grid);
    grid->built_cells = grid->cells.count;
    grid->built = filled;
}

/* Some crowds fit no grid well, and building theirs again is worth it only once things are much worse. */
static bool outgrown(const horde_grid *grid) {
    bool worse = mean_load(grid) > 2 * grid->built_load || grid->cells.count > 3 * (uint64_t)grid->built_cells ||
                 grid->occupied > max_cells(grid);
    return grid->changes > grid->tables->alive_count / 4 && worse && !well_sized(grid);
}

/* Adds, moves or removes the instances of a few slots. Each loop prefetches what the next one reads. */
static void follow_slots(horde_grid *grid, const uint32_t *slots, uint32_t count) {
    const uint32_t *entries = grid->entries.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t block = (entries[slots[i]] - 1) / HORDE_BLOCK, lane = (entries[slots[i]] - 1) % HORDE_BLOCK;
        if (entries[slots[i]]) {
            HORDE_PREFETCH(&grid->links.items[block]);
            HORDE_PREFETCH(&grid->positions.items[block].x[lane]);
            HORDE_PREFETCH(&grid->positions.items[block].z[lane]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (entries[slots[i]]) {
            horde_prefetch_span(cell_of(grid, entries[slots[i]] - 1), sizeof(horde_cell));
        }
    }
    for (uint32_t i = 0; i < count && grid->built; i++) {
        bool alive = horde_record_alive(&grid->tables->records.items[slots[i]]);
        if (alive && entries[slots[i]]) {
            update_entry(grid, slots[i], entries[slots[i]] - 1);
        } else if (alive) {
            insert(grid, slots[i]);
        } else if (entries[slots[i]]) {
            remove_entry(grid, slots[i]);
        }
    }
}

static void follow_changes(horde_grid *grid) {
    uint32_t slots[32], count = 0;
    for (horde_range rows; horde_cursor_next(&grid->cursor, grid->tables->records.count, &rows);) {
        for (uint32_t slot = rows.first; slot < rows.first + rows.count && grid->built; slot++) {
            horde_prefetch_span(&grid->tables->records.items[slot], sizeof(horde_record));
            HORDE_PREFETCH(&grid->entries.items[slot]);
            slots[count++] = slot;
            if (count == sizeof slots / sizeof *slots) {
                follow_slots(grid, slots, count);
                count = 0;
            }
        }
    }
    follow_slots(grid, slots, count);
}

bool horde_grid_update(horde_grid *grid) {
    const horde_tables *tables = grid->tables;
    uint64_t age = horde_walking_age(tables);
    if (!HORDE_RESERVE(grid->memory, grid->entries, tables->records.capacity) ||
        !horde_cursor_reserve(&grid->cursor, grid->memory, tables->records.capacity)) {
        return false;
    }
    HORDE_ZONE_BEGIN(index_update);
    horde_cursor_attach(&grid->cursor, &grid->tables->bounds_changes);
    /* After ten minutes every cell is overdue, and walkers may have scattered to a cell each. */
    grid->built &= age - grid->age < UINT64_C(600) << 32;
    follow_changes(grid);
    for (uint32_t index = 0; age != grid->age && grid->built && index < grid->cells.count; index++) {
        const horde_cell *cell = &grid->cells.items[index];
        if (cell->speed > 0 && (int64_t)(age - cell->due) >= 0) {
            refresh_cell(grid, index);
        }
    }
    grid->age = age;
    if (!grid->built || outgrown(grid)) {
        build(grid);
    }
    HORDE_ZONE_END(index_update);
    return grid->built;
}

void horde_grid_release(horde_grid *grid) {
    horde_cursor_release(&grid->cursor, grid->memory);
    horde_changes_close(&grid->block_changes);
    HORDE_RELEASE(grid->memory, grid->cells);
    HORDE_RELEASE(grid->memory, grid->blocks);
    HORDE_RELEASE(grid->memory, grid->positions);
    HORDE_RELEASE(grid->memory, grid->links);
    HORDE_RELEASE(grid->memory, grid->entries);
    HORDE_RELEASE(grid->memory, grid->lookup);
}

void horde_grid_visit(const horde_grid *grid, const horde_bounds *box, float margin,
                      void (*visit)(void *context, const horde_cell *cell), void *context) {
    margin += 1.01F * MAX_DRIFT * grid->cell_size;
    int32_t left = coordinate(grid, box->min[0] - margin), right = coordinate(grid, box->max[0] + margin);
    int32_t top = coordinate(grid, box->min[2] - margin), bottom = coordinate(grid, box->max[2] + margin);
    if (((int64_t)right - left + 1) * ((int64_t)bottom - top + 1) > grid->cells.count) {
        for (uint32_t index = 0; index < grid->cells.count; index++) {
            const horde_cell *cell = &grid->cells.items[index];
            if (cell->count && cell->column >= left && cell->column <= right && cell->row >= top &&
                cell->row <= bottom) {
                visit(context, cell);
            }
        }
        return;
    }
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            uint32_t found = *probe(grid, column, row);
            if (found && grid->cells.items[found - 1].count) {
                visit(context, &grid->cells.items[found - 1]);
            }
        }
    }
}
