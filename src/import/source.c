#include "import/source.h"

#include "import/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_MESSAGES = 50
};

/* One allocation each, so that a sanitizer sees every array's ends. */
struct horde_rig_block {
    struct horde_rig_block *next;
    size_t size;
    bool holds_image_file;
    max_align_t data[];
};

HORDE_FORMAT(3, 0)
static void compose(const horde_source *source, horde_error *text, const char *format, va_list arguments) {
    int used = snprintf(text->message, sizeof text->message, "%.*s: ", HORDE_PATH_IN_MESSAGE, source->path);
    vsnprintf(text->message + used, sizeof text->message - (size_t)used, format, arguments);
    horde_make_printable(text->message);
}

void horde_source_set_error(const horde_source *source, horde_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    source->import->error->status = status;
    compose(source, source->import->error, format, arguments);
    va_end(arguments);
}

void horde_source_report(horde_source *source, horde_bake_message kind, const char *format, ...) {
    const horde_bake_desc *desc = source->import->desc;
    if (!desc->on_message || ++source->message_count > MAX_MESSAGES) {
        return;
    }
    horde_error text;
    va_list arguments;
    va_start(arguments, format);
    compose(source, &text, source->message_count < MAX_MESSAGES ? format : "further warnings are not shown", arguments);
    va_end(arguments);
    horde_locale *ours = horde_use_locale(source->import->host_locale);
    desc->on_message(desc->user, kind, text.message);
    horde_use_locale(ours);
}

horde_status horde_source_charge(horde_source *source, uint64_t count, uint64_t size) {
    const horde_bake_extras *extras = source->import->desc->extras;
    if (extras && horde_flag_is_set(extras->cancel)) { /* reported as a limit, at which every reader stops */
        return HORDE_REFUSE(source, HORDE_ERROR_LIMIT, "cancelled");
    }
    if (size && count > source->import->memory_budget / size) {
        return HORDE_REFUSE(source, HORDE_ERROR_LIMIT,
                            "unpacks to more memory than the limit of %d MiB plus %d times its size",
                            HORDE_MEMORY_BASE >> 20, HORDE_MEMORY_PER_FILE_BYTE);
    }
    source->import->memory_budget -= count * size;
    return HORDE_OK;
}

void *horde_source_allocate(horde_source *source, struct horde_rig_block **owner, uint64_t count, uint64_t size) {
    source->allocation_status = horde_source_charge(source, count, size);
    if (source->allocation_status != HORDE_OK) {
        return NULL;
    }
    struct horde_rig_block *block = count * size < SIZE_MAX / 2 ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        source->allocation_status = HORDE_NO_MEMORY(source);
        return NULL;
    }
    block->size = (size_t)(count * size);
    block->next = *owner;
    *owner = block;
    return block->data;
}

void horde_free_blocks(struct horde_rig_block *blocks) {
    while (blocks) {
        struct horde_rig_block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static bool holds(const struct horde_rig_block *block, horde_bytes bytes) {
    return (uintptr_t)bytes.data - (uintptr_t)block->data < block->size;
}

horde_status horde_keep_image_file(horde_source *source, horde_bytes *file) {
    struct horde_rig_block **memory = &source->import->memory;
    for (const struct horde_rig_block *block = *memory; block; block = block->next) {
        if (holds(block, *file)) {
            return HORDE_OK;
        }
    }
    struct horde_rig_block **link = &source->scratch;
    while (*link && !holds(*link, *file)) {
        link = &(*link)->next;
    }
    if (*link) {
        struct horde_rig_block *block = *link;
        *link = block->next;
        block->next = *memory;
        *memory = block;
    } else {
        uint8_t *copy;
        HORDE_KEEP(source, copy, file->size);
        file->data = memcpy(copy, file->data, file->size);
    }
    (*memory)->holds_image_file = true;
    return HORDE_OK;
}

void horde_free_image_files(horde_rig *rig) {
    for (struct horde_rig_block **link = &rig->memory; *link;) {
        struct horde_rig_block *block = *link;
        if (block->holds_image_file) {
            *link = block->next;
            free(block);
        } else {
            link = &block->next;
        }
    }
    for (uint32_t i = 0; i < rig->image_count; i++) {
        rig->images[i].file = NULL;
    }
}

horde_status horde_source_name(horde_source *source, const char *text, char **name) {
    size_t size = text ? strlen(text) : 0;
    HORDE_KEEP(source, *name, horde_repair_utf8(text, size, NULL) + 1);
    horde_repair_utf8(text, size, *name);
    return HORDE_OK;
}

horde_status horde_source_copy(horde_source *source, const char *text, char **copy) {
    HORDE_SCRATCH(source, *copy, strlen(text) + 1);
    memcpy(*copy, text, strlen(text) + 1);
    return HORDE_OK;
}
