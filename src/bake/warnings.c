/* Warnings about clips that baked, but probably not as intended. */
#include "bake/skinning.h"
#include "bake/steps.h"

/* Motion below this fraction of the mesh's size is treated as an exporter's noise. */
#define STILL 1e-4F

static bool is_still(horde_evaluator *evaluator, const horde_baked_clip *clip, const horde_frames *frames) {
    float least = evaluator->metric->skin->size * STILL;
    bool still = clip->error <= least;
    for (uint32_t i = 1; still && i < clip->frame_count; i++) {
        still = horde_pose_distance(evaluator, horde_track_pose(&frames->track, clip->first_frame),
                                    horde_track_pose(&frames->track, clip->first_frame + i), least) <= least;
    }
    return still && clip->velocity[0] == 0 && clip->velocity[2] == 0;
}

/* Returns a joint whose handedness in the clip differs from the rest pose's, or HORDE_NONE. */
static uint32_t find_flipped_joint(const horde_skinned_mesh *skin, const horde_baked_clip *clip,
                                   const horde_frames *frames) {
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        size_t offset = (size_t)joint * HORDE_MATRIX_FLOATS;
        double rest = horde_determinant(skin->rest_pose + offset);
        for (uint32_t i = 0; rest != 0 && i < clip->frame_count; i++) {
            if (horde_determinant(horde_track_pose(&frames->track, clip->first_frame + i) + offset) / rest < -0.01) {
                return joint;
            }
        }
    }
    return HORDE_NONE;
}

static void warn_about_clip(const horde_job *job, const horde_skinned_mesh *skin, const horde_baked_clip *clip,
                            const horde_frames *frames, const horde_clip *stored) {
    uint32_t flipped = find_flipped_joint(skin, clip, frames);
    if (flipped != HORDE_NONE) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "clip '%s' mirrors '%s' with a negative scale, which shows inside out unless it is double-sided",
                      clip->name, job->rig.nodes[((const horde_rig_joint *)skin->joints.items)[flipped].node].name);
    }
    if (job->desc.tolerance > 0 && stored->error > job->desc.tolerance * 1.0001F) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "clip '%s' is off by up to %.3g%%, over the tolerance: the model moves too far for its size. "
                      "Bake travelling clips in place, or store bones",
                      clip->name, stored->error);
    }
}

horde_status horde_warn_about_clips(const horde_job *job, const horde_error_metric *metric,
                                    const horde_baked_clips *clips, const horde_frames *frames,
                                    const horde_asset *asset) {
    horde_evaluator evaluator;
    bool ok = horde_evaluator_init(&evaluator, metric, NULL);
    horde_name_list still = {0};
    uint32_t still_count = 0;
    for (uint32_t i = 0; ok && i < clips->count; i++) {
        warn_about_clip(job, metric->skin, &clips->items[i], frames, horde_asset_get_clip(asset, i));
        if (is_still(&evaluator, &clips->items[i], frames)) {
            horde_name_list_add(&still, clips->items[i].name);
            still_count++;
        }
    }
    horde_evaluator_free(&evaluator);
    if (job->rig.clip_count == 0) {
        horde_job_say(job, HORDE_BAKE_NOTE, "it has no clips, so its rest pose is baked as one still clip");
    } else if (still_count) {
        horde_job_say(job, HORDE_BAKE_WARNING, "nothing moves in clip%s %s", still_count > 1 ? "s" : "", still.text);
    }
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}
