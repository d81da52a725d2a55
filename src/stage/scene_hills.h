/* The hills and walls of scene siege, on a square that is centred on the origin. */
#ifndef HORDE_STAGE_SCENE_HILLS_H
#define HORDE_STAGE_SCENE_HILLS_H

#include "stage/landscape.h"

/* Destroy it even when this fails. */
horde_status horde_hills_create(horde_landscape *landscape, float side, horde_error *error);
float horde_hill_height(float x, float z);
bool horde_is_near_wall(float side, float x, float z, float margin);

#endif
