/* Root motion and loop detection. */
#include "bake/steps.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct node_travel {
    float local[3], world[3]; /* from the clip's start to its end */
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

static void measure_travel(horde_evaluator *evaluator, const horde_baked_clip *clip, node_travel *nodes) {
    for (int at_end = 0; at_end < 2; at_end++) {
        horde_sample(&evaluator->sampler, at_end ? clip->end : clip->start, HORDE_AFTER, evaluator->poses[0]);
        for (uint32_t i = 0; i < evaluator->metric->skin->rig->node_count; i++) {
            vec3 local;
            vec3 world;
            horde_sampled_position(&evaluator->sampler, i, local, world);
            glm_vec3_sub(local, nodes[i].local, nodes[i].local);
            glm_vec3_sub(world, nodes[i].world, nodes[i].world);
        }
    }
}

/* Finds the root motion. The root is the highest node that carries most of the skin weight and moves over the
 * ground; failing that, the one that carries the most. Only its mean velocity is removed, so the bounce and sway of
 * each step stay, and an instance that moves at that velocity reproduces the source exactly. */
static bool find_velocity(horde_evaluator *evaluator, const horde_baked_clip *clip, float velocity[3]) {
    const horde_skinned_mesh *skin = evaluator->metric->skin;
    node_travel *nodes = calloc(skin->rig->node_count, sizeof *nodes);
    if (!nodes) {
        return false;
    }
    weigh_nodes(skin, nodes);
    measure_travel(evaluator, clip, nodes);
    float half = (float)skin->points.count / 2;
    float travelling = 0;
    const node_travel *root = NULL;
    for (const node_travel *node = nodes; node < nodes + skin->rig->node_count; node++) {
        if (glm_vec3_norm2((float *)node->local) > 0 &&
            hypotf(node->world[0], node->world[2]) > skin->size * HORDE_SAME_POSE) {
            travelling += node->carried;
            root = !root || (root->carried <= half && node->carried > root->carried) ? node : root;
        }
    }
    if (root && travelling > half) {
        velocity[0] = (float)(root->world[0] / (clip->end - clip->start));
        velocity[2] = (float)(root->world[2] / (clip->end - clip->start));
    }
    free(nodes);
    return true;
}

static float measure_gap(horde_evaluator *evaluator, const horde_baked_clip *clip) {
    horde_sample(&evaluator->sampler, clip->start, HORDE_AFTER, evaluator->poses[0]);
    horde_sample(&evaluator->sampler, clip->end, HORDE_AFTER, evaluator->poses[1]);
    return horde_pose_distance(evaluator, evaluator->poses[0], evaluator->poses[1], 0);
}

static bool analyze(const horde_job *job, horde_evaluator *evaluator, horde_baked_clip *clip) {
    float size = evaluator->metric->skin->size;
    clip->gap = measure_gap(evaluator, clip);
    vec3 velocity = {0};
    if (clip->gap > size * HORDE_SAME_POSE && !find_velocity(evaluator, clip, velocity)) {
        return false;
    }
    if (glm_vec3_norm2(velocity) > 0) {
        clip->travel = glm_vec3_norm(velocity) * (float)(clip->end - clip->start);
        glm_vec3_copy(velocity, clip->velocity);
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
