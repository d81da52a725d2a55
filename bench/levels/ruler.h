/* Measures one mesh against another in one pose. It shares no code with the simplifier, so that it can judge it. */
#ifndef HORDE_BENCH_LEVELS_RULER_H
#define HORDE_BENCH_LEVELS_RULER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RULER_PICTURE_SIZE = 256
};

typedef struct ruler_mesh {
    uint32_t count;
    uint32_t (*corners)[3]; /* into the positions */
    bool *double_sided;
    bool *seen; /* by some picture so far */
    const float (*positions)[3];
    struct ruler_node *nodes;
    double *running_area;
} ruler_mesh;

typedef struct ruler_result {
    double largest;
    /* Leaves out the triangles of the full mesh that no picture has shown, and what the level has inside it. */
    double largest_seen;
    double sum, sample_count;
} ruler_result;

/* An orthographic view of a whole pose. */
typedef struct ruler_camera {
    float axes[3][3], centre[3], scale;
} ruler_camera;

typedef struct ruler_pixel {
    float depth, weights[3];
    uint32_t triangle; /* UINT32_MAX for none */
} ruler_pixel;

/* Zeroed memory; ends the program if there is none. */
void *ruler_allocate(size_t count, size_t size);

/* The caller fills in `corners` and `double_sided`. */
ruler_mesh ruler_mesh_create(uint32_t count);
void ruler_mesh_destroy(ruler_mesh *mesh);
void ruler_mesh_pose(ruler_mesh *mesh, const float *positions);

/* Adds the distances from each mesh to the other: at every vertex, and at `samples` random places spread by area. */
void ruler_compare(const ruler_mesh *full, const ruler_mesh *level, uint32_t samples, uint32_t seed,
                   ruler_result *result);

/* Successive numbers give directions spread evenly over the sphere. */
ruler_camera ruler_aim(const ruler_mesh *mesh, uint32_t number);
/* Draws RULER_PICTURE_SIZE squared pixels, marks the triangles seen, and returns the number of pixels covered. */
uint32_t ruler_draw(ruler_mesh *mesh, const ruler_camera *camera, ruler_pixel *pixels);

#endif
