/* Writing results: a file from a stream, so that a failure leaves any old file whole, and JSON. */
#ifndef HORDE_STAGE_OUTPUT_H
#define HORDE_STAGE_OUTPUT_H

#include <horde/horde.h>

#include <jansson.h>
#include <stdio.h>

/* Significant digits for horde_print_json. */
enum {
    HORDE_TIMING_DIGITS = 6,
    HORDE_FLOAT_DIGITS = 9
};

/* `fill` writes the contents, and returns false if it ran out of memory. */
horde_status horde_write_stream(const char *path, bool (*fill)(const void *context, FILE *stream), const void *context,
                                horde_error *error);
/* For stb's writers, whose context is then a FILE. */
void horde_write_to_file(void *file, void *bytes, int size);

/* Prints the value and releases it. NULL, which Jansson returns when out of memory, is reported as that error. */
horde_status horde_print_json(json_t *value, int digits, horde_error *error);
json_t *horde_vector_json(const float vector[3]);

#endif
