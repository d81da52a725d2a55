/* Attached instances are drawn as free ones are in the same places: as meshes and sprites, with shadows, on each path.
 */
#include "gl/frame.h"
#include "support/family.h"

enum {
    COUNT = 120
};

static const horde_viewpoint above = {.eye = {4, 24, 36}, .field_of_view = 24, .far = 100};
static const wall ground = {{-50, -0.3F, -50}, {100, 0, 0}, {0, 0, 100}};

/* The parents are not drawn. Many are out of view, so that only the right sphere keeps their children in the picture.
 */
static horde_crowd *add_parents(const fixture *scene, const horde_asset *asset, horde_id children[COUNT]) {
    horde_crowd *parents;
    test_random random = {4};
    assert_made(parents = horde_crowd_create(asset, NULL, &error));
    for (int i = 0; i < COUNT; i++) {
        horde_spawn_desc parent = random_spawn(&random, 14), child = random_spawn(&random, 6);
        parent.transform.scale[2] = parent.transform.scale[1] = fabsf(parent.transform.scale[0]);
        horde_id id = spawn_one(parents, parent);
        children[i] = spawn_one(scene->crowd, child);
        assert_ok(horde_crowd_attach(parents, id, 0, scene->crowd, children[i], &error));
        assert_ok(horde_crowd_set(scene->crowd, children[i], HORDE_TRANSFORM, &child.transform, &error));
        if (i % 8 == 0) {
            assert_ok(horde_crowd_set(parents, id, HORDE_LAYERS, &(uint32_t){0}, &error));
        }
    }
    advance_by(parents, 2.25);
    advance_by(scene->crowd, 0.1);
    return parents;
}

static void draw_attached_and_free(bool sprites) {
    fixture scene = fixture_create(NULL, NULL);
    if (sprites) {
        fixture_add_sprites(&scene, 12);
    }
    horde_asset *asset = family_asset(2);
    horde_id children[COUNT];
    horde_crowd *parents = add_parents(&scene, asset, children);
    horde_camera sun = horde_viewpoint_shadow_camera(&above, 4.0F / 3, (float[]){0.45F, 0.75F, 0.5F}, 60, 128);
    frame host = {.camera = frame_camera(above), .sun = &sun, .walls = &ground, .wall_count = 1};
    host.camera.full_detail = false;
    /* Everyone gets the finest level or the coarsest, however wide its sphere. */
    host.camera.quality = sun.quality = sprites ? 1e-3F : 1e5F;
    host.camera.height = sprites ? 1 : FRAME_HEIGHT;
    horde_picture attached[2];
    for (int path = 0; path < 2; path++) {
        attached[path] = frame_draw(&scene, &host, (horde_path)path);
        assert_in_range(host.listed[0], COUNT / 3, COUNT - COUNT / 8);
    }
    const horde_draw_list *list = fixture_cull(&scene, &host.camera);
    assert_int_equal(list->batches[list->batch_count - 1].level >= HORDE_LEVEL_SPRITE_GROUPS, sprites);
    assert_ok(horde_crowd_detach_many(scene.crowd, children, COUNT, &error));
    for (int i = 0; i < COUNT; i += 8) {
        assert_ok(horde_crowd_remove(scene.crowd, children[i], &error));
    }
    for (int path = 0; path < 2; path++) {
        /* Detaching drops the little shear that a socket has between two frames. */
        assert_in_range(changed_pixels(&attached[path], frame_draw(&scene, &host, (horde_path)path)), 0, 200);
        horde_picture_destroy(&attached[path]);
    }
    horde_crowd_destroy(parents);
    horde_asset_destroy(asset);
    fixture_destroy(&scene);
}

static void meshes_look_as_they_do_detached(void **state) {
    (void)state;
    draw_attached_and_free(false);
}

static void sprites_look_as_they_do_detached(void **state) {
    (void)state;
    draw_attached_and_free(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_look_as_they_do_detached),
        cmocka_unit_test(sprites_look_as_they_do_detached),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
