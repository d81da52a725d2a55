/* No command replaces a file that the user could not have meant it to. */
#include "cli/program.h"

#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

static const char triangle[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
    "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],"
    "\"textures\":[{\"source\":0}],\"images\":[{\"uri\":\"model.png\"}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"uri\":\"model.bin\",\"byteLength\":36}]}";

static void write_model(void) {
    scratch_write_text("model.gltf", triangle);
    scratch_write_text("model.bin", "AAAAAAAAAAAAAAABAAAAAAAAAAAAAAABAAAA"); /* three corners, at 12 and 48 */
    scratch_write_text("model.png", "kept");
    scratch_write_text("recipe.json", "{\"inputs\": [\"model.gltf\"]}");
}

static void expect_kept(const char *command, const char *input, const char *flag, const char *path, const char *why) {
    char *before = scratch_read(path, NULL);
    program_expect(1, command, input, flag, path);
    assert_contains(program_errors, why);
    char *after = scratch_read(path, NULL);
    assert_string_equal(after, before);
    free(before);
    free(after);
}

static void the_files_that_a_model_needs_are_kept(void **state) {
    (void)state;
    write_model();
    const char *why = "one of the inputs";
    expect_kept("render", "model.gltf", "-o", "model.png", why);
    expect_kept("render", "recipe.json", "-o", "./model.png", why);
    expect_kept("bake", "model.gltf", "-o", "model.bin", why);
    expect_kept("pose", "recipe.json", "-o", "model.bin", why);
    expect_kept("compare", "model.gltf", "--html", "model.bin", why);
    expect_kept("compare", "recipe.json", "--html", "recipe.json", why);
}

static void a_file_of_another_kind_is_kept(void **state) {
    (void)state;
    write_model();
    scratch_write_text("WALK.GLB", "kept");
    expect_kept("bake", "model.gltf", "-o", "WALK.GLB", "writes .horde files, not .glb");
    expect_kept("pose", "model.gltf", "-o", "recipe.json", "writes .obj files, not .json");
    program_expect(1, "render", "model.gltf", "-o", "new.jpg");
    program_expect(1, "render", "model.gltf", "--frames", "2", "-o", "new.gif");
    program_expect(1, "pose", "model.gltf", "-o", "-");
    program_expect(0, "bake", "model.gltf", "-o", "MODEL.HORDE");
    program_expect(0, "bake", "model.gltf", "-o", "model.bytes");
}

static void the_report_keeps_out_of_a_bake_to_standard_output(void **state) {
    (void)state;
    write_model();
    program_expect(0, "bake", "model.gltf", "-o", "/dev/stdout");
    assert_contains(program_errors, "1 triangle");
}

static void a_read_only_file_is_kept(void **state) {
    (void)state;
    write_model();
    scratch_write_text("locked.horde", "kept");
    require(chmod("locked.horde", 0444) == 0);
    expect_kept("bake", "model.gltf", "-o", "locked.horde", "read-only");
}

static void an_interrupted_export_leaves_nothing(void **state) {
    (void)state;
    const char *arguments[] = {"horde", "export",       ZOMBIE, "--to",       "sprites", "--size", "128", "--fps",
                               "30",    "--directions", "32",   "--max-size", "1536",    "-o",     "out", NULL};
    signal(SIGTERM, SIG_DFL);
    pid_t child = 0;
    int result = 0;
    require(posix_spawn(&child, BUILD_DIR "/horde", NULL, NULL, (char *const *)arguments, environ) == 0);
    glob_t staged;
    while (glob("out/.horde-*/*", 0, NULL, &staged) != 0) {
        require(waitpid(child, &result, WNOHANG) == 0);
        usleep(1000);
    }
    globfree(&staged);
    require(kill(child, SIGTERM) == 0 && waitpid(child, &result, 0) == child);
    assert_true(WIFSIGNALED(result) && access("out", F_OK) != 0);
}

static void names_do_not_control_the_terminal(void **state) {
    (void)state;
    write_model();
    program_expect(0, "bake", "model.gltf", "--rename", "rest=a\xC2\x9B-\xE2\x80\xAE-\xE2\x80\xAC\xC3\xA9", "-o",
                   "a.horde");
    assert_contains(program_output, "a?-?-?\xC3\xA9");
    program_expect(1, "bake", "model.gltf", "--clip", "a\xC2\x9B-", "-o", "a.horde");
    assert_contains(program_errors, "'a?-'");
}

static void help_that_cannot_be_written_fails(void **state) {
    (void)state;
    require(symlink("/dev/full", "stdout.txt") == 0);
    program_expect(1, "bake", "--help");
    assert_contains(program_errors, "standard output");
}

static void help_takes_a_command(void **state) {
    (void)state;
    program_expect(0, "help", "pose");
    assert_contains(program_output, "--lod");
    program_expect(0, "pose", "-h");
    assert_contains(program_output, "--lod");
    program_expect(2, "help", "dance");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_files_that_a_model_needs_are_kept),
        scratch_test(a_file_of_another_kind_is_kept),
        scratch_test(the_report_keeps_out_of_a_bake_to_standard_output),
        scratch_test(a_read_only_file_is_kept),
        scratch_test(an_interrupted_export_leaves_nothing),
        scratch_test(names_do_not_control_the_terminal),
        scratch_test(help_that_cannot_be_written_fails),
        scratch_test(help_takes_a_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
