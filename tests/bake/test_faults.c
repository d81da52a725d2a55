/* Memory that runs out, disks that fill, bakes that are killed, and hosts in other locales. */
#include "bake/starve.h"

#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void each_allocation_may_fail(void **state) {
    (void)state;
    oven_write_two_clips();
    scratch_write_text("recipe.json",
                       "{\"inputs\": \"model.gltf\", \"sockets\": \"joint1\", \"clips\": [{\"source\": 0,"
                       "\"markers\": [{\"name\": \"a\"}]}]}");
    oven_write_image("red.tga", (uint32_t[]){0xFF0000FF}, 1);
    const horde_bake_desc descs[] = {
        {.inputs = NAMES(SOURCE_DIR "/tests/fuzz/gltf/variants.gltf"),
         .no_levels = true,
         EXTRAS(.pieces = NAMES("hat"), DYES({"hat", 2, .mask = "red.tga"}), VARIANTS({"red", .image = "red.tga"}))},
        {.recipe = "recipe.json", .no_levels = true, .tolerance = 10},
        {.frames_per_second = 4, .store = HORDE_STORE_BONES, .no_levels = true, .keep_order = true},
        {.frames_per_second = 1},
        {.frames_per_second = 2,
         .no_levels = true,
         .sockets = NAMES("joint3"),
         EXTRAS(.masks = &(horde_bake_mask){.name = "upper", .joint = "joint1"}, .mask_count = 1,
                .merges = &(horde_bake_merge){.clip = "sway", .with = "fall"}, .merge_count = 1)},
        {.inputs = NAMES(SOURCE_DIR "/tests/import/data/square.fbx"), .no_levels = true},
        {.inputs = NAMES(SOURCE_DIR "/tests/fuzz/gltf/images.gltf"), .no_levels = true},
        {.inputs = NAMES(SOURCE_DIR "/tests/fuzz/gltf/draco.gltf"), .no_levels = true},
        {.inputs = NAMES(SOURCE_DIR "/tests/fuzz/gltf/features.glb"),
         .no_levels = true,
         CLIPS({"*", .in_place = true})},
    };
    for (size_t i = 0; i < sizeof descs / sizeof *descs; i++) {
        starve_bake(descs[i]);
    }
}

static size_t count_temporary_files(void) {
    glob_t left = {0};
    size_t count = glob(".horde*", 0, NULL, &left) == 0 ? left.gl_pathc : 0;
    globfree(&left);
    return count;
}

static void a_full_disk_leaves_the_old_file(void **state) {
    (void)state;
    oven_write_two_clips();
    scratch_write_text("out.horde", "old");
    horde_bake_desc desc = oven_desc((horde_bake_desc){.no_levels = true});
    struct rlimit usual;
    require(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    signal(SIGXFSZ, SIG_IGN);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}) == 0);
    horde_error error;
    horde_status status = horde_bake_to_file(&desc, "out.horde", &error);
    require(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    assert_int_equal(status, HORDE_ERROR_IO);
    assert_contains(error.message, "out.horde: cannot be written");
    scratch_write_text("expected", "old");
    assert_true(scratch_same_files("out.horde", "expected"));
    assert_int_equal(count_temporary_files(), 0);
}

static void kill_self(int signal_number) {
    (void)signal_number;
    kill(getpid(), SIGKILL);
}

static void bake_and_be_killed_while_writing(const horde_bake_desc *desc) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, kill_self);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
        _exit(horde_bake_to_file(desc, "out.horde", NULL) != HORDE_OK);
    }
    int result = 0;
    require(child > 0 && waitpid(child, &result, 0) == child);
    assert_true(WIFSIGNALED(result) && WTERMSIG(result) == SIGKILL);
}

static void kills_leave_the_old_file_and_no_pile_of_others(void **state) {
    (void)state;
    oven_write_two_clips();
    scratch_write_text("out.horde", "old");
    scratch_write_text("expected", "old");
    horde_bake_desc desc = oven_desc((horde_bake_desc){.no_levels = true});
    for (int round = 0; round < 3; round++) {
        bake_and_be_killed_while_writing(&desc);
        assert_true(scratch_same_files("out.horde", "expected"));
        assert_int_equal(count_temporary_files(), 1);
    }
    assert_int_equal(horde_bake_to_file(&desc, "out.horde", NULL), HORDE_OK);
    assert_int_equal(count_temporary_files(), 0);

    /* The file of a bake that is still writing stays. */
    scratch_write_text(".horde-0.tmp", "old");
    int busy = open(".horde-0.tmp", O_WRONLY);
    require(busy >= 0 && flock(busy, LOCK_EX) == 0);
    assert_int_equal(horde_bake_to_file(&desc, "out.horde", NULL), HORDE_OK);
    assert_true(scratch_same_files(".horde-0.tmp", "expected"));
    assert_int_equal(count_temporary_files(), 1);
    close(busy);
}

/* Turkish has a decimal comma, and an I whose lower case is not i. */
static bool enter_turkish_locale(const char *folder) {
    char *const arguments[] = {"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./comma", NULL};
    pid_t child = 0;
    bool entered = posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) == 0 &&
                   waitpid(child, NULL, 0) == child && setenv("LOCPATH", folder, 1) == 0 && setlocale(LC_ALL, "comma");
    unsetenv("LOCPATH");
    return entered;
}

static void the_hosts_locale_changes_no_byte(void **state) {
    oven_write_two_clips();
    require(rename("model.bin", "MODEL.BIN") == 0);
    scratch_write_text("recipe.json", "{\"inputs\": \"model.gltf\", \"height\": 1.75, \"budget\": \"0.5M\"}");
    const horde_bake_desc descs[] = {{.recipe = "recipe.json"},
                                     {.inputs = NAMES(SOURCE_DIR "/tests/fuzz/gltf/features.gltf")},
                                     {.inputs = NAMES(SOURCE_DIR "/tests/import/data/square.fbx")}};
    static const char *const paths[] = {"recipe.horde", "features.horde", "square.horde"};
    for (int turkish = 0; turkish < 2; turkish++) {
        if (turkish && !enter_turkish_locale(*state)) {
            print_message("Skipped: localedef cannot make a Turkish locale here.\n");
            skip();
        }
        assert_string_equal(localeconv()->decimal_point, turkish ? "," : ".");
        for (size_t i = 0; i < sizeof descs / sizeof *descs; i++) {
            horde_bake_desc desc = oven_desc(descs[i]);
            desc.no_levels = true;
            assert_int_equal(horde_bake_to_file(&desc, turkish ? "turkish.horde" : paths[i], NULL), HORDE_OK);
            assert_true(!turkish || scratch_same_files("turkish.horde", paths[i]));
        }
    }
    setlocale(LC_ALL, "C");
}

static void names_reach_messages_as_plain_text(void **state) {
    (void)state;
    model file = oven_begin_worm();
    worm_bend(&file, "a\x1B[2J\nb", 0, 2, (float[]){0, 1}, (float[]){0, 0});
    oven_finish(&file);
    oven_bake((horde_bake_desc){.no_levels = true});
    assert_contains(oven_messages, "nothing moves in clip 'a?[2J?b'");
    assert_contains(oven_refuse((horde_bake_desc){.keep_clips = NAMES("c")}, HORDE_ERROR_ARGUMENT), "'a?[2J?b'");
}

static void links_and_modes_stay_and_inputs_are_safe(void **state) {
    (void)state;
    oven_write_two_clips();
    scratch_write_text("real.horde", "old");
    require(chmod("real.horde", 0640) == 0 && symlink("real.horde", "link.horde") == 0);
    horde_bake_desc desc = oven_desc((horde_bake_desc){.no_levels = true});
    assert_int_equal(horde_bake_to_file(&desc, "link.horde", NULL), HORDE_OK);
    struct stat status;
    assert_true(lstat("link.horde", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("real.horde", &status) == 0 && status.st_size > 1000 && (status.st_mode & 0777) == 0640);

    assert_int_equal(horde_bake_to_file(&desc, "./model.gltf", NULL), HORDE_ERROR_ARGUMENT);
    assert_int_equal(horde_bake_to_file(&desc, "nowhere/out.horde", NULL), HORDE_ERROR_IO);
    assert_int_equal(horde_bake_to_file(&desc, ".", NULL), HORDE_ERROR_IO);
    assert_int_equal(horde_bake_to_file(&desc, NULL, NULL), HORDE_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_allocation_may_fail),
        scratch_test(a_full_disk_leaves_the_old_file),
        scratch_test(kills_leave_the_old_file_and_no_pile_of_others),
        scratch_test(the_hosts_locale_changes_no_byte),
        scratch_test(names_reach_messages_as_plain_text),
        scratch_test(links_and_modes_stay_and_inputs_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
