/* The node tree, parents first, with each node's morph weights. */
#include "import/gltf.h"
#include "import/parts.h"

#include <cglm/cglm.h>
#include <string.h>

/* Fills `parents`, by index in the file. */
static horde_status find_parents(horde_gltf *gltf, uint32_t count, uint32_t *parents) {
    memset(parents, 0xFF, count * sizeof *parents);
    for (uint32_t parent = 0; parent < count; parent++) {
        const json_t *node = json_array_get(json_object_get(gltf->root, "nodes"), parent);
        const json_t *children = json_object_get(node, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            horde_gltf_item child;
            HORDE_TRY(horde_gltf_lookup(gltf, json_array_get(children, i), "nodes", &child));
            if (parents[child.index] != HORDE_NONE && parents[child.index] != parent) {
                return HORDE_DAMAGED(gltf->source, "nodes[%u] has two parents, or is part of a cycle", child.index);
            }
            parents[child.index] = parent;
        }
    }
    return HORDE_OK;
}

/* Keeps the file's order, except that a node's ancestors come before it. */
static horde_status order_nodes(horde_gltf *gltf, uint32_t count, const uint32_t *parents) {
    horde_rig *rig = &gltf->source->rig;
    uint32_t *waiting, *depths;
    HORDE_SCRATCH(gltf->source, waiting, count);
    HORDE_SCRATCH(gltf->source, depths, count);
    for (uint32_t first = 0; first < count; first++) {
        uint32_t waiting_count = 0;
        for (uint32_t node = first; node != HORDE_NONE && !depths[node]; node = parents[node]) {
            if (waiting_count == count) {
                return HORDE_DAMAGED(gltf->source, "nodes[%u] is its own ancestor: the nodes form a cycle", node);
            }
            waiting[waiting_count++] = node;
        }
        while (waiting_count) {
            uint32_t node = waiting[--waiting_count], parent = parents[node];
            depths[node] = parent == HORDE_NONE ? 1 : depths[parent] + 1;
            HORDE_TRY(horde_check_limit(gltf->source, depths[node], HORDE_MAX_DEPTH, "levels in its hierarchy"));
            gltf->rig_nodes[node] = rig->node_count;
            gltf->nodes[rig->node_count] = json_array_get(json_object_get(gltf->root, "nodes"), node);
            rig->nodes[rig->node_count++].parent = parent == HORDE_NONE ? HORDE_NONE : gltf->rig_nodes[parent];
        }
    }
    return HORDE_OK;
}

static horde_status read_transform(const horde_gltf *gltf, const json_t *json, horde_rig_node *node) {
    float matrix[16];
    memcpy(matrix, horde_identity_matrix, sizeof matrix);
    HORDE_TRY(horde_gltf_numbers(gltf, json, "matrix", matrix, 16));
    horde_set_node_matrix(node, matrix);
    node->has_matrix = json_object_get(json, "matrix") && !json_object_get(json, "translation") &&
                       !json_object_get(json, "rotation") && !json_object_get(json, "scale");
    HORDE_TRY(horde_gltf_numbers(gltf, json, "translation", node->translation, 3));
    HORDE_TRY(horde_gltf_numbers(gltf, json, "scale", node->scale, 3));
    versor rotation;
    memcpy(rotation, node->rotation, sizeof rotation);
    HORDE_TRY(horde_gltf_numbers(gltf, json, "rotation", rotation, 4));
    glm_quat_normalize(rotation);
    memcpy(node->rotation, rotation, sizeof rotation);
    return horde_check_node(gltf->source, node);
}

static const json_t *mesh_of(const horde_gltf *gltf, const json_t *node) {
    uint64_t index = horde_gltf_size(node, "mesh", UINT32_MAX);
    return index < UINT32_MAX ? json_array_get(json_object_get(gltf->root, "meshes"), (size_t)index) : NULL;
}

static horde_status count_weights(horde_gltf *gltf, const json_t *json, horde_rig_node *node) {
    const json_t *primitives = json_object_get(mesh_of(gltf, json), "primitives");
    HORDE_TRY(horde_source_charge(gltf->source, json_array_size(primitives), sizeof(horde_rig_mesh)));
    size_t most = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        size_t count = horde_gltf_count(json_array_get(primitives, i), "targets");
        most = count > most ? count : most;
    }
    return horde_assign_weights(gltf->source, node, most);
}

static horde_status read_weights(horde_gltf *gltf, const json_t *json, const horde_rig_node *node) {
    horde_rig *rig = &gltf->source->rig;
    const json_t *mesh = mesh_of(gltf, json);
    const json_t *weights = json_object_get(json_object_get(json, "weights") ? json : mesh, "weights");
    const json_t *names = json_object_get(json_object_get(mesh, "extras"), "targetNames");
    for (uint32_t i = 0; i < node->weight_count; i++) {
        HORDE_TRY(
            horde_gltf_number(gltf, json_array_get(weights, i), "weights", &rig->weights[node->first_weight + i]));
        HORDE_TRY(horde_source_name(gltf->source, json_string_value(json_array_get(names, i)),
                                    &rig->weight_names[node->first_weight + i]));
    }
    return HORDE_OK;
}

horde_status horde_gltf_read_nodes(horde_gltf *gltf) {
    horde_source *source = gltf->source;
    horde_rig *rig = &source->rig;
    size_t count = horde_gltf_count(gltf->root, "nodes");
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_NODES, "nodes in its hierarchy"));
    uint32_t *parents;
    HORDE_SCRATCH(source, parents, count);
    HORDE_SCRATCH(source, gltf->rig_nodes, count);
    HORDE_SCRATCH(source, gltf->nodes, count);
    HORDE_KEEP(source, rig->nodes, count);
    HORDE_TRY(find_parents(gltf, (uint32_t)count, parents));
    HORDE_TRY(order_nodes(gltf, (uint32_t)count, parents));
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(horde_source_name(source, horde_gltf_text(gltf->nodes[i], "name", ""), &rig->nodes[i].name));
        HORDE_TRY(read_transform(gltf, gltf->nodes[i], &rig->nodes[i]));
        HORDE_TRY(count_weights(gltf, gltf->nodes[i], &rig->nodes[i]));
    }
    HORDE_KEEP(source, rig->weights, rig->weight_count);
    HORDE_KEEP(source, rig->weight_names, rig->weight_count);
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(read_weights(gltf, gltf->nodes[i], &rig->nodes[i]));
    }
    return HORDE_OK;
}
