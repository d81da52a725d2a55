/* Checks the caller's bake options, merges a recipe into them, and fills in the defaults. */
#ifndef HORDE_BAKE_OPTIONS_H
#define HORDE_BAKE_OPTIONS_H

#include "bake/job.h"

struct horde_bake_settings;

/* Sets `job->desc` and `job->extras`. Exactly one of `tolerance` and `frames_per_second` is then above 0. */
horde_status horde_resolve_options(horde_job *job, const horde_bake_desc *desc);

/* Reads a JSON file into `recipe`, which starts zeroed. Its strings and arrays are freed with the job. */
horde_status horde_read_recipe(horde_job *job, const horde_bake_desc *desc, struct horde_bake_settings *recipe);

#endif
