#include "compare/report/report.h"
#include "support/check.h"
#include "support/puppet.h"

static horde_row ran(const horde_method *method, uint32_t count, double frame_ms, double psnr, uint64_t mebibytes) {
    return (horde_row){.method = method,
                       .count = count,
                       .measurement = {.frame_ms = frame_ms, .gpu_bytes = mebibytes << 20},
                       .psnr = psnr};
}

static horde_row failed(const horde_method *method, uint32_t count) {
    return (horde_row){.method = method, .count = count, .failure.status = HORDE_ERROR_LIMIT};
}

static horde_recommendation recommend(horde_row *rows, size_t count, float frames_per_second) {
    horde_sources sources = {.desc.frames_per_second = frames_per_second};
    horde_asset *asset = puppet_asset(NULL);
    horde_recommendation advice = horde_recommend(
        &(horde_comparison){.desc.sources = &sources, .asset = asset, .rows = rows, .row_count = count});
    horde_asset_destroy(asset);
    return advice;
}

static void the_fastest_with_a_good_picture_wins(void **state) {
    (void)state;
    horde_row rows[] = {ran(&horde_static_method, 100000, 0.5, 50, 1), ran(&horde_sprites_method, 100000, 1, 22, 60),
                        ran(&horde_ant_method, 100000, 80, 40, 2), ran(&horde_horde_method, 100000, 4, 33, 20)};
    horde_recommendation advice = recommend(rows, 4, 0);
    assert_ptr_equal(advice.best, &rows[3]);
    assert_contains(advice.text,
                    "For 100,000 of this character on this device, use horde: 4.00 ms a frame in 20.0 MiB");
    assert_string_equal(advice.bake_flags, "--store vertices --tolerance 1");

    rows[1].psnr = 29;
    assert_ptr_equal(recommend(rows, 4, 0).best, &rows[3]);
    rows[1].psnr = 32;
    assert_ptr_equal(recommend(rows, 4, 0).best, &rows[1]);
    rows[1].psnr = rows[2].psnr = rows[3].psnr = -1;
    assert_ptr_equal(recommend(rows, 4, 0).best, &rows[3]);
    rows[1].psnr = rows[3].psnr = 25;
    rows[2].psnr = 40;
    assert_ptr_equal(recommend(rows, 4, 0).best, &rows[2]);
}

static void another_method_can_beat_horde(void **state) {
    (void)state;
    horde_row rows[] = {ran(&horde_compute_shared_method, 10, 2, -1, 1), ran(&horde_baked_method, 10, 3, -1, 1)};
    horde_recommendation advice = recommend(rows, 2, 24);
    assert_ptr_equal(advice.best, &rows[0]);
    assert_string_equal(advice.bake_flags, "--store vertices --fps 24");
}

static void bones_are_for_when_they_are_faster_or_vertices_do_not_fit(void **state) {
    (void)state;
    horde_row rows[] = {ran(&horde_bones_method, 10, 15, 50, 1), ran(&horde_baked_method, 10, 10, 50, 90)};
    assert_contains(recommend(rows, 2, 0).bake_flags, "--store vertices");
    rows[0].measurement.frame_ms = 9;
    assert_contains(recommend(rows, 2, 0).bake_flags, "--store bones");
    rows[0].measurement.frame_ms = 15;
    rows[1] = failed(&horde_baked_method, 10);
    assert_contains(recommend(rows, 2, 0).bake_flags, "--store bones");
}

static void advice_is_for_the_largest_count_that_ran(void **state) {
    (void)state;
    horde_row rows[] = {failed(&horde_baked_method, 1000), ran(&horde_baked_method, 10, 1, 50, 1),
                        ran(&horde_baked_method, 100, 9, 50, 1)};
    assert_ptr_equal(recommend(rows, 3, 0).best, &rows[2]);
    rows[2].psnr = 20;
    assert_ptr_equal(recommend(rows, 3, 0).best, &rows[2]);
    assert_string_equal(recommend(rows, 1, 0).bake_flags, "");
    assert_null(recommend(rows, 1, 0).best);
    assert_contains(recommend(rows, 1, 0).text, "No animated method ran");
}

static void a_lead_is_over_each_rival_that_ran(void **state) {
    (void)state;
    horde_row rows[] = {ran(&horde_ant_method, 10, 90, 50, 1), ran(&horde_horde_raster_method, 10, 3, 50, 1),
                        failed(&horde_horde_compute_method, 10), ran(&horde_culled_skin_method, 10, 1.5, 50, 1)};
    assert_string_equal(horde_lead_of(&rows[1], rows, 4).text,
                        "horde-raster is 0.50 times as fast as culled-skin, and 30.0 times as fast as ant");
    assert_string_equal(horde_lead_of(&rows[2], rows, 4).text, "");
    assert_string_equal(horde_lead_of(&rows[3], rows, 4).text, "");
    rows[0] = failed(&horde_ant_method, 10);
    assert_string_equal(horde_lead_of(&rows[1], rows, 4).text, "horde-raster is 0.50 times as fast as culled-skin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_with_a_good_picture_wins),
        cmocka_unit_test(another_method_can_beat_horde),
        cmocka_unit_test(bones_are_for_when_they_are_faster_or_vertices_do_not_fit),
        cmocka_unit_test(advice_is_for_the_largest_count_that_ran),
        cmocka_unit_test(a_lead_is_over_each_rival_that_ran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
