/* Copying an attached instance's ancestors into its own crowd's tables. Only a change to one of them costs anything
 * for each instance; time passing costs a copy of each source's clocks. */
#include "playback/playback.h"

#include "asset/masks.h"
#include "base/prefetch.h"

#include <horde/render.h>

#define TEXELS(bytes) ((uint32_t)((bytes) / sizeof(horde_texel)))

/* A stored rotation is not quite of unit length, so it can lengthen an offset by this much. */
#define ROTATION_SLACK 1.001F

static bool same_bytes(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

static void write_texels(horde_tables *tables, uint32_t first, const void *data, size_t bytes) {
    HORDE_ASSERT(first + TEXELS(bytes) <= tables->parents.count);
    if (bytes && !same_bytes(&tables->parents.items[first], data, bytes)) {
        memcpy(&tables->parents.items[first], data, bytes);
        for (uint32_t texel = first; texel < first + TEXELS(bytes); texel++) {
            horde_changes_mark(&tables->parent_changes, texel);
        }
    }
}

/* Returns the first, or HORDE_NONE without memory. */
static uint32_t append_texels(horde_tables *tables, uint64_t count) {
    uint32_t first = tables->parents.count;
    if (!HORDE_RESERVE(tables->memory, tables->parents, first + count)) {
        return HORDE_NONE;
    }
    tables->parents.count += (uint32_t)count;
    return first;
}

/* ---- Sources ---- */

static uint32_t timeline_of(const horde_source *source) {
    return source->first + 1 + source->playback->tables->clocks.count * TEXELS(sizeof(horde_clock));
}

static uint32_t sockets_of(const horde_source *source) {
    return timeline_of(source) + source->playback->tables->asset->timeline_count;
}

static uint32_t masks_of(const horde_source *source) {
    return sockets_of(source) +
           TEXELS(source->playback->tables->asset->contents.socket_frame_count * sizeof(horde_affine));
}

static void copy_clocks(horde_tables *tables, horde_source *source) {
    const horde_tables *from = source->playback->tables;
    horde_source_times times = {horde_ticks(from->now), horde_ticks(from->age), from->last_step, 0};
    write_texels(tables, source->first, &times, sizeof times);
    write_texels(tables, source->first + 1, from->clocks.items, from->clocks.count * sizeof(horde_clock));
    source->clock_version = from->clock_version;
    source->age = from->age;
}

static horde_source *find_source(const horde_attachments *own, const horde_playback *from) {
    for (uint32_t index = 0; index < own->sources.count; index++) {
        if (own->sources.items[index].playback == from) {
            return &own->sources.items[index];
        }
    }
    return NULL;
}

static bool add_source(horde_playback *playback, horde_playback *from) {
    horde_attachments *own = &playback->attachments;
    if (!HORDE_RESERVE(playback->memory, own->sources, own->sources.count + 1)) {
        return false;
    }
    const horde_asset *asset = from->tables->asset;
    size_t socket_bytes = asset->contents.socket_frame_count * sizeof(horde_affine);
    size_t mask_bytes = asset->contents.mask_frame_count * sizeof(horde_affine);
    horde_source source = {.playback = from};
    source.first = append_texels(playback->tables,
                                 sockets_of(&source) + ((uint64_t)socket_bytes + mask_bytes) / sizeof(horde_texel));
    if (source.first == HORDE_NONE) {
        return false;
    }
    horde_write_clocks(from);
    copy_clocks(playback->tables, &source);
    write_texels(playback->tables, timeline_of(&source), asset->timeline,
                 asset->timeline_count * sizeof *asset->timeline);
    write_texels(playback->tables, sockets_of(&source), asset->contents.socket_frames, socket_bytes);
    write_texels(playback->tables, masks_of(&source), asset->contents.mask_frames, mask_bytes);
    own->sources.items[own->sources.count++] = source;
    return true;
}

static void follow_sources(horde_playback *playback) {
    horde_attachments *own = &playback->attachments;
    uint64_t own_step = playback->tables->age - own->age, longest = own_step;
    for (uint32_t index = 0; index < own->sources.count; index++) {
        horde_source *source = &own->sources.items[index];
        const horde_tables *from = source->playback->tables;
        longest = from->age - source->age > longest ? from->age - source->age : longest;
        horde_write_clocks(source->playback);
        if (source->clock_version != from->clock_version) {
            copy_clocks(playback->tables, source);
        }
    }
    playback->tables->parents_lead += longest - own_step;
    own->age = playback->tables->age;
}

void horde_forget_source(horde_playback *source) {
    for (horde_playback *each = source->attachments.relative; each;) {
        horde_attachments *own = &each->attachments;
        if (find_source(own, source)) {
            for (uint32_t slot = 0; slot < own->links.count; slot++) {
                horde_stream_write(each->tables, HORDE_STREAM_ANCHORS, slot, &(horde_anchor){0});
            }
            own->sources.count = each->tables->parents.count = 0;
            memset(own->free_chains, 0, sizeof own->free_chains);
            horde_changes_reset(&each->tables->parent_changes);
            horde_changes_reset(&own->stale);
        }
        each = each == source ? NULL : own->relative;
    }
}

/* ---- Chains ---- */

/* A free chain's first word is the next in its list. */
static void free_chain(horde_playback *playback, horde_anchor anchor) {
    if (anchor.length) {
        uint32_t *list = &playback->attachments.free_chains[anchor.length];
        write_texels(playback->tables, anchor.chain, &(horde_texel){{*list}}, sizeof(horde_texel));
        *list = anchor.chain + 1;
    }
}

static uint32_t take_chain(horde_playback *playback, uint32_t length) {
    uint32_t *list = &playback->attachments.free_chains[length];
    if (!*list) {
        return append_texels(playback->tables, length);
    }
    uint32_t chain = *list - 1;
    *list = playback->tables->parents.items[chain].words[0];
    return chain;
}

static bool uses_masks(const horde_playback *playback) {
    return playback->tables->streams[HORDE_STREAM_MASK].rows.count > 0;
}

static uint32_t ancestor_length(const horde_playback *from) {
    return TEXELS(sizeof(horde_ancestor) + (uses_masks(from) ? sizeof(horde_ancestor_mask) : 0));
}

static void copy_play(horde_tables *tables, uint32_t place, const horde_playback *from, uint32_t slot) {
    const horde_record *record = horde_slot_record(from, slot);
    const horde_fade *fade = horde_record_fade(from->tables, record);
    horde_copied_play play = {.phase_offset = record->phase_offset,
                              .speed = record->speed,
                              .track = fade ? fade->track : horde_record_source(record),
                              .fading = fade != NULL,
                              .mask_follows = uses_masks(from)};
    write_texels(tables, place, &play, offsetof(horde_copied_play, fade));
    if (fade) {
        write_texels(tables, place + TEXELS(offsetof(horde_copied_play, fade)), fade, sizeof *fade);
    }
}

static void copy_mask(horde_tables *tables, uint32_t place, const horde_source *source, const horde_link *link) {
    const horde_contents *contents = &source->playback->tables->asset->contents;
    horde_ancestor_mask copy = {.row = horde_read_mask_row(source->playback->tables, link->parent.slot)};
    if (horde_is_masked(&copy.row)) {
        uint32_t mask = horde_row_mask(&copy.row) - 1;
        copy.joint = masks_of(source) + mask * contents->info.frame_count * TEXELS(sizeof(horde_affine));
        copy.socket_weight = horde_socket_weight(contents, mask + 1, link->socket);
    }
    const size_t overlay = offsetof(horde_ancestor_mask, overlay);
    write_texels(tables, place, &copy, overlay);
    if (horde_row_overlay(&copy.row) != HORDE_NONE) {
        copy_play(tables, place + TEXELS(overlay), source->playback, horde_row_overlay(&copy.row));
    }
    tables->shader |= HORDE_SHADER_MASKS;
}

/* All of a root's transform that its trajectory does not give. */
static horde_affine root_matrix(const horde_tables *tables, uint32_t slot) {
    horde_transform transform = horde_record_transform(&tables->records.items[slot], (float[3]){0});
    if (horde_read_trajectory(tables, slot).upright) {
        memcpy(transform.rotation, (const float[4]){0, 0, 0, 1}, sizeof transform.rotation);
    }
    return horde_transform_matrix(&transform);
}

/* In parts, so that a turn uploads no clip, and a clip no turn. */
static void copy_ancestor(horde_playback *playback, uint32_t place, const horde_link *link) {
    const horde_playback *from = link->parent.playback;
    const horde_source *source = find_source(&playback->attachments, from);
    const horde_link *above = horde_slot_link(from, link->parent.slot);
    horde_affine matrix = above ? horde_link_matrix(above) : root_matrix(from->tables, link->parent.slot);
    horde_texel places = {{source->first, timeline_of(source),
                           sockets_of(source) + link->socket * TEXELS(sizeof matrix),
                           from->tables->asset->info.socket_count * TEXELS(sizeof matrix)}};
    write_texels(playback->tables, place, &matrix, sizeof matrix);
    write_texels(playback->tables, place + TEXELS(offsetof(horde_ancestor, source)), &places, sizeof places);
    copy_play(playback->tables, place + TEXELS(offsetof(horde_ancestor, play)), from, link->parent.slot);
    if (uses_masks(from)) {
        copy_mask(playback->tables, place + TEXELS(sizeof(horde_ancestor)), source, link);
    }
}

/* ---- Instances ---- */

/* What holds for an attached instance in every pose of its ancestors. */
typedef struct lineage {
    const horde_link *links[HORDE_MAX_ATTACHMENT_DEPTH]; /* its own first */
    uint32_t depth, length;                              /* of its chain, in ancestors and in texels */
    float scale, reach;
    bool mirrored, hidden;
} lineage;

static void scale_by(lineage *line, float scale, float reach, bool mirrored) {
    line->scale = horde_min(line->scale * scale, HORDE_MAX_MAGNITUDE);
    line->reach = horde_min(line->reach * scale * ROTATION_SLACK + reach, HORDE_MAX_MAGNITUDE);
    line->mirrored ^= mirrored;
}

static lineage trace(const horde_link *link) {
    lineage line = {.length = TEXELS(sizeof(horde_affine)), .scale = 1};
    horde_node parent;
    do {
        parent = link->parent;
        const horde_asset *asset = parent.playback->tables->asset;
        horde_mask_row row = horde_read_mask_row(parent.playback->tables, parent.slot);
        size_t mask = horde_is_masked(&row) ? horde_row_mask(&row) : 0;
        const horde_socket_bounds *socket = &asset->socket_bounds[mask * asset->info.socket_count + link->socket];
        line.links[line.depth++] = link;
        line.length += ancestor_length(parent.playback);
        scale_by(&line, horde_record_scale(&link->offset), horde_length(link->offset.position),
                 horde_record_mirrored(&link->offset));
        scale_by(&line, socket->scale, socket->reach, socket->mirrored);
        line.hidden |= !horde_own_layers(parent.playback, parent.slot);
        link = horde_slot_link(parent.playback, parent.slot);
    } while (link);
    const horde_record *root = horde_slot_record(parent.playback, parent.slot);
    scale_by(&line, horde_record_scale(root), 0, horde_record_mirrored(root));
    /* Not 0, because the reach is kept as a multiple of it. */
    line.scale = horde_max(line.scale, line.reach * 1e-6F);
    return line;
}

static void set_hidden(horde_node child, bool hidden) {
    horde_link *link = &child.playback->attachments.links.items[child.slot];
    if (link->hidden != hidden) {
        horde_tables *tables = child.playback->tables;
        link->layers = horde_own_layers(child.playback, child.slot);
        link->hidden = hidden;
        horde_look_row look = horde_slot_look(tables, child.slot);
        look.layers = (hidden ? 0 : link->layers) ^ 1;
        horde_write_look(tables, child.slot, look);
        tables->shader |= HORDE_SHADER_LOOKS;
    }
}

void horde_drop_copies(horde_node child) {
    free_chain(child.playback, horde_slot_anchor(child.playback->tables, child.slot));
    horde_stream_write(child.playback->tables, HORDE_STREAM_ANCHORS, child.slot, &(horde_anchor){0});
    set_hidden(child, false);
}

/* The child's record has no rotation, so the root's path gives it the same yaw whether it is upright or not. */
static bool copy_trajectory(horde_node child, horde_node root) {
    horde_trajectory path = horde_read_trajectory(root.playback->tables, root.slot);
    if (!horde_reserve_trajectory(child.playback->tables, &path)) {
        return false;
    }
    horde_write_trajectory(child.playback->tables, child.slot, &path);
    return true;
}

static void write_anchor(horde_playback *playback, uint32_t slot, const lineage *line, uint32_t chain) {
    horde_tables *tables = playback->tables;
    horde_node root = line->links[line->depth - 1]->parent;
    playback->attachments.links.items[slot].root_upright =
        horde_read_trajectory(root.playback->tables, root.slot).upright;
    horde_record *record = &tables->records.items[slot], old = *record;
    memcpy(record->rotation, (const int16_t[4]){0, 0, 0, HORDE_ROTATION_ONE}, sizeof record->rotation);
    record->scale_y = record->scale_z = line->scale;
    record->scale_x = line->mirrored ? -line->scale : line->scale;
    horde_anchor old_anchor = horde_slot_anchor(tables, slot);
    horde_anchor anchor = {chain, line->scale > 0 ? line->reach / line->scale : 0,
                           find_source(&playback->attachments, root.playback)->first, line->length};
    if (!same_bytes(&old, record, sizeof old) || !same_bytes(&old_anchor, &anchor, sizeof anchor)) {
        horde_stream_write(tables, HORDE_STREAM_ANCHORS, slot, &anchor);
        horde_record_changed(tables, slot);
        horde_changes_mark(&tables->bounds_changes, slot);
        tables->membership_version += horde_record_mirrored(&old) != horde_record_mirrored(record);
    }
}

static bool refresh(horde_playback *playback, uint32_t slot, const horde_link *link) {
    lineage line = trace(link);
    for (uint32_t index = 0; index < line.depth; index++) {
        horde_playback *from = line.links[index]->parent.playback;
        if (!find_source(&playback->attachments, from) && !add_source(playback, from)) {
            return false;
        }
    }
    if ((line.hidden && !horde_stream_enable(playback->tables, HORDE_STREAM_LOOK)) ||
        !copy_trajectory((horde_node){playback, slot}, line.links[line.depth - 1]->parent)) {
        return false;
    }
    horde_anchor old = horde_slot_anchor(playback->tables, slot);
    uint32_t chain = old.length == line.length ? old.chain : take_chain(playback, line.length);
    if (chain == HORDE_NONE) {
        return false;
    }
    if (old.length != line.length) {
        free_chain(playback, old);
    }
    horde_affine offset = horde_link_matrix(link);
    write_texels(playback->tables, chain, &offset, sizeof offset);
    for (uint32_t index = 0, place = chain + TEXELS(sizeof offset); index < line.depth; index++) {
        copy_ancestor(playback, place, line.links[index]);
        place += ancestor_length(line.links[index]->parent.playback);
    }
    write_anchor(playback, slot, &line, chain);
    set_hidden((horde_node){playback, slot}, line.hidden);
    return true;
}

bool horde_watch_parent(horde_playback *parent) {
    horde_tables *tables = parent->tables;
    horde_changes *changes[HORDE_WATCHED_TABLES] = {&tables->place_changes, &tables->record_changes,
                                                    &tables->streams[HORDE_STREAM_LOOK].changes,
                                                    &tables->streams[HORDE_STREAM_MASK].changes};
    for (int table = 0; table < HORDE_WATCHED_TABLES; table++) {
        if (!horde_cursor_reserve(&parent->attachments.watched[table], parent->memory, tables->records.capacity)) {
            return false;
        }
        horde_cursor_attach(&parent->attachments.watched[table], changes[table]);
    }
    return true;
}

/* A root that only moved needs no more than its path copied. */
static bool follow_move(horde_node child, horde_node root) {
    bool upright = horde_read_trajectory(root.playback->tables, root.slot).upright;
    return horde_slot_link(child.playback, child.slot)->root_upright == upright && copy_trajectory(child, root);
}

static void mark_descendants(horde_playback *parent, int table) {
    horde_cursor *cursor = &parent->attachments.watched[table];
    bool moved = table == 0;
    /* Without memory, more is copied than need be. */
    (void)horde_cursor_reserve(cursor, parent->memory, parent->tables->records.capacity);
    for (horde_range rows; horde_cursor_next(cursor, parent->tables->records.count, &rows);) {
        for (uint32_t slot = rows.first; slot < rows.first + rows.count; slot++) {
            horde_node top = {parent, parent->overlay_count ? horde_slot_owner(parent, slot) : slot};
            if (moved && horde_slot_link(parent, top.slot)) {
                continue; /* its place is only a copy */
            }
            for (horde_node at = horde_next_descendant(top, top); at.playback; at = horde_next_descendant(top, at)) {
                if (!moved || !follow_move(at, top)) {
                    horde_changes_mark(&at.playback->attachments.stale, at.slot);
                }
            }
        }
    }
}

/* Each loop prefetches what the next one reads. */
static bool refresh_slots(horde_playback *playback, const uint32_t *slots, uint32_t count) {
    const horde_tables *tables = playback->tables;
    for (uint32_t i = 0; i < count; i++) {
        horde_prefetch_span(&playback->attachments.links.items[slots[i]], sizeof(horde_link));
        horde_prefetch_span(&tables->records.items[slots[i]], sizeof(horde_record));
        HORDE_PREFETCH(&tables->streams[HORDE_STREAM_ANCHORS].rows.items[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const horde_link *link = horde_slot_link(playback, slots[i]);
        horde_anchor anchor = horde_slot_anchor(tables, slots[i]);
        if (link && anchor.length) {
            horde_prefetch_span(horde_slot_record(link->parent.playback, link->parent.slot), sizeof(horde_record));
            horde_prefetch_span(&tables->parents.items[anchor.chain], anchor.length * sizeof(horde_texel));
        }
    }
    bool refreshed = true;
    for (uint32_t i = 0; i < count && refreshed; i++) {
        const horde_link *link = horde_slot_link(playback, slots[i]);
        refreshed = !link || refresh(playback, slots[i], link);
    }
    return refreshed;
}

static bool refresh_stale(horde_playback *playback) {
    horde_attachments *own = &playback->attachments;
    uint32_t slots[16], count = 0;
    bool refreshed = true;
    for (horde_range rows; refreshed && horde_cursor_next(&own->stale_cursor, own->links.count, &rows);) {
        for (uint32_t slot = rows.first; refreshed && slot < rows.first + rows.count; slot++) {
            slots[count++] = slot;
            if (count == sizeof slots / sizeof *slots) {
                refreshed = refresh_slots(playback, slots, count);
                count = 0;
            }
        }
    }
    if (!refreshed || !refresh_slots(playback, slots, count)) {
        horde_changes_reset(&own->stale);
        return false;
    }
    return true;
}

bool horde_copies_are_stale(const horde_playback *playback) {
    const horde_attachments *own = &playback->attachments;
    if (!own->count) {
        return false;
    }
    bool stale = own->age != playback->tables->age || horde_cursor_pending(&own->stale_cursor, own->links.count);
    for (uint32_t index = 0; index < own->sources.count; index++) {
        const horde_source *source = &own->sources.items[index];
        stale |= source->playback->clocks_stale || source->clock_version != source->playback->tables->clock_version;
    }
    const horde_playback *each = playback;
    do {
        for (int table = 0; each->attachments.first_children.count && table < HORDE_WATCHED_TABLES; table++) {
            stale = stale || horde_cursor_pending(&each->attachments.watched[table], each->tables->records.count);
        }
        each = each->attachments.relative;
    } while (each != playback);
    return stale;
}

horde_status horde_follow_parents(horde_playback *playback, horde_error *error) {
    HORDE_TRY(horde_update_with_parents(playback, error));
    if (!horde_copies_are_stale(playback)) {
        return HORDE_OK;
    }
    HORDE_ZONE_BEGIN(follow_parents);
    horde_playback *each = playback;
    do {
        for (int table = 0; each->attachments.first_children.count && table < HORDE_WATCHED_TABLES; table++) {
            mark_descendants(each, table);
        }
        each = each->attachments.relative;
    } while (each != playback);
    follow_sources(playback);
    bool refreshed = refresh_stale(playback);
    HORDE_ZONE_END(follow_parents);
    return refreshed ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}
