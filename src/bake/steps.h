/* The later steps of a bake, which bake.c runs once the clips are selected and the meshes welded. */
#ifndef HORDE_BAKE_STEPS_H
#define HORDE_BAKE_STEPS_H

#include "asset/asset.h"
#include "bake/frames.h"

enum {
    HORDE_MAX_STORED_JOINTS = UINT16_MAX + 1
};

/* Finds a clip's root motion and whether it ends as it starts: sets its `velocity`, `gap` and `loop`. */
horde_status horde_analyze_motion(const horde_job *job, const horde_error_metric *metric, horde_baked_clip *clip);
/* Makes the frames, chooses between storing vertices and bones within the budget, and assembles the asset. */
horde_status horde_bake_in_best_store(horde_job *job, const horde_error_metric *metric, horde_baked_clips *clips,
                                      horde_frames *frames, horde_asset **asset);
/* Warns of clips that baked, but probably not as intended: still, mirrored, or over the tolerance. */
horde_status horde_warn_about_clips(const horde_job *job, const horde_error_metric *metric,
                                    const horde_baked_clips *clips, const horde_frames *frames,
                                    const horde_asset *asset);

/* The size of the stored animation, without the timeline that is built at load. */
uint64_t horde_store_bytes(horde_store store, const horde_skinned_mesh *skin, const horde_frames *frames);
/* The largest quantisation error of a stored point that lies within `bounds`. */
float horde_store_rounding(horde_store store, const horde_skinned_mesh *skin, const horde_bounds *bounds);

/* Builds the file and opens it, which runs the reader's checks. Replaces `*asset`, which starts as NULL. */
horde_status horde_assemble(horde_job *job, horde_store store, const horde_baked_clips *clips,
                            const horde_skinned_mesh *skin, const horde_frames *frames, horde_asset **asset);
/* Fills in `info`, `frames`, `skin` and `socket_frames`. The caller frees `frames`; the job owns the rest. */
horde_status horde_store_frames(horde_job *job, horde_store store, const horde_skinned_mesh *skin,
                                const horde_frames *frames, horde_contents *contents);
/* Fills in the levels, materials and images, after horde_store_frames. The job owns the memory. */
horde_status horde_store_geometry(horde_job *job, const horde_skinned_mesh *skin, const horde_frames *frames,
                                  horde_contents *contents);

#endif
