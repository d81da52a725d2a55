/* Renders a posed mesh level orthographically on the CPU, with its materials. It needs only horde_asset_info. */
#ifndef HORDE_RASTER_CANVAS_H
#define HORDE_RASTER_CANVAS_H

#include "raster/mipmaps.h"
#include "raster/raster.h"

/* What shading needs of a triangle. */
typedef struct horde_triangle_source {
    const horde_material *material;
    const uint32_t *indices; /* its three drawn vertices */
} horde_triangle_source;

/* One mesh level. Its points are the animated vertices that it uses, so that only those need posing. */
typedef struct horde_level_mesh {
    const horde_asset_info *info;
    const horde_level *level; /* the triangles are in the order of its parts */
    uint32_t *points;         /* each one's animated vertex, in ascending order */
    horde_raster_triangle *triangles;
    horde_triangle_source *sources; /* one a triangle */
    uint32_t point_count, triangle_count;
} horde_level_mesh;

/* The camera's axes, in the asset's space. */
typedef struct horde_axes {
    float right[3], up[3], to_eye[3];
} horde_axes;

/* Bounds along the camera's right and up axes. */
typedef struct horde_extent {
    float min[2], max[2];
} horde_extent;

/* Pixel (x, y) is sampled at `origin` + (x, y) pixels along right and up; row 0 is the lowest. */
typedef struct horde_viewport {
    horde_axes axes;
    float pixel_size;
    float origin[2];
    uint32_t width, height;
} horde_viewport;

/* One thread's render target. */
typedef struct horde_canvas {
    const horde_level_mesh *mesh;
    const horde_mipmaps *mipmaps;
    float (*positions)[3], (*normals)[3]; /* of each point; the caller poses them */
    horde_raster raster;
    size_t pixel_capacity;
} horde_canvas;

/* A place on a triangle, as the weights of its corners. */
typedef struct horde_triangle_point {
    uint32_t triangle;
    float weights[3];
    float steps[2][3]; /* how the weights change over a pixel, along each of two axes */
    bool back;         /* it is seen from behind */
} horde_triangle_point;

/* An unlit pixel, in linear light. */
typedef struct horde_fragment {
    float color[3];    /* to be multiplied by the light */
    float emission[3]; /* to be added; all of an unlit material's colour is here */
    float normal[3];   /* not normalised; reversed on a back face */
} horde_fragment;

/* The builders return false when out of memory. Free the struct either way; freeing a zeroed one is harmless. */
bool horde_level_mesh_build(horde_level_mesh *mesh, const horde_asset_info *info, uint32_t level,
                            const horde_host *host);
void horde_level_mesh_free(horde_level_mesh *mesh, const horde_host *host);
bool horde_canvas_build(horde_canvas *canvas, const horde_level_mesh *mesh, const horde_mipmaps *mipmaps,
                        size_t pixel_capacity, const horde_host *host);
void horde_canvas_free(horde_canvas *canvas, const horde_host *host);

horde_extent horde_extent_of(float (*positions)[3], uint32_t count, const horde_axes *axes);
/* The bounds of the posed points. */
horde_extent horde_canvas_measure(const horde_canvas *canvas, const horde_axes *axes);
/* Rasterises the posed mesh. The viewport must fit the canvas's capacity. */
void horde_canvas_draw(horde_canvas *canvas, const horde_viewport *viewport);
/* Evaluates the material at a pixel of the last drawing. False where nothing was drawn. */
bool horde_canvas_shade(const horde_canvas *canvas, uint32_t x, uint32_t y, horde_fragment *fragment);

/* The steps of those two, for a caller that draws or shades in its own way. The first only places the points. */
void horde_canvas_project(horde_canvas *canvas, const horde_viewport *viewport);
horde_triangle_point horde_canvas_point(const horde_canvas *canvas, uint32_t triangle, uint32_t x, uint32_t y);
void horde_canvas_normal(const horde_canvas *canvas, const horde_triangle_point *point, float normal[3]);
horde_footprint horde_canvas_footprint(const horde_canvas *canvas, const horde_triangle_point *point);
void horde_canvas_shade_point(const horde_canvas *canvas, const horde_triangle_point *point,
                              const horde_material *material, horde_fragment *fragment);

/* The angles are in radians. An azimuth of 0 looks from +Z, and pi/2 from +X. */
static inline horde_axes horde_axes_of(double azimuth, double elevation) {
    float x = (float)sin(azimuth), z = (float)cos(azimuth), rise = (float)sin(elevation), run = (float)cos(elevation);
    return (horde_axes){{z, 0, -x}, {-x * rise, run, -z * rise}, {x * run, rise, z * run}};
}

#endif
