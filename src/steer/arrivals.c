/* Arrivals wait as a bit for each agent, so they need no queue and none is lost. */
#include "steer/agents.h"
#include "steer/goals.h"

void horde_steer_post_arrival(horde_world *world, uint32_t slot) {
    world->arrival_count += !horde_bit(world->arrivals, slot);
    world->arrivals[slot / 64] |= UINT64_C(1) << slot % 64;
}

void horde_steer_cancel_arrival(horde_world *world, const horde_agent_slot *agent) {
    uint32_t slot = (uint32_t)(agent - world->slots);
    world->arrival_count -= horde_bit(world->arrivals, slot);
    world->arrivals[slot / 64] &= ~(UINT64_C(1) << slot % 64);
}

horde_status horde_world_poll(horde_world *world, horde_arrival *arrivals, size_t capacity, size_t *count,
                              horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(world, "the world", error);
    HORDE_REQUIRE(arrivals || !capacity, "the array of arrivals", error);
    for (uint32_t slot = 0; world->arrival_count && *count < capacity; slot++) {
        uint64_t rest = world->arrivals[slot / 64] >> slot % 64;
        if (rest & 1) {
            const horde_agent_slot *agent = &world->slots[slot];
            arrivals[(*count)++] =
                (horde_arrival){.crowd = horde_crowd_of(world, agent),
                                .id = agent->id,
                                .goal = horde_goal_id(world, agent->goal),
                                .state = agent->flags & HORDE_REACHED ? HORDE_AGENT_ARRIVED : HORDE_AGENT_BLOCKED};
            horde_steer_cancel_arrival(world, agent);
        } else if (!rest) {
            slot |= 63;
        }
    }
    return HORDE_OK;
}
