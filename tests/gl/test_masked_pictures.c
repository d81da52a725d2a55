/* Masked instances, with their shadows, on each path and in each store. */
#include "gl/frame.h"
#include "support/mask_play.h"

enum {
    COUNT = 100
};

static const horde_viewpoint above = {.eye = {4, 12, 18}, .field_of_view = 24, .far = 100};
static const wall ground = {{-50, -0.3F, -50}, {100, 0, 0}, {0, 0, 100}};

static void draw_masked(horde_store store) {
    fixture scene = fixture_create(&(puppet_desc){.store = store, .mask_count = 2}, NULL);
    horde_camera sun = horde_viewpoint_shadow_camera(&above, 4.0F / 3, (float[]){0.45F, 0.75F, 0.5F}, 60, 128);
    frame host = {.camera = frame_camera(above), .sun = &sun, .walls = &ground, .wall_count = 1};
    host.camera.full_detail = false;
    host.camera.quality = sun.quality = 1e5F;
    test_random random = {store};
    horde_id ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ids[i] = spawn_one(scene.crowd, random_spawn(&random, 12));
    }
    /* Drawn once before the first mask, so that the renderer has to change its shaders. */
    horde_picture plain = frame_draw(&scene, &host, HORDE_PATH_RASTER);
    uint32_t listed_plain = host.listed[0];
    for (int change = 0; change < 3 * COUNT; change++) {
        change_mask_at_random(scene.crowd, ids[change % COUNT], &random);
    }
    /* An aim that folds a puppet in two makes its sides coplanar, and each path then picks its own. */
    assert_ok(horde_crowd_set_many(scene.crowd, ids, COUNT, HORDE_AIM, (float[]){0.7F, -0.4F}, 0, &error));
    assert_true(changed_pixels(&plain, frame_draw(&scene, &host, HORDE_PATH_RASTER)) > 500);
    horde_picture_destroy(&plain);
    advance_by(scene.crowd, 0.2);
    uint32_t listed[2];
    for (int path = 0; path < 2; path++) {
        horde_picture picture = frame_draw(&scene, &host, (horde_path)path);
        horde_picture_destroy(&picture);
        listed[path] = host.listed[0];
    }
    /* Both cull by the masks' wider sphere, and neither lists an overlay. */
    assert_in_range(listed[0], listed_plain + 10, COUNT);
    assert_int_equal(listed[1], listed[0]);
    assert_paths_agree(&scene, host, 0.05, 1);
    fixture_destroy(&scene);
}

static void the_paths_agree_with_baked_vertices(void **state) {
    (void)state;
    draw_masked(HORDE_STORE_VERTICES);
}

static void the_paths_agree_with_baked_bones(void **state) {
    (void)state;
    draw_masked(HORDE_STORE_BONES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_paths_agree_with_baked_vertices),
        cmocka_unit_test(the_paths_agree_with_baked_bones),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
