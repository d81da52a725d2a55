#include "stage/crowd_player.h"

#include "base/error.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BATCH = 256,     /* walkers to each bulk call */
    BYTES_EACH = 256 /* about what a walker takes in the scene, the crowd and the driver together */
};

/* Some walkers, as the crowd's bulk calls take them. */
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

static horde_spawn_desc describe(const horde_scene *scene, const horde_walker *walker) {
    uint32_t share = walker->phase + horde_scene_clock(scene, walker->slot);
    horde_spawn_desc desc = {
        .transform.scale = {scene->scale, scene->scale, scene->scale},
        .yaw = walker->yaw,
        .velocity = {sinf(walker->yaw) * scene->speed, 0, cosf(walker->yaw) * scene->speed},
        .play = {.clip = scene->clips[walker->slot], .mode = HORDE_MODE_LOOP, .phase = (float)(share >> 8) * 0x1p-24F},
    };
    horde_scene_position(scene, walker, scene->time, desc.transform.position);
    return desc;
}

/* Takes walkers from `first` on. A list with no items stands for all of them. */
static void gather(batch *some, const horde_crowd_player *player, const horde_scene *scene, horde_indices list,
                   uint32_t first) {
    some->count = list.count - first < BATCH ? list.count - first : BATCH;
    horde_walker walkers[BATCH]; /* fetched first, so that their cache misses overlap */
    for (uint32_t i = 0; i < some->count; i++) {
        uint32_t index = list.items ? list.items[first + i] : first + i;
        some->ids[i] = player->ids[index];
        walkers[i] = scene->walkers[index];
    }
    for (uint32_t i = 0; i < some->count; i++) {
        some->descs[i] = describe(scene, &walkers[i]);
    }
}

static horde_status set(const horde_crowd_player *player, const batch *some, horde_property property, const void *first,
                        horde_error *error) {
    return horde_crowd_set_many(player->crowd, some->ids, some->count, property, first, sizeof *some->descs, error);
}

static horde_status fade(const horde_crowd_player *player, batch *some, float seconds, horde_error *error) {
    for (uint32_t i = 0; i < some->count; i++) {
        some->descs[i].play.fade = seconds;
    }
    return horde_crowd_play_many(player->crowd, some->ids, some->count, &some->descs->play, sizeof *some->descs, error);
}

/* The system would lend more than it has, and then kill the program for using it. */
static horde_status check_memory(uint32_t count, horde_error *error) {
    double needed = (double)count * BYTES_EACH * 0x1p-30;
    double present = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) * 0x1p-30;
    if (needed > present) {
        return HORDE_FAIL(error, HORDE_ERROR_MEMORY,
                          "%u characters need about %.1f GiB of memory, and this machine has %.1f", count, needed,
                          present);
    }
    return HORDE_OK;
}

horde_status horde_crowd_player_create(horde_crowd_player *player, const horde_scene *scene, const horde_asset *asset,
                                       const horde_crowd_desc *desc, horde_error *error) {
    horde_indices all = {.count = scene->desc.count};
    *player = (horde_crowd_player){.time = scene->time};
    HORDE_TRY(check_memory(all.count, error));
    player->ids = calloc(all.count, sizeof(horde_id));
    if (!player->ids) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_crowd_desc sized = *desc;
    sized.capacity = all.count;
    player->crowd = horde_crowd_create(asset, &sized, error);
    if (!player->crowd) {
        return error->status;
    }
    batch some;
    for (uint32_t first = 0; first < all.count; first += BATCH) {
        gather(&some, player, scene, all, first);
        HORDE_TRY(horde_crowd_spawn_many(player->crowd, some.descs, some.count, sizeof *some.descs, player->ids + first,
                                         error));
    }
    return horde_crowd_renderer_create(&player->renderer, player->crowd, NULL, error);
}

void horde_crowd_player_destroy(horde_crowd_player *player) {
    horde_crowd_renderer_destroy(&player->renderer);
    horde_crowd_destroy(player->crowd);
    free(player->ids);
    *player = (horde_crowd_player){0};
}

horde_status horde_crowd_player_recast(horde_crowd_player *player, const horde_scene *scene, horde_error *error) {
    horde_indices all = {.count = scene->desc.count};
    batch some;
    for (uint32_t first = 0; first < all.count; first += BATCH) {
        gather(&some, player, scene, all, first);
        HORDE_TRY(set(player, &some, HORDE_POSITION, some.descs->transform.position, error));
        HORDE_TRY(set(player, &some, HORDE_SCALE, some.descs->transform.scale, error));
        HORDE_TRY(fade(player, &some, 0, error));
    }
    return HORDE_OK;
}

static horde_status follow(void *self, const horde_scene *scene, horde_error *error) {
    horde_crowd_player *player = self;
    HORDE_TRY(horde_crowd_advance(player->crowd, scene->time - player->time, error));
    player->time = scene->time;
    batch some;
    for (uint32_t first = 0; first < scene->turned.count; first += BATCH) {
        gather(&some, player, scene, scene->turned, first);
        HORDE_TRY(set(player, &some, HORDE_YAW, &some.descs->yaw, error));
        HORDE_TRY(set(player, &some, HORDE_VELOCITY, some.descs->velocity, error));
    }
    for (uint32_t first = 0; first < scene->switched.count; first += BATCH) {
        gather(&some, player, scene, scene->switched, first);
        HORDE_TRY(fade(player, &some, HORDE_SCENE_FADE, error));
    }
    return HORDE_OK;
}

horde_counters horde_crowd_player_count(const void *self) {
    const horde_crowd_renderer *renderer = self;
    const horde_gl_stats *stats = horde_gl_get_stats(renderer->gl);
    return (horde_counters){
        .gpu_bytes = stats->gpu_bytes,
        .drawn = renderer->eye_list ? renderer->eye_list->drawn : 0,
        .upload_bytes = stats->upload_bytes,
        .draw_calls = stats->draw_calls,
        .triangles = stats->triangles,
        .cull_seconds = renderer->cull_seconds,
    };
}

horde_player horde_crowd_player_interface(horde_crowd_player *player) {
    return (horde_player){
        .actor = horde_crowd_actor(&player->renderer), .follow = follow, .count = horde_crowd_player_count};
}
