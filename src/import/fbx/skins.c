/* Skins. FBX lists them by joint: each "cluster" holds the control points that one joint moves. */
#include "import/fbx/scene.h"
#include "import/parts.h"

#include <stdlib.h>

typedef struct cluster {
    horde_fbx_array points, weights;
    uint32_t joint;
    struct cluster *next;
} cluster;

typedef struct influence {
    uint32_t joint;
    float weight;
} influence;

/* The same skin, listed by control point. */
typedef struct point_skin {
    uint32_t *first; /* by point, and one more: where its influences start */
    influence *influences;
    float *dual_quaternion; /* by point, or NULL */
} point_skin;

static horde_status read_cluster(horde_fbx_scene *scene, const horde_fbx_object *object, mat4 geometric,
                                 cluster **list) {
    horde_fbx_file *file = scene->file;
    horde_rig *rig = &file->source->rig;
    const horde_fbx_object *bone = horde_fbx_linked(file, object, "Model", NULL);
    cluster added = {.joint = rig->joint_count, .next = *list};
    horde_fbx_array transform;
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Indexes", &added.points));
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Weights", &added.weights));
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Transform", &transform));
    if (!bone) {
        if (added.points.count) {
            HORDE_WARN(file->source, "the weights of cluster \"%.*s\" are left out: its joint is not in the file",
                       HORDE_FBX_PRINT(object->name));
        }
        return HORDE_OK;
    }
    if (added.points.count != added.weights.count || (added.points.count && transform.count != 16)) {
        return HORDE_DAMAGED(file->source, "the weights or the bind matrix of joint \"%.*s\" are incomplete",
                             HORDE_FBX_PRINT(bone->name));
    }
    if (transform.count != 16) {
        return HORDE_OK;
    }
    if (horde_fbx_is(horde_fbx_child_value(file, object->record, "Mode").bytes, "Additive")) {
        HORDE_WARN(file->source, "joint \"%.*s\" has additive weights, which are baked as ordinary ones",
                   HORDE_FBX_PRINT(bone->name));
    }
    /* In the file, unlike in the SDK, "Transform" leads from the mesh's node to the joint. */
    mat4 inverse_bind;
    for (int i = 0; i < 16; i++) {
        inverse_bind[i / 4][i % 4] = i % 4 == 3 ? (float)(i == 15) : (float)transform.items[i];
    }
    glm_mat4_mul(inverse_bind, geometric, inverse_bind);
    if (!added.points.count && !horde_all_finite((const float *)inverse_bind, 16)) {
        return HORDE_OK;
    }
    horde_rig_joint *joint = &rig->joints[rig->joint_count++];
    joint->node = scene->models[bone->index].node;
    memcpy(joint->inverse_bind, inverse_bind, sizeof inverse_bind);
    HORDE_FBX_TEMPORARY(file, *list, 1);
    **list = added;
    return HORDE_OK;
}

/* The point that one entry of a cluster moves, or HORDE_NONE. Files keep weights for points that were later deleted. */
static uint32_t moved_point(const cluster *from, uint32_t entry, uint32_t point_count) {
    return (float)from->weights.items[entry] > 0 ? horde_fbx_index(from->points.items[entry], point_count) : HORDE_NONE;
}

static horde_status list_by_point(horde_fbx_file *file, const cluster *clusters, uint32_t point_count,
                                  point_skin *skin) {
    HORDE_FBX_TEMPORARY(file, skin->first, (uint64_t)point_count + 1);
    uint64_t total = 0;
    for (const cluster *from = clusters; from; from = from->next) {
        for (uint32_t i = 0; i < from->points.count; i++) {
            uint32_t point = moved_point(from, i, point_count);
            if (point != HORDE_NONE) {
                skin->first[point]++;
                total++;
            }
        }
    }
    HORDE_TRY(horde_check_limit(file->source, total, INT32_MAX, "weights"));
    for (uint32_t i = 0; i < point_count; i++) {
        skin->first[i + 1] += skin->first[i];
    }
    HORDE_FBX_TEMPORARY(file, skin->influences, total);
    for (const cluster *from = clusters; from; from = from->next) {
        for (uint32_t i = 0; i < from->points.count; i++) {
            uint32_t point = moved_point(from, i, point_count);
            if (point != HORDE_NONE) {
                float weight = (float)fmin(from->weights.items[i], HORDE_MAX_MAGNITUDE);
                skin->influences[--skin->first[point]] = (influence){from->joint, weight};
            }
        }
    }
    return HORDE_OK;
}

static int compare_weights(const void *a, const void *b) {
    const influence *left = a, *right = b;
    return left->weight != right->weight ? (left->weight > right->weight ? -1 : 1)
                                         : (left->joint > right->joint) - (left->joint < right->joint);
}

/* Where a point has more influences than the rig holds, puts the strongest first. */
static void rank_influences(horde_source *source, const point_skin *skin, horde_fbx_parts parts) {
    bool any = false;
    for (uint32_t i = 0; i < parts.point_count; i++) {
        uint32_t count = skin->first[i + 1] - skin->first[i];
        if (count > HORDE_MAX_INFLUENCES) {
            qsort(skin->influences + skin->first[i], count, sizeof(influence), compare_weights);
            any = true;
        }
    }
    if (any) {
        HORDE_WARN(source, "mesh \"%s\" has vertices with over %d weights, of which the weakest are left out",
                   parts.items->mesh->name, HORDE_MAX_INFLUENCES);
    }
}

static horde_status read_skinning_type(horde_fbx_file *file, const horde_fbx_record *record, uint32_t point_count,
                                       point_skin *skin) {
    horde_bytes type = horde_fbx_child_value(file, record, "SkinningType").bytes;
    bool whole = horde_fbx_is(type, "DualQuaternion");
    if (!whole && !horde_fbx_is(type, "Blend")) {
        return HORDE_OK;
    }
    horde_fbx_array points, weights;
    HORDE_TRY(horde_fbx_child_array(file, record, "Indexes", &points));
    HORDE_TRY(horde_fbx_child_array(file, record, "BlendWeights", &weights));
    HORDE_FBX_TEMPORARY(file, skin->dual_quaternion, point_count);
    for (uint32_t i = 0; whole && i < point_count; i++) {
        skin->dual_quaternion[i] = 1;
    }
    for (uint32_t i = 0; !whole && i < weights.count; i++) {
        uint32_t point = horde_fbx_index(i < points.count ? points.items[i] : i, point_count);
        if (point != HORDE_NONE) {
            skin->dual_quaternion[point] = horde_saturate((float)weights.items[i]);
        }
    }
    return HORDE_OK;
}

/* `own_joint` carries whatever no other moves. */
static horde_status bind_part(horde_source *source, const point_skin *skin, uint32_t own_joint, horde_fbx_part part) {
    horde_rig_mesh *mesh = part.mesh;
    uint32_t most = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t count = skin->first[part.points[i] + 1] - skin->first[part.points[i]];
        most = count > most ? count : most;
    }
    mesh->skinned = most > 0;
    most = most > HORDE_MAX_INFLUENCES ? HORDE_MAX_INFLUENCES : most + !most;
    HORDE_TRY(horde_allocate_influences(source, mesh, most));
    if (skin->dual_quaternion) {
        HORDE_KEEP(source, mesh->dual_quaternion, mesh->vertex_count);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t point = part.points[i], first = skin->first[point];
        mesh->joints[i * most] = own_joint;
        for (uint32_t k = 0; k < most && first + k < skin->first[point + 1]; k++) {
            mesh->joints[i * most + k] = skin->influences[first + k].joint;
            mesh->weights[i * most + k] = skin->influences[first + k].weight;
        }
        if (skin->dual_quaternion) {
            mesh->dual_quaternion[i] = skin->dual_quaternion[point];
        }
    }
    horde_normalize_weights(mesh);
    return HORDE_OK;
}

horde_status horde_fbx_bind(horde_fbx_scene *scene, const horde_fbx_model *model, horde_fbx_parts parts) {
    horde_fbx_file *file = scene->file;
    horde_rig *rig = &file->source->rig;
    if (!parts.count) {
        return HORDE_OK;
    }
    mat4 geometric;
    horde_fbx_geometric_matrix(file, model, geometric);
    const horde_fbx_link *deformer = horde_fbx_find_link(file, model->geometry->links, "Deformer", "Skin");
    cluster *clusters = NULL;
    point_skin skin = {0};
    if (deformer) {
        HORDE_FBX_EACH_LINK(file, link, deformer->from, "Deformer", "Cluster") {
            HORDE_TRY(read_cluster(scene, link->from, geometric, &clusters));
        }
        HORDE_TRY(read_skinning_type(file, deformer->from->record, parts.point_count, &skin));
        if (horde_fbx_find_link(file, deformer->next, "Deformer", "Skin")) {
            HORDE_WARN(file->source, "mesh \"%s\" has several skins, of which only the first is applied",
                       parts.items->mesh->name);
        }
    }
    HORDE_TRY(list_by_point(file, clusters, parts.point_count, &skin));
    rank_influences(file->source, &skin, parts);
    uint32_t own_joint = rig->joint_count;
    bool loose = false;
    for (uint32_t i = 0; i < parts.point_count; i++) {
        loose |= skin.first[i] == skin.first[i + 1];
    }
    if (loose) {
        rig->joints[rig->joint_count++].node = model->node;
        memcpy(rig->joints[own_joint].inverse_bind, geometric, sizeof geometric);
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        HORDE_TRY(bind_part(file->source, &skin, own_joint, parts.items[i]));
    }
    return HORDE_OK;
}
