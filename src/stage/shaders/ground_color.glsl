uniform vec3 ground_color;
uniform vec2 pattern_offset;

// A hash, from -1 to 1. It repeats every 64 cells, so at every scale used here it repeats within 1024 units.
float corner(ivec2 cell) {
    uint bits = uint((cell.x & 63) + (cell.y & 63) * 64 + 1) * 2654435761u;
    bits = (bits ^ (bits >> 15)) * 2246822519u;
    return float(bits >> 16) / 32768.0 - 1.0;
}

// Value noise, which fades out where its cells are smaller than a pixel.
float noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    float low = mix(corner(cell), corner(cell + ivec2(1, 0)), blend.x);
    float high = mix(corner(cell + ivec2(0, 1)), corner(cell + ivec2(1, 1)), blend.x);
    return mix(low, high, blend.y) * max(1.0 - length(fwidth(point)), 0.0);
}

// `position` is less the camera's origin.
vec3 ground_color_at(vec3 position) {
    vec2 point = position.xz + pattern_offset;
    vec3 patches = vec3(0.16, 0.08, 0.1) * noise(point * 0.25) + 0.08 * noise(point * 3.0);
    return ground_color * (1.0 + patches);
}
