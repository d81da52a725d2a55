/* cmocka, with the headers that it needs first, and assertions that it lacks. */
#ifndef HORDE_TESTS_SUPPORT_CHECK_H
#define HORDE_TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Like assert_true, but static analysis can see that it does not return on failure. */
#define require(condition) ((condition) ? (void)0 : (_assert_true(0, #condition, __FILE__, __LINE__), abort()))

/* In doubles; a NaN fails. */
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* For a validator, which returns NULL or the invariant that is broken. */
#define assert_valid(call) check_valid(call, __FILE__, __LINE__)

/* The validator must fail while `field` is `value`, and pass once it is put back. */
#define assert_catches(call, field, value)                                                                             \
    do {                                                                                                               \
        char saved[sizeof(field)];                                                                                     \
        memcpy(saved, &(field), sizeof saved);                                                                         \
        (field) = (value);                                                                                             \
        assert_non_null(call);                                                                                         \
        memcpy(&(field), saved, sizeof saved);                                                                         \
        assert_valid(call);                                                                                            \
    } while (0)

static inline void check_valid(const char *broken, const char *file, int line) {
    if (broken) {
        print_error("broken: %s\n", broken);
        _fail(file, line);
    }
}

static inline void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}

#endif
