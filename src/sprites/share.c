/* Choosing the frames. A clip that rests, or poses as another does, needs none of its own.
 *
 * The moment that looks least like any frame so far becomes the next frame (Gonzalez, "Clustering to minimize the
 * maximum intercluster distance", 1985). Each frame shrinks the gaps that are left, and leaves fewer texels for the
 * others; it stops when every gap is small beside a texel. */
#include "sprites/builder.h"

enum {
    MAX_SAMPLES = 512,
    AREA_VIEWS = 4
};

#define MAX_SAMPLED_ERROR 4.0f /* percent; a coarser level may lack a part that moves */

static float square_distance(const float a[3], const float b[3]) {
    const float offset[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return horde_dot(offset, offset);
}

static float mean_square_distance(float (*a)[3], float (*b)[3], uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += square_distance(a[i], b[i]);
    }
    return (float)(sum / count);
}

/* A prime stride shuffles the points, so that the first few of them already show most differences. */
static void pose_samples(const horde_sprite_builder *builder, uint32_t clip, horde_phase phase, float (*positions)[3]) {
    horde_blend blend = {0};
    horde_blend_add(&blend, builder->asset, clip, phase, 1);
    for (uint32_t i = 0; i < builder->sample_count; i++) {
        uint32_t point = (uint32_t)(i * UINT64_C(2654435761) % builder->mesh.point_count);
        horde_blend_vertex(&blend, builder->asset, builder->mesh.points[point], positions[i], NULL);
    }
}

static float (*samples_of(const horde_sprite_builder *builder, uint32_t moment))[3] {
    return builder->samples + (size_t)moment * builder->sample_count;
}

static void sample_moment(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t index) {
    horde_sprite_moment *moment = &builder->moments[index];
    float(*positions)[3] = builder->sharing ? samples_of(builder, index) : worker->canvas.positions;
    float(*nearby)[3] = worker->canvas.normals;
    horde_phase step = moment->interval / 4;
    pose_samples(builder, moment->clip, moment->phase, positions);
    pose_samples(builder, moment->clip, moment->phase > step ? moment->phase - step : moment->phase + step, nearby);
    moment->motion = mean_square_distance(positions, nearby, builder->sample_count);
    for (int view = 0; view < AREA_VIEWS; view++) {
        horde_axes axes =
            horde_axes_of((view + 0.5) * HORDE_TURN / 2 / AREA_VIEWS, (view % 2 ? 45 : 15) * HORDE_TURN / 360);
        horde_extent extent = horde_extent_of(positions, builder->sample_count, &axes);
        moment->area += (extent.max[0] - extent.min[0]) * (extent.max[1] - extent.min[1]) / AREA_VIEWS;
    }
}

static horde_status begin_sampling(horde_sprite_builder *builder, horde_error *error) {
    const horde_asset_info *info = &builder->asset->info;
    uint32_t level = info->level_count - 1;
    while (level > 0 && info->levels[level].error > MAX_SAMPLED_ERROR) {
        level--;
    }
    HORDE_TRY(horde_sprites_use_level(builder, level, error));
    builder->sample_count = builder->mesh.point_count < MAX_SAMPLES ? builder->mesh.point_count : MAX_SAMPLES;
    builder->item_count = builder->moment_count;
    builder->item_cost = builder->sample_count * 80.0 + 500;
    if (builder->sharing) {
        builder->samples = horde_reallocate(&builder->desc.host, NULL, 0, horde_sample_bytes(builder));
    }
    return builder->samples || !builder->sharing ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static horde_status sample(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    horde_sprites_run_workers(builder, first, end, sample_moment);
    return HORDE_OK;
}

const horde_sprite_stage horde_sample_stage = {begin_sampling, sample};

static void add_frame(horde_sprite_builder *builder, uint32_t moment) {
    builder->moments[moment].frame = builder->frame_count;
    builder->moments[moment].gap = 0;
    builder->frames[builder->frame_count++].moment = moment;
    builder->frame_area += builder->moments[moment].area;
}

/* Gives the newest frame to the moments that look more like it than like their own. Returns the one that is then
 * furthest from its frame. */
static uint32_t offer_newest_frame(horde_sprite_builder *builder) {
    uint32_t frame = builder->frame_count - 1, furthest = 0;
    float(*offered)[3] = samples_of(builder, builder->frames[frame].moment);
    for (uint32_t index = 0; index < builder->moment_count; index++) {
        horde_sprite_moment *moment = &builder->moments[index];
        float(*own)[3] = samples_of(builder, index);
        float gap = 0;
        for (uint32_t i = 0; i < builder->sample_count && gap < moment->gap; i++) {
            gap = horde_max(gap, square_distance(own[i], offered[i]));
        }
        if (gap < moment->gap) {
            moment->gap = gap;
            moment->frame = frame;
        }
        furthest = moment->gap > builder->moments[furthest].gap ? index : furthest;
    }
    return furthest;
}

static horde_status begin_sharing(horde_sprite_builder *builder, horde_error *error) {
    (void)error;
    for (uint32_t moment = 0; moment < (builder->sharing ? 1 : builder->moment_count); moment++) {
        add_frame(builder, moment);
    }
    horde_sprites_fit_frames(builder);
    builder->item_count = builder->sharing ? builder->moment_count : 0;
    builder->item_cost = builder->moment_count * 60.0;
    return HORDE_OK;
}

static horde_status share(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    for (uint32_t item = first; item < end; item++) {
        uint32_t furthest = offer_newest_frame(builder);
        if (sqrtf(builder->moments[furthest].gap) <= horde_sprites_allowed_gap(builder)) {
            builder->item_count = end;
            break;
        }
        add_frame(builder, furthest);
        horde_sprites_fit_frames(builder);
    }
    return HORDE_OK;
}

const horde_sprite_stage horde_share_stage = {begin_sharing, share};

float horde_sprites_sharing_error(const horde_sprite_builder *builder, uint32_t moment) {
    uint32_t shown = builder->frames[builder->moments[moment].frame].moment;
    return shown == moment
               ? 0
               : mean_square_distance(samples_of(builder, moment), samples_of(builder, shown), builder->sample_count);
}
