// Comments may name void vertex() { and /* anything else.
shader_type spatial;
render_mode unshaded;

uniform vec3 paint : source_color;
varying float gone;

void vertex() {
	gone = INSTANCE_CUSTOM.x;
}

void fragment() {
	if (gone > 0.5) {
		discard;
	}
	ALBEDO = paint;
}
