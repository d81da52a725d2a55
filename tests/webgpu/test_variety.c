/* Every bit that a crowd can add to its shaders, at once. Compiling those takes long, so this has a program to itself.
 */
#include "support/dressed.h"
#include "support/mask_play.h"
#include "webgpu/host.h"

static void bones_wear_pieces_dyes_masks_and_attachments(void **state) {
    (void)state;
    fixture scene = fixture_of(dressed_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .mask_count = 2}, false), NULL);
    fixture_add_sprites(&scene, 12);
    horde_webgpu *renderer = renderer_of(scene.crowd, &gpu);
    test_random random = {3};
    for (int i = 0; i < 300; i++) {
        horde_spawn_desc desc = random_spawn(&random, 25);
        horde_look look = random_look(&random);
        desc.look = &look;
        horde_id id = spawn_one(scene.crowd, desc);
        change_mask_at_random(scene.crowd, id, &random);
        steer_at_random(scene.crowd, id, &random, 20);
        if (i % 4 == 0) {
            horde_id child = spawn_one(scene.crowd, random_spawn(&random, 1));
            assert_ok(horde_crowd_attach(scene.crowd, id, 0, scene.crowd, child, &error));
        }
    }
    advance_by(scene.crowd, 0.3);
    assert_matches_gl(&scene, renderer, frame_from_above(NULL));
    horde_webgpu_destroy(renderer);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bones_wear_pieces_dyes_masks_and_attachments)};
    return cmocka_run_group_tests(tests, host_open, host_close);
}
