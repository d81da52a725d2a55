// The start of vertex(). A vertex's X is the number of its animated vertex, and its COLOR holds square roots.
uint horde_index = horde_godot_entry(INSTANCE_ID);
{
#if HORDE_WORLD_COORDS
	VERTEX.x = UV2.x; // a copy that Godot has not transformed
#endif
#if HORDE_SPRITES
	uint horde_corner = uint(VERTEX.x);
	vec4 horde_eye = PROJECTION_MATRIX[3][3] == 0.0 ? INV_VIEW_MATRIX[3] : INV_VIEW_MATRIX[2];
	horde_eye = vec4((horde_eye.xyz - MODEL_MATRIX[3].xyz * horde_eye.w) * horde_normal_matrix, horde_eye.w);
	vec3 horde_place;
	uvec4 horde_packed;
	horde_godot_sprite(horde_index, horde_corner, horde_index, VERTEX, horde_place, horde_packed, horde_eye);
	horde_texel = horde_place;
	horde_style = horde_packed;
	NORMAL = vec3(0.0, 1.0, 0.0);
	UV = vec2(uvec2(horde_corner & 1u, (horde_corner >> 1u) & 1u));
	COLOR = vec4(1.0);
#else
	vec3 horde_color;
	horde_godot_pose(horde_index, uint(VERTEX.x), VERTEX, NORMAL, horde_color);
	COLOR = HORDE_VERTEX_COLORS ? vec4(COLOR.rgb * COLOR.rgb, COLOR.a) : vec4(1.0);
	// Each value that reaches a pixel costs time, so the two colours travel as one, unless dyes must come between them.
	horde_tint = HORDE_DYED ? horde_color : horde_color * COLOR.rgb;
#endif
#if HORDE_WORLD_COORDS
	VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	NORMAL = horde_normal_matrix * NORMAL;
#endif
	float horde_time = TIME; // Godot redraws a lamp's shadows, or an idle window, only for a shader that names this
}
horde_owner = horde_index;
#define INSTANCE_ID int(horde_index)
#define INSTANCE_CUSTOM horde_godot_custom(horde_index)
