/* Which array of horde_contents each section of a file holds. The first section, INFO, is its `info`. */
#ifndef HORDE_ASSET_SECTIONS_H
#define HORDE_ASSET_SECTIONS_H

#include "asset/format.h"

#include <string.h>

#define HORDE_INFO_TAG "INFO"

typedef struct horde_section_kind {
    char tag[5];
    bool optional; /* a reader that skips it still draws the character right */
    size_t record_size;
    size_t records_at, count_at; /* in horde_contents */
} horde_section_kind;

#define HORDE_SECTION_OF(tag, type, records, count, optional)                                                          \
    { tag, optional, sizeof(type), offsetof(horde_contents, records), offsetof(horde_contents, count) }
#define HORDE_SECTION(tag, type, records, count) HORDE_SECTION_OF(tag, type, records, count, false)
#define HORDE_OPTIONAL_SECTION(tag, type, records, count) HORDE_SECTION_OF(tag, type, records, count, true)

static const horde_section_kind horde_section_kinds[] = {
    HORDE_SECTION("TEXT", char, text, text_bytes),
    HORDE_SECTION("CLIP", horde_file_clip, clips, clip_count),
    HORDE_SECTION("KEYS", horde_phase, keys, key_count),
    HORDE_SECTION("FRAM", uint8_t, frames, frame_bytes),
    HORDE_SECTION("SKIN", uint8_t, skin, skin_bytes),
    HORDE_SECTION("LEVL", horde_level, levels, level_count),
    HORDE_SECTION("PART", horde_part, parts, part_count),
    HORDE_SECTION("VERT", horde_vertex, vertices, vertex_count),
    HORDE_SECTION("INDX", uint32_t, indices, index_count),
    HORDE_SECTION("MATL", horde_material, materials, material_count),
    HORDE_SECTION("IMAG", horde_file_image, images, image_count),
    HORDE_SECTION("IFMT", uint32_t, image_formats, image_format_count),
    HORDE_SECTION("PIXL", uint8_t, pixels, pixel_bytes),
    HORDE_SECTION("MARK", horde_file_marker, markers, marker_count),
    HORDE_SECTION("SOCK", uint32_t, socket_names, socket_count),
    HORDE_SECTION("SFRM", horde_affine, socket_frames, socket_frame_count),
    HORDE_OPTIONAL_SECTION("NAME", horde_file_name, names, name_count),
    HORDE_SECTION("PIEC", uint32_t, part_pieces, part_piece_count),
    HORDE_OPTIONAL_SECTION("DYES", horde_dyeing, dyeings, dyeing_count),
    HORDE_OPTIONAL_SECTION("VARI", uint32_t, variant_materials, variant_material_count),
    HORDE_OPTIONAL_SECTION("MASK", horde_file_mask, masks, mask_count),
    HORDE_OPTIONAL_SECTION("MFRM", horde_affine, mask_frames, mask_frame_count),
    HORDE_OPTIONAL_SECTION("MWGT", horde_mask_weight, mask_weights, mask_weight_count),
};

enum {
    HORDE_SECTION_KIND_COUNT = sizeof horde_section_kinds / sizeof horde_section_kinds[0]
};

/* Files hold these structs as they are, so they can never change. */
_Static_assert(sizeof(horde_file_header) == 32 && sizeof(horde_file_section) == 32 && sizeof(horde_file_info) == 68 &&
                   sizeof(horde_file_clip) == 72 && sizeof(horde_level) == 24 && sizeof(horde_part) == 16 &&
                   sizeof(horde_vertex) == 20 && sizeof(horde_material) == 112 && sizeof(horde_file_image) == 16 &&
                   sizeof(horde_file_marker) == 12 && sizeof(horde_packed_vertex) == 8 && sizeof(horde_dyeing) == 12,
               "a record of the file format has changed size");

typedef struct horde_records {
    const void *first;
    size_t count;
} horde_records;

static inline horde_records horde_get_records(const horde_contents *contents, const horde_section_kind *kind) {
    horde_records records;
    memcpy(&records.first, (const char *)contents + kind->records_at, sizeof records.first);
    memcpy(&records.count, (const char *)contents + kind->count_at, sizeof records.count);
    return records;
}

static inline void horde_set_records(horde_contents *contents, const horde_section_kind *kind, horde_records records) {
    memcpy((char *)contents + kind->records_at, &records.first, sizeof records.first);
    memcpy((char *)contents + kind->count_at, &records.count, sizeof records.count);
}

#endif
