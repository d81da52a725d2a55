/* Listing each batch of meshes again by piece and variant, so that a part is drawn only for those who wear it. */
#include "visibility/view.h"

#include "tables/looks.h"

/* Counts an instance under the body and under each piece that it wears or, with `entries`, lists it there. */
static void add_instance(const horde_tables *tables, uint32_t slot, uint32_t *places, uint32_t *entries) {
    horde_look_row look = horde_slot_look(tables, slot);
    uint32_t *place = &places[look.variant], variants = tables->asset->info.variant_count;
    uint64_t pieces = horde_look_pieces(look);
    for (bool worn = true; worn || pieces; worn = pieces & 1, pieces >>= 1, place += variants) {
        if (worn && entries) {
            entries[*place] = slot;
        }
        *place += worn;
    }
}

static void split_batch(horde_view *view, horde_batch *batch, uint32_t *starts) {
    const horde_tables *tables = view->tree->tables;
    uint32_t keys = horde_look_keys(&tables->asset->info), *entries = view->entries.items;
    memset(starts, 0, (keys + 1) * sizeof *starts);
    for (uint32_t entry = batch->first; entry < batch->first + batch->count; entry++) {
        add_instance(tables, entries[entry], starts + 1, NULL);
    }
    batch->triangles = horde_count_triangles(&tables->asset->info, batch->level, starts + 1);
    /* Each key's start goes one place late, where listing moves it on to the next key's. */
    starts[0] = view->list.entry_count;
    for (uint32_t key = 1; key <= keys; key++) {
        uint32_t count = starts[key];
        starts[key] = view->list.entry_count;
        view->list.entry_count += count;
    }
    for (uint32_t entry = batch->first; entry < batch->first + batch->count; entry++) {
        add_instance(tables, entries[entry], starts + 1, entries);
    }
}

void horde_view_list_looks(horde_view *view) {
    uint32_t keys = horde_look_keys(&view->tree->tables->asset->info);
    for (uint32_t index = 0; keys && index < view->list.batch_count; index++) {
        if (view->batches[index].level < HORDE_LEVEL_SPRITE_GROUPS) {
            split_batch(view, &view->batches[index], &view->look_starts.items[(size_t)index * (keys + 1)]);
        }
    }
    view->list.look_starts = keys ? view->look_starts.items : NULL;
}
