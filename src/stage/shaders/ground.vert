// Rings round the camera's origin, each twice as wide as the last: one vast triangle would interpolate badly up close.
uniform mat4 view_projection;
uniform float ground_height, ground_radius;
out vec3 position;

void main() {
    int ring = gl_InstanceID + (gl_VertexID & 1);
    float radius = ring == 0 ? 0.0 : ground_radius * exp2(float(ring - 10));
    float angle = float((gl_VertexID >> 1) & 7) * 0.785398163;
    position = vec3(radius * sin(angle), ground_height, radius * cos(angle));
    gl_Position = view_projection * vec4(position, 1.0);
}
