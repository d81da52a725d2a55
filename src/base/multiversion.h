/* Function multiversioning, so that the hottest loops use the widest vectors that the processor has. */
#ifndef HORDE_BASE_MULTIVERSION_H
#define HORDE_BASE_MULTIVERSION_H

#include <limits.h> /* for __GLIBC__ */

/* A function marked so is compiled for wider vectors too, with all that it calls, and the loader picks one. Every copy
 * does the same arithmetic in the same order. GCC exports such functions whatever -fvisibility says, hence the
 * assembly. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define HORDE_MULTIVERSION(name)                                                                                       \
    __asm__(".hidden " #name "\n.hidden " #name ".resolver");                                                          \
    __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define HORDE_MULTIVERSION(name)
#endif

#endif
