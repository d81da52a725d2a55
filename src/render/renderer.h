/* The render layer's state: what one GPU has of a crowd, and what it is being sent. */
#ifndef HORDE_RENDER_RENDERER_H
#define HORDE_RENDER_RENDERER_H

#include <horde/render.h>

#include "crowd/crowd.h"
#include "tables/constants.h"

enum {
    HORDE_UPLOAD_QUEUE = 96,
    HORDE_SCATTER_TEXELS = 32768, /* in one upload; they stay in the cache until the back end has copied them */
    HORDE_SPRITE_BIN = 64,        /* see compute_common.glsl */
    HORDE_LIST_BUFFERS = HORDE_BUFFER_COUNT - HORDE_BUFFER_LISTS,
    /* After the mesh's indices come those of a group of sprites, and then those of a single one. */
    HORDE_QUAD_INDICES = 6 * (HORDE_GROUP_SIZE + 1)
};

/* What the renderer works out from an asset and its sprites. */
typedef struct horde_model {
    HORDE_ARRAY(horde_render_texture) textures;
    HORDE_ARRAY(horde_render_level) texture_levels;
    HORDE_ARRAY(horde_draw) materials; /* each one's part of a draw: textures, uniforms and face culling */
    horde_words shaders, material_shaders, material_textures, part_shaders;
    HORDE_ARRAY(uint8_t) indices;
    HORDE_ARRAY(bool) cloth;            /* for each animated vertex: it is on an open, one-sided surface */
    horde_words cloth_indices;          /* for each part, how many of its depth indices are cloth's. They come last. */
    horde_words clusters, texture_sets; /* empty until the compute path is used */
    uint64_t max_draws;                 /* in a pass */
    uint32_t index_size, host_shader, image_formats;
    uint32_t asset_shader; /* what the asset adds to all of a crowd's shaders */
    uint64_t texture_bytes;
} horde_model;

/* compute_common.glsl says what each is. */
typedef struct horde_compute_constants {
    float to_raster[16], from_raster[16], to_depth[4], near_plane[4];
    int32_t occluder_origin[2];
    uint32_t occluders_flipped, pyramid_base;
    uint32_t width, height, instance_count, flip_winding;
    float pixels_per_unit, pixels_per_triangle, slope_offset, depth_offset;
    float w_plane[4];
    uint32_t level_triangles[16];
    float depth_range[2];
    uint32_t depth_clamp, float_depth;
    uint32_t look_keys, variant_count, look_bins, shadow;
} horde_compute_constants;

/* Where a table lies in the crowd's buffer, in texels. Both are whole rows of a texture. */
typedef struct horde_region {
    uint32_t first, size;
} horde_region;

typedef struct horde_gpu_buffer {
    size_t size; /* 0: the GPU has no such buffer */
    uint32_t texel_words;
    uint32_t layer_shift; /* as a texture, it has layers of HORDE_TABLE_SIDE >> this many rows */
    /* Of a list: which one it holds, and when that was last asked for. */
    uint32_t view, version;
    uint64_t last_use;
} horde_gpu_buffer;

/* As horde_mask.glsl reads it. */
typedef struct horde_gpu_mask {
    uint32_t frames, weights; /* texels into the asset's buffer */
    float radius;
    uint32_t unused;
} horde_gpu_mask;

/* What one half of the crowd's buffer holds. */
typedef struct horde_history_frame {
    uint32_t now, age;
    uint32_t asset_version;               /* 0: nothing */
    uint32_t rows[HORDE_CHANGING_TABLES]; /* that a pose can read */
} horde_history_frame;

/* The half of the crowd's buffer that holds the last frame. */
typedef struct horde_history {
    horde_cursor cursors[HORDE_CHANGING_TABLES];
    horde_history_frame past, present;
    uint64_t stamp; /* differs from one frame to the next */
    bool second;    /* the present is in the second half */
} horde_history;

/* Which instances a draw of the compute path takes: a bin and, if the asset has looks, a run of its keys. */
typedef struct horde_draw_source {
    uint32_t bin, first_key, key_count;
} horde_draw_source;

struct horde_renderer {
    horde_renderer_desc desc;
    horde_memory memory;
    horde_crowd *crowd;
    horde_renderer_info info;
    horde_model model;

    horde_gpu_buffer buffers[HORDE_BUFFER_COUNT];
    uint64_t list_uses;
    horde_region regions[HORDE_CHANGING_TABLES];
    horde_cursor cursors[HORDE_CHANGING_TABLES];
    uint32_t skin_first, tiles_first, masks_first; /* texels into the asset's buffer */
    horde_gpu_mask masks[HORDE_MAX_MASKS];

    uint32_t half_size; /* texels that all the regions take */
    uint32_t trims;     /* the crowd's, when they were laid out */
    horde_history history;

    /* The uploads under way: a queue, which is refilled with the changes of each table in `tables_to_send`. */
    horde_upload queue[HORDE_UPLOAD_QUEUE];
    uint32_t queue_count, queue_next;
    uint32_t tables_to_send;  /* a bit for each */
    uint32_t old_layer_shift; /* of the buffer that moves read */
    horde_upload upload;
    HORDE_ARRAY(horde_texel_change) scattered; /* gathered from the tables, and not yet queued */
    horde_words changed_rows;                  /* those being gathered */
    bool scattering;                           /* these uploads have too many changes to write one by one */

    horde_pass pass;
    uint32_t pass_version; /* of its list */
    HORDE_ARRAY(horde_draw) draws;
    HORDE_ARRAY(horde_draw_source) draw_sources;
    struct {
        horde_constants constants;
        float lighting[HORDE_LIGHTING_ROWS][4];
    } uniforms;

    horde_compute_pass compute_pass;
    horde_compute_constants compute_constants;
    horde_words compute_state;
};

static inline bool horde_renderer_is_uploading(const horde_renderer *renderer) {
    return renderer->queue_next < renderer->queue_count || renderer->tables_to_send;
}

static inline bool horde_has_history(const horde_renderer *renderer) {
    return renderer->desc.shader & HORDE_SHADER_HISTORY;
}

/* The first texel of the half that holds the present, or the past. */
static inline uint32_t horde_half_start(const horde_renderer *renderer, bool past) {
    return renderer->history.second != past ? renderer->half_size : 0;
}

/* Once `tables_to_send` is known: decides how their changes will be sent. */
void horde_renderer_plan_changes(horde_renderer *renderer);

/* Before a list's uploads: begins a new frame if the crowd has advanced. */
void horde_history_follow(horde_renderer *renderer, const horde_draw_list *list);
void horde_history_forget(horde_history *history);

/* Fills in a zeroed model. Release it even if this fails for lack of memory. */
bool horde_model_build(horde_model *model, horde_memory *memory, const horde_asset *asset, bool sprites,
                       const horde_renderer_desc *desc);
/* Part of that: sets `cloth`, and HORDE_SHADER_CLOTH if there is any. */
bool horde_model_find_cloth(horde_model *model, horde_memory *memory, const horde_asset *asset);
/* Whether a triangle of `part` that has this animated vertex must cast a shadow from its back too. */
bool horde_is_cloth(const horde_model *model, const horde_asset_info *info, const horde_part *part, uint32_t animated);
void horde_model_release(horde_model *model, horde_memory *memory);
/* False without memory. */
bool horde_model_build_clusters(horde_model *model, horde_memory *memory, const horde_asset_info *info);
/* The shader of a part in one variant and one kind of pass, without the crowd's bits. */
uint32_t horde_part_shader(const horde_model *model, uint32_t part, uint32_t material, bool depth_only);
/* Whether any variant has another material in this one's place. */
bool horde_material_varies(const horde_asset_info *info, uint32_t material);

/* Rebuilds the model if the crowd's asset or sprites were swapped, and updates the shaders' bits. */
horde_status horde_renderer_follow_crowd(horde_renderer *renderer, horde_error *error);
horde_status horde_renderer_check_list(const horde_renderer *renderer, const horde_draw_list *list, horde_error *error);
/* Holds between uploads. Returns NULL, or the first invariant that is broken. */
const char *horde_renderer_validate(const horde_renderer *renderer);

#endif
