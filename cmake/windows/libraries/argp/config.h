/* What gnulib's argp needs that MinGW lacks. */
#ifndef HORDE_ARGP_CONFIG_H
#define HORDE_ARGP_CONFIG_H

#include "attributes.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <string.h>

#define HAVE_DECL_FPUTS_UNLOCKED 0
#define HAVE_DECL_FWRITE_UNLOCKED 0
#define HAVE_DECL_PUTC_UNLOCKED 0
#define HAVE_DECL_PROGRAM_INVOCATION_NAME 0
#define HAVE_DECL_PROGRAM_INVOCATION_SHORT_NAME 0
#define GNULIB_PROGRAM_INVOCATION_NAME 1
#define GNULIB_PROGRAM_INVOCATION_SHORT_NAME 1

char *strndup(const char *text, size_t size);

static inline char *strchrnul(const char *text, int character) {
    return (char *)text + strcspn(text, (char[]){(char)character, 0});
}

#endif
