uniform vec4 quantization; // the corner, and the step
uniform uint vertex_count;

ivec3 cache_texel(uint pose_number, uint vertex) {
    uint index = pose_number * vertex_count + vertex;
    return ivec3(index & 2047u, (index >> 11) & 255u, index >> 19);
}
