#include "starve.h"

static size_t countdown; /* the allocation that brings this to 0 fails */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names. */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return countdown && --countdown == 0 ? NULL : __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

horde_status starve_import(fixture *test, const char *const *paths) {
    for (size_t failing = 1;; failing++) {
        countdown = failing;
        horde_status status = import_files(test, paths);
        bool one_failed = !countdown;
        countdown = 0;
        if (!one_failed) {
            return status;
        }
        assert_int_equal(status, HORDE_ERROR_MEMORY);
    }
}
