#include "cli/demo.h"

#include "base/error.h"
#include "cli/load.h"

/* A character with too many frames for the sprites' budget still draws, as meshes. */
static horde_sprites *make_sprites(const scene_options *options, const horde_asset *asset) {
    if (options->full_detail) {
        return NULL;
    }
    horde_error error;
    horde_sprites *sprites = horde_make_sprites(asset, NULL, &error);
    if (!sprites) {
        fprintf(stderr, "horde: warning: %s: drawing without sprites: %s\n", options->file, error.message);
    }
    return sprites;
}

void demo_reset_camera(demo *self) {
    horde_stage_settings *settings = &self->runner.settings;
    *settings = horde_scene_settings(&self->scene, horde_stage_aspect(&self->stage));
    settings->quality = self->options->quality;
    settings->path = self->options->path;
    settings->full_detail = self->options->full_detail;
}

static horde_status vary(demo *self, horde_error *error) {
    return self->options->varied ? horde_scene_crowd_vary(&self->scene_crowd, &self->scene, error) : HORDE_OK;
}

horde_status demo_set_count(demo *self, uint32_t count, horde_error *error) {
    horde_scene_crowd_destroy(&self->scene_crowd);
    horde_scene_destroy(&self->scene);
    self->options->counts[0] = count;
    horde_scene_desc scene = scene_options_desc(self->options, count, self->clip);
    HORDE_TRY(horde_scene_create(&self->scene, &scene, self->asset, error));
    demo_reset_camera(self);
    horde_crowd_desc crowd = {.host = horde_thread_host(&self->options->threads), .sprites = self->sprites};
    HORDE_TRY(horde_scene_crowd_create(&self->scene_crowd, &self->scene, self->asset, &crowd, error));
    return vary(self, error);
}

horde_status demo_open(demo *self, scene_options *options, const char *title, int zoom, horde_error *error) {
    *self = (demo){.options = options, .clip = HORDE_NONE, .asset = load_asset(options->file, options->output, error)};
    if (!self->asset) {
        return error->status;
    }
    if (options->clip) {
        HORDE_TRY(load_find_clip(self->asset, options->file, options->clip, &self->clip, error));
    }
    self->sprites = make_sprites(options, self->asset);
    HORDE_TRY(
        horde_stage_open(&self->stage, title, options->width * zoom, options->height * zoom, options->context, error));
    self->runner =
        (horde_runner){&self->stage, &self->scene, .renderer = horde_scene_crowd_renderer(&self->scene_crowd)};
    return demo_set_count(self, options->counts[0], error);
}

void demo_close(demo *self) {
    horde_scene_crowd_destroy(&self->scene_crowd);
    horde_scene_destroy(&self->scene);
    horde_stage_close(&self->stage);
    horde_sprites_destroy(self->sprites);
    horde_asset_destroy(self->asset);
    *self = (demo){0};
}

horde_status demo_set_clip(demo *self, uint32_t clip, horde_error *error) {
    self->clip = clip;
    horde_scene_set_clip(&self->scene, self->asset, clip);
    return horde_scene_crowd_reset(&self->scene_crowd, &self->scene, error);
}

horde_status demo_reload(demo *self, horde_error *error) {
    horde_asset *asset = load_asset(self->options->file, NULL, error);
    if (!asset) {
        return error->status;
    }
    horde_sprites *sprites = make_sprites(self->options, asset);
    if (horde_crowd_set_asset(self->scene_crowd.crowd, asset, sprites, error) != HORDE_OK) {
        horde_sprites_destroy(sprites);
        horde_asset_destroy(asset);
        return error->status;
    }
    const horde_clip *playing = horde_asset_get_clip(self->asset, self->clip);
    uint32_t clip = playing ? horde_asset_find_clip(asset, playing->name) : HORDE_NONE;
    horde_sprites_destroy(self->sprites);
    horde_asset_destroy(self->asset);
    self->asset = asset;
    self->sprites = sprites;
    HORDE_TRY(vary(self, error));
    return demo_set_clip(self, clip, error);
}
