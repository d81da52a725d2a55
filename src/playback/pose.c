/* An instance's pose in the world, blended as the shaders blend it. */
#include "asset/masks.h"
#include "playback/playback.h"

horde_blend horde_instance_blend(const horde_playback *playback, uint32_t slot) {
    const horde_asset *asset = playback->tables->asset;
    const horde_fade *fade = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    float weight = horde_fade_weight(playback, slot, playback->tables->age);
    horde_blend blend = {0};
    horde_blend_add(&blend, asset, horde_track_clip(playback->states.items[slot].track),
                    horde_current_phase(playback, slot), weight);
    for (int index = 0; fade && index < 2; index++) {
        const horde_outgoing *clip = &fade->outgoing[index];
        horde_blend_add(&blend, asset, horde_track_clip(clip->track),
                        horde_outgoing_phase(clip, horde_track_clock(playback, clip->track)),
                        (1 - weight) * (index ? 1 - fade->first_weight : fade->first_weight));
    }
    return blend;
}

/* False if the instance has neither an overlay nor an aim. */
static bool find_masking(const horde_playback *playback, uint32_t slot, const horde_blend *below,
                         horde_masking *masking) {
    horde_mask_row row = horde_read_mask_row(playback->tables, slot);
    if (!horde_is_masked(&row)) {
        return false;
    }
    float weight = horde_overlay_weight(playback, &row, playback->tables->age), aim[2];
    horde_blend above = weight > 0 ? horde_instance_blend(playback, horde_row_overlay(&row)) : (horde_blend){0};
    horde_get_aim(playback, slot, aim);
    *masking = horde_make_masking(playback->tables->asset, horde_row_mask(&row), below, &above, weight, aim);
    return true;
}

horde_affine horde_instance_socket(const horde_playback *playback, uint32_t slot, uint32_t socket) {
    horde_blend blend = horde_instance_blend(playback, slot);
    horde_affine matrix = horde_blend_socket(&blend, playback->tables->asset, socket);
    horde_masking masking;
    if (find_masking(playback, slot, &blend, &masking)) {
        horde_mask_socket(&masking, playback->tables->asset, socket, &matrix);
    }
    return matrix;
}

void horde_instance_vertices(const horde_playback *playback, uint32_t slot, const horde_affine *matrix, float *points) {
    const horde_asset *asset = playback->tables->asset;
    horde_blend blend = horde_instance_blend(playback, slot);
    horde_blend_vertices(&blend, asset, points, NULL);
    horde_masking masking;
    if (find_masking(playback, slot, &blend, &masking)) {
        horde_mask_vertices(&masking, asset, points);
    }
    for (float *point = points; point < points + 3 * (size_t)asset->info.animated_vertex_count; point += 3) {
        float local[3] = {point[0], point[1], point[2]};
        for (int row = 0; row < 3; row++) {
            point[row] = horde_dot(matrix->rows[row], local) + matrix->rows[row][3];
        }
    }
}
