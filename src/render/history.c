/* Last frame's crowd, for motion vectors. The crowd's buffer has two halves, and frames are uploaded to them in turn,
 * so the other half is always the last frame's, whatever changed. A frame is the uploads between two advances. */
#include "render/renderer.h"

void horde_renderer_keep_history(horde_renderer *renderer) {
    renderer->desc.shader |= HORDE_SHADER_HISTORY;
}

/* The cursors stay in their tables' lists, so only what they have seen changes places. */
static void swap_cursors(horde_cursor *a, horde_cursor *b) {
    horde_cursor old = *a;
    *a = *b;
    *b = old;
    b->next = a->next;
    a->next = old.next;
}

void horde_history_follow(horde_renderer *renderer, const horde_draw_list *list) {
    horde_history *history = &renderer->history;
    const horde_tables *tables = &renderer->crowd->tables;
    /* A crowd of props may never be advanced itself, and still move with its parents. */
    uint64_t stamp = tables->advances + tables->parents_lead;
    if (history->stamp != stamp && history->present.asset_version) {
        for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
            swap_cursors(&renderer->cursors[table], &history->cursors[table]);
        }
        history->second = !history->second;
        history->past = history->present;
    }
    history->stamp = stamp;
    history->present =
        (horde_history_frame){horde_ticks(tables->now), horde_ticks(tables->age), .asset_version = list->asset_version};
    /* Another asset's clips are no use, so the past starts again with no instances. */
    if (history->past.asset_version != list->asset_version) {
        history->past = (horde_history_frame){0};
    }
    for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
        history->present.rows[table] =
            table == HORDE_TABLE_GROUPS ? 0 : horde_changing_table(renderer->crowd, table).count;
    }
}

void horde_history_forget(horde_history *history) {
    history->past = history->present = (horde_history_frame){0};
    for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
        history->cursors[table].seen = 0;
    }
}
