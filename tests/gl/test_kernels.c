/* The kernels fit the least that OpenGL ES 3.1 promises, however much more this driver has. */
#include "gl/canvas.h"

#include "gl/renderer.h"

static void check_kernel(GLuint program) {
    GLint blocks = 0, uniforms = 0, size[3], images = 0, components = 0;
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, size);
    assert_in_range(size[0] * size[1] * size[2], 1, 128);
    glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    for (GLuint block = 0; block < (GLuint)blocks; block++) {
        GLint binding = 0;
        glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL,
                               &binding);
        assert_in_range(binding, 0, 3);
    }
    glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniforms);
    for (GLuint uniform = 0; uniform < (GLuint)uniforms; uniform++) {
        GLint facts[3], unit = 0;
        glGetProgramResourceiv(program, GL_UNIFORM, uniform, 3, (GLenum[]){GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION}, 3,
                               NULL, facts);
        components += 4 * facts[1];
        if (facts[0] >= GL_IMAGE_1D && facts[0] <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY) {
            glGetUniformiv(program, facts[2], &unit);
            assert_in_range(unit, 0, HORDE_GL_IMAGE_UNITS - 1);
            images++;
        }
    }
    assert_in_range(blocks, 1, 4);
    assert_in_range(components, 1, 512);
    assert_in_range(blocks + images, 1, HORDE_GL_KERNEL_RESOURCES); /* the one limit that is asked for at run time */
}

static void the_kernels_fit(void **state) {
    (void)state;
    fixture scene = fixture_create(&(puppet_desc){.store = HORDE_STORE_BONES}, NULL);
    assert_ok(horde_gl_make_compute_programs(scene.gl, &error));
    for (int kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        check_kernel(scene.gl->compute.kernels[kernel].name);
    }
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_kernels_fit)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
