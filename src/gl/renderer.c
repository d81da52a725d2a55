/* Making and destroying a renderer. */
#include "gl/renderer.h"

#include <ctype.h>

void horde_gl_abandon(horde_gl *gl) {
    if (!gl) {
        return;
    }
    horde_host host = gl->desc.host;
    horde_gl_drop_asset(gl, false);
    horde_renderer_destroy(gl->renderer);
    horde_free(&host, gl->sources, gl->source_bytes, 1);
    horde_free(&host, gl, 1, sizeof *gl);
}

void horde_gl_destroy(horde_gl *gl) {
    if (!gl) {
        return;
    }
    horde_gl_drop_asset(gl, true);
    for (uint32_t index = 0; index < HORDE_GL_SHADERS; index++) {
        glDeleteProgram(gl->programs[HORDE_PATH_RASTER][index].name);
        glDeleteProgram(gl->programs[HORDE_PATH_COMPUTE][index].name);
    }
    horde_gl_drop_compute(gl);
    glDeleteProgram(gl->scatter_program);
    glDeleteFramebuffers(1, &gl->framebuffer);
    glDeleteVertexArrays(2, (GLuint[]){gl->vertex_array, gl->scatter_array});
    glDeleteTextures(2, (GLuint[]){gl->buffers[HORDE_BUFFER_CROWD], gl->no_shadow});
    glDeleteBuffers(HORDE_BUFFER_COUNT - HORDE_BUFFER_LISTS, &gl->buffers[HORDE_BUFFER_LISTS]);
    glDeleteBuffers(1, &gl->staging);
    horde_gl_abandon(gl);
}

/* Whether the context has a feature: by the version of desktop GL that made it core, or by an extension. */
static bool has(const horde_gl *gl, int version, const char *desktop_extension, const char *es_extension) {
    return gl->desktop ? epoxy_gl_version() >= version || epoxy_has_gl_extension(desktop_extension)
                       : epoxy_has_gl_extension(es_extension);
}

static uint32_t image_formats(const horde_gl *gl) {
    bool s3tc = epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc") &&
                (epoxy_has_gl_extension("GL_EXT_texture_sRGB") ||
                 epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc_srgb"));
    bool rgtc = has(gl, 30, "GL_ARB_texture_compression_rgtc", "GL_EXT_texture_compression_rgtc");
    return (s3tc ? 1U << HORDE_IMAGE_BC1 | 1U << HORDE_IMAGE_BC3 : 0) | (rgtc ? 1U << HORDE_IMAGE_BC5 : 0);
}

static bool is_of_word(char letter) {
    return letter == '_' || isalnum((unsigned char)letter);
}

static bool has_word(const char *source, const char *word) {
    for (const char *at = source; (at = strstr(at, word)); at++) {
        if ((at == source || !is_of_word(at[-1])) && !is_of_word(at[strlen(word)])) {
            return true;
        }
    }
    return false;
}

static uint32_t shader_bits(const horde_gl_desc *desc) {
    static const char *const fields[] = {"uv", "material", "instance", "custom"};
    uint32_t bits = (desc->discard_source ? HORDE_SHADER_DISCARD | HORDE_SHADER_IDENTITY : 0) |
                    (desc->motion_vectors ? HORDE_SHADER_MOTION : 0);
    /* Shading that names none of these fields does not pay for them. */
    for (size_t index = 0; desc->shade_source && index < sizeof fields / sizeof *fields; index++) {
        bits |= has_word(desc->shade_source, fields[index]) ? HORDE_SHADER_IDENTITY : 0;
    }
    return bits;
}

/* Leaves `discard_source` as a copy, and `shade_source` as a copy of both. */
static bool copy_sources(horde_gl *gl) {
    static const char between[] = "\n#line 1\n";
    horde_gl_desc *desc = &gl->desc;
    const char *discard = desc->discard_source ? desc->discard_source : "";
    const char *shade = desc->shade_source ? desc->shade_source : "";
    size_t first = strlen(discard) + 1, size = 2 * first + sizeof between + strlen(shade);
    gl->sources = horde_allocate(&desc->host, size, 1);
    if (!gl->sources) {
        return false;
    }
    gl->source_bytes = size;
    memcpy(gl->sources, discard, first);
    snprintf(gl->sources + first, size - first, "%s%s%s", discard, *discard ? between : "", shade);
    desc->discard_source = desc->discard_source ? gl->sources : NULL;
    desc->shade_source = desc->shade_source ? gl->sources + first : NULL;
    return true;
}

static horde_status set_up(horde_gl *gl, const horde_gl_desc *desc, horde_error *error) {
    gl->depth_clamp = has(gl, 32, "GL_ARB_depth_clamp", "GL_EXT_depth_clamp");
    gl->clip_control = has(gl, 45, "GL_ARB_clip_control", "GL_EXT_clip_control");
    gl->viewport_arrays = has(gl, 41, "GL_ARB_viewport_array", "GL_OES_viewport_array");
    if (epoxy_gl_version() >= 32 || epoxy_has_gl_extension("GL_OES_draw_buffers_indexed")) {
        glGetIntegerv(GL_MAX_DRAW_BUFFERS, &gl->draw_buffers);
        gl->draw_buffers = gl->draw_buffers < HORDE_GL_DRAW_BUFFERS ? gl->draw_buffers : HORDE_GL_DRAW_BUFFERS;
    }
    if (gl->desktop || epoxy_has_gl_extension("GL_EXT_clip_cull_distance")) {
        glGetIntegerv(GL_MAX_CLIP_DISTANCES, &gl->clip_distances);
    }
    horde_gl_find_support(gl);
    horde_renderer_desc renderer = {.host = desc->host,
                                    .textures = true,
                                    .moves = true,
                                    .scatters = true,
                                    .shader = shader_bits(desc),
                                    .discard_layers = desc->discard_layers,
                                    .image_formats = image_formats(gl)};
    gl->renderer = horde_renderer_create(gl->crowd, &renderer, NULL);
    if (!gl->renderer || !copy_sources(gl)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    gl->info = horde_renderer_get_info(gl->renderer);
    if (desc->share) {
        gl->asset = desc->share->asset;
        gl->asset->users++;
    }
    glGenVertexArrays(1, &gl->vertex_array);
    glGenBuffers(1, &gl->staging);
    /* A shadow sampler needs a depth texture even where it is not read. */
    glGenTextures(1, &gl->no_shadow);
    horde_gl_bind_texture(gl, HORDE_UNIT_SHADOW, GL_TEXTURE_2D, gl->no_shadow);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 1, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    HORDE_TRY(horde_gl_scatter_create(gl, error));
    return horde_gl_synchronise(gl, NULL, error);
}

static bool can_share(const horde_gl *other, const horde_crowd_info *crowd) {
    return other->asset_version == horde_crowd_get_info(other->crowd)->asset_version &&
           other->info->asset == crowd->asset && other->info->sprites == crowd->sprites;
}

static horde_status check_desc(horde_crowd *crowd, const horde_gl_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_gl_desc", error));
    HORDE_REQUIRE(crowd, "the crowd", error);
    if (desc->share && !can_share(desc->share, horde_crowd_get_info(crowd))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the renderer to share with has another asset or other sprites");
    }
    int version = epoxy_gl_version();
    if (version == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "no OpenGL context is current");
    }
    if (version < (epoxy_is_desktop_gl() ? 33 : 30)) {
        return HORDE_FAIL(error, HORDE_ERROR_GRAPHICS,
                          "Horde needs OpenGL 3.3 or OpenGL ES 3.0, and this context is %s",
                          (const char *)glGetString(GL_VERSION));
    }
    GLint units = 0;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &units);
    if ((int64_t)desc->first_texture_unit + HORDE_GL_TEXTURE_UNITS > units) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "first_texture_unit can be at most %d here",
                          units - HORDE_GL_TEXTURE_UNITS);
    }
    return HORDE_OK;
}

horde_gl *horde_gl_create(horde_crowd *crowd, const horde_gl_desc *desc, horde_error *error) {
    static const horde_gl_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (check_desc(crowd, desc, error) != HORDE_OK) {
        return NULL;
    }
    horde_gl *gl = horde_allocate(&desc->host, 1, sizeof *gl);
    if (!gl) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    gl->desc = *desc;
    gl->crowd = crowd;
    gl->desktop = epoxy_is_desktop_gl();
    horde_gl_state host_state = horde_gl_save_state(gl);
    horde_status status = set_up(gl, desc, error);
    horde_gl_restore_state(gl, &host_state);
    if (status != HORDE_OK) {
        horde_gl_destroy(gl);
        return NULL;
    }
    return gl;
}

const horde_gl_stats *horde_gl_get_stats(const horde_gl *gl) {
    return &gl->stats;
}
