/* Renews a flow field by fast marching (Sethian, "A fast marching level set method for monotonically advancing fronts",
 * 1996), with buckets for a queue. Each cell is solved once, when the front first touches it.
 *
 * The field is rewritten in place, from the goal outwards. Cells that the front has not reached still lead to where the
 * goal was, and so into the part that is new.
 *
 * Each region that is cut off from the goal is then flooded, to find its nearest cell, and marched from there. */
#include "base/compiler.h"
#include "steer/blocks.h"
#include "steer/goals.h"

#define MAX_TIME 4e9F /* greater times mark the cells that have none */
#define UNSEEN 1e10F
#define FLOODED 2e10F
#define WALL 3e10F
#define BUCKETS_PER_CELL 4
#define DEAD_END_CELLS 1.2F /* its radius: agents would overshoot a single cell, and circle it */

/* Work is counted in sixteenths of what solving a cell takes. */
enum {
    SOLVE_COST = 16,
    FLOOD_COST = 8
};

enum {
    MOST_TOUCHED = 128
};

typedef struct sweep {
    const horde_world *world;
    horde_marcher *marcher;
    const horde_goal *goal;
    horde_field *field;
    horde_box area; /* the goal's box, where it was when the renewal began */
    int64_t work;
} sweep;

static void enqueue(horde_marcher *marcher, uint32_t cell, uint32_t bucket) {
    uint32_t *head = &marcher->heads[bucket % HORDE_TIME_BUCKETS];
    marcher->links[cell] = *head;
    *head = cell;
}

/* Returns 0, a cell of the border, if the queue is empty. */
static inline uint32_t dequeue(horde_marcher *marcher) {
    for (uint32_t tried = 0; tried < HORDE_TIME_BUCKETS; tried++, marcher->bucket++) {
        uint32_t *head = &marcher->heads[marcher->bucket % HORDE_TIME_BUCKETS], cell = *head;
        if (cell) {
            *head = marcher->links[cell];
            marcher->links[cell] = 0;
            return cell;
        }
    }
    marcher->bucket = 0;
    return 0;
}

static void enter_stage(horde_marcher *marcher, horde_march_stage stage, uint32_t cursor) {
    marcher->stage = stage;
    marcher->cursor = cursor;
}

/* Notes which cells are walls, so that blocks may change during the rest of the renewal. */
static void clear(sweep *job) {
    horde_marcher *marcher = job->marcher;
    uint32_t count = (uint32_t)horde_cell_count(job->world), first = marcher->cursor;
    uint32_t end = job->work < count - first ? first + (uint32_t)job->work : count;
    const uint8_t *restrict clearances = job->world->clearances, needed = job->field->clearance;
    float *restrict times = marcher->times;
    for (size_t cell = first; cell < end; cell++) {
        times[cell] = clearances[cell] >= needed ? UNSEEN : WALL;
    }
    job->work -= end - first;
    enter_stage(marcher, end == count ? HORDE_MARCH_SEED : HORDE_MARCH_CLEAR, end == count ? 0 : end);
}

static horde_xz centre_of(const horde_world *world, uint32_t cell) {
    return horde_cell_centre(world, cell % world->columns, cell / world->columns);
}

static float distance_to_box(const sweep *job, horde_xz point) {
    return horde_xz_length(horde_xz_between(point, horde_nearest_in_box(job->area, point)));
}

/* Starts the front at the cells that are in the goal, or close to it with no wall between. */
static void seed(sweep *job) {
    const horde_world *world = job->world;
    horde_marcher *marcher = job->marcher;
    float margin = (float)job->field->clearance * HORDE_CLEARANCE_UNIT + 1.5F;
    horde_box around = horde_widen_box(job->area, job->goal->radius + margin * world->cell);
    uint32_t column0 = horde_column_at(world, around.x0), width = horde_column_at(world, around.x1) - column0 + 1;
    uint32_t row0 = horde_row_at(world, around.z0), count = (horde_row_at(world, around.z1) - row0 + 1) * width;
    for (; marcher->cursor < count && job->work > 0; marcher->cursor++, job->work -= SOLVE_COST) {
        uint32_t cell = (row0 + marcher->cursor / width) * world->columns + column0 + marcher->cursor % width;
        horde_xz centre = centre_of(world, cell);
        float distance = distance_to_box(job, centre);
        float time = horde_max(distance - job->goal->radius, 0) * world->per_cell;
        if (marcher->times[cell] != UNSEEN || time > margin) {
            continue;
        }
        if (time > 0) {
            horde_xz way = horde_xz_between(centre, horde_nearest_in_box(job->area, centre));
            float part = time * world->cell / distance;
            if (!horde_steer_line_is_clear(world, centre, (horde_xz){centre.x + way.x * part, centre.z + way.z * part},
                                           0)) {
                continue;
            }
        }
        /* Only the outermost seeds matter to the front, and their times must fit in the queue's buckets. */
        marcher->times[cell] = horde_max(time - margin + 2, 0);
        job->field->cells[cell] = (horde_flow){0, 0};
        enqueue(marcher, cell, (uint32_t)(marcher->times[cell] * BUCKETS_PER_CELL));
    }
    if (marcher->cursor >= count) {
        enter_stage(marcher, HORDE_MARCH_SPREAD, 0);
    }
}

/* The first-order upwind solution of |gradient| = 1. The two differences are then the parts of a unit vector. */
static inline void solve(horde_marcher *marcher, horde_flow *flows, uint32_t cell, uint32_t columns) {
    float *times = marcher->times;
    float left = times[cell - 1], right = times[cell + 1], near = times[cell - columns], far = times[cell + columns];
    float x = horde_min(left, right), z = horde_min(near, far);
    float apart = horde_min(fabsf(x - z), 1);
    float along = (apart + sqrtf(2 - apart * apart)) / 2, across = along - apart;
    float time = horde_min(horde_min(x, z) + along, MAX_TIME);
    times[cell] = time;
    float more = copysignf(apart, z - x), both = along + across;
    flows[cell] = (horde_flow){(int8_t)copysignf((both + more) * 63.5F, left - right),
                               (int8_t)copysignf((both - more) * 63.5F, near - far)};
    if (marcher->nearest && time < DEAD_END_CELLS) {
        flows[cell] = (horde_flow){HORDE_DEAD_END, 0};
    }
    uint32_t bucket = (uint32_t)(uint64_t)(time * BUCKETS_PER_CELL);
    int32_t ahead = (int32_t)(bucket - marcher->bucket);
    enqueue(marcher, cell, ahead < 0 ? marcher->bucket : bucket);
}

/* Takes cells from the front bucket, and lists their neighbours that have no time yet. Which those are cannot be
 * predicted, so this does not branch on it. They pass for walls until they are solved. */
static uint32_t touch_cells(horde_marcher *marcher, uint32_t columns, uint32_t *touched, int64_t *work) {
    uint32_t count = 0, cell = dequeue(marcher);
    if (!cell) {
        marcher->stage = HORDE_MARCH_SCAN;
    }
    while (cell) {
        const uint32_t neighbours[] = {cell - 1, cell + 1, cell - columns, cell + columns};
        for (int i = 0; i < 4; i++) {
            float time = marcher->times[neighbours[i]];
            uint32_t is_new = (uint32_t)(time > MAX_TIME) & (uint32_t)(time < WALL);
            marcher->times[neighbours[i]] = horde_min(time + (float)is_new * WALL, WALL);
            touched[count] = neighbours[i];
            count += is_new;
        }
        *work -= SOLVE_COST;
        bool goes_on = count <= MOST_TOUCHED - 4 && *work > 0 && marcher->heads[marcher->bucket % HORDE_TIME_BUCKETS];
        cell = goes_on ? dequeue(marcher) : 0;
    }
    return count;
}

static void spread(sweep *job) {
    horde_marcher marcher = *job->marcher; /* a copy, which stores to the field cannot alias */
    horde_flow *flows = job->field->cells;
    uint32_t columns = job->world->columns, touched[MOST_TOUCHED];
    int64_t work = job->work;
    while (work > 0 && marcher.stage == HORDE_MARCH_SPREAD) {
        uint32_t count = touch_cells(&marcher, columns, touched, &work);
        for (const uint32_t *cell = touched; cell < touched + count; cell++) {
            HORDE_PREFETCH(&marcher.times[*cell - columns]);
            HORDE_PREFETCH(&marcher.times[*cell + columns]);
            HORDE_PREFETCH(&marcher.links[*cell]);
            HORDE_PREFETCH(&flows[*cell]);
        }
        for (uint32_t i = 0; i < count; i++) {
            solve(&marcher, flows, touched[i], columns);
        }
    }
    *job->marcher = marcher;
    job->work = work;
}

/* Looks for a cell that no front has reached. */
static void scan(sweep *job) {
    horde_marcher *marcher = job->marcher;
    uint32_t count = (uint32_t)horde_cell_count(job->world), cell = marcher->cursor;
    uint32_t end = job->work < count - cell ? cell + (uint32_t)job->work : count;
    while (cell < end && marcher->times[cell] != UNSEEN) {
        cell++;
    }
    job->work -= cell - marcher->cursor;
    marcher->cursor = cell;
    if (cell == count) {
        marcher->stage = HORDE_MARCH_IDLE;
        job->field->active = false;
    } else if (cell < end) {
        marcher->stage = HORDE_MARCH_FLOOD;
        marcher->nearest = cell;
        marcher->times[cell] = FLOODED;
        enqueue(marcher, cell, 0);
    }
}

static void flood(sweep *job) {
    horde_marcher *marcher = job->marcher;
    uint32_t columns = job->world->columns;
    float least = distance_to_box(job, centre_of(job->world, marcher->nearest));
    for (; job->work > 0; job->work -= FLOOD_COST) {
        uint32_t cell = dequeue(marcher);
        if (!cell) {
            marcher->stage = HORDE_MARCH_SPREAD;
            marcher->times[marcher->nearest] = 0;
            job->field->cells[marcher->nearest] = (horde_flow){HORDE_DEAD_END, 0};
            enqueue(marcher, marcher->nearest, 0);
            return;
        }
        float distance = distance_to_box(job, centre_of(job->world, cell));
        if (distance < least) {
            least = distance;
            marcher->nearest = cell;
        }
        const uint32_t neighbours[] = {cell - columns, cell + columns, cell - 1, cell + 1};
        for (int i = 0; i < 4; i++) {
            if (marcher->times[neighbours[i]] == UNSEEN) {
                marcher->times[neighbours[i]] = FLOODED;
                enqueue(marcher, neighbours[i], marcher->bucket);
            }
        }
    }
}

void horde_steer_march(const horde_world *world, horde_marcher *marcher, int64_t cells) {
    static void (*const stages[])(sweep *) = {[HORDE_MARCH_CLEAR] = clear,
                                              [HORDE_MARCH_SEED] = seed,
                                              [HORDE_MARCH_SPREAD] = spread,
                                              [HORDE_MARCH_SCAN] = scan,
                                              [HORDE_MARCH_FLOOD] = flood};
    const horde_goal *goal = &world->goals[marcher->field / HORDE_CLASSES];
    horde_field *field = horde_field_at(world, marcher->field);
    horde_box area = horde_box_around(field->target, goal->half_size.x, goal->half_size.z);
    sweep job = {world, marcher, goal, field, area, cells * SOLVE_COST};
    while (job.work > 0 && marcher->stage != HORDE_MARCH_IDLE) {
        stages[marcher->stage](&job);
    }
}

static bool is_inner_cell(const horde_world *world, uint32_t cell) {
    return cell % world->columns - 1 < world->columns - 2 && cell / world->columns - 1 < world->rows - 2;
}

static bool may_be_queued(const horde_world *world, const horde_marcher *marcher, uint32_t cell) {
    if (!is_inner_cell(world, cell) || marcher->stage == HORDE_MARCH_CLEAR || marcher->stage == HORDE_MARCH_SCAN) {
        return false;
    }
    return marcher->stage == HORDE_MARCH_FLOOD ? marcher->times[cell] == FLOODED : marcher->times[cell] <= MAX_TIME;
}

const char *horde_steer_validate_marcher(const horde_world *world, const horde_marcher *marcher) {
    uint32_t count = (uint32_t)horde_cell_count(world);
    HORDE_INVARIANT(marcher->stage < HORDE_MARCH_STAGES && marcher->cursor <= count);
    HORDE_INVARIANT(marcher->stage != HORDE_MARCH_FLOOD || is_inner_cell(world, marcher->nearest));
    for (uint32_t cell = 0; cell < horde_cleared_cells(world, marcher); cell++) {
        float time = marcher->times[cell];
        HORDE_INVARIANT(time == WALL || is_inner_cell(world, cell));
        HORDE_INVARIANT(time == WALL || time == UNSEEN || time == FLOODED || (time >= 0 && time <= MAX_TIME));
    }
    for (uint32_t bucket = 0, queued = 0; bucket < HORDE_TIME_BUCKETS; bucket++) {
        for (uint32_t cell = marcher->heads[bucket]; cell; cell = marcher->links[cell]) {
            HORDE_INVARIANT(may_be_queued(world, marcher, cell) && queued++ < count);
        }
    }
    return NULL;
}
