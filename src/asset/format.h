/* The records of a .horde file; docs/format.md describes them for other readers. */
#ifndef HORDE_ASSET_FORMAT_H
#define HORDE_ASSET_FORMAT_H

#include "base/bytes.h"
#include "base/magic.h"

#include <horde/horde.h>

enum {
    HORDE_FILE_MAJOR = 1,
    HORDE_FILE_MINOR = 1,
    HORDE_FILE_ALIGNMENT = 16,
    HORDE_SECTION_REQUIRED = 1 /* a reader that does not know the section must refuse the file */
};

typedef struct horde_file_section {
    char tag[4];
    uint32_t flags;
    uint64_t offset, size;
    uint64_t reserved;
} horde_file_section;

typedef struct horde_file_info {
    uint32_t store;
    uint32_t animated_vertex_count, frame_count;
    uint32_t joint_count, influence_groups; /* bones only; a group is four influences */
    horde_bounds rest_bounds;
    float position_min[3], position_step[3]; /* vertices only: position = min + step * stored */
} horde_file_info;

/* A time in a clip: 0 is its start and HORDE_PHASE_END its end. A loop wraps by unsigned overflow. */
typedef uint32_t horde_phase;
#define HORDE_PHASE_END UINT32_MAX

enum {
    HORDE_CLIP_LOOP = 1,
    HORDE_CLIP_CLOSED = 2 /* has one more key than frames: the last key shows the first frame */
};

/* Key k shows frame `first_frame + k`. Keys run from 0 to HORDE_PHASE_END and never fall; two equal keys make a
 * jump, and at that very phase the later one shows. A still clip has one frame, and one key at 0. */
typedef struct horde_file_clip {
    uint32_t name; /* an offset into the text */
    uint32_t flags;
    float start, duration;
    uint32_t first_frame, frame_count, first_key;
    float error;
    horde_bounds bounds;
    float radius;
    float ground_velocity[3];
} horde_file_clip;

/* The vertex store: frames[frame * animated_vertex_count + vertex]. */
typedef struct horde_packed_vertex {
    uint16_t position[3];
    int8_t normal[2]; /* octahedral, Z up, 127 is 1 */
} horde_packed_vertex;

/* The rows of an affine matrix. The bone store: frames[frame * joint_count + joint]. */
typedef struct horde_affine {
    float rows[3][4];
} horde_affine;

/* The bone store's skin: for each animated vertex, this and then `influence_groups` horde_influences. */
typedef struct horde_skin_vertex {
    float position[3];
    int16_t normal[2]; /* octahedral, Z up, 32767 is 1 */
} horde_skin_vertex;

/* Heaviest first; a vertex's weights sum to 65535. */
typedef struct horde_influences {
    struct {
        uint16_t joint, weight;
    } of[4];
} horde_influences;

typedef struct horde_file_image {
    uint32_t width, height;
    uint64_t offset; /* into the pixels */
} horde_file_image;

typedef struct horde_file_marker {
    uint32_t name, clip;
    float time;
} horde_file_marker;

enum {
    HORDE_NAME_KINDS = HORDE_NAME_MATERIAL + 1
};

/* Sorted by kind, from HORDE_NAME_PIECE on. Variants and masks are numbered from 1. */
typedef struct horde_file_name {
    uint32_t kind, name;
} horde_file_name;

typedef struct horde_file_mask {
    float radius; /* of the sphere about the origin that holds every pair of clips, at any aim */
} horde_file_mask;

/* How much a vertex or socket follows a mask's clip, and its aim. 65535 is 1. */
typedef struct horde_mask_weight {
    uint16_t clip, aim;
} horde_mask_weight;

/* A whole file, as arrays: what the writer takes and the reader gives. */
typedef struct horde_contents {
    horde_file_info info;
    const horde_file_clip *clips;
    const horde_phase *keys;
    const void *frames;
    const void *skin;
    const horde_level *levels;
    const horde_part *parts;
    const horde_vertex *vertices;
    const uint32_t *indices;
    const horde_material *materials;
    const horde_file_image *images;
    const uint32_t *image_formats; /* a horde_image_format for each image; empty if none is compressed */
    const uint8_t *pixels;
    const horde_file_marker *markers;
    const uint32_t *socket_names;
    const horde_affine *socket_frames; /* [frame * socket_count + socket] */
    const char *text;                  /* UTF-8 strings, each ended by a zero */
    const horde_file_name *names;
    const uint32_t *part_pieces;
    const horde_dyeing *dyeings;
    const uint32_t *variant_materials;
    const horde_file_mask *masks;
    const horde_affine *mask_frames;       /* its joint: [(mask - 1) * frame_count + frame] */
    const horde_mask_weight *mask_weights; /* see horde_mask_weight_stride */
    size_t mask_count, mask_frame_count, mask_weight_count, image_format_count;
    size_t name_count, part_piece_count, dyeing_count, variant_material_count;
    size_t clip_count, key_count, frame_bytes, skin_bytes, level_count, part_count, vertex_count, index_count;
    size_t material_count, image_count, pixel_bytes, marker_count, socket_count, socket_frame_count, text_bytes;
} horde_contents;

static inline uint32_t horde_format_of_image(const horde_contents *contents, size_t image) {
    return contents->image_format_count ? contents->image_formats[image] : HORDE_IMAGE_RGBA;
}

#endif
