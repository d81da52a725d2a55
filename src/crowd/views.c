/* Views: a camera and a crowd in, a draw list out. */
#include "crowd/crowd.h"

#include "sprites/sprites.h"
#include "tables/constants.h"
#include "visibility/view.h"

horde_view *horde_view_create(horde_crowd *crowd, horde_error *error) {
    if (!crowd) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the crowd is NULL");
        return NULL;
    }
    horde_view *view = horde_allocate(&crowd->memory.host, 1, sizeof *view);
    if (!view) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    crowd->memory.bytes += sizeof *view;
    view->tree = &crowd->tree;
    view->list = (horde_draw_list){.crowd = crowd, .batches = view->batches, .view = ++crowd->views_made};
    return view;
}

void horde_view_destroy(horde_view *view) {
    if (!view) {
        return;
    }
    horde_memory *memory = &view->list.crowd->memory;
    horde_view_release(view);
    memory->bytes -= sizeof *view;
    horde_free(&memory->host, view, 1, sizeof *view);
}

static void write_constants(horde_view *view) {
    const horde_crowd *crowd = view->list.crowd;
    const horde_file_info *file = &crowd->info.asset->contents.info;
    horde_list_constants constants = {
        .now = horde_ticks(crowd->tables.now),
        .age = horde_ticks(crowd->tables.age),
        .frame_stride = file->store == HORDE_STORE_BONES ? 3 * file->joint_count : file->animated_vertex_count,
        .last_step = crowd->tables.last_step,
        .size = crowd->info.asset->info.size,
        .influence_groups = file->influence_groups,
        .places = horde_table_start(crowd, HORDE_TABLE_PLACES),
        .velocities = horde_table_start(crowd, HORDE_TABLE_VELOCITIES),
        .timestamps = horde_table_start(crowd, HORDE_TABLE_TIMESTAMPS),
    };
    memcpy(constants.origin, view->frustum.origin, sizeof constants.origin);
    memcpy(constants.position_min, file->position_min, sizeof constants.position_min);
    memcpy(constants.position_step, file->position_step, sizeof constants.position_step);
    memcpy(constants.eye, view->frustum.eye, sizeof constants.eye);
    if (crowd->info.sprites) {
        memcpy(constants.sprites, crowd->info.sprites->constants, sizeof constants.sprites);
    }
    memcpy(view->list.constants, &constants, sizeof constants);
}

static horde_status cull(horde_view *view, const horde_camera *camera, horde_error *error) {
    HORDE_REQUIRE(view, "the view", error);
    horde_crowd *crowd = view->list.crowd;
    HORDE_TRY(horde_frustum_make(&view->frustum, camera, crowd->info.asset, crowd->info.sprites, error));
    if (view->trims != crowd->trims) {
        view->trims = crowd->trims;
        horde_view_release(view);
    }
    bool culls = camera->path != HORDE_PATH_COMPUTE && !camera->full_detail;
    HORDE_TRY(culls ? horde_update_index(crowd, error) : horde_follow_parents(&crowd->playback, error));
    if (camera->path == HORDE_PATH_COMPUTE) {
        horde_view_list_bins(view, camera->full_detail);
    } else if (!(culls ? horde_view_list_visible(view) : horde_view_list_all(view))) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    view->viewer = camera->viewer ? *camera->viewer : view->viewer;
    view->list.camera = *camera;
    view->list.camera.viewer = camera->viewer ? &view->viewer : NULL;
    view->list.camera.path = camera->path == HORDE_PATH_AUTO ? HORDE_PATH_RASTER : camera->path;
    view->list.asset_version = crowd->info.asset_version;
    horde_write_clocks(&crowd->playback);
    write_constants(view);
    return HORDE_OK;
}

const horde_draw_list *horde_view_cull(horde_view *view, const horde_camera *camera, horde_error *error) {
    return cull(view, camera, error) == HORDE_OK ? &view->list : NULL;
}
