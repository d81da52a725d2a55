#include "import/text.h"

#include "base/control_characters.h"

#include <string.h>

/* The size of the character at `text`, or 0 if it is not well formed. */
static size_t character_size(const char *text, size_t available) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > available) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= least[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? size : 0;
}

size_t horde_repair_utf8(const char *text, size_t size, char *repaired) {
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        size_t valid = character_size(text + at, size - at);
        if (repaired && valid) {
            memcpy(repaired + written, text + at, valid);
        } else if (repaired) {
            repaired[written] = (char)(0xC0 | (uint8_t)text[at] >> 6);
            repaired[written + 1] = (char)(0x80 | (text[at] & 0x3F));
        }
        written += valid ? valid : 2;
        at += valid ? valid : 1;
    }
    return written;
}

bool horde_is_utf8(const char *text) {
    return text && horde_repair_utf8(text, strlen(text), NULL) == strlen(text);
}

void horde_make_printable(char *text) {
    size_t written = 0;
    for (size_t at = 0, size = strlen(text); at < size;) {
        size_t valid = character_size(text + at, size - at);
        bool plain = valid && !horde_control_size(text + at);
        memmove(text + written, plain ? text + at : "?", plain ? valid : 1);
        written += plain ? valid : 1;
        at += valid ? valid : 1;
    }
    text[written] = 0;
}

const char *horde_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

char *horde_take_component(char **path) {
    char *name = *path + strspn(*path, "/\\");
    *path = name + strcspn(name, "/\\");
    if (**path) {
        *(*path)++ = 0;
    }
    return *name ? name : NULL;
}

const uint8_t *horde_find_bytes(const uint8_t *bytes, size_t size, const char *wanted, size_t wanted_size) {
    for (size_t at = 0; at + wanted_size <= size; at++) {
        if (bytes[at] == (uint8_t)*wanted && memcmp(bytes + at, wanted, wanted_size) == 0) {
            return bytes + at;
        }
    }
    return NULL;
}
