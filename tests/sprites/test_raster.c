/* The rasteriser, against testing every pixel with every triangle. */
#include "raster/raster.h"
#include "support/check.h"
#include "support/random.h"

enum {
    WIDTH = 70,
    HEIGHT = 40
};

static int64_t side_of(horde_raster_vertex a, horde_raster_vertex b, int64_t x, int64_t y) {
    return ((int64_t)b.x - a.x) * (y - a.y) - ((int64_t)b.y - a.y) * (x - a.x);
}

/* Corners are far outside, on pixel samples or anywhere; every fourth triangle is a sliver. */
static void exactly_the_samples_inside_or_on_an_edge_are_covered(void **state) {
    (void)state;
    test_random random = {7};
    horde_raster_pixel pixels[WIDTH * HEIGHT];
    for (uint32_t round = 0; round < 2000; round++) {
        horde_raster_vertex v[3];
        for (int i = 0; i < 3; i++) {
            float range = round % 7 ? 80 : 1e6f;
            float x = random_between(&random, -range / 4, range), y = random_between(&random, -range / 4, range / 2);
            v[i] = round % 3 ? horde_raster_snap(x, y, 0) : horde_raster_snap(roundf(x), roundf(y), 0);
        }
        v[2] = round % 4 ? v[2] : (horde_raster_vertex){v[1].x + HORDE_SUBPIXELS, v[1].y, 0};
        horde_raster_triangle triangle = {{0, 1, 2}, round % 5 ? HORDE_MATERIAL_DOUBLE_SIDED : 0};
        horde_raster raster = {v, &triangle, pixels, 1, WIDTH, HEIGHT, .samples_left = INT64_MAX};
        horde_raster_draw(&raster);
        int64_t area = side_of(v[0], v[1], v[2].x, v[2].y), sign = area < 0 && triangle.flags ? -1 : 1;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            bool inside = area * sign > 0;
            for (int k = 0; k < 3; k++) {
                inside &= sign * side_of(v[k], v[(k + 1) % 3], i % WIDTH * 256, i / WIDTH * 256) >= 0;
            }
            require((pixels[i].triangle == 0) == inside);
        }
        /* A sliver's cost follows its height, not its bounding box. */
        assert_true(round % 4 || INT64_MAX - raster.samples_left <= HEIGHT * HORDE_RASTER_WIDE_BOX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exactly_the_samples_inside_or_on_an_edge_are_covered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
