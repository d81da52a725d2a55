/* Cameras: the eye's, and the sun's that follows it. */
#ifndef HORDE_STAGE_LENS_H
#define HORDE_STAGE_LENS_H

#include <horde/horde.h>

typedef struct horde_lens {
    float eye[3], target[3]; /* they differ */
    float field_of_view;     /* from top to bottom, in degrees; default 60 */
    float span;              /* above 0: an orthographic camera that sees this many units from top to bottom */
    float near, far;         /* default: 0.25 and 8,000 */
} horde_lens;

/* `lens`, with its zeros replaced by the defaults. */
horde_lens horde_lens_complete(const horde_lens *lens);
horde_camera horde_lens_camera(const horde_lens *lens, int width, int height);
/* A square orthographic camera over all that the lens sees within `reach` of its eye or, if the lens is orthographic,
 * of its target. It moves by whole texels and keeps its size, so shadows do not shimmer. */
horde_camera horde_lens_shadow_camera(const horde_lens *lens, float aspect, const float to_sun[3], float reach,
                                      int resolution);
/* The ray through a point of the picture, from (0, 0) at the top left to (1, 1). `direction` is of unit length. */
void horde_lens_ray(const horde_lens *lens, float aspect, float x, float y, float origin[3], float direction[3]);
/* From the eye to the target. */
float horde_lens_distance(const horde_lens *lens);
/* Puts the eye this far from the target. */
void horde_lens_stand_back(horde_lens *lens, const float direction[3], float distance);
/* Swings the eye round the target, in radians. It stays above the target's level, and short of straight overhead. */
void horde_lens_orbit(horde_lens *lens, float turn, float rise);
/* Moves both along the ground, by shares of the picture's height at the target. */
void horde_lens_slide(horde_lens *lens, float right, float forward);
/* A factor below 1 moves closer. */
void horde_lens_zoom(horde_lens *lens, float factor);

/* From the world, less the camera's origin, to clip space. */
void horde_camera_matrix(const horde_camera *camera, float matrix[16]);

#endif
