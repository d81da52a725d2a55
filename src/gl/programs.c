/* Compiling the shaders. */
#include "gl/renderer.h"

static horde_status compile(GLuint program, GLenum stage, const char *const *pieces, GLsizei count,
                            horde_error *error) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, pieces, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[900] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? HORDE_OK
                    : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "a %s shader did not compile: %s",
                                 stage == GL_VERTEX_SHADER ? "vertex" : "fragment", log);
}

static horde_status compile_stages(const horde_gl *gl, GLuint program, const char *defines, const char *shade,
                                   const char *body, horde_error *error) {
    const char *version = gl->desktop ? "#version 330 core\n" : "#version 300 es\n";
    const char *precision = "\nprecision highp float;\nprecision highp int;\n";
    const char *vertex[] = {version, precision, defines, "#define HORDE_VERTEX\n", body};
    HORDE_TRY(compile(program, GL_VERTEX_SHADER, vertex, 5, error));
    if (!shade) {
        vertex[3] = "#define HORDE_FRAGMENT\n";
        return compile(program, GL_FRAGMENT_SHADER, vertex, 5, error);
    }
    size_t size = strlen(shade) + 1;
    char *top = horde_allocate(&gl->desc.host, 3, size);
    if (!top) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    char *undo = top + size, *rest = undo + size;
    horde_gl_hoist_extensions(memcpy(top, shade, size), undo, memcpy(rest, shade, size));
    /* Each #line makes the compiler's messages count lines as the host's source does. */
    const char *fragment[] = {version,
                              defines,
                              "#define HORDE_FRAGMENT\n#define HORDE_CUSTOM_SHADE\n#line 1\n",
                              top,
                              "\n",
                              undo,
                              precision,
                              horde_shader_source("horde_light.glsl"),
                              "#line 1\n",
                              rest,
                              "\n",
                              body};
    horde_status status = compile(program, GL_FRAGMENT_SHADER, fragment, sizeof fragment / sizeof *fragment, error);
    horde_free(&gl->desc.host, top, 3, size);
    return status;
}

horde_status horde_gl_link(const horde_gl *gl, GLuint *program, const char *defines, const char *shade,
                           const char *body, horde_error *error) {
    GLuint name = glCreateProgram();
    horde_status status = compile_stages(gl, name, defines, shade, body, error);
    GLint linked = GL_FALSE;
    char log[900] = "";
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    if (status == HORDE_OK && !linked) {
        status = HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the shaders did not link: %s", log);
    }
    if (status != HORDE_OK) {
        glDeleteProgram(name);
        return status;
    }
    glUseProgram(*program = name);
    return HORDE_OK;
}

void horde_gl_set_data_units(const horde_gl *gl, GLuint program) {
    /* A host's own shader may name the nine tables, in place of the buffers that hold them. */
    static const char *const samplers[HORDE_DATA_BUFFERS][6] = {
        {"horde_crowd_data", "horde_instances", "horde_fades", "horde_clocks", "horde_groups"},
        {"horde_asset_data", "horde_timeline", "horde_skin", "horde_sprite_tiles"},
        {"horde_frame_data", "horde_frames"},
        {"horde_sprite_data", "horde_sprite_texels"},
    };
    for (uint32_t buffer = 0; buffer < HORDE_DATA_BUFFERS; buffer++) {
        for (const char *const *name = samplers[buffer]; *name; name++) {
            glUniform1i(glGetUniformLocation(program, *name), (GLint)(gl->desc.first_texture_unit + buffer));
        }
    }
}

horde_status horde_gl_make_programs(horde_gl *gl, horde_error *error) {
    static const char *const samplers[] = {"horde_base_texture", "horde_normal_texture", "horde_emissive_texture",
                                           "horde_shadow_map"};
    for (const uint32_t *variant = gl->info->variants; variant < gl->info->variants + gl->info->variant_count;
         variant++) {
        if (gl->programs[*variant].name) {
            continue;
        }
        GLuint name = 0;
        char define[40];
        snprintf(define, sizeof define, "#define HORDE_VARIANT %u\n", (unsigned)*variant);
        HORDE_TRY(horde_gl_link(gl, &name, define, *variant & HORDE_VARIANT_DEPTH ? NULL : gl->desc.shade_source,
                                horde_shader_source("horde_draw.glsl"), error));
        gl->programs[*variant] = (horde_gl_program){name, glGetUniformLocation(name, "horde_constants"),
                                                    glGetUniformLocation(name, "horde_lighting"),
                                                    glGetUniformLocation(name, "horde_material")};
        horde_gl_set_data_units(gl, name);
        for (uint32_t unit = HORDE_UNIT_MATERIAL; unit <= HORDE_UNIT_SHADOW; unit++) {
            glUniform1i(glGetUniformLocation(name, samplers[unit - HORDE_UNIT_MATERIAL]),
                        (GLint)(gl->desc.first_texture_unit + unit));
        }
    }
    return HORDE_OK;
}
