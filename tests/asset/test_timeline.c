/* The timeline, against a plain search through the keys. */
#include "asset/reader.h"
#include "support/check.h"
#include "support/puppet.h"
#include "support/random.h"

enum {
    MOST_KEYS = 300
};

/* The puppet with one clip of these keys, starting on frame `first_frame`. */
static horde_asset *asset_with_keys(const horde_phase *keys, uint32_t count, bool closed, uint32_t first_frame) {
    puppet *model = puppet_create(&(puppet_desc){.store = HORDE_STORE_BONES, .clip_count = 1});
    static const horde_affine frames[(MOST_KEYS + 3) * 2] = {{{{0}}}};
    horde_contents *contents = &model->contents;
    model->clips[0].flags = closed ? HORDE_CLIP_CLOSED : 0;
    model->clips[0].first_frame = first_frame;
    model->clips[0].frame_count = count - closed;
    contents->info.frame_count = first_frame + count - closed;
    contents->frames = frames;
    contents->frame_bytes = contents->info.frame_count * 2 * sizeof frames[0];
    contents->keys = keys;
    contents->key_count = count;
    contents->socket_count = contents->socket_frame_count = 0;
    horde_asset *asset = contents_open(contents, NULL);
    require(asset);
    assert_null(horde_timeline_validate(asset));
    puppet_destroy(model);
    return asset;
}

static double weight_of(const horde_blend *blend, uint32_t frame) {
    return (blend->frames[0] == frame ? blend->weights[0] : 0) + (blend->frames[1] == frame ? blend->weights[1] : 0);
}

static void check_phase(const horde_asset *asset, horde_phase phase) {
    const horde_file_clip *clip = &asset->contents.clips[0];
    const horde_phase *keys = asset->contents.keys;
    size_t last = asset->contents.key_count - 1;
    if (phase == HORDE_PHASE_END - 1 && last > 0 && keys[last - 1] == HORDE_PHASE_END) {
        return; /* a jump at the very end is taken one phase early */
    }
    uint32_t key = 0;
    while (key < last && keys[key + 1] <= phase) {
        key++;
    }
    double along = key < last ? (double)(phase - keys[key]) / (keys[key + 1] - keys[key]) : 0;
    horde_blend expected = {
        2,
        {clip->first_frame + key % clip->frame_count, clip->first_frame + (key + 1) % clip->frame_count},
        {(float)(1 - along), (float)along},
    };
    horde_blend found = {0};
    horde_blend_add(&found, asset, 0, phase, 1);
    for (int i = 0; i < 2; i++) {
        assert_in_range(found.frames[i], clip->first_frame, clip->first_frame + clip->frame_count - 1);
        assert_near(weight_of(&found, expected.frames[i]), weight_of(&expected, expected.frames[i]), 1e-6);
    }
}

static int compare_phases(const void *a, const void *b) {
    return (*(const horde_phase *)a > *(const horde_phase *)b) - (*(const horde_phase *)a < *(const horde_phase *)b);
}

/* Keys fall anywhere, on one another, close together, on the borders of entries and on the clip's ends. */
static horde_phase awkward_key(test_random *random, horde_phase other) {
    const horde_phase choices[] = {random_bits(random),
                                   other,
                                   other + random_below(random, 3),
                                   other + random_below(random, 100000),
                                   random_bits(random) & 0xF0000000,
                                   random_bits(random) | 0x0FFFFFFF,
                                   HORDE_PHASE_END};
    return choices[random_below(random, sizeof choices / sizeof choices[0])];
}

static void any_keys_are_found(void **state) {
    (void)state;
    test_random random = {4};
    for (uint32_t round = 0; round < 600; round++) {
        horde_phase keys[MOST_KEYS] = {0, HORDE_PHASE_END};
        uint32_t count = 1 + random_below(&random, round % 10 ? 8 : MOST_KEYS);
        for (uint32_t i = 2; i < count; i++) {
            keys[i] = awkward_key(&random, keys[random_below(&random, i)]);
        }
        qsort(keys, count, sizeof keys[0], compare_phases);
        horde_asset *asset = asset_with_keys(keys, count, count > 1 && round % 2, round % 3);
        for (uint32_t i = 0; i < count; i++) {
            check_phase(asset, keys[i] - 1);
            check_phase(asset, keys[i]);
            check_phase(asset, keys[i] + 1);
            check_phase(asset, random_bits(&random));
        }
        horde_asset_destroy(asset);
    }
}

static void even_keys_and_steps_need_no_links(void **state) {
    (void)state;
    for (uint32_t spans = 1; spans < 32; spans++) {
        for (uint32_t repeats = 1; repeats <= 2; repeats++) {
            horde_phase keys[MOST_KEYS];
            uint32_t count = spans * repeats + 1;
            for (uint32_t i = 0; i < count; i++) {
                uint32_t step = (i + repeats - 1) / repeats;
                keys[i] = horde_phase_at(step, spans);
            }
            count -= repeats - 1;
            horde_asset *asset = asset_with_keys(keys, count, false, 0);
            assert_int_equal(asset->timeline_count, 1u << asset->timeline_roots[0].bits);
            assert_true(asset->timeline_count <= 2 * spans);
            assert_int_equal(asset->info.animation_bytes,
                             asset->contents.frame_bytes + asset->contents.skin_bytes + asset->timeline_count * 16);
            asset->timeline[0].frame_and_flags ^= HORDE_TIMELINE_SECOND_WRAPS;
            assert_non_null(horde_timeline_validate(asset));
            horde_asset_destroy(asset);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_keys_are_found),
        cmocka_unit_test(even_keys_and_steps_need_no_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
