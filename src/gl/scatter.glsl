// Writes changed texels into a texture, a point each: one draw in place of thousands of small uploads.
#ifdef HORDE_VERTEX
uniform vec2 to_clip_space;
layout(location = 0) in uvec4 texel;
layout(location = 1) in vec2 place; // from the middle of the texture, in half texels
flat out uvec4 value;

void main() {
    value = texel;
    gl_Position = vec4(place * to_clip_space, 0.5, 1.0);
    gl_PointSize = 1.0;
}
#else
flat in uvec4 value;
layout(location = 0) out uvec4 fragment;

void main() {
    fragment = value;
}
#endif
