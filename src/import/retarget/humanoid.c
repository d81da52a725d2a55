/* Finds which of a skeleton's nodes are a humanoid's bones. */
#include "import/lend.h"
#include "import/retarget/names.h"
#include "import/retarget/skeleton.h"

typedef struct bone_finder {
    horde_skeleton *skeleton;
    horde_joint_name *names; /* by node */
    bool *taken;
} bone_finder;

/* The bone that a bone of the left side or the middle should hang below, or HORDE_NONE. */
static uint32_t bone_above(uint32_t bone) {
    bool starts_limb = bone == HORDE_THIGH || bone == HORDE_UPPER_ARM || bone == HORDE_SHOULDER;
    return bone >= HORDE_THUMB ? HORDE_FOREARM : bone > HORDE_THIGH && !starts_limb ? bone - 1 : HORDE_NONE;
}

/* Rigs hold controls and meshes that are named like bones. Rigify marks the true ones with "DEF". */
static int rate_node(const bone_finder *self, uint32_t node, uint32_t bone, uint32_t above) {
    const horde_skeleton *skeleton = self->skeleton;
    const horde_joint_name *name = &self->names[node];
    int rating = self->taken[node] ? 0 : horde_rate_name(name, bone);
    if (!rating) {
        return 0;
    }
    bool control = horde_has_any_word(name, "ik fk mch ctrl control pole target twist roll tweak vis ");
    bool in_place = above != HORDE_NONE
                        ? horde_is_below(skeleton, node, above)
                        : skeleton->rig->nodes[node].parent != HORDE_NONE || skeleton->child[node] != HORDE_NONE;
    /* A head is the top of the spine, and so below the hips in all but a flattened rig. */
    bool in_body = horde_is_below(skeleton, node, skeleton->bones[HORDE_HIPS]);
    return 512 * !control + 256 * horde_has_any_word(name, "def ") + 128 * in_place + 64 * in_body + 2 * rating +
           (skeleton->child[node] != HORDE_NONE);
}

/* Of nodes that rate the same the first wins, which is the top one of a chain. */
static void find_by_name(const bone_finder *self, uint32_t bone, uint32_t side) {
    horde_skeleton *skeleton = self->skeleton;
    uint32_t *found = &skeleton->bones[bone + side];
    uint32_t above = bone_above(bone) == HORDE_NONE ? HORDE_NONE : skeleton->bones[bone_above(bone) + side];
    /* A foot or a hand may hang elsewhere as an IK target, unless the limb plainly goes on without it. */
    uint32_t next = above == HORDE_NONE ? HORDE_NONE : skeleton->child[above];
    bool attached = bone == HORDE_TOES || bone >= HORDE_THUMB ||
                    (bone == HORDE_HAND && next != HORDE_NONE && skeleton->child[next] != HORDE_NONE &&
                     skeleton->child[skeleton->child[next]] != HORDE_NONE);
    if (*found != HORDE_NONE) {
        return;
    }
    int best = 0;
    for (uint32_t node = 0; node < skeleton->rig->node_count; node++) {
        bool excluded = (attached && !horde_is_below(skeleton, node, above)) ||
                        (above != HORDE_NONE && strcmp(self->names[node].words, self->names[above].words) == 0);
        int rating = excluded ? 0 : rate_node(self, node, bone + side, above);
        *found = rating > best ? node : *found;
        best = rating > best ? rating : best;
    }
    if (*found != HORDE_NONE) {
        self->taken[*found] = true;
    }
}

static uint32_t common_ancestor(const horde_skeleton *skeleton, uint32_t a, uint32_t b) {
    while (a != HORDE_NONE && a != b && !horde_is_below(skeleton, b, a)) {
        a = skeleton->rig->nodes[a].parent;
    }
    return a;
}

/* A rig may hang its fingers straight from the forearm; the middle one's root then serves as the hand. */
static void complete_limbs(horde_skeleton *skeleton, uint32_t side) {
    uint32_t *bones = skeleton->bones + side;
    if (bones[HORDE_FOOT] == HORDE_NONE && bones[HORDE_SHIN] != HORDE_NONE) {
        bones[HORDE_FOOT] = skeleton->child[bones[HORDE_SHIN]];
    }
    if (bones[HORDE_HAND] == HORDE_NONE && bones[HORDE_FOREARM] != HORDE_NONE) {
        uint32_t hand = bones[HORDE_MIDDLE] != HORDE_NONE ? bones[HORDE_MIDDLE] : bones[HORDE_INDEX];
        hand = horde_is_below(skeleton, hand, bones[HORDE_FOREARM]) ? hand : skeleton->child[bones[HORDE_FOREARM]];
        while (hand != HORDE_NONE && skeleton->rig->nodes[hand].parent != bones[HORDE_FOREARM]) {
            hand = skeleton->rig->nodes[hand].parent;
        }
        bones[HORDE_HAND] = hand;
    }
}

static float distance(const horde_skeleton *skeleton, uint32_t from, uint32_t to) {
    return glms_vec3_norm(horde_span(skeleton->rest, from, to));
}

/* The hips carry the legs and the spine. Some rigs give the name to the spine's first joint, and some to none. */
static void complete_hips(horde_skeleton *skeleton, uint32_t top) {
    uint32_t *bones = skeleton->bones, *hips = &bones[HORDE_HIPS];
    uint32_t fork = common_ancestor(skeleton, bones[HORDE_THIGH], bones[HORDE_THIGH + HORDE_RIGHT]);
    if (fork != HORDE_NONE && (fork == *hips || horde_is_below(skeleton, fork, *hips)) &&
        horde_is_below(skeleton, top, *hips)) {
        return;
    }
    fork = common_ancestor(skeleton, fork, top);
    vec3s middle = horde_between_sides(skeleton, skeleton->rest, HORDE_THIGH);
    float reach = distance(skeleton, bones[HORDE_THIGH], bones[HORDE_SHIN]) * 0.75F;
    for (uint32_t node = top; (*hips == HORDE_NONE || horde_is_below(skeleton, top, fork)) && node != HORDE_NONE;
         node = skeleton->rig->nodes[node].parent) {
        *hips = glms_vec3_distance(horde_position(skeleton->rest, node), middle) < reach ? node : *hips;
        if (node == fork) {
            break;
        }
    }
}

/* Splits the way from the hips to the head into the spine and the neck. 3ds Max hangs the arms from the neck. */
static void find_spine(horde_skeleton *skeleton, uint32_t top) {
    uint32_t *bones = skeleton->bones, path[HORDE_MAX_CHAIN], count = 0;
    uint32_t fork = common_ancestor(skeleton, bones[HORDE_UPPER_ARM], bones[HORDE_UPPER_ARM + HORDE_RIGHT]);
    for (uint32_t node = top; horde_is_below(skeleton, node, bones[HORDE_HIPS]) && count < HORDE_MAX_CHAIN;
         node = skeleton->rig->nodes[node].parent) {
        path[count] = node;
        count += node != bones[HORDE_HEAD];
    }
    bool in_neck = false;
    while (count--) {
        in_neck |= path[count] == bones[HORDE_NECK];
        horde_chain *chain = in_neck ? &skeleton->neck : &skeleton->spine;
        chain->nodes[chain->count++] = path[count];
        in_neck |= path[count] == fork;
    }
    if (!skeleton->spine.count && bones[HORDE_CHEST] != HORDE_NONE &&
        !horde_is_below(skeleton, top, bones[HORDE_HIPS])) {
        skeleton->spine = (horde_chain){1, {bones[HORDE_CHEST]}};
    }
    bones[HORDE_CHEST] = skeleton->spine.count ? skeleton->spine.nodes[skeleton->spine.count - 1] : bones[HORDE_HIPS];
}

/* Each of these needs a length, except that a forearm may end with no joint. */
static const char *find_missing_limb(const horde_skeleton *skeleton) {
    static const char *const needed[] = {"leftUpperArm",  "leftLowerArm", "rightUpperArm", "rightLowerArm",
                                         "leftUpperLeg",  "leftLowerLeg", "leftFoot",      "rightUpperLeg",
                                         "rightLowerLeg", "rightFoot"};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        uint32_t bone = horde_find_bone(needed[i]), node = skeleton->bones[bone];
        bool first = horde_left_bone(bone) == HORDE_UPPER_ARM || horde_left_bone(bone) == HORDE_THIGH;
        if (node == HORDE_NONE || !(first || distance(skeleton, skeleton->bones[bone - 1], node) > 1e-9F)) {
            return needed[i];
        }
    }
    return NULL;
}

static void apply_bone_options(const bone_finder *self, horde_import *import) {
    const horde_bake_extras *extras = import->desc->extras;
    const horde_rig *rig = self->skeleton->rig;
    for (size_t i = 0; extras && i < extras->bone_count; i++) {
        uint32_t bone = horde_find_bone(extras->bones[i].bone), node = 0;
        while (node < rig->node_count && strcmp(rig->nodes[node].name, extras->bones[i].joint) != 0) {
            node++;
        }
        import->found_bones[i] |= node < rig->node_count;
        /* VRM 1.0's thumb starts at its metacarpal, and 0.x's at the proximal joint. */
        if (node < rig->node_count && bone < HORDE_BONE_COUNT &&
            !(horde_left_bone(bone) == HORDE_THUMB &&
              horde_is_below(self->skeleton, node, self->skeleton->bones[bone]))) {
            self->skeleton->bones[bone] = node;
        }
    }
}

horde_status horde_find_humanoid(horde_skeleton *skeleton, horde_source *lender, const horde_source *source) {
    bone_finder self = {.skeleton = skeleton};
    const horde_bake_extras *extras = lender->import->desc->extras;
    uint32_t *bones = skeleton->bones, count = skeleton->rig->node_count;
    HORDE_SCRATCH(lender, self.names, count);
    HORDE_SCRATCH(lender, self.taken, count);
    if (extras && extras->bone_count && !lender->import->found_bones) {
        HORDE_KEEP(lender, lender->import->found_bones, extras->bone_count);
    }
    for (uint32_t i = 0; i < count; i++) {
        self.names[i] = horde_parse_joint_name(skeleton->rig->nodes[i].name);
    }
    for (uint32_t bone = 0; bone < HORDE_BONE_COUNT; bone++) {
        bones[bone] = source->humanoid ? source->humanoid[bone] : HORDE_NONE;
    }
    apply_bone_options(&self, lender->import);
    for (uint32_t bone = 0; bone < HORDE_BONE_COUNT; bone++) {
        if (bones[bone] != HORDE_NONE) {
            self.taken[bones[bone]] = true;
        }
    }
    for (uint32_t bone = 0; bone < HORDE_BONE_COUNT; bone++) {
        uint32_t side = bone > HORDE_LITTLE ? HORDE_RIGHT : 0;
        find_by_name(&self, bone - side, side);
    }
    complete_limbs(skeleton, 0);
    complete_limbs(skeleton, HORDE_RIGHT);
    skeleton->lacks = find_missing_limb(skeleton);
    if (!skeleton->lacks) {
        uint32_t top = bones[HORDE_HEAD] != HORDE_NONE
                           ? bones[HORDE_HEAD]
                           : common_ancestor(skeleton, bones[HORDE_UPPER_ARM], bones[HORDE_UPPER_ARM + HORDE_RIGHT]);
        complete_hips(skeleton, top);
        find_spine(skeleton, top);
        skeleton->lacks = bones[HORDE_HIPS] == HORDE_NONE ? "hips" : NULL;
    }
    return HORDE_OK;
}

horde_chain horde_finger_chain(const horde_skeleton *skeleton, uint32_t bone) {
    const uint32_t *bones = skeleton->bones + (bone > HORDE_LITTLE ? HORDE_RIGHT : 0);
    horde_chain chain = {0};
    uint32_t last = bones[HORDE_HAND];
    float least = last == HORDE_NONE ? INFINITY : distance(skeleton, bones[HORDE_FOREARM], last) / 100;
    for (uint32_t node = skeleton->bones[bone];
         last != HORDE_NONE && node != HORDE_NONE && chain.count <= HORDE_FINGER_JOINTS; node = skeleton->child[node]) {
        /* Of nodes in one place, such as a joint and its pivots, the last holds all their rotations. */
        bool moved = distance(skeleton, last, node) > least;
        if (moved || chain.count) {
            chain.count += moved;
            last = chain.nodes[chain.count - 1] = node;
        }
    }
    return chain;
}

horde_status horde_check_bone_options(horde_source *model) {
    const horde_bake_extras *extras = model->import->desc->extras;
    const bool *found = model->import->found_bones; /* NULL if no clip was lent */
    for (size_t i = 0; extras && i < extras->bone_count; i++) {
        const horde_bake_bone *entry = &extras->bones[i];
        if (horde_find_bone(entry->bone) == HORDE_NONE) {
            return HORDE_REFUSE(model, HORDE_ERROR_ARGUMENT,
                                "there is no bone '%.60s'; there are hips, upperChest, neck, head, and after left or "
                                "right: UpperLeg, LowerLeg, Foot, Toes, Shoulder, UpperArm, LowerArm, Hand, "
                                "ThumbMetacarpal, IndexProximal, MiddleProximal, RingProximal and LittleProximal",
                                entry->bone);
        }
        if (found && !found[i]) {
            return HORDE_REFUSE(model, HORDE_ERROR_ARGUMENT, "no input has the joint '%.60s', which is given as %s",
                                entry->joint, entry->bone);
        }
    }
    return HORDE_OK;
}
