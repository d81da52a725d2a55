/* Imports that run out of memory. A program that uses this is linked with --wrap=calloc. */
#ifndef HORDE_TESTS_IMPORT_STARVE_H
#define HORDE_TESTS_IMPORT_STARVE_H

#include "fixture.h"

/* As import_files, after failing each of the importer's own allocations in turn. Each must be an error, and
 * AddressSanitizer shows what then leaks. */
horde_status starve_import(fixture *test, const char *const *paths);

#endif
