/* Kavan, Collins, Zara and O'Sullivan, "Geometric skinning with approximate dual quaternion blending", 2008. Scale,
 * which a dual quaternion cannot hold, is blended linearly and applied first. */
#include "bake/skinning.h"
#include "import/parts.h"

#include <cglm/cglm.h>

void horde_blend_dual_quaternions(const horde_influence *influences, uint32_t count, const float *pose, float fraction,
                                  float matrix[HORDE_MATRIX_FLOATS]) {
    versor real = {0}, dual = {0}, first = {0}, product;
    vec3 scale = {0};
    for (uint32_t i = 0; i < count; i++) {
        horde_rig_node joint;
        horde_set_node_matrix(&joint, pose + (size_t)influences[i].joint * HORDE_MATRIX_FLOATS);
        if (i == 0) {
            glm_quat_copy(joint.rotation, first);
        }
        float weight = glm_quat_dot(first, joint.rotation) < 0 ? -influences[i].weight : influences[i].weight;
        glm_quat_mul((versor){joint.translation[0], joint.translation[1], joint.translation[2], 0}, joint.rotation,
                     product);
        glm_vec4_muladds(joint.rotation, weight, real);
        glm_vec4_muladds(product, weight, dual);
        glm_vec3_muladds(joint.scale, influences[i].weight, scale);
    }
    float length = glm_quat_norm(real), blended[HORDE_MATRIX_FLOATS];
    if (!(length > 1e-6F)) {
        return;
    }
    versor inverse;
    glm_quat_inv(real, inverse);
    glm_quat_mul(dual, inverse, product);
    glm_vec4_scale(real, 1 / length, real);
    horde_compose_matrix(product, real, scale, blended);
    for (int k = 0; k < HORDE_MATRIX_FLOATS; k++) {
        matrix[k] += (blended[k] - matrix[k]) * fraction;
    }
}
