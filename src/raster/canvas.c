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

horde_extent horde_canvas_measure(const horde_canvas *canvas, const horde_axes *axes) {
    horde_extent extent = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < canvas->mesh->point_count; i++) {
        float place[2] = {horde_dot(canvas->positions[i], axes->right), horde_dot(canvas->positions[i], axes->up)};
        for (int axis = 0; axis < 2; axis++) {
            extent.min[axis] = horde_min(extent.min[axis], place[axis]);
            extent.max[axis] = horde_max(extent.max[axis], place[axis]);
        }
    }
    return extent;
}

/* A triangle's attributes at a pixel. */
typedef struct attributes {
    float color[4];
    float normal[3];
    horde_footprint footprint;
} attributes;

/* The colour includes the material's factor and base texture. */
static attributes interpolate(const horde_canvas *canvas, uint32_t triangle, uint32_t x, uint32_t y) {
    const horde_level_mesh *mesh = canvas->mesh;
    horde_edges edges = horde_raster_edges(&canvas->raster, triangle);
    float scale = 1 / (float)edges.area;
    float side = edges.area < 0 ? -1 : 1;
    attributes result = {0};
    for (int corner = 0; corner < 3; corner++) {
        const horde_vertex *vertex = &mesh->info->vertices[mesh->sources[triangle].indices[corner]];
        float weight = (float)horde_edge_at(&edges, corner, x, y) * scale;
        for (int i = 0; i < 4; i++) {
            result.color[i] += (float)vertex->color[i] * (weight / UINT16_MAX);
        }
        for (int i = 0; i < 3; i++) {
            result.normal[i] += canvas->normals[mesh->triangles[triangle].points[corner]][i] * (weight * side);
        }
        for (int i = 0; i < 2; i++) {
            result.footprint.uv[i] += vertex->uv[i] * weight;
            result.footprint.steps[0][i] += vertex->uv[i] * ((float)edges.step_x[corner] * scale);
            result.footprint.steps[1][i] += vertex->uv[i] * ((float)edges.step_y[corner] * scale);
        }
    }
    const horde_material *material = mesh->sources[triangle].material;
    float texel[4] = {1, 1, 1, 1};
    if (material->base_texture.image != HORDE_NONE) {
        horde_mipmaps_sample(canvas->mipmaps, &material->base_texture, &result.footprint, texel);
    }
    for (int i = 0; i < 4; i++) {
        result.color[i] *= material->base_color[i] * texel[i];
    }
    return result;
}

static bool is_opaque(void *context, uint32_t triangle, uint32_t x, uint32_t y) {
    const horde_canvas *canvas = context;
    return interpolate(canvas, triangle, x, y).color[3] >= canvas->mesh->sources[triangle].material->alpha_cutoff;
}

void horde_canvas_draw(horde_canvas *canvas, const horde_viewport *viewport) {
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
    horde_raster_draw(raster);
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

bool horde_canvas_shade(const horde_canvas *canvas, uint32_t x, uint32_t y, horde_fragment *fragment) {
    HORDE_ASSERT(x < canvas->raster.width && y < canvas->raster.height);
    uint32_t triangle = canvas->raster.pixels[(size_t)y * canvas->raster.width + x].triangle;
    if (triangle == HORDE_NONE) {
        return false;
    }
    const horde_material *material = canvas->mesh->sources[triangle].material;
    attributes point = interpolate(canvas, triangle, x, y);
    float texel[4] = {1, 1, 1, 1};
    if (material->emissive_texture.image != HORDE_NONE) {
        transform_footprint(material->emissive_transform, &point.footprint);
        horde_mipmaps_sample(canvas->mipmaps, &material->emissive_texture, &point.footprint, texel);
    }
    bool unlit = material->flags & HORDE_MATERIAL_UNLIT;
    for (int i = 0; i < 3; i++) {
        fragment->color[i] = unlit ? 0 : point.color[i];
        fragment->emission[i] = unlit ? point.color[i] : material->emissive[i] * texel[i];
        fragment->normal[i] = point.normal[i];
    }
    return true;
}
