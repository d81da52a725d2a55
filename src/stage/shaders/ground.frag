uniform float ground_radius;
in vec3 position;
out vec4 result;

void main() {
    vec3 color = ground_color_at(position);
    color = horde_light(horde_surface(position, vec3(0.0, 1.0, 0.0), color, vec3(0.0), 0.0));
    // Fade to the horizon's colour, or the corners of the ground's outer edge would show against the sky.
    result = horde_output(mix(color, HORDE_FOG, smoothstep(0.5, 0.9, length(position.xz) / ground_radius)));
}
