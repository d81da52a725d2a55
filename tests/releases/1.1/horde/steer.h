/* Steering for Horde's crowds: agents walk to goals around blocks and each other, over hills, and animate to match.
 * Needs libc and horde.h alone, and has the same conventions.
 *
 * A world is a rectangle of the XZ plane, and a point of it is x, z. The defaults suit metres. An agent is an instance
 * of a crowd whose position, yaw, velocity and turn rate the world writes.
 *
 * The same calls give the same bits on any processor and any number of threads, however time is divided into steps.
 * A world and its crowds belong to one thread at a time. Each task that a step gives the host takes 100 KiB of stack.
 */
#ifndef HORDE_STEER_H
#define HORDE_STEER_H

#include <horde/horde.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Worlds ---- */

typedef struct horde_world horde_world;

typedef struct horde_world_desc {
    horde_host host;
    float min[2], max[2]; /* required, and within 65,536 cells of the origin */
    /* Of the flow fields. They find any gap that is 1.125 cells wider than the agent, and than a cell. An agent's
     * radius is from 1/64 to 8 cells. Default 0.5, or 1 in a world of more than 512 by 512. */
    float cell_size;
    float tick_rate;   /* how many times a second each agent is steered, from 2 to 120; default 10 */
    float field_rate;  /* cells of flow field renewed a second; default 10 for each agent, and at least a million */
    uint32_t capacity; /* agents to make room for at once; the world grows past it */
    /* A call that would take the world past this is HORDE_ERROR_LIMIT. So is making a world in which `capacity` agents
     * and one goal would not fit. Default 2 GiB. */
    uint64_t max_bytes;
    uint64_t reserved[8];
} horde_world_desc;

typedef struct horde_world_info {
    float min[2], max[2];
    float cell_size, tick_rate;
    uint32_t agent_count, goal_count, block_count;
    uint32_t stale_fields; /* flow fields that have yet to catch up with their goal or the blocks */
    double time;           /* seconds */
    uint64_t updates;      /* how many times an agent has been steered */
    uint64_t writes;       /* how many of those were written to a crowd: one that stands still is not */
    uint64_t bytes;        /* in all */
    uint64_t agent_bytes;  /* the part that grows with the agents */
} horde_world_info;

HORDE_API horde_world *horde_world_create(const horde_world_desc *desc, horde_error *error);
/* Leaves the crowds alone, so instances keep their last velocity. */
HORDE_API void horde_world_destroy(horde_world *world);
/* As of this call; good until the next. */
HORDE_API const horde_world_info *horde_world_get_info(horde_world *world);

/* Steers those whose turn comes in the next `seconds`, from 0 to 60. Then advance each crowd by the same time: multiply
 * by the crowd's speed here if that is not 1. It allocates nothing, though a crowd may. If a crowd runs out of memory,
 * the step is still taken, and what could not be written is tried again at the next tick. */
HORDE_API horde_status horde_world_step(horde_world *world, double seconds, horde_error *error);

/* ---- Blocks ---- */

/* Blocks and goals have ids as instances do: never 0, never given out twice by one world, and below 2^53. */

/* Adds a box that nobody enters, from two opposite corners. It may overlap others and the world's edge. Agents that it
 * covers are put beside it at once; one for whom there is no room stands until there is. Returns 0 on failure. */
HORDE_API horde_id horde_world_add_block(horde_world *world, float x0, float z0, float x1, float z1,
                                         horde_error *error);
HORDE_API horde_status horde_world_remove_block(horde_world *world, horde_id block, horde_error *error);

/* ---- The ground ---- */

typedef struct horde_heights_desc {
    /* Rows along X, from the world's `min` to its `max` inclusive. They are copied, and interpolated bilinearly. */
    const float *heights;
    uint32_t columns, rows; /* 2 or more each */
    uint64_t reserved[4];
} horde_heights_desc;

/* NULL makes the ground flat, at 0, as it starts. Agents take the new height at their next tick. */
HORDE_API horde_status horde_world_set_heights(horde_world *world, const horde_heights_desc *desc, horde_error *error);

typedef struct horde_ground {
    float height;
    float normal[3];
    bool blocked; /* in a block, or outside the world, where the height is that of the nearest edge */
    uint32_t reserved[3];
} horde_ground;

HORDE_API horde_status horde_world_get_ground(const horde_world *world, float x, float z, horde_ground *ground,
                                              horde_error *error);

/* ---- Goals ---- */

/* A point, a disc, a box, or a box with rounded corners. Agents that cannot reach it get as near as they can. */
typedef struct horde_goal_desc {
    float position[2]; /* of its centre, which must be in the world, and may be in a block */
    float size[2];     /* of the box */
    float radius;      /* how far it reaches beyond the box */
    uint32_t reserved_word;
    uint64_t reserved[4];
} horde_goal_desc;

/* Returns 0 on failure. */
HORDE_API horde_id horde_world_add_goal(horde_world *world, const horde_goal_desc *desc, horde_error *error);
/* Takes constant time. Steps renew the flow field from the goal outwards, at the world's `field_rate`. Meanwhile agents
 * follow the old one, and those within 32 cells who have a clear line go straight. */
HORDE_API horde_status horde_world_move_goal(horde_world *world, horde_id goal, float x, float z, horde_error *error);
/* Its agents are left with no goal. */
HORDE_API horde_status horde_world_remove_goal(horde_world *world, horde_id goal, horde_error *error);
HORDE_API horde_status horde_world_get_goal(const horde_world *world, horde_id goal, horde_goal_desc *desc,
                                            horde_error *error);
/* Brings every flow field up to date, however long that takes: for a loading screen, after adding the agents. */
HORDE_API horde_status horde_world_finish_fields(horde_world *world, horde_error *error);

/* ---- Agents ---- */

typedef enum horde_gait {
    HORDE_GAIT_IDLE = 0,
    HORDE_GAIT_WALK = 1,
    HORDE_GAIT_RUN = 2
} horde_gait;

#define HORDE_GAIT_COUNT 3

/* How agents are animated. The world loops the clip that suits an agent's speed, at the rate that keeps its feet from
 * sliding. It leaves an instance alone while that plays any other clip, and takes over again when it loops one of
 * these, or when a one-shot has ended and the agent walks. */
typedef struct horde_gait_desc {
    /* By horde_gait. NULL: the first clip named "idle", "walk" or "run" in any case, or else the one with the shortest
     * name that contains the word, if there is one. "": none. */
    const char *clips[HORDE_GAIT_COUNT];
    /* The speed at which each clip's feet do not slide, at a scale of 1. Default: the clip's ground_velocity. A clip
     * with neither plays at a rate of 1: a walk up to 2 units a second, and a run above. The idle's is not used. */
    float speeds[HORDE_GAIT_COUNT];
    float fade;  /* seconds; default 0.25 */
    bool manual; /* the world plays nothing */
    uint64_t reserved[4];
} horde_gait_desc;

typedef struct horde_agent_desc {
    horde_id goal;   /* 0: none, so it stands, and makes way for others */
    float speed;     /* units a second, up to 128 cells; default 1.5 */
    float radius;    /* default 0.3 */
    float turn_rate; /* radians a second at most, and never more than a quarter turn a tick; default 6 */
    float lift;      /* the height of the instance's origin over the ground */
    horde_gait_desc gait;
    uint64_t reserved[6];
} horde_agent_desc;

typedef enum horde_agent_state {
    HORDE_AGENT_IDLE = 0, /* it has no goal */
    HORDE_AGENT_MOVING = 1,
    HORDE_AGENT_ARRIVED = 2, /* it touches its goal. It goes on to the middle if there is room, and then stands. */
    /* It stands as near as it can get: the goal is out of reach, or taken by others. It goes on when a way opens. */
    HORDE_AGENT_BLOCKED = 3
} horde_agent_state;

typedef struct horde_agent {
    horde_id goal;
    horde_agent_state state;
    float position[3]; /* on the ground, at the world's time */
    float yaw;
    float velocity[2];
    float speed, radius;
    uint32_t reserved[5];
} horde_agent;

/* These calls take any number of a crowd's ids, and do all of their work or none. Strides are as in horde.h. */

/* Each starts where its instance is, which must be in the world, and not attached. One in a block is put beside it.
 * Adding an agent again is how to teleport it or change its radius or gait.
 *
 * An agent goes by itself within two ticks once its instance is removed, and within a second once that is attached.
 * Before destroying a crowd, remove it from any world that will be used again. */
HORDE_API horde_status horde_world_add(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                                       const horde_agent_desc *descs, size_t stride, horde_error *error);
/* The instances stop where they are. Ids that are not agents are passed over. */
HORDE_API horde_status horde_world_remove(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                                          horde_error *error);
/* Forgets all of a crowd's agents, without touching the crowd. */
HORDE_API void horde_world_remove_crowd(horde_world *world, const horde_crowd *crowd);
/* For corpses: removes them as agents, if they are, and puts the instances on the ground, tilted to its slope over
 * `length` units about them. Each keeps its heading. */
HORDE_API horde_status horde_world_lay(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                                       float length, horde_error *error);
HORDE_API bool horde_world_has(const horde_world *world, const horde_crowd *crowd, horde_id id);

/* For these, an id that is not an agent is HORDE_ERROR_STALE_ID. Changes show at each agent's next tick. */

HORDE_API horde_status horde_world_get_agent(const horde_world *world, const horde_crowd *crowd, horde_id id,
                                             horde_agent *agent, horde_error *error);
/* `goal` may be 0. */
HORDE_API horde_status horde_world_set_goal(horde_world *world, const horde_crowd *crowd, const horde_id *ids,
                                            size_t count, horde_id goal, horde_error *error);
/* At a speed of 0 an agent holds its place, and still turns to face its way. */
HORDE_API horde_status horde_world_set_speed(horde_world *world, const horde_crowd *crowd, const horde_id *ids,
                                             size_t count, const float *speeds, size_t stride, horde_error *error);
/* Throws agents: each gains a velocity, x and z, that dies away over about a quarter of its length in distance. Blocks
 * stop a thrown body, and other bodies do not. Pushes add up, to 128 cells a second along each axis. */
HORDE_API horde_status horde_world_push(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                        const float *velocities, size_t stride, horde_error *error);
/* Pushes every agent within `radius` away from a point: at `speed` there, falling to 0 at the rim. Below 0 it pulls. */
HORDE_API horde_status horde_world_explode(horde_world *world, float x, float z, float radius, float speed,
                                           horde_error *error);

/* ---- Events ---- */

typedef struct horde_arrival {
    horde_crowd *crowd;
    horde_id id, goal;
    horde_agent_state state; /* that it entered: HORDE_AGENT_ARRIVED or HORDE_AGENT_BLOCKED */
    uint32_t reserved[3];
} horde_arrival;

/* Takes up to `capacity` arrivals; call again while `*count` is `capacity`. An agent has one waiting at most, its
 * latest, which goes if the agent is removed or given another goal. So a game need not poll. */
HORDE_API horde_status horde_world_poll(horde_world *world, horde_arrival *arrivals, size_t capacity, size_t *count,
                                        horde_error *error);

/* ---- Saves ---- */

/* A save names a crowd by its place in `crowds`, which must list all that have agents. Save the crowds at the same
 * moment. This sets `*size` to the save's length, and writes it unless `bytes` is NULL. */
HORDE_API horde_status horde_world_save(const horde_world *world, horde_crowd *const *crowds, size_t crowd_count,
                                        void *bytes, size_t capacity, size_t *size, horde_error *error);
/* Takes the restored crowds, in the same order. The world goes on exactly as the saved one would, with the same ids.
 * Of `desc`, only `host` and `max_bytes` are used. Damage is HORDE_ERROR_FORMAT, a later version of the format
 * HORDE_ERROR_UNSUPPORTED, and crowds that lack the agents' instances HORDE_ERROR_ARGUMENT. */
HORDE_API horde_world *horde_world_restore(const horde_world_desc *desc, horde_crowd *const *crowds, size_t crowd_count,
                                           const void *bytes, size_t size, horde_error *error);

#ifdef __cplusplus
}
#endif

#endif
