/* The game: a field of characters, some of whom change their minds at each step. It knows no graphics API. */
#ifndef EXAMPLE_SCENE_H
#define EXAMPLE_SCENE_H

#include <horde/horde.h>

enum {
    SCENE_WIDTH = 640,
    SCENE_HEIGHT = 360,
    SCENE_SHADOW_SIDE = 1024,
    SCENE_STEPS = 8,
    SCENE_COLUMNS = 40,
    SCENE_ROWS = 100
};

typedef struct scene {
    horde_asset *asset;
    horde_sprites *sprites;
    horde_crowd *crowd;
    horde_view *views[2];
    const horde_draw_list *eye, *sun; /* what the last step culled */
    horde_id ids[SCENE_ROWS * SCENE_COLUMNS];
    uint32_t count, step;
} scene;

/* These end the program if they fail. */
void scene_create(scene *game, const char *path);
void scene_step(scene *game);
void scene_destroy(scene *game);

#endif
