/* Runs the example in a scratch folder. */
#ifndef HORDE_TESTS_EXAMPLES_EXAMPLE_H
#define HORDE_TESTS_EXAMPLES_EXAMPLE_H

#include "stage/picture.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <spawn.h>
#include <stb_image.h>
#include <sys/wait.h>

/* Leaves its standard output in the file "output", and its errors in "errors". Free the pixels. */
static inline horde_picture program_picture(char *const argv[], const char *path) {
    /* Mesa's drivers leave memory behind when they are unloaded, where no suppression can name them. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "output", O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "errors", O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    int status = 0;
    require(posix_spawn(&child, argv[0], &files, NULL, argv, environ) == 0);
    posix_spawn_file_actions_destroy(&files);
    require(waitpid(child, &status, 0) == child);
    if (status != 0) {
        fail_msg("the example failed: %s", scratch_read("errors", NULL));
    }
    horde_picture picture;
    picture.pixels = stbi_load(path, &picture.width, &picture.height, NULL, 4);
    require(picture.pixels);
    return picture;
}

static inline horde_picture example_picture(const char *asset) {
    return program_picture((char *[]){EXAMPLE, (char *)asset, "picture", NULL}, "picture");
}

#endif
