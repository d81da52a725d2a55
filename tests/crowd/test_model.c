/* Seeded random sequences of calls, made on the crowd and on the plain model alike. */
#include "crowd/model.h"

#include "crowd/crowd.h"

enum {
    COUNT = 12,
    SEEDS = 150,
    CALLS = 400
};

typedef struct trial {
    test_random random;
    horde_crowd *crowd;
    model_world world;
    model_instance instances[COUNT];
} trial;

/* Whole 256ths, which the crowd stores exactly; often paused or reversed. */
static float random_speed(trial *run) {
    return random_below(&run->random, 5) ? (float)((int)random_below(&run->random, 1024) - 384) / 256 : 0;
}

static void spawn(trial *run, model_instance *self) {
    horde_spawn_desc desc = {.play = random_play(&run->random), .user = (uint64_t)(self - run->instances)};
    desc.play.fade = 0;
    desc.play.in_step = false;
    memset(self, 0, sizeof *self);
    self->now.speed = 1;
    self->id = spawn_one(run->crowd, desc);
    model_play(&run->world, self, &desc.play);
}

static void poll(trial *run) {
    horde_event events[7];
    for (size_t count = 7; count == 7;) {
        assert_ok(horde_crowd_poll(run->crowd, events, 7, &count, &error));
        for (size_t i = 0; i < count; i++) {
            model_instance *self = &run->instances[events[i].user];
            assert_int_equal(events[i].id, self->id);
            require(self->events_seen < self->event_count);
            const char *expected = self->events[self->events_seen++];
            assert_string_equal(events[i].marker ? events[i].marker : "end", expected ? expected : "end");
        }
    }
    for (model_instance *self = run->instances; self < run->instances + COUNT; self++) {
        assert_int_equal(self->events_seen, self->event_count);
        self->events_seen = self->event_count = 0;
    }
}

static void compare(trial *run, const model_instance *self) {
    horde_instance actual = instance_of(run->crowd, self->id);
    assert_int_equal(actual.clip, self->now.clip);
    assert_int_equal(actual.ended, self->ended);
    assert_near(actual.time, self->now.time, 1e-5);
    float tip[16], expected[3];
    assert_ok(horde_crowd_socket(run->crowd, self->id, 0, tip, &error));
    puppet_move(model_pose(self), (const float[]){0, 2, 0}, expected);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(tip[12 + axis], expected[axis], 4e-3);
    }
}

static void advance_all(trial *run, double seconds) {
    for (model_instance *self = run->instances; self < run->instances + COUNT; self++) {
        model_advance(&run->world, self, seconds);
    }
}

static void set_clip_time(trial *run, uint32_t clip) {
    double duration = model_duration(&run->world, clip), before = 0;
    double after = random_between(&run->random, 0, 1) * duration;
    assert_ok(horde_crowd_get_clip_clock(run->crowd, clip, &before, NULL, &error));
    assert_ok(horde_crowd_set_clip_time(run->crowd, clip, after, &error));
    for (model_instance *self = run->instances; duration > 0 && self < run->instances + COUNT; self++) {
        model_shift(&run->world, self, clip, remainder(after - before, duration));
    }
}

static void change_a_clock(trial *run) {
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    model_world *world = &run->world;
    uint32_t clip = random_below(&run->random, PUPPET_CLIP_COUNT), kind = random_below(&run->random, 4);
    float speed = random_speed(run);
    if (kind == 0) {
        assert_ok(horde_crowd_set_speed(run->crowd, speed, &error));
        world->speed = speed;
        world->sign = speed == 0 ? world->sign : speed > 0 ? 1 : -1;
    } else if (kind == 1) {
        assert_ok(horde_crowd_set_clip_speed(run->crowd, clip, speed, &error));
        world->clip_speeds[clip] = speed;
        world->clip_signs[clip] = speed == 0 ? world->clip_signs[clip] : speed > 0 ? 1 : -1;
    } else if (kind == 2) {
        set_clip_time(run, clip);
    } else if (world->marker_count < MODEL_MAX_MARKERS && clip != PUPPET_STILL) {
        model_marker marker = {clip, random_between(&run->random, 0, 1) * model_duration(world, clip),
                               names[world->marker_count % 5]};
        assert_ok(horde_crowd_add_marker(run->crowd, clip, marker.time, marker.name, &error));
        world->markers[world->marker_count++] = marker;
    }
    advance_all(run, 0);
}

static void call_at_random(trial *run) {
    model_instance *self = &run->instances[random_below(&run->random, COUNT)];
    uint32_t kind = random_below(&run->random, 100);
    if (kind < 35) {
        double seconds = random_between(&run->random, 0, kind < 3 ? 3 : 0.15F);
        advance_by(run->crowd, seconds);
        advance_all(run, seconds);
    } else if (kind < 65) {
        horde_play_desc play = random_play(&run->random);
        play.in_step = play.in_step && self->now.time < model_duration(&run->world, self->now.clip);
        play_one(run->crowd, self->id, play);
        model_play(&run->world, self, &play);
    } else if (kind < 72) {
        float speed = random_speed(run);
        set_one(run->crowd, self->id, HORDE_SPEED, &speed);
        model_set_speed(&run->world, self, speed);
    } else if (kind < 76) {
        self->velocity = random_speed(run);
        set_one(run->crowd, self->id, HORDE_VELOCITY, (float[3]){(float)self->velocity});
    } else if (kind < 84) {
        change_a_clock(run);
    } else if (kind < 86) {
        poll(run);
        assert_ok(horde_crowd_remove(run->crowd, self->id, &error));
        spawn(run, self);
    } else if (kind < 92) {
        poll(run);
    } else {
        /* Only now and then, so that the crowd's work is left to pile up in between. */
        for (int i = 0; i < COUNT; i++) {
            compare(run, &run->instances[i]);
        }
    }
}

static void the_crowd_plays_as_the_model_does(void **state) {
    (void)state;
    static trial run;
    horde_asset *asset = puppet_asset(NULL);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        run.random = (test_random){seed << 32};
        run.world = model_create(asset);
        assert_made(run.crowd = horde_crowd_create(asset, NULL, &error));
        for (int i = 0; i < COUNT; i++) {
            spawn(&run, &run.instances[i]);
        }
        for (int call = 0; call < CALLS; call++) {
            call_at_random(&run);
            assert_valid(horde_crowd_validate(run.crowd));
        }
        poll(&run);
        horde_crowd_destroy(run.crowd);
    }
    horde_asset_destroy(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_crowd_plays_as_the_model_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
