/* Attached instances' vertices, captured by transform feedback, against the CPU's. */
#include "gl/canvas.h"
#include "playback/playback.h"
#include "support/family.h"

enum {
    MOST_VERTICES = 256
};

typedef struct captured {
    float position[3], normal[3], previous[3];
} captured;

typedef struct probe {
    family members;
    fixture scenes[FAMILY_CROWDS];
    GLuint programs[2]; /* by store */
    captured vertices[MOST_VERTICES];
} probe;

static const char probe_source[] = "uniform highp uint instance;\n"
                                   "out highp vec3 position, normal, previous;\n"
                                   "void main() {\n"
                                   "    horde_pose pose = horde_pose_vertex(instance, uint(gl_VertexID));\n"
                                   "    position = pose.position; normal = normalize(pose.normal);\n"
                                   "    previous = horde_previous_position(instance, uint(gl_VertexID));\n"
                                   "    gl_Position = vec4(0.0);\n"
                                   "}\n";

static int probe_open(void **state) {
    probe *self = calloc(1, sizeof *self);
    require(self && canvas_open(state) == 0);
    *state = self;
    family_open(&self->members, 7);
    for (int bones = 0; bones < 2; bones++) {
        const char *sources[] = {"precision mediump float;\nprecision mediump int;\n",
                                 bones ? "#define HORDE_BONES\n" : "", horde_gl_source("horde_pose.glsl"), probe_source,
                                 NULL};
        self->programs[bones] = link_program(sources, NULL, (const char *[]){"position", "normal", "previous", NULL});
    }
    for (int crowd = 0; crowd < FAMILY_CROWDS; crowd++) {
        fixture *scene = &self->scenes[crowd];
        scene->crowd = self->members.crowds[crowd];
        assert_made(scene->view = horde_view_create(scene->crowd, &error));
        assert_made(scene->gl = horde_gl_create(scene->crowd, NULL, &error));
    }
    return 0;
}

static int probe_close(void **state) {
    probe *self = *state;
    for (int crowd = 0; crowd < FAMILY_CROWDS; crowd++) {
        horde_gl_destroy(self->scenes[crowd].gl);
        horde_view_destroy(self->scenes[crowd].view);
    }
    family_close(&self->members);
    free(self);
    return canvas_close(state);
}

/* Returns the number of vertices. */
static uint32_t capture(probe *self, int member) {
    const fixture *scene = &self->scenes[member % FAMILY_CROWDS];
    const horde_asset_info *info = horde_asset_get_info(horde_crowd_get_info(scene->crowd)->asset);
    GLuint program = self->programs[info->store == HORDE_STORE_BONES];
    horde_camera camera = front_camera(4);
    memset(camera.origin, 0, sizeof camera.origin);
    require(info->animated_vertex_count <= MOST_VERTICES);
    glUseProgram(program);
    assert_ok(horde_gl_bind_pose(scene->gl, fixture_cull(scene, &camera), program, &error));
    glUniform1ui(glGetUniformLocation(program, "instance"), horde_id_slot(self->members.members[member].id));
    capture_points(info->animated_vertex_count, sizeof(captured), self->vertices);
    return info->animated_vertex_count;
}

static void pose(const probe *self, int member, float *posed) {
    assert_ok(
        horde_crowd_pose(self->scenes[member % FAMILY_CROWDS].crowd, self->members.members[member].id, posed, &error));
}

/* A normal that goes with a matrix keeps its products with the axes in proportion, whatever the shear. */
static void check_normals(probe *self, int member) {
    const family_member *own = &self->members.members[member];
    horde_crowd *twins = self->members.twins[member % FAMILY_CROWDS];
    const horde_asset *asset = horde_crowd_get_info(twins)->asset;
    horde_instance playing = instance_of(twins, own->twin);
    float normals[MOST_VERTICES][3], aim[2];
    assert_ok(horde_crowd_get(twins, own->twin, HORDE_AIM, aim, &error));
    bool plain = playing.fade == 1 && !playing.mask && aim[0] == 0 && aim[1] == 0;
    horde_affine matrix = family_matrix(&self->members, member);
    assert_ok(horde_asset_pose(asset, playing.clip, playing.time, NULL, normals[0], &error));
    for (uint32_t i = 0; plain && i < asset->info.animated_vertex_count; i++) {
        float products[3];
        for (int axis = 0; axis < 3; axis++) {
            products[axis] = horde_dot(self->vertices[i].normal,
                                       (float[]){matrix.rows[0][axis], matrix.rows[1][axis], matrix.rows[2][axis]});
        }
        assert_near(horde_dot(products, normals[i]) / horde_length(products), 1, 1e-4);
    }
}

static void vertices_agree_through_random_calls(void **state) {
    probe *self = *state;
    int checked[HORDE_MAX_ATTACHMENT_DEPTH + 1] = {0};
    for (int round = 0; round < 400; round++) {
        for (uint32_t steps = 1 + random_below(&self->members.random, 8); steps > 0; steps--) {
            family_step(&self->members);
        }
        for (int turn = 0; turn < 5; turn++) {
            int member = (int)random_below(&self->members.random, FAMILY_MEMBERS);
            float posed[3 * MOST_VERTICES];
            uint32_t count = capture(self, member);
            pose(self, member, posed);
            for (uint32_t i = 0; i < 3 * count; i++) {
                assert_near(self->vertices[i / 3].position[i % 3], posed[i], 2e-4);
            }
            check_normals(self, member);
            checked[family_depth(&self->members, member)]++;
        }
    }
    assert_true(checked[HORDE_MAX_ATTACHMENT_DEPTH] > 20);
}

static void previous_positions_are_last_frames_through_random_calls(void **state) {
    probe *self = *state;
    static struct {
        horde_id id;
        uint32_t asset_version;
        captured vertices[MOST_VERTICES];
    } last[FAMILY_MEMBERS];
    int checked = 0;
    for (int round = 0; round < 60; round++) {
        for (int step = 0; step < 8; step++) {
            family_step(&self->members);
        }
        for (int crowd = 0; crowd < FAMILY_CROWDS; crowd++) {
            advance_by(self->scenes[crowd].crowd, 0.05 * crowd);
            advance_by(self->members.twins[crowd], 0.05 * crowd);
        }
        for (int member = 0; member < FAMILY_MEMBERS; member++) {
            horde_id id = self->members.members[member].id;
            uint32_t version = horde_crowd_get_info(self->scenes[member % FAMILY_CROWDS].crowd)->asset_version;
            bool was_there = last[member].id == id && last[member].asset_version == version;
            for (uint32_t i = 0, count = capture(self, member); was_there && i < 3 * count; i++) {
                assert_near(self->vertices[i / 3].previous[i % 3], last[member].vertices[i / 3].position[i % 3], 1e-4);
            }
            checked += was_there;
            last[member].id = id;
            last[member].asset_version = version;
            memcpy(last[member].vertices, self->vertices, sizeof last[member].vertices);
        }
    }
    assert_true(checked > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_agree_through_random_calls),
        cmocka_unit_test(previous_positions_are_last_frames_through_random_calls),
    };
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
