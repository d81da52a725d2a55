/* The state of one input file while it is read: its memory, and errors and warnings that start with its path.
 *
 * The first input is the model. Each further input is a "lender": only its clips are kept, to drive the model. */
#ifndef HORDE_IMPORT_SOURCE_H
#define HORDE_IMPORT_SOURCE_H

#include "base/debug.h"
#include "base/error.h"
#include "import/model_limits.h"
#include "import/rig.h"
#include "os/locale.h"

#include <string.h>

typedef struct horde_bytes {
    const uint8_t *data;
    size_t size;
} horde_bytes;

static inline horde_bytes horde_skip_byte_order_mark(horde_bytes text) {
    bool marked = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0;
    return marked ? (horde_bytes){text.data + 3, text.size - 3} : text;
}

/* What the inputs of one import share. */
typedef struct horde_import {
    const horde_bake_desc *desc;
    horde_error *error;
    horde_locale *host_locale;
    uint64_t memory_budget; /* bytes that may still be allocated; each file that is read raises it */
    uint64_t file_bytes;
    struct horde_rig_block *memory; /* goes to the finished rig */
    bool reads_output;
    bool *found_bones; /* by entry of horde_bake_extras.bones: some input has its joint */
} horde_import;

typedef struct horde_source {
    horde_import *import;
    const char *path;
    bool lender;          /* only its nodes and clips are needed; its joints help retargeting */
    bool has_meshes;      /* known even for a lender */
    bool joints_by_order; /* its joints have no names, so they are matched to the model's by order */
    /* By horde_bone: the nodes of a humanoid, or HORDE_NONE, if the file lists them. Otherwise NULL. */
    uint32_t *humanoid;
    horde_rig rig;
    uint64_t vertex_total, triangle_total;
    uint32_t message_count;
    uint32_t material_capacity, image_capacity;
    horde_status allocation_status; /* of the last allocation, for HORDE_ASSIGN to return */
    struct horde_rig_block *scratch;
    struct horde_loaded_file *files;
    struct horde_folder_entry *folder_entries; /* listed when a texture is first missing */
} horde_source;

/* Every message starts with "PATH: ", where the path is cut to this many bytes. */
#define HORDE_PATH_IN_MESSAGE 500

HORDE_PRINTF(3) void horde_source_set_error(const horde_source *source, horde_status status, const char *format, ...);
HORDE_PRINTF(3) void horde_source_report(horde_source *source, horde_bake_message kind, const char *format, ...);

/* These set the error and evaluate to its status, as in `return HORDE_DAMAGED(source, ...)`. */
#define HORDE_REFUSE(source, status, ...) (horde_source_set_error(source, status, __VA_ARGS__), (horde_status)(status))
#define HORDE_DAMAGED(source, ...) HORDE_REFUSE(source, HORDE_ERROR_FORMAT, __VA_ARGS__)
#define HORDE_NO_MEMORY(source) HORDE_REFUSE(source, HORDE_ERROR_MEMORY, "out of memory")

#define HORDE_WARN(source, ...) horde_source_report(source, HORDE_BAKE_WARNING, __VA_ARGS__)

/* Fails if `count` is above `limit`. `what` is a plural for the message, such as "nodes". */
static inline horde_status horde_check_limit(const horde_source *source, uint64_t count, uint64_t limit,
                                             const char *what) {
    if (count > limit) {
        return HORDE_REFUSE(source, HORDE_ERROR_LIMIT, "has too many %s: the limit is %llu", what,
                            (unsigned long long)limit);
    }
    return HORDE_OK;
}

/* Takes count * size bytes from the memory budget, or fails. Work that allocates nothing is charged in the same way, so
 * that a small file cannot take a long time either. */
horde_status horde_source_charge(horde_source *source, uint64_t count, uint64_t size);
/* Returns a zeroed array, charged to the budget and linked into the list `*owner`; or NULL, with the error set. */
void *horde_source_allocate(horde_source *source, struct horde_rig_block **owner, uint64_t count, uint64_t size);
void horde_free_blocks(struct horde_rig_block *blocks);

/* Assigns `value`, the result of an allocation, or returns from the calling function. */
#define HORDE_ASSIGN(source, pointer, value)                                                                           \
    do {                                                                                                               \
        (pointer) = (value);                                                                                           \
        if (!(pointer)) {                                                                                              \
            return (source)->allocation_status == HORDE_ERROR_LIMIT ? HORDE_ERROR_LIMIT : HORDE_ERROR_MEMORY;          \
        }                                                                                                              \
    } while (0)

/* These allocate a zeroed array into `pointer`, or return from the calling function. HORDE_KEEP's lasts as long as the
 * rig; HORDE_SCRATCH's is freed once this file has been read. */
#define HORDE_KEEP(source, pointer, count)                                                                             \
    HORDE_ASSIGN(source, pointer,                                                                                      \
                 horde_source_allocate(source, &(source)->import->memory, count, sizeof(__typeof__(*(pointer)))))
#define HORDE_SCRATCH(source, pointer, count)                                                                          \
    HORDE_ASSIGN(source, pointer,                                                                                      \
                 horde_source_allocate(source, &(source)->scratch, count, sizeof(__typeof__(*(pointer)))))

/* Moves the first `count` items of one of the rig's arrays into a new one, or returns from the calling function. */
#define HORDE_GROW(source, array, count, capacity)                                                                     \
    do {                                                                                                               \
        const void *old = (array);                                                                                     \
        HORDE_KEEP(source, array, capacity);                                                                           \
        if (count) {                                                                                                   \
            memcpy((void *)(array), old, (count) * sizeof(__typeof__(*(array))));                                      \
        }                                                                                                              \
    } while (0)

/* Makes bytes last until horde_free_image_files. A scratch block that holds them is kept whole, to spare a copy. */
horde_status horde_keep_image_file(horde_source *source, horde_bytes *file);
void horde_free_image_files(horde_rig *rig);

/* Copies `text`, which may be NULL, for the rig as valid UTF-8. */
horde_status horde_source_name(horde_source *source, const char *text, char **name);
/* Copies `text`, as it is, into scratch memory. */
horde_status horde_source_copy(horde_source *source, const char *text, char **copy);

/* One reader for each format. Each fills in source->rig from the whole file's bytes. */
horde_status horde_read_gltf(horde_source *source, horde_bytes file);
horde_status horde_read_fbx(horde_source *source, horde_bytes file);
horde_status horde_read_collada(horde_source *source, horde_bytes file);
horde_status horde_read_iqm(horde_source *source, horde_bytes file);

#endif
