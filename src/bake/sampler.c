#include "bake/sampler.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHARGE_BATCH = 1 << 18 /* steps */
};

typedef struct horde_sampled_node {
    mat4 world;
    vec3 translation;
    const horde_rig_channel *channels[HORDE_RIG_WEIGHTS];
} sampled_node;

bool horde_sampler_init(horde_sampler *sampler, const horde_skinned_mesh *skin, const horde_baked_clip *clip) {
    const horde_rig *rig = skin->rig;
    *sampler = (horde_sampler){skin, clip, calloc(rig->node_count, sizeof(sampled_node)),
                               calloc((size_t)rig->weight_count + 1, sizeof(float)), 0};
    if (!sampler->nodes || !sampler->weights) {
        return false;
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        sampler->weights[i] = rig->weights[i];
    }
    horde_sampler_bind(sampler);
    return true;
}

void horde_sampler_bind(horde_sampler *sampler) {
    const horde_baked_clip *clip = sampler->clip;
    for (uint32_t i = 0; clip && i < clip->source->channel_count; i++) {
        const horde_rig_channel *channel = &clip->source->channels[i];
        if (channel->path != HORDE_RIG_WEIGHTS) {
            sampler->nodes[channel->node].channels[channel->path] = channel;
        }
    }
}

bool horde_sampler_charge(horde_sampler *sampler, uint64_t steps) {
    sampler->pending_steps += steps;
    if (sampler->pending_steps > CHARGE_BATCH) {
        horde_charge_work(sampler->skin->work_limit, sampler->pending_steps);
        sampler->pending_steps = 0;
    }
    return !horde_work_exceeded(sampler->skin->work_limit);
}

void horde_sampler_free(horde_sampler *sampler) {
    if (sampler->pending_steps) {
        horde_charge_work(sampler->skin->work_limit, sampler->pending_steps);
    }
    free(sampler->nodes);
    free(sampler->weights);
}

static void sample_local(const horde_rig_node *node, const sampled_node *sampled, double time, horde_side side,
                         mat4 local) {
    const horde_rig_channel *const *channels = sampled->channels;
    if (node->has_matrix && !channels[HORDE_RIG_TRANSLATION] && !channels[HORDE_RIG_ROTATION] &&
        !channels[HORDE_RIG_SCALE]) {
        memcpy(local, node->matrix, sizeof node->matrix);
        return;
    }
    vec3 scale;
    versor rotation;
    memcpy(scale, node->scale, sizeof scale);
    memcpy(rotation, node->rotation, sizeof rotation);
    horde_sample_channel(channels[HORDE_RIG_SCALE], time, side, scale);
    horde_sample_channel(channels[HORDE_RIG_ROTATION], time, side, rotation);
    glm_quat_normalize(rotation);
    glm_quat_mat4(rotation, local);
    glm_scale(local, scale);
    memcpy(local[3], node->translation, sizeof node->translation);
    horde_sample_channel(channels[HORDE_RIG_TRANSLATION], time, side, local[3]);
}

static void sample_nodes(horde_sampler *sampler, double time, horde_side side) {
    const horde_skinned_mesh *skin = sampler->skin;
    mat4 root = GLM_MAT4_IDENTITY_INIT;
    glm_scale_uni(root, skin->scale);
    if (skin->turn != 0) {
        glm_rotate_y(root, glm_rad(skin->turn), root);
    }
    if (sampler->clip) {
        glm_vec3_scale((float *)sampler->clip->velocity, (float)(sampler->clip->start - time), root[3]);
        glm_vec3_sub(root[3], (float *)sampler->clip->origin, root[3]);
    }
    for (uint32_t i = 0; i < skin->rig->node_count; i++) {
        const horde_rig_node *node = &skin->rig->nodes[i];
        sampled_node *sampled = &sampler->nodes[i];
        if (skin->moves_joint[i]) {
            mat4 local;
            sample_local(node, sampled, time, side, local);
            glm_vec3_copy(local[3], sampled->translation);
            glm_mat4_mul(node->parent == HORDE_NONE ? root : sampler->nodes[node->parent].world, local, sampled->world);
        }
    }
}

static void sample_weights(horde_sampler *sampler, double time, horde_side side) {
    const horde_rig_clip *clip = sampler->clip->source;
    for (const horde_rig_channel *each = clip->channels; each < clip->channels + clip->channel_count; each++) {
        if (each->path == HORDE_RIG_WEIGHTS) {
            uint32_t first = sampler->skin->rig->nodes[each->node].first_weight + each->first_weight;
            horde_sample_channel(each, time, side, sampler->weights + first);
            sampler->pending_steps += each->width;
        }
        sampler->pending_steps++;
    }
}

bool horde_sample(horde_sampler *sampler, double time, horde_side side, float *pose) {
    const horde_skinned_mesh *skin = sampler->skin;
    uint64_t nodes = skin->rig->node_count + skin->joints.count;
    if (!horde_sampler_charge(sampler, nodes * HORDE_STEPS_PER_NODE + skin->rig->weight_count)) {
        return false;
    }
    sample_nodes(sampler, time, side);
    if (skin->weights.count && sampler->clip && sampler->clip->source->channel_count) {
        sample_weights(sampler, time, side);
    }
    const horde_rig_joint *joints = skin->joints.items;
    for (size_t i = 0; i < skin->joints.count; i++) {
        mat4 matrix;
        memcpy(matrix, joints[i].inverse_bind, sizeof matrix);
        glm_mat4_mul(sampler->nodes[joints[i].node].world, matrix, matrix);
        memcpy(pose + i * HORDE_MATRIX_FLOATS, matrix, sizeof matrix);
    }
    const uint32_t *weights = skin->weights.items;
    for (size_t i = 0; i < skin->weights.count; i++) {
        pose[horde_pose_matrix_floats(skin) + i] = sampler->weights[weights[i]];
    }
    int finite = 1;
    for (size_t i = 0, count = horde_pose_floats(skin); i < count; i++) {
        finite &= fabsf(pose[i]) <= FLT_MAX;
    }
    return finite;
}

void horde_sampled_position(const horde_sampler *sampler, uint32_t node, float local[3], float world[3]) {
    glm_vec3_copy(sampler->nodes[node].translation, local);
    glm_vec3_copy(sampler->nodes[node].world[3], world);
}
