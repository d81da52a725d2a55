vec4 light(vec3 color, vec3 normal, vec3 emissive) {
    float sun = max(dot(normal, normalize(vec3(1.0, 2.0, 2.0))), 0.0);
    return vec4(pow(color * (0.25 + 0.9 * sun) + emissive, vec3(1.0 / 2.2)), 1.0);
}
