/* Parsing and checking the values of options, in the same way in the library and on the command line. */
#ifndef HORDE_BAKE_VALUES_H
#define HORDE_BAKE_VALUES_H

#include <horde/horde.h>

#include <float.h>
#include <string.h>

typedef struct horde_number_range {
    double least, most;
} horde_number_range;

/* The lower end is compared as a float, so that 0.01F passes a limit of 0.01. NaN is in no range. */
static inline bool horde_in_range(double value, horde_number_range range) {
    return value >= -FLT_MAX && value <= range.most && (float)value >= (float)range.least;
}

/* Reads sizes such as 500000, 8M, 1.5 GiB or 64kb, in any locale; 1K is 1024. Returns 0 for anything else. */
static inline uint64_t horde_parse_size(const char *text) {
    double value = 0;
    double place = 0; /* the value of the next digit after the decimal point; 0 before the point */
    for (; (*text >= '0' && *text <= '9') || (*text == '.' && place == 0); text++) {
        if (*text != '.') {
            value = place == 0 ? value * 10 + (*text - '0') : value + place * (*text - '0');
        }
        place = *text == '.' ? 0.1 : place / 10;
    }
    text += *text == ' ';
    static const char units[] = "KkMmGg";
    const char *unit = *text ? strchr(units, *text) : NULL;
    if (unit) {
        value *= (double)(UINT64_C(1024) << ((unit - units) / 2 * 10));
        text += text[1] == 'i' ? 2 : 1;
    }
    text += *text == 'B' || *text == 'b';
    return *text || value > 1e18 ? 0 : (uint64_t)(value + 1e-6);
}

/* The index of `text` in `choices`, which ends with NULL; or -1. */
static inline int horde_find_choice(const char *const *choices, const char *text) {
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            return i;
        }
    }
    return -1;
}

static const char *const horde_store_names[] = {"auto", "vertices", "bones", NULL}; /* by horde_store */

static inline const char *horde_store_name(horde_store store) {
    return horde_store_names[store];
}

/* Whether text that names a clip is an index, which is to say all digits. */
static inline bool horde_is_index(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

#endif
