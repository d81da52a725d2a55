/* Gives each joint of a humanoid axes that depend on neither its rest pose nor its exporter.
 *
 * In the trunk, head and feet, Y is up and X is left when the body stands. In a limb or a finger, Y runs along the bone
 * and X is the hinge of the knee or elbow. They are read from a neutral pose, such as a T or an A. A file of clips may
 * have none, and they are then estimated from its joints' offsets and from how its clips move. */
#include "import/retarget/skeleton.h"

typedef struct anatomy {
    horde_skeleton *skeleton;
    const horde_placement *pose; /* the neutral pose, or else the rest pose */
    versors body;                /* the axes of the whole body in that pose */
    bool snaps;                  /* the pose is not neutral, but the joints' own axes run along their bones */
} anatomy;

static vec3s leftward(const horde_skeleton *skeleton, const horde_placement *pose, horde_bone bone) {
    return unit(horde_span(pose, skeleton->bones[bone + HORDE_RIGHT], skeleton->bones[bone]));
}

static vec3s trunk_of(const horde_skeleton *skeleton, const horde_placement *pose) {
    return glms_vec3_sub(horde_between_sides(skeleton, pose, HORDE_UPPER_ARM),
                         horde_between_sides(skeleton, pose, HORDE_THIGH));
}

static vec3s bone_span(const horde_skeleton *skeleton, const horde_placement *pose, uint32_t bone) {
    uint32_t tip = skeleton->bones[bone + 1];
    return tip == HORDE_NONE ? glms_vec3_zero() : horde_span(pose, skeleton->bones[bone], tip);
}

static float leg_length(const horde_skeleton *skeleton, const horde_placement *pose) {
    float sum = 0;
    for (uint32_t i = 0; i < 4; i++) {
        sum += glms_vec3_norm(bone_span(skeleton, pose, HORDE_THIGH + i % 2 + i / 2 * HORDE_RIGHT));
    }
    return sum / 2;
}

/* Upright and symmetric. A rest pose may be a frame of a crouch or an idle, so it needs straight legs and spread arms.
 */
static bool is_neutral(const horde_skeleton *skeleton, const horde_placement *pose) {
    static const horde_bone pairs[] = {HORDE_SHIN, HORDE_FOOT, HORDE_UPPER_ARM, HORDE_FOREARM, HORDE_HAND};
    vec3s left = leftward(skeleton, pose, HORDE_THIGH), trunk = trunk_of(skeleton, pose);
    vec3s hips = horde_between_sides(skeleton, pose, HORDE_THIGH);
    vec3s legs = glms_vec3_sub(hips, horde_between_sides(skeleton, pose, HORDE_FOOT));
    vec3s up = pose == skeleton->rest ? Y_AXIS : nearest_axis(legs);
    float length = leg_length(skeleton, pose), slack = 0.04F * (length + glms_vec3_norm(trunk));
    bool neutral = vector_angle(trunk, up) < DEGREES(30) && vector_angle(legs, up) < DEGREES(20) &&
                   fabsf(glms_vec3_dot(left, up)) < 0.1F && glms_vec3_norm2(left) > 0 &&
                   (pose != skeleton->rest ||
                    (glms_vec3_norm(legs) > 0.9F * length &&
                     glms_vec3_dot(unit(bone_span(skeleton, pose, HORDE_UPPER_ARM)), left) > sinf(DEGREES(20))));
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        uint32_t one = skeleton->bones[pairs[i]], other = skeleton->bones[pairs[i] + HORDE_RIGHT];
        if (one != HORDE_NONE && other != HORDE_NONE) {
            float lean = glms_vec3_dot(glms_vec3_sub(horde_between_sides(skeleton, pose, pairs[i]), hips), left);
            neutral &= glms_vec3_norm(flatten(horde_span(pose, one, other), left)) < slack && fabsf(lean) < slack;
        }
    }
    return neutral;
}

static bool has_aligned_joints(const horde_skeleton *skeleton) {
    bool aligned = true;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t *ends = &skeleton->bones[(i % 2 ? HORDE_THIGH : HORDE_UPPER_ARM) + i / 2 * HORDE_RIGHT];
        vec3s span = horde_local_span(skeleton->rest, ends[0], ends[1]);
        aligned &= vector_angle(span, nearest_axis(span)) < DEGREES(10);
    }
    return aligned;
}

/* The node's anatomical axes in the world. */
static versors frame_at(const anatomy *self, uint32_t node) {
    return compose(self->pose[node].rotation, self->skeleton->axes[node]);
}

static void set_frame(const anatomy *self, uint32_t node, versors frame) {
    if (node != HORDE_NONE) {
        self->skeleton->axes[node] = compose(invert(self->pose[node].rotation), frame);
    }
}

/* Takes the pose out of an estimate, by moving its X axis, and then `also_y` its Y axis, to the joint's nearest. */
static void snap_axes(const anatomy *self, uint32_t node, bool also_y) {
    if (self->snaps && node != HORDE_NONE) {
        versors *axes = &self->skeleton->axes[node];
        vec3s x = rotate(*axes, X_AXIS), y = rotate(*axes, Y_AXIS);
        y = also_y ? nearest_axis(y) : y;
        *axes = frame_of(y, nearest_axis(flatten(x, nearest_axis(y))));
    }
}

static void set_trunk_frame(const anatomy *self, uint32_t node, versors frame) {
    set_frame(self, node, frame);
    snap_axes(self, node, true);
}

static void measure_trunk(const anatomy *self) {
    const horde_skeleton *skeleton = self->skeleton;
    const uint32_t *bones = skeleton->bones;
    vec3s trunk = trunk_of(skeleton, self->pose);
    versors low = frame_of(trunk, leftward(skeleton, self->pose, HORDE_THIGH));
    versors high = skeleton->neutral ? low : frame_of(trunk, leftward(skeleton, self->pose, HORDE_UPPER_ARM));
    set_trunk_frame(self, bones[HORDE_HIPS], low);
    for (uint32_t i = 0; i < skeleton->spine.count; i++) {
        set_trunk_frame(self, skeleton->spine.nodes[i],
                        blend_rotations(low, high, (float)(i + 1) / (float)skeleton->spine.count));
    }
    versors chest = frame_at(self, bones[HORDE_CHEST]), head = skeleton->neutral ? self->body : chest;
    for (uint32_t i = 0; i < skeleton->neck.count; i++) {
        set_trunk_frame(self, skeleton->neck.nodes[i], head);
        head = frame_at(self, skeleton->neck.nodes[i]);
    }
    set_trunk_frame(self, bones[HORDE_HEAD], head);
    set_frame(self, bones[HORDE_SHOULDER], chest);
    set_frame(self, bones[HORDE_SHOULDER + HORDE_RIGHT], chest);
}

/* Its length is the sine of the bend. */
static vec3s hinge_of(const horde_skeleton *skeleton, const horde_placement *pose, uint32_t upper) {
    return glms_vec3_cross(unit(bone_span(skeleton, pose, upper)), unit(bone_span(skeleton, pose, upper + 1)));
}

static void set_limb_axes(horde_skeleton *skeleton, const horde_placement *pose, uint32_t upper, vec3s hinge) {
    for (uint32_t bone = upper; bone < upper + 2; bone++) {
        vec3s along = bone_span(skeleton, pose, glms_vec3_norm2(bone_span(skeleton, pose, bone)) > 0 ? bone : upper);
        uint32_t node = skeleton->bones[bone];
        skeleton->axes[node] = compose(invert(pose[node].rotation), frame_of(along, hinge));
    }
}

/* A straight knee bends backwards, and a straight elbow of a T pose forwards. */
static void measure_limb(const anatomy *self, uint32_t upper, uint32_t side) {
    horde_skeleton *skeleton = self->skeleton;
    bool arm = upper == HORDE_UPPER_ARM;
    float sign = side ? -1 : 1;
    versors trunk = frame_at(self, skeleton->bones[arm ? HORDE_CHEST : HORDE_HIPS]);
    vec3s straight = rotate(trunk, arm ? (vec3s){{sign, 0, 0}} : (vec3s){{0, -1, 0}});
    upper += side;
    vec3s hinge = rotate(compose(shortest_arc(straight, bone_span(skeleton, self->pose, upper)), trunk),
                         arm ? (vec3s){{0, -sign, 0}} : X_AXIS);
    vec3s bent = hinge_of(skeleton, self->pose, upper);
    float most = sinf(DEGREES(25));
    set_limb_axes(skeleton, self->pose, upper,
                  arm && glms_vec3_norm(bent) > most && vector_angle(bent, hinge) < DEGREES(75) ? bent : hinge);
    for (uint32_t i = 0; !skeleton->neutral && horde_survey_pose(skeleton, i); i++) {
        bent = hinge_of(skeleton, skeleton->pose, upper);
        if (glms_vec3_norm(bent) > most) {
            most = glms_vec3_norm(bent);
            set_limb_axes(skeleton, skeleton->pose, upper, bent);
        }
    }
    snap_axes(self, skeleton->bones[upper], false);
    snap_axes(self, skeleton->bones[upper + 1], false);
}

/* The knuckles show the palm. Without them, the hand is taken to go on from the forearm. */
static void measure_hand(const anatomy *self, uint32_t side) {
    const horde_skeleton *skeleton = self->skeleton;
    uint32_t hand = skeleton->bones[HORDE_HAND + side], first = HORDE_NONE, last = HORDE_NONE;
    if (hand == HORDE_NONE) {
        return;
    }
    for (uint32_t finger = HORDE_INDEX; finger <= HORDE_LITTLE; finger++) {
        horde_chain chain = horde_finger_chain(skeleton, finger + side);
        last = chain.count ? chain.nodes[0] : last;
        first = first == HORDE_NONE ? last : first;
    }
    versors frame = frame_at(self, skeleton->bones[HORDE_FOREARM + side]);
    if (first != HORDE_NONE) {
        vec3s along = midpoint(horde_span(self->pose, hand, first), horde_span(self->pose, hand, last));
        frame = first != last ? frame_of(along, glms_vec3_cross(unit(along), horde_span(self->pose, last, first)))
                              : compose(shortest_arc(rotate(frame, Y_AXIS), along), frame);
    }
    set_frame(self, hand, frame);
    if (first == last) {
        snap_axes(self, hand, first == HORDE_NONE);
    }
    for (uint32_t finger = HORDE_THUMB; finger <= HORDE_LITTLE; finger++) {
        horde_chain chain = horde_finger_chain(skeleton, finger + side);
        frame = frame_at(self, hand);
        for (uint32_t i = 0; i < chain.count; i++) {
            if (i + 1 < chain.count) {
                vec3s along = horde_span(self->pose, chain.nodes[i], chain.nodes[i + 1]);
                frame = compose(shortest_arc(rotate(frame, Y_AXIS), along), frame);
            }
            set_frame(self, chain.nodes[i], frame);
            if (self->snaps && i > 0 && i + 1 == chain.count) {
                skeleton->axes[chain.nodes[i]] = skeleton->axes[chain.nodes[i - 1]];
            }
        }
    }
}

/* Takes the foot to be flat in `pose`. */
static void set_foot_axes(horde_skeleton *skeleton, const horde_placement *pose, uint32_t side, vec3s up) {
    const uint32_t *bones = skeleton->bones + side;
    vec3s left = rotate(compose(pose[bones[HORDE_SHIN]].rotation, skeleton->axes[bones[HORDE_SHIN]]), X_AXIS);
    vec3s along = bone_span(skeleton, pose, HORDE_FOOT + side);
    left = glms_vec3_norm(flatten(unit(along), up)) > 0.3F ? glms_vec3_cross(up, along) : left;
    for (uint32_t bone = HORDE_FOOT; bone <= HORDE_TOES && bones[bone] != HORDE_NONE; bone++) {
        skeleton->axes[bones[bone]] = compose(invert(pose[bones[bone]].rotation), frame_of(up, left));
    }
}

/* Sets the heights of a standing foot, unless it is too far from the ground to stand on it. */
static bool stand_on(horde_skeleton *skeleton, const horde_placement *pose, uint32_t side, vec3s up, float lowest) {
    const uint32_t *bones = skeleton->bones + side;
    float scale = skeleton->leg_length / leg_length(skeleton, pose);
    float ankle = glms_vec3_dot(horde_position(pose, bones[HORDE_FOOT]), up) * scale;
    if (!(ankle > lowest * skeleton->leg_length && ankle < 0.45F * skeleton->leg_length)) {
        return false;
    }
    skeleton->ankle_height = ankle;
    skeleton->toes_height = ankle + glms_vec3_dot(bone_span(skeleton, pose, HORDE_FOOT + side), up) * scale;
    return true;
}

/* The surveyed pose in which the foot is most likely flat: under an upright shin, and lowest without being below the
 * ground. HORDE_NONE if the shin is never upright. */
static uint32_t find_flat_foot(horde_skeleton *skeleton, uint32_t side) {
    uint32_t best = HORDE_NONE;
    float least = INFINITY, length = skeleton->leg_length;
    for (uint32_t i = 0; horde_survey_pose(skeleton, i); i++) {
        float ankle = horde_position(skeleton->pose, skeleton->bones[HORDE_FOOT + side]).y / length;
        float toes = ankle + bone_span(skeleton, skeleton->pose, HORDE_FOOT + side).y / length;
        float lean = vector_angle(bone_span(skeleton, skeleton->pose, HORDE_SHIN + side), (vec3s){{0, -1, 0}});
        float cost = fmaxf(ankle, toes) + 2 * fabsf(toes) + 0.01F * lean + (toes < -0.05F ? 1000 + 4 * toes : 0);
        if (lean < DEGREES(50) && cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static void measure_feet(const anatomy *self) {
    horde_skeleton *skeleton = self->skeleton;
    vec3s up = rotate(self->body, Y_AXIS);
    skeleton->ankle_height = 0.1F * skeleton->leg_length; /* a person's, for clips that never touch the ground */
    bool stands = (skeleton->rests_neutrally && stand_on(skeleton, skeleton->rest, 0, Y_AXIS, -0.05F)) ||
                  (skeleton->neutral && stand_on(skeleton, skeleton->neutral, 0, up, -0.05F));
    for (uint32_t side = 0; side <= HORDE_RIGHT; side += HORDE_RIGHT) {
        vec3s shin = unit(bone_span(skeleton, self->pose, HORDE_SHIN + side));
        set_foot_axes(skeleton, self->pose, side, skeleton->neutral ? up : glms_vec3_negate(shin));
        if ((!stands || !skeleton->neutral) && horde_survey_pose(skeleton, find_flat_foot(skeleton, side))) {
            stands = stands || stand_on(skeleton, skeleton->pose, side, Y_AXIS, -INFINITY);
            if (!skeleton->neutral) {
                set_foot_axes(skeleton, skeleton->pose, side, Y_AXIS);
            }
        }
    }
}

/* Files face along an axis. A first frame may be turned well away from it, so +Z is given the benefit of the doubt. */
static versors find_heading(const horde_skeleton *skeleton) {
    vec3s left = flatten(glms_vec3_add(leftward(skeleton, skeleton->rest, HORDE_THIGH),
                                       leftward(skeleton, skeleton->rest, HORDE_UPPER_ARM)),
                         Y_AXIS);
    if (!skeleton->rests_neutrally) {
        left = vector_angle(left, X_AXIS) < DEGREES(70) ? X_AXIS : nearest_axis(left);
    } else if (vector_angle(left, nearest_axis(left)) < DEGREES(15)) {
        left = nearest_axis(left);
    }
    return frame_of(Y_AXIS, left);
}

horde_status horde_measure_anatomy(horde_skeleton *skeleton, horde_source *lender) {
    const horde_placement *rest = skeleton->rest;
    HORDE_SCRATCH(lender, skeleton->axes, skeleton->rig->node_count);
    skeleton->rests_neutrally = is_neutral(skeleton, rest);
    skeleton->neutral = skeleton->bind && is_neutral(skeleton, skeleton->bind) ? skeleton->bind
                        : skeleton->rests_neutrally                            ? rest
                                                                               : NULL;
    skeleton->heading = find_heading(skeleton);
    skeleton->leg_length = leg_length(skeleton, rest);
    skeleton->hip_width =
        glms_vec3_norm(horde_span(rest, skeleton->bones[HORDE_THIGH], skeleton->bones[HORDE_THIGH + HORDE_RIGHT]));
    anatomy self = {skeleton, skeleton->neutral ? skeleton->neutral : rest,
                    .snaps = !skeleton->neutral && has_aligned_joints(skeleton)};
    vec3s legs = glms_vec3_sub(horde_between_sides(skeleton, self.pose, HORDE_THIGH),
                               horde_between_sides(skeleton, self.pose, HORDE_FOOT));
    self.body = frame_of(nearest_axis(legs), leftward(skeleton, self.pose, HORDE_THIGH));
    measure_trunk(&self);
    for (uint32_t side = 0; side <= HORDE_RIGHT; side += HORDE_RIGHT) {
        measure_limb(&self, HORDE_THIGH, side);
        measure_limb(&self, HORDE_UPPER_ARM, side);
        measure_hand(&self, side);
    }
    measure_feet(&self);
    return HORDE_OK;
}
