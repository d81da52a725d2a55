/* bench-sprites FILE.horde [ATLAS.png]: how long an asset takes to open and to make its sprites, on one core. */
#include "sprites/sprites.h"
#include "cpu_time.h"
#include "stage/picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RUNS = 5
};

static void print_sprites(const horde_sprites *sprites) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < sprites->texel_count; i++) {
        covered += sprites->texels[i] != 0;
    }
    const horde_sprites_info *info = horde_sprites_get_info(sprites);
    printf("%u frames in %u views, %.1f texels along the asset's size, error %.2f%%\n", info->frame_count,
           info->view_count, horde_asset_get_info(sprites->asset)->size / info->texel_size, info->error);
    printf("%.2f MiB, %.0f%% of its texels covered\n", (double)info->bytes / (1 << 20),
           100.0 * covered / sprites->texel_count);
}

static horde_status write_atlas(const horde_sprites *sprites, const char *path, horde_error *error) {
    horde_picture picture;
    horde_status status =
        horde_picture_create(&picture, HORDE_TABLE_SIDE, (int)(sprites->texel_count / HORDE_TABLE_SIDE), error);
    for (size_t i = 0; status == HORDE_OK && i < sprites->texel_count; i++) {
        uint32_t texel = sprites->texels[i];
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

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: bench-sprites FILE.horde [ATLAS.png]\n", stderr);
        return 2;
    }
    horde_error error;
    double opening = INFINITY;
    double making = INFINITY;
    bool done = true;
    for (int run = 0; done && run < RUNS; run++) {
        double start = cpu_seconds();
        horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
        opening = fmin(opening, cpu_seconds() - start);
        start = cpu_seconds();
        horde_sprites *sprites = asset ? horde_sprites_create(asset, NULL, &error) : NULL;
        making = fmin(making, cpu_seconds() - start);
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
    printf("CPU time, best of %d: %.2f ms to open, %.0f ms to make sprites\n", RUNS, opening * 1e3, making * 1e3);
    return EXIT_SUCCESS;
}
