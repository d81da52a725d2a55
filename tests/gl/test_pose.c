/* The shaders' vertices, captured by transform feedback, against the CPU's. */
#include "gl/canvas.h"
#include "support/mask_play.h"

typedef struct captured {
    float position[3], normal[3], tint[3], previous[3];
} captured;

typedef struct probe {
    fixture scene;
    GLuint program;
    uint32_t vertex_count;
    captured *vertices;
    float *posed;
} probe;

/* With low default precisions, as hosts on phones have. They must not reach Horde's arithmetic. */
static const char low_precision[] = "precision mediump float;\nprecision mediump int;\n";
static const char probe_source[] = "uniform highp uint instance;\n"
                                   "out highp vec3 position, normal, tint, previous;\n"
                                   "void main() {\n"
                                   "    horde_pose pose = horde_pose_vertex(instance, uint(gl_VertexID));\n"
                                   "    position = pose.position; normal = normalize(pose.normal); tint = pose.tint;\n"
                                   "    previous = horde_previous_position(instance, uint(gl_VertexID));\n"
                                   "    gl_Position = vec4(0.0);\n"
                                   "}\n";

static probe probe_create(const puppet_desc *model) {
    const char *sources[] = {low_precision, model->store == HORDE_STORE_BONES ? "#define HORDE_BONES\n" : "",
                             horde_gl_source("horde_pose.glsl"), probe_source, NULL};
    probe self = {.scene = fixture_create(model, NULL)};
    self.program = link_program(sources, NULL, (const char *[]){"position", "normal", "tint", "previous", NULL});
    self.vertex_count = horde_asset_get_info(self.scene.asset)->animated_vertex_count;
    self.vertices = calloc(self.vertex_count, sizeof *self.vertices);
    self.posed = calloc(self.vertex_count, sizeof(float[3]));
    require(self.vertices && self.posed);
    return self;
}

static void probe_destroy(probe *self) {
    glDeleteProgram(self->program);
    fixture_destroy(&self->scene);
    free(self->vertices);
    free(self->posed);
}

/* The tests remove nothing, so the nth instance that they spawn is the table's nth. */
static void capture(probe *self, uint32_t instance, float origin_x) {
    horde_camera camera = front_camera(4);
    memcpy(camera.origin, (float[3]){origin_x}, sizeof camera.origin);
    assert_ok(horde_gl_bind_pose(self->scene.gl, fixture_cull(&self->scene, &camera), self->program, &error));
    glUniform1ui(glGetUniformLocation(self->program, "instance"), instance);
    capture_points(self->vertex_count, sizeof(captured), self->vertices);
}

static void assert_agrees(probe *self, uint32_t instance, horde_id id) {
    float tint[3];
    capture(self, instance, 0);
    assert_ok(horde_crowd_pose(self->scene.crowd, id, self->posed, &error));
    assert_ok(horde_crowd_get(self->scene.crowd, id, HORDE_TINT, tint, &error));
    for (uint32_t i = 0; i < 3 * self->vertex_count; i++) {
        assert_near(self->vertices[i / 3].position[i % 3], self->posed[i], 1e-4 + 1e-6 * fabsf(self->posed[i]));
        assert_near(self->vertices[i / 3].tint[i % 3], tint[i % 3], 1e-5);
    }
}

static void play_at_random(horde_store store, bool masks) {
    enum {
        COUNT = 60
    };
    probe self = probe_create(&(puppet_desc){.store = store, .mask_count = masks ? 2 : 0});
    horde_crowd *crowd = self.scene.crowd;
    test_random random = {store};
    horde_id ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ids[i] = spawn_one(crowd, random_spawn(&random, 10));
    }
    for (int round = 0; round < 40; round++) {
        for (int change = 0; change < COUNT / 2; change++) {
            play_one(crowd, ids[random_below(&random, COUNT)], random_play(&random));
            if (round >= 32) {
                steer_at_random(crowd, ids[random_below(&random, COUNT)], &random, 10);
            } else if (round >= 10 && change == 0) {
                set_one(crowd, ids[round], HORDE_PLACE, (float[]){1, 2, 3, (float)round});
            }
            if (masks) {
                change_mask_at_random(crowd, ids[random_below(&random, COUNT)], &random);
            }
        }
        set_one(crowd, ids[random_below(&random, COUNT)], HORDE_SPEED, (float[]){random_between(&random, -2, 2)});
        assert_ok(horde_crowd_set_clip_speed(crowd, random_below(&random, 4), random_between(&random, -1, 2), &error));
        assert_ok(horde_crowd_set_clip_time(crowd, random_below(&random, 4), random_between(&random, 0, 1), &error));
        advance_by(crowd, round == 30 ? 30 * 86400.0 : random_between(&random, 0, 0.3F));
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_agrees(&self, i, ids[i]);
        }
    }
    probe_destroy(&self);
}

static void vertices_agree_through_random_play(void **state) {
    (void)state;
    play_at_random(HORDE_STORE_VERTICES, false);
}

static void bones_agree_through_random_play(void **state) {
    (void)state;
    play_at_random(HORDE_STORE_BONES, false);
}

static void masks_agree_through_random_play(void **state) {
    (void)state;
    play_at_random(HORDE_STORE_VERTICES, true);
    play_at_random(HORDE_STORE_BONES, true);
}

static void normals_turn_with_the_aim(void **state) {
    (void)state;
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        puppet_desc model = {.store = store, .mask_count = 1};
        puppet *rest = puppet_create(&model);
        probe self = probe_create(&model);
        horde_id id = spawn_one(self.scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
        play_one(self.scene.crowd, id, (horde_play_desc){.clip = PUPPET_WALK, .phase = 0.25F, .mask = PUPPET_UPPER});
        set_one(self.scene.crowd, id, HORDE_AIM, (float[]){(float)M_PI / 2, 0});
        capture(&self, 0, 0);
        for (uint32_t i = 0; i < self.vertex_count; i++) {
            float normal[3];
            puppet_normal((puppet_pose){.lean = 0.5}, rest->rest[i], normal);
            float turned[3] = {normal[2], normal[1], -normal[0]};
            for (int axis = 0; axis < 3 && fabsf(rest->rest[i][1] - 1) > 0.4F; axis++) {
                assert_near(self.vertices[i].normal[axis], rest->rest[i][1] > 1 ? turned[axis] : normal[axis], 0.05);
            }
        }
        probe_destroy(&self);
        puppet_destroy(rest);
    }
}

static void normals_stay_square_to_stretched_mirrored_surfaces(void **state) {
    (void)state;
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        puppet_desc model = {.store = store, .sides = 12};
        puppet *rest = puppet_create(&model);
        probe self = probe_create(&model);
        spawn_one(self.scene.crowd, (horde_spawn_desc){.transform.scale = {-3, 1, 0.5F},
                                                       .yaw = (float)M_PI / 2,
                                                       .play = {.clip = PUPPET_STILL}});
        capture(&self, 0, 0);
        for (uint32_t i = 0; i < self.vertex_count; i++) {
            float normal[3];
            puppet_normal((puppet_pose){0}, rest->rest[i], normal);
            float turned[3] = {normal[2] / 0.5F, normal[1], normal[0] / 3};
            float length = hypotf(hypotf(turned[0], turned[1]), turned[2]);
            for (int axis = 0; axis < 3; axis++) {
                assert_near(self.vertices[i].normal[axis], turned[axis] / length, 0.05);
            }
        }
        probe_destroy(&self);
        puppet_destroy(rest);
    }
}

static void previous_positions_are_last_frames(void **state) {
    (void)state;
    probe self = probe_create(&(puppet_desc){0});
    horde_crowd *crowd = self.scene.crowd;
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.velocity = {1, 0, 2}, .play.speed = 1.5F});
    for (int frame = 0; frame < 40; frame++) {
        if (frame == 10) {
            set_one(crowd, id, HORDE_TURN_RATE, (float[]){3});
        }
        if (frame == 20) {
            play_one(crowd, id, (horde_play_desc){.clip = PUPPET_DIE, .fade = 2});
        }
        assert_ok(horde_crowd_pose(crowd, id, self.posed, &error));
        advance_by(crowd, 0.05);
        capture(&self, 0, 0);
        for (uint32_t i = 0; i < 3 * self.vertex_count; i++) {
            assert_near(self.vertices[i / 3].previous[i % 3], self.posed[i], 3e-4);
        }
    }
    probe_destroy(&self);
}

/* A float at 10 km steps by a millimetre, which is ten of these steps. */
static void walking_ten_kilometres_out_is_smooth(void **state) {
    (void)state;
    probe self = probe_create(&(puppet_desc){0});
    spawn_one(self.scene.crowd,
              (horde_spawn_desc){.transform.position = {10000}, .velocity = {0.006F}, .play = {.clip = PUPPET_STILL}});
    capture(&self, 0, 9998);
    for (int frame = 0; frame < 30; frame++) {
        float before = self.vertices[0].position[0];
        advance_by(self.scene.crowd, 1 / 60.0);
        capture(&self, 0, 9998);
        assert_near(self.vertices[0].position[0] - before, 1e-4, 1e-6);
    }
    probe_destroy(&self);
}

static void tables_wrap_across_rows_and_layers(void **state) {
    (void)state;
    /* More frame texels than one layer holds, and more clocks than one row. */
    probe self = probe_create(&(puppet_desc){.sides = 32, .segments = 48, .clip_count = 1200});
    horde_crowd *crowd = self.scene.crowd;
    assert_true(horde_crowd_get_table(crowd, HORDE_TABLE_FRAMES).count > HORDE_TABLE_SIDE * HORDE_TABLE_SIDE);
    uint32_t filler = HORDE_TABLE_SIDE * HORDE_TABLE_SIDE / 4 - 100;
    horde_id ids[200];
    assert_ok(horde_crowd_spawn_many(crowd, NULL, filler, 0, NULL, &error));
    capture(&self, 0, 0);
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 200, 0, ids, &error));
    capture(&self, 0, 0);
    for (uint32_t i = 0; i < 200; i += 3) {
        play_one(crowd, ids[i], (horde_play_desc){.clip = 1199 - i * 5, .phase = 0.3F, .fade = 0.2F});
    }
    advance_by(crowd, 0.1);
    for (uint32_t i = 0; i < 200; i++) {
        assert_agrees(&self, filler + i, ids[i]);
    }
    probe_destroy(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_agree_through_random_play),
        cmocka_unit_test(bones_agree_through_random_play),
        cmocka_unit_test(masks_agree_through_random_play),
        cmocka_unit_test(normals_turn_with_the_aim),
        cmocka_unit_test(normals_stay_square_to_stretched_mirrored_surfaces),
        cmocka_unit_test(previous_positions_are_last_frames),
        cmocka_unit_test(walking_ten_kilometres_out_is_smooth),
        cmocka_unit_test(tables_wrap_across_rows_and_layers),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
