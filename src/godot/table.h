/* One of the render layer's buffers, as a Texture2DArray. Godot can update no less than a layer, so a buffer that
 * changes gets short ones. */
#ifndef HORDE_GODOT_TABLE_H
#define HORDE_GODOT_TABLE_H

#include "godot/engine.h"

#include <horde/render.h>

enum {
    GD_MAX_LAYERS = 256 /* the fewest that OpenGL ES 3.0 promises */
};

/* Zeros are an empty one. */
typedef struct gd_table {
    gd_value texture; /* replaced when it changes size */
    gd_value images;  /* an array, with one for each layer */
    size_t layer_bytes;
    uint32_t layer_count;
    uint32_t layer_shift; /* as the shaders' horde_wrap takes it */
    bool changed[GD_MAX_LAYERS];
} gd_table;

horde_status gd_table_upload(gd_table *table, const horde_upload *upload, horde_error *error);
/* Sends the GPU what has changed. */
void gd_table_flush(gd_table *table);
void gd_table_release(gd_table *table);

#endif
