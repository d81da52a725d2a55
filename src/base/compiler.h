/* GCC's and Clang's extensions, and what stands in for them in MSVC. */
#ifndef HORDE_BASE_COMPILER_H
#define HORDE_BASE_COMPILER_H

#include <stddef.h>

#if defined(__GNUC__) || defined(__clang__)
#define HORDE_ALWAYS_INLINE __attribute__((always_inline)) static inline
#define HORDE_MAY_ALIAS __attribute__((may_alias))
#define HORDE_NO_SANITIZERS __attribute__((no_sanitize("address", "undefined")))
#define HORDE_PREFETCH(address) __builtin_prefetch(address)
#define HORDE_LOAD_RELAXED(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#else
#define HORDE_ALWAYS_INLINE static inline
#define HORDE_MAY_ALIAS
#define HORDE_NO_SANITIZERS
#define HORDE_PREFETCH(address) ((void)(address))
#define HORDE_LOAD_RELAXED(address) (*(address)) /* of a volatile word */
#endif

/* Checks a printf format. `first_value` is 0 for a va_list. MinGW would check it against Microsoft's old printf. */
#if defined(__GNUC__) && !defined(_WIN32)
#define HORDE_FORMAT(format_index, first_value) __attribute__((format(printf, format_index, first_value)))
#else
#define HORDE_FORMAT(format_index, first_value)
#endif
#define HORDE_PRINTF(format_index) HORDE_FORMAT(format_index, (format_index) + 1)

#if defined(_MSC_VER) && !defined(__clang__)
typedef double max_align_t; /* MSVC has it only in C++ */
#endif

#endif
