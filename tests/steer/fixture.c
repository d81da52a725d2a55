#include "steer/fixture.h"

void check_status(const field *self, horde_status actual, horde_status expected, const char *words, const char *file,
                  int line) {
    if (actual != expected) {
        print_error("status %d, not %d: %s\n", actual, expected, self->error.message);
        _fail(file, line);
    }
    check_contains(self->error.message, words, file, line);
}

horde_asset *walking_puppet(uint32_t first_clip) {
    puppet *model = puppet_create(&(puppet_desc){.first_clip = first_clip});
    model->clips[(PUPPET_WALK + PUPPET_CLIP_COUNT - first_clip) % PUPPET_CLIP_COUNT].ground_velocity[2] = WALK_SPEED;
    model->clips[(PUPPET_RUN + PUPPET_CLIP_COUNT - first_clip) % PUPPET_CLIP_COUNT].ground_velocity[2] = RUN_SPEED;
    horde_asset *asset = contents_open(&model->contents, NULL);
    puppet_destroy(model);
    require(asset);
    return asset;
}

field *open_field(horde_world_desc desc) {
    field *self = calloc(1, sizeof *self);
    require(self);
    if (desc.min[0] == desc.max[0]) {
        desc.min[0] = desc.min[1] = -40;
        desc.max[0] = desc.max[1] = 40;
    }
    self->asset = walking_puppet(0);
    self->walkers = calloc(MAX_WALKERS, sizeof *self->walkers);
    self->world = horde_world_create(&desc, &self->error);
    for (int i = 0; i < 2; i++) {
        self->crowds[i] = horde_crowd_create(self->asset, NULL, &self->error);
    }
    require(self->walkers && self->world && self->crowds[0] && self->crowds[1]);
    return self;
}

void close_field(field *self) {
    assert_valid(horde_world_validate(self->world));
    horde_world_destroy(self->world);
    horde_crowd_destroy(self->crowds[0]);
    horde_crowd_destroy(self->crowds[1]);
    horde_asset_destroy(self->asset);
    free(self->walkers);
    free(self);
}

horde_id add_block(field *self, float x0, float z0, float x1, float z1) {
    horde_id block = horde_world_add_block(self->world, x0, z0, x1, z1, &self->error);
    require(block && self->box_count < MAX_BOXES);
    self->boxes[self->box_count++] = (horde_box){x0, z0, x1, z1};
    return block;
}

horde_id add_goal(field *self, float x, float z) {
    horde_id goal = horde_world_add_goal(self->world, &(horde_goal_desc){.position = {x, z}}, &self->error);
    require(goal);
    return goal;
}

horde_id spawn_at(field *self, int crowd, float x, float z) {
    horde_id id = horde_crowd_spawn(self->crowds[crowd], &(horde_spawn_desc){.transform.position = {x, 0, z}}, NULL);
    require(id);
    return id;
}

uint32_t add_walkers(field *self, int crowd, uint32_t count, horde_box area, horde_agent_desc desc) {
    horde_id *ids = calloc(count, sizeof *ids);
    require(ids && self->count + count <= MAX_WALKERS);
    for (uint32_t i = 0; i < count; i++) {
        float x = random_between(&self->random, area.x0, area.x1), z = random_between(&self->random, area.z0, area.z1);
        ids[i] = spawn_at(self, crowd, x, z);
        self->walkers[self->count++] = (walker){self->crowds[crowd], ids[i], desc.radius > 0 ? desc.radius : 0.3F};
    }
    assert_ok(self, horde_world_add(self->world, self->crowds[crowd], ids, count, &desc, 0, &self->error));
    free(ids);
    return self->count - count;
}

horde_id add_walker(field *self, float x, float z, horde_agent_desc desc) {
    return self->walkers[add_walkers(self, 0, 1, (horde_box){x, z, x, z}, desc)].id;
}

void step(field *self, double seconds) {
    assert_ok(self, horde_world_step(self->world, seconds, &self->error));
    for (int i = 0; i < 2; i++) {
        assert_ok(self, horde_crowd_advance(self->crowds[i], seconds, &self->error));
    }
}

void play(field *self, double seconds) {
    for (long frame = lround(seconds / FRAME); frame > 0; frame--) {
        step(self, FRAME);
    }
}

void play_clear_of_blocks(field *self, double seconds, float margin) {
    for (long frame = lround(seconds / FRAME); frame > 0; frame--) {
        step(self, FRAME);
        for (uint32_t i = 0; i < self->count; i++) {
            horde_motion motion = motion_of(self, i);
            horde_xz point = {motion.position[0], motion.position[2]};
            for (const horde_box *box = self->boxes; box < self->boxes + self->box_count; box++) {
                float distance = horde_xz_length(horde_xz_between(point, horde_nearest_in_box(*box, point)));
                if (!(distance > margin * self->walkers[i].radius)) {
                    fail_msg("walker %u at %g, %g is %g from a block", i, point.x, point.z, distance);
                }
            }
        }
    }
}

horde_motion motion_of(field *self, uint32_t index) {
    horde_motion motion;
    const walker *one = &self->walkers[index];
    assert_ok(self, horde_crowd_get(one->crowd, one->id, HORDE_MOTION, &motion, &self->error));
    return motion;
}

horde_agent agent_of(field *self, uint32_t index) {
    horde_agent agent;
    const walker *one = &self->walkers[index];
    assert_ok(self, horde_world_get_agent(self->world, one->crowd, one->id, &agent, &self->error));
    return agent;
}

float distance_to(field *self, uint32_t index, float x, float z) {
    horde_motion motion = motion_of(self, index);
    return hypotf(motion.position[0] - x, motion.position[2] - z);
}

double crowding(field *self) {
    horde_motion *motions = calloc(self->count, sizeof *motions);
    require(motions);
    for (uint32_t i = 0; i < self->count; i++) {
        motions[i] = motion_of(self, i);
    }
    uint32_t crowded = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        bool close = false;
        for (uint32_t j = 0; j < self->count; j++) {
            float x = motions[i].position[0] - motions[j].position[0];
            float z = motions[i].position[2] - motions[j].position[2];
            float least = 0.8F * (self->walkers[i].radius + self->walkers[j].radius);
            close |= (i != j) & (x * x + z * z < least * least);
        }
        crowded += close;
    }
    free(motions);
    return (double)crowded / self->count;
}

uint64_t digest(field *self) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        if (horde_world_has(self->world, self->walkers[i].crowd, self->walkers[i].id)) {
            horde_agent agent = agent_of(self, i);
            uint32_t words[7] = {agent.state};
            memcpy(words + 1, agent.position, sizeof agent.position);
            memcpy(words + 4, agent.velocity, sizeof agent.velocity);
            memcpy(words + 6, &agent.yaw, sizeof agent.yaw);
            for (int word = 0; word < 7; word++) {
                sum = (sum ^ sum >> 29 ^ words[word]) * UINT64_C(0x9E3779B97F4A7C15);
            }
        }
    }
    return sum;
}

void *save_world(field *self, size_t *size) {
    assert_ok(self, horde_world_save(self->world, self->crowds, 2, NULL, 0, size, &self->error));
    void *bytes = malloc(*size);
    require(bytes);
    assert_ok(self, horde_world_save(self->world, self->crowds, 2, bytes, *size, size, &self->error));
    return bytes;
}
