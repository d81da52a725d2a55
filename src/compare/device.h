/* Small OpenGL helpers: buffers, attributes, data textures and compute dispatch. */
#ifndef HORDE_COMPARE_DEVICE_H
#define HORDE_COMPARE_DEVICE_H

#include <horde/horde.h>

enum {
    HORDE_DATA_WIDTH = 2048 /* of a texture that holds an array; the shaders agree */
};

/* Leaves it bound to `target`. */
uint32_t horde_buffer_create(uint32_t target, size_t size, const void *bytes, uint32_t usage);

typedef enum horde_attribute_rate {
    HORDE_PER_VERTEX = 0,
    HORDE_PER_INSTANCE = 1
} horde_attribute_rate;

/* From the bound array buffer. 32-bit integers stay integers, and shorter ones are normalised. */
void horde_attribute(uint32_t location, int size, uint32_t type, horde_attribute_rate rate, size_t stride,
                     size_t offset);

/* An unfiltered texture with no storage yet, left bound. */
uint32_t horde_data_texture_create(uint32_t target);
void horde_bind_texture(uint32_t program, const char *name, uint32_t unit, uint32_t target, uint32_t texture);

/* Fails unless there are compute shaders that can read a buffer of `bytes`. */
horde_status horde_require_compute(uint64_t bytes, horde_error *error);
/* Dispatches in rows, since one dimension may be limited to 65,535 groups. The shader must skip any extra groups. */
void horde_dispatch(uint32_t groups);
/* GLSL for `uint group_index()`. */
extern const char horde_group_index_shader[];

#endif
