/* The clips to bake: selected from the rig, renamed and trimmed as the options say. */
#ifndef HORDE_BAKE_CLIPS_H
#define HORDE_BAKE_CLIPS_H

#include "bake/job.h"

/* Poses closer than this fraction of the mesh's size count as equal. */
#define HORDE_SAME_POSE 2e-3F

typedef struct horde_baked_clip {
    const horde_rig_clip *source;
    const char *name;
    horde_bake_clip settings; /* all matching entries of the options, merged; markers are kept apart */
    double start, end;        /* in the source's seconds */
    bool still;               /* it lasts one frame, or has no key that differs from the first */

    /* From horde_analyze_motion. Distances are in the asset's units. */
    float velocity[3]; /* root motion, subtracted from every pose */
    float origin[3];   /* where the clip was cut from, subtracted likewise */
    float travel;      /* how far the root ends from its start, over the ground, before any is subtracted */
    bool loop;
    float gap; /* the distance between the last pose and the first */

    /* From horde_find_ground_velocities: `velocity`, or an estimate, which no pose is moved by. */
    float ground_velocity[3];

    /* From horde_make_frames. */
    bool closed; /* the last key shows the first frame */
    uint32_t first_frame, frame_count, first_key;
    float error, radius;
    horde_bounds bounds;
} horde_baked_clip;

typedef struct horde_baked_marker {
    const char *name;
    uint32_t clip;
    float time;
} horde_baked_marker;

typedef struct horde_baked_clips {
    horde_baked_clip *items;
    horde_baked_marker *markers;
    uint32_t count, marker_count;
} horde_baked_clips;

/* Gives at least one clip: a rig with none gets its rest pose. The job owns the memory. */
horde_status horde_select_clips(horde_job *job, horde_baked_clips *clips);

#endif
