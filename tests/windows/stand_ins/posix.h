/* The calls of POSIX that the tests make, for MinGW, with paths in UTF-8. Each test has this included first. */
#ifndef HORDE_TESTS_WINDOWS_POSIX_H
#define HORDE_TESTS_WINDOWS_POSIX_H

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int posix_visitor(const char *path, const struct stat *status, int kind, struct FTW *place);

FILE *posix_fopen(const char *path, const char *mode);
int posix_access(const char *path, int mode);
int posix_chdir(const char *path);
int posix_mkdir(const char *path, int mode);
int posix_remove(const char *path);
/* The name that it makes is not in any one-byte code page. */
char *mkdtemp(char *path);
/* Depth first, and gives only the path. */
int posix_nftw(const char *path, posix_visitor *visit, int descriptors, int flags);
/* Wine makes no links, so this copies the file. A link that leads upwards skips the test, as mkfifo does. */
int symlink(const char *target, const char *path);
int mkfifo(const char *path, int mode);

double erand48(unsigned short state[3]);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strndup(const char *text, size_t size);
char *strsep(char **text, const char *separators);

#define aligned_alloc(alignment, size) malloc(size) /* which aligns to 16 */
#define fopen posix_fopen
#define access posix_access
#define chdir posix_chdir
#define mkdir posix_mkdir
#define remove posix_remove
#define nftw posix_nftw
#undef P_tmpdir
#define P_tmpdir "/tmp"

#endif
