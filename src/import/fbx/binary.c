/* Binary FBX. A record is its end's offset, the count and size of its values, its name, its values and its children. A
 * header of zeros ends a list. A value is a type code and its bytes. */
#include "import/fbx/records.h"

#include <zlib.h>

enum {
    MAGIC_END_AT = 20,
    BIG_ENDIAN_AT = 22,
    VERSION_AT = 23,
    FIRST_RECORD_AT = 27,
    WIDE_OFFSETS_VERSION = 7500,
    MAX_DEFLATE_RATIO = 1032
};

static uint64_t read_unsigned(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    memcpy(&value, at, size);
    return value;
}

/* 0 for a code that is not a number's. An array's code is that of its elements, in lower case. */
static size_t number_size(uint8_t code) {
    switch (code) {
    case 'B':
    case 'C':
    case 'Z':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

static int64_t read_integer(uint8_t code, const uint8_t *at) {
    return code == 'L'   ? (int64_t)read_unsigned(at, 8)
           : code == 'I' ? (int32_t)read_unsigned(at, 4)
           : code == 'Y' ? (int16_t)read_unsigned(at, 2)
                         : *at;
}

static double read_number(uint8_t code, const uint8_t *at) {
    if (code == 'F') {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    if (code == 'D') {
        double value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    return (double)read_integer(code, at);
}

bool horde_fbx_take_binary_value(horde_bytes *values, horde_fbx_value *value) {
    uint8_t code = values->data[0], element = (uint8_t)(code - 'a' + 'A');
    const uint8_t *at = values->data + 1;
    bool string = code == 'S' || code == 'R', array = code >= 'a' && number_size(element);
    size_t left = values->size - 1, header = string ? 4 : array ? 12 : number_size(code);
    if (!header || header > left) {
        return false;
    }
    size_t size = string || array ? (size_t)read_unsigned(at + header - 4, 4) : 0;
    if (size > left - header) {
        return false;
    }
    value->kind = string ? HORDE_FBX_STRING : array ? HORDE_FBX_ARRAY : HORDE_FBX_NUMBER;
    value->bytes = (horde_bytes){at + header, size};
    if (array) {
        value->element = element;
        value->count = (uint32_t)read_unsigned(at, 4);
        value->deflated = read_unsigned(at + 4, 4) != 0;
    } else if (!string) {
        value->number = read_number(code, at);
        value->integer = read_integer(code, at);
    }
    *values = (horde_bytes){at + header + size, left - header - size};
    return true;
}

static horde_status damaged_array(const horde_fbx_file *file, const horde_fbx_record *record) {
    return HORDE_DAMAGED(file->source, "its array \"%.*s\" is damaged", HORDE_FBX_PRINT(record->name));
}

horde_status horde_fbx_binary_array(horde_fbx_file *file, const horde_fbx_record *record, horde_fbx_array *array) {
    horde_fbx_value value = horde_fbx_value_at(file, record, 0);
    size_t width = number_size(value.element);
    uint64_t size = (uint64_t)value.count * width;
    if (value.kind != HORDE_FBX_ARRAY || size > (uint64_t)value.bytes.size * (value.deflated ? MAX_DEFLATE_RATIO : 1)) {
        return damaged_array(file, record);
    }
    HORDE_TRY(horde_check_limit(file->source, size, HORDE_MAX_FILE_BYTES, "bytes in one array"));
    HORDE_FBX_TEMPORARY(file, array->items, value.count);
    const uint8_t *elements = value.bytes.data;
    if (value.deflated && size) {
        uLongf inflated = (uLongf)size;
        int result = uncompress((Bytef *)array->items, &inflated, value.bytes.data, (uLong)value.bytes.size);
        if (result != Z_OK || inflated != size) {
            return result == Z_MEM_ERROR ? HORDE_NO_MEMORY(file->source) : damaged_array(file, record);
        }
        elements = (const uint8_t *)array->items;
    }
    /* From the back, since inflated elements widen in place. */
    for (size_t i = value.count; i--;) {
        array->items[i] = read_number(value.element, elements + i * width);
    }
    array->count = value.count;
    return HORDE_OK;
}

static bool values_are_whole(horde_bytes values, uint64_t count) {
    horde_fbx_value value;
    while (count && values.size && horde_fbx_take_binary_value(&values, &value)) {
        count--;
    }
    return !count;
}

horde_status horde_fbx_parse_binary(horde_fbx_file *file, horde_bytes bytes) {
    if (bytes.size < FIRST_RECORD_AT) {
        return HORDE_DAMAGED(file->source, "is cut short");
    }
    if (bytes.data[MAGIC_END_AT]) {
        return HORDE_DAMAGED(file->source, "is damaged: it is binary FBX that was saved or sent as text");
    }
    if (bytes.data[BIG_ENDIAN_AT]) {
        return HORDE_REFUSE(file->source, HORDE_ERROR_UNSUPPORTED, "is big-endian FBX; export it again, or as text");
    }
    file->version = (uint32_t)read_unsigned(bytes.data + VERSION_AT, 4);
    HORDE_TRY(horde_fbx_check_version(file));
    size_t word = file->version >= WIDE_OFFSETS_VERSION ? 8 : 4, header = 3 * word + 1, at = FIRST_RECORD_AT;
    struct {
        const horde_fbx_record **link;
        size_t end;
    } lists[HORDE_FBX_MAX_NESTING + 1] = {{&file->root.children, bytes.size}};
    for (int depth = 0; depth >= 0;) {
        size_t room = lists[depth].end - at;
        if (room < header && !depth) {
            return HORDE_DAMAGED(file->source, "is cut short");
        }
        uint64_t end = room < header ? 0 : read_unsigned(bytes.data + at, word);
        if (!end) {
            at = lists[depth--].end;
            continue;
        }
        uint64_t count = read_unsigned(bytes.data + at + word, word);
        uint64_t size = read_unsigned(bytes.data + at + 2 * word, word);
        size_t name_size = bytes.data[at + header - 1], values_at = at + header + name_size;
        if (end > lists[depth].end || end < values_at || size > end - values_at ||
            !values_are_whole((horde_bytes){bytes.data + values_at, (size_t)size}, count)) {
            return HORDE_DAMAGED(file->source, "is %s: the record at byte %zu does not fit",
                                 end > bytes.size && !depth ? "cut short" : "damaged", at);
        }
        horde_fbx_record *record;
        HORDE_TRY(horde_check_limit(file->source, (uint64_t)depth + 1, HORDE_FBX_MAX_NESTING, "levels of records"));
        HORDE_TRY(horde_fbx_add_record(file, lists[depth].link, &record));
        record->name = (horde_bytes){bytes.data + at + header, name_size};
        record->values = (horde_bytes){bytes.data + values_at, (size_t)size};
        lists[depth++].link = &record->next;
        lists[depth].link = &record->children;
        lists[depth].end = (size_t)end;
        at = values_at + (size_t)size;
    }
    return HORDE_OK;
}
