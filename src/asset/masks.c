#include "asset/masks.h"

#include "base/vector.h"

horde_affine horde_affine_inverse(const horde_affine *matrix) {
    horde_affine inverse = {{{0}}};
    for (int row = 0; row < 3; row++) {
        float cofactors[3];
        horde_cross(matrix->rows[(row + 1) % 3], matrix->rows[(row + 2) % 3], cofactors);
        float determinant = horde_dot(cofactors, matrix->rows[row]);
        for (int axis = 0; axis < 3 && fabsf(determinant) > 1e-30F; axis++) {
            inverse.rows[axis][row] = cofactors[axis] / determinant;
            inverse.rows[axis][3] -= inverse.rows[axis][row] * matrix->rows[row][3];
        }
    }
    return inverse;
}

static horde_affine carry_between(const horde_affine *from, const horde_affine *to, float weight) {
    horde_affine inverse = horde_affine_inverse(from), carry;
    for (int column = 0; column < 4; column++) {
        float axis[3] = {inverse.rows[0][column], inverse.rows[1][column], inverse.rows[2][column]};
        for (int row = 0; row < 3; row++) {
            carry.rows[row][column] = (horde_dot(to->rows[row], axis) + (column == 3 ? to->rows[row][3] : 0)) * weight;
        }
    }
    return carry;
}

horde_masking horde_make_masking(const horde_asset *asset, uint32_t mask, const horde_blend *lower,
                                 const horde_blend *upper, float weight, const float aim[2]) {
    const horde_affine *frames = &asset->contents.mask_frames[(size_t)(mask - 1) * asset->info.frame_count];
    horde_affine joint = horde_blend_matrices(lower, frames, 1);
    float yaw_sine = sinf(aim[0] / 2), yaw_cosine = cosf(aim[0] / 2);
    float pitch_sine = sinf(aim[1] / 2), pitch_cosine = cosf(aim[1] / 2);
    horde_masking masking = {
        .weights = &asset->contents.mask_weights[(mask - 1) * horde_mask_weight_stride(&asset->contents)],
        .weight = weight,
        .pivot = {joint.rows[0][3], joint.rows[1][3], joint.rows[2][3]},
        .aim = {-yaw_cosine * pitch_sine, yaw_sine * pitch_cosine, yaw_sine * pitch_sine, yaw_cosine * pitch_cosine},
    };
    /* Each clip is carried by itself: the blend of two joints that face opposite ways has no inverse. */
    for (uint32_t at = 0; weight > 0 && at < upper->count; at += 2) {
        float clip_weight = upper->weights[at] + upper->weights[at + 1];
        if (clip_weight > 0) {
            horde_blend clip = {2,
                                {upper->frames[at], upper->frames[at + 1]},
                                {upper->weights[at] / clip_weight, upper->weights[at + 1] / clip_weight}};
            horde_affine own = horde_blend_matrices(&clip, frames, 1);
            masking.clips[masking.clip_count].blend = clip;
            masking.clips[masking.clip_count++].carry = carry_between(&own, &joint, clip_weight);
        }
    }
    return masking;
}

/* Turns a vector by a fraction of the aim. Blending the quaternion, not the results, keeps the waist from thinning. */
static void turn(const float aim[4], float fraction, float vector[3]) {
    float axis[3] = {aim[0] * fraction, aim[1] * fraction, aim[2] * fraction}, w = 1 + (aim[3] - 1) * fraction;
    float scale = 2 / (horde_dot(axis, axis) + w * w), once[3], twice[3];
    horde_cross(axis, vector, once);
    horde_cross(axis, once, twice);
    for (int i = 0; i < 3; i++) {
        vector[i] += (w * once[i] + twice[i]) * scale;
    }
}

/* `vector` is a point if `w` is 1, and a direction if it is 0. `upper` has it as each upper clip poses it. */
static void mask_vector(const horde_masking *masking, horde_mask_weight weights, float upper[3][3], float w,
                        float vector[3]) {
    float weight = masking->weight * (float)weights.clip / UINT16_MAX;
    for (int axis = 0; axis < 3; axis++) {
        float carried = 0;
        for (uint32_t clip = 0; clip < masking->clip_count; clip++) {
            const float *row = masking->clips[clip].carry.rows[axis];
            carried += horde_dot(row, upper[clip]) + row[3] * w;
        }
        vector[axis] += (carried - vector[axis]) * weight - masking->pivot[axis] * w;
    }
    turn(masking->aim, (float)weights.aim / UINT16_MAX, vector);
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] += masking->pivot[axis] * w;
    }
}

void horde_mask_vertex(const horde_masking *masking, const horde_asset *asset, uint32_t vertex, float position[3]) {
    horde_mask_weight weights = masking->weights[vertex];
    float upper[3][3] = {{0}};
    for (uint32_t clip = 0; weights.clip && clip < masking->clip_count; clip++) {
        horde_blend_vertex(&masking->clips[clip].blend, asset, vertex, upper[clip], NULL);
    }
    if (weights.clip || weights.aim) {
        mask_vector(masking, weights, upper, 1, position);
    }
}

void horde_mask_socket(const horde_masking *masking, const horde_asset *asset, uint32_t socket, horde_affine *matrix) {
    float upper[4][3][3] = {{{0}}}; /* by column, clip and row */
    for (uint32_t clip = 0; clip < masking->clip_count; clip++) {
        horde_affine own = horde_blend_socket(&masking->clips[clip].blend, asset, socket);
        for (int i = 0; i < 12; i++) {
            upper[i / 3][clip][i % 3] = own.rows[i % 3][i / 3];
        }
    }
    for (int column = 0; column < 4; column++) {
        float vector[3] = {matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]};
        mask_vector(masking, masking->weights[asset->info.animated_vertex_count + socket], upper[column],
                    column == 3 ? 1.0F : 0.0F, vector);
        for (int row = 0; row < 3; row++) {
            matrix->rows[row][column] = vector[row];
        }
    }
}
