/* What Horde's files and saves start with, and writing and reading the fields of a save. All are little-endian. */
#ifndef HORDE_BASE_BYTES_H
#define HORDE_BASE_BYTES_H

#include "base/error.h"

#include <string.h>

typedef struct horde_file_header {
    char magic[8];
    uint16_t major, minor;
    uint32_t section_count;
    uint64_t size;
    uint64_t checksum;
} horde_file_header;

/* The checksum of a whole file, taking its own field as 0. Each step is invertible, so any change to one word shows. */
static inline uint64_t horde_checksum(const void *bytes, size_t size) {
    uint64_t sum = 0;
    for (size_t at = 0; size - at >= sizeof sum; at += sizeof sum) {
        uint64_t word = 0;
        if (at != offsetof(horde_file_header, checksum)) {
            memcpy(&word, (const char *)bytes + at, sizeof word);
        }
        sum = (sum ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        sum = sum << 29 | sum >> 35;
    }
    return sum;
}

/* A save that is being written or read. */
typedef struct horde_archive {
    unsigned char *out;      /* when writing */
    const unsigned char *in; /* when reading */
    uint64_t size, at;       /* `at` goes on past `size`, and then nothing is written, and zeros are read */
} horde_archive;

static inline bool horde_archive_fits(const horde_archive *archive, size_t size) {
    return archive->at <= archive->size && size <= archive->size - archive->at;
}

static inline void horde_write_bytes(horde_archive *archive, const void *field, size_t size) {
    if (size && horde_archive_fits(archive, size)) {
        memcpy(archive->out + archive->at, field, size);
    }
    archive->at += size;
}

static inline void horde_read_bytes(horde_archive *archive, void *field, size_t size) {
    if (size) {
        horde_archive_fits(archive, size) ? memcpy(field, archive->in + archive->at, size) : memset(field, 0, size);
    }
    archive->at += size;
}

/* Either, so that one function can list the fields for both. */
static inline void horde_transfer(horde_archive *archive, void *field, size_t size) {
    archive->in ? horde_read_bytes(archive, field, size) : horde_write_bytes(archive, field, size);
}

/* For a number, or an array or struct of them without padding. */
#define HORDE_WRITE(archive, field) horde_write_bytes(archive, &(field), sizeof(field))
#define HORDE_READ(archive, field) horde_read_bytes(archive, &(field), sizeof(field))
#define HORDE_TRANSFER(archive, field) horde_transfer(archive, &(field), sizeof(field))

/* Whether what is left to read could hold `count` items: ask before making room for them. */
static inline bool horde_archive_holds(const horde_archive *archive, uint64_t count, size_t size) {
    return archive->at <= archive->size && count <= (archive->size - archive->at) / size;
}

/* With no `bytes`, or too few, writing only counts. */
static inline horde_archive horde_begin_writing(void *bytes, size_t size) {
    return (horde_archive){.out = bytes, .size = bytes ? size : 0, .at = sizeof(horde_file_header)};
}

/* Pads the save and, if it fits, writes its header. Returns its size. */
static inline uint64_t horde_end_writing(horde_archive *archive, const char magic[8], uint16_t version) {
    horde_write_bytes(archive, &(uint64_t){0}, (size_t)(0 - archive->at) % sizeof(uint64_t));
    if (archive->at <= archive->size) {
        horde_file_header header = {.major = version, .size = archive->at};
        memcpy(header.magic, magic, sizeof header.magic);
        memcpy(archive->out, &header, sizeof header);
        header.checksum = horde_checksum(archive->out, (size_t)archive->at);
        memcpy(archive->out, &header, sizeof header);
    }
    return archive->at;
}

/* Checks the header, the length and the checksum. `version` is the newest that the caller reads, and becomes the
 * save's. `kind` completes "a save of". */
static inline horde_status horde_begin_reading(horde_archive *archive, const void *bytes, size_t size,
                                               const char magic[8], uint16_t *version, const char *kind,
                                               horde_error *error) {
    horde_file_header header;
    HORDE_REQUIRE(bytes || !size, "the save", error);
    if (!size || memcmp(bytes, magic, size < sizeof header.magic ? size : sizeof header.magic) != 0) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "this is %s a save of %s", size ? "not" : "empty, and not", kind);
    }
    if (size < sizeof header) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the save is cut short, inside its header");
    }
    memcpy(&header, bytes, sizeof header);
    if (header.major > *version) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the save has format version %d, newer than the version %d that Horde " HORDE_VERSION
                          " reads",
                          header.major, *version);
    }
    if (size != header.size) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the save is %s: it has %.0f bytes, and its header gives %.0f",
                          size < header.size ? "cut short" : "damaged", (double)size, (double)header.size);
    }
    if (!header.major || size % sizeof(uint64_t) != 0 || horde_checksum(bytes, size) != header.checksum) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the save is damaged: its checksum does not match");
    }
    *version = header.major;
    *archive = (horde_archive){.in = bytes, .size = size, .at = sizeof header};
    return HORDE_OK;
}

/* Whether the fields that were read filled the save, but for its padding. */
static inline bool horde_end_reading(const horde_archive *archive) {
    return archive->at <= archive->size && archive->size - archive->at < sizeof(uint64_t);
}

#endif
