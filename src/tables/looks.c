#include "tables/looks.h"

#include "base/bits.h"
#include "base/debug.h"

void horde_write_look(horde_tables *tables, uint32_t slot, horde_look_row look) {
    horde_look_row old = horde_slot_look(tables, slot);
    if (memcmp(&old, &look, sizeof look) == 0) {
        return;
    }
    tables->worn_count += horde_count_bits(horde_look_pieces(look));
    tables->worn_count -= horde_count_bits(horde_look_pieces(old));
    tables->membership_version++;
    if (look.layers != old.layers) {
        horde_changes_mark(&tables->bounds_changes, slot);
    }
    horde_stream_write(tables, HORDE_STREAM_LOOK, slot, &look);
}

static uint32_t same_name(const horde_tables *tables, const horde_asset *next, horde_name_kind kind, uint32_t index) {
    return horde_asset_find(next, kind, horde_asset_get_name(tables->asset, kind, index), NULL);
}

void horde_swap_looks(horde_tables *tables, const horde_asset *next) {
    uint32_t count = tables->streams[HORDE_STREAM_LOOK].rows.count, variants[HORDE_MAX_VARIANTS] = {0};
    uint64_t bits[HORDE_MAX_PIECES] = {0};
    for (uint32_t piece = 0; count && piece < tables->asset->info.piece_count; piece++) {
        uint32_t found = same_name(tables, next, HORDE_NAME_PIECE, piece);
        bits[piece] = found == HORDE_NONE ? 0 : UINT64_C(1) << found;
    }
    for (uint32_t variant = 1; count && variant < tables->asset->info.variant_count; variant++) {
        uint32_t found = same_name(tables, next, HORDE_NAME_VARIANT, variant);
        variants[variant] = found == HORDE_NONE ? 0 : found;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        horde_look_row look = horde_slot_look(tables, slot);
        uint64_t pieces = 0, old = horde_look_pieces(look);
        for (uint32_t piece = 0; old; piece++, old >>= 1) {
            pieces |= old & 1 ? bits[piece] : 0;
        }
        horde_write_look(
            tables, slot,
            (horde_look_row){{(uint32_t)pieces, (uint32_t)(pieces >> 32)}, variants[look.variant], look.layers});
    }
}

const char *horde_looks_validate(const horde_tables *tables) {
    const horde_asset_info *info = &tables->asset->info;
    uint64_t worn = 0;
    for (uint32_t slot = 0; slot < tables->streams[HORDE_STREAM_LOOK].rows.count; slot++) {
        horde_look_row look = horde_slot_look(tables, slot);
        uint64_t pieces = horde_look_pieces(look);
        HORDE_INVARIANT(info->piece_count == HORDE_MAX_PIECES || !(pieces >> info->piece_count));
        HORDE_INVARIANT(look.variant < info->variant_count);
        HORDE_INVARIANT(horde_record_alive(&tables->records.items[slot]) || !(pieces | look.variant | look.layers));
        worn += horde_count_bits(pieces);
    }
    HORDE_INVARIANT(worn == tables->worn_count); /* which sizes the lists */
    return NULL;
}
