/* EXT_mesh_gpu_instancing, which optimisers write for parts that repeat. Each copy is bound to its own joint. */
#include "import/gltf.h"
#include "import/parts.h"

#include <cglm/cglm.h>

horde_status horde_gltf_read_instances(horde_gltf *gltf, const json_t *node, horde_gltf_instances *instances) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes = json_object_get(horde_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    *instances = (horde_gltf_instances){0};
    for (int path = HORDE_RIG_TRANSLATION; path <= HORDE_RIG_SCALE; path++) {
        const json_t *reference = json_object_get(attributes, names[path]);
        if (!reference) {
            continue;
        }
        horde_gltf_array array;
        HORDE_TRY(horde_gltf_floats(gltf, reference, names[path], path == HORDE_RIG_ROTATION ? 4 : 3, &array));
        if (!array.count || (instances->count && array.count != instances->count)) {
            return HORDE_DAMAGED(gltf->source, "the instances of node \"%s\" have a wrong count of %u for %s",
                                 horde_gltf_text(node, "name", ""), array.count, names[path]);
        }
        instances->count = array.count;
        instances->values[path] = array.floats;
    }
    return HORDE_OK;
}

static void place(const horde_gltf_instances *instances, size_t index, float matrix[16]) {
    vec4 parts[3] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int path = HORDE_RIG_TRANSLATION; path <= HORDE_RIG_SCALE; path++) {
        size_t width = path == HORDE_RIG_ROTATION ? 4 : 3;
        if (instances->values[path]) {
            memcpy(parts[path], instances->values[path] + index * width, width * sizeof(float));
        }
    }
    glm_quat_normalize(parts[HORDE_RIG_ROTATION]);
    horde_compose_matrix(parts[HORDE_RIG_TRANSLATION], parts[HORDE_RIG_ROTATION], parts[HORDE_RIG_SCALE], matrix);
}

static horde_status append_copy(horde_source *source, const horde_rig_mesh *original) {
    HORDE_TRY(horde_charge_mesh(source, original->vertex_count, original->index_count / 3));
    /* Copies share their morph targets, but each takes time to bake, so each is charged. */
    HORDE_TRY(horde_source_charge(source, original->target_count, sizeof(float) * 3 * original->vertex_count));
    horde_rig_mesh *copy = &source->rig.meshes[source->rig.mesh_count++];
    *copy = *original;
    HORDE_KEEP(source, copy->joints, copy->vertex_count);
    for (uint32_t i = 0; i < copy->vertex_count; i++) {
        copy->joints[i] = source->rig.joint_count - 1;
    }
    return HORDE_OK;
}

horde_status horde_gltf_repeat_meshes(horde_gltf *gltf, const horde_gltf_instances *instances, uint32_t first) {
    horde_rig *rig = &gltf->source->rig;
    uint32_t end = rig->mesh_count;
    if (!instances->count || first == end) {
        return HORDE_OK;
    }
    uint32_t node = rig->meshes[first].node;
    if (json_object_get(gltf->nodes[node], "skin")) {
        HORDE_WARN(gltf->source, "mesh \"%s\" has a skin, so it is baked once and its instances are left out",
                   rig->meshes[first].name);
        return HORDE_OK;
    }
    for (uint32_t instance = 0; instance < instances->count; instance++) {
        rig->joint_count += instance > 0; /* the first takes over the originals' joint */
        rig->joints[rig->joint_count - 1].node = node;
        place(instances, instance, rig->joints[rig->joint_count - 1].inverse_bind);
        for (uint32_t i = first; instance > 0 && i < end; i++) {
            HORDE_TRY(append_copy(gltf->source, &rig->meshes[i]));
        }
    }
    return HORDE_OK;
}
