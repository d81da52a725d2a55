uniform usampler2DArray skin_cache;

void pose(uint animated, out vec3 position, out vec3 normal) {
    uvec4 texel = texelFetch(skin_cache, cache_texel(pose_index(), animated), 0);
    position = quantization.xyz + quantization.w * vec3(texel.xyz);
    normal = normalize(unfold(vec2(texel.w & 255u, texel.w >> 8) / 127.0 - 1.0));
}
