/* What one camera sees of a crowd: its instances, listed by the level to draw them at. */
#ifndef HORDE_VISIBILITY_VIEW_H
#define HORDE_VISIBILITY_VIEW_H

#include "visibility/frustum.h"

enum {
    HORDE_MAX_CULL_TASKS = 32
};

_Static_assert((int)HORDE_MAX_BATCHES == (int)HORDE_BIN_CULLED, "a batch is one bin");

/* Repeats enough of a cell that the passes after the sort need not read the cell itself, and miss the cache. */
typedef struct horde_visible_cell {
    uint32_t index, count;
    horde_chain chain;
    uint8_t bin, band;
} horde_visible_cell;

typedef struct horde_cull_task {
    uint32_t first, end;            /* of the visible cells */
    uint32_t bins[HORDE_BIN_MIXED]; /* first how many entries each bin gets, and then where its next one goes */
} horde_cull_task;

struct horde_view {
    horde_draw_list list;
    const horde_tree *tree;
    horde_frustum frustum;
    horde_camera viewer; /* the list's camera points to this copy */
    horde_batch batches[HORDE_MAX_BATCHES];
    horde_words entries, look_starts;
    uint32_t grouped; /* instances that are listed in groups */
    HORDE_ARRAY(horde_visible_cell) unsorted, visible;
    HORDE_ARRAY(uint8_t) levels; /* by slot */
    HORDE_ARRAY(uint8_t) bins;   /* by entry of the tree */
    horde_cull_task tasks[HORDE_MAX_CULL_TASKS];
    uint32_t task_count;
    uint32_t lists_all; /* the layers of which it lists everyone, as of the tables' `membership_version`; or 0 */
    uint32_t membership_version;
    uint32_t trims; /* the crowd's, at the last cull */
};

/* These two fill in the list's entries and batches, and return false without memory. */
/* Lists what `view->frustum` sees. The tree must be up to date. */
bool horde_view_list_visible(horde_view *view);
/* Lists every instance at level 0. The list stays until one comes or goes, so a renderer need not upload it again. */
bool horde_view_list_all(horde_view *view);
/* The last step of those two. */
void horde_view_list_looks(horde_view *view);
/* Lists nothing, but makes an empty batch for each bin that the GPU's culling can fill. */
void horde_view_list_bins(horde_view *view, bool full_detail);

void horde_view_release(horde_view *view);
/* Holds after a listing, until the crowd changes. */
const char *horde_view_validate(const horde_view *view);

#endif
