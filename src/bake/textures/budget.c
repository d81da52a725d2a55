/* Shares out the texture budget. Images that compression would spoil are kept exact first. The rest get the same number
 * of bytes for each unit of surface, as nearly as halving their sides allows. */
#include "asset/blocks.h"
#include "bake/textures/plan.h"
#include "import/model_limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define DEFAULT_BUDGET (UINT64_C(16) << 20)
#define MEBIBYTE 1048576.0
/* An image counts as covering at least this much of what the largest does. Eyes are small, and a rest pose may hide a
 * prop. */
#define LEAST_SHARE (1.0 / 64)

enum {
    TINY_PIXELS = 16 * 16,    /* exact whatever the budget */
    SMALL_PIXELS = 256 * 256, /* exact if there is room */
    PALETTE_COLORS = 256,
    TURNED_SIDE = 256, /* the least that a normal map needs to hold tangents that vary */
    MOST_NOTES = 32
};

typedef struct entry {
    horde_image_plan *plan;
    uint32_t width, height; /* the most that it may have */
    bool wants_exact, exact;
    uint32_t halvings;
} entry;

static bool has_few_colors(const horde_rig_image *image) {
    uint64_t slots[4 * PALETTE_COLORS] = {0}; /* a hash table of one more than each colour */
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height && count <= PALETTE_COLORS; i++) {
        uint32_t color;
        memcpy(&color, image->pixels + i * 4, sizeof color);
        uint32_t slot = (color * 0x9E3779B1U) >> 22;
        while (slots[slot] && slots[slot] != color + UINT64_C(1)) {
            slot = (slot + 1) % (4 * PALETTE_COLORS);
        }
        count += !slots[slot];
        slots[slot] = color + UINT64_C(1);
    }
    return count <= PALETTE_COLORS;
}

/* A dye mask's channels are unrelated, and a block has room for only one line through the colours. */
static bool wants_exact(const horde_image_plan *plan, const horde_rig_image *image) {
    uint64_t pixels = (uint64_t)image->width * image->height;
    return pixels <= SMALL_PIXELS || plan->unfiltered ||
           (pixels <= HORDE_MAX_SMALL_IMAGE_PIXELS && ((plan->roles & HORDE_ROLE_DYE) || has_few_colors(image)));
}

static uint32_t block_format(const horde_image_plan *plan) {
    if (plan->roles == HORDE_ROLE_NORMAL) {
        return HORDE_IMAGE_BC5;
    }
    return plan->cutoff > 0 || (plan->roles & HORDE_ROLE_DYE) ? HORDE_IMAGE_BC3 : HORDE_IMAGE_BC1;
}

/* A power of two, which every graphics API takes with all of its mipmaps. It is rounded down only if that is near. */
static uint32_t compressible_side(uint32_t side) {
    uint32_t power = HORDE_BLOCK_SIDE;
    while (power + power / 4 < side) {
        power *= 2;
    }
    return power;
}

/* Sets the plan's format and size, and returns the bytes that it takes on the GPU. */
static uint64_t apply(entry *self, bool raw, uint32_t halvings) {
    horde_image_plan *plan = self->plan;
    self->halvings = halvings;
    plan->format = raw ? HORDE_IMAGE_RGBA : block_format(plan);
    plan->width = horde_mipmap_side(self->width, halvings);
    plan->height = horde_mipmap_side(self->height, halvings);
    if (!raw) {
        plan->width = compressible_side(plan->width);
        plan->height = compressible_side(plan->height);
    }
    uint32_t levels = horde_mipmap_count(plan->width, plan->height);
    return plan->with_mipmaps * horde_image_bytes(plan->format, plan->width, plan->height, levels) +
           plan->without_mipmaps * horde_image_bytes(plan->format, plan->width, plan->height, 1);
}

static uint32_t most_halvings(const entry *self) {
    return horde_mipmap_count(self->width, self->height) - 1;
}

static entry describe(horde_image_plan *plan, const horde_rig_image *image) {
    uint32_t longest = image->width > image->height ? image->width : image->height;
    uint32_t sides[2] = {image->width, image->height};
    for (int i = 0; i < 2; i++) {
        if (longest > HORDE_MAX_IMAGE_SIDE) {
            sides[i] = horde_mipmap_side(sides[i] * HORDE_MAX_IMAGE_SIDE / longest, 0);
        }
        sides[i] = plan->turned && plan->turns_vary && sides[i] < TURNED_SIDE ? TURNED_SIDE : sides[i];
    }
    return (entry){plan, sides[0], sides[1], .wants_exact = wants_exact(plan, image)};
}

static int by_size(const void *left, const void *right) {
    const entry *a = left, *b = right;
    uint32_t own = a->width * a->height, other = b->width * b->height;
    return own != other ? (own > other) - (own < other) : (a->plan > b->plan) - (a->plan < b->plan);
}

static int by_falling_area(const void *left, const void *right) {
    const horde_image_plan *a = ((const entry *)left)->plan, *b = ((const entry *)right)->plan;
    return a->area != b->area ? (a->area < b->area) - (a->area > b->area) : (a > b) - (a < b);
}

/* From the smallest up, while the others still have a quarter of the budget, or all that they can use. */
static void choose_exact(entry *entries, size_t count, bool raw, uint64_t budget) {
    uint64_t used = 0, others = 0;
    qsort(entries, count, sizeof *entries, by_size);
    for (size_t i = 0; i < count; i++) {
        others += apply(&entries[i], raw, 0);
    }
    for (entry *self = entries; self < entries + count; self++) {
        uint64_t rest = others - apply(self, raw, 0), own = apply(self, true, 0);
        bool fits = used + own + (rest < budget / 4 ? rest : budget / 4) <= budget;
        self->exact = self->wants_exact && (fits || self->width * self->height <= TINY_PIXELS);
        used += self->exact ? own : 0;
        others = self->exact ? rest : others;
    }
}

/* Gives each image the largest size with at most `density` bytes for each unit of its share. Returns the total. */
static uint64_t apply_density(entry *entries, size_t count, bool raw, double density) {
    uint64_t total = 0;
    for (entry *self = entries; self < entries + count; self++) {
        uint64_t bytes = apply(self, raw || self->exact, 0);
        while (!self->exact && (double)bytes > density * self->plan->area && self->halvings < most_halvings(self)) {
            bytes = apply(self, raw, self->halvings + 1);
        }
        total += bytes;
    }
    return total;
}

static void share_out(entry *entries, size_t count, bool raw, uint64_t budget) {
    double low = 0, high = (double)budget / LEAST_SHARE;
    for (int step = 0; step < 48; step++) {
        double middle = (low + high) / 2;
        *(apply_density(entries, count, raw, middle) <= budget ? &low : &high) = middle;
    }
    uint64_t total = apply_density(entries, count, raw, low);
    /* Each halving frees three quarters, so much may be left over. */
    qsort(entries, count, sizeof *entries, by_falling_area);
    for (entry *self = entries; self < entries + count; self++) {
        uint32_t halvings = self->halvings;
        if (halvings > 0) {
            uint64_t without = total - apply(self, raw, halvings);
            total = without + apply(self, raw, halvings - (without + apply(self, raw, halvings - 1) <= budget));
        }
    }
}

static void report(const horde_job *job, const entry *entries, size_t count, uint64_t budget) {
    size_t notes = 0;
    for (const entry *self = entries; self < entries + count; self++) {
        const horde_image_plan *plan = self->plan;
        const horde_rig_image *image = &job->rig.images[plan->image];
        bool too_large = image->width > HORDE_MAX_IMAGE_SIDE || image->height > HORDE_MAX_IMAGE_SIDE;
        bool spoiled = self->wants_exact && plan->format != HORDE_IMAGE_RGBA;
        if (!(self->halvings || too_large || spoiled) || ++notes > MOST_NOTES) {
            continue;
        }
        if (self->halvings) {
            horde_job_say(job, HORDE_BAKE_NOTE,
                          "image \"%.200s\" is shrunk from %ux%u to %ux%u, to fit the --texture-budget of %.4g MiB",
                          image->name, image->width, image->height, plan->width, plan->height,
                          (double)budget / MEBIBYTE);
        } else if (too_large) {
            horde_job_say(job, HORDE_BAKE_NOTE,
                          "image \"%.200s\" is scaled from %ux%u to %ux%u, which every device can draw", image->name,
                          image->width, image->height, plan->width, plan->height);
        } else {
            horde_job_say(
                job, HORDE_BAKE_NOTE,
                "image \"%.200s\" is compressed: the --texture-budget of %.4g MiB has no room to keep it exact",
                image->name, (double)budget / MEBIBYTE);
        }
    }
    if (notes > MOST_NOTES) {
        horde_job_say(job, HORDE_BAKE_NOTE, "%zu more images are shrunk or compressed", notes - MOST_NOTES);
    }
}

horde_status horde_fit_images(horde_job *job, horde_image_plans plans) {
    bool raw = job->extras.raw_textures;
    uint64_t budget = job->extras.texture_budget ? job->extras.texture_budget : raw ? UINT64_MAX : DEFAULT_BUDGET;
    entry *entries = horde_job_allocate(job, plans.count, sizeof *entries);
    if (!entries) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    double largest = 0;
    for (size_t i = 0; i < plans.count; i++) {
        entries[i] = describe(&plans.items[i], &job->rig.images[plans.items[i].image]);
        largest = fmax(largest, plans.items[i].area);
    }
    for (size_t i = 0; i < plans.count; i++) {
        plans.items[i].area = fmax(plans.items[i].area / largest, LEAST_SHARE); /* fmax drops a NaN */
    }
    choose_exact(entries, plans.count, raw, budget);
    uint64_t least = apply_density(entries, plans.count, raw, 0);
    if (least > budget) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT,
                              "the texture budget is %" PRIu64 " bytes, and its images need at least %" PRIu64, budget,
                              least);
    }
    share_out(entries, plans.count, raw, budget);
    report(job, entries, plans.count, budget);
    return HORDE_OK;
}
