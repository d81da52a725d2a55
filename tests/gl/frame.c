#include "gl/frame.h"

enum {
    HOST_UNIT = HORDE_GL_TEXTURE_UNITS
};

static const char wall_vertex[] = "uniform mat4 to_clip;\n"
                                  "uniform mat3 wall;\n"
                                  "out vec3 position;\n"
                                  "void main() {\n"
                                  "    position = wall * vec3(1, gl_VertexID & 1, gl_VertexID >> 1);\n"
                                  "    gl_Position = to_clip * vec4(position, 1.0);\n"
                                  "}";
static const char wall_fragment[] =
    "in vec3 position;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    color = vec4(horde_light(horde_surface(position, vec3(0, 1, 0), vec3(0.4), vec3(0), 0.0)), 0.0);\n"
    "}";
static const char cover_vertex[] =
    "void main() { gl_Position = vec4((gl_VertexID & 1) * 2 - 1, (gl_VertexID & 2) - 1, 0, 1); }";
static const char depth_fragment[] =
    "uniform highp sampler2D depths;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    uint bits = floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).x);\n"
    "    color = vec4(uvec4(bits) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;\n"
    "}";
static const char precision[] = "precision highp float;\nprecision highp int;\n";

static void draw_quad(void) {
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDeleteVertexArrays(1, &vertex_array);
}

static void draw_walls(const frame *host, const horde_gl_pass *pass) {
    GLuint program =
        link_program((const char *[]){wall_vertex, NULL},
                     (const char *[]){precision, horde_gl_source("horde_light.glsl"), wall_fragment, NULL}, NULL);
    float to_clip[16];
    horde_camera_matrix(&host->camera, to_clip);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip);
    horde_gl_bind_light(pass, &host->camera, program, HOST_UNIT);
    for (size_t index = 0; index < host->wall_count; index++) {
        float columns[9];
        memcpy(columns, &host->walls[index], sizeof columns);
        for (int axis = 0; axis < 3; axis++) {
            columns[axis] -= host->camera.origin[axis];
        }
        glUniformMatrix3fv(glGetUniformLocation(program, "wall"), 1, GL_FALSE, columns);
        draw_quad();
    }
    glDeleteProgram(program);
}

bool has_clip_control(void) {
    return epoxy_has_gl_extension("GL_ARB_clip_control") || epoxy_has_gl_extension("GL_EXT_clip_control");
}

static void set_conventions(const frame *host) {
    if (has_clip_control()) {
        (epoxy_is_desktop_gl() ? glClipControl : glClipControlEXT)(host->upper_left ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                                                                   host->depth_from_zero ? GL_ZERO_TO_ONE
                                                                                         : GL_NEGATIVE_ONE_TO_ONE);
    }
    bool has_range = host->depth_range[0] != host->depth_range[1];
    glDepthRangef(host->depth_range[0], has_range ? host->depth_range[1] : 1);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(host->reversed ? GL_GREATER : GL_LESS);
    glClearDepthf(host->reversed ? 0 : 1);
    glClearColor(0, 0, 0, 0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_BLEND);
    glDisable(GL_STENCIL_TEST);
}

static const horde_draw_list *cull(const fixture *scene, horde_view *view, horde_camera camera, horde_path path) {
    const horde_draw_list *list;
    camera.path = path;
    assert_made(list = horde_gl_cull(scene->gl, view, &camera, &error));
    return list;
}

static uint32_t count_listed(const fixture *scene, const horde_draw_list *list) {
    horde_batch batches[40];
    uint32_t count = 0;
    assert_ok(horde_gl_read_batches(scene->gl, list, batches, &error));
    for (uint32_t index = 0; index < list->batch_count; index++) {
        count += batches[index].drawn;
    }
    return count;
}

static uint32_t draw_shadows(const fixture *scene, const horde_draw_list *list, horde_target *map) {
    assert_ok(horde_shadow_map_create(map, (int)list->camera.height, &error));
    set_conventions(&(frame){0});
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    assert_ok(horde_gl_draw(scene->gl, list, &(horde_gl_pass){.depth_only = true}, &error));
    return count_listed(scene, list);
}

/* `target` gives the colour, unless there is multisampling. */
static GLuint bind_framebuffer(const frame *host, horde_target *target, GLuint renderbuffers[2]) {
    GLenum format = host->depth_format ? host->depth_format : GL_DEPTH_COMPONENT24;
    GLenum attachment = format == GL_DEPTH24_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, renderbuffers);
    for (int depth = 0; depth < 2 && host->samples; depth++) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[depth]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, host->samples, depth ? format : GL_RGBA8, target->width,
                                         target->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? attachment : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  renderbuffers[depth]);
    }
    if (!host->samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        glDeleteTextures(1, &target->depth);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glGenTextures(1, &target->depth);
        glBindTexture(GL_TEXTURE_2D, target->depth);
        glTexStorage2D(GL_TEXTURE_2D, 1, format, target->width, target->height);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->color, 0);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target->depth, 0);
    }
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return framebuffer;
}

static void skip_draw(GLenum mode, GLenum type, const void *arguments) {
    (void)mode, (void)type, (void)arguments;
}

static void draw_passes(const fixture *scene, const frame *host, const horde_draw_list *list,
                        const horde_gl_pass *pass) {
    set_conventions(host);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (host->viewport[2]) {
        glViewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
    }
    if (host->scissor[2]) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(host->scissor[0], host->scissor[1], host->scissor[2], host->scissor[3]);
    }
    if (host->wall_count) {
        draw_walls(host, pass);
    }
    if (host->polygon_offset[0] != 0 || host->polygon_offset[1] != 0) {
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(host->polygon_offset[0], host->polygon_offset[1]);
    }
    /* libepoxy makes every GL call through a pointer. */
    PFNGLDRAWELEMENTSINDIRECTPROC real_draw = epoxy_glDrawElementsIndirect;
    epoxy_glDrawElementsIndirect = host->compute_only ? skip_draw : real_draw;
    if (host->before_depth) {
        horde_gl_pass depth_pass = *pass;
        depth_pass.depth_only = true;
        host->before_depth();
        assert_ok(horde_gl_draw(scene->gl, list, &depth_pass, &error));
    }
    if (host->before_color) {
        host->before_color();
    }
    assert_ok(horde_gl_draw(scene->gl, list, pass, &error));
    epoxy_glDrawElementsIndirect = real_draw;
    set_conventions(&(frame){0});
}

static void show_depth(const horde_target *target) {
    horde_target_bind(target);
    GLuint program =
        link_program((const char *[]){cover_vertex, NULL}, (const char *[]){precision, depth_fragment, NULL}, NULL);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, target->depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    draw_quad();
    glDeleteProgram(program);
}

horde_picture frame_draw(const fixture *scene, frame *host, horde_path path) {
    horde_view *views[2] = {host->views[0], host->views[1]};
    for (int index = 0; index < 2; index++) {
        assert_made(views[index] = views[index] ? views[index] : horde_view_create(scene->crowd, &error));
    }
    const horde_draw_list *list = cull(scene, views[0], host->camera, path);
    horde_gl_pass pass = host->pass;
    horde_target map = {0}, target;
    if (host->sun) {
        host->listed[1] = draw_shadows(scene, cull(scene, views[1], *host->sun, path), &map);
        pass.light.shadow_camera = host->sun;
        pass.light.shadow_texture = map.depth;
    }
    int width = host->size[0] ? host->size[0] : FRAME_WIDTH, height = host->size[1] ? host->size[1] : FRAME_HEIGHT;
    assert_ok(horde_target_create(&target, width, height, &error));
    GLuint renderbuffers[2], framebuffer = bind_framebuffer(host, &target, renderbuffers);
    pass.occluders = host->occluders ? target.depth : 0;
    draw_passes(scene, host, list, &pass);
    host->listed[0] = count_listed(scene, list);
    if (host->samples) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    if (host->shows_depth) {
        show_depth(&target);
    }
    horde_picture picture;
    assert_ok(horde_target_read(&target, &picture, &error));
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, renderbuffers);
    horde_target_destroy(&target);
    horde_target_destroy(&map);
    for (int index = 0; index < 2; index++) {
        horde_view_destroy(host->views[index] ? NULL : views[index]);
    }
    return picture;
}

agreement compare_paths(const fixture *scene, frame host) {
    horde_picture raster = frame_draw(scene, &host, HORDE_PATH_RASTER);
    horde_picture compute = frame_draw(scene, &host, HORDE_PATH_COMPUTE);
    host.compute_only = true;
    horde_picture alone = frame_draw(scene, &host, HORDE_PATH_COMPUTE);
    double covered = 0, different = 0, rasterised = 0;
    for (int at = 0; at < raster.width * raster.height; at++) {
        bool truth = pixel_at(&raster, at, 0)[3];
        covered += truth;
        different += truth != (pixel_at(&compute, at, 0)[3] != 0);
        rasterised += pixel_at(&alone, at, 0)[3] != 0;
    }
    require(covered > 100);
    agreement found = {horde_picture_psnr(&raster, &compute), different / covered, rasterised / covered};
    horde_picture_destroy(&raster);
    horde_picture_destroy(&compute);
    horde_picture_destroy(&alone);
    return found;
}

void check_agreement(agreement found, double least_share, double most_share, const char *file, int line) {
    if (found.decibels < 40 || found.coverage > 0.005 || found.compute_share < least_share ||
        found.compute_share > most_share) {
        print_error("%.1f dB; coverage differs by %.2f%%; compute rasterised %.1f%%\n", found.decibels,
                    100 * found.coverage, 100 * found.compute_share);
        _fail(file, line);
    }
}

void add_puppets(const fixture *scene, uint32_t count, float reach, uint64_t seed) {
    test_random random = {seed};
    for (uint32_t index = 0; index < count; index++) {
        horde_id id = spawn_one(scene->crowd, random_spawn(&random, reach));
        play_one(scene->crowd, id, random_play(&random));
    }
    advance_by(scene->crowd, 0.1);
}

horde_camera frame_camera(horde_viewpoint viewpoint) {
    horde_camera camera = horde_viewpoint_camera(&viewpoint, FRAME_WIDTH, FRAME_HEIGHT);
    camera.full_detail = true;
    return camera;
}
