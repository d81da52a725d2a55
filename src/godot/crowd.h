/* HordeCrowd: a node that owns a crowd, advances it, and draws it. */
#ifndef HORDE_GODOT_CROWD_H
#define HORDE_GODOT_CROWD_H

#include "godot/asset.h"
#include "godot/drawing.h"

/* Its members. */
enum {
    CROWD_ASSET,
    CROWD_SPEED_SCALE,
    CROWD_PROCESS_CALLBACK,
    CROWD_MATERIAL,
    CROWD_CAMERA,
    CROWD_QUALITY,
    CROWD_FULL_DETAIL,
    CROWD_VISIBLE_LAYERS,
    CROWD_RENDER_LAYERS,
    CROWD_CAST_SHADOWS,
    CROWD_SHADOW_DISTANCE,
    CROWD_SHADOW_MARGIN,
    CROWD_PREVIEW_COUNT,
    CROWD_PREVIEW_CLIP
};

typedef struct gd_crowd {
    gd_instance base;
    gd_model *model;
    horde_crowd *horde; /* NULL until it has an asset */
    gd_drawing *drawing;
    gd_value worlds, relatives; /* arrays, or null: the nodes that may steer it, and that it may be attached to */
    gd_value preview;           /* the ids that were spawned for the editor; null when they are due */
    struct {
        gd_value node;
        uint32_t render_layers;
    } more_cameras[GD_MAX_CAMERAS - 1];
    horde_error last_failure; /* of a frame, so that it is reported once */
} gd_crowd;

extern const gd_class gd_crowd_class;
extern const gd_method gd_instance_methods[], gd_query_methods[], gd_frame_methods[];

/* Brings the crowd up to date with its asset, and fails if it has none. */
horde_status gd_crowd_ready(void *self, horde_error *error);
/* The same, for a HordeCrowd that a script gave. NULL on failure. */
gd_crowd *gd_read_crowd(const gd_value *value, horde_error *error);
/* Puts another crowd of the same asset, or NULL, in place of its own. */
void gd_crowd_replace(gd_crowd *crowd, horde_crowd *horde);
/* Adds to an array of nodes, which may be null, and drops those that have been freed. */
void gd_note_node(gd_value *nodes, const gd_instance *node);
/* The one of those that has this crowd, or null. */
gd_value gd_find_crowd(const gd_value *nodes, const horde_crowd *horde);

enum {
    GD_MAX_SAVED_CROWDS = 64
};

typedef struct gd_crowds {
    gd_crowd *nodes[GD_MAX_SAVED_CROWDS];
    horde_crowd *hordes[GD_MAX_SAVED_CROWDS];
    size_t count;
} gd_crowds;

/* Lists `first`, unless that is NULL, and then the HordeCrowds of an array. */
horde_status gd_read_crowds(const gd_value *nodes, gd_crowd *first, gd_crowds *crowds, horde_error *error);

#define GD_PROCESS_CALLBACKS "Idle,Physics,Manual"
/* Has a Node call its class's `notified` each frame, each physics step or never, by a ProcessCallback. */
horde_status gd_set_process_callback(const gd_instance *node, int64_t callback, horde_error *error);
/* The seconds that one of those notifications stands for. */
double gd_process_seconds(const gd_instance *node, int32_t what);
/* Emits each signal of an array, whose items are arrays of a name and its arguments. A handler may free the node,
 * or one that is a later signal's first argument, and that signal is then dropped. */
void gd_emit_all(const gd_instance *node, gd_value signals);
void gd_crowd_notified(void *self, int32_t what);

#endif
