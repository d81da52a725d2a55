/* Pieces, dyes and variants, from options and from KHR_materials_variants. */
#include "asset/asset.h"
#include "bake/oven.h"

#include <sys/stat.h>

#define RED 0xFF0000FFU
#define GREEN 0x00FF00FFU
#define BLUE 0x0000FFFFU
#define GREY 0x808080FFU

static json_t *item(const model *file, const char *list, size_t index) {
    return json_array_get(json_object_get(file->root, list), index);
}

static void set_text(model *file, json_t *object, const char *key, const char *text) {
    int index = model_add_text(file, "parsed", text);
    json_object_set(object, key, item(file, "parsed", (size_t)index));
    json_object_del(file->root, "parsed");
}

/* Adds a mesh that lies exactly on the worm, and returns its primitive. `name` may be NULL. */
static json_t *add_twin(model *file, const char *name, int material) {
    json_t *mesh = json_deep_copy(item(file, "meshes", 0));
    json_t *primitive = json_array_get(json_object_get(mesh, "primitives"), 0);
    json_object_set_new(primitive, "material", json_integer(material));
    int index = model_add(file, "meshes", mesh);
    int node = model_add(file, "nodes", json_pack("{ss* si si}", "name", name, "mesh", index, "skin", 0));
    json_array_append_new(json_object_get(item(file, "scenes", 0), "nodes"), json_integer(node));
    return primitive;
}

/* "worm" and "cape" are of "cloth", which is red; "sword" is of "steel", which is grey. */
static model begin_knight(void) {
    oven_write_image("red.tga", (uint32_t[]){RED}, 1);
    oven_write_image("grey.tga", (uint32_t[]){GREY}, 1);
    oven_write_image("green.tga", (uint32_t[]){GREEN}, 1);
    oven_write_image("strip.tga", (uint32_t[]){RED, GREEN, BLUE, GREY}, 4);
    model file = oven_begin_worm();
    worm_bend(&file, "sway", 1, 2, (float[]){0, 1}, (float[]){0, 0.3F});
    set_text(&file, file.root, "images", "[{'uri': 'red.tga'}, {'uri': 'grey.tga'}, {'uri': 'strip.tga'}]");
    set_text(&file, file.root, "textures", "[{'source': 0}, {'source': 1}, {'source': 2}]");
    set_text(&file, file.root, "materials",
             "[{'name': 'cloth', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}},"
             " {'name': 'steel', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}}]");
    set_text(&file, json_array_get(json_object_get(item(&file, "meshes", 0), "primitives"), 0), "material", "0");
    add_twin(&file, "cape", 0);
    add_twin(&file, "sword", 1);
    return file;
}

static void write_knight(void) {
    model file = begin_knight();
    oven_finish(&file);
}

/* The names of one kind, joined by spaces. */
static const char *names_of(const horde_asset *asset, horde_name_kind kind) {
    static char text[1024];
    size_t length = 0;
    text[0] = '\0';
    for (uint32_t i = 0; horde_asset_get_name(asset, kind, i); i++) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? " " : "",
                                   horde_asset_get_name(asset, kind, i));
    }
    return text;
}

/* With the cape and the sword as pieces, these are the parts of the full mesh. */
enum {
    BODY,
    CAPE,
    SWORD
};

#define BAKE(...)                                                                                                      \
    horde_asset_get_info(                                                                                              \
        oven_bake((horde_bake_desc){.no_levels = true, EXTRAS(.pieces = NAMES("cape", "sword"), __VA_ARGS__)}))
#define REFUSAL(status, ...) oven_refuse((horde_bake_desc){.no_levels = true, EXTRAS(__VA_ARGS__)}, status)

static uint32_t material_of(const horde_asset_info *info, uint32_t part, uint32_t variant) {
    return horde_variant_material(info, variant, info->parts[part].material);
}

static uint32_t texel_of(const horde_asset_info *info, horde_texture texture, size_t index) {
    require(texture.image < info->image_count && index < info->images[texture.image].width);
    const uint8_t *texel = info->images[texture.image].pixels + index * 4;
    return (uint32_t)texel[0] << 24 | (uint32_t)texel[1] << 16 | (uint32_t)texel[2] << 8 | texel[3];
}

static uint32_t color_of(const horde_asset_info *info, uint32_t part, uint32_t variant) {
    return texel_of(info, info->materials[material_of(info, part, variant)].base_texture, 0);
}

static horde_dyeing dyeing_of(const horde_asset_info *info, uint32_t part, uint32_t variant) {
    require(info->dyeings);
    return info->dyeings[material_of(info, part, variant)];
}

static void a_plain_bake_has_only_names(void **state) {
    (void)state;
    model file = begin_knight();
    add_twin(&file, "cape", model_add_text(&file, "materials", "{}"));
    add_twin(&file, NULL, 0);
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true, .skip_meshes = NAMES("sword")});
    const horde_asset_info *info = horde_asset_get_info(asset);
    assert_true(!info->part_pieces && !info->dyeings && !info->variant_materials);
    assert_string_equal(names_of(asset, HORDE_NAME_MESH), "worm cape mesh#4");
    assert_string_equal(names_of(asset, HORDE_NAME_JOINT), "joint0 joint1 joint2 joint3");
    assert_string_equal(names_of(asset, HORDE_NAME_MATERIAL), "cloth material#2");

    asset = oven_bake((horde_bake_desc){.no_levels = true, EXTRAS(.pieces = NAMES("mesh#4", "cape", "mesh#4"))});
    assert_string_equal(names_of(asset, HORDE_NAME_PIECE), "mesh#4 cape");
    info = horde_asset_get_info(asset);
    assert_int_equal(info->part_count, 5);
    assert_memory_equal(info->part_pieces, ((uint32_t[]){HORDE_NONE, HORDE_NONE, 0, 1, 1}), 5 * sizeof(uint32_t));
}

static void pieces_share_no_vertex(void **state) {
    (void)state;
    write_knight();
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        const horde_asset_info *info = horde_asset_get_info(
            oven_bake((horde_bake_desc){.store = store, .no_levels = true, EXTRAS(.pieces = NAMES("sword", "cape"))}));
        uint32_t owners[1024] = {0};
        require(info->animated_vertex_count <= 1024);
        for (uint32_t p = 0; p < info->levels[0].part_count; p++) {
            const horde_part *part = &info->parts[p];
            for (uint32_t i = 0; i < part->index_count * 2; i++) {
                uint32_t *owner = &owners[i % 2 ? info->indices[part->first_depth_index + i / 2]
                                                : info->vertices[info->indices[part->first_index + i / 2]].animated];
                assert_true(*owner == 0 || *owner == info->part_pieces[p] + 2);
                *owner = info->part_pieces[p] + 2;
            }
        }
        assert_int_equal(color_of(info, 1, 0), GREY);
    }
}

static void pieces_are_checked(void **state) {
    (void)state;
    model file = begin_knight();
    set_text(&file, item(&file, "meshes", 1), "name", "'cloak'");
    char texts[HORDE_MAX_PIECES + 1][16];
    const char *names[HORDE_MAX_PIECES + 1];
    for (int i = 0; i <= HORDE_MAX_PIECES; i++) {
        snprintf(texts[i], sizeof texts[i], "p%d", i);
        add_twin(&file, names[i] = texts[i], 0);
    }
    oven_finish(&file);
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, .pieces = NAMES("hat")),
                    "no mesh 'hat'; the meshes are 'worm', 'cape'");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, .pieces = NAMES("cape", "cloak")), "name the same mesh");
    assert_contains(REFUSAL(HORDE_ERROR_LIMIT, .pieces = {names, HORDE_MAX_PIECES + 1}), "the limit is 64");
    horde_bake_desc desc = {.no_levels = true, .skip_meshes = NAMES("p3"), EXTRAS(.pieces = {names, HORDE_MAX_PIECES})};
    assert_contains(oven_refuse(desc, HORDE_ERROR_ARGUMENT), "'p3' is skipped");

    desc.skip_meshes.count = 0;
    desc.meshes = NAMES("p0");
    const horde_asset_info *info = horde_asset_get_info(oven_bake(desc));
    assert_contains(oven_messages, "every mesh is a piece");
    assert_int_equal(info->part_count, HORDE_MAX_PIECES);
    assert_int_equal(info->part_pieces[HORDE_MAX_PIECES - 1], HORDE_MAX_PIECES - 1);
}

static void a_dyed_mesh_gets_its_own_material(void **state) {
    (void)state;
    write_knight();
    const horde_asset_info *info = BAKE(DYES({"cape", .slot = 3}));
    assert_int_equal(dyeing_of(info, BODY, 0).slot, 0);
    assert_int_equal(dyeing_of(info, CAPE, 0).slot, 3);
    assert_int_equal(color_of(info, CAPE, 0), RED);
    assert_int_equal(info->image_count, 2);

    info = BAKE(DYES({"cape", .slot = 1}, {"cape", .slot = 4}, {"cloth", .slot = 2}));
    assert_int_equal(dyeing_of(info, BODY, 0).slot, 2);
    assert_int_equal(dyeing_of(info, CAPE, 0).slot, 4);
    assert_int_equal(dyeing_of(info, SWORD, 0).slot, 0);

    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, DYES({"silk", .slot = 1})),
                    "the materials are 'cloth', 'steel', and the meshes are 'worm', 'cape', 'sword'");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, DYES({"cape", .slot = 5})), "from 1 to 4");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, DYES({.target = "cape"})), "needs a slot");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, DYES({"cape", 1, .reserved = {1}})), "not zeroed");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, .dye_count = 1), "lacks its target");
}

static void a_prefix_tells_a_mesh_from_a_material(void **state) {
    (void)state;
    model file = begin_knight();
    set_text(&file, item(&file, "materials", 1), "name", "'cape'");
    oven_finish(&file);
    assert_int_equal(dyeing_of(BAKE(DYES({"cape", .slot = 1})), SWORD, 0).slot, 0);
    assert_contains(oven_messages, "'material:cape'");
    const horde_asset_info *info = BAKE(DYES({"material:cape", .slot = 1}, {"mesh:cape", .slot = 2}));
    assert_null(strstr(oven_messages, "'material:cape'"));
    assert_int_equal(dyeing_of(info, SWORD, 0).slot, 1);
    assert_int_equal(dyeing_of(info, CAPE, 0).slot, 2);
}

static void masks_are_read_as_they_were_painted(void **state) {
    (void)state;
    write_knight();
    static const uint32_t cases[][2][3] = {
        {{RED, BLUE, 0x000000FF}, {0xFF000000, 0x0000FF00, 0}},                       /* on black */
        {{GREEN, 0xFF000080, 0xFFFFFF00}, {0x00FF0000, 0x80000000, 0}},               /* on nothing */
        {{0xFFFFFFFF, GREY, 0x000000FF}, {0xFF000000, 0x80000000, 0}},                /* in grey */
        {{0x000000FF, 0x7F000080, 0x00FF0000}, {0x000000FF, 0x7F000080, 0x00FF0000}}, /* a slot a channel */
        {{0xFFFF00FF, RED, RED}, {0x7F7F0000, 0xFF000000, 0xFF000000}},               /* overlapping */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        oven_write_image("mask.tga", cases[i][0], 3);
        const horde_asset_info *info = BAKE(DYES({"cape", .mask = "mask.tga"}, {"steel", 2, .mask = "mask.tga"}));
        assert_int_equal(info->image_count, 3);
        assert_int_equal(dyeing_of(info, BODY, 0).mask.image, HORDE_NONE);
        assert_int_equal(dyeing_of(info, SWORD, 0).slot, 2);
        for (size_t texel = 0; texel < 3; texel++) {
            assert_int_equal(texel_of(info, dyeing_of(info, CAPE, 0).mask, texel), cases[i][1][texel]);
        }
    }
}

static void a_variant_replaces_the_main_texture_or_the_one_named(void **state) {
    (void)state;
    write_knight();
    const horde_asset_info *info =
        BAKE(DYES({"cape", .slot = 1}), VARIANTS({"new", .image = "green.tga"}, {"odd", "green.tga", .target = "steel"},
                                                 {"odd", "strip.tga", .target = "cape"}));
    assert_contains(oven_messages, "replaces that of material 'cloth'");
    assert_int_equal(info->variant_count, 3);
    assert_int_equal(info->image_count, 4);
    static const uint32_t colors[3][3] = {{RED, RED, GREY}, {GREEN, GREEN, GREY}, {RED, RED, GREEN}};
    for (uint32_t variant = 0; variant < 3; variant++) {
        for (uint32_t part = BODY; part <= SWORD; part++) {
            assert_int_equal(color_of(info, part, variant), colors[variant][part]);
            assert_int_equal(dyeing_of(info, part, variant).slot, part == CAPE);
        }
    }
    assert_int_equal(texel_of(info, info->materials[material_of(info, CAPE, 2)].base_texture, 2), BLUE);
}

static void a_level_s_one_sided_copy_keeps_its_dye_and_variants(void **state) {
    (void)state;
    write_knight(); /* for its images */
    model file;
    model_begin(&file, ".");
    worm_add(&file, (worm){.joints = 6, .rings = 40, .sides = 12});
    set_text(&file, file.root, "images", "[{'uri': 'red.tga'}]");
    set_text(&file, file.root, "textures", "[{'source': 0}]");
    set_text(&file, file.root, "materials",
             "[{'doubleSided': true, 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]");
    set_text(&file, json_array_get(json_object_get(item(&file, "meshes", 0), "primitives"), 0), "material", "0");
    oven_finish(&file);
    const horde_asset_info *info = horde_asset_get_info(
        oven_bake((horde_bake_desc){EXTRAS(DYES({"worm", .slot = 2}), VARIANTS({"new", .image = "green.tga"}))}));
    uint32_t one_sided = 0;
    for (uint32_t part = 0; part < info->part_count; part++) {
        uint32_t flags = info->materials[material_of(info, part, 0)].flags;
        one_sided += !(flags & HORDE_MATERIAL_DOUBLE_SIDED);
        assert_int_equal(info->materials[material_of(info, part, 1)].flags, flags);
        for (uint32_t variant = 0; variant < 2; variant++) {
            assert_int_equal(color_of(info, part, variant), variant ? GREEN : RED);
            assert_int_equal(dyeing_of(info, part, variant).slot, 2);
        }
    }
    assert_true(one_sided > 0);
}

static void variants_are_checked(void **state) {
    (void)state;
    model file = begin_knight();
    json_object_del(json_object_get(add_twin(&file, "bare", model_add_text(&file, "materials", "{}")), "attributes"),
                    "TEXCOORD_0");
    oven_finish(&file);
    assert_contains(REFUSAL(HORDE_ERROR_IO, VARIANTS({"a", .image = "lost.png"})), "lost.png: cannot read");
    assert_contains(REFUSAL(HORDE_ERROR_FORMAT, VARIANTS({"a", .image = "model.gltf"})), "is not PNG");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, VARIANTS({.name = "a"})), "lacks its image");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, VARIANTS({"", .image = "red.tga"})), "not empty");
    assert_contains(REFUSAL(HORDE_ERROR_ARGUMENT, VARIANTS({"a", "red.tga", .target = "bare"})), "'bare' has no UVs");
    char names[HORDE_MAX_VARIANTS][16];
    horde_bake_variant variants[HORDE_MAX_VARIANTS];
    for (int i = 0; i < HORDE_MAX_VARIANTS; i++) {
        snprintf(names[i], sizeof names[i], "v%d", i);
        variants[i] = (horde_bake_variant){names[i], "green.tga", .target = "cape"};
    }
    assert_contains(REFUSAL(HORDE_ERROR_LIMIT, .variants = variants, .variant_count = HORDE_MAX_VARIANTS),
                    "limit is 63");
    assert_int_equal(BAKE(.variants = variants, .variant_count = HORDE_MAX_VARIANTS - 1)->variant_count,
                     HORDE_MAX_VARIANTS);

    horde_bake_desc desc = oven_desc((horde_bake_desc){EXTRAS(VARIANTS({"a", .image = "green.tga"}))});
    horde_error error;
    assert_int_not_equal(horde_bake_to_file(&desc, "green.tga", &error), HORDE_OK);
    assert_contains(error.message, "would be lost");
}

/* In the second and third variants, the cape has `material`. */
static void write_with_variants(const char *material, const char *mappings) {
    model file = begin_knight();
    model_add_text(&file, "materials", material);
    set_text(&file, file.root, "extensions",
             "{'KHR_materials_variants': {'variants': [{'name': 'a'}, {'name': 'a'}, {}]}}");
    char text[256];
    snprintf(text, sizeof text, "{'KHR_materials_variants': {'mappings': [{'material': 2, 'variants': [1, 2]}%s]}}",
             mappings);
    set_text(&file, json_array_get(json_object_get(item(&file, "meshes", 1), "primitives"), 0), "extensions", text);
    oven_finish(&file);
}

static void the_model_s_variants_apply_to_each_primitive(void **state) {
    (void)state;
    write_with_variants(
        "{'doubleSided': true, 'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}}",
        ", {'material': 9, 'variants': [0]}");
    assert_string_equal(names_of(oven_bake((horde_bake_desc){.no_levels = true}), HORDE_NAME_VARIANT),
                        "default a a#1 variant#2");
    assert_contains(oven_messages, "out of range");

    const horde_asset_info *info =
        BAKE(DYES({"cloth", .slot = 2}), VARIANTS({"variant#2", "green.tga", .target = "cape"}));
    static const uint32_t colors[] = {RED, RED, GREY, GREEN};
    assert_int_equal(info->variant_count, 4);
    for (uint32_t variant = 0; variant < 4; variant++) {
        const horde_material *cape = &info->materials[material_of(info, CAPE, variant)];
        assert_int_equal(color_of(info, CAPE, variant), colors[variant]);
        assert_int_equal(cape->flags, HORDE_MATERIAL_DOUBLE_SIDED | HORDE_MATERIAL_MASKED);
        assert_near(cape->alpha_cutoff, variant < 2 ? 0 : 0.5, 0);
        assert_int_equal(dyeing_of(info, CAPE, variant).slot, 2);
        assert_int_equal(color_of(info, BODY, variant), RED);
        assert_int_equal(info->materials[material_of(info, BODY, variant)].flags, 0);
    }

    info = BAKE(DYES({"cloth", .slot = 2}), .no_variety = true);
    assert_true(!info->part_pieces && !info->dyeings && !info->variant_materials);
    assert_int_equal(info->levels[0].triangle_count, 3 * 96);
}

static void a_variant_s_texture_is_fitted_to_the_uvs(void **state) {
    (void)state;
    write_with_variants("{'normalTexture': {'index': 1, 'extensions': {'KHR_texture_transform': {'scale': [3, 1]}}},"
                        " 'pbrMetallicRoughness': {'baseColorTexture': {'index': 2, 'extensions': "
                        "{'KHR_texture_transform': {'offset': [0.75, 0]}}}}}",
                        "");
    const horde_asset_info *info = BAKE(.no_variety = false);
    assert_null(strstr(oven_messages, "variant"));
    const horde_material *cape = &info->materials[material_of(info, CAPE, 2)];
    assert_int_equal(texel_of(info, cape->base_texture, 0), GREY);
    assert_int_equal(texel_of(info, cape->base_texture, 1), RED);
    for (int i = 0; i < 6; i++) {
        assert_near(cape->normal_transform[i], ((float[]){3, 0, 0, 1, 0, 0})[i], 1e-6);
    }

    /* The worm's V runs from 0 to 4. */
    write_with_variants("{'pbrMetallicRoughness': {'baseColorTexture': {'index': 2, 'extensions':"
                        " {'KHR_texture_transform': {'offset': [0.5, 0], 'scale': [0.5, 1]}}}}}",
                        "");
    assert_int_equal(color_of(BAKE(.no_variety = false), CAPE, 2), BLUE);
    assert_contains(oven_messages, "misplaced");

    write_with_variants("{'pbrMetallicRoughness': {'baseColorTexture': {'index': 1, 'texCoord': 1}}}", "");
    assert_int_equal(color_of(BAKE(.no_variety = false), CAPE, 2), RED);
    assert_contains(oven_messages, "keeps its own material");
}

static void flags_add_to_a_recipe_whose_paths_are_its_own(void **state) {
    (void)state;
    write_knight();
    require(mkdir("recipes", 0700) == 0);
    scratch_write_text("recipes/knight.json",
                       "{\"inputs\": \"../model.gltf\", \"pieces\": [\"cape\", \"sword\"], \"no_levels\": true,"
                       " \"dyes\": [{\"target\": \"cape\", \"slot\": 1}, {\"target\": \"sword\", \"slot\": 3}],"
                       " \"variants\": [{\"name\": \"new\", \"image\": \"..\\\\green.tga\"}]}");
    const horde_asset_info *info = horde_asset_get_info(
        oven_bake((horde_bake_desc){.recipe = "recipes/knight.json", EXTRAS(DYES({"cape", .slot = 2}))}));
    assert_int_equal(color_of(info, CAPE, 1), GREEN);
    assert_int_equal(dyeing_of(info, CAPE, 1).slot, 2);
    assert_int_equal(dyeing_of(info, SWORD, 1).slot, 3);

    scratch_write_text("half.json", "{\"dyes\": [{\"target\": \"cape\", \"slot\": 1.5}]}");
    assert_contains(oven_refuse((horde_bake_desc){.recipe = "half.json"}, HORDE_ERROR_FORMAT), "a whole number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_plain_bake_has_only_names),
        scratch_test(pieces_share_no_vertex),
        scratch_test(pieces_are_checked),
        scratch_test(a_dyed_mesh_gets_its_own_material),
        scratch_test(a_prefix_tells_a_mesh_from_a_material),
        scratch_test(masks_are_read_as_they_were_painted),
        scratch_test(a_variant_replaces_the_main_texture_or_the_one_named),
        scratch_test(a_level_s_one_sided_copy_keeps_its_dye_and_variants),
        scratch_test(variants_are_checked),
        scratch_test(the_model_s_variants_apply_to_each_primitive),
        scratch_test(a_variant_s_texture_is_fitted_to_the_uvs),
        scratch_test(flags_add_to_a_recipe_whose_paths_are_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
