/* Chooses between baked vertices and baked bones, within a budget. */
#include "bake/steps.h"
#include "bake/values.h"

#include <inttypes.h>

#define MEBIBYTE 1048576.0
#define MAX_STORED_JOINTS (UINT16_MAX + 1)

/* Baked vertices draw faster. Without a budget, bones are chosen only above this size, and only if they halve it. */
#define LARGE_VERTICES (UINT64_C(16) << 20)

/* A first guess at the quantisation error, as a fraction of the mesh's size. It covers clips that travel little. */
#define USUAL_ROUNDING 5e-5F

static horde_store other_store(horde_store store) {
    return store == HORDE_STORE_BONES ? HORDE_STORE_VERTICES : HORDE_STORE_BONES;
}

static bool bones_can_hold(const horde_skinned_mesh *skin) {
    return !skin->morphed_mesh && skin->joint_count <= MAX_STORED_JOINTS;
}

static bool may_choose(const horde_baker *baker) {
    return baker->job->desc.store == HORDE_STORE_AUTO && bones_can_hold(&baker->skin) &&
           !baker->skin.dual_quaternion_mesh;
}

static horde_status refuse_bones(const horde_job *job, const horde_skinned_mesh *skin) {
    if (skin->morphed_mesh) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_UNSUPPORTED,
                              "bones cannot express the morph targets that clip '%s' moves on mesh '%s'; store "
                              "vertices, or leave that clip or mesh out",
                              skin->morphing_clip, skin->morphed_mesh);
    }
    return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "it has %u joints, and baked bones hold at most %d; store vertices",
                          skin->joint_count, MAX_STORED_JOINTS);
}

/* Quantisation may use half of the tolerance. A fixed frame rate has no tolerance, so the default of 1% stands in. */
static float max_rounding(const horde_baker *baker) {
    return (baker->job->desc.tolerance > 0 ? baker->job->desc.tolerance : 1) / 200 * baker->skin.size;
}

static bool is_precise(const horde_baker *baker, horde_store store) {
    return horde_store_rounding(baker, store) <= max_rounding(baker);
}

static horde_store first_choice(const horde_baker *baker) {
    const horde_bake_desc *desc = &baker->job->desc;
    if (!may_choose(baker)) {
        return desc->store ? desc->store : HORDE_STORE_VERTICES;
    }
    uint64_t vertices = horde_store_bytes(baker, HORDE_STORE_VERTICES);
    uint64_t bones = horde_store_bytes(baker, HORDE_STORE_BONES);
    bool too_large = desc->budget ? vertices > desc->budget || vertices > HORDE_MAX_ANIMATION_BYTES
                                  : vertices > LARGE_VERTICES && bones < vertices / 2;
    bool too_coarse = !is_precise(baker, HORDE_STORE_VERTICES) && is_precise(baker, HORDE_STORE_BONES) &&
                      (!desc->budget || bones < desc->budget);
    return (too_large && bones < vertices) || too_coarse ? HORDE_STORE_BONES : HORDE_STORE_VERTICES;
}

static horde_status bake_as(horde_baker *baker, horde_store store) {
    float rounding = horde_store_rounding(baker, store);
    if (baker->job->desc.tolerance > 0 && rounding > baker->rounding) {
        baker->rounding = fminf(rounding * 1.05F, max_rounding(baker));
        HORDE_TRY_IN_ZONE(bake_frames, horde_make_frames(baker));
    }
    if (horde_store_bytes(baker, store) > HORDE_MAX_ANIMATION_BYTES) {
        return HORDE_JOB_FAIL(baker->job, HORDE_ERROR_LIMIT,
                              "its animation would take %.0f MiB as %s, and the limit is %.0f MiB",
                              (double)horde_store_bytes(baker, store) / MEBIBYTE, horde_store_name(store),
                              (double)HORDE_MAX_ANIMATION_BYTES / MEBIBYTE);
    }
    if (horde_store_bytes(baker, store) > baker->job->work_limit.frame_bytes) {
        return HORDE_JOB_FAIL(baker->job, HORDE_ERROR_LIMIT,
                              "its animation would take %.0f MiB as %s, and the limit for a model of its size is %.0f "
                              "MiB; a larger budget lifts that",
                              (double)horde_store_bytes(baker, store) / MEBIBYTE, horde_store_name(store),
                              (double)baker->job->work_limit.frame_bytes / MEBIBYTE);
    }
    return horde_assemble(baker, store);
}

static horde_status over_budget(const horde_baker *baker, const horde_asset_info *info) {
    char advice[400] = "";
    horde_store other = other_store(info->store);
    if (horde_store_bytes(baker, other) < info->animation_bytes && baker->skin.morphed_mesh) {
        snprintf(advice, sizeof advice, "; bones cannot express the morph targets of mesh '%.200s'",
                 baker->skin.morphed_mesh);
    } else if (horde_store_bytes(baker, other) < info->animation_bytes &&
               (baker->job->desc.store || baker->skin.dual_quaternion_mesh)) {
        snprintf(advice, sizeof advice, "; as %s it would be about %.2f MiB", horde_store_name(other),
                 (double)horde_store_bytes(baker, other) / MEBIBYTE);
    }
    return HORDE_JOB_FAIL(baker->job, HORDE_ERROR_LIMIT,
                          "the budget is %" PRIu64 " bytes, and the least possible size is %" PRIu64
                          " bytes (%.2f MiB, as %s)%s. Fewer clips or a %s need less",
                          baker->job->desc.budget, info->animation_bytes, (double)info->animation_bytes / MEBIBYTE,
                          horde_store_name(info->store), advice,
                          baker->job->desc.tolerance > 0 ? "higher tolerance" : "lower frame rate");
}

static void explain(const horde_baker *baker, const horde_asset_info *info) {
    const horde_job *job = baker->job;
    horde_store other = other_store(info->store);
    double own = (double)info->animation_bytes / MEBIBYTE;
    if (may_choose(baker) && (job->desc.budget || info->store == HORDE_STORE_BONES)) {
        horde_job_say(job, HORDE_BAKE_NOTE, "chose to store %s: %.2f MiB, against %.2f MiB as %s%s",
                      horde_store_name(info->store), own, (double)horde_store_bytes(baker, other) / MEBIBYTE,
                      horde_store_name(other),
                      is_precise(baker, other) ? "" : ", which would be too coarse for how far it travels");
    } else if (!job->desc.store && baker->skin.morphed_mesh &&
               (job->desc.budget || info->animation_bytes > LARGE_VERTICES)) {
        horde_job_say(job, HORDE_BAKE_NOTE,
                      "chose to store vertices (%.2f MiB): bones cannot express the morph targets of mesh '%s'", own,
                      baker->skin.morphed_mesh);
    } else if (baker->skin.dual_quaternion_mesh && info->store == HORDE_STORE_BONES) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "mesh '%s' is skinned with dual quaternions, but baked bones blend linearly, so its bent joints "
                      "look thinner; store vertices to keep them",
                      baker->skin.dual_quaternion_mesh);
    } else if (baker->skin.dual_quaternion_mesh && !job->desc.store && info->animation_bytes > LARGE_VERTICES) {
        horde_job_say(job, HORDE_BAKE_NOTE,
                      "chose to store vertices (%.2f MiB): bones cannot express the dual quaternions of mesh '%s'", own,
                      baker->skin.dual_quaternion_mesh);
    }
}

horde_status horde_bake_in_best_store(horde_baker *baker) {
    const horde_job *job = baker->job;
    if (job->desc.store == HORDE_STORE_BONES && !bones_can_hold(&baker->skin)) {
        return refuse_bones(job, &baker->skin);
    }
    baker->rounding = fminf(baker->skin.size * USUAL_ROUNDING, max_rounding(baker));
    HORDE_TRY_IN_ZONE(bake_frames, horde_make_frames(baker));
    HORDE_TRY_IN_ZONE(bake_ground_velocity, horde_find_ground_velocities(baker));
    horde_store store = first_choice(baker);
    HORDE_TRY(bake_as(baker, store));

    /* The estimate leaves out the timeline, which can tip vertices over the budget. */
    uint64_t budget = job->desc.budget ? job->desc.budget : UINT64_MAX;
    if (baker->asset->info.animation_bytes > budget && may_choose(baker) && store == HORDE_STORE_VERTICES &&
        horde_store_bytes(baker, HORDE_STORE_BONES) < horde_store_bytes(baker, store)) {
        HORDE_TRY(bake_as(baker, HORDE_STORE_BONES));
    }
    const horde_asset_info *info = &baker->asset->info;
    if (info->animation_bytes > budget) {
        return over_budget(baker, info);
    }
    explain(baker, info);
    return HORDE_OK;
}
