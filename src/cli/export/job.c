#include "cli/export/job.h"

#include "base/error.h"
#include "base/host.h"
#include "cli/load.h"

enum {
    MAX_FRAMES = 1 << 20
};

static horde_status add_clip(export_job *job, uint32_t index, horde_error *error) {
    for (uint32_t i = 0; job->options->clip_count && i < job->clip_count; i++) {
        if (job->clips[i].index == index) {
            return HORDE_OK;
        }
    }
    const horde_clip *clip = horde_asset_get_clip(job->asset, index);
    double intervals = clip->frame_count > 1 ? fmax(round(clip->duration * job->options->frames_per_second), 1) : 0;
    if (intervals >= MAX_FRAMES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "%s: clip %u would have more than %d frames; lower --fps",
                          job->options->path, index, MAX_FRAMES);
    }
    job->clips[job->clip_count++] = (export_clip){index, clip, (uint32_t)intervals};
    return HORDE_OK;
}

horde_status export_job_open(export_job *job, const horde_asset *asset, const export_options *options,
                             horde_error *error) {
    *job = (export_job){.options = options, .asset = asset};
    const horde_asset_info *info = horde_asset_get_info(asset);
    HORDE_TRY(load_check_level(asset, options->path, options->level, error));
    HORDE_TRY(outfit_build(&job->outfit, asset, options->path, options->level, &options->outfit, error));
    job->clips = calloc(info->clip_count, sizeof *job->clips);
    job->positions = calloc(info->animated_vertex_count, sizeof *job->positions);
    job->normals = calloc(info->animated_vertex_count, sizeof *job->normals);
    if (!job->clips || !job->positions || !job->normals ||
        !horde_level_mesh_build(&job->mesh, &job->outfit.info, 0, &(horde_host){0})) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < (options->clip_count ? options->clip_count : info->clip_count); i++) {
        uint32_t index = i;
        if (options->clip_count) {
            HORDE_TRY(load_find_clip(asset, options->path, options->clips[i], &index, error));
        }
        HORDE_TRY(add_clip(job, index, error));
    }
    return export_folder_open(&job->folder, options->output, options->path, error);
}

void export_job_close(export_job *job) {
    export_folder_close(&job->folder);
    horde_level_mesh_free(&job->mesh, &(horde_host){0});
    outfit_free(&job->outfit);
    free(job->clips);
    free(job->positions);
    free(job->normals);
}

void export_job_pose(export_job *job, const export_clip *clip, double step) {
    double seconds = clip->intervals ? step / clip->intervals * clip->clip->duration : 0;
    horde_asset_pose(job->asset, clip->index, seconds, (float *)job->positions, (float *)job->normals, NULL);
    /* Points are in ascending order, so none is overwritten before it is moved. */
    for (uint32_t i = 0; i < job->mesh.point_count; i++) {
        memmove(job->positions[i], job->positions[job->mesh.points[i]], sizeof job->positions[i]);
        memmove(job->normals[i], job->normals[job->mesh.points[i]], sizeof job->normals[i]);
    }
}

json_t *export_describe_clip(const export_clip *clip, uint32_t frame_count) {
    return json_pack("{ss sf sb si so}", "name", clip->clip->name, "duration", clip->clip->duration, "loop",
                     clip->clip->loop, "frames", frame_count, "ground_velocity",
                     horde_vector_json(clip->clip->ground_velocity));
}
