/* Puts a crowd into an engine's own OpenGL loop, with the engine's geometry, shading and shadow map.
 * example-gl FILE.horde [PICTURE.bmp]: with a picture, it saves its first frame there and stops. */
#include "engine.h"

#include <horde/gl.h>

/* Horde works out each pixel's surface, and the engine lights it. */
static const char crowd_shade[] =
    ENGINE_SHADE "vec4 horde_shade(horde_surface surface) {\n"
                 "    vec3 sunward = normalize(vec3(2.0, 2.0, -1.0)) * surface.shadow_reach;\n"
                 "    return shade(surface.position + sunward, surface.color + surface.emissive);\n"
                 "}\n";

static void set_uniforms(void *host, uint32_t program) {
    engine_set_shade(host, program);
}

static void spawn_spiral(horde_crowd *crowd, int count) {
    horde_error error;
    float scale = 1.8F / horde_asset_get_info(horde_crowd_get_info(crowd)->asset)->size;
    for (int i = 0; i < count; i++) {
        float angle = 2.4F * (float)i, radius = 0.7F * sqrtf((float)i);
        horde_spawn_desc spawn = {
            .transform.position = {radius * cosf(angle), 0, radius * sinf(angle)},
            .transform.scale = {scale, scale, scale},
            .yaw = angle,
            .play.phase = fmodf(angle, 1),
        };
        CHECK(horde_crowd_spawn(crowd, &spawn, &error), error.message);
    }
}

static void draw_crowd(horde_gl *gl, horde_view *view, const engine *host, int pass) {
    horde_camera camera = {.height = (float)host->passes[pass].height, .shadow = pass == SHADOW_PASS};
    memcpy(camera.view, host->passes[pass].view, sizeof camera.view);
    memcpy(camera.projection, host->passes[pass].projection, sizeof camera.projection);

    horde_error error;
    const horde_draw_list *list = horde_view_cull(view, &camera, &error);
    CHECK(list, error.message);
    horde_gl_pass how = {.depth_only = pass == SHADOW_PASS};
    CHECK(horde_gl_draw(gl, list, &how, &error) == HORDE_OK, error.message);
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        fputs("usage: example-gl FILE.horde [PICTURE.bmp]\n", stderr);
        return 2;
    }
    horde_error error;
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    CHECK(asset, error.message);
    horde_sprites *sprites = horde_sprites_create(asset, NULL, &error);
    CHECK(sprites, error.message);
    horde_crowd *crowd = horde_crowd_create(asset, &(horde_crowd_desc){.sprites = sprites}, &error);
    CHECK(crowd, error.message);
    spawn_spiral(crowd, 200);

    engine host;
    engine_open(&host);
    horde_gl_desc desc = {
        .first_texture_unit = 1, /* unit 0 holds the engine's shadow map */
        .shade_source = crowd_shade,
        .set_uniforms = set_uniforms,
        .user = &host,
    };
    horde_gl *gl = horde_gl_create(crowd, &desc, &error);
    CHECK(gl, error.message);
    horde_view *views[PASS_COUNT] = {horde_view_create(crowd, &error), horde_view_create(crowd, &error)};
    CHECK(views[SHADOW_PASS] && views[COLOR_PASS], error.message);

    for (Uint64 before = SDL_GetTicks64(), now = before; !SDL_QuitRequested(); before = now, now = SDL_GetTicks64()) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        CHECK(horde_crowd_advance(crowd, (double)(now - before) / 1000, &error) == HORDE_OK, error.message);
        for (int pass = 0; pass < PASS_COUNT; pass++) {
            engine_draw(&host, pass);
            draw_crowd(gl, views[pass], &host, pass);
        }
        if (argc == 3) {
            engine_save_picture(&host, argv[2]);
            break;
        }
        SDL_GL_SwapWindow(host.window);
    }

    horde_view_destroy(views[SHADOW_PASS]);
    horde_view_destroy(views[COLOR_PASS]);
    horde_gl_destroy(gl);
    engine_close(&host);
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
    return 0;
}
