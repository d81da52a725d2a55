/* bench-sprites FILE.horde [ATLAS.png]: how long an asset takes to open, and its sprites to make and to open, on one
 * core. */
#include "sprites/sprites.h"
#include "cpu_time.h"
#include "stage/picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RUNS = 3
};

static void print_sprites(const horde_sprites *sprites) {
    uint32_t covered = 0;
    for (uint32_t i = sprites->palette_end; i < sprites->first_layer; i++) {
        covered += sprites->texels[i] != 0;
    }
    const horde_sprites_info *info = horde_sprites_get_info(sprites);
    printf("%u frames in %u views, %.1f texels along the asset's size, error %.2f%%\n", info->frame_count,
           info->view_count, horde_asset_get_info(sprites->asset)->size / info->texel_size, info->error);
    printf("%.2f MiB, of which %.2f are layers; %.0f%% of the tiles' texels are covered\n",
           (double)info->bytes / (1 << 20), (sprites->texel_count - sprites->first_layer) * 4.0 / (1 << 20),
           100.0 * covered / (sprites->first_layer - sprites->palette_end));
}

/* With every piece worn. */
static uint32_t color_at(const horde_sprites *sprites, size_t index) {
    uint32_t texel = sprites->texels[index];
    if (texel == 0 || texel >> 30) {
        return texel;
    }
    return sprites->texels[(texel & HORDE_LINK ? sprites->texels[texel & HORDE_LINK_MASK] : texel) & HORDE_ENTRY_MASK];
}

static horde_status write_atlas(const horde_sprites *sprites, const char *path, horde_error *error) {
    horde_picture picture;
    horde_status status =
        horde_picture_create(&picture, HORDE_TABLE_SIDE, (int)(sprites->first_layer / HORDE_TABLE_SIDE), error);
    for (size_t i = 0; status == HORDE_OK && i < sprites->first_layer; i++) {
        uint32_t texel = i < sprites->palette_end ? sprites->texels[i] : color_at(sprites, i);
        size_t row = (size_t)picture.height - 1 - i / HORDE_TABLE_SIDE;
        uint8_t *pixel = picture.pixels + (row * HORDE_TABLE_SIDE + i % HORDE_TABLE_SIDE) * 4;
        for (int channel = 0; channel < 4; channel++) {
            pixel[channel] = (uint8_t)(!texel ? 0 : channel == 3 ? 255 : (texel >> (6 * channel) & 63) * 255 / 63);
        }
    }
    status = status == HORDE_OK ? horde_picture_write_png(&picture, path, error) : status;
    horde_picture_destroy(&picture);
    return status;
}

/* In steps of a millisecond's work. */
static horde_sprites *make(const horde_asset *asset, int *steps, double *longest_step, horde_error *error) {
    horde_sprite_builder *builder = horde_sprite_builder_create(asset, NULL, error);
    horde_status status = builder ? HORDE_OK : error->status;
    *steps = 0;
    *longest_step = 0;
    for (float progress = 0; status == HORDE_OK && progress < 1; ++*steps) {
        double start = cpu_seconds();
        status = horde_sprite_builder_step(builder, 1, &progress, error);
        *longest_step = fmax(*longest_step, cpu_seconds() - start);
    }
    horde_sprites *sprites = builder ? horde_sprite_builder_finish(builder, error) : NULL;
    horde_sprite_builder_destroy(builder);
    return sprites;
}

/* Saves the sprites, and returns the seconds that they take to open in place, or infinity. */
static double time_reopening(const horde_sprites *sprites) {
    size_t size = (size_t)horde_sprites_get_info(sprites)->file_bytes;
    void *bytes = malloc(size);
    horde_sprites_save(sprites, bytes, size, NULL);
    double start = cpu_seconds();
    horde_sprites *opened = horde_sprites_open(sprites->asset, bytes, size, &(horde_asset_desc){.borrow = true}, NULL);
    double seconds = opened ? cpu_seconds() - start : INFINITY;
    horde_sprites_destroy(opened);
    free(bytes);
    return seconds;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: bench-sprites FILE.horde [ATLAS.png]\n", stderr);
        return 2;
    }
    horde_error error;
    double opening = INFINITY;
    double making = INFINITY;
    double reopening = INFINITY;
    double longest_step = INFINITY;
    int steps = 0;
    bool done = true;
    for (int run = 0; done && run < RUNS; run++) {
        double start = cpu_seconds();
        horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
        opening = fmin(opening, cpu_seconds() - start);
        start = cpu_seconds();
        double step = 0;
        horde_sprites *sprites = asset ? make(asset, &steps, &step, &error) : NULL;
        making = fmin(making, cpu_seconds() - start);
        longest_step = fmin(longest_step, step);
        reopening = sprites ? fmin(reopening, time_reopening(sprites)) : reopening;
        done = sprites;
        if (done && run == 0) {
            print_sprites(sprites);
            done = argc < 3 || write_atlas(sprites, argv[2], &error) == HORDE_OK;
        }
        horde_sprites_destroy(sprites);
        horde_asset_destroy(asset);
    }
    if (!done) {
        fprintf(stderr, "bench-sprites: %s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("CPU time, best of %d: %.2f ms to open the asset, and %.0f ms to open its sprites\n", RUNS, opening * 1e3,
           reopening * 1e3);
    printf("%.0f ms to make them, in %d steps of which the longest took %.1f ms\n", making * 1e3, steps,
           longest_step * 1e3);
    return EXIT_SUCCESS;
}
