/* How long a bake takes, from the files on disk to an asset in memory. */
#include "bake/model.h"
#include "stage/timing.h"

#include <horde/bake.h>

#include <argp.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    KEYS_A_SECOND = 30,
    JOINTS = 40,
    SIDES = 50
};

typedef struct options {
    horde_names inputs;
    int seconds, vertices, runs;
} options;

static error_t parse(int key, char *argument, struct argp_state *state) {
    options *self = state->input;
    int *number = key == 's' ? &self->seconds : key == 'v' ? &self->vertices : key == 'r' ? &self->runs : NULL;
    if (number) {
        *number = (int)strtol(argument, NULL, 10);
    } else if (key == ARGP_KEY_ARGS) {
        self->inputs =
            (horde_names){(const char *const *)state->argv + state->next, (size_t)(state->argc - state->next)};
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    if (self->seconds < 1 || self->runs < 1 || self->vertices < 2 * SIDES || self->vertices > 1000000) {
        argp_error(state, "seconds and runs start at 1, and vertices go from 100 to 1000000");
    }
    return 0;
}

/* Every joint swings at a rate of its own, so no two frames are alike. */
static bool write_worm(const options *self, const char *folder, model *file) {
    size_t count = (size_t)self->seconds * KEYS_A_SECOND + 1;
    float *times = calloc(count * 2, sizeof *times);
    model_begin(file, folder);
    worm_add(file, (worm){JOINTS, self->vertices / SIDES, SIDES});
    for (int joint = 0; times && joint < JOINTS; joint++) {
        for (size_t i = 0; i < count; i++) {
            times[i] = (float)i / KEYS_A_SECOND;
            times[count + i] = 0.2F * sinf(times[i] * (2 + 0.173F * (float)joint) + (float)joint);
        }
        worm_bend(file, "writhe", joint, count, times, times + count);
    }
    bool written = model_finish(file) && times;
    free(times);
    return written;
}

static bool measure(const char *title, horde_bake_desc desc, int runs) {
    double wall = INFINITY;
    double processor = INFINITY;
    horde_asset_info info = {0};
    for (int run = 0; run < runs; run++) {
        horde_error error;
        double start = horde_seconds();
        clock_t ticks = clock();
        horde_asset *asset = horde_bake(&desc, &error);
        wall = fmin(wall, horde_seconds() - start);
        processor = fmin(processor, (double)(clock() - ticks) / CLOCKS_PER_SEC);
        if (!asset) {
            fprintf(stderr, "%s\n", error.message);
            return false;
        }
        info = *horde_asset_get_info(asset);
        horde_asset_destroy(asset);
    }
    printf("%-20s %8.3f %8.3f %9u %7u %11llu\n", title, wall, processor, info.animated_vertex_count, info.frame_count,
           (unsigned long long)info.animation_bytes);
    return true;
}

static bool measure_all(horde_names inputs, int runs) {
    printf("%-20s %8s %8s %9s %7s %11s\n", "best run", "wall s", "cpu s", "animated", "frames", "bytes");
    horde_bake_desc even = {.inputs = inputs, .store = HORDE_STORE_VERTICES, .frames_per_second = 30};
    horde_bake_desc bare = even;
    bare.no_levels = true;
    bool ok = measure("30 fps", even, runs) && measure("30 fps, no levels", bare, runs) &&
              measure("defaults", (horde_bake_desc){.inputs = inputs}, runs);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak memory: %ld MiB\n", usage.ru_maxrss / 1024);
    return ok;
}

int main(int argc, char **argv) {
    static const struct argp_option flags[] = {{"seconds", 's', "N", 0, "Of the made-up model's clip (default 100)", 0},
                                               {"vertices", 'v', "N", 0, "Of the made-up model (default 10000)", 0},
                                               {"runs", 'r', "N", 0, "Of each bake (default 3)", 0},
                                               {0}};
    static const struct argp parser = {.options = flags,
                                       .parser = parse,
                                       .args_doc = "[MODEL [CLIP_FILE...]]",
                                       .doc = "Times bakes of the given files, or of a made-up model with 40 joints."};
    options self = {.seconds = 100, .vertices = 10000, .runs = 3};
    argp_parse(&parser, argc, argv, 0, NULL, &self);
    if (self.inputs.count) {
        return measure_all(self.inputs, self.runs) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    char folder[] = P_tmpdir "/horde-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    model file;
    bool ok = write_worm(&self, ".", &file) && measure_all((horde_names){(const char *[]){file.path}, 1}, self.runs);
    remove("model.gltf");
    remove("model.bin");
    remove(folder);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
