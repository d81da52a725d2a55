/* horde_rig_validate notices each kind of damage. That it accepts good rigs is checked by every other import test. */
#include "fixture.h"

/* Imports the sample afresh, applies `damage` to it, and expects an invariant that mentions `word`. */
#define assert_noticed(damage, word)                                                                                   \
    do {                                                                                                               \
        accept_document(test);                                                                                         \
        damage;                                                                                                        \
        const char *broken = horde_rig_validate(rig);                                                                  \
        assert_contains(broken ? broken : "nothing is broken", word);                                                  \
    } while (0)

static void damage_is_noticed(void **state) {
    fixture *test = *state;
    horde_rig *rig = &test->rig;
    put(test->document, "animations/1", "{'name': 'leap'}");
    assert_noticed(rig->mesh_count = 0, "mesh_count");
    assert_noticed(rig->nodes[0].parent = 1, "parent");
    assert_noticed(rig->nodes[1].name[0] = '\xFF', "utf8");
    assert_noticed(rig->nodes[1].scale[2] = NAN, "node_is_finite");
    assert_noticed(rig->nodes[0].weight_count = 1, "first_weight");
    assert_noticed(rig->joints[1].node = rig->node_count, "joints[i].node");
    assert_noticed(rig->meshes->material = rig->material_count, "material_count");
    assert_noticed(rig->meshes->indices[5] = rig->meshes->vertex_count, "indices");
    assert_noticed(rig->meshes->joints[3] = rig->joint_count, "joint_count");
    assert_noticed(rig->meshes->weights[0] += 0.01F, "weight_sum");
    assert_noticed(rig->meshes->positions[11] = INFINITY, "mesh_is_finite");
    assert_noticed(rig->meshes->target_count = 1, "target_count");
    assert_noticed(rig->materials->normal_texture.image = rig->image_count, "has_image");
    assert_noticed(rig->clips[1].name[3] = 'n', "earlier->name");
    assert_noticed(rig->clips->start = 2, "clip->start");
    assert_noticed(rig->clips->channels->width = 4, "width");
    assert_noticed(rig->clips->channels->times[0] = 2, "times");
    assert_noticed(rig->clips->channels->values[5] = NAN, "values");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(damage_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
