/* Chooses between baked vertices and baked bones, within a budget. */
#include "bake/steps.h"
#include "bake/values.h"

#include <inttypes.h>

#define MEBIBYTE 1048576.0

/* Baked vertices draw faster. Without a budget, bones are chosen only above this size, and only if they halve it. */
#define LARGE_VERTICES (UINT64_C(16) << 20)

/* A first guess at the quantisation error, as a fraction of the mesh's size. It covers clips that travel little. */
#define USUAL_ROUNDING 5e-5F

typedef struct chooser {
    horde_job *job;
    const horde_error_metric *metric;
    const horde_skinned_mesh *skin;
    horde_baked_clips *clips;
    horde_frames *frames;
    float rounding; /* the quantisation error that the frames' spacing allows for */
    bool free_choice;
} chooser;

static horde_store other_store(horde_store store) {
    return store == HORDE_STORE_BONES ? HORDE_STORE_VERTICES : HORDE_STORE_BONES;
}

static uint64_t bytes_as(const chooser *self, horde_store store) {
    return horde_store_bytes(store, self->skin, self->frames);
}

static bool bones_can_hold(const horde_skinned_mesh *skin) {
    return !skin->morphed_mesh && skin->joint_count <= HORDE_MAX_STORED_JOINTS;
}

static horde_status refuse_bones(const horde_job *job, const horde_skinned_mesh *skin) {
    if (skin->morphed_mesh) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_UNSUPPORTED,
                              "bones cannot express the morph targets that clip '%s' moves on mesh '%s'; store "
                              "vertices, or leave that clip or mesh out",
                              skin->morphing_clip, skin->morphed_mesh);
    }
    return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "it has %u joints, and baked bones hold at most %d; store vertices",
                          skin->joint_count, HORDE_MAX_STORED_JOINTS);
}

/* Quantisation may use half of the tolerance. A fixed frame rate has no tolerance, so the default of 1% stands in. */
static float max_rounding(const chooser *self) {
    return (self->job->desc.tolerance > 0 ? self->job->desc.tolerance : 1) / 200 * self->skin->size;
}

static bool is_precise(const chooser *self, horde_store store) {
    return horde_store_rounding(store, self->skin, &self->frames->bounds) <= max_rounding(self);
}

static horde_store first_choice(const chooser *self) {
    const horde_bake_desc *desc = &self->job->desc;
    if (!self->free_choice) {
        return desc->store ? desc->store : HORDE_STORE_VERTICES;
    }
    uint64_t vertices = bytes_as(self, HORDE_STORE_VERTICES);
    uint64_t bones = bytes_as(self, HORDE_STORE_BONES);
    bool too_large = desc->budget ? vertices > desc->budget || vertices > HORDE_MAX_ANIMATION_BYTES
                                  : vertices > LARGE_VERTICES && bones < vertices / 2;
    bool too_coarse = !is_precise(self, HORDE_STORE_VERTICES) && is_precise(self, HORDE_STORE_BONES) &&
                      (!desc->budget || bones < desc->budget);
    return (too_large && bones < vertices) || too_coarse ? HORDE_STORE_BONES : HORDE_STORE_VERTICES;
}

static horde_status bake_as(chooser *self, horde_store store, horde_asset **asset) {
    float rounding = horde_store_rounding(store, self->skin, &self->frames->bounds);
    if (self->job->desc.tolerance > 0 && rounding > self->rounding) {
        self->rounding = fminf(rounding * 1.05F, max_rounding(self));
        HORDE_TRY(horde_make_frames(self->job, self->metric, self->clips, self->rounding, self->frames));
    }
    if (bytes_as(self, store) > HORDE_MAX_ANIMATION_BYTES) {
        return HORDE_JOB_FAIL(self->job, HORDE_ERROR_LIMIT,
                              "its animation would take %.0f MiB as %s, and the limit is %.0f MiB",
                              (double)bytes_as(self, store) / MEBIBYTE, horde_store_name(store),
                              (double)HORDE_MAX_ANIMATION_BYTES / MEBIBYTE);
    }
    if (bytes_as(self, store) > self->job->work_limit.frame_bytes) {
        return HORDE_JOB_FAIL(self->job, HORDE_ERROR_LIMIT,
                              "its animation would take %.0f MiB as %s, and the limit for a model of its size is %.0f "
                              "MiB; a larger budget lifts that",
                              (double)bytes_as(self, store) / MEBIBYTE, horde_store_name(store),
                              (double)self->job->work_limit.frame_bytes / MEBIBYTE);
    }
    return horde_assemble(self->job, store, self->clips, self->skin, self->frames, asset);
}

static horde_status over_budget(const chooser *self, const horde_asset_info *info) {
    char advice[400] = "";
    horde_store other = other_store(info->store);
    if (bytes_as(self, other) < info->animation_bytes && self->skin->morphed_mesh) {
        snprintf(advice, sizeof advice, "; bones cannot express the morph targets of mesh '%.200s'",
                 self->skin->morphed_mesh);
    } else if (bytes_as(self, other) < info->animation_bytes && self->job->desc.store) {
        snprintf(advice, sizeof advice, "; as %s it would be about %.2f MiB", horde_store_name(other),
                 (double)bytes_as(self, other) / MEBIBYTE);
    }
    return HORDE_JOB_FAIL(self->job, HORDE_ERROR_LIMIT,
                          "the budget is %" PRIu64 " bytes, and the least possible size is %" PRIu64
                          " bytes (%.2f MiB, as %s)%s. Fewer clips or a %s need less",
                          self->job->desc.budget, info->animation_bytes, (double)info->animation_bytes / MEBIBYTE,
                          horde_store_name(info->store), advice,
                          self->job->desc.tolerance > 0 ? "higher tolerance" : "lower frame rate");
}

static void explain(const chooser *self, const horde_asset_info *info) {
    const horde_job *job = self->job;
    horde_store other = other_store(info->store);
    double own = (double)info->animation_bytes / MEBIBYTE;
    if (self->free_choice && (job->desc.budget || info->store == HORDE_STORE_BONES)) {
        horde_job_say(job, HORDE_BAKE_NOTE, "chose to store %s: %.2f MiB, against %.2f MiB as %s%s",
                      horde_store_name(info->store), own, (double)bytes_as(self, other) / MEBIBYTE,
                      horde_store_name(other),
                      is_precise(self, other) ? "" : ", which would be too coarse for how far it travels");
    } else if (!job->desc.store && self->skin->morphed_mesh &&
               (job->desc.budget || info->animation_bytes > LARGE_VERTICES)) {
        horde_job_say(job, HORDE_BAKE_NOTE,
                      "chose to store vertices (%.2f MiB): bones cannot express the morph targets of mesh '%s'", own,
                      self->skin->morphed_mesh);
    }
}

horde_status horde_bake_in_best_store(horde_job *job, const horde_error_metric *metric, horde_baked_clips *clips,
                                      horde_frames *frames, horde_asset **asset) {
    const horde_skinned_mesh *skin = metric->skin;
    if (job->desc.store == HORDE_STORE_BONES && !bones_can_hold(skin)) {
        return refuse_bones(job, skin);
    }
    chooser self = {job, metric, skin, clips, frames, 0, job->desc.store == HORDE_STORE_AUTO && bones_can_hold(skin)};
    self.rounding = fminf(skin->size * USUAL_ROUNDING, max_rounding(&self));
    HORDE_TRY(horde_make_frames(job, metric, clips, self.rounding, frames));
    horde_store store = first_choice(&self);
    HORDE_TRY(bake_as(&self, store, asset));

    /* The estimate leaves out the timeline, which can tip vertices over the budget. */
    uint64_t budget = job->desc.budget ? job->desc.budget : UINT64_MAX;
    if (horde_asset_get_info(*asset)->animation_bytes > budget && self.free_choice && store == HORDE_STORE_VERTICES &&
        bytes_as(&self, HORDE_STORE_BONES) < bytes_as(&self, store)) {
        HORDE_TRY(bake_as(&self, HORDE_STORE_BONES, asset));
    }
    const horde_asset_info *info = horde_asset_get_info(*asset);
    if (info->animation_bytes > budget) {
        return over_budget(&self, info);
    }
    explain(&self, info);
    return HORDE_OK;
}
