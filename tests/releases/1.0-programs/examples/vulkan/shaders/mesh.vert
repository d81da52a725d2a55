#version 450
#extension GL_GOOGLE_include_directive : require
#include "bindings.glsl"
#include "horde_pose.glsl"

layout(location = 0) in uint entry;
layout(location = 1) in uint animated;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec4 color;

void main() {
    horde_pose pose = horde_pose_vertex(entry, animated);
    gl_Position = projection * view * vec4(pose.position, 1.0);
    normal = pose.normal;
    uv = vertex_uv;
    color = vertex_color * vec4(pose.tint, 1.0);
}
