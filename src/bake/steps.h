/* The state of a bake, and the steps that follow selecting the clips and welding the meshes. bake.c runs them. */
#ifndef HORDE_BAKE_STEPS_H
#define HORDE_BAKE_STEPS_H

#include "asset/asset.h"
#include "bake/segment.h"

/* The frames of all clips. */
typedef struct horde_frames {
    horde_track track;
    horde_list keys;     /* horde_phase */
    horde_bounds bounds; /* of all poses, before quantisation */
} horde_frames;

/* The images as the file holds them. The job owns the memory. */
typedef struct horde_stored_images {
    uint32_t *index_of; /* for each of the rig's images, its place here or HORDE_NONE */
    horde_file_image *records;
    uint32_t *formats;
    uint8_t *bytes;
    size_t count, size;
} horde_stored_images;

/* Every member is safe to free while still zeroed. */
typedef struct horde_baker {
    horde_job *job;
    horde_baked_clips clips;
    horde_looks looks;
    horde_skinned_mesh skin;
    horde_stored_images images;
    horde_error_metric metric;
    float rounding; /* the quantisation error that the frames' spacing leaves room for */
    horde_frames frames;
    horde_asset *asset;
} horde_baker;

/* Fits the images into the texture budget and compresses them, after welding. The rig keeps small copies. */
horde_status horde_bake_textures(horde_baker *baker);
/* Finds a clip's root motion and whether it ends as it starts: sets its `velocity`, `travel`, `gap` and `loop`. */
horde_status horde_analyze_motion(const horde_baker *baker, horde_baked_clip *clip);
/* The seconds between the last two keys of the channel that has the most; 0 unless it has three. */
double horde_last_key_interval(const horde_rig_clip *clip);
/* Makes an untrimmed clip longer by that interval, in which it returns to its first pose. False if out of memory. */
bool horde_close_seam(horde_job *job, horde_baked_clip *clip, uint32_t travelling_node);
/* Sets every clip's `ground_velocity`, after horde_analyze_motion. */
horde_status horde_find_ground_velocities(horde_baker *baker);
/* Makes the frames, chooses between storing vertices and bones within the budget, and assembles the asset. */
horde_status horde_bake_in_best_store(horde_baker *baker);
/* Warns of clips that baked, but probably not as intended: still, mirrored, or over the tolerance. */
horde_status horde_warn_about_clips(const horde_baker *baker);

/* Replaces `frames`, and fills in each clip's frames, error and bounds. */
horde_status horde_make_frames(horde_baker *baker);
void horde_frames_free(horde_frames *frames);
/* The size of the stored animation, without the timeline that is built at load. */
uint64_t horde_store_bytes(const horde_baker *baker, horde_store store);
/* The largest quantisation error of a stored point. */
float horde_store_rounding(const horde_baker *baker, horde_store store);

/* Builds the file and opens it as `asset`, which runs the reader's checks. */
horde_status horde_assemble(horde_baker *baker, horde_store store);
/* Fills in `info`, `frames`, `skin` and `socket_frames`. The caller frees `frames`; the job owns the rest. */
horde_status horde_store_frames(const horde_baker *baker, horde_store store, horde_contents *contents);
/* Writes `count` joints of every pose, from `first` on. */
void horde_copy_matrices(const horde_frames *frames, uint32_t first, uint32_t count, horde_affine *out);
/* Fills in the masks, their frames and their weights, after horde_store_frames. The job owns the memory. */
horde_status horde_store_masks(const horde_baker *baker, float rounding, horde_contents *contents);
uint64_t horde_mask_bytes(const horde_baker *baker);
/* Fills in the levels and their parts, after horde_store_frames, and calls horde_store_materials. The job owns the
 * memory, here and below. */
horde_status horde_store_geometry(const horde_baker *baker, horde_contents *contents);
/* Fills in the materials, dyes, variants and images that `parts` need, and renumbers the parts' materials to match. */
horde_status horde_store_materials(const horde_baker *baker, horde_part *parts, horde_contents *contents);
/* Fills in `names`, and adds their strings to `text`. */
horde_status horde_store_name_list(const horde_baker *baker, horde_list *text, horde_contents *contents);

static inline uint32_t horde_frame_count(const horde_frames *frames) {
    return (uint32_t)frames->track.times.count;
}

#endif
