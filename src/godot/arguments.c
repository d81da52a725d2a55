#include "godot/arguments.h"

horde_status gd_wrong_type(const char *name, const char *wanted, const gd_value *value, horde_error *error) {
    char given[64];
    gd_type_name(gd_type_of(value), given, sizeof given);
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "`%s` takes %s, not %s", name, wanted, given);
}

horde_status gd_read(const char *name, const gd_value *value, gd_type type, void *native, size_t size,
                     horde_error *error) {
    if (!gd.variant_can_convert_strict(gd_type_of(value), type)) {
        char wanted[64];
        gd_type_name(type, wanted, sizeof wanted);
        return gd_wrong_type(name, wanted, value, error);
    }
    gd_take(gd_convert(type, gd_copy(value)), native, size);
    return HORDE_OK;
}

horde_status gd_read_float(const char *name, const gd_value *value, float *number, horde_error *error) {
    double wide = 0;
    HORDE_TRY(gd_read(name, value, GD(FLOAT), &wide, sizeof wide, error));
    *number = (float)wide;
    return HORDE_OK;
}

horde_status gd_read_word(const char *name, const gd_value *value, uint32_t *word, horde_error *error) {
    int64_t wide = 0;
    HORDE_TRY(gd_read(name, value, GD(INT), &wide, sizeof wide, error));
    if (wide < INT32_MIN || wide > UINT32_MAX) { /* `~` gives a mask below 0 */
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "`%s` takes 32 bits", name);
    }
    *word = (uint32_t)wide;
    return HORDE_OK;
}

gd_ids gd_read_ids(const gd_value *value) {
    return gd_type_of(value) == GD(INT) ? (gd_ids){gd_native(value), 1} : (gd_ids){gd_items(value), gd_size(value)};
}

horde_status gd_read_options(const gd_value *options, gd_option_reader *read, void *context, horde_error *error) {
    gd_value keys = gd_ask(options, "keys");
    horde_status status = HORDE_OK;
    for (size_t index = 0, count = gd_size(&keys); index < count && status == HORDE_OK; index++) {
        gd_value key = gd_item(&keys, index);
        char text[64];
        gd_text(&key, text, sizeof text);
        gd_value value = gd_call(options, "get", key);
        status = read(context, text, &value, error);
        gd_free(value);
    }
    gd_free(keys);
    return status;
}

horde_status gd_unknown_option(const char *key, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no option `%s` here", key);
}
