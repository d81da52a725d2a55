#include "stage/background.h"

#include "base/error.h"
#include "stage/program.h"
#include "stage/stage.h"

#include <epoxy/gl.h>
#include <math.h>

/* These must match shaders/ground.vert and shaders/ground_color.glsl. */
enum {
    GROUND_RINGS = 10,
    GROUND_SIDES = 8,
    GROUND_PATTERN_PERIOD = 1024
};

const char horde_ground_color_shader[] = {
#include "ground_color.glsl.inc"
};
static const char ground_vertex[] = {
#include "ground.vert.inc"
};
static const char ground_fragment[] = {
#include "ground.frag.inc"
};
static const char sky_fragment[] = {
#include "sky.frag.inc"
};

horde_status horde_background_create(horde_background *background, horde_error *error) {
    *background = (horde_background){0};
    glGenVertexArrays(1, &background->vertex_array);
    const char *light = horde_gl_source("horde_light.glsl");
    horde_program_desc ground = {
        .name = "ground", .vertex = {ground_vertex}, .fragment = {light, horde_ground_color_shader, ground_fragment}};
    horde_program_desc sky = {.name = "sky", .vertex = {horde_screen_vertex_shader}, .fragment = {light, sky_fragment}};
    HORDE_TRY(horde_program_create(&background->ground_program, &ground, error));
    return horde_program_create(&background->sky_program, &sky, error);
}

void horde_background_destroy(horde_background *background) {
    glDeleteProgram(background->ground_program);
    glDeleteProgram(background->sky_program);
    glDeleteVertexArrays(1, &background->vertex_array);
    *background = (horde_background){0};
}

void horde_bind_ground_color(uint32_t program, const float color[3], const horde_camera *camera) {
    glUniform3fv(glGetUniformLocation(program, "ground_color"), 1, color);
    glUniform2f(glGetUniformLocation(program, "pattern_offset"), fmodf(camera->origin[0], GROUND_PATTERN_PERIOD),
                fmodf(camera->origin[2], GROUND_PATTERN_PERIOD));
}

static void draw_ground(GLuint program, const horde_stage_settings *settings, const horde_camera *camera) {
    float matrix[16];
    horde_camera_matrix(camera, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE, matrix);
    glUniform1f(glGetUniformLocation(program, "ground_height"), horde_stage_floor(settings) - camera->origin[1]);
    glUniform1f(glGetUniformLocation(program, "ground_radius"), horde_viewpoint_complete(&settings->viewpoint).far);
    horde_bind_ground_color(program, settings->ground, camera);
    /* Back faces are culled, so that a camera under the ground still sees the crowd. */
    glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (GROUND_SIDES + 1), GROUND_RINGS);
    glDisable(GL_CULL_FACE);
}

static void draw_sky(GLuint program, const horde_stage_settings *settings, const horde_camera *camera) {
    const float *view = camera->view;
    glUniform3f(glGetUniformLocation(program, "up_in_view"), view[4], view[5], view[6]);
    bool orthographic = settings->viewpoint.span > 0;
    glUniform2f(glGetUniformLocation(program, "view_slopes"), orthographic ? 0 : 1 / camera->projection[0],
                orthographic ? 0 : 1 / camera->projection[5]);
    glUniform3fv(glGetUniformLocation(program, "horizon_color"), 1, settings->light.fog);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void horde_background_draw(const horde_background *background, const horde_stage_settings *settings,
                           const horde_camera *camera, const horde_gl_pass *pass) {
    glBindVertexArray(background->vertex_array);
    if (!settings->no_ground) {
        glUseProgram(background->ground_program);
        horde_gl_bind_light(pass, camera, background->ground_program, 0);
        draw_ground(background->ground_program, settings, camera);
    }
    glUseProgram(background->sky_program);
    horde_gl_bind_light(pass, camera, background->sky_program, 0);
    draw_sky(background->sky_program, settings, camera);
}
