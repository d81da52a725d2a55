/* A scene with a crowd of one file, on a stage: what render, view and bench have in common. */
#ifndef HORDE_CLI_DEMO_H
#define HORDE_CLI_DEMO_H

#include "cli/scene_options.h"
#include "stage/scene_crowd.h"

/* It points into itself, so it must not be moved. */
typedef struct demo {
    scene_options *options;
    horde_asset *asset;
    horde_sprites *sprites;
    uint32_t clip; /* HORDE_NONE: the scene's choice */
    horde_scene scene;
    horde_scene_crowd scene_crowd;
    horde_runner runner;
    horde_stage stage;
} demo;

/* Loads the file and starts the scene: in a window if there is a `title`, or else headless. The picture is `zoom` times
 * the size in the options. Close it even when this fails. */
horde_status demo_open(demo *self, scene_options *options, const char *title, int zoom, horde_error *error);
void demo_close(demo *self);

/* Puts the camera where the scene has it. */
void demo_reset_camera(demo *self);
/* Starts the scene again with another number of characters. */
horde_status demo_set_count(demo *self, uint32_t count, horde_error *error);
horde_status demo_set_clip(demo *self, uint32_t clip, horde_error *error);
/* Reads the file again, and gives the running crowd the new asset. On failure the old one stays. */
horde_status demo_reload(demo *self, horde_error *error);

#endif
