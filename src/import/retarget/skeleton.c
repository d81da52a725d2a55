/* A rig's hierarchy, and its poses in world space. */
#include "import/retarget/skeleton.h"

#include "import/parts.h"

enum {
    SURVEYED_POSES = 256,
    SURVEYED_POSES_A_CLIP = 32
};

versors horde_scale_rotation(const float scale[3]) {
    bool x = scale[0] < 0, y = scale[1] < 0, z = scale[2] < 0;
    return x == y && y == z ? NO_ROTATION : (versors){{y == z, x == z, x == y, 0}};
}

horde_placement horde_place_node(const horde_placement *parent, const horde_rig_node *node) {
    horde_placement local;
    versors rotation;
    memcpy(rotation.raw, node->rotation, sizeof node->rotation);
    rotation = glms_quat_normalize(rotation);
    local.rotation = compose(rotation, horde_scale_rotation(node->scale));
    if (node->has_matrix) {
        memcpy(local.matrix.raw, node->matrix, sizeof node->matrix);
    } else {
        horde_compose_matrix(node->translation, rotation.raw, node->scale, (float *)local.matrix.raw);
    }
    return parent ? (horde_placement){glms_mat4_mul(parent->matrix, local.matrix),
                                      glms_quat_normalize(compose(parent->rotation, local.rotation))}
                  : local;
}

void horde_choose_clip(horde_skeleton *skeleton, const horde_rig_clip *clip) {
    memset(skeleton->channels, 0, skeleton->rig->node_count * sizeof *skeleton->channels);
    for (uint32_t i = 0; clip && i < clip->channel_count; i++) {
        const horde_rig_channel *channel = &clip->channels[i];
        if (channel->path != HORDE_RIG_WEIGHTS) {
            skeleton->channels[channel->node][channel->path] = channel;
        }
    }
}

void horde_pose_skeleton(horde_skeleton *skeleton, double time, horde_side side) {
    for (uint32_t i = 0; i < skeleton->rig->node_count; i++) {
        horde_rig_node node = skeleton->rig->nodes[i];
        float *values[] = {node.translation, node.rotation, node.scale};
        for (int path = 0; path < HORDE_RIG_WEIGHTS; path++) {
            horde_sample_channel(skeleton->channels[i][path], time, side, values[path]);
            node.has_matrix &= !skeleton->channels[i][path];
        }
        skeleton->scales[i] = vector_of(node.scale);
        skeleton->pose[i] = horde_place_node(node.parent == HORDE_NONE ? NULL : &skeleton->pose[node.parent], &node);
    }
}

static uint32_t surveyed_pose_count(const horde_rig *rig) {
    uint32_t count = rig->clip_count * SURVEYED_POSES_A_CLIP;
    return count < SURVEYED_POSES ? count : SURVEYED_POSES;
}

bool horde_survey_pose(horde_skeleton *skeleton, uint32_t index) {
    const horde_rig *rig = skeleton->rig;
    uint32_t count = surveyed_pose_count(rig);
    if (index > count) {
        return false;
    }
    double place = index ? (index - 1.0) * rig->clip_count / count : 0;
    const horde_rig_clip *clip = index ? &rig->clips[(uint32_t)place] : NULL;
    horde_choose_clip(skeleton, clip);
    horde_pose_skeleton(skeleton, clip ? clip->start + (place - floor(place)) * (clip->end - clip->start) : 0,
                        HORDE_AFTER);
    return true;
}

/* Numbers the nodes as a depth-first walk would meet them, and finds each one's main child. */
static void index_hierarchy(horde_skeleton *self) {
    const horde_rig *rig = self->rig;
    uint32_t *sizes = self->left, next_root = 0;
    memset(self->child, 0xFF, rig->node_count * sizeof *self->child);
    for (uint32_t i = rig->node_count; i--;) {
        uint32_t parent = rig->nodes[i].parent;
        sizes[i]++;
        if (parent != HORDE_NONE) {
            sizes[parent] += sizes[i];
            self->carries[parent] |= self->carries[i];
            bool largest = self->child[parent] == HORDE_NONE || sizes[i] >= sizes[self->child[parent]];
            self->child[parent] = largest ? i : self->child[parent];
        }
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t *next = rig->nodes[i].parent == HORDE_NONE ? &next_root : &self->left[rig->nodes[i].parent];
        self->entered[i] = *next;
        *next += sizes[i];
        self->left[i] = self->entered[i] + 1; /* grows as its children are numbered */
    }
}

static void find_deforming_nodes(horde_skeleton *self) {
    const horde_rig *rig = self->rig;
    for (uint32_t number = 0; number < rig->mesh_count; number++) {
        const horde_rig_mesh *mesh = &rig->meshes[number];
        for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
            self->deforms[rig->joints[mesh->joints[i]].node] |= mesh->weights[i] > 0;
        }
    }
    memcpy(self->carries, self->deforms, rig->node_count * sizeof *self->carries);
}

/* A model of rigid parts may hang each part from its joint, in a node of its own. */
static horde_status find_bones(horde_skeleton *self, horde_source *lender) {
    const horde_rig *rig = self->rig;
    bool *holds;
    HORDE_SCRATCH(lender, holds, rig->node_count);
    for (uint32_t number = 0; number < rig->mesh_count; number++) {
        const horde_rig_mesh *mesh = &rig->meshes[number];
        uint32_t holder = rig->nodes[mesh->node].parent;
        if (!mesh->skinned && holder != HORDE_NONE && rig->nodes[holder].parent != HORDE_NONE) {
            holds[holder] = true;
        }
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t parent = rig->nodes[i].parent;
        self->in_mesh[i] = parent != HORDE_NONE && (self->in_mesh[parent] || self->deforms[parent] ||
                                                    (holds[parent] && self->child[i] != HORDE_NONE));
    }
    return HORDE_OK;
}

static bool place_joint(const horde_rig_joint *joint, horde_placement *placement) {
    mat4s inverse;
    horde_rig_node node = {0};
    memcpy(inverse.raw, joint->inverse_bind, sizeof inverse.raw);
    horde_set_node_matrix(&node, (const float *)glms_mat4_inv(inverse).raw);
    *placement = horde_place_node(NULL, &node);
    return horde_node_is_finite(&node);
}

/* Places `node` against `known` as it is at rest. */
static void bind_beside(horde_skeleton *self, uint32_t node, uint32_t known) {
    const horde_placement *rest = self->rest, *bind = &self->bind[known];
    self->bind[node] = (horde_placement){
        glms_mat4_mul(bind->matrix, glms_mat4_mul(glms_mat4_inv(rest[known].matrix), rest[node].matrix)),
        compose(bind->rotation, compose(invert(rest[known].rotation), rest[node].rotation))};
}

static horde_status find_bind_pose(horde_skeleton *self, horde_source *lender) {
    const horde_rig *rig = self->rig;
    bool *bound, *rigid, any = false;
    HORDE_SCRATCH(lender, self->bind, rig->node_count);
    HORDE_SCRATCH(lender, bound, rig->node_count);
    HORDE_SCRATCH(lender, rigid, rig->joint_count);
    for (uint32_t number = 0; number < rig->mesh_count; number++) {
        const horde_rig_mesh *mesh = &rig->meshes[number];
        rigid[mesh->joints[0]] |= !mesh->skinned;
    }
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        uint32_t node = rig->joints[i].node;
        bound[node] = bound[node] || (!rigid[i] && place_joint(&rig->joints[i], &self->bind[node]));
        self->is_joint[node] = bound[node];
        any |= bound[node];
    }
    /* A skin may leave out nodes that move no vertex. They go with their parent, or else with a child. */
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t i = 0; i < rig->node_count; i++) {
            uint32_t node = pass == 1 ? rig->node_count - 1 - i : i, parent = rig->nodes[node].parent;
            uint32_t known = pass == 1 ? node : parent, other = pass == 1 ? parent : node;
            if (parent != HORDE_NONE && bound[known] && !bound[other]) {
                bind_beside(self, other, known);
                bound[other] = true;
            }
        }
    }
    self->bind = any ? self->bind : NULL;
    return HORDE_OK;
}

horde_status horde_skeleton_init(horde_skeleton *skeleton, horde_source *lender, const horde_rig *rig) {
    *skeleton = (horde_skeleton){.rig = rig, .heading = NO_ROTATION};
    HORDE_SCRATCH(lender, skeleton->rest, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->pose, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->channels, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->scales, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->deforms, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->keyed, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->is_joint, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->carries, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->in_mesh, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->child, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->entered, rig->node_count);
    HORDE_SCRATCH(lender, skeleton->left, rig->node_count);
    HORDE_TRY(horde_source_charge(lender, rig->node_count, surveyed_pose_count(rig))); /* for the surveys' time */
    horde_pose_skeleton(skeleton, 0, HORDE_AFTER);
    memcpy(skeleton->rest, skeleton->pose, rig->node_count * sizeof *skeleton->rest);
    for (const horde_rig_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            skeleton->keyed[clip->channels[i].node] |= clip->channels[i].path != HORDE_RIG_WEIGHTS;
        }
    }
    find_deforming_nodes(skeleton);
    index_hierarchy(skeleton);
    HORDE_TRY(find_bones(skeleton, lender));
    return find_bind_pose(skeleton, lender);
}
