/* A WebGPU host that draws the frames that tests/gl describes, so that the two APIs' pictures can be compared. */
#ifndef HORDE_TESTS_WEBGPU_HOST_H
#define HORDE_TESTS_WEBGPU_HOST_H

#include "device.h"
#include "gl/frame.h"

enum {
    HOST_WIDTH = 192,
    HOST_HEIGHT = 128
};

/* cmocka's group set-up and tear-down. They open an OpenGL context too, which opening another device may take away. */
int host_open(void **state);
int host_close(void **state);
/* It has the adapter's limits, and compressed textures. */
extern device gpu;

/* From OpenGL's depth, which starts at -1. */
horde_camera depth_from_zero(horde_camera camera);
/* Of the frame, this takes the two cameras. `pass` may ask for other formats, samples, tests or occluders. With its
 * `flip_winding`, both passes are drawn with their rows in OpenGL's order. The caller destroys the picture. */
horde_picture host_draw(const device *on, horde_webgpu *renderer, horde_crowd *crowd, const frame *host,
                        horde_webgpu_pass pass, horde_path path);

horde_webgpu *renderer_of(horde_crowd *crowd, const device *on);
/* Looks down on the origin. With `sun`, which it fills in, there are shadows. */
frame frame_from_above(horde_camera *sun);
/* Destroys both. They must agree to this many decibels, and in all but 1.5% of the covered pixels. */
void assert_alike(horde_picture truth, horde_picture picture, double least_decibels);
/* On each path, with rows in OpenGL's order, so that ties at edges and the noise of cut-outs are the same. */
void assert_matches_gl(const fixture *scene, horde_webgpu *renderer, frame host);

#endif
