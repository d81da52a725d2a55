// A work group skins one pose. It blends each bone once, where they fit in shared memory.
layout(local_size_x = 64) in;
layout(std430, binding = 1) readonly buffer skin_buffer { uvec4 skin[]; };
layout(rgba16ui, binding = 0) writeonly uniform highp uimage2DArray skin_cache;
uniform uint pose_count;
frame_pair frames;

#ifdef SHARE_PALETTE
shared mat3x4 palette[JOINTS];

void load_palette() {
    for (uint joint = gl_LocalInvocationIndex; joint < JOINTS; joint += 64u) {
        palette[joint] = blended_bone(frames, joint);
    }
}

mat3x4 bone(uint joint) {
    return palette[joint];
}
#else
void load_palette() {}

mat3x4 bone(uint joint) {
    return blended_bone(frames, joint);
}
#endif

void main() {
    uint pose = group_index();
    frames = frames_to_skin(min(pose, pose_count - 1u));
    load_palette();
    memoryBarrierShared();
    barrier();
    for (uint vertex = gl_LocalInvocationIndex; vertex < vertex_count && pose < pose_count; vertex += 64u) {
        uint first = vertex * (1u + GROUPS);
        mat3x4 sum = mat3x4(0.0);
        for (uint group = 1u; group <= GROUPS; group++) {
            add_influences(skin[first + group], sum);
        }
        uvec4 rest = skin[first];
        vec3 position = (vec4(uintBitsToFloat(rest.xyz), 1.0) * sum - quantization.xyz) / quantization.w;
        uvec2 normal = uvec2(fold(vec4(unfold(unpackSnorm2x16(rest.w)), 0.0) * sum) * 127.0 + 127.5);
        imageStore(skin_cache, cache_texel(pose, vertex), uvec4(clamp(position + 0.5, 0.0, 65535.0), normal.x | normal.y << 8));
    }
}
