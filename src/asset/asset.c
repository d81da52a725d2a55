/* Opening an asset, and describing it. */
#include "asset/blocks.h"
#include "asset/reader.h"
#include "base/host.h"

#include <math.h>

static void describe_clips(horde_asset *asset) {
    const horde_contents *contents = &asset->contents;
    horde_bounds *all = &asset->info.bounds;
    *all = contents->clips[0].bounds;
    for (size_t i = 0; i < contents->clip_count; i++) {
        const horde_file_clip *stored = &contents->clips[i];
        asset->clips[i] = (horde_clip){
            .name = contents->text + stored->name,
            .start = stored->start,
            .duration = stored->duration,
            .loop = stored->flags & HORDE_CLIP_LOOP,
            .frame_count = stored->frame_count,
            .error = stored->error,
            .bounds = stored->bounds,
            .radius = stored->radius,
        };
        for (int axis = 0; axis < 3; axis++) {
            asset->clips[i].ground_velocity[axis] = stored->ground_velocity[axis];
            all->min[axis] = fminf(all->min[axis], stored->bounds.min[axis]);
            all->max[axis] = fmaxf(all->max[axis], stored->bounds.max[axis]);
        }
    }
}

static void decode_image(void *context, uint32_t index) {
    const horde_asset *asset = context;
    const horde_contents *contents = &asset->contents;
    const horde_image *image = &asset->images[index];
    uint32_t format = horde_format_of_image(contents, index);
    if (format != HORDE_IMAGE_RGBA) {
        uint8_t *decoded = asset->decoded.bytes;
        horde_decode_blocks(format, contents->pixels + contents->images[index].offset, image->width, image->height,
                            decoded + (image->pixels - decoded));
    }
}

static uint64_t decoded_bytes(const horde_contents *contents, size_t index) {
    const horde_file_image *image = &contents->images[index];
    return horde_format_of_image(contents, index) == HORDE_IMAGE_RGBA ? 0 : (uint64_t)image->width * image->height * 4;
}

/* horde_image.pixels is a plain pointer that any thread may read, so decoding cannot wait until it is needed. */
static horde_status describe_images(horde_asset *asset, horde_error *error) {
    const horde_contents *contents = &asset->contents;
    uint64_t size = 0;
    for (size_t i = 0; i < contents->image_count; i++) {
        size += decoded_bytes(contents, i);
    }
    uint8_t *next = size && (size_t)size == size ? horde_reallocate(&asset->host, NULL, 0, (size_t)size) : NULL;
    if (size && !next) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    asset->decoded = (horde_owned_bytes){next, (size_t)size};
    for (size_t i = 0; i < contents->image_count; i++) {
        const horde_file_image *stored = &contents->images[i];
        asset->images[i] = (horde_image){stored->width, stored->height, contents->pixels + stored->offset};
        if (decoded_bytes(contents, i)) {
            asset->images[i].pixels = next;
            next += decoded_bytes(contents, i);
        }
    }
    horde_parallel_for(&asset->host, size ? (uint32_t)contents->image_count : 0, decode_image, asset);
    return HORDE_OK;
}

static horde_status describe(horde_asset *asset, horde_error *error) {
    const horde_contents *contents = &asset->contents;
    asset->clips = horde_allocate(&asset->host, contents->clip_count, sizeof *asset->clips);
    asset->markers = horde_allocate(&asset->host, contents->marker_count, sizeof *asset->markers);
    asset->images = horde_allocate(&asset->host, contents->image_count, sizeof *asset->images);
    asset->socket_bounds =
        horde_allocate(&asset->host, horde_socket_bounds_count(contents), sizeof *asset->socket_bounds);
    if (!asset->clips || !asset->markers || !asset->images || !asset->socket_bounds) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_count_names(contents, asset->name_starts);
    const uint32_t *starts = asset->name_starts;
    asset->info = (horde_asset_info){
        .store = (horde_store)contents->info.store,
        .size = horde_longest_side(&contents->info.rest_bounds),
        .rest_bounds = contents->info.rest_bounds,
        .animation_bytes = (uint64_t)contents->frame_bytes + contents->skin_bytes +
                           (uint64_t)contents->mask_frame_count * sizeof(horde_affine) +
                           (uint64_t)contents->mask_weight_count * sizeof(horde_mask_weight) +
                           (uint64_t)asset->timeline_count * sizeof *asset->timeline,
        .animated_vertex_count = contents->info.animated_vertex_count,
        .frame_count = contents->info.frame_count,
        .joint_count = contents->info.joint_count,
        .clip_count = (uint32_t)contents->clip_count,
        .marker_count = (uint32_t)contents->marker_count,
        .socket_count = (uint32_t)contents->socket_count,
        .level_count = (uint32_t)contents->level_count,
        .part_count = (uint32_t)contents->part_count,
        .vertex_count = (uint32_t)contents->vertex_count,
        .index_count = (uint32_t)contents->index_count,
        .material_count = (uint32_t)contents->material_count,
        .image_count = (uint32_t)contents->image_count,
        .levels = contents->levels,
        .parts = contents->parts,
        .vertices = contents->vertices,
        .indices = contents->indices,
        .materials = contents->materials,
        .images = asset->images,
        .piece_count = starts[HORDE_NAME_PIECE + 1] - starts[HORDE_NAME_PIECE],
        .variant_count = 1 + starts[HORDE_NAME_VARIANT + 1] - starts[HORDE_NAME_VARIANT],
        .mask_count = 1 + starts[HORDE_NAME_MASK + 1] - starts[HORDE_NAME_MASK],
        .part_pieces = contents->part_piece_count ? contents->part_pieces : NULL,
        .dyeings = contents->dyeing_count ? contents->dyeings : NULL,
        .variant_materials = contents->variant_material_count ? contents->variant_materials : NULL,
    };
    describe_clips(asset);
    horde_bound_sockets(contents, asset->socket_bounds);
    for (size_t i = 0; i < contents->marker_count; i++) {
        const horde_file_marker *stored = &contents->markers[i];
        asset->markers[i] = (horde_marker){contents->text + stored->name, stored->clip, stored->time};
    }
    return describe_images(asset, error);
}

static horde_status read_in_place(horde_asset *asset, const void *bytes, size_t size, horde_error *error) {
    HORDE_TRY_IN_ZONE(asset_read_sections, horde_read_sections(bytes, size, &asset->contents, error));
    asset->checksum = ((const horde_file_header *)bytes)->checksum;
    HORDE_TRY_IN_ZONE(asset_check, horde_check_contents(&asset->contents, error));
    HORDE_TRY_IN_ZONE(asset_build_timeline, horde_build_timeline(asset, error));
    return describe(asset, error);
}

static horde_status create(const horde_asset_desc *desc, horde_asset **asset, horde_error *error) {
    horde_host host = {0};
    if (desc) {
        HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_asset_desc", error));
        host = desc->host;
    }
    *asset = horde_allocate(&host, 1, sizeof **asset);
    if (!*asset) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    (*asset)->host = host;
    return HORDE_OK;
}

static horde_status load(const char *path, const horde_asset_desc *desc, horde_asset **asset, horde_error *error) {
    HORDE_TRY(create(desc, asset, error));
    HORDE_TRY_IN_ZONE(asset_read_file,
                      horde_read_file(&(*asset)->host, path, horde_read_header, &(*asset)->owned, error));
    return read_in_place(*asset, (*asset)->owned.bytes, (*asset)->owned.size, error);
}

horde_asset *horde_asset_load(const char *path, const horde_asset_desc *desc, horde_error *error) {
    if (!path) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no path to load");
        return NULL;
    }
    horde_asset *asset = NULL;
    horde_error cause;
    if (load(path, desc, &asset, &cause) == HORDE_OK) {
        return asset;
    }
    horde_set_file_error(error, path, &cause);
    horde_asset_destroy(asset);
    return NULL;
}

static horde_status open_bytes(const void *bytes, size_t size, const horde_asset_desc *desc, horde_asset **asset,
                               horde_error *error) {
    if (!bytes) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there are no bytes to open");
    }
    horde_file_header header;
    HORDE_TRY(horde_read_header(bytes, size, &header, error));
    HORDE_TRY(create(desc, asset, error));
    HORDE_TRY(horde_take_bytes(desc, &bytes, size, &(*asset)->owned, error));
    return read_in_place(*asset, bytes, size, error);
}

horde_asset *horde_asset_open(const void *bytes, size_t size, const horde_asset_desc *desc, horde_error *error) {
    horde_asset *asset = NULL;
    if (open_bytes(bytes, size, desc, &asset, error) != HORDE_OK) {
        horde_asset_destroy(asset);
        return NULL;
    }
    return asset;
}

void horde_asset_destroy(horde_asset *asset) {
    if (!asset) {
        return;
    }
    horde_host host = asset->host;
    horde_free(&host, asset->clips, asset->contents.clip_count, sizeof *asset->clips);
    horde_free(&host, asset->markers, asset->contents.marker_count, sizeof *asset->markers);
    horde_free(&host, asset->images, asset->contents.image_count, sizeof *asset->images);
    horde_free(&host, asset->decoded.bytes, asset->decoded.size, 1);
    horde_free(&host, asset->socket_bounds, horde_socket_bounds_count(&asset->contents), sizeof *asset->socket_bounds);
    horde_free(&host, asset->timeline_roots, asset->contents.clip_count, sizeof *asset->timeline_roots);
    horde_free(&host, asset->timeline, asset->timeline_count, sizeof *asset->timeline);
    horde_free(&host, asset->owned.bytes, asset->owned.size, 1);
    horde_free(&host, asset, 1, sizeof *asset);
}

const horde_asset_info *horde_asset_get_info(const horde_asset *asset) {
    return &asset->info;
}

const horde_clip *horde_asset_get_clip(const horde_asset *asset, uint32_t clip) {
    return clip < asset->info.clip_count ? &asset->clips[clip] : NULL;
}

const horde_marker *horde_asset_get_marker(const horde_asset *asset, uint32_t marker) {
    return marker < asset->info.marker_count ? &asset->markers[marker] : NULL;
}
