/* What a file holds for each mask beside its joint's matrices: the weights, and a radius. */
#include "asset/masks.h"
#include "bake/skinning.h"
#include "bake/steps.h"
#include "base/vector.h"

#include <cglm/cglm.h>

/* Between two frames a joint's matrix shrinks a little, and its inverse grows. */
#define RADIUS_MARGIN 1.05F
/* A joint that has shrunk to this fraction of its largest size has vanished, and says nothing of the radius. */
#define VANISHED 0.01F

typedef struct mask_baker {
    const horde_baker *baker;
    uint32_t joint;             /* in a pose */
    bool *below;                /* for each node: it is a descendant of the joint's */
    horde_mask_weight *weights; /* for each point */
} mask_baker;

static void mark_descendants(const horde_rig *rig, uint32_t top, bool *below) {
    for (uint32_t node = 0; node < rig->node_count; node++) {
        uint32_t parent = rig->nodes[node].parent;
        below[node] = parent != HORDE_NONE && (parent == top || below[parent]);
    }
}

/* The joint itself is in the same place in both clips once the upper one is carried, so its weight favours neither.
 * A point is then exactly where a skeleton would put it, unless it has joints on both sides of this one. */
static horde_mask_weight weigh(const mask_baker *self, const horde_influence *influences, uint32_t count) {
    const horde_rig_joint *joints = self->baker->skin.joints.items;
    float inside = 0, outside = 0, own = 0;
    for (const horde_influence *each = influences; each < influences + count; each++) {
        uint32_t node = joints[each->joint].node;
        *(node == joints[self->joint].node ? &own : self->below[node] ? &inside : &outside) += each->weight;
    }
    float clip = outside > 0 ? inside / (inside + outside) : 1;
    float aim = outside > 0 ? (inside + own) / (inside + own + outside) : 1;
    return (horde_mask_weight){(uint16_t)lrintf(clip * UINT16_MAX), (uint16_t)lrintf(aim * UINT16_MAX)};
}

static const float *joint_matrix(const mask_baker *self, uint32_t frame) {
    return horde_track_pose(&self->baker->frames.track, frame) + (size_t)self->joint * HORDE_MATRIX_FLOATS;
}

static void axis_lengths(const float *matrix, vec3 lengths) {
    for (size_t axis = 0; axis < 3; axis++) {
        lengths[axis] = horde_length(matrix + axis * 4);
    }
}

/* The farthest that a point of the mask gets from the joint in one frame, if the joint grows by `growth`. */
static float reach_in(const mask_baker *self, uint32_t frame, float growth) {
    const horde_skinned_mesh *skin = &self->baker->skin;
    const float *pose = horde_track_pose(&self->baker->frames.track, frame), *origin = joint_matrix(self, frame) + 12;
    float reach = 0;
    for (size_t i = 0; i < skin->points.count; i++) {
        if (self->weights[i].aim || self->weights[i].clip) {
            float matrix[HORDE_MATRIX_FLOATS], position[4];
            horde_skin_point(skin, pose, (const horde_point *)skin->points.items + i, matrix, position);
            horde_subtract(position, origin, position);
            reach = horde_max(reach, horde_length(position) * (self->weights[i].clip ? growth : 1));
        }
    }
    return reach;
}

/* Any frame may put the joint in its place, any other may pose what is above it, and the aim may point that anywhere.
 */
static float find_radius(const mask_baker *self) {
    const horde_baker *baker = self->baker;
    float farthest = 0, largest = 0, reach = 0;
    vec3 lengths;
    for (uint32_t frame = 0; frame < horde_frame_count(&baker->frames); frame++) {
        axis_lengths(joint_matrix(self, frame), lengths);
        largest = horde_max(largest, glm_vec3_max(lengths));
        farthest = horde_max(farthest, horde_length(joint_matrix(self, frame) + 12));
    }
    for (uint32_t frame = 0; frame < horde_frame_count(&baker->frames); frame++) {
        axis_lengths(joint_matrix(self, frame), lengths);
        float least = glm_vec3_min(lengths);
        reach = horde_max(reach, reach_in(self, frame, least > largest * VANISHED ? largest / least : 1));
    }
    float radius = farthest + reach * RADIUS_MARGIN;
    for (uint32_t clip = 0; clip < baker->clips.count; clip++) {
        radius = horde_max(radius, baker->clips.items[clip].radius);
    }
    return radius;
}

/* False if the mask moves no vertex. */
static bool store_weights(mask_baker *self, horde_mask_weight *weights) {
    const horde_skinned_mesh *skin = &self->baker->skin;
    const horde_point *points = skin->points.items;
    const horde_animated_vertex *animated = skin->animated.items;
    bool any = false;
    mark_descendants(skin->rig, ((const horde_rig_joint *)skin->joints.items)[self->joint].node, self->below);
    for (size_t i = 0; i < skin->points.count; i++) {
        self->weights[i] = weigh(self, (const horde_influence *)skin->influences.items + points[i].influences.first,
                                 points[i].influences.count);
        any |= self->weights[i].aim > 0;
    }
    for (size_t i = 0; i < skin->animated.count; i++) {
        weights[i] = self->weights[animated[i].point];
    }
    for (uint32_t i = 0; i < skin->socket_count; i++) {
        weights[skin->animated.count + i] = weigh(self, &(horde_influence){skin->joint_count + i, 1}, 1);
    }
    return any;
}

uint64_t horde_mask_bytes(const horde_baker *baker) {
    horde_contents sizes = {.info.animated_vertex_count = (uint32_t)baker->skin.animated.count,
                            .socket_count = baker->skin.socket_count};
    return baker->skin.masks.count * ((uint64_t)horde_frame_count(&baker->frames) * sizeof(horde_affine) +
                                      horde_mask_weight_stride(&sizes) * sizeof(horde_mask_weight));
}

horde_status horde_store_masks(const horde_baker *baker, float rounding, horde_contents *contents) {
    horde_job *job = baker->job;
    const horde_skinned_mesh *skin = &baker->skin;
    size_t count = skin->masks.count, frame_count = contents->info.frame_count;
    size_t stride = horde_mask_weight_stride(contents);
    if (!count) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_job_charge(job, count * (uint64_t)frame_count * skin->points.count));
    horde_file_mask *masks = horde_job_allocate(job, count, sizeof *masks);
    horde_affine *frames = horde_job_allocate(job, count * frame_count, sizeof *frames);
    horde_mask_weight *weights = horde_job_allocate(job, count * stride, sizeof *weights);
    mask_baker self = {baker, 0, horde_job_allocate(job, job->rig.node_count, sizeof(bool)),
                       horde_job_allocate(job, skin->points.count, sizeof(horde_mask_weight))};
    if (!masks || !frames || !weights || !self.below || !self.weights) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (uint32_t mask = 0; mask < count; mask++) {
        self.joint = skin->joint_count + skin->socket_count + mask;
        if (!store_weights(&self, &weights[mask * stride])) {
            const horde_rig_joint *joint = (const horde_rig_joint *)skin->joints.items + self.joint;
            return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "mask '%s' is empty: no vertex follows its joint, '%s'",
                                  skin->masks.names[mask], job->rig.nodes[joint->node].name);
        }
        horde_copy_matrices(&baker->frames, self.joint, 1, &frames[mask * frame_count]);
        masks[mask].radius = find_radius(&self) + rounding;
    }
    contents->masks = masks;
    contents->mask_count = count;
    contents->mask_frames = frames;
    contents->mask_frame_count = count * frame_count;
    contents->mask_weights = weights;
    contents->mask_weight_count = count * stride;
    return HORDE_OK;
}
