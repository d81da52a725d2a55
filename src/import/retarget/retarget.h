/* Makes the clips of one skeleton, the source, drive another, the target. docs/retargeting.md describes the result.
 *
 * Each driven joint of the target has a link, which gives it a source joint's rotation in the world, corrected for the
 * two joints' axes. Its position comes from the target's own bones. So the two hierarchies need not be alike. */
#ifndef HORDE_IMPORT_RETARGET_RETARGET_H
#define HORDE_IMPORT_RETARGET_RETARGET_H

#include "import/retarget/skeleton.h"

/* The rotation of a source node, times a constant. */
typedef struct horde_driver {
    versors correction;
    uint32_t node;
} horde_driver;

typedef struct horde_link {
    /* With no driver, the node turns with its anchor. A joint of a spine may lie between two of the source's. */
    horde_driver drivers[2];
    float blend;
    uint32_t node;
    uint32_t anchor; /* the node of an earlier link, which carries this one; HORDE_NONE for a root */
    /* If not HORDE_NONE: the bone from `node` to `tip` points exactly as that from the driver to `source_tip` does. */
    uint32_t tip, source_tip;
    /* If not HORDE_NONE: the driver's own movement against this source node is passed on, and so is its scale. */
    uint32_t source_anchor;
    /* If not HORDE_NONE: it takes `twist` times the roll of this node against the anchor, about the anchor's bone. */
    uint32_t twisted_by;
    float twist;
} horde_link;

typedef struct horde_contact horde_contact;

typedef struct horde_retargeter {
    horde_skeleton source, target;
    versors turn; /* from the source's world to the target's */
    float scale;  /* the same, for lengths */
    vec3s shift;  /* and then for the positions of roots */
    horde_source *lender;
    bool humanoid;           /* both are */
    const uint32_t *matches; /* by source node: the target's node of that name, or HORDE_NONE */
    uint32_t *namesakes;     /* the reverse */
    bool same_axes;          /* joints of one name have the same axes, as far as their offsets show */

    horde_link *links;
    uint32_t link_count;
    uint32_t *link_of; /* by target node, or HORDE_NONE */
    bool *used;        /* by source node: its motion reaches the target */

    horde_contact *contacts; /* a humanoid's outermost vertices */
    uint32_t contact_count;
    float floor; /* the height of the target's ground */

    horde_rig_node *locals; /* by target node: the pose that is being solved */
    horde_placement *goals; /* the same, for linked nodes in the world; their matrices hold only a position */
} horde_retargeter;

/* Whether the target's node has a namesake, and is more than a holder that places a mesh and never moves. */
static inline bool horde_is_shared_joint(const horde_retargeter *self, uint32_t node) {
    return self->namesakes[node] != HORDE_NONE &&
           (self->target.is_joint[node] || self->target.child[node] != HORDE_NONE ||
            self->source.keyed[self->namesakes[node]]);
}

horde_status horde_retargeter_init(horde_retargeter *self, horde_source *lender, const horde_source *model,
                                   const uint32_t *matches);

/* Sets `difference` to NULL if the source's keys suit the target as they are; or else to what differs, such as "other
 * proportions". Also sets self->same_axes. */
horde_status horde_compare_skeletons(horde_retargeter *self, const char **difference);

/* Call after horde_compare_skeletons. Makes no link if the skeletons have nothing in common. */
horde_status horde_link_joints(horde_retargeter *self);

/* Gives `result` channels for the target, and room for as many more as `clip` has. */
horde_status horde_retarget_clip(horde_retargeter *self, const horde_rig_clip *clip, horde_rig_clip *result);

/* Sets self->locals from source.pose. */
void horde_solve_pose(horde_retargeter *self);

horde_status horde_find_contacts(horde_retargeter *self);
/* How far target.pose must rise to be as far off the ground as source.pose is, to scale. */
float horde_ground_lift(const horde_retargeter *self);

#endif
