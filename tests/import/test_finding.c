/* Textures that are not where the model says. */
#include "fixture.h"

#include <sys/stat.h>

/* Each image has a width of its own, which says which was taken; 0 is none. */
static uint32_t width_found(fixture *test, const char *uri) {
    put(test->document, PRIMITIVE "material", "0");
    put(test->document, "materials", "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]");
    put(test->document, "textures", "[{'source': 0}]");
    put(test->document, "images", "[{'uri': '%s'}]", uri);
    accept_document(test);
    uint32_t image = test->rig.materials[0].base_texture.image;
    return image == HORDE_NONE ? 0 : test->rig.images[image].width;
}

static void make_folders(const char *const *paths) {
    for (; *paths; paths++) {
        require(mkdir(*paths, 0700) == 0);
    }
}

static void subfolders_are_searched_in_any_case_and_extension(void **state) {
    fixture *test = *state;
    make_folders(FILES("Art", "Art/Body", "Art/Head", "Art/Head/2K"));
    write_png("Art/Body/diffuse.png", 1, 1, ~0U);
    write_png("Art/Head/diffuse.png", 2, 1, ~0U);
    write_png("Art/Head/2K/Hair.PNG", 3, 1, ~0U);
    write_png("Art/eyes.jpg", 4, 1, ~0U);
    write_png("Art/Head/eyes.png", 5, 1, ~0U);
    write_bytes("Art/teeth.txt", "", 0);
    assert_int_equal(width_found(test, "D:\\\\work\\\\head\\\\diffuse.png"), 2);
    assert_contains(test->messages, "Art/Head/diffuse.png");
    assert_int_equal(width_found(test, "diffuse.png"), 1);
    assert_int_equal(width_found(test, "hair.psd"), 3);
    assert_int_equal(width_found(test, "eyes.png"), 5);
    assert_int_equal(width_found(test, "eyes.tif"), 4);
    assert_int_equal(width_found(test, "teeth.png"), 0);
}

static void a_folder_beside_the_models_needs_leave(void **state) {
    fixture *test = *state;
    make_folders(FILES("../Textures", "../Textures/Body", "../Photos"));
    write_png("../Textures/Body/skin.png", 2, 1, ~0U);
    write_png("../Photos/face.png", 1, 1, ~0U);
    assert_int_equal(width_found(test, "skin.tga"), 0);
    assert_contains(test->messages, "--allow-outside-files");
    test->desc.allow_outside_files = true;
    assert_int_equal(width_found(test, "skin.tga"), 2);
    assert_int_equal(width_found(test, "face.png"), 0);
}

static void accents_match_composed_or_not(void **state) {
    fixture *test = *state;
    make_folders(FILES("te\xCC\x82te"));
    write_png("te\xCC\x82te/e\xCC\x81p\xC3\xA9"
              "e.png",
              2, 1, ~0U);
    assert_int_equal(width_found(test, "t\xC3\xAAte/\xC3\x89pe\xCC\x81"
                                       "e.png"),
                     2);
    assert_string_equal(test->messages, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(subfolders_are_searched_in_any_case_and_extension),
        FIXTURE_TEST(a_folder_beside_the_models_needs_leave),
        FIXTURE_TEST(accents_match_composed_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
