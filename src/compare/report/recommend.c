#include "compare/report/report.h"

#include "bake/values.h"

#define GOOD_PSNR 28.0
/* A few characters in a wide picture score well however they look, so sprites must also come this close to meshes. */
#define SPRITE_PSNR_MARGIN 3.0

/* The row at the larger count, or at equal counts the faster. `best` may be NULL. */
static const horde_row *better(const horde_row *row, const horde_row *best) {
    if (best && row->count == best->count) {
        return row->measurement.frame_ms < best->measurement.frame_ms ? row : best;
    }
    return !best || row->count > best->count ? row : best;
}

horde_recommendation horde_recommend(const horde_comparison *comparison) {
    const horde_row *fastest = NULL;
    const horde_row *good_mesh = NULL;
    const horde_row *store = NULL; /* of the two rows that differ only in --store */
    for (const horde_row *row = comparison->rows; row < comparison->rows + comparison->row_count; row++) {
        if (!horde_row_ran(row) || row->method->is_static) {
            continue;
        }
        fastest = better(row, fastest);
        if (row->method != &horde_sprites_method && (row->psnr < 0 || row->psnr >= GOOD_PSNR)) {
            good_mesh = better(row, good_mesh);
        }
        if (row->method == &horde_baked_method || row->method == &horde_bones_method) {
            store = better(row, store);
        }
    }
    if (!fastest) {
        return (horde_recommendation){
            .text = "No animated method ran. Try other methods, fewer characters, or higher limits."};
    }
    bool use_mesh = good_mesh && good_mesh->count == fastest->count &&
                    (fastest->psnr < GOOD_PSNR || fastest->psnr < good_mesh->psnr - SPRITE_PSNR_MARGIN);
    horde_recommendation result = {.best = use_mesh ? good_mesh : fastest};
    const horde_measurement *cost = &result.best->measurement;
    snprintf(result.text, sizeof result.text, "For %s of this character on this device, use %s: %s ms a frame in %s.",
             horde_format_count(result.best->count).text, result.best->method->name,
             horde_format_milliseconds(cost->frame_ms).text, horde_format_bytes((double)cost->gpu_bytes).text);

    const horde_bake_desc *bake = &comparison->desc.sources->desc;
    bool even = bake->frames_per_second > 0;
    float spacing = even ? bake->frames_per_second : bake->tolerance;
    horde_store kind = !store                                 ? horde_asset_get_info(comparison->asset)->store
                       : store->method == &horde_bones_method ? HORDE_STORE_BONES
                                                              : HORDE_STORE_VERTICES;
    snprintf(result.bake_flags, sizeof result.bake_flags, "--store %s --%s %g", horde_store_name(kind),
             even ? "fps" : "tolerance", spacing > 0 ? spacing : 1);
    return result;
}
