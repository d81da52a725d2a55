/* A look-at camera, its orbit controls, and the shadow camera that is fitted to it. */
#ifndef HORDE_STAGE_VIEWPOINT_H
#define HORDE_STAGE_VIEWPOINT_H

#include <horde/horde.h>

typedef struct horde_viewpoint {
    float eye[3], target[3]; /* two different points */
    float field_of_view;     /* from top to bottom, in degrees; default 60 */
    float span;              /* above 0: an orthographic camera that sees this many units from top to bottom */
    float near, far;         /* default: 0.25 and 8,000 */
} horde_viewpoint;

/* `viewpoint`, with its zeros replaced by the defaults. */
horde_viewpoint horde_viewpoint_complete(const horde_viewpoint *viewpoint);
horde_camera horde_viewpoint_camera(const horde_viewpoint *viewpoint, int width, int height);
/* A square orthographic camera over all that the viewpoint sees within `reach` of its eye or, if the viewpoint is
 * orthographic, of its target. It moves by whole texels and keeps its size, so shadows do not shimmer. */
horde_camera horde_viewpoint_shadow_camera(const horde_viewpoint *viewpoint, float aspect, const float to_sun[3],
                                           float reach, int resolution);
/* The ray through a point of the picture, from (0, 0) at the top left to (1, 1). `direction` is of unit length. */
void horde_viewpoint_ray(const horde_viewpoint *viewpoint, float aspect, float x, float y, float origin[3],
                         float direction[3]);
/* From the eye to the target. */
float horde_viewpoint_distance(const horde_viewpoint *viewpoint);
/* Puts the eye at `distance` from the target, in `direction`. */
void horde_viewpoint_stand_back(horde_viewpoint *viewpoint, const float direction[3], float distance);
/* Turns the eye round the target, in radians. It stays above the target's level, and short of straight overhead. */
void horde_viewpoint_orbit(horde_viewpoint *viewpoint, float turn, float rise);
/* Moves the eye and the target along the ground, by fractions of the picture's height at the target. */
void horde_viewpoint_pan(horde_viewpoint *viewpoint, float right, float forward);
/* A factor below 1 moves closer. */
void horde_viewpoint_zoom(horde_viewpoint *viewpoint, float factor);

/* The view-projection matrix, for positions relative to `camera->origin`. */
void horde_camera_matrix(const horde_camera *camera, float matrix[16]);

#endif
