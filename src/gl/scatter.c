/* Scattered changes are drawn into the crowd's texture as points: a driver takes microseconds for each small upload. */
#include "gl/renderer.h"

static const char scatter_source[] = {
#include "scatter.glsl.inc"
};

horde_status horde_gl_scatter_create(horde_gl *gl, horde_error *error) {
    glGenFramebuffers(1, &gl->framebuffer);
    glGenVertexArrays(1, &gl->scatter_array);
    glBindVertexArray(gl->scatter_array);
    glBindBuffer(GL_ARRAY_BUFFER, gl->staging);
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, sizeof(horde_texel_change), NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribIPointer(1, 4, GL_UNSIGNED_INT, sizeof(horde_texel_change),
                           horde_gl_offset(offsetof(horde_texel_change, words)));
    return horde_gl_link(gl, &gl->scatter_program, "", NULL, scatter_source, error);
}

/* Where there are several viewports, the plain calls would set all of them. */
static void set_viewport(const horde_gl *gl, const GLfloat box[4], bool scissor) {
    if (gl->viewport_arrays) {
        glViewportIndexedfv(0, box);
        (scissor ? glEnablei : glDisablei)(GL_SCISSOR_TEST, 0);
    } else {
        glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
        horde_gl_enable(GL_SCISSOR_TEST, scissor);
    }
}

void horde_gl_scatter(horde_gl *gl, const horde_upload *upload) {
    /* Any of this state of the host's would drop, change or misplace the points. */
    GLenum switches[32] = {GL_RASTERIZER_DISCARD, GL_PROGRAM_POINT_SIZE, GL_COLOR_LOGIC_OP};
    bool enabled[32], scissor = glIsEnabled(GL_SCISSOR_TEST);
    int count = gl->desktop ? 3 : 1;
    for (GLint plane = 0; plane < gl->clip_distances && count < 32; plane++) {
        switches[count++] = GL_CLIP_DISTANCE0 + (GLenum)plane;
    }
    for (int i = 0; i < count; i++) {
        enabled[i] = horde_gl_enable(switches[i], switches[i] == GL_PROGRAM_POINT_SIZE);
    }
    GLint framebuffer = 0, origin = GL_LOWER_LEFT;
    GLfloat viewport[4], height = (float)gl->crowd_height;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glGetFloatv(GL_VIEWPORT, viewport);
    if (gl->clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &origin);
    }
    horde_gl_masks masks = horde_gl_write_colors(gl, true);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl->framebuffer);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, gl->buffers[HORDE_BUFFER_CROWD], 0,
                              (GLint)upload->layer);
    set_viewport(gl, (GLfloat[]){0, 0, HORDE_TABLE_SIDE, height}, false);
    glUseProgram(gl->scatter_program);
    glUniform2f(glGetUniformLocation(gl->scatter_program, "rows"), ((float)upload->layer + 0.5F) * height,
                (origin == GL_LOWER_LEFT ? 2.0F : -2.0F) / height);
    glBindVertexArray(gl->scatter_array);
    horde_gl_stage(gl, GL_ARRAY_BUFFER, upload->data, upload->size);
    glDrawArrays(GL_POINTS, 0, (GLsizei)(upload->size / sizeof(horde_texel_change)));
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
    gl->stats.draw_calls++;

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer);
    set_viewport(gl, viewport, scissor);
    horde_gl_restore_masks(gl, &masks);
    for (int i = 0; i < count; i++) {
        horde_gl_enable(switches[i], enabled[i]);
    }
}
