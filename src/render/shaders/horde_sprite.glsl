#ifndef HORDE_SPRITE
#define HORDE_SPRITE
// Sprites. Hosts call horde_sprite_vertex (define HORDE_VERTEX, and put horde_pose.glsl first), and then
// horde_sprite_covers and horde_sprite_fragment (define HORDE_FRAGMENT). The rest may change with a release.
//
// The tile table starts with a record for each clip:
//   x  its first tile's record     y  intervals between frames / 2^32, as floating point     z  views in a frame
// and then has one for each frame and view:
//   x  column (11 bits), row (11) and layer of its lower left texel
//   y  width (11 bits), height (11), and signed roll for a step of azimuth, in 511ths of a turn
//   z, w  signed 16-bit X, Y and Z of its middle, and the pose's lowest Y, in position steps
// horde_constants[6] and [7].xy are the rings of views, from below: directions | first view << 16.
// horde_constants[7].zw are floats: the size of a texel, and the position step.
//
// A texel is 0 where the sprite is empty. Otherwise, from the lowest bit, it is one of:
//   a plain texel   red, green and blue as square roots (6 bits each), an octahedral normal (6 and 6), and 1, 2 or 3
//                   where none, half or all of the colour glows
//   a surface       an entry of the palette (15), an octahedral normal (5 and 5), and zeros
//   a link          the index of its first layer (28), whether the body lies behind its layers (1), a 1, and zeros
// An asset with pieces, dyes or variants has the last two, and any other the first. A layer is a surface with a piece
// (6) and whether another layer follows (1) in place of the zeros. The body's surface comes after the last of them.
// The palette starts the table: the entries of one variant after another, with their number in place of the first. An
// entry is a plain texel with the weights of the four dyes (3 bits each) in place of the normal.
// src/sprites/format.h has the version of these layouts.
#include "horde_look.glsl"

// Whether texels may be other than plain. They say so themselves, so a host's own shader needs no constants for it.
#ifdef HORDE_SHADER
#define HORDE_VARIED_SPRITES ((horde_shader & 1048576) != 0)
#else
#define HORDE_VARIED_SPRITES true
#endif

#ifdef HORDE_VERTEX
// `to_eye` is a unit vector, and `corner` is 0 or 1 on each axis. Vectors are in the asset's space.
void horde_sprite_corner(uint clip, uint phase, vec3 to_eye, vec2 corner, out vec3 position, out vec3 texel) {
    // Picks the ring of views by elevation. The borders are at -12, 15.5, 35, 56 and 78.5 degrees.
    uint ring = to_eye.y > -0.208 ? horde_constants[6].y : horde_constants[6].x;
    ring = to_eye.y > 0.267 ? horde_constants[6].z : ring;
    ring = to_eye.y > 0.574 ? horde_constants[6].w : ring;
    ring = to_eye.y > 0.829 ? horde_constants[7].x : ring;
    ring = to_eye.y > 0.980 ? horde_constants[7].y : ring;

    // The azimuth in turns, to within a quarter of a degree. The small offset gives the poles one too.
    vec2 heading = vec2(to_eye.x, to_eye.z + 1e-9);
    vec2 lengths = abs(heading);
    float slope = (lengths.x - lengths.y) / (lengths.x + lengths.y);
    float turns = 0.125 + slope * (0.16845 - 0.04345 * abs(slope));
    turns = heading.y < 0.0 ? 0.5 - turns : turns;
    turns = heading.x < 0.0 ? 1.0 - turns : turns;
    uint directions = ring & 0xFFFFu;
    float steps = turns * float(directions) + 0.5;
    uint direction = uint(steps);
    uint view = (ring >> 16) + (direction < directions ? direction : 0u);

    uvec4 frames = HORDE_LOAD_TILE(clip);
    uint frame = uint(float(phase) * uintBitsToFloat(frames.y) + 0.5);
    uvec4 tile = HORDE_LOAD_TILE(frames.x + frame * frames.z + view);

    // A little inside the tile, so that rounding never reaches its neighbour.
    vec2 size = vec2(tile.y & 2047u, (tile.y >> 11) & 2047u);
    texel = vec3(tile.x & 2047u, (tile.x >> 11) & 2047u, tile.x >> 22) + vec3(corner * (size - 0.02), 0.0) + 0.01;

    vec2 scales = uintBitsToFloat(horde_constants[7].zw);
    vec2 offset = (corner - 0.5) * size * scales.x;
    float roll = (fract(steps) - 0.5) * float(int(tile.y) >> 22) * (6.2831853 / 511.0);
    offset = offset * cos(roll) + vec2(offset.y, -offset.x) * sin(roll);

    vec4 place = vec4(ivec4(tile.z << 16, tile.z, tile.w << 16, tile.w) >> 16) * scales.y;
    float square = dot(heading, heading);
    offset *= inversesqrt(square);
    position.xz = place.xz + vec2(heading.y, -heading.x) * offset.x - heading * (to_eye.y * offset.y);
    position.y = place.y + square * offset.y;

    // A corner that is below the ground slides towards the eye, which does not move it on the screen.
    float sunk = to_eye.y < 0.0 ? 0.0 : max(place.w - position.y, 0.0);
    position.xz += heading * (sunk / max(to_eye.y, 0.04));
    position.y += sunk;
}

#ifdef HORDE_POSE
struct horde_sprite {
    vec3 position;
    vec3 texel;  // to interpolate; at the centroid, if there is multisampling
    uvec4 style; // to pass on flat; packed, because a GPU keeps fewer sprites in flight the more each passes on
    float shadow_reach;
    uint instance;
};

// Quad q has the vertices 4q to 4q + 3, drawn as the triangles 0 1 2 and 2 1 3, with no face culling.
horde_sprite horde_sprite_vertex(uint entry, bool grouped, uint vertex) {
    uint instance = entry;
    bool used = !grouped || horde_group_instance(entry, vertex >> 2, instance);
    horde_instance placed = horde_read_instance(instance);
    uint clip, phase;
    horde_sprite_time(placed, clip, phase);
    horde_sprite sprite;
    sprite.instance = instance;
    vec2 corner = used ? vec2(vertex & 1u, (vertex >> 1) & 1u) : vec2(0.0);
    horde_sprite_corner(clip, phase, horde_to_eye(placed), corner, sprite.position, sprite.texel);
    sprite.position = horde_to_world(placed, sprite.position);
    uvec3 unstretch = uvec3(normalize(1.0 / placed.scale) * 511.0 + 512.5);
    sprite.style = uvec4(placed.stored, unstretch.x | unstretch.y << 10 | unstretch.z << 20);
    sprite.shadow_reach = 0.25 * HORDE_ASSET_SIZE * abs(placed.scale.y);
    return sprite;
}

// The same for the indices of a horde_draw, which number a group's vertices from 0 and a single sprite's from 128.
horde_sprite horde_sprite_vertex(uint entry, uint vertex) {
    return horde_sprite_vertex(entry, vertex < 128u, vertex);
}
#endif
#endif

#ifdef HORDE_FRAGMENT
// The surface that shows at a link, or 0.
uint horde_sprite_follow(uint link, horde_look look) {
    uint index = link & 0xFFFFFFFu;
    for (int depth = 0; depth < 64; depth++) {
        uint layer = HORDE_FETCH(horde_sprite_texels, index).x;
        if (horde_wears(look, layer >> 25 & 63u)) {
            return layer;
        }
        index++;
        if (layer < 0x80000000u) {
            break;
        }
    }
    return link >> 28 == 3u ? HORDE_FETCH(horde_sprite_texels, index).x : 0u;
}

// `folded` is octahedral, with `one` for 1.
vec3 horde_sprite_normal(ivec2 folded, float one) {
    vec3 normal = vec3(folded, one - float(abs(folded.x) + abs(folded.y)));
    normal.xy += sign(normal.xy) * min(normal.z, 0.0);
    return normalize(normal);
}

bool horde_sprite_texel(vec3 texel, horde_look look, uvec4 dyes, out vec3 linear_color, out vec3 normal, out float glow) {
    uint bits = HORDE_FETCH_AT(horde_sprite_texels, ivec3(texel)).x;
    bool varied = HORDE_VARIED_SPRITES && bits >> 30 == 0u;
    if (varied && bits >> 29 == 1u) {
        bits = horde_sprite_follow(bits, look);
    }
    bool covered = bits != 0u;
    normal = varied ? horde_sprite_normal(ivec2(bits << 12, bits << 7) >> 27, 15.0)
                    : horde_sprite_normal(ivec2(bits << 8, bits << 2) >> 26, 31.0);
    if (varied && covered) {
        uint first = look.variant == 0u ? 0u : look.variant * HORDE_FETCH(horde_sprite_texels, 0u).x;
        bits = HORDE_FETCH(horde_sprite_texels, (first + (bits & 32767u))).x;
    }
    vec3 root = vec3(uvec3(bits, bits >> 6, bits >> 12) & 63u) / 63.0;
    linear_color = root * root;
    if (varied) {
        linear_color = horde_dye(linear_color, vec4(uvec4(bits >> 18, bits >> 21, bits >> 24, bits >> 27) & 7u) / 7.0, dyes);
    }
    glow = float(bits >> 30) * 0.5 - 0.5;
    return covered;
}

// False where the sprite is empty. `glow` is the fraction of the colour that takes no lighting: emissive, or unlit.
// Here and below, a function that is given no instance shows the default look: no pieces, variant or dyes.
bool horde_sprite_texel(vec3 texel, out vec3 linear_color, out vec3 normal, out float glow) {
    return horde_sprite_texel(texel, horde_look(uvec2(0u), 0u, 1u), uvec4(0u), linear_color, normal, glow);
}

bool horde_sprite_texel(vec3 texel, uint instance, out vec3 linear_color, out vec3 normal, out float glow) {
    return horde_sprite_texel(texel, horde_instance_look(instance), horde_instance_dyes(instance), linear_color, normal, glow);
}

// Whether a texel has only pieces, so that what is worn decides if it is covered.
bool horde_sprite_is_optional(uint bits) {
    return HORDE_VARIED_SPRITES && bits >> 28 == 2u;
}

bool horde_sprite_covers(vec3 texel) {
    uint bits = HORDE_FETCH_AT(horde_sprite_texels, ivec3(texel)).x;
    return bits != 0u && !horde_sprite_is_optional(bits);
}

bool horde_sprite_covers(vec3 texel, horde_look look) {
    uint bits = HORDE_FETCH_AT(horde_sprite_texels, ivec3(texel)).x;
    if (horde_sprite_is_optional(bits)) {
        bits = horde_sprite_follow(bits, look);
    }
    return bits != 0u;
}

// Few texels need the instance's look, so this reads it only for those.
bool horde_sprite_covers(vec3 texel, uint instance) {
    uint bits = HORDE_FETCH_AT(horde_sprite_texels, ivec3(texel)).x;
    if (horde_sprite_is_optional(bits)) {
        bits = horde_sprite_follow(bits, horde_instance_look(instance));
    }
    return bits != 0u;
}

struct horde_sprite_surface {
    vec3 color, emissive; // linear, and tinted
    vec3 normal;          // in the world, of unit length
};

horde_sprite_surface horde_sprite_fragment(vec3 texel, uvec4 style, horde_look look, uvec4 dyes) {
    vec3 color, normal;
    float glow;
    horde_sprite_texel(texel, look, dyes, color, normal, glow);
    color *= horde_unpack_tint(style.z);
    normal = horde_rotate(horde_unpack_rotation(style.xy), normal * (horde_unpack_10_bits(style.w) - 512.0));
    return horde_sprite_surface(color - color * glow, color * glow, normalize(normal));
}

horde_sprite_surface horde_sprite_fragment(vec3 texel, uvec4 style) {
    return horde_sprite_fragment(texel, style, horde_look(uvec2(0u), 0u, 1u), uvec4(0u));
}

horde_sprite_surface horde_sprite_fragment(vec3 texel, uvec4 style, uint instance) {
    return horde_sprite_fragment(texel, style, horde_instance_look(instance), horde_instance_dyes(instance));
}
#endif
#endif
