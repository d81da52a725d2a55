/* Draws the README's picture: a horde coming at the camera at dusk. */
#include "base/error.h"
#include "stage/context.h"
#include "stage/crowd_renderer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COLUMNS = 400,
    ROWS = 250,
    WIDTH = 1800,
    HEIGHT = 860,
    SUPERSAMPLE = 3
};

/* The camera is above the origin, and looks along -Z. */
static const horde_stage_settings dusk = {
    .viewpoint = {.eye = {0, 2.6f, 0}, .target = {0, 0.85f, -7}, .field_of_view = 40},
    .light = {.direction = {-0.62f, 0.48f, 0.62f},
              .sun = {1.6f, 1.2f, 0.78f},
              .sky = {0.15f, 0.19f, 0.32f},
              .ground = {0.07f, 0.055f, 0.05f},
              .fog = {0.62f, 0.28f, 0.13f},
              .fog_density = 0.004f},
    .ground = {0.13f, 0.105f, 0.075f},
    .shadow_reach = 22,
};

/* The zombies in the foreground, ahead of the grid. */
static const struct zombie {
    const char *clip;
    float phase, x, z, yaw;
} leaders[] = {
    {"walk", 0.2f, -0.6f, -4.45f, -0.2f}, {"attack", 0.3f, 1.1f, -4.8f, -0.4f}, {"run", 0.42f, -2.5f, -5.1f, 0.2f},
    {"rise", 0.42f, 2.3f, -4.6f, -0.6f},  {"walk", 0.1f, 3.7f, -5.8f, -0.7f},   {"rise", 0.1f, -1.5f, -4.35f, 0.3f},
    {"run", 0.9f, 0.3f, -6.3f, -0.1f},    {"walk", 0.7f, -3.9f, -6, 0.6f},
};

typedef struct poster {
    horde_asset *zombie;
    horde_crowd *crowd;
    horde_stage stage;
    horde_crowd_renderer renderer;
    horde_picture picture;
} poster;

static float random_between(float low, float high) {
    return low + (high - low) * (float)drand48();
}

static horde_status spawn(poster *self, struct zombie who, float size, horde_error *error) {
    float brightness = random_between(0.7f, 1.1f), warmth = random_between(-0.16f, 0.16f);
    horde_spawn_desc desc = {
        .transform = {.position = {who.x, 0, who.z}, .scale = {size, size, size}},
        .yaw = who.yaw,
        .tint = {brightness + warmth, brightness, brightness - warmth},
        .play = {.clip = horde_asset_find_clip(self->zombie, who.clip), .phase = who.phase},
    };
    return horde_crowd_spawn(self->crowd, &desc, error) ? HORDE_OK : error->status;
}

static horde_status spawn_all(poster *self, horde_error *error) {
    static const char *const clips[] = {"walk", "walk", "walk", "walk", "walk", "run", "run", "attack"};
    srand48(1);
    for (size_t i = 0; i < sizeof leaders / sizeof leaders[0]; i++) {
        HORDE_TRY(spawn(self, leaders[i], 1, error));
    }
    for (int row = 0; row < ROWS; row++) {
        for (int column = -COLUMNS / 2; column < COLUMNS / 2; column++) {
            struct zombie follower = {.clip = clips[lrand48() % 8]};
            follower.phase = random_between(0, 1);
            follower.x = 1.2f * ((float)column + random_between(0, 0.8f));
            follower.z = -7.2f - 1.3f * ((float)row + random_between(0, 0.7f));
            follower.yaw = atan2f(-follower.x, 3 - follower.z) + random_between(-0.35f, 0.35f);
            HORDE_TRY(spawn(self, follower, random_between(0.9f, 1.08f), error));
        }
    }
    return HORDE_OK;
}

static horde_status draw(poster *self, const char *path, horde_error *error) {
    HORDE_TRY(
        horde_stage_open(&self->stage, NULL, WIDTH * SUPERSAMPLE, HEIGHT * SUPERSAMPLE, HORDE_CONTEXT_ANY, error));
    HORDE_TRY(horde_crowd_renderer_create(&self->renderer, self->crowd, NULL, error));
    horde_drawable drawable = horde_crowd_drawable(&self->renderer);
    HORDE_TRY(horde_stage_draw(&self->stage, &dusk, &drawable, 1, error));
    HORDE_TRY(horde_target_read(&self->stage.target, &self->picture, error));
    horde_picture_shrink(&self->picture, SUPERSAMPLE);
    return horde_picture_write_png(&self->picture, path, error);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: make-poster zombie.horde OUT.png\n", stderr);
        return 2;
    }
    horde_error error;
    poster self = {.zombie = horde_asset_load(argv[1], NULL, &error)};
    self.crowd = self.zombie ? horde_crowd_create(self.zombie, NULL, &error) : NULL;
    bool done = self.crowd && spawn_all(&self, &error) == HORDE_OK && draw(&self, argv[2], &error) == HORDE_OK;
    if (!done) {
        fprintf(stderr, "make-poster: %s\n", error.message);
    }
    horde_picture_destroy(&self.picture);
    horde_crowd_renderer_destroy(&self.renderer);
    horde_stage_close(&self.stage);
    horde_crowd_destroy(self.crowd);
    horde_asset_destroy(self.zombie);
    return done ? 0 : 1;
}
