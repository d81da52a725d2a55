/* Carrying out the render layer's passes. */
#include "gl/renderer.h"

#include "base/debug.h"

static const horde_gl_pass default_pass = {0};

static horde_pass_desc describe_pass(const horde_gl_pass *pass) {
    horde_pass_desc desc = {pass->depth_only, pass->linear_output, pass->flip_winding,
                            .light.shadow_camera = pass->light.shadow_texture ? pass->light.shadow_camera : NULL,
                            .previous_camera = pass->previous_camera};
    _Static_assert(offsetof(horde_light, fog_density) == offsetof(horde_gl_light, fog_density), "they start alike");
    memcpy(&desc.light, &pass->light, offsetof(horde_light, fog_density) + sizeof(float));
    return desc;
}

void horde_gl_use_program(const horde_gl_program *program, const horde_gl_job *job) {
    const horde_pass *pass = job->pass;
    glUseProgram(program->name);
    glUniform4uiv(program->constants, (GLsizei)pass->constant_rows, pass->uniforms);
    glUniform4fv(program->lighting, HORDE_LIGHTING_ROWS,
                 (const float *)pass->uniforms + 4 * (size_t)pass->constant_rows);
    if (job->compute) {
        glUniform4uiv(program->compute, (GLsizei)job->compute->constant_rows, job->compute->constants);
    }
}

void horde_gl_use_textures(const horde_gl *gl, const uint32_t *textures) {
    for (uint32_t role = 0; role < HORDE_DRAW_TEXTURES; role++) {
        horde_gl_bind_texture(gl, HORDE_UNIT_MATERIAL + role, GL_TEXTURE_2D, gl->asset->textures[textures[role]]);
    }
}

static void use_shading_program(const horde_gl *gl, const horde_gl_program *program, const horde_gl_job *job) {
    horde_gl_use_program(program, job);
    if (gl->desc.set_uniforms && (!job->how->depth_only || gl->desc.discard_source)) {
        gl->desc.set_uniforms(gl->desc.user, program->name);
    }
    glBindVertexArray(gl->vertex_array);
    (job->compute ? glDisableVertexAttribArray : glEnableVertexAttribArray)(0);
}

static void issue_draws(horde_gl *gl, const horde_gl_job *job) {
    const horde_pass *pass = job->pass;
    GLenum index_type = gl->info->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    glCullFace(GL_BACK);
    for (uint32_t index = 0; index < pass->draw_count; index++) {
        const horde_draw *draw = &pass->draws[index];
        const horde_gl_program *program = &gl->programs[job->compute != NULL][draw->program];
        bool first = index == 0, new_program = first || draw->shader != draw[-1].shader;
        if (new_program) {
            use_shading_program(gl, program, job);
        }
        if (first || memcmp(draw->textures, draw[-1].textures, sizeof draw->textures) != 0) {
            horde_gl_use_textures(gl, draw->textures);
        }
        if (new_program || draw->material != draw[-1].material) {
            glUniform4fv(program->material, HORDE_MATERIAL_ROWS, draw->material_rows[0]);
        }
        if (new_program || draw->cull_back != draw[-1].cull_back || draw->clockwise != draw[-1].clockwise) {
            (draw->cull_back ? glEnable : glDisable)(GL_CULL_FACE);
            glFrontFace(draw->clockwise ? GL_CW : GL_CCW);
        }
        if (job->compute) {
            glUniform1ui(program->draw_index, index);
            glDrawElementsIndirect(GL_TRIANGLES, index_type,
                                   horde_gl_offset(sizeof(horde_compute_state) + index * sizeof(uint32_t[6])));
            continue;
        }
        /* ES 3.0 has no base instance, so the attribute itself starts at the draw's first. */
        glBindBuffer(GL_ARRAY_BUFFER, gl->buffers[pass->list_buffer]);
        glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, horde_gl_offset(draw->first_instance * sizeof(uint32_t)));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, index_type,
                                horde_gl_offset((size_t)draw->first_index * gl->info->index_size),
                                (GLsizei)draw->instance_count);
    }
    gl->stats.draw_calls += pass->draw_count;
    gl->stats.triangles += pass->triangles;
}

static horde_status draw_job(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_error *error) {
    bool shadowed = !job->how->depth_only && job->how->light.shadow_texture;
    horde_gl_bind_texture(gl, HORDE_UNIT_SHADOW, GL_TEXTURE_2D,
                          shadowed ? job->how->light.shadow_texture : gl->no_shadow);
    if (list->camera.path == HORDE_PATH_RASTER) {
        issue_draws(gl, job);
        return HORDE_OK;
    }
    HORDE_TRY(horde_gl_run_compute(gl, job, list, error));
    GLint host_buffer = 0;
    glGetIntegerv(GL_DRAW_INDIRECT_BUFFER_BINDING, &host_buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, job->state);
    HORDE_ZONE_BEGIN(gl_indirect_draws);
    issue_draws(gl, job);
    HORDE_ZONE_END(gl_indirect_draws);
    if (job->rasterised) {
        HORDE_ZONE_BEGIN(gl_pixels);
        use_shading_program(gl, &gl->compute.pixel_programs[job->how->depth_only], job);
        glDisable(GL_CULL_FACE);
        glDrawArraysIndirect(GL_TRIANGLES, horde_gl_offset(offsetof(horde_compute_state, pixel_draw)));
        gl->stats.draw_calls++;
        HORDE_ZONE_END(gl_pixels);
    }
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, (GLuint)host_buffer);
    return HORDE_OK;
}

horde_status horde_gl_upload(horde_gl *gl, const horde_draw_list *list, horde_error *error) {
    HORDE_REQUIRE(gl, "the renderer", error);
    HORDE_REQUIRE(list, "the draw list", error);
    horde_gl_state host_state = horde_gl_save_state(gl);
    horde_status status = horde_gl_synchronise(gl, list, error);
    horde_gl_restore_state(gl, &host_state);
    return status;
}

static horde_status prepare(horde_gl *gl, const horde_draw_list *list, const horde_gl_pass *how,
                            const horde_pass **pass, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(how, "horde_gl_pass", error));
    HORDE_TRY(horde_check_reserved(&how->reserved_word, sizeof how->reserved_word, "horde_gl_pass", error));
    HORDE_TRY(HORDE_CHECK_RESERVED(&how->light, "horde_gl_light", error));
    if (how->light.shadow_texture && !how->light.shadow_camera) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a shadow_texture needs its shadow_camera");
    }
    HORDE_TRY(horde_gl_upload(gl, list, error));
    horde_pass_desc desc = describe_pass(how);
    *pass = horde_renderer_pass(gl->renderer, list, &desc, error);
    return *pass ? HORDE_OK : HORDE_ERROR_ARGUMENT;
}

horde_status horde_gl_draw(horde_gl *gl, const horde_draw_list *list, const horde_gl_pass *pass, horde_error *error) {
    pass = pass ? pass : &default_pass;
    const horde_pass *prepared = NULL;
    HORDE_TRY(prepare(gl, list, pass, &prepared, error));
    HORDE_ZONE_BEGIN(gl_draw);
    horde_gl_state host_state = horde_gl_save_state(gl);
    horde_gl_masks masks = pass->depth_only ? horde_gl_write_colors(gl, false) : (horde_gl_masks){0};
    horde_gl_job job = {.how = pass, .pass = prepared};
    horde_gl_begin_job(gl, &job, list);
    horde_status status = draw_job(gl, &job, list, error);
    horde_gl_end_job(gl, &job, list, status);
    if (pass->depth_only) {
        horde_gl_restore_masks(gl, &masks);
    }
    horde_gl_restore_state(gl, &host_state);
    HORDE_ZONE_END(gl_draw);
    return status;
}

const char *horde_gl_source(const char *name) {
    return horde_shader_source(name);
}

horde_status horde_gl_bind_pose(horde_gl *gl, const horde_draw_list *list, uint32_t program, horde_error *error) {
    const horde_pass *pass = NULL;
    GLint history = glGetUniformLocation(program, "horde_has_history");
    if (gl && history >= 0) {
        horde_renderer_keep_history(gl->renderer);
    }
    HORDE_TRY(prepare(gl, list, &default_pass, &pass, error));
    glUniform1i(history, GL_TRUE);
    horde_gl_set_data_units(gl, program);
    glUniform4uiv(glGetUniformLocation(program, "horde_constants"), (GLsizei)pass->constant_rows, pass->uniforms);
    return HORDE_OK;
}

void horde_gl_bind_light(const horde_gl_pass *pass, const horde_camera *camera, uint32_t program,
                         uint32_t texture_unit) {
    pass = pass ? pass : &default_pass;
    horde_pass_desc desc = describe_pass(pass);
    float rows[HORDE_LIGHTING_ROWS][4];
    horde_lighting_rows(&desc, camera, rows);
    glUniform4fv(glGetUniformLocation(program, "horde_lighting"), HORDE_LIGHTING_ROWS, rows[0]);
    glUniform1i(glGetUniformLocation(program, "horde_shadow_map"), (GLint)texture_unit);
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    glActiveTexture(GL_TEXTURE0 + texture_unit);
    glBindTexture(GL_TEXTURE_2D, pass->light.shadow_texture);
    glBindSampler(texture_unit, 0);
    glActiveTexture((GLenum)active);
}
