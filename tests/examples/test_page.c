/* The GLSL in docs/integration.md compiles, used as the page says. */
#include "gl/canvas.h"

static char page[] = {
#include "integration.md.inc"
};
static const char *shade_source, *discard_source, *vertex_source;

static const char *take_block(char **rest) {
    char *start = strstr(*rest, "```glsl\n");
    require(start);
    start += strlen("```glsl\n");
    *rest = strstr(start, "```");
    require(*rest);
    *(*rest)++ = 0;
    return start;
}

static void the_shading_function_draws(void **state) {
    (void)state;
    fixture scene =
        fixture_create(NULL, &(horde_gl_desc){.shade_source = shade_source, .discard_source = discard_source});
    spawn_one(scene.crowd, (horde_spawn_desc){0});
    horde_camera camera = front_camera(4);
    horde_picture picture = fixture_picture(&scene, &camera, NULL);
    assert_true(covered_pixels(&picture) > 100);
    horde_picture_destroy(&picture);
    fixture_destroy(&scene);
}

static void the_vertex_shader_compiles(void **state) {
    (void)state;
    const char *pieces[] = {epoxy_is_desktop_gl() ? "#version 330\n" : "#version 300 es\n",
                            horde_gl_source("horde_pose.glsl"), vertex_source};
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 3, pieces, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    assert_true(compiled);
    glDeleteShader(shader);
}

int main(void) {
    char *rest = page;
    shade_source = take_block(&rest);
    discard_source = take_block(&rest);
    vertex_source = take_block(&rest);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_shading_function_draws),
                                       cmocka_unit_test(the_vertex_shader_compiles)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
