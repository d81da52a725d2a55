/* The installed GLSL files, as text. */
#include <horde/render.h>

#include <string.h>

static const char draw[] = {
#include "horde_draw.glsl.inc"
};
static const char pose[] = {
#include "horde_pose.glsl.inc"
};
static const char sprite[] = {
#include "horde_sprite.glsl.inc"
};
static const char light[] = {
#include "horde_light.glsl.inc"
};
static const char look[] = {
#include "horde_look.glsl.inc"
};
static const char cull[] = {
#include "horde_cull.glsl.inc"
};
static const char compute[] = {
#include "horde_compute.glsl.inc"
};

const char *horde_shader_source(const char *name) {
    static const char *const files[][2] = {
        {"horde_draw.glsl", draw},       {"horde_pose.glsl", pose}, {"horde_sprite.glsl", sprite},
        {"horde_light.glsl", light},     {"horde_look.glsl", look}, {"horde_cull.glsl", cull},
        {"horde_compute.glsl", compute},
    };
    for (size_t file = 0; name && file < sizeof files / sizeof *files; file++) {
        if (strcmp(name, files[file][0]) == 0) {
            return files[file][1];
        }
    }
    return NULL;
}
