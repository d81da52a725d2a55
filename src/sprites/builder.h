/* The stages from an asset to its sprites. Each is a row of small items, so that the work can stop after any of them.
 * The result does not depend on where it stops, or on the number of threads. */
#ifndef HORDE_SPRITES_BUILDER_H
#define HORDE_SPRITES_BUILDER_H

#include "base/debug.h"
#include "base/error.h"
#include "base/host.h"
#include "raster/canvas.h"
#include "sprites/sprites.h"

#define HORDE_TURN 6.283185307179586

enum {
    HORDE_LARGEST_TILE = HORDE_TABLE_SIDE - 1,
    HORDE_MAX_SHARING_MOMENTS = 4096, /* finding which of them look alike takes the square of their number */
    HORDE_MAX_WORKERS = 32
};

typedef struct horde_sprite_view {
    horde_axes axes;
    float azimuth_step, elevation_step; /* the range of angles for which it is the nearest view, in radians */
    float sample_offset[2];             /* where its samples lie within a texel */
} horde_sprite_view;

/* One of a clip's evenly spaced times. Those that look alike, in any clips, show the same frame. */
typedef struct horde_sprite_moment {
    uint32_t clip;
    horde_phase phase;
    horde_phase interval; /* to the next moment; 0 in a still clip */
    uint32_t frame;
    float gap;    /* the square of the furthest that a point is from its place in that frame */
    float motion; /* the mean square of how far the points move in a quarter of the interval */
    float area;   /* of a typical tile, in the asset's units */
} horde_sprite_moment;

/* A pose that is drawn, from every view. */
typedef struct horde_sprite_frame {
    uint32_t moment;
    float lowest;
    float view_error; /* the mean square of how far the points are off, for being seen from the nearest view */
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

/* What one thread draws with, since only the calling thread may allocate. */
typedef struct horde_sprite_worker {
    horde_canvas canvas;
    uint32_t frame;                /* that the canvas is posed in, or HORDE_NONE */
    uint32_t first_item, end_item; /* its part of the last batch */
    uint32_t layer_count;          /* the words of layers that it drew in it */
    bool gave_up;                  /* the triangles overlap too many times */
} horde_sprite_worker;

typedef struct horde_sprite_search {
    float fine, coarse; /* texel sizes: the second fits the budget, and the first does not */
    uint32_t starts[HORDE_LARGEST_TILE + 2];
} horde_sprite_search;

/* The mesh's triangles are cut into cells about a texel wide, and the palette has an entry for each. */
typedef struct horde_sprite_palette {
    uint32_t *first_cells; /* of each triangle, and then the number of cells */
    uint32_t shift;        /* 2^shift cells share an entry, where there are too many triangles for one each */
    uint32_t entry_count;  /* for each variant, with the unused entry 0; or 0 for plain sprites */
    float cell_size;
} horde_sprite_palette;

typedef enum horde_sprite_stage_kind {
    HORDE_STAGE_SAMPLE,
    HORDE_STAGE_SHARE,
    HORDE_STAGE_MIPMAPS,
    HORDE_STAGE_MEASURE,
    HORDE_STAGE_PACK,
    HORDE_STAGE_PROBE,
    HORDE_STAGE_CLEAR,
    HORDE_STAGE_PALETTE,
    HORDE_STAGE_RENDER,
    HORDE_STAGE_ENCODE,
    HORDE_STAGE_COUNT
} horde_sprite_stage_kind;

struct horde_sprite_builder {
    const horde_asset *asset;
    horde_sprites_desc desc; /* with its defaults filled in */
    bool default_budget, default_directions;
    bool sharing; /* moments may share frames */

    horde_sprite_stage_kind stage, next_stage; /* a stage may change the second, or end early by lowering the count */
    uint32_t item, item_count;
    uint32_t batch_limit; /* the most items that the stage takes at once */
    double item_cost;     /* roughly, in nanoseconds */
    float progress;
    horde_error failure;

    uint32_t ring_directions[HORDE_RING_COUNT];
    horde_sprite_moment *moments;
    horde_sprite_frame *frames; /* room for one a moment */
    horde_sprite_view *views;
    horde_sprite_tile *tiles; /* [frame * view_count + view] */
    uint32_t *tile_order;
    uint32_t moment_count, frame_count, view_count, tile_count;
    uint32_t listed_moments; /* in the tile table, which repeats a closed clip's first at its end */
    uint32_t sample_count;
    float (*samples)[3]; /* [moment * sample_count + point], if sharing */
    double frame_area;   /* the sum of the frames' `area` */

    horde_level_mesh mesh;
    horde_mipmaps mipmaps;
    horde_sprite_palette palette;
    horde_sprite_worker workers[HORDE_MAX_WORKERS];
    uint32_t worker_count;

    horde_sprite_search search;
    float texel_size; /* an estimate, until the tiles are packed */
    uint32_t row_count;
    uint64_t tile_texels; /* the sum of the tiles' areas */
    uint32_t largest_tile;

    bool probed;
    double layers_per_texel; /* the words of layers to make room for */
    uint64_t layer_count, layer_capacity, probed_texels;
    uint32_t *batch_layers; /* where the workers put their layers; `tile_layer_room` words for each item of a batch */
    size_t batch_layer_count, tile_layer_room;

    horde_sprites *sprites;
    uint32_t (*records)[4], *texels; /* its tables */
    float position_step;
    uint32_t clip_start; /* the first moment of the clip that is being encoded */
    double error_sum;    /* over the moments encoded */
};

typedef struct horde_sprite_stage {
    /* Sets `item_count`, which may be 0, and `item_cost`. */
    horde_status (*begin)(horde_sprite_builder *builder, horde_error *error);
    horde_status (*run)(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error);
} horde_sprite_stage;

extern const horde_sprite_stage horde_sample_stage, horde_share_stage, horde_measure_stage, horde_pack_stage;
extern const horde_sprite_stage horde_probe_stage, horde_clear_stage, horde_palette_stage, horde_render_stage;
extern const horde_sprite_stage horde_encode_stage;

/* ---- choose.c ---- */

/* Checks `desc`, fills in its defaults, and lists the moments. */
horde_status horde_sprites_choose(horde_sprite_builder *builder, horde_error *error);
/* The number of equal intervals between a clip's moments, and of its moments. A closed clip reuses its first as its
 * last. */
double horde_sprites_intervals(const horde_sprite_builder *builder, uint32_t clip);
double horde_sprites_moments(const horde_sprite_builder *builder, uint32_t clip);
/* Estimates the texel size for the frames so far. If that is poor, it first changes what was left at its default. */
void horde_sprites_fit_frames(horde_sprite_builder *builder);
/* How far a point of a moment may be from its place in the frame that it shows, at that texel size. */
float horde_sprites_allowed_gap(const horde_sprite_builder *builder);
void horde_sprites_list_views(horde_sprite_builder *builder);

static inline uint64_t horde_sprites_record_count(const horde_sprite_builder *builder) {
    return builder->asset->info.clip_count + (uint64_t)builder->listed_moments * builder->view_count;
}

/* ---- workers.c ---- */

typedef void horde_sprite_task(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t item);

/* Each replaces the workers. The first gives them another level of the mesh, and nothing to draw on. */
horde_status horde_sprites_use_level(horde_sprite_builder *builder, uint32_t level, horde_error *error);
horde_status horde_sprites_make_workers(horde_sprite_builder *builder, size_t pixels, horde_error *error);
void horde_sprites_free_workers(horde_sprite_builder *builder);
/* Shares the items out in order, on the host's threads. Returns the number of workers that took part. */
uint32_t horde_sprites_run_workers(horde_sprite_builder *builder, uint32_t first, uint32_t end,
                                   horde_sprite_task *task);
void horde_sprites_pose(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t frame);

/* ---- share.c ---- */

/* The mean square of how far a moment's points are from their places in its frame. */
float horde_sprites_sharing_error(const horde_sprite_builder *builder, uint32_t moment);

static inline size_t horde_sample_bytes(const horde_sprite_builder *builder) {
    return (size_t)builder->moment_count * builder->sample_count * sizeof *builder->samples;
}

/* ---- palette.c ---- */

/* Cuts the mesh into cells. */
horde_status horde_sprites_plan_palette(horde_sprite_builder *builder, horde_error *error);
/* The entry at a point of a triangle, given by its corners' weights. */
uint32_t horde_palette_entry(const horde_sprite_palette *palette, uint32_t triangle, const float weights[3]);
/* Red, green and blue in 18 bits, and above bit 30 how much of them glows. */
uint32_t horde_pack_sprite_color(const horde_fragment *fragment);

static inline uint32_t horde_palette_texels(const horde_sprite_builder *builder) {
    return (uint32_t)horde_whole_rows((uint64_t)builder->palette.entry_count * builder->asset->info.variant_count);
}

/* ---- render.c and tile.c ---- */

void horde_sprites_free_batch_layers(horde_sprite_builder *builder);
/* Draws a tile into `texels`, whose rows are HORDE_TABLE_SIDE apart; it may be NULL, to count the layers alone. Adds
 * the tile's layers to the worker's, which start at `layers`. Its links count from there too. */
void horde_sprites_draw_tile(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t index,
                             uint32_t *texels, uint32_t *layers);

#endif
