/* A back end that keeps its buffers in host memory, and checks each upload as it carries it out. */
#ifndef HORDE_TESTS_RENDER_FAKE_GPU_H
#define HORDE_TESTS_RENDER_FAKE_GPU_H

#include "support/play.h"

#include <horde/render.h>

typedef struct fake_buffer {
    uint8_t *bytes;
    size_t size;
    uint32_t height, layers; /* as a texture */
} fake_buffer;

enum {
    FAKE_LOGGED_WRITES = 4096
};

/* What one round of uploads did. */
typedef struct fake_log {
    size_t bytes[HORDE_BUFFER_COUNT], total_bytes; /* that came from the CPU */
    bool crowd_created;
    uint32_t scatters, write_count;
    horde_range writes[FAKE_LOGGED_WRITES]; /* the first of those to the crowd's buffer, in texels */
} fake_log;

typedef struct fake_gpu {
    horde_renderer_desc desc;
    horde_renderer *renderer;
    fake_buffer buffers[HORDE_BUFFER_COUNT], replaced;
    fake_log log;
} fake_gpu;

void fake_open(fake_gpu *gpu, horde_crowd *crowd, horde_renderer_desc desc);
void fake_close(fake_gpu *gpu);
/* Frees every buffer, as a lost device does. */
void fake_lose(fake_gpu *gpu);
/* Carries out up to `most` of the uploads that were begun, and returns whether it came to their end. */
bool fake_take(fake_gpu *gpu, uint32_t most);
/* Uploads all that a list needs, and fails the test unless the GPU then has it. Returns the bytes that were sent. */
size_t fake_sync(fake_gpu *gpu, const horde_draw_list *list);

/* Looks along -Z from (0, 1, `z`), with a right angle of view. */
const horde_draw_list *cull_from(horde_view *view, float z, bool full_detail);

#endif
