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

/* Returns the node of a joint whose handedness in the clip differs from the rest pose's, or HORDE_NONE. */
static uint32_t find_flipped_joint(const horde_baker *baker, const horde_baked_clip *clip) {
    for (uint32_t joint = 0; joint < baker->skin.joint_count; joint++) {
        size_t offset = (size_t)joint * HORDE_MATRIX_FLOATS;
        double rest = horde_determinant(baker->skin.rest_pose + offset);
        for (uint32_t i = 0; rest != 0 && i < clip->frame_count; i++) {
            if (horde_determinant(horde_track_pose(&baker->frames.track, clip->first_frame + i) + offset) / rest <
                -0.01) {
                return ((const horde_rig_joint *)baker->skin.joints.items)[joint].node;
            }
        }
    }
    return HORDE_NONE;
}

static void warn_about_clip(const horde_baker *baker, const horde_baked_clip *clip, const horde_clip *stored) {
    const horde_job *job = baker->job;
    uint32_t flipped = find_flipped_joint(baker, clip);
    if (flipped != HORDE_NONE) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "clip '%s' mirrors '%s' with a negative scale, which shows inside out unless it is double-sided",
                      clip->name, job->rig.nodes[flipped].name);
    }
    if (job->desc.tolerance > 0 && stored->error > job->desc.tolerance * 1.0001F) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "clip '%s' is off by up to %.3g%%, over the tolerance: the model moves too far for its size. "
                      "Bake travelling clips in place, or store bones",
                      clip->name, stored->error);
    }
}

horde_status horde_warn_about_clips(const horde_baker *baker) {
    horde_evaluator evaluator;
    bool ok = horde_evaluator_init(&evaluator, &baker->metric, NULL);
    horde_name_list still = {0};
    uint32_t still_count = 0;
    for (uint32_t i = 0; ok && i < baker->clips.count; i++) {
        warn_about_clip(baker, &baker->clips.items[i], &baker->asset->clips[i]);
        if (is_still(&evaluator, &baker->clips.items[i], &baker->frames)) {
            horde_name_list_add(&still, baker->clips.items[i].name);
            still_count++;
        }
    }
    horde_evaluator_free(&evaluator);
    if (baker->job->rig.clip_count == 0) {
        horde_job_say(baker->job, HORDE_BAKE_NOTE, "it has no clips, so its rest pose is baked as one still clip");
    } else if (still_count) {
        horde_job_say(baker->job, HORDE_BAKE_WARNING, "nothing moves in clip%s %s", still_count > 1 ? "s" : "",
                      still.text);
    }
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}
