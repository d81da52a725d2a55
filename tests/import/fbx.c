#include "fbx.h"

#include "mutate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define WORD_ENDS " \t\r\n,:{}\";"

enum {
    MAX_DEPTH = 100,
    MAX_ARRAY_BYTES = 1 << 14
};

typedef struct writer {
    const char *text;
    uint8_t *out;
    size_t size, capacity, word;
    bool deflate;
} writer;

static void patch(writer *self, size_t at, const void *data, size_t size) {
    if (at + size <= self->capacity) {
        memcpy(self->out + at, data, size);
    }
}

static void append(writer *self, const void *data, size_t size) {
    patch(self, self->size, data, size);
    self->size += size;
}

static void append_integer(writer *self, uint64_t value, size_t size) {
    append(self, &value, size);
}

static void append_empty_header(writer *self) {
    append(self, (uint8_t[25]){0}, self->word * 3 + 1);
}

static void skip_blanks(writer *self) {
    while (*(self->text += strspn(self->text, " \t\r\n,")) == ';') {
        self->text += strcspn(self->text, "\n");
    }
}

static bool is_integer(const char *word) {
    return strspn(word, "-0123456789") == strcspn(word, WORD_ENDS);
}

static char array_type(const char *name) {
    return strstr(name, "Time")                                                         ? 'l'
           : strstr(name, "Float")                                                      ? 'f'
           : strstr(name, "Index") || strstr(name, "Attr") || strstr(name, "Materials") ? 'i'
                                                                                        : 'd';
}

static void append_array(writer *self, const char *name) {
    static uint8_t plain[MAX_ARRAY_BYTES], deflated[MAX_ARRAY_BYTES * 2];
    char type = array_type(name), *end;
    size_t width = type == 'l' || type == 'd' ? 8 : 4, count = 0;
    self->text += strcspn(self->text, ":}");
    for (; *self->text && strchr(":,", *self->text) && (count + 1) * width <= sizeof plain; self->text = end) {
        const char *word = self->text + 1 + strspn(self->text + 1, " \n");
        double number = strtod(word, &end);
        float single = (float)number;
        int64_t integer = strtoll(word, NULL, 10);
        bool bits = type == 'l' || type == 'i' || (strstr(name, "AttrData") && is_integer(word));
        memcpy(plain + count * width, bits ? (void *)&integer : type == 'f' ? (void *)&single : (void *)&number, width);
        count += end != word;
    }
    self->text += strcspn(self->text, "}");
    self->text += *self->text != 0;
    uLongf size = self->deflate ? sizeof deflated : (uLong)(count * width);
    if (self->deflate && compress2(deflated, &size, plain, (uLong)(count * width), 1) != Z_OK) {
        abort();
    }
    append(self, &type, 1);
    append(self, (uint32_t[]){(uint32_t)count, self->deflate, (uint32_t)size}, 12);
    append(self, self->deflate ? deflated : plain, size);
}

/* Decodes all the pieces of an embedded file into one value. */
static void append_content(writer *self) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    append(self, "R\0\0\0", 5);
    size_t start = self->size;
    for (uint32_t bits = 0, held = 0; *self->text && *self->text != '}'; self->text++) {
        const char *digit = strchr(digits, *self->text);
        bits = digit ? bits << 6 | (uint32_t)(digit - digits) : 0;
        held = digit ? held + 6 : 0;
        if (held >= 8) {
            append_integer(self, bits >> (held -= 8), 1);
        }
    }
    patch(self, start - 4, &(uint32_t){(uint32_t)(self->size - start)}, 4);
}

static void append_string(writer *self) {
    const char *start = self->text + 1;
    size_t size = strcspn(start, "\"");
    const char *mark = memmem(start, size, "::", 2);
    append(self, "S", 1);
    append_integer(self, size, 4);
    if (mark) {
        append(self, mark + 2, size - (size_t)(mark + 2 - start));
        append(self, "\0\1", 2);
    }
    append(self, start, mark ? (size_t)(mark - start) : size);
    self->text = start + size + (start[size] != 0);
}

/* Returns false at the end of the record's values. */
static bool append_value(writer *self, const char *name) {
    skip_blanks(self);
    size_t size = strcspn(self->text, WORD_ENDS);
    if (*self->text == '"') {
        (strcmp(name, "Content") == 0 ? append_content : append_string)(self);
    } else if (!size || self->text[size] == ':') {
        return false;
    } else if (*self->text == '*') {
        append_array(self, name);
    } else {
        int64_t integer = strtoll(self->text, NULL, 10);
        double number = strtod(self->text, NULL);
        const char *code = !is_integer(self->text) ? "D" : integer == (int32_t)integer ? "I" : "L";
        append(self, code, 1);
        append(self, *code == 'D' ? (void *)&number : (void *)&integer, *code == 'I' ? 4 : 8);
        self->text += size;
    }
    return true;
}

/* Writes all but the children, and returns where the record starts. */
static size_t append_record(writer *self) {
    char name[64];
    size_t start = self->size, length = strcspn(self->text, WORD_ENDS);
    snprintf(name, sizeof name, "%.*s", (int)length, self->text);
    self->text += length + (self->text[length] != 0);
    append_empty_header(self);
    patch(self, self->size - 1, &(uint8_t){(uint8_t)strlen(name)}, 1);
    append(self, name, strlen(name));
    uint64_t values = self->size, count = 0;
    while (append_value(self, name)) {
        count++;
    }
    patch(self, start, &(uint64_t){self->size}, self->word);
    patch(self, start + self->word, &count, self->word);
    patch(self, start + self->word * 2, &(uint64_t){self->size - values}, self->word);
    return start;
}

size_t fbx_to_binary(const char *text, uint32_t version, bool deflate, uint8_t *out, size_t capacity) {
    writer self = {text, out, 0, capacity, version >= 7500 ? 8 : 4, deflate};
    size_t open[MAX_DEPTH], depth = 0;
    append(&self, "Kaydara FBX Binary  \0\x1A", 23);
    append_integer(&self, version, 4);
    for (skip_blanks(&self); *self.text; skip_blanks(&self)) {
        if (*self.text == '}' && depth) {
            self.text++;
            append_empty_header(&self);
            patch(&self, open[--depth], &(uint64_t){self.size}, self.word);
        } else {
            size_t start = append_record(&self);
            if (*self.text == '{' && depth < MAX_DEPTH) {
                self.text++;
                open[depth++] = start;
            }
        }
    }
    append_empty_header(&self);
    return self.size <= capacity ? self.size : 0;
}

/* ---- Mutations ---- */

static size_t splice(uint8_t *data, size_t size, size_t capacity, size_t at, size_t removed, const char *added,
                     size_t added_size) {
    if (size - removed + added_size > capacity) {
        return size;
    }
    memmove(data + at + added_size, data + at + removed, size - at - removed);
    memcpy(data + at, added, added_size);
    return size - removed + added_size;
}

static size_t mutate_text(const char *text, uint8_t *data, size_t size, size_t capacity, test_random *random) {
    static const char *const numbers[] = {"-1",         "0.5",         "1e-30",      "1e11",        "-1e11", "1e39",
                                          "nan",        "inf",         "100",        "-100",        "180",   "264",
                                          "2147483648", "46186158000", "24840",      "50332680",    "520",   "258",
                                          "1032",       "65",          "4294967295", "-46186158000"};
    size_t at = random_below(random, (uint32_t)size);
    uint32_t action = random_below(random, 16);
    if (action == 0) {
        size_t converted =
            fbx_to_binary(text, 7400 + random_below(random, 200), random_below(random, 2), data, capacity);
        return converted ? converted : splice(data, 0, capacity, 0, 0, text, size);
    }
    if (action < 5) { /* removes or repeats a line */
        at += strcspn(text + at, "\n");
        size_t length = at < size ? 1 + strcspn(text + at + 1, "\n") : 0;
        return splice(data, size, capacity, at, action < 3 ? length : 0, text + at, action < 3 ? 0 : length);
    }
    char small[8];
    snprintf(small, sizeof small, "%u", random_below(random, 1 + random_below(random, 60)));
    const char *number = action < 11 ? small : numbers[random_below(random, sizeof numbers / sizeof *numbers)];
    at += strcspn(text + at, "-0123456789");
    return splice(data, size, capacity, at, strspn(text + at, "-.0123456789"), number, strlen(number));
}

size_t mutate_fbx(uint8_t *data, size_t size, size_t capacity, test_random *random) {
    if (!size || memchr(data, 0, size)) {
        return mutate_model(data, size, capacity, random);
    }
    char *text = strndup((const char *)data, size);
    size = text ? mutate_text(text, data, size, capacity, random) : size;
    free(text);
    return size;
}
