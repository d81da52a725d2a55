/* The steps from a file's bytes to an asset. Their messages give the cause; the caller adds the file's name. */
#ifndef HORDE_ASSET_READER_H
#define HORDE_ASSET_READER_H

#include "asset/asset.h"
#include "base/debug.h"
#include "base/error.h"

#define HORDE_DAMAGED(error, ...) HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is damaged: " __VA_ARGS__)

enum {
    HORDE_MAX_FRAMES = 1 << 26
};

/* Copies and checks the header. It reads no further, and the bytes need no alignment. */
typedef horde_status horde_header_reader(const void *bytes, size_t size, horde_file_header *header, horde_error *error);
horde_header_reader horde_read_header;
/* Reads a whole file, of the kind that `read_header` accepts. Free `owned` either way. */
horde_status horde_read_file(const horde_host *host, const char *path, horde_header_reader *read_header,
                             horde_owned_bytes *owned, horde_error *error);
/* Points `bytes` at a copy in `owned`, unless `desc` lends them. */
horde_status horde_take_bytes(const horde_asset_desc *desc, const void **bytes, size_t size, horde_owned_bytes *owned,
                              horde_error *error);
/* Gives `error` the cause, after the file's name. */
void horde_set_file_error(horde_error *error, const char *path, const horde_error *cause);
/* Checks a file's length and checksum against its header. */
horde_status horde_check_whole(const void *bytes, size_t size, const horde_file_header *header, horde_error *error);
/* Checks the file's length and checksum, and points `contents` at its sections. */
horde_status horde_read_sections(const void *bytes, size_t size, horde_contents *contents, horde_error *error);
/* Checks every record, so that nothing later has to. */
horde_status horde_check_contents(const horde_contents *contents, horde_error *error);
/* Finds where each kind of name begins, and then where the last ends. Later kinds, of a newer file, are left out. */
void horde_count_names(const horde_contents *contents, uint32_t starts[HORDE_NAME_KINDS + 1]);
/* Builds the timeline from checked contents. */
horde_status horde_build_timeline(horde_asset *asset, horde_error *error);
/* Returns NULL, or the first broken invariant of the timeline. */
const char *horde_timeline_validate(const horde_asset *asset);

static inline uint32_t horde_key_count(const horde_file_clip *clip) {
    return clip->frame_count + (clip->flags & HORDE_CLIP_CLOSED ? 1 : 0);
}

/* Whether a byte of UTF-8 is inside a character. */
static inline bool horde_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline float horde_longest_side(const horde_bounds *bounds) {
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float side = bounds->max[axis] - bounds->min[axis];
        longest = side > longest ? side : longest;
    }
    return longest;
}

/* The bytes of one vertex in the bone store's skin. */
static inline uint64_t horde_skin_stride(const horde_file_info *info) {
    return sizeof(horde_skin_vertex) + (uint64_t)info->influence_groups * sizeof(horde_influences);
}

static inline size_t horde_socket_bounds_count(const horde_contents *contents) {
    return (1 + contents->mask_count) * contents->socket_count;
}

/* Fills in that many zeroed bounds. */
void horde_bound_sockets(const horde_contents *contents, horde_socket_bounds *bounds);

#endif
