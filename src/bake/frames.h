/* Chooses and samples the frames of all clips. */
#ifndef HORDE_BAKE_FRAMES_H
#define HORDE_BAKE_FRAMES_H

#include "asset/format.h"
#include "bake/segment.h"

typedef struct horde_frames {
    horde_track track;
    horde_list keys;     /* horde_phase */
    horde_bounds bounds; /* of all poses, before rounding */
} horde_frames;

/* Replaces `frames`, which starts as {0}, and fills in the clips' frames, errors and bounds.
 * `rounding` is the error that storing the frames will add; their spacing leaves room for it. */
horde_status horde_make_frames(horde_job *job, const horde_error_metric *metric, horde_baked_clips *clips,
                               float rounding, horde_frames *frames);
void horde_frames_free(horde_frames *frames);

static inline uint32_t horde_frame_count(const horde_frames *frames) {
    return (uint32_t)frames->track.times.count;
}

#endif
