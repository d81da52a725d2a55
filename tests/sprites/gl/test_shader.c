/* horde_sprite.glsl gives what its C twin gives, under OpenGL ES and the core profile. */
#include "sprites/lookup.h"
#include "stage/context.h"
#include "stage/program.h"
#include "support/check.h"
#include "support/dressed.h"

#include <epoxy/gl.h>

static const char sprite_glsl[] = {
#include "horde_sprite.glsl.inc"
};

static const char prelude[] = "#define HORDE_VERTEX\n#define HORDE_FRAGMENT\n";

/* Pixel (x, y) is result y of corner x, as bits. */
static const char fragment_main[] =
    "uniform uvec2 time; uniform vec3 to_eye, probe; out uvec4 result;\n"
    "void main() {\n"
    "    ivec2 pixel = ivec2(gl_FragCoord.xy);\n"
    "    vec3 position, texel, color, normal; float glow;\n"
    "    horde_sprite_corner(time.x, time.y, to_eye, vec2(pixel.x & 1, pixel.x >> 1), position, texel);\n"
    "    bool covered = horde_sprite_texel(probe, color, normal, glow);\n"
    "    result = floatBitsToUint(pixel.y == 0 ? vec4(position, 0) : pixel.y == 1 ? vec4(texel, 0)\n"
    "                             : pixel.y == 2 ? vec4(color, int(covered) + int(horde_sprite_covers(probe))) : "
    "vec4(normal, glow));\n"
    "}\n";

static void upload(GLuint program, const char *name, GLint unit, const void *texels, uint32_t count, bool wide) {
    GLuint texture = 0;
    GLsizei rows = (GLsizei)(count / HORDE_TABLE_SIDE);
    size_t row_words = wide ? HORDE_TABLE_SIDE * 4 : HORDE_TABLE_SIDE;
    GLenum format = wide ? GL_RGBA_INTEGER : GL_RED_INTEGER;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, wide ? GL_RGBA32UI : GL_R32UI, HORDE_TABLE_SIDE, rows + 1, 1, 0, format,
                 GL_UNSIGNED_INT, NULL);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, HORDE_TABLE_SIDE, rows, 1, format, GL_UNSIGNED_INT, texels);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, rows, 0, (GLsizei)(count % HORDE_TABLE_SIDE), 1, 1, format,
                    GL_UNSIGNED_INT, (const uint32_t *)texels + (size_t)rows * row_words);
    glUniform1i(glGetUniformLocation(program, name), unit);
}

static GLuint set_up(const horde_sprites *sprites) {
    GLuint program = 0;
    horde_error error = {0};
    horde_program_desc desc = {
        .name = "sprite", .vertex = {horde_screen_vertex_shader}, .fragment = {prelude, sprite_glsl, fragment_main}};
    horde_program_create(&program, &desc, &error);
    assert_string_equal(error.message, "");
    glUseProgram(program);
    glUniform4uiv(glGetUniformLocation(program, "horde_constants[6]"), 2, (const GLuint *)sprites->constants);
    upload(program, "horde_sprite_tiles", 0, sprites->tiles, sprites->tile_count, true);
    upload(program, "horde_sprite_texels", 1, sprites->texels, sprites->texel_count, false);
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, 4, 4);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glViewport(0, 0, 4, 4);
    return program;
}

/* Returns whether the texel that it tried was covered. */
static bool compare(GLuint program, const horde_sprites *sprites, const sprite_query *query, float along) {
    sprite_corner probe = sprite_corner_of(sprites, query, 0);
    sprite_corner last = sprite_corner_of(sprites, query, 3);
    for (int axis = 0; axis < 2; axis++) {
        probe.texel[axis] += (last.texel[axis] - probe.texel[axis]) * along;
    }
    glUniform2ui(glGetUniformLocation(program, "time"), query->clip, query->phase);
    glUniform3fv(glGetUniformLocation(program, "to_eye"), 1, query->to_eye);
    glUniform3fv(glGetUniformLocation(program, "probe"), 1, probe.texel);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    float results[4][4][4] = {{{0}}};
    glReadPixels(0, 0, 4, 4, GL_RGBA_INTEGER, GL_UNSIGNED_INT, results);
    sprite_texel texel = sprite_texel_at(sprites, query, probe.texel);
    for (int i = 0; i < 4; i++) {
        sprite_corner corner = sprite_corner_of(sprites, query, i);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(results[0][i][axis], corner.position[axis], 1e-3);
            assert_near(results[1][i][axis], corner.texel[axis], 1e-3);
            assert_near(results[2][i][axis], texel.color[axis], 1e-5);
            assert_near(results[3][i][axis], texel.normal[axis], 1e-4);
        }
    }
    assert_near(results[2][0][3], 2 * texel.covered, 0);
    assert_near(results[3][0][3], texel.glow, 0);
    return texel.covered;
}

static void compare_many(horde_asset *asset) {
    horde_sprites *sprites = horde_sprites_create(asset, &(horde_sprites_desc){.max_resolution = 16}, NULL);
    require(sprites);
    GLuint program = set_up(sprites);
    test_random random = {3};
    int covered = 0;
    for (uint32_t i = 0; i < 400; i++) {
        uint32_t phase = i % 7 ? random_bits(&random) : HORDE_PHASE_END;
        double azimuth = random_between(&random, 0, 360);
        sprite_query query = sprite_query_of(i % PUPPET_CLIP_COUNT, phase, azimuth, random_between(&random, -90, 90));
        if (i < 2) {
            query = (sprite_query){.to_eye = {0, i ? -1 : 1, 0}};
        }
        covered += compare(program, sprites, &query, random_between(&random, 0, 1));
    }
    assert_in_range(covered, 50, 390);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
}

/* These functions are given no instance, so on a varied asset they show the default look. */
static void shader_matches_its_twin(void **state) {
    horde_headless *context;
    assert_made(context = horde_headless_create(*(horde_context_kind *)*state, &error));
    compare_many(puppet_asset(NULL));
    compare_many(dressed_asset(NULL, false));
    horde_headless_destroy(context);
}

int main(void) {
    horde_context_kind kinds[] = {HORDE_CONTEXT_ES, HORDE_CONTEXT_CORE};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(shader_matches_its_twin, &kinds[0]),
        cmocka_unit_test_prestate(shader_matches_its_twin, &kinds[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
