/* Making a world, and its memory. */
#include "steer/agents.h"
#include "steer/blocks.h"
#include "steer/goals.h"

#define DEFAULT_MAX_BYTES (UINT64_C(2) << 30)

horde_status horde_steer_reserve(horde_world *world, uint64_t bytes, horde_error *error) {
    uint64_t wanted = world->info.bytes + bytes;
    if (wanted > world->max_bytes) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "the world would take %.1f MiB of memory, and max_bytes allows %.1f: use larger cells, or "
                          "fewer goals or agents",
                          (double)wanted * 0x1p-20, (double)world->max_bytes * 0x1p-20);
    }
    return HORDE_OK;
}

horde_status horde_steer_allocate(horde_world *world, void *array, uint64_t count, size_t size, horde_error *error) {
    HORDE_TRY(horde_steer_reserve(world, count * size, error));
    void *memory = horde_allocate(&world->host, (size_t)count, size);
    if (!memory) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    memcpy(array, &memory, sizeof memory);
    world->info.bytes += count * size;
    return HORDE_OK;
}

void horde_steer_free(horde_world *world, void *array, size_t count, size_t size) {
    world->info.bytes -= array ? count * size : 0;
    horde_free(&world->host, array, count, size);
}

horde_status horde_steer_grow(horde_world *world, void *array, uint32_t *capacity, uint64_t wanted, size_t size,
                              horde_error *error) {
    if (wanted <= *capacity) {
        return HORDE_OK;
    }
    uint64_t count = wanted + *capacity / 2;
    if (count >= UINT32_MAX) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    void *old, *grown;
    memcpy(&old, array, sizeof old);
    HORDE_TRY(horde_steer_allocate(world, &grown, count, size, error));
    if (old) {
        memcpy(grown, old, *capacity * size);
    }
    horde_steer_free(world, old, *capacity, size);
    memcpy(array, &grown, sizeof grown);
    *capacity = (uint32_t)count;
    return HORDE_OK;
}

horde_status horde_steer_check_point(const horde_world *world, horde_xz point, const char *what, horde_error *error) {
    const horde_box *box = &world->bounds;
    if (!(point.x >= box->x0 && point.x <= box->x1 && point.z >= box->z0 && point.z <= box->z1)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "%s at %g, %g is outside the world, which spans %g, %g to %g, %g", what, point.x, point.z,
                          box->x0, box->z0, box->x1, box->z1);
    }
    return HORDE_OK;
}

static uint32_t cells_along(float length, float cell) {
    return (uint32_t)ceilf(length / cell) + 2;
}

/* Checks a desc, and fills in all of a world that takes no memory. */
static horde_status describe(horde_world *world, const horde_world_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_world_desc", error));
    float width = desc->max[0] - desc->min[0], depth = desc->max[1] - desc->min[1];
    if (!horde_all_finite(desc->min, 2) || !horde_all_finite(desc->max, 2) || !(width > 0 && depth > 0)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "a world needs a finite min below its max, not %g, %g and %g, %g", desc->min[0], desc->min[1],
                          desc->max[0], desc->max[1]);
    }
    float cell = desc->cell_size != 0 ? desc->cell_size : width * depth > 512 * 512 ? 1 : 0.5F;
    float tick_rate = desc->tick_rate != 0 ? desc->tick_rate : 10;
    if (!horde_all_within(&cell, 1, 1e-3F, 1e4F)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "cell_size takes 0.001 to 10000, not %g", cell);
    }
    if (!horde_all_within(&tick_rate, 1, 2, 120)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "tick_rate takes 2 to 120 a second, not %g", tick_rate);
    }
    if (!horde_all_within(&desc->field_rate, 1, 0, 1e10F)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "field_rate takes up to 1e10 cells a second, not %g",
                          desc->field_rate);
    }
    float limit = HORDE_MAX_COORDINATE * cell;
    if (!horde_all_within(desc->min, 2, -limit, limit) || !horde_all_within(desc->max, 2, -limit, limit) ||
        (uint64_t)cells_along(width, cell) * cells_along(depth, cell) > INT32_MAX) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "the world is too large for cells of %g: it must lie within %g of the origin, and have "
                          "fewer than 2^31 of them",
                          cell, limit);
    }
    uint64_t max_bytes = desc->max_bytes ? desc->max_bytes : DEFAULT_MAX_BYTES;
    *world = (horde_world){
        .host = desc->host,
        .info = {.min = {desc->min[0], desc->min[1]},
                 .max = {desc->max[0], desc->max[1]},
                 .cell_size = cell,
                 .tick_rate = tick_rate,
                 .bytes = sizeof *world},
        .max_bytes = max_bytes < SIZE_MAX ? max_bytes : SIZE_MAX,
        .bounds = {desc->min[0], desc->min[1], desc->max[0], desc->max[1]},
        .cell = cell,
        .per_cell = 1 / cell,
        .tick_rate = tick_rate,
        .field_rate = desc->field_rate,
        .columns = cells_along(width, cell),
        .rows = cells_along(depth, cell),
    };
    world->class_rows = world->rows < HORDE_MAX_ROWS ? world->rows : HORDE_MAX_ROWS;
    return HORDE_OK;
}

static horde_status furnish(horde_world *world, uint32_t capacity, horde_error *error) {
    size_t rows = horde_sort_rows(world);
    HORDE_TRY(horde_steer_allocate(world, &world->row_starts, rows + 1, sizeof(uint32_t), error));
    HORDE_TRY(horde_steer_allocate(world, &world->row_counts, rows * HORDE_SORT_CHUNKS, sizeof(uint32_t), error));
    HORDE_TRY(horde_steer_create_blocks(world, error));
    return horde_steer_reserve_agents(world, capacity, error);
}

horde_status horde_steer_make_world(const horde_world_desc *desc, horde_world **world, horde_error *error) {
    HORDE_REQUIRE(desc, "the horde_world_desc", error);
    horde_world described;
    HORDE_TRY(describe(&described, desc, error));
    /* Many systems grant any allocation, and kill the process when it is used. So the sum is checked first. */
    uint64_t cell_bytes = sizeof(uint8_t) + sizeof(horde_flow) + sizeof(float) + sizeof(uint32_t);
    uint64_t bytes = horde_cell_count(&described) * cell_bytes + horde_steer_agent_bytes(desc->capacity);
    HORDE_TRY(horde_steer_reserve(&described, bytes, error));
    *world = horde_allocate(&desc->host, 1, sizeof **world);
    if (!*world) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    **world = described;
    horde_status status = furnish(*world, desc->capacity, error);
    if (status != HORDE_OK) {
        horde_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

horde_world *horde_world_create(const horde_world_desc *desc, horde_error *error) {
    horde_world *world = NULL;
    horde_steer_make_world(desc, &world, error);
    return world;
}

void horde_world_destroy(horde_world *world) {
    if (!world) {
        return;
    }
    horde_steer_destroy_goals(world);
    horde_steer_destroy_blocks(world);
    horde_steer_free(world, world->heights, (size_t)world->height_columns * world->height_rows, sizeof(float));
    horde_steer_free(world, world->crowds, world->crowd_capacity, sizeof *world->crowds);
    horde_steer_free(world, world->styles, world->style_capacity, sizeof *world->styles);
    horde_steer_free(world, world->slots, (size_t)world->info.agent_bytes, 1);
    horde_steer_free(world, world->row_starts, horde_sort_rows(world) + 1, sizeof(uint32_t));
    horde_steer_free(world, world->row_counts, horde_sort_rows(world) * HORDE_SORT_CHUNKS, sizeof(uint32_t));
    HORDE_ASSERT(world->info.bytes == sizeof *world);
    horde_host host = world->host;
    horde_free(&host, world, 1, sizeof *world);
}

const horde_world_info *horde_world_get_info(horde_world *world) {
    if (!world) {
        return NULL;
    }
    world->info.time = ((double)world->slices + (double)world->fraction * 0x1p-32) / (HORDE_SLICES * world->tick_rate);
    world->info.stale_fields = horde_steer_count_stale_fields(world);
    return &world->info;
}
