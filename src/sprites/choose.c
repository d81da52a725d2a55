/* Choosing the frames and the views. */
#include "base/error.h"
#include "base/host.h"
#include "sprites/builder.h"

enum {
    DEFAULT_BUDGET = 16 << 20,
    DEFAULT_FRAMES_PER_SECOND = 12,
    DEFAULT_DIRECTIONS = 16,
    DEFAULT_RESOLUTION = 64,
    LARGEST_BUDGET = 1 << 30,
    MAX_DIRECTIONS = 1024,
    MIN_DEFAULT_DIRECTIONS = 8,
    GOOD_TILE_TEXELS = 160, /* a character about 16 texels tall; default frames and views give way to keep this */
    MIN_TILE_BYTES = 32
};

/* The views lie on rings of elevation, in degrees. horde_sprite.glsl hard-codes the borders, which lie midway. */
static const struct {
    float elevation, height;
    float scale; /* times horde_sprites_desc.directions */
} rings[HORDE_RING_COUNT] = {
    {-30, 36, 0.25f}, {6, 19, 1}, {25, 20, 0.875f}, {45, 21, 0.75f}, {67, 22, 0.375f}, {90, 24, 0},
};

double horde_sprites_intervals(const horde_sprite_builder *builder, uint32_t clip) {
    const horde_file_clip *stored = &builder->asset->contents.clips[clip];
    if (stored->frame_count == 1) {
        return 0;
    }
    double intervals = round((double)stored->duration * builder->desc.frames_per_second);
    return fmax(intervals, stored->flags & HORDE_CLIP_CLOSED ? 2 : 1);
}

double horde_sprites_frames(const horde_sprite_builder *builder, uint32_t clip) {
    double intervals = horde_sprites_intervals(builder, clip);
    return intervals > 0 && (builder->asset->contents.clips[clip].flags & HORDE_CLIP_CLOSED) ? intervals
                                                                                             : intervals + 1;
}

/* Sets the number of views in each ring and in all, and returns the number of frames. */
static double count_views_and_frames(horde_sprite_builder *builder) {
    builder->view_count = 0;
    for (int i = 0; i < HORDE_RING_COUNT; i++) {
        builder->ring_directions[i] = (uint32_t)fmaxf(roundf((float)builder->desc.directions * rings[i].scale), 1);
        builder->view_count += builder->ring_directions[i];
    }
    double frames = 0;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        frames += horde_sprites_frames(builder, clip);
    }
    return frames;
}

/* Lowers the frame rate and the directions, where left at their defaults, until the budget allows tiles of a useful
 * size. */
static double fit_defaults_to_budget(horde_sprite_builder *builder) {
    horde_sprites_desc *desc = &builder->desc;
    bool default_rate = desc->frames_per_second == 0;
    bool default_directions = desc->directions == 0;
    double texels = fmin(GOOD_TILE_TEXELS, (double)desc->max_resolution * desc->max_resolution);
    double max_tiles = (double)desc->budget / (MIN_TILE_BYTES + texels * sizeof(uint32_t));
    double frames = 0;
    for (int step = 0; step < 512; step++) {
        float factor = powf(0.9f, (float)step);
        if (default_rate) {
            desc->frames_per_second = DEFAULT_FRAMES_PER_SECOND * factor;
        }
        if (default_directions) {
            desc->directions = (uint32_t)fmaxf(roundf(DEFAULT_DIRECTIONS * sqrtf(factor)), MIN_DEFAULT_DIRECTIONS);
        }
        frames = count_views_and_frames(builder);
        if (frames * builder->view_count <= max_tiles) {
            break;
        }
    }
    return frames;
}

static void list_views(horde_sprite_builder *builder) {
    uint32_t index = 0;
    for (int ring = 0; ring < HORDE_RING_COUNT; ring++) {
        double step = HORDE_TURN / builder->ring_directions[ring];
        for (uint32_t i = 0; i < builder->ring_directions[ring]; i++, index++) {
            builder->views[index] = (horde_sprite_view){
                .axes = horde_axes_of(i * step, rings[ring].elevation * HORDE_TURN / 360),
                .azimuth_step = (float)step,
                .elevation_step = (float)(rings[ring].height * HORDE_TURN / 360),
                /* The same in every frame, so that what stands still does not shimmer; different in every view, so
                 * that no edge gains or loses coverage in all of them. */
                .sample_offset = {(float)fmod(0.5 + index * 0.7548777, 1), (float)fmod(0.5 + index * 0.5698403, 1)},
            };
        }
    }
}

static void list_frames(horde_sprite_builder *builder) {
    horde_sprite_frame *frame = builder->frames;
    builder->record_count = builder->asset->info.clip_count;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        double intervals = horde_sprites_intervals(builder, clip);
        uint32_t frame_count = (uint32_t)horde_sprites_frames(builder, clip);
        for (uint32_t i = 0; i < frame_count; i++) {
            *frame++ = (horde_sprite_frame){
                .clip = clip, .phase = horde_phase_at(i, intervals), .interval = horde_phase_at(1, intervals)};
        }
        builder->record_count += ((uint32_t)intervals + 1) * builder->view_count;
    }
}

horde_status horde_sprites_choose(horde_sprite_builder *builder, horde_error *error) {
    horde_sprites_desc *desc = &builder->desc;
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_sprites_desc", error));
    if (!(desc->frames_per_second >= 0 && isfinite(desc->frames_per_second))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites' frame rate must be a positive number");
    }
    if (desc->directions > MAX_DIRECTIONS) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "sprites can have at most %d directions", MAX_DIRECTIONS);
    }
    desc->budget = desc->budget == 0 ? DEFAULT_BUDGET : desc->budget < LARGEST_BUDGET ? desc->budget : LARGEST_BUDGET;
    desc->max_resolution = desc->max_resolution ? desc->max_resolution : DEFAULT_RESOLUTION;
    double frames = fit_defaults_to_budget(builder);
    if (frames * builder->view_count * MIN_TILE_BYTES > (double)desc->budget) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "a budget of %lu bytes cannot hold sprites of %.0f frames in %u views",
                          (unsigned long)desc->budget, frames, (unsigned)builder->view_count);
    }
    builder->frame_count = (uint32_t)frames;
    builder->tile_count = (uint32_t)(frames * builder->view_count);
    builder->views = horde_allocate(&desc->host, builder->view_count, sizeof *builder->views);
    builder->frames = horde_allocate(&desc->host, builder->frame_count, sizeof *builder->frames);
    builder->tiles = horde_allocate(&desc->host, builder->tile_count, sizeof *builder->tiles);
    if (!builder->views || !builder->frames || !builder->tiles) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    list_views(builder);
    list_frames(builder);
    return HORDE_OK;
}
