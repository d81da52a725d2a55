/* A host for Microsoft's ABI and linker, with no C library. It exits with 0 if zombie.horde culls as it should. */
#include <horde/horde.h>

int _fltused; /* NOLINT(bugprone-reserved-identifier): the linker asks for it */
int start(void);

int start(void) {
    static horde_spawn_desc spawn;
    static horde_camera camera = {.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                  .projection = {0.25F, 0, 0, 0, 0, 0.25F, 0, 0, 0, 0, -0.1F, 0, 0, 0, 0, 1},
                                  .height = 128};
    horde_crowd *crowd = horde_crowd_create(horde_asset_load("zombie.horde", NULL, NULL), NULL, NULL);
    for (int i = 0; i < 5; i++) {
        spawn.transform.position[0] = i < 3 ? (float)i : 100;
        horde_crowd_spawn(crowd, &spawn, NULL);
    }
    bool advanced = horde_crowd_advance(crowd, 0.25, NULL) == HORDE_OK;
    const horde_draw_list *list = horde_view_cull(horde_view_create(crowd, NULL), &camera, NULL);
    return advanced && list && list->drawn == 3 ? 0 : 1;
}
