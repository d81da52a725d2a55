/* Saves. One function lists the fields of each part, for writing and for reading. What can be worked out again is left
 * out. Reading checks only what it needs to be safe; the validator then checks the whole world. */
#include "base/bytes.h"
#include "steer/agents.h"
#include "steer/blocks.h"
#include "steer/goals.h"
#include "steer/ground.h"

#define MAGIC "\x89STEER\r\n"

enum {
    VERSION = 1
};

_Static_assert(sizeof(horde_agent_slot) == 48 && sizeof(horde_body) == 16, "saves hold these as they are");

typedef struct transfer {
    horde_archive archive;
    horde_world *world; /* unchanged when writing */
    horde_crowd *const *crowds;
    size_t crowd_count;
    horde_error *error;
} transfer;

#define FIELD(field) HORDE_TRANSFER(&job->archive, field)
#define ARRAY(items, count) horde_transfer(&job->archive, items, (size_t)(count) * sizeof *(items))
#define EXPECT(condition)                                                                                              \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            return damaged(#condition, job->error);                                                                    \
        }                                                                                                              \
    } while (0)

static horde_status damaged(const char *broken, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the save is damaged: it fails the check %s", broken);
}

static bool reading(const transfer *job) {
    return job->archive.in;
}

static bool holds(const transfer *job, uint64_t count, size_t size) {
    return !reading(job) || horde_archive_holds(&job->archive, count, size);
}

/* The length of one of the world's growing arrays, for which reading makes room. */
static horde_status transfer_count(transfer *job, void *array, uint32_t *count, uint32_t *capacity, size_t size,
                                   uint32_t limit) {
    uint32_t wanted = *count;
    FIELD(wanted);
    EXPECT(wanted <= limit && holds(job, wanted, 1));
    if (reading(job)) {
        HORDE_TRY(horde_steer_grow(job->world, array, capacity, wanted, size, job->error));
        *count = wanted;
    }
    return HORDE_OK;
}

static void transfer_flag(transfer *job, bool *flag) {
    uint8_t byte = *flag;
    FIELD(byte);
    if (reading(job)) {
        *flag = byte;
    }
}

static void transfer_desc(transfer *job, horde_world_desc *desc) {
    FIELD(desc->min);
    FIELD(desc->max);
    FIELD(desc->cell_size);
    FIELD(desc->tick_rate);
    FIELD(desc->field_rate);
}

static horde_status transfer_blocks(transfer *job) {
    horde_world *world = job->world;
    HORDE_TRY(transfer_count(job, &world->blocks, &world->block_count, &world->block_capacity, sizeof *world->blocks,
                             HORDE_MAX_BLOCKS));
    EXPECT(world->block_count >= HORDE_EDGE_BLOCKS);
    for (uint32_t i = HORDE_EDGE_BLOCKS; i < world->block_count; i++) {
        horde_block *block = &world->blocks[i];
        FIELD(block->generation);
        if (block->generation % 2) {
            FIELD(block->box);
            EXPECT(horde_steer_check_box(block->box, NULL) == HORDE_OK);
        }
        if (block->generation % 2 && reading(job)) {
            HORDE_TRY(horde_steer_link_block(world, i, job->error));
            world->info.block_count++;
        }
    }
    return HORDE_OK;
}

static horde_status transfer_heights(transfer *job) {
    horde_world *world = job->world;
    uint32_t columns = world->height_columns, rows = world->height_rows;
    FIELD(columns);
    FIELD(rows);
    if (reading(job) && (columns || rows)) {
        EXPECT(columns >= 2 && rows >= 2 && columns <= HORDE_MAX_HEIGHT_SAMPLES && rows <= HORDE_MAX_HEIGHT_SAMPLES);
        EXPECT(holds(job, (uint64_t)columns * rows, sizeof(float)));
        HORDE_TRY(horde_steer_allocate(world, &world->heights, (uint64_t)columns * rows, sizeof(float), job->error));
        world->height_columns = columns;
        world->height_rows = rows;
    }
    ARRAY(world->heights, (size_t)columns * rows);
    return HORDE_OK;
}

static horde_status transfer_goals(transfer *job) {
    horde_world *world = job->world;
    HORDE_TRY(transfer_count(job, &world->goals, &world->goal_count, &world->goal_capacity, sizeof *world->goals,
                             HORDE_MAX_GOALS));
    for (uint32_t i = 0; i < world->goal_count; i++) {
        horde_goal *goal = &world->goals[i];
        FIELD(goal->generation);
        if (goal->generation % 2 == 0) {
            continue;
        }
        FIELD(goal->position);
        FIELD(goal->half_size);
        FIELD(goal->radius);
        for (horde_field *field = goal->fields; field < goal->fields + HORDE_CLASSES; field++) {
            FIELD(field->clearance);
            if (!field->clearance) {
                continue;
            }
            FIELD(field->target);
            transfer_flag(job, &field->stale);
            transfer_flag(job, &field->active);
            size_t cells = horde_cell_count(world);
            EXPECT(holds(job, cells, sizeof(horde_flow)));
            if (reading(job)) {
                HORDE_TRY(horde_steer_allocate(world, &field->cells, cells, sizeof(horde_flow), job->error));
            }
            ARRAY(field->cells, cells);
        }
    }
    return HORDE_OK;
}

static horde_status transfer_marchers(transfer *job) {
    horde_world *world = job->world;
    FIELD(world->marcher_count);
    FIELD(world->next_field);
    EXPECT(world->marcher_count <= HORDE_MARCHERS);
    HORDE_TRY(reading(job) ? horde_steer_reserve_marchers(world, world->marcher_count, job->error) : HORDE_OK);
    for (horde_marcher *marcher = world->marchers; marcher < world->marchers + world->marcher_count; marcher++) {
        FIELD(marcher->stage);
        if (marcher->stage == HORDE_MARCH_IDLE) {
            continue;
        }
        FIELD(marcher->field);
        FIELD(marcher->cursor);
        FIELD(marcher->nearest);
        FIELD(marcher->bucket);
        ARRAY(marcher->times, horde_cleared_cells(world, marcher));
        for (uint32_t bucket = 0; bucket < HORDE_TIME_BUCKETS; bucket++) {
            FIELD(marcher->heads[bucket]);
            for (uint32_t cell = marcher->heads[bucket]; cell; cell = marcher->links[cell]) {
                EXPECT(cell < horde_cell_count(world));
                FIELD(marcher->links[cell]);
            }
        }
    }
    return HORDE_OK;
}

static horde_status transfer_crowd(transfer *job, horde_member_crowd *member) {
    uint32_t place = HORDE_NONE;
    for (size_t i = job->crowd_count; member->crowd && i-- > 0;) {
        place = job->crowds[i] == member->crowd ? (uint32_t)i : place;
    }
    if (member->crowd && place == HORDE_NONE) {
        return HORDE_FAIL(job->error, HORDE_ERROR_ARGUMENT, "the world has agents of a crowd that is not in the list");
    }
    FIELD(place);
    if (reading(job) && place != HORDE_NONE) {
        if (place >= job->crowd_count || !job->crowds[place] ||
            horde_steer_find_crowd(job->world, job->crowds[place]) != HORDE_NONE) {
            return HORDE_FAIL(job->error, HORDE_ERROR_ARGUMENT,
                              "the list needs a crowd of its own in place %.0f, as it had when the world was saved",
                              (double)place + 1);
        }
        member->crowd = job->crowds[place];
    }
    return HORDE_OK;
}

static horde_status transfer_styles(transfer *job) {
    horde_world *world = job->world;
    HORDE_TRY(transfer_count(job, &world->crowds, &world->crowd_count, &world->crowd_capacity, sizeof *world->crowds,
                             HORDE_MAX_STYLES));
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        HORDE_TRY(transfer_crowd(job, &world->crowds[i]));
    }
    HORDE_TRY(transfer_count(job, &world->styles, &world->style_count, &world->style_capacity, sizeof *world->styles,
                             HORDE_MAX_STYLES));
    for (uint32_t i = 0; i < world->style_count; i++) {
        horde_style *style = &world->styles[i];
        uint32_t crowd = style->users ? style->crowd : HORDE_NONE;
        FIELD(crowd);
        if (reading(job)) {
            style->crowd = crowd;
        }
        if (crowd != HORDE_NONE) {
            EXPECT(crowd < world->crowd_count && world->crowds[crowd].crowd);
            FIELD(style->lift);
            FIELD(style->fade);
            FIELD(style->given_speeds);
            FIELD(style->names);
        }
    }
    return HORDE_OK;
}

static horde_status transfer_agents(transfer *job) {
    horde_world *world = job->world;
    uint32_t counts[] = {world->slot_count, world->body_count, world->sorted_count};
    FIELD(counts);
    EXPECT(counts[2] <= counts[1] && counts[1] <= counts[0] && holds(job, counts[0], sizeof *world->slots));
    if (reading(job)) {
        HORDE_TRY(horde_steer_reserve_agents(world, counts[0], job->error));
        world->slot_count = counts[0];
        world->body_count = counts[1];
        world->sorted_count = counts[2];
    }
    FIELD(world->classes);
    FIELD(world->strides);
    ARRAY(world->slots, world->slot_count);
    ARRAY(world->arrivals, (world->slot_count + 63) / 64);
    ARRAY(world->sorted, world->sorted_count);
    ARRAY(world->next, horde_steered_count(world));
    if (world->body_count > world->sorted_count) {
        ARRAY(world->next + world->sorted_count, world->body_count - world->sorted_count);
    }
    return HORDE_OK;
}

static horde_status transfer_world(transfer *job) {
    FIELD(job->world->slices);
    FIELD(job->world->fraction);
    FIELD(job->world->info.updates);
    FIELD(job->world->info.writes);
    EXPECT(job->world->slices < UINT64_MAX / 2);
    HORDE_TRY(transfer_blocks(job));
    HORDE_TRY(transfer_heights(job));
    HORDE_TRY(transfer_goals(job));
    HORDE_TRY(transfer_marchers(job));
    HORDE_TRY(transfer_styles(job));
    return transfer_agents(job);
}

/* Agents whose instances have gone, and that the world has not noticed yet. Other crowds would give another number. */
static uint32_t count_orphans(const horde_world *world) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        const horde_agent_slot *agent = &world->slots[slot];
        count += agent->id && !horde_crowd_has(horde_crowd_of(world, agent), agent->id);
    }
    return count;
}

horde_status horde_world_save(const horde_world *world, horde_crowd *const *crowds, size_t crowd_count, void *bytes,
                              size_t capacity, size_t *size, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    HORDE_REQUIRE(crowds || !crowd_count, "the array of crowds", error);
    HORDE_REQUIRE(size, "the size", error);
    horde_world_desc desc = {.min = {world->bounds.x0, world->bounds.z0},
                             .max = {world->bounds.x1, world->bounds.z1},
                             .cell_size = world->cell,
                             .tick_rate = world->tick_rate,
                             .field_rate = world->field_rate};
    /* It counts first, so that a save that does not fit writes nothing. */
    for (int writing = 0; writing < (bytes ? 2 : 1); writing++) {
        transfer job = {horde_begin_writing(writing ? bytes : NULL, capacity), (horde_world *)world, crowds,
                        crowd_count, error};
        transfer_desc(&job, &desc);
        HORDE_TRY(transfer_world(&job));
        uint32_t orphans = writing ? count_orphans(world) : 0;
        HORDE_TRANSFER(&job.archive, orphans);
        *size = (size_t)horde_end_writing(&job.archive, MAGIC, VERSION);
        if (bytes && *size > capacity) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the save takes %.0f bytes, and there is room for %.0f",
                              (double)*size, (double)capacity);
        }
    }
    return HORDE_OK;
}

/* Counts each agent among the users of its style and goal, and lists it. */
static horde_status recount(transfer *job) {
    horde_world *world = job->world;
    for (uint32_t i = 0; i < world->goal_count; i++) {
        world->info.goal_count += world->goals[i].generation % 2;
    }
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        const horde_agent_slot *agent = &world->slots[slot];
        world->free_slots[slot / 64] |= UINT64_C(1) << slot % 64;
        world->arrival_count += horde_bit(world->arrivals, slot);
        if (agent->id) {
            EXPECT(agent->style < world->style_count && world->styles[agent->style].crowd != HORDE_NONE);
            EXPECT(agent->goal == HORDE_NO_GOAL || agent->goal < world->goal_count);
            horde_style *style = &world->styles[agent->style];
            EXPECT(!horde_steer_find_agent(world, style->crowd, agent->id));
            world->crowds[style->crowd].users += style->users++ == 0;
            if (agent->goal != HORDE_NO_GOAL) {
                world->goals[agent->goal].users++;
            }
            world->info.agent_count++;
            horde_steer_list_agent(world, slot);
        }
    }
    EXPECT(world->slot_count % 64 == 0 || world->arrivals[world->slot_count / 64] >> world->slot_count % 64 == 0);
    return HORDE_OK;
}

/* Gives each body its slot, which no other may have, and finds where the rows start. */
static horde_status place_bodies(transfer *job) {
    horde_world *world = job->world;
    for (uint32_t i = 0; i < world->body_count; i++) {
        const horde_body *body = i < world->sorted_count ? &world->sorted[i] : &world->next[i];
        uint32_t slot = horde_body_slot(body);
        EXPECT(slot < world->slot_count && horde_bit(world->free_slots, slot));
        world->free_slots[slot / 64] &= ~(UINT64_C(1) << slot % 64);
        world->row_starts[horde_row_of_body(world, body) + 1] += i < world->sorted_count;
    }
    for (size_t row = 0; row < horde_sort_rows(world); row++) {
        world->row_starts[row + 1] += world->row_starts[row];
    }
    return HORDE_OK;
}

static horde_status restore(transfer *job, const void *bytes, size_t size, const horde_world_desc *given) {
    HORDE_REQUIRE(job->crowds || !job->crowd_count, "the array of crowds", job->error);
    HORDE_TRY(HORDE_CHECK_RESERVED(given, "horde_world_desc", job->error));
    uint16_t version = VERSION;
    HORDE_TRY(horde_begin_reading(&job->archive, bytes, size, MAGIC, &version, "a steering world", job->error));
    horde_world_desc desc = {.host = given->host, .max_bytes = given->max_bytes};
    transfer_desc(job, &desc);
    horde_status status = horde_steer_make_world(&desc, &job->world, job->error);
    HORDE_TRY(status == HORDE_ERROR_ARGUMENT ? damaged("of the world's bounds and rates", job->error) : status);
    HORDE_TRY(transfer_world(job));
    uint32_t orphans = 0;
    FIELD(orphans);
    EXPECT(horde_end_reading(&job->archive));
    HORDE_TRY(recount(job));
    HORDE_TRY(place_bodies(job));
    const char *broken = horde_world_validate(job->world);
    if (broken) {
        return damaged(strstr(broken, ": ") + 2, job->error);
    }
    if (count_orphans(job->world) != orphans) {
        return HORDE_FAIL(job->error, HORDE_ERROR_ARGUMENT,
                          "the crowds do not have the world's agents: restore those that were saved with it, and "
                          "list them in the same order");
    }
    for (uint32_t i = 0; i < job->world->crowd_count; i++) {
        if (job->world->crowds[i].crowd) {
            horde_steer_find_clips(job->world, i);
        }
    }
    return HORDE_OK;
}

horde_world *horde_world_restore(const horde_world_desc *desc, horde_crowd *const *crowds, size_t crowd_count,
                                 const void *bytes, size_t size, horde_error *error) {
    transfer job = {.crowds = crowds, .crowd_count = crowd_count, .error = error};
    if (restore(&job, bytes, size, desc ? desc : &(horde_world_desc){0}) != HORDE_OK) {
        horde_world_destroy(job.world);
        return NULL;
    }
    return job.world;
}
