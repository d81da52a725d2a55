// Both stages of the compute path's last draw: one triangle over the viewport, which lights what was rasterised.
HORDE_LOCATION(0) HORDE_VARYING vec2 horde_screen;

#ifdef HORDE_VERTEX
void main() {
    horde_screen = vec2(HORDE_VERTEX_INDEX & 1u, HORDE_VERTEX_INDEX >> 1) * 2.0;
    gl_Position = vec4(horde_screen * 2.0 - 1.0, 0.5, 1.0);
}

#else
#ifndef HORDE_PORTABLE
uniform highp usampler2D horde_keys, horde_surfaces;
#endif

// GLSL 3.30 has no unpackHalf2x16. Moving the sign and the exponent is all that it takes.
vec2 horde_unpack_halves(uint stored) {
    uvec2 halves = uvec2(stored, stored >> 16);
    return uintBitsToFloat((halves & 0x7FFFu) << 13 | (halves & 0x8000u) << 16) * 5.192296858534828e33;
}

void main() {
    ivec2 pixel = ivec2(horde_screen * vec2(HORDE_TARGET_SIZE));
    uint key = texelFetch(horde_keys, pixel, 0).x;
    // The host's shading may sample with mipmaps, which is undefined after a discard. Horde's own does not.
#ifndef HORDE_CUSTOM_SHADE
    if (key == 0u) {
        discard;
    }
#endif
    vec4 raster = vec4((vec2(pixel) + 0.5) / vec2(HORDE_TARGET_SIZE) * 2.0 - 1.0, key == 0u ? 1.0 : horde_nearness_of(key), 1.0);
    float depth = dot(HORDE_TO_DEPTH, raster);
    float window = HORDE_DEPTH_RANGE.x + HORDE_DEPTH_RANGE.y * clamp(depth, 0.0, 1.0);
    float step_size = HORDE_FLOAT_DEPTH ? uintBitsToFloat(floatBitsToUint(window) & 0x7F800000u) : 1.0;
    gl_FragDepth = clamp(window + HORDE_DEPTH_OFFSET * step_size, 0.0, 1.0);
#ifndef HORDE_DEPTH
    uvec4 stored = key == 0u ? uvec4(0u) : texelFetch(horde_surfaces, pixel, 0);
    vec4 position = HORDE_FROM_RASTER * raster, color = vec4(horde_unpack_halves(stored.x), horde_unpack_halves(stored.y));
    vec3 normal = horde_unpack_normal(vec2(ivec2(stored.z << 16, stored.z) >> 16) * (1.0 / 32767.0));
    vec3 emissive = vec3(uvec3(stored.w, stored.w >> 9, stored.w >> 18) & 511u) * exp2(float(stored.w >> 27) - 24.0);
#if (HORDE_SHADER & 327680) != 0
    stored = key == 0u ? uvec4(0u) : texelFetch(horde_surfaces, pixel + ivec2(HORDE_TARGET_SIZE.x, 0), 0);
    horde_this_instance = stored.x;
    horde_this_uv = uintBitsToFloat(stored.zw & ~255u);
    horde_this_material = stored.z & 255u | (stored.w & 255u) << 8;
#endif
#ifdef HORDE_MOTION
    horde_motion = horde_unpack_halves(stored.y);
#endif
    horde_fragment = horde_shade_at(position.xyz / position.w, normal, color.rgb, emissive, color.a);
#endif
    if (key == 0u || (!HORDE_DEPTH_CLAMP && (depth < 0.0 || depth > 1.0))) { // the far plane clips here
        discard;
    }
}
#endif
