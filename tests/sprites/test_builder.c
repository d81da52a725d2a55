/* Making sprites a little at a time, and what the defaults choose. */
#include "sprites/builder.h"
#include "sprites/mutate.h"
#include "support/counting_host.h"
#include "support/dressed.h"

static const horde_sprites_desc small = {.directions = 4, .max_resolution = 12};

static horde_sprite_builder *builder_of(const horde_asset *asset, horde_sprites_desc desc) {
    horde_sprite_builder *builder;
    assert_made(builder = horde_sprite_builder_create(asset, &desc, &error));
    return builder;
}

static horde_sprites *finish(horde_sprite_builder *builder) {
    horde_sprites *sprites;
    assert_made(sprites = horde_sprite_builder_finish(builder, &error));
    horde_sprite_builder_destroy(builder);
    return sprites;
}

static void run_until(horde_sprite_builder *builder, horde_sprite_stage_kind stage) {
    while (builder->stage < stage) {
        assert_ok(horde_sprite_builder_step(builder, 0, NULL, &error));
    }
}

/* Destroys `sprites`. */
static void assert_same(const horde_sprites *truth, horde_sprites *sprites) {
    require(sprites->tile_count == truth->tile_count && sprites->texel_count == truth->texel_count);
    assert_true(sprites->info.error == truth->info.error);
    assert_memory_equal(sprites->tiles, truth->tiles, truth->tile_count * sizeof *truth->tiles);
    assert_memory_equal(sprites->texels, truth->texels, truth->texel_count * sizeof *truth->texels);
    horde_sprites_destroy(sprites);
}

static void steps_of_any_size_on_any_threads_give_the_same_sprites(void **state) {
    (void)state;
    static const double sizes[] = {0, 0.3, 2};
    for (int varied = 0; varied < 2; varied++) {
        horde_asset *asset = small_asset(varied);
        horde_sprites *truth = horde_sprites_create(asset, &small, NULL);
        require(truth);
        uint32_t most = UINT32_MAX;
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            host_counts counts = {0};
            horde_sprites_desc desc = small;
            desc.host = counting_host(&counts);
            horde_sprite_builder *builder = builder_of(asset, desc);
            uint32_t steps = 0;
            for (float progress = 0; progress < 1; steps++) {
                float before = progress;
                assert_ok(horde_sprite_builder_step(builder, sizes[i], &progress, &error));
                assert_true(progress >= before && progress <= 1);
            }
            /* The least step draws one tile. */
            assert_in_range(steps, i ? 2 : truth->info.frame_count * truth->info.view_count, most - 1);
            assert_true(sizes[i] == 0 || counts.parallel_calls > 0);
            most = steps;
            size_t allocations = counts.allocations;
            horde_sprites *sprites = finish(builder);
            assert_int_equal(counts.allocations, allocations);
            assert_same(truth, sprites);
            assert_int_equal(counts.blocks, 0);
        }
        horde_sprites_destroy(truth);
        horde_asset_destroy(asset);
    }
}

static void a_builder_may_be_dropped_or_run_out_of_memory_at_any_point(void **state) {
    (void)state;
    horde_asset *asset = small_asset(true);
    horde_sprites_desc desc = {.directions = 1, .max_resolution = 4};
    host_counts counts = {.failed = true};
    for (size_t request = 1; counts.failed; request++) {
        counts = (host_counts){.fail_at = request};
        desc.host = counting_host(&counts);
        horde_error error = {0};
        horde_sprites *sprites = horde_sprites_create(asset, &desc, &error);
        assert_int_equal(error.status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        assert_int_equal(!sprites, counts.failed);
        horde_sprites_destroy(sprites);
        assert_int_equal(counts.blocks, 0);
    }
    for (int stage = 0; stage <= HORDE_STAGE_COUNT; stage++) {
        counts = (host_counts){0};
        horde_sprite_builder *builder = builder_of(asset, desc);
        run_until(builder, (horde_sprite_stage_kind)stage);
        horde_sprite_builder_destroy(builder);
        assert_int_equal(counts.blocks, 0);
    }
    horde_asset_destroy(asset);
}

static void a_failure_stays_and_sprites_are_handed_over_once(void **state) {
    (void)state;
    horde_asset *asset = small_asset(false);
    horde_sprite_builder *builder = builder_of(asset, (horde_sprites_desc){.budget = 11000});
    assert_refused(horde_sprite_builder_step(builder, 1e6, NULL, &error), HORDE_ERROR_LIMIT, "of any size");
    assert_refused(horde_sprite_builder_finish(builder, &error), HORDE_ERROR_LIMIT, "of any size");
    horde_sprite_builder_destroy(builder);
    builder = builder_of(asset, small);
    assert_refused(horde_sprite_builder_step(builder, NAN, NULL, &error), HORDE_ERROR_ARGUMENT, "milliseconds");
    assert_refused(horde_sprite_builder_step(NULL, 1, NULL, &error), HORDE_ERROR_ARGUMENT, "builder");
    horde_sprites *sprites;
    assert_made(sprites = horde_sprite_builder_finish(builder, &error));
    assert_refused(horde_sprite_builder_finish(builder, &error), HORDE_ERROR_ARGUMENT, "already");
    horde_sprite_builder_destroy(builder);
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
}

static void layers_keep_to_a_budget_even_if_the_probe_misjudges_them(void **state) {
    (void)state;
    horde_asset *asset = small_asset(true);
    const horde_sprites_desc desc = {.budget = 600 << 10, .frames_per_second = 4, .directions = 4};
    for (int misjudged = 0; misjudged < 2; misjudged++) {
        horde_sprite_builder *builder = builder_of(asset, desc);
        builder->probed = misjudged;
        horde_sprites *sprites = finish(builder);
        assert_null(horde_sprites_validate(sprites));
        assert_in_range(sprites->info.bytes, desc.budget * 7 / 10, desc.budget);
        assert_true(sprites->texel_count - sprites->first_layer > sprites->texel_count / 10);
        horde_sprites_destroy(sprites);
    }
    horde_asset_destroy(asset);
}

/* Stops before anything is drawn. */
static float texel_size_of(const horde_asset *asset, horde_sprites_desc desc, uint64_t *bytes) {
    horde_sprite_builder *builder = builder_of(asset, desc);
    run_until(builder, HORDE_STAGE_PROBE);
    float texel_size = builder->texel_size;
    *bytes = horde_sprites_bytes(horde_sprites_record_count(builder), (uint64_t)builder->row_count * HORDE_TABLE_SIDE);
    horde_sprite_builder_destroy(builder);
    return texel_size;
}

/* Past 16 MiB the texels take whole layers of a texture, so some of a budget can go unused. */
static void a_larger_budget_never_gives_much_larger_texels(void **state) {
    (void)state;
    horde_asset *asset = puppet_asset(&(puppet_desc){.stretch = 8});
    float coarser = INFINITY;
    for (size_t budget = 1 << 20; budget <= 64 << 20; budget *= 2) {
        uint64_t bytes;
        float texel_size = texel_size_of(asset, (horde_sprites_desc){.budget = budget}, &bytes);
        assert_true(texel_size < coarser * 1.04f && bytes <= budget);
        coarser = fminf(coarser, texel_size);
    }
    horde_asset_destroy(asset);
}

static void the_default_budget_grows_only_to_keep_the_resolution_good(void **state) {
    (void)state;
    horde_asset *asset = puppet_asset(NULL);
    uint64_t bytes;
    assert_true(texel_size_of(asset, (horde_sprites_desc){0}, &bytes) < 2.0 / 32);
    assert_true(bytes <= 16 << 20);
    assert_true(texel_size_of(asset, (horde_sprites_desc){.frames_per_second = 60}, &bytes) < 2.0 / 31);
    assert_in_range(bytes, 32 << 20, 49 << 20);
    assert_true(texel_size_of(asset, (horde_sprites_desc){.frames_per_second = 300}, &bytes) > 2.0 / 31);
    assert_in_range(bytes, 64 << 20, 66 << 20);
    horde_asset_destroy(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_of_any_size_on_any_threads_give_the_same_sprites),
        cmocka_unit_test(a_builder_may_be_dropped_or_run_out_of_memory_at_any_point),
        cmocka_unit_test(a_failure_stays_and_sprites_are_handed_over_once),
        cmocka_unit_test(layers_keep_to_a_budget_even_if_the_probe_misjudges_them),
        cmocka_unit_test(a_larger_budget_never_gives_much_larger_texels),
        cmocka_unit_test(the_default_budget_grows_only_to_keep_the_resolution_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
