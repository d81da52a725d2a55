/* The steps of a bake, in order. */
#include "bake/options.h"
#include "bake/order.h"
#include "bake/output.h"
#include "bake/steps.h"

static horde_status run_steps(horde_job *job, horde_baker *baker) {
    if (job->desc.on_progress) {
        job->desc.on_progress(job->desc.user, 0);
    }
    horde_rig rig = {0};
    HORDE_TRY_IN_ZONE(bake_import, horde_rig_import(&job->desc, &rig, job->error));
    job->rig = rig;
    HORDE_TRY(horde_choose_looks(job, &baker->looks));
    if (job->rig.reads_output) {
        return horde_would_lose_input(job->desc.output, job->error);
    }
    horde_job_set_work_limit(job);
    HORDE_TRY(horde_select_clips(job, &baker->clips));
    HORDE_TRY_IN_ZONE(bake_weld, horde_skinned_mesh_build(job, &baker->clips, &baker->looks, &baker->skin));
    if (!horde_order_skinned_mesh(&baker->skin, job->desc.keep_order)) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    HORDE_TRY_IN_ZONE(bake_textures, horde_bake_textures(baker));
    HORDE_TRY(horde_error_metric_init(job, &baker->skin, &baker->metric));
    for (uint32_t i = 0; i < baker->clips.count; i++) {
        HORDE_TRY_IN_ZONE(bake_motion, horde_analyze_motion(baker, &baker->clips.items[i]));
        HORDE_TRY(horde_job_charge(job, baker->skin.steps_to_skin));
    }
    horde_job_progress(job, 0.05F);
    HORDE_TRY(horde_bake_in_best_store(baker));
    HORDE_TRY(horde_warn_about_clips(baker));
    return horde_job_charge(job, 0);
}

static horde_status bake(horde_job *job, horde_asset **asset) {
    horde_baker baker = {.job = job};
    horde_status status = run_steps(job, &baker);
    *asset = baker.asset;
    horde_frames_free(&baker.frames);
    horde_error_metric_free(&baker.metric);
    horde_skinned_mesh_free(&baker.skin);
    return horde_flag_is_set(job->extras.cancel) ? HORDE_JOB_FAIL(job, HORDE_ERROR_CANCELLED, "the bake was cancelled")
                                                 : status;
}

horde_asset *horde_bake(const horde_bake_desc *desc, horde_error *error) {
    horde_job job = {.error = error, .owned = HORDE_LIST_OF(void *)};
    horde_asset *asset = NULL;
    if (horde_resolve_options(&job, desc) == HORDE_OK && bake(&job, &asset) == HORDE_OK) {
        horde_job_progress(&job, 1);
    } else {
        horde_asset_destroy(asset);
        asset = NULL;
    }
    horde_job_free(&job);
    return asset;
}

static horde_status bake_and_write(horde_job *job, const horde_bake_desc *desc, const char *path, horde_asset **asset) {
    HORDE_TRY(horde_resolve_options(job, desc));
    HORDE_TRY(horde_check_output(path, job->desc.inputs, job->error));
    HORDE_TRY(horde_check_output(path, (horde_names){&job->desc.recipe, 1}, job->error));
    job->desc.output = path;
    HORDE_TRY(bake(job, asset));
    HORDE_TRY(horde_write_output(path, (*asset)->owned.bytes, (*asset)->owned.size, job->error));
    horde_job_progress(job, 1);
    if (job->desc.on_written) {
        job->desc.on_written(job->desc.user, *asset);
    }
    return HORDE_OK;
}

horde_status horde_bake_to_file(const horde_bake_desc *desc, const char *path, horde_error *error) {
    horde_job job = {.error = error, .owned = HORDE_LIST_OF(void *)};
    horde_asset *asset = NULL;
    horde_status status = bake_and_write(&job, desc, path, &asset);
    horde_asset_destroy(asset);
    horde_job_free(&job);
    return status;
}
