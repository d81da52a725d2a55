// The start of fragment().
{
	vec3 horde_albedo, horde_emission, horde_normal = NORMAL;
#if HORDE_SPRITES
	bool horde_covered = horde_godot_sprite_surface(horde_texel, horde_style, horde_owner, horde_albedo, horde_emission, horde_normal);
	// With multisampling, a pixel's centre can lie outside the quad, and so in another tile.
	if (!horde_covered || UV != clamp(UV, 0.0, 1.0)) {
		discard;
	}
	NORMAL = normalize(mat3(VIEW_MATRIX) * (horde_normal_matrix * horde_normal));
#else
	bool horde_hole;
	vec4 horde_color = HORDE_VERTEX_COLORS ? vec4(HORDE_DYED ? COLOR.rgb : vec3(1.0), COLOR.a) : vec4(1.0);
	horde_albedo = horde_godot_surface(horde_owner, UV, horde_color, horde_tint, VERTEX, FRONT_FACING, horde_normal, horde_emission, horde_hole, FRAGCOORD);
	NORMAL = horde_normal;
#if HORDE_MASKED
	if (horde_hole) {
		discard;
	}
#endif
#endif
	ALBEDO = horde_godot_encoded(horde_albedo);
	EMISSION = horde_godot_encoded(horde_emission);
}
