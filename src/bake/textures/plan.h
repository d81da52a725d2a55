/* How each image is used, and the size and format that it is stored in. */
#ifndef HORDE_BAKE_TEXTURES_PLAN_H
#define HORDE_BAKE_TEXTURES_PLAN_H

#include "bake/steps.h"

/* What textures read from an image. */
enum {
    HORDE_ROLE_COLOR = 1, /* base or emissive: sRGB */
    HORDE_ROLE_NORMAL = 2,
    HORDE_ROLE_DYE = 4
};

typedef struct horde_image_plan {
    uint32_t image; /* the rig's */
    uint32_t roles;
    float cutoff;    /* above 0 for a cut-out: an alpha below this, from 0 to 1, is a hole */
    bool unfiltered; /* a texture shows its single pixels */
    /* The textures on the GPU that it makes: one for each way that it is sampled. */
    uint32_t with_mipmaps, without_mipmaps;
    double area;             /* of the surface that it covers */
    bool turned, turns_vary; /* a normal map for other tangents than the shaders derive; see tangents.c */

    uint32_t format; /* horde_image_format */
    uint32_t width, height;
} horde_image_plan;

typedef struct horde_image_plans {
    horde_image_plan *items; /* the job owns them */
    size_t count;
} horde_image_plans;

/* Lists the images that the welded mesh shows in any look, and fills in how. */
horde_status horde_find_image_uses(const horde_baker *baker, horde_image_plans *plans);
/* Part of that: sets `turned` and `turns_vary`. `plan_of` has one more than each image's place in `plans`. */
void horde_find_turned_maps(const horde_baker *baker, horde_image_plan *plans, const uint32_t *plan_of);
/* Chooses the formats and sizes, and says what the budget costs. */
horde_status horde_fit_images(horde_job *job, horde_image_plans plans);

/* Rewrites a `turned` normal map, of the plan's size, for the tangents that the shaders derive. */
horde_status horde_turn_normal_map(const horde_baker *baker, const horde_image_plan *plan, uint8_t *pixels);

#endif
