uniform vec3 up_in_view;
uniform vec2 view_slopes;
uniform vec3 horizon_color;
in vec2 screen;
out vec4 result;

void main() {
    float height = max(dot(up_in_view, normalize(vec3(screen * view_slopes, -1.0))), 0.0);
    result = horde_output(horizon_color * mix(vec3(0.3, 0.45, 0.75), vec3(1.0), exp(-4.0 * height)));
}
