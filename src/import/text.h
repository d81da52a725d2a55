/* Names and paths from model files, which may hold any bytes. */
#ifndef HORDE_IMPORT_TEXT_H
#define HORDE_IMPORT_TEXT_H

#include "base/ascii.h"

#include <stdint.h>

/* Reads each byte that is not UTF-8 as Latin-1, so that different names stay different. Returns the size of the result,
 * and writes it, with no terminator, unless `repaired` is NULL. */
size_t horde_repair_utf8(const char *text, size_t size, char *repaired);

/* False for NULL. */
bool horde_is_utf8(const char *text);

/* Turns control characters and broken UTF-8 into question marks. */
void horde_make_printable(char *text);

/* What follows the last slash or backslash. */
const char *horde_file_name(const char *path);

/* Cuts the first name off a path with slashes or backslashes, in place. Returns NULL if none is left. */
char *horde_take_component(char **path);

/* Where `wanted`, which is not empty, first occurs; or NULL. */
const uint8_t *horde_find_bytes(const uint8_t *bytes, size_t size, const char *wanted, size_t wanted_size);

#endif
