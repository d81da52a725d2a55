/* DetourCrowd, from Recast Navigation, on an open square. */
#ifndef HORDE_BENCH_STEER_DETOUR_H
#define HORDE_BENCH_STEER_DETOUR_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour detour;

/* The square reaches `half_side` from the origin, and agents heed each other within `range`. Returns NULL on failure.
 */
detour *detour_create(float half_side, uint32_t capacity, float radius, float range);
void detour_destroy(detour *crowd);
/* An agent with separation, and no obstacle avoidance or path optimisation. Points are x, z. */
bool detour_add(detour *crowd, const float from[2], const float to[2], float speed);
void detour_update(detour *crowd, float seconds);
void detour_get(detour *crowd, uint32_t agent, float position[2], float velocity[2]);

#ifdef __cplusplus
}
#endif

#endif
