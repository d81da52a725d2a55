/* Small pictures of the full mesh from all round: they tell what is hidden, and what colour the rest has. */
#include "bake/simplify/source.h"

#include <cglm/vec3.h>

/* The fraction of a view left empty on each side: more than a pixel, so that nothing needs clipping. */
#define MARGIN 0.025f
/* How far behind the surface, in pixels, a point still counts as seen. */
#define DEPTH_SLACK 1.0f

static uint32_t wrap_texel(float coordinate, uint32_t size, uint8_t wrap) {
    if (wrap == HORDE_WRAP_MIRROR) {
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    } else if (wrap == HORDE_WRAP_REPEAT && (coordinate < 0 || coordinate > 1)) {
        coordinate -= floorf(coordinate);
    }
    return (uint32_t)horde_min(horde_max(coordinate * (float)size, 0), (float)(size - 1));
}

void horde_source_color(const horde_source *source, const horde_material *material, const uint32_t *corners, float s,
                        float t, float *color) {
    const horde_vertex *a = horde_source_vertex(source, corners[0]), *b = horde_source_vertex(source, corners[1]);
    const horde_vertex *c = horde_source_vertex(source, corners[2]);
    for (int i = 0; i < 4; i++) {
        float mixed = (1 - s - t) * (float)a->color[i] + s * (float)b->color[i] + t * (float)c->color[i];
        color[i] = mixed * (1.0f / UINT16_MAX) * material->base_color[i];
    }
    const horde_texture *texture = &material->base_texture;
    if (texture->image == HORDE_NONE) {
        return;
    }
    const horde_rig_image *image = &source->input->images[texture->image];
    size_t x = wrap_texel((1 - s - t) * a->uv[0] + s * b->uv[0] + t * c->uv[0], image->width, texture->wrap_u);
    size_t y = wrap_texel((1 - s - t) * a->uv[1] + s * b->uv[1] + t * c->uv[1], image->height, texture->wrap_v);
    const uint8_t *texel = &image->pixels[4 * (y * image->width + x)];
    for (int i = 0; i < 3; i++) {
        color[i] *= source->linear[texel[i]];
    }
    color[3] *= (float)texel[3] / UINT8_MAX;
}

/* The pixels whose centres a triangle covers, a row at a time. */
typedef struct triangle_scan {
    int first_row, end_row;
    float x[3], y[3]; /* in pixels, by rising y */
    float long_slope, slopes[2];
} triangle_scan;

/* Twice the area; positive from the front. */
static inline float projected_area(const horde_projected *a, const horde_projected *b, const horde_projected *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static inline void order_by_height(const horde_projected **lower, const horde_projected **upper) {
    const horde_projected *first = *lower, *second = *upper;
    *lower = first->y > second->y ? second : first;
    *upper = first->y > second->y ? first : second;
}

/* Returns false if nothing of the triangle is drawn. */
static inline bool begin_scan(triangle_scan *scan, const horde_projected *points, const uint32_t *corners,
                              bool double_sided, float resolution) {
    const horde_projected *sorted[3] = {&points[corners[0]], &points[corners[1]], &points[corners[2]]};
    float area = projected_area(sorted[0], sorted[1], sorted[2]);
    if ((double_sided ? fabsf(area) : area) < HORDE_TINY) {
        return false;
    }
    order_by_height(&sorted[0], &sorted[1]);
    order_by_height(&sorted[1], &sorted[2]);
    order_by_height(&sorted[0], &sorted[1]);
    for (int i = 0; i < 3; i++) {
        scan->x[i] = sorted[i]->x * resolution;
        scan->y[i] = sorted[i]->y * resolution;
    }
    scan->first_row = (int)(scan->y[0] + 0.5f);
    scan->end_row = (int)(scan->y[2] + 0.5f);
    scan->long_slope = (scan->x[2] - scan->x[0]) / (scan->y[2] - scan->y[0] + 1e-4f);
    for (int i = 0; i < 2; i++) {
        scan->slopes[i] = (scan->x[i + 1] - scan->x[i]) / (scan->y[i + 1] - scan->y[i] + 1e-4f);
    }
    return scan->first_row < scan->end_row;
}

static inline void scan_row(const triangle_scan *scan, int row, int *first, int *end) {
    float y = (float)row + 0.5f;
    int half = y > scan->y[1];
    float one = scan->x[0] + (y - scan->y[0]) * scan->long_slope;
    float other = scan->x[half] + (y - scan->y[half]) * scan->slopes[half];
    *first = (int)(horde_min(one, other) + 0.5f);
    *end = (int)(horde_max(one, other) + 0.5f);
}

/* Returns the work done, in steps. */
static uint32_t draw_triangle(const horde_source *source, const horde_projected *points, const horde_shape *shape,
                              uint32_t triangle, horde_pixel *pixels) {
    const uint32_t *corners = &shape->corners[3 * triangle];
    float resolution = (float)source->resolution;
    triangle_scan scan;
    if (!begin_scan(&scan, points, corners, horde_source_double_sided(source, shape->origins[triangle]), resolution)) {
        return 0;
    }
    uint32_t steps = 0;
    const horde_projected *a = &points[corners[0]], *b = &points[corners[1]], *c = &points[corners[2]];
    float over_area = 1 / projected_area(a, b, c), step = 1 / resolution;
    for (int y = scan.first_row; y < scan.end_row; y++) {
        int first, end;
        scan_row(&scan, y, &first, &end);
        steps += (uint32_t)(end - first) + 1;
        for (int x = first; x < end; x++) {
            horde_projected centre = {((float)x + 0.5f) * step, ((float)y + 0.5f) * step, 0};
            float s = horde_min(horde_max(projected_area(a, &centre, c) * over_area, 0), 1);
            float t = horde_min(horde_max(projected_area(a, b, &centre) * over_area, 0), 1 - s);
            float depth = a->depth + s * (b->depth - a->depth) + t * (c->depth - a->depth);
            horde_pixel *pixel = &pixels[y * (int)source->resolution + x];
            if (depth < pixel->depth) {
                *pixel = (horde_pixel){depth, triangle, s, t};
            }
        }
    }
    return steps;
}

static bool is_masked(const horde_source *source, uint32_t triangle) {
    return horde_source_material(source, triangle)->flags & HORDE_MATERIAL_MASKED;
}

static void draw_some(const horde_source *source, const horde_shape *shape, uint32_t view, bool masked,
                      horde_pixel *pixels) {
    uint64_t steps = 0;
    for (uint32_t triangle = 0; triangle < shape->count && !horde_work_exceeded(source->work_limit); triangle++) {
        if (is_masked(source, shape->origins[triangle]) == masked) {
            steps +=
                draw_triangle(source, &source->projected[(size_t)view * source->point_count], shape, triangle, pixels);
        }
    }
    horde_charge_work(source->work_limit, steps);
}

static void clear(const horde_source *source, horde_pixel *pixels) {
    for (uint32_t i = 0; i < source->resolution * source->resolution; i++) {
        pixels[i] = (horde_pixel){.depth = HORDE_FAR, .triangle = HORDE_NONE};
    }
}

void horde_source_draw(const horde_source *source, const horde_shape *shape, uint32_t view, horde_pixel *pixels) {
    clear(source, pixels);
    draw_some(source, shape, view, false, pixels);
    draw_some(source, shape, view, true, pixels);
}

/* The directions lie on a Fibonacci spiral; the pose is stretched to fill the view. */
static void project(const horde_source *source, uint32_t view, horde_projected *points) {
    float height = 1 - (2 * (float)view + 1) / HORDE_VIEWS, radius = sqrtf(1 - height * height);
    float angle = 2.39996323f * (float)view;
    vec3 toward = {radius * cosf(angle), height, radius * sinf(angle)}, right, up;
    glm_vec3_crossn((vec3){0, 1, 0}, toward, right);
    glm_vec3_cross(toward, right, up);
    uint32_t pose = view * 7 % (source->block_count > 1 ? 2 * HORDE_LANES : HORDE_LANES), lane = pose % HORDE_LANES;
    vec3 low = {HORDE_FAR, HORDE_FAR, HORDE_FAR}, high = {-HORDE_FAR, -HORDE_FAR, -HORDE_FAR};
    for (uint32_t point = 0; point < source->point_count; point++) {
        const horde_vec3_lanes *lanes = &source->posed[pose / HORDE_LANES][point];
        vec3 position = {lanes->axes[0][lane], lanes->axes[1][lane], lanes->axes[2][lane]};
        vec3 seen = {glm_vec3_dot(position, right), glm_vec3_dot(position, up), -glm_vec3_dot(position, toward)};
        glm_vec3_minv(low, seen, low);
        glm_vec3_maxv(high, seen, high);
        points[point] = (horde_projected){seen[0], seen[1], seen[2]};
    }
    for (horde_projected *point = points; point < points + source->point_count; point++) {
        point->x = MARGIN + (point->x - low[0]) * (1 - 2 * MARGIN) / (high[0] - low[0] + HORDE_TINY);
        point->y = MARGIN + (point->y - low[1]) * (1 - 2 * MARGIN) / (high[1] - low[1] + HORDE_TINY);
    }
}

/* Errs towards yes: any of the four pixels around the point will do. */
static bool is_seen(const horde_source *source, const horde_pixel *pixels, horde_projected point) {
    float resolution = (float)source->resolution;
    const horde_pixel *lower =
        &pixels[(uint32_t)(point.y * resolution - 0.5f) * source->resolution + (uint32_t)(point.x * resolution - 0.5f)];
    const horde_pixel *upper = lower + source->resolution;
    float deepest = horde_max(horde_max(lower[0].depth, lower[1].depth), horde_max(upper[0].depth, upper[1].depth));
    return point.depth <= deepest + DEPTH_SLACK / resolution;
}

static void mark_visible(horde_source *source, const horde_projected *points, const horde_pixel *pixels) {
    for (uint32_t i = 0; i < source->resolution * source->resolution; i++) {
        if (pixels[i].triangle != HORDE_NONE) {
            source->visible[pixels[i].triangle] = true;
        }
    }
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        if (!source->visible[triangle]) {
            const uint32_t *corners = &source->shape.corners[3 * triangle];
            const horde_projected *a = &points[corners[0]], *b = &points[corners[1]], *c = &points[corners[2]];
            horde_projected centre = {(a->x + b->x + c->x) / 3, (a->y + b->y + c->y) / 3,
                                      (a->depth + b->depth + c->depth) / 3};
            source->visible[triangle] = is_seen(source, pixels, centre);
        }
    }
}

/* A few views miss some of what shows, at the rim of a hollow or in other poses; so neighbours count as seen too. */
static bool widen_visible(horde_source *source, horde_scratch *scratch) {
    bool *touched;
    if (!HORDE_ALLOC(scratch, touched, source->point_count)) {
        return false;
    }
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        touched[source->shape.corners[corner]] |= source->visible[corner / 3];
    }
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        source->visible[corner / 3] |= touched[source->shape.corners[corner]];
    }
    return true;
}

static void color_pixels(horde_source *source, size_t count) {
    for (int i = 0; i <= UINT8_MAX; i++) {
        double value = (double)i / UINT8_MAX;
        source->linear[i] = (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    for (size_t i = 0; i < count; i++) {
        const horde_pixel *pixel = &source->pixels[i];
        if (pixel->triangle != HORDE_NONE) {
            uint32_t corners[3] = {3 * pixel->triangle, 3 * pixel->triangle + 1, 3 * pixel->triangle + 2};
            horde_source_color(source, horde_source_material(source, pixel->triangle), corners, pixel->s, pixel->t,
                               source->colors[i]);
        }
    }
}

bool horde_source_render_views(horde_source *source, horde_scratch *scratch) {
    source->resolution = source->shape.count < 1000 ? 48 : source->shape.count < 4000 ? 80 : 112;
    size_t area = (size_t)source->resolution * source->resolution;
    HORDE_ALLOC(scratch, source->projected, (size_t)HORDE_VIEWS * source->point_count);
    HORDE_ALLOC(scratch, source->pixels, HORDE_VIEWS * area);
    HORDE_ALLOC(scratch, source->colors, HORDE_VIEWS * area);
    HORDE_ALLOC(scratch, source->visible, source->shape.count);
    if (scratch->failed) {
        return false;
    }
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        horde_projected *points = &source->projected[(size_t)view * source->point_count];
        horde_pixel *pixels = &source->pixels[view * area];
        project(source, view, points);
        /* Masked triangles have holes, so they hide nothing. */
        clear(source, pixels);
        draw_some(source, &source->shape, view, false, pixels);
        mark_visible(source, points, pixels);
        draw_some(source, &source->shape, view, true, pixels);
    }
    color_pixels(source, HORDE_VIEWS * area);
    return widen_visible(source, scratch);
}
