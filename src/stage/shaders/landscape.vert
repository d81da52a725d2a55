// With no attributes: an instance is a strip of the hills or, if `wall` is set, one wall.
uniform mat4 view_projection;
uniform vec3 origin;
uniform vec3 hills; // radians a metre along X and Z, and the height
uniform vec2 skirt; // where the hills start to come down, and where they are gone
uniform vec4 grid;  // the first point's X and Z, the spacing, and the points in a row
uniform vec2 wall;  // half of its side, and its height
out vec3 position, normal;
flat out float is_wall;

float height_at(vec2 point) {
    vec2 fade = 1.0 - smoothstep(skirt.x, skirt.y, abs(point));
    return 0.5 * hills.z * (1.0 + sin(point.x * hills.x) * sin(point.y * hills.y)) * fade.x * fade.y;
}

void main() {
    if (wall.x == 0.0) {
        vec2 point = grid.xy + grid.z * vec2(gl_VertexID >> 1, gl_InstanceID + (gl_VertexID & 1));
        position = vec3(point.x, height_at(point), point.y);
        vec2 step = vec2(0.5, 0.0);
        normal = vec3(height_at(point - step.xy) - height_at(point + step.xy), 1.0,
                      height_at(point - step.yx) - height_at(point + step.yx));
    } else {
        int face = gl_VertexID / 6, columns = int(grid.w);
        vec2 square = vec2((0x16 >> gl_VertexID % 6) & 1, (0x34 >> gl_VertexID % 6) & 1) * 2.0 - 1.0;
        normal = face == 4 ? vec3(0.0, 1.0, 0.0) : vec3(face % 2, 0.0, 1 - face % 2) * (face < 2 ? 1.0 : -1.0);
        vec3 up = face == 4 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
        vec3 corner = normal + cross(up, normal) * square.x + up * square.y;
        vec2 point = grid.xy + grid.z * vec2(gl_InstanceID % columns, gl_InstanceID / columns) + corner.xz * wall.x;
        position = vec3(point.x, height_at(point) + (corner.y > 0.0 ? wall.y : -1.0), point.y);
    }
    is_wall = sign(wall.x);
    position -= origin;
    gl_Position = view_projection * vec4(position, 1.0);
}
