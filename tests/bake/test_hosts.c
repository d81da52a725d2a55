/* What an editor needs: baking from memory, and cancelling. */
#include "bake/oven.h"

typedef struct editor {
    char *model, *buffer;
    size_t model_size, buffer_size;
    char asked[512];
    uint32_t cancel;
    float cancel_at, done;
} editor;

static editor open_editor(void) {
    editor self = {0};
    self.model = scratch_read("model.gltf", &self.model_size);
    self.buffer = scratch_read("model.bin", &self.buffer_size);
    return self;
}

static bool read_from_editor(void *user, const char *path, const void **bytes, size_t *size) {
    editor *self = user;
    size_t used = strlen(self->asked);
    snprintf(self->asked + used, sizeof self->asked - used, "%s;", path);
    *bytes = self->buffer;
    *size = self->buffer_size;
    return strcmp(path, "pack/model.bin") == 0;
}

static void a_bake_from_memory_equals_one_from_disk(void **state) {
    (void)state;
    oven_write_two_clips();
    horde_bake_desc desc = oven_desc((horde_bake_desc){.height = 2});
    assert_int_equal(horde_bake_to_file(&desc, "disk.horde", NULL), HORDE_OK);
    editor self = open_editor();
    const char recipe[] = "\xEF\xBB\xBF{\"inputs\": \"worm.gltf\", \"height\": 2}";
    horde_bake_file files[] = {{"pack/worm.gltf", self.model, .size = self.model_size},
                               {"pack/worm.json", recipe, .size = sizeof recipe - 1}};
    horde_bake_extras extras = {.files = files, .file_count = 2, .read_file = read_from_editor};
    desc = oven_desc((horde_bake_desc){.recipe = "pack/worm.json", .user = &self, .extras = &extras});
    assert_int_equal(horde_bake_to_file(&desc, "memory.horde", NULL), HORDE_OK);
    assert_true(scratch_same_files("disk.horde", "memory.horde"));
    assert_string_equal(self.asked, "pack/model.bin;");

    files[0].path = "model.gltf";
    extras.read_file = NULL;
    assert_contains(oven_refuse((horde_bake_desc){.extras = &extras}, HORDE_ERROR_IO), "\"model.bin\": No such file");
    files[0].bytes = NULL;
    assert_contains(oven_refuse((horde_bake_desc){.extras = &extras}, HORDE_ERROR_ARGUMENT), "file 1 in memory");
    free(self.model);
    free(self.buffer);
}

static void the_host_is_asked_only_for_paths_in_the_models_folder(void **state) {
    (void)state;
    static const struct {
        const char *uri, *asked, *asked_with_leave;
    } cases[] = {{"./a/..\\model.bin", "pack/model.bin;", "pack/model.bin;"},
                 {"../pack/model.bin", "", "pack/model.bin;"},
                 {"../../../b.bin", "", "../../b.bin;"},
                 {"/b.bin", "", "/b.bin;"},
                 {"C:\\b.bin", "", "C:\\b.bin;"}};
    oven_write_two_clips();
    editor self = open_editor();
    json_t *document = json_loads(self.model, 0, NULL);
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        json_object_set_new(json_array_get(json_object_get(document, "buffers"), 0), "uri",
                            json_string(cases[i / 2].uri));
        char *text = json_dumps(document, 0);
        horde_bake_file file = {"pack/worm.gltf", text, .size = strlen(text)};
        self.asked[0] = 0;
        horde_bake_desc desc = {NAMES(file.path), .allow_outside_files = i % 2, .no_levels = true, .user = &self,
                                EXTRAS(.files = &file, .file_count = 1, .read_file = read_from_editor)};
        horde_asset_destroy(horde_bake(&desc, NULL));
        assert_string_equal(self.asked, i % 2 ? cases[i / 2].asked_with_leave : cases[i / 2].asked);
        free(text);
    }
    json_decref(document);
    free(self.model);
    free(self.buffer);
}

static void cancel_in_time(void *user, float done) {
    editor *self = user;
    self->done = done;
    __atomic_store_n(&self->cancel, done >= self->cancel_at, __ATOMIC_RELAXED);
}

static void a_bake_is_cancelled_at_any_stage(void **state) {
    (void)state;
    oven_write_two_clips();
    const float stages[] = {0, 0.05F, 0.2F, 0.45F, 0.6F};
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        editor self = {.cancel_at = stages[i]};
        horde_bake_extras extras = {.cancel = &self.cancel};
        horde_bake_desc desc =
            oven_desc((horde_bake_desc){.on_progress = cancel_in_time, .user = &self, .extras = &extras});
        horde_error error;
        assert_int_equal(horde_bake_to_file(&desc, "worm.horde", &error), HORDE_ERROR_CANCELLED);
        assert_contains(error.message, "cancelled");
        assert_true(self.done < 1 && access("worm.horde", F_OK) != 0);
        assert_string_equal(oven_messages, *oven_messages ? WORM_NOTE : ""); /* unless it is cancelled before that */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_bake_from_memory_equals_one_from_disk),
        scratch_test(the_host_is_asked_only_for_paths_in_the_models_folder),
        scratch_test(a_bake_is_cancelled_at_any_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
