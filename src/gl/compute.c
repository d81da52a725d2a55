/* Running the compute path's kernels. horde_compute.glsl describes the method. */
#include "gl/renderer.h"

#include "base/debug.h"

enum {
    BYTES_PER_CULL_GROUP = 512
};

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
    /* The images are about to be written, and the last pass's draws may still be reading them. */
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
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
    HORDE_ZONE_BEGIN(compute_surfaces);
    GLuint program = use_kernel(gl, job, HORDE_KERNEL_SURFACES);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, gl->asset->buffers[HORDE_BUFFER_VERTICES]);
    for (uint32_t set = 0; set < job->compute->texture_set_count; set++) {
        horde_gl_use_textures(gl, &job->compute->texture_sets[(size_t)set * HORDE_DRAW_TEXTURES]);
        glUniform1ui(glGetUniformLocation(program, "horde_texture_set"), set);
        glDispatchComputeIndirect(offsetof(horde_compute_state, pixel_groups));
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

static horde_status reserve_pixels(horde_gl *gl, const horde_gl_job *job, const horde_compute_desc *desc,
                                   horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    uint64_t bytes = sizeof(uint32_t) * desc->width * desc->height;
    bool shades = !job->how->depth_only, is_new = bytes > compute->pixels.bytes;
    HORDE_TRY(horde_gl_reserve_texture(gl, HORDE_UNIT_KEYS, GL_R32UI, desc->width, desc->height, 1, error));
    HORDE_TRY(horde_gl_reserve_texture(gl, HORDE_UNIT_SURFACES, GL_RGBA32UI,
                                       shades ? desc->width * horde_gl_surface_texels(gl) : 1,
                                       shades ? desc->height : 1, 1, error));
    HORDE_TRY(horde_gl_reserve_buffer(&compute->pixels, 3, bytes, error));
    if (is_new) {
        use_kernel(gl, job, HORDE_KERNEL_KEYS); /* to zero them */
        glDispatchCompute((desc->width + 7) / 8, (desc->height + 7) / 8, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
    return HORDE_OK;
}

static uint64_t bin_bytes(const horde_compute_pass *pass) {
    return (uint64_t)BYTES_PER_CULL_GROUP * pass->cull_groups[0] * pass->cull_groups[1];
}

static horde_status run_kernels(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_compute_desc desc,
                                horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    horde_gl_view *view = horde_gl_view_of(gl, job);
    desc.keeps_levels = view->view == list->view;
    const horde_compute_pass *pass = horde_renderer_compute_pass(gl->renderer, list, &desc, error);
    if (pass && desc.keeps_levels && bin_bytes(pass) > view->known_bytes) {
        desc.keeps_levels = false;
        pass = horde_renderer_compute_pass(gl->renderer, list, &desc, error);
    }
    job->compute = pass;
    if (!pass) {
        return HORDE_ERROR_MEMORY;
    }
    HORDE_TRY(horde_gl_reserve_buffer(&view->state, 0, pass->state_bytes, error));
    horde_gl_write_buffer(gl, pass->state, pass->state_bytes);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, view->state.name);
    HORDE_TRY(horde_gl_reserve_buffer(&compute->clusters, 1, pass->cluster_bytes, error));
    if (compute->asset_version != gl->asset_version) {
        horde_gl_write_buffer(gl, pass->clusters, pass->cluster_bytes);
    }
    /* With more views than places, this one may have had another before. */
    for (horde_gl_view *each = compute->views; each < compute->views + HORDE_GL_VIEWS; each++) {
        each->view = each->view == list->view ? 0 : each->view;
    }
    view->view = list->view;
    view->known_bytes = bin_bytes(pass);
    uint64_t spare = view->known_bytes > view->bins.bytes ? view->known_bytes / 8 : 0;
    HORDE_TRY(horde_gl_reserve_buffer(&view->bins, 2, view->known_bytes + spare + 4, error));
    HORDE_TRY(horde_gl_reserve_buffer(&compute->pyramid, 3, pass->pyramid_bytes + 4, error));
    uint32_t rows = (pass->list_entries + HORDE_TABLE_SIDE - 1) / HORDE_TABLE_SIDE;
    HORDE_TRY(horde_gl_reserve_texture(gl, HORDE_UNIT_LIST, GL_R32UI, HORDE_TABLE_SIDE,
                                       rows < HORDE_COMPUTE_LIST_ROWS ? rows : HORDE_COMPUTE_LIST_ROWS,
                                       (rows + HORDE_COMPUTE_LIST_ROWS - 1) / HORDE_COMPUTE_LIST_ROWS, error));
    job->state = view->state.name;
    job->rasterised = pass->rasterises;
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

horde_status horde_gl_run_compute(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_error *error) {
    horde_gl_compute *compute = &gl->compute;
    HORDE_TRY(horde_gl_check_compute(gl, error));
    bool ready = compute->asset_version == gl->asset_version && compute->crowd_shader == gl->crowd_shader;
    HORDE_TRY(ready ? HORDE_OK : horde_gl_make_compute_programs(gl, error));
    horde_compute_desc desc;
    HORDE_TRY(horde_gl_describe_target(gl, job, list, &desc, error));
    horde_gl_bindings saved = horde_gl_save_bindings();
    horde_status status = run_kernels(gl, job, list, desc, error);
    horde_gl_restore_bindings(&saved);
    if (status != HORDE_OK) {
        horde_gl_drop_compute(gl);
        return status;
    }
    compute->asset_version = gl->asset_version;
    compute->crowd_shader = gl->crowd_shader;
    compute->bytes = horde_gl_compute_bytes(compute);
    gl->stats.gpu_bytes = gl->info->gpu_bytes + compute->bytes;
    return HORDE_OK;
}
