/* Compressed textures and their filters on the GPU, and the shadows of cloth. */
#include "gl/frame.h"

#include "asset/asset.h"
#include "support/random.h"

static const horde_spawn_desc standing = {.play.clip = PUPPET_STILL};

/* Takes the model over. */
static fixture scene_of(puppet *model) {
    horde_asset *asset;
    assert_made(asset = contents_open(&model->contents, &error));
    puppet_destroy(model);
    fixture scene = fixture_of(asset, NULL);
    spawn_one(scene.crowd, standing);
    return scene;
}

/* Image 0 is on the column: as its normal map for BC5, and otherwise as its cut-out colours. */
static puppet *puppet_for(uint32_t format) {
    puppet *model = puppet_create(NULL);
    horde_material *column = &model->materials[0];
    column->base_texture.nearest = 1;
    column->flags = format == HORDE_IMAGE_BC3 ? HORDE_MATERIAL_MASKED : 0;
    if (format == HORDE_IMAGE_BC5) {
        column->normal_texture = column->base_texture;
        column->base_texture.image = HORDE_NONE;
    }
    return model;
}

static int largest_difference(const fixture *first, const fixture *second, horde_path path) {
    frame host = {.camera = front_camera(2.2F), .size = {CANVAS_SIDE, CANVAS_SIDE}};
    horde_picture a = frame_draw(first, &host, path), b = frame_draw(second, &host, path);
    int largest = 0;
    for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE * 4; i++) {
        largest = abs(a.pixels[i] - b.pixels[i]) > largest ? abs(a.pixels[i] - b.pixels[i]) : largest;
    }
    assert_in_range(covered_pixels(&a), 150, CANVAS_SIDE * CANVAS_SIDE);
    horde_picture_destroy(&a);
    horde_picture_destroy(&b);
    return largest;
}

/* Random bytes reach every mode of a block, and the driver's decoder is the reference for Horde's. */
static void blocks_look_as_their_decoded_pixels_do(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 12; round++) {
        const uint32_t formats[2] = {HORDE_IMAGE_BC1 + round % 3, HORDE_IMAGE_RGBA};
        puppet *model = puppet_for(formats[0]);
        test_random random = {round};
        for (size_t i = 0; i < sizeof model->pixels[0]; i++) {
            ((uint8_t *)model->pixels)[i] = (uint8_t)random_below(&random, 256);
        }
        model->contents.image_formats = formats;
        model->contents.image_format_count = 2;
        fixture compressed = scene_of(model);
        model = puppet_for(formats[0]);
        memcpy(model->pixels[0], compressed.asset->images[0].pixels, sizeof model->pixels[0]);
        fixture decoded = scene_of(model);

        const char *needed = formats[0] == HORDE_IMAGE_BC5 ? NULL : "GL_EXT_texture_compression_s3tc";
        uint64_t blocks = !needed || epoxy_has_gl_extension(needed) ? (formats[0] == HORDE_IMAGE_BC1 ? 56 : 112) : 340;
        assert_int_equal(horde_gl_get_stats(decoded.gl)->gpu_bytes - horde_gl_get_stats(compressed.gl)->gpu_bytes,
                         340 - blocks);
        assert_in_range(largest_difference(&compressed, &decoded, HORDE_PATH_RASTER), 0, 6);
        assert_in_range(largest_difference(&compressed, &decoded, HORDE_PATH_COMPUTE), 0, 6);
        fixture_destroy(&compressed);
        fixture_destroy(&decoded);
    }
}

/* The column runs along one red line of texels among green ones, many times. */
static void a_texture_without_mipmaps_takes_no_color_from_its_neighbors(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        puppet *model = puppet_create(NULL);
        for (int texel = 0; texel < 64; texel++) {
            memcpy(model->pixels[0][texel / 8][texel % 8], texel % 8 == 3 ? "\xFF\0\0\xFF" : "\0\xFF\0\xFF", 4);
        }
        for (size_t vertex = 0; vertex < model->contents.vertex_count; vertex++) {
            model->vertices[vertex].uv[0] = 3.2F / 8;
            model->vertices[vertex].uv[1] *= 200;
        }
        bool mipmaps = i % 2;
        model->materials[0].flags = HORDE_MATERIAL_UNLIT;
        model->materials[0].base_texture =
            (horde_texture){.minify = mipmaps ? 0 : HORDE_MINIFY_NO_MIPMAPS | HORDE_MINIFY_NEAREST};
        fixture scene = scene_of(model);
        frame host = {.camera = front_camera(4), .size = {CANVAS_SIDE, CANVAS_SIDE}};
        horde_picture picture = frame_draw(&scene, &host, i / 2 ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER);
        const uint8_t *middle = pixel_at(&picture, CANVAS_SIDE / 2, CANVAS_SIDE / 2);
        assert_near(middle[1], mipmaps ? 240 : 0, 3);
        horde_picture_destroy(&picture);
        fixture_destroy(&scene);
    }
}

static int depth_pixels(const fixture *scene, horde_path path, bool shadow) {
    frame host = {
        .camera = front_camera(4), .size = {CANVAS_SIDE, CANVAS_SIDE}, .pass.depth_only = true, .shows_depth = true};
    host.camera.shadow = shadow;
    horde_picture picture = frame_draw(scene, &host, path);
    int count = 0;
    for (size_t i = 0; i < (size_t)CANVAS_SIDE * CANVAS_SIDE; i++) {
        float depth;
        memcpy(&depth, picture.pixels + i * 4, sizeof depth);
        count += depth < 1;
    }
    horde_picture_destroy(&picture);
    return count;
}

/* The flag is 12 pixels square, and faces away. */
static void cloth_casts_a_shadow_from_behind(void **state) {
    (void)state;
    for (int masked = 0; masked < 2; masked++) {
        puppet *model = puppet_create(NULL);
        model->materials[1].flags = masked ? HORDE_MATERIAL_MASKED : 0;
        horde_asset *asset;
        assert_made(asset = contents_open(&model->contents, &error));
        puppet_destroy(model);
        fixture scene = fixture_of(asset, NULL);
        set_one(scene.crowd, spawn_one(scene.crowd, standing), HORDE_YAW, (float[]){(float)M_PI});
        for (horde_path path = HORDE_PATH_RASTER; path <= HORDE_PATH_COMPUTE; path++) {
            assert_int_equal(depth_pixels(&scene, path, false), 12 * 48);
            assert_int_equal(depth_pixels(&scene, path, true), 12 * 48 + (masked ? 6 : 12) * 12);
        }
        fixture_destroy(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_look_as_their_decoded_pixels_do),
        cmocka_unit_test(a_texture_without_mipmaps_takes_no_color_from_its_neighbors),
        cmocka_unit_test(cloth_casts_a_shadow_from_behind),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
