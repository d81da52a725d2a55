/* The benchmark scenes: each character's position, heading and clip over time. A scene draws nothing itself. */
#ifndef HORDE_STAGE_SCENE_H
#define HORDE_STAGE_SCENE_H

#include "stage/stage.h"

enum {
    HORDE_SCENE_RATE = 60, /* steps a second */
    HORDE_SCENE_CLIPS = 3
};

#define HORDE_SCENE_FADE 0.25F  /* seconds */
#define HORDE_SIEGE_RADIUS 0.3F /* of a character */

typedef enum horde_scene_kind {
    HORDE_SCENE_TOP,
    HORDE_SCENE_FIELD,
    HORDE_SCENE_SIEGE, /* the scene gives only where characters start: a steering world moves them */
    HORDE_SCENE_GROUP  /* characters stand as in TOP, but the camera is a perspective one */
} horde_scene_kind;

typedef struct horde_scene_desc {
    horde_scene_kind kind;
    uint32_t count; /* 1 or more */
    uint32_t clip;  /* HORDE_NONE: the scene's choice */
    uint64_t seed;
} horde_scene_desc;

typedef struct horde_character {
    float x, z; /* at step `since` */
    uint32_t since;
    float yaw;
    uint32_t slot;         /* of its clip, in horde_scene.clips */
    uint32_t phase;        /* added to horde_scene_clock, in 2^-32 of the clip */
    uint32_t next_to_turn; /* links the characters that turn back at the same step */
} horde_character;

typedef struct horde_indices {
    uint32_t *items;
    uint32_t count;
} horde_indices;

typedef struct horde_scene {
    horde_scene_desc desc;
    float side;  /* of the square, which is centred on the origin */
    float speed; /* of every character that walks straight */
    horde_character *characters;
    horde_landscape landscape; /* of scene siege; zero in the others */

    float scale, lift;   /* make the character 1.8 m tall, with its feet on the ground */
    horde_bounds bounds; /* of one character at the origin, over the scene's clips */
    uint32_t clips[HORDE_SCENE_CLIPS], clip_count;
    float durations[HORDE_SCENE_CLIPS];

    double time;
    uint32_t step;
    horde_indices turned, switched; /* the characters that the last advance changed */

    uint64_t random;
    uint32_t *turn_queue; /* a timing wheel: for each step, the first character that turns back then */
    uint32_t turn_queue_length;
} horde_scene;

const char *horde_scene_name(horde_scene_kind kind);

horde_status horde_scene_create(horde_scene *scene, const horde_scene_desc *desc, const horde_asset *asset,
                                horde_error *error);
void horde_scene_destroy(horde_scene *scene);
/* Changes the asset or the clip, and keeps all positions. */
void horde_scene_set_clip(horde_scene *scene, const horde_asset *asset, uint32_t clip);
/* Moves towards the time `until`, by one step at most. Returns false if it is already there. */
bool horde_scene_advance(horde_scene *scene, double until);

/* The phase that the clip in `slot` has reached, before a character's own is added. */
uint32_t horde_scene_clock(const horde_scene *scene, uint32_t slot);
/* Where a character would be at `time`, had it always walked the way it does now. */
void horde_scene_position(const horde_scene *scene, const horde_character *character, double time, float position[3]);
/* The scene's camera and passes. */
horde_stage_settings horde_scene_settings(const horde_scene *scene, float aspect);

#endif
