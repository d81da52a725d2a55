/* One skeleton is often saved in different units and axes: a rotation or a factor of 100 sits in the file's header, on
 * a node above the joints, or in the joints themselves. This converts the keys of a file of clips (the lender) to the
 * model's spaces. */
#include "import/lend.h"
#include "import/parts.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* A rotation and a uniform scale. As a change of space, it takes the model's coordinates to the lender's. */
typedef struct space {
    versor rotation;
    float scale;
} space;

static const space same_space = {{0, 0, 0, 1}, 1};

static space product(space outer, space inner) {
    space result = {.scale = outer.scale * inner.scale};
    glm_quat_mul(outer.rotation, inner.rotation, result.rotation);
    return result;
}

static space inverse(space from) {
    space result = {.scale = 1 / from.scale};
    glm_quat_conjugate(from.rotation, result.rotation);
    return result;
}

static float angle_between(space a, space b) {
    return 2 * acosf(fminf(fabsf(glm_quat_dot(a.rotation, b.rotation)), 1));
}

static bool differ(space a, space b) {
    return angle_between(a, b) > 0.5F || horde_unit_factor(a.scale / b.scale) != 1;
}

static space local_space(const horde_rig_node *node) {
    float scale = cbrtf(fabsf(node->scale[0] * node->scale[1] * node->scale[2]));
    space result = {.scale = scale > 1e-6F && scale < 1e6F ? scale : 1};
    memcpy(result.rotation, node->rotation, sizeof node->rotation);
    return result;
}

/* The space that a node's own transform is given in, at rest. */
static space parent_space(const horde_rig *rig, uint32_t node) {
    space result = same_space;
    while ((node = rig->nodes[node].parent) != HORDE_NONE) {
        result = product(local_space(&rig->nodes[node]), result);
    }
    return result;
}

typedef struct conversion {
    horde_source *lender;
    const horde_rig *lent, *model;
    const uint32_t *matches;
    bool *is_bone, *in_skeleton; /* by model's node */
    uint32_t animated, root;     /* of the lender: its highest node that has matched keys, and its root bone */
    uint32_t measured;           /* bones that have a length in both files */
    space bones;                 /* the change of every bone's own space */
    space *outer, *inner;        /* by lender's node: the changes of its parent's space and of its own */
} conversion;

static void find_skeleton(conversion *self) {
    const horde_rig *model = self->model;
    for (uint32_t i = 0; i < model->joint_count; i++) {
        self->is_bone[model->joints[i].node] = true;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        self->is_bone[model->meshes[i].node] = false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        self->in_skeleton[i] = parent != HORDE_NONE && (self->is_bone[parent] || self->in_skeleton[parent]);
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The offset from a joint to its child is the same in any pose, so it shows the joint's units. */
static horde_status compare_bones(conversion *self) {
    float *ratios;
    HORDE_SCRATCH(self->lender, ratios, self->lent->node_count);
    for (uint32_t i = 0; i < self->lent->node_count; i++) {
        uint32_t match = self->matches[i];
        if (match == HORDE_NONE || !self->is_bone[match] || !self->in_skeleton[match]) {
            continue;
        }
        horde_rig_node *theirs = &self->lent->nodes[i], *ours = &self->model->nodes[match];
        float ratio = glm_vec3_norm(theirs->translation) / glm_vec3_norm(ours->translation);
        if (ratio > 1e-4F && ratio < 1e4F) {
            ratios[self->measured++] = ratio;
        }
    }
    qsort(ratios, self->measured, sizeof *ratios, compare_floats);
    self->bones.scale = self->measured ? horde_unit_factor(ratios[self->measured / 2]) : 1;
    return HORDE_OK;
}

/* The root bone is the one with the most matched descendants; HORDE_NONE if no bone matches. */
static horde_status find_root_bone(conversion *self) {
    uint32_t *below, *root = &self->root;
    HORDE_SCRATCH(self->lender, below, self->lent->node_count);
    *root = HORDE_NONE;
    for (uint32_t i = self->lent->node_count; i--;) {
        uint32_t match = self->matches[i], parent = self->lent->nodes[i].parent;
        if (match != HORDE_NONE && self->is_bone[match] && (*root == HORDE_NONE || below[i] >= below[*root])) {
            *root = i;
        }
        if (parent != HORDE_NONE) {
            below[parent] += below[i] + (match != HORDE_NONE);
        }
    }
    return HORDE_OK;
}

/* How far apart, in radians, the two root bones are after `change`. Their position counts double, since a different
 * rest pose rotates the root more than it moves it. */
static float root_error(space change, horde_rig_node *theirs, horde_rig_node *ours) {
    vec3 place;
    glm_quat_rotatev(change.rotation, ours->translation, place);
    bool placed = glm_vec3_norm(place) * glm_vec3_norm(theirs->translation) > 1e-8F;
    return angle_between(product(change, local_space(ours)), local_space(theirs)) +
           (placed ? 2 * glm_vec3_angle(place, theirs->translation) : 0);
}

/* The change of space at the root bone's parent. Either both skeletons stand the same way in the world, or one was
 * rotated as a whole and the root bones' local transforms agree; this takes whichever fits better. */
static space change_at_root_parent(const conversion *self) {
    uint32_t root = self->root, match = self->matches[root];
    horde_rig_node *theirs = &self->lent->nodes[root], *ours = &self->model->nodes[match];
    space change = product(inverse(parent_space(self->lent, root)), parent_space(self->model, match));
    if (self->in_skeleton[match] || root_error(same_space, theirs, ours) <= root_error(change, theirs, ours)) {
        change = same_space;
    }
    change.scale = self->bones.scale * horde_unit_factor(local_space(theirs).scale / local_space(ours).scale);
    return change;
}

/* From the model's world to the lender's. The rest pose of an animated node above the skeleton may be any of its
 * keys, so that node's rotation is ignored. */
static space change_of_world(const conversion *self, space above) {
    space theirs = parent_space(self->lent, self->root), ours = parent_space(self->model, self->matches[self->root]);
    space world = product(product(theirs, above), inverse(ours));
    theirs = parent_space(self->lent, self->animated);
    ours = parent_space(self->model, self->matches[self->animated]);
    if (self->animated == self->lent->nodes[self->root].parent && angle_between(theirs, ours) < 0.01F) {
        glm_quat_identity(world.rotation);
    }
    return world;
}

/* Nodes that are not bones, such as an armature or a prop, have whatever axes make their rest poses agree. */
static void find_changes(conversion *self, space above) {
    const horde_rig *lent = self->lent, *model = self->model;
    space world = change_of_world(self, above);
    for (uint32_t i = 0; i < lent->node_count; i++) {
        uint32_t match = self->matches[i], parent = lent->nodes[i].parent;
        if (match == HORDE_NONE) {
            continue;
        }
        uint32_t our_parent = model->nodes[match].parent;
        if (parent != HORDE_NONE && our_parent != HORDE_NONE && self->matches[parent] == our_parent) {
            self->outer[i] = self->inner[parent];
        } else if (self->in_skeleton[match]) {
            self->outer[i] = self->bones;
        } else {
            self->outer[i] = product(product(inverse(parent_space(lent, i)), world), parent_space(model, match));
        }
        space at_rest =
            product(product(inverse(local_space(&lent->nodes[i])), self->outer[i]), local_space(&model->nodes[match]));
        bool is_root_parent =
            i == lent->nodes[self->root].parent && match == model->nodes[self->matches[self->root]].parent;
        self->inner[i] = self->is_bone[match] ? self->bones : is_root_parent ? above : at_rest;
    }
}

static void convert_scale(const conversion *self, uint32_t node, const float *from, float *to) {
    const float *theirs = self->lent->nodes[node].scale, *ours = self->model->nodes[self->matches[node]].scale;
    mat3 axes;
    glm_quat_mat3(self->inner[node].rotation, axes);
    for (int i = 0; i < 3; i++) {
        int axis = fabsf(axes[i][0]) > 0.7F ? 0 : fabsf(axes[i][1]) > 0.7F ? 1 : 2;
        bool by_rest = !self->is_bone[self->matches[node]] && fabsf(theirs[axis]) > 1e-6F;
        to[i] = from[axis] * (by_rest ? ours[i] / theirs[axis] : self->inner[node].scale / self->outer[node].scale);
    }
}

/* Each conversion is linear, so it suits the tangents of cubic keys too. */
static horde_status convert_channel(const conversion *self, horde_rig_channel *channel) {
    size_t count = horde_channel_float_count(channel);
    space back = inverse(self->outer[channel->node]);
    float *values;
    HORDE_KEEP(self->lender, values, count);
    for (size_t i = 0; i < count; i += channel->width) {
        space key = same_space;
        if (channel->path == HORDE_RIG_ROTATION) {
            memcpy(key.rotation, channel->values + i, sizeof key.rotation);
            key = product(product(back, key), self->inner[channel->node]);
            memcpy(values + i, key.rotation, sizeof key.rotation);
        } else if (channel->path == HORDE_RIG_TRANSLATION) {
            glm_quat_rotatev(back.rotation, channel->values + i, values + i);
            glm_vec3_scale(values + i, back.scale, values + i);
        } else {
            convert_scale(self, channel->node, channel->values + i, values + i);
        }
    }
    channel->values = values;
    return horde_all_finite(values, count)
               ? HORDE_OK
               : HORDE_DAMAGED(self->lender, "in the model's units, a clip holds " HORDE_BAD_NUMBER);
}

static bool is_converted(const conversion *self, const horde_rig_channel *channel) {
    return channel->path != HORDE_RIG_WEIGHTS && self->matches[channel->node] != HORDE_NONE;
}

/* Parents come first, so the earliest node is a topmost one. */
static uint32_t first_animated_node(const conversion *self) {
    uint32_t first = HORDE_NONE;
    for (const horde_rig_clip *clip = self->lent->clips; clip < self->lent->clips + self->lent->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            first = is_converted(self, &clip->channels[i]) && clip->channels[i].node < first ? clip->channels[i].node
                                                                                             : first;
        }
    }
    return first;
}

static horde_status convert_clips(conversion *self, space above) {
    HORDE_SCRATCH(self->lender, self->outer, self->lent->node_count);
    HORDE_SCRATCH(self->lender, self->inner, self->lent->node_count);
    find_changes(self, above);
    for (horde_rig_clip *clip = self->lent->clips; clip < self->lent->clips + self->lent->clip_count; clip++) {
        for (horde_rig_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
            HORDE_TRY(is_converted(self, channel) ? convert_channel(self, channel) : HORDE_OK);
        }
    }
    horde_source_report(self->lender, HORDE_BAKE_NOTE, "its clips are converted to the model's units and axes");
    return HORDE_OK;
}

horde_status horde_convert_spaces(horde_source *lender, const horde_rig *model, const uint32_t *matches) {
    conversion self = {.lender = lender, .lent = &lender->rig, .model = model, .matches = matches, .bones = same_space};
    uint32_t animated = self.animated = first_animated_node(&self);
    if (animated == HORDE_NONE) {
        return HORDE_OK;
    }
    HORDE_SCRATCH(lender, self.is_bone, model->node_count);
    HORDE_SCRATCH(lender, self.in_skeleton, model->node_count);
    find_skeleton(&self);
    HORDE_TRY(compare_bones(&self));
    HORDE_TRY(find_root_bone(&self));
    bool parents_differ = !self.in_skeleton[matches[animated]] &&
                          differ(parent_space(self.lent, animated), parent_space(model, matches[animated]));
    if (self.root == HORDE_NONE || !self.measured) {
        if (parents_differ) {
            HORDE_WARN(lender,
                       "\"%s\" has other units or axes here than in the model, so its clips may come out "
                       "turned or at the wrong scale; export both with the same settings",
                       self.lent->nodes[animated].name);
        }
        return HORDE_OK;
    }
    space above = change_at_root_parent(&self);
    bool alike = self.bones.scale == 1 && !differ(above, same_space) && (animated == self.root || !parents_differ);
    return alike ? HORDE_OK : convert_clips(&self, above);
}
