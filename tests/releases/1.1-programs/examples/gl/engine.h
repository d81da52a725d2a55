/* Stands for an engine that has never heard of Horde: a window, a shadow map, a ground and a roof. */
#ifndef EXAMPLE_ENGINE_H
#define EXAMPLE_ENGINE_H

#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>

#define CHECK(ok, why) ((ok) ? (void)0 : (fprintf(stderr, "%s\n", why), exit(1)))

/* The engine's look: warm light and blue shadows, with nothing in between. The shadow map is on texture unit 0. */
#define ENGINE_SHADE                                                                                                   \
    "uniform mat4 to_shadow;\n"                                                                                        \
    "uniform sampler2DShadow shadow_map;\n"                                                                            \
    "vec4 shade(vec3 position, vec3 color) {\n"                                                                        \
    "    vec3 place = (to_shadow * vec4(position, 1.0)).xyz * 0.5 + vec3(0.5, 0.5, 0.498);\n"                          \
    "    vec3 light = texture(shadow_map, place) > 0.5 ? vec3(1.0, 0.9, 0.7) : vec3(0.05, 0.1, 0.5);\n"                \
    "    return vec4(pow(color * light, vec3(1.0 / 2.2)), 1.0);\n"                                                     \
    "}\n"

enum {
    SHADOW_PASS,
    COLOR_PASS,
    PASS_COUNT
};

typedef struct engine_pass {
    mat4 view, projection;
    int width, height;
    GLuint framebuffer;
} engine_pass;

typedef struct engine {
    SDL_Window *window;
    SDL_GLContext context;
    GLuint scenery, shadow_map;
    engine_pass passes[PASS_COUNT];
} engine;

void engine_open(engine *self);
void engine_close(engine *self);
/* Binds and clears the pass's target, and draws the scenery. */
void engine_draw(engine *self, int pass);
/* Sets the uniforms of ENGINE_SHADE in the bound program. */
void engine_set_shade(engine *self, GLuint program);
void engine_save_picture(const engine *self, const char *path);

#endif
