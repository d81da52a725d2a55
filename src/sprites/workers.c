/* Sharing a stage's items among the host's threads. */
#include "sprites/builder.h"

enum {
    MAX_WORKER_PIXELS = 4 << 20, /* of all workers together, unless one needs more */
    MIN_TASK_NANOSECONDS = 100000
};

void horde_sprites_free_workers(horde_sprite_builder *builder) {
    for (uint32_t i = 0; i < builder->worker_count; i++) {
        horde_canvas_free(&builder->workers[i].canvas, &builder->desc.host);
    }
    builder->worker_count = 0;
}

horde_status horde_sprites_make_workers(horde_sprite_builder *builder, size_t pixels, horde_error *error) {
    const horde_host *host = &builder->desc.host;
    horde_sprites_free_workers(builder);
    do {
        horde_sprite_worker *worker = &builder->workers[builder->worker_count++];
        *worker = (horde_sprite_worker){.frame = HORDE_NONE};
        if (!horde_canvas_build(&worker->canvas, &builder->mesh, &builder->mipmaps, pixels, host)) {
            return HORDE_OUT_OF_MEMORY(error);
        }
    } while (host->parallel_for && builder->worker_count < HORDE_MAX_WORKERS &&
             pixels <= MAX_WORKER_PIXELS / (builder->worker_count + 1));
    return HORDE_OK;
}

horde_status horde_sprites_use_level(horde_sprite_builder *builder, uint32_t level, horde_error *error) {
    horde_sprites_free_workers(builder);
    horde_level_mesh_free(&builder->mesh, &builder->desc.host);
    if (!horde_level_mesh_build(&builder->mesh, &builder->asset->info, level, &builder->desc.host)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    return horde_sprites_make_workers(builder, 0, error);
}

typedef struct batch {
    horde_sprite_builder *builder;
    horde_sprite_task *task;
    uint32_t first, end, worker_count;
} batch;

static void run_worker(void *context, uint32_t index) {
    const batch *work = context;
    /* A copy, so that no two threads write to one cache line. */
    horde_sprite_worker worker = work->builder->workers[index];
    uint64_t count = work->end - work->first;
    worker.first_item = work->first + (uint32_t)(count * index / work->worker_count);
    worker.end_item = work->first + (uint32_t)(count * (index + 1) / work->worker_count);
    worker.layer_count = 0;
    for (uint32_t item = worker.first_item; item < worker.end_item && !worker.gave_up; item++) {
        work->task(work->builder, &worker, item);
    }
    work->builder->workers[index] = worker;
}

uint32_t horde_sprites_run_workers(horde_sprite_builder *builder, uint32_t first, uint32_t end,
                                   horde_sprite_task *task) {
    double worthwhile = fmin((end - first) * builder->item_cost / MIN_TASK_NANOSECONDS, end - first);
    batch work = {builder, task, first, end, (uint32_t)fmax(fmin(worthwhile, builder->worker_count), 1)};
    horde_parallel_for(&builder->desc.host, work.worker_count, run_worker, &work);
    return work.worker_count;
}

void horde_sprites_pose(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t frame) {
    if (worker->frame == frame) {
        return;
    }
    const horde_sprite_moment *moment = &builder->moments[builder->frames[frame].moment];
    horde_blend blend = {0};
    horde_blend_add(&blend, builder->asset, moment->clip, moment->phase, 1);
    for (uint32_t i = 0; i < builder->mesh.point_count; i++) {
        horde_blend_vertex(&blend, builder->asset, builder->mesh.points[i], worker->canvas.positions[i],
                           worker->canvas.normals[i]);
    }
    worker->frame = frame;
}
