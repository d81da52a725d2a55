#include "stage/viewpoint.h"

#include "base/camera.h"

#include <cglm/cglm.h>
#include <string.h>

/* A camera's origin moves in steps this long, which floats hold exactly. */
#define ORIGIN_STEP 16.0F

typedef struct axes {
    vec3 right, up, back;
} axes;

horde_viewpoint horde_viewpoint_complete(const horde_viewpoint *viewpoint) {
    horde_viewpoint complete = *viewpoint;
    complete.field_of_view = viewpoint->field_of_view > 0 ? viewpoint->field_of_view : 60;
    complete.near = viewpoint->near > 0 ? viewpoint->near : 0.25F;
    complete.far = viewpoint->far > 0 ? viewpoint->far : 8000;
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

static axes axes_of(horde_viewpoint *viewpoint) {
    vec3 back;
    glm_vec3_sub(viewpoint->eye, viewpoint->target, back);
    return axes_from(back);
}

static float tan_half_fov(const horde_viewpoint *viewpoint) {
    return tanf(glm_rad(viewpoint->field_of_view) / 2);
}

static double dot(const float axis[3], const float point[3]) {
    return (double)axis[0] * point[0] + (double)axis[1] * point[1] + (double)axis[2] * point[2];
}

/* Works in doubles, since `position` and the origin are both large far from the middle of the world. With `snap`
 * above 0, the position moves to a multiple of it along each axis. */
static horde_camera camera_at(const horde_viewpoint *viewpoint, const axes *basis, const float position[3],
                              double snap) {
    horde_camera camera = {.view[15] = 1};
    const float *focus = viewpoint->span > 0 ? viewpoint->target : viewpoint->eye;
    for (int i = 0; i < 3; i++) {
        camera.origin[i] = roundf(focus[i] / ORIGIN_STEP) * ORIGIN_STEP;
    }
    const float *rows[3] = {basis->right, basis->up, basis->back};
    for (int row = 0; row < 3; row++) {
        double offset = dot(rows[row], position);
        offset = snap > 0 ? round(offset / snap) * snap : offset;
        camera.view[12 + row] = (float)(dot(rows[row], camera.origin) - offset);
        for (int column = 0; column < 3; column++) {
            camera.view[column * 4 + row] = rows[row][column];
        }
    }
    return camera;
}

horde_camera horde_viewpoint_camera(const horde_viewpoint *viewpoint, int width, int height) {
    horde_viewpoint complete = horde_viewpoint_complete(viewpoint);
    axes basis = axes_of(&complete);
    horde_camera camera = camera_at(viewpoint, &basis, viewpoint->eye, 0);
    float aspect = (float)width / (float)height;
    float half = viewpoint->span / 2;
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

/* The smallest sphere round the view frustum, cut off at `reach` from the eye. Its radius does not change as the camera
 * turns. */
static float bound_frustum(horde_viewpoint *viewpoint, float aspect, float reach, vec3 center) {
    if (viewpoint->span > 0) {
        glm_vec3_copy(viewpoint->target, center);
        return reach;
    }
    float angle = atanf(tan_half_fov(viewpoint) * hypotf(1, aspect));
    bool wide = angle > GLM_PI_4f;
    float distance = wide ? reach * cosf(angle) : reach / (2 * cosf(angle));
    axes basis = axes_of(viewpoint);
    glm_vec3_copy(viewpoint->eye, center);
    glm_vec3_muladds(basis.back, -distance, center);
    return wide ? reach * sinf(angle) : distance;
}

horde_camera horde_viewpoint_shadow_camera(const horde_viewpoint *viewpoint, float aspect, const float to_sun[3],
                                           float reach, int resolution) {
    horde_viewpoint complete = horde_viewpoint_complete(viewpoint);
    vec3 center;
    float radius = bound_frustum(&complete, aspect, reach, center);
    axes basis = axes_from((vec3){to_sun[0], to_sun[1], to_sun[2]});
    horde_camera camera = camera_at(viewpoint, &basis, center, 2.0 * radius / resolution);
    /* Deeper than the sphere, since what stands outside it casts shadows into it. */
    mat4 projection;
    glm_ortho(-radius, radius, -radius, radius, -2 * radius, 2 * radius, projection);
    memcpy(camera.projection, projection, sizeof camera.projection);
    camera.height = (float)resolution;
    camera.shadow = true;
    return camera;
}

void horde_viewpoint_ray(const horde_viewpoint *viewpoint, float aspect, float x, float y, float origin[3],
                         float direction[3]) {
    horde_viewpoint complete = horde_viewpoint_complete(viewpoint);
    axes basis = axes_of(&complete);
    glm_vec3_copy(complete.eye, origin);
    glm_vec3_negate_to(basis.back, direction);
    float *moved = viewpoint->span > 0 ? origin : direction;
    float half = viewpoint->span > 0 ? viewpoint->span / 2 : tan_half_fov(&complete);
    glm_vec3_muladds(basis.right, (2 * x - 1) * half * aspect, moved);
    glm_vec3_muladds(basis.up, (1 - 2 * y) * half, moved);
    glm_vec3_normalize(direction);
}

float horde_viewpoint_distance(const horde_viewpoint *viewpoint) {
    horde_viewpoint copy = *viewpoint;
    return glm_vec3_distance(copy.eye, copy.target);
}

void horde_viewpoint_orbit(horde_viewpoint *viewpoint, float turn, float rise) {
    axes basis = axes_of(viewpoint);
    float yaw = atan2f(basis.back[0], basis.back[2]) + turn;
    float pitch = glm_clamp(asinf(basis.back[1]) + rise, 0.02F, 1.55F);
    vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    horde_viewpoint_stand_back(viewpoint, back, horde_viewpoint_distance(viewpoint));
}

void horde_viewpoint_stand_back(horde_viewpoint *viewpoint, const float direction[3], float distance) {
    glm_vec3_scale_as((vec3){direction[0], direction[1], direction[2]}, distance, viewpoint->eye);
    glm_vec3_add(viewpoint->eye, viewpoint->target, viewpoint->eye);
}

void horde_viewpoint_pan(horde_viewpoint *viewpoint, float right, float forward) {
    horde_viewpoint complete = horde_viewpoint_complete(viewpoint);
    float height =
        viewpoint->span > 0 ? viewpoint->span : 2 * tan_half_fov(&complete) * horde_viewpoint_distance(viewpoint);
    axes basis = axes_of(viewpoint);
    vec3 step = {basis.right[0] * right + basis.right[2] * forward, 0,
                 basis.right[2] * right - basis.right[0] * forward};
    glm_vec3_muladds(step, height, viewpoint->eye);
    glm_vec3_muladds(step, height, viewpoint->target);
}

void horde_viewpoint_zoom(horde_viewpoint *viewpoint, float factor) {
    horde_viewpoint complete = horde_viewpoint_complete(viewpoint);
    if (viewpoint->span > 0) {
        viewpoint->span = glm_clamp(viewpoint->span * factor, complete.near, complete.far / 2);
    } else {
        float distance = glm_clamp(horde_viewpoint_distance(viewpoint) * factor, 2 * complete.near, complete.far / 2);
        horde_viewpoint_stand_back(viewpoint, axes_of(viewpoint).back, distance);
    }
}

void horde_camera_matrix(const horde_camera *camera, float matrix[16]) {
    horde_multiply(camera->projection, camera->view, matrix);
}
