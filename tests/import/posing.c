#include "posing.h"

#include "import/keys.h"
#include "import/parts.h"
#include "support/check.h"

void pose_rig(posed_rig *pose, const horde_rig *rig, const horde_rig_clip *clip, double fraction) {
    require(rig->node_count <= sizeof pose->world / sizeof *pose->world);
    pose->rig = rig;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        horde_rig_node node = rig->nodes[i];
        float *values[] = {node.translation, node.rotation, node.scale};
        for (uint32_t j = 0; clip && j < clip->channel_count; j++) {
            const horde_rig_channel *channel = &clip->channels[j];
            if (channel->node == i && channel->path != HORDE_RIG_WEIGHTS) {
                horde_sample_channel(channel, clip->start + fraction * (clip->end - clip->start), HORDE_AFTER,
                                     values[channel->path]);
                node.has_matrix = false;
            }
        }
        if (!node.has_matrix) {
            versors rotation;
            memcpy(rotation.raw, node.rotation, sizeof node.rotation);
            horde_compose_matrix(node.translation, glms_quat_normalize(rotation).raw, node.scale, node.matrix);
        }
        mat4s local;
        memcpy(local.raw, node.matrix, sizeof local.raw);
        pose->world[i] = node.parent == HORDE_NONE ? local : glms_mat4_mul(pose->world[node.parent], local);
    }
}

mat4s joint_matrix(const posed_rig *pose, const char *name) {
    for (uint32_t i = pose->rig->node_count; i--;) {
        if (strcmp(pose->rig->nodes[i].name, name) == 0) {
            return pose->world[i];
        }
    }
    fail_msg("there is no joint \"%s\"", name);
    abort();
}

vec3s joint_position(const posed_rig *pose, const char *name) {
    return glms_vec3(joint_matrix(pose, name).col[3]);
}

vec3s joint_span(const posed_rig *pose, const char *from, const char *to) {
    return glms_vec3_sub(joint_position(pose, to), joint_position(pose, from));
}

float lowest_point(const posed_rig *pose) {
    const horde_rig *rig = pose->rig;
    float lowest = INFINITY;
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (size_t vertex = 0; mesh->skinned && vertex < mesh->vertex_count; vertex++) {
            float height = 0;
            for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
                const horde_rig_joint *joint = &rig->joints[mesh->joints[i]];
                mat4s bind;
                vec3s position;
                memcpy(bind.raw, joint->inverse_bind, sizeof bind.raw);
                memcpy(position.raw, mesh->positions + vertex * 3, sizeof position.raw);
                height += mesh->weights[i] *
                          glms_mat4_mulv3(pose->world[joint->node], glms_mat4_mulv3(bind, position, 1), 1).y;
            }
            lowest = fminf(lowest, height);
        }
    }
    return lowest;
}

float degrees_between(vec3s a, vec3s b) {
    return glm_deg(atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b)));
}
