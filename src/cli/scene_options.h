/* The SCENE flags of the commands that draw. */
#ifndef HORDE_CLI_SCENE_OPTIONS_H
#define HORDE_CLI_SCENE_OPTIONS_H

#include "stage/context.h"
#include "stage/scene.h"

#include <argp.h>

enum {
    SCENE_MAX_COUNTS = 16,
    SCENE_MAX_COUNT = 100000000,
    SCENE_MAX_FRAMES = 1000000
};

typedef struct scene_options {
    bool takes_counts;  /* set it before parsing to let --count be a list */
    const char *file;   /* only scene_file_argp sets it */
    const char *output; /* what the command will write, or NULL */
    bool has_kind;
    horde_scene_kind kind;
    uint32_t counts[SCENE_MAX_COUNTS];
    size_t count_count;
    const char *clip;
    int width, height;
    uint64_t seed;
    bool full_detail, varied;
    horde_path path;
    float quality;
    int threads;
    horde_context_kind context;
} scene_options;

/* argp children whose input is a scene_options. The second also takes FILE. */
extern const struct argp scene_options_argp, scene_file_argp;

scene_options scene_options_default(void);
horde_scene_desc scene_options_desc(const scene_options *options, uint32_t count, uint32_t clip);

#endif
