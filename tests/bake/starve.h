/* Bakes that run out of memory. A program that uses this is linked with --wrap for malloc, calloc and realloc. */
#ifndef HORDE_TESTS_BAKE_STARVE_H
#define HORDE_TESTS_BAKE_STARVE_H

#include "bake/oven.h"

/* Fails each allocation in turn, or with levels, which take long to make, only some. Each must be an error, and
 * AddressSanitizer shows what then leaks. It skips the test for a shared library, whose calls are not wrapped. */
void starve_bake(horde_bake_desc desc);

#endif
