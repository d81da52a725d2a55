// Horde's GLSL with Godot's bindings, and the functions that the stages call. The build preprocesses it once for each
// set of the bits in HORDE_SHADER that choose code, and translate.lua turns it into Godot's language.
#define HORDE_RENDERER
#define HORDE_FRAGMENT
#define usampler2DArray sampler2DArray
#include "horde_common.glsl"

extern int horde_shader;
extern bool OUTPUT_IS_SRGB;
uniform uvec4 horde_draw; // its first entry, and the layer shifts of the list and the crowd
uniform sampler2DArray horde_list;
in vec4 horde_pixel;
in vec4 horde_viewpoint; // Godot draws one list for every light, so each pass gives its own

// Godot's images have no 32-bit integers, so the bits travel as floats.
#undef HORDE_FETCH_AT
#define HORDE_FETCH_AT(table, place) floatBitsToUint(texelFetch(table, place, 0))
#undef HORDE_FETCH_CROWD
#define HORDE_FETCH_CROWD(table, index) HORDE_FETCH_AT(table, horde_wrap(index, horde_draw.z))
#undef HORDE_VIEWPOINT
#define HORDE_VIEWPOINT horde_viewpoint

#include "horde_pose.glsl"
#define HORDE_VERTEX
#include "horde_sprite.glsl"
#undef HORDE_VERTEX

// Godot's samplers cannot mirror, or treat the two axes differently. `how` is a horde_wrap for each, and then whether the
// texture is sRGB.
vec2 horde_wrapped(vec2 uv, ivec3 how, ivec2 size) {
    vec2 texels = fwidth(uv) * vec2(size); // a sampler that repeats the other axis must stay off this one's edges
    vec2 edge = how.x * how.y != 0 ? vec2(0.0) : min(max(max(texels.x, texels.y), 0.5) / vec2(size), 0.5);
    vec2 inside = clamp(mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(how.xy, ivec2(2))), edge, 1.0 - edge);
    return mix(inside, uv, equal(how.xy, ivec2(0)));
}

// The Compatibility renderer gives texels as they are stored, and takes colours as sRGB.
vec4 horde_decoded(vec4 texel, ivec3 how) {
    vec3 linear = mix(pow((texel.rgb + 0.055) / 1.055, vec3(2.4)), texel.rgb / 12.92, lessThan(texel.rgb, vec3(0.04045)));
    return OUTPUT_IS_SRGB && how.z != 0 ? vec4(linear, texel.a) : texel;
}

vec3 horde_godot_encoded(vec3 color) {
    vec3 srgb = mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
    return OUTPUT_IS_SRGB ? srgb : color;
}

#define HORDE_WRAPPED(image, how, uv) horde_wrapped(uv, how, textureSize(image, 0))
#define texture(image, uv) horde_decoded(texture(image, HORDE_WRAPPED(image, image##_how, uv)), image##_how)
#define textureLod(image, uv, lod) horde_decoded(textureLod(image, HORDE_WRAPPED(image, image##_how, uv), lod), image##_how)
#define gl_FragCoord horde_pixel
#define HORDE_LOCATION(number)
#define HORDE_VARYING
#include "draw_mesh.glsl"
extern sampler2D horde_base_texture, horde_normal_texture, horde_emissive_texture, horde_dye_texture;
extern ivec3 horde_base_texture_how, horde_normal_texture_how, horde_emissive_texture_how, horde_dye_texture_how;

uint horde_godot_entry(int number) {
    return HORDE_FETCH_AT(horde_list, horde_wrap(horde_draw.x + uint(number), horde_draw.y)).x;
}

vec4 horde_godot_custom(uint instance) {
    return horde_instance_custom(instance);
}

void horde_godot_pose(uint entry, uint vertex, out vec3 position, out vec3 normal, out vec3 tint) {
    horde_pose pose = horde_pose_vertex(entry, vertex);
    position = pose.position;
    normal = pose.normal;
    tint = pose.tint;
}

// `normal` and `position` may be in any one space. Returns the colour.
vec3 horde_godot_surface(uint instance, vec2 uv, vec4 color, vec3 tint, vec3 position, bool front, inout vec3 normal,
                         out vec3 emissive, out bool hole) {
    mat2 uv_slopes = mat2(dFdx(uv), dFdy(uv));
    color *= HORDE_MASKED && HORDE_BASE_TEXTURE ? horde_cut_out_color(uv, uv_slopes) : horde_base_color(uv, uv_slopes);
    hole = HORDE_MASKED && color.a < HORDE_ALPHA_CUTOFF;
    vec3 albedo = horde_apply_dyes(color.rgb, instance, uv, uv_slopes) * tint;
    normal = HORDE_DOUBLE_SIDED && !front ? -normal : normal; // Godot has turned it already
    horde_apply_material(uv, uv_slopes, mat2x3(dFdx(position), dFdy(position)), front, normal, albedo, emissive);
    return albedo;
}

void horde_godot_sprite(uint entry, uint vertex, out uint instance, out vec3 position, out vec3 texel, out uvec4 style) {
    horde_sprite sprite = horde_sprite_vertex(entry, vertex);
    instance = sprite.instance;
    position = sprite.position;
    texel = sprite.texel;
    style = sprite.style;
    if ((horde_shader & 1) != 0) {
        // A flat character would lie in its own shadow. So its caster leans away from the light, which leaves the
        // shadow on the ground as it is.
        vec3 to_light = normalize(horde_viewpoint.xyz - position * horde_viewpoint.w);
        float height = max(position.y - horde_read_instance(instance).position.y, 0.0);
        position -= to_light * min(2.0 * sprite.shadow_reach, 0.9 * height / max(to_light.y, 0.01));
    }
}

bool horde_godot_sprite_surface(vec3 texel, uvec4 style, uint instance, out vec3 color, out vec3 emissive, out vec3 normal) {
    horde_sprite_surface surface = horde_sprite_fragment(texel, style, instance);
    color = surface.color;
    emissive = surface.emissive;
    normal = surface.normal;
    return horde_sprite_covers(texel, instance);
}
