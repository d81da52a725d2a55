// Where things were in the last frame. A renderer that keeps history has a second copy of the crowd's buffer, one frame
// old, and the same functions read that. For a newcomer, or a host that binds the nine tables itself, they step back by
// the last advance instead, which knows nothing of what the game set in between.

// The instance as it was. Leaves horde_in_past set if it found it there.
horde_instance horde_read_past(uint instance) {
    if (HORDE_HAS_HISTORY && instance < HORDE_RENDERER_ROW(32).z) {
        uint generation = HORDE_LOAD_INSTANCE(instance * 4u + 3u).x >> 30;
        horde_in_past = true;
        horde_in_past = (HORDE_LOAD_INSTANCE(instance * 4u + 1u).w & 8u) != 0u &&
                        HORDE_LOAD_INSTANCE(instance * 4u + 3u).x >> 30 == generation;
    }
    horde_instance placed = horde_read_record(instance);
    if (!horde_in_past) {
        float last_step = HORDE_LAST_STEP;
        if (HORDE_IS_ATTACHED(placed)) {
            last_step = uintBitsToFloat(HORDE_LOAD_PARENT(placed.anchor.z).z);
        }
        horde_move(placed, 0.0, -last_step);
    }
    horde_follow_parents(placed, !horde_in_past);
    return placed;
}

vec3 horde_previous_position(uint instance, uint vertex) {
    horde_source source = horde_read_source(vertex);
    horde_instance placed = horde_read_past(instance);
    vec3 position = horde_pose_source(placed, horde_find_clips(placed, !horde_in_past), source).position;
    horde_in_past = false;
    return position;
}

// The same for a point that moves with the instance as a whole, such as a sprite's corner.
vec3 horde_previous_point(uint instance, vec3 position) {
    horde_instance now = horde_read_instance(instance), past = horde_read_past(instance);
    horde_in_past = false;
    vec3 scaled = horde_rotate(vec4(-now.rotation.xyz, now.rotation.w), position - now.position);
    return past.position + horde_rotate(past.rotation, scaled * past.scale / now.scale);
}
