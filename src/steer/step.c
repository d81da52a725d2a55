/* Runs the slices that a step covers, and writes their results to the crowds. */
#include "steer/agents.h"
#include "steer/goals.h"

#define MAX_STEP_SECONDS 60.0

typedef struct slice {
    horde_world *world;
    uint32_t first_task, task_count;
    float lead;
} slice;

static void run_task(void *context, uint32_t index) {
    const slice *job = context;
    horde_steer_task(job->world, job->first_task + index, index, job->lead);
}

/* Packs the tasks' writes together, crowd by crowd. Each crowd's cursor ends up after its last. */
static void group_writes(horde_world *world, uint32_t task_count) {
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        world->crowds[i].cursor = 0;
    }
    for (int copying = 0; copying < 2; copying++) {
        for (uint32_t task = 0; task < task_count; task++) {
            uint32_t first = task * HORDE_TASK_AGENTS, end = first + world->results[task].writes;
            while (first < end) {
                uint16_t crowd = world->write_crowds[first];
                uint32_t *cursor = &world->crowds[crowd].cursor;
                uint32_t count = world->results[task].mixed ? 1 : end - first;
                if (copying) {
                    memcpy(world->grouped.ids + *cursor, world->writes.ids + first, count * sizeof(horde_id));
                    memcpy(world->grouped.motions + *cursor, world->writes.motions + first,
                           count * sizeof(horde_motion));
                }
                *cursor += count;
                first += count;
            }
        }
        for (uint32_t i = 0, sum = 0; !copying && i < world->crowd_count; i++) {
            sum += world->crowds[i].cursor;
            world->crowds[i].cursor = sum - world->crowds[i].cursor;
        }
    }
}

static bool can_be_moved(const horde_crowd *crowd, horde_id id) {
    horde_attachment attachment;
    return horde_crowd_get_attachment(crowd, id, &attachment, NULL) == HORDE_OK && !attachment.crowd;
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
        if (can_be_moved(crowd, ids[i])) {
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

/* Keeps the first failure, and its message. */
static horde_error *unless_failed(horde_status status, horde_error *error) {
    return status == HORDE_OK ? error : NULL;
}

static horde_status first_failure(horde_status earlier, horde_status later) {
    return earlier == HORDE_OK ? later : earlier;
}

static horde_status write_crowds(horde_world *world, uint32_t task_count, horde_error *error) {
    group_writes(world, task_count);
    horde_status status = HORDE_OK;
    for (uint32_t i = 0, first = 0; i < world->crowd_count; i++) {
        uint32_t end = world->crowds[i].cursor;
        if (end > first) {
            status =
                first_failure(status, write_crowd(world, i, world->grouped.ids + first, world->grouped.motions + first,
                                                  end - first, unless_failed(status, error)));
        }
        first = end;
    }
    return status;
}

static horde_status follow_notes(horde_world *world, const horde_note *notes, uint32_t count, horde_error *error) {
    horde_status status = HORDE_OK;
    for (const horde_note *note = notes; note < notes + count; note++) {
        horde_agent_slot *agent = &world->slots[note->slot];
        if (agent->id && note->kinds & HORDE_NOTE_GONE) {
            horde_steer_drop_agent(world, agent);
        }
        if (agent->id && note->kinds & HORDE_NOTE_ARRIVAL) {
            horde_steer_post_arrival(world, note->slot);
        }
        if (agent->id && note->kinds & HORDE_NOTE_GAIT) {
            status =
                first_failure(status, horde_steer_update_gait(world, agent, note->pace, unless_failed(status, error)));
        }
    }
    return status;
}

static horde_status steer_slice(horde_world *world, uint32_t phase, float lead, horde_error *error) {
    uint32_t first = horde_first_task(world, phase), end = horde_first_task(world, phase + 1);
    slice job = {world, first, end - first, lead};
    HORDE_ZONE_BEGIN(steer_agents);
    horde_parallel_for(&world->host, job.task_count, run_task, &job);
    HORDE_ZONE_END(steer_agents);
    HORDE_ZONE_BEGIN(steer_write);
    horde_status status = write_crowds(world, job.task_count, error);
    for (uint32_t i = 0; i < job.task_count; i++) {
        const horde_task_result *result = &world->results[i];
        world->info.updates += result->updates;
        world->info.writes += result->writes;
        world->strides[0] = horde_max(world->strides[0], result->longest_chord);
        status = first_failure(status, follow_notes(world, world->notes + i * HORDE_TASK_AGENTS, result->notes,
                                                    unless_failed(status, error)));
    }
    HORDE_ZONE_END(steer_write);
    return status;
}

horde_status horde_world_step(horde_world *world, double seconds, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    if (!(seconds >= 0 && seconds <= MAX_STEP_SECONDS)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a step takes from 0 to %g seconds, not %g", MAX_STEP_SECONDS,
                          seconds);
    }
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        const horde_member_crowd *member = &world->crowds[i];
        if (member->crowd && horde_crowd_get_info(member->crowd)->asset_version != member->asset_version) {
            horde_steer_find_clips(world, i);
        }
    }
    uint64_t start = world->slices, first = horde_next_slice(world);
    double start_fraction = (double)world->fraction * 0x1p-32;
    uint64_t moved = world->fraction + (uint64_t)(seconds * world->tick_rate * HORDE_SLICES * 0x1p32 + 0.5);
    world->slices += moved >> 32;
    world->fraction = (uint32_t)moved;
    horde_status status = HORDE_OK;
    for (world->slice = first; world->slice < horde_next_slice(world); world->slice++) {
        uint32_t phase = (uint32_t)(world->slice % HORDE_SLICES);
        horde_steer_renew_fields(world);
        if (phase == 0) {
            HORDE_ZONE_BEGIN(steer_sort);
            horde_steer_sort_bodies(world);
            HORDE_ZONE_END(steer_sort);
        }
        float lead = (float)(((double)(world->slice - start) + 0.5 - start_fraction) / HORDE_SLICES);
        status = first_failure(status, steer_slice(world, phase, lead, unless_failed(status, error)));
    }
    return status;
}
