/* One pose of the source to one of the target. */
#include "import/retarget/retarget.h"

static versors driven_rotation(const horde_retargeter *self, horde_driver driver) {
    return compose(self->turn, compose(self->source.pose[driver.node].rotation, driver.correction));
}

/* The rotation that `node` has if it keeps its rest pose against `anchor`. */
static versors carried_rotation(const horde_retargeter *self, uint32_t node, uint32_t anchor) {
    const horde_placement *rest = self->target.rest;
    return compose(self->goals[anchor].rotation, compose(invert(rest[anchor].rotation), rest[node].rotation));
}

static versors link_rotation(const horde_retargeter *self, const horde_link *link) {
    const horde_skeleton *target = &self->target;
    if (link->twisted_by != HORDE_NONE) {
        vec3s axis = rotate(compose(self->goals[link->anchor].rotation, target->axes[link->anchor]), Y_AXIS);
        versors change = compose(self->goals[link->twisted_by].rotation,
                                 invert(carried_rotation(self, link->twisted_by, link->anchor)));
        return compose(glms_quatv(twist_angle(change, axis) * link->twist, axis),
                       carried_rotation(self, link->node, link->anchor));
    }
    if (link->drivers[0].node == HORDE_NONE) {
        return carried_rotation(self, link->node, link->anchor);
    }
    versors rotation = driven_rotation(self, link->drivers[0]);
    if (link->blend > 0) {
        rotation = blend_rotations(rotation, driven_rotation(self, link->drivers[1]), link->blend);
    }
    if (link->tip != HORDE_NONE) {
        vec3s wanted = rotate(self->turn, horde_span(self->source.pose, link->drivers[0].node, link->source_tip));
        vec3s bone = rotate(rotation, horde_local_span(target->rest, link->node, link->tip));
        rotation = compose(shortest_arc(bone, wanted), rotation);
    }
    return rotation;
}

static vec3s to_target_world(const horde_retargeter *self, vec3s position) {
    return glms_vec3_add(glms_vec3_scale(rotate(self->turn, position), self->scale), self->shift);
}

/* Rigs put the hips' joint at various heights, so a humanoid is placed by the point between its thighs. */
static vec3s root_position(const horde_retargeter *self, const horde_link *link) {
    const horde_skeleton *source = &self->source, *target = &self->target;
    if (!self->humanoid) {
        return to_target_world(self, horde_position(source->pose, link->drivers[0].node));
    }
    vec3s offset = midpoint(horde_local_span(target->rest, link->node, target->bones[HORDE_THIGH]),
                            horde_local_span(target->rest, link->node, target->bones[HORDE_THIGH + HORDE_RIGHT]));
    return glms_vec3_sub(to_target_world(self, horde_between_sides(source, source->pose, HORDE_THIGH)),
                         rotate(self->goals[link->node].rotation, offset));
}

static vec3s link_position(const horde_retargeter *self, const horde_link *link) {
    if (link->anchor == HORDE_NONE) {
        return root_position(self, link);
    }
    vec3s offset = horde_local_span(self->target.rest, link->anchor, link->node);
    vec3s position =
        glms_vec3_add(horde_position(self->goals, link->anchor), rotate(self->goals[link->anchor].rotation, offset));
    if (link->source_anchor != HORDE_NONE) {
        const horde_skeleton *source = &self->source;
        vec3s at_rest = rotate(source->pose[link->source_anchor].rotation,
                               horde_local_span(source->rest, link->source_anchor, link->drivers[0].node));
        vec3s moved = glms_vec3_sub(horde_span(source->pose, link->source_anchor, link->drivers[0].node), at_rest);
        position = glms_vec3_add(position, glms_vec3_scale(rotate(self->turn, moved), self->scale));
    }
    return position;
}

/* Gives the node the scale that its driver has gained since the rest pose, along the nearest axes. */
static void pass_on_scale(const horde_retargeter *self, const horde_link *link, float scale[3]) {
    const horde_skeleton *source = &self->source;
    uint32_t driver = link->drivers[0].node;
    vec3s gained;
    for (int i = 0; i < 3; i++) {
        float at_rest = source->rig->nodes[driver].scale[i];
        gained.raw[i] = fabsf(at_rest) > 1e-6F ? fabsf(source->scales[driver].raw[i] / at_rest) : 1;
    }
    for (int i = 0; i < 3; i++) {
        vec3s axis = nearest_axis(rotate(link->drivers[0].correction, (vec3s){{i == 0, i == 1, i == 2}}));
        scale[i] *= glms_vec3_dot(glms_vec3_abs(axis), gained);
    }
}

/* Finds the local transforms that put the linked nodes at their goals, and sets target.pose from them. */
static void reach_goals(horde_retargeter *self, float lift) {
    horde_skeleton *target = &self->target;
    for (uint32_t i = 0; i < target->rig->node_count; i++) {
        horde_rig_node *local = &self->locals[i];
        *local = target->rig->nodes[i];
        const horde_placement *parent = local->parent == HORDE_NONE ? NULL : &target->pose[local->parent];
        if (self->link_of[i] != HORDE_NONE) {
            const horde_link *link = &self->links[self->link_of[i]];
            vec3s position = glms_vec3_add(horde_position(self->goals, i), (vec3s){{0, lift, 0}});
            versors rotation = compose(self->goals[i].rotation, invert(horde_scale_rotation(local->scale)));
            if (parent) {
                position = glms_mat3_mulv(glms_mat3_inv(glms_mat4_pick3(parent->matrix)),
                                          glms_vec3_sub(position, horde_position(parent, 0)));
                rotation = compose(invert(parent->rotation), rotation);
            }
            if (glms_vec3_isvalid(position)) { /* not under a scale of zero, where it does not matter */
                memcpy(local->translation, position.raw, sizeof local->translation);
            }
            memcpy(local->rotation, glms_quat_normalize(rotation).raw, sizeof local->rotation);
            local->has_matrix = false;
            if (link->source_anchor != HORDE_NONE || !self->humanoid) {
                pass_on_scale(self, link, local->scale);
            }
        }
        target->pose[i] = horde_place_node(parent, local);
    }
}

void horde_solve_pose(horde_retargeter *self) {
    for (const horde_link *link = self->links; link < self->links + self->link_count; link++) {
        self->goals[link->node].rotation = glms_quat_normalize(link_rotation(self, link));
        self->goals[link->node].matrix.col[3] = glms_vec4(link_position(self, link), 1);
    }
    reach_goals(self, 0);
    if (self->contact_count) {
        reach_goals(self, horde_ground_lift(self));
    }
}
