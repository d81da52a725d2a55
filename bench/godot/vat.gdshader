// The usual vertex animation texture: a column for each vertex and a row for each frame, which the sampler blends.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

uniform sampler2D positions : filter_linear, repeat_disable;
uniform sampler2D normals : filter_linear, repeat_disable;
uniform sampler2D base : source_color;
uniform vec4 base_color : source_color;
uniform sampler2D emissive : source_color, hint_default_black;
uniform vec3 clips[3]; // the first row, the rows after it, and the duration
uniform float seconds;

void vertex() {
	vec3 clip = clips[int(INSTANCE_CUSTOM.x)];
	float row = clip.x + clip.y * fract(seconds / clip.z + INSTANCE_CUSTOM.y);
	vec2 place = (vec2(UV2.x, row) + 0.5) / vec2(textureSize(positions, 0));
	VERTEX = textureLod(positions, place, 0.0).xyz;
	NORMAL = textureLod(normals, place, 0.0).xyz;
	if (OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(1.0 / 2.2));
	}
}

void fragment() {
	ALBEDO = COLOR.rgb * base_color.rgb * texture(base, UV).rgb;
	EMISSION = texture(emissive, UV).rgb;
	SPECULAR = 0.0;
}
