/* What a command-line program needs of the system. */
#ifndef HORDE_OS_PROGRAM_H
#define HORDE_OS_PROGRAM_H

#include <stdbool.h>

/* Call first. Afterwards the arguments are UTF-8 with their wildcards expanded, and so is what the program prints.
 * Returns false when out of memory. */
bool horde_start_program(int *argc, char ***argv);

/* Calls `clean_up`, as from a signal handler, before Ctrl-C or the like ends the program. */
void horde_on_interrupt(void (*clean_up)(void));

bool horde_errors_go_to_terminal(void);

#endif
