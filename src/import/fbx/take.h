/* One take (an "animation stack"): the curves of its layers, and the value that they give each property at a time. */
#ifndef HORDE_IMPORT_FBX_TAKE_H
#define HORDE_IMPORT_FBX_TAKE_H

#include "import/fbx/curves.h"

/* What one layer does to one property. */
typedef struct horde_fbx_track {
    const struct horde_fbx_layer *layer;
    horde_fbx_curve curves[3];
    double values[3];             /* where there is no curve */
    struct horde_fbx_track *next; /* of a higher layer */
} horde_fbx_track;

typedef struct horde_fbx_layer {
    enum {
        HORDE_FBX_ADD,
        HORDE_FBX_REPLACE,
        HORDE_FBX_MIX
    } mode;
    bool composes_rotations, multiplies_scales;
    horde_fbx_track weight; /* in percent */
} horde_fbx_layer;

typedef struct horde_fbx_take {
    horde_fbx_scene *scene;
    bool has_tracks;
    double start, end;                              /* seconds */
    horde_fbx_track *(*factors)[HORDE_FBX_FACTORS]; /* by model */
    horde_fbx_track **percents;                     /* by the index of a blend channel's object */

    /* The instant that is evaluated; see horde_fbx_evaluate. */
    double time;
    bool early;
} horde_fbx_take;

/* All of the take goes in the file's temporary memory. */
horde_status horde_fbx_read_take(horde_fbx_scene *scene, const horde_fbx_object *stack, horde_fbx_take *take);

static inline horde_fbx_track *horde_fbx_percent_tracks(const horde_fbx_take *take,
                                                        const horde_fbx_blend_channel *channel) {
    return take->percents[channel->object->index];
}

horde_fbx_pose horde_fbx_take_pose(horde_fbx_take *take, uint32_t model);
/* Writes all of the model's morph weights. */
void horde_fbx_take_weights(horde_fbx_take *take, uint32_t index, float *weights);

#endif
