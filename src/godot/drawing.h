/* The back end: carries out the render layer's uploads and draws with Godot's textures and MultiMeshes. A draw's
 * instances all have the identity for a transform; its shader finds the characters in a list. */
#ifndef HORDE_GODOT_DRAWING_H
#define HORDE_GODOT_DRAWING_H

#include "godot/camera.h"
#include "godot/model.h"

enum {
    GD_MAX_CAMERAS = 6,
    GD_MAX_VIEWS = GD_MAX_CAMERAS * (1 + GD_SHADOW_SLICES)
};

typedef struct gd_drawing gd_drawing;

typedef struct gd_view {
    bool used;
    uint32_t render_layers;
    gd_camera camera;
} gd_view;

/* What to draw this frame. */
typedef struct gd_frame {
    gd_value scenario, material; /* an RID, and a ShaderMaterial or null; both are borrowed */
    gd_transform transform;
    gd_view views[GD_MAX_VIEWS]; /* keep each camera at its index from frame to frame */
} gd_frame;

/* Of the last frame's views, without the shadows'. */
typedef struct gd_statistics {
    uint64_t drawn, sprites, triangles, draws;
} gd_statistics;

/* Makes `*drawing` if it is NULL, and again when the material's shader has changed. After a failure nothing shows. */
horde_status gd_draw(gd_drawing **drawing, horde_crowd *crowd, gd_model *model, const gd_frame *frame,
                     horde_error *error);
/* These accept NULL. Destroy a drawing before its crowd or model is destroyed or replaced. */
void gd_drawing_hide(gd_drawing *drawing);
void gd_drawing_destroy(gd_drawing *drawing);
gd_statistics gd_drawing_statistics(const gd_drawing *drawing);

#endif
