#include "gl/renderer.h"

static const GLenum unpacking[] = {GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                   GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES,
                                   GL_UNPACK_SWAP_BYTES /* not in ES */};

horde_gl_state horde_gl_save_state(const horde_gl *gl) {
    horde_gl_state state = {.culling = glIsEnabled(GL_CULL_FACE),
                            .restart = gl->desktop && horde_gl_enable(GL_PRIMITIVE_RESTART, false)};
    glGetIntegerv(GL_CURRENT_PROGRAM, &state.program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state.vertex_array);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &state.array_buffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state.active_texture);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state.unpack_buffer);
    glGetIntegerv(GL_CULL_FACE_MODE, &state.cull_mode);
    glGetIntegerv(GL_FRONT_FACE, &state.front_face);
    for (int i = 0; i < 6 + gl->desktop; i++) {
        glGetIntegerv(unpacking[i], &state.unpack[i]);
        glPixelStorei(unpacking[i], unpacking[i] == GL_UNPACK_ALIGNMENT ? 4 : 0);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return state;
}

void horde_gl_restore_state(const horde_gl *gl, const horde_gl_state *state) {
    /* A program that the host deleted while it was in use was freed as soon as another was used. */
    glUseProgram(glIsProgram((GLuint)state->program) ? (GLuint)state->program : 0);
    glBindVertexArray((GLuint)state->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)state->array_buffer);
    glActiveTexture((GLenum)state->active_texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state->unpack_buffer);
    glCullFace((GLenum)state->cull_mode);
    glFrontFace((GLenum)state->front_face);
    horde_gl_enable(GL_CULL_FACE, state->culling);
    if (state->restart) {
        glEnable(GL_PRIMITIVE_RESTART);
    }
    for (int i = 0; i < 6 + gl->desktop; i++) {
        glPixelStorei(unpacking[i], state->unpack[i]);
    }
}

horde_gl_masks horde_gl_write_colors(const horde_gl *gl, bool write) {
    horde_gl_masks masks;
    glGetIntegerv(GL_COLOR_WRITEMASK, masks.of[0]);
    for (GLint buffer = 1; buffer < gl->draw_buffers; buffer++) {
        glGetIntegeri_v(GL_COLOR_WRITEMASK, (GLuint)buffer, masks.of[buffer]);
    }
    glColorMask(write, write, write, write);
    return masks;
}

void horde_gl_restore_masks(const horde_gl *gl, const horde_gl_masks *masks) {
    const GLint *mask = masks->of[0];
    glColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    for (GLint buffer = 1; buffer < gl->draw_buffers; buffer++) {
        mask = masks->of[buffer];
        glColorMaski((GLuint)buffer, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    }
}

bool horde_gl_enable(GLenum capability, bool enabled) {
    bool before = glIsEnabled(capability);
    (enabled ? glEnable : glDisable)(capability);
    return before;
}

void horde_gl_bind_texture(const horde_gl *gl, uint32_t unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + gl->desc.first_texture_unit + unit);
    glBindTexture(target, texture);
    glBindSampler(gl->desc.first_texture_unit + unit, 0);
}
