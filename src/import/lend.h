/* Makes the clips of a further input file, the lender, drive the nodes of the first input, the model. */
#ifndef HORDE_IMPORT_LEND_H
#define HORDE_IMPORT_LEND_H

#include "import/source.h"

/* Fills `matches` with the model's node, or HORDE_NONE, for each of the lender's. No two get the same. */
horde_status horde_match_nodes(horde_source *lender, const horde_rig *model, uint32_t *matches);

/* If the two skeletons use different units or axes, converts the lender's keys to the model's, or warns. */
horde_status horde_convert_spaces(horde_source *lender, const horde_rig *model, const uint32_t *matches);

/* Does both of those, and points the lender's channels at the model's nodes. Channels with no match are dropped; a clip
 * that then moves nothing is an error. */
horde_status horde_lend_clips(horde_source *lender, const horde_source *model);

#endif
