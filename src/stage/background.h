/* The ground and the sky. */
#ifndef HORDE_STAGE_BACKGROUND_H
#define HORDE_STAGE_BACKGROUND_H

#include <horde/gl.h>

struct horde_stage_settings;

typedef struct horde_background {
    uint32_t ground_program, sky_program;
    uint32_t vertex_array; /* empty: the shaders make their own vertices */
} horde_background;

horde_status horde_background_create(horde_background *background, horde_error *error);
void horde_background_destroy(horde_background *background);
void horde_background_draw(const horde_background *background, const struct horde_stage_settings *settings,
                           const horde_camera *camera, const horde_gl_pass *pass);

/* For a fragment shader: `vec3 ground_color_at(vec3 position)`, and setting its uniforms in the current program. */
extern const char horde_ground_color_shader[];
void horde_bind_ground_color(uint32_t program, const float color[3], const horde_camera *camera);

#endif
