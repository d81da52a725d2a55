#include "render/fixture.h"

int fixture_open(void **state) {
    fixture *self = *state = calloc(1, sizeof *self);
    require(self);
    horde_host host = counting_host(&self->counts);
    self->asset = puppet_asset(NULL);
    assert_made(self->sprites = horde_sprites_create(self->asset, &(horde_sprites_desc){.max_resolution = 8}, &error));
    assert_made(self->crowd = horde_crowd_create(self->asset, &(horde_crowd_desc){.host = host}, &error));
    assert_made(self->view = horde_view_create(self->crowd, &error));
    fake_open(&self->gpu, self->crowd, (horde_renderer_desc){.host = host, .textures = true, .moves = true});
    test_random random = {1};
    for (int i = 0; i < 1000; i++) {
        horde_spawn_desc desc = random_spawn(&random, 60);
        memset(desc.velocity, 0, sizeof desc.velocity);
        desc.play = (horde_play_desc){.clip = PUPPET_RUN};
        spawn_one(self->crowd, desc);
    }
    return 0;
}

int fixture_close(void **state) {
    fixture *self = *state;
    fake_close(&self->gpu);
    horde_view_destroy(self->view);
    horde_crowd_destroy(self->crowd);
    horde_sprites_destroy(self->sprites);
    horde_asset_destroy(self->asset);
    int leaked = self->counts.blocks != 0;
    free(self);
    return leaked;
}
