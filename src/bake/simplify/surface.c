#include "bake/simplify/surface.h"

void horde_surface_add_face(horde_surface *surface, uint32_t face, const uint32_t *corners) {
    HORDE_ASSERT(!horde_surface_is_live(surface, face));
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t corner = 3 * face + i, point = corners[i];
        surface->faces.corners[corner] = point;
        uint32_t next = surface->next_corner[corner] = surface->first_corner[point];
        if (next != HORDE_NONE) {
            surface->previous_corner[next] = corner;
        }
        surface->previous_corner[corner] = HORDE_NONE;
        surface->first_corner[point] = corner;
        surface->valences[point]++;
    }
    surface->live_count++;
}

void horde_surface_remove_face(horde_surface *surface, uint32_t face) {
    HORDE_ASSERT(horde_surface_is_live(surface, face));
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        uint32_t point = surface->faces.corners[corner];
        uint32_t previous = surface->previous_corner[corner], next = surface->next_corner[corner];
        *(previous == HORDE_NONE ? &surface->first_corner[point] : &surface->next_corner[previous]) = next;
        if (next != HORDE_NONE) {
            surface->previous_corner[next] = previous;
        }
        surface->valences[point]--;
        surface->faces.corners[corner] = HORDE_NONE;
    }
    surface->first_sample[face] = HORDE_NONE;
    surface->live_count--;
}

bool horde_surface_covers(const horde_surface *surface, const uint32_t *corners) {
    uint32_t start = surface->valences[corners[1]] < surface->valences[corners[0]];
    start = surface->valences[corners[2]] < surface->valences[corners[start]] ? 2 : start;
    uint32_t second = corners[(start + 1) % 3], third = corners[(start + 2) % 3];
    for (uint32_t at = surface->first_corner[corners[start]]; at != HORDE_NONE; at = surface->next_corner[at]) {
        const uint32_t *face = &surface->faces.corners[at - at % 3];
        uint32_t next = face[(at + 1) % 3], previous = face[(at + 2) % 3];
        if ((next == second && previous == third) ||
            (next == third && previous == second && horde_source_double_sided(surface->source, at / 3))) {
            return true;
        }
    }
    return false;
}

bool horde_surface_create(horde_surface *surface, const horde_source *source, const horde_neighbors *neighbors,
                          horde_scratch *scratch) {
    size_t count = source->shape.count;
    *surface = (horde_surface){.source = source, .faces = source->shape};
    HORDE_ALLOC(scratch, surface->faces.corners, 3 * count);
    HORDE_ALLOC(scratch, surface->next_corner, 3 * count);
    HORDE_ALLOC(scratch, surface->previous_corner, 3 * count);
    HORDE_ALLOC(scratch, surface->first_sample, count);
    HORDE_ALLOC(scratch, surface->first_corner, source->point_count);
    HORDE_ALLOC(scratch, surface->valences, source->point_count);
    if (!horde_layers_create(&surface->layers, source, neighbors, scratch)) {
        return false;
    }
    horde_spots_find(&surface->spots, source);
    const bool *covered = surface->layers.covered;
    horde_fill_with_none(surface->faces.corners, 3 * count);
    horde_fill_with_none(surface->first_sample, count);
    horde_fill_with_none(surface->first_corner, source->point_count);
    for (uint32_t face = 0; face < count; face++) {
        const uint32_t *corners = &source->shape.corners[3 * face];
        bool degenerate = corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
        bool buried = !source->visible[face] && covered[corners[0]] && covered[corners[1]] && covered[corners[2]];
        if (!degenerate && !buried && !horde_surface_covers(surface, corners)) {
            horde_surface_add_face(surface, face, corners);
        }
    }
    return horde_samples_create(surface, scratch);
}

bool horde_surface_snapshot(const horde_surface *surface, horde_shape *shape, horde_scratch *scratch) {
    HORDE_ALLOC(scratch, shape->corners, 3 * (size_t)surface->live_count);
    HORDE_ALLOC(scratch, shape->origins, surface->live_count);
    if (scratch->failed) {
        return false;
    }
    shape->count = 0;
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            memcpy(&shape->corners[3 * shape->count], &surface->faces.corners[3 * face], 3 * sizeof *shape->corners);
            shape->origins[shape->count++] = face;
        }
    }
    return true;
}

const char *horde_surface_validate(const horde_surface *surface) {
    uint32_t corners = 0, faces = 0, listed = 0, attached = 0;
    for (uint32_t point = 0; point < surface->source->point_count; point++) {
        uint32_t previous = HORDE_NONE, valence = 0;
        for (uint32_t at = surface->first_corner[point]; at != HORDE_NONE; at = surface->next_corner[at], valence++) {
            HORDE_INVARIANT(surface->faces.corners[at] == point && surface->previous_corner[at] == previous);
            HORDE_INVARIANT(surface->faces.corners[at - at % 3 + (at + 1) % 3] != point);
            previous = at;
        }
        HORDE_INVARIANT(valence == surface->valences[point]);
        corners += valence;
    }
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        faces += horde_surface_is_live(surface, face);
        for (uint32_t at = surface->first_sample[face]; at != HORDE_NONE; at = surface->samples[at].next) {
            HORDE_INVARIANT(horde_surface_is_live(surface, face) && surface->samples[at].face == face);
            HORDE_INVARIANT(listed++ < surface->sample_count);
        }
    }
    for (uint32_t sample = 0; sample < surface->sample_count; sample++) {
        attached += surface->samples[sample].face != HORDE_NONE;
    }
    HORDE_INVARIANT(faces == surface->live_count && corners == 3 * faces && listed == attached);
    return NULL;
}
