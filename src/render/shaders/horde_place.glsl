// Follows an instance along its line or arc, as src/tables/motion.h does. This is part of horde_pose.glsl.

// The sine and cosine of half an angle, both perhaps negated, and that sine over the half angle. A phone's own sine is
// too coarse for this.
vec3 horde_halve(float angle) {
    float turns = floor(angle * 0.15915494 + 0.5), rest = clamp(0.5 * angle - turns * 3.14159265, -1.6, 1.6);
    float x = rest * rest;
    float sinc = 1.0 + x * (-1.0 / 6.0 + x * (1.0 / 120.0 + x * (-1.0 / 5040.0 + x * (1.0 / 370800.0))));
    float cosine = 1.0 + x * (-0.5 + x * (1.0 / 24.0 + x * (-1.0 / 720.0 + x * (1.0 / 40320.0 - x * (1.0 / 3695000.0)))));
    return vec3(rest * sinc, cosine, turns == 0.0 ? sinc : 2.0 * rest * sinc / angle);
}

float horde_seconds_since(horde_instance instance, uint timestamp) {
    uint now = HORDE_NOW;
    if (HORDE_IS_ATTACHED(instance)) {
        now = HORDE_LOAD_PARENT(instance.anchor.z).x;
    }
    return float(int(now - timestamp)) * (1.0 / 65536.0);
}

// Turns it by `yaw`, and takes it `seconds` further.
void horde_move(inout horde_instance instance, float yaw, float seconds) {
    vec3 chord = instance.velocity;
    if (HORDE_MAY_HAVE_PLACES) {
        vec3 arc = horde_halve(instance.turn_rate * seconds), turn = horde_halve(yaw + instance.turn_rate * seconds);
        mat2 half_way = mat2(arc.y, -arc.x, arc.x, arc.y);
        chord.xz = half_way * chord.xz;
        instance.velocity.xz = half_way * chord.xz;
        chord.xz *= arc.z;
        instance.rotation = turn.y * instance.rotation + turn.x * instance.rotation.zwxy * vec4(1.0, 1.0, -1.0, -1.0);
        instance.stored.xy = horde_pack_rotation(instance.rotation);
    }
    instance.position += chord * seconds;
}

void horde_read_place(inout horde_instance instance) {
    vec4 place = uintBitsToFloat(HORDE_LOAD_INSTANCE(HORDE_PLACES + instance.index));
    instance.position = place.xyz - HORDE_ORIGIN;
    if (place.w < 1e18) {
        instance.rotation = vec4(0.0, 0.0, 0.0, 1.0);
    } else { // the record's rotation counts too
        place.w = place.w * uintBitsToFloat(0x21800000u) - 8.0;
    }
    float seconds = 0.0;
    if (HORDE_LAYOUT == 2u) {
        vec4 motion = uintBitsToFloat(HORDE_LOAD_INSTANCE(HORDE_VELOCITIES + instance.index));
        uvec4 four = HORDE_LOAD_INSTANCE(HORDE_TIMESTAMPS + (instance.index >> 2));
        uvec2 two = (instance.index & 2u) == 0u ? four.xy : four.zw;
        instance.velocity = motion.xyz;
        instance.turn_rate = motion.w;
        seconds = horde_seconds_since(instance, (instance.index & 1u) == 0u ? two.x : two.y);
    }
    horde_move(instance, place.w, seconds);
}
