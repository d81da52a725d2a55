/* A character's size, which the tolerance and the height go by. It is that of the rest pose, unless the clips show
 * something quite different: a rest pose may lie on its back, be scaled to nothing, or have its props parked. */
#include "asset/reader.h"
#include "bake/sampler.h"
#include "bake/seen_bounds.h"
#include "bake/skinning.h"

#include <stdlib.h>

enum {
    MAX_CLIPS = 12,
    POSES_PER_CLIP = 4
};

/* Gaps, in sizes of the body, past which a part counts as parked: in any pose, and where the clips close the gap. */
#define FAR_OFF 4.0F
#define APART 0.25F

#define LEAST_SIZE (1 / HORDE_MAX_COORDINATE)

typedef struct measured_pose {
    const horde_baked_clip *clip; /* NULL for the rest pose */
    double time;
    float reach;
    horde_bounds bounds;
    float size, height; /* NaN if it is out of range */
} measured_pose;

/* Leaves the pose in skin->rest_pose. */
static horde_status measure(horde_job *job, horde_skinned_mesh *skin, measured_pose *pose) {
    horde_sampler sampler;
    bool ready = horde_sampler_init(&sampler, skin, pose->clip);
    bool finite = ready && horde_sample(&sampler, pose->time, HORDE_AFTER, skin->rest_pose);
    horde_sampler_free(&sampler);
    HORDE_TRY(ready ? horde_job_charge(job, 2 * skin->steps_to_skin) : HORDE_JOB_OUT_OF_MEMORY(job));
    float radius = 0;
    pose->bounds = HORDE_EMPTY_BOUNDS;
    pose->size = pose->height = NAN;
    if (!finite || !horde_measure_pose(skin, skin->rest_pose, &pose->bounds, &radius)) {
        return HORDE_OK;
    }
    if (!horde_seen_bounds(skin, skin->rest_pose, pose->reach, &pose->bounds)) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    pose->size = horde_longest_side(&pose->bounds);
    pose->height = pose->bounds.max[1] - pose->bounds.min[1];
    return HORDE_OK;
}

static int compare_sizes(const void *left, const void *right) {
    const measured_pose *a = left, *b = right;
    return (a->size > b->size) - (a->size < b->size);
}

/* Ties are broken, since qsort may leave equal items in any order. */
static int compare_heights(const void *left, const void *right) {
    const measured_pose *a = left, *b = right;
    return a->height != b->height ? (a->height > b->height) - (a->height < b->height)
           : a->clip != b->clip   ? (a->clip > b->clip) - (a->clip < b->clip)
                                  : (a->time > b->time) - (a->time < b->time);
}

/* Takes poses from all through the list of clips. Still clips count only if the first is one, as then all are. */
static horde_status measure_clips(horde_job *job, const horde_baked_clips *clips, horde_skinned_mesh *skin,
                                  measured_pose *poses, size_t *count) {
    uint32_t stride = (clips->count + MAX_CLIPS - 1) / MAX_CLIPS;
    for (uint32_t i = 0; i < clips->count; i += stride) {
        const horde_baked_clip *clip = &clips->items[i];
        for (int n = 1; n <= POSES_PER_CLIP && (i == 0 || !clip->still); n++) {
            poses[*count] =
                (measured_pose){clip, clip->start + (clip->end - clip->start) * n / POSES_PER_CLIP, .reach = FAR_OFF};
            HORDE_TRY(measure(job, skin, &poses[*count]));
            *count += poses[*count].size >= LEAST_SIZE;
        }
    }
    return HORDE_OK;
}

/* Compares with the quartiles of the clips' poses, so that a fall, a leap or a growth from nothing does not decide. */
static horde_status choose_pose(horde_job *job, const horde_baked_clips *clips, horde_skinned_mesh *skin,
                                measured_pose *chosen) {
    measured_pose poses[MAX_CLIPS * POSES_PER_CLIP];
    size_t count = 0;
    *chosen = (measured_pose){.reach = FAR_OFF};
    HORDE_TRY(measure(job, skin, chosen));
    HORDE_TRY(isnan(chosen->size) ? HORDE_OK : measure_clips(job, clips, skin, poses, &count));
    if (!count) {
        return HORDE_OK;
    }
    size_t low = (count - 1) / 4, high = count - 1 - low;
    qsort(poses, count, sizeof *poses, compare_sizes);
    float small = poses[low].size, large = poses[high].size;
    if (chosen->size > large * (1 + APART)) {
        chosen->reach = APART;
        HORDE_TRY(measure(job, skin, chosen));
    }
    qsort(poses, count, sizeof *poses, compare_heights);
    if (chosen->size > large * 2 || chosen->size < small / 2 || chosen->height < poses[low].height / 2) {
        *chosen = poses[high];
    }
    return HORDE_OK;
}

static horde_status adopt(horde_job *job, horde_skinned_mesh *skin, measured_pose *pose) {
    HORDE_TRY(measure(job, skin, pose));
    if (isnan(pose->size)) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "the rest pose reaches farther than %g units from the origin",
                              HORDE_MAX_COORDINATE);
    }
    skin->size = pose->size;
    skin->rest_bounds = pose->bounds;
    return pose->size < LEAST_SIZE
               ? HORDE_JOB_FAIL(job, HORDE_ERROR_FORMAT, "all of the model's vertices are at one point")
               : HORDE_OK;
}

horde_status horde_skinned_mesh_size(horde_job *job, const horde_baked_clips *clips, horde_skinned_mesh *skin) {
    skin->scale = job->extras.scale > 0 ? job->extras.scale : 1;
    skin->turn = job->rig.turn + job->extras.turn;
    measured_pose pose;
    HORDE_TRY(choose_pose(job, clips, skin, &pose));
    HORDE_TRY(adopt(job, skin, &pose));
    if (job->desc.height <= 0) {
        return HORDE_OK;
    }
    if (pose.height < pose.size * 1e-6F) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "the model is flat in Y, so it cannot be given a height");
    }
    skin->scale = job->desc.height / pose.height;
    if (job->desc.skip_meshes.count) {
        horde_job_say(job, HORDE_BAKE_NOTE, "it is scaled by %.7g; give that as --scale to a prop that is baked apart",
                      skin->scale);
    }
    return adopt(job, skin, &pose);
}
