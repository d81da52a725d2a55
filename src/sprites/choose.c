/* Choosing the budget, the moments and the views. */
#include "sprites/builder.h"

enum {
    LAYER_BYTES = HORDE_TABLE_SIDE * HORDE_TABLE_SIDE * 4, /* the default budget grows by layers of the texture */
    MAX_DEFAULT_LAYERS = 4,
    DEFAULT_FRAMES_PER_SECOND = 12,
    DEFAULT_DIRECTIONS = 16,
    DEFAULT_RESOLUTION = 64,
    /* Texels along the asset's size. To stay good, frames are shared more freely, then the default budget grows, and
     * then the default directions give way, down to the first number. Only not to be poor do they go on to the second.
     */
    GOOD_RESOLUTION = 32,
    POOR_RESOLUTION = 16,
    FEW_DIRECTIONS = 12,
    MIN_DEFAULT_DIRECTIONS = 8,
    RECORD_BYTES = 16,
    MIN_TILE_BYTES = 32
};

#define SHELF_FILL 0.97 /* of the texels lie in tiles */
/* The furthest, in texels, that any point of a moment may be from the frame that stands in for it. */
#define NARROW_GAP 0.5f
#define WIDE_GAP 2.0f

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

double horde_sprites_moments(const horde_sprite_builder *builder, uint32_t clip) {
    double intervals = horde_sprites_intervals(builder, clip);
    return intervals > 0 && (builder->asset->contents.clips[clip].flags & HORDE_CLIP_CLOSED) ? intervals
                                                                                             : intervals + 1;
}

static void set_directions(horde_sprite_builder *builder, uint32_t directions) {
    builder->desc.directions = directions;
    builder->view_count = 0;
    for (int i = 0; i < HORDE_RING_COUNT; i++) {
        builder->ring_directions[i] = (uint32_t)fmaxf(roundf((float)directions * rings[i].scale), 1);
        builder->view_count += builder->ring_directions[i];
    }
}

static double count_moments(const horde_sprite_builder *builder) {
    double moments = 0;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        moments += horde_sprites_moments(builder, clip);
    }
    return moments;
}

/* Lowers the frame rate and the directions, where left at their defaults, until the tile table is a small part of the
 * budget. Returns the number of moments. */
static double fit_moments(horde_sprite_builder *builder) {
    horde_sprites_desc *desc = &builder->desc;
    bool default_rate = desc->frames_per_second == 0;
    desc->frames_per_second = default_rate ? DEFAULT_FRAMES_PER_SECOND : desc->frames_per_second;
    set_directions(builder, builder->default_directions ? DEFAULT_DIRECTIONS : desc->directions);
    double moments = count_moments(builder);
    for (int step = 0; step < 512; step++) {
        bool too_many = default_rate && moments > HORDE_MAX_SHARING_MOMENTS;
        if (!too_many && moments * builder->view_count * RECORD_BYTES <= (double)desc->budget / 4) {
            break;
        }
        desc->frames_per_second *= default_rate ? 0.9f : 1;
        if (!too_many && builder->default_directions && desc->directions > MIN_DEFAULT_DIRECTIONS) {
            set_directions(builder, desc->directions - 1);
        }
        moments = count_moments(builder);
    }
    builder->sharing = default_rate && moments <= HORDE_MAX_SHARING_MOMENTS;
    return moments;
}

static uint64_t record_bytes(const horde_sprite_builder *builder) {
    return horde_table_bytes(horde_sprites_record_count(builder), RECORD_BYTES);
}

static void estimate_texel_size(horde_sprite_builder *builder) {
    uint64_t budget = builder->desc.budget, records = record_bytes(builder);
    uint64_t room = budget > records ? budget - records : 1;
    room -= room > LAYER_BYTES ? room % LAYER_BYTES : 0;
    double texels = (double)room / sizeof(uint32_t) * SHELF_FILL;
    builder->texel_size = fmaxf((float)sqrt(builder->frame_area * builder->view_count / texels),
                                builder->asset->info.size / (float)builder->desc.max_resolution);
}

static bool is_coarser_than(const horde_sprite_builder *builder, uint32_t resolution) {
    resolution = resolution < builder->desc.max_resolution ? resolution : builder->desc.max_resolution;
    return builder->texel_size > builder->asset->info.size / (float)resolution;
}

float horde_sprites_allowed_gap(const horde_sprite_builder *builder) {
    return builder->texel_size * (is_coarser_than(builder, GOOD_RESOLUTION + 1) ? WIDE_GAP : NARROW_GAP);
}

void horde_sprites_fit_frames(horde_sprite_builder *builder) {
    horde_sprites_desc *desc = &builder->desc;
    for (estimate_texel_size(builder);; estimate_texel_size(builder)) {
        size_t layers = desc->budget / LAYER_BYTES;
        if (builder->default_budget && layers < MAX_DEFAULT_LAYERS && is_coarser_than(builder, GOOD_RESOLUTION)) {
            desc->budget = (layers + 1) * LAYER_BYTES + (size_t)record_bytes(builder);
        } else if (builder->default_directions && desc->directions > MIN_DEFAULT_DIRECTIONS &&
                   is_coarser_than(builder, desc->directions > FEW_DIRECTIONS ? GOOD_RESOLUTION : POOR_RESOLUTION)) {
            set_directions(builder, desc->directions - 1);
        } else {
            return;
        }
    }
}

void horde_sprites_list_views(horde_sprite_builder *builder) {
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

static void list_moments(horde_sprite_builder *builder) {
    horde_sprite_moment *moment = builder->moments;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        double intervals = horde_sprites_intervals(builder, clip);
        uint32_t count = (uint32_t)horde_sprites_moments(builder, clip);
        for (uint32_t i = 0; i < count; i++) {
            *moment++ = (horde_sprite_moment){.clip = clip,
                                              .phase = horde_phase_at(i, intervals),
                                              .interval = horde_phase_at(1, intervals),
                                              .gap = INFINITY};
        }
        builder->listed_moments += (uint32_t)intervals + 1;
    }
}

horde_status horde_sprites_choose(horde_sprite_builder *builder, horde_error *error) {
    horde_sprites_desc *desc = &builder->desc;
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_sprites_desc", error));
    if (!(desc->frames_per_second >= 0 && isfinite(desc->frames_per_second))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites' frame rate must be a positive number");
    }
    if (desc->directions > HORDE_MAX_DIRECTIONS) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "sprites can have at most %d directions", HORDE_MAX_DIRECTIONS);
    }
    builder->default_budget = desc->budget == 0;
    builder->default_directions = desc->directions == 0;
    desc->budget = builder->default_budget ? LAYER_BYTES : desc->budget;
    desc->budget = desc->budget < HORDE_MAX_SPRITE_BYTES ? desc->budget : HORDE_MAX_SPRITE_BYTES;
    desc->max_resolution = desc->max_resolution ? desc->max_resolution : DEFAULT_RESOLUTION;
    double moments = fit_moments(builder);
    if (moments > HORDE_MAX_INTERVALS || moments * builder->view_count * MIN_TILE_BYTES > (double)desc->budget) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "a budget of %lu bytes cannot hold sprites of %.0f frames in %u views",
                          (unsigned long)desc->budget, moments, (unsigned)builder->view_count);
    }
    builder->moment_count = (uint32_t)moments;
    builder->moments = horde_allocate(&desc->host, builder->moment_count, sizeof *builder->moments);
    builder->frames = horde_allocate(&desc->host, builder->moment_count, sizeof *builder->frames);
    if (!builder->moments || !builder->frames) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    list_moments(builder);
    return HORDE_OK;
}
