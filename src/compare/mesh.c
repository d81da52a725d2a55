#include "compare/mesh.h"

#include "gl/renderer.h"
#include "stage/program.h"
#include "tables/constants.h"

static horde_status compile(horde_mesh *mesh, const horde_draw *draw, const horde_mesh_desc *desc, horde_error *error) {
    char define[40];
    snprintf(define, sizeof define, "#define HORDE_SHADER %u\n", (unsigned)draw->shader);
    const char *body = horde_shader_source("horde_draw.glsl");
    horde_program_desc program = {
        .name = "mesh",
        .vertex = {"#define HORDE_VERTEX\n", define},
        .fragment = {"#define HORDE_FRAGMENT\n", define, body},
    };
    size_t count = 2;
    for (size_t i = 0; i < sizeof desc->pose / sizeof *desc->pose && desc->pose[i]; i++) {
        program.vertex[count++] = desc->pose[i];
    }
    program.vertex[count++] = "\n#ifndef HORDE_POSE\n#define HORDE_POSE\n#endif\n"; /* leaves Horde's own out */
    program.vertex[count] = body;
    GLuint *name = &mesh->programs[draw->program];
    return *name ? HORDE_OK : horde_program_create(name, &program, error);
}

static void create_vertex_arrays(horde_mesh *mesh) {
    const GLuint *buffers = mesh->gl->asset->buffers;
    glGenVertexArrays(1, &mesh->welded_array);
    glBindVertexArray(mesh->welded_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[HORDE_BUFFER_INDICES]);
    glGenVertexArrays(1, &mesh->drawn_array);
    glBindVertexArray(mesh->drawn_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[HORDE_BUFFER_INDICES]);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[HORDE_BUFFER_VERTICES]);
    const size_t stride = sizeof(horde_vertex);
    horde_attribute(HORDE_ANIMATED_LOCATION, 1, GL_UNSIGNED_INT, HORDE_PER_VERTEX, stride, 0);
    horde_attribute(HORDE_UV_LOCATION, 2, GL_FLOAT, HORDE_PER_VERTEX, stride, offsetof(horde_vertex, uv));
    horde_attribute(HORDE_COLOR_LOCATION, 4, GL_UNSIGNED_SHORT, HORDE_PER_VERTEX, stride,
                    offsetof(horde_vertex, color));
}

/* The draws that Horde would make for the one character in `list`, if it were at `level`. */
static horde_status record_level(horde_mesh *mesh, const horde_mesh_desc *desc, horde_draw_list list, uint32_t level,
                                 horde_error *error) {
    const horde_level *parts = &horde_asset_get_info(mesh->gl->info->asset)->levels[level];
    list.batches = &(horde_batch){.level = level, .count = 1, .drawn = 1};
    for (size_t depth = 0; depth < 2; depth++) {
        const horde_pass *pass =
            horde_renderer_pass(mesh->gl->renderer, &list, &(horde_pass_desc){.depth_only = depth}, error);
        if (!pass) {
            return error->status;
        }
        for (size_t part = 0; part < parts->part_count; part++) {
            horde_draw *pair = &mesh->draws[2 * (parts->first_part + part)];
            pair[depth] = pass->draws[part];
            pair[depth].first_index = pair[desc->no_welding ? 0 : depth].first_index;
            HORDE_TRY(compile(mesh, &pair[depth], desc, error));
        }
    }
    list.camera.shadow = true;
    const horde_pass *pass =
        horde_renderer_pass(mesh->gl->renderer, &list, &(horde_pass_desc){.depth_only = true}, error);
    if (!pass) {
        return error->status;
    }
    const horde_draw *draw = pass->draws;
    for (size_t part = parts->first_part; part < parts->first_part + parts->part_count; part++, draw++) {
        uint32_t all = mesh->draws[2 * part].index_count;
        draw += draw->index_count < all; /* cloth follows the rest, in a draw of its own */
        mesh->two_sided_counts[part] = draw->cull_back || desc->no_welding ? 0 : draw->index_count;
    }
    return HORDE_OK;
}

static horde_status record_draws(horde_mesh *mesh, const horde_mesh_desc *desc, uint32_t level_count,
                                 horde_error *error) {
    horde_camera camera = {.view = {1, [5] = 1, [10] = 1, [15] = 1}, .height = 1, .full_detail = true};
    memcpy(camera.projection, camera.view, sizeof camera.view);
    horde_view *view = horde_crowd_spawn(mesh->crowd, NULL, error) ? horde_view_create(mesh->crowd, error) : NULL;
    const horde_draw_list *list = view ? horde_view_cull(view, &camera, error) : NULL;
    horde_status status = list ? horde_gl_upload(mesh->gl, list, error) : error->status;
    for (uint32_t level = 0; list && level < level_count && status == HORDE_OK; level++) {
        status = record_level(mesh, desc, *list, level, error);
    }
    horde_view_destroy(view);
    return status;
}

horde_status horde_mesh_create(horde_mesh *mesh, const horde_asset *asset, const horde_mesh_desc *desc,
                               horde_error *error) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    *mesh = (horde_mesh){.crowd = horde_crowd_create(asset, NULL, error),
                         .programs = calloc(HORDE_GL_SHADERS, sizeof *mesh->programs),
                         .draws = calloc(2 * (size_t)info->part_count, sizeof *mesh->draws),
                         .two_sided_counts = calloc(info->part_count, sizeof *mesh->two_sided_counts),
                         .part_count = info->levels->part_count,
                         .vertex_count = info->levels->vertex_count,
                         .no_welding = desc->no_welding};
    if (!mesh->crowd || !mesh->programs || !mesh->draws || !mesh->two_sided_counts) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    mesh->gl = horde_gl_create(mesh->crowd, NULL, error);
    HORDE_TRY(mesh->gl ? record_draws(mesh, desc, info->level_count, error) : error->status);
    const horde_renderer_info *uploaded = mesh->gl->info;
    mesh->gpu_bytes = info->vertex_count * sizeof(horde_vertex) + (uint64_t)info->index_count * uploaded->index_size;
    for (uint32_t index = 1; index < uploaded->texture_count; index++) {
        mesh->gpu_bytes += uploaded->textures[index].gpu_bytes;
    }
    create_vertex_arrays(mesh);
    return HORDE_OK;
}

void horde_mesh_destroy(horde_mesh *mesh) {
    for (uint32_t shader = 0; mesh->programs && shader < HORDE_GL_SHADERS; shader++) {
        glDeleteProgram(mesh->programs[shader]);
    }
    glDeleteVertexArrays(1, &mesh->drawn_array);
    glDeleteVertexArrays(1, &mesh->welded_array);
    horde_gl_destroy(mesh->gl);
    horde_crowd_destroy(mesh->crowd);
    free(mesh->programs);
    free(mesh->draws);
    free(mesh->two_sided_counts);
    *mesh = (horde_mesh){0};
}

horde_mesh_part horde_mesh_bind_part(const horde_mesh *mesh, uint32_t number, const horde_camera *camera,
                                     const horde_gl_pass *pass) {
    static const char *const samplers[] = {"horde_base_texture", "horde_normal_texture", "horde_emissive_texture",
                                           "horde_dye_texture"};
    const horde_draw *draw = &mesh->draws[2 * (size_t)number + pass->depth_only];
    GLuint program = mesh->programs[draw->program];
    glUseProgram(program);
    horde_constants constants = {0};
    horde_camera_matrix(camera, constants.view_projection);
    glUniform4uiv(glGetUniformLocation(program, "horde_constants"), sizeof constants / sizeof(GLuint[4]),
                  (const GLuint *)&constants);
    if (!pass->depth_only) {
        horde_gl_bind_light(pass, camera, program, HORDE_UNIT_SHADOW);
    }
    glUniform4fv(glGetUniformLocation(program, "horde_material"), HORDE_MATERIAL_ROWS, draw->material_rows[0]);
    for (uint32_t role = 0; role < HORDE_DRAW_TEXTURES; role++) {
        horde_bind_texture(program, samplers[role], HORDE_UNIT_MATERIAL + role, GL_TEXTURE_2D,
                           mesh->gl->asset->textures[draw->textures[role]]);
    }
    (draw->cull_back ? glEnable : glDisable)(GL_CULL_FACE);
    bool welded = draw->shader & HORDE_SHADER_POSITIONS && !mesh->no_welding;
    glBindVertexArray(welded ? mesh->welded_array : mesh->drawn_array);
    uint32_t size = mesh->gl->info->index_size;
    return (horde_mesh_part){number,
                             program,
                             draw->index_count,
                             size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                             (size_t)draw->first_index * size,
                             camera->shadow && draw->cull_back ? mesh->two_sided_counts[number] : 0};
}

void horde_mesh_draw_part(const horde_mesh_part *part, uint32_t instances) {
    size_t rest = part->index_count - part->cloth_count, size = part->index_type == GL_UNSIGNED_SHORT ? 2 : 4;
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)rest, part->index_type, horde_gl_offset(part->index_offset),
                            (GLsizei)instances);
    if (part->cloth_count) {
        glDisable(GL_CULL_FACE);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->cloth_count, part->index_type,
                                horde_gl_offset(part->index_offset + rest * size), (GLsizei)instances);
        glEnable(GL_CULL_FACE);
    }
}

void horde_mesh_unbind(void) {
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
}
