/* Makes the clips of a further input file, the lender, drive the nodes of the first input, the model. */
#ifndef HORDE_IMPORT_LEND_H
#define HORDE_IMPORT_LEND_H

#include "import/source.h"

/* Fills `matches` with the model's node, or HORDE_NONE, for each of the lender's. No two get the same. */
horde_status horde_match_nodes(horde_source *lender, const horde_rig *model, uint32_t *matches);

/* Gives 1 for a ratio under two, which comes from body shape or pose and not from units. */
static inline float horde_unit_factor(float ratio) {
    return ratio > 2 || ratio < 0.5F ? ratio : 1;
}

/* If the same skeleton is in different units or hangs in different axes, converts the lender's keys to the model's. */
horde_status horde_convert_spaces(horde_source *lender, const horde_rig *model, const uint32_t *matches);

/* Points the lender's channels at the model's nodes, or retargets its clips. Channels with no match are dropped; a clip
 * that then moves nothing is an error. */
horde_status horde_lend_clips(horde_source *lender, const horde_source *model);

/* Fails if horde_bake_extras.bones names a bone that does not exist; or, after lending, a joint that no input had. */
horde_status horde_check_bone_options(horde_source *model);

#endif
