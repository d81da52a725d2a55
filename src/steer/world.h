/* A world's state, and what its files call in each other.
 *
 * Each agent is steered once a tick, and then follows an arc. A tick is cut into slices at fixed times. The first sorts
 * the agents' bodies by place, and the rest each steer a run of that order. Steering reads the sorted bodies and writes
 * the next tick's, so no result depends on the order of tasks. */
#ifndef HORDE_STEER_WORLD_H
#define HORDE_STEER_WORLD_H

#include <horde/steer.h>

#include "base/debug.h"
#include "base/error.h"
#include "base/host.h"
#include "steer/arc.h"

enum {
    HORDE_SLICES = 24,     /* in a tick */
    HORDE_SORT_SLICES = 2, /* the first of them, which steer nobody: sorting costs about that much */
    HORDE_TASK_AGENTS = 256,
    /* Agents of class c have a radius of up to 2^c cells. Each class has rows and flow fields of its own, so a few
     * giants neither widen everyone's search for neighbours nor close their gates. */
    HORDE_CLASSES = 4,
    HORDE_MAX_ROWS = 4096,   /* of bodies, in a class */
    HORDE_SORT_CHUNKS = 16,  /* tasks that share a sort */
    HORDE_MARCHERS = 4,      /* flow fields that are renewed at once */
    HORDE_TIME_BUCKETS = 16, /* in a marcher's queue */
    HORDE_BUCKET_CELLS = 16, /* the side of a square that has a list of its blocks */
    HORDE_EDGE_BLOCKS = 4,   /* the first blocks, which surround the world */
    HORDE_MAX_AGENTS = 1 << 28,
    HORDE_MAX_BLOCKS = 1 << 20,
    HORDE_MAX_GOALS = 65535,
    HORDE_MAX_STYLES = 65535, /* and so, crowds */
    HORDE_NO_GOAL = 65535
};

/* In cells. */
#define HORDE_MAX_COORDINATE 65536.0F
#define HORDE_MIN_RADIUS (1.0F / 64)
#define HORDE_MAX_RADIUS 8.0F
#define HORDE_RADIUS_UNIT (1.0F / 4096)
#define HORDE_CLEARANCE_UNIT (1.0F / 16)
/* In cells a second. */
#define HORDE_TOP_SPEED 128.0F
#define HORDE_PUSH_UNIT (1.0F / 256)

typedef struct horde_box {
    float x0, z0, x1, z1;
} horde_box;

/* ---- Agents ---- */

enum {
    HORDE_STATE_MASK = 3, /* a horde_agent_state */
    HORDE_GAIT_SHIFT = 2, /* two bits: a horde_gait, or HORDE_GAIT_UNKNOWN */
    HORDE_GAIT_MASK = 3 << HORDE_GAIT_SHIFT,
    HORDE_GAIT_UNKNOWN = 3, /* the instance may be playing anything */
    HORDE_RESTING = 16,     /* it stands until there is a clear reason to move */
    HORDE_WRITTEN = 32,     /* the crowd has its arc */
    HORDE_REACHED = 64,     /* its waiting arrival is HORDE_AGENT_ARRIVED */
    HORDE_IN_USE = 128      /* it has a body. One that was removed has an id of 0 until a sort drops that. */
};

/* An agent keeps its slot for life. */
typedef struct horde_agent_slot {
    horde_id id;
    horde_xz start, chord; /* of its arc; the chord is one tick's */
    float speed;
    int16_t push[2];
    uint16_t yaw;
    int16_t turn; /* in one tick */
    uint16_t radius, goal, style;
    uint8_t agility; /* its most turn in a tick is a quarter turn, times the square of this over 255 */
    uint8_t since;   /* the low bits of the slice in which the arc starts */
    uint8_t flags;
    uint8_t stall;            /* rises while it makes no headway, and falls while it does */
    uint8_t pace, shown_pace; /* its recent speed, and the one that its clip plays for: see HORDE_FULL_PACE */
} horde_agent_slot;

enum {
    HORDE_BODY_CLASS_SHIFT = 28, /* the class is above the slot. HORDE_CLASSES marks a removed agent. */
    HORDE_BODY_STANDS = 128
};

/* What its neighbours see of an agent. */
typedef struct horde_body {
    float x, z; /* where its arc is at its next tick */
    uint32_t slot_and_class;
    int8_t heading[2]; /* the mean of its way and its step, where full speed is 127; 0 if it stands */
    uint8_t radius;    /* in 255ths of its class's limit */
    uint8_t tag;       /* seven bits of its goal, and HORDE_BODY_STANDS if it rests or has nowhere to go */
} horde_body;

/* The sorted bodies of a class lie in rows, along X. */
typedef struct horde_size_class {
    float min_radius, max_radius, max_speed; /* of all that have been added; 0 if none has */
    float rows_per_unit;                     /* as of the last sort */
} horde_size_class;

/* What agents share: a crowd, and how they are shown in it. */
typedef struct horde_style {
    uint32_t users; /* 0: free */
    uint32_t crowd;
    bool held; /* the call that is adding agents counts as a user */
    float lift, fade;
    float given_speeds[HORDE_GAIT_COUNT];
    uint64_t names[HORDE_GAIT_COUNT]; /* hashes of the clips' names, which outlast a change of asset; 0 for none */
    /* Found from those. */
    uint32_t clips[HORDE_GAIT_COUNT];
    float speeds[HORDE_GAIT_COUNT];
    bool animated;
} horde_style;

typedef struct horde_member_crowd {
    horde_crowd *crowd; /* NULL: free */
    uint32_t users;     /* styles */
    uint32_t asset_version;
    uint32_t cursor, end; /* for grouping writes by crowd */
} horde_member_crowd;

/* ---- Blocks, goals and fields ---- */

typedef struct horde_block {
    horde_box box;
    uint32_t generation; /* odd while it exists */
} horde_block;

typedef struct horde_block_link {
    uint32_t block, next;
} horde_block_link;

/* A cell of a flow field: a direction of length 127, or 0 for straight to the goal. */
typedef struct horde_flow {
    int8_t x, z;
} horde_flow;

/* In `x`: the goal is out of reach, and this is about as near as one can get. */
#define HORDE_DEAD_END INT8_MIN

typedef struct horde_field {
    horde_flow *cells;  /* NULL until an agent needs it */
    horde_xz target;    /* where the goal was when its last renewal began */
    uint8_t clearance;  /* that its widest agent needs */
    bool stale, active; /* it needs another renewal; a marcher is renewing it */
} horde_field;

typedef struct horde_goal {
    horde_xz position, half_size;
    float radius;
    uint32_t generation; /* odd while it exists */
    uint32_t users;
    horde_field fields[HORDE_CLASSES];
} horde_goal;

typedef enum horde_march_stage {
    HORDE_MARCH_IDLE,
    HORDE_MARCH_CLEAR,
    HORDE_MARCH_SEED,
    HORDE_MARCH_SPREAD,
    HORDE_MARCH_SCAN,
    HORDE_MARCH_FLOOD,
    HORDE_MARCH_STAGES
} horde_march_stage;

/* Renews one flow field at a time, and can stop after any cell. */
typedef struct horde_marcher {
    float *times;          /* for each cell: the length of its way, in cells */
    uint32_t *links;       /* the next cell in the same bucket, or 0 */
    uint32_t stage, field; /* the field is goal * HORDE_CLASSES + class */
    uint32_t cursor;       /* the cell that clearing, seeding or scanning has reached */
    uint32_t nearest;      /* to the goal, of the cells last flooded; 0 before any */
    uint32_t bucket, heads[HORDE_TIME_BUCKETS];
} horde_marcher;

/* ---- A slice's results ---- */

enum {
    HORDE_NOTE_ARRIVAL = 1,
    HORDE_NOTE_GAIT = 2, /* the instance's clip needs a look */
    HORDE_NOTE_GONE = 4  /* its instance has been removed or attached */
};

/* Work that a task leaves for the calling thread. */
typedef struct horde_note {
    uint32_t slot;
    uint8_t kinds;
} horde_note;

/* Arcs on their way to the crowds, which take many at once much faster than a few. None waits between steps. */
typedef struct horde_writes {
    horde_motion *motions;
    horde_id *ids;
    uint16_t *crowds;
    uint32_t count, capacity;
    bool mixed; /* they are for several crowds */
} horde_writes;

typedef struct horde_task_result {
    uint32_t updates, writes, notes;
    float longest_chord;
    bool mixed; /* its writes are for several crowds */
} horde_task_result;

struct horde_world {
    horde_host host;
    horde_world_info info;
    uint64_t max_bytes;
    horde_box bounds;
    float cell, per_cell, tick_rate, field_rate;
    /* The clock: whole slices, and 2^-32 of one. Slice n runs at n + 0.5, clear of where frames usually end. */
    uint64_t slices;
    uint32_t fraction;
    uint64_t slice; /* that is running, during a step */

    /* The grid has a border of one cell, which nobody can enter. */
    uint32_t columns, rows;
    uint8_t *clearances; /* from each cell's centre to the nearest block, along the axis where that is further */
    uint32_t bucket_columns, bucket_rows;
    uint32_t *buckets; /* each one's first link; a list is in the order of its blocks */
    horde_block *blocks;
    uint32_t block_count, block_capacity, first_free_block;
    horde_block_link *links;
    uint32_t link_count, link_capacity, free_link, free_link_count;

    float *heights;
    uint32_t height_columns, height_rows;

    horde_goal *goals;
    uint32_t goal_count, goal_capacity;
    horde_marcher marchers[HORDE_MARCHERS];
    uint32_t marcher_count, next_field;

    horde_member_crowd *crowds;
    uint32_t crowd_count, crowd_capacity;
    horde_style *styles;
    uint32_t style_count, style_capacity;

    /* These share one allocation, which starts with `slots`. */
    horde_agent_slot *slots;
    horde_body *sorted, *next; /* `next` goes on with the bodies that were added since the sort */
    uint32_t *lookup;          /* a hash table of slots, by crowd and id */
    uint64_t *arrivals;        /* a bit for each slot */
    horde_writes writes;
    horde_note *notes;
    horde_task_result *results;
    uint32_t capacity, lookup_size;
    uint32_t slot_count;      /* those that have been used */
    uint32_t first_free_slot; /* none below it is free */
    uint64_t *free_slots;     /* a bit for each */
    uint32_t sorted_count, body_count, arrival_count;

    horde_size_class classes[HORDE_CLASSES];
    uint32_t class_rows;  /* room for each class; one more row, after them all, takes the removed */
    uint32_t *row_starts; /* in `sorted` */
    uint32_t *row_counts; /* for each chunk of a sort */
    /* The furthest that an agent went in a tick, or was moved: in this tick and the two before. */
    float strides[3];
};

/* world.c */
horde_status horde_steer_reserve(horde_world *world, uint64_t bytes, horde_error *error);
/* A zeroed array that counts towards `max_bytes`. `array` is the address of its pointer. */
horde_status horde_steer_allocate(horde_world *world, void *array, uint64_t count, size_t size, horde_error *error);
void horde_steer_free(horde_world *world, void *array, size_t count, size_t size);
/* Makes room for `wanted` items. New room is zeroed. */
horde_status horde_steer_grow(horde_world *world, void *array, uint32_t *capacity, uint64_t wanted, size_t size,
                              horde_error *error);
/* As horde_world_create, with a status. */
horde_status horde_steer_make_world(const horde_world_desc *desc, horde_world **world, horde_error *error);
horde_status horde_steer_check_point(const horde_world *world, horde_xz point, const char *what, horde_error *error);

/* validate.c. Returns NULL, or the first invariant that is broken. */
const char *horde_world_validate(const horde_world *world);

/* Blocks and goals. A generation stays below 2^32, and an index below 2^20. */
static inline horde_id horde_make_id(uint32_t index, uint32_t generation) {
    return (horde_id)generation << 20 | index;
}

/* Whether a place is free, and has ids left. */
static inline bool horde_is_reusable(uint32_t generation) {
    return generation % 2 == 0 && generation < UINT32_MAX - 1;
}

static inline uint32_t horde_id_index(horde_id id) {
    return (uint32_t)id & (HORDE_MAX_BLOCKS - 1);
}

/* The first slice that has not run. */
static inline uint64_t horde_next_slice(const horde_world *world) {
    return world->slices + (world->fraction >> 31);
}

/* Ticks from when a slice runs, which is within 128 of now, to the clock. */
static inline float horde_ticks_after(const horde_world *world, uint8_t slice) {
    int32_t whole = (int32_t)((world->slices - slice + 128) & 255) - 128;
    return ((float)whole + (float)world->fraction * 0x1p-32F - 0.5F) / HORDE_SLICES;
}

/* The first task of a tick's slice. A small world's tasks come early and close together, so neighbours keep time. */
static inline uint32_t horde_first_task(const horde_world *world, uint32_t phase) {
    const uint32_t slices = HORDE_SLICES - HORDE_SORT_SLICES;
    uint32_t tasks = (world->sorted_count + HORDE_TASK_AGENTS - 1) / HORDE_TASK_AGENTS;
    uint32_t before = phase < HORDE_SORT_SLICES ? 0 : phase - HORDE_SORT_SLICES;
    return tasks >= slices ? before * tasks / slices : before < tasks ? before : tasks;
}

/* How many of the sorted bodies have had their turn in this tick, between steps. */
static inline uint32_t horde_steered_count(const horde_world *world) {
    uint32_t phase = (uint32_t)((horde_next_slice(world) + HORDE_SLICES - 1) % HORDE_SLICES) + 1;
    uint32_t count = horde_first_task(world, phase) * HORDE_TASK_AGENTS;
    return count < world->sorted_count ? count : world->sorted_count;
}

static inline size_t horde_sort_rows(const horde_world *world) {
    return (size_t)world->class_rows * HORDE_CLASSES + 1;
}

static inline size_t horde_cell_count(const horde_world *world) {
    return (size_t)world->columns * world->rows;
}

/* Points outside the world get the nearest cell inside it. */
static inline uint32_t horde_column_at(const horde_world *world, float x) {
    return (uint32_t)(int32_t)horde_clamp((x - world->bounds.x0) * world->per_cell, 0, (float)world->columns - 3) + 1;
}

static inline uint32_t horde_row_at(const horde_world *world, float z) {
    return (uint32_t)(int32_t)horde_clamp((z - world->bounds.z0) * world->per_cell, 0, (float)world->rows - 3) + 1;
}

static inline uint32_t horde_cell_at(const horde_world *world, horde_xz point) {
    return horde_row_at(world, point.z) * world->columns + horde_column_at(world, point.x);
}

static inline horde_xz horde_cell_centre(const horde_world *world, uint32_t column, uint32_t row) {
    return (horde_xz){world->bounds.x0 + ((float)column - 0.5F) * world->cell,
                      world->bounds.z0 + ((float)row - 0.5F) * world->cell};
}

static inline horde_xz horde_nearest_in_box(horde_box box, horde_xz point) {
    return (horde_xz){horde_clamp(point.x, box.x0, box.x1), horde_clamp(point.z, box.z0, box.z1)};
}

static inline horde_box horde_box_around(horde_xz centre, float x, float z) {
    return (horde_box){centre.x - x, centre.z - z, centre.x + x, centre.z + z};
}

static inline horde_box horde_widen_box(horde_box box, float by) {
    return (horde_box){box.x0 - by, box.z0 - by, box.x1 + by, box.z1 + by};
}

static inline horde_xz horde_xz_between(horde_xz from, horde_xz to) {
    return (horde_xz){to.x - from.x, to.z - from.z};
}

/* Item `index` of a caller's array whose items are `stride` bytes apart. */
static inline const void *horde_strided(const void *base, size_t index, size_t stride) {
    return (const char *)base + index * stride;
}

#endif
