#include "raster/canvas.h"

#include "base/debug.h"
#include "base/host.h"

bool horde_canvas_build(horde_canvas *canvas, const horde_level_mesh *mesh, const horde_mipmaps *mipmaps,
                        size_t pixel_capacity, const horde_host *host) {
    *canvas = (horde_canvas){.mesh = mesh, .mipmaps = mipmaps, .pixel_capacity = pixel_capacity};
    canvas->raster =
        (horde_raster){.triangles = mesh->triangles, .triangle_count = mesh->triangle_count, .samples_left = INT64_MAX};
    canvas->positions = horde_allocate(host, mesh->point_count, sizeof *canvas->positions);
    canvas->normals = horde_allocate(host, mesh->point_count, sizeof *canvas->normals);
    canvas->raster.vertices = horde_allocate(host, mesh->point_count, sizeof *canvas->raster.vertices);
    canvas->raster.pixels = horde_allocate(host, pixel_capacity, sizeof *canvas->raster.pixels);
    return canvas->positions && canvas->normals && canvas->raster.vertices && canvas->raster.pixels;
}

void horde_canvas_free(horde_canvas *canvas, const horde_host *host) {
    if (!canvas->mesh) {
        return;
    }
    horde_free(host, canvas->positions, canvas->mesh->point_count, sizeof *canvas->positions);
    horde_free(host, canvas->normals, canvas->mesh->point_count, sizeof *canvas->normals);
    horde_free(host, canvas->raster.vertices, canvas->mesh->point_count, sizeof *canvas->raster.vertices);
    horde_free(host, canvas->raster.pixels, canvas->pixel_capacity, sizeof *canvas->raster.pixels);
    *canvas = (horde_canvas){0};
}

horde_extent horde_extent_of(float (*positions)[3], uint32_t count, const horde_axes *axes) {
    horde_extent extent = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        float place[2] = {horde_dot(positions[i], axes->right), horde_dot(positions[i], axes->up)};
        for (int axis = 0; axis < 2; axis++) {
            extent.min[axis] = horde_min(extent.min[axis], place[axis]);
            extent.max[axis] = horde_max(extent.max[axis], place[axis]);
        }
    }
    return extent;
}

horde_extent horde_canvas_measure(const horde_canvas *canvas, const horde_axes *axes) {
    return horde_extent_of(canvas->positions, canvas->mesh->point_count, axes);
}

horde_triangle_point horde_canvas_point(const horde_canvas *canvas, uint32_t triangle, uint32_t x, uint32_t y) {
    horde_edges edges = horde_raster_edges(&canvas->raster, triangle);
    float scale = 1 / (float)edges.area;
    horde_triangle_point point = {.triangle = triangle, .back = edges.area < 0};
    for (int corner = 0; corner < 3; corner++) {
        point.weights[corner] = (float)horde_edge_at(&edges, corner, x, y) * scale;
        point.steps[0][corner] = (float)edges.step_x[corner] * scale;
        point.steps[1][corner] = (float)edges.step_y[corner] * scale;
    }
    return point;
}

void horde_canvas_normal(const horde_canvas *canvas, const horde_triangle_point *point, float normal[3]) {
    const uint32_t *corners = canvas->mesh->triangles[point->triangle].points;
    const float *a = canvas->normals[corners[0]], *b = canvas->normals[corners[1]], *c = canvas->normals[corners[2]];
    for (int i = 0; i < 3; i++) {
        float sum = a[i] * point->weights[0] + b[i] * point->weights[1] + c[i] * point->weights[2];
        normal[i] = point->back ? -sum : sum;
    }
}

horde_footprint horde_canvas_footprint(const horde_canvas *canvas, const horde_triangle_point *point) {
    const horde_level_mesh *mesh = canvas->mesh;
    horde_footprint footprint = {0};
    for (int corner = 0; corner < 3; corner++) {
        const float *uv = mesh->info->vertices[mesh->sources[point->triangle].indices[corner]].uv;
        for (int i = 0; i < 2; i++) {
            footprint.uv[i] += uv[i] * point->weights[corner];
            footprint.steps[0][i] += uv[i] * point->steps[0][corner];
            footprint.steps[1][i] += uv[i] * point->steps[1][corner];
        }
    }
    return footprint;
}

/* The vertex colour, times the material's factor and base texture. */
static void base_color(const horde_canvas *canvas, const horde_triangle_point *point, const horde_material *material,
                       float color[4]) {
    const horde_level_mesh *mesh = canvas->mesh;
    float sum[4] = {0};
    for (int corner = 0; corner < 3; corner++) {
        const horde_vertex *vertex = &mesh->info->vertices[mesh->sources[point->triangle].indices[corner]];
        for (int i = 0; i < 4; i++) {
            sum[i] += (float)vertex->color[i] * (point->weights[corner] / UINT16_MAX);
        }
    }
    float texel[4] = {1, 1, 1, 1};
    if (material->base_texture.image != HORDE_NONE) {
        horde_footprint footprint = horde_canvas_footprint(canvas, point);
        bool masked = material->flags & HORDE_MATERIAL_MASKED;
        (masked ? horde_mipmaps_sample_cut_out : horde_mipmaps_sample)(canvas->mipmaps, &material->base_texture,
                                                                       &footprint, texel);
    }
    for (int i = 0; i < 4; i++) {
        color[i] = sum[i] * (material->base_color[i] * texel[i]);
    }
}

static bool is_opaque(void *context, uint32_t triangle, uint32_t x, uint32_t y) {
    const horde_canvas *canvas = context;
    const horde_material *material = canvas->mesh->sources[triangle].material;
    horde_triangle_point point = horde_canvas_point(canvas, triangle, x, y);
    float color[4];
    base_color(canvas, &point, material, color);
    return color[3] >= material->alpha_cutoff;
}

void horde_canvas_project(horde_canvas *canvas, const horde_viewport *viewport) {
    HORDE_ASSERT((size_t)viewport->width * viewport->height <= canvas->pixel_capacity);
    horde_raster *raster = &canvas->raster;
    float scale = 1 / viewport->pixel_size;
    for (uint32_t i = 0; i < canvas->mesh->point_count; i++) {
        const float *position = canvas->positions[i];
        raster->vertices[i] = horde_raster_snap(horde_dot(position, viewport->axes.right) * scale - viewport->origin[0],
                                                horde_dot(position, viewport->axes.up) * scale - viewport->origin[1],
                                                horde_dot(position, viewport->axes.to_eye));
    }
    raster->width = viewport->width;
    raster->height = viewport->height;
    raster->alpha_test = is_opaque;
    raster->context = canvas;
}

void horde_canvas_draw(horde_canvas *canvas, const horde_viewport *viewport) {
    horde_canvas_project(canvas, viewport);
    horde_raster_draw(&canvas->raster);
}

static void transform_footprint(const float matrix[6], horde_footprint *footprint) {
    float *vectors[] = {footprint->steps[0], footprint->steps[1], footprint->uv};
    for (int i = 0; i < 3; i++) {
        float u = vectors[i][0];
        float v = vectors[i][1];
        vectors[i][0] = matrix[0] * u + matrix[2] * v;
        vectors[i][1] = matrix[1] * u + matrix[3] * v;
    }
    footprint->uv[0] += matrix[4];
    footprint->uv[1] += matrix[5];
}

void horde_canvas_shade_point(const horde_canvas *canvas, const horde_triangle_point *point,
                              const horde_material *material, horde_fragment *fragment) {
    float color[4], texel[4] = {1, 1, 1, 1};
    base_color(canvas, point, material, color);
    if (material->emissive_texture.image != HORDE_NONE) {
        horde_footprint footprint = horde_canvas_footprint(canvas, point);
        transform_footprint(material->emissive_transform, &footprint);
        horde_mipmaps_sample(canvas->mipmaps, &material->emissive_texture, &footprint, texel);
    }
    bool unlit = material->flags & HORDE_MATERIAL_UNLIT;
    for (int i = 0; i < 3; i++) {
        fragment->color[i] = unlit ? 0 : color[i];
        fragment->emission[i] = unlit ? color[i] : material->emissive[i] * texel[i];
    }
    horde_canvas_normal(canvas, point, fragment->normal);
}

bool horde_canvas_shade(const horde_canvas *canvas, uint32_t x, uint32_t y, horde_fragment *fragment) {
    HORDE_ASSERT(x < canvas->raster.width && y < canvas->raster.height);
    uint32_t triangle = canvas->raster.pixels[(size_t)y * canvas->raster.width + x].triangle;
    if (triangle == HORDE_NONE) {
        return false;
    }
    horde_triangle_point point = horde_canvas_point(canvas, triangle, x, y);
    horde_canvas_shade_point(canvas, &point, canvas->mesh->sources[triangle].material, fragment);
    return true;
}
