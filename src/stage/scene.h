/* The benchmark scenes: who stands or walks where, playing what. A scene draws nothing; players follow it. */
#ifndef HORDE_STAGE_SCENE_H
#define HORDE_STAGE_SCENE_H

#include "stage/stage.h"

enum {
    HORDE_SCENE_RATE = 60, /* steps a second */
    HORDE_SCENE_CLIPS = 3
};

#define HORDE_SCENE_FADE 0.25F /* seconds */

typedef enum horde_scene_kind {
    HORDE_SCENE_TOP,
    HORDE_SCENE_FIELD,
    HORDE_SCENE_GROUP /* they stand as in top, before a perspective camera */
} horde_scene_kind;

typedef struct horde_scene_desc {
    horde_scene_kind kind;
    uint32_t count; /* 1 or more */
    uint32_t clip;  /* HORDE_NONE: the scene's choice */
    uint64_t seed;
} horde_scene_desc;

typedef struct horde_walker {
    float x, z; /* at step `since` */
    uint32_t since;
    float yaw;
    uint32_t slot;  /* of its clip, in horde_scene.clips */
    uint32_t phase; /* added to horde_scene_clock, in 2^-32 of a lap */
    uint32_t next_to_turn;
} horde_walker;

typedef struct horde_indices {
    uint32_t *items;
    uint32_t count;
} horde_indices;

typedef struct horde_scene {
    horde_scene_desc desc;
    float side;  /* of the square, which is centred on the origin */
    float speed; /* of every walker */
    horde_walker *walkers;

    float scale, lift;   /* make the character 1.8 m tall, with its feet on the ground */
    horde_bounds bounds; /* of one at the origin, over the scene's clips */
    uint32_t clips[HORDE_SCENE_CLIPS], clip_count;
    float durations[HORDE_SCENE_CLIPS];

    double time;
    uint32_t step;
    horde_indices turned, switched; /* the walkers that the last advance changed */

    uint64_t random;
    uint32_t *turn_queue; /* a ring: the first of the walkers who turn at each step */
    uint32_t turn_queue_length;
} horde_scene;

const char *horde_scene_name(horde_scene_kind kind);

horde_status horde_scene_create(horde_scene *scene, const horde_scene_desc *desc, const horde_asset *asset,
                                horde_error *error);
void horde_scene_destroy(horde_scene *scene);
/* Changes the character or the clip, and leaves everyone where they are. */
void horde_scene_recast(horde_scene *scene, const horde_asset *asset, uint32_t clip);
/* Moves towards the time `until`, by one step at most. Returns false if it is already there. */
bool horde_scene_advance(horde_scene *scene, double until);

/* How far into its lap a clip is for a walker with no phase. */
uint32_t horde_scene_clock(const horde_scene *scene, uint32_t slot);
/* Where a walker would be at `time`, had it always walked the way it does now. */
void horde_scene_position(const horde_scene *scene, const horde_walker *walker, double time, float position[3]);
/* The scene's camera and passes. */
horde_shot horde_scene_shot(const horde_scene *scene, float aspect);

#endif
