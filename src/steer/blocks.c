#include "steer/blocks.h"

#include "steer/agents.h"
#include "steer/goals.h"

typedef struct cell_range {
    uint32_t column0, row0, column1, row1; /* inclusive */
} cell_range;

static cell_range cells_under(const horde_world *world, horde_box box) {
    return (cell_range){horde_column_at(world, box.x0), horde_row_at(world, box.z0), horde_column_at(world, box.x1),
                        horde_row_at(world, box.z1)};
}

static cell_range buckets_under(const horde_world *world, horde_box box) {
    cell_range cells = cells_under(world, box);
    return (cell_range){cells.column0 / HORDE_BUCKET_CELLS, cells.row0 / HORDE_BUCKET_CELLS,
                        cells.column1 / HORDE_BUCKET_CELLS, cells.row1 / HORDE_BUCKET_CELLS};
}

/* Where a box can lessen the clearances. */
static horde_box influence(const horde_world *world, horde_box box) {
    return horde_widen_box(box, (UINT8_MAX + 1) * HORDE_CLEARANCE_UNIT * world->cell);
}

static void stamp(horde_world *world, horde_box box) {
    cell_range range = cells_under(world, influence(world, box));
    float scale = world->per_cell / HORDE_CLEARANCE_UNIT;
    for (uint32_t row = range.row0; row <= range.row1; row++) {
        uint8_t *clearances = world->clearances + (size_t)row * world->columns;
        for (uint32_t column = range.column0; column <= range.column1; column++) {
            horde_xz centre = horde_cell_centre(world, column, row);
            horde_xz away = horde_xz_between(centre, horde_nearest_in_box(box, centre));
            float units = horde_max(fabsf(away.x), fabsf(away.z)) * scale;
            clearances[column] = (uint8_t)horde_min(units, clearances[column]);
        }
    }
}

static void clear_cells(horde_world *world, horde_box area) {
    cell_range range = cells_under(world, area);
    for (uint32_t row = range.row0; row <= range.row1; row++) {
        memset(world->clearances + (size_t)row * world->columns + range.column0, UINT8_MAX,
               range.column1 - range.column0 + 1);
    }
}

/* The place in a bucket's list where a block is, or belongs. */
static uint32_t *find_link(horde_world *world, uint32_t column, uint32_t row, uint32_t block) {
    uint32_t *place = &world->buckets[row * world->bucket_columns + column];
    while (*place != HORDE_NONE && world->links[*place].block < block) {
        place = &world->links[*place].next;
    }
    return place;
}

horde_status horde_steer_link_block(horde_world *world, uint32_t index, horde_error *error) {
    horde_box box = world->blocks[index].box;
    cell_range range = buckets_under(world, box);
    uint64_t needed = (uint64_t)(range.column1 - range.column0 + 1) * (range.row1 - range.row0 + 1);
    HORDE_TRY(horde_steer_grow(world, &world->links, &world->link_capacity,
                               world->link_count - world->free_link_count + needed, sizeof *world->links, error));
    for (uint32_t row = range.row0; row <= range.row1; row++) {
        for (uint32_t column = range.column0; column <= range.column1; column++) {
            uint32_t link = world->free_link_count ? world->free_link : world->link_count++;
            if (world->free_link_count) {
                world->free_link = world->links[link].next;
                world->free_link_count--;
            }
            uint32_t *place = find_link(world, column, row, index);
            world->links[link] = (horde_block_link){index, *place};
            *place = link;
        }
    }
    stamp(world, box);
    return HORDE_OK;
}

static void unlink_block(horde_world *world, uint32_t index) {
    horde_box box = world->blocks[index].box;
    cell_range range = buckets_under(world, box);
    for (uint32_t row = range.row0; row <= range.row1; row++) {
        for (uint32_t column = range.column0; column <= range.column1; column++) {
            uint32_t *place = find_link(world, column, row, index), link = *place;
            *place = world->links[link].next;
            world->links[link].next = world->free_link;
            world->free_link = link;
            world->free_link_count++;
        }
    }
    /* The cells under an area that is outside the world are those of the nearest edge. */
    horde_box area = influence(world, box);
    horde_xz low = horde_nearest_in_box(world->bounds, (horde_xz){area.x0, area.z0});
    horde_xz high = horde_nearest_in_box(world->bounds, (horde_xz){area.x1, area.z1});
    horde_box reach = horde_widen_box(influence(world, (horde_box){low.x, low.z, high.x, high.z}), world->cell);
    clear_cells(world, area);
    for (uint32_t i = 0; i < world->block_count; i++) {
        horde_box other = world->blocks[i].box;
        if (i != index && world->blocks[i].generation % 2 && other.x0 <= reach.x1 && other.x1 >= reach.x0 &&
            other.z0 <= reach.z1 && other.z1 >= reach.z0) {
            stamp(world, other);
        }
    }
}

horde_status horde_steer_create_blocks(horde_world *world, horde_error *error) {
    world->bucket_columns = world->columns / HORDE_BUCKET_CELLS + 1;
    world->bucket_rows = world->rows / HORDE_BUCKET_CELLS + 1;
    size_t buckets = (size_t)world->bucket_columns * world->bucket_rows;
    HORDE_TRY(horde_steer_allocate(world, &world->clearances, horde_cell_count(world), 1, error));
    HORDE_TRY(horde_steer_allocate(world, &world->buckets, buckets, sizeof(uint32_t), error));
    HORDE_TRY(horde_steer_grow(world, &world->blocks, &world->block_capacity, HORDE_EDGE_BLOCKS, sizeof *world->blocks,
                               error));
    memset(world->buckets, 0xFF, buckets * sizeof(uint32_t));
    horde_box in = world->bounds, out = influence(world, in);
    clear_cells(world, out);
    const horde_box edges[HORDE_EDGE_BLOCKS] = {{out.x0, out.z0, in.x0, out.z1},
                                                {in.x1, out.z0, out.x1, out.z1},
                                                {out.x0, out.z0, out.x1, in.z0},
                                                {out.x0, in.z1, out.x1, out.z1}};
    for (uint32_t i = 0; i < HORDE_EDGE_BLOCKS; i++) {
        world->blocks[i] = (horde_block){edges[i], 1};
        HORDE_TRY(horde_steer_link_block(world, i, error));
    }
    world->block_count = world->first_free_block = HORDE_EDGE_BLOCKS;
    return HORDE_OK;
}

void horde_steer_destroy_blocks(horde_world *world) {
    horde_steer_free(world, world->clearances, horde_cell_count(world), 1);
    horde_steer_free(world, world->buckets, (size_t)world->bucket_columns * world->bucket_rows, sizeof(uint32_t));
    horde_steer_free(world, world->blocks, world->block_capacity, sizeof *world->blocks);
    horde_steer_free(world, world->links, world->link_capacity, sizeof *world->links);
}

horde_status horde_steer_check_box(horde_box box, horde_error *error) {
    if (!horde_all_finite((float[]){box.x0, box.z0, box.x1, box.z1}, 4) || !(box.x0 < box.x1 && box.z0 < box.z1)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a block needs finite corners, and some width and depth");
    }
    return HORDE_OK;
}

static horde_status add_block(horde_world *world, horde_box box, horde_id *id, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    HORDE_TRY(horde_steer_check_box(box, error));
    uint32_t index = world->first_free_block;
    while (index < world->block_count && !horde_is_reusable(world->blocks[index].generation)) {
        index++;
    }
    if (index == HORDE_MAX_BLOCKS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a world has %d blocks at most",
                          HORDE_MAX_BLOCKS - HORDE_EDGE_BLOCKS);
    }
    HORDE_TRY(horde_steer_grow(world, &world->blocks, &world->block_capacity, index + 1, sizeof *world->blocks, error));
    HORDE_TRY(horde_steer_prepare_area(world, box, error));
    world->blocks[index].box = box;
    HORDE_TRY(horde_steer_link_block(world, index, error));
    world->block_count += index == world->block_count;
    world->first_free_block = index + 1;
    world->info.block_count++;
    *id = horde_make_id(index, ++world->blocks[index].generation);
    horde_steer_outdate_fields(world);
    horde_steer_clear_area(world, box);
    return HORDE_OK;
}

horde_id horde_world_add_block(horde_world *world, float x0, float z0, float x1, float z1, horde_error *error) {
    horde_box box = {x0 < x1 ? x0 : x1, z0 < z1 ? z0 : z1, x0 < x1 ? x1 : x0, z0 < z1 ? z1 : z0};
    horde_id id = 0;
    add_block(world, box, &id, error);
    return id;
}

horde_status horde_world_remove_block(horde_world *world, horde_id block, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    uint32_t index = horde_id_index(block);
    if (index < HORDE_EDGE_BLOCKS || index >= world->block_count || world->blocks[index].generation % 2 == 0 ||
        horde_make_id(index, world->blocks[index].generation) != block) {
        return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is stale: the world has no such block", (double)block);
    }
    unlink_block(world, index);
    world->blocks[index].generation++;
    world->first_free_block = index < world->first_free_block ? index : world->first_free_block;
    world->info.block_count--;
    horde_steer_outdate_fields(world);
    return HORDE_OK;
}
