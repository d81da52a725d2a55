/* The compute path's kernels, and the buffers that they work in. horde_compute.glsl describes the method. */
#include "gl/renderer.h"

#include "base/debug.h"

enum {
    STORAGE_BINDINGS = 4,
    IMAGE_UNITS = 3,
    BYTES_PER_CULL_GROUP = 512
};

typedef struct host_bindings {
    GLint storage, dispatch, buffers[STORAGE_BINDINGS], images[IMAGE_UNITS][6];
    GLint64 ranges[STORAGE_BINDINGS][2];
} host_bindings;

static host_bindings save_bindings(void) {
    static const GLenum image_state[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                         GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    host_bindings saved;
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &saved.storage);
    glGetIntegerv(GL_DISPATCH_INDIRECT_BUFFER_BINDING, &saved.dispatch);
    for (GLuint index = 0; index < STORAGE_BINDINGS; index++) {
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &saved.buffers[index]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &saved.ranges[index][0]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &saved.ranges[index][1]);
    }
    for (GLuint unit = 0; unit < IMAGE_UNITS * 6; unit++) {
        glGetIntegeri_v(image_state[unit % 6], unit / 6, &saved.images[unit / 6][unit % 6]);
    }
    return saved;
}

static void restore_bindings(const host_bindings *saved) {
    for (GLuint index = 0; index < STORAGE_BINDINGS; index++) {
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
    for (GLuint unit = 0; unit < IMAGE_UNITS; unit++) {
        const GLint *image = saved->images[unit];
        /* An empty unit reports a format that ES does not take back. */
        glBindImageTexture(unit, (GLuint)image[0], image[1], image[2] != 0, image[3], (GLenum)image[4],
                           image[0] ? (GLenum)image[5] : GL_R32UI);
    }
}

/* Binds a buffer, first making it if it is too small, which loses its contents. */
static horde_status reserve_buffer(horde_gl_storage *storage, GLuint binding, uint64_t bytes, horde_error *error) {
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

/* Writes the last buffer that was bound, by way of another: a driver may wait for the GPU before a direct write. */
static void write_buffer(horde_gl *gl, const void *data, uint32_t bytes) {
    glBindBuffer(GL_ARRAY_BUFFER, gl->staging);
    glBufferData(GL_ARRAY_BUFFER, bytes, data, GL_STREAM_DRAW);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_SHADER_STORAGE_BUFFER, 0, 0, bytes);
    gl->stats.upload_bytes += bytes;
}

/* Binds a texture to its unit and to the image unit of the same order, first making it if it is too small. */
static horde_status reserve_texture(horde_gl *gl, uint32_t unit, GLenum format, uint32_t width, uint32_t height,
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

static GLuint use_kernel(const horde_gl *gl, const horde_gl_job *job, horde_kernel kernel) {
    const horde_gl_program *program = &gl->compute.kernels[kernel];
    horde_gl_use_program(program, job);
    return program->name;
}

static void build_pyramid(horde_gl *gl, const horde_gl_job *job, const horde_compute_desc *desc) {
    HORDE_ZONE_BEGIN(compute_pyramid);
    /* The host's texture may be set up for shadow comparisons or mipmaps. A new sampler object compares nothing. */
    GLuint *sampler = &gl->compute.depth_sampler;
    glGenSamplers(!*sampler, sampler);
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    horde_gl_bind_texture(gl, HORDE_UNIT_OCCLUDERS, GL_TEXTURE_2D, job->how->occluders);
    glBindSampler(gl->desc.first_texture_unit + HORDE_UNIT_OCCLUDERS, *sampler);
    GLint location = glGetUniformLocation(use_kernel(gl, job, HORDE_KERNEL_PYRAMID), "horde_pyramid_level");
    for (uint32_t level = 0; level < job->compute->pyramid_levels; level++) {
        glUniform1i(location, (GLint)level);
        glDispatchCompute(((desc->width - 1) >> (level + 5)) + 1, ((desc->height - 1) >> (level + 5)) + 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    horde_gl_bind_texture(gl, HORDE_UNIT_OCCLUDERS, GL_TEXTURE_2D, 0);
    HORDE_ZONE_END(compute_pyramid);
}

static void cull(horde_gl *gl, const horde_gl_job *job) {
    const uint32_t *groups = job->compute->cull_groups;
    HORDE_ZONE_BEGIN(compute_cull);
    use_kernel(gl, job, HORDE_KERNEL_CULL);
    glDispatchCompute(groups[0], groups[1], 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    HORDE_ZONE_END(compute_cull);
    HORDE_ZONE_BEGIN(compute_list);
    use_kernel(gl, job, HORDE_KERNEL_PLAN);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    use_kernel(gl, job, HORDE_KERNEL_LIST);
    glDispatchCompute(groups[0], groups[1], 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
    HORDE_ZONE_END(compute_list);
}

static void rasterise(horde_gl *gl, const horde_gl_job *job, bool second_pass) {
    HORDE_ZONE_BEGIN(compute_meshes);
    glUniform1i(glGetUniformLocation(use_kernel(gl, job, HORDE_KERNEL_MESHES), "horde_second_pass"), second_pass);
    glDispatchComputeIndirect(offsetof(horde_compute_state, mesh_groups));
    HORDE_ZONE_END(compute_meshes);
    HORDE_ZONE_BEGIN(compute_sprites);
    glUniform1i(glGetUniformLocation(use_kernel(gl, job, HORDE_KERNEL_SPRITES), "horde_second_pass"), second_pass);
    glDispatchComputeIndirect(offsetof(horde_compute_state, sprite_groups));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    HORDE_ZONE_END(compute_sprites);
}

static void resolve_surfaces(horde_gl *gl, const horde_gl_job *job) {
    const horde_draw *draws = job->pass->draws;
    HORDE_ZONE_BEGIN(compute_surfaces);
    GLuint program = use_kernel(gl, job, HORDE_KERNEL_SURFACES);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, gl->asset->buffers[HORDE_BUFFER_VERTICES]);
    for (const horde_draw *draw = draws; draw < draws + job->pass->draw_count; draw++) {
        const horde_draw *first = draws;
        while (first->material != draw->material) {
            first++;
        }
        if (first == draw && draw->material != HORDE_NONE && !(draw->variant & HORDE_VARIANT_MASKED)) {
            horde_gl_use_material(gl, &gl->compute.kernels[HORDE_KERNEL_SURFACES], draw);
            glUniform1i(glGetUniformLocation(program, "horde_variant"), (GLint)draw->variant);
            glUniform1ui(glGetUniformLocation(program, "horde_material_index"), draw->material);
            glDispatchComputeIndirect(offsetof(horde_compute_state, pixel_groups));
        }
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    HORDE_ZONE_END(compute_surfaces);
}

static void take_keys(horde_gl *gl, const horde_gl_job *job) {
    HORDE_ZONE_BEGIN(compute_keys);
    use_kernel(gl, job, HORDE_KERNEL_KEYS);
    glDispatchComputeIndirect(offsetof(horde_compute_state, pixel_groups));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    HORDE_ZONE_END(compute_keys);
}

static horde_compute_desc describe_target(const horde_gl *gl, const horde_gl_job *job) {
    const horde_gl_pass *how = job->how;
    GLint viewport[4], samples = 0, depth_mode = GL_NEGATIVE_ONE_TO_ONE, origin = GL_LOWER_LEFT, depth_test = GL_LESS;
    glGetIntegerv(GL_VIEWPORT, viewport);
    glGetIntegerv(GL_SAMPLES, &samples);
    glGetIntegerv(GL_DEPTH_FUNC, &depth_test);
    if (gl->clip_control) {
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &depth_mode);
        glGetIntegerv(GL_CLIP_ORIGIN, &origin);
    }
    /* Compute finds one sample a pixel, of the nearest surface. Any other kind of pass needs the hardware. */
    bool nearest_wins = glIsEnabled(GL_DEPTH_TEST) && depth_test != GL_ALWAYS && !glIsEnabled(GL_STENCIL_TEST) &&
                        (how->depth_only || !glIsEnabled(GL_BLEND));
    horde_compute_desc desc = {
        .width = (uint32_t)viewport[2],
        .height = (uint32_t)viewport[3],
        .pixels_per_triangle =
            nearest_wins && samples <= 1 && viewport[2] && viewport[3] ? job->pixels_per_triangle : 0,
        .depth_from_zero = depth_mode == GL_ZERO_TO_ONE,
        .flip_winding = how->flip_winding,
        .occluders = how->occluders != 0,
        .occluders_flipped = origin != GL_LOWER_LEFT,
        .occluder_origin = {viewport[0], viewport[1]},
    };
    glGetFloatv(GL_DEPTH_RANGE, desc.depth_range);
    if (glIsEnabled(GL_POLYGON_OFFSET_FILL)) {
        glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &desc.slope_offset);
        glGetFloatv(GL_POLYGON_OFFSET_UNITS, &desc.depth_offset);
        desc.depth_offset *= 0x1p-24F;
    }
    return desc;
}

static horde_status reserve_pixels(horde_gl *gl, const horde_gl_job *job, const horde_compute_desc *desc,
                                   horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    uint64_t bytes = sizeof(uint32_t) * desc->width * desc->height;
    bool shades = !job->how->depth_only, is_new = bytes > compute->pixels.bytes;
    HORDE_TRY(reserve_texture(gl, HORDE_UNIT_KEYS, GL_R32UI, desc->width, desc->height, 1, error));
    HORDE_TRY(reserve_texture(gl, HORDE_UNIT_SURFACES, GL_RGBA32UI, shades ? desc->width : 1, shades ? desc->height : 1,
                              1, error));
    HORDE_TRY(reserve_buffer(&compute->pixels, 3, bytes, error));
    if (is_new) {
        use_kernel(gl, job, HORDE_KERNEL_KEYS); /* to zero them */
        glDispatchCompute((desc->width + 7) / 8, (desc->height + 7) / 8, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
    return HORDE_OK;
}

static horde_status run_kernels(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    horde_gl_view *view = &compute->views[job->pass->list_buffer - HORDE_BUFFER_LISTS];
    horde_compute_desc desc = describe_target(gl, job);
    uint64_t bin_bytes = horde_crowd_get_table(gl->crowd, HORDE_TABLE_INSTANCES).count / 4;
    desc.keeps_levels = view->view == list->view && bin_bytes <= view->known_bytes;
    const horde_compute_pass *pass = job->compute = horde_renderer_compute_pass(gl->renderer, list, &desc, error);
    if (!pass) {
        return HORDE_ERROR_MEMORY;
    }
    HORDE_TRY(reserve_buffer(&view->state, 0, pass->state_bytes, error));
    write_buffer(gl, pass->state, pass->state_bytes);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, view->state.name);
    HORDE_TRY(reserve_buffer(&compute->clusters, 1, pass->cluster_bytes, error));
    if (compute->asset_version != gl->asset_version) {
        write_buffer(gl, pass->clusters, pass->cluster_bytes);
    }
    view->view = list->view;
    view->known_bytes = (uint64_t)BYTES_PER_CULL_GROUP * pass->cull_groups[0] * pass->cull_groups[1];
    uint64_t spare = view->known_bytes > view->bins.bytes ? view->known_bytes / 8 : 0;
    HORDE_TRY(reserve_buffer(&view->bins, 2, view->known_bytes + spare + 4, error));
    HORDE_TRY(reserve_buffer(&compute->pyramid, 3, pass->pyramid_bytes + 4, error));
    uint32_t rows = (pass->list_entries + HORDE_TABLE_SIDE - 1) / HORDE_TABLE_SIDE;
    HORDE_TRY(reserve_texture(gl, HORDE_UNIT_LIST, GL_R32UI, HORDE_TABLE_SIDE,
                              rows < HORDE_COMPUTE_LIST_ROWS ? rows : HORDE_COMPUTE_LIST_ROWS,
                              (rows + HORDE_COMPUTE_LIST_ROWS - 1) / HORDE_COMPUTE_LIST_ROWS, error));
    job->state = view->state.name;
    job->rasterised = desc.pixels_per_triangle > 0;
    if (pass->pyramid_levels) {
        build_pyramid(gl, job, &desc);
    }
    cull(gl, job);
    if (job->rasterised) {
        HORDE_TRY(reserve_pixels(gl, job, &desc, error));
        rasterise(gl, job, false);
        if (!job->how->depth_only) {
            rasterise(gl, job, true);
            resolve_surfaces(gl, job);
        }
        take_keys(gl, job);
    }
    return HORDE_OK;
}

horde_status horde_gl_check_compute(const horde_gl *gl, horde_error *error) {
    if (!gl->has_compute) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the compute path needs OpenGL 4.3 or OpenGL ES 3.1, and this context is %s",
                          (const char *)glGetString(GL_VERSION));
    }
    return HORDE_OK;
}

horde_status horde_gl_run_compute(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    HORDE_TRY(horde_gl_check_compute(gl, error));
    HORDE_TRY(compute->asset_version == gl->asset_version ? HORDE_OK : horde_gl_make_compute_programs(gl, error));
    host_bindings saved = save_bindings();
    horde_status status = run_kernels(gl, job, list, error);
    restore_bindings(&saved);
    if (status != HORDE_OK) {
        horde_gl_drop_compute(gl);
        return status;
    }
    compute->asset_version = gl->asset_version;
    compute->bytes = compute->clusters.bytes + compute->pixels.bytes + compute->pyramid.bytes;
    for (int index = 0; index < HORDE_GL_VIEWS; index++) {
        compute->bytes += compute->views[index].bins.bytes + (index < IMAGE_UNITS ? compute->images[index].bytes : 0);
    }
    gl->stats.gpu_bytes = gl->info->gpu_bytes + compute->bytes;
    return HORDE_OK;
}

void horde_gl_drop_compute(horde_gl *gl) {
    horde_gl_compute *compute = &gl->compute;
    for (int index = 0; index < HORDE_GL_VIEWS; index++) {
        glDeleteBuffers(2, (GLuint[]){compute->views[index].state.name, compute->views[index].bins.name});
    }
    for (int kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        glDeleteProgram(compute->kernels[kernel].name);
    }
    glDeleteProgram(compute->pixel_programs[0].name);
    glDeleteProgram(compute->pixel_programs[1].name);
    glDeleteSamplers(1, &compute->depth_sampler);
    glDeleteBuffers(3, (GLuint[]){compute->clusters.name, compute->pixels.name, compute->pyramid.name});
    glDeleteTextures(3, (GLuint[]){compute->images[0].name, compute->images[1].name, compute->images[2].name});
    *compute = (horde_gl_compute){0};
}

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
    if (list->crowd != gl->crowd || view == gl->compute.views + HORDE_GL_VIEWS) {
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
    glBufferData(GL_COPY_WRITE_BUFFER, sizeof(horde_compute_state), NULL, GL_STREAM_READ);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, sizeof(horde_compute_state));
    const horde_compute_state *state = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, sizeof *state, GL_MAP_READ_BIT);
    for (horde_batch *batch = batches; state && batch < batches + list->batch_count; batch++) {
        uint32_t bin = batch->level == HORDE_LEVEL_SPRITE_GROUPS ? HORDE_COMPUTE_SPRITE_BIN
                                                                 : 4 * batch->level + 2 * batch->mirrored;
        batch->drawn = state->counts[bin] + state->counts[bin + 1];
    }
    glDeleteBuffers(1, &copy);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)host_buffers[0]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)host_buffers[1]);
    return state ? HORDE_OK : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the GPU's counts could not be read");
}
