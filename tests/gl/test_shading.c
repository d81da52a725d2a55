/* What a host's shade_source may do. */
#include "gl/canvas.h"

#include <stdio.h>

#define BUILT_IN "vec4 horde_shade(horde_surface surface) { return horde_output(horde_light(surface)); }"

static horde_picture shaded(fixture scene, const char *source, const horde_camera *camera, const horde_gl_pass *pass) {
    assert_made(scene.gl = horde_gl_create(scene.crowd, &(horde_gl_desc){.shade_source = source}, &error));
    horde_picture picture = fixture_picture(&scene, camera, pass);
    horde_gl_destroy(scene.gl);
    return picture;
}

static void a_low_default_precision_changes_nothing(void **state) {
    (void)state;
    horde_camera camera;
    fixture scene = varied_fixture(HORDE_STORE_VERTICES, &camera);
    horde_picture truth = fixture_picture(&scene, &camera, NULL);
    const char *sources[] = {"precision mediump float;\n" BUILT_IN, "precision mediump int;\n" BUILT_IN,
                             "precision lowp float;\nprecision lowp int;\n" BUILT_IN};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        assert_int_equal(changed_pixels(&truth, shaded(scene, sources[i], &camera, NULL)), 0);
    }
    horde_picture_destroy(&truth);
    fixture_destroy(&scene);
}

/* In each, @ is an extension that no driver has, and it is required on line 4. */
static const char *const extension_sources[] = {
    "\n\n\n#extension @\n",
    "// one\r\n/* two */\r\n\r\n  #  extension @\r\n",
    "/* one\n#endif\nthree */\n/* four */ #extension @ /* and\non */\n",
    "/*/\n*/ // /*\n#extension all : disable\n#extension @ // the second\n",
    "#ifdef NEVER\n#extension GL_no_other : require\n#else\n#extension @\nfloat code;\n#endif\n",
    "#define WANTED 2\n#define TWICE(x) (2 * x)\n#if TWICE(WANTED) == 4\n#extension @\n#endif\n",
    "#ifndef GUARD\n#define GUARD\n#define ONE 1.0\n#extension @\nconst float one = ONE;\n#endif\nfloat two=one+ONE;",
    "#ifdef HORDE_FRAGMENT\nuniform float code;\n\n#extension @\n#endif",
};

static horde_status create_with(const fixture *scene, const char *pattern, const char *behaviour, const char *after,
                                horde_error *error) {
    char source[600];
    const char *mark = strchr(pattern, '@');
    snprintf(source, sizeof source, "%.*sGL_no_such : %s%s\n%s", (int)(mark - pattern), pattern, behaviour, mark + 1,
             after);
    horde_gl *gl = horde_gl_create(scene->crowd, &(horde_gl_desc){.shade_source = source}, error);
    horde_gl_destroy(gl);
    return gl ? HORDE_OK : error->status;
}

static void extensions_take_effect_and_lines_keep_their_numbers(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    for (size_t i = 0; i < sizeof extension_sources / sizeof *extension_sources; i++) {
        const char *source = extension_sources[i];
        assert_ok(create_with(&scene, source, "enable", BUILT_IN, &error));
        assert_refused(create_with(&scene, source, "require", BUILT_IN, &error), HORDE_ERROR_GRAPHICS, "0:4(");
        int line = 2;
        for (const char *at = source; *at; at++) {
            line += *at == '\n';
        }
        char place[16];
        snprintf(place, sizeof place, "0:%d(", line);
        assert_refused(create_with(&scene, source, "disable", "float bad = undeclared;\n" BUILT_IN, &error),
                       HORDE_ERROR_GRAPHICS, place);
    }
    assert_ok(
        create_with(&scene, "/*\n#extension @\n*/ // #extension GL_no_other : require", "require", BUILT_IN, &error));
    fixture_destroy(&scene);
}

/* A derivative is undefined beside a pixel that has been discarded. Mesa's software renderer gets it right even so,
 * which is why this counts the calls: the empty pixels of the quad must be shaded too. */
static void a_sprite_is_shaded_before_it_discards(void **state) {
    (void)state;
    if (!epoxy_has_gl_extension("GL_ARB_shader_atomic_counters")) {
        skip();
    }
    const char *source = "#extension GL_ARB_shader_atomic_counters : require\n"
                         "layout(binding = 0) uniform atomic_uint calls;\n"
                         "vec4 horde_shade(horde_surface surface) {\n"
                         "    atomicCounterIncrement(calls);\n"
                         "    return vec4(dFdx(surface.position.x) * 12.0, 0.0, 0.0, 1.0);\n"
                         "}";
    fixture scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 32);
    spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    horde_camera camera = front_camera(4);
    camera.full_detail = false;
    camera.height = 4; /* so that it chooses a sprite, however large that is drawn */
    assert_true(fixture_cull(&scene, &camera)->batches[0].level >= HORDE_LEVEL_SPRITE_GROUPS);
    GLuint counter, calls = 0;
    glGenBuffers(1, &counter);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, counter);
    glBufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof calls, &calls, GL_DYNAMIC_READ);
    horde_picture picture = shaded(scene, source, &camera, NULL);
    glGetBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof calls, &calls);
    assert_true(covered_pixels(&picture) > 400 && (int)calls > covered_pixels(&picture) + 100);
    for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
        assert_true(!pixel_at(&picture, i, 0)[0] || abs(pixel_at(&picture, i, 0)[0] - 128) <= 2);
    }
    glDeleteBuffers(1, &counter);
    horde_picture_destroy(&picture);
    fixture_destroy(&scene);
}

/* With its origin at the world's, so that positions are large. */
static horde_camera far_camera(horde_viewpoint viewpoint) {
    horde_camera camera = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE);
    for (int i = 0; i < 9; i++) {
        camera.view[12 + i % 3] -= camera.view[i / 3 * 4 + i % 3] * camera.origin[i / 3];
    }
    memset(camera.origin, 0, sizeof camera.origin);
    return camera;
}

typedef struct shadowed {
    fixture scene;
    horde_target map;
    horde_camera eye, sun;
    horde_gl_pass pass;
} shadowed;

/* A wide puppet with a leaning one's shadow across it, 250 m out. */
static void shadowed_create(shadowed *self) {
    self->scene = fixture_create(NULL, NULL);
    spawn_one(self->scene.crowd, (horde_spawn_desc){.transform = {.position = {250, 0, 250}, .scale = {4, 1, 1}},
                                                    .play.clip = PUPPET_STILL});
    spawn_one(self->scene.crowd,
              (horde_spawn_desc){.transform = {.position = {253.5F, 0, 253}, .rotation = {0, 0, 0.2F, 1}},
                                 .play.clip = PUPPET_STILL});
    horde_viewpoint viewpoint = {.eye = {250, 1, 260}, .target = {250, 1, 250}, .span = 2.5F, .near = 1, .far = 30};
    self->eye = far_camera(viewpoint);
    viewpoint.eye[0] = 260;
    self->sun = far_camera(viewpoint);
    assert_ok(horde_shadow_map_create(&self->map, CANVAS_SIDE, &error));
    horde_target_bind(&self->map);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    horde_gl_pass depth = {.depth_only = true};
    assert_ok(horde_gl_draw(self->scene.gl, fixture_cull(&self->scene, &self->sun), &depth, &error));
    self->pass = (horde_gl_pass){.light = {.direction = {1, 0, 1},
                                           .sun = {1, 1, 1},
                                           .sky = {0.1F, 0.1F, 0.1F},
                                           .shadow_texture = self->map.depth,
                                           .shadow_camera = &self->sun}};
}

static horde_picture lit_after(const shadowed *self, const char *statements) {
    char source[600];
    snprintf(source, sizeof source,
             "vec3 to_half(vec3 v) { return uintBitsToFloat((floatBitsToUint(v) + 0x1000u) & 0xFFFFE000u); }\n"
             "vec4 horde_shade(horde_surface s) { %s; return horde_output(horde_light(s)); }",
             statements);
    return shaded(self->scene, source, &self->eye, &self->pass);
}

/* Adreno 6xx keeps the members of a fragment shader's structs in 16 bits (KhronosGroup/WebGL#3351). */
static void shadows_hold_when_the_position_is_rounded_to_16_bits(void **state) {
    (void)state;
    shadowed self;
    shadowed_create(&self);
    horde_picture truth = lit_after(&self, "");
    assert_true(changed_pixels(&truth, lit_after(&self, "s.position = horde_exact_position = to_half(s.position)")) >
                50);
    assert_int_equal(changed_pixels(&truth, lit_after(&self, "s.position = to_half(s.position)")), 0);
    assert_int_equal(changed_pixels(&truth, lit_after(&self, "s.position.xz = to_half(s.position).xz")), 0);

    /* Moves on purpose: by less than the rounding would be, and by more while the position is rounded too. */
    horde_picture nudged = lit_after(&self, "s.position.x += 0.1; horde_exact_position = s.position");
    horde_picture raised = lit_after(&self, "s.position.y += 0.5; horde_exact_position = s.position");
    assert_in_range(changed_pixels(&nudged, lit_after(&self, "s.position.x += 0.1")), 0, 2);
    assert_in_range(
        changed_pixels(&raised, lit_after(&self, "s.position.y += 0.5; s.position.xz = to_half(s.position).xz")), 0, 2);
    assert_in_range(changed_pixels(&raised, lit_after(&self, "s.position.y += 0.5; s.position = to_half(s.position)")),
                    0, 40);
    assert_true(changed_pixels(&truth, nudged) > 200);
    assert_true(changed_pixels(&truth, raised) > 200);
    horde_picture_destroy(&truth);
    horde_target_destroy(&self.map);
    fixture_destroy(&self.scene);
}

static void a_sampler_on_the_shadow_unit_is_taken_off(void **state) {
    (void)state;
    shadowed self;
    shadowed_create(&self);
    horde_picture truth = fixture_picture(&self.scene, &self.eye, &self.pass);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    for (GLuint unit = 0; unit <= HORDE_GL_TEXTURE_UNITS; unit++) {
        glBindSampler(unit, sampler);
    }
    assert_int_equal(changed_pixels(&truth, fixture_picture(&self.scene, &self.eye, &self.pass)), 0);

    const char *fragment[] = {horde_gl_source("horde_light.glsl"), "void main() {}", NULL};
    GLuint ground = link_program((const char *[]){"void main() { gl_Position = vec4(0.0); }", NULL}, fragment, NULL);
    horde_gl_bind_light(&self.pass, &self.eye, ground, HORDE_GL_TEXTURE_UNITS);
    GLint bound = -1;
    glActiveTexture(GL_TEXTURE0 + HORDE_GL_TEXTURE_UNITS);
    glGetIntegerv(GL_SAMPLER_BINDING, &bound);
    assert_int_equal(bound, 0);
    glDeleteProgram(ground);
    glDeleteSamplers(1, &sampler);
    horde_picture_destroy(&truth);
    horde_target_destroy(&self.map);
    fixture_destroy(&self.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_low_default_precision_changes_nothing),
        cmocka_unit_test(extensions_take_effect_and_lines_keep_their_numbers),
        cmocka_unit_test(a_sprite_is_shaded_before_it_discards),
        cmocka_unit_test(shadows_hold_when_the_position_is_rounded_to_16_bits),
        cmocka_unit_test(a_sampler_on_the_shadow_unit_is_taken_off),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
