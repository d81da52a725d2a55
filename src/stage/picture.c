#include "stage/picture.h"

#include "base/error.h"
#include "stage/output.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdlib.h>

horde_status horde_picture_create(horde_picture *picture, int width, int height, horde_error *error) {
    *picture = (horde_picture){width, height, calloc((size_t)width * (size_t)height, 4)};
    return picture->pixels ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

void horde_picture_destroy(horde_picture *picture) {
    free(picture->pixels);
    *picture = (horde_picture){0};
}

static uint8_t average_square(const uint8_t *corner, size_t stride, size_t side) {
    size_t sum = 0;
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x < side; x++) {
            sum += corner[y * stride + x * 4];
        }
    }
    return (uint8_t)lround((double)sum / (double)(side * side));
}

void horde_picture_shrink(horde_picture *picture, int factor) {
    int shortest = picture->width < picture->height ? picture->width : picture->height;
    factor = factor < shortest ? factor : shortest;
    size_t stride = (size_t)picture->width * 4;
    size_t side = (size_t)factor;
    picture->width /= factor;
    picture->height /= factor;
    uint8_t *out = picture->pixels;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        for (size_t x = 0; x < (size_t)picture->width; x++) {
            for (size_t channel = 0; channel < 4; channel++) {
                *out++ = average_square(picture->pixels + (y * stride + x * 4) * side + channel, stride, side);
            }
        }
    }
}

double horde_picture_psnr(const horde_picture *a, const horde_picture *b) {
    size_t count = (size_t)a->width * (size_t)a->height;
    double squares = 0;
    for (size_t i = 0; i < count * 4; i++) {
        int difference = i % 4 == 3 ? 0 : a->pixels[i] - b->pixels[i];
        squares += difference * difference;
    }
    return fmin(10 * log10(255.0 * 255.0 * 3 * (double)count / squares), HORDE_PSNR_EQUAL);
}

static bool write_png(const void *context, FILE *file) {
    const horde_picture *picture = context;
    return stbi_write_png_to_func(horde_write_to_file, file, picture->width, picture->height, 4, picture->pixels, 0);
}

horde_status horde_picture_write_png(const horde_picture *picture, const char *path, horde_error *error) {
    return horde_write_stream(path, write_png, picture, error);
}
