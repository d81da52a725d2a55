/* Placing many instances at once, at close to the speed of a copy: one pass checks the call, and one writes it. */
#include "base/bits.h"
#include "crowd/crowd.h"

enum {
    MIN_COUNT = 1024,
    TASK_SIZE = 2048,
    MAX_TASKS = 64,
    AHEAD = 24 /* how many writes are prefetched */
};

typedef struct bulk_call {
    horde_crowd *crowd;
    const horde_id *ids;
    const char *values;
    size_t count, stride;
    horde_property property;
    uint32_t task_count;
    bool consecutive; /* the slots follow one another */
    struct {
        bool sound, consecutive, turns;
    } tasks[MAX_TASKS];
} bulk_call;

static size_t task_start(const bulk_call *call, uint32_t task) {
    return (size_t)((uint64_t)call->count * task / call->task_count);
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The magnitudes of floats are in the order of their bits, with NaN last. `width` is a constant, so that a compiler
 * checks a whole value in one vector. Gives in `any` the bits that are set in the last float of any value. */
static inline bool all_within(const char *values, size_t count, size_t stride, int width, float last_limit,
                              uint32_t *any) {
    uint32_t limits[8], over[8] = {0}, seen[8] = {0}, all = 0;
    for (int lane = 0; lane < width; lane++) {
        limits[lane] = bits_of(lane == width - 1 ? last_limit : HORDE_MAX_MAGNITUDE);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t words[8];
        memcpy(words, values + i * stride, (size_t)width * sizeof *words);
        for (int lane = 0; lane < width; lane++) {
            over[lane] |= limits[lane] - (words[lane] & INT32_MAX);
            seen[lane] |= words[lane] & INT32_MAX;
        }
    }
    for (int lane = 0; lane < width; lane++) {
        all |= over[lane];
    }
    *any = seen[width - 1];
    return all <= INT32_MAX;
}

static bool check_values(const bulk_call *call, size_t first, size_t count, uint32_t *any) {
    const char *values = call->values + first * call->stride;
    switch (call->property) {
    case HORDE_MOTION:
        return all_within(values, count, call->stride, 8, HORDE_MAX_SPEED, any);
    case HORDE_PLACE:
        return all_within(values, count, call->stride, 4, HORDE_MAX_MAGNITUDE, any);
    case HORDE_POSITION:
        return all_within(values, count, call->stride, 3, HORDE_MAX_MAGNITUDE, any);
    default:
        return all_within(values, count, call->stride, 1, HORDE_MAX_MAGNITUDE, any);
    }
}

static uint32_t identity_bits(horde_identity identity) {
    uint32_t bits;
    memcpy(&bits, &identity, sizeof bits);
    return bits;
}

static bool are_consecutive(const horde_id *restrict ids, uint32_t count, uint32_t first_slot) {
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i++) {
        differences |= horde_id_slot(ids[i]) ^ (first_slot + i);
    }
    return !differences;
}

/* Whether the id is not the living one of this identity. No branches, so that the cache misses overlap. */
static inline uint64_t is_stale(horde_id id, horde_identity identity) {
    return ((id >> HORDE_SLOT_BITS) ^ identity.generation) | !identity.alive;
}

/* A crowd that was spawned at once is all of one generation, and that can be checked many at a time. */
static bool are_alike(const horde_id *restrict ids, const horde_identity *restrict identities, uint32_t count) {
    uint64_t id_bits = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        id_bits |= ids[i] ^ ids[0];
        bits |= identity_bits(identities[i]) ^ identity_bits(identities[0]);
    }
    return !(id_bits >> HORDE_SLOT_BITS) && !bits;
}

static bool check_ids(const horde_playback *playback, const horde_id *ids, uint32_t count, bool consecutive) {
    const horde_identity *identities = playback->identities.items;
    uint32_t slots = playback->tables->records.count, first = horde_id_slot(ids[0]);
    uint64_t stale = 0;
    bool alike = consecutive && first + count <= slots && are_alike(ids, identities + first, count);
    for (uint32_t i = 0; i < (alike ? 1 : count); i++) {
        uint32_t slot = horde_id_slot(ids[i]), ahead = horde_id_slot(ids[i + 2 * AHEAD < count ? i + 2 * AHEAD : i]);
        HORDE_PREFETCH(&identities[ahead < slots ? ahead : 0]);
        stale |= is_stale(ids[i], identities[slot < slots ? slot : 0]) | (slot >= slots);
    }
    for (uint32_t i = 0; playback->attachments.count && i < count; i++) {
        stale |= horde_slot_link(playback, horde_id_slot(ids[i])) != NULL;
    }
    return !stale;
}

static void check_task(void *context, uint32_t task) {
    enum {
        BLOCK = 512 /* of ids, which stay in the nearest cache from one loop to the next */
    };
    bulk_call *call = context;
    size_t first = task_start(call, task), end = task_start(call, task + 1);
    uint32_t any = 0;
    bool sound = check_values(call, first, end - first, &any), all_consecutive = true;
    for (size_t at = first; at < end; at += BLOCK) {
        uint32_t count = end - at < BLOCK ? (uint32_t)(end - at) : BLOCK;
        bool consecutive = are_consecutive(call->ids + at, count, horde_id_slot(call->ids[at]));
        sound &= check_ids(&call->crowd->playback, call->ids + at, count, consecutive);
        all_consecutive &= consecutive && horde_id_slot(call->ids[at]) == horde_id_slot(call->ids[0]) + at;
    }
    call->tasks[task].sound = sound;
    call->tasks[task].consecutive = all_consecutive;
    call->tasks[task].turns = any && call->property == HORDE_MOTION;
}

/* Copies `size` bytes of each value to `offset` in its row of 16. Both are constants where this is inlined. */
static inline void write_rows(const bulk_call *call, size_t first, size_t end, void *table, size_t from, size_t offset,
                              size_t size) {
    char *rows = (char *)table + offset;
    const char *values = call->values + from;
    const horde_id *ids = call->ids;
    size_t stride = call->stride, start = horde_id_slot(ids[0]);
    if (call->consecutive) {
        for (size_t i = first; i < end; i++) {
            memcpy(rows + (start + i) * sizeof(horde_texel), values + i * stride, size);
        }
        return;
    }
    for (size_t i = first; i < end; i++) {
        HORDE_PREFETCH(rows + horde_id_slot(ids[i + AHEAD < end ? i + AHEAD : i]) * sizeof(horde_texel));
        memcpy(rows + horde_id_slot(ids[i]) * sizeof(horde_texel), values + i * stride, size);
    }
}

static bool sets_timestamps(const bulk_call *call) {
    return call->crowd->tables.timestamps && call->property != HORDE_YAW;
}

static void write_task(void *context, uint32_t task) {
    const bulk_call *call = context;
    horde_tables *tables = &call->crowd->tables;
    size_t first = task_start(call, task), end = task_start(call, task + 1);
    if (call->property == HORDE_POSITION) {
        write_rows(call, first, end, tables->places, 0, 0, 3 * sizeof(float));
    } else if (call->property == HORDE_YAW) {
        write_rows(call, first, end, tables->places, 0, offsetof(horde_place_row, yaw), sizeof(float));
    } else {
        write_rows(call, first, end, tables->places, 0, 0, sizeof(horde_place_row));
    }
    if (call->property == HORDE_MOTION) {
        write_rows(call, first, end, tables->velocities, sizeof(horde_place_row), 0, sizeof(horde_velocity_row));
    }
    uint32_t now = horde_ticks(tables->now), *timestamps = tables->timestamps, start = horde_id_slot(call->ids[0]);
    if (sets_timestamps(call) && call->consecutive) {
        for (size_t i = first; i < end; i++) {
            timestamps[start + i] = now;
        }
    } else if (sets_timestamps(call)) {
        for (size_t i = first; i < end; i++) {
            HORDE_PREFETCH(&timestamps[horde_id_slot(call->ids[i + AHEAD < end ? i + AHEAD : i])]);
            timestamps[horde_id_slot(call->ids[i])] = now;
        }
    }
}

/* Sets the bit of each slot in the crowd's scratch. Gives the range of words, and returns false if a slot repeats. */
static bool list_slots(const bulk_call *call, horde_range *words) {
    uint64_t *listed = call->crowd->listed.items, repeated = 0;
    uint32_t low = horde_id_slot(call->ids[0]), high = low;
    if (call->consecutive) {
        high += (uint32_t)call->count - 1;
        memset(listed + low / 64, 0xFF, (high / 64 - low / 64 + 1) * sizeof *listed);
        listed[low / 64] &= UINT64_MAX << low % 64;
        listed[high / 64] &= UINT64_MAX >> (63 - high % 64);
    }
    for (size_t i = 0; !call->consecutive && i < call->count; i++) {
        uint32_t slot = horde_id_slot(call->ids[i]);
        repeated |= listed[slot / 64] & UINT64_C(1) << slot % 64;
        listed[slot / 64] |= UINT64_C(1) << slot % 64;
        low = slot < low ? slot : low;
        high = slot > high ? slot : high;
    }
    *words = (horde_range){low / 64, high / 64 - low / 64 + 1};
    return !repeated;
}

/* A bit for each four bits, set if any of those is. */
static uint64_t by_fours(uint64_t bits) {
    bits = (bits | bits >> 1 | bits >> 2 | bits >> 3) & UINT64_C(0x1111111111111111);
    bits = (bits | bits >> 3) & UINT64_C(0x0303030303030303);
    bits = (bits | bits >> 6) & UINT64_C(0x000F000F000F000F);
    bits = (bits | bits >> 12) & UINT64_C(0x000000FF000000FF);
    return (bits | bits >> 24) & 0xFFFF;
}

/* One that turns keeps the velocity and yaw that it has by now, unless the call sets them. */
static void rebase_turning(horde_tables *tables, uint32_t word, uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        uint32_t slot = word * 64 + horde_lowest_bit(bits);
        if (tables->velocities[slot].turn_rate != 0) {
            horde_trajectory path = horde_read_trajectory(tables, slot);
            path = horde_rebase(tables, &path, horde_trajectory_seconds(tables, slot, &path));
            horde_write_trajectory(tables, slot, &path);
        }
    }
}

/* Marks the listed slots as changed, and clears the scratch. */
static void mark_slots(const bulk_call *call, horde_range words) {
    horde_tables *tables = &call->crowd->tables;
    uint64_t *listed = call->crowd->listed.items;
    uint32_t end = words.first + words.count;
    horde_changes_mark_words(&tables->place_changes, words.first, listed + words.first, words.count);
    if (call->property == HORDE_MOTION) {
        horde_changes_mark_words(&tables->velocity_changes, words.first, listed + words.first, words.count);
    }
    for (uint32_t word = words.first; call->property != HORDE_MOTION && tables->any_turning && word < end; word++) {
        rebase_turning(tables, word, listed[word]);
    }
    /* A row of timestamps holds four. */
    for (uint32_t word = words.first; sets_timestamps(call) && word < end;) {
        uint64_t rows[64] = {0};
        uint32_t first = word / 4;
        for (; word < end && word / 4 < first + 64; word++) {
            rows[word / 4 - first] |= by_fours(listed[word]) << word % 4 * 16;
        }
        horde_changes_mark_words(&tables->timestamp_changes, first, rows, (word + 3) / 4 - first);
    }
    memset(listed + words.first, 0, words.count * sizeof *listed);
}

/* A position or a yaw is worth the places' memory only for a running game that moves most of its crowd. */
static bool is_worth_it(const horde_tables *tables, size_t count, horde_property property) {
    bool most = count >= tables->alive_count / 2 && tables->age > 0;
    return count >= MIN_COUNT && count <= UINT32_MAX && tables->alive_count &&
           (property == HORDE_PLACE || property == HORDE_MOTION || (property == HORDE_YAW && most) ||
            (property == HORDE_POSITION && (most || tables->places)));
}

horde_status horde_set_in_bulk(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                               const void *values, size_t stride, bool *done, horde_error *error) {
    horde_tables *tables = &crowd->tables;
    *done = false;
    if (!is_worth_it(tables, count, property)) {
        return HORDE_OK;
    }
    size_t tasks = count / TASK_SIZE + 1;
    bulk_call call = {crowd, ids, values, count, stride, property, .consecutive = true};
    call.task_count = tasks < MAX_TASKS ? (uint32_t)tasks : MAX_TASKS;
    horde_parallel_for(&crowd->memory.host, call.task_count, check_task, &call);
    bool turns = false;
    for (uint32_t task = 0; task < call.task_count; task++) {
        if (!call.tasks[task].sound) {
            return HORDE_OK;
        }
        call.consecutive &= call.tasks[task].consecutive;
        turns |= call.tasks[task].turns;
    }
    if (!HORDE_RESERVE(&crowd->memory, crowd->listed, tables->records.capacity / 64 + 1) ||
        !horde_reserve_layout(tables, property == HORDE_MOTION ? HORDE_LAYOUT_VELOCITIES : HORDE_LAYOUT_PLACES)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_ZONE_BEGIN(set_in_bulk);
    horde_range words;
    /* An id that is listed twice takes its last value, so no two threads may write it. */
    call.task_count = list_slots(&call, &words) ? call.task_count : 1;
    mark_slots(&call, words);
    horde_parallel_for(&crowd->memory.host, call.task_count, write_task, &call);
    tables->any_turning |= turns;
    HORDE_ZONE_END(set_in_bulk);
    *done = true;
    return HORDE_OK;
}
