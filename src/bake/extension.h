/* Tells files apart by their extension, in any letter case. */
#ifndef HORDE_BAKE_EXTENSION_H
#define HORDE_BAKE_EXTENSION_H

#include "base/ascii.h"

#include <string.h>

static inline bool horde_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && horde_starts_with(dot, extension) && strlen(dot) == strlen(extension);
}

static inline bool horde_is_recipe(const char *path) {
    return horde_has_extension(path, ".json");
}

#endif
