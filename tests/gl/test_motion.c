/* Motion vectors lead back to where each surface was in the last frame, whatever changed in between. */
#include "gl/frame.h"

enum {
    COUNT = 40,
    SIDE = 64
};

static void change_something(horde_crowd *crowd, horde_id id, test_random *random) {
    horde_spawn_desc other = random_spawn(random, 5);
    switch (random_below(random, 8)) {
    case 0:
        set_one(crowd, id, HORDE_TRANSFORM, other.transform.position);
        break;
    case 1:
        set_one(crowd, id, HORDE_YAW, &other.yaw);
        break;
    case 2:
        set_one(crowd, id, HORDE_VELOCITY, other.velocity);
        break;
    case 3:
        play_one(crowd, id, other.play);
        break;
    default:
        break;
    }
}

/* Vertex 35 is at the top of the column, which moves most. */
static GLuint capture_program(horde_store store) {
    static const char body[] = "out vec3 now, before;\n"
                               "void main() {\n"
                               "    gl_Position = vec4(0);\n"
                               "    now = horde_pose_vertex(uint(gl_VertexID), 35u).position;\n"
                               "    before = horde_previous_position(uint(gl_VertexID), 35u);\n"
                               "}";
    const char *bones = store == HORDE_STORE_BONES ? "#define HORDE_BONES\n" : "";
    return link_program((const char *[]){bones, horde_gl_source("horde_pose.glsl"), body, NULL},
                        (const char *[]){"void main() {}", NULL}, (const char *[]){"now", "before", NULL});
}

static void a_hosts_shader_gets_last_frames_position(void **state) {
    (void)state;
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        fixture scene = fixture_create(&(puppet_desc){.store = store}, NULL);
        add_puppets(&scene, COUNT, 5, 1);
        GLuint program = capture_program(store);
        test_random random = {2};
        float last[COUNT][2][3], points[COUNT][2][3];
        for (uint32_t step = 0; step < 60; step++) {
            /* Changes come on both sides of the advance, and the GPU's tables are outgrown on the way. */
            for (uint32_t slot = 0; slot < 2 * COUNT; slot++) {
                change_something(scene.crowd, horde_crowd_get_id(scene.crowd, slot % COUNT), &random);
                if (step >= 25 && slot % 7 == 0) {
                    steer_at_random(scene.crowd, horde_crowd_get_id(scene.crowd, slot % COUNT), &random, 5);
                }
                advance_by(scene.crowd, slot == COUNT ? 0.07 : 0);
            }
            assert_ok(horde_crowd_spawn_many(scene.crowd, NULL, step % 20 == 10 ? 900 : 0, 0, NULL, &error));
            assert_ok(horde_crowd_set_clip_time(scene.crowd, step % 2, 0.3, &error));
            uint32_t reborn = step % COUNT;
            assert_ok(horde_crowd_remove(scene.crowd, horde_crowd_get_id(scene.crowd, reborn), &error));
            spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {7}, .play.clip = PUPPET_STILL});
            horde_camera camera = front_camera(9);
            assert_ok(horde_gl_bind_pose(scene.gl, fixture_cull(&scene, &camera), program, &error));
            capture_points(COUNT, sizeof *points, points);
            for (uint32_t at = 0; step > 0 && at < 3 * COUNT; at++) {
                const float *expected = (at / 3 == reborn ? points : last)[at / 3][0];
                assert_near(points[at / 3][1][at % 3], expected[at % 3], 1e-5);
            }
            memcpy(last, points, sizeof last);
        }
        glDeleteProgram(program);
        fixture_destroy(&scene);
    }
}

/* The last frame then has no stream for them at all. */
static void a_crowds_first_aim_and_first_attachment_move_from_where_it_was(void **state) {
    (void)state;
    fixture scene = fixture_create(&(puppet_desc){.mask_count = 1}, NULL);
    horde_id child = spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    horde_id parent = spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {3}});
    GLuint program = capture_program(HORDE_STORE_VERTICES);
    float last[3] = {0}, points[2][3];
    for (int step = 0; step < 3; step++) {
        if (step == 1) {
            set_one(scene.crowd, child, HORDE_AIM, (float[]){1, 1});
        } else if (step == 2) {
            assert_ok(horde_crowd_attach(scene.crowd, parent, 0, scene.crowd, child, &error));
        }
        advance_by(scene.crowd, 0.1);
        horde_camera camera = front_camera(9);
        assert_ok(horde_gl_bind_pose(scene.gl, fixture_cull(&scene, &camera), program, &error));
        capture_points(1, sizeof points, points);
        for (int axis = 0; step > 0 && axis < 3; axis++) {
            assert_near(points[1][axis], last[axis], 1e-5);
        }
        memcpy(last, points[0], sizeof last);
    }
    glDeleteProgram(program);
    fixture_destroy(&scene);
}

/* Draws, and gives the motion of the pixel in the middle. */
static void motion_at_centre(const fixture *scene, horde_camera camera, const horde_camera *previous, float motion[4]) {
    horde_target target;
    assert_ok(horde_target_create(&target, SIDE, SIDE, &error));
    GLuint vectors;
    glGenRenderbuffers(1, &vectors);
    glBindRenderbuffer(GL_RENDERBUFFER, vectors);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RG32F, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, vectors);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const horde_draw_list *list = fixture_cull(scene, &camera);
    assert_ok(horde_gl_draw(scene->gl, list, &(horde_gl_pass){.previous_camera = previous}, &error));
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    glReadPixels(SIDE / 2, SIDE / 2, 1, 1, GL_RGBA, GL_FLOAT, motion);
    glDeleteRenderbuffers(1, &vectors);
    horde_target_destroy(&target);
}

static void assert_motion(const fixture *scene, horde_camera camera, const horde_camera *previous, float x, float y) {
    for (camera.path = HORDE_PATH_RASTER; camera.path <= HORDE_PATH_COMPUTE; camera.path++) {
        float motion[4];
        motion_at_centre(scene, camera, previous, motion);
        assert_near(motion[0], x, 5e-4);
        assert_near(motion[1], y, 5e-4);
    }
}

static void the_built_in_shaders_write_them_for_meshes_and_sprites(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, &(horde_gl_desc){.motion_vectors = true});
    fixture_add_sprites(&scene, 24);
    for (int sprite = 0; sprite < 2; sprite++) {
        horde_camera camera = front_camera(10);
        camera.full_detail = !sprite;
        camera.height = 8;
        horde_id id =
            spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {-2, 1}, .play.clip = PUPPET_STILL});
        assert_int_equal(fixture_cull(&scene, &camera)->batches->level > 2, sprite);
        assert_motion(&scene, camera, NULL, 0, 0);
        set_one(scene.crowd, id, HORDE_POSITION, (float[3]){0});
        advance_by(scene.crowd, 0.1);
        assert_motion(&scene, camera, NULL, 0.2F, -0.1F);
        advance_by(scene.crowd, 0);
        horde_camera before = camera;
        before.origin[0] += 3;
        assert_motion(&scene, camera, &before, 0.3F, 0);
        if (!sprite) {
            /* A cut to a clip that stands 1 further along X. */
            play_one(scene.crowd, id, (horde_play_desc){.clip = PUPPET_JUMP, .phase = 0.6F});
            advance_by(scene.crowd, 0.01);
            camera.origin[0] += 1;
            assert_motion(&scene, camera, NULL, 0.1F, 0);
        }
        assert_ok(horde_crowd_remove(scene.crowd, id, &error));
        advance_by(scene.crowd, 0.1);
    }
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_shader_gets_last_frames_position),
        cmocka_unit_test(a_crowds_first_aim_and_first_attachment_move_from_where_it_was),
        cmocka_unit_test(the_built_in_shaders_write_them_for_meshes_and_sprites),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
