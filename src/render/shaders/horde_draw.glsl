// The whole program for a horde_draw. Define HORDE_VERTEX or HORDE_FRAGMENT, and HORDE_SHADER as the draw's shader.
// On Vulkan, HORDE_SHADER needs only the bits of HORDE_SHADER_INTERFACE: specialization constant 0 is the shader.
// For shading of your own, put this before the file: horde_light.glsl, `vec4 horde_shade(horde_surface surface)`,
// and `#define HORDE_CUSTOM_SHADE`. With HORDE_SHADER_DISCARD, every pass's fragment stage likewise needs
// `bool horde_discard(horde_surface surface)`.
#ifndef HORDE_RENDERER
#define HORDE_RENDERER
#endif
#if (HORDE_SHADER & 1) != 0
#define HORDE_DEPTH
#endif
#if !defined(HORDE_DEPTH) || (HORDE_SHADER & 131072) != 0
#define HORDE_SURFACES // the fragment stage needs a position
#endif
#if !defined(HORDE_DEPTH) && (HORDE_SHADER & 262144) != 0
#define HORDE_MOTION
#endif
#define HORDE_IDENTITY ((HORDE_SHADER & 196608) != 0) // for the host's shading, or its hook
#include "horde_look.glsl"
#ifdef HORDE_INDIRECT // the compute path
#include "compute_common.glsl"
#endif

#ifdef VULKAN
#define HORDE_LOCATION(number) layout(location = number)
#define HORDE_VERTEX_INDEX uint(gl_VertexIndex)
#define HORDE_INSTANCE_INDEX uint(gl_InstanceIndex)
#else
#define HORDE_LOCATION(number)
#define HORDE_VERTEX_INDEX uint(gl_VertexID)
#define HORDE_INSTANCE_INDEX uint(gl_InstanceID)
#endif

#ifdef HORDE_VERTEX
#include "horde_pose.glsl"
#define HORDE_VARYING out
#ifdef HORDE_INDIRECT
#ifndef HORDE_PORTABLE
uniform uint horde_draw_index;
#endif
#define HORDE_ENTRY horde_list_at(horde_list_at(horde_draw_index * 2u) + HORDE_INSTANCE_INDEX)
#else
layout(location = 0) in uint horde_entry;
#define HORDE_ENTRY horde_entry
#endif
invariant gl_Position;
#else
#define HORDE_VARYING in
#ifdef HORDE_SURFACES
#include "horde_light.glsl"

// Set these first, if HORDE_IDENTITY.
vec2 horde_this_uv = vec2(0.0);
uint horde_this_material = 65535u, horde_this_instance = 0u;

horde_surface horde_surface_at(vec3 position, vec3 normal, vec3 color, vec3 emissive, float shadow_reach) {
    horde_exact_position = position;
    horde_surface surface = horde_surface(position, normal, color, emissive, shadow_reach);
    if (HORDE_IDENTITY) {
        surface.uv = horde_this_uv;
        surface.material = horde_this_material;
        surface.instance = horde_this_instance;
        surface.custom = horde_instance_custom(horde_this_instance);
    }
    return surface;
}

// The hook gets no colours, which a depth pass does not have, so that it gives the same answer in every pass.
bool horde_discards(vec3 position, vec3 normal) {
#if (HORDE_SHADER & 131072) != 0
    return (horde_instance_look(horde_this_instance).layers & HORDE_DISCARD_LAYERS) != 0u &&
           horde_discard(horde_surface_at(position, normal, vec3(0.0), vec3(0.0), 0.0));
#else
    return false;
#endif
}
#endif

#ifdef HORDE_MOTION
layout(location = 1) out vec2 horde_motion;
#endif
#ifndef HORDE_DEPTH
layout(location = 0) out vec4 horde_fragment;

vec4 horde_shade_at(vec3 position, vec3 normal, vec3 color, vec3 emissive, float shadow_reach) {
    horde_surface surface = horde_surface_at(position, normal, color, emissive, shadow_reach);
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
