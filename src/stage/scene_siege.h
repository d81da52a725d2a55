/* Steers the crowd of scene siege, through the calls that a game would make. */
#ifndef HORDE_STAGE_SCENE_SIEGE_H
#define HORDE_STAGE_SCENE_SIEGE_H

#include <horde/steer.h>

#include "stage/scene.h"

enum {
    HORDE_SIEGE_GOALS = 4
};

typedef struct horde_siege {
    horde_world *world; /* NULL in other scenes */
    horde_id goals[HORDE_SIEGE_GOALS];
    uint32_t step;  /* of the scene, when the goals were last moved */
    double seconds; /* of wall time, spent in steps so far */
} horde_siege;

/* The world, with its hills, walls and goals. Destroy it even when this fails. */
horde_status horde_siege_create(horde_siege *siege, const horde_scene *scene, horde_host host, horde_error *error);
void horde_siege_destroy(horde_siege *siege);
/* Steers the characters from where they now are. `ids` has one for each. */
horde_status horde_siege_add(horde_siege *siege, const horde_scene *scene, horde_crowd *crowd, const horde_id *ids,
                             horde_error *error);
/* Before the crowd advances. */
horde_status horde_siege_step(horde_siege *siege, const horde_scene *scene, double seconds, horde_error *error);

#endif
