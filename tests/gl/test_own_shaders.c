/* Shaders that a host writes around Horde's GLSL. */
#include "gl/canvas.h"

static const char high_precision[] = "precision highp float;\nprecision highp int;\n";

/* Draws a mesh as a point for each vertex, and sprites as they are meant to be. */
static const char vertex_source[] =
    "layout(location = 0) in highp uint entry;\n"
    "uniform highp mat4 to_clip;\n"
    "uniform int kind; // 0 for a mesh, 1 for a sprite, and 2 for a group\n"
    "centroid out highp vec3 texel;\n"
    "flat out highp uvec4 style;\n"
    "void main() {\n"
    "    highp vec3 position;\n"
    "    texel = vec3(-1.0);\n"
    "    if (kind == 0) {\n"
    "        position = horde_pose_vertex(entry, uint(gl_VertexID)).position;\n"
    "    } else {\n"
    "        highp int vertex = gl_VertexID / 6 * 4 + int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];\n"
    "        horde_sprite sprite = horde_sprite_vertex(entry, kind == 2, uint(vertex));\n"
    "        position = sprite.position; texel = sprite.texel; style = sprite.style;\n"
    "    }\n"
    "    gl_Position = to_clip * vec4(position, 1.0);\n"
    "    gl_PointSize = 1.0;\n"
    "}\n";
static const char fragment_source[] = "centroid in highp vec3 texel;\n"
                                      "flat in highp uvec4 style;\n"
                                      "out highp vec4 color;\n"
                                      "void main() {\n"
                                      "    color = vec4(1.0);\n"
                                      "    if (texel.x < 0.0) return;\n"
                                      "    if (!horde_sprite_covers(texel)) discard;\n"
                                      "    horde_sprite_surface sprite = horde_sprite_fragment(texel, style);\n"
                                      "    color.rgb = sprite.color * (0.6 + 0.4 * sprite.normal.z);\n"
                                      "}\n";

/* As a host did before there was a render layer: a texture for each table, and the list's eight rows of constants. */
static void bind_nine_tables(const horde_draw_list *list, GLuint program, const GLuint *textures) {
    static const char *const names[] = {"horde_instances", "horde_fades",        "horde_clocks",
                                        "horde_groups",    "horde_timeline",     "horde_frames",
                                        "horde_skin",      "horde_sprite_tiles", "horde_sprite_texels"};
    static const GLenum formats[] = {[1] = GL_RED_INTEGER, [2] = GL_RG_INTEGER, [4] = GL_RGBA_INTEGER};
    static const GLint sized_formats[] = {[1] = GL_R32UI, [2] = GL_RG32UI, [4] = GL_RGBA32UI};
    for (GLuint kind = 0; kind < HORDE_TABLE_COUNT; kind++) {
        horde_table table = horde_crowd_get_table(list->crowd, (horde_table_kind)kind);
        GLsizei rows = (GLsizei)table.count / HORDE_TABLE_SIDE + 1;
        uint32_t *padded = calloc((size_t)rows * HORDE_TABLE_SIDE, table.texel_words * sizeof *padded);
        require(padded && rows <= HORDE_TABLE_SIDE);
        if (table.count) {
            memcpy(padded, table.texels, (size_t)table.count * table.texel_words * sizeof *padded);
        }
        glActiveTexture(GL_TEXTURE0 + kind);
        glBindTexture(GL_TEXTURE_2D_ARRAY, textures[kind]);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, sized_formats[table.texel_words], HORDE_TABLE_SIDE, rows, 1, 0,
                     formats[table.texel_words], GL_UNSIGNED_INT, padded);
        glUniform1i(glGetUniformLocation(program, names[kind]), (GLint)kind);
        free(padded);
    }
    glUniform4uiv(glGetUniformLocation(program, "horde_constants"), HORDE_CONSTANT_ROWS, list->constants[0]);
}

static horde_picture own_picture(const fixture *scene, const horde_camera *camera, const char *precision, bool nine) {
    const horde_asset_info *info = horde_asset_get_info(scene->asset);
    const char *pose = horde_gl_source("horde_pose.glsl"), *sprite = horde_gl_source("horde_sprite.glsl");
    const char *bones = info->store == HORDE_STORE_BONES ? "#define HORDE_BONES\n" : "";
    GLuint program =
        link_program((const char *[]){precision, bones, "#define HORDE_VERTEX\n", pose, sprite, vertex_source, NULL},
                     (const char *[]){precision, "#define HORDE_FRAGMENT\n", sprite, fragment_source, NULL}, NULL);
    const horde_draw_list *list = fixture_cull(scene, camera);
    GLuint textures[HORDE_TABLE_COUNT], vertex_array, entries;
    glGenTextures(HORDE_TABLE_COUNT, textures);
    if (nine) {
        bind_nine_tables(list, program, textures);
    } else {
        assert_ok(horde_gl_bind_pose(scene->gl, list, program, &error));
    }
    float to_clip[16];
    horde_camera_matrix(camera, to_clip);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &entries);
    glBindBuffer(GL_ARRAY_BUFFER, entries);
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL);
    glVertexAttribDivisor(0, 1);
    canvas_clear();
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        int kind = batch->level == HORDE_LEVEL_SPRITE ? 1 : batch->level == HORDE_LEVEL_SPRITE_GROUPS ? 2 : 0;
        const GLsizei counts[] = {(GLsizei)info->animated_vertex_count, 6, 6 * HORDE_GROUP_SIZE};
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof(uint32_t)), list->entries + batch->first,
                     GL_STREAM_DRAW);
        glUniform1i(glGetUniformLocation(program, "kind"), kind);
        glDrawArraysInstanced(kind ? GL_TRIANGLES : GL_POINTS, 0, counts[kind], (GLsizei)batch->count);
    }
    glDeleteBuffers(1, &entries);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteTextures(HORDE_TABLE_COUNT, textures);
    glDeleteProgram(program);
    return canvas_read();
}

static void assert_same_picture(const char *precision, bool nine) {
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        horde_camera camera;
        fixture scene = varied_fixture(store, &camera);
        horde_picture truth = own_picture(&scene, &camera, high_precision, false);
        assert_true(covered_pixels(&truth) > 1500);
        assert_int_equal(changed_pixels(&truth, own_picture(&scene, &camera, precision, nine)), 0);
        horde_picture_destroy(&truth);
        fixture_destroy(&scene);
    }
}

static void the_default_precision_may_be_low_or_unstated(void **state) {
    (void)state;
    assert_same_picture("precision mediump float;\nprecision mediump int;\n", false);
    assert_same_picture("precision highp float;\n", false);
}

static void the_nine_tables_may_be_bound_by_name(void **state) {
    (void)state;
    assert_same_picture(high_precision, true);
}

/* Captures a uvec4 expression of `row`, for each of the crowd's rows. */
static void evaluate(const fixture *scene, const horde_draw_list *list, const char *expression, void *results) {
    const char *sources[] = {"precision mediump float;\nprecision mediump int;\n",
                             horde_gl_source("horde_cull.glsl"),
                             "flat out highp uvec4 result;\n",
                             "void main() { highp uint row = uint(gl_VertexID); gl_Position = vec4(0.0); result = ",
                             expression,
                             "; }",
                             NULL};
    GLuint program = link_program(sources, NULL, (const char *[]){"result", NULL});
    assert_ok(horde_gl_bind_pose(scene->gl, list, program, &error));
    capture_points(VARIED_COUNT, sizeof(uint32_t[4]), results);
    glDeleteProgram(program);
}

static void custom_data_reaches_the_shader(void **state) {
    (void)state;
    static float expected[VARIED_COUNT][4], found[VARIED_COUNT][4];
    horde_camera camera;
    fixture scene = varied_fixture(HORDE_STORE_VERTICES, &camera);
    /* Before any is set, then for a few, and then for many, which are uploaded in another way. */
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t row = 0; round && row < VARIED_COUNT; row += round == 1 ? 333 : 7) {
            memcpy(expected[row], (float[]){(float)row, (float)round, -0.1F, 1e9F}, sizeof *expected);
            set_one(scene.crowd, horde_crowd_get_id(scene.crowd, row), HORDE_CUSTOM, expected[row]);
        }
        evaluate(&scene, fixture_cull(&scene, &camera), "floatBitsToUint(horde_instance_custom(row))", found);
        assert_memory_equal(found, expected, sizeof found);
    }
    fixture_destroy(&scene);
}

static void assert_culls_as_the_view(const fixture *scene, horde_camera camera) {
    const uint32_t culled = 0xFFFFFFFD;
    static uint32_t listed[VARIED_COUNT], found[VARIED_COUNT][4];
    horde_view *view;
    assert_made(view = horde_view_create(scene->crowd, &error));
    camera.ungrouped = true;
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(view, &camera, &error));
    evaluate(scene, list, "uvec4(horde_cull_instance(row, 0u), horde_cull_instance(row, HORDE_LEVEL_SPRITE), 0u, 0u)",
             found);
    for (uint32_t row = 0; row < VARIED_COUNT; row++) {
        listed[row] = culled;
    }
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        for (uint32_t entry = batch->first; entry < batch->first + batch->count; entry++) {
            listed[list->entries[entry]] = batch->level;
        }
    }
    int out_of_view = 0, held = 0;
    for (uint32_t row = 0; row < VARIED_COUNT; row++) {
        /* The view lists a cell of sprites whole, though part of it is outside. */
        assert_true(found[row][0] == listed[row] || (found[row][0] == culled && listed[row] == HORDE_LEVEL_SPRITE));
        assert_true(found[row][1] >= found[row][0]);
        out_of_view += found[row][0] == culled && horde_crowd_get_id(scene->crowd, row);
        held += found[row][1] != found[row][0];
    }
    assert_in_range(out_of_view, !camera.full_detail, camera.full_detail ? 0 : VARIED_COUNT / 2);
    assert_in_range(held, !camera.full_detail, VARIED_COUNT / 5);
    horde_view_destroy(view);
}

static void the_shader_culls_and_chooses_levels_as_a_view_does(void **state) {
    (void)state;
    horde_camera camera;
    fixture scene = varied_fixture(HORDE_STORE_VERTICES, &camera);
    for (uint32_t row = 0; row < VARIED_COUNT; row += 9) {
        assert_ok(horde_crowd_remove(scene.crowd, horde_crowd_get_id(scene.crowd, row), &error));
    }
    assert_culls_as_the_view(&scene, camera);
    camera.height = 700;
    assert_culls_as_the_view(&scene, camera);
    camera.shadow = true;
    assert_culls_as_the_view(&scene, camera);
    camera.full_detail = true;
    assert_culls_as_the_view(&scene, camera);
    horde_viewpoint overhead = {.eye = {0, 50, 0}, .target = {0, 0, -15}, .span = 40};
    assert_culls_as_the_view(&scene, horde_viewpoint_camera(&overhead, 240, 240));
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_precision_may_be_low_or_unstated),
        cmocka_unit_test(the_nine_tables_may_be_bound_by_name),
        cmocka_unit_test(custom_data_reaches_the_shader),
        cmocka_unit_test(the_shader_culls_and_chooses_levels_as_a_view_does),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
