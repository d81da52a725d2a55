#include "godot/shader.h"

#include <stdlib.h>
#include <string.h>

/* shader/library.glsl, translated by the build: plus 1 for bones, 2 for masks and 4 for attachments. */
extern const char *const horde_godot_libraries[8];

static const char varyings[] = {
#include "varyings.gdshaderinc.inc"
};
static const char vertex_start[] = {
#include "vertex.gdshaderinc.inc"
};
static const char fragment_start[] = {
#include "fragment.gdshaderinc.inc"
};
static const char built_in[] = "shader_type spatial;\n"
                               "render_mode diffuse_lambert, specular_disabled;\n"
                               "void fragment() { SPECULAR = 0.0; }\n";

const char *const gd_texture_uniforms[HORDE_DRAW_TEXTURES] = {"horde_base_texture", "horde_normal_texture",
                                                              "horde_emissive_texture", "horde_dye_texture"};

static void append(gd_value *code, const char *text) {
    *code = gd_evaluate(*code, GDEXTENSION_VARIANT_OP_ADD, gd_string(text));
}

static void declare_texture(gd_value *code, const char *name, const horde_render_texture *texture) {
    const horde_texture *how = &texture->sampling;
    bool repeats = how->wrap_u == HORDE_WRAP_REPEAT || how->wrap_v == HORDE_WRAP_REPEAT;
    bool clamped = how->wrap_u == HORDE_WRAP_CLAMP && how->wrap_v == HORDE_WRAP_CLAMP; /* the sampler does it all */
    char text[256];
    snprintf(text, sizeof text,
             "uniform sampler2D %s : %sfilter_%s%s, repeat_%s;\nconst ivec3 %s_how = ivec3(%d, %d, %d);\n", name,
             texture->srgb ? "source_color, " : "", how->nearest ? "nearest" : "linear",
             how->minify & HORDE_MINIFY_NO_MIPMAPS ? "" : "_mipmap", repeats ? "enable" : "disable", name,
             clamped ? 0 : how->wrap_u, clamped ? 0 : how->wrap_v, texture->srgb);
    append(code, text);
}

static void add_declarations(gd_value *code, const horde_renderer_info *info, const horde_draw *draw) {
    uint32_t bits = draw->shader;
    char text[256];
    snprintf(text, sizeof text,
             "\nconst int horde_shader = %u;\n#define HORDE_SPRITES %d\n"
             "#define HORDE_MASKED %d\n#define HORDE_VERTEX_COLORS %s\n#define HORDE_DYED %s\n",
             bits, (bits & HORDE_SHADER_SPRITE) != 0, (bits & HORDE_SHADER_MASKED) != 0,
             bits & HORDE_SHADER_VERTEX_COLORS ? "true" : "false", bits & HORDE_SHADER_DYED ? "true" : "false");
    append(code, text);
    for (size_t slot = 0; slot < HORDE_DRAW_TEXTURES; slot++) {
        const horde_render_texture *texture = &info->textures[bits & HORDE_SHADER_POSITIONS ? 0 : draw->textures[slot]];
        declare_texture(code, gd_texture_uniforms[slot], texture);
    }
    append(code, horde_godot_libraries[(bits & HORDE_SHADER_BONES ? 1 : 0) + (bits & HORDE_SHADER_MASKS ? 2 : 0) +
                                       (bits & HORDE_SHADER_ATTACHMENTS ? 4 : 0)]);
    append(code, varyings);
}

static void blank_comments(char *text) {
    for (char *at = text; (at = strpbrk(at, "/\"")) != NULL;) {
        const char *close = *at == '"' ? "\"" : at[1] == '/' ? "\n" : at[1] == '*' ? "*/" : NULL;
        char *end = close ? strstr(at + (*at == '"' ? 1 : 2), close) : at + 1;
        end = end ? end : at + strlen(at);
        if (close && *at == '/') {
            end += *end == '*' ? 2 : 0;
            memset(at, ' ', (size_t)(end - at));
        }
        at = end + (*at == '"' && *end);
    }
}

/* Where the text goes on after these words and signs, which may have any spacing; or NULL. */
static char *find_after(char *text, const char *const *tokens) {
    for (char *start = text; (start = strstr(start, tokens[0])) != NULL; start++) {
        char *at = start;
        const char *const *token = tokens;
        for (; *token && strncmp(at, *token, strlen(*token)) == 0; token++) {
            at += strlen(*token);
            at += token[1] ? strspn(at, " \t\r\n") : 0;
        }
        if (!*token) {
            return at;
        }
    }
    return NULL;
}

static void append_up_to(gd_value *code, char **rest, char *end) {
    char next = *end;
    *end = '\0';
    append(code, *rest);
    *end = next;
    *rest = end;
}

/* Appends the rest of the shader, with Horde's statements at the start of its two functions. */
static void add_stages(gd_value *code, char *rest) {
    struct {
        const char *name, *statements;
        char *start;
    } stages[2] = {{"vertex", vertex_start, NULL}, {"fragment", fragment_start, NULL}};
    for (size_t stage = 0; stage < 2; stage++) {
        stages[stage].start = find_after(rest, (const char *const[]){"void", stages[stage].name, "(", ")", "{", NULL});
        if (!stages[stage].start) {
            append(code, stage ? "void fragment() {\n" : "void vertex() {\n");
            append(code, stages[stage].statements);
            append(code, "}\n");
        }
    }
    size_t first = stages[0].start && stages[1].start && stages[1].start < stages[0].start;
    for (size_t turn = 0; turn < 2; turn++) {
        if (stages[first ^ turn].start) {
            append_up_to(code, &rest, stages[first ^ turn].start);
            append(code, "\n");
            append(code, stages[first ^ turn].statements);
        }
    }
    append(code, rest);
}

horde_status gd_shader_code(const horde_renderer_info *info, const horde_draw *draw, const gd_value *user_code,
                            gd_value *code, horde_error *error) {
    gd_value source = gd_type_of(user_code) == GD(NIL) ? gd_string(built_in) : gd_copy(user_code);
    size_t size = gd_text(&source, &(char){0}, 1) + 1;
    char *text = malloc(size), *rest = text;
    if (text) {
        gd_text(&source, text, size);
        blank_comments(text);
    }
    gd_free(source);
    if (!text) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    char *body = find_after(text, (const char *const[]){"shader_type", "spatial", ";", NULL});
    if (!body) {
        free(text);
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the material's shader lacks `shader_type spatial;`");
    }
    *code = gd_string("");
    append_up_to(code, &rest, body);
    if (!draw->cull_back && !strstr(rest, "cull_back") && !strstr(rest, "cull_front") &&
        !strstr(rest, "cull_disabled")) {
        append(code, "\nrender_mode cull_disabled;");
    }
    append(code,
           strstr(rest, "world_vertex_coords") ? "\n#define HORDE_WORLD_COORDS 1" : "\n#define HORDE_WORLD_COORDS 0");
    add_declarations(code, info, draw);
    add_stages(code, rest);
    free(text);
    return HORDE_OK;
}
