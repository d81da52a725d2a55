// What node materials call. This follows Horde's own GLSL, and for WebGPU tools/wgsl.js translates the two together.
// Parameters are `const`, or WGSL would take them by pointer. Several results are the columns of one matrix.

vec4 horde_node_custom(const uint instance) {
    return horde_instance_custom(instance);
}

#ifdef HORDE_VERTEX
uniform highp usampler2DArray horde_list_data;

uint horde_node_entry(const uint index) {
    return HORDE_FETCH(horde_list_data, index).x;
}

mat3 horde_node_pose(const uint instance, const uint vertex) {
    horde_pose pose = horde_pose_vertex(instance, vertex);
    return mat3(pose.position, pose.normal, pose.tint);
}

vec3 horde_node_previous(const uint instance, const uint vertex) {
    return horde_previous_position(instance, vertex);
}

// The style goes to the fragment stage as 16-bit halves, which survive interpolation.
mat4 horde_node_corner(const uint entry, const uint vertex) {
    horde_sprite corner = horde_sprite_vertex(entry, vertex);
    return mat4(vec4(corner.position, corner.shadow_reach), vec4(corner.texel, 0.0),
                vec4(corner.style & 0xFFFFu) + 0.5, vec4(corner.style >> 16) + 0.5);
}

uint horde_node_corner_instance(const uint entry, const uint vertex) {
    uint instance = entry;
    if (vertex < 128u) {
        horde_group_instance(entry, vertex >> 2, instance);
    }
    return instance;
}

vec3 horde_node_previous_corner(const uint instance, const vec3 position) {
    return horde_previous_point(instance, position);
}

#else
// `masked` is the weights of the dyes in the material's mask, and `rest` those of what that leaves.
vec3 horde_node_dye(const vec3 color, const vec4 masked, const vec4 rest, const uint instance) {
    return horde_dye(color, masked + rest * max(1.0 - dot(masked, vec4(1.0)), 0.0), horde_instance_dyes(instance));
}

bool horde_node_covers(const vec3 texel, const uint instance) {
    return horde_sprite_covers(texel, instance);
}

mat3 horde_node_surface(const vec3 texel, const vec4 style_low, const vec4 style_high, const uint instance) {
    horde_sprite_surface surface = horde_sprite_fragment(texel, uvec4(style_low) | uvec4(style_high) << 16, instance);
    return mat3(surface.color, surface.emissive, surface.normal);
}
#endif
