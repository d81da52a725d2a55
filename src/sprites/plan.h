/* The steps from an asset to its sprites: choose frames and views, measure their tiles, pack them, paint them. */
#ifndef HORDE_SPRITES_PLAN_H
#define HORDE_SPRITES_PLAN_H

#include "asset/asset.h"
#include "sprites/raster.h"
#include "sprites/sprites.h"

#define HORDE_TURN 6.283185307179586

enum {
    HORDE_RING_COUNT = 6,
    HORDE_LARGEST_TILE = HORDE_TABLE_SIDE - 1
};

typedef struct horde_sprite_view {
    horde_axes axes;
    float azimuth_step, elevation_step; /* the angles that it stands for, in radians */
    float phase[2];                     /* of its grid of samples, in texels */
} horde_sprite_view;

typedef struct horde_sprite_frame {
    uint32_t clip;
    horde_phase share;
    horde_phase interval; /* to the next frame; 0 in a still clip */
    float lowest;
    float error; /* typical, in the asset's units */
} horde_sprite_frame;

/* One frame from one view. */
typedef struct horde_sprite_tile {
    horde_extent extent;
    float nearness;  /* of the pose's middle */
    float roll;      /* radians that it should turn for each radian of azimuth */
    float origin[2]; /* as in horde_window */
    uint32_t width, height;
    uint32_t first_texel;
} horde_sprite_tile;

typedef struct horde_sprite_plan {
    const horde_asset *asset;
    horde_sprites_desc desc; /* with its defaults filled in */
    uint32_t ring_directions[HORDE_RING_COUNT];
    horde_sprite_view *views;
    horde_sprite_frame *frames;
    horde_sprite_tile *tiles; /* [frame * view_count + view] */
    uint32_t view_count, frame_count, tile_count;
    uint32_t record_count; /* of HORDE_TABLE_SPRITE_TILES */
    float texel_size;
    uint32_t row_count;
    horde_mipmaps mipmaps;
    horde_figure figure;
} horde_sprite_plan;

/* Fills in the rest of `desc`, and allocates the views, frames and tiles. */
horde_status horde_sprites_choose(horde_sprite_plan *plan, horde_error *error);
/* Into how many equal parts a clip's frames cut it. A closed clip has no frame of its own at the last one's end. */
double horde_sprites_intervals(const horde_sprite_plan *plan, uint32_t clip);
double horde_sprites_frames(const horde_sprite_plan *plan, uint32_t clip);
/* These two take one frame, on any thread. */
void horde_sprites_measure(const horde_sprite_plan *plan, horde_canvas *canvas, uint32_t frame);
/* False if its triangles overlap so often that it was given up. */
bool horde_sprites_paint(const horde_sprite_plan *plan, horde_canvas *canvas, uint32_t frame, uint32_t *texels);
/* Finds the finest texel size that fits the budget, and places the tiles. */
horde_status horde_sprites_pack(horde_sprite_plan *plan, horde_error *error);
/* Writes the tile records and the constants. */
void horde_sprites_describe(const horde_sprite_plan *plan, horde_sprites *sprites);

/* What a table takes as an array texture: whole rows once it has two, and whole layers likewise. */
static inline uint64_t horde_table_bytes(uint64_t texel_count, uint32_t texel_bytes) {
    const uint64_t row = HORDE_TABLE_SIDE;
    uint64_t unit = texel_count > row * row ? row * row : texel_count > row ? row : 1;
    return (texel_count + unit - 1) / unit * unit * texel_bytes;
}

static inline uint64_t horde_sprites_bytes(const horde_sprite_plan *plan) {
    return horde_table_bytes(plan->record_count, sizeof(uint32_t[4])) +
           horde_table_bytes((uint64_t)plan->row_count * HORDE_TABLE_SIDE, sizeof(uint32_t));
}

#endif
