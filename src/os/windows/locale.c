#include "os/locale.h"

#include <locale.h>
#include <stdlib.h>

static const struct horde_locale { char unused; } only_locale;

horde_locale *horde_create_neutral_locale(void) {
    return (horde_locale *)&only_locale;
}

void horde_destroy_locale(horde_locale *locale) {
    (void)locale;
}

horde_locale *horde_use_locale(horde_locale *locale) {
    return locale;
}

double horde_parse_double(const char *text, const char **end) {
    char point = *localeconv()->decimal_point;
    if (point == '.') {
        return strtod(text, (char **)end);
    }
    char copy[400], *copy_end = NULL;
    size_t size = 0;
    for (; size < sizeof copy - 1 && text[size] && text[size] != point; size++) {
        copy[size] = text[size] == '.' ? point : text[size];
    }
    copy[size] = 0;
    double number = strtod(copy, &copy_end);
    *end = text + (copy_end - copy);
    return number;
}
