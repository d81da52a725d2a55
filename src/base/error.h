/* Filling in a horde_error. */
#ifndef HORDE_BASE_ERROR_H
#define HORDE_BASE_ERROR_H

#include "base/compiler.h"

#include <horde/horde.h>

#include <stdarg.h>
#include <stdio.h>

HORDE_PRINTF(3) static inline void horde_set_error(horde_error *error, horde_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* Evaluates to `status`; a macro, so that static analysis sees that too. */
#define HORDE_FAIL(error, status, ...) (horde_set_error(error, status, __VA_ARGS__), status)
#define HORDE_OUT_OF_MEMORY(error) HORDE_FAIL(error, HORDE_ERROR_MEMORY, "out of memory")

/* Returns from the calling function unless `call` gives HORDE_OK. */
#define HORDE_TRY(call)                                                                                                \
    do {                                                                                                               \
        horde_status tried = (call);                                                                                   \
        if (tried != HORDE_OK) {                                                                                       \
            return tried;                                                                                              \
        }                                                                                                              \
    } while (0)

/* Returns an error from the calling function unless the pointer, described by `what`, is `present`. */
#define HORDE_REQUIRE(present, what, error)                                                                            \
    do {                                                                                                               \
        if (!(present)) {                                                                                              \
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, what " is NULL");                                           \
        }                                                                                                              \
    } while (0)

static inline horde_status horde_check_reserved(const void *reserved, size_t size, const char *type,
                                                horde_error *error) {
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++) {
        any |= ((const unsigned char *)reserved)[i];
    }
    if (any) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "%s was not zeroed before use, or sets an option that Horde " HORDE_VERSION " lacks", type);
    }
    return HORDE_OK;
}

#define HORDE_CHECK_RESERVED(desc, type, error)                                                                        \
    horde_check_reserved((desc)->reserved, sizeof(desc)->reserved, type, error)

#endif
