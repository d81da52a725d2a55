#include "stage/program.h"

#include "base/error.h"

#include <epoxy/gl.h>

const char horde_screen_vertex_shader[] = {
#include "screen.vert.inc"
};

static const char precisions[] = "precision highp float; precision highp int; precision highp sampler2D;\n"
                                 "precision highp usampler2D; precision highp usampler2DArray;\n"
                                 "precision highp sampler2DShadow;\n";

static const char *version_line(bool compute) {
    if (epoxy_is_desktop_gl()) {
        return compute ? "#version 430 core\n" : "#version 330 core\n";
    }
    return compute ? "#version 310 es\n" : "#version 300 es\n";
}

static horde_status attach(GLuint program, GLenum kind, const char *const *pieces, const char *name,
                           horde_error *error) {
    const char *texts[HORDE_PROGRAM_PIECES + 2] = {version_line(kind == GL_COMPUTE_SHADER),
                                                   epoxy_is_desktop_gl() ? "" : precisions};
    GLsizei count = 2;
    for (size_t i = 0; i < HORDE_PROGRAM_PIECES && pieces[i]; i++) {
        texts[count++] = pieces[i];
    }
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[900] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? HORDE_OK
                    : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the %s shader did not compile: %s", name, log);
}

static horde_status build(GLuint program, const horde_program_desc *desc, horde_error *error) {
    if (desc->compute[0]) {
        HORDE_TRY(attach(program, GL_COMPUTE_SHADER, desc->compute, desc->name, error));
    } else {
        HORDE_TRY(attach(program, GL_VERTEX_SHADER, desc->vertex, desc->name, error));
        HORDE_TRY(attach(program, GL_FRAGMENT_SHADER, desc->fragment, desc->name, error));
    }
    glLinkProgram(program);
    GLint linked = 0;
    char log[900] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? HORDE_OK
                  : HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "the %s shader did not link: %s", desc->name, log);
}

horde_status horde_program_create(uint32_t *program, const horde_program_desc *desc, horde_error *error) {
    *program = glCreateProgram();
    horde_status status = build(*program, desc, error);
    if (status != HORDE_OK) {
        glDeleteProgram(*program);
        *program = 0;
    }
    return status;
}
