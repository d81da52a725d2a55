/* Runs the slices that a step covers. */
#include "base/prefetch.h"
#include "steer/agents.h"
#include "steer/goals.h"
#include "steer/writes.h"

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

static horde_status follow_notes(horde_world *world, const horde_note *notes, uint32_t count, horde_error *error) {
    horde_agent_slot *walkers[HORDE_TASK_AGENTS];
    uint32_t walker_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        horde_prefetch_span(&world->slots[notes[i].slot], sizeof *world->slots);
    }
    for (const horde_note *note = notes; note < notes + count; note++) {
        horde_agent_slot *agent = &world->slots[note->slot];
        if (agent->id && note->kinds & HORDE_NOTE_GONE) {
            horde_steer_drop_agent(world, agent);
        }
        if (agent->id && note->kinds & HORDE_NOTE_ARRIVAL) {
            horde_steer_post_arrival(world, note->slot);
        }
        if (agent->id && note->kinds & HORDE_NOTE_GAIT) {
            walkers[walker_count++] = agent;
        }
    }
    return horde_steer_update_gaits(world, walkers, walker_count, error);
}

static horde_status run_slice(horde_world *world, float lead, horde_error *error) {
    horde_status status = HORDE_OK;
    uint32_t phase = (uint32_t)(world->slice % HORDE_SLICES), first = horde_first_task(world, phase);
    slice job = {world, first, horde_first_task(world, phase + 1) - first, lead};
    if (phase == 0 || world->writes.count + job.task_count * HORDE_TASK_AGENTS > world->writes.capacity) {
        HORDE_GO_ON(status, error, horde_steer_flush_writes(world, error));
    }
    horde_steer_renew_fields(world);
    if (phase == 0) {
        HORDE_ZONE_BEGIN(steer_sort);
        horde_steer_sort_bodies(world);
        HORDE_ZONE_END(steer_sort);
    }
    HORDE_ZONE_BEGIN(steer_agents);
    horde_parallel_for(&world->host, job.task_count, run_task, &job);
    HORDE_ZONE_END(steer_agents);
    horde_steer_pack_writes(world, job.task_count);
    for (uint32_t i = 0; i < job.task_count; i++) {
        const horde_task_result *result = &world->results[i];
        world->info.updates += result->updates;
        world->info.writes += result->writes;
        world->strides[0] = horde_max(world->strides[0], result->longest_chord);
        HORDE_GO_ON(status, error, follow_notes(world, world->notes + i * HORDE_TASK_AGENTS, result->notes, error));
    }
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
        float lead = (float)(((double)(world->slice - start) + 0.5 - start_fraction) / HORDE_SLICES);
        HORDE_GO_ON(status, error, run_slice(world, lead, error));
    }
    HORDE_GO_ON(status, error, horde_steer_flush_writes(world, error));
    return status;
}
