/* A crowd of 1,000 puppets that run on the spot, with one view and one renderer, whose memory is watched. */
#ifndef HORDE_TESTS_RENDER_FIXTURE_H
#define HORDE_TESTS_RENDER_FIXTURE_H

#include "render/fake_gpu.h"
#include "support/counting_host.h"

typedef struct fixture {
    host_counts counts;
    horde_asset *asset;
    horde_sprites *sprites; /* not yet given to the crowd */
    horde_crowd *crowd;
    horde_view *view;
    fake_gpu gpu;
} fixture;

int fixture_open(void **state);
/* Fails on a leak. */
int fixture_close(void **state);

#define fixture_test(function) cmocka_unit_test_setup_teardown(function, fixture_open, fixture_close)

#endif
