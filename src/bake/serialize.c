#include "bake/serialize.h"

#include "asset/packing.h"
#include "asset/sections.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct layout {
    horde_file_header header;
    horde_file_section sections[1 + HORDE_SECTION_KIND_COUNT];
    const void *sources[1 + HORDE_SECTION_KIND_COUNT];
} layout;

/* Empty sections are left out. */
static void add_section(layout *file, const char *tag, const void *source, uint64_t size, bool optional) {
    if (size == 0) {
        return;
    }
    uint32_t index = file->header.section_count++;
    file->sections[index] = (horde_file_section){.flags = optional ? 0 : HORDE_SECTION_REQUIRED, .size = size};
    memcpy(file->sections[index].tag, tag, sizeof file->sections[index].tag);
    file->sources[index] = source;
}

static void lay_out(layout *file, const horde_contents *contents) {
    *file = (layout){.header = {.major = HORDE_FILE_MAJOR, .minor = HORDE_FILE_MINOR}};
    memcpy(file->header.magic, HORDE_FILE_MAGIC, sizeof file->header.magic);
    add_section(file, HORDE_INFO_TAG, &contents->info, sizeof contents->info, false);
    for (size_t i = 0; i < HORDE_SECTION_KIND_COUNT; i++) {
        const horde_section_kind *kind = &horde_section_kinds[i];
        horde_records records = horde_get_records(contents, kind);
        add_section(file, kind->tag, records.first, (uint64_t)records.count * kind->record_size, kind->optional);
    }
    uint64_t end = sizeof file->header + file->header.section_count * sizeof file->sections[0];
    for (uint32_t i = 0; i < file->header.section_count; i++) {
        file->sections[i].offset = end;
        end += (file->sections[i].size + HORDE_FILE_ALIGNMENT - 1) / HORDE_FILE_ALIGNMENT * HORDE_FILE_ALIGNMENT;
    }
    file->header.size = end;
}

/* A section with no source is in its place already. */
static void fill(layout *file, char *output) {
    uint32_t count = file->header.section_count;
    memcpy(output, &file->header, sizeof file->header);
    memcpy(output + sizeof file->header, file->sections, count * sizeof file->sections[0]);
    for (uint32_t i = 0; i < count; i++) {
        const horde_file_section *section = &file->sections[i];
        if (file->sources[i]) {
            memcpy(output + section->offset, file->sources[i], (size_t)section->size);
        }
        uint64_t end = section->offset + section->size;
        memset(output + end, 0, (size_t)((i + 1 < count ? section[1].offset : file->header.size) - end));
    }
    file->header.checksum = horde_checksum(output, (size_t)file->header.size);
    memcpy(output, &file->header, sizeof file->header);
}

horde_status horde_serialize(horde_contents *contents, void **bytes, size_t *size, horde_error *error) {
    layout file;
    lay_out(&file, contents);
    size_t frames_offset = 0;
    for (uint32_t i = 0; i < file.header.section_count; i++) {
        if (file.sources[i] == contents->frames) {
            frames_offset = (size_t)file.sections[i].offset;
            file.sources[i] = NULL;
        }
    }
    size_t total = (size_t)file.header.size;
    char *output = total == file.header.size ? realloc((void *)contents->frames, total) : NULL;
    if (!output) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    contents->frames = NULL;
    memmove(output + frames_offset, output, contents->frame_bytes);
    fill(&file, output);
    *bytes = output;
    *size = total;
    return HORDE_OK;
}
