// Writes changed texels into a texture, a point each: one draw in place of thousands of small uploads.
#ifdef HORDE_VERTEX
uniform vec2 rows; // the one in the middle of this layer, and the height of one in clip space
layout(location = 0) in uint index;
layout(location = 1) in uvec4 texel;
flat out uvec4 value;

void main() {
    value = texel;
    vec2 place = vec2(index % 2048u, index / 2048u) + 0.5;
    gl_Position = vec4(place.x / 1024.0 - 1.0, (place.y - rows.x) * rows.y, 0.5, 1.0);
    gl_PointSize = 1.0;
}
#else
flat in uvec4 value;
layout(location = 0) out uvec4 fragment;

void main() {
    fragment = value;
}
#endif
