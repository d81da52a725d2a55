/* Other people's models, which are not in the repository. */
#ifndef HORDE_TESTS_OUTSIDE_H
#define HORDE_TESTS_OUTSIDE_H

#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

/* Writes the path of $HORDE_TEST_DATA/models/`name`, or skips the test if that variable is not set. */
static inline const char *outside_model(const char *name, char path[512]) {
    const char *folder = getenv("HORDE_TEST_DATA");
    if (!folder || !*folder) {
        print_message("Skipped: HORDE_TEST_DATA names no folder of outside models.\n");
        skip();
    }
    snprintf(path, 512, "%s/models/%s", folder, name);
    return path;
}

#endif
