// All that Horde's GLSL needs of a host that is not OpenGL. A table's binding is its horde_table_kind.
#define HORDE_CUSTOM_BINDINGS
layout(binding = 0) readonly buffer Instances { uvec4 horde_instances[]; };
layout(binding = 1) readonly buffer Fades { uvec4 horde_fades[]; };
layout(binding = 2) readonly buffer Clocks { uvec4 horde_clocks[]; };
layout(binding = 3) readonly buffer Groups { uvec4 horde_groups[]; };
layout(binding = 4) readonly buffer Timeline { uvec4 horde_timeline[]; };
#ifdef HORDE_BONES
layout(binding = 5) readonly buffer Frames { uvec4 horde_frames[]; };
#else
layout(binding = 5) readonly buffer Frames { uvec2 horde_frames[]; };
#endif
layout(binding = 6) readonly buffer Skin { uvec4 horde_skin[]; };
layout(binding = 7) readonly buffer SpriteTiles { uvec4 horde_sprite_tiles[]; };
layout(binding = 8) readonly buffer SpriteTexels { uint horde_sprite_texels[]; };
layout(binding = 9) uniform Camera {
    uvec4 horde_constants[8];
    mat4 view, projection;
};

uvec4 widen(uint texel) { return uvec4(texel, 0, 0, 0); }
uvec4 widen(uvec2 texel) { return uvec4(texel, 0, 0); }
uvec4 widen(uvec4 texel) { return texel; }
uint unwrap(ivec3 place) { return uint((place.z * 2048 + place.y) * 2048 + place.x); }
#define HORDE_FETCH(table, index) widen(table[index])
#define HORDE_FETCH_AT(table, place) HORDE_FETCH(table, unwrap(place))
