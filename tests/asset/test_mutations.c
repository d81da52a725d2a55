/* A quick, seeded pass of the fuzz target. With a folder as its argument, it saves its starting files there. */
#include "asset/format.h"
#include "asset/looks.h"
#include "asset/mutate.h"
#include "support/check.h"
#include "support/puppet.h"

#include <stdio.h>

static void *starting_file(horde_store store, uint32_t clip_count, size_t *size) {
    puppet *model = puppet_create(
        &(puppet_desc){.store = store, .clip_count = clip_count, .mask_count = store == HORDE_STORE_BONES ? 0 : 2});
    model->materials[0].emissive_texture.image = 1;
    puppet_looks looks;
    if (store == HORDE_STORE_BONES) {
        add_looks(model, &looks);
        static const uint32_t formats[] = {HORDE_IMAGE_BC1, HORDE_IMAGE_BC5};
        model->contents.image_formats = formats;
        model->contents.image_format_count = 2;
    }
    void *bytes = contents_bytes(&model->contents, size);
    puppet_destroy(model);
    return bytes;
}

static void changed_files_are_refused_or_safe_to_use(void **state) {
    (void)state;
    test_random random = {5};
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        size_t size = 0;
        void *original = starting_file(store, PUPPET_CLIP_COUNT, &size);
        uint32_t *words = malloc(size);
        require(words);
        assert_true(use_or_refuse(original, size));
        int accepted = 0;
        for (int round = 0; round < 1500; round++) {
            memcpy(words, original, size);
            for (int change = 0; change <= round % 3; change++) {
                mutate_asset(words, size, &random);
            }
            accepted += use_or_refuse(words, size);
        }
        assert_in_range(accepted, 150, 1000);
        free(words);
        free(original);
    }
}

static int save_starting_files(const char *folder) {
    bool saved = true;
    for (horde_store store = HORDE_STORE_VERTICES; saved && store <= HORDE_STORE_BONES; store++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/puppet-%d.horde", folder, (int)store);
        size_t size = 0;
        void *bytes = starting_file(store, 3, &size);
        FILE *file = fopen(path, "wb");
        saved = file && fwrite(bytes, 1, size, file) == size;
        saved = file && fclose(file) == 0 && saved;
        free(bytes);
    }
    if (!saved) {
        perror(folder);
    }
    return !saved;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(changed_files_are_refused_or_safe_to_use)};
    return argc > 1 ? save_starting_files(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
