/* Saving and opening sprites. With a folder as its argument, it saves the fuzzer's starting files there. */
#include "sprites/format.h"
#include "sprites/mutate.h"
#include "sprites/sprites.h"
#include "support/counting_host.h"
#include "support/dressed.h"
#include "support/scratch.h"

static void assert_same(const horde_sprites *made, horde_sprites *opened) {
    const horde_sprites_info *expected = horde_sprites_get_info(made), *info = horde_sprites_get_info(opened);
    assert_true(info->bytes == expected->bytes && info->file_bytes == expected->file_bytes);
    assert_true(info->texel_size == expected->texel_size && info->error == expected->error);
    assert_true(info->frame_count == expected->frame_count && info->view_count == expected->view_count);
    require(opened->tile_count == made->tile_count && opened->texel_count == made->texel_count);
    assert_memory_equal(opened->constants, made->constants, sizeof made->constants);
    assert_memory_equal(opened->tiles, made->tiles, made->tile_count * sizeof *made->tiles);
    assert_memory_equal(opened->texels, made->texels, made->texel_count * sizeof *made->texels);
    horde_crowd *crowd;
    assert_made(crowd = horde_crowd_create(opened->asset, &(horde_crowd_desc){.sprites = opened}, &error));
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(opened);
}

static void saved_sprites_open_the_same_for_another_copy_of_the_asset(void **state) {
    (void)state;
    for (int varied = 0; varied < 2; varied++) {
        horde_asset *asset = small_asset(varied), *copy = small_asset(varied);
        horde_sprites *made, *opened;
        assert_made(made = horde_sprites_create(asset, &(horde_sprites_desc){.max_resolution = 8}, &error));
        size_t size = (size_t)horde_sprites_get_info(made)->file_bytes;
        char *bytes = aligned_alloc(HORDE_FILE_ALIGNMENT, size + HORDE_FILE_ALIGNMENT);
        assert_refused(horde_sprites_save(made, bytes, size - 1, &error), HORDE_ERROR_ARGUMENT, "room for");
        assert_ok(horde_sprites_save(made, bytes + 1, size, &error));
        assert_made(opened = horde_sprites_open(copy, bytes + 1, size, NULL, &error));
        assert_same(made, opened);
        const horde_asset_desc borrow = {.borrow = true};
        assert_refused(horde_sprites_open(copy, bytes + 1, size, &borrow, &error), HORDE_ERROR_ARGUMENT, "aligned");
        memmove(bytes, bytes + 1, size);
        assert_made(opened = horde_sprites_open(copy, bytes, size, &borrow, &error));
        assert_ptr_equal(opened->tiles, bytes + sizeof(horde_sprite_file));
        assert_same(made, opened);
        scratch_write("saved", bytes, size);
        for (size_t request = 1, failed = true; failed; request++) {
            host_counts counts = {.fail_at = request};
            horde_error error = {0};
            opened = horde_sprites_load(copy, "saved", &(horde_asset_desc){.host = counting_host(&counts)}, &error);
            failed = counts.failed;
            assert_int_equal(error.status, failed ? HORDE_ERROR_MEMORY : HORDE_OK);
            if (opened) {
                assert_same(made, opened);
            }
            assert_int_equal(counts.blocks, 0);
        }
        free(bytes);
        horde_sprites_destroy(made);
        horde_asset_destroy(asset);
        horde_asset_destroy(copy);
    }
}

static void the_wrong_file_or_asset_is_named(void **state) {
    (void)state;
    horde_asset *asset = small_asset(false), *other = puppet_asset(&(puppet_desc){.clip_count = 2, .stretch = 1.01f});
    size_t size;
    horde_sprite_file *file = small_sprite_file(asset, &size);
    assert_refused(horde_sprites_open(other, file, size, NULL, &error), HORDE_ERROR_ARGUMENT, "another asset");
    assert_refused(horde_sprites_open(NULL, file, size, NULL, &error), HORDE_ERROR_ARGUMENT, "asset");
    assert_refused(horde_sprites_open(asset, NULL, size, NULL, &error), HORDE_ERROR_ARGUMENT, "no bytes");
    assert_refused(horde_sprites_load(asset, "absent", NULL, &error), HORDE_ERROR_IO, "absent: cannot open");
    scratch_write("puppet.horde", asset->owned.bytes, asset->owned.size);
    assert_refused(horde_sprites_load(asset, "puppet.horde", NULL, &error), HORDE_ERROR_FORMAT,
                   "puppet.horde: not a file of sprites");
    file->header.major++;
    assert_refused(horde_sprites_open(asset, file, size, NULL, &error), HORDE_ERROR_UNSUPPORTED, "make them again");
    free(file);
    horde_asset_destroy(asset);
    horde_asset_destroy(other);
}

static void cut_or_damaged_files_are_refused(void **state) {
    (void)state;
    horde_asset *asset = small_asset(true);
    size_t size;
    uint8_t *bytes = small_sprite_file(asset, &size);
    for (size_t at = 0; at < size; at += at < 256 ? 1 : 97) {
        void *cut = malloc(at + !at);
        require(cut);
        assert_refused(horde_sprites_open(asset, memcpy(cut, bytes, at), at, NULL, &error), HORDE_ERROR_FORMAT,
                       at ? "cut short" : "empty");
        free(cut);
        bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_null(horde_sprites_open(asset, bytes, size, NULL, NULL));
        bytes[at] ^= (uint8_t)(1 << at % 8);
    }
    free(bytes);
    horde_asset_destroy(asset);
}

static void changed_files_are_refused_or_safe_to_use(void **state) {
    (void)state;
    test_random random = {7};
    for (int varied = 0; varied < 2; varied++) {
        horde_asset *asset = small_asset(varied), *other = small_asset(!varied);
        size_t size;
        void *original = small_sprite_file(asset, &size), *bytes = malloc(size);
        require(bytes);
        assert_true(use_or_refuse_sprites(asset, original, size));
        assert_false(use_or_refuse_sprites(other, original, size));
        int accepted = 0;
        for (int round = 0; round < 2000; round++) {
            memcpy(bytes, original, size);
            for (int change = 0; change <= round % 3; change++) {
                mutate_sprites(bytes, size, &random);
            }
            accepted += use_or_refuse_sprites(asset, bytes, size);
        }
        assert_in_range(accepted, 200, 1600);
        free(bytes);
        free(original);
        horde_asset_destroy(asset);
        horde_asset_destroy(other);
    }
}

static void save_starting_files(const char *folder) {
    for (int varied = 0; varied < 2; varied++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/puppet-%d.sprites", folder, varied);
        horde_asset *asset = small_asset(varied);
        size_t size;
        void *bytes = small_sprite_file(asset, &size);
        scratch_write(path, bytes, size);
        free(bytes);
        horde_asset_destroy(asset);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) {
        save_starting_files(argv[1]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        scratch_test(saved_sprites_open_the_same_for_another_copy_of_the_asset),
        scratch_test(the_wrong_file_or_asset_is_named),
        cmocka_unit_test(cut_or_damaged_files_are_refused),
        cmocka_unit_test(changed_files_are_refused_or_safe_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
