#include "bake/simplify/picture.h"

#include <cglm/vec3.h>

/* A pixel that only one picture covers counts as this much contrast. It is below 1 because a window may hold both
 * edges of a limb, whose distance is measured anyway. */
#define COVERAGE_CONTRAST 0.5f
/* A spot or a stripe that is lost is easier to notice than an outline that moves by its width. */
#define COLOR_WEIGHT 1.5f
#define PIXEL_NOISE 1.0f /* the width, in pixels, that is put down to point sampling */

enum {
    WINDOWS_ACROSS = 6 /* a view, at the least */
};

typedef struct painter {
    const horde_source *source;
    const horde_mesh *mesh;
    horde_raster raster;
} painter;

static const horde_material *material_of(const painter *self, uint32_t face) {
    static const horde_material plain[2] = {
        {.base_color = {1, 1, 1, 1}, .base_texture.image = HORDE_NONE},
        {.base_color = {1, 1, 1, 1}, .base_texture.image = HORDE_NONE, .flags = HORDE_MATERIAL_DOUBLE_SIDED}};
    const horde_levels_input *input = self->source->input;
    uint32_t index = self->mesh->materials[face];
    return index < input->material_count ? &input->materials[index] : &plain[index - input->material_count];
}

/* Returns whether the back of the face shows. */
static bool color_at(const painter *self, uint32_t face, uint32_t x, uint32_t y, float *color) {
    const uint32_t *indices = &self->mesh->indices[3 * face];
    const horde_vertex *vertices = self->mesh->vertices;
    const horde_vertex *corners[3] = {&vertices[indices[0]], &vertices[indices[1]], &vertices[indices[2]]};
    horde_edges edges = horde_raster_edges(&self->raster, face);
    horde_vertices_color(self->source, material_of(self, face), corners,
                         (float)horde_edge_at(&edges, 1, x, y) / (float)edges.area,
                         (float)horde_edge_at(&edges, 2, x, y) / (float)edges.area, color);
    return edges.area < 0;
}

static bool is_opaque(void *context, uint32_t face, uint32_t x, uint32_t y) {
    float color[4];
    color_at(context, face, x, y, color);
    return color[3] >= material_of(context, face)->alpha_cutoff;
}

static bool create_painter(painter *self, const horde_shape *shape, horde_scratch *scratch) {
    if (!horde_source_raster(self->source, shape, &self->raster, scratch)) {
        return false;
    }
    for (uint32_t face = 0; face < shape->count; face++) {
        self->raster.triangles[face].flags = material_of(self, face)->flags;
    }
    self->raster.alpha_test = is_opaque;
    self->raster.context = self;
    return true;
}

/* `comparison` may be NULL. */
static void paint(painter *self, uint32_t view, float (*picture)[4], horde_comparison *comparison) {
    horde_source_draw(self->source, &self->raster, view);
    for (uint32_t y = 0, i = 0; y < self->raster.height; y++) {
        for (uint32_t x = 0; x < self->raster.width; x++, i++) {
            uint32_t face = self->raster.pixels[i].triangle;
            picture[i][3] = 0;
            if (face == HORDE_NONE) {
                continue;
            }
            bool behind = color_at(self, face, x, y, picture[i]);
            for (int channel = 0; channel < 3; channel++) {
                picture[i][channel] = sqrtf(horde_max(picture[i][channel], 0));
            }
            picture[i][3] = 1;
            if (comparison) {
                comparison->seen[face] = true;
                comparison->seen_from_behind[face] |= behind;
            }
        }
    }
}

bool horde_source_paint(horde_source *source, horde_scratch *scratch) {
    size_t area = (size_t)source->resolution * source->resolution;
    painter self = {source, source->input->mesh, {0}};
    if (!HORDE_ALLOC(scratch, source->pictures, HORDE_VIEWS * area) ||
        !create_painter(&self, &source->shape, scratch)) {
        return false;
    }
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        paint(&self, view, &source->pictures[view * area], NULL);
    }
    return true;
}

/* Leaves a vector that is as long as the contrast between the two. */
static void subtract(float *pixel, const float *wanted) {
    bool both = pixel[3] > 0 && wanted[3] > 0;
    float scale = both ? horde_contrast(pixel, wanted) : 0;
    glm_vec3_sub(pixel, (float *)wanted, pixel);
    glm_vec3_scale(pixel, scale > 0 ? scale / glm_vec3_norm(pixel) : 0, pixel);
    pixel[3] = (pixel[3] - wanted[3]) * COVERAGE_CONTRAST;
}

/* A window's summed difference, over its side, is the width of a stripe of full contrast that would explain it. The
 * sums keep their signs, so detail that is only shuffled cancels out. Windows double in size, and overlap by half.
 * Returns the largest width, in pixels. */
static float widest_difference(float (*sums)[4], uint32_t resolution) {
    float widest = 0;
    for (uint32_t side = 2, size = resolution; side * WINDOWS_ACROSS <= resolution; side *= 2, size /= 2) {
        float largest = 0;
        for (uint32_t y = 0; y + 1 < size; y++) {
            for (uint32_t x = 0; x + 1 < size; x++) {
                uint32_t at = y * size + x;
                float sum[4];
                for (int i = 0; i < 4; i++) {
                    sum[i] = sums[at][i] + sums[at + 1][i] + sums[at + size][i] + sums[at + size + 1][i];
                }
                largest = horde_max(largest, horde_dot(sum, sum) + sum[3] * sum[3]);
                if (x % 2 == 0 && y % 2 == 0) { /* this place has been read for the last time */
                    memcpy(sums[y / 2 * (size / 2) + x / 2], sum, sizeof sum);
                }
            }
        }
        widest = horde_max(widest, sqrtf(largest) / (float)side);
    }
    return widest;
}

bool horde_compare_pictures(const horde_source *source, const horde_shape *shape, const horde_mesh *mesh,
                            horde_comparison *comparison, horde_scratch *scratch) {
    size_t area = (size_t)source->resolution * source->resolution;
    painter self = {source, mesh, {0}};
    float(*picture)[4];
    comparison->error = 0;
    HORDE_ALLOC(scratch, comparison->seen, shape->count);
    HORDE_ALLOC(scratch, comparison->seen_from_behind, shape->count);
    if (!HORDE_ALLOC(scratch, picture, area) || !create_painter(&self, shape, scratch)) {
        return false;
    }
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        paint(&self, view, picture, comparison);
        for (size_t i = 0; i < area; i++) {
            subtract(picture[i], source->pictures[view * area + i]);
        }
        float pixels = widest_difference(picture, source->resolution) - PIXEL_NOISE;
        comparison->error = horde_max(comparison->error, COLOR_WEIGHT * pixels * source->pixel_sizes[view]);
    }
    return true;
}
