#include "stage/runner.h"

#include "base/error.h"

horde_status horde_runner_advance(horde_runner *runner, double until, horde_error *error) {
    while (horde_scene_advance(runner->scene, until)) {
        HORDE_TRY(runner->renderer.update(runner->renderer.drawable.self, runner->scene, error));
    }
    return HORDE_OK;
}

horde_status horde_runner_draw(horde_runner *runner, horde_error *error) {
    const horde_drawable both[] = {runner->scenery, runner->renderer.drawable};
    size_t first = runner->scenery.draw ? 0 : 1;
    return horde_stage_draw(runner->stage, &runner->settings, both + first, 2 - first, error);
}

horde_status horde_runner_picture(horde_runner *runner, horde_picture *picture, horde_error *error) {
    HORDE_TRY(horde_runner_draw(runner, error));
    return horde_target_read(&runner->stage->target, picture, error);
}
