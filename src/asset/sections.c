/* The container: a file's header and its table of sections. */
#include "asset/sections.h"

#include "asset/packing.h"
#include "asset/reader.h"

#include <inttypes.h>

horde_status horde_read_header(const void *bytes, size_t size, horde_file_header *header, horde_error *error) {
    if (size == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is empty");
    }
    if (memcmp(bytes, HORDE_FILE_MAGIC, size < sizeof header->magic ? size : sizeof header->magic) != 0) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "not a .horde file (`horde bake` makes one from a model)");
    }
    if (size < sizeof *header) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is cut short, inside its header");
    }
    memcpy(header, bytes, sizeof *header);
    if (header->major > HORDE_FILE_MAJOR) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the file has format version %d.%d, newer than the version %d that Horde " HORDE_VERSION
                          " reads",
                          header->major, header->minor, HORDE_FILE_MAJOR);
    }
    if (header->major == 0 || header->size % HORDE_FILE_ALIGNMENT != 0 ||
        header->size < sizeof *header + (uint64_t)header->section_count * sizeof(horde_file_section)) {
        return HORDE_DAMAGED(error, "its header is impossible");
    }
    return HORDE_OK;
}

horde_status horde_check_whole(const void *bytes, size_t size, const horde_file_header *header, horde_error *error) {
    if (size < header->size) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is cut short: it has %" PRIu64 " of %" PRIu64 " bytes",
                          (uint64_t)size, header->size);
    }
    if (size > header->size) {
        return HORDE_DAMAGED(error, "it is longer than the %" PRIu64 " bytes that its header gives", header->size);
    }
    if (horde_checksum(bytes, size) != header->checksum) {
        return HORDE_DAMAGED(error, "its checksum does not match");
    }
    return HORDE_OK;
}

static horde_status read_records(const horde_section_kind *kind, const void *first, uint64_t size,
                                 horde_contents *contents, horde_error *error) {
    uint64_t count = size / kind->record_size;
    if (horde_get_records(contents, kind).first) {
        return HORDE_DAMAGED(error, "it has two %s sections", kind->tag);
    }
    if (size % kind->record_size != 0) {
        return HORDE_DAMAGED(error, "its %s section ends inside a record", kind->tag);
    }
    if (kind->record_size > 1 && count >= HORDE_NONE) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file's %s section has too many records", kind->tag);
    }
    horde_set_records(contents, kind, (horde_records){first, (size_t)count});
    return HORDE_OK;
}

static horde_status read_section(const horde_file_section *section, const void *first, horde_contents *contents,
                                 horde_error *error) {
    for (size_t i = 0; i < HORDE_SECTION_KIND_COUNT; i++) {
        if (memcmp(section->tag, horde_section_kinds[i].tag, sizeof section->tag) == 0) {
            return read_records(&horde_section_kinds[i], first, section->size, contents, error);
        }
    }
    if (memcmp(section->tag, HORDE_INFO_TAG, sizeof section->tag) == 0) {
        return HORDE_DAMAGED(error, "it has two " HORDE_INFO_TAG " sections");
    }
    if (section->flags & HORDE_SECTION_REQUIRED) {
        char tag[] = "????";
        for (size_t i = 0; i < sizeof section->tag; i++) {
            if (section->tag[i] >= ' ' && section->tag[i] <= '~') {
                tag[i] = section->tag[i];
            }
        }
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the file needs a newer Horde than " HORDE_VERSION ", for its %s section", tag);
    }
    return HORDE_OK;
}

horde_status horde_read_sections(const void *bytes, size_t size, horde_contents *contents, horde_error *error) {
    horde_file_header header;
    HORDE_TRY(horde_read_header(bytes, size, &header, error));
    HORDE_TRY(horde_check_whole(bytes, size, &header, error));
    const horde_file_section *sections = (const void *)((const char *)bytes + sizeof header);
    if (header.section_count == 0 || memcmp(sections[0].tag, HORDE_INFO_TAG, sizeof sections[0].tag) != 0 ||
        sections[0].size < sizeof contents->info) {
        return HORDE_DAMAGED(error, "it does not start with a whole " HORDE_INFO_TAG " section");
    }
    *contents = (horde_contents){0};
    uint64_t end = sizeof header + (uint64_t)header.section_count * sizeof *sections;
    for (uint32_t i = 0; i < header.section_count; i++) {
        const horde_file_section *section = &sections[i];
        if (section->offset % HORDE_FILE_ALIGNMENT != 0 || section->offset < end || section->offset > size ||
            section->size > size - section->offset) {
            return HORDE_DAMAGED(error, "section %" PRIu32 " is out of place", i);
        }
        end = section->offset + section->size;
        const char *first = (const char *)bytes + section->offset;
        if (i == 0) {
            memcpy(&contents->info, first, sizeof contents->info);
        } else {
            HORDE_TRY(read_section(section, first, contents, error));
        }
    }
    return HORDE_OK;
}
