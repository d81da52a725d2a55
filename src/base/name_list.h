/* Builds a list such as `'a', 'b', ...` for an error message. It skips empty names, and is cut short if full. */
#ifndef HORDE_BASE_NAME_LIST_H
#define HORDE_BASE_NAME_LIST_H

#include <stdio.h>
#include <string.h>

/* Start from {0}. */
typedef struct horde_name_list {
    char text[700];
    size_t length;
} horde_name_list;

static inline void horde_name_list_add(horde_name_list *list, const char *name) {
    static const char more[] = ", ...";
    if (list->length == sizeof list->text || !*name) {
        return;
    }
    char *end = list->text + list->length;
    size_t room = sizeof list->text - list->length;
    if (strlen(name) + sizeof ", ''" + sizeof more > room) {
        memcpy(end, more, sizeof more);
        list->length = sizeof list->text;
    } else {
        list->length += (size_t)snprintf(end, room, "%s'%s'", list->length ? ", " : "", name);
    }
}

#endif
