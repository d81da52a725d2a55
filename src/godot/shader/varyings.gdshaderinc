// What the start of vertex() hands to the start of fragment().
varying flat uint horde_owner;
uniform mat3 horde_normal_matrix; // the inverse of the node's basis, transposed
#if HORDE_SPRITES
varying vec3 horde_texel;
varying flat uvec4 horde_style;
#else
varying vec3 horde_tint;
#endif
