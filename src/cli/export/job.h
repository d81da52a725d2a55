/* What the kinds of export share: the options, the chosen clips and a mesh to pose. */
#ifndef HORDE_CLI_EXPORT_JOB_H
#define HORDE_CLI_EXPORT_JOB_H

#include "cli/export/folder.h"
#include "cli/outfit.h"
#include "raster/canvas.h"
#include "stage/output.h"

typedef struct export_options {
    const char *path, *output;
    const char **clips; /* NAME|INDEX; none means all */
    uint32_t clip_count;
    uint32_t level, max_size;
    outfit_options outfit;
    double frames_per_second;
    uint32_t size, directions; /* these and the next are for sprites */
    double elevation;          /* degrees */
} export_options;

typedef struct export_clip {
    uint32_t index;
    const horde_clip *clip;
    uint32_t intervals; /* between its evenly spaced poses; 0 for a still clip */
} export_clip;

typedef struct export_job {
    const export_options *options;
    const horde_asset *asset;
    export_clip *clips;
    uint32_t clip_count;
    outfit outfit;
    horde_level_mesh mesh;                /* of the outfit */
    float (*positions)[3], (*normals)[3]; /* room for every animated vertex */
    export_folder folder;
} export_job;

/* Close it even when this fails. */
horde_status export_job_open(export_job *job, const horde_asset *asset, const export_options *options,
                             horde_error *error);
void export_job_close(export_job *job);
/* Poses the mesh `step` intervals into the clip. Point i is then at index i of `positions` and `normals`. */
void export_job_pose(export_job *job, const export_clip *clip, double step);
/* Returns a new JSON object with the keys that both kinds of export give a clip. */
json_t *export_describe_clip(const export_clip *clip, uint32_t frame_count);

horde_status export_vat(export_job *job, horde_error *error);
horde_status export_sheets(export_job *job, horde_error *error);
/* Writes the mesh in its current pose, with `lookups`, one for each point, as its second UV. */
horde_status export_glb(export_job *job, export_name name, float (*lookups)[2], horde_error *error);

#endif
