// Places an attached instance, from the copies of its ancestors that src/tables/parents.h lays out.
// This is part of horde_pose.glsl. Matrices are affine, as three rows.

mat3x4 horde_read_rows(uint first) {
    return mat3x4(uintBitsToFloat(HORDE_LOAD_PARENT(first)), uintBitsToFloat(HORDE_LOAD_PARENT(first + 1u)),
                  uintBitsToFloat(HORDE_LOAD_PARENT(first + 2u)));
}

mat3x4 horde_compose(mat3x4 outer, mat3x4 inner) {
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

mat3x4 horde_read_rows_between(uint first, uint stride, uvec2 frames, float blend) {
    mat3x4 before = horde_read_rows(first + frames.x * stride);
    return before + (horde_read_rows(first + frames.y * stride) - before) * blend;
}

// As horde_find_frames. `tables` is where an ancestor's source and timeline are, and `clip` is a horde_outgoing.
float horde_find_copied_frames(uvec2 tables, uvec4 clip, bool outgoing, bool previous, out uvec2 frames) {
    uint clock_at = tables.x + 1u + clip.y * 2u;
    uvec4 clock = HORDE_LOAD_PARENT(clock_at);
    uint phase = outgoing ? horde_outgoing_phase(clip, clock) : horde_phase(clip.x, int(clip.z), clock);
    if (previous) {
        phase = horde_step_back(phase, clip.y, int(clip.z), uintBitsToFloat(HORDE_LOAD_PARENT(clock_at + 1u).x));
    }
    uint bits = clock.y & 0xFFFFu;
    uvec4 entry = HORDE_LOAD_PARENT(tables.y + clock.z + (phase >> (32u - bits)));
    for (uint rest = phase; (entry.w & 1u) != 0u;) {
        rest <<= bits;
        bits = entry.y;
        entry = HORDE_LOAD_PARENT(tables.y + entry.x + (rest >> (32u - bits)));
    }
    return horde_entry_frames(entry, clock, phase, frames);
}

// Of the incoming clip and the two outgoing ones, for the horde_copied_play whose first texel is `play`, at `place`.
vec3 horde_copied_weights(uvec4 play, uint place, uint source, bool previous) {
    if ((play.w & 1u) == 0u) {
        return vec3(1.0, 0.0, 0.0);
    }
    uvec4 fade = HORDE_LOAD_PARENT(place + 1u), times = HORDE_LOAD_PARENT(source);
    float ticks = float(int(times.y - fade.y)) - (previous ? abs(uintBitsToFloat(times.z)) * 65536.0 : 0.0);
    float weight = clamp(ticks * uintBitsToFloat(fade.z), 0.0, 1.0), first = uintBitsToFloat(fade.w);
    return vec3(weight, (1.0 - weight) * first, (1.0 - weight) * (1.0 - first));
}

// Turns a matrix about the joint, by `weight` of the aim.
mat3x4 horde_aim_rows(mat3x4 rows, mat3x4 joint, vec4 aim, float weight) {
    vec4 turn = normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), aim, weight));
    mat4x3 columns = transpose(rows);
    vec3 pivot = transpose(joint)[3];
    return transpose(mat4x3(horde_rotate(turn, columns[0]), horde_rotate(turn, columns[1]),
                            horde_rotate(turn, columns[2]), pivot + horde_rotate(turn, columns[3] - pivot)));
}

// From the socket's space to that of the ancestor's asset. Moves `ancestor` on to the next.
mat3x4 horde_ancestor_socket(inout uint ancestor, bool previous) {
    uint place = ancestor + 4u;
    uvec4 tables = HORDE_LOAD_PARENT(ancestor + 3u), play = HORDE_LOAD_PARENT(place), row = uvec4(0u), mask = row;
    ancestor += 8u;
    if ((horde_shader & 8192) != 0 && play.w > 0xFFFFu) {
        row = HORDE_LOAD_PARENT(ancestor);
        mask = HORDE_LOAD_PARENT(ancestor + 1u);
        ancestor += 6u;
    }
    bool masked = horde_is_masked(row) && mask.y != 0u, above = false;
    mat3x4 sum = mat3x4(0.0), joint = sum, carried = sum;
    vec3 weights;
    // The body's clips and then the overlay's, in one loop, so that a compiler has one copy of the lookup.
    for (uint clip = 0u;;) {
        uvec4 playing = play.xzyw;
        if (clip == 0u) {
            weights = horde_copied_weights(play, place, tables.x, previous);
        } else {
            playing = HORDE_LOAD_PARENT(place + 1u + clip);
        }
        uvec2 frames;
        float blend = horde_find_copied_frames(tables.xy, playing, clip > 0u, previous, frames);
        mat3x4 socket = horde_read_rows_between(tables.z, tables.w, frames, blend), own = mat3x4(0.0);
        if (masked) {
            own = horde_read_rows_between(mask.x, 3u, frames, blend);
        }
        if (masked && above) {
            carried += horde_compose(horde_carry_between(own, joint), socket) * weights.x;
        } else {
            sum += socket * weights.x;
            joint += own * weights.x;
        }
        weights = vec3(weights.yz, 0.0);
        clip++;
        if (!(weights.x > 0.0)) {
            if (!masked || above || row.x < 8u) {
                break;
            }
            above = true;
            clip = 0u;
            place += 6u;
            play = HORDE_LOAD_PARENT(place);
        }
    }
    if (masked) {
        vec2 follows = vec2(mask.y & 0xFFFFu, mask.y >> 16) / 65535.0;
        sum += (carried - sum) * (follows.x * horde_overlay_weight(row, HORDE_LOAD_PARENT(tables.x).y));
        sum = horde_aim_rows(sum, joint, horde_unpack_aim(row), follows.y);
    }
    return sum;
}

vec3 horde_direction_or(vec3 vector, vec3 otherwise) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : otherwise;
}

vec3 horde_square_to(vec3 vector) {
    vec3 other = abs(vector.z) <= abs(vector.x) ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
    return horde_direction_or(cross(vector, other), vec3(0.0, 1.0, 0.0));
}

// Of the four multiples of the quaternion that the axes give, the longest is the most exact.
vec4 horde_axes_rotation(vec3 x, vec3 y, vec3 z) {
    vec4 squares = 1.0 + vec4(x.x - y.y - z.z, y.y - x.x - z.z, z.z - x.x - y.y, x.x + y.y + z.z);
    vec3 sums = vec3(y.z + z.y, z.x + x.z, x.y + y.x), differences = vec3(y.z - z.y, z.x - x.z, x.y - y.x);
    vec4 x_or_y = squares.x > squares.y ? vec4(squares.x, sums.zy, differences.x)
                                        : vec4(sums.z, squares.y, sums.x, differences.y);
    vec4 z_or_w = squares.z > squares.w ? vec4(sums.yx, squares.z, differences.z) : vec4(differences, squares.w);
    return normalize(max(squares.x, squares.y) > max(squares.z, squares.w) ? x_or_y : z_or_w);
}

// Factors a matrix into a shear, a scale and a rotation (QR), so that all that draws an instance works as for any other.
void horde_set_axes(inout horde_instance instance, mat3 columns) {
    vec3 x = horde_direction_or(cross(columns[1], columns[2]), vec3(0.0)), y;
    if (x != vec3(0.0)) {
        y = normalize(columns[1]);
    } else { // a column of zeros is replaced by what the other two imply
        y = horde_square_to(columns[0] != vec3(0.0) ? columns[0] : columns[2]);
        y = horde_direction_or(columns[1], horde_direction_or(cross(columns[2], columns[0]), y));
        x = horde_direction_or(cross(y, cross(columns[0], y)), horde_square_to(y));
        x = horde_direction_or(cross(y, columns[2]), x);
    }
    vec3 z = cross(x, y), along_y = y * columns, along_z = z * columns;
    instance.scale = vec3(dot(x, columns[0]), along_y.y, along_z.z);
    instance.shear.xy = along_y.y > 1e-18 ? along_y.xz / along_y.y : vec2(0.0);
    instance.shear.z = along_z.z > 1e-18 ? along_z.x / along_z.z : 0.0;
    instance.rotation = horde_axes_rotation(x, y, z);
    instance.stored.xy = horde_pack_rotation(instance.rotation);
}

// Takes a record from its root's position to its own place: with `previous`, in their poses before they last advanced.
void horde_follow_parents(inout horde_instance instance, bool previous) {
#if (HORDE_POSSIBLE & 16384) != 0
    if (!HORDE_IS_ATTACHED(instance)) {
        return;
    }
    uvec4 anchor = instance.anchor;
    mat3x4 rows = horde_read_rows(anchor.x);
    for (uint ancestor = anchor.x + 3u; ancestor < anchor.x + anchor.w;) {
        mat3x4 own = horde_read_rows(ancestor);
        rows = horde_compose(own, horde_compose(horde_ancestor_socket(ancestor, previous), rows));
    }
    mat4x3 columns = transpose(rows);
    for (int column = 0; HORDE_MAY_HAVE_PLACES && column < 4; column++) {
        columns[column] = horde_rotate(instance.rotation, columns[column]); // by the root's yaw
    }
    horde_set_axes(instance, mat3(columns));
    instance.position += columns[3];
    instance.anchor.y = 0u;
#endif
}

horde_instance horde_read_instance(uint index) {
    horde_instance instance = horde_read_record(index);
    horde_follow_parents(instance, false);
    return instance;
}
