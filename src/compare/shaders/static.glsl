// Follows horde_pose.glsl, and replaces its pose with the asset's first frame.
horde_pose static_pose(uint instance, uint vertex) {
    horde_source source = horde_read_source(vertex);
    vec3 position, normal;
    horde_resolve(horde_read_between(uvec2(0u), 0.0, source), source, position, normal);
    return horde_place_vertex(horde_read_instance(instance), position, normal);
}
#define horde_pose_vertex static_pose
