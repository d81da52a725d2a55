/* Scene field through horde-gl and through horde-webgpu, on each path, with two frames in flight. Both draw the crowd
 * and its shadow map, and neither the ground or the sky. "CPU" is a frame without its wait for the GPU, and the last
 * column compares their last pictures. usage: bench-webgpu FILE.horde [COUNT [FRAMES [WIDTH]]] */
#include "device.h"
#include "require.h"
#include "stage/scene_crowd.h"
#include "stage/timing.h"

#include <epoxy/gl.h>
#include <wgpu.h>

enum {
    SHADOW_SIDE = 2048,
    WARM_UP_FRAMES = 60
};

typedef struct benchmark {
    const horde_asset *asset;
    const horde_sprites *sprites;
    uint32_t count, frames, width, height;
    horde_stage stage;
    device gpu;
    WGPUTexture color, depth, shadows;
    WGPUTextureView shadow_view;

    /* One run's. */
    horde_scene_crowd crowd;
    horde_webgpu *renderer;
    horde_camera eye, sun;
    horde_gl_light light;
    GLsync fence;
    WGPUSubmissionIndex submission;
    double waited; /* seconds */
} benchmark;

/* Milliseconds a frame. */
typedef struct timing {
    double frame, cpu;
} timing;

/* Each of these two draws a frame, and then waits for the one before. */
static void draw_gl(benchmark *self) {
    horde_crowd_renderer *renderer = &self->crowd.renderer;
    horde_drawable crowd = horde_crowd_drawable(renderer);
    require(crowd.prepare(renderer, &self->eye, &self->sun, &error) == HORDE_OK);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    horde_target_bind(&self->stage.shadow_map);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    require(crowd.draw(renderer, &self->sun, &(horde_gl_pass){.depth_only = true}, &error) == HORDE_OK);
    glDisable(GL_POLYGON_OFFSET_FILL);
    horde_target_bind(&self->stage.target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    require(crowd.draw(renderer, &self->eye, &(horde_gl_pass){.light = self->light}, &error) == HORDE_OK);
    GLsync before = self->fence;
    self->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    self->waited -= horde_seconds();
    while (before && glClientWaitSync(before, 0, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    self->waited += horde_seconds();
    glDeleteSync(before);
}

static void draw_webgpu(benchmark *self) {
    const horde_draw_list *lists[] = {horde_view_cull(self->crowd.renderer.sun_view, &self->sun, &error),
                                      horde_view_cull(self->crowd.renderer.eye_view, &self->eye, &error)};
    require(lists[0] && lists[1]);
    horde_webgpu_pass passes[] = {
        {0, WGPUTextureFormat_Depth24Plus, SHADOW_SIDE, SHADOW_SIDE, .depth_bias = 4, .depth_bias_slope_scale = 1.5F},
        {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_Depth24Plus, self->width, self->height,
         .light.shadow_camera = &self->sun, .shadow_map = self->shadow_view}};
    memcpy(&passes[1].light, &self->light, offsetof(horde_light, fog_density) + sizeof(float)); /* they start alike */
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(self->gpu.handle, NULL);
    for (int eye = 0; eye < 2; eye++) {
        require(horde_webgpu_prepare(self->renderer, encoder, lists[eye], &passes[eye], &error) == HORDE_OK);
        WGPURenderPassEncoder pass =
            device_begin_pass(encoder, eye ? self->color : NULL, eye ? self->depth : self->shadows);
        require(horde_webgpu_draw(self->renderer, pass, lists[eye], &error) == HORDE_OK);
        device_end_pass(pass);
    }
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    WGPUSubmissionIndex before = self->submission;
    self->submission = wgpuQueueSubmitForIndex(self->gpu.queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    self->waited -= horde_seconds();
    wgpuDevicePoll(self->gpu.handle, before != 0, before ? &before : NULL);
    self->waited += horde_seconds();
}

static void start_depth_at_zero(horde_camera *camera) {
    for (float *column = camera->projection; column < camera->projection + 16; column += 4) {
        column[2] = (column[2] + column[3]) / 2;
    }
}

/* Starts and ends with an idle GPU. */
static timing play(benchmark *self, horde_scene *scene, uint32_t frames) {
    horde_runner runner = {.scene = scene, .renderer = horde_scene_crowd_renderer(&self->crowd)};
    double start = horde_seconds();
    self->waited = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        require(horde_runner_advance(&runner, (double)(scene->step + 1) / HORDE_SCENE_RATE, &error) == HORDE_OK);
        (self->renderer ? draw_webgpu : draw_gl)(self);
    }
    double busy = horde_seconds() - start - self->waited;
    glFinish();
    wgpuDevicePoll(self->gpu.handle, true, NULL);
    return (timing){1000 * (horde_seconds() - start) / frames, 1000 * busy / frames};
}

static timing measure(benchmark *self, bool webgpu, horde_path path, horde_picture *picture) {
    horde_scene scene;
    horde_crowd_desc desc = {.sprites = self->sprites};
    require(horde_scene_create(&scene, &(horde_scene_desc){HORDE_SCENE_FIELD, self->count, HORDE_NONE, 1}, self->asset,
                               &error) == HORDE_OK);
    require(horde_scene_crowd_create(&self->crowd, &scene, self->asset, &desc, &error) == HORDE_OK);
    float aspect = horde_stage_aspect(&self->stage);
    horde_stage_settings settings = horde_scene_settings(&scene, aspect);
    self->eye = horde_viewpoint_camera(&settings.viewpoint, (int)self->width, (int)self->height);
    self->sun = horde_viewpoint_shadow_camera(&settings.viewpoint, aspect, settings.light.direction,
                                              settings.shadow_reach, SHADOW_SIDE);
    self->sun.viewer = &self->eye;
    self->eye.path = self->sun.path = path;
    self->light = settings.light;
    self->light.shadow_camera = &self->sun;
    self->light.shadow_texture = self->stage.shadow_map.depth;
    self->renderer = NULL;
    if (webgpu) {
        self->renderer = horde_webgpu_create(self->crowd.crowd, self->gpu.handle, NULL, &error);
        require(self->renderer);
        start_depth_at_zero(&self->eye);
        start_depth_at_zero(&self->sun);
    }
    play(self, &scene, self->frames < WARM_UP_FRAMES ? self->frames : WARM_UP_FRAMES);
    timing milliseconds = play(self, &scene, self->frames);
    if (webgpu) {
        require(horde_picture_create(picture, (int)self->width, (int)self->height, &error) == HORDE_OK);
        device_read(&self->gpu, self->color, picture->pixels);
    } else {
        require(horde_target_read(&self->stage.target, picture, &error) == HORDE_OK);
    }
    horde_webgpu_destroy(self->renderer);
    horde_scene_crowd_destroy(&self->crowd);
    horde_scene_destroy(&scene);
    return milliseconds;
}

static uint32_t argument(int argc, char **argv, int index, uint32_t otherwise) {
    return index < argc ? (uint32_t)strtoul(argv[index], NULL, 10) : otherwise;
}

int main(int argc, char **argv) {
    static benchmark self;
    self.count = argument(argc, argv, 2, 1000000);
    self.frames = argument(argc, argv, 3, 600);
    self.width = argument(argc, argv, 4, 1920);
    self.height = self.width / 16 * 9;
    if (argc < 2 || argc > 5 || !self.count || !self.frames || !self.width || self.width % 64) {
        fputs("usage: bench-webgpu FILE.horde [COUNT [FRAMES [WIDTH]]]; the width is a multiple of 64\n", stderr);
        return 2;
    }
    self.asset = horde_asset_load(argv[1], NULL, &error);
    self.sprites = self.asset ? horde_make_sprites(self.asset, NULL, &error) : NULL;
    require(self.sprites);
    require(horde_stage_open(&self.stage, NULL, (int)self.width, (int)self.height, HORDE_CONTEXT_ANY, &error) ==
            HORDE_OK);
    /* wgpu's own OpenGL back end would take the context away. */
    WGPUInstanceExtras native = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Primary};
    self.gpu = device_open(wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &native.chain}), NULL, true);
    self.color = device_texture(&self.gpu, WGPUTextureFormat_RGBA8Unorm, self.width, self.height);
    self.depth = device_texture(&self.gpu, WGPUTextureFormat_Depth24Plus, self.width, self.height);
    self.shadows = device_texture(&self.gpu, WGPUTextureFormat_Depth24Plus, SHADOW_SIDE, SHADOW_SIDE);
    self.shadow_view = wgpuTextureCreateView(self.shadows, NULL);
    printf("OpenGL: %s\nWebGPU: %s\n%u characters, %ux%u, %u frames\n%-8s %10s %10s %8s %8s %10s %8s\n",
           glGetString(GL_RENDERER), self.gpu.name, self.count, self.width, self.height, self.frames, "path", "GL ms",
           "WebGPU ms", "ratio", "GL CPU", "WebGPU CPU", "dB");
    for (horde_path path = HORDE_PATH_RASTER; path <= HORDE_PATH_COMPUTE; path++) {
        horde_picture pictures[2];
        timing gl = measure(&self, false, path, &pictures[0]), webgpu = measure(&self, true, path, &pictures[1]);
        printf("%-8s %10.2f %10.2f %8.2f %8.2f %10.2f %8.1f\n", horde_path_names[path], gl.frame, webgpu.frame,
               webgpu.frame / gl.frame, gl.cpu, webgpu.cpu, horde_picture_psnr(&pictures[0], &pictures[1]));
        horde_picture_destroy(&pictures[0]);
        horde_picture_destroy(&pictures[1]);
    }
    return 0;
}
