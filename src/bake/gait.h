/* Recognises walking, running and the like in a clip that stays on the spot. */
#ifndef HORDE_BAKE_GAIT_H
#define HORDE_BAKE_GAIT_H

#include "bake/contacts.h"

/* Writes the velocity along X and Z, in sizes of the mesh a second, at which the planted feet would stand still.
 * Returns false, and writes nothing, if the contacts are not those of a gait. */
bool horde_gait_velocity(const horde_contacts *contacts, float velocity[2]);

#endif
