/* Assimp's nodes as the rig's. Its root already converts units and axes. */
#include "import/assimp.h"
#include "import/parts.h"

#include <stdlib.h>

void horde_assimp_matrix(const struct aiMatrix4x4 *rows, mat4 matrix) {
    memcpy(matrix, rows, sizeof(mat4));
    glm_mat4_transpose(matrix);
}

/* Lists the nodes with parents first. */
static horde_status find_objects(horde_assimp *assimp) {
    uint32_t *depths;
    HORDE_SCRATCH(assimp->source, depths, HORDE_MAX_NODES);
    HORDE_SCRATCH(assimp->source, assimp->objects, HORDE_MAX_NODES);
    assimp->objects[assimp->object_count++] = (horde_assimp_object){assimp->scene->mRootNode, HORDE_NONE, 0};
    for (uint32_t i = 0; i < assimp->object_count; i++) {
        const struct aiNode *node = assimp->objects[i].node;
        HORDE_TRY(horde_check_limit(assimp->source, depths[i], HORDE_MAX_DEPTH, "levels in its hierarchy"));
        HORDE_TRY(horde_check_limit(assimp->source, (uint64_t)assimp->object_count + node->mNumChildren,
                                    HORDE_MAX_NODES, "nodes in its hierarchy"));
        for (uint32_t child = 0; child < node->mNumChildren; child++) {
            uint32_t index = assimp->object_count++;
            assimp->objects[index] = (horde_assimp_object){node->mChildren[child], i, index};
            depths[index] = depths[i] + 1;
        }
    }
    return HORDE_OK;
}

static int compare_names(const void *a, const void *b) {
    const horde_assimp_object *left = *(const horde_assimp_object *const *)a;
    const horde_assimp_object *right = *(const horde_assimp_object *const *)b;
    int order = strcmp(left->node->mName.data, right->node->mName.data);
    return order ? order : (left > right) - (left < right);
}

static int compare_with_name(const void *name, const void *object) {
    return strcmp(name, (*(const horde_assimp_object *const *)object)->node->mName.data);
}

const horde_assimp_object *horde_assimp_find(horde_assimp *assimp, const char *name, bool mesh) {
    const horde_assimp_object **first = assimp->by_name, **end = first + assimp->object_count;
    const horde_assimp_object **at = bsearch(name, first, assimp->object_count, sizeof(void *), compare_with_name);
    if (!at) {
        return NULL;
    }
    while (at > first && compare_with_name(name, at - 1) == 0) {
        at--;
    }
    const horde_assimp_object *best = *at;
    while (++at < end && compare_with_name(name, at) == 0) {
        best = (best->node->mNumMeshes > 0) == mesh && best->parent != HORDE_NONE ? best : *at;
        if (!assimp->warned_of_names) {
            HORDE_WARN(assimp->source,
                       "several nodes are called \"%s\", so one may get another's motion; rename them, "
                       "or export glTF",
                       name);
        }
        assimp->warned_of_names = true;
    }
    return best;
}

horde_status horde_assimp_read_nodes(horde_assimp *assimp) {
    horde_source *source = assimp->source;
    HORDE_TRY(find_objects(assimp));
    HORDE_SCRATCH(source, assimp->by_name, assimp->object_count);
    HORDE_KEEP(source, source->rig.nodes, assimp->object_count);
    for (uint32_t i = 0; i < assimp->object_count; i++) {
        const horde_assimp_object *object = assimp->by_name[i] = &assimp->objects[i];
        horde_rig_node *node = &source->rig.nodes[source->rig.node_count++];
        mat4 matrix;
        horde_assimp_matrix(&object->node->mTransformation, matrix);
        horde_set_node_matrix(node, (const float *)matrix);
        node->parent = object->parent;
        HORDE_TRY(horde_source_name(source, object->node->mName.data, &node->name));
        HORDE_TRY(horde_check_node(source, node));
    }
    qsort(assimp->by_name, assimp->object_count, sizeof(void *), compare_names);
    return HORDE_OK;
}
