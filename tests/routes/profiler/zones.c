/* Runs a crowd, and fails to open a file. Prints each zone that ends, and exits with 1 unless they nest. */
#include "zones.h"

#include <horde/horde.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *open_zones[16];
static int depth;

void zone_begin(const char *name) {
    if (depth == 16) {
        exit(1);
    }
    open_zones[depth++] = name;
}

void zone_end(const char *name) {
    if (depth == 0 || strcmp(open_zones[--depth], name) != 0) {
        exit(1);
    }
    puts(name);
}

int main(int argc, char **argv) {
    horde_asset *asset = argc == 2 ? horde_asset_load(argv[1], NULL, NULL) : NULL;
    horde_sprites *sprites = horde_sprites_create(asset, &(horde_sprites_desc){.max_resolution = 8}, NULL);
    horde_crowd *crowd = horde_crowd_create(asset, &(horde_crowd_desc){.sprites = sprites}, NULL);
    horde_view *view = horde_view_create(crowd, NULL);
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}, .height = 100};
    memcpy(camera.projection, camera.view, sizeof camera.view);
    horde_crowd_spawn(crowd, NULL, NULL);
    horde_crowd_advance(crowd, 0.1, NULL);
    bool ran = horde_view_cull(view, &camera, NULL) && !horde_asset_load(argv[0], NULL, NULL);
    horde_view_destroy(view);
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(sprites);
    horde_asset_destroy(asset);
    return !ran || depth != 0;
}
