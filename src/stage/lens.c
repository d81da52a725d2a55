#include "stage/lens.h"

#include <cglm/cglm.h>
#include <string.h>

/* A camera's origin moves in steps this long, which floats hold exactly. */
#define ORIGIN_STEP 16.0F

typedef struct axes {
    vec3 right, up, back;
} axes;

horde_lens horde_lens_complete(const horde_lens *lens) {
    horde_lens complete = *lens;
    complete.field_of_view = lens->field_of_view > 0 ? lens->field_of_view : 60;
    complete.near = lens->near > 0 ? lens->near : 0.25F;
    complete.far = lens->far > 0 ? lens->far : 8000;
    return complete;
}

static axes axes_from(vec3 back) {
    axes result;
    glm_vec3_normalize_to(back, result.back);
    bool vertical = fabsf(result.back[0]) + fabsf(result.back[2]) < 1e-5F;
    glm_vec3_crossn(vertical ? (vec3){0, 0, -1} : (vec3){0, 1, 0}, result.back, result.right);
    glm_vec3_cross(result.back, result.right, result.up);
    return result;
}

static axes axes_of(horde_lens *lens) {
    vec3 back;
    glm_vec3_sub(lens->eye, lens->target, back);
    return axes_from(back);
}

static float half_slope(const horde_lens *lens) {
    return tanf(glm_rad(lens->field_of_view) / 2);
}

static double along(const float axis[3], const float point[3]) {
    return (double)axis[0] * point[0] + (double)axis[1] * point[1] + (double)axis[2] * point[2];
}

/* Works in doubles, since `position` and the origin are both large far from the middle of the world. With `snap`
 * above 0, the position moves to a multiple of it along each axis. */
static horde_camera place(const horde_lens *lens, const axes *frame, const float position[3], double snap) {
    horde_camera camera = {.view[15] = 1};
    const float *focus = lens->span > 0 ? lens->target : lens->eye;
    for (int i = 0; i < 3; i++) {
        camera.origin[i] = roundf(focus[i] / ORIGIN_STEP) * ORIGIN_STEP;
    }
    const float *rows[3] = {frame->right, frame->up, frame->back};
    for (int row = 0; row < 3; row++) {
        double offset = along(rows[row], position);
        offset = snap > 0 ? round(offset / snap) * snap : offset;
        camera.view[12 + row] = (float)(along(rows[row], camera.origin) - offset);
        for (int column = 0; column < 3; column++) {
            camera.view[column * 4 + row] = rows[row][column];
        }
    }
    return camera;
}

horde_camera horde_lens_camera(const horde_lens *lens, int width, int height) {
    horde_lens complete = horde_lens_complete(lens);
    axes frame = axes_of(&complete);
    horde_camera camera = place(lens, &frame, lens->eye, 0);
    float aspect = (float)width / (float)height;
    float half = lens->span / 2;
    mat4 projection;
    if (half > 0) {
        glm_ortho(-half * aspect, half * aspect, -half, half, complete.near, complete.far, projection);
    } else {
        glm_perspective(glm_rad(complete.field_of_view), aspect, complete.near, complete.far, projection);
    }
    memcpy(camera.projection, projection, sizeof camera.projection);
    camera.height = (float)height;
    return camera;
}

/* The smallest sphere round the cone of sight, cut off at `reach` from the eye. Turning the lens keeps its radius. */
static float bound_sight(horde_lens *lens, float aspect, float reach, vec3 center) {
    if (lens->span > 0) {
        glm_vec3_copy(lens->target, center);
        return reach;
    }
    float angle = atanf(half_slope(lens) * hypotf(1, aspect));
    bool wide = angle > GLM_PI_4f;
    float distance = wide ? reach * cosf(angle) : reach / (2 * cosf(angle));
    axes frame = axes_of(lens);
    glm_vec3_copy(lens->eye, center);
    glm_vec3_muladds(frame.back, -distance, center);
    return wide ? reach * sinf(angle) : distance;
}

horde_camera horde_lens_shadow_camera(const horde_lens *lens, float aspect, const float to_sun[3], float reach,
                                      int resolution) {
    horde_lens complete = horde_lens_complete(lens);
    vec3 center;
    float radius = bound_sight(&complete, aspect, reach, center);
    axes frame = axes_from((vec3){to_sun[0], to_sun[1], to_sun[2]});
    horde_camera camera = place(lens, &frame, center, 2.0 * radius / resolution);
    /* Deeper than the sphere, since what stands outside it casts shadows into it. */
    mat4 projection;
    glm_ortho(-radius, radius, -radius, radius, -2 * radius, 2 * radius, projection);
    memcpy(camera.projection, projection, sizeof camera.projection);
    camera.height = (float)resolution;
    camera.shadow = true;
    return camera;
}

void horde_lens_ray(const horde_lens *lens, float aspect, float x, float y, float origin[3], float direction[3]) {
    horde_lens complete = horde_lens_complete(lens);
    axes frame = axes_of(&complete);
    glm_vec3_copy(complete.eye, origin);
    glm_vec3_negate_to(frame.back, direction);
    float *moved = lens->span > 0 ? origin : direction;
    float half = lens->span > 0 ? lens->span / 2 : half_slope(&complete);
    glm_vec3_muladds(frame.right, (2 * x - 1) * half * aspect, moved);
    glm_vec3_muladds(frame.up, (1 - 2 * y) * half, moved);
    glm_vec3_normalize(direction);
}

float horde_lens_distance(const horde_lens *lens) {
    horde_lens copy = *lens;
    return glm_vec3_distance(copy.eye, copy.target);
}

void horde_lens_orbit(horde_lens *lens, float turn, float rise) {
    axes frame = axes_of(lens);
    float yaw = atan2f(frame.back[0], frame.back[2]) + turn;
    float pitch = glm_clamp(asinf(frame.back[1]) + rise, 0.02F, 1.55F);
    vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    horde_lens_stand_back(lens, back, horde_lens_distance(lens));
}

void horde_lens_stand_back(horde_lens *lens, const float direction[3], float distance) {
    glm_vec3_scale_as((vec3){direction[0], direction[1], direction[2]}, distance, lens->eye);
    glm_vec3_add(lens->eye, lens->target, lens->eye);
}

void horde_lens_slide(horde_lens *lens, float right, float forward) {
    horde_lens complete = horde_lens_complete(lens);
    float height = lens->span > 0 ? lens->span : 2 * half_slope(&complete) * horde_lens_distance(lens);
    axes frame = axes_of(lens);
    vec3 step = {frame.right[0] * right + frame.right[2] * forward, 0,
                 frame.right[2] * right - frame.right[0] * forward};
    glm_vec3_muladds(step, height, lens->eye);
    glm_vec3_muladds(step, height, lens->target);
}

void horde_lens_zoom(horde_lens *lens, float factor) {
    horde_lens complete = horde_lens_complete(lens);
    if (lens->span > 0) {
        lens->span = glm_clamp(lens->span * factor, complete.near, complete.far / 2);
    } else {
        float distance = glm_clamp(horde_lens_distance(lens) * factor, 2 * complete.near, complete.far / 2);
        horde_lens_stand_back(lens, axes_of(lens).back, distance);
    }
}

void horde_camera_matrix(const horde_camera *camera, float matrix[16]) {
    mat4 view;
    mat4 projection;
    mat4 product;
    memcpy(view, camera->view, sizeof view);
    memcpy(projection, camera->projection, sizeof projection);
    glm_mat4_mul(projection, view, product);
    memcpy(matrix, product, sizeof product);
}
