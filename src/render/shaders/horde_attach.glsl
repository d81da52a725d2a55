// Places an attached instance, from the copies of its ancestors that src/tables/parents.h lays out.
// Matrices here are three rows, each a column of a mat3x4.

mat3x4 horde_read_rows(uint first) {
    return mat3x4(uintBitsToFloat(HORDE_LOAD_PARENT(first)), uintBitsToFloat(HORDE_LOAD_PARENT(first + 1u)),
                  uintBitsToFloat(HORDE_LOAD_PARENT(first + 2u)));
}

mat3x4 horde_compose(mat3x4 outer, mat3x4 inner) {
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

// `tables` is where an ancestor's source, timeline and socket are, and the stride of its frames. `clip` is laid out as
// one that is fading out.
mat3x4 horde_clip_socket(uvec4 tables, uvec4 clip, bool outgoing, bool previous) {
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
    uvec2 frames;
    float blend = horde_entry_frames(entry, clock, phase, frames);
    mat3x4 first = horde_read_rows(tables.z + frames.x * tables.w);
    return first + (horde_read_rows(tables.z + frames.y * tables.w) - first) * blend;
}

// From the socket's space to that of the ancestor's asset.
mat3x4 horde_ancestor_socket(uint ancestor, bool previous) {
    uvec4 tables = HORDE_LOAD_PARENT(ancestor + 3u), play = HORDE_LOAD_PARENT(ancestor + 4u);
    mat3x4 sum = horde_clip_socket(tables, play.xzyw, false, previous);
    if (play.w != 0u) {
        uvec4 fade = HORDE_LOAD_PARENT(ancestor + 5u), times = HORDE_LOAD_PARENT(tables.x);
        float ticks = float(int(times.y - fade.y)) - (previous ? abs(uintBitsToFloat(times.z)) * 65536.0 : 0.0);
        float weight = clamp(ticks * uintBitsToFloat(fade.z), 0.0, 1.0), share = uintBitsToFloat(fade.w);
        sum *= weight;
        for (uint index = 0u; index < 2u && share > 0.0; index++, share = 1.0 - share) {
            uvec4 clip = HORDE_LOAD_PARENT(ancestor + 6u + index);
            sum += horde_clip_socket(tables, clip, true, previous) * ((1.0 - weight) * share);
        }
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
    uvec4 halves = uvec4(ivec4(round(instance.rotation * 32767.0))) & 0xFFFFu;
    instance.stored.xy = halves.xz | halves.yw << 16;
}

// Takes a record from its root's position to its own place: with `previous`, the one before its ancestors last advanced.
void horde_follow_parents(inout horde_instance instance, bool previous) {
    if (!HORDE_IS_ATTACHED(instance)) {
        return;
    }
    uvec4 anchor = instance.anchor;
    mat3x4 rows = horde_read_rows(anchor.x);
    for (uint ancestor = anchor.x + 3u; ancestor < anchor.x + 3u + anchor.w * 8u; ancestor += 8u) {
        rows = horde_compose(horde_read_rows(ancestor), horde_compose(horde_ancestor_socket(ancestor, previous), rows));
    }
    mat4x3 columns = transpose(rows);
    horde_set_axes(instance, mat3(columns));
    instance.position += columns[3];
    instance.anchor.y = 0u;
    if (previous) {
        instance.position -= instance.velocity * uintBitsToFloat(HORDE_LOAD_PARENT(anchor.z).z);
        instance.velocity = vec3(0.0);
    }
}

horde_instance horde_read_instance(uint index) {
    horde_instance instance = horde_read_record(index);
    horde_follow_parents(instance, false);
    return instance;
}
