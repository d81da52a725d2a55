#include "stage/scene_crowd.h"

#include "base/error.h"
#include "stage/random.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BATCH = 256,              /* characters to each bulk call */
    BYTES_EACH = 256,         /* about what a character takes in the scene, the crowd and the driver together */
    STEERING_BYTES_EACH = 160 /* with its square metre of the flow fields */
};

/* Characters, laid out as the crowd's bulk calls take them. */
typedef struct batch {
    uint32_t count;
    horde_id ids[BATCH];
    horde_spawn_desc descs[BATCH];
} batch;

static void run_tasks(void *threads, uint32_t count, void (*task)(void *, uint32_t), void *context) {
#pragma omp parallel for schedule(dynamic) num_threads(threads ? *(int *)threads : omp_get_max_threads())
    for (uint32_t i = 0; i < count; i++) {
        task(context, i);
    }
}

horde_host horde_thread_host(int *threads) {
    return (horde_host){.parallel_for = *threads > 1 ? run_tasks : NULL, .user = threads};
}

horde_sprites *horde_make_sprites(const horde_asset *asset, const horde_sprites_desc *desc, horde_error *error) {
    horde_sprites_desc threaded = desc ? *desc : (horde_sprites_desc){0};
    threaded.host = (horde_host){.parallel_for = run_tasks};
    return horde_sprites_create(asset, &threaded, error);
}

static horde_spawn_desc describe(const horde_scene *scene, const horde_character *character) {
    uint32_t phase = character->phase + horde_scene_clock(scene, character->slot);
    horde_spawn_desc desc = {
        .transform.scale = {scene->scale, scene->scale, scene->scale},
        .yaw = character->yaw,
        .velocity = {sinf(character->yaw) * scene->speed, 0, cosf(character->yaw) * scene->speed},
        .play = {.clip = scene->clips[character->slot],
                 .mode = HORDE_MODE_LOOP,
                 .phase = (float)(phase >> 8) * 0x1p-24F},
    };
    horde_scene_position(scene, character, scene->time, desc.transform.position);
    return desc;
}

/* Fills a batch from `list`, starting at `first`. A list whose `items` is NULL means every character. */
static void gather(batch *chunk, const horde_scene_crowd *self, const horde_scene *scene, horde_indices list,
                   uint32_t first) {
    chunk->count = list.count - first < BATCH ? list.count - first : BATCH;
    horde_character characters[BATCH]; /* fetched first, so that their cache misses overlap */
    for (uint32_t i = 0; i < chunk->count; i++) {
        uint32_t index = list.items ? list.items[first + i] : first + i;
        chunk->ids[i] = self->ids[index];
        characters[i] = scene->characters[index];
    }
    for (uint32_t i = 0; i < chunk->count; i++) {
        chunk->descs[i] = describe(scene, &characters[i]);
    }
}

static horde_status set(const horde_scene_crowd *self, const batch *chunk, horde_property property, const void *first,
                        horde_error *error) {
    return horde_crowd_set_many(self->crowd, chunk->ids, chunk->count, property, first, sizeof *chunk->descs, error);
}

static horde_status fade(const horde_scene_crowd *self, batch *chunk, float seconds, horde_error *error) {
    for (uint32_t i = 0; i < chunk->count; i++) {
        chunk->descs[i].play.fade = seconds;
    }
    return horde_crowd_play_many(self->crowd, chunk->ids, chunk->count, &chunk->descs->play, sizeof *chunk->descs,
                                 error);
}

/* Linux overcommits memory: a huge allocation would succeed, and the program be killed when it used it. */
static horde_status check_memory(uint32_t count, bool steered, horde_error *error) {
    double needed = (double)count * (BYTES_EACH + (steered ? STEERING_BYTES_EACH : 0)) * 0x1p-30;
    double present = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) * 0x1p-30;
    if (needed > present) {
        return HORDE_FAIL(error, HORDE_ERROR_MEMORY,
                          "%u characters need about %.1f GiB of memory, and this machine has %.1f", count, needed,
                          present);
    }
    return HORDE_OK;
}

horde_status horde_scene_crowd_create(horde_scene_crowd *self, const horde_scene *scene, const horde_asset *asset,
                                      const horde_crowd_desc *desc, horde_error *error) {
    horde_indices all = {.count = scene->desc.count};
    *self = (horde_scene_crowd){.time = scene->time};
    bool steered = scene->desc.kind == HORDE_SCENE_SIEGE;
    HORDE_TRY(check_memory(all.count, steered, error));
    self->ids = calloc(all.count, sizeof(horde_id));
    if (!self->ids) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_crowd_desc sized = *desc;
    sized.capacity = all.count;
    self->crowd = horde_crowd_create(asset, &sized, error);
    if (!self->crowd) {
        return error->status;
    }
    batch chunk;
    for (uint32_t first = 0; first < all.count; first += BATCH) {
        gather(&chunk, self, scene, all, first);
        HORDE_TRY(horde_crowd_spawn_many(self->crowd, chunk.descs, chunk.count, sizeof *chunk.descs, self->ids + first,
                                         error));
    }
    if (steered) {
        HORDE_TRY(horde_siege_create(&self->siege, scene, desc->host, error));
        HORDE_TRY(horde_siege_add(&self->siege, scene, self->crowd, self->ids, error));
    }
    return horde_crowd_renderer_create(&self->renderer, self->crowd, &(horde_gl_desc){.host = desc->host}, error);
}

void horde_scene_crowd_destroy(horde_scene_crowd *self) {
    horde_crowd_renderer_destroy(&self->renderer);
    horde_siege_destroy(&self->siege);
    horde_crowd_destroy(self->crowd);
    free(self->ids);
    *self = (horde_scene_crowd){0};
}

horde_status horde_scene_crowd_reset(horde_scene_crowd *self, const horde_scene *scene, horde_error *error) {
    horde_indices all = {.count = scene->desc.count};
    batch chunk;
    for (uint32_t first = 0; first < all.count; first += BATCH) {
        gather(&chunk, self, scene, all, first);
        if (!self->siege.world) {
            HORDE_TRY(set(self, &chunk, HORDE_POSITION, chunk.descs->transform.position, error));
        }
        HORDE_TRY(set(self, &chunk, HORDE_SCALE, chunk.descs->transform.scale, error));
        HORDE_TRY(fade(self, &chunk, 0, error));
    }
    return self->siege.world ? horde_siege_add(&self->siege, scene, self->crowd, self->ids, error) : HORDE_OK;
}

horde_status horde_scene_crowd_vary(horde_scene_crowd *self, const horde_scene *scene, horde_error *error) {
    const horde_asset_info *info = horde_asset_get_info(horde_crowd_get_info(self->crowd)->asset);
    uint64_t random = ~scene->desc.seed;
    for (uint32_t index = 0; index < scene->desc.count; index++) {
        horde_look look = {.variant = horde_random_below(&random, info->variant_count)};
        for (uint32_t piece = 0; piece < info->piece_count; piece++) {
            look.pieces |= (uint64_t)horde_random_below(&random, 2) << piece;
        }
        for (int slot = 0; info->dyeings && slot < HORDE_DYE_SLOTS; slot++) {
            /* Any hue, faded as cloth is. Each channel is a hump, a third of the way round from the next. */
            float hue = (float)horde_random_below(&random, 360) / 60;
            float grey = 0.3F + (float)horde_random_below(&random, 60) / 100;
            float brightness = 0.3F + (float)horde_random_below(&random, 60) / 100;
            for (int channel = 0; channel < 3; channel++) {
                float level = fminf(fmaxf(fabsf(fmodf(hue + 2 * (float)channel, 6) - 3) - 1, 0), 1);
                level += grey * (1 - level);
                look.dyes[slot][channel] = brightness * level * level;
            }
            look.dyes[slot][3] = 1;
        }
        HORDE_TRY(horde_crowd_set(self->crowd, self->ids[index], HORDE_PIECES, &look.pieces, error));
        HORDE_TRY(horde_crowd_set(self->crowd, self->ids[index], HORDE_VARIANT, &look.variant, error));
        HORDE_TRY(horde_crowd_set(self->crowd, self->ids[index], HORDE_DYES, look.dyes, error));
    }
    return HORDE_OK;
}

static horde_status update(void *context, const horde_scene *scene, horde_error *error) {
    horde_scene_crowd *self = context;
    if (self->siege.world) {
        HORDE_TRY(horde_siege_step(&self->siege, scene, scene->time - self->time, error));
    }
    HORDE_TRY(horde_crowd_advance(self->crowd, scene->time - self->time, error));
    self->time = scene->time;
    batch chunk;
    for (uint32_t first = 0; first < scene->turned.count; first += BATCH) {
        gather(&chunk, self, scene, scene->turned, first);
        HORDE_TRY(set(self, &chunk, HORDE_YAW, &chunk.descs->yaw, error));
        HORDE_TRY(set(self, &chunk, HORDE_VELOCITY, chunk.descs->velocity, error));
    }
    for (uint32_t first = 0; first < scene->switched.count; first += BATCH) {
        gather(&chunk, self, scene, scene->switched, first);
        HORDE_TRY(fade(self, &chunk, HORDE_SCENE_FADE, error));
    }
    return HORDE_OK;
}

horde_counters horde_scene_crowd_count(const void *self) {
    const horde_crowd_renderer *renderer = self;
    const horde_gl_stats *stats = horde_gl_get_stats(renderer->gl);
    horde_list_counts eye = horde_crowd_renderer_counts(renderer, renderer->eye_list);
    horde_list_counts sun = horde_crowd_renderer_counts(renderer, renderer->sun_list);
    return (horde_counters){
        .gpu_bytes = stats->gpu_bytes,
        .drawn = eye.drawn,
        .compute_passes = {renderer->compute_passes[0], renderer->compute_passes[1]},
        .pass_triangles = {eye.triangles, sun.triangles},
        .upload_bytes = stats->upload_bytes,
        .draw_calls = stats->draw_calls,
        .triangles = stats->triangles,
        .trial_passes = stats->trial_passes,
        .cull_seconds = renderer->cull_seconds,
        .steer_seconds = ((const horde_scene_crowd *)self)->siege.seconds,
    };
}

horde_scene_renderer horde_scene_crowd_renderer(horde_scene_crowd *self) {
    return (horde_scene_renderer){
        .drawable = horde_crowd_drawable(&self->renderer), .update = update, .count = horde_scene_crowd_count};
}
