#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
// The programs that are translated to WGSL, HLSL and MSL: Horde's GLSL, with bindings that all three can express. There
// are no push constants, loose uniforms or combined samplers, and no two bindings share a number, in either set.
#define HORDE_PORTABLE
#define HORDE_UNROLL [[unroll]] // wgpu guards each loop against running for ever, so a driver can no longer unroll it
#define HORDE_POSSIBLE 0x7FF0FFFF // without the bits that a back end asks for, which need a GLSL compiler

layout(binding = 6) uniform HordeCompute { uvec4 horde_compute[20]; };
layout(binding = 7) uniform HordeNumber { uint horde_number; }; // of the draw or the dispatch, among those like it
#define horde_draw_index horde_number
#define horde_second_pass (horde_number != 0u)
#define horde_texture_set horde_number
#define horde_pyramid_level int(horde_number)

#ifndef HORDE_KERNEL
layout(set = 1, binding = 5) uniform HordeMaterial { vec4 horde_material[8]; };
#endif
layout(set = 1, binding = 8) uniform sampler horde_base_sampler;
layout(set = 1, binding = 9) uniform sampler horde_normal_sampler;
layout(set = 1, binding = 10) uniform sampler horde_emissive_sampler;
layout(set = 1, binding = 11) uniform sampler horde_dye_sampler;
layout(binding = 12) uniform samplerShadow horde_shadow_sampler;
layout(set = 1, binding = 13) uniform texture2D horde_base_image;
layout(set = 1, binding = 14) uniform texture2D horde_normal_image;
layout(set = 1, binding = 15) uniform texture2D horde_emissive_image;
layout(set = 1, binding = 16) uniform texture2D horde_dye_image;
layout(binding = 17) uniform texture2D horde_shadow_image;
#define horde_base_texture sampler2D(horde_base_image, horde_base_sampler)
#define horde_normal_texture sampler2D(horde_normal_image, horde_normal_sampler)
#define horde_emissive_texture sampler2D(horde_emissive_image, horde_emissive_sampler)
#define horde_dye_texture sampler2D(horde_dye_image, horde_dye_sampler)
#define horde_shadow_map sampler2DShadow(horde_shadow_image, horde_shadow_sampler)

layout(std430, binding = 18)
#if !defined(HORDE_KERNEL) || HORDE_KERNEL > 2
readonly
#endif
buffer HordeList { uint horde_list[]; };
#define horde_list_at(index) horde_list[index]
#define horde_list_store(index, value) horde_list[index] = (value)

// Bindings 19 to 26 are the kernels' own.
layout(binding = 27) uniform texture2D horde_occluders;
layout(binding = 28) uniform utexture2D horde_keys;
layout(binding = 29) uniform utexture2D horde_surfaces;

#ifdef HORDE_KERNEL
#include "horde_compute.glsl"
#else
#include "horde_draw.glsl"
#endif
