#include "raster/mipmaps.h"

#include "base/debug.h"
#include "base/host.h"

static void fill_tables(horde_mipmaps *mipmaps) {
    for (int i = 0; i < 256; i++) {
        mipmaps->linear_of[i] = horde_from_srgb((uint8_t)i);
    }
    int nearest = 0;
    for (int i = 0; i <= HORDE_SRGB_STEPS; i++) {
        float linear = (float)i / HORDE_SRGB_STEPS;
        while (nearest < 255 && mipmaps->linear_of[nearest] + mipmaps->linear_of[nearest + 1] < 2 * linear) {
            nearest++;
        }
        mipmaps->srgb_of[i] = (uint8_t)nearest;
    }
}

static inline void add_pixel(const horde_mipmaps *mipmaps, const horde_image *image, uint32_t x, uint32_t y,
                             float weight, float sum[4]) {
    const uint8_t *pixel = image->pixels + ((size_t)y * image->width + x) * 4;
    sum[0] += mipmaps->linear_of[pixel[0]] * weight;
    sum[1] += mipmaps->linear_of[pixel[1]] * weight;
    sum[2] += mipmaps->linear_of[pixel[2]] * weight;
    sum[3] += (float)pixel[3] * (1.0f / 255) * weight;
}

/* Makes the pixels of `to` from `first` to `end`. The last pixel of an odd row or column joins the two before it. */
static void shrink(const horde_mipmaps *mipmaps, const horde_image *from, const horde_image *to, uint8_t *pixels,
                   size_t first, size_t end) {
    uint32_t x = (uint32_t)(first % to->width), y = (uint32_t)(first / to->width);
    for (uint8_t *pixel = pixels + first * 4; pixel < pixels + end * 4; pixel += 4) {
        uint32_t rows = y + 1 < to->height ? 2 : from->height - 2 * y;
        uint32_t columns = x + 1 < to->width ? 2 : from->width - 2 * x;
        float weight = 1 / (float)(rows * columns);
        float sum[4] = {0};
        for (uint32_t row = 0; row < rows; row++) {
            for (uint32_t column = 0; column < columns; column++) {
                add_pixel(mipmaps, from, 2 * x + column, 2 * y + row, weight, sum);
            }
        }
        for (int channel = 0; channel < 3; channel++) {
            pixel[channel] = horde_to_srgb(mipmaps, sum[channel]);
        }
        pixel[3] = (uint8_t)lrintf(sum[3] * 255);
        x = x + 1 < to->width ? x + 1 : 0;
        y += x == 0;
    }
}

static bool allocate_chain(horde_mipmaps *mipmaps, const horde_asset_info *info, uint32_t image,
                           const horde_host *host) {
    if (image == HORDE_NONE || mipmaps->chains[image].count > 0) {
        return true;
    }
    horde_mipmap_chain *chain = &mipmaps->chains[image];
    horde_image level = info->images[image];
    chain->levels[chain->count++] = level;
    while (level.width > 1 || level.height > 1) {
        level.width = level.width > 1 ? level.width / 2 : 1;
        level.height = level.height > 1 ? level.height / 2 : 1;
        chain->levels[chain->count++] = level;
        chain->pixel_count += (size_t)level.width * level.height;
    }
    chain->first_step = mipmaps->step_count;
    mipmaps->step_count += (uint32_t)((chain->pixel_count + HORDE_MIPMAP_STEP - 1) / HORDE_MIPMAP_STEP);
    chain->pixels = horde_reallocate(host, NULL, 0, horde_array_bytes(chain->pixel_count, 4));
    return chain->pixels;
}

typedef struct filling {
    horde_mipmaps *mipmaps;
    uint32_t first_step, end_step;
} filling;

static size_t clamp_pixel(int64_t pixel, size_t count) {
    return pixel < 0 ? 0 : (uint64_t)pixel < count ? (size_t)pixel : count;
}

static void fill_chain(void *context, uint32_t image) {
    const filling *work = context;
    horde_mipmap_chain *chain = &work->mipmaps->chains[image];
    int64_t first = ((int64_t)work->first_step - chain->first_step) * HORDE_MIPMAP_STEP;
    int64_t end = ((int64_t)work->end_step - chain->first_step) * HORDE_MIPMAP_STEP;
    uint8_t *pixels = chain->pixels;
    for (uint32_t i = 1; i < chain->count; i++) {
        horde_image *level = &chain->levels[i];
        size_t count = (size_t)level->width * level->height;
        shrink(work->mipmaps, level - 1, level, pixels, clamp_pixel(first, count), clamp_pixel(end, count));
        level->pixels = pixels;
        pixels += count * 4;
        first -= (int64_t)count;
        end -= (int64_t)count;
    }
}

void horde_mipmaps_fill(horde_mipmaps *mipmaps, uint32_t first_step, uint32_t end_step, const horde_host *host) {
    horde_parallel_for(host, mipmaps->chain_count, fill_chain, &(filling){mipmaps, first_step, end_step});
}

bool horde_mipmaps_allocate(horde_mipmaps *mipmaps, const horde_asset_info *info, const horde_host *host) {
    mipmaps->chains = horde_allocate(host, info->image_count, sizeof *mipmaps->chains);
    if (!mipmaps->chains) {
        return false;
    }
    mipmaps->chain_count = info->image_count;
    for (uint32_t i = 0; i < info->material_count; i++) {
        if (!allocate_chain(mipmaps, info, info->materials[i].base_texture.image, host) ||
            !allocate_chain(mipmaps, info, info->materials[i].emissive_texture.image, host)) {
            return false;
        }
    }
    fill_tables(mipmaps);
    return true;
}

bool horde_mipmaps_build(horde_mipmaps *mipmaps, const horde_asset_info *info, const horde_host *host) {
    if (!horde_mipmaps_allocate(mipmaps, info, host)) {
        return false;
    }
    horde_mipmaps_fill(mipmaps, 0, mipmaps->step_count, host);
    return true;
}

void horde_mipmaps_free(horde_mipmaps *mipmaps, const horde_host *host) {
    for (uint32_t i = 0; i < mipmaps->chain_count; i++) {
        horde_free(host, mipmaps->chains[i].pixels, mipmaps->chains[i].pixel_count, 4);
    }
    horde_free(host, mipmaps->chains, mipmaps->chain_count, sizeof *mipmaps->chains);
}

typedef struct neighbors {
    uint32_t low, high;
    float high_weight;
} neighbors;

static inline neighbors neighbors_of(float coordinate, uint32_t size, uint8_t mode) {
    float place = coordinate * (float)size + 0.5f;
    uint32_t high = (uint32_t)place;
    bool repeat = mode == HORDE_WRAP_REPEAT;
    return (neighbors){
        .low = high > 0 ? high - 1 : (repeat ? size - 1 : 0),
        .high = high < size ? high : (repeat ? 0 : size - 1),
        .high_weight = place - (float)high,
    };
}

static inline void add_bilinear(const horde_mipmaps *mipmaps, const horde_image *image, const horde_texture *texture,
                                const float uv[2], float weight, float sum[4]) {
    neighbors x = neighbors_of(uv[0], image->width, texture->wrap_u);
    neighbors y = neighbors_of(uv[1], image->height, texture->wrap_v);
    add_pixel(mipmaps, image, x.low, y.low, weight * (1 - y.high_weight) * (1 - x.high_weight), sum);
    add_pixel(mipmaps, image, x.high, y.low, weight * (1 - y.high_weight) * x.high_weight, sum);
    add_pixel(mipmaps, image, x.low, y.high, weight * y.high_weight * (1 - x.high_weight), sum);
    add_pixel(mipmaps, image, x.high, y.high, weight * y.high_weight * x.high_weight, sum);
}

static void add_nearest(const horde_mipmaps *mipmaps, const horde_image *image, const float uv[2], float weight,
                        float sum[4]) {
    float x = horde_clamp(uv[0] * (float)image->width, 0, (float)(image->width - 1));
    float y = horde_clamp(uv[1] * (float)image->height, 0, (float)(image->height - 1));
    add_pixel(mipmaps, image, (uint32_t)x, (uint32_t)y, weight, sum);
}

static float level_of_detail(const horde_mipmap_chain *chain, const horde_footprint *footprint) {
    float longest_square = 1;
    for (int axis = 0; axis < 2; axis++) {
        float across = footprint->steps[axis][0] * (float)chain->levels[0].width;
        float down = footprint->steps[axis][1] * (float)chain->levels[0].height;
        float square = across * across + down * down;
        longest_square = square > longest_square ? square : longest_square;
    }
    return horde_clamp(log2f(longest_square) / 2, 0, (float)(chain->count - 1));
}

void horde_mipmaps_sample(const horde_mipmaps *mipmaps, const horde_texture *texture, const horde_footprint *footprint,
                          float color[4]) {
    const horde_mipmap_chain *chain = &mipmaps->chains[texture->image];
    HORDE_ASSERT(chain->count > 0);
    float uv[2] = {horde_wrap_uv(footprint->uv[0], texture->wrap_u), horde_wrap_uv(footprint->uv[1], texture->wrap_v)};
    float detail = level_of_detail(chain, footprint);
    bool nearest = detail == 0 ? texture->nearest : texture->minify & HORDE_MINIFY_NEAREST;
    if (texture->minify & (HORDE_MINIFY_NO_MIPMAPS | HORDE_MINIFY_NEAREST_MIPMAP)) {
        detail = texture->minify & HORDE_MINIFY_NO_MIPMAPS ? 0 : roundf(detail);
    }
    const horde_image *level = &chain->levels[(int)detail];
    float coarser = detail - (float)(int)detail;
    float sum[4] = {0};
    for (int i = 0; i < (coarser > 0 ? 2 : 1); i++) {
        float weight = i ? coarser : 1 - coarser;
        if (nearest) {
            add_nearest(mipmaps, level + i, uv, weight, sum);
        } else {
            add_bilinear(mipmaps, level + i, texture, uv, weight, sum);
        }
    }
    memcpy(color, sum, sizeof sum);
}

void horde_mipmaps_sample_cut_out(const horde_mipmaps *mipmaps, const horde_texture *texture,
                                  const horde_footprint *footprint, float color[4]) {
    horde_mipmaps_sample(mipmaps, texture, footprint, color);
    /* The place is scattered over the pixel, lest regular strands make a moire. Solid and clear areas need no more. */
    float scatter = horde_min(level_of_detail(&mipmaps->chains[texture->image], footprint), 1);
    if (scatter == 0 || color[3] == 0 || color[3] >= 1) {
        return;
    }
    horde_footprint point = {{footprint->uv[0], footprint->uv[1]}, {{0}}};
    for (int axis = 0; axis < 2; axis++) {
        float noise = footprint->uv[axis] * 754.8777f + footprint->uv[1 - axis] * 569.8403f;
        for (int i = 0; i < 2; i++) {
            point.uv[i] += footprint->steps[axis][i] * (noise - floorf(noise) - 0.5f) * scatter;
        }
    }
    float sharp[4];
    horde_mipmaps_sample(mipmaps, texture, &point, sharp);
    float solid = horde_clamp(1 - 8 * (sharp[3] - color[3]), 0, 1);
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = sharp[channel] + (color[channel] - sharp[channel]) * solid;
    }
    color[3] = sharp[3];
}
