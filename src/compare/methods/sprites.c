/* Pre-rendered frames for everyone, near or far, as large as the nearest character shows. */
#include "base/error.h"
#include "compare/method.h"
#include "stage/crowd_player.h"

#include <math.h>

#define LOW_QUALITY 0.01F

enum {
    LEAST_RESOLUTION = 8,
    MOST_RESOLUTION = 256,
    MOST_BYTES = 256 << 20 /* more would take minutes to render */
};

typedef struct sprites_only {
    horde_crowd_player player;
    horde_sprites *sprites;
} sprites_only;

/* Through a perspective lens, the nearest character has its head at the bottom of the picture. */
static uint32_t resolution_for(const horde_method_input *input) {
    const horde_lens *lens = &input->shot->lens;
    float pixels_per_metre =
        horde_lens_camera(lens, input->height, input->height).projection[5] * (float)input->height / 2;
    if (lens->span == 0) {
        float eye[3];
        float direction[3];
        horde_lens_ray(lens, 1, 0.5F, 1, eye, direction);
        float to_head = (input->scene->bounds.max[1] - eye[1]) / direction[1];
        pixels_per_metre /= to_head > 0 ? to_head : horde_lens_distance(lens);
    }
    float pixels = pixels_per_metre * horde_asset_get_info(input->asset)->size * input->scene->scale;
    return (uint32_t)ceilf(fminf(fmaxf(pixels, LEAST_RESOLUTION), MOST_RESOLUTION));
}

static horde_sprites_desc describe(const horde_method_input *input) {
    uint64_t room = input->memory_limit / 2;
    return (horde_sprites_desc){.budget = room < MOST_BYTES ? room + !room : MOST_BYTES,
                                .max_resolution = resolution_for(input)};
}

static void explain(const horde_method_input *input, char *text, size_t size) {
    horde_sprites_desc desc = describe(input);
    snprintf(text, size,
             "To get that from Horde, make sprites with max_resolution %u and budget %zu (horde_sprites_create in C, "
             "asset:make_sprites in Lua), and cull with a camera whose height is 1 and quality %g. For a 2D engine, "
             "use: horde export --to sprites --size %u.",
             desc.max_resolution, desc.budget, LOW_QUALITY, desc.max_resolution);
}

/* The crowd chooses sprites for everyone when it is told that the picture is one pixel high. */
static horde_status list_sprites(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    sprites_only *self = method;
    horde_camera cameras[2] = {*eye, sun ? *sun : *eye};
    for (int i = 0; i < 2; i++) {
        cameras[i].height = 1;
        cameras[i].quality = LOW_QUALITY;
        cameras[i].full_detail = false;
    }
    return horde_crowd_actor(&self->player.renderer).prepare(self, &cameras[0], sun ? &cameras[1] : NULL, error);
}

static horde_status create(void *method, const horde_method_input *input, horde_player *player, horde_error *error) {
    sprites_only *self = method;
    horde_sprites_desc desc = describe(input);
    self->sprites = horde_make_sprites(input->asset, &desc, error);
    if (!self->sprites) {
        return error->status;
    }
    *player = horde_crowd_player_interface(&self->player);
    player->actor.prepare = list_sprites;
    horde_crowd_desc crowd = {.host = input->host, .sprites = self->sprites};
    return horde_crowd_player_create(&self->player, input->scene, input->asset, &crowd, error);
}

static void destroy(void *method) {
    sprites_only *self = method;
    horde_crowd_player_destroy(&self->player);
    horde_sprites_destroy(self->sprites);
}

const horde_method horde_sprites_method = {
    .name = "sprites",
    .summary = "Pre-rendered frames only, sized for the scene's camera",
    .source = HORDE_SOURCE_USER,
    .is_light = true,
    .size = sizeof(sprites_only),
    .create = create,
    .destroy = destroy,
    .explain = explain,
};
