/* An instance's pose in the world, blended as the shaders blend it. */
#include "playback/pose.h"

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

void horde_start_poser(horde_poser *poser, const horde_playback *playback, uint32_t slot, const horde_affine *matrix) {
    poser->asset = playback->tables->asset;
    poser->matrix = *matrix;
    poser->blend = horde_instance_blend(playback, slot);
    poser->pieces = horde_look_pieces(horde_slot_look(playback->tables, slot));
    poser->masked = find_masking(playback, slot, &poser->blend, &poser->masking);
}

void horde_pose_vertex(const horde_poser *poser, uint32_t vertex, float point[3]) {
    float local[3];
    horde_blend_vertex(&poser->blend, poser->asset, vertex, local, NULL);
    if (poser->masked) {
        horde_mask_vertex(&poser->masking, poser->asset, vertex, local);
    }
    for (int row = 0; row < 3; row++) {
        point[row] = horde_dot(poser->matrix.rows[row], local) + poser->matrix.rows[row][3];
    }
}

void horde_start_triangles(horde_triangles *walk, const horde_poser *poser) {
    walk->poser = poser;
    walk->number = HORDE_NONE;
    walk->next_part = 0;
    walk->indices = walk->end = NULL;
    memset(walk->cached, 0xFF, sizeof walk->cached);
}

bool horde_next_triangle(horde_triangles *walk) {
    const horde_asset_info *info = &walk->poser->asset->info;
    for (; walk->indices == walk->end; walk->next_part++) {
        if (walk->next_part == info->levels->part_count) {
            return false;
        }
        const horde_part *part = &info->parts[walk->next_part];
        bool worn = horde_wears(walk->poser->pieces, horde_part_piece(info, walk->next_part));
        walk->indices = &info->indices[part->first_depth_index];
        walk->end = walk->indices + (worn ? part->index_count : 0);
        walk->number += worn ? 0 : part->index_count / 3;
    }
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = *walk->indices++, place = vertex % HORDE_CACHED_VERTICES;
        if (walk->cached[place] != vertex) {
            walk->cached[place] = vertex;
            horde_pose_vertex(walk->poser, vertex, walk->points[place]);
        }
        memcpy(walk->corners[corner], walk->points[place], sizeof walk->corners[corner]);
    }
    walk->number++;
    return true;
}

void horde_pose_triangle(const horde_poser *poser, uint32_t number, float corners[3][3]) {
    const horde_asset_info *info = &poser->asset->info;
    const horde_part *part = info->parts;
    for (; number >= part->index_count / 3; part++) {
        number -= part->index_count / 3;
    }
    for (uint32_t corner = 0; corner < 3; corner++) {
        horde_pose_vertex(poser, info->indices[part->first_depth_index + 3 * number + corner], corners[corner]);
    }
}
