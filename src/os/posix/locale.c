#include "os/locale.h"

#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

horde_locale *horde_create_neutral_locale(void) {
    locale_t neutral = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return (horde_locale *)(neutral ? neutral : newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void horde_destroy_locale(horde_locale *locale) {
    freelocale((locale_t)locale);
}

horde_locale *horde_use_locale(horde_locale *locale) {
    return (horde_locale *)uselocale((locale_t)locale);
}

double horde_parse_double(const char *text, const char **end) {
    return strtod(text, (char **)end);
}
