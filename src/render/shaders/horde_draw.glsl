// The whole program for a horde_draw. Define HORDE_VERTEX or HORDE_FRAGMENT, and HORDE_SHADER as the draw's shader.
// On Vulkan, HORDE_SHADER needs only the bits of HORDE_SHADER_INTERFACE: specialization constant 0 is the shader.
// For shading of your own, put this before the file: horde_light.glsl, `vec4 horde_shade(horde_surface surface)`,
// and `#define HORDE_CUSTOM_SHADE`.
#ifndef HORDE_RENDERER
#define HORDE_RENDERER
#endif
#if (HORDE_SHADER & 1) != 0
#define HORDE_DEPTH
#endif
#include "horde_common.glsl"
#ifdef HORDE_INDIRECT // the compute path
#include "compute_common.glsl"
#endif

#ifdef VULKAN
#define HORDE_LOCATION(number) layout(location = number)
#define HORDE_VERTEX_INDEX uint(gl_VertexIndex)
#else
#define HORDE_LOCATION(number)
#define HORDE_VERTEX_INDEX uint(gl_VertexID)
#endif

#ifdef HORDE_VERTEX
#include "horde_pose.glsl"
#define HORDE_VARYING out
#ifdef HORDE_INDIRECT
uniform uint horde_bin;
#define HORDE_ENTRY horde_list_at(horde_list_at(horde_bin) + uint(gl_InstanceID))
#else
layout(location = 0) in uint horde_entry;
#define HORDE_ENTRY horde_entry
#endif
invariant gl_Position;
#else
#define HORDE_VARYING in
#ifndef HORDE_DEPTH
#include "horde_light.glsl"
layout(location = 0) out vec4 horde_fragment;

vec4 horde_shade_at(vec3 position, vec3 normal, vec3 color, vec3 emissive, float shadow_reach) {
    horde_exact_position = position;
    horde_surface surface = horde_surface(position, normal, color, emissive, shadow_reach);
#ifdef HORDE_CUSTOM_SHADE
    return horde_shade(surface);
#else
    return horde_output(horde_light(surface));
#endif
}
#endif
#endif

#if defined(HORDE_PIXELS)
#include "draw_pixels.glsl"
#elif (HORDE_SHADER & 4) != 0
#include "draw_sprite.glsl"
#else
#include "draw_mesh.glsl"
#endif
