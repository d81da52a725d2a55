/* Compiling the shaders. */
#include "gl/renderer.h"

#include "base/debug.h"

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
                                 stage == GL_VERTEX_SHADER     ? "vertex"
                                 : stage == GL_FRAGMENT_SHADER ? "fragment"
                                                               : "compute",
                                 log);
}

static horde_status compile_stages(const horde_gl *gl, GLuint program, const char *defines, const char *shade,
                                   const char *body, horde_error *error) {
    const char *version = gl->desktop ? "#version 330 core\n" : "#version 300 es\n";
    const char *precision = "\nprecision highp float;\nprecision highp int;\n";
    const char *vertex[] = {version, precision, defines, "#define HORDE_VERTEX\n", body};
    if (strstr(defines, "HORDE_KERNEL")) {
        const char *kernel[] = {gl->desktop ? "#version 430 core\n" : "#version 310 es\n", precision, defines, body};
        return compile(program, GL_COMPUTE_SHADER, kernel, 4, error);
    }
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
                              shade == gl->desc.shade_source ? "#define HORDE_CUSTOM_SHADE\n" : "",
                              "#define HORDE_FRAGMENT\n#define HORDE_RENDERER\n#line 1\n",
                              top,
                              "\n",
                              undo,
                              precision,
                              horde_shader_source("horde_light.glsl"),
                              horde_shader_source("horde_look.glsl"),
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

/* Does nothing if the program is made already, of the same shader. `more` is further lines of macros. */
static horde_status make_program(horde_gl *gl, horde_gl_program *program, uint32_t shader, const char *more,
                                 horde_error *error) {
    static const char *const samplers[] = {"horde_base_texture", "horde_normal_texture", "horde_emissive_texture",
                                           "horde_dye_texture",  "horde_shadow_map",     "horde_list",
                                           "horde_surfaces",     "horde_keys",           "horde_occluders"};
    if (program->name && program->shader == shader) {
        return HORDE_OK;
    }
    char defines[128];
    snprintf(defines, sizeof defines, "#define HORDE_SHADER %u\n%s", (unsigned)shader, more);
    bool kernel = strstr(more, "HORDE_KERNEL"), shades = gl->desc.shade_source && !(shader & HORDE_SHADER_DEPTH);
    GLuint name = 0;
    HORDE_TRY(horde_gl_link(gl, &name, defines, shades ? gl->desc.shade_source : gl->desc.discard_source,
                            horde_shader_source(kernel ? "horde_compute.glsl" : "horde_draw.glsl"), error));
    gl->programs_linked++;
    glDeleteProgram(program->name);
    *program = (horde_gl_program){name,
                                  shader,
                                  glGetUniformLocation(name, "horde_constants"),
                                  glGetUniformLocation(name, "horde_lighting"),
                                  glGetUniformLocation(name, "horde_material"),
                                  glGetUniformLocation(name, "horde_compute"),
                                  glGetUniformLocation(name, "horde_draw_index")};
    horde_gl_set_data_units(gl, name);
    for (uint32_t unit = HORDE_UNIT_MATERIAL; unit <= HORDE_UNIT_OCCLUDERS; unit++) {
        glUniform1i(glGetUniformLocation(name, samplers[unit - HORDE_UNIT_MATERIAL]),
                    (GLint)(gl->desc.first_texture_unit + unit));
    }
    return HORDE_OK;
}

horde_status horde_gl_make_programs(horde_gl *gl, horde_path path, horde_error *error) {
    HORDE_ASSERT(gl->info->shader_count <= HORDE_GL_SHADERS);
    const char *indirect = path == HORDE_PATH_COMPUTE ? "#define HORDE_INDIRECT\n" : "";
    for (uint32_t index = 0; index < gl->info->shader_count; index++) {
        HORDE_TRY(make_program(gl, &gl->programs[path][index], gl->info->shaders[index], indirect, error));
    }
    return HORDE_OK;
}

horde_status horde_gl_make_compute_programs(horde_gl *gl, horde_error *error) {
    bool bones = horde_asset_get_info(gl->info->asset)->store == HORDE_STORE_BONES;
    uint32_t shader = gl->info->crowd_shader | (bones ? HORDE_SHADER_BONES : 0);
    for (int kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        char define[40];
        snprintf(define, sizeof define, "#define HORDE_KERNEL %d\n", kernel);
        HORDE_TRY(make_program(gl, &gl->compute.kernels[kernel], shader, define, error));
    }
    for (uint32_t depth = 0; depth <= HORDE_SHADER_DEPTH; depth++) {
        HORDE_TRY(make_program(gl, &gl->compute.pixel_programs[depth], shader | depth,
                               "#define HORDE_INDIRECT\n#define HORDE_PIXELS\n", error));
    }
    return horde_gl_make_programs(gl, HORDE_PATH_COMPUTE, error);
}
