// OpenGL ES cannot read depth back, so this copies its bits into a colour.
uniform sampler2D depth;
out vec4 result;

void main() {
    uint bits = floatBitsToUint(texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r);
    result = vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}
