/* Horde's mesh levels beside meshoptimizer's at the same triangle counts, measured over every frame of every clip. */
#include "levels/ruler.h"

#include <horde/bake.h>

#include <meshoptimizer.h>

#include <argp.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FRAMES_PER_SECOND = 30,
    SAMPLES = 1500,    /* a frame, each way, beside the vertices */
    TRIAL_FRAMES = 24, /* on which meshoptimizer's best result is chosen */
    TRIAL_POSES = 3,   /* that it may simplify */
    SIGHTINGS = 300    /* pictures that decide which triangles are hidden */
};

typedef struct options {
    horde_names inputs;
    uint32_t stride;
    bool ours_only;
} options;

typedef struct subject {
    horde_asset *asset;
    const horde_asset_info *info;
    uint32_t frame_count;
    float *positions;
    ruler_pixel *pixels;
    ruler_mesh full;
} subject;

typedef struct entrant {
    const char *method;
    ruler_mesh mesh;
    ruler_result distances;
    double coverage; /* as a fraction of the full mesh's */
} entrant;

static uint32_t frames_in(const horde_clip *clip) {
    return (uint32_t)lroundf(clip->duration * FRAMES_PER_SECOND) + 1;
}

static void pose(subject *model, uint32_t frame) {
    uint32_t clip = 0;
    for (; frame >= frames_in(horde_asset_get_clip(model->asset, clip)); clip++) {
        frame -= frames_in(horde_asset_get_clip(model->asset, clip));
    }
    horde_asset_pose(model->asset, clip, (double)frame / FRAMES_PER_SECOND, model->positions, NULL, NULL);
    ruler_mesh_pose(&model->full, model->positions);
}

/* The level's triangles, over drawn vertices or welded by position. */
static ruler_mesh level_mesh(const horde_asset_info *info, uint32_t index, bool welded) {
    const horde_level *level = &info->levels[index];
    ruler_mesh mesh = ruler_mesh_create(level->triangle_count);
    uint32_t triangle = 0;
    for (uint32_t i = 0; i < level->part_count; i++) {
        const horde_part *part = &info->parts[level->first_part + i];
        const uint32_t *indices = &info->indices[welded ? part->first_depth_index : part->first_index];
        memcpy(mesh.corners[triangle], indices, part->index_count * sizeof *indices);
        for (uint32_t end = triangle + part->index_count / 3; triangle < end; triangle++) {
            mesh.double_sided[triangle] = info->materials[part->material].flags & HORDE_MATERIAL_DOUBLE_SIDED;
        }
    }
    return mesh;
}

static void measure(subject *model, entrant *entrants, uint32_t count, uint32_t stride) {
    double full_pixels = 0;
    for (entrant *next = entrants; next < entrants + count; next++) {
        *next = (entrant){.method = next->method, .mesh = next->mesh};
    }
    for (uint32_t frame = 0; frame < model->frame_count; frame += stride) {
        pose(model, frame);
        ruler_camera camera = ruler_aim(&model->full, frame / stride);
        full_pixels += ruler_draw(&model->full, &camera, model->pixels);
        for (entrant *next = entrants; next < entrants + count; next++) {
            ruler_mesh_pose(&next->mesh, model->positions);
            ruler_compare(&model->full, &next->mesh, SAMPLES, frame, &next->distances);
            next->coverage += ruler_draw(&next->mesh, &camera, model->pixels);
        }
    }
    for (entrant *next = entrants; next < entrants + count; next++) {
        next->coverage /= full_pixels;
    }
}

typedef struct variant {
    const char *name;
    bool welded, sloppy;
    unsigned options;
} variant;

static const variant variants[] = {
    {.name = "meshopt"},
    {.name = "meshopt, welded", .welded = true},
    {.name = "meshopt, sloppy", .welded = true, .sloppy = true},
#if MESHOPTIMIZER_VERSION >= 250
    {.name = "meshopt, pruned", .welded = true, .options = meshopt_SimplifyPrune},
    {.name = "meshopt, regular", .welded = true, .options = meshopt_SimplifyRegularize},
    {.name = "meshopt, pruned, regular", .welded = true, .options = meshopt_SimplifyPrune | meshopt_SimplifyRegularize},
#endif
};

enum {
    VARIANT_COUNT = sizeof variants / sizeof *variants
};

static uint32_t run_meshoptimizer(const variant *kind, const ruler_mesh *input, const float *positions,
                                  size_t vertex_count, uint32_t target, ruler_mesh *result) {
    size_t from = 3 * (size_t)input->count, to = 3 * (size_t)target, stride = 3 * sizeof *positions, count = 0;
    if (!kind->sloppy) {
        count = meshopt_simplify(result->corners[0], input->corners[0], from, positions, vertex_count, stride, to,
                                 FLT_MAX, kind->options, NULL);
    } else {
#if MESHOPTIMIZER_VERSION >= 250 /* which added an array of locked vertices */
        count = meshopt_simplifySloppy(result->corners[0], input->corners[0], from, positions, vertex_count, stride,
                                       NULL, to, FLT_MAX, NULL);
#else
        count = meshopt_simplifySloppy(result->corners[0], input->corners[0], from, positions, vertex_count, stride, to,
                                       FLT_MAX, NULL);
#endif
    }
    return (uint32_t)(count / 3);
}

/* meshoptimizer's result for the present pose. It cannot hit every count, so it gets the first that is no less than
 * `triangles`, unless that is over by more than a quarter. The result is empty if it stalls above that. */
static ruler_mesh simplify(const subject *model, const variant *kind, uint32_t triangles) {
    const horde_asset_info *info = model->info;
    ruler_mesh input = level_mesh(info, 0, kind->welded), result = ruler_mesh_create(input.count);
    size_t vertex_count = kind->welded ? info->animated_vertex_count : info->levels[0].vertex_count;
    uint32_t *animated = ruler_allocate(vertex_count, sizeof *animated);
    for (uint32_t i = 0; i < vertex_count; i++) {
        animated[i] = kind->welded ? i : info->vertices[i].animated;
    }
    /* Unused vertices must go, or it would take them for seams. */
    vertex_count = meshopt_optimizeVertexFetch(animated, input.corners[0], 3 * (size_t)input.count, animated,
                                               vertex_count, sizeof *animated);
    float *positions = ruler_allocate(vertex_count, 3 * sizeof *positions);
    for (size_t i = 0; i < vertex_count; i++) {
        memcpy(&positions[3 * i], &model->positions[3 * animated[i]], 3 * sizeof *positions);
    }
    uint32_t chosen = 0, count = 0;
    for (uint32_t target = triangles, most = triangles + triangles / 4;
         target <= most && target <= input.count && count < triangles; target += triangles / 64 + 1) {
        count = run_meshoptimizer(kind, &input, positions, vertex_count, target, &result);
        chosen = count <= most ? target : chosen;
    }
    result.count = chosen ? run_meshoptimizer(kind, &input, positions, vertex_count, chosen, &result) : 0;
    for (uint32_t corner = 0; corner < 3 * result.count; corner++) {
        result.corners[corner / 3][corner % 3] = animated[result.corners[corner / 3][corner % 3]];
        result.double_sided[corner / 3] = true; /* in its favour: the materials are lost */
    }
    free(positions);
    free(animated);
    ruler_mesh_destroy(&input);
    return result;
}

static double mean_of(const entrant *result) {
    return result->distances.sum / result->distances.sample_count;
}

/* Every variant on several poses; the winner has the least product of largest and mean distance. */
static entrant best_rival(subject *model, uint32_t triangles, uint32_t stride) {
    entrant rivals[TRIAL_POSES * VARIANT_COUNT], best = {0};
    uint32_t count = 0;
    for (uint32_t trial = 0; trial < TRIAL_POSES * VARIANT_COUNT; trial++) {
        pose(model, model->frame_count * (trial / VARIANT_COUNT) / TRIAL_POSES);
        const variant *kind = &variants[trial % VARIANT_COUNT];
        rivals[count] = (entrant){.method = kind->name, .mesh = simplify(model, kind, triangles)};
        if (rivals[count++].mesh.count == 0) {
            ruler_mesh_destroy(&rivals[--count].mesh);
        }
    }
    measure(model, rivals, count, model->frame_count / TRIAL_FRAMES + 4 * stride - 3);
    for (entrant *rival = rivals; rival < rivals + count; rival++) {
        entrant loser = *rival;
        if (!best.method || rival->distances.largest * mean_of(rival) < best.distances.largest * mean_of(&best)) {
            loser = best;
            best = *rival;
        }
        ruler_mesh_destroy(&loser.mesh);
    }
    return best;
}

static void print_row(const subject *model, const entrant *result, const horde_level *level) {
    double percent = 100 / model->info->size;
    printf("| %s | %u | %.2f | %.2f | %.3f | %.1f |", result->method, result->mesh.count,
           result->distances.largest * percent, result->distances.largest_seen * percent, mean_of(result) * percent,
           result->coverage * 100);
    if (level) {
        printf(" %.2f | %u |\n", level->error, level->vertex_count);
    } else {
        puts(" | |");
    }
}

static void compare_levels(subject *model, const options *chosen) {
    for (uint32_t sighting = 0; sighting < SIGHTINGS; sighting++) {
        pose(model, (uint32_t)((uint64_t)model->frame_count * sighting / SIGHTINGS));
        ruler_camera camera = ruler_aim(&model->full, sighting);
        ruler_draw(&model->full, &camera, model->pixels);
    }
    puts("| method | triangles | largest | largest in sight | mean | silhouette | stored error | drawn vertices |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|");
    for (uint32_t level = 1; level < model->info->level_count; level++) {
        entrant entrants[2] = {{.method = "**Horde**", .mesh = level_mesh(model->info, level, true)}};
        if (!chosen->ours_only) {
            entrants[1] = best_rival(model, entrants[0].mesh.count, chosen->stride);
        }
        uint32_t count = entrants[1].method ? 2 : 1;
        measure(model, entrants, count, chosen->stride);
        for (uint32_t i = 0; i < count; i++) {
            print_row(model, &entrants[i], i == 0 ? &model->info->levels[level] : NULL);
            ruler_mesh_destroy(&entrants[i].mesh);
        }
    }
}

static horde_asset *timed_bake(const options *chosen, bool no_levels) {
    struct timespec start, end;
    horde_error error;
    clock_t processor_start = clock();
    timespec_get(&start, TIME_UTC);
    horde_asset *asset = horde_bake(&(horde_bake_desc){.inputs = chosen->inputs, .no_levels = no_levels}, &error);
    timespec_get(&end, TIME_UTC);
    if (!asset) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    printf("Baked %s levels in %.0f ms (%.0f ms of processor time).\n", no_levels ? "without" : "with",
           (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6,
           (double)(clock() - processor_start) * 1e3 / CLOCKS_PER_SEC);
    return asset;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    options *chosen = state->input;
    char *end = NULL;
    switch (key) {
    case 's':
        chosen->stride = (uint32_t)strtoul(text, &end, 10);
        if (*end || chosen->stride == 0 || chosen->stride > UINT16_MAX) {
            argp_error(state, "--stride takes a whole number from 1 to 65535");
        }
        return 0;
    case 'o':
        chosen->ours_only = true;
        return 0;
    case ARGP_KEY_ARGS:
        chosen->inputs =
            (horde_names){(const char *const *)state->argv + state->next, (size_t)(state->argc - state->next)};
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_usage(state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv) {
    static const struct argp_option flags[] = {{"stride", 's', "N", 0, "Measure every Nth frame only", 0},
                                               {"ours-only", 'o', NULL, 0, "Leave meshoptimizer out", 0},
                                               {0}};
    options chosen = {.stride = 1};
    argp_err_exit_status = 2;
    argp_parse(&(struct argp){.options = flags, .parser = parse_option, .args_doc = "MODEL [CLIP_FILE...]"}, argc, argv,
               0, NULL, &chosen);
    horde_asset_destroy(timed_bake(&chosen, true));
    subject model = {.asset = timed_bake(&chosen, false)};
    model.info = horde_asset_get_info(model.asset);
    for (uint32_t clip = 0; clip < model.info->clip_count; clip++) {
        model.frame_count += frames_in(horde_asset_get_clip(model.asset, clip));
    }
    model.positions = ruler_allocate(model.info->animated_vertex_count, 3 * sizeof *model.positions);
    model.pixels = ruler_allocate((size_t)RULER_PICTURE_SIZE * RULER_PICTURE_SIZE, sizeof *model.pixels);
    model.full = level_mesh(model.info, 0, true);
    printf("The rival is meshoptimizer %d.%d.\n", MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
    printf("%u triangles, %u drawn vertices, %u frames. Distances and areas are percentages.\n\n", model.full.count,
           model.info->levels[0].vertex_count, model.frame_count);
    compare_levels(&model, &chosen);
    ruler_mesh_destroy(&model.full);
    free(model.pixels);
    free(model.positions);
    horde_asset_destroy(model.asset);
    return 0;
}
