/* The code of a Godot shader for a draw: Horde's translated GLSL, put into a spatial shader. */
#ifndef HORDE_GODOT_SHADER_H
#define HORDE_GODOT_SHADER_H

#include "godot/engine.h"

#include <horde/render.h>

/* The shaders' names for a draw's textures. */
extern const char *const gd_texture_uniforms[HORDE_DRAW_TEXTURES];

/* `user_code` is a String, or null for the built-in shading. */
horde_status gd_shader_code(const horde_renderer_info *info, const horde_draw *draw, const gd_value *user_code,
                            gd_value *code, horde_error *error);

#endif
