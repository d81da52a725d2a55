/* An open asset, as the rest of the runtime sees it. */
#ifndef HORDE_ASSET_ASSET_H
#define HORDE_ASSET_ASSET_H

#include "asset/format.h"

/* The timeline maps a phase to the two frames around it, usually in one fetch, on the CPU and in shaders. It is a
 * radix tree. A clip's root is 2^bits entries, indexed by the phase's top bits (bits >= 1). A leaf entry covers at
 * most two spans between keys: `before` to `split`, and `split` to `after`. Where more spans fall in one entry, it
 * is a LINK to 2^bits finer ones, indexed by the phase's next bits: `before` is then the first of them, and `split`
 * is `bits`. */
typedef struct horde_timeline_entry {
    horde_phase before, split, after;
    /* The frame at `before`, counted through the asset, << HORDE_TIMELINE_FLAG_BITS. It is signed, and may be -1:
     * an entry with one span holds it as its second. */
    uint32_t frame_and_flags;
} horde_timeline_entry;

/* With second = phase >= split, the frames are a = frame + (second ? 1 + JUMP : 0) and b = a + 1, or the clip's
 * first frame where the second span WRAPS, as one that starts on the clip's last frame does. The weight of b is
 * (phase - start) / max(end - start, 1), in floats. Both are always frames of the clip. */
enum {
    HORDE_TIMELINE_LINK = 1,
    HORDE_TIMELINE_JUMP = 2,
    HORDE_TIMELINE_SECOND_WRAPS = 4,
    HORDE_TIMELINE_FLAG_BITS = 3
};

typedef struct horde_timeline_root {
    uint32_t first, bits;
} horde_timeline_root;

typedef struct horde_socket_bounds {
    float reach, scale; /* the furthest that it gets from the origin, and the most that it lengthens a vector */
    bool mirrored;
} horde_socket_bounds;

/* A block from the host's allocator. */
typedef struct horde_owned_bytes {
    void *bytes;
    size_t size;
} horde_owned_bytes;

struct horde_asset {
    horde_host host;
    horde_contents contents;
    horde_asset_info info;
    horde_clip *clips;
    horde_marker *markers;
    horde_image *images;
    horde_owned_bytes decoded;                  /* the pixels of the compressed images */
    horde_socket_bounds *socket_bounds;         /* [mask * socket_count + socket] */
    uint32_t name_starts[HORDE_NAME_KINDS + 1]; /* where each kind begins in `contents.names` */
    horde_timeline_root *timeline_roots;        /* one a clip */
    horde_timeline_entry *timeline;
    uint32_t timeline_count;
    uint64_t checksum;       /* its file's */
    horde_owned_bytes owned; /* empty when borrowed */
};

/* A pose: a weighted sum of stored frames. Three clips of two frames each is the most. */
typedef struct horde_blend {
    uint32_t count;
    uint32_t frames[6];
    float weights[6];
} horde_blend;

/* Adds the two frames around `phase`, whose weights sum to `weight`. The blend starts zeroed, and must have room. */
void horde_blend_add(horde_blend *blend, const horde_asset *asset, uint32_t clip, horde_phase phase, float weight);
/* Writes three floats for each animated vertex; either output may be NULL. Normals are of unit length. */
void horde_blend_vertices(const horde_blend *blend, const horde_asset *asset, float *positions, float *normals);
/* The same for one of them. */
void horde_blend_vertex(const horde_blend *blend, const horde_asset *asset, uint32_t vertex, float *position,
                        float *normal);
/* `column` is a joint's matrix in frame 0, and its frames are `stride` matrices apart. */
horde_affine horde_blend_matrices(const horde_blend *blend, const horde_affine *column, size_t stride);
horde_affine horde_blend_socket(const horde_blend *blend, const horde_asset *asset, uint32_t socket);

/* `inner`, and then `outer`. */
static inline horde_affine horde_affine_product(const horde_affine *outer, const horde_affine *inner) {
    horde_affine product;
    for (int row = 0; row < 3; row++) {
        const float *by = outer->rows[row];
        for (int column = 0; column < 4; column++) {
            product.rows[row][column] =
                by[0] * inner->rows[0][column] + by[1] * inner->rows[1][column] + by[2] * inner->rows[2][column];
        }
        product.rows[row][3] += by[3];
    }
    return product;
}

/* HORDE_NONE for a part that every instance wears. */
static inline uint32_t horde_part_piece(const horde_asset_info *info, uint32_t part) {
    return info->part_pieces ? info->part_pieces[part] : HORDE_NONE;
}

static inline bool horde_wears(uint64_t pieces, uint32_t piece) {
    return piece == HORDE_NONE || (pieces >> piece & 1);
}

static inline uint32_t horde_variant_material(const horde_asset_info *info, uint32_t variant, uint32_t material) {
    return variant ? info->variant_materials[(size_t)(variant - 1) * info->material_count + material] : material;
}

/* The keys of horde_draw_list.look_starts; 0 without pieces and variants. */
static inline uint32_t horde_look_keys(const horde_asset_info *info) {
    return info->piece_count || info->variant_count > 1 ? (info->piece_count + 1) * info->variant_count : 0;
}

static inline uint32_t horde_first_look_key(const horde_asset_info *info, uint32_t part) {
    return (horde_part_piece(info, part) + 1) * info->variant_count;
}

/* At one level, from how many instances have each key. */
static inline uint64_t horde_count_triangles(const horde_asset_info *info, uint32_t level, const uint32_t *counts) {
    const horde_level *mesh = &info->levels[level];
    uint64_t triangles = 0;
    for (uint32_t part = mesh->first_part; part < mesh->first_part + mesh->part_count; part++) {
        for (uint32_t variant = 0; variant < info->variant_count; variant++) {
            triangles +=
                (uint64_t)counts[horde_first_look_key(info, part) + variant] * (info->parts[part].index_count / 3);
        }
    }
    return triangles;
}

/* Whether instances of the asset can differ in more than their tint. Its sprites then have a palette. */
static inline bool horde_is_varied(const horde_asset_info *info) {
    return info->part_pieces || info->dyeings || info->variant_count > 1;
}

/* The phase nearest to a time, clamped to the clip. */
static inline horde_phase horde_phase_at(double seconds, double duration) {
    double scaled = duration > 0 ? seconds / duration * 4294967296.0 + 0.5 : 0;
    return scaled >= HORDE_PHASE_END ? HORDE_PHASE_END : scaled > 0 ? (horde_phase)scaled : 0;
}

#endif
