/* Attaching instances to sockets, and detaching them. */
#include "crowd/crowd.h"

#include <horde/render.h>

/* A call's pairs. While it is checked, each child's link holds the parent that it is to get. */
typedef struct proposal {
    horde_playback *parents, *children;
    const horde_id *ids, *child_ids;
    size_t count;
} proposal;

static horde_node child_at(const proposal *call, size_t index) {
    return (horde_node){call->children, horde_id_slot(call->child_ids[index])};
}

static uint32_t *proposed(horde_node child) {
    return &child.playback->attachments.links.items[child.slot].proposed;
}

/* Whether the instance would have at most `limit` ancestors after the call. */
static bool reaches_root(const proposal *call, horde_node at, uint64_t limit) {
    for (uint64_t depth = 0; depth <= limit; depth++) {
        const horde_link *link = horde_slot_link(at.playback, at.slot);
        if (at.playback == call->children && *proposed(at)) {
            at = (horde_node){call->parents, *proposed(at) - 1};
        } else if (link) {
            at = link->parent;
        } else {
            return true;
        }
    }
    return false;
}

static horde_status check_chains(const proposal *call, size_t index, horde_error *error) {
    horde_node child = child_at(call, index), at = child;
    while (at.playback && reaches_root(call, at, HORDE_MAX_ATTACHMENT_DEPTH)) {
        at = horde_next_descendant(child, at);
    }
    if (!at.playback) {
        return HORDE_OK;
    }
    /* No chain without a cycle is longer than all of the call's links, with a whole old chain between each two. */
    if (!reaches_root(call, at, ((uint64_t)call->count + 1) * (HORDE_MAX_ATTACHMENT_DEPTH + 1))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "attaching id %.0f to id %.0f would make a cycle",
                          (double)call->child_ids[index], (double)call->ids[index]);
    }
    return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "attaching id %.0f to id %.0f would make a chain more than %d deep",
                      (double)call->child_ids[index], (double)call->ids[index], HORDE_MAX_ATTACHMENT_DEPTH);
}

static horde_status check_proposal(const proposal *call, horde_error *error) {
    size_t marked = 0;
    for (; marked < call->count && !*proposed(child_at(call, marked)); marked++) {
        *proposed(child_at(call, marked)) = horde_id_slot(call->ids[marked]) + 1;
    }
    horde_status status = HORDE_OK;
    if (marked < call->count) {
        status =
            HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "child id %.0f is listed twice", (double)call->child_ids[marked]);
    }
    for (size_t i = 0; i < call->count && status == HORDE_OK; i++) {
        status = check_chains(call, i, error);
    }
    for (size_t i = 0; i < marked; i++) {
        *proposed(child_at(call, i)) = 0;
    }
    return status;
}

horde_status horde_crowd_attach_many(horde_crowd *crowd, const horde_id *ids, size_t count, uint32_t socket,
                                     horde_crowd *child_crowd, const horde_id *child_ids, horde_error *error) {
    HORDE_REQUIRE(child_crowd, "the child's crowd", error);
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(horde_check_ids(child_crowd, child_ids, count, error));
    HORDE_TRY(horde_check_socket(crowd, socket, error));
    if (!count) {
        return HORDE_OK;
    }
    proposal call = {&crowd->playback, &child_crowd->playback, ids, child_ids, count};
    if (!horde_reserve_links(call.parents, call.children)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_TRY(check_proposal(&call, error));
    for (size_t i = 0; i < count; i++) {
        horde_attach((horde_node){call.parents, horde_id_slot(ids[i])}, socket, child_at(&call, i));
    }
    child_crowd->tables.shader |= HORDE_SHADER_ATTACHMENTS;
    return HORDE_OK;
}

horde_status horde_crowd_attach(horde_crowd *crowd, horde_id id, uint32_t socket, horde_crowd *child_crowd,
                                horde_id child_id, horde_error *error) {
    return horde_crowd_attach_many(crowd, &id, 1, socket, child_crowd, &child_id, error);
}

horde_status horde_crowd_detach_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    for (size_t i = 0; i < count; i++) {
        horde_detach((horde_node){&crowd->playback, horde_id_slot(ids[i])});
    }
    return HORDE_OK;
}

horde_status horde_crowd_detach(horde_crowd *crowd, horde_id id, horde_error *error) {
    return horde_crowd_detach_many(crowd, &id, 1, error);
}

horde_status horde_crowd_get_attachment(const horde_crowd *crowd, horde_id id, horde_attachment *attachment,
                                        horde_error *error) {
    HORDE_REQUIRE(attachment, "the horde_attachment", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    const horde_link *link = horde_slot_link(&crowd->playback, horde_id_slot(id));
    *attachment = (horde_attachment){.socket = HORDE_NONE};
    if (link) {
        attachment->crowd = (horde_crowd *)(void *)((char *)link->parent.playback - offsetof(horde_crowd, playback));
        attachment->id = horde_slot_id(link->parent.playback, link->parent.slot);
        attachment->socket = link->socket;
        attachment->offset = horde_record_transform(&link->offset, link->offset.position);
    }
    return HORDE_OK;
}
