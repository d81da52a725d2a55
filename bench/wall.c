/* What a crowd costs on the compute path when a wall hides it: scene field, in the open and then behind a wall that
 * fills the view. The same with one character shows what the ground, the sky and the wall take.
 * usage: bench-wall FILE.horde [COUNT [FRAMES]] */
#include "require.h"
#include "stage/program.h"
#include "stage/scene_crowd.h"
#include "stage/timing.h"

#include <epoxy/gl.h>

/* Half of the depth range is about twice as far as the near plane. */
static const char wall_vertex[] =
    "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }\n";
static const char wall_fragment[] = "out vec4 color; void main() { color = vec4(0.5); }\n";

static GLuint wall_program, wall_array;

static horde_status draw_wall(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *failure) {
    (void)self, (void)pass, (void)failure;
    glUseProgram(wall_program);
    glBindVertexArray(wall_array);
    glDrawArrays(GL_TRIANGLES, 0, camera->shadow ? 0 : 3);
    return HORDE_OK;
}

static void time_crowd(const horde_stage *stage, const horde_asset *asset, const horde_sprites *sprites, uint32_t count,
                       uint32_t frames) {
    horde_scene scene;
    horde_scene_crowd crowd;
    require(horde_scene_create(&scene, &(horde_scene_desc){HORDE_SCENE_FIELD, count, HORDE_NONE, 1}, asset, &error) ==
            HORDE_OK);
    require(horde_scene_crowd_create(&crowd, &scene, asset, &(horde_crowd_desc){.sprites = sprites}, &error) ==
            HORDE_OK);
    horde_runner runner = {stage, &scene, horde_scene_settings(&scene, horde_stage_aspect(stage)),
                           .renderer = horde_scene_crowd_renderer(&crowd)};
    runner.settings.path = HORDE_PATH_COMPUTE;
    horde_measurement open, hidden;
    require(horde_runner_measure(&runner, frames, 0, &open, &error) == HORDE_OK);
    runner.scenery = (horde_drawable){.draw = draw_wall, .occludes = true};
    require(horde_runner_measure(&runner, frames, 0, &hidden, &error) == HORDE_OK);
    printf("%10u %10.2f %10u %10.2f %10u\n", count, open.frame_ms, open.drawn, hidden.frame_ms, hidden.drawn);
    horde_scene_crowd_destroy(&crowd);
    horde_scene_destroy(&scene);
}

int main(int argc, char **argv) {
    uint32_t count = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1000000;
    uint32_t frames = argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 10) : 600;
    if (argc < 2 || argc > 4 || count == 0 || frames == 0) {
        fputs("usage: bench-wall FILE.horde [COUNT [FRAMES]]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    require(asset);
    horde_sprites *sprites = horde_make_sprites(asset, NULL, &error);
    horde_stage stage;
    require(sprites && horde_stage_open(&stage, NULL, 1920, 1080, HORDE_CONTEXT_ANY, &error) == HORDE_OK);
    horde_program_desc desc = {.name = "wall", .vertex = {wall_vertex}, .fragment = {wall_fragment}};
    require(horde_program_create(&wall_program, &desc, &error) == HORDE_OK);
    glGenVertexArrays(1, &wall_array);
    printf("%s\n%10s %10s %10s %10s %10s\n", glGetString(GL_RENDERER), "count", "open, ms", "drawn", "hidden, ms",
           "drawn");
    time_crowd(&stage, asset, sprites, count, frames);
    time_crowd(&stage, asset, sprites, 1, frames);
    horde_stage_close(&stage);
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
    return 0;
}
