/* The bounds of what a pose shows. Games hide a prop by scaling it to nothing, or by parking it out of sight. */
#ifndef HORDE_BAKE_SEEN_BOUNDS_H
#define HORDE_BAKE_SEEN_BOUNDS_H

#include "bake/skinned_mesh.h"

/* Leaves out parts that have no area, and those whose gap from the rest is over `reach` times the rest's longest side.
 * With no area anywhere, it leaves nothing out. The pose must be finite. Returns false if out of memory. */
bool horde_seen_bounds(const horde_skinned_mesh *skin, const float *pose, float reach, horde_bounds *bounds);

#endif
