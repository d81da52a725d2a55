/* Attachments: a forest of instances, across crowds. The links are the truth, and the CPU's poses follow them.
 * An attached instance's record, anchor and chain are copies, which horde_follow_parents brings up to date. */
#ifndef HORDE_PLAYBACK_ATTACHMENTS_H
#define HORDE_PLAYBACK_ATTACHMENTS_H

#include "tables/tables.h"

struct horde_playback;

/* An instance of any crowd. Zeros are none. */
typedef struct horde_node {
    struct horde_playback *playback;
    uint32_t slot;
} horde_node;

static inline bool horde_same_node(horde_node a, horde_node b) {
    return a.playback == b.playback && a.slot == b.slot;
}

typedef struct horde_link {
    horde_node parent, previous, next; /* the last two are siblings */
    horde_record offset;               /* its position, rotation and scale in the socket's space */
    uint32_t socket;
    uint32_t proposed; /* scratch, while a call is checked: the slot of the parent it is to get, plus one */
    uint32_t layers;   /* its own, while `hidden` */
    bool hidden;       /* because an ancestor is */
    bool root_upright; /* when its chain was copied, which then left the root's record's rotation out */
} horde_link;

typedef struct horde_source {
    struct horde_playback *playback;
    uint32_t first;         /* in the table of parents */
    uint32_t clock_version; /* these two are as of the last copy */
    uint64_t age;
} horde_source;

enum {
    HORDE_WATCHED_TABLES = 4
};

typedef struct horde_attachments {
    struct horde_playback *relative; /* the next in a ring of the crowds that attachments have joined, or NULL */

    /* As a parent. */
    HORDE_ARRAY(horde_node) first_children;     /* by slot */
    horde_cursor watched[HORDE_WATCHED_TABLES]; /* the first follows the places */

    /* As a child. */
    HORDE_ARRAY(horde_link) links; /* by slot */
    uint32_t count;                /* of the links that are in use */
    horde_changes stale;           /* the slots whose copies are out of date */
    horde_cursor stale_cursor;
    HORDE_ARRAY(horde_source) sources;
    uint32_t free_chains[HORDE_MAX_CHAIN + 1]; /* a list for each length: a place plus one, or 0 */
    uint64_t age;                              /* the crowd's own, as of the last copy */
} horde_attachments;

/* ---- attachments.c ---- */

/* Makes room for any instance of `child` to hang on any of `parent`. */
bool horde_reserve_links(struct horde_playback *parent, struct horde_playback *child);
/* Puts the child at the socket, with no offset. */
void horde_attach(horde_node parent, uint32_t socket, horde_node child);
/* Call after writing to a link's `offset`. */
void horde_link_changed(horde_node child);
/* Walks all that hangs on `top`, parents first. Start with `top` itself; the end is none. */
horde_node horde_next_descendant(horde_node top, horde_node at);

/* Updates every playback of the ring. */
horde_status horde_update_relatives(struct horde_playback *playback, horde_error *error);
/* These leave instances where they are, so horde_update_with_parents comes first. */
void horde_detach(horde_node child);
/* For an instance that is going: it leaves its parent, and its children leave it. */
void horde_cut_links(horde_node node);
/* Before the asset is swapped: children move to the socket of the same name in `next`, or else are detached. */
void horde_swap_sockets(struct horde_playback *playback, const horde_asset *next);

void horde_attachments_release(struct horde_playback *playback);
const char *horde_attachments_validate(const struct horde_playback *playback);

/* ---- parents.c ---- */

bool horde_copies_are_stale(const struct horde_playback *playback);
/* horde_update_with_parents, and then the copies, as culling and the spatial index need. */
horde_status horde_follow_parents(struct horde_playback *playback, horde_error *error);
/* Attaches the cursors on the tables that the copies are made from. */
bool horde_watch_parent(struct horde_playback *parent);
/* Frees an instance's chain, clears its anchor, and gives it back its own layers. */
void horde_drop_copies(horde_node child);
/* For a crowd that is going, or is getting another asset: its relatives make their copies afresh. */
void horde_forget_source(struct horde_playback *source);

#endif
