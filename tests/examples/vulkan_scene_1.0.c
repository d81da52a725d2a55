#include "examples/vulkan_scene.h"

#include <stdio.h>

static const char light_source[] = {
#include "light.glsl.inc"
};

const bool example_has_normal_maps = false;

const horde_draw_list *draw_scene_with_gl(scene *game, const horde_target *target) {
    char shade[sizeof light_source + 100];
    snprintf(shade, sizeof shade,
             "%s\nvec4 horde_shade(horde_surface s) { return light(s.color, s.normal, s.emissive); }", light_source);
    horde_gl *gl;
    assert_made(gl = horde_gl_create(game->crowd, &(horde_gl_desc){.shade_source = shade}, &error));
    const horde_draw_list *list = NULL;
    for (int step = 0; step < SCENE_STEPS; step++) {
        list = scene_step(game);
    }
    horde_target_bind(target);
    assert_ok(horde_gl_draw(gl, list, NULL, &error));
    horde_gl_destroy(gl);
    return list;
}
