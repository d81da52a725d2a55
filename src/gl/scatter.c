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
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, sizeof(horde_gl_point), NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 2, GL_SHORT, GL_FALSE, sizeof(horde_gl_point),
                          horde_gl_offset(offsetof(horde_gl_point, place)));
    return horde_gl_link(gl, &gl->scatter_program, "", NULL, scatter_source, error);
}

void horde_gl_scatter_add(horde_gl *gl, const horde_upload *upload) {
    if (gl->point_count + upload->width > HORDE_GL_POINTS || gl->point_layer != upload->layer) {
        horde_gl_scatter_flush(gl);
    }
    gl->point_layer = upload->layer;
    for (uint32_t i = 0; i < upload->width; i++) {
        horde_gl_point *point = &gl->points[gl->point_count++];
        memcpy(point->texel, (const uint32_t *)upload->data + 4 * (size_t)i, sizeof point->texel);
        point->place[0] = (int16_t)(2 * (upload->x + i) + 1 - HORDE_TABLE_SIDE);
        point->place[1] = (int16_t)(2 * upload->y + 1 - gl->crowd_height);
    }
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

void horde_gl_scatter_flush(horde_gl *gl) {
    if (!gl->point_count) {
        return;
    }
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
                              (GLint)gl->point_layer);
    set_viewport(gl, (GLfloat[]){0, 0, HORDE_TABLE_SIDE, height}, false);
    glUseProgram(gl->scatter_program);
    glUniform2f(glGetUniformLocation(gl->scatter_program, "to_clip_space"), 1.0F / HORDE_TABLE_SIDE,
                (origin == GL_LOWER_LEFT ? 1.0F : -1.0F) / height);
    glBindVertexArray(gl->scatter_array);
    glBindBuffer(GL_ARRAY_BUFFER, gl->staging);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(gl->point_count * sizeof *gl->points), gl->points, GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 0, (GLsizei)gl->point_count);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
    gl->stats.upload_bytes += gl->point_count * sizeof *gl->points;
    gl->stats.draw_calls++;
    gl->point_count = 0;

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer);
    set_viewport(gl, viewport, scissor);
    horde_gl_restore_masks(gl, &masks);
    for (int i = 0; i < count; i++) {
        horde_gl_enable(switches[i], enabled[i]);
    }
}
