/* Carries out the plans, one image at a time: decodes it, resizes it, and compresses it and its mipmaps. */
#include "asset/blocks.h"
#include "bake/textures/plan.h"
#include "bake/textures/resize.h"
#include "base/vector.h"
#include "import/images.h"

#include <stb_dxt.h>
#include <stdlib.h>

enum {
    TEXELS = HORDE_BLOCK_SIDE * HORDE_BLOCK_SIDE,
    PREVIEW_PIXELS = 512 * 512
};

typedef struct level {
    horde_image image;
    uint32_t format;
    bool cut_out;
    uint8_t *blocks;
} level;

/* A block has room for one line through its colours, which clear texels would waste. Filtering also blends them in. */
static void fill_clear_texels(uint8_t texels[TEXELS][4]) {
    uint32_t sums[4] = {0};
    for (int i = 0; i < TEXELS; i++) {
        for (int channel = 0; channel < 4; channel++) {
            sums[channel] += texels[i][3] * (channel < 3 ? texels[i][channel] : 1U);
        }
    }
    for (int i = 0; sums[3] && i < TEXELS; i++) {
        for (int channel = 0; texels[i][3] == 0 && channel < 3; channel++) {
            texels[i][channel] = (uint8_t)(sums[channel] / sums[3]);
        }
    }
}

/* Mipmaps shorten normals. The shader finds Z from X and Y, which needs them at full length. */
static void compress_normals(uint8_t texels[TEXELS][4], uint8_t *block) {
    uint8_t pairs[TEXELS][2];
    for (int i = 0; i < TEXELS; i++) {
        float normal[3] = {(float)texels[i][0] - 127.5F, (float)texels[i][1] - 127.5F, (float)texels[i][2] - 127.5F};
        float scale = 127.5F / horde_length(normal);
        pairs[i][0] = (uint8_t)horde_min(normal[0] * scale + 128, UINT8_MAX);
        pairs[i][1] = (uint8_t)horde_min(normal[1] * scale + 128, UINT8_MAX);
    }
    stb_compress_bc5_block(block, (const uint8_t *)pairs);
}

static horde_status compress_row(void *context, size_t row) {
    const level *self = context;
    const horde_image *image = &self->image;
    uint8_t *block = self->blocks + row * horde_image_bytes(self->format, image->width, 1, 1);
    for (size_t left = 0; left < image->width; left += HORDE_BLOCK_SIDE, block += horde_block_bytes(self->format)) {
        uint8_t texels[TEXELS][4];
        for (size_t i = 0; i < TEXELS; i++) { /* the sides are powers of two, and the smallest mipmaps repeat */
            size_t x = (left + i % HORDE_BLOCK_SIDE) & (image->width - 1);
            size_t y = (row * HORDE_BLOCK_SIDE + i / HORDE_BLOCK_SIDE) & (image->height - 1);
            memcpy(texels[i], image->pixels + (y * image->width + x) * 4, 4);
            texels[i][3] = self->format == HORDE_IMAGE_BC3 ? texels[i][3] : UINT8_MAX;
        }
        if (self->cut_out) {
            fill_clear_texels(texels);
        }
        if (self->format == HORDE_IMAGE_BC5) {
            compress_normals(texels, block);
        } else {
            stb_compress_dxt_block(block, (const uint8_t *)texels, self->format == HORDE_IMAGE_BC3, STB_DXT_HIGHQUAL);
        }
    }
    return HORDE_OK;
}

static bool is_opaque(horde_image image) {
    uint8_t all = UINT8_MAX;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        all &= image.pixels[i * 4 + 3];
    }
    return all == UINT8_MAX;
}

/* The mesh levels look up colours in the rig's base images. A mipmap serves, unless single texels matter. */
static bool keep_preview(horde_job *job, const horde_image_plan *plan, horde_image image) {
    horde_rig_image *kept = &job->rig.images[plan->image];
    size_t pixels = (size_t)image.width * image.height;
    if (kept->pixels || !(plan->roles & HORDE_ROLE_COLOR) ||
        (pixels > PREVIEW_PIXELS && plan->cutoff == 0 && !plan->unfiltered)) {
        return true;
    }
    uint8_t *copy = horde_job_allocate(job, pixels, 4);
    if (copy) {
        *kept =
            (horde_rig_image){image.width, image.height, memcpy(copy, image.pixels, pixels * 4), .name = kept->name};
    }
    return copy;
}

/* `scratch` holds the first level, which each later one overwrites. */
static horde_status compress_levels(horde_job *job, const horde_image_plan *plan, const horde_resizer *resizer,
                                    level current, uint8_t *scratch) {
    for (uint32_t left = horde_mipmap_count(plan->width, plan->height); left > 0; left--) {
        size_t rows = (current.image.height + HORDE_BLOCK_SIDE - 1) / HORDE_BLOCK_SIDE;
        HORDE_TRY(horde_job_run(job, rows, compress_row, &current, job->done));
        if (!keep_preview(job, plan, current.image)) {
            return HORDE_JOB_OUT_OF_MEMORY(job);
        }
        current.blocks += horde_image_bytes(current.format, current.image.width, current.image.height, 1);
        current.image = horde_halve(resizer, current.image, scratch);
    }
    return HORDE_OK;
}

/* Closes `source` as soon as it can. `pixels` has room for the plan's size. */
static horde_status convert(horde_baker *baker, horde_image_plan *plan, const horde_resizer *resizer,
                            horde_open_image *source, uint8_t *pixels) {
    horde_job *job = baker->job;
    horde_image image = {plan->width, plan->height, pixels};
    if (!horde_resize(resizer, source->image, plan->cutoff, plan->width, plan->height, pixels)) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    horde_image_close(source);
    HORDE_TRY(plan->turned ? horde_turn_normal_map(baker, plan, pixels) : HORDE_OK);
    if (plan->format == HORDE_IMAGE_RGBA) {
        horde_rig_image *kept = &job->rig.images[plan->image];
        *kept = kept->pixels ? *kept : (horde_rig_image){plan->width, plan->height, pixels, .name = kept->name};
        return HORDE_OK;
    }
    plan->format = plan->format == HORDE_IMAGE_BC3 && is_opaque(image) ? HORDE_IMAGE_BC1 : plan->format;
    level first = {image, plan->format, plan->cutoff > 0 && !(plan->roles & HORDE_ROLE_DYE),
                   baker->images.bytes + baker->images.size};
    return compress_levels(job, plan, resizer, first, pixels);
}

static void leave_out(horde_job *job, uint32_t image) {
    horde_job_say(job, HORDE_BAKE_WARNING, "a texture is left out: " HORDE_DAMAGED_IMAGE, job->rig.images[image].name);
    for (horde_material *material = job->rig.materials; material < job->rig.materials + job->rig.material_count;
         material++) {
        if (material->emissive_texture.image == image) { /* or the whole surface would glow */
            memset(material->emissive, 0, sizeof material->emissive);
        }
        horde_texture *textures[] = {&material->base_texture, &material->normal_texture, &material->emissive_texture};
        for (size_t i = 0; i < sizeof textures / sizeof(horde_texture *); i++) {
            textures[i]->image = textures[i]->image == image ? HORDE_NONE : textures[i]->image;
        }
    }
}

static horde_status store_image(horde_baker *baker, horde_image_plan *plan, const horde_resizer *resizer) {
    horde_job *job = baker->job;
    horde_stored_images *stored = &baker->images;
    const horde_rig_image *image = &job->rig.images[plan->image];
    horde_open_image source;
    horde_status status = horde_image_open(image, &source);
    if (status == HORDE_ERROR_FORMAT && !image->required) {
        leave_out(job, plan->image);
        return HORDE_OK;
    }
    if (status != HORDE_OK) {
        return status == HORDE_ERROR_MEMORY ? HORDE_JOB_OUT_OF_MEMORY(job)
                                            : HORDE_JOB_FAIL(job, status, HORDE_DAMAGED_IMAGE, image->name);
    }
    bool raw = plan->format == HORDE_IMAGE_RGBA;
    uint8_t *scratch = raw ? NULL : malloc((size_t)plan->width * plan->height * 4);
    status = raw || scratch ? convert(baker, plan, resizer, &source, raw ? stored->bytes + stored->size : scratch)
                            : HORDE_JOB_OUT_OF_MEMORY(job);
    horde_image_close(&source);
    free(scratch);
    stored->index_of[plan->image] = (uint32_t)stored->count;
    stored->formats[stored->count] = plan->format;
    stored->records[stored->count++] = (horde_file_image){plan->width, plan->height, stored->size};
    stored->size += (size_t)horde_stored_image_bytes(plan->format, plan->width, plan->height);
    return status;
}

horde_status horde_bake_textures(horde_baker *baker) {
    horde_job *job = baker->job;
    if (!job->rig.image_count) {
        return HORDE_OK;
    }
    horde_image_plans plans;
    HORDE_TRY(horde_find_image_uses(baker, &plans));
    HORDE_TRY(horde_fit_images(job, plans));
    uint64_t size = 0;
    for (const horde_image_plan *plan = plans.items; plan < plans.items + plans.count; plan++) {
        size += horde_stored_image_bytes(plan->format, plan->width, plan->height);
    }
    horde_stored_images *stored = &baker->images;
    stored->index_of = horde_job_allocate(job, job->rig.image_count, sizeof *stored->index_of);
    stored->records = horde_job_allocate(job, plans.count, sizeof *stored->records);
    stored->formats = horde_job_allocate(job, plans.count, sizeof *stored->formats);
    stored->bytes = (size_t)size == size ? horde_job_allocate(job, (size_t)size, 1) : NULL;
    horde_resizer *resizers = horde_job_allocate(job, 2, sizeof *resizers);
    if (!stored->index_of || !stored->records || !stored->formats || !stored->bytes || !resizers) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    memset(stored->index_of, 0xFF, job->rig.image_count * sizeof *stored->index_of); /* HORDE_NONE */
    horde_resizer_init(&resizers[0], false);
    horde_resizer_init(&resizers[1], true);
    for (horde_image_plan *plan = plans.items; plan < plans.items + plans.count; plan++) {
        HORDE_TRY(store_image(baker, plan, &resizers[plan->roles & HORDE_ROLE_COLOR ? 1 : 0]));
    }
    horde_free_image_files(&job->rig);
    return HORDE_OK;
}
