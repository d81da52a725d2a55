/* From a Camera3D to the cameras that Horde culls with, which are in a crowd node's space. */
#ifndef HORDE_GODOT_CAMERA_H
#define HORDE_GODOT_CAMERA_H

#include "godot/engine.h"

enum {
    GD_SHADOW_SLICES = 4
};

typedef struct gd_camera {
    horde_camera horde;
    gd_transform to_node; /* from the eye's space */
    float near_depth, far_depth;
} gd_camera;

/* False unless the Camera3D is in a tree, and the node's transform has an inverse. */
bool gd_read_camera(const gd_value *camera_node, const gd_transform *node, gd_camera *camera);

/* Godot draws the same casters for every light, so they are chosen by what the eye sees: all within `margin` of its
 * view, up to `distance`, at the levels that it would choose. They come in slices by depth, so that a light or a
 * cascade can leave some out. Returns how many slices there are. */
uint32_t gd_shadow_cameras(const gd_camera *eye, float distance, float margin, gd_camera slices[GD_SHADOW_SLICES]);

/* An AABB around all that it sees. */
gd_value gd_camera_bounds(const gd_camera *camera);

#endif
