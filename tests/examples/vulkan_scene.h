/* A Vulkan example's scene, drawn by horde-gl to compare with. A release whose example differs has its own. */
#ifndef HORDE_TESTS_EXAMPLES_VULKAN_SCENE_H
#define HORDE_TESTS_EXAMPLES_VULKAN_SCENE_H

#include "scene.h"
#include "stage/target.h"
#include "support/play.h"

#include <horde/gl.h>

#include <epoxy/gl.h>

extern const bool example_has_normal_maps;

/* Plays every step, and draws only the last, so that the tables are uploaded whole. Returns the eye's list. */
const horde_draw_list *draw_scene_with_gl(scene *game, const horde_target *target);

#endif
