/* Skins, and the joints and weights of a primitive. */
#include "import/gltf.h"
#include "import/parts.h"

#include <cglm/cglm.h>
#include <string.h>

static horde_status append_joints(horde_gltf *gltf, horde_gltf_item skin) {
    horde_rig *rig = &gltf->source->rig;
    const json_t *joints = json_object_get(skin.json, "joints");
    const json_t *reference = json_object_get(skin.json, "inverseBindMatrices");
    horde_gltf_array matrices = {0};
    if (reference) {
        HORDE_TRY(horde_gltf_floats(gltf, reference, "inverseBindMatrices", 16, &matrices));
    }
    if (!json_array_size(joints) || (reference && matrices.count < json_array_size(joints))) {
        return HORDE_DAMAGED(gltf->source, "skins[%u] has %zu joints and %u inverse bind matrices", skin.index,
                             json_array_size(joints), matrices.count);
    }
    gltf->skins[skin.index] = (horde_gltf_mapping){true, rig->joint_count};
    for (size_t i = 0; i < json_array_size(joints); i++) {
        horde_gltf_item node;
        HORDE_TRY(horde_gltf_lookup(gltf, json_array_get(joints, i), "nodes", &node));
        horde_rig_joint *joint = &rig->joints[rig->joint_count++];
        joint->node = gltf->rig_nodes[node.index];
        memcpy(joint->inverse_bind, reference ? matrices.floats + i * 16 : horde_identity_matrix,
               sizeof joint->inverse_bind);
    }
    return HORDE_OK;
}

horde_status horde_gltf_read_bind_pose(horde_gltf *gltf) {
    const json_t *skins = json_object_get(gltf->root, "skins");
    horde_gltf_item largest = {0};
    for (uint32_t i = 0; i < json_array_size(skins); i++) {
        json_t *skin = json_array_get(skins, i);
        if (horde_gltf_count(skin, "joints") > horde_gltf_count(largest.json, "joints")) {
            largest = (horde_gltf_item){skin, i};
        }
    }
    if (!json_object_get(largest.json, "inverseBindMatrices")) {
        return HORDE_OK;
    }
    horde_rig *rig = &gltf->source->rig;
    HORDE_SCRATCH(gltf->source, gltf->skins, json_array_size(skins));
    HORDE_SCRATCH(gltf->source, rig->joints, horde_gltf_count(largest.json, "joints"));
    horde_status status = append_joints(gltf, largest);
    rig->joint_count = status == HORDE_OK ? rig->joint_count : 0;
    return status == HORDE_ERROR_MEMORY ? status : HORDE_OK; /* the clips are of use without it */
}

typedef struct set_names {
    char joints[24], weights[24];
} set_names;

static set_names names_of_set(uint32_t set) {
    set_names names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%u", set);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%u", set);
    return names;
}

/* Reads JOINTS_n and WEIGHTS_n, which hold four of each vertex's influences. */
static horde_status read_set(horde_gltf *gltf, const json_t *attributes, horde_gltf_item skin, uint32_t set,
                             horde_rig_mesh *mesh) {
    set_names names = names_of_set(set);
    horde_gltf_array joints, weights;
    HORDE_TRY(horde_gltf_attribute(gltf, attributes, names.joints, 4, mesh, &joints));
    HORDE_TRY(horde_gltf_attribute(gltf, attributes, names.weights, 4, mesh, &weights));
    if (!joints.integers || !weights.floats) {
        return HORDE_DAMAGED(gltf->source, "mesh \"%s\" has %s but no %s", mesh->name, names.joints, names.weights);
    }
    size_t joint_count = horde_gltf_count(skin.json, "joints");
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 4; i++) {
        bool in_range = joints.integers[i] < joint_count;
        if (!in_range && weights.floats[i] > 0) {
            return HORDE_DAMAGED(gltf->source,
                                 "mesh \"%s\" has a joint index that is out of range: %u, with %zu joints", mesh->name,
                                 joints.integers[i], joint_count);
        }
        size_t slot = i / 4 * mesh->influence_count + set * 4 + i % 4;
        mesh->joints[slot] = gltf->skins[skin.index].index + (in_range ? joints.integers[i] : 0);
        mesh->weights[slot] = weights.floats[i];
    }
    return HORDE_OK;
}

horde_status horde_gltf_bind(horde_gltf *gltf, const json_t *attributes, horde_rig_mesh *mesh) {
    const json_t *reference = json_object_get(gltf->nodes[mesh->node], "skin");
    uint32_t set_count = 0;
    while (reference && json_object_get(attributes, names_of_set(set_count).joints)) {
        set_count++;
    }
    if (!set_count) {
        return horde_bind_rigidly(gltf->source, mesh);
    }
    horde_gltf_item skin;
    HORDE_TRY(horde_gltf_lookup(gltf, reference, "skins", &skin));
    if (!gltf->skins[skin.index].read) {
        HORDE_TRY(append_joints(gltf, skin));
    }
    HORDE_TRY(horde_allocate_influences(gltf->source, mesh, set_count * 4));
    for (uint32_t set = 0; set < set_count; set++) {
        HORDE_TRY(read_set(gltf, attributes, skin, set, mesh));
    }
    mesh->skinned = true;
    horde_normalize_weights(mesh);
    return HORDE_OK;
}

static bool is_mirrored(const horde_rig *rig, uint32_t node) {
    bool mirrored = false;
    for (; node != HORDE_NONE; node = rig->nodes[node].parent) {
        const float *scale = rig->nodes[node].scale;
        mirrored ^= scale[0] * scale[1] * scale[2] < 0;
    }
    return mirrored;
}

static bool faces_away_from_normals(const horde_rig_mesh *mesh) {
    uint32_t away = 0, along = 0;
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        vec3 edges[2], face;
        for (int i = 0; i < 2; i++) {
            glm_vec3_sub(mesh->positions + (size_t)corners[i + 1] * 3, mesh->positions + (size_t)corners[0] * 3,
                         edges[i]);
        }
        glm_vec3_cross(edges[0], edges[1], face);
        float agreement = glm_vec3_dot(face, mesh->normals + (size_t)corners[0] * 3);
        away += agreement < 0;
        along += agreement > 0;
    }
    return away > along * 10;
}

/* Blender applies a skinned object's negative scale to its vertices and normals, but not to its winding. A one-sided
 * mesh under an unmirrored node is left alone, since outlines are made inside out on purpose. */
void horde_gltf_repair_winding(const horde_rig *rig, horde_rig_mesh *mesh) {
    bool two_sided = rig->materials[mesh->material].flags & HORDE_MATERIAL_DOUBLE_SIDED;
    if (!mesh->skinned || !mesh->normals || !(two_sided || is_mirrored(rig, mesh->node)) ||
        !faces_away_from_normals(mesh)) {
        return;
    }
    for (uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}
