uniform vec3 origin;
in vec3 position, normal;
flat in vec4 paint;
out vec4 result;

// The brightness of a wall's blocks and joints, which fade out where they are smaller than a pixel.
float masonry() {
    vec2 flat_point = position.xz + pattern_offset;
    vec2 point = abs(normal.y) > 0.5 ? flat_point : vec2(flat_point.x + flat_point.y, position.y + origin.y);
    point *= vec2(1.0, 2.0);
    float sharpness = max(1.0 - 1.5 * length(fwidth(point)), 0.0);
    point.x += 0.5 * floor(point.y);
    vec2 to_joint = (0.5 - abs(fract(point) - 0.5)) * vec2(2.0, 1.0);
    float joint = 1.0 - smoothstep(0.02, 0.1, min(to_joint.x, to_joint.y));
    return 1.0 + sharpness * (0.16 * corner(ivec2(floor(point))) - 0.35 * joint + 0.05);
}

void main() {
    vec3 color = paint.a > 0.0 ? paint.rgb * masonry() : ground_color_at(position);
    result = horde_output(horde_light(horde_surface(position, normalize(normal), color, vec3(0.0), 0.0)));
}
