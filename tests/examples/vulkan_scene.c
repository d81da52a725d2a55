#include "examples/vulkan_scene.h"

const bool example_has_normal_maps = true;

const horde_draw_list *draw_scene_with_gl(scene *game, const horde_target *target) {
    horde_gl *gl;
    horde_target map;
    assert_made(gl = horde_gl_create(game->crowd, NULL, &error));
    assert_ok(horde_shadow_map_create(&map, SCENE_SHADOW_SIDE, &error));
    for (int step = 0; step < SCENE_STEPS; step++) {
        scene_step(game);
    }
    horde_target_bind(&map);
    glClear(GL_DEPTH_BUFFER_BIT);
    assert_ok(horde_gl_draw(gl, game->sun, &(horde_gl_pass){.depth_only = true}, &error));

    /* Without the shadows the picture must be another, or matching it would not show that the example has them. */
    horde_picture pictures[2];
    horde_target_bind(target);
    for (int shadows = 0; shadows < 2; shadows++) {
        horde_gl_pass pass = {
            .light = {.shadow_texture = shadows ? map.depth : 0, .shadow_camera = &game->sun->camera}};
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        assert_ok(horde_gl_draw(gl, game->eye, &pass, &error));
        assert_ok(horde_target_read(target, &pictures[shadows], &error));
    }
    assert_true(horde_picture_psnr(&pictures[0], &pictures[1]) < 40);
    horde_picture_destroy(&pictures[0]);
    horde_picture_destroy(&pictures[1]);
    horde_target_destroy(&map);
    horde_gl_destroy(gl);
    return game->eye;
}
