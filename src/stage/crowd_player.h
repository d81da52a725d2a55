/* Shows a scene with a horde_crowd, as a game would. */
#ifndef HORDE_STAGE_CROWD_PLAYER_H
#define HORDE_STAGE_CROWD_PLAYER_H

#include "stage/crowd_actor.h"
#include "stage/player.h"

typedef struct horde_crowd_player {
    horde_crowd_renderer renderer; /* first, so that the actor's `self` is both */
    horde_crowd *crowd;
    horde_id *ids; /* one for each walker */
    double time;
} horde_crowd_player;

/* A host that runs tasks on `*threads` threads. */
horde_host horde_thread_host(int *threads);
/* horde_sprites_create, on all cores. `desc` may be NULL. */
horde_sprites *horde_make_sprites(const horde_asset *asset, const horde_sprites_desc *desc, horde_error *error);

/* Spawns the scene as it stands. Destroy it even when this fails. */
horde_status horde_crowd_player_create(horde_crowd_player *player, const horde_scene *scene, const horde_asset *asset,
                                       const horde_crowd_desc *desc, horde_error *error);
void horde_crowd_player_destroy(horde_crowd_player *player);
/* After horde_scene_recast. */
horde_status horde_crowd_player_recast(horde_crowd_player *player, const horde_scene *scene, horde_error *error);
horde_counters horde_crowd_player_count(const void *self);
horde_player horde_crowd_player_interface(horde_crowd_player *player);

#endif
