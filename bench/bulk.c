/* What it costs to change a whole crowd at once, on one core: placing it beside a plain copy of the same bytes, ending
 * all its clips in one frame, and saving it.
 * usage: bench-bulk FILE.horde [COUNT] */
#include "cpu_time.h"
#include "require.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDS = 15
};

typedef struct army {
    horde_crowd *crowd;
    horde_id *ids;
    float (*places)[4], (*copies)[4];
    uint32_t count;
} army;

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(double seconds[ROUNDS]) {
    qsort(seconds, ROUNDS, sizeof *seconds, compare_times);
    return seconds[ROUNDS / 2] * 1e3;
}

static uint64_t take_changed_bytes(horde_crowd *crowd) {
    uint64_t bytes = 0;
    for (horde_range range; horde_crowd_take_changes(crowd, HORDE_TABLE_INSTANCES, &range, 1);) {
        bytes += range.count * sizeof(uint32_t[4]);
    }
    return bytes;
}

/* Each walks 3 m/s. The game's own pass over the places comes before both the copy and the call. */
static void move_all(const army *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        self->places[i][0] += 0.05F * sinf(self->places[i][3]);
        self->places[i][2] += 0.05F * cosf(self->places[i][3]);
    }
}

static void measure_placing(const army *self, const char *order) {
    double copying[ROUNDS], placing[ROUNDS], indexing[ROUNDS];
    uint64_t bytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        move_all(self);
        double start = cpu_seconds();
        memcpy(self->copies, self->places, self->count * sizeof *self->places);
        copying[round] = cpu_seconds() - start;
        move_all(self);
        start = cpu_seconds();
        require(!horde_crowd_set_many(self->crowd, self->ids, self->count, HORDE_PLACE, self->places,
                                      sizeof *self->places, &error));
        placing[round] = cpu_seconds() - start;
        require(!horde_crowd_advance(self->crowd, 1 / 60.0, &error) && !horde_crowd_update(self->crowd, &error));
        indexing[round] = cpu_seconds() - start - placing[round];
        bytes = take_changed_bytes(self->crowd);
    }
    printf("place, %-15s %6.2f ms, %.1f times a copy's %.2f; %.0f bytes each to upload; the index follows in %.1f ms\n",
           order, median_ms(placing), median_ms(placing) / median_ms(copying), median_ms(copying),
           (double)bytes / self->count, median_ms(indexing));
}

static void measure_ends(const army *self, const horde_asset *asset) {
    uint32_t next = horde_asset_get_info(asset)->clip_count > 1;
    const horde_play_desc play = {.mode = HORDE_MODE_THEN, .next_clip = next, .next_fade = 0.2F};
    double start = cpu_seconds(), worst = 0;
    require(!horde_crowd_play_many(self->crowd, self->ids, self->count, &play, 0, &error));
    printf("play on all            %6.1f ms\n", (cpu_seconds() - start) * 1e3);
    for (int frame = 0; frame < 60 * (horde_asset_get_clip(asset, 0)->duration + 0.3); frame++) {
        start = cpu_seconds();
        require(!horde_crowd_advance(self->crowd, 1 / 60.0, &error));
        for (size_t count = 1; count;) {
            horde_event events[256];
            require(!horde_crowd_poll(self->crowd, events, 256, &count, &error));
        }
        worst = fmax(worst, cpu_seconds() - start);
    }
    printf("all chain in one frame %6.1f ms, with their events\n", worst * 1e3);
}

static void measure_saving(const army *self, const horde_asset *asset) {
    size_t size;
    double start = cpu_seconds();
    require(!horde_crowd_save(self->crowd, NULL, 0, &size, &error));
    void *bytes = malloc(size);
    require(bytes && !horde_crowd_save(self->crowd, bytes, size, &size, &error));
    double saved = cpu_seconds();
    horde_crowd *copy = horde_crowd_restore(&(horde_restore_desc){.asset = asset}, bytes, size, &error);
    require(copy);
    printf("save                   %6.1f ms for %.0f bytes each; restore %.1f ms\n", (saved - start) * 1e3,
           (double)size / self->count, (cpu_seconds() - saved) * 1e3);
    horde_crowd_destroy(copy);
    free(bytes);
}

static void shuffle(const army *self) {
    for (uint32_t i = 1; i < self->count; i++) {
        uint32_t other = (uint32_t)(drand48() * (i + 1));
        horde_id id = self->ids[i];
        self->ids[i] = self->ids[other];
        self->ids[other] = id;
    }
}

int main(int argc, char **argv) {
    army self = {.count = argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1000000};
    if (argc < 2 || argc > 3 || !self.count) {
        fputs("usage: bench-bulk FILE.horde [COUNT]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    self.crowd = asset ? horde_crowd_create(asset, NULL, &error) : NULL;
    self.ids = calloc(self.count, sizeof *self.ids);
    self.places = calloc(self.count, sizeof *self.places);
    self.copies = calloc(self.count, sizeof *self.copies);
    require(self.crowd && self.ids && self.places && self.copies);
    require(!horde_crowd_spawn_many(self.crowd, NULL, self.count, 0, self.ids, &error));
    for (uint32_t i = 0; i < self.count; i++) {
        double side = sqrt(self.count);
        memcpy(self.places[i],
               (float[4]){(float)(drand48() * side), 0, (float)(drand48() * side), (float)(drand48() * 6)},
               sizeof *self.places);
    }
    measure_placing(&self, "in spawn order");
    measure_ends(&self, asset);
    measure_saving(&self, asset);
    shuffle(&self);
    measure_placing(&self, "shuffled");
    horde_crowd_destroy(self.crowd);
    horde_asset_destroy(asset);
    free(self.ids);
    free(self.places);
    free(self.copies);
    return 0;
}
