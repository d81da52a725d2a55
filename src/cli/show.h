/* A file playing in a scene: what render, view and bench have in common. */
#ifndef HORDE_CLI_SHOW_H
#define HORDE_CLI_SHOW_H

#include "cli/scene_options.h"
#include "stage/crowd_player.h"

/* Start from {0}, and do not move it. Close it whatever has failed, while its context is still current. */
typedef struct show {
    scene_options *options;
    horde_asset *asset;
    horde_sprites *sprites;
    uint32_t clip; /* HORDE_NONE: the scene's choice */
    horde_scene scene;
    horde_crowd_player player;
    horde_playback playback;
    horde_headless *headless;
    horde_target target;
} show;

/* Reads the file and finds the clip; this needs no context. */
horde_status show_load(show *self, scene_options *options, horde_error *error);
/* Sets up the stage and the scene in the current context, to draw into `self->target`. */
horde_status show_start(show *self, horde_error *error);
/* All of the above, with a context and a target of its own, `zoom` times the size that the options give. */
horde_status show_open_headless(show *self, scene_options *options, int zoom, horde_error *error);
void show_close(show *self);

/* Puts the camera where the scene has it. */
void show_frame_scene(show *self);
/* Starts the scene again with another head count. */
horde_status show_set_count(show *self, uint32_t count, horde_error *error);
horde_status show_set_clip(show *self, uint32_t clip, horde_error *error);
/* Reads the file again, under the live crowd. If it is bad, the show goes on as it was. */
horde_status show_reload(show *self, horde_error *error);

#endif
