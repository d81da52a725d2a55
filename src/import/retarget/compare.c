/* Tells whether one skeleton's keys suit another as they are. */
#include "import/lend.h"
#include "import/retarget/retarget.h"

#include <stdlib.h>

/* A joint's offset from its parent, in the parent's space, in both skeletons. */
typedef struct bone_pair {
    uint32_t node, parent; /* of the target */
    vec3s offset, source_offset;
    float ratio;             /* of those two's lengths */
    float shortest, longest; /* of the source's offset, over its poses */
    float swing;             /* how far that turns from its rest direction */
} bone_pair;

typedef struct comparison {
    horde_retargeter *retargeter;
    bone_pair *pairs;
    uint32_t count;
    bool other_parents;
} comparison;

/* Not finite where the parent has a scale of zero. */
static vec3s offset_from(const horde_placement *pose, uint32_t parent, uint32_t node) {
    return glms_mat3_mulv(glms_mat3_inv(glms_mat4_pick3(pose[parent].matrix)), horde_span(pose, parent, node));
}

/* Pairs each joint with its nearest ancestor that both skeletons have. Only an offset within the mesh is a bone: those
 * above it, such as that of the hips, are motion. */
static horde_status pair_bones(comparison *self) {
    const horde_retargeter *both = self->retargeter;
    const horde_skeleton *source = &both->source, *target = &both->target;
    const horde_rig *rig = target->rig;
    uint32_t *parents;
    HORDE_SCRATCH(both->lender, self->pairs, rig->node_count);
    HORDE_SCRATCH(both->lender, parents, rig->node_count);
    for (uint32_t node = 0; node < rig->node_count; node++) {
        uint32_t parent = rig->nodes[node].parent, namesake = both->namesakes[node];
        parent = parents[node] =
            parent == HORDE_NONE || both->namesakes[parent] != HORDE_NONE ? parent : parents[parent];
        if (!horde_is_shared_joint(both, node) || parent == HORDE_NONE || !target->in_mesh[node] ||
            !target->carries[node]) {
            continue;
        }
        if (!horde_is_below(source, namesake, both->namesakes[parent])) {
            /* A file of clips may leave a joint's parents out, which is no difference. */
            self->other_parents |= both->humanoid && target->child[node] != HORDE_NONE;
            continue;
        }
        bone_pair pair = {node, parent, offset_from(target->rest, parent, node),
                          offset_from(source->rest, both->namesakes[parent], namesake), .shortest = INFINITY};
        pair.ratio = glms_vec3_norm(pair.source_offset) / glms_vec3_norm(pair.offset);
        if (pair.ratio > 1e-4F && pair.ratio < 1e4F) {
            self->pairs[self->count++] = pair;
        }
    }
    return HORDE_OK;
}

static void survey_bones(const comparison *self) {
    horde_retargeter *both = self->retargeter;
    for (uint32_t i = 0; self->count && horde_survey_pose(&both->source, i); i++) {
        for (bone_pair *pair = self->pairs; pair < self->pairs + self->count; pair++) {
            vec3s offset = offset_from(both->source.pose, both->namesakes[pair->parent], both->namesakes[pair->node]);
            float length = glms_vec3_norm(offset);
            if (isfinite(length)) {
                pair->shortest = fminf(pair->shortest, length);
                pair->longest = fmaxf(pair->longest, length);
                pair->swing = fmaxf(pair->swing, vector_angle(offset, pair->source_offset));
            }
        }
    }
}

static int compare_ratios(const void *a, const void *b) {
    const bone_pair *left = a, *right = b;
    return left->ratio != right->ratio ? (left->ratio > right->ratio) - (left->ratio < right->ratio)
                                       : (left->node > right->node) - (left->node < right->node);
}

/* One odd joint at the end of a chain is more likely a prop that the clip has moved than another body. */
static bool is_odd_prop(const comparison *self, uint32_t node) {
    const horde_skeleton *target = &self->retargeter->target;
    uint32_t child = target->child[node];
    return self->count > 4 && (child == HORDE_NONE || target->child[child] == HORDE_NONE);
}

/* An offset that the clips move may be anywhere near in a rest pose that is one of their frames. */
static const char *compare_offsets(const comparison *self) {
    horde_retargeter *both = self->retargeter;
    float units = horde_unit_factor(self->pairs[self->count / 2].ratio), mean = 0;
    uint32_t misfits = 0, crossed = 0, rolled = 0, posed = 0, last = 0;
    for (const bone_pair *pair = self->pairs; pair < self->pairs + self->count; pair++) {
        mean += glms_vec3_norm(horde_span(both->target.rest, pair->parent, pair->node)) / (float)self->count;
    }
    for (const bone_pair *pair = self->pairs; pair < self->pairs + self->count; pair++) {
        uint32_t parent = both->namesakes[pair->parent];
        vec3s span = horde_span(both->target.rest, pair->parent, pair->node);
        float length = glms_vec3_norm(pair->offset) * units, angle = vector_angle(pair->offset, pair->source_offset);
        bool moves = pair->swing > DEGREES(0.5F) || pair->longest > pair->shortest * 1.01F;
        float slack = 0.02F + 0.02F * mean / glms_vec3_norm(span);
        float stretch = fmaxf(pair->shortest - length, length - pair->longest) / length;
        /* Files of one humanoid may differ in the axes of a joint that has several children, since Blender chooses them
         * from the pose. Its limbs are compared on their own. */
        bool askew = !both->humanoid && angle > 2 * slack + (moves ? pair->swing + DEGREES(25) : 0);
        if (askew || stretch > slack + (moves ? 0.1F : 0)) {
            misfits++;
            last = pair->node;
        }
        crossed += angle > DEGREES(45);
        posed += vector_angle(span, horde_span(both->source.rest, parent, both->namesakes[pair->node])) > DEGREES(3);
        rolled +=
            rotation_angle(both->target.rest[pair->parent].rotation, both->source.rest[parent].rotation) > DEGREES(30);
    }
    both->same_axes = crossed * 3 <= self->count && (posed || rolled < 2);
    return !both->same_axes                                            ? "other joint axes"
           : misfits > 1 || (misfits == 1 && !is_odd_prop(self, last)) ? "other proportions"
                                                                       : NULL;
}

static bool is_always_turned(const horde_rig *rig, uint32_t node) {
    bool always = true;
    for (const horde_rig_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        bool turned = !clip->channel_count;
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            turned |= clip->channels[i].node == node && clip->channels[i].path == HORDE_RIG_ROTATION;
        }
        always &= turned;
    }
    return always;
}

static versors rest_rotation(const horde_skeleton *skeleton, uint32_t node) {
    uint32_t parent = skeleton->rig->nodes[node].parent;
    return compose(parent == HORDE_NONE ? NO_ROTATION : invert(skeleton->rest[parent].rotation),
                   skeleton->rest[node].rotation);
}

/* Offsets do not show a bone's roll, but anatomy does, where it is measured and not estimated. */
static bool has_rolled_bone(const horde_retargeter *self) {
    const horde_skeleton *source = &self->source, *target = &self->target;
    bool rolled = false;
    for (uint32_t bone = 0; source->neutral && target->neutral && bone < HORDE_BONE_COUNT; bone++) {
        uint32_t theirs = source->bones[bone], ours = target->bones[bone];
        if (horde_left_bone(bone) <= HORDE_HAND && bone != HORDE_NECK && theirs != HORDE_NONE && ours != HORDE_NONE) {
            rolled |= rotation_angle(source->axes[theirs], target->axes[ours]) > DEGREES(40);
        }
    }
    return rolled;
}

static const char *compare_humanoids(horde_retargeter *self) {
    const horde_skeleton *source = &self->source, *target = &self->target;
    bool other_pose = false;
    for (uint32_t i = 0; i < HORDE_LIMB_BONES; i++) {
        const uint32_t *theirs = &source->bones[horde_limb_bone(i)], *ours = &target->bones[horde_limb_bone(i)];
        if (self->matches[*theirs] != *ours) {
            return "other joint names";
        }
        /* Where joints have the world's axes, the pose is in the offsets. Otherwise it matters without keys. */
        if (horde_is_below(source, theirs[1], *theirs) && horde_is_below(target, ours[1], *ours) &&
            self->matches[theirs[1]] == ours[1]) {
            other_pose |= vector_angle(horde_local_span(source->rest, *theirs, theirs[1]),
                                       horde_local_span(target->rest, *ours, ours[1])) > DEGREES(i % 2 ? 15 : 5);
        }
        other_pose |= source->rests_neutrally && !is_always_turned(source->rig, *theirs) &&
                      rotation_angle(rest_rotation(source, *theirs), rest_rotation(target, *ours)) > DEGREES(10);
    }
    self->same_axes &= !has_rolled_bone(self);
    return !self->same_axes ? "other joint axes" : other_pose ? "another rest pose" : NULL;
}

horde_status horde_compare_skeletons(horde_retargeter *self, const char **difference) {
    comparison bones = {.retargeter = self};
    HORDE_TRY(pair_bones(&bones));
    survey_bones(&bones);
    qsort(bones.pairs, bones.count, sizeof *bones.pairs, compare_ratios);
    self->same_axes = true;
    const char *offsets = bones.count ? compare_offsets(&bones) : NULL;
    const char *limbs = self->humanoid ? compare_humanoids(self) : NULL;
    *difference = limbs ? limbs : offsets ? offsets : bones.other_parents ? "another hierarchy" : NULL;
    return HORDE_OK;
}
