// Masks: a second blend of clips, the overlay, plays above a joint, and that part can be turned to aim.
// This is part of horde_pose.glsl. Matrices are affine, as three rows.

// What is the same for all of an instance's vertices.
struct horde_masking {
    bool masked;
    uint frames, weights; // where the mask's are in the asset's buffer
    float weight;         // of the overlay
    horde_blend overlay;
    mat3x4 joint; // as the clips below pose it
    vec4 aim;
};

// The instance's horde_mask_row. Its first two words are below 8 and 0 if it has neither an overlay nor an aim.
uvec4 horde_read_mask_row(uint instance) {
    bool in_use = (horde_shader & 8192) != 0 && HORDE_MASK_STREAM != 0u;
    return in_use ? HORDE_LOAD_INSTANCE(HORDE_MASK_STREAM + instance) : uvec4(0u);
}

bool horde_is_masked(uvec4 row) {
    return (row.x >> 3 | row.y) != 0u;
}

// Where the mask's frames and weights start, and its radius.
uvec4 horde_read_mask(uvec4 row) {
    return HORDE_LOAD_TIMELINE(HORDE_MASKS + (row.x & 7u));
}

mat3x4 horde_read_mask_frame(uint first) {
    return mat3x4(uintBitsToFloat(HORDE_LOAD_TIMELINE(first)), uintBitsToFloat(HORDE_LOAD_TIMELINE(first + 1u)),
                  uintBitsToFloat(HORDE_LOAD_TIMELINE(first + 2u)));
}

mat3x4 horde_read_mask_joint(uint first, uvec2 frames, float blend) {
    return horde_read_mask_frame(first + frames.x * 3u) * (1.0 - blend) +
           horde_read_mask_frame(first + frames.y * 3u) * blend;
}

uvec2 horde_clip_frames(horde_blend blend, int clip) {
    return clip == 0 ? blend.frames : clip == 1 ? blend.frames_1 : blend.frames_2;
}

int horde_clip_count(horde_blend blend) {
    return blend.weights.z > 0.0 ? 3 : blend.fading ? 2 : 1;
}

vec4 horde_unpack_aim(uvec4 row) {
    vec2 half_angles = vec2(ivec2(row.y << 16, row.y) >> 16) * (1.5707963268 / 32767.0);
    vec2 sines = sin(half_angles), cosines = cos(half_angles);
    return vec4(-cosines.x * sines.y, sines.x * cosines.y, sines.x * sines.y, cosines.x * cosines.y);
}

float horde_overlay_weight(uvec4 row, uint age) {
    float rate = uintBitsToFloat(row.w);
    return row.x < 8u ? 0.0 : clamp(float(int(age - row.z)) * rate + (rate > 0.0 ? 0.0 : 1.0), 0.0, 1.0);
}

horde_masking horde_find_masking(uvec4 row, horde_blend below, horde_blend overlay) {
    horde_masking masking = horde_masking(horde_is_masked(row), 0u, 0u, 0.0, overlay, mat3x4(0.0), vec4(0.0));
    if (masking.masked) {
        uvec4 mask = horde_read_mask(row);
        masking.frames = mask.x;
        masking.weights = mask.y;
        for (int clip = 0; clip < horde_clip_count(below); clip++) {
            masking.joint +=
                horde_read_mask_joint(mask.x, horde_clip_frames(below, clip), below.blends[clip]) * below.weights[clip];
        }
        masking.aim = horde_unpack_aim(row);
        masking.weight = horde_overlay_weight(row, HORDE_AGE);
    }
    return masking;
}

// How much a point follows the overlay, and the aim. Sockets are numbered after the animated vertices.
vec2 horde_mask_weights(horde_masking masking, uint point) {
    if (!masking.masked) {
        return vec2(0.0);
    }
    uvec4 four = HORDE_LOAD_TIMELINE(masking.weights + (point >> 2));
    uvec2 two = (point & 2u) == 0u ? four.xy : four.zw;
    uint stored = (point & 1u) == 0u ? two.x : two.y;
    return vec2(stored & 0xFFFFu, stored >> 16) / 65535.0 * vec2(masking.weight, 1.0);
}

// Takes what hangs on a joint from one of its matrices to another.
mat3x4 horde_carry_between(mat3x4 own, mat3x4 joint) {
    mat3 undo = mat3(cross(own[1].xyz, own[2].xyz), cross(own[2].xyz, own[0].xyz), cross(own[0].xyz, own[1].xyz));
    float volume = dot(own[0].xyz, undo[0]);
    undo *= abs(volume) > 1e-30 ? 1.0 / volume : 0.0;
    vec3 origin = vec3(own[0].w, own[1].w, own[2].w);
    mat3x4 carry;
    for (int row = 0; row < 3; row++) {
        vec3 linear = joint[row].xyz * undo;
        carry[row] = vec4(linear, joint[row].w - dot(linear, origin));
    }
    return carry;
}

// Takes the pose of one of the overlay's clips from its own joint to that of the clips below, times the clip's weight.
mat3x4 horde_mask_carry(horde_masking masking, int clip) {
    mat3x4 own =
        horde_read_mask_joint(masking.frames, horde_clip_frames(masking.overlay, clip), masking.overlay.blends[clip]);
    return horde_carry_between(own, masking.joint) * masking.overlay.weights[clip];
}

// Turns a point (w = 1) or a direction (w = 0) about the joint, by `weight` of the aim.
vec3 horde_mask_aim(horde_masking masking, float weight, vec4 v) {
    vec3 pivot = vec3(masking.joint[0].w, masking.joint[1].w, masking.joint[2].w) * v.w;
    return pivot + horde_rotate(normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), masking.aim, weight)), v.xyz - pivot);
}

// Changes a vertex of the clips below. If weights.x is 1, what it was does not matter.
void horde_mask_vertex(horde_masking masking, vec2 weights, horde_source source, inout vec3 position,
                       inout vec3 normal) {
    if (weights.x > 0.0) {
        position *= 1.0 - weights.x;
        normal *= 1.0 - weights.x;
        for (int clip = 0; clip < horde_clip_count(masking.overlay); clip++) {
            vec3 own_position, own_normal;
            uvec2 frames = horde_clip_frames(masking.overlay, clip);
            horde_sample own = horde_read_between(frames, masking.overlay.blends[clip], source);
            horde_resolve(own, source, own_position, own_normal);
            mat3x4 carry = horde_mask_carry(masking, clip) * weights.x;
            position += vec4(own_position, 1.0) * carry;
            normal += vec4(own_normal, 0.0) * carry;
        }
    }
    if (weights.y > 0.0) {
        position = horde_mask_aim(masking, weights.y, vec4(position, 1.0));
        normal = horde_mask_aim(masking, weights.y, vec4(normal, 0.0));
    }
}
