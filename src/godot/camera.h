/* From a Camera3D to the cameras that Horde culls with, which are in a crowd node's space, and the boxes that Godot
 * culls their draws by. */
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
 * view, up to `distance`, at levels that suit their distance from it. They come in slices by depth, so that a light or
 * a cascade can leave some out. Returns how many slices there are. */
uint32_t gd_shadow_cameras(const gd_camera *eye, float distance, float margin, gd_camera slices[GD_SHADOW_SLICES]);

/* Around all that it sees. */
horde_bounds gd_camera_bounds(const gd_camera *camera);
/* Around the meshes of a list, or else `seen`. A slice is mostly air, so with this more lights leave them out. */
horde_bounds gd_mesh_bounds(const horde_draw_list *list, horde_bounds seen);

#endif
