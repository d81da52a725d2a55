/* The steps from an asset to its sprites: choose frames and views, measure their tiles, pack them, render them. */
#ifndef HORDE_SPRITES_BUILDER_H
#define HORDE_SPRITES_BUILDER_H

#include "asset/asset.h"
#include "base/debug.h"
#include "raster/canvas.h"
#include "sprites/sprites.h"

#define HORDE_TURN 6.283185307179586

enum {
    HORDE_RING_COUNT = 6,
    HORDE_LARGEST_TILE = HORDE_TABLE_SIDE - 1
};

typedef struct horde_sprite_view {
    horde_axes axes;
    float azimuth_step, elevation_step; /* the range of angles for which it is the nearest view, in radians */
    float sample_offset[2];             /* where its samples lie within a texel */
} horde_sprite_view;

typedef struct horde_sprite_frame {
    uint32_t clip;
    horde_phase phase;
    horde_phase interval; /* to the next frame; 0 in a still clip */
    float lowest;
    float error; /* typical, in the asset's units */
} horde_sprite_frame;

/* The picture of one frame from one view. */
typedef struct horde_sprite_tile {
    horde_extent extent;
    float nearness;  /* of the pose's centroid, along the view's `to_eye` */
    float roll;      /* radians that it should turn for each radian of azimuth */
    float origin[2]; /* as in horde_viewport */
    uint32_t width, height;
    uint32_t first_texel;
} horde_sprite_tile;

typedef struct horde_sprite_builder {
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
    horde_level_mesh mesh;
} horde_sprite_builder;

/* Checks `desc` and fills in its defaults, then allocates and lists the views, frames and tiles. */
horde_status horde_sprites_choose(horde_sprite_builder *builder, horde_error *error);
/* The number of equal intervals between a clip's frames, and of its frames. A closed clip reuses its first as its
 * last. */
double horde_sprites_intervals(const horde_sprite_builder *builder, uint32_t clip);
double horde_sprites_frames(const horde_sprite_builder *builder, uint32_t clip);
/* Finds the extents of one frame's tiles, and its error. Different frames may run on different threads. */
void horde_sprites_measure(const horde_sprite_builder *builder, horde_canvas *canvas, uint32_t frame);
/* Renders one frame's tiles, likewise. False if it gave up because the triangles overlap too many times. */
bool horde_sprites_render(const horde_sprite_builder *builder, horde_canvas *canvas, uint32_t frame, uint32_t *texels);
/* Finds the finest texel size that fits the budget, and places the tiles. */
horde_status horde_sprites_pack(horde_sprite_builder *builder, horde_error *error);
/* Writes the tile table and the shader's constants. */
void horde_sprites_encode(const horde_sprite_builder *builder, horde_sprites *sprites);
/* Returns NULL, or the first broken invariant among those that keep the shader's reads inside the tables. */
const char *horde_sprites_validate(const horde_sprites *sprites);

/* The GPU memory of a table as an array texture, which rounds it up to whole rows or layers. */
static inline uint64_t horde_table_bytes(uint64_t texel_count, uint32_t texel_bytes) {
    const uint64_t row = HORDE_TABLE_SIDE;
    uint64_t unit = texel_count > row * row ? row * row : texel_count > row ? row : 1;
    return (texel_count + unit - 1) / unit * unit * texel_bytes;
}

static inline uint64_t horde_sprites_bytes(const horde_sprite_builder *builder) {
    return horde_table_bytes(builder->record_count, sizeof(uint32_t[4])) +
           horde_table_bytes((uint64_t)builder->row_count * HORDE_TABLE_SIDE, sizeof(uint32_t));
}

#endif
