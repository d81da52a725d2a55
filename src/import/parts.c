#include "import/parts.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

const float horde_identity_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

bool horde_all_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        finite &= fabsf(values[i]) <= HORDE_MAX_MAGNITUDE;
    }
    return finite;
}

void horde_set_node_matrix(horde_rig_node *node, const float matrix[16]) {
    node->has_matrix = true;
    memcpy(node->matrix, matrix, sizeof node->matrix);
    memcpy(node->translation, matrix + 12, sizeof node->translation);
    mat4 axes;
    memcpy(axes, matrix, sizeof axes);
    bool mirrored = glm_mat4_det(axes) < 0;
    for (int i = 0; i < 3; i++) {
        node->scale[i] = glm_vec3_norm(axes[i]) * (mirrored && i == 0 ? -1.0F : 1.0F);
        glm_vec3_scale(axes[i], node->scale[i] != 0 ? 1 / node->scale[i] : 0, axes[i]);
    }
    versor rotation;
    glm_mat4_quat(axes, rotation);
    glm_quat_normalize(rotation);
    memcpy(node->rotation, rotation, sizeof node->rotation);
}

void horde_compose_matrix(const float translation[3], const float rotation[4], const float scale[3], float matrix[16]) {
    mat4 product;
    glm_quat_mat4((versor){rotation[0], rotation[1], rotation[2], rotation[3]}, product);
    glm_scale(product, (vec3){scale[0], scale[1], scale[2]});
    memcpy(product[3], translation, 3 * sizeof(float));
    memcpy(matrix, product, sizeof product);
}

bool horde_node_is_finite(const horde_rig_node *node) {
    return horde_all_finite(node->translation, 3) && horde_all_finite(node->rotation, 4) &&
           horde_all_finite(node->scale, 3) && horde_all_finite(node->matrix, 16);
}

horde_status horde_check_node(const horde_source *source, const horde_rig_node *node) {
    return horde_node_is_finite(node)
               ? HORDE_OK
               : HORDE_DAMAGED(source, "the transform of node \"%s\" holds " HORDE_BAD_NUMBER, node->name);
}

horde_status horde_assign_weights(horde_source *source, horde_rig_node *node, uint64_t count) {
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_MORPH_TARGETS, "morph targets on a mesh"));
    node->first_weight = source->rig.weight_count;
    node->weight_count = (uint32_t)count;
    source->rig.weight_count += node->weight_count;
    return horde_check_limit(source, source->rig.weight_count, HORDE_MAX_MORPH_WEIGHTS, "morph weights");
}

horde_status horde_reserve_meshes(horde_source *source, uint64_t meshes, uint64_t joints) {
    HORDE_TRY(horde_check_limit(source, meshes, HORDE_MAX_MESHES, "meshes"));
    HORDE_TRY(horde_check_limit(source, joints, HORDE_MAX_JOINTS, "joints"));
    HORDE_KEEP(source, source->rig.meshes, meshes);
    HORDE_KEEP(source, source->rig.joints, joints + meshes);
    return HORDE_OK;
}

static bool finite_or_null(const float *values, size_t count) {
    return !values || horde_all_finite(values, count);
}

bool horde_mesh_is_finite(const horde_rig *rig, const horde_rig_mesh *mesh) {
    size_t count = mesh->vertex_count, slots = count * mesh->influence_count;
    bool finite = finite_or_null(mesh->positions, count * 3) && finite_or_null(mesh->normals, count * 3) &&
                  finite_or_null(mesh->uvs, count * 2) && finite_or_null(mesh->weights, slots) &&
                  finite_or_null(mesh->target_positions, count * 3 * mesh->target_count) &&
                  finite_or_null(mesh->target_normals, count * 3 * mesh->target_count);
    for (size_t i = 0; finite && i < slots; i++) {
        finite = horde_all_finite(rig->joints[mesh->joints[i]].inverse_bind, 16);
    }
    return finite;
}

horde_status horde_check_mesh(const horde_source *source, const horde_rig_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return HORDE_DAMAGED(source, "mesh \"%s\" has an index that is out of range: %u, with %u vertices",
                                 mesh->name, mesh->indices[i], mesh->vertex_count);
        }
    }
    return horde_mesh_is_finite(&source->rig, mesh)
               ? HORDE_OK
               : HORDE_DAMAGED(source, "mesh \"%s\" holds " HORDE_BAD_NUMBER, mesh->name);
}

void horde_color_from_srgb(const float srgb[4], float linear[4]) {
    for (int i = 0; i < 4; i++) {
        float value = horde_saturate(srgb[i]);
        linear[i] = i == 3 ? value : value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
    }
}

horde_status horde_add_channel(const horde_source *source, horde_rig_clip *clip, const horde_rig_channel *channel) {
    if (!horde_all_finite(channel->values, horde_channel_float_count(channel))) {
        return HORDE_DAMAGED(source, "clip \"%s\" holds " HORDE_BAD_NUMBER, clip->name);
    }
    clip->channels[clip->channel_count++] = *channel;
    return HORDE_OK;
}

horde_status horde_charge_mesh(horde_source *source, uint64_t vertex_count, uint64_t triangle_count) {
    source->vertex_total += vertex_count;
    source->triangle_total += triangle_count;
    HORDE_TRY(horde_check_limit(source, source->vertex_total, HORDE_MAX_VERTICES, "vertices"));
    HORDE_TRY(horde_check_limit(source, source->triangle_total, HORDE_MAX_TRIANGLES, "triangles"));
    return horde_source_charge(source, vertex_count + triangle_count, HORDE_MEMORY_TO_BAKE_ELEMENT);
}

horde_status horde_allocate_influences(horde_source *source, horde_rig_mesh *mesh, uint32_t count) {
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_INFLUENCES, "joints on one vertex"));
    mesh->influence_count = count;
    HORDE_KEEP(source, mesh->joints, (uint64_t)mesh->vertex_count * count);
    HORDE_KEEP(source, mesh->weights, (uint64_t)mesh->vertex_count * count);
    return HORDE_OK;
}

horde_status horde_bind_rigidly(horde_source *source, horde_rig_mesh *mesh) {
    horde_rig *rig = &source->rig;
    horde_rig_joint joint = {.node = mesh->node};
    memcpy(joint.inverse_bind, horde_identity_matrix, sizeof joint.inverse_bind);
    const horde_rig_mesh *previous = mesh > rig->meshes ? mesh - 1 : NULL;
    if (!previous || previous->skinned || previous->node != mesh->node) {
        rig->joints[rig->joint_count++] = joint;
    }
    HORDE_TRY(horde_allocate_influences(source, mesh, 1));
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->joints[i] = rig->joint_count - 1;
        mesh->weights[i] = 1;
    }
    return HORDE_OK;
}

void horde_normalize_weights(horde_rig_mesh *mesh) {
    size_t slots = mesh->influence_count, most = 1;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        uint32_t *joints = mesh->joints + vertex * slots;
        float *weights = mesh->weights + vertex * slots;
        size_t used = 0;
        double sum = 0;
        for (size_t i = 0; i < slots; i++) {
            if (weights[i] > 0) {
                sum += weights[i];
                joints[used] = joints[i];
                weights[used++] = weights[i];
            }
        }
        for (size_t i = 0; i < slots; i++) {
            weights[i] = i < used ? (float)(weights[i] / sum) : (float)(i == 0);
            joints[i] = joints[i < used ? i : 0];
        }
        most = used > most ? used : most;
    }
    for (size_t vertex = 0; most < slots && vertex < mesh->vertex_count; vertex++) {
        memmove(mesh->joints + vertex * most, mesh->joints + vertex * slots, most * sizeof *mesh->joints);
        memmove(mesh->weights + vertex * most, mesh->weights + vertex * slots, most * sizeof *mesh->weights);
    }
    mesh->influence_count = (uint32_t)most;
}

horde_status horde_extend_clip(horde_source *source, horde_rig_clip *clip, const float *times, uint32_t count,
                               bool first) {
    for (uint32_t i = 1; i < count; i++) {
        if (!(times[i] >= times[i - 1])) {
            return HORDE_DAMAGED(source, "the key times of clip \"%s\" are not sorted: %g s follows %g s", clip->name,
                                 (double)times[i], (double)times[i - 1]);
        }
    }
    clip->start = first ? times[0] : fminf(clip->start, times[0]);
    clip->end = first ? times[count - 1] : fmaxf(clip->end, times[count - 1]);
    if (!(clip->end - clip->start <= HORDE_MAX_CLIP_SECONDS)) {
        return HORDE_REFUSE(source, HORDE_ERROR_LIMIT, "clip \"%s\" is %.0f seconds long: the limit is %d", clip->name,
                            (double)clip->end - (double)clip->start, HORDE_MAX_CLIP_SECONDS);
    }
    return HORDE_OK;
}
