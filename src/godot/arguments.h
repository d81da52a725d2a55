/* Reading a script's arguments. Each error names what was wrong. */
#ifndef HORDE_GODOT_ARGUMENTS_H
#define HORDE_GODOT_ARGUMENTS_H

#include "godot/engine.h"

/* Fails with "`name` takes <wanted>, not <the value's type>". */
horde_status gd_wrong_type(const char *name, const char *wanted, const gd_value *value, horde_error *error);

/* Reads a value of a plain type, or of one that Godot converts to it unasked, as an int to a float. */
horde_status gd_read(const char *name, const gd_value *value, gd_type type, void *native, size_t size,
                     horde_error *error);
horde_status gd_read_float(const char *name, const gd_value *value, float *number, horde_error *error);
horde_status gd_read_word(const char *name, const gd_value *value, uint32_t *word, horde_error *error);

/* A parameter that is declared as an int or a PackedInt64Array, so that one function serves `play` and `play_many`. */
typedef struct gd_ids {
    const horde_id *items;
    size_t count;
} gd_ids;

gd_ids gd_read_ids(const gd_value *value);

/* Calls `read` for each of a dictionary's entries. */
typedef horde_status gd_option_reader(void *context, const char *key, const gd_value *value, horde_error *error);
horde_status gd_read_options(const gd_value *options, gd_option_reader *read, void *context, horde_error *error);
horde_status gd_unknown_option(const char *key, horde_error *error);

#endif
