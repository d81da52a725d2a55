/* Divides the full mesh into regions of one look, such as an eye, a belt or a decal. A region ends where the material
 * or the UVs break and the colour changes too. Within it, texture mapping keeps the detail. */
#include "bake/simplify/sets.h"
#include "bake/simplify/source.h"

#include <cglm/vec3.h>

#define SAME_COLOR 0.05f   /* contrast across a seam that does not end a region */
#define WIDTH_SCALE 1.0f   /* from area over diagonal to about the width of a spot or a stripe */
#define LARGEST_SPOT 0.07f /* the square root of its exposure */
#define SPOT_EMPHASIS 2.0f /* added at full contrast */
#define WIDEST 0.15f       /* of the size: no colour is worth a greater distance */

typedef struct extent {
    vec3 low, high;
    float area; /* of its visible triangles */
    float exposure;
    float outline, outline_contrast; /* how many pixels border on another region, and their summed contrast */
    bool cut_out;
} extent;

static bool is_hole(const horde_material *material, const float *color) {
    return (material->flags & HORDE_MATERIAL_MASKED) && color[3] < material->alpha_cutoff;
}

static void sample_colors(horde_source *source) {
    static const float places[4][2] = {{0.15f, 0.15f}, {0.7f, 0.15f}, {0.15f, 0.7f}, {0.33f, 0.33f}};
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        const horde_material *material = horde_source_material(source, triangle);
        horde_appearance *own = &source->appearances[triangle];
        uint32_t corners[3] = {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
        for (int i = 0; i < 4; i++) {
            float color[4];
            horde_source_color(source, material, corners, places[i][0], places[i][1], color);
            for (int channel = 0; channel < 3; channel++) {
                own->color[channel] += sqrtf(horde_max(color[channel] + material->emissive[channel], 0)) / 4;
            }
            own->cut_out |= is_hole(material, color);
        }
    }
    for (uint32_t i = 0; i < HORDE_VIEWS * source->resolution * source->resolution; i++) {
        uint32_t triangle = source->pixels[i].triangle;
        if (triangle != HORDE_NONE) {
            source->appearances[triangle].cut_out |=
                is_hole(horde_source_material(source, triangle), source->colors[i]);
        }
    }
}

static void join_triangles(const horde_source *source, uint32_t *parents) {
    const uint32_t *materials = source->input->mesh->materials;
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        uint32_t triangle = corner / 3, tried = 0;
        horde_sets_join(parents, source->wedges[corner] / 3, triangle);
        for (uint32_t at = source->next_corner[corner]; at != HORDE_NONE && tried++ < HORDE_MAX_AT_POINT;
             at = source->next_corner[at]) {
            const horde_appearance *a = &source->appearances[triangle], *b = &source->appearances[at / 3];
            if (materials[triangle] == materials[at / 3] && a->cut_out == b->cut_out &&
                horde_contrast(a->color, b->color) < SAME_COLOR) {
                horde_sets_join(parents, at / 3, triangle);
            }
        }
    }
}

static void add_to_extent(const horde_source *source, uint32_t triangle, extent *region) {
    region->cut_out |= source->appearances[triangle].cut_out;
    region->exposure += source->exposures[triangle];
    if (!source->visible[triangle]) {
        return;
    }
    const uint32_t *corners = &source->shape.corners[3 * triangle];
    for (int i = 0; i < 3; i++) {
        vec3 position;
        horde_first_pose(&source->posed[0][corners[i]], position);
        bool first = region->area == 0 && i == 0;
        glm_vec3_minv(first ? position : region->low, position, region->low);
        glm_vec3_maxv(first ? position : region->high, position, region->high);
    }
    vec3 normal;
    horde_source_face_normal(source, corners, normal);
    region->area += glm_vec3_norm(normal) / 2 + HORDE_TINY;
}

static void measure_outlines(const horde_source *source, extent *extents) {
    /* A view's margin is empty, so pairs that straddle two rows or views add nothing. */
    for (uint32_t i = source->resolution; i < HORDE_VIEWS * source->resolution * source->resolution; i++) {
        for (int axis = 0; axis < 2 && source->pixels[i].triangle != HORDE_NONE; axis++) {
            uint32_t other = source->pixels[i - (axis ? source->resolution : 1)].triangle;
            const horde_appearance *pair[2] = {&source->appearances[source->pixels[i].triangle],
                                               other == HORDE_NONE ? NULL : &source->appearances[other]};
            for (int side = 0; side < 2 && pair[1] && pair[0]->region != pair[1]->region; side++) {
                extents[pair[side]->region].outline++;
                extents[pair[side]->region].outline_contrast += horde_contrast(pair[0]->color, pair[1]->color);
            }
        }
    }
}

static float emphasis_of(const extent *region) {
    float contrast = region->outline_contrast / (region->outline + 1);
    bool is_spot = region->exposure < LARGEST_SPOT * LARGEST_SPOT && contrast > HORDE_SPOT_CONTRAST;
    return is_spot ? 1 + SPOT_EMPHASIS * (contrast - HORDE_SPOT_CONTRAST) / (1 - HORDE_SPOT_CONTRAST) : 1;
}

bool horde_source_find_regions(horde_source *source, horde_scratch *scratch) {
    extent *extents;
    uint32_t *parents = horde_sets_create(source->shape.count, scratch);
    HORDE_ALLOC(scratch, extents, source->shape.count);
    HORDE_ALLOC(scratch, source->appearances, source->shape.count);
    if (scratch->failed) {
        return false;
    }
    sample_colors(source);
    join_triangles(source, parents);
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        source->appearances[triangle].region = horde_sets_find(parents, triangle);
        add_to_extent(source, triangle, &extents[source->appearances[triangle].region]);
    }
    measure_outlines(source, extents);
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        horde_appearance *own = &source->appearances[triangle];
        extent *region = &extents[own->region];
        uint32_t material = source->input->mesh->materials[triangle];
        float diagonal = glm_vec3_distance(region->low, region->high) + HORDE_TINY;
        own->width = horde_min(WIDTH_SCALE * region->area / diagonal, WIDEST);
        own->exposure = region->exposure;
        own->emphasis = emphasis_of(region);
        own->cut_out = region->cut_out;
        own->kind = own->cut_out || horde_source_varies(source, material) ? 2 * material + own->cut_out : HORDE_NONE;
    }
    return true;
}
