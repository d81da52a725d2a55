#include "compare/mesh.h"

#include "gl/renderer.h"
#include "stage/program.h"

static const char mesh_shader[] = {
#include "mesh.glsl.inc"
};

static const char shade_shader[] = "#define horde_shade(surface) horde_output(horde_light(surface))\n";

static uint32_t variant_of(const horde_mesh *mesh, uint32_t part, bool depth_only) {
    uint32_t variant = mesh->gl->asset->part_variants[part];
    return depth_only ? horde_gl_depth_variant(variant) : variant;
}

static horde_status compile(horde_mesh *mesh, uint32_t variant, const horde_mesh_desc *desc, horde_error *error) {
    char defines[32 * HORDE_VARIANT_BITS];
    size_t length = 0;
    for (uint32_t bit = 0; bit < HORDE_VARIANT_BITS; bit++) {
        length +=
            (size_t)snprintf(defines + length, sizeof defines - length, "%s", horde_gl_variant_define(variant, bit));
    }
    horde_program_desc program = {
        .name = "mesh",
        .vertex = {"#define HORDE_VERTEX\n#define VARYING out\n", defines},
        .fragment = {"#define HORDE_FRAGMENT\n#define VARYING in\n", defines, horde_gl_source("horde_light.glsl"),
                     shade_shader, mesh_shader},
    };
    size_t count = 2;
    for (size_t i = 0; i < sizeof desc->pose / sizeof *desc->pose && desc->pose[i]; i++) {
        program.vertex[count++] = desc->pose[i];
    }
    program.vertex[count] = mesh_shader;
    return mesh->programs[variant] ? HORDE_OK : horde_program_create(&mesh->programs[variant], &program, error);
}

static void create_vertex_arrays(horde_mesh *mesh) {
    const horde_gl_asset *uploaded = mesh->gl->asset;
    glGenVertexArrays(1, &mesh->welded_array);
    glBindVertexArray(mesh->welded_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, uploaded->indices);
    glGenVertexArrays(1, &mesh->drawn_array);
    glBindVertexArray(mesh->drawn_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, uploaded->indices);
    glBindBuffer(GL_ARRAY_BUFFER, uploaded->vertices);
    const size_t stride = sizeof(horde_vertex);
    horde_attribute(HORDE_ANIMATED_LOCATION, 1, GL_UNSIGNED_INT, HORDE_PER_VERTEX, stride, 0);
    horde_attribute(HORDE_UV_LOCATION, 2, GL_FLOAT, HORDE_PER_VERTEX, stride, offsetof(horde_vertex, uv));
    horde_attribute(HORDE_COLOR_LOCATION, 4, GL_UNSIGNED_SHORT, HORDE_PER_VERTEX, stride,
                    offsetof(horde_vertex, color));
}

horde_status horde_mesh_create(horde_mesh *mesh, const horde_gl *gl, const horde_mesh_desc *desc, horde_error *error) {
    const horde_asset_info *info = horde_asset_get_info(gl->asset->asset);
    *mesh = (horde_mesh){.gl = gl,
                         .programs = calloc(HORDE_VARIANT_COUNT, sizeof *mesh->programs),
                         .part_count = info->levels->part_count,
                         .vertex_count = info->levels->vertex_count,
                         .no_welding = desc->no_welding,
                         .gpu_bytes = gl->asset->bytes};
    if (!mesh->programs) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (const horde_gl_table *table = gl->asset->tables; table < gl->asset->tables + HORDE_TABLE_COUNT; table++) {
        mesh->gpu_bytes -= sizeof(uint32_t) * HORDE_TABLE_SIDE * table->texel_words * table->rows * table->layers;
    }
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        HORDE_TRY(compile(mesh, variant_of(mesh, part, false), desc, error));
        HORDE_TRY(compile(mesh, variant_of(mesh, part, true), desc, error));
    }
    create_vertex_arrays(mesh);
    return HORDE_OK;
}

void horde_mesh_destroy(horde_mesh *mesh) {
    for (uint32_t variant = 0; mesh->programs && variant < HORDE_VARIANT_COUNT; variant++) {
        glDeleteProgram(mesh->programs[variant]);
    }
    glDeleteVertexArrays(1, &mesh->drawn_array);
    glDeleteVertexArrays(1, &mesh->welded_array);
    free(mesh->programs);
    *mesh = (horde_mesh){0};
}

static void bind_material(GLuint program, const horde_material *material, const horde_gl_material *uploaded) {
    float rows[HORDE_MATERIAL_ROWS * 4];
    horde_gl_material_rows(material, rows);
    glUniform4fv(glGetUniformLocation(program, "horde_material"), HORDE_MATERIAL_ROWS, rows);
    glUniform1f(glGetUniformLocation(program, "horde_normal_scale"), material->normal_scale);
    static const char *const samplers[] = {"horde_base_texture", "horde_normal_texture", "horde_emissive_texture"};
    for (uint32_t role = 0; role < HORDE_MATERIAL_TEXTURES; role++) {
        horde_bind_texture(program, samplers[role], HORDE_UNIT_BASE + role, GL_TEXTURE_2D, uploaded->textures[role]);
    }
    (material->flags & HORDE_MATERIAL_DOUBLE_SIDED ? glDisable : glEnable)(GL_CULL_FACE);
}

horde_mesh_part horde_mesh_bind_part(const horde_mesh *mesh, uint32_t number, const horde_camera *camera,
                                     const horde_gl_pass *pass) {
    const horde_gl_asset *uploaded = mesh->gl->asset;
    const horde_asset_info *info = horde_asset_get_info(uploaded->asset);
    const horde_part *part = &info->parts[number];
    uint32_t variant = variant_of(mesh, number, pass->depth_only);
    GLuint program = mesh->programs[variant];
    glUseProgram(program);
    float matrix[16];
    horde_camera_matrix(camera, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "horde_view_projection"), 1, GL_FALSE, matrix);
    if (!pass->depth_only) {
        horde_gl_bind_light(pass, camera, program, HORDE_UNIT_SHADOW);
    }
    bind_material(program, &info->materials[part->material], &uploaded->materials[part->material]);
    bool welded = variant == HORDE_VARIANT_DEPTH && !mesh->no_welding;
    glBindVertexArray(welded ? mesh->welded_array : mesh->drawn_array);
    size_t first = welded ? part->first_depth_index : part->first_index;
    return (horde_mesh_part){number, program, part->index_count, uploaded->index_type, first * uploaded->index_size};
}

void horde_mesh_draw_part(const horde_mesh_part *part, uint32_t instances) {
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count, part->index_type,
                            horde_gl_offset(part->index_offset), (GLsizei)instances);
}

void horde_mesh_unbind(void) {
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
}
