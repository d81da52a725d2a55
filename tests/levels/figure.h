/* Animated meshes for the simplifier, and an independent judgement of the levels that it makes of them. */
#ifndef HORDE_TESTS_LEVELS_FIGURE_H
#define HORDE_TESTS_LEVELS_FIGURE_H

#include "bake/levels.h"
#include "levels/ruler.h"
#include "support/check.h"

enum {
    FIGURE_CAPACITY = 30000,
    FIGURE_TEXTURE_SIZE = 16
};

/* Drawn vertex i is animated vertex i. In the frames from `first_bent` to `last_bent`, what is above Y = 0 bends about
 * the Z axis, reaching 90 degrees in the last of them. */
typedef struct figure {
    float rest[FIGURE_CAPACITY][3], normals[FIGURE_CAPACITY][3];
    horde_vertex vertices[FIGURE_CAPACITY];
    uint32_t same_position[FIGURE_CAPACITY], indices[3 * FIGURE_CAPACITY], triangle_materials[FIGURE_CAPACITY];
    uint32_t triangle_pieces[FIGURE_CAPACITY];
    horde_material materials[3]; /* white and untextured at first */
    uint8_t pixels[FIGURE_TEXTURE_SIZE][FIGURE_TEXTURE_SIZE][4];
    horde_rig_image image;
    uint32_t first_bent, last_bent;
    horde_mesh mesh;
    horde_levels_input input;
    horde_mesh levels[HORDE_MAX_COARSE_LEVELS];
    uint32_t level_count;
} figure;

typedef enum figure_form {
    FIGURE_BALL,
    FIGURE_TUBE, /* along Y, with open ends */
    FIGURE_CARD  /* facing +Z */
} figure_form;

/* A grid of quads. U goes round or across it and V up it, both from 0 to 1. */
typedef struct figure_piece {
    figure_form form;
    uint32_t columns, rows;
    float centre[3], radius, height;
    uint32_t material;
    bool flat;
} figure_piece;

typedef struct figure_verdict {
    double largest, largest_seen, coverage;
} figure_verdict;

/* Empty, with one still frame. */
figure *figure_create(void);
void figure_destroy(figure *model);
void figure_add(figure *model, figure_piece piece);
/* Makes a piece that can be worn or not, of the triangles from `first` on. */
void figure_make_piece(figure *model, uint32_t first, uint32_t piece);
void figure_bend(figure *model, uint32_t frame_count, uint32_t first_bent, uint32_t last_bent);
/* Gives a material the texture, with these colours where U is under and over a half. */
void figure_paint(figure *model, uint32_t material, const uint8_t left[4], const uint8_t right[4]);

horde_status figure_try(figure *model, horde_error *error);
/* Makes the levels, and checks all that holds for any input. */
void figure_simplify(figure *model);
/* The first level with at most this many triangles. */
const horde_mesh *figure_level(const figure *model, uint32_t triangles);
/* Over the first frame and the bent ones. */
figure_verdict figure_judge(const figure *model, const horde_mesh *level);
/* The same for one piece alone, or for the body if it is HORDE_NONE. */
figure_verdict figure_judge_piece(const figure *model, const horde_mesh *level, uint32_t piece);

#endif
