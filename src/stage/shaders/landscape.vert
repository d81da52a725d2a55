// An instance is a strip of the hills or, if `walls` is set, one wall.
layout(location = 0) in vec3 wall_min;
layout(location = 1) in vec3 wall_max;
layout(location = 2) in vec3 wall_color;
uniform mat4 view_projection;
uniform vec3 origin;
uniform bool walls;
uniform sampler2D heights;
uniform ivec2 first_sample;
uniform vec4 grid;  // X and Z of sample 0, and their spacings
uniform vec2 skirt; // its width, and the height that it comes down to
out vec3 position, normal;
flat out vec4 paint; // a wall's colour and 1, or 0

const float SKIRT_SQUARES = 10.0;

// Samples that are outside the texture make the skirt.
vec3 hill_point(ivec2 index) {
    ivec2 inside = clamp(index, ivec2(0), textureSize(heights, 0) - 1);
    vec2 beyond = vec2(index - inside) / SKIRT_SQUARES, fade = 1.0 - smoothstep(0.0, 1.0, abs(beyond));
    vec2 point = grid.xy + grid.zw * vec2(inside) + skirt.x * beyond;
    return vec3(point.x, mix(skirt.y, texelFetch(heights, inside, 0).r, fade.x * fade.y), point.y);
}

void main() {
    if (walls) {
        int face = gl_VertexID / 6;
        vec2 square = vec2((0x16 >> gl_VertexID % 6) & 1, (0x34 >> gl_VertexID % 6) & 1) * 2.0 - 1.0;
        vec3 axis = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2))), up = axis.zxy;
        normal = face < 3 ? axis : -axis;
        position = mix(wall_min, wall_max, greaterThan(normal + cross(up, normal) * square.x + up * square.y, vec3(0.0)));
        paint = vec4(wall_color, 1.0);
    } else {
        ivec2 index = first_sample + ivec2(gl_VertexID >> 1, gl_InstanceID + (gl_VertexID & 1)), next = ivec2(1, 0);
        position = hill_point(index);
        normal = normalize(cross(hill_point(index + next.yx) - hill_point(index - next.yx),
                                 hill_point(index + next.xy) - hill_point(index - next.xy)));
        paint = vec4(0.0);
    }
    position -= origin;
    gl_Position = view_projection * vec4(position, 1.0);
}
