/* Bakes the model in the current folder, and looks at the result. */
#ifndef HORDE_TESTS_BAKE_OVEN_H
#define HORDE_TESTS_BAKE_OVEN_H

#include "bake/model.h"
#include "support/scratch.h"

#include <horde/bake.h>

#define NAMES(...)                                                                                                     \
    ((horde_names){(const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})
#define CLIPS(...)                                                                                                     \
    .clips = (horde_bake_clip[]){__VA_ARGS__},                                                                         \
    .clip_count = sizeof((horde_bake_clip[]){__VA_ARGS__}) / sizeof(horde_bake_clip)

static const worm SMALL_WORM = {.joints = 4, .rings = 9, .sides = 6};

#define DYES(...)                                                                                                      \
    .dyes = (horde_bake_dye[]){__VA_ARGS__},                                                                           \
    .dye_count = sizeof((horde_bake_dye[]){__VA_ARGS__}) / sizeof(horde_bake_dye)
#define VARIANTS(...)                                                                                                  \
    .variants = (horde_bake_variant[]){__VA_ARGS__},                                                                   \
    .variant_count = sizeof((horde_bake_variant[]){__VA_ARGS__}) / sizeof(horde_bake_variant)
#define EXTRAS(...) .extras = (&(horde_bake_extras){__VA_ARGS__})

/* The notes and warnings of the last bake, a line each. */
extern char oven_messages[4096];

/* Gives `desc` model.gltf, unless it has inputs or a recipe. */
horde_bake_desc oven_desc(horde_bake_desc desc);
/* The asset lasts until the next call. */
const horde_asset *oven_bake(horde_bake_desc desc);
/* Returns the message. */
const char *oven_refuse(horde_bake_desc desc, horde_status status);

/* Good until the next call. */
typedef struct oven_pose {
    float (*positions)[3], (*normals)[3];
} oven_pose;

oven_pose oven_pose_at(const horde_asset *asset, uint32_t clip, double seconds);
horde_bounds oven_bounds_at(const horde_asset *asset, uint32_t clip, double seconds);

/* Starts a small worm; add clips and then call oven_finish. */
model oven_begin_worm(void);
/* What a bake says of a worm that was given no texture. */
#define WORM_NOTE                                                                                                      \
    "note: model.gltf: it has UVs but no image; if it has a texture, give that with --texture 'material#0=IMAGE'\n"
void oven_finish(model *self);
/* A small worm with the clips "sway" (1 s, closed) and "fall" (2 s, open). */
void oven_write_two_clips(void);

/* Writes a TGA file of one row. The texels are 0xRRGGBBAA. */
void oven_write_image(const char *path, const uint32_t *texels, uint8_t width);

#endif
