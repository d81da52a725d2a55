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

horde_gl_bindings horde_gl_save_bindings(void) {
    static const GLenum image_state[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                         GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    horde_gl_bindings saved;
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &saved.storage);
    glGetIntegerv(GL_DISPATCH_INDIRECT_BUFFER_BINDING, &saved.dispatch);
    for (GLuint index = 0; index < HORDE_GL_STORAGE_BINDINGS; index++) {
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &saved.buffers[index]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &saved.ranges[index][0]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &saved.ranges[index][1]);
    }
    for (GLuint unit = 0; unit < HORDE_GL_IMAGE_UNITS * 6; unit++) {
        glGetIntegeri_v(image_state[unit % 6], unit / 6, &saved.images[unit / 6][unit % 6]);
    }
    return saved;
}

void horde_gl_restore_bindings(const horde_gl_bindings *saved) {
    for (GLuint index = 0; index < HORDE_GL_STORAGE_BINDINGS; index++) {
        const GLint64 *range = saved->ranges[index];
        if (range[1]) {
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, (GLuint)saved->buffers[index], (GLintptr)range[0],
                              (GLsizeiptr)range[1]);
        } else {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, (GLuint)saved->buffers[index]);
        }
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)saved->storage);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, (GLuint)saved->dispatch);
    for (GLuint unit = 0; unit < HORDE_GL_IMAGE_UNITS; unit++) {
        const GLint *image = saved->images[unit];
        /* An empty unit reports a format that ES does not take back. */
        glBindImageTexture(unit, (GLuint)image[0], image[1], image[2] != 0, image[3], (GLenum)image[4],
                           image[0] ? (GLenum)image[5] : GL_R32UI);
    }
}
