/* Files with a good checksum and one bad record. */
#include "asset/looks.h"
#include "support/check.h"
#include "support/puppet.h"

static void assert_refused(puppet *model, const char *cause) {
    horde_error error;
    assert_null(contents_open(&model->contents, &error));
    assert_contains(error.message, cause);
    puppet_destroy(model);
}

#define REFUSED_IN(kind, change, cause)                                                                                \
    do {                                                                                                               \
        puppet *model = puppet_create(&(puppet_desc){.store = (kind)});                                                \
        change;                                                                                                        \
        assert_refused(model, cause);                                                                                  \
    } while (0)
#define REFUSED(change, cause) REFUSED_IN(HORDE_STORE_VERTICES, change, cause)
#define REFUSED_WITH_BONES(change, cause) REFUSED_IN(HORDE_STORE_BONES, change, cause)

static void bad_text_is_refused(void **state) {
    (void)state;
    REFUSED(model->contents.text_bytes--, "no end");
    REFUSED(model->contents.text_bytes = 0, "no end");
    static const char *const broken[] = {"\x80", "\xC3", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"};
    for (size_t i = 0; i < sizeof broken / sizeof broken[0]; i++) {
        REFUSED(memcpy(model->text, broken[i], strlen(broken[i])), "UTF-8");
    }
    REFUSED((memcpy(model->text, "\xF0\x9F\xA7\x9F", 5), model->clips[0].name = 1), "clip 0 has no name");
    REFUSED(model->socket_name = 999, "socket 0");
}

static void bad_stores_are_refused(void **state) {
    (void)state;
    REFUSED(model->contents.info.store = 3, "in a way (3)");
    REFUSED(model->contents.info.animated_vertex_count = 0, "no vertices");
    REFUSED(model->contents.info.animated_vertex_count += 1u << 29, "wrong size");
    REFUSED(model->contents.info.frame_count = UINT32_MAX, "more than");
    REFUSED(model->contents.info.position_step[1] = INFINITY, "out of range");
    REFUSED(model->contents.info.rest_bounds = ((horde_bounds){{1, 1, 1}, {1, 1, 1}}), "empty");
    REFUSED(model->contents.socket_frame_count--, "sockets' frames");
    REFUSED(model->socket_frames[3].rows[2][3] = NAN, "sockets' frames");
    REFUSED_WITH_BONES(model->contents.info.joint_count = 0, "wrong size");
    REFUSED_WITH_BONES(model->contents.info.influence_groups = UINT32_MAX, "wrong size");
    REFUSED_WITH_BONES(((horde_affine *)model->frames)[5].rows[1][1] = 1e30f, "matrix");
    REFUSED_WITH_BONES(((horde_skin_vertex *)model->skin)->position[2] = NAN, "animated vertex 0");
    REFUSED_WITH_BONES(((horde_influences *)model->skin)[1].of[3].joint = 2, "animated vertex 0");
    REFUSED_WITH_BONES(((horde_influences *)model->skin)[3].of[0].weight--, "animated vertex 1");
}

static void bad_clips_are_refused(void **state) {
    (void)state;
    REFUSED(model->contents.clip_count = 0, "no clips");
    REFUSED(model->clips[1].duration = -1, "clip 1 has a number");
    REFUSED(model->clips[1].start = NAN, "clip 1 has a number");
    REFUSED(model->clips[1].bounds.min[1] = 99, "clip 1 has a number");
    REFUSED(model->clips[1].frame_count = 0, "frames that are not there");
    REFUSED(model->clips[1].first_frame = UINT32_MAX, "frames that are not there");
    REFUSED(model->clips[5].first_key++, "keys that are not there");
    REFUSED(model->clips[4] = model->clips[0], "keys that are not there");
    REFUSED(model->keys[0] = 1, "keys of clip 0");
    REFUSED(model->keys[2] = 1, "keys of clip 0");
    REFUSED(model->keys[4]--, "keys of clip 0");
    REFUSED(model->markers[1].clip = PUPPET_CLIP_COUNT, "marker 1");
    REFUSED(model->markers[1].time = 1.01f, "marker 1");
    REFUSED(model->markers[1].time = NAN, "marker 1");
}

static void bad_meshes_are_refused(void **state) {
    (void)state;
    REFUSED(model->contents.level_count = 0, "level is missing");
    REFUSED(model->contents.level_count = 2, "level is missing");
    REFUSED(model->levels[1].first_part = 0, "level 1 names");
    REFUSED(model->levels[2].part_count = UINT32_MAX, "level 2 names");
    REFUSED(model->levels[2].vertex_count++, "level 2 names");
    REFUSED(model->levels[1].triangle_count++, "level 1 has");
    REFUSED(model->levels[2].error = 0, "no coarser");
    REFUSED(model->parts[1].material = 2, "part 1");
    REFUSED(model->parts[1].index_count--, "part 1");
    REFUSED(model->parts[1].first_index = UINT32_MAX - 1, "part 1");
    REFUSED(model->indices[0] = model->levels[1].first_vertex, "part 0");
    REFUSED(model->indices[model->parts[2].first_index] = 0, "part 2");
    REFUSED(model->indices[model->parts[0].first_depth_index] = 40, "part 0");
    REFUSED(model->vertices[7].animated = 40, "vertex 7");
    REFUSED(model->vertices[7].uv[1] = NAN, "vertex 7");
}

static void bad_materials_are_refused(void **state) {
    (void)state;
    REFUSED(model->materials[1].emissive_transform[5] = INFINITY, "material 1 has a number");
    REFUSED(model->materials[1].normal_texture.image = 2, "material 1 has an impossible texture");
    REFUSED(model->materials[1].base_texture.wrap_v = 3, "material 1 has an impossible texture");
    REFUSED(model->images[1].width = 0, "image 1 has an impossible size");
    REFUSED(model->images[1].width = model->images[1].height = 1u << 31, "image 1 has an impossible size");
    const uint32_t formats[] = {HORDE_IMAGE_RGBA, HORDE_IMAGE_BC3, HORDE_IMAGE_BC5 + 1};
#define WITH_FORMATS(first, count)                                                                                     \
    model->contents.image_formats = &formats[first], model->contents.image_format_count = count
    REFUSED((WITH_FORMATS(0, 1)), "differ in number");
    REFUSED((WITH_FORMATS(1, 2)), "needs a newer Horde");
    REFUSED((WITH_FORMATS(0, 2), model->images[1].width = 12), "image 1 has an impossible size");
    REFUSED((WITH_FORMATS(0, 2), model->images[1].height = 2), "image 1 has an impossible size");
    /* The first level would fit, but not its mipmaps. */
    REFUSED((WITH_FORMATS(0, 2), model->images[1].width = model->images[1].height = 16), "image 1 names pixels");
    REFUSED(model->images[1].height++, "image 1 names pixels");
    REFUSED(model->images[0].offset = UINT64_MAX, "image 0 names pixels");
}

#define REFUSED_WITH_LOOKS(change, cause) REFUSED((add_looks(model, &looks), change), cause)

static void bad_names_and_looks_are_refused(void **state) {
    (void)state;
    puppet_looks looks;
    REFUSED_WITH_LOOKS(looks.names[1].name = 9999, "name 1");
    REFUSED_WITH_LOOKS(looks.names[0].kind = HORDE_NAME_SOCKET, "name 0");
    REFUSED_WITH_LOOKS(looks.names[2].kind = HORDE_NAME_PIECE, "do not fit");
    REFUSED_WITH_LOOKS(looks.names[4].kind = HORDE_NAME_PIECE, "name 4");
    REFUSED_WITH_LOOKS(looks.part_pieces[1] = 2, "do not fit");
    REFUSED_WITH_LOOKS(model->contents.part_piece_count--, "do not fit");
    REFUSED_WITH_LOOKS(model->contents.name_count = 0, "do not fit");
    REFUSED_WITH_LOOKS(looks.dyeings[0].slot = HORDE_DYE_SLOTS + 1, "do not fit");
    REFUSED_WITH_LOOKS(looks.dyeings[1].mask.image = 2, "do not fit");
    REFUSED_WITH_LOOKS(model->contents.dyeing_count--, "do not fit");
    REFUSED_WITH_LOOKS(looks.variant_materials[0] = 3, "do not fit");
    REFUSED_WITH_LOOKS(looks.variant_materials[0] = 1, "do not fit");
    REFUSED_WITH_LOOKS(model->contents.variant_material_count--, "do not fit");
    horde_file_name many[HORDE_MAX_PIECES + 1];
    for (uint32_t kind = HORDE_NAME_PIECE; kind <= HORDE_NAME_VARIANT; kind++) {
        for (size_t i = 0; i <= HORDE_MAX_PIECES; i++) {
            many[i] = (horde_file_name){kind, 0};
        }
        REFUSED((model->contents.names = many, model->contents.name_count = HORDE_MAX_PIECES + 1), "more than 64");
    }
}

/* A renderer has a draw for each, and an empty part takes only 16 bytes of the file. */
static void too_many_parts_for_the_variants_are_refused(void **state) {
    (void)state;
    static horde_part parts[2049];
    horde_file_name names[HORDE_MAX_VARIANTS - 1];
    for (size_t i = 0; i < HORDE_MAX_VARIANTS - 1; i++) {
        names[i] = (horde_file_name){HORDE_NAME_VARIANT, 0};
    }
    uint32_t materials[2 * (HORDE_MAX_VARIANTS - 1)];
    for (uint32_t i = 0; i < 2 * (HORDE_MAX_VARIANTS - 1); i++) {
        materials[i] = i % 2;
    }
    puppet *model = puppet_create(NULL);
    horde_contents contents = model->contents;
    contents.parts = memcpy(parts, model->parts, contents.part_count * sizeof *parts);
    contents.names = names;
    contents.name_count = sizeof names / sizeof *names;
    contents.variant_materials = materials;
    contents.variant_material_count = sizeof materials / sizeof *materials;
    for (uint32_t count = 2048; count <= 2049; count++) {
        model->levels[2].part_count = count - model->levels[2].first_part;
        contents.part_count = count;
        horde_error error = {0};
        horde_asset_destroy(contents_open(&contents, &error));
        assert_int_equal(error.status, count == 2048 ? HORDE_OK : HORDE_ERROR_LIMIT);
    }
    puppet_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_text_is_refused),
        cmocka_unit_test(bad_stores_are_refused),
        cmocka_unit_test(bad_clips_are_refused),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(bad_materials_are_refused),
        cmocka_unit_test(bad_names_and_looks_are_refused),
        cmocka_unit_test(too_many_parts_for_the_variants_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
