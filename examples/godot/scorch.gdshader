// Chars the instances whose property `custom` says so. ALBEDO and EMISSION start as the character's own.
shader_type spatial;

uniform vec3 embers : source_color = vec3(1.0, 0.3, 0.05);
varying float scorch;

void vertex() {
	scorch = INSTANCE_CUSTOM.x;
}

void fragment() {
	ALBEDO *= 1.0 - 0.9 * scorch;
	EMISSION += embers * scorch * (1.0 - dot(NORMAL, VIEW));
}
