/* Rays against the posed triangles: cells first, then each clip's box, and only then a pose. */
#include "index/queries.h"

enum {
    MAX_CANDIDATES = 128
};

typedef struct candidate {
    uint32_t slot;
    float entry;
} candidate;

typedef struct ray {
    const horde_query *query;
    const float *origin;
    float *posed;
    float axes[3][3]; /* of the ray's space: two across it, and then its direction */
    float from, to;   /* the segment being searched; a cell belongs to the one in which the ray enters it */
    horde_hit hit;    /* the nearest so far; nothing beyond its distance matters */
    candidate candidates[MAX_CANDIDATES];
    uint32_t candidate_count;
} ray;

/* How far along the ray it enters the box; negative if it does not within `limit`. */
static float box_entry(const horde_bounds *box, const float origin[3], const float direction[3], float limit) {
    float enter = 0, leave = limit;
    for (int axis = 0; axis < 3; axis++) {
        float low = box->min[axis] - origin[axis], high = box->max[axis] - origin[axis];
        if (direction[axis] != 0) {
            enter = horde_max(enter, horde_min(low / direction[axis], high / direction[axis]));
            leave = horde_min(leave, horde_max(low / direction[axis], high / direction[axis]));
        } else if (low > 0 || high < 0) {
            return -1;
        }
    }
    return enter <= leave ? enter : -1;
}

/* Twice the signed area that an edge makes with the ray. The triangle across the edge gets exactly the opposite, so
 * no ray slips between the two. */
static float edge_area(const float *a, const float *b) {
    return a[0] * b[1] - b[0] * a[1];
}

/* The corners are in the ray's space. */
static void hit_triangle(ray *pick, const float *a, const float *b, const float *c, horde_hit *hit) {
    float u = edge_area(b, c), v = edge_area(c, a), w = edge_area(a, b);
    if (horde_min(u, horde_min(v, w)) * horde_max(u, horde_max(v, w)) < 0 || u + v + w == 0) {
        return;
    }
    hit->distance = (u * a[2] + v * b[2] + w * c[2]) / (u + v + w);
    if (!(hit->distance >= 0 && hit->distance <= pick->hit.distance)) {
        return;
    }
    float first[3], second[3], normal[3];
    horde_subtract(b, a, first);
    horde_subtract(c, a, second);
    horde_cross(first, second, normal);
    float scale = -copysignf(1, normal[2]) / horde_length(normal);
    for (int axis = 0; axis < 3; axis++) {
        const float column[3] = {pick->axes[0][axis], pick->axes[1][axis], pick->axes[2][axis]};
        hit->normal[axis] = horde_dot(column, normal) * scale;
        hit->position[axis] = pick->origin[axis] + pick->axes[2][axis] * hit->distance;
    }
    pick->hit = *hit;
}

static void hit_pose(ray *pick, uint32_t slot) {
    const horde_playback *playback = pick->query->playback;
    const horde_asset_info *info = &playback->tables->asset->info;
    horde_affine world = horde_instance_matrix(playback, slot), to_ray;
    for (int column = 0; column < 4; column++) {
        float axis[3] = {world.rows[0][column], world.rows[1][column], world.rows[2][column]};
        if (column == 3) {
            horde_subtract(axis, pick->origin, axis);
        }
        for (int row = 0; row < 3; row++) {
            to_ray.rows[row][column] = horde_dot(pick->axes[row], axis);
        }
    }
    horde_instance_vertices(playback, slot, &to_ray, pick->posed);
    float(*posed)[3] = (float(*)[3])pick->posed;
    horde_hit hit = {.id = horde_slot_id(playback, slot)};
    uint64_t pieces = horde_look_pieces(horde_slot_look(playback->tables, slot));
    for (uint32_t index = 0; index < info->levels[0].part_count; index++) {
        const horde_part *part = &info->parts[info->levels[0].first_part + index];
        if (!horde_wears(pieces, horde_part_piece(info, index))) {
            hit.triangle += part->index_count / 3;
            continue;
        }
        const uint32_t *corners = &info->indices[part->first_depth_index];
        for (const uint32_t *end = corners + part->index_count; corners < end; corners += 3, hit.triangle++) {
            hit_triangle(pick, posed[corners[0]], posed[corners[1]], posed[corners[2]], &hit);
        }
    }
}

/* Nearest first, so that an early hit spares the rest their poses. */
static void hit_candidates(ray *pick) {
    while (pick->candidate_count) {
        candidate *nearest = pick->candidates, *last = &pick->candidates[--pick->candidate_count];
        for (candidate *each = nearest; each <= last; each++) {
            nearest = each->entry < nearest->entry ? each : nearest;
        }
        if (nearest->entry <= pick->hit.distance && horde_query_accepts(pick->query, nearest->slot)) {
            hit_pose(pick, nearest->slot);
        }
        *nearest = *last;
    }
}

/* Like box_entry, for the box of the instance's clip. */
static float clip_entry(const ray *pick, uint32_t slot) {
    const horde_playback *playback = pick->query->playback;
    const horde_asset *asset = playback->tables->asset;
    horde_affine matrix = horde_instance_matrix(playback, slot);
    bool fading = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    horde_bounds box =
        fading ? asset->info.bounds : horde_track_info(playback, playback->states.items[slot].track)->bounds;
    float reach = horde_mask_radius(playback->tables, slot);
    if (reach > 0) {
        box = (horde_bounds){{-reach, -reach, -reach}, {reach, reach, reach}};
    }
    float columns[4][3], local_origin[3], local_direction[3], *origin = columns[3];
    for (int i = 0; i < 12; i++) {
        columns[i / 3][i % 3] = matrix.rows[i % 3][i / 3];
    }
    horde_subtract(pick->origin, origin, origin);
    for (int axis = 0; axis < 3; axis++) {
        /* A row of the inverse, times the volume. An attached instance's matrix can have shear. */
        float across[3];
        horde_cross(columns[(axis + 1) % 3], columns[(axis + 2) % 3], across);
        float volume = horde_dot(across, columns[axis]);
        local_origin[axis] = horde_dot(across, origin) / volume;
        local_direction[axis] = horde_dot(across, pick->axes[2]) / volume;
        float slack = 1e-3F * asset->info.size + 1e-5F * horde_length(origin) * horde_length(across) / fabsf(volume);
        if (!(slack < HORDE_MAX_MAGNITUDE)) {
            return 0;
        }
        box.min[axis] -= slack;
        box.max[axis] += slack;
    }
    return box_entry(&box, local_origin, local_direction, pick->hit.distance);
}

static void pick_instance(ray *pick, uint32_t slot) {
    const horde_tables *tables = pick->query->grid->tables;
    const horde_record *record = &tables->records.items[slot];
    float origin[3], across[3];
    horde_record_position(tables, record, origin);
    horde_subtract(pick->origin, origin, origin);
    horde_cross(origin, pick->axes[2], across);
    if (horde_length(across) > 1.001F * horde_record_radius(tables, record)) {
        return;
    }
    float entry = clip_entry(pick, slot);
    if (entry >= 0) {
        pick->candidates[pick->candidate_count++] = (candidate){slot, entry};
    }
    if (pick->candidate_count == MAX_CANDIDATES) {
        hit_candidates(pick);
    }
}

static void pick_cell(void *context, const horde_cell *cell) {
    ray *pick = context;
    const horde_grid *grid = pick->query->grid;
    horde_bounds bounds = horde_cell_bounds(grid, cell, cell->radius);
    float entry = box_entry(&bounds, pick->origin, pick->axes[2], pick->hit.distance);
    if (entry < pick->from || entry >= pick->to) {
        return;
    }
    horde_cell_prefetch(grid, cell);
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            pick_instance(pick, grid->blocks.items[chain.block].slots[lane]);
        }
    }
}

static void pick_segment(ray *pick) {
    horde_bounds box;
    for (int axis = 0; axis < 3; axis++) {
        float step = pick->axes[2][axis];
        float near_end = pick->origin[axis] + step * pick->from;
        float far_end = pick->origin[axis] + (step != 0 ? step * horde_min(pick->to, pick->hit.distance) : 0);
        box.min[axis] = horde_min(near_end, far_end);
        box.max[axis] = horde_max(near_end, far_end);
    }
    horde_grid_visit(pick->query->grid, &box, pick->query->grid->radius, pick_cell, pick);
    hit_candidates(pick);
}

static void normalise(const float vector[3], float unit[3]) {
    float length = horde_length(vector);
    for (int axis = 0; axis < 3; axis++) {
        unit[axis] = vector[axis] / length;
    }
}

static void set_axes(ray *pick, const float direction[3]) {
    normalise(direction, pick->axes[2]);
    const float *along = pick->axes[2];
    normalise(fabsf(along[1]) < 0.7F ? (const float[]){along[2], 0, -along[0]}
                                     : (const float[]){0, along[2], -along[1]},
              pick->axes[0]);
    horde_cross(along, pick->axes[0], pick->axes[1]);
}

horde_hit horde_cast_ray(const horde_query *query, const float direction[3], float *posed) {
    ray pick = {.query = query,
                .origin = query->point,
                .posed = posed,
                .to = query->grid->cell_size,
                .hit.distance = query->distance};
    set_axes(&pick, direction);
    while (pick.from <= pick.hit.distance && pick.from < INFINITY) {
        pick_segment(&pick);
        pick.from = pick.to;
        pick.to = horde_next_reach(query->grid, pick.to);
    }
    return pick.hit.id ? pick.hit : (horde_hit){0};
}
