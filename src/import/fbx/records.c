#include "import/fbx/records.h"

enum {
    RECORDS_AT_ONCE = 256
};

void horde_fbx_free_temporaries(horde_fbx_file *file) {
    horde_free_blocks(file->temporary);
    file->temporary = NULL;
}

bool horde_fbx_spend(horde_fbx_file *file, uint64_t steps) {
    file->exhausted = file->exhausted || horde_source_charge(file->source, steps, 1) != HORDE_OK;
    return !file->exhausted;
}

horde_status horde_fbx_add_record(horde_fbx_file *file, const horde_fbx_record **link, horde_fbx_record **record) {
    if (!file->spare_count) {
        HORDE_SCRATCH(file->source, file->spare_records, RECORDS_AT_ONCE);
        file->spare_count = RECORDS_AT_ONCE;
    }
    file->spare_count--;
    *link = *record = file->spare_records++;
    return HORDE_OK;
}

horde_status horde_fbx_check_version(const horde_fbx_file *file) {
    if (file->version < HORDE_FBX_OLDEST_VERSION) {
        return HORDE_REFUSE(file->source, HORDE_ERROR_UNSUPPORTED,
                            "is FBX %u.%u, and Horde reads nothing older than version 7; export FBX 2011 or later, or "
                            "glTF",
                            file->version / 1000, file->version / 100 % 10);
    }
    return HORDE_OK;
}

horde_status horde_fbx_parse(horde_fbx_file *file, horde_bytes bytes) {
    static const char magic[] = "Kaydara FBX Binary";
    file->binary = bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
    return file->binary ? horde_fbx_parse_binary(file, bytes)
                        : horde_fbx_parse_text(file, horde_skip_byte_order_mark(bytes));
}

bool horde_fbx_take_value(horde_fbx_file *file, horde_bytes *values, horde_fbx_value *value) {
    *value = (horde_fbx_value){.bytes = HORDE_FBX_EMPTY};
    if (!values->size || file->exhausted) {
        return false;
    }
    size_t before = values->size;
    bool taken = file->binary ? horde_fbx_take_binary_value(values, value) : horde_fbx_take_text_value(values, value);
    return horde_fbx_spend(file, 2 + (file->binary ? 0 : (before - values->size) / 2)) && taken;
}

horde_fbx_value horde_fbx_value_at(horde_fbx_file *file, const horde_fbx_record *record, uint32_t index) {
    horde_bytes values = record ? record->values : HORDE_FBX_EMPTY;
    horde_fbx_value value;
    do {
        horde_fbx_take_value(file, &values, &value);
    } while (index--);
    return value;
}

const horde_fbx_record *horde_fbx_find(horde_fbx_file *file, const horde_fbx_record *from, const char *name) {
    for (; from && horde_fbx_spend(file, 2); from = from->next) {
        if (horde_fbx_is(from->name, name)) {
            return from;
        }
    }
    return NULL;
}

const horde_fbx_record *horde_fbx_child(horde_fbx_file *file, const horde_fbx_record *parent, const char *name) {
    return horde_fbx_find(file, parent ? parent->children : NULL, name);
}

horde_fbx_value horde_fbx_child_value(horde_fbx_file *file, const horde_fbx_record *parent, const char *name) {
    return horde_fbx_value_at(file, horde_fbx_child(file, parent, name), 0);
}

horde_status horde_fbx_child_array(horde_fbx_file *file, const horde_fbx_record *parent, const char *name,
                                   horde_fbx_array *array) {
    const horde_fbx_record *record = horde_fbx_child(file, parent, name);
    *array = (horde_fbx_array){0};
    if (!record || !record->values.size) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_source_charge(file->source, record->values.size, 1));
    return file->binary ? horde_fbx_binary_array(file, record, array) : horde_fbx_text_array(file, record, array);
}
