/* Renders the full mesh at low resolution from many directions, to find its hidden triangles and its colours. */
#include "bake/simplify/source.h"
#include "raster/mipmaps.h"

#include <cglm/vec3.h>

/* The fraction of a view left empty on each side: more than a pixel, so that nothing needs clipping. */
#define MARGIN 0.025f
/* How far behind the surface, in pixels, a point still counts as seen. */
#define DEPTH_SLACK 1.0f
#define BODY_SLACK 0.03f /* of the size */
#define FROM_ABOVE 0.8f  /* a crowd is seldom seen from below: a view counts for up to this much more, or less */
#define FACING 0.8f      /* the cosine of an angle to the eye */

static uint32_t wrap_texel(float coordinate, uint32_t size, uint8_t wrap) {
    return (uint32_t)horde_min(horde_wrap_uv(coordinate, wrap) * (float)size, (float)(size - 1));
}

void horde_vertices_color(const horde_source *source, const horde_material *material,
                          const horde_vertex *const vertices[3], float s, float t, float *color) {
    const horde_vertex *a = vertices[0], *b = vertices[1], *c = vertices[2];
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

void horde_source_color(const horde_source *source, const horde_material *material, const uint32_t *corners, float s,
                        float t, float *color) {
    const horde_vertex *vertices[3] = {horde_source_vertex(source, corners[0]), horde_source_vertex(source, corners[1]),
                                       horde_source_vertex(source, corners[2])};
    horde_vertices_color(source, material, vertices, s, t, color);
}

bool horde_source_raster(const horde_source *source, const horde_shape *shape, horde_raster *raster,
                         horde_scratch *scratch) {
    *raster = (horde_raster){.triangle_count = shape->count, .width = source->resolution, .height = source->resolution};
    HORDE_ALLOC(scratch, raster->vertices, source->point_count);
    HORDE_ALLOC(scratch, raster->triangles, shape->count);
    HORDE_ALLOC(scratch, raster->pixels, (size_t)raster->width * raster->height);
    for (uint32_t i = 0; !scratch->failed && i < shape->count; i++) {
        memcpy(raster->triangles[i].points, &shape->corners[3 * i], sizeof raster->triangles[i].points);
        raster->triangles[i].flags = horde_source_material(source, shape->origins[i])->flags;
    }
    return !scratch->failed;
}

HORDE_MULTIVERSION(draw_over)
static void draw_over(const horde_source *source, horde_raster *raster, const horde_projected *points) {
    float size = (float)raster->width;
    for (uint32_t i = 0; i < source->point_count; i++) {
        raster->vertices[i] =
            horde_raster_snap(points[i].x * size - 0.5f, points[i].y * size - 0.5f, points[i].nearness);
    }
    /* No drawing may cost more than the whole limit, and none starts once that is exceeded. */
    int64_t limit = source->work_limit->steps < INT64_MAX ? (int64_t)source->work_limit->steps : INT64_MAX;
    raster->samples_left = limit = horde_work_exceeded(source->work_limit) ? -1 : limit;
    horde_raster_draw_range(raster, 0, raster->triangle_count);
    horde_charge_work(source->work_limit, (uint64_t)(limit - raster->samples_left));
}

void horde_source_draw(const horde_source *source, horde_raster *raster, uint32_t view) {
    size_t area = (size_t)source->resolution * source->resolution;
    if (source->backdrops) {
        memcpy(raster->pixels, &source->backdrops[view * area], area * sizeof *raster->pixels);
    } else {
        horde_raster_clear(raster);
    }
    draw_over(source, raster, &source->projected[(size_t)view * source->point_count]);
}

void horde_pixel_weights(const horde_raster *raster, uint32_t pixel, float *s, float *t) {
    HORDE_ASSERT(raster->pixels[pixel].triangle != HORDE_NONE);
    horde_edges edges = horde_raster_edges(raster, raster->pixels[pixel].triangle);
    *s = (float)horde_edge_at(&edges, 1, pixel % raster->width, pixel / raster->width) / (float)edges.area;
    *t = horde_min((float)horde_edge_at(&edges, 2, pixel % raster->width, pixel / raster->width) / (float)edges.area,
                   1 - *s);
}

static float height_of(uint32_t view) {
    return 1 - (2 * (float)view + 1) / HORDE_VIEWS;
}

/* The directions lie on a Fibonacci spiral. */
static void turn_to_view(const horde_source *source, uint32_t view, horde_projected *points) {
    float height = height_of(view), radius = sqrtf(1 - height * height);
    float angle = 2.39996323f * (float)view;
    vec3 toward = {radius * cosf(angle), height, radius * sinf(angle)}, right, up;
    glm_vec3_crossn((vec3){0, 1, 0}, toward, right);
    glm_vec3_cross(toward, right, up);
    uint32_t pose = view * 7 % (source->block_count > 1 ? 2 * HORDE_LANES : HORDE_LANES), lane = pose % HORDE_LANES;
    for (uint32_t point = 0; point < source->point_count; point++) {
        const horde_vec3_lanes *lanes = &source->posed[pose / HORDE_LANES][point];
        vec3 position = {lanes->axes[0][lane], lanes->axes[1][lane], lanes->axes[2][lane]};
        points[point] = (horde_projected){glm_vec3_dot(position, right), glm_vec3_dot(position, up),
                                          glm_vec3_dot(position, toward)};
    }
}

/* What is stretched to fill a view. */
typedef struct window {
    float x, y, width, height;
} window;

static window window_around(const horde_projected *points, uint32_t count) {
    float left = HORDE_FAR, bottom = HORDE_FAR, right = -HORDE_FAR, top = -HORDE_FAR;
    for (const horde_projected *point = points; point < points + count; point++) {
        left = horde_min(left, point->x);
        right = horde_max(right, point->x);
        bottom = horde_min(bottom, point->y);
        top = horde_max(top, point->y);
    }
    return (window){left, bottom, right - left, top - bottom};
}

static void stretch(horde_projected *points, uint32_t count, window frame) {
    for (horde_projected *point = points; point < points + count; point++) {
        point->x = MARGIN + (point->x - frame.x) * (1 - 2 * MARGIN) / (frame.width + HORDE_TINY);
        point->y = MARGIN + (point->y - frame.y) * (1 - 2 * MARGIN) / (frame.height + HORDE_TINY);
    }
}

/* Draws the solid triangles of the wearer's body, a little further back than they are, since its levels shrink. */
static bool draw_backdrops(horde_source *source, const window *frames) {
    horde_scratch scratch = {0};
    const horde_source *wearer = source->wearer;
    size_t area = (size_t)source->resolution * source->resolution;
    horde_raster raster = {.width = source->resolution, .height = source->resolution};
    horde_projected *points;
    HORDE_ALLOC(&scratch, points, wearer->point_count);
    HORDE_ALLOC(&scratch, raster.vertices, wearer->point_count);
    HORDE_ALLOC(&scratch, raster.triangles, wearer->shape.count);
    bool done = !scratch.failed;
    for (uint32_t i = 0; done && i < wearer->shape.count; i++) {
        horde_raster_triangle *triangle = &raster.triangles[raster.triangle_count];
        memcpy(triangle->points, &wearer->shape.corners[3 * i], sizeof triangle->points);
        triangle->flags = horde_source_material(wearer, i)->flags;
        raster.triangle_count +=
            wearer->input->mesh->pieces[i] == HORDE_NONE && !(triangle->flags & HORDE_MATERIAL_MASKED);
    }
    for (uint32_t view = 0; done && view < HORDE_VIEWS; view++) {
        turn_to_view(wearer, view, points);
        stretch(points, wearer->point_count, frames[view]);
        raster.pixels = &source->backdrops[view * area];
        horde_raster_clear(&raster);
        draw_over(wearer, &raster, points);
        for (horde_raster_pixel *pixel = raster.pixels; pixel < raster.pixels + area; pixel++) {
            *pixel = (horde_raster_pixel){pixel->nearness - BODY_SLACK, HORDE_NONE};
        }
    }
    horde_scratch_free(&scratch);
    return done;
}

static bool project(horde_source *source, horde_scratch *scratch) {
    window frames[HORDE_VIEWS];
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        horde_projected *points = &source->projected[(size_t)view * source->point_count];
        turn_to_view(source, view, points);
        window frame = frames[view] = window_around(points, source->point_count);
        stretch(points, source->point_count, frame);
        source->pixel_sizes[view] = sqrtf(frame.width * frame.height) / ((1 - 2 * MARGIN) * (float)source->resolution);
    }
    size_t area = (size_t)source->resolution * source->resolution;
    return !source->wearer ||
           (HORDE_ALLOC(scratch, source->backdrops, HORDE_VIEWS * area) && draw_backdrops(source, frames));
}

/* The nearness of a triangle's plane, under a point. */
static float plane_at(const horde_projected *points, const uint32_t *corners, horde_projected point) {
    horde_projected a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    float s = (point.x - a.x) * (c.y - a.y) - (point.y - a.y) * (c.x - a.x);
    float t = (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
    return a.nearness +
           (s * (b.nearness - a.nearness) + t * (c.nearness - a.nearness)) / (area + copysignf(HORDE_TINY, area));
}

/* Conservative: the point need only pass the depth test at one of the four pixels around it. Another component gets
 * no slack, since tight clothes are nearer to the skin than that. */
static bool is_seen(const horde_source *source, const horde_projected *points, const horde_raster_pixel *pixels,
                    uint32_t triangle, horde_projected point) {
    float resolution = (float)source->resolution;
    const horde_raster_pixel *first =
        &pixels[(uint32_t)(point.y * resolution - 0.5f) * source->resolution + (uint32_t)(point.x * resolution - 0.5f)];
    for (uint32_t i = 0; i < 4; i++) {
        const horde_raster_pixel *pixel = &first[i / 2 * source->resolution + i % 2];
        if (point.nearness >= pixel->nearness - DEPTH_SLACK / resolution &&
            (pixel->triangle == HORDE_NONE || source->components[pixel->triangle] == source->components[triangle] ||
             point.nearness >= plane_at(points, &source->shape.corners[3 * pixel->triangle], point))) {
            return true;
        }
    }
    return false;
}

/* Beside a silhouette there is an empty pixel, which would make even a covered triangle count as seen. So one that is
 * nearly edge-on is left for another view. */
static bool is_facing(const horde_source *source, const horde_projected *points, uint32_t triangle, float span) {
    const uint32_t *corners = &source->shape.corners[3 * triangle];
    horde_projected a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    vec3 normal;
    glm_vec3_cross((vec3){b.x - a.x, b.y - a.y, (b.nearness - a.nearness) / span},
                   (vec3){c.x - a.x, c.y - a.y, (c.nearness - a.nearness) / span}, normal);
    return fabsf(normal[2]) >= FACING * glm_vec3_norm(normal);
}

static void mark_visible(horde_source *source, const horde_projected *points, const horde_raster_pixel *pixels,
                         float span) {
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
                                      (a->nearness + b->nearness + c->nearness) / 3};
            source->visible[triangle] =
                is_facing(source, points, triangle, span) && is_seen(source, points, pixels, triangle, centre);
        }
    }
}

/* A few views miss some triangles that show in a hollow or in other poses, so neighbours count as visible too. */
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

static void color_pixels(const horde_source *source, const horde_raster *raster, float (*colors)[4]) {
    for (uint32_t i = 0; i < raster->width * raster->height; i++) {
        uint32_t triangle = raster->pixels[i].triangle;
        if (triangle != HORDE_NONE) {
            uint32_t corners[3] = {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
            float s, t;
            horde_pixel_weights(raster, i, &s, &t);
            horde_source_color(source, horde_source_material(source, triangle), corners, s, t, colors[i]);
        }
    }
}

static void add_exposure(horde_source *source, uint32_t view, const horde_raster_pixel *pixels) {
    float weight = (1 + FROM_ABOVE * height_of(view)) * 4 / HORDE_VIEWS;
    for (uint32_t i = 0; i < source->resolution * source->resolution; i++) {
        if (pixels[i].triangle != HORDE_NONE) {
            source->exposures[pixels[i].triangle] += weight * source->pixel_sizes[view] * source->pixel_sizes[view];
        }
    }
}

/* An alpha test that fails everywhere, and notes that it was asked. */
static bool skip_masked(void *skipped, uint32_t triangle, uint32_t x, uint32_t y) {
    (void)triangle, (void)x, (void)y;
    *(bool *)skipped = true;
    return false;
}

bool horde_source_render_views(horde_source *source, horde_scratch *scratch) {
    source->resolution = source->shape.count < 1000 ? 48 : source->shape.count < 4000 ? 80 : 112;
    size_t area = (size_t)source->resolution * source->resolution;
    HORDE_ALLOC(scratch, source->projected, (size_t)HORDE_VIEWS * source->point_count);
    HORDE_ALLOC(scratch, source->pixels, HORDE_VIEWS * area);
    HORDE_ALLOC(scratch, source->colors, HORDE_VIEWS * area);
    HORDE_ALLOC(scratch, source->exposures, source->shape.count);
    HORDE_ALLOC(scratch, source->visible, source->shape.count);
    horde_raster raster;
    if (!horde_source_raster(source, &source->shape, &raster, scratch) || !project(source, scratch)) {
        return false;
    }
    for (int i = 0; i <= UINT8_MAX; i++) {
        source->linear[i] = horde_from_srgb((uint8_t)i);
    }
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        const horde_projected *points = &source->projected[(size_t)view * source->point_count];
        /* Masked triangles have holes, so they hide nothing: they are left out until visibility is known. */
        bool skipped = false;
        raster.pixels = &source->pixels[view * area];
        raster.alpha_test = skip_masked;
        raster.context = &skipped;
        horde_source_draw(source, &raster, view);
        mark_visible(source, points, raster.pixels, source->pixel_sizes[view] * (float)source->resolution + HORDE_TINY);
        if (skipped) {
            raster.alpha_test = NULL;
            horde_source_draw(source, &raster, view);
        }
        add_exposure(source, view, raster.pixels);
        color_pixels(source, &raster, &source->colors[view * area]);
    }
    return widen_visible(source, scratch);
}
