#include "cli/program.h"

#include "cli/spawn.h"

char *program_output, *program_errors;

void program_expect_list(int status, const char *const *arguments) {
    int result = spawn_and_wait(BUILD_DIR "/horde", arguments);
    free(program_output);
    free(program_errors);
    program_output = scratch_read("stdout.txt", NULL);
    program_errors = scratch_read("stderr.txt", NULL);
    if (result != status) {
        fail_msg("horde %s ended with %d, not exit status %d:\n%s", arguments[1], result, status, program_errors);
    }
}

json_t *program_json(void) {
    static json_t *last;
    json_decref(last);
    last = json_loads(program_output, 0, NULL);
    require(last);
    return last;
}
