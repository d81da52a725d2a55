#include "stage/landscape.h"

#include "base/error.h"
#include "base/vector.h"
#include "stage/background.h"
#include "stage/program.h"
#include "stage/viewpoint.h"

#include <epoxy/gl.h>

#define HILL_HEIGHT 5.0F
#define HILL_SPACING 3.0F /* between samples, at most */
#define WALL_HEIGHT 4.0F
#define WALL_SPACING 30.0F
#define SKIRT 30.0F /* outside the square, where the hills come down to the flat ground */

enum {
    WALL_VERTICES = 30 /* five faces */
};

static const float hill_waves[2] = {2 * (float)M_PI / 120, 2 * (float)M_PI / 90}; /* radians a metre */

static const char landscape_vertex[] = {
#include "landscape.vert.inc"
};
static const char landscape_fragment[] = {
#include "landscape.frag.inc"
};

uint32_t horde_hill_squares(float side) {
    return (uint32_t)ceilf(side / HILL_SPACING);
}

/* shaders/landscape.vert does the same. */
float horde_hill_height(float x, float z) {
    return HILL_HEIGHT / 2 * (1 + sinf(x * hill_waves[0]) * sinf(z * hill_waves[1]));
}

uint32_t horde_wall_rows(float side) {
    return (uint32_t)roundf(side / WALL_SPACING);
}

float horde_wall_centre(float side, uint32_t row) {
    return ((float)row - ((float)horde_wall_rows(side) - 1) / 2) * WALL_SPACING;
}

bool horde_is_near_wall(float side, float x, float z, float margin) {
    float first = horde_wall_centre(side, 0), reach = HORDE_WALL_SIDE / 2 + margin;
    return fabsf(remainderf(x - first, WALL_SPACING)) < reach && fabsf(remainderf(z - first, WALL_SPACING)) < reach &&
           fmaxf(fabsf(x), fabsf(z)) < reach - first;
}

horde_status horde_landscape_create(horde_landscape *landscape, horde_error *error) {
    *landscape = (horde_landscape){0};
    glGenVertexArrays(1, &landscape->vertex_array);
    horde_program_desc color = {
        .name = "landscape",
        .vertex = {landscape_vertex},
        .fragment = {horde_gl_source("horde_light.glsl"), horde_ground_color_shader, landscape_fragment}};
    horde_program_desc depth = {.name = "landscape", .vertex = {landscape_vertex}, .fragment = {"void main() {}\n"}};
    HORDE_TRY(horde_program_create(&landscape->programs[0], &color, error));
    return horde_program_create(&landscape->programs[1], &depth, error);
}

void horde_landscape_destroy(horde_landscape *landscape) {
    glDeleteProgram(landscape->programs[0]);
    glDeleteProgram(landscape->programs[1]);
    glDeleteVertexArrays(1, &landscape->vertex_array);
    *landscape = (horde_landscape){0};
}

/* Sets the shader's grid to the points from `first` to `-first`, along X and Z, that are within `reach` of a camera.
 * Gives their number along each. */
static void set_grid(GLuint program, const horde_camera *camera, float reach, float first, float spacing,
                     GLsizei counts[2]) {
    float corner[2], last = roundf(-2 * first / spacing);
    for (int axis = 0; axis < 2; axis++) {
        float middle = camera->origin[2 * axis] - first;
        float low = horde_clamp(floorf((middle - reach) / spacing), 0, last);
        corner[axis] = first + low * spacing;
        counts[axis] = (GLsizei)(horde_clamp(ceilf((middle + reach) / spacing), 0, last) - low) + 1;
    }
    glUniform4f(glGetUniformLocation(program, "grid"), corner[0], corner[1], spacing, (float)counts[0]);
}

void horde_landscape_draw(const horde_landscape *landscape, float side, const float ground_color[3],
                          const horde_camera *camera, const horde_gl_pass *pass) {
    GLuint program = landscape->programs[pass->depth_only];
    glUseProgram(program);
    glBindVertexArray(landscape->vertex_array);
    if (!pass->depth_only) {
        horde_gl_bind_light(pass, camera, program, 0);
        horde_bind_ground_color(program, ground_color, camera);
    }
    float matrix[16];
    horde_camera_matrix(camera, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE, matrix);
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, camera->origin);
    glUniform3f(glGetUniformLocation(program, "hills"), hill_waves[0], hill_waves[1], HILL_HEIGHT);
    glUniform2f(glGetUniformLocation(program, "skirt"), side / 2, side / 2 + SKIRT);
    /* A shadow map is a sphere's box, and the eye is in that sphere. */
    float reach = camera->shadow ? 4 / camera->projection[0] : INFINITY;
    float spacing = side / (float)horde_hill_squares(side);
    GLsizei counts[2];
    glEnable(GL_CULL_FACE);
    if (horde_wall_rows(side)) {
        glUniform2f(glGetUniformLocation(program, "wall"), HORDE_WALL_SIDE / 2, WALL_HEIGHT);
        set_grid(program, camera, reach, horde_wall_centre(side, 0), WALL_SPACING, counts);
        glDrawArraysInstanced(GL_TRIANGLES, 0, WALL_VERTICES, counts[0] * counts[1]);
    }
    glUniform2f(glGetUniformLocation(program, "wall"), 0, 0);
    set_grid(program, camera, reach, -side / 2 - ceilf(SKIRT / spacing) * spacing, spacing, counts);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * counts[0], counts[1] - 1);
    glDisable(GL_CULL_FACE);
}
