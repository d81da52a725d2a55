/* FBX: a whole small character, and the poses that exporters saved for outside models. */
#include "fixture.h"

#include <stdio.h>

#define FBX SOURCE_DIR "/tests/import/data/square.fbx"
#define END (2 / 24.0)
#define EDITED_FBX(...) edited(FBX, "MODEL.FBX", FILES(__VA_ARGS__))

static void fbx_becomes_metres_with_y_up(void **state) {
    fixture *test = *state;
    assert_bounds_at(test, FILES(FBX), 0, 0, 0, 0, 0, 1, 1, 0);
    assert_bounds_at(test, FILES(EDITED_FBX("; FBX", "\xEF\xBB\xBF; FBX")), 0, END, 0, 0, 0, 2, 1, 0);
}

static void geometric_transforms_move_the_mesh(void **state) {
    const char *path = EDITED_FBX("\"Vector\", \"\",0,0,0", "\"Vector\", \"\",0,-50,0");
    assert_bounds_at(*state, FILES(path), 0, END, 0, 0, 0.5F, 2, 1, 0.5F);
    edited(path, path, FILES("C: \"OO\",7,1", ""));
    assert_bounds_at(*state, FILES(path), 0, END, 0, 0, 0.5F, 1, 1, 0.5F);
}

static void vertices_with_no_bone_stay_with_their_node(void **state) {
    assert_bounds_at(*state, FILES(EDITED_FBX("C: \"OO\",8,7", "")), 0, END, 0, 0, 0, 2, 1, 0);
}

static void pivots_are_turned_about(void **state) {
    /* The spine turns 100 degrees about a point 100 along its own X, which is 1 m behind it. */
    const char *path = EDITED_FBX("18,6, \"Lcl Translation", "18,6, \"Lcl Rotation", "d|X", "d|Z", "P: \"PreRotation\"",
                                  "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",100,0,0\nP: \"PreRotation\"");
    assert_bounds_at(*state, FILES(path), 0, END, 0, 0, -1.1585F, 1.9848F, 1, 0);
}

static void each_way_to_inherit_scale_is_followed(void **state) {
    /* The hips are twice as wide, and the spine is turned a quarter: its own X runs in depth. */
    static const char *const modes[] = {"\"\",0\n\t\t\tP: \"Pre", "\"\",1\n\t\t\tP: \"Pre", "\"\",2\n\t\t\tP: \"Pre"};
    static const float widths[] = {3, 4, 3};
    for (size_t i = 0; i < 3; i++) {
        const char *path = EDITED_FBX("\"A\",1,1,1", "\"A\",2,1,1", modes[1], modes[i]);
        assert_bounds_at(*state, FILES(path), 0, END, 0, 0, 0, widths[i], 1, 0);
        path = EDITED_FBX("\"A\",1,1,1", "\"A\",2,2,2", modes[1], modes[i]);
        assert_bounds_at(*state, FILES(path), 0, END, 0, 0, 0, i == 2 ? 3 : 4, 2, 0);
    }
}

static void blend_shapes_follow_their_keys(void **state) {
    const char *path = EDITED_FBX("C: \"OO\",19,17", "C: \"OO\",19,17\nC: \"OP\",19,11, \"DeformPercent\"\n"
                                                     "C: \"OP\",20,19, \"d|DeformPercent\"");
    assert_bounds_at(*state, FILES(path), 0, END * 0.6, 0, 0, 0, 1.6F, 1, 0.06F);
}

static void a_file_of_one_clip_lends_it(void **state) {
    fixture *test = *state;
    const char *path = EDITED_FBX("C: \"OO\",1,4", "", "mixamorig:spine", "mixamorig1:spine", "0,50,100", "0,-50,-100");
    assert_bounds_at(test, FILES(FBX, path), 1, END, -1, 0, 0, 1, 1, 0);
    assert_null(strstr(test->messages, "axes"));
}

static void textures_are_embedded_or_beside_the_file(void **state) {
    fixture *test = *state;
    assert_imported(test, IMPORT(test, FBX));
    assert_contains(test->messages, "skin.png");
    assert_floats(test->rig.materials->base_color, 0.25F, 0.5F, 0.75F, 1);
    assert_floats(test->rig.meshes->uvs, 0, 1, 1, 1, 1, 0);
    write_png("Skin.PNG", 3, 1, 0);
    assert_imported(test, IMPORT(test, EDITED_FBX(NULL)));
    assert_string_equal(test->messages, "");
    assert_int_equal(test->rig.images[test->rig.materials->base_texture.image].width, 3);
    assert_floats(test->rig.materials->base_color, 1, 1, 1, 1);
    /* A TGA of one pixel. */
    assert_imported(test, IMPORT(test, EDITED_FBX("Type: \"Clip\"",
                                                  "Type: \"Clip\"\nContent: , \"AAACAAAAAAAAAAAAAQABABgAAQID\"")));
    assert_memory_equal(test->rig.images->pixels, "\3\2\1\xFF", 4);
}

/* How far the worst of the exporter's vertices is from one of ours, as a share of the diagonal. */
static double snapshot_error(fixture *test, const char *model, const json_t *snapshot) {
    char name[256], path[512], line[256];
    snprintf(name, sizeof name, "ufbx/%s", json_string_value(json_object_get(snapshot, "obj")));
    FILE *obj = fopen(outside_model(name, path), "r");
    require(obj);
    baked_pose pose = bake_pose(test, FILES(model), (uint32_t)json_integer_value(json_object_get(snapshot, "clip")),
                                json_number_value(json_object_get(snapshot, "clip_time")));
    double unit = json_number_value(json_object_get(snapshot, "unit_meters")), worst = 0;
    bool z_up = strcmp(json_string_value(json_object_get(snapshot, "up")), "+Z") == 0;
    while (fgets(line, sizeof line, obj)) {
        if (strncmp(line, "v ", 2) != 0) {
            continue;
        }
        char *at = line + 2;
        double x = strtod(at, &at) * unit, y = strtod(at, &at) * unit, z = strtod(at, &at) * unit, nearest = INFINITY;
        for (const float *ours = pose.positions; ours < pose.positions + (size_t)pose.count * 3; ours += 3) {
            double offset[] = {ours[0] - x, ours[1] - (z_up ? z : y), ours[2] - (z_up ? -y : z)};
            double squared = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
            nearest = squared < nearest ? squared : nearest;
        }
        worst = fmax(worst, nearest);
    }
    fclose(obj);
    free(pose.positions);
    const float *box = pose.bounds;
    return sqrt(worst) / hypotf(hypotf(box[3] - box[0], box[4] - box[1]), box[5] - box[2]);
}

static void every_exporters_pose_is_matched(void **state) {
    fixture *test = *state;
    char name[256], path[512];
    json_t *snapshots = json_load_file(outside_model("ufbx/snapshots.json", path), 0, NULL);
    uint32_t matched = 0;
    for (size_t i = 0; i < json_array_size(snapshots); i++) {
        const json_t *snapshot = json_array_get(snapshots, i);
        snprintf(name, sizeof name, "ufbx/%s", json_string_value(json_object_get(snapshot, "model")));
        if (IMPORT(test, outside_model(name, path)) != HORDE_OK) {
            assert_contains(test->error.message, "older than version 7");
        } else {
            assert_true(snapshot_error(test, path, snapshot) < 1e-3);
            matched++;
        }
    }
    json_decref(snapshots);
    assert_true(matched >= 77);
}

static void fbx_nodes_of_one_name_keep_their_own_motion(void **state) {
    fixture *test = *state;
    const char *path = EDITED_FBX("Model::mixamorig:hips", "Model::head", "Model::mixamorig:spine", "Model::head",
                                  "Model::body", "Model::head");
    assert_bounds_at(test, FILES(path), 0, END, 0, 0, 0, 2, 1, 0);
    assert_imported(test, IMPORT(test, path));
    assert_string_equal(test->rig.nodes[test->rig.meshes->node].name, "head");
}

static void an_opacity_map_becomes_the_base_textures_alpha(void **state) {
    fixture *test = *state;
    const char *path = EDITED_FBX(
        "\tVideo: 15", "\tTexture: 21, \"Texture::hair\", \"\" {\nRelativeFilename: \"hair.png\"\n}\n\tVideo: 15",
        "C: \"OO\",15,14", "C: \"OO\",15,14\nC: \"OP\",21,13, \"TransparentColor\"");
    static const uint32_t maps[][2] = {{0xFFC0C0C0, 0xC0}, {0x05FFFFFF, 0x05}, {0xFF000000, 0xFF}};
    write_png("skin.png", 1, 2, 0xFF030201);
    for (size_t i = 0; i < 3; i++) {
        write_png("hair.png", 3, 1, maps[i][0]);
        assert_imported(test, IMPORT(test, path));
        const horde_rig_image *image = &test->rig.images[test->rig.materials->base_texture.image];
        assert_int_equal(image->width * image->height, 6);
        assert_memory_equal(image->pixels + 20, ((uint8_t[]){1, 2, 3, (uint8_t)maps[i][1]}), 4);
        assert_int_equal(test->rig.materials->flags, i < 2 ? HORDE_MATERIAL_MASKED : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(fbx_becomes_metres_with_y_up),
        FIXTURE_TEST(geometric_transforms_move_the_mesh),
        FIXTURE_TEST(vertices_with_no_bone_stay_with_their_node),
        FIXTURE_TEST(pivots_are_turned_about),
        FIXTURE_TEST(each_way_to_inherit_scale_is_followed),
        FIXTURE_TEST(blend_shapes_follow_their_keys),
        FIXTURE_TEST(a_file_of_one_clip_lends_it),
        FIXTURE_TEST(textures_are_embedded_or_beside_the_file),
        FIXTURE_TEST(every_exporters_pose_is_matched),
        FIXTURE_TEST(fbx_nodes_of_one_name_keep_their_own_motion),
        FIXTURE_TEST(an_opacity_map_becomes_the_base_textures_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
