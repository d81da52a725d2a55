#include "pose.h"

/* The joints that have been placed so far, in the model's space. */
typedef struct placement {
    vec3s positions[JOINT_COUNT];
    versors rotations[JOINT_COUNT];
} placement;

static const vec3s down = {{0, -1, 0}};

static versors about_x(float degrees) {
    return glms_quatv(glm_rad(degrees), (vec3s){{1, 0, 0}});
}

static versors about_y(float degrees) {
    return glms_quatv(glm_rad(degrees), (vec3s){{0, 1, 0}});
}

static versors about_z(float degrees) {
    return glms_quatv(glm_rad(degrees), (vec3s){{0, 0, 1}});
}

static versors turn(angles by, float fraction) {
    return glms_quat_mul(about_y(by.yaw * fraction),
                         glms_quat_mul(about_x(by.pitch * fraction), about_z(by.roll * fraction)));
}

static vec3s joint_position(const placement *placed, int index) {
    int parent = skeleton[index].parent;
    vec3s offset = glms_quat_rotatev(placed->rotations[parent], offset_from_parent(index));
    return glms_vec3_add(placed->positions[parent], offset);
}

static void place(placement *placed, int index, versors rotation) {
    placed->positions[index] = joint_position(placed, index);
    placed->rotations[index] = rotation;
}

static void place_on_parent(placement *placed, int index, versors relative) {
    place(placed, index, glms_quat_mul(placed->rotations[skeleton[index].parent], relative));
}

static float bone_length(int index) {
    return glms_vec3_norm(offset_from_parent(index + 1));
}

/* The angle of a triangle between two of its sides. */
static float angle_between(float side, float other_side, float opposite) {
    float cosine = (side * side + other_side * other_side - opposite * opposite) / (2 * side * other_side);
    return glm_deg(acosf(glm_clamp(cosine, -1, 1)));
}

/* Two-bone inverse kinematics. The limb is swung from `frame` to the target, with its middle joint bent towards the
 * frame's +Z (bend_sign 1, a knee) or -Z (-1, an elbow). */
static void reach(placement *placed, int upper, vec3s target, versors frame, float bend_sign) {
    float upper_length = bone_length(upper), lower_length = bone_length(upper + 1);
    vec3s line = glms_vec3_sub(target, joint_position(placed, upper));
    /* A limb never locks straight, where its angle would jump. */
    float distance = fminf(glms_vec3_norm(line), 0.998f * (upper_length + lower_length));
    /* The halfway vector gives the shortest swing, and stays exact for the smallest of angles. */
    vec3s from = glms_quat_rotatev(frame, down);
    vec3s halfway = glms_vec3_normalize(glms_vec3_add(from, glms_vec3_normalize(line)));
    vec3s axis = glms_vec3_cross(from, halfway);
    versors aimed = glms_quat_mul(glms_quat_init(axis.x, axis.y, axis.z, glms_vec3_dot(from, halfway)), frame);

    float upper_angle = angle_between(upper_length, distance, lower_length);
    float lower_angle = angle_between(lower_length, distance, upper_length);
    place(placed, upper, glms_quat_mul(aimed, about_x(-bend_sign * upper_angle)));
    place(placed, upper + 1, glms_quat_mul(aimed, about_x(bend_sign * lower_angle)));
}

static void place_arm(placement *placed, body_side side, const arm_pose *arm) {
    int upper = joint_on(side, UPPER_ARM);
    versors aim = glms_quat_mul(about_x(-arm->raise), about_z(outward(side) * arm->spread));
    float length = (bone_length(UPPER_ARM) + bone_length(FOREARM)) * (1 - arm->bend);
    vec3s wrist = glms_vec3_add(joint_position(placed, upper), glms_vec3_scale(glms_quat_rotatev(aim, down), length));
    wrist = glms_vec3_lerp(wrist, arm->hold, arm->holding);
    reach(placed, upper, wrist, glms_quat_mul(aim, about_y(-outward(side) * arm->elbow_out)), -1);
    place(placed, joint_on(side, HAND), glms_quat_mul(aim, about_x(arm->droop)));
    place_on_parent(placed, joint_on(side, FINGERS), about_x(arm->curl));
}

static void place_leg(placement *placed, body_side side, const leg_pose *leg) {
    versors heading = about_y(outward(side) * leg->turn_out);
    versors foot = glms_quat_mul(heading, about_x(leg->heel_up));
    float pivot_z = leg->heel_up > 0 ? TOE_Z : HEEL_Z;
    vec3s pivot = glms_vec3_add(leg->sole, glms_quat_rotatev(heading, (vec3s){{0, 0, pivot_z}}));
    vec3s ankle = glms_vec3_add(pivot, glms_quat_rotatev(foot, (vec3s){{0, skeleton[FOOT].rest.y, -pivot_z}}));
    reach(placed, joint_on(side, THIGH), ankle, heading, 1);
    place(placed, joint_on(side, FOOT), foot);
}

static void place_trunk(placement *placed, const pose *controls) {
    placed->positions[HIPS] = controls->position;
    placed->rotations[HIPS] = turn(controls->hips, 1);
    place_on_parent(placed, SPINE, turn(controls->back, 0.5f));
    place_on_parent(placed, CHEST, turn(controls->back, 0.5f));
    /* The more it stoops, the further the neck cranes; the head is aimed in the model's space, like the arms. */
    place_on_parent(placed, NECK, about_x(0.6f * controls->back.pitch));
    place(placed, HEAD, turn(controls->head, 1));
    place_on_parent(placed, JAW, turn((angles){controls->jaw, 0, 0.25f * controls->jaw}, 1));
    place_on_parent(placed, EYES, about_x(-controls->eyes_up));

    /* The tie hangs plumb, unless the chest is in its way. */
    angles tie = controls->tie;
    tie.pitch = fminf(tie.pitch - 0.8f * (controls->hips.pitch + controls->back.pitch), 0);
    place_on_parent(placed, TIE, turn(tie, 1));
}

void pose_solve(const pose *controls, versors rotations[JOINT_COUNT]) {
    placement placed = {0};
    place_trunk(&placed, controls);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        place_arm(&placed, side, &controls->arms[side]);
        place_leg(&placed, side, &controls->legs[side]);
    }
    rotations[HIPS] = glms_quat_mul(about_x(-controls->tumble), placed.rotations[HIPS]);
    for (int i = HIPS + 1; i < JOINT_COUNT; i++) {
        versors from_parent = glms_quat_conjugate(placed.rotations[skeleton[i].parent]);
        rotations[i] = glms_quat_normalize(glms_quat_mul(from_parent, placed.rotations[i]));
    }
}
