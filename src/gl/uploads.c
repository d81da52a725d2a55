/* Carrying out the render layer's uploads. Data buffers are array textures, which OpenGL ES 3.0 can read anywhere. */
#include "gl/renderer.h"

#include "base/debug.h"

enum {
    TASK_BYTES = 40960, /* of a copy on the host's threads */
    FEWEST_TASKS = 5
};

/* By the words in a texel. */
static const GLenum formats[] = {[1] = GL_RED_INTEGER, [2] = GL_RG_INTEGER, [4] = GL_RGBA_INTEGER};
static const GLint sized_formats[] = {[1] = GL_R32UI, [2] = GL_RG32UI, [4] = GL_RGBA32UI};

void horde_gl_clear_errors(void) {
    /* Bounded, because a lost context reports an error for ever. */
    for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR; i++) {
    }
}

horde_status horde_gl_check_errors(const char *what, horde_error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) {
        return HORDE_FAIL(error, HORDE_ERROR_MEMORY, "the GPU has no memory for %s", what);
    }
    return code == GL_NO_ERROR
               ? HORDE_OK
               : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the GPU refused %s (GL error 0x%X)", what, code);
}

/* A data buffer's old texture goes to `replaced`, for the moves that follow. */
static horde_status create_buffer(horde_gl *gl, const horde_upload *upload, GLuint *replaced, horde_error *error) {
    GLuint *name = &(upload->shareable ? gl->asset->buffers : gl->buffers)[upload->buffer];
    if (!upload->texel_words) {
        GLenum target = upload->buffer == HORDE_BUFFER_INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
        glGenBuffers(!*name, name);
        glBindVertexArray(gl->vertex_array);
        glBindBuffer(target, *name);
        glBufferData(target, (GLsizeiptr)upload->size, upload->data,
                     upload->shareable ? GL_STATIC_DRAW : GL_STREAM_DRAW);
        gl->stats.upload_bytes += upload->size;
        return upload->shareable ? horde_gl_check_errors("the asset's mesh", error) : HORDE_OK;
    }
    if (upload->buffer == HORDE_BUFFER_CROWD) {
        *replaced = *name;
        gl->crowd_height = upload->height;
    }
    horde_gl_clear_errors();
    glGenTextures(1, name);
    horde_gl_bind_texture(gl, upload->buffer, GL_TEXTURE_2D_ARRAY, *name);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, sized_formats[upload->texel_words], (GLsizei)upload->width,
                 (GLsizei)upload->height, (GLsizei)upload->layers, 0, formats[upload->texel_words], GL_UNSIGNED_INT,
                 NULL);
    return horde_gl_check_errors("a table of this size", error);
}

typedef struct shared_copy {
    char *to;
    const char *from;
    size_t size;
} shared_copy;

static void copy_task(void *context, uint32_t task) {
    const shared_copy *copy = context;
    size_t first = (size_t)task * TASK_BYTES, left = copy->size - first;
    memcpy(copy->to + first, copy->from + first, left < TASK_BYTES ? left : TASK_BYTES);
}

void horde_gl_stage(horde_gl *gl, GLenum target, const void *data, size_t size) {
    gl->stats.upload_bytes += size;
    glBindBuffer(target, gl->staging);
    if (gl->desc.host.parallel_for && size >= FEWEST_TASKS * (size_t)TASK_BYTES) {
        glBufferData(target, (GLsizeiptr)size, NULL, GL_STREAM_DRAW);
        void *mapped = glMapBufferRange(target, 0, (GLsizeiptr)size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        if (mapped) {
            horde_parallel_for(&gl->desc.host, (uint32_t)((size + TASK_BYTES - 1) / TASK_BYTES), copy_task,
                               &(shared_copy){mapped, data, size});
        }
        if (mapped && glUnmapBuffer(target)) {
            return;
        }
    }
    glBufferData(target, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

/* A texture that may be in use is written by way of a buffer, or NVIDIA's driver sometimes waits for the GPU. */
static void write_box(horde_gl *gl, const horde_upload *upload) {
    glActiveTexture(GL_TEXTURE0 + gl->desc.first_texture_unit + upload->buffer);
    if (upload->shareable) {
        gl->stats.upload_bytes += upload->size;
    } else {
        horde_gl_stage(gl, GL_PIXEL_UNPACK_BUFFER, upload->data, upload->size);
    }
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)upload->x, (GLint)upload->y, (GLint)upload->layer,
                    (GLsizei)upload->width, (GLsizei)upload->height, 1, formats[upload->texel_words], GL_UNSIGNED_INT,
                    upload->shareable ? upload->data : NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void move_box(const horde_gl *gl, const horde_upload *upload, GLuint source) {
    GLint host_framebuffer = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->framebuffer);
    glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, source, 0, (GLint)upload->source_layer);
    glCopyTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, (GLint)upload->y, (GLint)upload->layer, 0, (GLint)upload->source_y,
                        (GLsizei)upload->width, (GLsizei)upload->height);
    glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host_framebuffer);
}

static horde_status run_uploads(horde_gl *gl, bool fill_asset, horde_error *error) {
    GLuint replaced = 0;
    horde_status status = HORDE_OK;
    for (const horde_upload *upload; status == HORDE_OK && (upload = horde_renderer_next_upload(gl->renderer));) {
        if (upload->shareable && !fill_asset) {
            continue;
        }
        if (upload->kind == HORDE_UPLOAD_CREATE) {
            status = create_buffer(gl, upload, &replaced, error);
        } else if (upload->kind == HORDE_UPLOAD_MOVE) {
            move_box(gl, upload, replaced);
        } else if (upload->kind == HORDE_UPLOAD_SCATTER) {
            horde_gl_scatter(gl, upload);
        } else {
            write_box(gl, upload);
        }
    }
    glDeleteTextures(1, &replaced);
    return status;
}

static GLint min_filter(uint8_t minify) {
    /* By the HORDE_MINIFY_ bits. */
    static const GLint filters[] = {GL_LINEAR_MIPMAP_LINEAR,
                                    GL_NEAREST_MIPMAP_LINEAR,
                                    GL_LINEAR_MIPMAP_NEAREST,
                                    GL_NEAREST_MIPMAP_NEAREST,
                                    GL_LINEAR,
                                    GL_NEAREST,
                                    GL_LINEAR,
                                    GL_NEAREST};
    return filters[minify & 7];
}

static void upload_texture(horde_gl *gl, GLuint name, const horde_render_texture *texture) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLenum image_formats[][2 /* linear, sRGB */] = {
        [HORDE_IMAGE_RGBA] = {GL_RGBA8, GL_SRGB8_ALPHA8},
        [HORDE_IMAGE_BC1] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_S3TC_DXT1_EXT},
        [HORDE_IMAGE_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT},
        [HORDE_IMAGE_BC5] = {GL_COMPRESSED_RG_RGTC2}};
    GLenum format = image_formats[texture->format][texture->srgb];
    const horde_render_level *level = texture->levels;
    horde_gl_bind_texture(gl, HORDE_UNIT_MATERIAL, GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)texture->level_count - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter(texture->sampling.minify));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, texture->sampling.nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[texture->sampling.wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[texture->sampling.wrap_v]);
    if (texture->format == HORDE_IMAGE_RGBA) {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, (GLsizei)level->width, (GLsizei)level->height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, level->data);
        glGenerateMipmap(GL_TEXTURE_2D);
        gl->stats.upload_bytes += level->size;
        return;
    }
    for (GLint index = 0; index < (GLint)texture->level_count; index++, level++) {
        glCompressedTexImage2D(GL_TEXTURE_2D, index, format, (GLsizei)level->width, (GLsizei)level->height, 0,
                               (GLsizei)level->size, level->data);
        gl->stats.upload_bytes += level->size;
    }
}

static horde_status create_asset(horde_gl *gl, horde_error *error) {
    uint32_t count = gl->info->texture_count;
    gl->asset = horde_allocate(&gl->desc.host, 1, sizeof *gl->asset + count * sizeof(GLuint));
    if (!gl->asset) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *gl->asset = (horde_gl_asset){.host = gl->desc.host, .users = 1, .texture_count = count};
    horde_gl_clear_errors();
    glGenTextures((GLsizei)count, gl->asset->textures);
    for (uint32_t texture = 0; texture < count; texture++) {
        upload_texture(gl, gl->asset->textures[texture], &gl->info->textures[texture]);
    }
    return horde_gl_check_errors("the asset's textures", error);
}

void horde_gl_drop_asset(horde_gl *gl, bool has_context) {
    horde_gl_asset *asset = gl->asset;
    gl->asset = NULL;
    gl->asset_version = 0;
    if (!asset || --asset->users > 0) {
        return;
    }
    if (has_context) {
        glDeleteTextures((GLsizei)asset->texture_count, asset->textures);
        glDeleteTextures(HORDE_DATA_BUFFERS, asset->buffers);
        glDeleteBuffers(HORDE_BUFFER_LISTS - HORDE_DATA_BUFFERS, &asset->buffers[HORDE_DATA_BUFFERS]);
    }
    horde_host host = asset->host;
    horde_free(&host, asset, 1, sizeof *asset + asset->texture_count * sizeof(GLuint));
}

static void set_up_vertex_array(const horde_gl *gl) {
    const GLsizei stride = sizeof(horde_vertex);
    glBindVertexArray(gl->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->asset->buffers[HORDE_BUFFER_INDICES]);
    glBindBuffer(GL_ARRAY_BUFFER, gl->asset->buffers[HORDE_BUFFER_VERTICES]);
    glVertexAttribDivisor(0, 1);
    glVertexAttribIPointer(1, 1, GL_UNSIGNED_INT, stride, horde_gl_offset(offsetof(horde_vertex, animated)));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, stride, horde_gl_offset(offsetof(horde_vertex, uv)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_SHORT, GL_TRUE, stride, horde_gl_offset(offsetof(horde_vertex, color)));
    for (GLuint attribute = 0; attribute < 4; attribute++) {
        glEnableVertexAttribArray(attribute);
    }
}

static horde_status upload_all(horde_gl *gl, horde_error *error) {
    bool fill_asset = !gl->asset;
    HORDE_TRY(fill_asset ? create_asset(gl, error) : HORDE_OK);
    for (uint32_t buffer = 0; buffer < HORDE_DATA_BUFFERS; buffer++) {
        const GLuint *names = buffer == HORDE_BUFFER_CROWD ? gl->buffers : gl->asset->buffers;
        horde_gl_bind_texture(gl, buffer, GL_TEXTURE_2D_ARRAY, names[buffer]);
    }
    HORDE_TRY(run_uploads(gl, fill_asset, error));
    if (!gl->asset_version || gl->crowd_shader != gl->info->crowd_shader) {
        set_up_vertex_array(gl);
        HORDE_TRY(horde_gl_make_programs(gl, HORDE_PATH_RASTER, error));
        gl->asset_version = gl->info->asset_version;
        gl->crowd_shader = gl->info->crowd_shader;
    }
    return HORDE_OK;
}

horde_status horde_gl_synchronise(horde_gl *gl, const horde_draw_list *list, horde_error *error) {
    HORDE_TRY(horde_renderer_upload(gl->renderer, list, error));
    HORDE_ZONE_BEGIN(gl_upload);
    if (gl->asset_version && gl->asset_version != gl->info->asset_version) {
        horde_gl_drop_asset(gl, true);
    }
    horde_status status = upload_all(gl, error);
    if (status != HORDE_OK) {
        horde_gl_drop_asset(gl, true);
        horde_renderer_reset(gl->renderer);
    }
    gl->stats.gpu_bytes = gl->info->gpu_bytes + gl->compute.bytes;
    HORDE_ZONE_END(gl_upload);
    return status;
}
