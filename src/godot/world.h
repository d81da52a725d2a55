/* HordeWorld: a node that steers the instances of any number of HordeCrowds. */
#ifndef HORDE_GODOT_WORLD_H
#define HORDE_GODOT_WORLD_H

#include "godot/crowd.h"

extern const gd_class gd_world_class;

/* Before a crowd is destroyed. The HordeWorld may have been freed. */
void gd_world_forget(const gd_value *node, const gd_crowd *crowd);

#endif
