/* A context with a stage and a small target. */
#ifndef HORDE_TESTS_STAGE_STUDIO_H
#define HORDE_TESTS_STAGE_STUDIO_H

#include "stage/context.h"
#include "stage/player.h"
#include "support/check.h"

/* For a call that takes `&error`. */
#define expect_ok(call) ((call) == HORDE_OK ? (void)0 : (print_error("%s\n", error.message), require(false)))

typedef struct studio {
    horde_headless *headless;
    horde_stage *stage;
    horde_target target;
} studio;

static inline studio studio_open(horde_context_kind kind, int width, int height) {
    horde_error error;
    studio room = {.headless = horde_headless_create(kind, &error)};
    expect_ok(room.headless ? HORDE_OK : error.status);
    room.stage = horde_stage_create(&error);
    expect_ok(room.stage ? HORDE_OK : error.status);
    expect_ok(horde_target_create(&room.target, width, height, &error));
    return room;
}

static inline void studio_close(studio *room) {
    horde_target_destroy(&room->target);
    horde_stage_destroy(room->stage);
    horde_headless_destroy(room->headless);
}

static inline horde_playback studio_playback(studio *room, horde_scene *scene) {
    float aspect = (float)room->target.width / (float)room->target.height;
    return (horde_playback){room->stage, &room->target, horde_scene_shot(scene, aspect), .scene = scene};
}

static inline horde_picture take_picture(horde_playback *playback) {
    horde_error error;
    horde_picture picture;
    expect_ok(horde_playback_picture(playback, &picture, &error));
    return picture;
}

#endif
