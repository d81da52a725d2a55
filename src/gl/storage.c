/* The buffers and images that the compute path works in. They grow as needed, and never shrink. */
#include "gl/renderer.h"

horde_status horde_gl_reserve_buffer(horde_gl_storage *storage, GLuint binding, uint64_t bytes, horde_error *error) {
    glGenBuffers(!storage->name, &storage->name);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, storage->name);
    if (bytes <= storage->bytes) {
        return HORDE_OK;
    }
    storage->bytes = bytes;
    horde_gl_clear_errors();
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STATIC_COPY);
    return horde_gl_check_errors("the compute path's buffers", error);
}

void horde_gl_write_buffer(horde_gl *gl, const void *data, uint32_t bytes) {
    horde_gl_stage(gl, GL_ARRAY_BUFFER, data, bytes);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_SHADER_STORAGE_BUFFER, 0, 0, bytes);
}

horde_status horde_gl_reserve_texture(horde_gl *gl, uint32_t unit, GLenum format, uint32_t width, uint32_t height,
                                      uint32_t layers, horde_error *error) {
    horde_gl_image *image = &gl->compute.images[unit - HORDE_UNIT_LIST];
    GLenum target = unit == HORDE_UNIT_LIST ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    if (width > image->width || height > image->height || layers > image->layers) {
        glDeleteTextures(1, &image->name);
        glGenTextures(1, &image->name);
        image->width = width > image->width ? width : image->width;
        image->height = height > image->height ? height : image->height;
        image->layers = layers;
        image->bytes = (uint64_t)image->width * image->height * layers * (format == GL_R32UI ? 4 : 16);
        horde_gl_clear_errors();
        horde_gl_bind_texture(gl, unit, target, image->name);
        if (target == GL_TEXTURE_2D) {
            glTexStorage2D(target, 1, format, (GLsizei)image->width, (GLsizei)image->height);
        } else {
            glTexStorage3D(target, 1, format, (GLsizei)image->width, (GLsizei)image->height, (GLsizei)layers);
        }
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        HORDE_TRY(horde_gl_check_errors("the compute path's textures", error));
    }
    horde_gl_bind_texture(gl, unit, target, image->name);
    glBindImageTexture(unit - HORDE_UNIT_LIST, image->name, 0, GL_TRUE, 0, GL_READ_WRITE, format);
    return HORDE_OK;
}

uint64_t horde_gl_compute_bytes(const horde_gl_compute *compute) {
    uint64_t bytes = compute->clusters.bytes + compute->pixels.bytes + compute->pyramid.bytes;
    for (int index = 0; index < HORDE_GL_VIEWS; index++) {
        bytes += compute->views[index].state.bytes + compute->views[index].bins.bytes;
    }
    for (int index = 0; index < HORDE_GL_IMAGE_UNITS; index++) {
        bytes += compute->images[index].bytes;
    }
    return bytes;
}

void horde_gl_release_storage(horde_gl *gl) {
    horde_gl_compute *compute = &gl->compute;
    for (horde_gl_view *view = compute->views; view < compute->views + HORDE_GL_VIEWS; view++) {
        glDeleteBuffers(2, (GLuint[]){view->state.name, view->bins.name});
        *view = (horde_gl_view){0};
    }
    for (horde_gl_image *image = compute->images; image < compute->images + HORDE_GL_IMAGE_UNITS; image++) {
        glDeleteTextures(1, &image->name);
        *image = (horde_gl_image){0};
    }
    glDeleteBuffers(3, (GLuint[]){compute->clusters.name, compute->pixels.name, compute->pyramid.name});
    compute->clusters = compute->pixels = compute->pyramid = (horde_gl_storage){0};
    compute->asset_version = 0;
    compute->bytes = 0;
    gl->stats.gpu_bytes = gl->info ? gl->info->gpu_bytes : 0;
}

void horde_gl_drop_compute(horde_gl *gl) {
    horde_gl_compute *compute = &gl->compute;
    horde_gl_release_storage(gl);
    for (int kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        glDeleteProgram(compute->kernels[kernel].name);
    }
    glDeleteProgram(compute->pixel_programs[0].name);
    glDeleteProgram(compute->pixel_programs[1].name);
    glDeleteSamplers(1, &compute->depth_sampler);
    *compute = (horde_gl_compute){0};
}
