/* Takes the tasks' arcs to the crowds. */
#ifndef HORDE_STEER_WRITES_H
#define HORDE_STEER_WRITES_H

#include "steer/world.h"

/* Closes the gaps between the writes of a slice's tasks. */
void horde_steer_pack_writes(horde_world *world, uint32_t task_count);
horde_status horde_steer_flush_writes(horde_world *world, horde_error *error);

/* A step goes on after a crowd fails. This keeps the first failure, and its message. */
#define HORDE_GO_ON(status, error, call)                                                                               \
    do {                                                                                                               \
        horde_status latest = (call);                                                                                  \
        (status) = (status) == HORDE_OK ? latest : (status);                                                           \
        (error) = (status) == HORDE_OK ? (error) : NULL;                                                               \
    } while (0)

#endif
