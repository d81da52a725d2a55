#include "engine.h"

enum {
    WIDTH = 960,
    HEIGHT = 540,
    SHADOW_SIDE = 2048
};

static const char scenery_vertex[] =
    "#version 330\n"
    "uniform mat4 to_clip;\n"
    "out vec3 position, color;\n"
    "void main() {\n"
    "    vec3 corner = vec3(gl_VertexID & 1, 0, gl_VertexID >> 1) - vec3(0.5, 0, 0.5);\n"
    "    position = gl_InstanceID == 0 ? corner * 24.0 : corner * 6.0 + vec3(4, 4, 2);\n"
    "    color = gl_InstanceID == 0 ? vec3(0.5) : vec3(0.6, 0.1, 0.1);\n"
    "    gl_Position = to_clip * vec4(position, 1.0);\n"
    "}\n";
static const char scenery_fragment[] = "#version 330\n" ENGINE_SHADE "in vec3 position, color;\n"
                                       "out vec4 fragment;\n"
                                       "void main() { fragment = shade(position, color); }\n";

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

void engine_open(engine *self) {
    CHECK(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    self->window =
        SDL_CreateWindow("Horde", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    self->context = self->window ? SDL_GL_CreateContext(self->window) : NULL;
    CHECK(self->context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    engine_pass *sun = &self->passes[SHADOW_PASS], *eye = &self->passes[COLOR_PASS];
    *sun = (engine_pass){.width = SHADOW_SIDE, .height = SHADOW_SIDE};
    glm_lookat((vec3){20, 20, -10}, GLM_VEC3_ZERO, GLM_YUP, sun->view);
    glm_ortho(-18, 18, -18, 18, 0, 60, sun->projection);
    *eye = (engine_pass){.width = WIDTH, .height = HEIGHT};
    glm_lookat((vec3){0, 10, 16}, GLM_VEC3_ZERO, GLM_YUP, eye->view);
    glm_perspective(glm_rad(45), (float)WIDTH / HEIGHT, 1, 100, eye->projection);

    glGenTextures(1, &self->shadow_map);
    glBindTexture(GL_TEXTURE_2D, self->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &sun->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, sun->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, self->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);

    /* Bound once and for all: Horde puts them back after it draws. */
    self->scenery = glCreateProgram();
    attach(self->scenery, GL_VERTEX_SHADER, scenery_vertex);
    attach(self->scenery, GL_FRAGMENT_SHADER, scenery_fragment);
    glLinkProgram(self->scenery);
    glUseProgram(self->scenery);
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnable(GL_DEPTH_TEST);
}

void engine_close(engine *self) {
    SDL_GL_DeleteContext(self->context);
    SDL_Quit();
}

static void set_matrix(GLuint program, const char *name, engine_pass *pass) {
    mat4 matrix;
    glm_mat4_mul(pass->projection, pass->view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix[0]);
}

void engine_set_shade(engine *self, GLuint program) {
    set_matrix(program, "to_shadow", &self->passes[SHADOW_PASS]);
}

void engine_draw(engine *self, int pass) {
    glBindFramebuffer(GL_FRAMEBUFFER, self->passes[pass].framebuffer);
    glViewport(0, 0, self->passes[pass].width, self->passes[pass].height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, pass == SHADOW_PASS ? 0 : self->shadow_map);
    set_matrix(self->scenery, "to_clip", &self->passes[pass]);
    engine_set_shade(self, self->scenery);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
}

void engine_save_picture(const engine *self, const char *path) {
    int width = self->passes[COLOR_PASS].width, height = self->passes[COLOR_PASS].height;
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    CHECK(picture, SDL_GetError());
    for (int y = 0; y < height; y++) {
        char *row = (char *)picture->pixels + y * picture->pitch;
        glReadPixels(0, height - 1 - y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
    }
    CHECK(SDL_SaveBMP(picture, path) == 0, SDL_GetError());
    SDL_FreeSurface(picture);
}
