// Both stages of a draw of sprites, in any pass.
#include "horde_sprite.glsl"

HORDE_LOCATION(0) centroid HORDE_VARYING vec3 horde_texel;
HORDE_LOCATION(4) flat HORDE_VARYING uint horde_owner;
#ifdef HORDE_SURFACES
HORDE_LOCATION(1) HORDE_VARYING vec3 horde_position;
#endif
#ifdef HORDE_MOTION
HORDE_LOCATION(5) HORDE_VARYING vec3 horde_past_position;
#endif
#ifndef HORDE_DEPTH
HORDE_LOCATION(2) flat HORDE_VARYING uvec4 horde_style;
HORDE_LOCATION(3) flat HORDE_VARYING float horde_reach;
#endif

#ifdef HORDE_VERTEX
void main() {
#ifdef HORDE_INDIRECT
    // Each of the draw's instances is 32 sprites. Those past the bin's end collapse to a point.
    uint entry = HORDE_INSTANCE_INDEX * 32u + HORDE_VERTEX_INDEX / 4u, count = horde_list_at(horde_draw_index * 2u + 1u);
    uint instance = horde_list_at(horde_list_at(horde_draw_index * 2u) + min(entry, count - 1u));
    horde_sprite sprite = horde_sprite_vertex(instance, false, entry < count ? HORDE_VERTEX_INDEX : 0u);
#else
    horde_sprite sprite = horde_sprite_vertex(HORDE_ENTRY, HORDE_VERTEX_INDEX);
#endif
    gl_Position = HORDE_VIEW_PROJECTION * vec4(sprite.position, 1.0);
    horde_texel = sprite.texel;
    if (HORDE_IDENTITY || HORDE_VARIED_SPRITES) {
        horde_owner = sprite.instance;
    }
#ifdef HORDE_SURFACES
    horde_position = sprite.position;
#endif
#ifdef HORDE_MOTION
    horde_past_position = horde_previous_point(sprite.instance, sprite.position);
#endif
#ifndef HORDE_DEPTH
    horde_style = sprite.style;
    horde_reach = sprite.shadow_reach;
#endif
}

#else
// The host's shading may take derivatives, which are undefined after a discard. Horde's own takes none.
void main() {
#ifndef HORDE_CUSTOM_SHADE
    if (!horde_sprite_covers(horde_texel, horde_owner)) {
        discard;
    }
#endif
#ifdef HORDE_SURFACES
    horde_this_instance = HORDE_IDENTITY ? horde_owner : 0u;
#endif
#ifdef HORDE_MOTION
    horde_motion = horde_motion_between(horde_past_position, horde_position);
#endif
#ifndef HORDE_DEPTH
    horde_sprite_surface sprite = horde_sprite_fragment(horde_texel, horde_style, horde_owner);
    horde_fragment = horde_shade_at(horde_position, sprite.normal, sprite.color, sprite.emissive, horde_reach);
#endif
#if (HORDE_SHADER & 131072) != 0
    if (horde_discards(horde_position, vec3(0.0, 1.0, 0.0))) {
        discard;
    }
#endif
#ifdef HORDE_CUSTOM_SHADE
    if (!horde_sprite_covers(horde_texel, horde_owner)) {
        discard;
    }
#endif
}
#endif
