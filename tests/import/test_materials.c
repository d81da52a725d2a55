/* Materials and images, and the files that a model may and may not reach. */
#include "fixture.h"

#include <stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>
#include <webp/encode.h>

#define BASE_TEXTURE "materials/0/pbrMetallicRoughness/baseColorTexture/"
#define RED 0xFF0000FFU

static void use_texture(json_t *document, const char *uri) {
    put(document, PRIMITIVE "material", "0");
    put(document, "materials", "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]");
    put(document, "textures", "[{'source': 0}]");
    put(document, "images", "[{'uri': '%s'}, {'uri': 'unused.png'}]", uri);
}

static bool finds_texture(fixture *test, const char *uri) {
    use_texture(test->document, uri);
    accept_document(test);
    bool found = test->rig.materials[0].base_texture.image != HORDE_NONE;
    assert_int_equal(found, test->messages[0] == 0);
    return found;
}

static void factors_and_flags_are_kept(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "material", "0");
    put(test->document, PRIMITIVE "attributes/COLOR_0", "0");
    put(test->document, "materials",
        "[{'doubleSided': true, 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'emissiveFactor': [1, 0.5, 0], 'extensions': "
        "{"
        "'KHR_materials_emissive_strength': {'emissiveStrength': 4},"
        "'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.1, 0.2, 0.3, 1]}}}]");
    assert_floats(accept_document(test)->colors, 0, 0, 0, 1, 1, 0, 0, 1);
    const horde_material *material = test->rig.materials;
    assert_int_equal(material->flags, HORDE_MATERIAL_DOUBLE_SIDED | HORDE_MATERIAL_MASKED);
    assert_floats(material->base_color, 0.1F, 0.2F, 0.3F, 1);
    assert_floats(material->emissive, 4, 2, 0);
    assert_floats(&material->alpha_cutoff, 0.25F);
    put(test->document, "materials/0", "{'extensions': {'KHR_materials_unlit': {}}}");
    accept_document(test);
    assert_int_equal(test->rig.materials->flags, HORDE_MATERIAL_UNLIT);
}

static void texture_transforms_and_sets_place_every_texture(void **state) {
    fixture *test = *state;
    write_png("a.png", 1, 1, RED);
    use_texture(test->document, "a.png");
    put(test->document, PRIMITIVE "attributes/TEXCOORD_1", "7");
    put(test->document, PRIMITIVE "attributes/TEXCOORD_0", "%s", "");
    put(test->document, BASE_TEXTURE "extensions/KHR_texture_transform",
        "{'offset': [10, 20], 'rotation': 1.5707963, 'scale': [2, 4], 'texCoord': 1}");
    put(test->document, "materials/0/normalTexture", "{'index': 0, 'texCoord': 1}");
    put(test->document, "materials/0/emissiveTexture", "{'index': 0}");
    put(test->document, "materials/0/emissiveFactor", "[1, 1, 1]");
    put(test->document, "samplers", "[{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}]");
    put(test->document, "textures/0/sampler", "0");
    assert_floats(accept_document(test)->uvs, 10, 20, 10, 18, 14, 20, 14, 18);
    const horde_material *material = test->rig.materials;
    assert_floats(material->normal_transform, 0, 0.25F, -0.5F, 0, 10, -2.5F);
    assert_memory_equal(&material->normal_texture, (&(horde_texture){0, HORDE_WRAP_CLAMP, HORDE_WRAP_MIRROR, 1, 0}),
                        sizeof(horde_texture));
    assert_int_equal(test->rig.image_count, 1);
    assert_contains(test->messages, "emissiveTexture");
    assert_floats(material->emissive, 0, 0, 0);
}

static void jpeg_targa_and_webp_are_decoded(void **state) {
    fixture *test = *state;
    const uint8_t green[] = {0, 255, 0, 255};
    stbi_write_jpg("a.jpg", 1, 1, 4, green, 100);
    stbi_write_tga("a.tga", 1, 1, 4, green);
    assert_true(finds_texture(test, "a.tga") && finds_texture(test, "a.jpg"));
    assert_true(test->rig.images[0].pixels[0] < 5 && test->rig.images[0].pixels[1] > 250);
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA((uint8_t[]){1, 2, 3, 4}, 1, 1, 4, &webp);
    put(test->document, "images/1", "{'bufferView': %d}", add_view(test->document, webp, size));
    WebPFree(webp);
    put(test->document, "textures/0/extensions/EXT_texture_webp/source", "1");
    accept_document(test);
    assert_memory_equal(test->rig.images[0].pixels, "\1\2\3\4", 4);
}

static void damaged_and_vast_images_are_left_out(void **state) {
    fixture *test = *state;
    write_png("a.png", 4096, 6, 0xFF302010);
    use_texture(test->document, "a.png");
    accept_document(test);
    assert_true(test->rig.images[0].width == 4096 && test->rig.images[0].height == 6);
    assert_memory_equal(test->rig.images[0].pixels + 4000, "\x10\x20\x30\xFF", 4);
    size_t size;
    char *png = read_bytes("a.png", &size);
    write_bytes("cut.png", png, size / 2);
    png[22] = 0x70; /* its height */
    write_bytes("a.png", png, size);
    free(png);
    assert_false(finds_texture(test, "a.png"));
    assert_contains(test->messages, "the limit is 8192x8192");
    assert_false(finds_texture(test, "cut.png"));
    assert_contains(test->messages, "cut short");
    assert_false(finds_texture(test, "model.gltf"));
    assert_false(finds_texture(test, "missing.png"));
    assert_contains(test->messages, "warning: model.gltf: a texture is left out: cannot read \"missing.png\"");
}

static void a_jpeg_of_endless_scans_is_left_out(void **state) {
    enum {
        SCANS = 1000
    };
    static const uint8_t frame[] = {0xFF, 0xD8, 0xFF, 0xC2, 0, 11, 8, 0x20, 0, 0x20, 0, 1, 1, 0x11, 0}; /* 8192x8192 */
    static const uint8_t scan[] = {0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 0, 0};
    static uint8_t file[sizeof frame + SCANS * sizeof scan];
    memcpy(file, frame, sizeof frame);
    for (size_t i = 0; i < SCANS; i++) {
        memcpy(file + sizeof frame + i * sizeof scan, scan, sizeof scan);
    }
    write_bytes("a.jpg", file, sizeof file);
    fixture *test = *state;
    assert_false(finds_texture(test, "a.jpg"));
    assert_contains(test->messages, "more memory than the limit");
}

static uint32_t flags_when_blended(fixture *test, uint32_t texel, double opacity) {
    write_png("a.png", 2, 2, texel);
    use_texture(test->document, "a.png");
    put(test->document, "materials/0/alphaMode", "'BLEND'");
    put(test->document, "materials/0/pbrMetallicRoughness/baseColorFactor", "[1, 1, 1, %g]", opacity);
    accept_document(test);
    return test->rig.materials->flags;
}

static void blending_becomes_a_mask_or_nothing(void **state) {
    fixture *test = *state;
    assert_int_equal(flags_when_blended(test, RED, 1), 0);
    assert_string_equal(test->messages, "");
    assert_int_equal(flags_when_blended(test, 0, 1), HORDE_MATERIAL_MASKED);
    assert_string_equal(test->messages, "");
    assert_int_equal(flags_when_blended(test, RED, 0.2), HORDE_MATERIAL_MASKED);
    assert_floats(&test->rig.materials->alpha_cutoff, HORDE_CLEAR_CUTOFF);
    assert_int_equal(flags_when_blended(test, RED, 0.7), 0);
    assert_contains(test->messages, "\"square\" is translucent");
    assert_int_equal(flags_when_blended(test, 0x80000000, 0.6), HORDE_MATERIAL_MASKED);
    assert_floats(&test->rig.materials->alpha_cutoff, 0.3F);
}

static void paths_are_found_as_people_write_them(void **state) {
    fixture *test = *state;
    require(mkdir("My Maps", 0700) == 0 && mkdir("Textures", 0700) == 0 && mkdir("model.fbm", 0700) == 0);
    write_png("My Maps/Кожа.png", 1, 1, RED);
    write_png("100%25.png", 1, 1, RED);
    write_png("Textures/moved.png", 1, 1, RED);
    write_png("model.fbm/media.png", 1, 1, RED);
    require(symlink("Textures/moved.png", "link.png") == 0);
    static const char *const uris[] = {"My Maps/Кожа.png",
                                       "My%20Maps/%D0%9A%D0%BE%D0%B6%D0%B0.png",
                                       ".\\\\my maps\\\\кОЖА.PNG",
                                       "100%25.png",
                                       "100%2525.png",
                                       "C:\\\\Users\\\\art\\\\moved.png",
                                       "file:///D:/art/media.png",
                                       "../model/link.png",
                                       "link.png?v=2",
                                       "link.png#top"};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        assert_true(finds_texture(test, uris[i]));
    }
}

static void files_outside_the_folder_need_leave(void **state) {
    fixture *test = *state;
    require(mkdir("../model2", 0700) == 0 && symlink("..", "up") == 0 && symlink("../a.png", "link.png") == 0);
    write_png("../a.png", 1, 1, RED);
    write_png("../model2/a.png", 1, 1, RED);
    char absolute[128];
    snprintf(absolute, sizeof absolute, "file://%s/a.png", test->folder);
    const char *const uris[] = {"../a.png", "..\\\\A.PNG", "%2E%2E%2Fa.png", "../model2/a.png",
                                "up/a.png", "link.png",    absolute,         absolute + strlen("file://")};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        test->desc.allow_outside_files = false;
        assert_false(finds_texture(test, uris[i]));
        assert_contains(test->messages, "outside the model's folder");
        test->desc.allow_outside_files = true;
        assert_true(finds_texture(test, uris[i]));
    }
}

static void buffers_are_ordinary_local_files(void **state) {
    fixture *test = *state;
    require(mkfifo("pipe.bin", 0600) == 0 && mkdir("folder.bin", 0700) == 0);
    write_bytes("../outside.bin", (float[12]){0}, 48);
    static const char *const cases[][2] = {{"pipe.bin", "not an ordinary file"},
                                           {"folder.bin", "is a folder"},
                                           {"../outside.bin", "--allow-outside-files"},
                                           {"missing.bin", "\"missing.bin\": No such file"},
                                           {"scheme://a.bin", "does not use the network"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(test->document, "buffers/0/uri", "'%s'", cases[i][0]);
        assert_int_equal(import_document(test), HORDE_ERROR_IO);
        assert_contains(test->error.message, cases[i][1]);
    }
    assert_int_equal(IMPORT(test, "pipe.bin"), HORDE_ERROR_IO);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(factors_and_flags_are_kept),
        FIXTURE_TEST(texture_transforms_and_sets_place_every_texture),
        FIXTURE_TEST(jpeg_targa_and_webp_are_decoded),
        FIXTURE_TEST(damaged_and_vast_images_are_left_out),
        FIXTURE_TEST(a_jpeg_of_endless_scans_is_left_out),
        FIXTURE_TEST(blending_becomes_a_mask_or_nothing),
        FIXTURE_TEST(paths_are_found_as_people_write_them),
        FIXTURE_TEST(files_outside_the_folder_need_leave),
        FIXTURE_TEST(buffers_are_ordinary_local_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
