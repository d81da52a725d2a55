#include "bake/simplify/source.h"

#include "bake/simplify/sets.h"

static bool look_alike(const horde_source *source, uint32_t first, uint32_t second) {
    const horde_vertex *a = horde_source_vertex(source, first), *b = horde_source_vertex(source, second);
    return horde_source_material(source, first / 3) == horde_source_material(source, second / 3) &&
           a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] && memcmp(a->color, b->color, sizeof a->color) == 0;
}

static void shorten_lists(uint32_t point_count, const uint32_t *first, uint32_t *next) {
    for (uint32_t point = 0; point < point_count; point++) {
        uint32_t last = first[point];
        for (int length = 1; length < HORDE_MAX_AT_POINT && next[last] != HORDE_NONE; length++) {
            last = next[last];
        }
        next[last] = HORDE_NONE;
    }
}

static bool find_wedges(horde_source *source, horde_scratch *scratch) {
    HORDE_ALLOC(scratch, source->first_corner, source->point_count);
    HORDE_ALLOC(scratch, source->next_corner, 3 * (size_t)source->shape.count);
    HORDE_ALLOC(scratch, source->wedges, 3 * (size_t)source->shape.count);
    if (scratch->failed) {
        return false;
    }
    horde_fill_with_none(source->first_corner, source->point_count);
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        uint32_t *first = &source->first_corner[source->shape.corners[corner]], alike = *first;
        for (int tried = 1; alike != HORDE_NONE && !look_alike(source, corner, alike); tried++) {
            alike = tried < HORDE_MAX_AT_POINT ? source->next_corner[alike] : HORDE_NONE;
        }
        source->wedges[corner] = alike == HORDE_NONE ? corner : source->wedges[alike];
        source->next_corner[corner] = *first;
        *first = corner;
    }
    shorten_lists(source->point_count, source->first_corner, source->next_corner);
    return true;
}

bool horde_source_weld(horde_source *source, horde_scratch *scratch) {
    const horde_levels_input *input = source->input;
    const horde_mesh *mesh = input->mesh;
    uint32_t *point_of = HORDE_ALLOC(scratch, source->point_of, input->animated_vertex_count);
    HORDE_ALLOC(scratch, source->first_vertex, input->animated_vertex_count);
    HORDE_ALLOC(scratch, source->next_vertex, input->animated_vertex_count);
    HORDE_ALLOC(scratch, source->shape.corners, 3 * (size_t)mesh->triangle_count);
    HORDE_ALLOC(scratch, source->shape.origins, mesh->triangle_count);
    if (scratch->failed) {
        return false;
    }
    horde_fill_with_none(point_of, input->animated_vertex_count);
    horde_fill_with_none(source->first_vertex, input->animated_vertex_count);
    source->shape.count = mesh->triangle_count;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t *point = &point_of[input->same_position[mesh->vertices[mesh->indices[corner]].animated]];
        if (*point == HORDE_NONE) {
            *point = source->point_count++;
        }
        source->shape.corners[corner] = *point;
        source->shape.origins[corner / 3] = corner / 3;
    }
    for (uint32_t animated = input->animated_vertex_count; animated-- > 0;) {
        uint32_t point = point_of[input->same_position[animated]];
        if (point != HORDE_NONE) {
            source->next_vertex[animated] = source->first_vertex[point];
            source->first_vertex[point] = animated;
        }
    }
    shorten_lists(source->point_count, source->first_vertex, source->next_vertex);
    return find_wedges(source, scratch);
}

static bool find_components(horde_source *source, horde_scratch *scratch) {
    uint32_t *parents = horde_sets_create(source->point_count, scratch);
    if (!parents || !HORDE_ALLOC(scratch, source->components, source->shape.count)) {
        return false;
    }
    const uint32_t *corners = source->shape.corners;
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        horde_sets_join(parents, corners[corner - corner % 3], corners[corner]);
    }
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        source->components[triangle] = horde_sets_find(parents, corners[3 * triangle]);
    }
    return true;
}

bool horde_source_survey(horde_source *source, horde_scratch *scratch) {
    for (uint32_t block = 0; block < source->block_count; block++) {
        source->trees[block] = (horde_tree){source->posed[block], source->shape, .work_limit = source->work_limit};
        if (!horde_tree_build(&source->trees[block], scratch)) {
            return false;
        }
    }
    return find_components(source, scratch) && horde_source_render_views(source, scratch) &&
           horde_source_paint(source, scratch) && horde_source_find_regions(source, scratch);
}

void horde_source_face_normal(const horde_source *source, const uint32_t *corners, float *normal) {
    const horde_vec3_lanes *posed = source->posed[0];
    float ab[3], ac[3];
    for (int axis = 0; axis < 3; axis++) {
        ab[axis] = posed[corners[1]].axes[axis][0] - posed[corners[0]].axes[axis][0];
        ac[axis] = posed[corners[2]].axes[axis][0] - posed[corners[0]].axes[axis][0];
    }
    horde_cross(ab, ac, normal);
}

uint32_t horde_source_best_normal(const horde_source *source, uint32_t point, const float *direction, float *product) {
    uint32_t best = source->first_vertex[point];
    *product = -HORDE_FAR;
    for (uint32_t vertex = best; vertex != HORDE_NONE; vertex = source->next_vertex[vertex]) {
        float candidate = horde_dot(source->normals[vertex], direction);
        if (candidate > *product) {
            *product = candidate;
            best = vertex;
        }
    }
    return best;
}
