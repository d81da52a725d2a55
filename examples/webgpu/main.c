/* A crowd and its shadows, drawn with WebGPU.
 * example-webgpu FILE.horde PICTURE.png [compute] plays the first clip for a second with no window, and saves a frame.
 */
#include "device.h"

#define CGLM_FORCE_DEPTH_ZERO_TO_ONE
#include <cglm/cglm.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    SHADOW_SIDE = 1024,
    COLUMNS = 20,
    COUNT = 400
};

static horde_error error;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "example-webgpu: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static horde_camera look(vec3 from, mat4 projection, float height) {
    horde_camera camera = {.height = height};
    mat4 view;
    glm_lookat(from, (vec3){0, 0, 0}, (vec3){0, 1, 0}, view);
    memcpy(camera.view, view, sizeof view);
    memcpy(camera.projection, projection, sizeof view);
    return camera;
}

/* All that an engine adds to a pass of its own. */
static void draw(horde_webgpu *renderer, WGPUCommandEncoder encoder, const horde_draw_list *list,
                 const horde_webgpu_pass *desc, WGPUTexture color, WGPUTexture depth) {
    check(list && horde_webgpu_prepare(renderer, encoder, list, desc, &error) == HORDE_OK);
    WGPURenderPassEncoder pass = device_begin_pass(encoder, color, depth);
    check(horde_webgpu_draw(renderer, pass, list, &error) == HORDE_OK);
    device_end_pass(pass);
}

int main(int argc, char **argv) {
    if (argc != 3 && (argc != 4 || strcmp(argv[3], "compute") != 0)) {
        fputs("usage: example-webgpu FILE.horde PICTURE.png [compute]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    horde_crowd *crowd = asset ? horde_crowd_create(asset, NULL, &error) : NULL;
    check(crowd);
    float size = horde_asset_get_info(asset)->size;
    for (int i = 0; i < COUNT; i++) {
        int column = i % COLUMNS - COLUMNS / 2, row = 3 - i / COLUMNS;
        horde_spawn_desc one = {.transform.position = {(float)column * size / 2, 0, (float)row * size / 2},
                                .play.phase = (float)i * 0.37F};
        check(horde_crowd_spawn(crowd, &one, &error));
    }

    device gpu = device_open(wgpuCreateInstance(NULL), NULL, true);
    horde_webgpu *renderer = horde_webgpu_create(crowd, gpu.handle, NULL, &error);
    horde_view *eye_view = horde_view_create(crowd, &error), *sun_view = horde_view_create(crowd, &error);
    check(renderer && eye_view && sun_view);
    mat4 perspective, box;
    glm_perspective(0.9F, (float)WIDTH / HEIGHT, size / 10, size * 100, perspective);
    glm_ortho(-9 * size, 9 * size, -9 * size, 9 * size, -15 * size, 15 * size, box);
    horde_camera eye = look((vec3){size, 2 * size, 4 * size}, perspective, HEIGHT);
    horde_camera sun = look((vec3){0.45F, 0.75F, 0.5F}, box, SHADOW_SIDE); /* where the default light is */
    sun.shadow = true;
    eye.path = sun.path = argc == 4 ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER;

    WGPUTexture color = device_texture(&gpu, WGPUTextureFormat_RGBA8Unorm, WIDTH, HEIGHT);
    WGPUTexture depth = device_texture(&gpu, WGPUTextureFormat_Depth32Float, WIDTH, HEIGHT);
    WGPUTexture shadows = device_texture(&gpu, WGPUTextureFormat_Depth32Float, SHADOW_SIDE, SHADOW_SIDE);
    horde_webgpu_pass sun_pass = {.depth_format = WGPUTextureFormat_Depth32Float,
                                  .width = SHADOW_SIDE,
                                  .height = SHADOW_SIDE,
                                  .depth_bias_slope_scale = 1.5F};
    horde_webgpu_pass eye_pass = {WGPUTextureFormat_RGBA8Unorm,
                                  WGPUTextureFormat_Depth32Float,
                                  WIDTH,
                                  HEIGHT,
                                  .light.shadow_camera = &sun,
                                  .shadow_map = wgpuTextureCreateView(shadows, NULL)};
    for (int frame = 0; frame < 4; frame++) {
        check(horde_crowd_advance(crowd, 0.25, &error) == HORDE_OK);
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.handle, NULL);
        draw(renderer, encoder, horde_view_cull(sun_view, &sun, &error), &sun_pass, NULL, shadows);
        draw(renderer, encoder, horde_view_cull(eye_view, &eye, &error), &eye_pass, color, depth);
        device_submit(&gpu, encoder);
    }
    static uint8_t pixels[HEIGHT][WIDTH][4];
    device_read(&gpu, color, pixels);
    snprintf(error.message, sizeof error.message, "%s could not be written", argv[2]);
    check(stbi_write_png(argv[2], WIDTH, HEIGHT, 4, pixels, 0));
    return 0;
}
