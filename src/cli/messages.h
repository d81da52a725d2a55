/* Prints a bake's warnings and progress on standard error. */
#ifndef HORDE_CLI_MESSAGES_H
#define HORDE_CLI_MESSAGES_H

#include <horde/bake.h>

/* Prints the bake's messages, and on a terminal its progress once it has run for a while. It leaves `user` free. */
void messages_attach(horde_bake_desc *desc);

#endif
