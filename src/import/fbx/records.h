/* The syntax of FBX, binary or text: a tree of named records, each with a list of values. Values stay in the file's
 * bytes until they are asked for. */
#ifndef HORDE_IMPORT_FBX_RECORDS_H
#define HORDE_IMPORT_FBX_RECORDS_H

#include "import/source.h"

enum {
    HORDE_FBX_MAX_NESTING = 64,
    HORDE_FBX_OLDEST_VERSION = 7000
};

typedef struct horde_fbx_record {
    horde_bytes name, values;
    const struct horde_fbx_record *children, *next;
} horde_fbx_record;

typedef struct horde_fbx_value {
    enum {
        HORDE_FBX_NUMBER,
        HORDE_FBX_STRING,
        HORDE_FBX_ARRAY
    } kind;
    double number;
    int64_t integer;   /* exact, as an object's id must be */
    horde_bytes bytes; /* a string, or the stored elements of a binary array */
    uint32_t count;    /* of an array's elements */
    uint8_t element;   /* the type code of a binary array */
    bool deflated;
} horde_fbx_value;

typedef struct horde_fbx_array {
    double *items;
    uint32_t count;
} horde_fbx_array;

typedef struct horde_fbx_file {
    horde_source *source;
    bool binary;
    uint32_t version; /* 7400 for 7.4 */
    horde_fbx_record root;
    horde_fbx_record *spare_records;
    uint32_t spare_count;
    struct horde_rig_block *temporary; /* arrays, and all else that only one mesh or take needs */
    bool exhausted;                    /* the budget ran out in a search, so every search now finds nothing */
} horde_fbx_file;

#define HORDE_FBX_TEMPORARY(file, pointer, count)                                                                      \
    HORDE_ASSIGN((file)->source, pointer,                                                                              \
                 horde_source_allocate((file)->source, &(file)->temporary, count, sizeof(__typeof__(*(pointer)))))
void horde_fbx_free_temporaries(horde_fbx_file *file);

/* Charges work to the memory budget. Returns false, from then on, once that has run out. */
bool horde_fbx_spend(horde_fbx_file *file, uint64_t steps);

/* For printf's "%.*s". */
#define HORDE_FBX_PRINT(bytes) (int)((bytes).size < 200 ? (bytes).size : 200), (const char *)(bytes).data
#define HORDE_FBX_EMPTY ((horde_bytes){(const uint8_t *)"", 0})

static inline bool horde_fbx_same(horde_bytes a, horde_bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool horde_fbx_is(horde_bytes bytes, const char *text) {
    return horde_fbx_same(bytes, (horde_bytes){(const uint8_t *)text, strlen(text)});
}

/* Reads the tree of records. Fails for a version before 7. */
horde_status horde_fbx_parse(horde_fbx_file *file, horde_bytes bytes);

/* Takes the first value off a record's list. At the end, returns false and gives 0 and an empty string. */
bool horde_fbx_take_value(horde_fbx_file *file, horde_bytes *values, horde_fbx_value *value);

/* In all of these, a NULL record is as good as an empty one. */
horde_fbx_value horde_fbx_value_at(horde_fbx_file *file, const horde_fbx_record *record, uint32_t index);
/* The first record of that name among `from` and the siblings after it, or NULL. */
const horde_fbx_record *horde_fbx_find(horde_fbx_file *file, const horde_fbx_record *from, const char *name);
const horde_fbx_record *horde_fbx_child(horde_fbx_file *file, const horde_fbx_record *parent, const char *name);
horde_fbx_value horde_fbx_child_value(horde_fbx_file *file, const horde_fbx_record *parent, const char *name);
/* Decodes the child's array into temporary memory. */
horde_status horde_fbx_child_array(horde_fbx_file *file, const horde_fbx_record *parent, const char *name,
                                   horde_fbx_array *array);

/* An array's item as an index below `count`, or HORDE_NONE. */
static inline uint32_t horde_fbx_index(double item, uint32_t count) {
    return item >= 0 && item < count ? (uint32_t)item : HORDE_NONE;
}

/* ---- Between records.c and the two encodings ---- */

/* Makes an empty record, and stores it in `*link`. */
horde_status horde_fbx_add_record(horde_fbx_file *file, const horde_fbx_record **link, horde_fbx_record **record);
horde_status horde_fbx_check_version(const horde_fbx_file *file);

horde_status horde_fbx_parse_binary(horde_fbx_file *file, horde_bytes bytes);
bool horde_fbx_take_binary_value(horde_bytes *values, horde_fbx_value *value);
horde_status horde_fbx_binary_array(horde_fbx_file *file, const horde_fbx_record *record, horde_fbx_array *array);

horde_status horde_fbx_parse_text(horde_fbx_file *file, horde_bytes bytes);
bool horde_fbx_take_text_value(horde_bytes *values, horde_fbx_value *value);
horde_status horde_fbx_text_array(horde_fbx_file *file, const horde_fbx_record *record, horde_fbx_array *array);

#endif
