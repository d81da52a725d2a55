/* Choosing the frames and the views. */
#include "base/error.h"
#include "base/host.h"
#include "sprites/plan.h"

enum {
    DEFAULT_BUDGET = 16 << 20,
    DEFAULT_FRAMES_PER_SECOND = 12,
    DEFAULT_DIRECTIONS = 16,
    DEFAULT_RESOLUTION = 64,
    LARGEST_BUDGET = 1 << 30,
    MOST_DIRECTIONS = 1024,
    FEWEST_DEFAULT_DIRECTIONS = 8,
    GOOD_TILE_TEXELS = 160, /* a figure about 16 tall; defaults are thinned rather than go under this */
    LEAST_TILE_BYTES = 32
};

/* In degrees. horde_sprite.glsl knows the borders between the rings, which lie midway. */
static const struct {
    float elevation, height;
    float share; /* of the directions */
} rings[HORDE_RING_COUNT] = {
    {-30, 36, 0.25f}, {6, 19, 1}, {25, 20, 0.875f}, {45, 21, 0.75f}, {67, 22, 0.375f}, {90, 24, 0},
};

double horde_sprites_intervals(const horde_sprite_plan *plan, uint32_t clip) {
    const horde_file_clip *stored = &plan->asset->contents.clips[clip];
    if (stored->frame_count == 1) {
        return 0;
    }
    double intervals = round((double)stored->duration * plan->desc.frames_per_second);
    return fmax(intervals, stored->flags & HORDE_CLIP_CLOSED ? 2 : 1);
}

double horde_sprites_frames(const horde_sprite_plan *plan, uint32_t clip) {
    double intervals = horde_sprites_intervals(plan, clip);
    return intervals > 0 && (plan->asset->contents.clips[clip].flags & HORDE_CLIP_CLOSED) ? intervals : intervals + 1;
}

/* Sets the rings' directions, and returns the number of frames. */
static double count(horde_sprite_plan *plan) {
    plan->view_count = 0;
    for (int i = 0; i < HORDE_RING_COUNT; i++) {
        plan->ring_directions[i] = (uint32_t)fmaxf(roundf((float)plan->desc.directions * rings[i].share), 1);
        plan->view_count += plan->ring_directions[i];
    }
    double frames = 0;
    for (uint32_t clip = 0; clip < plan->asset->info.clip_count; clip++) {
        frames += horde_sprites_frames(plan, clip);
    }
    return frames;
}

/* Gives up frames and directions, where the caller left them open, until the tiles can have a useful size. */
static double thin_defaults(horde_sprite_plan *plan) {
    horde_sprites_desc *desc = &plan->desc;
    bool thin_frames = desc->frames_per_second == 0;
    bool thin_directions = desc->directions == 0;
    double texels = fmin(GOOD_TILE_TEXELS, (double)desc->max_resolution * desc->max_resolution);
    double most_tiles = (double)desc->budget / (LEAST_TILE_BYTES + texels * sizeof(uint32_t));
    double frames = 0;
    for (int step = 0; step < 512; step++) {
        float thinning = powf(0.9f, (float)step);
        if (thin_frames) {
            desc->frames_per_second = DEFAULT_FRAMES_PER_SECOND * thinning;
        }
        if (thin_directions) {
            desc->directions = (uint32_t)fmaxf(roundf(DEFAULT_DIRECTIONS * sqrtf(thinning)), FEWEST_DEFAULT_DIRECTIONS);
        }
        frames = count(plan);
        if (frames * plan->view_count <= most_tiles) {
            break;
        }
    }
    return frames;
}

static void list_views(horde_sprite_plan *plan) {
    uint32_t index = 0;
    for (int ring = 0; ring < HORDE_RING_COUNT; ring++) {
        double step = HORDE_TURN / plan->ring_directions[ring];
        for (uint32_t i = 0; i < plan->ring_directions[ring]; i++, index++) {
            plan->views[index] = (horde_sprite_view){
                .axes = horde_axes_of(i * step, rings[ring].elevation * HORDE_TURN / 360),
                .azimuth_step = (float)step,
                .elevation_step = (float)(rings[ring].height * HORDE_TURN / 360),
                /* The same in every frame, so that what stands still does not shimmer; different in every view, so
                 * that no edge gains or loses coverage in all of them. */
                .phase = {(float)fmod(0.5 + index * 0.7548777, 1), (float)fmod(0.5 + index * 0.5698403, 1)},
            };
        }
    }
}

static void list_frames(horde_sprite_plan *plan) {
    horde_sprite_frame *frame = plan->frames;
    plan->record_count = plan->asset->info.clip_count;
    for (uint32_t clip = 0; clip < plan->asset->info.clip_count; clip++) {
        double intervals = horde_sprites_intervals(plan, clip);
        uint32_t frame_count = (uint32_t)horde_sprites_frames(plan, clip);
        for (uint32_t i = 0; i < frame_count; i++) {
            *frame++ = (horde_sprite_frame){
                .clip = clip, .share = horde_phase_at(i, intervals), .interval = horde_phase_at(1, intervals)};
        }
        plan->record_count += ((uint32_t)intervals + 1) * plan->view_count;
    }
}

horde_status horde_sprites_choose(horde_sprite_plan *plan, horde_error *error) {
    horde_sprites_desc *desc = &plan->desc;
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_sprites_desc", error));
    if (!(desc->frames_per_second >= 0 && isfinite(desc->frames_per_second))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites' frame rate must be a positive number");
    }
    if (desc->directions > MOST_DIRECTIONS) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "sprites can have at most %d directions", MOST_DIRECTIONS);
    }
    desc->budget = desc->budget == 0 ? DEFAULT_BUDGET : desc->budget < LARGEST_BUDGET ? desc->budget : LARGEST_BUDGET;
    desc->max_resolution = desc->max_resolution ? desc->max_resolution : DEFAULT_RESOLUTION;
    double frames = thin_defaults(plan);
    if (frames * plan->view_count * LEAST_TILE_BYTES > (double)desc->budget) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "a budget of %lu bytes cannot hold sprites of %.0f frames in %u views",
                          (unsigned long)desc->budget, frames, (unsigned)plan->view_count);
    }
    plan->frame_count = (uint32_t)frames;
    plan->tile_count = (uint32_t)(frames * plan->view_count);
    plan->views = horde_allocate(&desc->host, plan->view_count, sizeof *plan->views);
    plan->frames = horde_allocate(&desc->host, plan->frame_count, sizeof *plan->frames);
    plan->tiles = horde_allocate(&desc->host, plan->tile_count, sizeof *plan->tiles);
    if (!plan->views || !plan->frames || !plan->tiles) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    list_views(plan);
    list_frames(plan);
    return HORDE_OK;
}
