/* Renders lit, antialiased pictures of an export's mesh. */
#ifndef HORDE_CLI_EXPORT_RENDERER_H
#define HORDE_CLI_EXPORT_RENDERER_H

#include "cli/export/job.h"

typedef struct export_renderer {
    export_job *job;
    horde_mipmaps mipmaps;
    horde_canvas canvas;
    float pixel_size;
} export_renderer;

/* In pixels from the character's origin, with Y down; `right` and `bottom` are exclusive. */
typedef struct export_box {
    int left, top, right, bottom;
} export_box;

/* These two return false when out of memory. Close the renderer either way. */
bool export_renderer_open(export_renderer *renderer, export_job *job);
/* Makes room for pictures of this many pixels. */
bool export_renderer_reserve(export_renderer *renderer, size_t pixels);
void export_renderer_close(export_renderer *renderer);

void export_renderer_pose(export_renderer *renderer, const export_clip *clip, uint32_t frame);
/* The box that encloses the current pose; at least one pixel. */
export_box export_renderer_measure(const export_renderer *renderer, uint32_t direction);
/* Writes sRGB with straight alpha, in rows `stride` bytes apart. */
void export_renderer_draw(export_renderer *renderer, uint32_t direction, export_box box, uint8_t *pixels,
                          size_t stride);

#endif
