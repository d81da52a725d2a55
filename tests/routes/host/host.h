/* What the hosts share. All of this folder is both C and C++. */
#ifndef HOST_H
#define HOST_H

#include <horde/horde.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                                               \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n%s\n", #condition, error.message), exit(1)))

enum {
    SIDE = 128,
    COLUMNS = 4
};

static horde_error error;

/* A character in the middle of each column of the picture, and one outside it. */
static inline const horde_draw_list *cull_a_row(horde_crowd *crowd, horde_view *view) {
    static horde_spawn_desc spawn;
    static horde_camera camera;
    for (int column = 0; column <= COLUMNS; column++) {
        spawn.transform.position[0] = column < COLUMNS ? 2.0F * (float)column + 1 - COLUMNS : 100;
        CHECK(horde_crowd_spawn(crowd, &spawn, &error));
    }
    CHECK(horde_crowd_advance(crowd, 0.25, &error) == HORDE_OK);
    camera.view[0] = camera.view[5] = camera.view[10] = camera.view[15] = camera.projection[15] = 1;
    camera.projection[0] = camera.projection[5] = 1.0F / COLUMNS;
    camera.projection[10] = -0.1F;
    camera.height = SIDE;
    const horde_draw_list *list = horde_view_cull(view, &camera, &error);
    CHECK(list && list->drawn == COLUMNS);
    return list;
}

#endif
