layout(location = 0) in vec2 corner;
uniform vec2 scale, offset;

void main() {
    gl_Position = vec4((corner + offset) * scale + vec2(-1.0, 1.0), 0.0, 1.0);
}
