/* Runs a program, with its output in stdout.txt and stderr.txt. */
#ifndef HORDE_TESTS_CLI_SPAWN_H
#define HORDE_TESTS_CLI_SPAWN_H

/* `arguments` ends with NULL. Returns the exit status, or minus the signal that ended the program. */
int spawn_and_wait(const char *program, const char *const *arguments);

#endif
