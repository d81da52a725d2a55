/* Decides what drives each joint of the target. */
#include "import/retarget/names.h"
#include "import/retarget/retarget.h"

static bool is_linked(const horde_retargeter *self, uint32_t node) {
    return node != HORDE_NONE && self->link_of[node] != HORDE_NONE;
}

/* Returns NULL if there is no such node, or it has a link already. */
static horde_link *add_link(horde_retargeter *self, uint32_t node, uint32_t anchor) {
    if (node == HORDE_NONE || is_linked(self, node)) {
        return NULL;
    }
    horde_driver none = {NO_ROTATION, HORDE_NONE};
    self->link_of[node] = self->link_count;
    horde_link *link = &self->links[self->link_count++];
    *link = (horde_link){{none, none}, 0, node, anchor, HORDE_NONE, HORDE_NONE, HORDE_NONE, HORDE_NONE, 0};
    return link;
}

static uint32_t linked_ancestor(const horde_retargeter *self, uint32_t node) {
    do {
        node = self->target.rig->nodes[node].parent;
    } while (node != HORDE_NONE && !is_linked(self, node));
    return node;
}

/* Estimated axes are a little off, so joints of one name whose axes nearly agree are taken to have the same. */
static horde_driver drive_anatomically(const horde_retargeter *self, uint32_t source, uint32_t node) {
    versors correction = compose(self->source.axes[source], invert(self->target.axes[node]));
    bool estimated = !self->source.neutral || !self->target.neutral;
    bool same = estimated && self->same_axes && self->matches[source] == node &&
                rotation_angle(correction, NO_ROTATION) < DEGREES(60);
    return (horde_driver){same ? NO_ROTATION : correction, source};
}

/* Returns the anchor for what hangs from this joint. */
static uint32_t link_joint(horde_retargeter *self, uint32_t source, uint32_t node, uint32_t anchor) {
    horde_link *link = add_link(self, node, anchor);
    if (link && source != HORDE_NONE) {
        link->drivers[0] = drive_anatomically(self, source, node);
    }
    return node == HORDE_NONE ? anchor : node;
}

static uint32_t link_bone(horde_retargeter *self, uint32_t bone, uint32_t anchor) {
    return link_joint(self, self->source.bones[bone], self->target.bones[bone], anchor);
}

static uint32_t link_limb(horde_retargeter *self, uint32_t upper, uint32_t anchor) {
    for (uint32_t bone = upper; bone < upper + 2; bone++) {
        anchor = link_bone(self, bone, anchor);
        horde_link *link = &self->links[self->link_of[anchor]];
        if (self->source.bones[bone + 1] != HORDE_NONE && link->drivers[0].node != HORDE_NONE) {
            link->tip = self->target.bones[bone + 1];
            link->source_tip = self->source.bones[bone + 1];
        }
    }
    return link_bone(self, upper + 2, anchor);
}

/* The joints of a chain that have a length, and how far along it the middle of each is, from 0 to 1. */
typedef struct measured_chain {
    horde_chain joints;
    float middles[HORDE_MAX_CHAIN];
} measured_chain;

static measured_chain measure_chain(const horde_skeleton *skeleton, const horde_chain *chain, uint32_t end) {
    measured_chain result = {0};
    float total = 0;
    for (uint32_t i = 0; i < chain->count; i++) {
        bool last = i + 1 == chain->count;
        uint32_t next = last ? end : chain->nodes[i + 1];
        float length = next == HORDE_NONE ? 0 : glms_vec3_norm(horde_span(skeleton->rest, chain->nodes[i], next));
        if (last || length > skeleton->leg_length * 1e-3F) {
            result.middles[result.joints.count] = total + length / 2;
            result.joints.nodes[result.joints.count++] = chain->nodes[i];
            total += length;
        }
    }
    for (uint32_t i = 0; total > 0 && i < result.joints.count; i++) {
        result.middles[i] /= total;
    }
    return result;
}

/* Each joint turns as the source's chain does at the same fraction of its length. `below` and `above` are the source's
 * joints at the ends. With `ends_alike`, the last joints turn alike, since the arms hang from them. */
static uint32_t link_chain(horde_retargeter *self, measured_chain theirs, measured_chain ours, uint32_t below,
                           uint32_t above, uint32_t anchor, bool ends_alike) {
    uint32_t count = theirs.joints.count;
    for (uint32_t i = 0; i < ours.joints.count; i++) {
        uint32_t node = ours.joints.nodes[i], next = 0;
        horde_link *link = add_link(self, node, anchor);
        anchor = node;
        float place = count == ours.joints.count                 ? theirs.middles[i]
                      : ends_alike && i + 1 == ours.joints.count ? 1
                                                                 : ours.middles[i];
        while (next < count && theirs.middles[next] <= place) {
            next++;
        }
        float from = next ? theirs.middles[next - 1] : 0, to = next < count ? theirs.middles[next] : 1;
        if (link) {
            link->drivers[0] = drive_anatomically(self, next ? theirs.joints.nodes[next - 1] : below, node);
            link->drivers[1] = drive_anatomically(self, next < count ? theirs.joints.nodes[next] : above, node);
            link->blend = to > from ? (place - from) / (to - from) : 0;
        }
    }
    return anchor;
}

static uint32_t above_spine(const horde_skeleton *skeleton) {
    return skeleton->neck.count ? skeleton->neck.nodes[0] : skeleton->bones[HORDE_HEAD];
}

static void link_fingers(horde_retargeter *self, uint32_t side) {
    const horde_skeleton *target = &self->target;
    uint32_t hand = target->bones[HORDE_HAND + side];
    for (uint32_t finger = HORDE_THUMB; hand != HORDE_NONE && finger <= HORDE_LITTLE; finger++) {
        horde_chain ours = horde_finger_chain(target, finger + side), theirs = {0};
        /* A mitten's one finger closes them all. */
        for (uint32_t other = finger; !theirs.count && (other == finger || other >= HORDE_INDEX); other--) {
            theirs = horde_finger_chain(&self->source, other + side);
        }
        /* A finger that hangs from the forearm has to be carried by the hand. */
        uint32_t root = target->bones[finger + side], anchor = hand;
        if (ours.count && root != hand && !horde_is_below(target, root, hand)) {
            while (horde_is_below(target, target->rig->nodes[root].parent, target->bones[HORDE_FOREARM + side])) {
                root = target->rig->nodes[root].parent;
            }
            add_link(self, root == ours.nodes[0] && theirs.count ? HORDE_NONE : root, hand);
        }
        for (uint32_t i = 0; i < ours.count && i < theirs.count && i < HORDE_FINGER_JOINTS; i++) {
            anchor = link_joint(self, theirs.nodes[i], ours.nodes[i], anchor);
        }
    }
}

static void link_body(horde_retargeter *self) {
    const horde_skeleton *source = &self->source, *target = &self->target;
    const uint32_t *bones = source->bones;
    uint32_t hips = link_bone(self, HORDE_HIPS, HORDE_NONE);
    uint32_t chest = link_chain(self, measure_chain(source, &source->spine, above_spine(source)),
                                measure_chain(target, &target->spine, above_spine(target)), bones[HORDE_HIPS],
                                bones[HORDE_CHEST], hips, true);
    uint32_t neck = link_chain(self, measure_chain(source, &source->neck, bones[HORDE_HEAD]),
                               measure_chain(target, &target->neck, target->bones[HORDE_HEAD]), bones[HORDE_CHEST],
                               bones[bones[HORDE_HEAD] == HORDE_NONE ? HORDE_CHEST : HORDE_HEAD], chest, false);
    link_bone(self, HORDE_HEAD, neck);
    for (uint32_t side = 0; side <= HORDE_RIGHT; side += HORDE_RIGHT) {
        link_bone(self, HORDE_TOES + side, link_limb(self, HORDE_THIGH + side, hips));
        link_limb(self, HORDE_UPPER_ARM + side, link_bone(self, HORDE_SHOULDER + side, chest));
        link_fingers(self, side);
    }
}

/* Rigs hang twist bones from the limb's joint, from its parent or from each other, so the limb is found by position.
 * One in a forearm or shin takes a part of the roll of the hand or foot; one in an upper arm or thigh gives back a part
 * of that bone's own. */
static void link_twist_bone(horde_retargeter *self, uint32_t node) {
    const horde_skeleton *target = &self->target;
    for (uint32_t i = 0; i < HORDE_LIMB_BONES; i++) {
        uint32_t bone = horde_limb_bone(i);
        uint32_t joint = target->bones[bone], tip = target->bones[bone + 1];
        if (tip == HORDE_NONE) {
            continue;
        }
        vec3s span = horde_span(target->rest, joint, tip), offset = horde_span(target->rest, joint, node);
        float along = glms_vec3_dot(offset, span) / glms_vec3_norm2(span);
        bool on_bone = along > -0.05F && along < (i % 2 ? 1.05F : 0.95F) &&
                       glms_vec3_norm(flatten(offset, unit(span))) < 0.1F * glms_vec3_norm(span);
        horde_link *link = on_bone ? add_link(self, node, joint) : NULL;
        if (link) {
            link->twisted_by = i % 2 ? tip : self->links[self->link_of[joint]].anchor;
            link->twist = i % 2 ? along : (1 - along) / 2;
        }
    }
}

static uint32_t nearest_linked_node(const horde_retargeter *self, uint32_t node, uint32_t link_count) {
    uint32_t nearest = HORDE_NONE;
    float least = INFINITY;
    for (const horde_link *link = self->links; link < self->links + link_count; link++) {
        float distance = glms_vec3_norm(horde_span(self->target.rest, node, link->node));
        nearest = distance < least ? link->node : nearest;
        least = fminf(distance, least);
    }
    return nearest;
}

/* Drives a node by the source's of the same name. Unless the two are known to have the same axes, the rest poses are
 * taken to be alike, as seen from the anchor. */
static void link_namesake(horde_retargeter *self, uint32_t node, uint32_t anchor) {
    const horde_skeleton *source = &self->source, *target = &self->target;
    uint32_t namesake = self->namesakes[node];
    horde_driver above = {NO_ROTATION, HORDE_NONE};
    above = anchor == HORDE_NONE ? above : self->links[self->link_of[anchor]].drivers[0];
    if (anchor != HORDE_NONE && !horde_is_below(source, namesake, above.node)) {
        return;
    }
    versors alignment = anchor == HORDE_NONE ? invert(self->turn)
                                             : compose(compose(source->rest[above.node].rotation, above.correction),
                                                       invert(target->rest[anchor].rotation));
    versors correction =
        compose(invert(source->rest[namesake].rotation), compose(alignment, target->rest[node].rotation));
    bool same = self->same_axes && rotation_angle(above.correction, NO_ROTATION) < DEGREES(15);
    horde_link *link = add_link(self, node, anchor);
    link->drivers[0] = (horde_driver){same ? NO_ROTATION : correction, namesake};
    link->source_anchor = above.node;
}

/* What a humanoid has beside its body: twist bones, and such things as a tail, a jaw or a prop. */
static void link_extras(horde_retargeter *self) {
    const horde_skeleton *target = &self->target;
    uint32_t body_count = self->link_count, hips = target->bones[HORDE_HIPS];
    for (uint32_t node = 0; node < target->rig->node_count; node++) {
        bool holds_body = false;
        for (uint32_t i = 0; i < body_count; i++) {
            holds_body |= horde_is_below(target, self->links[i].node, node);
        }
        horde_joint_name name = horde_parse_joint_name(target->rig->nodes[node].name);
        if (target->deforms[node] && (holds_body || horde_has_any_word(&name, "twist roll ")) &&
            !horde_is_below(target, hips, node)) {
            link_twist_bone(self, node);
        }
        uint32_t anchor = linked_ancestor(self, node), namesake = self->namesakes[node];
        if (is_linked(self, node)) {
            continue;
        }
        bool outside = anchor == HORDE_NONE || horde_is_below(target, hips, anchor);
        if (outside && target->deforms[node] && target->is_joint[node]) {
            /* It is above the hips, or hangs from a control, and would be left behind. */
            add_link(self, node, holds_body ? hips : nearest_linked_node(self, node, body_count));
        } else if (!outside && !holds_body && namesake != HORDE_NONE && self->source.keyed[namesake] &&
                   !self->used[namesake]) {
            link_namesake(self, node, anchor);
        }
    }
}

static void mark_used(horde_retargeter *self) {
    const horde_rig *rig = self->source.rig;
    for (uint32_t i = 0; i < self->link_count * 2; i++) {
        for (uint32_t node = self->links[i / 2].drivers[i % 2].node; node != HORDE_NONE && !self->used[node];
             node = rig->nodes[node].parent) {
            self->used[node] = true;
        }
    }
}

static vec3s standing_place(const horde_skeleton *skeleton) {
    return skeleton->rests_neutrally ? flatten(horde_between_sides(skeleton, skeleton->rest, HORDE_THIGH), Y_AXIS)
                                     : glms_vec3_zero();
}

static horde_status link_humanoids(horde_retargeter *self) {
    self->turn = compose(self->target.heading, invert(self->source.heading));
    self->scale = self->target.leg_length / self->source.leg_length;
    self->shift = glms_vec3_sub(standing_place(&self->target),
                                glms_vec3_scale(rotate(self->turn, standing_place(&self->source)), self->scale));
    link_body(self);
    mark_used(self);
    link_extras(self);
    return horde_find_contacts(self);
}

/* Finds the quarter turn about Y that best lays the source's bones along the target's. Returns whether the rest poses
 * then agree. */
static bool align_rest_poses(horde_retargeter *self) {
    float sine = 0, cosine = 0, most = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const horde_link *link = self->links; link < self->links + self->link_count; link++) {
            if (link->anchor != HORDE_NONE) {
                vec3s ours = horde_span(self->target.rest, link->anchor, link->node);
                vec3s theirs =
                    rotate(self->turn, horde_span(self->source.rest, link->source_anchor, link->drivers[0].node));
                sine += glms_vec3_cross(unit(theirs), unit(ours)).y;
                cosine += glms_vec3_dot(flatten(unit(theirs), Y_AXIS), unit(ours));
                most = pass ? fmaxf(most, vector_angle(theirs, ours)) : 0;
            }
        }
        float angle = hypotf(sine, cosine) > 0.1F * (float)self->link_count ? atan2f(sine, cosine) : 0;
        if (pass == 0 && fabsf(angle) > DEGREES(70)) {
            self->turn = glms_quatv(roundf(angle / GLM_PI_2f) * GLM_PI_2f, Y_AXIS);
        }
    }
    return most < DEGREES(20);
}

/* The ratio of the lengths from a root to the target's lowest joint, which is a leg if there is one; failing that, of
 * all the bones. Returns that root. */
static const horde_link *measure_legs(horde_retargeter *self) {
    const horde_link *link = self->links;
    float ours[2] = {0}, theirs[2] = {0};
    for (const horde_link *other = link; other < self->links + self->link_count; other++) {
        if (other->anchor != HORDE_NONE) {
            ours[0] += glms_vec3_norm(horde_span(self->target.rest, other->anchor, other->node));
            theirs[0] += glms_vec3_norm(horde_span(self->source.rest, other->source_anchor, other->drivers[0].node));
            bool lower =
                horde_position(self->target.rest, other->node).y < horde_position(self->target.rest, link->node).y;
            link = lower || link->anchor == HORDE_NONE ? other : link;
        }
    }
    for (; link->anchor != HORDE_NONE; link = &self->links[self->link_of[link->anchor]]) {
        vec3s span = horde_span(self->target.rest, link->anchor, link->node);
        if (span.y < 0) {
            ours[1] += glms_vec3_norm(span);
            theirs[1] += glms_vec3_norm(horde_span(self->source.rest, link->source_anchor, link->drivers[0].node));
        }
    }
    int best = ours[1] > 0 && theirs[1] > 0;
    self->scale = ours[best] > 0 && theirs[best] > 0 ? ours[best] / theirs[best] : 1;
    return link;
}

static void link_namesakes(horde_retargeter *self) {
    const horde_skeleton *target = &self->target;
    self->link_count = 0;
    memset(self->link_of, 0xFF, target->rig->node_count * sizeof *self->link_of);
    for (uint32_t node = 0; node < target->rig->node_count; node++) {
        uint32_t anchor = linked_ancestor(self, node), child = target->child[node];
        bool in_body =
            target->deforms[node] || target->in_mesh[node] || (child != HORDE_NONE && target->in_mesh[child]);
        if (horde_is_shared_joint(self, node) && in_body) {
            link_namesake(self, node, anchor);
        }
    }
}

/* The links show how the two skeletons stand to each other, which in turn corrects the links. */
static void link_by_name(horde_retargeter *self) {
    link_namesakes(self);
    if (!self->link_count) {
        return;
    }
    bool same_pose = align_rest_poses(self);
    link_namesakes(self);
    const horde_link *root = measure_legs(self);
    if (same_pose) {
        vec3s theirs = rotate(self->turn, horde_position(self->source.rest, root->drivers[0].node));
        self->shift =
            glms_vec3_sub(horde_position(self->target.rest, root->node), glms_vec3_scale(theirs, self->scale));
    }
}

horde_status horde_link_joints(horde_retargeter *self) {
    uint32_t count = self->target.rig->node_count;
    HORDE_SCRATCH(self->lender, self->links, count);
    HORDE_SCRATCH(self->lender, self->link_of, count);
    HORDE_SCRATCH(self->lender, self->locals, count);
    HORDE_SCRATCH(self->lender, self->goals, count);
    HORDE_SCRATCH(self->lender, self->used, self->source.rig->node_count);
    memset(self->link_of, 0xFF, count * sizeof *self->link_of);
    if (self->humanoid) {
        HORDE_TRY(link_humanoids(self));
    } else {
        link_by_name(self);
    }
    mark_used(self);
    return HORDE_OK;
}

horde_status horde_retargeter_init(horde_retargeter *self, horde_source *lender, const horde_source *model,
                                   const uint32_t *matches) {
    *self = (horde_retargeter){.turn = NO_ROTATION, .scale = 1, .lender = lender, .matches = matches};
    HORDE_SCRATCH(lender, self->namesakes, model->rig.node_count);
    memset(self->namesakes, 0xFF, model->rig.node_count * sizeof *self->namesakes);
    for (uint32_t i = 0; i < lender->rig.node_count; i++) {
        if (matches[i] != HORDE_NONE) {
            self->namesakes[matches[i]] = i;
        }
    }
    HORDE_TRY(horde_skeleton_init(&self->source, lender, &lender->rig));
    HORDE_TRY(horde_skeleton_init(&self->target, lender, &model->rig));
    HORDE_TRY(horde_find_humanoid(&self->source, lender, lender));
    HORDE_TRY(horde_find_humanoid(&self->target, lender, model));
    self->humanoid = !self->source.lacks && !self->target.lacks;
    HORDE_TRY(self->humanoid ? horde_measure_anatomy(&self->source, lender) : HORDE_OK);
    return self->humanoid ? horde_measure_anatomy(&self->target, lender) : HORDE_OK;
}
