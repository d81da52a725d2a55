/* Making and cutting the links between instances. */
#include "playback/playback.h"

static horde_node first_child(horde_node parent) {
    const horde_attachments *own = &parent.playback->attachments;
    return parent.slot < own->first_children.count ? own->first_children.items[parent.slot] : (horde_node){0};
}

static horde_link *link_of(horde_node node) {
    return &node.playback->attachments.links.items[node.slot];
}

bool horde_reserve_links(horde_playback *parent, horde_playback *child) {
    horde_attachments *above = &parent->attachments, *below = &child->attachments;
    if (!HORDE_RESERVE(parent->memory, above->first_children, parent->tables->records.capacity) ||
        !HORDE_RESERVE(child->memory, below->links, child->tables->records.capacity) ||
        !horde_cursor_reserve(&below->stale_cursor, child->memory, below->links.capacity) ||
        !horde_watch_parent(parent) || !horde_stream_enable(child->tables, HORDE_STREAM_ANCHORS)) {
        return false;
    }
    above->first_children.count = parent->tables->records.count;
    below->links.count = child->tables->records.count;
    horde_cursor_attach(&below->stale_cursor, &below->stale);
    return true;
}

/* Exchanging one pointer of each of two rings makes them one. */
static void join_rings(horde_playback *a, horde_playback *b) {
    a->attachments.relative = a->attachments.relative ? a->attachments.relative : a;
    b->attachments.relative = b->attachments.relative ? b->attachments.relative : b;
    horde_playback *each = a->attachments.relative;
    while (each != a && each != b) {
        each = each->attachments.relative;
    }
    if (each != b) {
        horde_playback *after_a = a->attachments.relative;
        a->attachments.relative = b->attachments.relative;
        b->attachments.relative = after_a;
    }
}

static void leave_parent(horde_node child) {
    horde_link *link = horde_slot_link(child.playback, child.slot);
    if (!link) {
        return;
    }
    horde_drop_copies(child);
    if (link->previous.playback) {
        link_of(link->previous)->next = link->next;
    } else {
        link->parent.playback->attachments.first_children.items[link->parent.slot] = link->next;
    }
    if (link->next.playback) {
        link_of(link->next)->previous = link->previous;
    }
    *link = (horde_link){0};
    child.playback->attachments.count--;
}

void horde_link_changed(horde_node child) {
    horde_changes_mark(&child.playback->attachments.stale, child.slot);
    horde_record_changed(child.playback->tables, child.slot); /* which its descendants watch */
}

void horde_attach(horde_node parent, uint32_t socket, horde_node child) {
    /* STYLED, so that all three scales count. */
    static const horde_record no_offset = {.rotation = {0, 0, 0, HORDE_ROTATION_ONE},
                                           .scale_x = 1,
                                           .scale_y = 1,
                                           .scale_z = 1,
                                           .source_and_flags = HORDE_RECORD_STYLED};
    join_rings(parent.playback, child.playback);
    leave_parent(child);
    horde_node *first = &parent.playback->attachments.first_children.items[parent.slot];
    *link_of(child) = (horde_link){.parent = parent, .next = *first, .offset = no_offset, .socket = socket};
    if (first->playback) {
        link_of(*first)->previous = child;
    }
    *first = child;
    child.playback->attachments.count++;
    horde_link_changed(child);
}

horde_node horde_next_descendant(horde_node top, horde_node at) {
    horde_node next = first_child(at);
    for (; !next.playback && !horde_same_node(at, top); at = link_of(at)->parent) {
        next = link_of(at)->next;
    }
    return next;
}

horde_status horde_update_relatives(horde_playback *playback, horde_error *error) {
    for (horde_playback *each = playback->attachments.relative; each != playback; each = each->attachments.relative) {
        HORDE_TRY(horde_playback_update(each, error));
    }
    return horde_playback_update(playback, error);
}

void horde_detach(horde_node child) {
    if (!horde_slot_link(child.playback, child.slot)) {
        return;
    }
    horde_tables *tables = child.playback->tables;
    horde_transform placed = horde_instance_transform(child.playback, child.slot);
    leave_parent(child);
    horde_trajectory path = {0};
    memcpy(path.start.position, placed.position, sizeof placed.position);
    horde_write_trajectory(tables, child.slot, &path);
    horde_set_rotation(&tables->records.items[child.slot], placed.rotation, 0);
    horde_set_scale(&tables->records.items[child.slot], placed.scale);
    horde_record_changed(tables, child.slot);
    horde_changes_mark(&tables->bounds_changes, child.slot);
    tables->membership_version++;
}

void horde_cut_links(horde_node node) {
    for (horde_node child = first_child(node); child.playback; child = first_child(node)) {
        horde_detach(child);
    }
    leave_parent(node);
}

static uint32_t socket_after(const horde_link *link, const horde_asset *next) {
    return horde_asset_find_socket(next,
                                   horde_asset_get_socket_name(link->parent.playback->tables->asset, link->socket));
}

void horde_swap_sockets(horde_playback *playback, const horde_asset *next) {
    const horde_attachments *own = &playback->attachments;
    /* Detaching reads the sockets of a whole chain, so none is renumbered until that is done. */
    for (uint32_t slot = 0; slot < own->first_children.count; slot++) {
        for (horde_node child = own->first_children.items[slot], sibling; child.playback; child = sibling) {
            sibling = link_of(child)->next;
            if (socket_after(link_of(child), next) == HORDE_NONE) {
                horde_detach(child);
            }
        }
    }
    for (uint32_t slot = 0; slot < own->first_children.count; slot++) {
        for (horde_node child = own->first_children.items[slot]; child.playback; child = link_of(child)->next) {
            link_of(child)->socket = socket_after(link_of(child), next);
        }
    }
    horde_forget_source(playback);
}

void horde_attachments_release(horde_playback *playback) {
    horde_attachments *own = &playback->attachments;
    if (own->relative) {
        (void)horde_update_with_parents(playback, NULL); /* without memory, a child is left in an older pose */
        for (uint32_t slot = 0; slot < playback->tables->records.count; slot++) {
            horde_cut_links((horde_node){playback, slot});
        }
        horde_forget_source(playback);
        horde_playback *before = playback;
        while (before->attachments.relative != playback) {
            before = before->attachments.relative;
        }
        before->attachments.relative = own->relative;
    }
    for (int table = 0; table < HORDE_WATCHED_TABLES; table++) {
        horde_cursor_release(&own->watched[table], playback->memory);
    }
    horde_cursor_release(&own->stale_cursor, playback->memory);
    HORDE_RELEASE(playback->memory, own->first_children);
    HORDE_RELEASE(playback->memory, own->links);
    HORDE_RELEASE(playback->memory, own->sources);
}

static const char *validate_link(const horde_playback *playback, uint32_t slot, const horde_link *link) {
    horde_node self = link->previous.playback ? link_of(link->previous)->next : first_child(link->parent);
    HORDE_INVARIANT(self.playback == playback && self.slot == slot);
    HORDE_INVARIANT(!link->next.playback || (horde_same_node(link_of(link->next)->previous, self) &&
                                             horde_same_node(link_of(link->next)->parent, link->parent)));
    HORDE_INVARIANT(horde_slot_alive(playback, slot) && horde_slot_alive(link->parent.playback, link->parent.slot));
    HORDE_INVARIANT(link->socket < link->parent.playback->tables->asset->info.socket_count);
    for (int depth = 1; link; link = horde_slot_link(link->parent.playback, link->parent.slot), depth++) {
        HORDE_INVARIANT(depth <= HORDE_MAX_ATTACHMENT_DEPTH);
    }
    return NULL;
}

const char *horde_attachments_validate(const horde_playback *playback) {
    const horde_attachments *own = &playback->attachments;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < own->links.count; slot++) {
        const horde_link *link = horde_slot_link(playback, slot);
        HORDE_INVARIANT(!own->links.items[slot].proposed &&
                        (link || !horde_slot_anchor(playback->tables, slot).length));
        HORDE_VALIDATE(link ? validate_link(playback, slot, link) : NULL);
        count += link != NULL;
    }
    HORDE_INVARIANT(count == own->count);
    return horde_changes_validate(&own->stale);
}
