#include "import/uri.h"

#include "import/text.h"

#include <ctype.h>
#include <stdlib.h>

size_t horde_decode_percents(char *text) {
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        if (at[0] == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            text[size++] = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else {
            text[size++] = *at;
        }
    }
    text[size] = 0;
    return size;
}

/* Works in place. Takes both alphabets, line breaks and missing padding. */
static bool decode_base64(uint8_t *text, size_t *size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digits[256] = {['-'] = 63, ['_'] = 64}; /* each one more than its value */
    for (uint8_t i = 0; i < 64; i++) {
        digits[(uint8_t)alphabet[i]] = i + 1;
    }
    size_t written = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        if (digits[text[i]]) {
            bits = bits << 6 | (digits[text[i]] - 1U);
            bit_count += 6;
        } else if (text[i] != '=' && !isspace(text[i])) {
            return false;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            text[written++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = written;
    return true;
}

horde_status horde_load_data_uri(horde_source *source, const char *uri, horde_bytes *bytes) {
    static const char marker[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return HORDE_DAMAGED(source, "a data URI has no comma");
    }
    char *data;
    size_t size = strlen(comma);
    HORDE_SCRATCH(source, data, size);
    memcpy(data, comma + 1, size);
    size = horde_decode_percents(data);
    bool base64 = (size_t)(comma - uri) >= strlen(marker) && horde_starts_with(comma - strlen(marker), marker);
    if (base64 && !decode_base64((uint8_t *)data, &size)) {
        return HORDE_DAMAGED(source, "a data URI is not valid base64");
    }
    data[size] = 0;
    *bytes = (horde_bytes){(const uint8_t *)data, size};
    return HORDE_OK;
}
