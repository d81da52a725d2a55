/* Checking the records of an untrusted file. Ranges may not add up to more than their array, so that the work of
 * opening a file stays in proportion to its size. */
#include "asset/blocks.h"
#include "asset/masks.h"
#include "asset/reader.h"

#include <math.h>

/* Products of two such numbers are still finite. */
#define LARGEST_NUMBER 1e15f

enum {
    MOST_PART_VARIANTS = 1 << 17, /* a renderer keeps room for up to four draws of each */
    LARGEST_IMAGE_SIDE = 65536
};

static bool are_in_range(const float *values, size_t count) {
    int valid = 1;
    for (size_t i = 0; i < count; i++) {
        valid &= fabsf(values[i]) <= LARGEST_NUMBER;
    }
    return valid;
}

#define ARE_IN_RANGE(array) are_in_range(array, sizeof(array) / sizeof(array)[0])

static bool is_non_negative(float value) {
    return value >= 0 && value <= LARGEST_NUMBER;
}

static bool are_bounds(const horde_bounds *bounds) {
    return ARE_IN_RANGE(bounds->min) && ARE_IN_RANGE(bounds->max) && bounds->min[0] <= bounds->max[0] &&
           bounds->min[1] <= bounds->max[1] && bounds->min[2] <= bounds->max[2];
}

static bool are_matrices(const horde_affine *matrices, size_t count) {
    bool valid = true;
    for (size_t i = 0; valid && i < count; i++) {
        valid =
            ARE_IN_RANGE(matrices[i].rows[0]) && ARE_IN_RANGE(matrices[i].rows[1]) && ARE_IN_RANGE(matrices[i].rows[2]);
    }
    return valid;
}

static bool is_range(uint64_t first, uint64_t count, uint64_t total) {
    return first <= total && count <= total - first;
}

/* Whether `total` is rows * row_size, without overflow. */
static bool is_product(uint64_t total, uint64_t rows, uint64_t row_size) {
    return rows ? total % rows == 0 && total / rows == row_size : total == 0;
}

/* The length of the UTF-8 character that starts a string, or 0 if there is none. */
static size_t character_length(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text[0];
    if (lead < 0xC0 || lead >= 0xF8) {
        return lead < 0x80;
    }
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t code = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!horde_is_continuation(text[i])) {
            return 0;
        }
        code = code << 6 | ((unsigned char)text[i] & 0x3Fu);
    }
    return code >= smallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

static horde_status check_text(const horde_contents *contents, horde_error *error) {
    if (contents->text_bytes == 0 || contents->text[contents->text_bytes - 1] != 0) {
        return HORDE_DAMAGED(error, "its text has no end");
    }
    for (size_t at = 0; at < contents->text_bytes;) {
        size_t length = character_length(contents->text + at);
        if (length == 0) {
            return HORDE_DAMAGED(error, "its text is not UTF-8");
        }
        at += length;
    }
    return HORDE_OK;
}

static bool is_name(const horde_contents *contents, uint32_t offset) {
    return offset < contents->text_bytes && !horde_is_continuation(contents->text[offset]);
}

static bool is_skin_vertex(const horde_file_info *info, const horde_skin_vertex *vertex) {
    const horde_influences *groups = (const void *)(vertex + 1);
    uint32_t previous = UINT16_MAX;
    uint64_t sum = 0;
    for (uint32_t group = 0; group < info->influence_groups; group++) {
        for (int i = 0; i < 4; i++) {
            if (groups[group].of[i].joint >= info->joint_count || groups[group].of[i].weight > previous) {
                return false;
            }
            previous = groups[group].of[i].weight;
            sum += previous;
        }
    }
    return sum == UINT16_MAX && ARE_IN_RANGE(vertex->position);
}

static horde_status check_bone_store(const horde_contents *contents, horde_error *error) {
    const horde_file_info *info = &contents->info;
    if (!is_product(contents->frame_bytes, info->frame_count, (uint64_t)info->joint_count * sizeof(horde_affine)) ||
        !is_product(contents->skin_bytes, info->animated_vertex_count, horde_skin_stride(info))) {
        return HORDE_DAMAGED(error, "its frames or its skin have the wrong size");
    }
    if (!are_matrices(contents->frames, contents->frame_bytes / sizeof(horde_affine))) {
        return HORDE_DAMAGED(error, "a joint's matrix is out of range");
    }
    size_t stride = (size_t)horde_skin_stride(info);
    for (unsigned i = 0; i < info->animated_vertex_count; i++) {
        if (!is_skin_vertex(info, (const void *)((const char *)contents->skin + i * stride))) {
            return HORDE_DAMAGED(error, "animated vertex %u has an impossible position, joint or weight", i);
        }
    }
    return HORDE_OK;
}

static horde_status check_store(const horde_contents *contents, horde_error *error) {
    const horde_file_info *info = &contents->info;
    if (info->animated_vertex_count == 0 || info->frame_count == 0) {
        return HORDE_DAMAGED(error, "it has no vertices or no frames");
    }
    if (info->frame_count > HORDE_MAX_FRAMES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file has more than %d frames", HORDE_MAX_FRAMES);
    }
    if (!are_bounds(&info->rest_bounds) || horde_longest_side(&info->rest_bounds) < 1 / LARGEST_NUMBER ||
        !ARE_IN_RANGE(info->position_min) || !ARE_IN_RANGE(info->position_step)) {
        return HORDE_DAMAGED(error, "its bounds are empty or out of range");
    }
    if (info->store == HORDE_STORE_BONES) {
        return check_bone_store(contents, error);
    }
    if (info->store != HORDE_STORE_VERTICES) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the file stores its frames in a way (%u) that Horde " HORDE_VERSION " lacks",
                          (unsigned)info->store);
    }
    uint64_t frame_size = (uint64_t)info->animated_vertex_count * sizeof(horde_packed_vertex);
    if (!is_product(contents->frame_bytes, info->frame_count, frame_size) || contents->skin_bytes != 0) {
        return HORDE_DAMAGED(error, "its frames have the wrong size");
    }
    return HORDE_OK;
}

static bool are_keys(const horde_phase *keys, uint32_t count) {
    bool valid = keys[0] == 0 && (count == 1 || keys[count - 1] == HORDE_PHASE_END);
    for (uint32_t i = 1; valid && i < count; i++) {
        valid = keys[i] >= keys[i - 1];
    }
    return valid;
}

static horde_status check_clips(const horde_contents *contents, horde_error *error) {
    if (contents->clip_count == 0) {
        return HORDE_DAMAGED(error, "it has no clips");
    }
    uint64_t keys_used = 0;
    for (unsigned i = 0; i < contents->clip_count; i++) {
        const horde_file_clip *clip = &contents->clips[i];
        if (!is_name(contents, clip->name)) {
            return HORDE_DAMAGED(error, "clip %u has no name", i);
        }
        if (!are_in_range(&clip->start, 1) || !is_non_negative(clip->duration) || !is_non_negative(clip->error) ||
            !are_bounds(&clip->bounds) || !is_non_negative(clip->radius) || !ARE_IN_RANGE(clip->ground_velocity)) {
            return HORDE_DAMAGED(error, "clip %u has a number out of range", i);
        }
        if (clip->frame_count == 0 || !is_range(clip->first_frame, clip->frame_count, contents->info.frame_count)) {
            return HORDE_DAMAGED(error, "clip %u names frames that are not there", i);
        }
        uint32_t key_count = horde_key_count(clip);
        keys_used += key_count;
        if (!is_range(clip->first_key, key_count, contents->key_count) || keys_used > contents->key_count) {
            return HORDE_DAMAGED(error, "clip %u names keys that are not there", i);
        }
        if (!are_keys(contents->keys + clip->first_key, key_count)) {
            return HORDE_DAMAGED(error, "the keys of clip %u do not run from its start to its end", i);
        }
    }
    return HORDE_OK;
}

static horde_status check_markers_and_sockets(const horde_contents *contents, horde_error *error) {
    for (unsigned i = 0; i < contents->marker_count; i++) {
        const horde_file_marker *marker = &contents->markers[i];
        if (!is_name(contents, marker->name) || marker->clip >= contents->clip_count ||
            !(marker->time >= 0 && marker->time <= contents->clips[marker->clip].duration)) {
            return HORDE_DAMAGED(error, "marker %u has an impossible name, clip or time", i);
        }
    }
    for (unsigned i = 0; i < contents->socket_count; i++) {
        if (!is_name(contents, contents->socket_names[i])) {
            return HORDE_DAMAGED(error, "socket %u has no name", i);
        }
    }
    if (!is_product(contents->socket_frame_count, contents->info.frame_count, contents->socket_count) ||
        !are_matrices(contents->socket_frames, contents->socket_frame_count)) {
        return HORDE_DAMAGED(error, "its sockets' frames are missing or out of range");
    }
    return HORDE_OK;
}

static bool are_indices(const horde_contents *contents, uint32_t first, uint32_t count, uint32_t lowest,
                        uint32_t choices) {
    if (!is_range(first, count, contents->index_count)) {
        return false;
    }
    int valid = 1;
    for (uint32_t i = 0; i < count; i++) {
        valid &= contents->indices[first + i] - lowest < choices;
    }
    return valid;
}

static bool is_part(const horde_contents *contents, const horde_level *level, const horde_part *part) {
    return part->material < contents->material_count && part->index_count % 3 == 0 &&
           are_indices(contents, part->first_index, part->index_count, level->first_vertex, level->vertex_count) &&
           are_indices(contents, part->first_depth_index, part->index_count, 0, contents->info.animated_vertex_count);
}

/* The levels' parts follow one another, so that no part goes unchecked. */
static horde_status check_levels(const horde_contents *contents, horde_error *error) {
    uint64_t parts_used = 0;
    uint64_t indices_used = 0;
    for (unsigned i = 0; i < contents->level_count; i++) {
        const horde_level *level = &contents->levels[i];
        if (level->first_part != parts_used || !is_range(level->first_part, level->part_count, contents->part_count) ||
            !is_range(level->first_vertex, level->vertex_count, contents->vertex_count)) {
            return HORDE_DAMAGED(error, "level %u names parts or vertices that are not its own", i);
        }
        parts_used += level->part_count;
        uint64_t triangles = 0;
        for (unsigned part = level->first_part; part < parts_used; part++) {
            indices_used += contents->parts[part].index_count;
            triangles += contents->parts[part].index_count / 3;
            if (indices_used > contents->index_count || !is_part(contents, level, &contents->parts[part])) {
                return HORDE_DAMAGED(error, "part %u names a material, index or vertex that is not there", part);
            }
        }
        if (triangles == 0 || triangles != level->triangle_count || !is_non_negative(level->error)) {
            return HORDE_DAMAGED(error, "level %u has a wrong triangle count or error", i);
        }
        if (i > 0 && (triangles >= level[-1].triangle_count || level->error < level[-1].error)) {
            return HORDE_DAMAGED(error, "level %u is no coarser than the one before", i);
        }
    }
    if (contents->level_count == 0 || parts_used != contents->part_count) {
        return HORDE_DAMAGED(error, "a level is missing");
    }
    return HORDE_OK;
}

static horde_status check_vertices(const horde_contents *contents, horde_error *error) {
    for (unsigned i = 0; i < contents->vertex_count; i++) {
        const horde_vertex *vertex = &contents->vertices[i];
        if (vertex->animated >= contents->info.animated_vertex_count || !ARE_IN_RANGE(vertex->uv)) {
            return HORDE_DAMAGED(error, "vertex %u has an impossible position or UV", i);
        }
    }
    return HORDE_OK;
}

static bool is_texture(const horde_contents *contents, const horde_texture *texture) {
    return (texture->image == HORDE_NONE || texture->image < contents->image_count) &&
           texture->wrap_u <= HORDE_WRAP_MIRROR && texture->wrap_v <= HORDE_WRAP_MIRROR && texture->nearest <= 1;
}

static horde_status check_materials(const horde_contents *contents, horde_error *error) {
    for (unsigned i = 0; i < contents->material_count; i++) {
        const horde_material *material = &contents->materials[i];
        if (!ARE_IN_RANGE(material->base_color) || !ARE_IN_RANGE(material->emissive) ||
            !are_in_range(&material->alpha_cutoff, 1) || !are_in_range(&material->normal_scale, 1) ||
            !ARE_IN_RANGE(material->normal_transform) || !ARE_IN_RANGE(material->emissive_transform)) {
            return HORDE_DAMAGED(error, "material %u has a number out of range", i);
        }
        if (!is_texture(contents, &material->base_texture) || !is_texture(contents, &material->normal_texture) ||
            !is_texture(contents, &material->emissive_texture)) {
            return HORDE_DAMAGED(error, "material %u has an impossible texture", i);
        }
    }
    return HORDE_OK;
}

static bool is_compressible_side(uint32_t side) {
    return side >= HORDE_BLOCK_SIDE && (side & (side - 1)) == 0;
}

static horde_status check_images(const horde_contents *contents, horde_error *error) {
    if (contents->image_format_count && contents->image_format_count != contents->image_count) {
        return HORDE_DAMAGED(error, "its images and their formats differ in number");
    }
    uint64_t bytes_used = 0;
    for (unsigned i = 0; i < contents->image_count; i++) {
        const horde_file_image *image = &contents->images[i];
        uint32_t format = horde_format_of_image(contents, i);
        if (format > HORDE_IMAGE_BC5) {
            return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                              "the file needs a newer Horde than " HORDE_VERSION ", for the format (%u) of image %u",
                              (unsigned)format, i);
        }
        if (image->width - 1 >= LARGEST_IMAGE_SIDE || image->height - 1 >= LARGEST_IMAGE_SIDE ||
            (format != HORDE_IMAGE_RGBA &&
             !(is_compressible_side(image->width) && is_compressible_side(image->height)))) {
            return HORDE_DAMAGED(error, "image %u has an impossible size", i);
        }
        uint64_t bytes = horde_stored_image_bytes(format, image->width, image->height);
        bytes_used += bytes;
        if (!is_range(image->offset, bytes, contents->pixel_bytes) || bytes_used > contents->pixel_bytes) {
            return HORDE_DAMAGED(error, "image %u names pixels that are not there", i);
        }
    }
    return HORDE_OK;
}

static horde_status check_names(const horde_contents *contents, horde_error *error) {
    for (unsigned i = 0; i < contents->name_count; i++) {
        const horde_file_name *name = &contents->names[i];
        if (!is_name(contents, name->name) || name->kind < (i ? name[-1].kind : HORDE_NAME_PIECE)) {
            return HORDE_DAMAGED(error, "name %u is impossible or out of order", i);
        }
    }
    return HORDE_OK;
}

static horde_status check_looks(const horde_contents *contents, horde_error *error) {
    uint32_t starts[HORDE_NAME_KINDS + 1];
    horde_count_names(contents, starts);
    uint32_t pieces = starts[HORDE_NAME_PIECE + 1] - starts[HORDE_NAME_PIECE];
    uint32_t variants = starts[HORDE_NAME_VARIANT + 1] - starts[HORDE_NAME_VARIANT];
    if (pieces > HORDE_MAX_PIECES || variants >= HORDE_MAX_VARIANTS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file has more than %d pieces or %d variants", HORDE_MAX_PIECES,
                          HORDE_MAX_VARIANTS);
    }
    if (variants && (uint64_t)contents->part_count * (variants + 1) > MOST_PART_VARIANTS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file's %lu parts times its %u variants are more than %d",
                          (unsigned long)contents->part_count, (unsigned)variants + 1, MOST_PART_VARIANTS);
    }
    bool valid = contents->part_piece_count == (pieces ? contents->part_count : 0) &&
                 (!contents->dyeing_count || contents->dyeing_count == contents->material_count) &&
                 is_product(contents->variant_material_count, variants, contents->material_count);
    for (size_t i = 0; valid && i < contents->part_piece_count; i++) {
        valid = contents->part_pieces[i] < pieces || contents->part_pieces[i] == HORDE_NONE;
    }
    for (size_t i = 0; valid && i < contents->dyeing_count; i++) {
        valid = contents->dyeings[i].slot <= HORDE_DYE_SLOTS && is_texture(contents, &contents->dyeings[i].mask);
    }
    /* What a triangle covers does not depend on the variant, except by a masked material's alpha. */
    for (size_t i = 0; valid && i < contents->variant_material_count; i++) {
        uint32_t other = contents->variant_materials[i], own = contents->materials[i % contents->material_count].flags;
        valid = other < contents->material_count &&
                !((contents->materials[other].flags ^ own) & (HORDE_MATERIAL_DOUBLE_SIDED | HORDE_MATERIAL_MASKED));
    }
    return valid ? HORDE_OK : HORDE_DAMAGED(error, "its pieces, dyes or variants do not fit its parts and materials");
}

static horde_status check_masks(const horde_contents *contents, horde_error *error) {
    uint32_t starts[HORDE_NAME_KINDS + 1];
    horde_count_names(contents, starts);
    if (contents->mask_count > HORDE_MAX_MASKS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file has more than %d masks", HORDE_MAX_MASKS);
    }
    bool valid = contents->mask_count == starts[HORDE_NAME_MASK + 1] - starts[HORDE_NAME_MASK] &&
                 is_product(contents->mask_frame_count, contents->mask_count, contents->info.frame_count) &&
                 is_product(contents->mask_weight_count, contents->mask_count, horde_mask_weight_stride(contents)) &&
                 are_matrices(contents->mask_frames, contents->mask_frame_count);
    for (size_t i = 0; valid && i < contents->mask_count; i++) {
        valid = is_non_negative(contents->masks[i].radius);
    }
    return valid ? HORDE_OK : HORDE_DAMAGED(error, "its masks' names, frames or weights are missing or out of range");
}

horde_status horde_check_contents(const horde_contents *contents, horde_error *error) {
    HORDE_TRY(check_text(contents, error));
    HORDE_TRY(check_store(contents, error));
    HORDE_TRY(check_clips(contents, error));
    HORDE_TRY(check_markers_and_sockets(contents, error));
    HORDE_TRY(check_levels(contents, error));
    HORDE_TRY(check_vertices(contents, error));
    HORDE_TRY(check_materials(contents, error));
    HORDE_TRY(check_names(contents, error));
    HORDE_TRY(check_looks(contents, error));
    HORDE_TRY(check_masks(contents, error));
    return check_images(contents, error);
}
