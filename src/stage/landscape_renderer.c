#include "stage/landscape_renderer.h"

#include "base/error.h"
#include "stage/background.h"
#include "stage/context.h"
#include "stage/program.h"
#include "stage/viewpoint.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>

enum {
    WALL_VERTICES = 36,
    SKIRT_SQUARES = 10, /* as in shaders/landscape.vert */
    HEIGHTS_UNIT = 1    /* after the shadow map's */
};

struct horde_landscape_renderer {
    GLuint programs[2]; /* for colour and for depth alone */
    GLuint hills_array, walls_array, walls, heights;
    uint64_t serial; /* of the landscape that those hold */
};

static const char landscape_vertex[] = {
#include "landscape.vert.inc"
};
static const char landscape_fragment[] = {
#include "landscape.frag.inc"
};

horde_status horde_landscape_renderer_create(horde_landscape_renderer **renderer, horde_error *error) {
    horde_landscape_renderer *self = *renderer = calloc(1, sizeof *self);
    if (!self) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    glGenTextures(1, &self->heights);
    glGenBuffers(1, &self->walls);
    glGenVertexArrays(1, &self->hills_array);
    glGenVertexArrays(1, &self->walls_array);
    glBindVertexArray(self->walls_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->walls);

    for (GLuint i = 0; i < 3; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, sizeof(horde_wall), (const void *)(i * sizeof(float[3])));
        glVertexAttribDivisor(i, 1);
        glEnableVertexAttribArray(i);
    }
    glBindVertexArray(0);
    horde_program_desc color = {
        .name = "landscape",
        .vertex = {landscape_vertex},
        .fragment = {horde_gl_source("horde_light.glsl"), horde_ground_color_shader, landscape_fragment}};
    horde_program_desc depth = {.name = "landscape", .vertex = {landscape_vertex}, .fragment = {"void main() {}\n"}};
    HORDE_TRY(horde_program_create(&self->programs[0], &color, error));
    return horde_program_create(&self->programs[1], &depth, error);
}

void horde_landscape_renderer_destroy(horde_landscape_renderer *renderer) {
    if (renderer) {
        glDeleteProgram(renderer->programs[0]);
        glDeleteProgram(renderer->programs[1]);
        glDeleteVertexArrays(1, &renderer->hills_array);
        glDeleteVertexArrays(1, &renderer->walls_array);
        glDeleteBuffers(1, &renderer->walls);
        glDeleteTextures(1, &renderer->heights);
        free(renderer);
    }
}

/* Into the texture that is bound. */
static horde_status upload(horde_landscape_renderer *renderer, const horde_landscape *landscape, horde_error *error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (landscape->columns > (uint32_t)limit || landscape->rows > (uint32_t)limit) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "cannot draw %u by %u heights: this device allows %d a side",
                          landscape->columns, landscape->rows, limit);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, (GLsizei)landscape->columns, (GLsizei)landscape->rows, 0, GL_RED, GL_FLOAT,
                 landscape->heights);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->walls);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(landscape->wall_count * sizeof(horde_wall)), landscape->walls,
                 GL_STATIC_DRAW);
    HORDE_TRY(horde_context_check("uploading the terrain", error));
    renderer->serial = landscape->serial;
    return HORDE_OK;
}

/* Draws the squares that are within `reach` of the camera, and the skirt beyond any edge that is. */
static void draw_hills(GLuint program, const horde_landscape *landscape, const horde_camera *camera, float reach) {
    GLint first[2], counts[2];
    float spacing[2];
    for (int axis = 0; axis < 2; axis++) {
        spacing[axis] = horde_landscape_spacing(landscape, axis);
        float last = (float)(axis ? landscape->rows : landscape->columns) - 1;
        float middle = camera->origin[2 * axis] - landscape->min[axis];
        float low = floorf((middle - reach) / spacing[axis]), high = ceilf((middle + reach) / spacing[axis]);
        first[axis] = low > 0 ? (GLint)fminf(low, last) : -SKIRT_SQUARES;
        counts[axis] = (GLint)(high < last ? fmaxf(high, 0) : last + SKIRT_SQUARES) - first[axis] + 1;
    }
    glUniform2iv(glGetUniformLocation(program, "first_sample"), 1, first);
    glUniform4f(glGetUniformLocation(program, "grid"), landscape->min[0], landscape->min[1], spacing[0], spacing[1]);
    glUniform2f(glGetUniformLocation(program, "skirt"), landscape->skirt, landscape->floor);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * counts[0], counts[1] - 1);
}

horde_status horde_landscape_draw(horde_landscape_renderer *renderer, const horde_landscape *landscape,
                                  const float ground_color[3], const horde_camera *camera, const horde_gl_pass *pass,
                                  horde_error *error) {
    glActiveTexture(GL_TEXTURE0 + HEIGHTS_UNIT);
    glBindTexture(GL_TEXTURE_2D, renderer->heights);
    HORDE_TRY(renderer->serial == landscape->serial ? HORDE_OK : upload(renderer, landscape, error));
    glActiveTexture(GL_TEXTURE0);
    GLuint program = renderer->programs[pass->depth_only];
    glUseProgram(program);
    if (!pass->depth_only) {
        horde_gl_bind_light(pass, camera, program, 0);
        horde_bind_ground_color(program, ground_color, camera);
    }
    float matrix[16];
    horde_camera_matrix(camera, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE, matrix);
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, camera->origin);
    glUniform1i(glGetUniformLocation(program, "heights"), HEIGHTS_UNIT);
    glEnable(GL_CULL_FACE);
    glBindVertexArray(renderer->walls_array);
    glUniform1i(glGetUniformLocation(program, "walls"), true);
    glDrawArraysInstanced(GL_TRIANGLES, 0, WALL_VERTICES, (GLsizei)landscape->wall_count);
    glBindVertexArray(renderer->hills_array);
    glUniform1i(glGetUniformLocation(program, "walls"), false);
    /* A shadow map is a sphere's box, and the eye is in that sphere. */
    draw_hills(program, landscape, camera, camera->shadow ? 4 / camera->projection[0] : INFINITY);
    glDisable(GL_CULL_FACE);
    return HORDE_OK;
}
