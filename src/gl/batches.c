/* Reading back what the compute path counted. */
#include "gl/renderer.h"

horde_status horde_gl_read_batches(horde_gl *gl, const horde_draw_list *list, horde_batch *batches,
                                   horde_error *error) {
    HORDE_REQUIRE(gl, "the renderer", error);
    HORDE_REQUIRE(list && batches, "the draw list or the array of batches", error);
    memcpy(batches, list->batches, list->batch_count * sizeof *batches);
    if (list->camera.path != HORDE_PATH_COMPUTE) {
        return HORDE_OK;
    }
    const horde_gl_view *view = gl->compute.views;
    while (view < gl->compute.views + HORDE_GL_VIEWS && view->view != list->view) {
        view++;
    }
    if (list->crowd != gl->crowd || list->asset_version != gl->compute.asset_version ||
        list->asset_version != gl->info->asset_version || view == gl->compute.views + HORDE_GL_VIEWS) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "this renderer has not drawn the list's view on the compute path");
    }
    /* From a copy, since a driver moves a buffer that is mapped to slower memory. */
    GLint host_buffers[2];
    glGetIntegerv(GL_COPY_READ_BUFFER_BINDING, &host_buffers[0]);
    glGetIntegerv(GL_COPY_WRITE_BUFFER_BINDING, &host_buffers[1]);
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_READ_BUFFER, view->state.name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)view->state.bytes, NULL, GL_STREAM_READ);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)view->state.bytes);
    const horde_compute_state *state =
        glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)view->state.bytes, GL_MAP_READ_BIT);
    if (state) {
        horde_renderer_count_batches(gl->renderer, state, batches, list->batch_count);
    }
    glDeleteBuffers(1, &copy);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)host_buffers[0]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)host_buffers[1]);
    return state ? HORDE_OK : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the GPU's counts could not be read");
}
