#include "steer/writes.h"

#include "steer/agents.h"

void horde_steer_pack_writes(horde_world *world, uint32_t task_count) {
    horde_writes *writes = &world->writes;
    for (uint32_t task = 0, from = writes->count; task < task_count; task++, from += HORDE_TASK_AGENTS) {
        uint32_t count = world->results[task].writes, to = writes->count;
        if (count && from != to) {
            memmove(writes->motions + to, writes->motions + from, count * sizeof *writes->motions);
            memmove(writes->ids + to, writes->ids + from, count * sizeof *writes->ids);
            memmove(writes->crowds + to, writes->crowds + from, count * sizeof *writes->crowds);
        }
        writes->mixed |= count && (world->results[task].mixed || writes->crowds[to] != writes->crowds[0]);
        writes->count += count;
    }
}

static void swap_writes(const horde_writes *writes, uint32_t a, uint32_t b) {
    horde_motion motion = writes->motions[a];
    horde_id id = writes->ids[a];
    uint16_t crowd = writes->crowds[a];
    writes->motions[a] = writes->motions[b];
    writes->ids[a] = writes->ids[b];
    writes->crowds[a] = writes->crowds[b];
    writes->motions[b] = motion;
    writes->ids[b] = id;
    writes->crowds[b] = crowd;
}

/* A counting sort by crowd, in place. It leaves each crowd's `end` after its last. */
static void group_writes(horde_world *world) {
    const horde_writes *writes = &world->writes;
    horde_member_crowd *crowds = world->crowds;
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        crowds[i].end = 0;
    }
    for (uint32_t i = 0; i < writes->count; i++) {
        crowds[writes->crowds[i]].end++;
    }
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        crowds[i].cursor = i ? crowds[i - 1].end : 0;
        crowds[i].end += crowds[i].cursor;
    }
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        while (crowds[i].cursor < crowds[i].end) {
            uint32_t place = crowds[i].cursor;
            swap_writes(writes, place, crowds[writes->crowds[place]].cursor++);
        }
    }
}

/* Agents whose instances have been removed or attached are found by the crowd's refusal, and dropped. */
static horde_status write_crowd(horde_world *world, uint32_t member, horde_id *ids, horde_motion *motions,
                                uint32_t count, horde_error *error) {
    horde_crowd *crowd = world->crowds[member].crowd;
    if (horde_crowd_set_many(crowd, ids, count, HORDE_MOTION, motions, sizeof *motions, NULL) == HORDE_OK) {
        return HORDE_OK;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (horde_steer_can_move(crowd, ids[i])) {
            ids[kept] = ids[i];
            motions[kept++] = motions[i];
        } else {
            horde_steer_drop_agent(world, horde_steer_find_agent(world, member, ids[i]));
        }
    }
    horde_status status = horde_crowd_set_many(crowd, ids, kept, HORDE_MOTION, motions, sizeof *motions, error);
    for (uint32_t i = 0; status != HORDE_OK && i < kept; i++) {
        horde_steer_find_agent(world, member, ids[i])->flags &= (uint8_t)~HORDE_WRITTEN;
    }
    return status;
}

horde_status horde_steer_flush_writes(horde_world *world, horde_error *error) {
    horde_writes *writes = &world->writes;
    horde_status status = HORDE_OK;
    HORDE_ZONE_BEGIN(steer_write);
    if (writes->mixed) {
        group_writes(world);
    }
    for (uint32_t first = 0, end; first < writes->count; first = end) {
        uint32_t member = writes->crowds[first];
        end = writes->mixed ? world->crowds[member].end : writes->count;
        HORDE_GO_ON(status, error,
                    write_crowd(world, member, writes->ids + first, writes->motions + first, end - first, error));
    }
    writes->count = 0;
    writes->mixed = false;
    HORDE_ZONE_END(steer_write);
    return status;
}
