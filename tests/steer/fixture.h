/* A world with two crowds of puppets, and ways to watch them. It looks at the crowds, as a player would. */
#ifndef HORDE_TESTS_STEER_FIXTURE_H
#define HORDE_TESTS_STEER_FIXTURE_H

#include "steer/world.h"
#include "support/check.h"
#include "support/puppet.h"
#include "support/random.h"

#define FRAME (1.0 / 60)
/* The ground speeds of the puppet's walk and run. */
#define WALK_SPEED 1.0F
#define RUN_SPEED 3.0F

enum {
    MAX_WALKERS = 24000,
    MAX_BOXES = 32
};

typedef struct walker {
    horde_crowd *crowd;
    horde_id id;
    float radius;
} walker;

typedef struct field {
    horde_asset *asset;
    horde_crowd *crowds[2];
    horde_world *world;
    horde_error error;
    test_random random;
    walker *walkers;
    uint32_t count;
    horde_box boxes[MAX_BOXES];
    uint32_t box_count;
} field;

#define assert_ok(self, call) check_status(self, call, HORDE_OK, "", __FILE__, __LINE__)
/* The message must contain `words`. */
#define assert_fails(self, call, status, words) check_status(self, call, status, words, __FILE__, __LINE__)
void check_status(const field *self, horde_status actual, horde_status expected, const char *words, const char *file,
                  int line);

horde_asset *walking_puppet(uint32_t first_clip);
/* Without bounds, the world reaches 40 from the origin. Closing validates it. */
field *open_field(horde_world_desc desc);
void close_field(field *self);

horde_id add_block(field *self, float x0, float z0, float x1, float z1);
horde_id add_goal(field *self, float x, float z);
horde_id spawn_at(field *self, int crowd, float x, float z);
/* At random places in the area. Returns the first one's index. */
uint32_t add_walkers(field *self, int crowd, uint32_t count, horde_box area, horde_agent_desc desc);
/* Of the first crowd, facing +Z. */
horde_id add_walker(field *self, float x, float z, horde_agent_desc desc);

void step(field *self, double seconds);
/* Frame by frame. */
void play(field *self, double seconds);
/* The same, and at each frame nobody's centre may be within `margin` radii of a block. */
void play_clear_of_blocks(field *self, double seconds, float margin);

horde_motion motion_of(field *self, uint32_t index);
horde_agent agent_of(field *self, uint32_t index);
float distance_to(field *self, uint32_t index, float x, float z);
/* The part of the walkers that are closer to another than 0.8 of their two radii. */
double crowding(field *self);
/* Of every agent's state. */
uint64_t digest(field *self);
/* To be freed. */
void *save_world(field *self, size_t *size);

/* Two crowds of two sizes on hills, with a wall, a pen that nobody can leave, and three goals. */
field *open_battle(horde_world_desc desc, uint32_t count);
/* One frame of a script that uses every call. */
void fight(field *self, uint32_t frame);

#endif
