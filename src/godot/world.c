#include "godot/world.h"

#include "godot/properties.h"

#include <horde/steer.h>

#include <string.h>

enum {
    BOUNDS,
    CELL_SIZE,
    TICK_RATE,
    PROCESS_CALLBACK,
    SPEED_SCALE
};

typedef struct gd_world {
    gd_instance base;
    horde_world *horde; /* made by the first call */
    gd_value crowds;    /* an array of those that may have agents; or null */
} gd_world;

static horde_world *world_of(const gd_request *request) {
    return ((gd_world *)request->self)->horde;
}

static horde_id id_at(const gd_request *request, size_t argument) {
    return (horde_id)gd_take_int(request->arguments[argument]);
}

static float float_at(const gd_request *request, size_t argument) {
    return (float)gd_take_float(request->arguments[argument]);
}

static const float *floats_at(const gd_request *request, size_t argument) {
    return gd_native(&request->arguments[argument]);
}

/* ---- The node ---- */

static horde_status ready(void *self, horde_error *error) {
    gd_world *world = self;
    if (!world->horde) {
        const float *rect = gd_native(&world->base.members[BOUNDS]);
        horde_world_desc desc = {.host = gd_host(),
                                 .min = {rect[0], rect[1]},
                                 .max = {rect[0] + rect[2], rect[1] + rect[3]},
                                 .cell_size = gd_member_float(&world->base, CELL_SIZE),
                                 .tick_rate = gd_member_float(&world->base, TICK_RATE)};
        world->horde = horde_world_create(&desc, error);
    }
    return world->horde ? HORDE_OK : error->status;
}

static void release(void *self) {
    gd_world *world = self;
    horde_world_destroy(world->horde);
    gd_free(world->crowds);
}

void gd_world_forget(const gd_value *node, const gd_crowd *crowd) {
    gd_world *world = gd_instance_of(node, &gd_world_class);
    if (world) {
        horde_world_remove_crowd(world->horde, crowd->horde);
    }
}

static void join(gd_world *world, gd_crowd *crowd) {
    gd_note_node(&world->crowds, &crowd->base);
    gd_note_node(&crowd->worlds, &world->base);
}

static horde_status member_changed(void *self, size_t member, horde_error *error) {
    gd_world *world = self;
    if (member == PROCESS_CALLBACK) {
        return gd_set_process_callback(&world->base, gd_member_int(&world->base, member), error);
    }
    if (member == SPEED_SCALE) {
        float speed = gd_member_float(&world->base, member);
        return speed >= 0 && speed <= HORDE_MAX_SPEED
                   ? HORDE_OK
                   : HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "it takes a number from 0 to %d", HORDE_MAX_SPEED);
    }
    return world->horde ? HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "set this before the world's first call") : HORDE_OK;
}

static horde_status step_by(gd_world *world, double seconds, horde_error *error) {
    HORDE_TRY(horde_world_step(world->horde, seconds * gd_member_float(&world->base, SPEED_SCALE), error));
    gd_value self = gd_object(world->base.object), signals = gd_empty(GD(ARRAY));
    const char *const names[] = {"blocked", "arrived"};
    const bool heard[] = {gd_take_int(gd_call(&self, "has_connections", gd_name(names[0]))),
                          gd_take_int(gd_call(&self, "has_connections", gd_name(names[1])))};
    horde_arrival arrivals[256];
    horde_status status = HORDE_OK;
    for (size_t count = sizeof arrivals / sizeof *arrivals; count == sizeof arrivals / sizeof *arrivals && !status;) {
        status = horde_world_poll(world->horde, arrivals, count, &count, error);
        for (const horde_arrival *arrival = arrivals; !status && arrival < arrivals + count; arrival++) {
            if (heard[arrival->state == HORDE_AGENT_ARRIVED]) {
                gd_value signal = gd_empty(GD(ARRAY));
                gd_do(&signal, "append", gd_name(names[arrival->state == HORDE_AGENT_ARRIVED]));
                gd_do(&signal, "append", gd_find_crowd(&world->crowds, arrival->crowd));
                gd_do(&signal, "append", gd_int((int64_t)arrival->id));
                gd_do(&signal, "append", gd_int((int64_t)arrival->goal));
                gd_do(&signals, "append", signal);
            }
        }
    }
    gd_emit_all(&world->base, signals);
    return status;
}

static horde_status step(gd_request *request) {
    return step_by(request->self, gd_take_float(request->arguments[0]), request->error);
}

static void notified(void *self, int32_t what) {
    gd_world *world = self;
    horde_error error;
    if (what == GD_ENTER_TREE) {
        gd_set_process_callback(&world->base, gd_member_int(&world->base, PROCESS_CALLBACK), NULL);
    } else if (what == GD_POSTINITIALIZE) { /* a step comes before the crowds advance */
        gd_value node = gd_object(world->base.object);
        gd_do(&node, "set_process_priority", gd_int(-1));
        gd_do(&node, "set_physics_process_priority", gd_int(-1));
    } else if ((what == GD_INTERNAL_PROCESS || what == GD_INTERNAL_PHYSICS_PROCESS) && world->horde &&
               step_by(world, gd_process_seconds(&world->base, what), &error) != HORDE_OK) {
        gd_report(gd_world_class.name, &error);
    }
}

/* ---- The ground, blocks and goals ---- */

static horde_status give_id(gd_request *request, horde_id id) {
    request->result = gd_int((int64_t)id);
    return id ? HORDE_OK : request->error->status;
}

static horde_status add_block(gd_request *request) {
    const float *rect = floats_at(request, 0);
    return give_id(request, horde_world_add_block(world_of(request), rect[0], rect[1], rect[0] + rect[2],
                                                  rect[1] + rect[3], request->error));
}

static horde_status remove_block(gd_request *request) {
    return horde_world_remove_block(world_of(request), id_at(request, 0), request->error);
}

static horde_status set_heights(gd_request *request) {
    size_t count = gd_size(&request->arguments[0]);
    int64_t columns = gd_take_int(request->arguments[1]);
    if (count == 0) {
        return horde_world_set_heights(world_of(request), NULL, request->error);
    }
    if (columns < 1 || count % (size_t)columns != 0 || count > UINT32_MAX) {
        return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "%zu heights do not make whole rows of `columns`",
                          count);
    }
    horde_heights_desc desc = {.heights = gd_items(&request->arguments[0]),
                               .columns = (uint32_t)columns,
                               .rows = (uint32_t)(count / (size_t)columns)};
    return horde_world_set_heights(world_of(request), &desc, request->error);
}

static horde_status get_ground(gd_request *request) {
    const float *point = floats_at(request, 0);
    horde_ground ground = {0};
    HORDE_TRY(horde_world_get_ground(world_of(request), point[0], point[2], &ground, request->error));
    request->result = gd_empty(GD(DICTIONARY));
    gd_put(&request->result, "height", gd_float(ground.height));
    gd_put(&request->result, "normal", gd_make(GD(VECTOR3), ground.normal));
    gd_put(&request->result, "blocked", gd_bool(ground.blocked));
    return HORDE_OK;
}

static horde_status add_goal(gd_request *request) {
    const float *point = floats_at(request, 0), *size = floats_at(request, 2);
    horde_goal_desc desc = {
        .position = {point[0], point[2]}, .size = {size[0], size[1]}, .radius = float_at(request, 1)};
    return give_id(request, horde_world_add_goal(world_of(request), &desc, request->error));
}

static horde_status move_goal(gd_request *request) {
    const float *point = floats_at(request, 1);
    return horde_world_move_goal(world_of(request), id_at(request, 0), point[0], point[2], request->error);
}

static horde_status remove_goal(gd_request *request) {
    return horde_world_remove_goal(world_of(request), id_at(request, 0), request->error);
}

static horde_status finish_fields(gd_request *request) {
    return horde_world_finish_fields(world_of(request), request->error);
}

static horde_status explode(gd_request *request) {
    const float *point = floats_at(request, 0);
    return horde_world_explode(world_of(request), point[0], point[2], float_at(request, 1), float_at(request, 2),
                               request->error);
}

/* ---- Agents: each of these takes a crowd and its ids first ---- */

typedef struct agents {
    gd_crowd *crowd;
    gd_ids ids;
} agents;

static horde_status read_agents(const gd_request *request, agents *chosen) {
    *chosen = (agents){gd_read_crowd(&request->arguments[0], request->error), gd_read_ids(&request->arguments[1])};
    return chosen->crowd ? HORDE_OK : HORDE_ERROR_ARGUMENT;
}

typedef struct agent_options {
    horde_agent_desc desc;
    char clips[HORDE_GAIT_COUNT][256];
    bool holding; /* to Horde, a speed of 0 asks for the default */
} agent_options;

static horde_status read_agent_option(void *context, const char *key, const gd_value *value, horde_error *error) {
    static const char *const gaits[HORDE_GAIT_COUNT] = {"idle", "walk", "run"};
    agent_options *options = context;
    horde_agent_desc *desc = &options->desc;
    for (size_t gait = 0; gait < HORDE_GAIT_COUNT; gait++) {
        if (strcmp(key, gaits[gait]) == 0) {
            gd_text(value, options->clips[gait], sizeof options->clips[gait]);
            desc->gait.clips[gait] = options->clips[gait];
            return HORDE_OK;
        }
    }
    const struct {
        const char *key;
        float *number;
    } numbers[] = {{"speed", &desc->speed},
                   {"radius", &desc->radius},
                   {"turn_rate", &desc->turn_rate},
                   {"lift", &desc->lift},
                   {"fade", &desc->gait.fade},
                   {"walk_speed", &desc->gait.speeds[HORDE_GAIT_WALK]},
                   {"run_speed", &desc->gait.speeds[HORDE_GAIT_RUN]}};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        if (strcmp(key, numbers[index].key) == 0) {
            HORDE_TRY(gd_read_float(key, value, numbers[index].number, error));
            options->holding |= index == 0 && desc->speed == 0;
            return HORDE_OK;
        }
    }
    if (strcmp(key, "manual") == 0) {
        return gd_read(key, value, GD(BOOL), &desc->gait.manual, sizeof desc->gait.manual, error);
    }
    return strcmp(key, "goal") == 0 ? gd_read(key, value, GD(INT), &desc->goal, sizeof desc->goal, error)
                                    : gd_unknown_option(key, error);
}

static horde_status add_agents(gd_request *request) {
    agents chosen;
    agent_options options = {0};
    HORDE_TRY(read_agents(request, &chosen));
    HORDE_TRY(gd_read_options(&request->arguments[2], read_agent_option, &options, request->error));
    join(request->self, chosen.crowd);
    HORDE_TRY(horde_world_add(world_of(request), chosen.crowd->horde, chosen.ids.items, chosen.ids.count, &options.desc,
                              0, request->error));
    return options.holding ? horde_world_set_speed(world_of(request), chosen.crowd->horde, chosen.ids.items,
                                                   chosen.ids.count, &(float){0}, 0, request->error)
                           : HORDE_OK;
}

static horde_status remove_agents(gd_request *request) {
    agents chosen;
    HORDE_TRY(read_agents(request, &chosen));
    return horde_world_remove(world_of(request), chosen.crowd->horde, chosen.ids.items, chosen.ids.count,
                              request->error);
}

static horde_status lay(gd_request *request) {
    agents chosen;
    HORDE_TRY(read_agents(request, &chosen));
    return horde_world_lay(world_of(request), chosen.crowd->horde, chosen.ids.items, chosen.ids.count,
                           float_at(request, 2), request->error);
}

static horde_status set_goal(gd_request *request) {
    agents chosen;
    HORDE_TRY(read_agents(request, &chosen));
    return horde_world_set_goal(world_of(request), chosen.crowd->horde, chosen.ids.items, chosen.ids.count,
                                id_at(request, 2), request->error);
}

typedef horde_status agent_setter(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                  const float *values, size_t stride, horde_error *error);

static horde_status set_for_agents(gd_request *request, const gd_property *kind, agent_setter *set) {
    agents chosen;
    gd_values values = {0};
    HORDE_TRY(read_agents(request, &chosen));
    horde_status status = gd_read_values(NULL, kind, &request->arguments[2], chosen.ids.count, &values, request->error);
    if (status == HORDE_OK && chosen.ids.count > 0) {
        status = set(world_of(request), chosen.crowd->horde, chosen.ids.items, chosen.ids.count,
                     (const void *)values.items, values.stride, request->error);
    }
    gd_values_release(&values);
    return status;
}

static horde_status set_speed(gd_request *request) {
    return set_for_agents(request, gd_find_property("speed", request->error), horde_world_set_speed);
}

static horde_status push(gd_request *request) {
    gd_property velocity = *gd_find_property("aim", request->error); /* which is also two floats */
    velocity.name = "velocity";
    return set_for_agents(request, &velocity, horde_world_push);
}

static horde_status get_agent(gd_request *request) {
    agents chosen;
    horde_agent agent = {0};
    HORDE_TRY(read_agents(request, &chosen));
    request->result = gd_empty(GD(DICTIONARY));
    if (horde_world_has(world_of(request), chosen.crowd->horde, id_at(request, 1))) {
        HORDE_TRY(
            horde_world_get_agent(world_of(request), chosen.crowd->horde, id_at(request, 1), &agent, request->error));
        gd_put(&request->result, "goal", gd_int((int64_t)agent.goal));
        gd_put(&request->result, "state", gd_int(agent.state));
        gd_put(&request->result, "position", gd_make(GD(VECTOR3), agent.position));
        gd_put(&request->result, "velocity", gd_make(GD(VECTOR2), agent.velocity));
        gd_put(&request->result, "speed", gd_float(agent.speed));
        gd_put(&request->result, "radius", gd_float(agent.radius));
    }
    return HORDE_OK;
}

/* ---- Saves ---- */

static horde_status save(gd_request *request) {
    gd_crowds crowds;
    size_t size = 0;
    HORDE_TRY(gd_read_crowds(&request->arguments[0], NULL, &crowds, request->error));
    HORDE_TRY(horde_world_save(world_of(request), crowds.hordes, crowds.count, NULL, 0, &size, request->error));
    request->result = gd_packed(GD(PACKED_BYTE_ARRAY), NULL, size);
    return horde_world_save(world_of(request), crowds.hordes, crowds.count, gd_writable_items(&request->result), size,
                            &size, request->error);
}

static horde_status restore(gd_request *request) {
    gd_world *world = request->self;
    const gd_value *bytes = &request->arguments[0];
    gd_crowds crowds;
    HORDE_TRY(gd_read_crowds(&request->arguments[1], NULL, &crowds, request->error));
    horde_world *restored = horde_world_restore(&(horde_world_desc){.host = gd_host()}, crowds.hordes, crowds.count,
                                                gd_items(bytes), gd_size(bytes), request->error);
    if (!restored) {
        return request->error->status;
    }
    horde_world_destroy(world->horde);
    world->horde = restored;
    const horde_world_info *info = horde_world_get_info(restored);
    const float rect[4] = {info->min[0], info->min[1], info->max[0] - info->min[0], info->max[1] - info->min[1]};
    gd_assign(&world->base.members[BOUNDS], gd_make(GD(RECT2), rect));
    gd_assign(&world->base.members[CELL_SIZE], gd_float(info->cell_size));
    gd_assign(&world->base.members[TICK_RATE], gd_float(info->tick_rate));
    for (size_t index = 0; index < crowds.count; index++) {
        join(world, crowds.nodes[index]);
    }
    return HORDE_OK;
}

static const char reference[] = {
#include "HordeWorld.xml.inc"
};
static const gd_member members[] = {
    [BOUNDS] = {.name = "bounds"},
    [CELL_SIZE] = {"cell_size", GD_HINT_RANGE, .hint_text = "0,4,0.01,or_greater,suffix:m"},
    [TICK_RATE] = {"tick_rate", GD_HINT_RANGE, .hint_text = "2,120,1,suffix:Hz"},
    [PROCESS_CALLBACK] = {"process_callback", GD_HINT_ENUM, .hint_text = GD_PROCESS_CALLBACKS},
    [SPEED_SCALE] = {"speed_scale", GD_HINT_RANGE, .hint_text = "0,4,0.01,or_greater"},
    {0},
};
static const gd_method methods[] = {
    {"step", step},
    {"add_block", add_block},
    {"remove_block", remove_block},
    {"set_heights", set_heights},
    {"get_ground", get_ground},
    {"add_goal", add_goal},
    {"move_goal", move_goal},
    {"remove_goal", remove_goal},
    {"finish_fields", finish_fields},
    {"explode", explode},
    {"add_agents", add_agents},
    {"remove_agents", remove_agents},
    {"lay", lay},
    {"set_goal", set_goal},
    {"set_speed", set_speed},
    {"push", push},
    {"get_agent", get_agent},
    {"save", save},
    {"restore", restore},
    {0},
};
static const gd_method *const method_lists[] = {methods, NULL};

const gd_class gd_world_class = {
    .name = "HordeWorld",
    .parent = "Node",
    .reference = reference,
    .size = sizeof(gd_world),
    .members = members,
    .methods = method_lists,
    .before_method = ready,
    .changed = member_changed,
    .notified = notified,
    .release = release,
};
