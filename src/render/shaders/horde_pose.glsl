#ifndef HORDE_POSE
#define HORDE_POSE
// Turns an instance and an animated vertex into a pose, for every pass and every host.
// Define HORDE_BONES first for an asset that stores bones. Positions are the world's, less the camera's origin.
// Hosts call these, and the rest may change with a release:
//   horde_pose horde_pose_vertex(uint instance, uint vertex)
//   vec3 horde_previous_position(uint instance, uint vertex)
// and those of horde_look.glsl.
#include "horde_look.glsl"

struct horde_pose {
    vec3 position;
    vec3 normal; // not of unit length
    vec3 tint;
};

struct horde_instance {
    uint index;
    vec3 position, velocity, scale, tint;
    vec4 rotation;
    float turn_rate;
    uvec3 stored; // the rotation and the tint, still packed
    uint phase_offset;
    int speed;
    uint source; // its fade if it has one, or else its track: twice its clip, plus 1 for a one-shot
    bool fading, alive;
    uvec4 anchor; // a horde_anchor: zeros, unless it is attached
    vec3 shear;   // of an attached one, before its scale: Y by X, Y by Z, and Z by X
};

#define HORDE_ATTACHMENTS ((horde_shader & 16384) != 0)
#define HORDE_IS_ATTACHED(instance) (HORDE_ATTACHMENTS && (instance).anchor.w != 0u)

const int HORDE_SPEED_ONE = 65536;
const float HORDE_PHASE_RANGE = 4294967296.0;

#include "horde_place.glsl"

// An instance is four texels. Its flags say whether the last two hold anything but defaults.
// An attached one is left at its root's position, which is enough for culling; horde_read_instance places it.
horde_instance horde_read_record(uint index) {
    uvec4 place = HORDE_LOAD_INSTANCE(index * 4u);
    uvec4 play = HORDE_LOAD_INSTANCE(index * 4u + 1u);
    horde_instance instance;
    instance.index = index;
    instance.position = uintBitsToFloat(place.xyz) - HORDE_ORIGIN;
    instance.velocity = vec3(0.0);
    instance.turn_rate = 0.0;
    instance.scale = vec3(uintBitsToFloat(place.w));
    instance.tint = vec3(1.0);
    instance.rotation = horde_unpack_rotation(play.xy);
    instance.stored = uvec3(play.xy, 0x10040100u);
    instance.phase_offset = play.z;
    instance.speed = HORDE_SPEED_ONE;
    instance.source = play.w >> 4;
    instance.fading = (play.w & 4u) != 0u;
    instance.alive = (play.w & 8u) != 0u;
    instance.anchor = uvec4(0u);
    instance.shear = vec3(0.0);
    if (HORDE_ATTACHMENTS && HORDE_ANCHOR_STREAM != 0u) {
        instance.anchor = HORDE_LOAD_INSTANCE(HORDE_ANCHOR_STREAM + index);
    }
    if (HORDE_MAY_HAVE_PLACES && HORDE_LAYOUT != 0u) {
        horde_read_place(instance);
    } else if ((play.w & 1u) != 0u) {
        uvec4 motion = HORDE_LOAD_INSTANCE(index * 4u + 2u);
        instance.velocity = uintBitsToFloat(motion.xyz);
        instance.position += instance.velocity * horde_seconds_since(instance, motion.w);
    }
    if ((play.w & 2u) != 0u) {
        uvec4 style = HORDE_LOAD_INSTANCE(index * 4u + 3u);
        instance.stored.z = style.x;
        instance.tint = horde_unpack_tint(style.x);
        instance.speed = int(style.y);
        instance.scale.yz = uintBitsToFloat(style.zw);
    }
    return instance;
}

vec3 horde_to_world(horde_instance instance, vec3 position) {
    if (HORDE_IS_ATTACHED(instance)) {
        position.yz += vec2(dot(instance.shear.xy, position.xz), instance.shear.z * position.x);
    }
    return instance.position + horde_rotate(instance.rotation, position * instance.scale);
}

// ---- Time. A phase is a place in a clip, from 0 to 2^32, so a loop wraps by itself. ----

uvec4 horde_read_clock(uint track) {
    return HORDE_LOAD_CLOCK(track * 2u);
}

uint horde_clock_ticks(uvec4 clock) {
    return (clock.y & 0xFFFF0000u) | (clock.x >> 16);
}

// Bits 16 to 47 of speed * clock, added to the offset.
uint horde_phase(uint offset, int speed, uvec4 clock) {
    if (speed == HORDE_SPEED_ONE) {
        return offset + clock.x;
    }
    uint low = clock.x & 0xFFFFu;
    return offset + uint(speed) * horde_clock_ticks(clock) + uint(speed >> 16) * low +
           (((uint(speed) & 0xFFFFu) * low) >> 16);
}

// The phase of a clip that is fading out. A one-shot is clamped here, since nothing else stops it at its ends.
uint horde_outgoing_phase(uvec4 outgoing, uvec4 clock) {
    if ((outgoing.y & 1u) == 0u) {
        return horde_phase(outgoing.x, int(outgoing.z), clock);
    }
    uint ticks = horde_clock_ticks(clock) - outgoing.w;
    float rough = float(outgoing.x) + float(int(ticks)) * float(int(outgoing.z));
    return rough < 2048.0 ? 0u : rough > HORDE_PHASE_RANGE - 2048.0 ? 0xFFFFFFFFu : outgoing.x + ticks * outgoing.z;
}

uint horde_step_back(uint phase, uint track, int speed, float last_step) {
    float moved = last_step * float(speed) * (1.0 / 65536.0);
    float before = float(phase) / HORDE_PHASE_RANGE - moved;
    before = (track & 1u) == 0u ? fract(before) : clamp(before, 0.0, 1.0);
    return moved == 0.0 ? phase : uint(before * (HORDE_PHASE_RANGE - 512.0));
}

uint horde_previous_phase(uint phase, uint track, int speed) {
    return horde_step_back(phase, track, speed, uintBitsToFloat(HORDE_LOAD_CLOCK(track * 2u + 1u).x));
}

float horde_fade_weight(uvec4 fade, float seconds_ago) {
    float ticks = float(int(HORDE_AGE - fade.y)) - seconds_ago * 65536.0;
    return clamp(ticks * uintBitsToFloat(fade.z), 0.0, 1.0);
}

// Gives the two frames around a phase, from its leaf of the timeline, and returns the weight of the second.
float horde_entry_frames(uvec4 entry, uvec4 clock, uint phase, out uvec2 frames) {
    bool second = phase >= entry.y;
    uvec2 span = second ? entry.yz : entry.xy;
    frames.x = uint(int(entry.w) >> 3) + (second ? 1u + ((entry.w >> 1) & 1u) : 0u);
    frames.y = second && (entry.w & 4u) != 0u ? clock.w : frames.x + 1u;
    return float(phase - span.x) / float(max(span.y - span.x, 1u));
}

// The same, with the leaf looked up.
float horde_find_frames(uvec4 clock, uint phase, out uvec2 frames) {
    uint bits = clock.y & 0xFFFFu;
    uvec4 entry = HORDE_LOAD_TIMELINE(clock.z + (phase >> (32u - bits)));
    for (uint rest = phase; (entry.w & 1u) != 0u;) {
        rest <<= bits;
        bits = entry.y;
        entry = HORDE_LOAD_TIMELINE(entry.x + (rest >> (32u - bits)));
    }
    return horde_entry_frames(entry, clock, phase, frames);
}

// ---- The two stores: each gives a frame as a horde_sample, and turns a weighted sum of them into a vertex ----

#ifdef HORDE_BONES
#define horde_sample highp mat3x4

// What an animated vertex is in every frame. It is read before the instance, so that the two waits overlap.
struct horde_source {
    uint vertex, first;
    uvec4 rest, influences;
};

horde_source horde_read_source(uint vertex) {
    uint first = vertex * (HORDE_INFLUENCE_GROUPS + 1u);
    return horde_source(vertex, first, HORDE_LOAD_SKIN(first), HORDE_LOAD_SKIN(first + 1u));
}

#define horde_source_vertex(source) (source).vertex

horde_sample horde_read_joint(uint first) {
    return mat3x4(uintBitsToFloat(HORDE_LOAD_FRAME(first)),
                  uintBitsToFloat(HORDE_LOAD_FRAME(first + 1u)),
                  uintBitsToFloat(HORDE_LOAD_FRAME(first + 2u)));
}

horde_sample horde_read_influence(uvec2 starts, float blend, uint influence) {
    uint joint = (influence & 0xFFFFu) * 3u;
    float weight = float(influence >> 16) * (1.0 / 65535.0);
    return horde_read_joint(starts.x + joint) * (weight - weight * blend) +
           horde_read_joint(starts.y + joint) * (weight * blend);
}

// Influences are sorted by weight, so the first that has none is the end.
horde_sample horde_read_between(uvec2 frames, float blend, horde_source source) {
    uvec2 starts = frames * HORDE_FRAME_STRIDE;
    horde_sample sum = horde_read_influence(starts, blend, source.influences.x);
    if (source.influences.y > 0xFFFFu) {
        sum += horde_read_influence(starts, blend, source.influences.y);
    }
    uvec4 rest = uvec4(source.influences.zw, 0u, 0u);
    for (uint index = 2u; rest.x > 0xFFFFu;) {
        sum += horde_read_influence(starts, blend, rest.x);
        rest = uvec4(rest.yzw, 0u);
        if (++index % 4u == 0u && index / 4u < HORDE_INFLUENCE_GROUPS) {
            rest = HORDE_LOAD_SKIN(source.first + 1u + index / 4u);
        }
    }
    return sum;
}

void horde_resolve(horde_sample rows, horde_source source, out vec3 position, out vec3 normal) {
    uvec4 rest = source.rest;
    position = vec4(uintBitsToFloat(rest.xyz), 1.0) * rows;
    mat3 cofactors =
        mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    normal = horde_unpack_normal(vec2(ivec2(rest.w << 16, rest.w) >> 16) * (1.0 / 32767.0)) * cofactors;
    normal *= (dot(rows[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-36));
}
#else
#define horde_sample highp mat2x3
#define horde_source highp uint
#define horde_read_source(vertex) (vertex)
#define horde_source_vertex(source) (source)

horde_sample horde_read_frame(uint frame, uint vertex) {
    uvec2 stored = HORDE_LOAD_FRAME(frame * HORDE_FRAME_STRIDE + vertex).xy;
    return mat2x3(vec3(stored.x & 0xFFFFu, stored.x >> 16, stored.y & 0xFFFFu),
                  horde_unpack_normal(vec2(ivec2(stored.y << 8, stored.y) >> 24) * (1.0 / 127.0)));
}

horde_sample horde_read_between(uvec2 frames, float blend, uint vertex) {
    horde_sample first = horde_read_frame(frames.x, vertex);
    return first + (horde_read_frame(frames.y, vertex) - first) * blend;
}

void horde_resolve(horde_sample sum, uint vertex, out vec3 position, out vec3 normal) {
    position = HORDE_POSITION_MIN + HORDE_POSITION_STEP * sum[0];
    normal = sum[1];
}
#endif

// ---- Poses ----

// The frames that an instance shows, which are the same for all of its vertices. The last two clips fade out.
struct horde_blend {
    uvec2 frames, frames_1, frames_2;
    vec3 blends, weights; // each clip's: of its second frame, and of the clip in the pose
    bool fading;
};

float horde_find_outgoing(uint texel, bool previous, out uvec2 frames) {
    uvec4 outgoing = HORDE_LOAD_FADE(texel);
    uvec4 clock = horde_read_clock(outgoing.y);
    uint phase = horde_outgoing_phase(outgoing, clock);
    return horde_find_frames(clock, previous ? horde_previous_phase(phase, outgoing.y, int(outgoing.z)) : phase, frames);
}

// With `previous`, as they were before the last advance.
horde_blend horde_find_blend(horde_instance instance, bool previous) {
    horde_blend clips = horde_blend(uvec2(0u), uvec2(0u), uvec2(0u), vec3(0.0), vec3(1.0, 0.0, 0.0), instance.fading);
    uvec4 fade = uvec4(instance.source);
    if (instance.fading) {
        fade = HORDE_LOAD_FADE(instance.source * 3u);
        float weight = horde_fade_weight(fade, previous ? abs(HORDE_LAST_STEP) : 0.0), first = uintBitsToFloat(fade.w);
        clips.weights = vec3(weight, (1.0 - weight) * first, (1.0 - weight) * (1.0 - first));
        clips.blends.y = horde_find_outgoing(instance.source * 3u + 1u, previous, clips.frames_1);
        if (first < 1.0) {
            clips.blends.z = horde_find_outgoing(instance.source * 3u + 2u, previous, clips.frames_2);
        }
    }
    uvec4 clock = horde_read_clock(fade.x);
    uint phase = horde_phase(instance.phase_offset, instance.speed, clock);
    clips.blends.x =
        horde_find_frames(clock, previous ? horde_previous_phase(phase, fade.x, instance.speed) : phase, clips.frames);
    return clips;
}

horde_sample horde_blend_clips(horde_blend clips, horde_source vertex) {
    horde_sample sum = horde_read_between(clips.frames, clips.blends.x, vertex);
    if (clips.fading) {
        sum = sum * clips.weights.x + horde_read_between(clips.frames_1, clips.blends.y, vertex) * clips.weights.y;
        if (clips.weights.z > 0.0) {
            sum += horde_read_between(clips.frames_2, clips.blends.z, vertex) * clips.weights.z;
        }
    }
    return sum;
}

#include "horde_mask.glsl"
#include "horde_attach.glsl"

#if (HORDE_POSSIBLE & 8192) != 0
struct horde_clips {
    horde_blend body;
    horde_masking masking;
};

horde_clips horde_find_clips(horde_instance instance, bool previous) {
    uvec4 row = horde_read_mask_row(instance.index);
    uint overlay = (row.x >> 3) - 1u;
    horde_blend body, last;
    // The instance, and then its overlay. With a second copy of the lookup, llvmpipe takes minutes to compile this.
    for (;;) {
        last = horde_find_blend(instance, previous);
        if (row.x < 8u || instance.index != overlay) {
            body = last;
        }
        if (row.x < 8u || instance.index == overlay) {
            break;
        }
        instance = horde_read_record(overlay);
    }
    return horde_clips(body, horde_find_masking(row, body, last));
}

// In the asset's space.
void horde_animate(horde_clips clips, horde_source source, out vec3 position, out vec3 normal) {
    vec2 weights = horde_mask_weights(clips.masking, horde_source_vertex(source));
    position = normal = vec3(0.0);
    if (weights.x < 1.0) {
        horde_resolve(horde_blend_clips(clips.body, source), source, position, normal);
    }
    horde_mask_vertex(clips.masking, weights, source, position, normal);
}
#else
#define horde_clips horde_blend
#define horde_find_clips horde_find_blend
#define horde_animate(clips, source, position, normal) horde_resolve(horde_blend_clips(clips, source), source, position, normal)
#endif

horde_pose horde_place_vertex(horde_instance placed, vec3 position, vec3 normal) {
    if (HORDE_IS_ATTACHED(placed)) {
        normal.z -= placed.shear.y * normal.y;
        normal.x -= dot(placed.shear.xz, normal.yz);
    }
    // Dividing by the scale keeps a normal square to a stretched or mirrored surface.
    vec3 scale = placed.scale;
    if (scale.y != scale.x || scale.z != scale.x || scale.x < 0.0) {
        normal *= scale.yzx * scale.zxy * (sign(scale.x * scale.y * scale.z) / dot(scale, scale));
    }
    return horde_pose(horde_to_world(placed, position), horde_rotate(placed.rotation, normal), placed.tint);
}

horde_pose horde_pose_source(horde_instance placed, horde_clips clips, horde_source source) {
    vec3 position, normal;
    horde_animate(clips, source, position, normal);
    return horde_place_vertex(placed, position, normal);
}

// horde_find_blend and horde_blend_clips in one, for a single vertex. It holds no outgoing frames while it reads the
// first clip's, and with fewer registers a GPU keeps more vertices in flight.
horde_sample horde_sample_instance(horde_instance instance, horde_source source) {
    uvec4 fade = instance.fading ? HORDE_LOAD_FADE(instance.source * 3u) : uvec4(instance.source);
    uvec4 clock = horde_read_clock(fade.x);
    uvec2 frames;
    float blend = horde_find_frames(clock, horde_phase(instance.phase_offset, instance.speed, clock), frames);
    horde_sample sum = horde_read_between(frames, blend, source);
    if (instance.fading) {
        float weight = horde_fade_weight(fade, 0.0), share = uintBitsToFloat(fade.w);
        sum *= weight;
        for (uint clip = 1u; clip <= 2u && share > 0.0; clip++, share = 1.0 - share) {
            blend = horde_find_outgoing(instance.source * 3u + clip, false, frames);
            sum += horde_read_between(frames, blend, source) * ((1.0 - weight) * share);
        }
    }
    return sum;
}

// `instance` comes from the draw list. `vertex` is a drawn vertex's `animated`, or an index from a depth list.
horde_pose horde_pose_vertex(uint instance, uint vertex) {
    horde_source source = horde_read_source(vertex);
    horde_instance placed = horde_read_instance(instance);
#if (HORDE_POSSIBLE & 8192) != 0 && !defined(HORDE_PORTABLE)
    return horde_pose_source(placed, horde_find_clips(placed, false), source);
#else
#ifdef HORDE_PORTABLE // one text serves crowds with and without masks
    if ((horde_shader & 8192) != 0) {
        return horde_pose_source(placed, horde_find_clips(placed, false), source);
    }
#endif
    vec3 position, normal;
    horde_resolve(horde_sample_instance(placed, source), source, position, normal);
    return horde_place_vertex(placed, position, normal);
#endif
}

#include "pose_motion.glsl"

// The instance of one of a group's 32 quads. False for a quad that is not in use: give its corners one position.
bool horde_group_instance(uint entry, uint quad, out uint instance) {
    uint place = min((entry & ~31u) + quad, entry);
    uvec4 four = HORDE_LOAD_GROUP(place >> 2);
    uvec2 two = (place & 2u) == 0u ? four.xy : four.zw;
    instance = (place & 1u) == 0u ? two.x : two.y;
    return quad <= (entry & 31u);
}

// What a sprite shows: the heaviest outgoing clip until the middle of a fade, and the incoming one after.
void horde_sprite_time(horde_instance instance, out uint clip, out uint phase) {
    uint track = instance.source;
    if (instance.fading) {
        uvec4 fade = HORDE_LOAD_FADE(instance.source * 3u);
        if (horde_fade_weight(fade, 0.0) < 0.5) {
            uvec4 outgoing = HORDE_LOAD_FADE(instance.source * 3u + 1u);
            clip = outgoing.y >> 1;
            phase = horde_outgoing_phase(outgoing, horde_read_clock(outgoing.y));
            return;
        }
        track = fade.x;
    }
    clip = track >> 1;
    phase = horde_phase(instance.phase_offset, instance.speed, horde_read_clock(track));
}

// The direction from an instance to the eye, in the asset's space.
vec3 horde_to_eye(horde_instance instance) {
    vec4 eye = HORDE_VIEWPOINT;
    vec3 middle = instance.position;
    middle.y += 0.5 * HORDE_ASSET_SIZE * abs(instance.scale.y);
    vec4 undo = vec4(-instance.rotation.xyz, instance.rotation.w);
    return normalize(horde_rotate(undo, eye.xyz - middle * eye.w) / instance.scale);
}
#endif
