/* Root motion and loop detection. */
#include "bake/steps.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* A clip that starts nearer than this to the rest pose's place, in sizes of the model, is taken to sway there. */
#define NEARBY 0.05F

typedef struct node_travel {
    float local[3], world[3]; /* from one pose to another */
    float carried;            /* the total skin weight of the node and its descendants */
} node_travel;

static void weigh_nodes(const horde_skinned_mesh *skin, node_travel *nodes) {
    const horde_rig_joint *joints = skin->joints.items;
    const horde_influence *influences = skin->influences.items;
    for (size_t p = 0; p < skin->points.count; p++) {
        horde_range range = ((const horde_point *)skin->points.items)[p].influences;
        for (uint32_t i = range.first; i < range.first + range.count; i++) {
            nodes[joints[influences[i].joint].node].carried += influences[i].weight;
        }
    }
    for (uint32_t i = skin->rig->node_count; i-- > 0;) {
        if (skin->rig->nodes[i].parent != HORDE_NONE) {
            nodes[skin->rig->nodes[i].parent].carried += nodes[i].carried;
        }
    }
}

typedef struct root_travel {
    uint32_t node; /* HORDE_NONE if the model stays where it is */
    float ground[3];
} root_travel;

/* Finds how far the model moves between the poses that two samplers last took, if that is over `least`. The root is the
 * highest node that carries most of the skin weight and moves over the ground; failing that, the one that carries the
 * most. */
static bool find_travel(const horde_sampler *from, const horde_sampler *to, float least, root_travel *travel) {
    const horde_skinned_mesh *skin = from->skin;
    node_travel *nodes = calloc(skin->rig->node_count, sizeof *nodes);
    if (!nodes) {
        return false;
    }
    weigh_nodes(skin, nodes);
    float half = (float)skin->points.count / 2;
    float travelling = 0;
    const node_travel *root = NULL;
    for (uint32_t i = 0; i < skin->rig->node_count; i++) {
        node_travel *node = &nodes[i], start;
        horde_sampled_position(from, i, start.local, start.world);
        horde_sampled_position(to, i, node->local, node->world);
        glm_vec3_sub(node->world, start.world, node->world);
        if (glm_vec3_distance2(node->local, start.local) > 0 && hypotf(node->world[0], node->world[2]) > least) {
            travelling += node->carried;
            root = !root || (root->carried <= half && node->carried > root->carried) ? node : root;
        }
    }
    *travel = root && travelling > half ? (root_travel){(uint32_t)(root - nodes), {root->world[0], 0, root->world[2]}}
                                        : (root_travel){.node = HORDE_NONE};
    free(nodes);
    return true;
}

/* From the start of the clip `before`, or from the rest pose if that is NULL, to `time` in the evaluator's clip. */
static bool travel_since(horde_evaluator *evaluator, const horde_baked_clip *before, double time, float least,
                         root_travel *travel) {
    const horde_skinned_mesh *skin = evaluator->metric->skin;
    horde_sampler from;
    bool ok = horde_sampler_init(&from, skin, before);
    if (ok) {
        horde_sample(&from, before ? before->start : 0, HORDE_AFTER, evaluator->poses[0]);
        horde_sample(&evaluator->sampler, time, HORDE_AFTER, evaluator->poses[0]);
        ok = find_travel(&from, &evaluator->sampler, least * skin->size, travel);
    }
    horde_sampler_free(&from);
    return ok;
}

/* A clip that was cut from a longer take starts wherever the actor then stood. */
static bool find_origin(horde_evaluator *evaluator, horde_baked_clip *clip) {
    root_travel travel;
    if (!travel_since(evaluator, NULL, clip->start, NEARBY, &travel)) {
        return false;
    }
    const horde_skinned_mesh *skin = evaluator->metric->skin;
    for (int axis = 0; axis < 3; axis += 2) {
        float low = skin->rest_bounds.min[axis], high = skin->rest_bounds.max[axis];
        bool rests_elsewhere = fmaxf(low, -high) > NEARBY * skin->size;
        clip->origin[axis] = travel.ground[axis] + (rests_elsewhere ? (low + high) / 2 : 0);
    }
    return true;
}

static float distance_between(horde_evaluator *evaluator, double from, double to) {
    horde_sample(&evaluator->sampler, from, HORDE_AFTER, evaluator->poses[0]);
    horde_sample(&evaluator->sampler, to, HORDE_AFTER, evaluator->poses[1]);
    return horde_pose_distance(evaluator, evaluator->poses[0], evaluator->poses[1], 0);
}

static float measure_gap(horde_evaluator *evaluator, const horde_baked_clip *clip) {
    return distance_between(evaluator, clip->start, clip->end);
}

/* Its ends are about as far apart as the keys beside them. */
static bool lacks_last_key(horde_evaluator *evaluator, const horde_baked_clip *clip) {
    double interval = horde_last_key_interval(clip->source);
    if (interval <= 0 || clip->start != clip->source->start || clip->end != clip->source->end) {
        return false;
    }
    float first = distance_between(evaluator, clip->start, clip->start + interval);
    float last = distance_between(evaluator, clip->end - interval, clip->end);
    return clip->gap >= fminf(first, last) / 2 && clip->gap <= fmaxf(first, last) * 1.5F &&
           distance_between(evaluator, clip->end - interval, clip->start) > clip->gap;
}

/* Only the root's mean velocity is removed, so the bounce and sway of each step stay, and an instance that moves at
 * that velocity reproduces the source exactly. */
static bool analyze(horde_job *job, horde_evaluator *evaluator, horde_baked_clip *clip) {
    float size = evaluator->metric->skin->size;
    clip->gap = measure_gap(evaluator, clip);
    root_travel travel = {.node = HORDE_NONE};
    if ((clip->gap > size * HORDE_SAME_POSE && !travel_since(evaluator, clip, clip->end, HORDE_SAME_POSE, &travel)) ||
        (clip->settings.in_place && !find_origin(evaluator, clip))) {
        return false;
    }
    if (travel.node != HORDE_NONE) {
        clip->travel = glm_vec3_norm(travel.ground);
        for (int axis = 0; axis < 3; axis++) {
            clip->velocity[axis] = (float)(travel.ground[axis] / (clip->end - clip->start));
        }
        float gap_in_place = measure_gap(evaluator, clip);
        if (clip->settings.in_place) {
            clip->gap = gap_in_place;
        } else {
            glm_vec3_zero(clip->velocity);
        }
        if (!clip->settings.in_place && gap_in_place <= size * HORDE_SAME_POSE && !clip->settings.loop) {
            horde_job_say(job, HORDE_BAKE_NOTE, "clip '%s' travels, so it plays once; baked in place, it would loop",
                          clip->name);
        }
    }
    if (clip->settings.loop == HORDE_BAKE_LOOP_YES && clip->gap > size * HORDE_SAME_POSE &&
        lacks_last_key(evaluator, clip)) {
        horde_job_say(job, HORDE_BAKE_NOTE, "clip '%s' gets one more key, to return to its first pose", clip->name);
        if (!horde_close_seam(job, clip, clip->settings.in_place ? travel.node : HORDE_NONE)) {
            return false;
        }
        horde_sampler_bind(&evaluator->sampler);
        clip->gap = measure_gap(evaluator, clip);
    }
    bool closes = clip->gap <= size * HORDE_SAME_POSE;
    clip->loop = clip->settings.loop ? clip->settings.loop == HORDE_BAKE_LOOP_YES : closes;
    if (clip->loop && clip->gap > size * 0.02F) {
        horde_job_say(job, HORDE_BAKE_WARNING, "clip '%s' will jump as it loops: its ends differ by %.0f%% of its size",
                      clip->name, clip->gap / size * 100);
    }
    return true;
}

horde_status horde_analyze_motion(const horde_baker *baker, horde_baked_clip *clip) {
    horde_evaluator evaluator;
    bool ok = horde_evaluator_init(&evaluator, &baker->metric, clip) && analyze(baker->job, &evaluator, clip);
    horde_evaluator_free(&evaluator);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}
