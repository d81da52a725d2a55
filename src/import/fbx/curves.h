/* FBX's animation curves, of one number each. */
#ifndef HORDE_IMPORT_FBX_CURVES_H
#define HORDE_IMPORT_FBX_CURVES_H

#include "import/fbx/scene.h"

/* A key, and the span from it to the next. */
typedef struct horde_fbx_key {
    double time; /* seconds */
    float value;
    uint32_t flags;
    float slopes[2];  /* leaving this key, and arriving at the next */
    float weights[2]; /* the lengths of those tangents, as fractions of the span */
} horde_fbx_key;

typedef struct horde_fbx_extrapolation {
    uint8_t mode;       /* FBX's letter; 0 holds the value */
    double repetitions; /* may be infinite */
} horde_fbx_extrapolation;

typedef struct horde_fbx_curve {
    horde_fbx_key *keys;
    uint32_t count; /* 1 if the value never changes; 0 if there is no curve */
    uint32_t hint;  /* the key that was last found */
    double start, end;
    horde_fbx_extrapolation before, after;
    bool jumps;
} horde_fbx_curve;

/* The keys go in the file's temporary memory. */
horde_status horde_fbx_read_curve(horde_fbx_scene *scene, const horde_fbx_object *object, horde_fbx_curve *curve);

/* At a jump, gives the value just before it if `early` is set, and otherwise that just after. Needs a key. */
double horde_fbx_evaluate(horde_fbx_curve *curve, double time, bool early);

#endif
