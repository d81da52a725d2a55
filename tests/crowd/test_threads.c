/* The threading rules, with real threads. Each result must be the one that a single thread gets;
 * tests/routes/threads.sh runs this under ThreadSanitizer. cmocka's assertions are for the main thread, so the others
 * only report. */
#include "crowd/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 4,
    COUNT = 6000,
    FRAMES = 4
};

static void on_each_thread(void *(*work)(void *), void *arguments, size_t stride) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, work, (char *)arguments + i * stride)) {
            abort();
        }
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

typedef struct loop {
    void (*task)(void *context, uint32_t index);
    void *context;
    uint32_t count;
    atomic_uint threads_begun;
} loop;

/* Tasks are dealt out in turn, so that no thread can take them all. Relaxed, so that the counter hides no race. */
static void *run_tasks(void *argument) {
    loop *shared = argument;
    uint32_t first = atomic_fetch_add_explicit(&shared->threads_begun, 1, memory_order_relaxed);
    for (uint32_t index = first; index < shared->count; index += THREADS) {
        shared->task(shared->context, index);
    }
    return NULL;
}

/* What the host lends one object. Nothing here is locked, since only the calling thread may use it. */
typedef struct lender {
    size_t allocations, loops;
} lender;

static void *reallocate(void *user, void *memory, size_t old_size, size_t new_size) {
    (void)old_size;
    ((lender *)user)->allocations++;
    if (!new_size) {
        free(memory);
        return NULL;
    }
    return realloc(memory, new_size);
}

static void parallel_for(void *user, uint32_t count, void (*task)(void *, uint32_t), void *context) {
    ((lender *)user)->loops++;
    on_each_thread(run_tasks, &(loop){task, context, count, 0}, 0);
}

typedef struct job {
    const horde_asset *asset;
    const horde_sprites *sprites;
    bool threaded;
    lender lent;
    horde_crowd *crowd;
    horde_view *view;
    horde_id ids[COUNT];
    test_random random;
    horde_error error;
    uint64_t digest;
} job;

static horde_host host_of(job *self) {
    return (horde_host){reallocate, self->threaded ? parallel_for : NULL, &self->lent};
}

static void digest(job *self, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        self->digest = self->digest * 1099511628211U + ((const uint8_t *)bytes)[i] + 1;
    }
}

static void digest_table(job *self, const horde_crowd *crowd, horde_table_kind kind) {
    horde_table table = horde_crowd_get_table(crowd, kind);
    digest(self, table.texels, (size_t)table.count * table.texel_words * sizeof(uint32_t));
}

static void *pose_and_make_sprites(void *argument) {
    job *self = argument;
    float positions[128][3] = {0}, normals[128][3] = {0};
    for (uint32_t step = 0; step < 10 * PUPPET_CLIP_COUNT; step++) {
        horde_asset_pose(self->asset, step % PUPPET_CLIP_COUNT, step / 40.0, positions[0], normals[0], &self->error);
        digest(self, positions, sizeof positions);
        digest(self, normals, sizeof normals);
    }
    horde_sprites_desc desc = {.host = host_of(self), .max_resolution = 12, .directions = 8};
    horde_sprites *sprites = horde_sprites_create(self->asset, &desc, &self->error);
    horde_crowd *crowd = horde_crowd_create(self->asset, &(horde_crowd_desc){.sprites = sprites}, &self->error);
    if (crowd) {
        digest_table(self, crowd, HORDE_TABLE_SPRITE_TILES);
        digest_table(self, crowd, HORDE_TABLE_SPRITE_TEXELS);
    }
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(sprites);
    return NULL;
}

static void *begin_crowd(void *argument) {
    job *self = argument;
    horde_crowd_desc desc = {.host = host_of(self), .sprites = self->sprites};
    self->crowd = horde_crowd_create(self->asset, &desc, &self->error);
    self->view = horde_view_create(self->crowd, &self->error);
    for (int i = 0; i < COUNT; i++) {
        horde_spawn_desc spawn = random_spawn(&self->random, 40);
        self->ids[i] = horde_crowd_spawn(self->crowd, &spawn, &self->error);
    }
    return NULL;
}

static void poll_all(job *self) {
    horde_event events[64];
    for (size_t count = 64; count == 64;) {
        horde_crowd_poll(self->crowd, events, 64, &count, &self->error);
        digest(self, &count, sizeof count);
    }
}

static void *ask(void *argument) {
    job *self = argument;
    const float eye[3] = {0, 2, 45};
    horde_id found[50] = {0};
    size_t count = 0;
    horde_query_desc box = {HORDE_QUERY_BOX, .box = {{-9, -9, -9}, {9, 9, 9}}, .touching = true};
    horde_crowd_find_all(self->crowd, &box, found, 50, &count, &self->error);
    digest(self, found, sizeof found);
    horde_motion motion = {0};
    horde_crowd_get(self->crowd, found[0], HORDE_MOTION, &motion, &self->error);
    digest(self, &motion, sizeof motion);
    horde_hit hit = {0};
    horde_crowd_pick(self->crowd, eye, (float[]){0, -0.1F, -1}, INFINITY, NULL, &hit, &self->error);
    digest(self, &hit.id, sizeof hit.id);
    horde_crowd_nearest(self->crowd, eye, INFINITY, NULL, &hit, &self->error);
    float matrix[16] = {0};
    horde_crowd_socket(self->crowd, hit.id, 0, matrix, &self->error);
    digest(self, matrix, sizeof matrix);
    return NULL;
}

static void *play_frame(void *argument) {
    job *self = argument;
    horde_camera camera = camera_at((float[]){0, 2, 45}, 0);
    horde_play_desc play = random_play(&self->random);
    horde_crowd_play_many(self->crowd, self->ids, COUNT / 10, &play, 0, &self->error);
    horde_crowd_advance(self->crowd, 0.3, &self->error);
    poll_all(self);
    ask(self);
    const horde_draw_list *list = horde_view_cull(self->view, &camera, &self->error);
    if (list) {
        digest(self, list->entries, list->entry_count * sizeof *list->entries);
        digest_table(self, self->crowd, HORDE_TABLE_FRAMES);
    }
    return NULL;
}

static void *end_crowd(void *argument) {
    job *self = argument;
    horde_view_destroy(self->view);
    horde_crowd_destroy(self->crowd);
    return NULL;
}

/* The last is done by the main thread alone. */
static job jobs[THREADS + 1];

static void begin_jobs(const horde_asset *asset, const horde_sprites *sprites) {
    for (int i = 0; i <= THREADS; i++) {
        jobs[i] = (job){.asset = asset, .sprites = sprites, .threaded = i < THREADS, .random = {1}};
    }
}

/* On new threads each time, so a crowd is handed from one to the next. */
static void do_jobs(void *(*work)(void *)) {
    on_each_thread(work, jobs, sizeof *jobs);
    work(&jobs[THREADS]);
}

static void assert_jobs_agree(void) {
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(jobs[i].error.message, "");
        assert_true(jobs[i].lent.loops > 0);
        assert_int_equal(jobs[i].digest, jobs[THREADS].digest);
    }
}

static void many_threads_read_one_asset(void **state) {
    (void)state;
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        horde_asset *asset = puppet_asset(&(puppet_desc){.store = store});
        require(horde_asset_get_info(asset)->animated_vertex_count <= 128);
        begin_jobs(asset, NULL);
        do_jobs(pose_and_make_sprites);
        assert_jobs_agree();
        horde_asset_destroy(asset);
    }
}

static void crowds_on_their_own_threads_share_an_asset_and_sprites(void **state) {
    (void)state;
    horde_asset *asset = puppet_asset(NULL);
    horde_sprites *sprites;
    assert_made(sprites = horde_sprites_create(asset, &(horde_sprites_desc){.max_resolution = 12}, &error));
    begin_jobs(asset, sprites);
    do_jobs(begin_crowd);
    for (int frame = 0; frame < FRAMES; frame++) {
        do_jobs(play_frame);
    }
    do_jobs(end_crowd);
    assert_jobs_agree();
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
}

static void many_threads_place_a_crowd_and_then_ask_it(void **state) {
    enum {
        MANY = 40000
    };
    (void)state;
    static horde_id ids[MANY];
    static horde_motion motions[MANY];
    horde_asset *asset = puppet_asset(NULL);
    begin_jobs(asset, NULL);
    /* The threads share the first job's crowd, whose twin is the last job's. */
    job *owners[2] = {&jobs[0], &jobs[THREADS]};
    for (int side = 0; side < 2; side++) {
        owners[side]->crowd = horde_crowd_create(asset, &(horde_crowd_desc){.host = host_of(owners[side])}, NULL);
        assert_ok(horde_crowd_spawn_many(owners[side]->crowd, NULL, MANY, 0, ids, &error));
        assert_ok(horde_crowd_attach_many(owners[side]->crowd, ids + 50, 100, 0, owners[side]->crowd, ids, &error));
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < MANY; i++) {
            motions[i] = random_motion(&jobs[0].random, 40);
        }
        ids[MANY - 1] = ids[MANY - 1 - frame % 2 * MANY / 2]; /* listed twice, after the first frame */
        for (int side = 0; side < 2; side++) {
            horde_crowd *crowd = owners[side]->crowd;
            assert_ok(
                horde_crowd_set_many(crowd, ids + 100, MANY - 100, HORDE_MOTION, motions, sizeof *motions, &error));
            advance_by(crowd, 0.3);
            assert_ok(horde_crowd_update(crowd, &error));
        }
        for (int i = 1; i < THREADS; i++) {
            jobs[i].crowd = jobs[0].crowd;
            jobs[i].lent = jobs[0].lent;
        }
        do_jobs(ask);
    }
    assert_jobs_agree();
    horde_crowd_destroy(jobs[0].crowd);
    horde_crowd_destroy(jobs[THREADS].crowd);
    horde_asset_destroy(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_read_one_asset),
        cmocka_unit_test(crowds_on_their_own_threads_share_an_asset_and_sprites),
        cmocka_unit_test(many_threads_place_a_crowd_and_then_ask_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
