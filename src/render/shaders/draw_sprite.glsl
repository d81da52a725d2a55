// Both stages of a draw of sprites, in any pass.
#include "horde_sprite.glsl"

HORDE_LOCATION(0) centroid HORDE_VARYING vec3 horde_texel;
#ifndef HORDE_DEPTH
HORDE_LOCATION(1) HORDE_VARYING vec3 horde_position;
HORDE_LOCATION(2) flat HORDE_VARYING uvec4 horde_style;
HORDE_LOCATION(3) flat HORDE_VARYING float horde_reach;
#endif

#ifdef HORDE_VERTEX
void main() {
    horde_sprite sprite = horde_sprite_vertex(horde_entry, HORDE_VERTEX_INDEX);
    gl_Position = HORDE_VIEW_PROJECTION * vec4(sprite.position, 1.0);
    horde_texel = sprite.texel;
#ifndef HORDE_DEPTH
    horde_position = sprite.position;
    horde_style = sprite.style;
    horde_reach = sprite.shadow_reach;
#endif
}

#else
// The host's shading may take derivatives, which are undefined after a discard. Horde's own takes none.
void main() {
#ifndef HORDE_CUSTOM_SHADE
    if (!horde_sprite_covers(horde_texel)) {
        discard;
    }
#endif
#ifndef HORDE_DEPTH
    horde_sprite_surface sprite = horde_sprite_fragment(horde_texel, horde_style);
    horde_fragment = horde_shade_at(horde_position, sprite.normal, sprite.color, sprite.emissive, horde_reach);
#endif
#ifdef HORDE_CUSTOM_SHADE
    if (!horde_sprite_covers(horde_texel)) {
        discard;
    }
#endif
}
#endif
