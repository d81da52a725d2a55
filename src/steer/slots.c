/* The agents' memory, and finding an agent by its crowd and id. */
#include "steer/agents.h"
#include "steer/goals.h"

enum {
    FEWEST_WRITES = 2048
};

static uint32_t bit_words(uint32_t bits) {
    return (bits + 63) / 64;
}

static uint32_t lookup_size(uint32_t capacity) {
    return capacity + capacity / 3 + 1;
}

/* Takes the next array from a block of memory, which may be NULL for now. */
static void *carve(char *block, uint64_t *used, uint64_t count, size_t size) {
    void *array = block ? block + *used : NULL;
    *used += (count * size + 15) & ~UINT64_C(15);
    return array;
}

static uint64_t lay_out(horde_world *world, char *block, uint32_t capacity) {
    uint64_t tasks = capacity / (HORDE_TASK_AGENTS * (HORDE_SLICES - HORDE_SORT_SLICES)) + 1;
    uint64_t batch = capacity < HORDE_TASK_AGENTS ? capacity : tasks * HORDE_TASK_AGENTS, used = 0;
    world->slots = carve(block, &used, capacity, sizeof *world->slots);
    world->sorted = carve(block, &used, capacity, sizeof *world->sorted);
    world->next = carve(block, &used, capacity, sizeof *world->next);
    world->lookup = carve(block, &used, lookup_size(capacity), sizeof *world->lookup);
    world->arrivals = carve(block, &used, bit_words(capacity), sizeof *world->arrivals);
    world->free_slots = carve(block, &used, bit_words(capacity), sizeof *world->free_slots);
    /* Room for a slice's writes, and in a small world for about a frame's. */
    uint32_t writes = capacity / 5 < FEWEST_WRITES ? capacity / 5 : FEWEST_WRITES;
    world->writes.capacity = writes = writes > batch ? writes : (uint32_t)batch;
    world->writes.motions = carve(block, &used, writes, sizeof *world->writes.motions);
    world->writes.ids = carve(block, &used, writes, sizeof *world->writes.ids);
    world->writes.crowds = carve(block, &used, writes, sizeof *world->writes.crowds);
    world->notes = carve(block, &used, batch, sizeof *world->notes);
    world->results = carve(block, &used, tasks, sizeof *world->results);
    return used;
}

uint64_t horde_steer_agent_bytes(uint32_t capacity) {
    horde_world unused;
    return lay_out(&unused, NULL, capacity);
}

horde_status horde_steer_reserve_agents(horde_world *world, uint64_t wanted, horde_error *error) {
    if (wanted <= world->capacity) {
        return HORDE_OK;
    }
    if (wanted > HORDE_MAX_AGENTS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a world has %d agents at most", HORDE_MAX_AGENTS);
    }
    /* Small steps keep the bytes for each agent within their bound at every size. */
    uint32_t capacity = world->capacity + world->capacity / (world->capacity < 20000 ? 100 : 16);
    capacity = capacity < wanted || capacity > HORDE_MAX_AGENTS ? (uint32_t)wanted : capacity;
    uint64_t bytes = horde_steer_agent_bytes(capacity);
    char *block;
    HORDE_TRY(horde_steer_allocate(world, &block, bytes, 1, error));
    horde_world old = *world;
    lay_out(world, block, capacity);
    if (old.capacity) {
        memcpy(world->slots, old.slots, old.slot_count * sizeof *old.slots);
        memcpy(world->sorted, old.sorted, old.sorted_count * sizeof *old.sorted);
        memcpy(world->next, old.next, old.body_count * sizeof *old.next);
        memcpy(world->arrivals, old.arrivals, bit_words(old.slot_count) * sizeof *old.arrivals);
        memcpy(world->free_slots, old.free_slots, bit_words(old.slot_count) * sizeof *old.free_slots);
    }
    horde_steer_free(world, old.slots, (size_t)old.info.agent_bytes, 1);
    world->info.agent_bytes = bytes;
    world->capacity = capacity;
    world->lookup_size = lookup_size(capacity);
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        if (world->slots[slot].id) {
            horde_steer_list_agent(world, slot);
        }
    }
    return HORDE_OK;
}

/* The table is probed linearly, and holds each slot plus one. */
static uint32_t home_of(const horde_world *world, uint32_t crowd, horde_id id) {
    uint64_t hash = (id ^ (uint64_t)crowd << 48) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((hash >> 32) * world->lookup_size >> 32);
}

static uint32_t home_of_slot(const horde_world *world, uint32_t slot) {
    return home_of(world, world->styles[world->slots[slot].style].crowd, world->slots[slot].id);
}

static uint32_t after(const horde_world *world, uint32_t place) {
    return place + 1 == world->lookup_size ? 0 : place + 1;
}

horde_agent_slot *horde_steer_find_agent(const horde_world *world, uint32_t crowd, horde_id id) {
    if (crowd == HORDE_NONE || !world->capacity) {
        return NULL;
    }
    for (uint32_t place = home_of(world, crowd, id); world->lookup[place]; place = after(world, place)) {
        horde_agent_slot *agent = &world->slots[world->lookup[place] - 1];
        if (agent->id == id && world->styles[agent->style].crowd == crowd) {
            return agent;
        }
    }
    return NULL;
}

void horde_steer_list_agent(horde_world *world, uint32_t slot) {
    uint32_t place = home_of_slot(world, slot);
    while (world->lookup[place]) {
        place = after(world, place);
    }
    world->lookup[place] = slot + 1;
}

/* Knuth's algorithm 6.4R: later entries move back into the hole, unless that would put them before their home. */
static void unlist_agent(horde_world *world, uint32_t slot) {
    uint32_t hole = home_of_slot(world, slot);
    while (world->lookup[hole] != slot + 1) {
        hole = after(world, hole);
    }
    for (uint32_t place = after(world, hole); world->lookup[place]; place = after(world, place)) {
        uint32_t home = home_of_slot(world, world->lookup[place] - 1);
        if (hole < place ? home <= hole || home > place : home <= hole && home > place) {
            world->lookup[hole] = world->lookup[place];
            hole = place;
        }
    }
    world->lookup[hole] = 0;
}

horde_agent_slot *horde_steer_new_agent(horde_world *world, horde_id id, uint16_t style) {
    HORDE_ASSERT(world->body_count < world->capacity);
    uint32_t slot = world->slot_count;
    if (world->body_count < world->slot_count) {
        for (slot = world->first_free_slot; !horde_bit(world->free_slots, slot);) {
            slot = world->free_slots[slot / 64] ? slot + 1 : (slot | 63) + 1;
        }
        world->free_slots[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    } else {
        world->slot_count++;
    }
    world->first_free_slot = slot + 1;
    world->slots[slot] = (horde_agent_slot){.id = id, .goal = HORDE_NO_GOAL, .style = style, .flags = HORDE_IN_USE};
    world->styles[style].users++;
    world->info.agent_count++;
    horde_steer_list_agent(world, slot);
    return &world->slots[slot];
}

void horde_steer_drop_agent(horde_world *world, horde_agent_slot *agent) {
    unlist_agent(world, (uint32_t)(agent - world->slots));
    horde_steer_assign_goal(world, agent, HORDE_NO_GOAL);
    horde_steer_release_style(world, agent->style);
    *agent = (horde_agent_slot){.flags = HORDE_IN_USE};
    world->info.agent_count--;
}

void horde_steer_free_slot(horde_world *world, uint32_t slot) {
    world->slots[slot].flags = 0;
    world->free_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    world->first_free_slot = slot < world->first_free_slot ? slot : world->first_free_slot;
}
