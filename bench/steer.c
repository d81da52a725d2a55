/* Steering on one core, beside DetourCrowd: one agent a square metre, half of them going each way, ten updates a
 * second. An update is one agent steered once; Horde's includes its flow fields, and writing it to its crowd.
 * usage: bench-steer FILE.horde [MOST_AGENTS] */
#include "cpu_time.h"
#include "require.h"
#include "steer/detour.h"
#include "support/random.h"

#include <horde/steer.h>

#include <math.h>

#define RADIUS 0.3F
#define SPEED 1.5F
#define MARGIN 20.0F /* of open ground round the crowd, which nobody gets across */

enum {
    TICK_RATE = 10,
    FRAME_RATE = 60,
    WARM_UP_SECONDS = 2,
    SECONDS = 5,
    RUNS = 3,              /* the best counts */
    MOST_IN_DETOUR = 16000 /* its proximity grid has 16-bit indices */
};

typedef struct walker {
    float position[2], velocity[2];
    float way; /* along X: 1 or -1 */
    bool crowded;
} walker;

typedef struct trial {
    const horde_asset *asset;
    walker *walkers; /* where they start, and then where they end */
    uint32_t count;
    float half_side;
    float option; /* the method's */
    double seconds, updates, bytes;
} trial;

static void run_detour(trial *test) {
    detour *crowd = detour_create(test->half_side + MARGIN, test->count, RADIUS, test->option * RADIUS);
    require(crowd);
    for (const walker *one = test->walkers; one < test->walkers + test->count; one++) {
        const float goal[2] = {one->way * (test->half_side + MARGIN - 1), one->position[1]};
        require(detour_add(crowd, one->position, goal, SPEED));
    }
    for (int tick = -WARM_UP_SECONDS * TICK_RATE; tick < SECONDS * TICK_RATE; tick++) {
        double start = cpu_seconds();
        detour_update(crowd, 1.0F / TICK_RATE);
        test->seconds += tick >= 0 ? cpu_seconds() - start : 0;
    }
    test->updates = (double)test->count * SECONDS * TICK_RATE;
    for (uint32_t i = 0; i < test->count; i++) {
        detour_get(crowd, i, test->walkers[i].position, test->walkers[i].velocity);
    }
    detour_destroy(crowd);
}

static void add_agents(const trial *test, horde_world *world, horde_crowd *crowd, horde_id *ids) {
    float half = test->half_side + MARGIN;
    for (uint32_t i = 0; i < test->count; i++) {
        const float *at = test->walkers[i].position;
        horde_spawn_desc desc = {.transform.position = {at[0], 0, at[1]}, .yaw = test->walkers[i].way * (float)M_PI_2};
        require((ids[i] = horde_crowd_spawn(crowd, &desc, &error)));
    }
    for (uint32_t first = 0; first < test->count; first += test->count / 2) {
        horde_goal_desc edge = {.position = {test->walkers[first].way * (half - 1), 0}, .size = {1, 2 * half}};
        horde_agent_desc desc = {.goal = horde_world_add_goal(world, &edge, &error),
                                 .speed = SPEED,
                                 .radius = RADIUS,
                                 .gait.manual = test->option == 0};
        require(desc.goal && horde_world_add(world, crowd, ids + first, test->count / 2, &desc, 0, &error) == HORDE_OK);
    }
}

static void run_horde(trial *test) {
    float half = test->half_side + MARGIN;
    horde_world_desc bounds = {.min = {-half, -half}, .max = {half, half}, .capacity = test->count};
    horde_world *world = horde_world_create(&bounds, &error);
    horde_crowd *crowd = horde_crowd_create(test->asset, &(horde_crowd_desc){.capacity = test->count}, &error);
    horde_id *ids = calloc(test->count, sizeof *ids);
    require(world && crowd && ids);
    add_agents(test, world, crowd, ids);
    for (int frame = -WARM_UP_SECONDS * FRAME_RATE; frame < SECONDS * FRAME_RATE; frame++) {
        uint64_t before = horde_world_get_info(world)->updates;
        double start = cpu_seconds();
        require(horde_world_step(world, 1.0 / FRAME_RATE, &error) == HORDE_OK);
        require(horde_crowd_advance(crowd, 1.0 / FRAME_RATE, &error) == HORDE_OK);
        test->seconds += frame >= 0 ? cpu_seconds() - start : 0;
        test->updates += frame >= 0 ? (double)(horde_world_get_info(world)->updates - before) : 0;
    }
    test->bytes = (double)horde_world_get_info(world)->agent_bytes;
    for (uint32_t i = 0; i < test->count; i++) {
        horde_motion now;
        require(horde_crowd_get(crowd, ids[i], HORDE_MOTION, &now, &error) == HORDE_OK);
        test->walkers[i] = (walker){
            {now.position[0], now.position[2]}, {now.velocity[0], now.velocity[2]}, .way = test->walkers[i].way};
    }
    free(ids);
    horde_world_destroy(world);
    horde_crowd_destroy(crowd);
}

static int by_x(const void *a, const void *b) {
    float first = ((const walker *)a)->position[0], second = ((const walker *)b)->position[0];
    return (first > second) - (first < second);
}

/* Prints the mean speed towards the goals, and how many are closer to another than 0.8 of their two radii. */
static void print_quality(const trial *test) {
    const float least = 0.8F * 2 * RADIUS;
    walker *end = test->walkers + test->count;
    qsort(test->walkers, test->count, sizeof(walker), by_x);
    double headway = 0, crowded = 0;
    for (walker *a = test->walkers; a < end; a++) {
        for (walker *b = a + 1; b < end && b->position[0] - a->position[0] < least; b++) {
            float x = b->position[0] - a->position[0], z = b->position[1] - a->position[1];
            a->crowded |= x * x + z * z < least * least;
            b->crowded |= x * x + z * z < least * least;
        }
        headway += a->velocity[0] * a->way;
        crowded += a->crowded;
    }
    printf(" %8.2f %9.2f%%", headway / test->count, 100 * crowded / test->count);
}

static void measure(const char *name, void (*run)(trial *), trial setting) {
    setting.half_side = sqrtf((float)setting.count) / 2;
    setting.walkers = calloc(setting.count, sizeof(walker));
    require(setting.walkers);
    trial best = {.seconds = INFINITY};
    for (int attempt = 0; attempt < RUNS; attempt++) {
        trial test = setting;
        test_random random = {1};
        for (uint32_t i = 0; i < test.count; i++) {
            float x = random_between(&random, -1, 1) * test.half_side;
            float z = random_between(&random, -1, 1) * test.half_side;
            test.walkers[i] = (walker){{x, z}, .way = i < test.count / 2 ? 1 : -1};
        }
        run(&test);
        best = test.seconds < best.seconds ? test : best;
    }
    printf("%-32s %9u %12.0f %10.3f", name, best.count, best.updates / (1000 * best.seconds),
           1000 * best.seconds / (SECONDS * FRAME_RATE));
    print_quality(&setting);
    printf(best.bytes > 0 ? " %6.1f\n" : "\n", best.bytes / best.count);
    fflush(stdout);
    free(setting.walkers);
}

int main(int argc, char **argv) {
    unsigned long most = argc > 2 ? strtoul(argv[2], NULL, 10) : 1000000;
    if (argc < 2 || argc > 3 || most < 1000 || most > 100000000) {
        fputs("usage: bench-steer FILE.horde [MOST_AGENTS]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    require(asset);
    printf("%-32s %9s %12s %10s %8s %10s %6s\n", "", "agents", "updates a ms", "ms a frame", "headway", "too close",
           "bytes");
    for (uint32_t count = 1000; count <= most; count *= 10) {
        if (count <= MOST_IN_DETOUR) {
            /* The first range is that of Recast's demo. The second is as far as Horde's agents see. */
            measure("DetourCrowd, range of 12 radii", run_detour, (trial){.count = count, .option = 12});
            measure("DetourCrowd, range of 4 radii", run_detour, (trial){.count = count, .option = 4});
        }
        measure("Horde", run_horde, (trial){asset, .count = count});
        measure("Horde, with gaits", run_horde, (trial){asset, .count = count, .option = 1});
    }
    horde_asset_destroy(asset);
    return 0;
}
