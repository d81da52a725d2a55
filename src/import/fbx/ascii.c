/* Text FBX. A record is `Name: value, value { children }`, an array is `Name: *2 { a: 1,2 }`, and a comment runs from a
 * semicolon to the end of its line. */
#include "import/fbx/records.h"

#include <math.h>
#include <stdlib.h>

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_STRING,
    TOKEN_NAME,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_BROKEN
} token_kind;

static bool is_separator(uint8_t byte) {
    return byte <= ' ' || byte == ',';
}

static bool ends_word(uint8_t byte) {
    return is_separator(byte) || byte == ':' || byte == ';' || byte == '"' || byte == '{' || byte == '}';
}

static token_kind take_token(horde_bytes *text, horde_bytes *token) {
    const uint8_t *at = text->data, *end = at + text->size;
    for (bool comment = false; at < end && (comment || is_separator(*at) || *at == ';'); at++) {
        comment = (comment || *at == ';') && *at != '\n' && *at != '\r';
    }
    const uint8_t *start = at;
    token_kind kind = TOKEN_END;
    *token = (horde_bytes){at, 0};
    if (at < end && *at == '"') {
        const uint8_t *quote = memchr(at + 1, '"', (size_t)(end - at - 1));
        kind = quote ? TOKEN_STRING : TOKEN_BROKEN;
        *token = quote ? (horde_bytes){at + 1, (size_t)(quote - at - 1)} : *token;
        at = quote ? quote + 1 : end;
    } else if (at < end && (*at == '{' || *at == '}')) {
        kind = *at++ == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    } else if (at < end) {
        while (at < end && !ends_word(*at)) {
            at++;
        }
        token->size = (size_t)(at - start);
        kind = at < end && *at == ':' ? TOKEN_NAME : TOKEN_WORD;
        at += kind == TOKEN_NAME;
    }
    *text = (horde_bytes){at, (size_t)(end - at)};
    return kind;
}

/* The file's bytes end in a zero, so parsing cannot run past them. Old Windows programs write NaN as "1.#QNAN". */
static bool parse_number(horde_bytes word, double *number) {
    const char *end;
    *number = horde_parse_double((const char *)word.data, &end);
    if (*end == '#') {
        *number = NAN;
    }
    return *end == '#' || (const uint8_t *)end == word.data + word.size;
}

bool horde_fbx_take_text_value(horde_bytes *values, horde_fbx_value *value) {
    horde_bytes token;
    token_kind kind = take_token(values, &token);
    if (kind == TOKEN_WORD && token.data[0] == '*') {
        value->kind = HORDE_FBX_ARRAY;
        value->count = (uint32_t)strtoul((const char *)token.data + 1, NULL, 10);
    } else if (kind == TOKEN_WORD && parse_number(token, &value->number)) {
        value->integer = (int64_t)strtoull((const char *)token.data, NULL, 10);
    } else if (kind == TOKEN_WORD || kind == TOKEN_STRING) {
        *value = (horde_fbx_value){.kind = HORDE_FBX_STRING, .bytes = token};
    }
    return kind == TOKEN_WORD || kind == TOKEN_STRING;
}

horde_status horde_fbx_text_array(horde_fbx_file *file, const horde_fbx_record *record, horde_fbx_array *array) {
    /* The count after the star is not needed, and some exporters get it wrong. */
    bool braced = horde_fbx_value_at(file, record, 0).kind == HORDE_FBX_ARRAY;
    horde_bytes values = !braced            ? record->values
                         : record->children ? record->children->values
                                            : HORDE_FBX_EMPTY,
                token;
    HORDE_TRY(horde_source_charge(file->source, values.size, 2));
    uint32_t count = 0;
    for (horde_bytes rest = values; take_token(&rest, &token) != TOKEN_END;) {
        count++;
    }
    HORDE_FBX_TEMPORARY(file, array->items, count);
    for (; array->count < count; array->count++) {
        if (take_token(&values, &token) != TOKEN_WORD || !parse_number(token, &array->items[array->count])) {
            return HORDE_DAMAGED(file->source, "its array \"%.*s\" holds \"%.*s\", which is not a number",
                                 HORDE_FBX_PRINT(record->name), HORDE_FBX_PRINT(token));
        }
    }
    return HORDE_OK;
}

static horde_status misplaced(const horde_fbx_file *file, horde_bytes bytes, horde_bytes token) {
    size_t line = 1;
    for (const uint8_t *at = bytes.data; at < token.data; at++) {
        line += *at == '\n';
    }
    return HORDE_DAMAGED(file->source, "is damaged or cut short: line %zu is not FBX", line);
}

static horde_status parse_records(horde_fbx_file *file, horde_bytes bytes) {
    const horde_fbx_record **links[HORDE_FBX_MAX_NESTING + 1] = {&file->root.children};
    horde_fbx_record *record = NULL; /* the one that may still get values */
    uint32_t depth = 0;
    horde_bytes rest = bytes, token;
    for (token_kind kind; (kind = take_token(&rest, &token)) != TOKEN_END;) {
        if (kind == TOKEN_NAME) {
            HORDE_TRY(horde_fbx_add_record(file, links[depth], &record));
            *record = (horde_fbx_record){.name = token, .values = {rest.data, 0}};
            links[depth] = &record->next;
        } else if (record && (kind == TOKEN_WORD || kind == TOKEN_STRING)) {
            record->values.size = (size_t)(rest.data - record->values.data);
        } else if (record && kind == TOKEN_OPEN) {
            HORDE_TRY(horde_check_limit(file->source, ++depth, HORDE_FBX_MAX_NESTING, "levels of records"));
            links[depth] = &record->children;
            record = NULL;
        } else if (depth && kind == TOKEN_CLOSE) {
            depth--;
            record = NULL;
        } else {
            return misplaced(file, bytes, token);
        }
    }
    return depth ? HORDE_DAMAGED(file->source, "is cut short") : HORDE_OK;
}

horde_status horde_fbx_parse_text(horde_fbx_file *file, horde_bytes bytes) {
    horde_status status = parse_records(file, bytes);
    const horde_fbx_record *header = horde_fbx_child(file, &file->root, "FBXHeaderExtension");
    int64_t version = horde_fbx_child_value(file, header, "FBXVersion").integer;
    file->version = version >= 1000 && version <= UINT16_MAX ? (uint32_t)version : HORDE_FBX_OLDEST_VERSION;
    /* An old file's version is the better reason, even if its syntax was not understood. */
    HORDE_TRY(horde_fbx_check_version(file));
    return status;
}
