/* Reading files in the same way whatever locale the host has set. */
#ifndef HORDE_OS_LOCALE_H
#define HORDE_OS_LOCALE_H

typedef struct horde_locale horde_locale;

/* Returns NULL when out of memory. */
horde_locale *horde_create_neutral_locale(void);
void horde_destroy_locale(horde_locale *locale);
/* Sets this thread's locale, unless `locale` is NULL, and returns the one before. On Windows it changes nothing, since
 * not every C library there has a locale for each thread. */
horde_locale *horde_use_locale(horde_locale *locale);

/* strtod with a decimal point, for a thread that uses the neutral locale. */
double horde_parse_double(const char *text, const char **end);

#endif
