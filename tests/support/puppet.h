/* The puppet: a small asset whose every pose has a formula.
 *
 * At rest it is a closed column, 2 tall, from -0.25 to 0.25 in X and Z, standing on the origin. Its texture is red
 * above Y = 1 and blue below. A green, double-sided flag at Z = 0 spans X from 0.25 to 0.75 and Y from 1.5 to 2; its
 * mask cuts away the half beyond X = 0.5. There are three levels, and a socket, "tip", that moves with (0, 2, 0). */
#ifndef HORDE_TESTS_SUPPORT_PUPPET_H
#define HORDE_TESTS_SUPPORT_PUPPET_H

#include "asset/format.h"

/* A point (x, y, z) goes to (x + slide, y * (1 - squash), z + lean * max(y - 1, 0)^2). That is linear, so a blend of
 * poses is the pose of the blended numbers. */
typedef struct puppet_pose {
    double slide, squash, lean;
} puppet_pose;

/* Poses are linear between the keys given here, and 0 where none is. */
enum {
    PUPPET_WALK, /* "walk", 1 s, closed loop: lean 0.5 at 0.25 s and -0.5 at 0.75 s, with markers "left" and "right" */
    PUPPET_RUN,  /* "run", 0.5 s, closed loop with uneven keys: slide 0.4 at 0.05 s, -0.1 at 0.06 s, -0.4 at 0.3 s */
    PUPPET_ATTACK, /* "attack", 0.8 s, once: lean 1 and slide 0.5 at 0.4 s, with the marker "hit" */
    PUPPET_DIE,    /* "die", 2 s, once: ends with squash 0.9 and slide 3 */
    PUPPET_STILL,  /* "still", 0 s: the rest pose */
    PUPPET_JUMP,   /* "jump", 1 s, a loop that is not closed: slide is 0 before 0.5 s and 1 from then on */
    PUPPET_CLIP_COUNT
};

/* How far a decoded position may be from the formula. */
#define PUPPET_TOLERANCE 1e-4

/* The joint of the mask "upper" is at Y = 1, and slides and squashes. That of "top" is at 1.5, and leans too. */
enum {
    PUPPET_UPPER = 1,
    PUPPET_TOP = 2,
    PUPPET_MASK_RADIUS = 12
};

typedef struct puppet_desc {
    horde_store store;   /* default: vertices */
    uint32_t sides;      /* default 4; more make the column round */
    uint32_t segments;   /* up the column, a multiple of 8; default 8 */
    uint32_t clip_count; /* default PUPPET_CLIP_COUNT; further clips repeat those, named "walk6", "run7" and so on */
    uint32_t first_clip; /* the clips' order is rotated to start with this one */
    float stretch;       /* multiplies durations and marker times; default 1 */
    uint32_t mask_count; /* up to 2; default none */
    uint32_t first_mask; /* 1 starts with "top" */
} puppet_desc;

/* Contents that a test may change before it opens them. */
typedef struct puppet {
    horde_contents contents;
    float (*rest)[3]; /* of each animated vertex */
    horde_file_clip *clips;
    horde_phase *keys;
    void *frames, *skin;
    horde_level levels[3];
    horde_part parts[6];
    horde_vertex *vertices;
    uint32_t *indices;
    horde_material materials[2];
    horde_file_image images[2];
    uint8_t pixels[2][8][8][4];
    horde_file_marker markers[3];
    uint32_t socket_name;
    horde_affine *socket_frames;
    char *text;
    horde_file_name mask_names[2];
    horde_file_mask masks[2];
    horde_affine *mask_frames;
    horde_mask_weight *mask_weights;
} puppet;

/* All of these fail the test rather than return NULL, save where they take an error. `desc` may be NULL. */
horde_asset *puppet_asset(const puppet_desc *desc);
puppet *puppet_create(const puppet_desc *desc);
void puppet_destroy(puppet *model);
/* The bytes of a file, to be freed. */
void *contents_bytes(const horde_contents *contents, size_t *size);
horde_asset *contents_open(const horde_contents *contents, horde_error *error);

/* `clip` is one of the PUPPET_ values, and `seconds` is clamped to it, before any stretch. */
puppet_pose puppet_pose_at(uint32_t clip, double seconds);
void puppet_move(puppet_pose pose, const float rest[3], float moved[3]);
/* The normal of the animated vertex at `rest`. */
void puppet_normal(puppet_pose pose, const float rest[3], float normal[3]);

#endif
