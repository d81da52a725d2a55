/* Sorts the bodies into rows, and each row along X. Its cost follows the agents, and not the world's area. Every pass
 * is stable, so the order does not depend on how the work is shared. */
#include "steer/agents.h"

enum {
    CHUNK_BODIES = 8192, /* the fewest that are worth a task */
    SHORT_ROW = 24       /* insertion sorts these faster than counting does */
};

typedef struct sorting {
    horde_world *world;
    uint32_t chunks;
} sorting;

static uint32_t chunk_start(const sorting *job, uint32_t chunk) {
    return (uint32_t)((uint64_t)job->world->body_count * chunk / job->chunks);
}

static void count_rows(void *context, uint32_t chunk) {
    const sorting *job = context;
    const horde_world *world = job->world;
    uint32_t *restrict counts = world->row_counts + chunk * horde_sort_rows(world);
    memset(counts, 0, horde_sort_rows(world) * sizeof *counts);
    for (uint32_t i = chunk_start(job, chunk), end = chunk_start(job, chunk + 1); i < end; i++) {
        counts[horde_row_of_body(world, &world->next[i])]++;
    }
}

static void fill_rows(void *context, uint32_t chunk) {
    const sorting *job = context;
    const horde_world *world = job->world;
    uint32_t *restrict places = world->row_counts + chunk * horde_sort_rows(world);
    horde_body *restrict sorted = world->sorted;
    for (uint32_t i = chunk_start(job, chunk), end = chunk_start(job, chunk + 1); i < end; i++) {
        sorted[places[horde_row_of_body(world, &world->next[i])]++] = world->next[i];
    }
}

static void insertion_sort(horde_body *bodies, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        horde_body body = bodies[i];
        uint32_t place = i;
        for (; place && bodies[place - 1].x > body.x; place--) {
            bodies[place] = bodies[place - 1];
        }
        bodies[place] = body;
    }
}

static inline uint32_t key_of(float x, float origin, float scale) {
    return (uint32_t)(int32_t)horde_clamp((x - origin) * scale, 0, UINT16_MAX);
}

/* By the two bytes of X as a part of the world's width. */
static void radix_sort(const horde_world *world, horde_body *restrict bodies, horde_body *restrict spare,
                       uint32_t count) {
    float origin = world->bounds.x0, scale = UINT16_MAX / (world->bounds.x1 - origin);
    uint32_t low[256] = {0}, high[256] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = key_of(bodies[i].x, origin, scale);
        low[key & 255]++;
        high[key >> 8]++;
    }
    for (uint32_t digit = 0, low_sum = 0, high_sum = 0; digit < 256; digit++) {
        low_sum += low[digit];
        high_sum += high[digit];
        low[digit] = low_sum - low[digit];
        high[digit] = high_sum - high[digit];
    }
    for (uint32_t i = 0; i < count; i++) {
        spare[low[key_of(bodies[i].x, origin, scale) & 255]++] = bodies[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        bodies[high[key_of(spare[i].x, origin, scale) >> 8]++] = spare[i];
    }
}

/* Sorts the rows that start in a chunk. */
static void sort_rows(void *context, uint32_t chunk) {
    const sorting *job = context;
    const horde_world *world = job->world;
    uint32_t first = chunk_start(job, chunk), end = chunk_start(job, chunk + 1);
    for (size_t row = 0; row < horde_sort_rows(world) - 1 && world->row_starts[row] < end; row++) {
        uint32_t start = world->row_starts[row], count = world->row_starts[row + 1] - start;
        if (start >= first && count > SHORT_ROW) {
            radix_sort(world, world->sorted + start, world->next + start, count);
        } else if (start >= first) {
            insertion_sort(world->sorted + start, count);
        }
    }
}

float horde_steer_look_distance(const horde_world *world, const horde_size_class *a, const horde_size_class *b) {
    float radii = a->max_radius + b->max_radius;
    return horde_clamp((a->max_speed + b->max_speed) / world->tick_rate, radii, 3 * radii);
}

void horde_steer_sort_bodies(horde_world *world) {
    /* Rows are as high as agents see, so each looks through three. */
    float least = horde_max((world->bounds.z1 - world->bounds.z0) / (float)world->class_rows, world->cell);
    for (horde_size_class *each = world->classes; each < world->classes + HORDE_CLASSES; each++) {
        float range = 2 * each->max_radius + horde_steer_look_distance(world, each, each);
        each->rows_per_unit = 1 / horde_max(range * 1.01F, least);
    }
    uint32_t chunks = world->body_count / CHUNK_BODIES + 1;
    sorting job = {world, chunks < HORDE_SORT_CHUNKS ? chunks : HORDE_SORT_CHUNKS};
    horde_parallel_for(&world->host, job.chunks, count_rows, &job);
    size_t rows = horde_sort_rows(world);
    uint32_t sum = 0;
    for (size_t row = 0; row < rows; row++) {
        world->row_starts[row] = sum;
        for (uint32_t chunk = 0; chunk < job.chunks; chunk++) {
            uint32_t *count = &world->row_counts[chunk * rows + row];
            sum += *count;
            *count = sum - *count;
        }
    }
    horde_parallel_for(&world->host, job.chunks, fill_rows, &job);
    horde_parallel_for(&world->host, job.chunks, sort_rows, &job);
    uint32_t kept = world->row_starts[rows - 1];
    for (uint32_t i = kept; i < world->body_count; i++) {
        horde_steer_free_slot(world, horde_body_slot(&world->sorted[i]));
    }
    world->sorted_count = world->body_count = world->row_starts[rows] = kept;
    world->strides[2] = world->strides[1];
    world->strides[1] = world->strides[0];
    world->strides[0] = 0;
}

void horde_steer_visit_agents(horde_world *world, horde_box area,
                              void (*visit)(horde_world *, horde_agent_slot *, void *), void *context) {
    /* Agents have moved since their bodies were placed. */
    area = horde_widen_box(area, 2 * (world->strides[0] + world->strides[1] + world->strides[2]) + world->cell);
    for (uint32_t size_class = 0; size_class <= HORDE_CLASSES; size_class++) {
        const horde_body *bodies = size_class < HORDE_CLASSES ? world->sorted : world->next;
        uint32_t first = world->sorted_count, end = world->body_count;
        if (size_class < HORDE_CLASSES) {
            first = world->row_starts[horde_body_row_at(world, size_class, area.z0)];
            end = world->row_starts[horde_body_row_at(world, size_class, area.z1) + 1];
        }
        for (uint32_t i = first; i < end; i++) {
            const horde_body *body = &bodies[i];
            if ((body->x >= area.x0) & (body->x <= area.x1) & (body->z >= area.z0) & (body->z <= area.z1) &&
                world->slots[horde_body_slot(body)].id) {
                visit(world, &world->slots[horde_body_slot(body)], context);
            }
        }
    }
}
