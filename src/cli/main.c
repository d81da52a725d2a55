/* Finds the command, and hands the arguments over. */
#include "cli/command.h"
#include "os/program.h"

#include <argp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name) extern const command name##_command;
#include "commands.inc"
#undef COMMAND

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
#undef COMMAND
    NULL,
};

int command_fail(const horde_error *error) {
    fprintf(stderr, "horde: %s\n", error->message);
    return EXIT_FAILURE;
}

static void print_usage(FILE *out) {
    fputs("Usage: horde COMMAND [ARGUMENT...]\nBakes animated characters, and draws huge crowds of them.\n\n", out);
    for (const command *const *each = commands; *each; each++) {
        fprintf(out, "  %-9s%s\n", (*each)->name, (*each)->summary);
    }
    fputs("\n'horde COMMAND --help' lists a command's options.\n", out);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (argc == 3 && (strcmp(argv[1], "help") == 0 || strcmp(argv[2], "-h") == 0)) {
        static char help[] = "--help";
        argv[1] = strcmp(argv[1], "help") == 0 ? argv[2] : argv[1];
        argv[2] = help;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("horde %s\n", horde_version());
        return EXIT_SUCCESS;
    }
    for (const command *const *each = commands; *each; each++) {
        if (strcmp(argv[1], (*each)->name) == 0) {
            static char name[32];
            snprintf(name, sizeof name, "horde %s", (*each)->name);
            argv[1] = name;
            return (*each)->run(argc - 1, argv + 1);
        }
    }
    fprintf(stderr, "horde: there is no command '%s'\n\n", argv[1]);
    print_usage(stderr);
    return EXIT_USAGE;
}

/* At exit, since argp ends the program itself after --help. */
static void check_standard_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("horde: standard output");
        _Exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    argp_err_exit_status = EXIT_USAGE;
    if (!horde_start_program(&argc, &argv)) {
        return command_fail(&(horde_error){HORDE_ERROR_MEMORY, "out of memory"});
    }
    atexit(check_standard_output);
    return dispatch(argc, argv);
}
