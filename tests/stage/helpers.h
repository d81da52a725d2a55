/* Calls to the stage that fail the test on an error. */
#ifndef HORDE_TESTS_STAGE_HELPERS_H
#define HORDE_TESTS_STAGE_HELPERS_H

#include "stage/runner.h"
#include "support/check.h"

/* For a call that takes `&error`. */
#define expect_ok(call) ((call) == HORDE_OK ? (void)0 : (print_error("%s\n", error.message), require(false)))

static inline horde_stage open_stage(horde_context_kind kind, int width, int height) {
    horde_error error;
    horde_stage stage;
    expect_ok(horde_stage_open(&stage, NULL, width, height, kind, &error));
    return stage;
}

static inline horde_runner runner_for(const horde_stage *stage, horde_scene *scene) {
    return (horde_runner){stage, scene, .settings = horde_scene_settings(scene, horde_stage_aspect(stage))};
}

static inline horde_picture take_picture(horde_runner *runner) {
    horde_error error;
    horde_picture picture;
    expect_ok(horde_runner_picture(runner, &picture, &error));
    return picture;
}

#endif
