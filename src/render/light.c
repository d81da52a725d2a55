/* The uniforms of horde_light.glsl. */
#include <horde/render.h>

#include "base/camera.h"

#include <string.h>

/* From the camera's space, with its origin, to the shadow map's texture coordinates and depth. */
static void shadow_matrix(const horde_camera *camera, const horde_light *light, float matrix[16]) {
    const horde_camera *sun = light->shadow_camera;
    float depth = light->depth_from_zero ? 1 : 0.5F;
    float to_texture[16] = {0.5F, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, depth, 0, 0.5F, 0.5F, 1 - depth, 1};
    float shift[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, view[16], clip[16];
    for (int axis = 0; axis < 3; axis++) {
        shift[12 + axis] = camera->origin[axis] - sun->origin[axis];
    }
    horde_multiply(sun->view, shift, view);
    horde_multiply(sun->projection, view, clip);
    horde_multiply(to_texture, clip, matrix);
}

void horde_lighting_rows(const horde_pass_desc *desc, const horde_camera *camera, float rows[HORDE_LIGHTING_ROWS][4]) {
    static const horde_light daylight = {
        .direction = {0.45F, 0.75F, 0.5F},
        .sun = {1.0F, 0.93F, 0.8F},
        .sky = {0.36F, 0.42F, 0.52F},
        .ground = {0.2F, 0.18F, 0.15F},
    };
    static const horde_pass_desc defaults = {0};
    desc = desc ? desc : &defaults;
    const horde_light *light = &desc->light;
    const horde_light *colors = horde_length(light->direction) > 0 ? light : &daylight;
    memset(rows, 0, sizeof(float[HORDE_LIGHTING_ROWS][4]));
    for (int i = 0; i < 3; i++) {
        rows[0][i] = colors->direction[i] / horde_length(colors->direction);
        rows[1][i] = colors->sun[i];
        rows[2][i] = colors->sky[i];
        rows[3][i] = colors->ground[i];
        rows[4][i] = light->fog[i];
    }
    horde_camera_eye(camera, rows[5]);
    rows[2][3] = desc->linear_output;
    rows[4][3] = light->fog_density;
    if (light->shadow_camera) {
        const horde_camera *sun = light->shadow_camera;
        float matrix[16];
        shadow_matrix(camera, light, matrix);
        memcpy(rows + 6, matrix, sizeof matrix);
        horde_rows clip = horde_clip_rows(sun);
        rows[0][3] = 2 / (horde_length(clip.y) * sun->height);
        rows[1][3] = 0.5F / sun->height;
    }
}
