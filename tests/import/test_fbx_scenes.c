/* Small FBX scenes with known answers, each as text and in both binary layouts. Given a folder, this also saves every
 * scene there, as the fuzzer's seeds. */
#include "fbx.h"
#include "mutate.h"
#include "starve.h"

#include <stdio.h>

/* Scenes are written with single quotes, and in metres. */
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define P(name, values) "P: '" name "', '', '', ''," values "\n"
#define ARRAY(name, values) name ": *0 { a: " values " }\n"
#define OBJECT(class, id, subclass, body) class ": " #id ", '" class "::n" #id "', '" subclass "' {\n" body "}\n"
#define MODEL(id, list) OBJECT("Model", id, "Null", PROPERTIES(list))
/* NOLINTBEGIN(bugprone-macro-parentheses): they join string literals */
#define MESH(id, points, corners, more)                                                                                \
    OBJECT("Geometry", id, "Mesh", ARRAY("Vertices", points) ARRAY("PolygonVertexIndex", corners) more)
#define ELEMENT(kind, mapping, reference, more)                                                                        \
    "LayerElement" kind ": 0 {\nMappingInformationType: '" mapping "'\nReferenceInformationType: '" reference          \
    "'\n" more "}\n"
#define CLUSTER(id, points, weights)                                                                                   \
    OBJECT("Deformer", id, "Cluster",                                                                                  \
           ARRAY("Indexes", points) ARRAY("Weights", weights) ARRAY("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"))
#define SHAPE(id, points, offsets) OBJECT("Geometry", id, "Shape", ARRAY("Indexes", points) ARRAY("Vertices", offsets))
#define CURVE(id, times, values, more)                                                                                 \
    OBJECT("AnimationCurve", id, "", ARRAY("KeyTime", times) ARRAY("KeyValueFloat", values) more)
/* NOLINTEND(bugprone-macro-parentheses) */
#define KEYS(flags, data, runs)                                                                                        \
    ARRAY("KeyAttrFlags", flags) ARRAY("KeyAttrDataFloat", data) ARRAY("KeyAttrRefCount", runs)
#define LINK(from, to) "C: 'OO'," #from "," #to "\n"
#define LINK_TO(from, to, property) "C: 'OP'," #from "," #to ",'" property "'\n"
#define S1 "46186158000"
#define S2 "92372316000"
#define S3 "138558474000"
#define S4 "184744632000"

/* Model 1 holds a triangle with its corners at the origin, 1 along X and 2 along Y. */
#define TRIANGLE MESH(2, "0,0,0,1,0,0,0,2,0", "0,1,-3", "")
#define ON_MODEL LINK(2, 1) LINK(1, 0)
/* A take of four seconds, whose curve 33 drives a property of the object `id`. */
#define TAKE                                                                                                           \
    OBJECT("AnimationStack", 30, "", PROPERTIES(P("LocalStop", S4)))                                                   \
    OBJECT("AnimationLayer", 31, "", "") OBJECT("AnimationCurveNode", 32, "", "")
#define DRIVES(id, property, part) LINK(31, 30) LINK(32, 31) LINK_TO(32, id, property) LINK_TO(33, 32, part)
#define MOVES_ALONG_X ON_MODEL DRIVES(1, "Lcl Translation", "d|X")

enum {
    ENCODINGS = 3,
    CAPACITY = 1 << 17
};

static const char *const files[ENCODINGS] = {"text.fbx", "narrow.fbx", "wide.fbx"};
static const char *seed_folder;

static void write_file(const char *name, const void *data, size_t size) {
    static unsigned seeds;
    write_bytes(name, data, size);
    if (seed_folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed%u.fbx", seed_folder, seeds++);
        write_bytes(path, data, size);
    }
}

static void write_text(char *text) {
    static uint8_t binary[CAPACITY];
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    write_file(files[0], text, strlen(text));
    write_file(files[1], binary, fbx_to_binary(text, 7400, false, binary, sizeof binary));
    write_file(files[2], binary, fbx_to_binary(text, 7500, true, binary, sizeof binary));
}

/* `objects` is a format. */
__attribute__((format(printf, 2, 3))) static void write_scene(const char *connections, const char *objects, ...) {
    char *list, *text;
    va_list arguments;
    va_start(arguments, objects);
    require(vasprintf(&list, objects, arguments) >= 0);
    va_end(arguments);
    require(asprintf(&text,
                     "; FBX 7.4.0\nFBXHeaderExtension: {\nFBXHeaderVersion: 1004\nFBXVersion: 7400\n}\nGlobalSettings: "
                     "{\n" PROPERTIES(P("UnitScaleFactor", "100")) "}\nObjects: {\n%s}\nConnections: {\n%s}\n",
                     list, connections) >= 0);
    write_text(text);
    free(list);
    free(text);
}

static void edit_scene(const char *old, const char *new) {
    size_t size;
    char *text = replaced(read_bytes(files[0], &size), old, new);
    write_text(text);
    free(text);
}

#define expect_bounds(test, seconds, ...)                                                                              \
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {                                                         \
        import_encoding(test, encoding);                                                                               \
        assert_bounds_at(test, FILES(files[encoding]), 0, seconds, __VA_ARGS__);                                       \
    }

/* Imports each encoding in turn, for the block that follows. Each of its allocations is failed first. */
#define FOR_EACH_IMPORT(test) for (int encoding = 0; import_encoding(test, encoding); encoding++)

static bool import_encoding(fixture *test, int encoding) {
    if (encoding < ENCODINGS) {
        /* Once with enough memory, since MinGW's runtime aborts if it cannot allocate stb's thread-local variables. */
        assert_imported(test, IMPORT(test, files[encoding]));
        assert_imported(test, starve_import(test, FILES(files[encoding])));
    }
    return encoding < ENCODINGS;
}

static void expect_warning(fixture *test, const char *words) {
    FOR_EACH_IMPORT(test) {
        assert_contains(test->messages, words);
    }
}

static void expect_refusal(fixture *test, horde_status status, const char *words) {
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        assert_int_equal(IMPORT(test, files[encoding]), status);
        assert_contains(test->error.message, words);
    }
}

/* ---- Transforms ---- */

static void each_rotation_order_is_followed(void **state) {
    /* Where quarter turns about all three axes take the triangle. */
    static const float bounds[][6] = {{0, 0, -1, 0, 2, 0}, {0, 0, 0, 2, 1, 0}, {-2, 0, 0, 0, 1, 0},
                                      {-1, 0, 0, 0, 0, 2}, {0, 0, 0, 1, 0, 2}, {0, -2, 0, 0, 0, 1}};
    for (int order = 0; order < 6; order++) {
        write_scene(ON_MODEL, TRIANGLE MODEL(1, P("RotationOrder", "%d") P("Lcl Rotation", "90,90,90")), order);
        const float *box = bounds[order];
        expect_bounds(*state, 0, box[0], box[1], box[2], box[3], box[4], box[5]);
    }
}

static void pivots_offsets_and_orientations_apply_in_order(void **state) {
    write_scene(ON_MODEL,
                TRIANGLE MODEL(1, P("ScalingPivot", "1,0,0") P("Lcl Scaling", "2,1,1") P("ScalingOffset", "0,0,1")
                                      P("RotationPivot", "0,1,0") P("PostRotation", "0,0,90") P("PreRotation", "90,0,0")
                                          P("RotationOffset", "3,0,0") P("Lcl Translation", "0,0,5")
                                              P("RotationActive", "1")));
    expect_bounds(*state, 0, 2, 0, 4, 4, 0, 6);
    edit_scene("Active\", \"\", \"\", \"\",1", "Active', '', '', '',0");
    expect_bounds(*state, 0, 2, 0, 6, 4, 2, 6);
}

static void a_property_falls_back_to_its_template(void **state) {
    write_scene(ON_MODEL, TRIANGLE MODEL(1, P("Lcl Scaling", "3,1,1")));
    edit_scene("Objects:", "Definitions: {\nObjectType: 'Model' {\nPropertyTemplate: 'FbxNode' {\n" PROPERTIES(
                               P("Lcl Scaling", "9,9,9") P("Lcl Translation", "0,0,7")) "}\n}\n}\nObjects:");
    expect_bounds(*state, 0, 0, 0, 7, 3, 2, 7);
}

static void a_keyed_scale_is_inherited_in_each_way(void **state) {
    /* The parent grows to 3 along X, and the child is turned a quarter. */
    static const float bounds[][2] = {{1, 3}, {-3, 1}, {1, 1}};
    for (int mode = 0; mode < 3; mode++) {
        write_scene(LINK(2, 1) LINK(1, 3) DRIVES(3, "Lcl Scaling", "d|X"),
                    TRIANGLE TAKE MODEL(3, "") CURVE(33, "0," S4, "1,5", "")
                        MODEL(1, P("InheritType", "%d") P("Lcl Rotation", "0,0,90") P("Lcl Translation", "1,0,0")),
                    mode);
        expect_bounds(*state, 2, bounds[mode][0], 0, 0, 3, bounds[mode][1], 0);
    }
}

static void the_stated_front_becomes_z(void **state) {
    write_scene(ON_MODEL, MESH(2, "0,0,0,1,0,0,0,2,0", "0,1,-3", "") MODEL(1, ""));
    edit_scene("P: ", P("FrontAxis", "0") P("CoordAxis", "2") P("CoordAxisSign", "-1") "P: ");
    expect_bounds(*state, 0, 0, 0, 0, 0, 2, 1);
}

static void instances_are_all_baked_and_levels_only_once(void **state) {
    write_scene(LINK(2, 1) LINK(2, 3) LINK(2, 5) LINK(3, 4) LINK(1, 4) LINK(5, 1),
                TRIANGLE MODEL(1, "") MODEL(3, P("Lcl Translation", "0,0,1")) OBJECT("Model", 4, "Null", "")
                    MODEL(5, P("GeometricTranslation", "0,0,-1")));
    expect_bounds(*state, 0, 0, 0, -1, 1, 2, 1);
    edit_scene("n4\", \"Null", "n4', 'LodGroup");
    expect_bounds(*state, 0, 0, 0, 1, 1, 2, 1);
}

/* ---- Curves ---- */

static void each_kind_of_key_is_followed(void **state) {
    /* Keys of 0, 1 and 9 at 0, 1 and 3 seconds. A cubic is at (a + b) / 2 + span * (leaving - arriving) / 8 halfway. */
    static const struct {
        const char *flags, *data;
        float at_half, at_two;
    } cases[] = {
        {"4", "0,0,0,0", 0.5F, 5},
        {"2", "0,0,0,0", 0, 1},                        /* constant */
        {"258", "0,0,0,0", 1, 9},                      /* constant, at the next key's value */
        {"1032", "1082130432,0,0,0", 1, 6},            /* given slopes, of 4 and 0 */
        {"8456", "0,0,0,0", 0.25F, 4.75F},             /* automatic: 1, 3 and 4 */
        {"264", "0,0,0,0", 0.3125F, 4.625F},           /* the same, by time: 1, 2.5 and 4 */
        {"24840", "0,0,0,0", 0.125F, 5.75F},           /* clamped: 0, 3 and 0 */
        {"520", "1056964608,0,0,0", 0.40625F, 4.8125F} /* a tension of a half: 0.5, 1.25 and 2 */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_scene(MOVES_ALONG_X, TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S1 "," S3, "0,1,9", KEYS("%s", "%s", "3")),
                    cases[i].flags, cases[i].data);
        expect_bounds(*state, 0.5, cases[i].at_half);
        expect_bounds(*state, 2, cases[i].at_two);
    }
}

static void weights_bend_time(void **state) {
    /* Flat tangents with weights of 2/3 and 0 reach half their value at 3/4 of their time. */
    write_scene(MOVES_ALONG_X,
                TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S4, "0,8", KEYS("50332680", "0,0,6666,0", "2")));
    expect_bounds(*state, 3, 4);
}

static void curves_go_on_past_their_keys(void **state) {
    static const struct {
        char mode;
        int repetitions;
        float before, after;
    } cases[] = {{'C', -1, 0, 4},   {'R', -1, 1, 1},   {'M', -1, 3, 3},
                 {'A', -1, -3, 13}, {'K', -1, -3, 13}, {'A', 1, -3, 8}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char mode = cases[i].mode;
        write_scene(MOVES_ALONG_X,
                    TRIANGLE MODEL(1, "") TAKE CURVE(33, S1 "," S2, "0,4",
                                                     "Pre-Extrapolation: {\nType: '%c'\nRepetition: -1\n}\n"
                                                     "Post-Extrapolation: {\nType: '%c'\nRepetition: %d\n}\n"),
                    mode, mode, cases[i].repetitions);
        edit_scene(S4, "230930790000");
        expect_bounds(*state, 0.25, cases[i].before);
        expect_bounds(*state, 4.25, cases[i].after);
    }
}

static void whole_turns_are_kept_but_not_a_baked_flip(void **state) {
    fixture *test = *state;
    write_scene(ON_MODEL DRIVES(1, "Lcl Rotation", "d|Z"), TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S4, "0,1440", ""));
    expect_bounds(test, 2.25, -2, 0, 0, 0, 1, 0);
    /* From 179 degrees to -179 in a thirtieth of a second. */
    write_scene(ON_MODEL DRIVES(1, "Lcl Rotation", "d|Z"),
                TRIANGLE MODEL(1, "") TAKE CURVE(33, "0,1539538600", "179,-179", ""));
    expect_bounds(test, 1.0 / 60, -1, -2, 0, 0, 0, 0);
}

static void time_starts_with_the_take(void **state) {
    fixture *test = *state;
    write_scene(MOVES_ALONG_X, TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S4, "0,4", ""));
    edit_scene("P: \"LocalStop", P("LocalStart", S1) "P: 'LocalStop");
    expect_bounds(test, 0.5, 1.5F);
    assert_floats(((float[]){test->rig.clips->start, test->rig.clips->end}), 0, 3);
    /* The same numbers in FBX 2019's unit. */
    edit_scene("FBXVersion", "OtherFlags: {\nTCDefinition: 0\n}\nFBXVersion");
    FOR_EACH_IMPORT(test) {
        assert_floats(&test->rig.clips->end, 981.8486F);
    }
}

static void a_take_that_animates_nothing_is_no_clip(void **state) {
    fixture *test = *state;
    write_scene(MOVES_ALONG_X, OBJECT("AnimationStack", 9, "", "") TRIANGLE MODEL(1, "") TAKE CURVE(33, "0", "1", ""));
    FOR_EACH_IMPORT(test) {
        assert_int_equal(test->rig.clip_count, 1);
        assert_string_equal(test->rig.clips->name, "n30");
    }
}

#define SECOND_LAYER(property, part) LINK(41, 30) LINK(42, 41) LINK_TO(42, 1, property) LINK_TO(43, 42, part)
#define TWO_LAYERS                                                                                                     \
    TRIANGLE MODEL(1, "") TAKE CURVE(33, "0", "%d", "") CURVE(43, "0", "%d", "")                                       \
        OBJECT("AnimationCurveNode", 42, "", "") OBJECT("AnimationLayer", 41, "", PROPERTIES(P("Weight", "50") "%s"))

static void layers_are_blended(void **state) {
    static const struct {
        const char *properties;
        float x;
    } cases[] = {{"", 6}, {P("BlendMode", "1"), 8}, {P("BlendMode", "2"), 5}, {P("Mute", "1"), 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_scene(MOVES_ALONG_X SECOND_LAYER("Lcl Translation", "d|X"), TWO_LAYERS, 2, 8, cases[i].properties);
        expect_bounds(*state, 1, cases[i].x);
    }
    write_scene(ON_MODEL DRIVES(1, "Lcl Scaling", "d|X") SECOND_LAYER("Lcl Scaling", "d|X"), TWO_LAYERS, 2, 9, "");
    expect_bounds(*state, 1, 0, 0, 0, 6, 2, 0);
    /* A quarter about X, and on top half of a turn about Z: as whole rotations, and then angle by angle. */
    static const char turns[] = ON_MODEL DRIVES(1, "Lcl Rotation", "d|X") SECOND_LAYER("Lcl Rotation", "d|Z");
    write_scene(turns, TWO_LAYERS, 90, 120, P("Solo", "1"));
    expect_bounds(*state, 1, -1.732F, 0, 0, 0.5F, 0, 1);
    write_scene(turns, TWO_LAYERS, 90, 180, P("RotationAccumulationMode", "1"));
    expect_bounds(*state, 1, 0, 0, 0, 0, 1, 2);
}

/* ---- Deformers ---- */

/* The corner at 1 along X is shared by a joint at rest and one that turns a quarter about Z. */
static void write_skin(const char *type) {
    write_scene(ON_MODEL LINK(10, 2) LINK(11, 10) LINK(12, 10) LINK(3, 11) LINK(4, 12) DRIVES(4, "Lcl Rotation", "d|Z"),
                TRIANGLE MODEL(1, "") MODEL(3, "") MODEL(4, "") OBJECT("Deformer", 10, "Skin", "SkinningType: %s")
                    CLUSTER(11, "0,1,2", "1,3,1") CLUSTER(12, "1", "3") TAKE CURVE(33, "0," S1, "0,90", ""),
                type);
}

static void dual_quaternions_keep_a_joint_round(void **state) {
    fixture *test = *state;
    write_skin("'Linear'\n");
    expect_bounds(test, 1, 0, 0, 0, 0.5F);
    write_skin("'Blend'\n" ARRAY("Indexes", "1") ARRAY("BlendWeights", "0.5"));
    expect_bounds(test, 1, 0, 0, 0, 0.6036F);
    write_skin("'DualQuaternion'\n");
    expect_bounds(test, 1, 0, 0, 0, 0.7071F);
}

static void count_warnings(void *count, horde_bake_message kind, const char *text) {
    *(int *)count += kind == HORDE_BAKE_WARNING && strstr(text, "dual quaternions");
}

static void dual_quaternions_become_linear_only_if_bones_are_asked_for(void **state) {
    write_skin("'DualQuaternion'\n");
    for (int bones = 0; bones < 2; bones++) {
        int warnings = 0;
        horde_bake_desc desc = {.inputs = {files, 1},
                                .store = bones ? HORDE_STORE_BONES : HORDE_STORE_AUTO,
                                .keep_order = true,
                                .on_message = count_warnings,
                                .user = &warnings};
        horde_asset *asset = horde_bake(&desc, &((fixture *)*state)->error);
        require(asset && horde_asset_get_info(asset)->animated_vertex_count == 3);
        float positions[9];
        assert_int_equal(horde_asset_pose(asset, 0, 2, positions, NULL, NULL), HORDE_OK);
        horde_asset_destroy(asset);
        assert_floats(positions + 3, bones ? 0.5F : 0.7071F);
        assert_int_equal(warnings, bones);
    }
}

static void a_vertex_keeps_its_many_weights(void **state) {
    /* Joint i is i along Z. Past the limit, the last ones are too weak to matter. */
    static char objects[CAPACITY / 4], connections[CAPACITY / 4];
    for (int count = 21; count <= 70; count += 49) {
        int used = 0, linked = sprintf(connections, ON_MODEL LINK(10, 2));
        for (int i = 0; i < count; i++) {
            used += sprintf(
                objects + used,
                "Model: %d, 'j', '' {\n" PROPERTIES(
                    P("Lcl Translation", "0,0,%d")) "}\n"
                                                    "Deformer: %d, '', 'Cluster' {\n" ARRAY("Indexes", "0")
                                                        ARRAY("Weights", "%s")
                                                            ARRAY("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1") "}\n",
                100 + i, i, 200 + i, i < 21 ? "1" : "1e-9");
            linked += sprintf(connections + linked, "C: 'OO',%d,%d\nC: 'OO',%d,10\n", 100 + i, 200 + i, 200 + i);
        }
        write_scene(connections, TRIANGLE MODEL(1, "") OBJECT("Deformer", 10, "Skin", "") "%s", objects);
        expect_bounds(*state, 0, 0, 0, 0, 1, 2, 10);
    }
    expect_warning(*state, "over 64 weights");
}

#define BLENDS ON_MODEL LINK(10, 2) LINK(11, 10) LINK(12, 11)
#define CHANNEL(body)                                                                                                  \
    TRIANGLE MODEL(1, "") OBJECT("Deformer", 10, "BlendShape", "") OBJECT("Deformer", 11, "BlendShapeChannel", body)

static void a_channel_passes_through_its_in_betweens(void **state) {
    /* It runs from -50 to 150, and the shapes at 25 and 100 move a corner along Z and along X. */
    write_scene(BLENDS LINK(13, 11) DRIVES(11, "DeformPercent", "d|DeformPercent"),
                CHANNEL(ARRAY("FullWeights", "25,100")) SHAPE(12, "1", "0,0,3") SHAPE(13, "1", "3,0,0")
                    TAKE CURVE(33, "0," S4, "-50,150", ""));
    expect_bounds(*state, 0.5, 0, 0, -3, 1, 2, 0);
    expect_bounds(*state, 1.5, 0, 0, 0, 1, 2, 3);
    expect_bounds(*state, 2, 0, 0, 0, 2, 2, 2);
    expect_bounds(*state, 3.5, 0, 0, -1, 5, 2, 0);
}

static void a_shape_keeps_its_resting_weight_and_its_mask(void **state) {
    write_scene(BLENDS, CHANNEL("DeformPercent: 50\n" ARRAY("FullWeights", "100,25")) SHAPE(12, "0,1", "0,0,-2,0,0,8"));
    expect_bounds(*state, 0, 0, 0, -1, 1, 2, 1);
    edit_scene("Indexes", PROPERTIES(P("AbsoluteMode", "1")) "Indexes");
    expect_warning(*state, "absolute positions");
}

/* ---- Surfaces ---- */

static void a_concave_polygon_is_not_overfilled(void **state) {
    fixture *test = *state;
    /* A U of area 7, facing down, from each of its corners in turn. */
    for (int first = 0; first < 8; first++) {
        char corners[64];
        for (int i = 0, used = 0; i < 8; i++) {
            used += sprintf(corners + used, i < 7 ? "%d," : "%d", i < 7 ? (first + i) % 8 : -1 - (first + i) % 8);
        }
        write_scene(ON_MODEL, MODEL(1, "") MESH(2, "0,0,0,3,0,0,3,0,3,2,0,3,2,0,1,1,0,1,1,0,3,0,0,3", "%s", ""),
                    corners);
        FOR_EACH_IMPORT(test) {
            const horde_rig_mesh *mesh = test->rig.meshes;
            float area = 0;
            assert_int_equal(mesh->index_count, 18);
            for (const uint32_t *triangle = mesh->indices; triangle < mesh->indices + 18; triangle += 3) {
                const float *a = mesh->positions + triangle[0] * 3, *b = mesh->positions + triangle[1] * 3,
                            *c = mesh->positions + triangle[2] * 3;
                float part = ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
                assert_true(part >= 0);
                area += part;
            }
            assert_floats(&area, 7);
        }
    }
}

#define TWO_FACES(more) MODEL(1, "") MESH(2, "0,0,0,1,0,0,1,1,0,0,1,0", "0,1,-3,3,0,-3", more)

static void each_mapping_finds_its_value(void **state) {
    fixture *test = *state;
    /* The U of the last corner, which is point 2 of polygon 1. */
    static const struct {
        const char *mapping;
        float direct;
    } cases[] = {{"ByPolygonVertex", 5}, {"ByVertice", 2}, {"ByVertex", 2}, {"ByPolygon", 1}, {"AllSame", 0}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        write_scene(ON_MODEL,
                    TWO_FACES(ELEMENT("UV", "%s", "%s",
                                      ARRAY("UV", "0,0,1,0,2,0,3,0,4,0,5,0") ARRAY("UVIndex", "5,4,3,-1,1,0"))),
                    cases[i / 2].mapping, i % 2 ? "IndexToDirect" : "Direct");
        FOR_EACH_IMPORT(test) {
            const horde_rig_mesh *mesh = test->rig.meshes;
            assert_floats(mesh->uvs + mesh->indices[5] * 2, i % 2 ? 5 - cases[i / 2].direct : cases[i / 2].direct, 1);
        }
    }
}

static void polygons_go_with_their_materials(void **state) {
    fixture *test = *state;
    write_scene(ON_MODEL LINK(6, 1) LINK(5, 1),
                TWO_FACES(ELEMENT("Material", "ByPolygon", "IndexToDirect", ARRAY("Materials", "1,0"))
                              ELEMENT("Normal", "ByPolygon", "Direct", ARRAY("Normals", "1,0,0,0,1,0"))
                                  ELEMENT("Color", "AllSame", "Direct", ARRAY("Colors", "1,0.5,0,1")))
                    OBJECT("Material", 5, "", "")
                        OBJECT("Material", 6, "", PROPERTIES(P("DiffuseColor", "1,0.5,0") P("DiffuseFactor", "0.5"))));
    FOR_EACH_IMPORT(test) {
        const horde_rig_mesh *mesh = test->rig.meshes;
        assert_int_equal(test->rig.mesh_count, 2);
        assert_string_equal(test->rig.material_names[mesh->material], "n6");
        assert_floats(test->rig.materials[mesh->material].base_color, 0.5F, 0.25F, 0, 1);
        assert_floats(mesh->positions, 0, 1, 0);
        assert_floats(mesh->normals, 0, 1, 0);
        assert_floats(mesh->colors, 1, 0.214F, 0, 1);
    }
}

#define UV_SET(name, uv) ELEMENT("UV", "AllSame", "Direct", "Name: '" name "'\n" ARRAY("UV", uv))

static void write_textured(const char *slot, const char *more) {
    char connections[512];
    sprintf(connections, ON_MODEL LINK(5, 1) LINK_TO(6, 5, "%s") LINK(7, 6) LINK(8, 7), slot);
    write_scene(
        connections,
        TWO_FACES(UV_SET("light", "9,9") UV_SET("paint", "1,2"))
            OBJECT("Material", 5, "", PROPERTIES(P("DiffuseColor", "0,0,0"))) OBJECT("LayeredTexture", 6, "", "")
                OBJECT("Texture", 7, "",
                       PROPERTIES(P("UVSet", "'paint'") P("Scaling", "2,3,1") P("Translation", "1,0,0")
                                      P("WrapModeV", "1")))
                    OBJECT("Video", 8, "Clip", "RelativeFilename: '..\\old.png'\nFilename: 'C:\\art\\new.png'\n") "%s",
        more);
}

static void a_texture_replaces_a_black_diffuse(void **state) {
    fixture *test = *state;
    write_textured("DiffuseColor", "");
    FOR_EACH_IMPORT(test) {
        assert_contains(test->messages, "old.png");
        assert_floats(test->rig.materials->base_color, 0.5F, 0.5F, 0.5F, 1);
    }
    write_png("new.png", 3, 1, 0);
    write_textured("3dsMax|Parameters|base_color_map", "");
    FOR_EACH_IMPORT(test) {
        const horde_material *material = test->rig.materials;
        assert_string_equal(test->messages, "");
        assert_int_equal(test->rig.images[material->base_texture.image].width, 3);
        assert_int_equal(material->base_texture.wrap_v, HORDE_WRAP_CLAMP);
        assert_floats(material->base_color, 1, 1, 1, 1);
        assert_floats(test->rig.meshes->uvs, 3, -5);
    }
}

static void a_texture_is_found_in_any_video_that_embeds_it(void **state) {
    fixture *test = *state;
    /* A TGA of one pixel, in three pieces of base64. */
    write_textured("Maya|baseColor", OBJECT("Video", 9, "Clip",
                                            "RelativeFilename: '..\\old.png'\nFilename: 'C:\\art\\new.png'\n"
                                            "Content: ,\n'AAACAA==',\n'AAAAAAAA','AAABAAEAGAABAgM='\n"));
    FOR_EACH_IMPORT(test) {
        assert_int_equal(test->rig.image_count, 1);
        assert_memory_equal(test->rig.images->pixels, "\3\2\1\xFF", 4);
    }
}

/* ---- What is not read ---- */

static void what_would_change_a_pose_is_named(void **state) {
    static const char *const cases[][3] = {
        {OBJECT("Constraint", 9, "Aim", ""), "", "constraint \"n9\""},
        {OBJECT("Deformer", 9, "VertexCacheDeformer", ""), "", "vertex cache"},
        {OBJECT("Geometry", 9, "NurbsSurface", ""), "", "NURBS"},
        {OBJECT("Deformer", 9, "Skin", "") OBJECT("Deformer", 8, "Skin", ""), LINK(8, 2) LINK(9, 2), "several skins"},
        {OBJECT("Deformer", 9, "Skin", "") CLUSTER(8, "0", "1"), LINK(8, 9) LINK(9, 2), "joint is not in the file"},
        {MODEL(8, "") MODEL(9, ""), LINK(1, 8) LINK(1, 9), "several parents"},
        {TAKE CURVE(33, "0," S1, "1,0", ""), DRIVES(1, "Visibility", "d|Visibility"), "visibility of mesh \"n1\""},
        {TAKE CURVE(33, "0," S1, "1,0", KEYS("268436488", "0,0,0,0", "2")), MOVES_ALONG_X, "velocities"},
        {MODEL(9, ""), LINK_TO(9, 1, "LookAtProperty"), "look at"},
        {MESH(8, "0,0,0,1,0,0,0,1,0", "0,1,-3", "Shape: 'a' {\n}\n") MODEL(9, ""), LINK(8, 9), "old style"},
        {TAKE CURVE(33, "0," S1, "0,50", "")
             MODEL(9, P("RotationActive", "1") P("RotationMaxY", "1") P("RotationMax", "90,45,90")),
         DRIVES(9, "Lcl Rotation", "d|Y"), "\"n9\" pass its limits"},
        {TAKE CURVE(33, "0," S1, "0,50", "") MODEL(9, P("QuaternionInterpolate", "1")),
         DRIVES(9, "Lcl Rotation", "d|Y"), "quaternion interpolation"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char connections[512];
        sprintf(connections, ON_MODEL "%s", cases[i][1]);
        write_scene(connections, TRIANGLE MODEL(1, "") "%s", cases[i][0]);
        expect_warning(*state, cases[i][2]);
    }
}

static void damage_is_named(void **state) {
    static const char *const cases[][3] = {
        {"0,1,-3", "0,3,-3", "out of range"}, {"0,2,0", "0,nan,0", "NaN"},
        {"0," S1, S1 ",0", "not sorted"},     {"a: 5,6", "a: 5", "2 key times but 1 values"},
        {"a: 5,6", "a: 5,1e30", "over 1e12"}, {"\"OO\",1,0", "'OO',1,1", "cycle"},
        {"\"\",100", "'',0", "units"},        {"Connections", "Other", "no connections"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_scene(MOVES_ALONG_X, TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S1, "5,6", ""));
        edit_scene(cases[i][0], cases[i][1]);
        expect_refusal(*state, HORDE_ERROR_FORMAT, cases[i][2]);
    }
}

static void old_versions_are_refused_by_name(void **state) {
    fixture *test = *state;
    uint8_t binary[64];
    write_scene(ON_MODEL, TRIANGLE MODEL(1, ""));
    edit_scene("7400", "6100");
    write_bytes(files[1], binary, fbx_to_binary("", 6100, false, binary, sizeof binary));
    write_bytes(files[2], binary, fbx_to_binary("", 6100, false, binary, sizeof binary));
    expect_refusal(test, HORDE_ERROR_UNSUPPORTED, "is FBX 6.1");
    binary[20] = ' ';
    write_bytes(files[1], binary, 40);
    assert_int_equal(IMPORT(test, files[1]), HORDE_ERROR_FORMAT);
    assert_contains(test->error.message, "sent as text");
}

static void small_files_cannot_ask_for_much(void **state) {
    fixture *test = *state;
    char nest[1024] = "";
    for (size_t i = 0; i < 70; i++) {
        memcpy(nest + i * 3, (char[]){'a', ':', '{'}, 3);
        nest[210 + i] = '}';
    }
    write_scene(ON_MODEL, TRIANGLE OBJECT("Model", 1, "Null", "%s"), nest);
    expect_refusal(test, HORDE_ERROR_LIMIT, "levels of records");
    write_scene(MOVES_ALONG_X, TRIANGLE MODEL(1, "") TAKE CURVE(33, "0," S1, "5,6", ""));
    edit_scene(S4, S4 "000");
    expect_refusal(test, HORDE_ERROR_LIMIT, "seconds long");

    /* An array that claims far more than its bytes could inflate to. */
    write_scene(ON_MODEL, TRIANGLE MODEL(1, ""));
    size_t size;
    char *bytes = read_bytes(files[2], &size), *array = memmem(bytes, size, "Verticesd", 9);
    require(array);
    memcpy(array + 9, &(uint32_t){1 << 24}, 4);
    write_bytes(files[2], bytes, size);
    free(bytes);
    assert_int_equal(IMPORT(test, files[2]), HORDE_ERROR_FORMAT);
    assert_contains(test->error.message, "\"Vertices\" is damaged");
}

static void cut_and_changed_files_are_refused_or_bake(void **state) {
    static uint8_t data[CAPACITY];
    fixture *test = *state;
    test_random random = {1};
    write_skin("'DualQuaternion'\n");
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        size_t size;
        char *original = read_bytes(files[encoding], &size);
        for (size_t cut = 1; cut < size - 1; cut++) {
            write_bytes("cut", original, cut);
            assert_int_equal(IMPORT(test, "cut"), HORDE_ERROR_FORMAT);
        }
        for (int round = 0; round < 200; round++) {
            memcpy(data, original, size);
            write_bytes("mutant", data, mutate_fbx(data, mutate_fbx(data, size, CAPACITY, &random), CAPACITY, &random));
            IMPORT(test, "mutant"); /* validates whatever loads */
            if (!bake_or_refuse("mutant", random_bits(&random), &test->error)) {
                fail_msg("%s, round %d: %s", files[encoding], round, test->error.message);
            }
        }
        free(original);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_rotation_order_is_followed),
        FIXTURE_TEST(pivots_offsets_and_orientations_apply_in_order),
        FIXTURE_TEST(a_property_falls_back_to_its_template),
        FIXTURE_TEST(a_keyed_scale_is_inherited_in_each_way),
        FIXTURE_TEST(the_stated_front_becomes_z),
        FIXTURE_TEST(instances_are_all_baked_and_levels_only_once),
        FIXTURE_TEST(each_kind_of_key_is_followed),
        FIXTURE_TEST(weights_bend_time),
        FIXTURE_TEST(curves_go_on_past_their_keys),
        FIXTURE_TEST(whole_turns_are_kept_but_not_a_baked_flip),
        FIXTURE_TEST(time_starts_with_the_take),
        FIXTURE_TEST(a_take_that_animates_nothing_is_no_clip),
        FIXTURE_TEST(layers_are_blended),
        FIXTURE_TEST(dual_quaternions_keep_a_joint_round),
        FIXTURE_TEST(dual_quaternions_become_linear_only_if_bones_are_asked_for),
        FIXTURE_TEST(a_vertex_keeps_its_many_weights),
        FIXTURE_TEST(a_channel_passes_through_its_in_betweens),
        FIXTURE_TEST(a_shape_keeps_its_resting_weight_and_its_mask),
        FIXTURE_TEST(a_concave_polygon_is_not_overfilled),
        FIXTURE_TEST(each_mapping_finds_its_value),
        FIXTURE_TEST(polygons_go_with_their_materials),
        FIXTURE_TEST(a_texture_replaces_a_black_diffuse),
        FIXTURE_TEST(a_texture_is_found_in_any_video_that_embeds_it),
        FIXTURE_TEST(what_would_change_a_pose_is_named),
        FIXTURE_TEST(damage_is_named),
        FIXTURE_TEST(old_versions_are_refused_by_name),
        FIXTURE_TEST(small_files_cannot_ask_for_much),
        FIXTURE_TEST(cut_and_changed_files_are_refused_or_bake),
    };
    seed_folder = argc > 1 ? argv[1] : NULL;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
