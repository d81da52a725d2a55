#ifndef HORDE_LIGHT
#define HORDE_LIGHT
// Horde's built-in lighting: a sun with filtered shadows, a sky, and fog. For the fragment stage.
#if defined(VULKAN) && !defined(HORDE_CUSTOM_BINDINGS)
#ifndef HORDE_RENDERER
#define HORDE_RENDERER
#endif
#include "horde_common.glsl"
#ifndef HORDE_PORTABLE
HORDE_BINDING(9) uniform highp sampler2DShadow horde_shadow_map;
#endif
#else
uniform vec4 horde_lighting[10];
uniform highp sampler2DShadow horde_shadow_map;
#endif

struct horde_surface {
    vec3 position; // the world's, less the camera's origin
    vec3 normal;   // of unit length
    vec3 color;
    vec3 emissive;
    // How far towards the sun to look the shadow up. A sprite is flat, and would lie in its own shadow otherwise.
    float shadow_reach;
    // Horde fills these in for a host's shading that names them. A sprite has no UV, and its material is 65535.
    vec2 uv;
    uint material, instance;
    vec4 custom;
};
// The constructor takes the first five.
#define horde_surface(position, normal, color, emissive, reach) horde_surface(position, normal, color, emissive, reach, vec2(0.0), 0u, 0u, vec4(0.0))

#define HORDE_SUN_DIRECTION horde_lighting[0].xyz
#define HORDE_SHADOW_TEXEL horde_lighting[0].w // its size in the world; 0 without shadows
#define HORDE_SUN horde_lighting[1].rgb
#define HORDE_SHADOW_STEP horde_lighting[1].w // half a texel, in the map
#define HORDE_SKY horde_lighting[2].rgb
#define HORDE_LINEAR_OUTPUT (horde_lighting[2].w != 0.0)
#define HORDE_GROUND horde_lighting[3].rgb
#define HORDE_FOG horde_lighting[4].rgb
#define HORDE_FOG_DENSITY horde_lighting[4].w
#define HORDE_EYE horde_lighting[5].xyz
#define HORDE_SHADOW_MATRIX mat4(horde_lighting[6], horde_lighting[7], horde_lighting[8], horde_lighting[9])

// Some phones keep a struct's members in 16 bits whatever their precision, which is too few for a position. So Horde's
// shaders also put it here, and a host's own may do the same.
vec3 horde_exact_position = vec3(0.0);

// The surface's position, with the bits restored in each component that is the exact one rounded to 16 bits.
vec3 horde_surface_position(horde_surface surface) {
    vec3 given = surface.position;
    bvec3 is_half = equal(floatBitsToUint(given) & 0x1FFFu, uvec3(0u));
    bvec3 is_near = lessThanEqual(abs(given - horde_exact_position), abs(horde_exact_position) / 1024.0 + 1e-4);
    return mix(given, mix(given, horde_exact_position, is_near), is_half);
}

// How much of the sun reaches the surface, from 0 to 1.
float horde_sunlight(horde_surface surface) {
    vec3 lifted = horde_surface_position(surface) + surface.normal * (1.5 * HORDE_SHADOW_TEXEL) +
                  HORDE_SUN_DIRECTION * (HORDE_SHADOW_TEXEL + surface.shadow_reach);
    vec3 place = (HORDE_SHADOW_MATRIX * vec4(lifted, 1.0)).xyz;
    float edge = 2.0 * max(abs(place.x - 0.5), abs(place.y - 0.5));
    if (HORDE_SHADOW_TEXEL == 0.0 || edge >= 1.0 || place.z >= 1.0) {
        return 1.0;
    }
    vec3 offset = vec3(HORDE_SHADOW_STEP, -HORDE_SHADOW_STEP, 0.0);
    float lit = textureLod(horde_shadow_map, place + offset.xxz, 0.0) +
                textureLod(horde_shadow_map, place + offset.xyz, 0.0) +
                textureLod(horde_shadow_map, place + offset.yxz, 0.0) +
                textureLod(horde_shadow_map, place + offset.yyz, 0.0);
    return mix(0.25 * lit, 1.0, clamp((edge - 0.95) * 20.0, 0.0, 1.0));
}

vec3 horde_light(horde_surface surface) {
    vec3 light = mix(HORDE_GROUND, HORDE_SKY, surface.normal.y * 0.5 + 0.5);
    float facing = dot(surface.normal, HORDE_SUN_DIRECTION);
    if (facing > 0.0) {
        light += HORDE_SUN * (facing * horde_sunlight(surface));
    }
    vec3 color = surface.color * light + surface.emissive;
    if (HORDE_FOG_DENSITY > 0.0) {
        color = mix(HORDE_FOG, color, exp(-HORDE_FOG_DENSITY * distance(horde_surface_position(surface), HORDE_EYE)));
    }
    return color;
}

// Converts a linear colour to sRGB, unless the pass has `linear_output`.
vec4 horde_output(vec3 color) {
    if (!HORDE_LINEAR_OUTPUT) {
        color = mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
    }
    return vec4(color, 1.0);
}
#endif
