/* Writes binary FBX from text, and changes either for the fuzzer. It shares no code with the reader. */
#ifndef HORDE_TESTS_IMPORT_FBX_H
#define HORDE_TESTS_IMPORT_FBX_H

#include "support/random.h"

#include <stdbool.h>
#include <stddef.h>

/* `text` ends in a zero. Returns the size of the result, or 0 if that is over `capacity`. */
size_t fbx_to_binary(const char *text, uint32_t version, bool deflate, uint8_t *out, size_t capacity);

/* Changes a number or a record of a text file, or makes it binary; or changes a few bytes of a binary file. Returns the
 * new size. */
size_t mutate_fbx(uint8_t *data, size_t size, size_t capacity, test_random *random);

#endif
