#include "bake/skinned_mesh.h"

#include "bake/skinning.h"

static uint64_t steps_to_read(const horde_rig *rig, const horde_baked_clips *clips, const bool *kept) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        uint64_t elements = kept[i] ? rig->meshes[i].vertex_count + rig->meshes[i].index_count / 3 : 0;
        steps += elements * HORDE_STEPS_TO_WELD;
    }
    for (uint32_t i = 0; i < clips->count; i++) {
        const horde_rig_clip *source = clips->items[i].source;
        for (uint32_t channel = 0; channel < source->channel_count; channel++) {
            steps +=
                (uint64_t)source->channels[channel].key_count * (HORDE_STEPS_PER_KEY + source->channels[channel].width);
        }
    }
    return steps;
}

static uint64_t steps_to_skin(const horde_skinned_mesh *skin) {
    const horde_point *points = skin->points.items;
    const horde_animated_vertex *animated = skin->animated.items;
    uint64_t steps = 0;
    for (size_t i = 0; i < skin->animated.count; i++) {
        steps +=
            HORDE_STEPS_PER_VERTEX + horde_point_steps(&points[animated[i].point]) + animated[i].normal_morphs.count;
        for (int k = 0; animated[i].face[0] != animated[i].face[1] && k < 3; k++) {
            steps += horde_point_steps(&points[animated[i].face[k]]);
        }
    }
    return steps;
}

static horde_status weld_chosen_meshes(horde_job *job, const horde_baked_clips *clips, const horde_looks *looks,
                                       horde_skinned_mesh *skin) {
    HORDE_TRY(horde_job_charge(job, steps_to_read(&job->rig, clips, looks->kept)));
    HORDE_TRY(horde_skinned_mesh_weld(job, clips, looks, skin));
    skin->steps_to_skin = steps_to_skin(skin);
    return HORDE_OK;
}

/* Where names repeat, a joint of a skin is more likely meant than the mesh that is named after it. */
static uint32_t find_node(const horde_rig *rig, const char *name) {
    for (uint32_t m = 0; m < rig->mesh_count; m++) {
        const horde_rig_mesh *mesh = &rig->meshes[m];
        for (size_t i = 0; mesh->skinned && i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
            uint32_t node = rig->joints[mesh->joints[i]].node;
            if (strcmp(rig->nodes[node].name, name) == 0) {
                return node;
            }
        }
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        if (strcmp(rig->nodes[i].name, name) == 0) {
            return i;
        }
    }
    return HORDE_NONE;
}

/* A joint whose matrix is that of the node itself. */
static horde_status find_joint(horde_job *job, const char *name, const char *purpose, horde_rig_joint *joint) {
    const horde_rig *rig = &job->rig;
    *joint = (horde_rig_joint){find_node(rig, name), {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (joint->node != HORDE_NONE) {
        return HORDE_OK;
    }
    horde_name_list list = {0};
    for (uint32_t i = 0; i < rig->node_count; i++) {
        horde_name_list_add(&list, rig->nodes[i].name);
    }
    return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "there is no joint '%s' for a %s; the nodes are %s", name, purpose,
                          list.length ? list.text : "unnamed");
}

static horde_status add_sockets(horde_job *job, horde_skinned_mesh *skin) {
    for (size_t n = 0; n < job->desc.sockets.count; n++) {
        const char *name = job->desc.sockets.names[n];
        horde_rig_joint socket;
        HORDE_TRY(find_joint(job, name, "socket", &socket));
        bool repeated = false;
        for (size_t earlier = 0; earlier < n; earlier++) {
            repeated |= strcmp(job->desc.sockets.names[earlier], name) == 0;
        }
        horde_list_add(&skin->joints, &socket, repeated ? 0 : 1);
    }
    skin->socket_count = (uint32_t)skin->joints.count - skin->joint_count;
    return skin->joints.failed ? HORDE_JOB_OUT_OF_MEMORY(job) : HORDE_OK;
}

static horde_status add_masks(horde_job *job, horde_skinned_mesh *skin) {
    horde_rig_joint joints[HORDE_MAX_MASKS];
    const char **names = horde_job_allocate(job, HORDE_MAX_MASKS, sizeof *names);
    size_t count = 0;
    if (!names) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (size_t n = 0; n < job->extras.mask_count; n++) {
        const horde_bake_mask *mask = &job->extras.masks[n];
        size_t index = 0;
        while (index < count && strcmp(names[index], mask->name) != 0) {
            index++;
        }
        if (index == HORDE_MAX_MASKS) {
            return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "an asset has at most %d masks", HORDE_MAX_MASKS);
        }
        names[index] = mask->name;
        count += index == count;
        HORDE_TRY(find_joint(job, mask->joint, "mask", &joints[index]));
    }
    skin->masks = (horde_names){names, count};
    horde_list_add(&skin->joints, joints, count);
    return skin->joints.failed ? HORDE_JOB_OUT_OF_MEMORY(job) : HORDE_OK;
}

static void mark_moving_nodes(horde_skinned_mesh *skin) {
    const horde_rig_joint *joints = skin->joints.items;
    for (size_t i = 0; i < skin->joints.count; i++) {
        for (uint32_t node = joints[i].node; node != HORDE_NONE && !skin->moves_joint[node];) {
            skin->moves_joint[node] = true;
            node = skin->rig->nodes[node].parent;
        }
    }
}

static void turn_mirrored_triangles(horde_skinned_mesh *skin) {
    const horde_point *points = skin->points.items;
    const horde_animated_vertex *animated = skin->animated.items;
    horde_mesh mesh = horde_skinned_mesh_triangles(skin);
    for (uint32_t *triangle = mesh.indices; triangle < mesh.indices + skin->indices.count; triangle += 3) {
        int mirrored = 0;
        for (int i = 0; i < 3; i++) {
            float matrix[HORDE_MATRIX_FLOATS];
            float position[4];
            const horde_point *point = &points[animated[mesh.vertices[triangle[i]].animated].point];
            horde_skin_point(skin, skin->rest_pose, point, matrix, position);
            mirrored += horde_determinant(matrix) < 0;
        }
        if (mirrored >= 2) {
            uint32_t second = triangle[1];
            triangle[1] = triangle[2];
            triangle[2] = second;
        }
    }
}

horde_status horde_skinned_mesh_build(horde_job *job, const horde_baked_clips *clips, const horde_looks *looks,
                                      horde_skinned_mesh *skin) {
    *skin = (horde_skinned_mesh){.rig = &job->rig,
                                 .work_limit = &job->work_limit,
                                 .joints = HORDE_LIST_OF(horde_rig_joint),
                                 .weights = HORDE_LIST_OF(uint32_t),
                                 .influences = HORDE_LIST_OF(horde_influence),
                                 .morphs = HORDE_LIST_OF(horde_morph),
                                 .points = HORDE_LIST_OF(horde_point),
                                 .animated = HORDE_LIST_OF(horde_animated_vertex),
                                 .vertices = HORDE_LIST_OF(horde_vertex),
                                 .indices = HORDE_LIST_OF(uint32_t),
                                 .materials = HORDE_LIST_OF(uint32_t),
                                 .pieces = HORDE_LIST_OF(uint32_t)};
    HORDE_TRY(weld_chosen_meshes(job, clips, looks, skin));
    HORDE_TRY(add_sockets(job, skin));
    HORDE_TRY(add_masks(job, skin));
    skin->moves_joint = horde_job_allocate(job, job->rig.node_count, sizeof(bool));
    skin->rest_pose = horde_job_allocate(job, horde_pose_floats(skin), sizeof(float));
    if (!skin->moves_joint || !skin->rest_pose) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    mark_moving_nodes(skin);
    HORDE_TRY(horde_skinned_mesh_size(job, clips, skin));
    turn_mirrored_triangles(skin);
    return HORDE_OK;
}

void horde_skinned_mesh_free(horde_skinned_mesh *skin) {
    horde_list *arrays[] = {&skin->joints,   &skin->weights,  &skin->influences, &skin->morphs,    &skin->points,
                            &skin->animated, &skin->vertices, &skin->indices,    &skin->materials, &skin->pieces};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        horde_list_free(arrays[i]);
    }
}
