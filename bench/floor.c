/* The least that this GPU takes for one pass over a crowd's triangles, whatever the method: the shaders do next to
 * nothing. The crowd stands as in scene top.
 * usage: bench-floor FILE.horde [COUNT] */
#include "require.h"
#include "stage/context.h"
#include "stage/program.h"
#include "stage/target.h"
#include "stage/timing.h"

#include <epoxy/gl.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

static const char vertex_shader[] =
    "layout(location = 0) in vec3 position;\n"
    "uniform float scale;\n"
    "uniform int side;\n"
    "out vec4 passed[3];\n"
    "void main() {\n"
    "    vec3 place = (position * scale + vec3(gl_InstanceID % side, 0, gl_InstanceID / side)) / float(side) - 0.5;\n"
    "    gl_Position = vec4(place.x * 1.44, (place.y + 0.5 - place.z) * 1.8, -place.z, 1.0);\n"
    "    passed = vec4[](gl_Position * 2.0, gl_Position * 3.0, gl_Position * 5.0);\n"
    "}\n";

static uint32_t count = 100000;
static float scale;

static void use_program(const char *fragment_shader) {
    GLuint program = 0;
    horde_program_desc desc = {.name = "floor", .vertex = {vertex_shader}, .fragment = {fragment_shader}};
    require(horde_program_create(&program, &desc, &error) == HORDE_OK);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "scale"), scale);
    glUniform1i(glGetUniformLocation(program, "side"), (GLint)ceil(sqrt(count)));
}

static void time_pass(const char *label, GLenum mode, const uint32_t *indices, size_t index_count) {
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices, GL_STATIC_DRAW);
    double best = INFINITY;
    for (int round = 0; round < 4; round++) {
        glClear(GL_DEPTH_BUFFER_BIT);
        glFinish();
        double start = horde_seconds();
        glDrawElementsInstanced(mode, (GLsizei)index_count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
        glFinish();
        best = fmin(best, horde_seconds() - start);
    }
    require(horde_context_check("drawing", &error) == HORDE_OK);
    printf("%-44s%8.1f ms\n", label, best * 1e3);
}

static void time_depth_passes(const horde_asset_info *info, const float *posed) {
    const uint32_t *list = &info->indices[info->parts->first_depth_index];
    size_t length = info->parts->index_count, vertices = info->animated_vertex_count;
    uint32_t *ordered = calloc(length, sizeof *ordered), *strip = calloc(meshopt_stripifyBound(length), sizeof *strip);
    require(ordered && strip);
    meshopt_optimizeVertexCacheStrip(ordered, list, length, vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices * sizeof(float[3])), posed, GL_STATIC_DRAW);
    use_program("void main() {}");
    time_pass("depth pass", GL_TRIANGLES, list, length);
    time_pass("depth pass, as strips", GL_TRIANGLE_STRIP, strip,
              meshopt_stripify(strip, ordered, length, vertices, ~0U));
    glCullFace(GL_FRONT_AND_BACK);
    time_pass("depth pass, with every face culled", GL_TRIANGLES, list, length);
    glCullFace(GL_BACK);
    free(ordered);
    free(strip);
}

static void time_color_passes(const horde_asset_info *info, const float *posed) {
    float(*drawn)[3] = calloc(info->vertex_count, sizeof *drawn);
    require(drawn);
    for (uint32_t vertex = 0; vertex < info->vertex_count; vertex++) {
        memcpy(drawn[vertex], &posed[3 * (size_t)info->vertices[vertex].animated], sizeof *drawn);
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(info->vertex_count * sizeof *drawn), drawn, GL_STATIC_DRAW);
    const uint32_t *list = &info->indices[info->parts->first_index];
    use_program("in vec4 passed[3]; out vec4 color; void main() { color = passed[0] * passed[1] + passed[2]; }");
    time_pass("colour pass, passing on 12 floats", GL_TRIANGLES, list, info->parts->index_count);
    free(drawn);
}

int main(int argc, char **argv) {
    count = argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : count;
    if (argc < 2 || argc > 3 || count == 0) {
        fputs("usage: bench-floor FILE.horde [COUNT]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    require(asset);
    horde_headless *context = horde_headless_create(HORDE_CONTEXT_ES, &error);
    horde_target target;
    require(context && horde_target_create(&target, 1920, 1080, &error) == HORDE_OK);
    const horde_asset_info *info = horde_asset_get_info(asset);
    float *posed = calloc(info->animated_vertex_count, sizeof(float[3]));
    require(posed && horde_asset_pose(asset, info->clip_count - 1, 0, posed, NULL, &error) == HORDE_OK);
    scale = 1.8F / (info->rest_bounds.max[1] - info->rest_bounds.min[1]);

    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    printf("%u instances of %u triangles, on %s\n", count, info->parts->index_count / 3, glGetString(GL_RENDERER));
    time_depth_passes(info, posed);
    time_color_passes(info, posed);

    free(posed);
    horde_target_destroy(&target);
    horde_headless_destroy(context);
    horde_asset_destroy(asset);
    return 0;
}
