/* Holds the troubled game against the model. */
#include "crowd/crowd.h"
#include "soak/soak.h"

static void get(soak *self, const member *who, horde_property property, void *value) {
    ASK(&self->games, horde_crowd_get(crowd_in(on, who), who->id, property, value, &on->error));
}

static void check_clips(soak *self, const member *who, const horde_instance *actual, const model_instance *expected) {
    double duration = model_duration(self->clocks, expected->now.clip), gap = actual->time - expected->now.time;
    assert_int_equal(actual->clip, clip_in(self, who->crowd, expected->now.clip));
    assert_int_equal(actual->ended, expected->ended);
    assert_near(expected->now.once || duration == 0 ? gap : remainder(gap, duration), 0, 1e-4);
    assert_near(actual->fade,
                expected->fade_age < expected->fade_length ? expected->fade_age / expected->fade_length : 1, 2e-3);
}

static void check_playback(soak *self, const member *who) {
    horde_instance instance;
    ASK(&self->games, horde_crowd_get_instance(crowd_in(on, who), who->id, &instance, &on->error));
    assert_int_equal(instance.user, who - self->members);
    if (!who->gaited) {
        check_clips(self, who, &instance, who->body.clips);
    }
    assert_string_equal(horde_asset_get_name(asset_in(self, who->crowd), HORDE_NAME_MASK, instance.mask),
                        who->mask ? who->mask : "body");
    if (who->mask) {
        assert_near(instance.mask_weight, who->weight, 3e-3);
        ASK(&self->games, horde_crowd_get_mask(crowd_in(on, who), who->id, &instance, &on->error));
        check_clips(self, who, &instance, who->above.clips);
    }
    float aim[2];
    get(self, who, HORDE_AIM, aim);
    assert_near(aim[0], who->aim, 1e-4);
}

static void check_look(soak *self, const member *who) {
    horde_look look;
    get(self, who, HORDE_PIECES, &look.pieces);
    get(self, who, HORDE_VARIANT, &look.variant);
    get(self, who, HORDE_LAYERS, &look.layers);
    get(self, who, HORDE_CUSTOM, look.custom);
    for (int piece = 0; piece < 2; piece++) {
        if (who->pieces[piece]) {
            look.pieces ^=
                1U << horde_asset_find(asset_in(self, who->crowd), HORDE_NAME_PIECE, piece_names[piece], NULL);
        }
    }
    assert_int_equal(look.pieces, 0);
    assert_int_equal(look.variant, who->yellow);
    assert_int_equal(look.layers, who->layers);
    assert_memory_equal(look.custom, who->custom, sizeof look.custom);
}

static void check_agent(soak *self, const member *who, const float position[3]) {
    horde_agent agent;
    ASK(&self->games, horde_world_get_agent(on->world, crowd_in(on, who), who->id, &agent, &on->error));
    assert_int_equal(agent.goal, who->goal);
    float x = agent.position[0], z = agent.position[2];
    assert_true(fabsf(x) <= WORLD_REACH && fabsf(z) <= WORLD_REACH);
    for (int block = 0; block < BLOCKS; block++) {
        const float *box = self->boxes[block];
        assert_false(self->blocks[block] && x > box[0] && z > box[1] && x < box[2] && z < box[3]);
    }
    if (self->time >= who->placed_at) {
        assert_near(position[0], x, 5e-3);
        assert_near(position[2], z, 5e-3);
    }
}

static void check_place(soak *self, const member *who) {
    const game *troubled = &self->games.troubled;
    const member *parent = who->parent;
    horde_attachment attachment;
    assert_ok(horde_crowd_get_attachment(crowd_in(troubled, who), who->id, &attachment, &error));
    assert_ptr_equal(attachment.crowd, parent ? crowd_in(troubled, parent) : NULL);
    assert_int_equal(horde_world_has(troubled->world, crowd_in(troubled, who), who->id), who->agent);
    float position[3], socket[16] = {[0] = 1, [5] = 1, [10] = 1};
    get(self, who, HORDE_POSITION, position);
    if (parent) {
        uint32_t number = horde_asset_find_socket(asset_in(self, parent->crowd), who->socket);
        assert_true(attachment.id == parent->id && attachment.socket == number);
        ASK(&self->games, horde_crowd_socket(crowd_in(on, parent), parent->id, number, socket, &on->error));
    } else if (who->agent) {
        check_agent(self, who, position);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        double expected = socket[12 + axis];
        for (int column = 0; column < 3; column++) {
            expected += socket[4 * column + axis] * who->position[column];
        }
        assert_near(position[axis], expected, 5e-3 + 1e-5 * fabs(expected));
    }
}

void check_members(soak *self) {
    size_t counts[CROWDS] = {0}, agents = 0;
    EACH_MEMBER(self, who) {
        check_place(self, who);
        check_playback(self, who);
        check_look(self, who);
        counts[who->crowd]++;
        agents += who->agent;
    }
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        assert_int_equal(horde_crowd_list(self->games.troubled.crowds[crowd], NULL, 0), counts[crowd]);
    }
    if (self->time > self->last_orphan + TWO_TICKS) {
        assert_int_equal(horde_world_get_info(self->games.troubled.world)->agent_count, agents);
    }
}

static void check_sphere(soak *self, int crowd, uint32_t layers) {
    horde_query_desc desc = {.layers = layers, .distance = random_between(&self->random, 1, 12)};
    desc.point[0] = random_between(&self->random, -WORLD_REACH, WORLD_REACH);
    horde_id found[MAX_MEMBERS];
    size_t count;
    ASK(&self->games, horde_crowd_find_all(on->crowds[crowd], &desc, found, MAX_MEMBERS, &count, &on->error));
    assert_valid(horde_tree_validate(&self->games.troubled.crowds[crowd]->tree));
    size_t unexplained = count;
    EACH_MEMBER(self, who) {
        if (who->crowd != crowd || !is_seen(who, layers)) {
            continue;
        }
        float offset[3];
        get(self, who, HORDE_POSITION, offset);
        offset[0] -= desc.point[0];
        size_t place = 0;
        while (place < count && found[place] != who->id) {
            place++;
        }
        assert_int_equal(place < count, horde_length(offset) <= desc.distance);
        unexplained -= place < count;
    }
    assert_int_equal(unexplained, 0);
}

static void check_drawing(soak *self, int crowd, uint32_t layers) {
    /* From far enough to see all, and at a size that gives sprites or meshes. */
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                           .projection = {[0] = 1e-4F, [5] = 1e-4F, [10] = -1e-4F, [15] = 1},
                           .layers = layers};
    camera.height = random_below(&self->random, 2) ? 1e3F : 1e6F;
    camera.full_detail = random_below(&self->random, 4) == 0;
    bool computes = camera.full_detail && random_below(&self->random, 2);
    camera.path = computes ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER;
    const horde_draw_list *list = NULL;
    ASK(&self->games, MADE(list = horde_view_cull(on->views[crowd], &camera, &on->error)));
    require(list);
    size_t seen = 0;
    EACH_MEMBER(self, who) {
        seen += who->crowd == crowd && is_seen(who, layers);
    }
    assert_int_equal(list->drawn, computes ? 0 : seen);
    fake_gpu *gpu = &self->games.troubled.gpus[crowd];
    ASK(&self->games, horde_renderer_upload(gpu->renderer, list, &on->error));
    fake_take(gpu, UINT32_MAX);
    fake_sync(gpu, list);
    ASK(&self->games, MADE(horde_renderer_pass(gpu->renderer, list, NULL, &on->error)));
    const horde_compute_desc target = {.width = 64, .height = 64, .pixels_per_triangle = 4};
    if (computes) {
        ASK(&self->games, MADE(horde_renderer_compute_pass(gpu->renderer, list, &target, &on->error)));
    }
}

void check_searches(soak *self, int crowd) {
    uint32_t layers = 1 + random_below(&self->random, 3);
    if (random_below(&self->random, 2)) {
        check_sphere(self, crowd, layers);
    } else {
        check_drawing(self, crowd, layers);
    }
}

static void hear(soak *self, int crowd) {
    enum {
        BATCH = 50
    };
    horde_event events[2][BATCH] = {0};
    for (size_t counts[2] = {BATCH}; counts[0] == BATCH;) {
        CHANGE(&self->games, horde_crowd_poll(on->crowds[crowd], events[on == &self->games.calm], BATCH,
                                              &counts[on == &self->games.calm], &on->error));
        assert_int_equal(counts[0], counts[1]);
        for (size_t i = 0; i < counts[0]; i++) {
            const horde_event *event = &events[0][i], *calm = &events[1][i];
            require(event->id == calm->id && event->kind == calm->kind && event->user < self->member_end);
            member *who = &self->members[event->user];
            assert_true(who->id == event->id && who->crowd == crowd);
            player *part = event->kind >= HORDE_EVENT_MASK_MARKER ? &who->above : &who->body;
            part->heard = hash_event(part->heard, event->marker);
        }
        self->events += counts[0];
    }
}

static void check_arrivals(soak *self) {
    horde_arrival arrivals[MAX_MEMBERS];
    size_t count = 0;
    CHANGE(&self->games, horde_world_poll(on->world, arrivals, MAX_MEMBERS, &count, &on->error));
    for (const horde_arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
        if (horde_crowd_has(arrival->crowd, arrival->id)) {
            const member *who = &self->members[instance_of(arrival->crowd, arrival->id).user];
            assert_true(who->agent && arrival->goal && arrival->goal == who->goal);
            self->arrivals += arrival->state == HORDE_AGENT_ARRIVED;
        }
    }
}

void check_events(soak *self) {
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        hear(self, crowd);
    }
    for (member *who = self->members; who < self->members + self->member_end; who++) {
        assert_true(!who->id || who->gaited || who->body.heard == who->body.expected);
        assert_true(!who->id || who->above.heard == who->above.expected);
        who->id = who->alive ? who->id : 0;
    }
    while (self->member_end > 1 && !self->members[self->member_end - 1].id) {
        self->member_end--;
    }
    check_arrivals(self);
}
