/* What the compute path can do with the host's context, shading and state. It finds one sample a pixel, of the nearest
 * surface; any pass that needs more is left to the hardware, which still draws what the GPU culled. */
#include "gl/renderer.h"

#include <math.h>

/* Whether a shading source needs more of its triangle than a horde_surface, or may show what is behind it. */
static bool needs_triangles(const char *source) {
    static const char *const words[] = {"dFd", "fwidth", "discard", "gl_FrontFacing", "gl_FragDepth"};
    for (size_t index = 0; index < sizeof words / sizeof *words; index++) {
        if (strstr(source, words[index])) {
            return true;
        }
    }
    for (const char *at = source; (at = strstr(at, "gl_FragCoord"));) {
        at += strlen("gl_FragCoord");
        if (*at != '.' || strspn(at + 1, "xy") != strspn(at + 1, "xyzwrgbastpq")) {
            return true;
        }
    }
    return false;
}

void horde_gl_find_support(horde_gl *gl) {
    GLint resources = 0;
    if (epoxy_gl_version() >= (gl->desktop ? 43 : 31)) {
        glGetIntegerv(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES, &resources);
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &gl->max_storage_bytes);
        glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_texture_side);
    }
    gl->has_compute = resources >= HORDE_GL_KERNEL_RESOURCES;
    gl->shades_triangles = gl->desc.shade_source && needs_triangles(gl->desc.shade_source);
}

horde_status horde_gl_check_compute(const horde_gl *gl, horde_error *error) {
    if (!gl->has_compute) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the compute path needs OpenGL 4.3 or OpenGL ES 3.1 with %d shader output resources, and "
                          "this context is %s",
                          HORDE_GL_KERNEL_RESOURCES, (const char *)glGetString(GL_VERSION));
    }
    return HORDE_OK;
}

static GLint integer_of(GLenum name) {
    GLint values[2] = {0}; /* the polygon mode may be two */
    glGetIntegerv(name, values);
    return values[0];
}

/* A texture that cannot be read would give a depth of 0, and hide the whole crowd. */
static horde_status check_occluders(const horde_gl *gl, GLuint texture, const GLint viewport[4], horde_error *error) {
    GLint bits = 0, width = 0, height = 0;
    horde_gl_bind_texture(gl, HORDE_UNIT_OCCLUDERS, GL_TEXTURE_2D, glIsTexture(texture) ? texture : 0);
    if ((GLuint)integer_of(GL_TEXTURE_BINDING_2D) == texture) {
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_DEPTH_SIZE, &bits);
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    if (!bits) {
        horde_gl_clear_errors(); /* of binding another kind of texture */
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "occluders takes a 2D depth texture that is not multisampled");
    }
    if (viewport[0] < 0 || viewport[1] < 0 || viewport[0] + viewport[2] > width || viewport[1] + viewport[3] > height) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the occluders' texture is %dx%d, and does not hold the viewport of %dx%d at %d, %d", width,
                          height, viewport[2], viewport[3], viewport[0], viewport[1]);
    }
    return HORDE_OK;
}

/* A unit of polygon offset is one step of the depth buffer. */
static void describe_offset(horde_compute_desc *desc) {
    GLenum attachment = integer_of(GL_DRAW_FRAMEBUFFER_BINDING) ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
    GLint object = GL_NONE, bits = 0, type = GL_NONE;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                          &object);
    if (object == GL_NONE) {
        return;
    }
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, &bits);
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE,
                                          &type);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &desc->slope_offset);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &desc->depth_offset);
    desc->float_depth = type == GL_FLOAT;
    desc->depth_offset = ldexpf(desc->depth_offset, desc->float_depth ? -23 : -bits);
}

static bool can_rasterise(const horde_gl *gl, const horde_gl_job *job, const horde_draw_list *list,
                          const GLint viewport[4]) {
    /* A depth pre-pass must be drawn as its colour pass will be, but a shadow map has none. */
    bool shaded = !job->how->depth_only || !list->camera.shadow;
    return !(shaded && gl->shades_triangles) && integer_of(GL_SAMPLES) <= 1 &&
           (!gl->desktop || integer_of(GL_POLYGON_MODE) == GL_FILL) &&
           viewport[2] * (GLint)horde_gl_surface_texels(gl) <= gl->max_texture_side &&
           viewport[3] <= gl->max_texture_side &&
           (GLint64)sizeof(uint32_t) * viewport[2] * viewport[3] <= gl->max_storage_bytes;
}

static bool hidden_surfaces_matter(const horde_gl *gl, const horde_gl_job *job) {
    return glIsEnabled(GL_STENCIL_TEST) ||
           (!job->how->depth_only && (glIsEnabled(GL_BLEND) || (gl->desktop && glIsEnabled(GL_COLOR_LOGIC_OP))));
}

horde_status horde_gl_describe_target(horde_gl *gl, const horde_gl_job *job, const horde_draw_list *list,
                                      horde_compute_desc *desc, horde_error *error) {
    GLint viewport[4], test = glIsEnabled(GL_DEPTH_TEST) ? integer_of(GL_DEPTH_FUNC) : GL_ALWAYS;
    glGetIntegerv(GL_VIEWPORT, viewport);
    HORDE_TRY(job->how->occluders ? check_occluders(gl, job->how->occluders, viewport, error) : HORDE_OK);
    *desc = (horde_compute_desc){
        .width = (uint32_t)viewport[2],
        .height = (uint32_t)viewport[3],
        .depth_from_zero = gl->clip_control && integer_of(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE,
        .depth_clamp = gl->depth_clamp && glIsEnabled(GL_DEPTH_CLAMP),
        .flip_winding = job->how->flip_winding,
        .occluders_flipped = gl->clip_control && integer_of(GL_CLIP_ORIGIN) != GL_LOWER_LEFT,
        .occluder_origin = {viewport[0], viewport[1]},
    };
    glGetFloatv(GL_DEPTH_RANGE, desc->depth_range);
    if (glIsEnabled(GL_POLYGON_OFFSET_FILL)) {
        describe_offset(desc);
    }
    /* The two rasterisers round depths differently. So a pass that may test for the depths that the same list wrote
     * uses the rasteriser that wrote them. Only the nearest surface passes that test, whatever else is turned on. */
    horde_gl_depths *written = &horde_gl_view_of(gl, job)->depths;
    bool follows = written->view == list->view && written->version == list->version &&
                   (test == GL_EQUAL || test == GL_LEQUAL || test == GL_GEQUAL);
    test = follows && test == GL_EQUAL ? written->test : test;
    desc->greater_wins = test == GL_GREATER || test == GL_GEQUAL;
    bool ordered =
        (desc->greater_wins || test == GL_LESS || test == GL_LEQUAL) && desc->depth_range[0] != desc->depth_range[1];
    bool rasterises = ordered && can_rasterise(gl, job, list, viewport) &&
                      (follows ? written->rasterised : !hidden_surfaces_matter(gl, job));
    desc->pixels_per_triangle = rasterises ? job->pixels_per_triangle : 0;
    desc->occluders = ordered && job->how->occluders;
    if (ordered && integer_of(GL_DEPTH_WRITEMASK)) {
        *written = (horde_gl_depths){list->view, list->version, test, rasterises};
    }
    return HORDE_OK;
}
