/* check-raylib FILE.horde PICTURE.png: holds the raylib example's picture against its scene, drawn without raylib. */
#include "gl/canvas.h"

#include <stb_image.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    TEXT_ROWS = 40
};

static const char *asset_path, *picture_path;

static fixture example_crowd(void) {
    horde_asset *asset;
    assert_made(asset = horde_asset_load(asset_path, NULL, &error));
    fixture scene = fixture_of(asset, NULL);
    float scale = 1.8F / horde_asset_get_info(asset)->size;
    for (int i = 0; i < 15 * 15; i++) {
        int column = i % 15, row = i / 15;
        horde_transform place = {.position = {(float)column - 7, 0, (float)row - 7}, .scale = {scale, scale, scale}};
        horde_play_desc play = {.clip = horde_asset_find_clip(asset, "walk"), .phase = 0.37F * (float)i};
        spawn_one(scene.crowd, (horde_spawn_desc){.transform = place, .play = play});
    }
    advance_by(scene.crowd, 3 * 0.125);
    return scene;
}

static void draw_box(const horde_camera *camera, const float middle[3], const float size[3], const float color[3]) {
    static const char *const vertex[] = {"uniform mat4 to_clip; uniform vec3 middle, size;\n"
                                         "void main() { // a cube as one strip\n"
                                         "    vec3 corner = vec3(ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID & 1);\n"
                                         "    gl_Position = to_clip * vec4(middle + (corner - 0.5) * size, 1.0);\n"
                                         "}\n",
                                         NULL};
    static const char *const fragment[] = {
        "uniform vec3 color; out vec4 result; void main() { result = vec4(color / 255.0, 1.0); }", NULL};
    GLuint program = link_program(vertex, fragment, NULL), vertex_array;
    float to_clip[16];
    horde_camera_matrix(camera, to_clip);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip);
    const float *origin = camera->origin;
    glUniform3f(glGetUniformLocation(program, "middle"), middle[0] - origin[0], middle[1] - origin[1],
                middle[2] - origin[2]);
    glUniform3fv(glGetUniformLocation(program, "size"), 1, size);
    glUniform3fv(glGetUniformLocation(program, "color"), 1, color);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 14);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteProgram(program);
}

/* Counts the pixels below the text that differ from the example's. */
static int draw_and_compare(const fixture *scene, const uint8_t *example, bool shares_depth) {
    horde_target target;
    assert_ok(horde_target_create(&target, WIDTH, HEIGHT, &error));
    horde_viewpoint viewpoint = {
        .eye = {6, 5, 13}, .target = {0, 1, 0}, .field_of_view = 45, .near = 0.05F, .far = 4000};
    horde_camera camera = horde_viewpoint_camera(&viewpoint, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glClearColor(102 / 255.0F, 191 / 255.0F, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_box(&camera, (float[]){0, -0.5F, 0}, (float[]){20, 1, 20}, (float[]){130, 130, 130});
    draw_box(&camera, (float[]){0, 1.5F, 0.8F}, (float[]){6, 3, 0.2F}, (float[]){190, 33, 55});
    glClear(shares_depth ? 0 : GL_DEPTH_BUFFER_BIT);
    assert_ok(horde_gl_draw(scene->gl, fixture_cull(scene, &camera), NULL, &error));
    horde_picture own;
    assert_ok(horde_target_read(&target, &own, &error));
    int count = 0;
    for (int i = TEXT_ROWS * WIDTH * 4; i < HEIGHT * WIDTH * 4; i += 4) {
        const uint8_t *a = own.pixels + i, *b = example + i;
        count += abs(a[0] - b[0]) > 8 || abs(a[1] - b[1]) > 8 || abs(a[2] - b[2]) > 8;
    }
    horde_picture_destroy(&own);
    horde_target_destroy(&target);
    print_message("%s the depth buffer, %d pixels differ\n", shares_depth ? "Sharing" : "Without", count);
    return count;
}

static void the_crowd_has_raylibs_camera_and_depth(void **state) {
    (void)state;
    int width = 0, height = 0, text_pixels = 0;
    uint8_t *example = stbi_load(picture_path, &width, &height, NULL, 4);
    require(example && width == WIDTH && height == HEIGHT);
    fixture scene = example_crowd();
    assert_true(draw_and_compare(&scene, example, true) < WIDTH * HEIGHT / 1000);
    assert_true(draw_and_compare(&scene, example, false) > WIDTH * HEIGHT / 100);
    /* raylib can still draw with a texture. Were that lost, the letters would be solid boxes, or absent. */
    for (int i = 0; i < TEXT_ROWS * WIDTH * 4; i += 4) {
        text_pixels += example[i + 2] == 0;
    }
    assert_in_range(text_pixels, 500, 1500);
    fixture_destroy(&scene);
    stbi_image_free(example);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    asset_path = argv[1];
    picture_path = argv[2];
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_crowd_has_raylibs_camera_and_depth)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
