/* Keeps a horde_crowd in step with a scene, through the calls that a game would make. */
#ifndef HORDE_STAGE_SCENE_CROWD_H
#define HORDE_STAGE_SCENE_CROWD_H

#include "stage/crowd_renderer.h"
#include "stage/runner.h"
#include "stage/scene_siege.h"

typedef struct horde_scene_crowd {
    horde_crowd_renderer renderer; /* first, so that the drawable's `self` is both */
    horde_crowd *crowd;
    horde_id *ids; /* one for each character */
    double time;
    horde_siege siege;
} horde_scene_crowd;

/* A host that runs tasks on `*threads` threads. */
horde_host horde_thread_host(int *threads);
/* horde_sprites_create, on all cores. `desc` may be NULL. */
horde_sprites *horde_make_sprites(const horde_asset *asset, const horde_sprites_desc *desc, horde_error *error);

/* Spawns an instance for each character, where it now is. Destroy it even when this fails. */
horde_status horde_scene_crowd_create(horde_scene_crowd *self, const horde_scene *scene, const horde_asset *asset,
                                      const horde_crowd_desc *desc, horde_error *error);
void horde_scene_crowd_destroy(horde_scene_crowd *self);
/* Sets every instance's position, scale and clip again, after horde_scene_set_clip. */
horde_status horde_scene_crowd_reset(horde_scene_crowd *self, const horde_scene *scene, horde_error *error);
/* Gives each character about half of the pieces, a variant and dyes, at random, where the asset has them. */
horde_status horde_scene_crowd_vary(horde_scene_crowd *self, const horde_scene *scene, horde_error *error);
horde_counters horde_scene_crowd_count(const void *self);
horde_scene_renderer horde_scene_crowd_renderer(horde_scene_crowd *self);

#endif
