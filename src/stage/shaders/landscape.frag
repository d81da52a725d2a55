in vec3 position, normal;
flat in float is_wall;
out vec4 result;

void main() {
    vec3 stone = vec3(0.3, 0.29, 0.27) * (1.0 + 0.1 * noise(position.xz + pattern_offset + 2.0 * position.y));
    vec3 color = mix(ground_color_at(position), stone, is_wall);
    result = horde_output(horde_light(horde_surface(position, normalize(normal), color, vec3(0.0), 0.0)));
}
