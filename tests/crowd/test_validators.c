/* Other tests trust the validators, so each must catch a structure that is broken on purpose. */
#include "crowd/churn.h"

#include "crowd/crowd.h"
#include "visibility/view.h"

static horde_view *view_of_a_busy_crowd(horde_crowd *crowd) {
    static churn everyone;
    everyone = (churn){.crowd = crowd, .reach = 60};
    churn_spawn(&everyone);
    churn_step(&everyone);
    play_one(crowd, everyone.ids[0], (horde_play_desc){.clip = PUPPET_DIE, .fade = 1, .speed = 1});
    set_one(crowd, everyone.ids[0], HORDE_CUSTOM, (float[4]){1});
    assert_ok(horde_crowd_remove(crowd, everyone.ids[1], &error));
    horde_view *view;
    horde_camera camera = camera_at((float[]){0, 1, 60}, 0);
    assert_made(view = horde_view_create(crowd, &error));
    assert_made(horde_view_cull(view, &camera, &error));
    return view;
}

static void a_broken_crowd_is_caught(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_view_destroy(view_of_a_busy_crowd(crowd));
    horde_tables *tables = &crowd->tables;
    horde_playback *playback = &crowd->playback;
    horde_record *dying = &tables->records.items[0];
    assert_catches(horde_crowd_validate(crowd), tables->alive_count, CHURN_COUNT);
    assert_catches(horde_crowd_validate(crowd), dying->source_and_flags, dying->source_and_flags ^ HORDE_RECORD_MOVING);
    assert_catches(horde_crowd_validate(crowd), tables->streams[HORDE_STREAM_CUSTOM].rows.count, 1);
    assert_catches(horde_crowd_validate(crowd), dying->speed, 2 * HORDE_SPEED_ONE);
    assert_catches(horde_crowd_validate(crowd), playback->timer_places.items[0], 0);
    assert_catches(horde_crowd_validate(crowd), playback->fade_owners.items[horde_record_source(dying)], 2);
    assert_catches(horde_crowd_validate(crowd), playback->free_slot, 0);
    /* A heap of timers out of order, and a changed row that a cursor's summary does not lead to. */
    horde_timers *timers = &playback->fade_timers;
    require(timers->count > 1);
    assert_catches(horde_crowd_validate(crowd), timers->items[0],
                   ((horde_timer){timers->items[1].due + 1, timers->items[0].item}));
    assert_catches(horde_crowd_validate(crowd), crowd->tree.changed.bits.items[3], 1);
}

static void a_broken_tree_is_caught(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_view_destroy(view_of_a_busy_crowd(crowd));
    horde_tree *tree = &crowd->tree;
    horde_cell *cell = &tree->cells.items[0];
    assert_catches(horde_tree_validate(tree), tree->entries.items[0], 0);
    assert_catches(horde_tree_validate(tree), cell->radius, 0.01F);
    assert_catches(horde_tree_validate(tree), cell->count, cell->count + HORDE_BLOCK);
    assert_catches(horde_tree_validate(tree), tree->links.items[cell->first_block].cell, 1);
    assert_catches(horde_tree_validate(tree), tree->nodes.items[cell->parent].positions.min[0], 1000);
    assert_catches(horde_tree_validate(tree), tree->nodes.items[cell->parent].rank, cell->rank);
    assert_catches(horde_tree_validate(tree), crowd->tables.records.items[0].position[0], 1000);
}

static void a_broken_view_is_caught(void **state) {
    horde_view *view = view_of_a_busy_crowd(crowd_of(state));
    assert_catches(horde_view_validate(view), view->entries.items[0], 1); /* the instance that was removed */
    assert_catches(horde_view_validate(view), view->batches[0].level, 3);
    assert_catches(horde_view_validate(view), view->batches[0].mirrored, !view->batches[0].mirrored);
    assert_catches(horde_view_validate(view), view->list.drawn, 1);
    horde_view_destroy(view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_broken_crowd_is_caught),
        crowd_test(a_broken_tree_is_caught),
        crowd_test(a_broken_view_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
