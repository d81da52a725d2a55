/* VRM's list of which node is which bone: an array in version 0.x, and an object in 1.0 and its animation files. */
#include "import/gltf.h"
#include "import/retarget/bones.h"

static const json_t *human_bones(const horde_gltf *gltf, const char *extension) {
    const json_t *vrm = json_object_get(json_object_get(gltf->root, "extensions"), extension);
    return json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
}

/* Version 0.x gives an absent bone the node -1. */
static void add_bone(const horde_gltf *gltf, const char *name, const json_t *entry) {
    uint32_t bone = name ? horde_find_bone(name) : HORDE_NONE;
    uint64_t node = horde_gltf_size(entry, "node", HORDE_GLTF_BAD_SIZE);
    if (bone < HORDE_BONE_COUNT && node < gltf->source->rig.node_count) {
        uint32_t *listed = &gltf->source->humanoid[bone];
        /* Of a finger's joints, the first is wanted, and parents come first. */
        *listed = gltf->rig_nodes[node] < *listed ? gltf->rig_nodes[node] : *listed;
    }
}

horde_status horde_gltf_read_humanoid(horde_gltf *gltf) {
    const json_t *bones = human_bones(gltf, "VRMC_vrm");
    bones = bones ? bones : human_bones(gltf, "VRMC_vrm_animation");
    bones = bones ? bones : human_bones(gltf, "VRM");
    if (!bones) {
        return HORDE_OK;
    }
    HORDE_SCRATCH(gltf->source, gltf->source->humanoid, HORDE_BONE_COUNT);
    memset(gltf->source->humanoid, 0xFF, HORDE_BONE_COUNT * sizeof(uint32_t));
    for (size_t i = 0; i < json_array_size(bones); i++) {
        add_bone(gltf, horde_gltf_text(json_array_get(bones, i), "bone", NULL), json_array_get(bones, i));
    }
    for (void *at = json_object_iter((json_t *)bones); at; at = json_object_iter_next((json_t *)bones, at)) {
        add_bone(gltf, json_object_iter_key(at), json_object_iter_value(at));
    }
    return HORDE_OK;
}
