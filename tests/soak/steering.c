/* Changes to the world, and its steps. */
#include "soak/soak.h"

static uint32_t roll(soak *self, uint32_t sides) {
    return random_below(&self->random, sides);
}

static float anywhere(soak *self) {
    return random_between(&self->random, -WORLD_REACH, WORLD_REACH);
}

static bool is_free(const member *who) {
    return !who->parent;
}

static bool is_agent(const member *who) {
    return who->agent && !who->parent;
}

static void add_agents(soak *self, int crowd) {
    static const float radii[] = {0.3F, 0.3F, 0.3F, 0.3F, 0.15F, 0.15F, 0.4F, 0.7F};
    group some = pick_group(self, crowd, is_free);
    horde_agent_desc descs[MAX_LISTED];
    place_group(self, &some, HORDE_POSITION);
    for (size_t i = 0; i < some.count; i++) {
        descs[i] = (horde_agent_desc){.goal = self->goals[roll(self, GOALS)], .gait = {{"still"}, .speeds = {0, 1, 3}}};
        descs[i].speed = random_between(&self->random, 0.5F, 4);
        descs[i].radius = radii[roll(self, 8)];
        descs[i].lift = (float)roll(self, 3) / 4;
        descs[i].gait.manual = roll(self, 2);
    }
    CHANGE(&self->games,
           horde_world_add(on->world, on->crowds[crowd], some.ids, some.count, descs, sizeof *descs, &on->error));
    for (size_t i = 0; i < some.count; i++) {
        member *who = some.members[i];
        who->agent = true;
        who->gaited |= !descs[i].gait.manual;
        who->goal = descs[i].goal;
        who->placed_at = self->time;
    }
}

static void remove_agents(soak *self, int crowd) {
    group some = pick_group(self, crowd, is_agent);
    bool lays = roll(self, 2);
    CHANGE(&self->games, lays ? horde_world_lay(on->world, on->crowds[crowd], some.ids, some.count, 1.8F, &on->error)
                              : horde_world_remove(on->world, on->crowds[crowd], some.ids, some.count, &on->error));
    for (size_t i = 0; i < some.count; i++) {
        some.members[i]->agent = false;
        leave_standing(self, some.members[i]);
    }
}

static void command_agents(soak *self, int crowd) {
    group some = pick_group(self, crowd, is_agent);
    horde_id goal = roll(self, 4) ? self->goals[roll(self, GOALS)] : 0;
    uint32_t kind = roll(self, 4);
    float values[2] = {anywhere(self)}, speed = (float)roll(self, 5);
    values[1] = anywhere(self);
    if (kind == 0) {
        CHANGE(&self->games,
               horde_world_set_goal(on->world, on->crowds[crowd], some.ids, some.count, goal, &on->error));
        for (size_t i = 0; i < some.count; i++) {
            some.members[i]->goal = goal;
        }
    } else if (kind == 1) {
        CHANGE(&self->games,
               horde_world_set_speed(on->world, on->crowds[crowd], some.ids, some.count, &speed, 0, &on->error));
    } else if (kind == 2) {
        CHANGE(&self->games,
               horde_world_push(on->world, on->crowds[crowd], some.ids, some.count, values, 0, &on->error));
    } else {
        CHANGE(&self->games, horde_world_explode(on->world, values[0], values[1], 6, 10 * speed - 10, &on->error));
    }
}

static void change_a_goal(soak *self) {
    horde_id *goal = &self->goals[roll(self, GOALS)];
    horde_goal_desc desc = {.position = {anywhere(self)}};
    desc.position[1] = anywhere(self);
    desc.size[0] = (float)roll(self, 3);
    desc.radius = (float)roll(self, 3);
    if (!*goal) {
        CHANGE(&self->games, MADE(on->made[0] = horde_world_add_goal(on->world, &desc, &on->error)));
        *goal = self->games.calm.made[0];
    } else if (roll(self, 6)) {
        CHANGE(&self->games, horde_world_move_goal(on->world, *goal, desc.position[0], desc.position[1], &on->error));
    } else {
        CHANGE(&self->games, horde_world_remove_goal(on->world, *goal, &on->error));
        EACH_MEMBER(self, who) {
            who->goal = who->goal == *goal ? 0 : who->goal;
        }
        *goal = 0;
    }
}

static void change_a_block(soak *self) {
    uint32_t index = roll(self, BLOCKS);
    float *box = self->boxes[index];
    if (self->blocks[index]) {
        CHANGE(&self->games, horde_world_remove_block(on->world, self->blocks[index], &on->error));
        self->blocks[index] = 0;
        return;
    }
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = anywhere(self) * (roll(self, 8) ? 1.0F : 5.0F); /* some are far outside the world */
        box[axis + 2] = box[axis] + random_between(&self->random, 0.1F, 9);
    }
    CHANGE(&self->games,
           MADE(on->made[0] = horde_world_add_block(on->world, box[0], box[1], box[2], box[3], &on->error)));
    self->blocks[index] = self->games.calm.made[0];
}

static void change_the_ground(soak *self) {
    float heights[25];
    for (int i = 0; i < 25; i++) {
        heights[i] = random_between(&self->random, -2, 2);
    }
    horde_heights_desc desc = {heights, 2 + roll(self, 4), 5, {0}};
    const horde_heights_desc *given = roll(self, 4) ? &desc : NULL;
    CHANGE(&self->games, horde_world_set_heights(on->world, given, &on->error));
}

void change_world(soak *self) {
    int crowd = (int)roll(self, STEERED_CROWDS);
    uint32_t kind = roll(self, 100);
    if (kind < 30) {
        add_agents(self, crowd);
    } else if (kind < 40) {
        remove_agents(self, crowd);
    } else if (kind < 70) {
        command_agents(self, crowd);
    } else if (kind < 84) {
        change_a_goal(self);
    } else if (kind < 98) {
        change_a_block(self);
    } else {
        change_the_ground(self);
    }
}

void step_world(soak *self, double seconds) {
    game *troubled = &self->games.troubled;
    troubled->counts.fail_at = roll(self, 30) ? 0 : troubled->counts.allocations + 1;
    horde_status status = horde_world_step(troubled->world, seconds, &troubled->error);
    troubled->counts.fail_at = 0;
    if (status == HORDE_OK) {
        assert_ok(horde_world_step(self->games.calm.world, seconds, &error));
    } else {
        /* Such a step is still taken, with some of its writes late. So the calm game has to start again from it. */
        assert_int_equal(status, HORDE_ERROR_MEMORY);
        pair_restore(&self->games, &self->games.calm);
    }
    EACH_MEMBER(self, who) {
        who->placed_at = fmax(who->placed_at, status == HORDE_OK ? 0 : self->time + seconds + TWO_TICKS);
        if (who->agent && who->parent) {
            who->agent = horde_world_has(troubled->world, crowd_in(troubled, who), who->id);
            assert_true(!who->agent || self->time - who->attached_at < 1 + TWO_TICKS);
        }
    }
}
