/* Images and materials in a bake: compression, the budget, supplied textures and tangents, and clear surfaces. */
#include "asset/asset.h"
#include "bake/starve.h"
#include "support/random.h"

#include <horde/render.h>

#define TEXTURES(...)                                                                                                  \
    .textures = (horde_bake_texture[]){__VA_ARGS__},                                                                   \
    .texture_count = sizeof((horde_bake_texture[]){__VA_ARGS__}) / sizeof(horde_bake_texture)

/* Returns 0xRRGGBBAA. */
typedef uint32_t painter(uint32_t x, uint32_t y);

static uint32_t wave(uint32_t place, double period) {
    return (uint32_t)(128 + 100 * sin(place / period));
}

static uint32_t cloudy(uint32_t x, uint32_t y) {
    return wave(x, 23) << 24 | wave(y, 31) << 16 | wave(x + y, 47) << 8 | 255;
}

static uint32_t bumpy(uint32_t x, uint32_t y) {
    double across = 0.5 * sin(x / 5.0), up = 0.5 * sin(y / 7.0), out = sqrt(1 - across * across - up * up);
    return (uint32_t)(128 + 127.5 * across) << 24 | (uint32_t)(128 + 127.5 * up) << 16 |
           (uint32_t)(127.9 + 127.5 * out) << 8 | 255;
}

static uint32_t speckled(uint32_t x, uint32_t y) {
    return ((x * 7 + y * 13) % 31 * 0x9E3779B1U) | 255;
}

static uint32_t striped(uint32_t x, uint32_t y) {
    (void)y;
    return x % 2 ? 0xFFFFFFFF : 0x000000FF;
}

/* Green strands on clear black: a quarter of the top half, and three quarters of the bottom. */
static uint32_t hairy(uint32_t x, uint32_t y) {
    return (x % 4 == 0) == (y < 1024) ? 0x00C800FF : 0;
}

static uint32_t regions(uint32_t x, uint32_t y) {
    static const uint32_t slots[] = {0xFF000000, 0x00FF0000, 0x0000FF00, 0x000000FF, 0};
    return slots[(x / 301 + y / 211 * 2) % 5];
}

static uint32_t leaning(uint32_t x, uint32_t y) {
    (void)x, (void)y;
    return 0xBDCCD1FF; /* (0.48, 0.6, 0.64) */
}

static void write_image(const char *path, uint32_t width, uint32_t height, painter *paint) {
    FILE *file = fopen(path, "wb");
    require(file);
    const uint8_t header[18] = {
        [2] = 2, [12] = (uint8_t)width, (uint8_t)(width >> 8), (uint8_t)height, (uint8_t)(height >> 8), 32, 0x28};
    fwrite(header, 1, sizeof header, file);
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t texel = paint(i % width, i / width);
        fwrite((uint8_t[]){(uint8_t)(texel >> 8), (uint8_t)(texel >> 16), (uint8_t)(texel >> 24), (uint8_t)texel}, 1, 4,
               file);
    }
    assert_int_equal(fclose(file), 0);
}

static model begin(void) {
    model self;
    model_begin(&self, ".");
    model_add_text(&self, "nodes", "{'name': 'root', 'children': []}");
    return self;
}

static void add_texture(model *self, const char *path, const char *sampler) {
    int image = model_add(self, "images", json_pack("{ss}", "uri", path));
    model_add(self, "textures",
              json_pack("{si si}", "source", image, "sampler", model_add_text(self, "samplers", sampler)));
}

/* A square that faces +Z, with U along +X and V along -Y. `tangents` has four for its corners, or is NULL. */
static void add_card(model *self, const char *name, float side, const char *material, const float *tangents) {
    float z = (float)json_array_size(json_object_get(self->root, "meshes"));
    json_t *attributes = json_pack("{si si si}", "POSITION",
                                   model_floats(self, (float[]){0, 0, z, side, 0, z, 0, side, z, side, side, z}, 4, 3),
                                   "NORMAL", model_floats(self, (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 4, 3),
                                   "TEXCOORD_0", model_floats(self, (float[]){0, 1, 1, 1, 0, 0, 1, 0}, 4, 2));
    if (tangents) {
        json_object_set_new(attributes, "TANGENT", json_integer(model_floats(self, tangents, 4, 4)));
    }
    json_t *primitive =
        json_pack("{so si si}", "attributes", attributes, "material", model_add_text(self, "materials", material),
                  "indices", model_shorts(self, (unsigned short[]){0, 1, 2, 2, 1, 3}, 6, 1));
    int mesh = model_add(self, "meshes", json_pack("{s[o]}", "primitives", primitive));
    int node = model_add(self, "nodes", json_pack("{ss si}", "name", name, "mesh", mesh));
    json_t *root = json_array_get(json_object_get(self->root, "nodes"), 0);
    json_array_append_new(json_object_get(root, "children"), json_integer(node));
}

#define BASE(texture) "'pbrMetallicRoughness': {'baseColorTexture': {'index': " #texture "}}"

static void write_card(const char *material, const char *sampler, uint32_t width, uint32_t height, painter *paint) {
    write_image("a.tga", width, height, paint);
    model self = begin();
    add_texture(&self, "a.tga", sampler);
    add_card(&self, "card", 1, material, NULL);
    oven_finish(&self);
}

static uint64_t gpu_bytes(const horde_asset *asset) {
    horde_crowd *crowd = horde_crowd_create(asset, NULL, NULL);
    horde_renderer *renderer = horde_renderer_create(crowd, &(horde_renderer_desc){.image_formats = UINT32_MAX}, NULL);
    require(renderer);
    const horde_renderer_info *info = horde_renderer_get_info(renderer);
    uint64_t bytes = 0;
    for (uint32_t i = 1; i < info->texture_count; i++) {
        bytes += info->textures[i].gpu_bytes;
    }
    horde_renderer_destroy(renderer);
    horde_crowd_destroy(crowd);
    return bytes;
}

/* Of the four channels; infinite if the image is exact. */
static double decibels(const horde_image *image, painter *paint) {
    double sum = 0;
    for (uint32_t i = 0; i < image->width * image->height; i++) {
        uint32_t texel = paint(i % image->width, i / image->width);
        for (uint32_t channel = 0; channel < 4; channel++) {
            double error = image->pixels[(size_t)i * 4 + channel] - (double)(texel >> (24 - 8 * channel) & 255);
            sum += error * error;
        }
    }
    return 10 * log10(255.0 * 255 * 4 * image->width * image->height / sum);
}

static void large_images_are_compressed_unless_asked_not_to(void **state) {
    (void)state;
    write_card("{" BASE(0) "}", "{}", 512, 512, cloudy);
    const horde_asset *asset = oven_bake((horde_bake_desc){0});
    assert_int_equal(horde_format_of_image(&asset->contents, 0), HORDE_IMAGE_BC1);
    assert_int_equal(gpu_bytes(asset), 8 * (16384 + 4096 + 1024 + 256 + 64 + 16 + 4 + 1 + 1 + 1));
    assert_true(decibels(asset->images, cloudy) > 38);
    assert_null(strstr(oven_messages, "image"));
    asset = oven_bake((horde_bake_desc){EXTRAS(.raw_textures = true)});
    assert_true(isinf(decibels(asset->images, cloudy)));
    assert_int_equal(asset->contents.image_format_count, 0); /* so release 1.0 reads it */

    write_card("{" BASE(0) "}", "{}", 1000, 301, cloudy);
    asset = oven_bake((horde_bake_desc){0});
    assert_true(asset->images->width == 1024 && asset->images->height == 256);
    assert_near(asset->images->pixels[(128 * 1024 + 512) * 4], wave(500, 23), 8);
}

static void palettes_and_pixel_art_stay_exact(void **state) {
    (void)state;
    write_card("{" BASE(0) "}", "{}", 250, 199, cloudy);
    assert_true(isinf(decibels(oven_bake((horde_bake_desc){0})->images, cloudy)));
    write_card("{" BASE(0) "}", "{'magFilter': 9728}", 512, 512, cloudy);
    assert_true(isinf(decibels(oven_bake((horde_bake_desc){0})->images, cloudy)));
    write_card("{" BASE(0) "}", "{}", 512, 512, speckled);
    assert_true(isinf(decibels(oven_bake((horde_bake_desc){0})->images, speckled)));
    assert_true(gpu_bytes(oven_bake((horde_bake_desc){EXTRAS(.texture_budget = 1 << 20)})) <= 1 << 20);
    assert_contains(oven_messages, "no room to keep it exact");
}

static void the_budget_follows_surface(void **state) {
    (void)state;
    write_image("a.tga", 1024, 1024, cloudy);
    write_image("b.tga", 1024, 1024, cloudy);
    write_image("c.tga", 32, 32, speckled);
    model self = begin();
    add_texture(&self, "a.tga", "{}");
    add_texture(&self, "b.tga", "{}");
    add_texture(&self, "c.tga", "{}");
    add_card(&self, "small", 1, "{" BASE(0) "}", NULL);
    add_card(&self, "large", 4, "{" BASE(1) "}", NULL);
    add_card(&self, "palette", 1, "{" BASE(2) "}", NULL);
    oven_finish(&self);
    const horde_asset *asset = oven_bake((horde_bake_desc){EXTRAS(.texture_budget = 200000)});
    assert_true(asset->images[0].width == 128 && asset->images[1].width == 512);
    assert_true(isinf(decibels(&asset->images[2], speckled)));
    assert_contains(oven_messages, "image \"a.tga\" is shrunk from 1024x1024 to 128x128");
    assert_contains(oven_messages, "image \"b.tga\" is shrunk from 1024x1024 to 512x512");
    for (uint64_t budget = 1000; budget < 3000000; budget *= 7) {
        for (int raw = 0; raw < 2; raw++) {
            asset = oven_bake((horde_bake_desc){EXTRAS(.texture_budget = budget, .raw_textures = raw)});
            assert_in_range(gpu_bytes(asset), budget / 4, budget);
        }
    }
    assert_contains(oven_refuse((horde_bake_desc){EXTRAS(.texture_budget = 10)}, HORDE_ERROR_LIMIT),
                    "need at least 72");
}

static void each_way_of_sampling_counts_against_the_budget(void **state) {
    (void)state;
    write_image("a.tga", 512, 512, cloudy);
    model self = begin();
    add_texture(&self, "a.tga", "{}");
    model_add(&self, "textures",
              json_pack("{si si}", "source", 0, "sampler", model_add_text(&self, "samplers", "{'minFilter': 9729}")));
    add_card(&self, "filtered", 1, "{" BASE(0) "}", NULL);
    add_card(&self, "plain", 1, "{" BASE(1) "}", NULL);
    oven_finish(&self);
    const uint64_t both = 174776 + 131072;
    assert_int_equal(gpu_bytes(oven_bake((horde_bake_desc){EXTRAS(.texture_budget = both)})), both);
    assert_int_equal(oven_bake((horde_bake_desc){EXTRAS(.texture_budget = both - 1)})->images->width, 256);
}

static void colors_shrink_in_linear_light_and_normals_do_not(void **state) {
    (void)state;
    write_card("{" BASE(0) "}", "{}", 4096, 4, striped);
    const horde_image *image = oven_bake((horde_bake_desc){0})->images;
    assert_true(image->width == 2048 && image->height == 2);
    assert_near(image->pixels[400], 187.5, 0.5);
    assert_contains(oven_messages, "image \"a.tga\" is scaled from 4096x4 to 2048x2");
    write_card("{'normalTexture': {'index': 0}}", "{}", 4096, 4, striped);
    assert_near(oven_bake((horde_bake_desc){0})->images->pixels[400], 127.5, 0.5);

    write_card("{" BASE(0) "}", "{}", 2048, 1024, striped);
    const horde_contents *contents = &oven_bake((horde_bake_desc){0})->contents;
    const uint8_t *second_level = contents->pixels + 2048 * 1024 / 2;
    assert_near((second_level[1] >> 3) * 255.0 / 31, 187.5, 9); /* the red of a block's first colour */
}

static void shrunk_strands_keep_their_coverage_and_color(void **state) {
    (void)state;
    write_card("{'alphaMode': 'MASK', " BASE(0) "}", "{}", 1024, 2048, hairy);
    for (uint32_t width = 512; width >= 128; width /= 2) {
        const horde_asset *asset = oven_bake((horde_bake_desc){EXTRAS(.texture_budget = (uint64_t)width * width * 3)});
        assert_int_equal(asset->images->width, width);
        for (size_t half = 0; half < 2; half++) {
            const uint8_t *pixels = asset->images->pixels + half * width * width * 4;
            test_random random = {width};
            double solid = 0, green = 0, count = 0;
            for (size_t at = 0; at < (size_t)width * (width - 2); at++, count++) {
                double x = random_below(&random, 1000) / 1000.0, y = random_below(&random, 1000) / 1000.0;
                const uint8_t *texel = pixels + at * 4, *below = texel + (size_t)width * 4;
                bool passes =
                    (texel[3] * (1 - x) + texel[7] * x) * (1 - y) + (below[3] * (1 - x) + below[7] * x) * y >= 127.5;
                solid += passes;
                green += passes ? texel[1] : 0;
            }
            assert_near(solid / count, half ? 0.75 : 0.25, 0.04);
            assert_true(green / solid > 180);
        }
    }
}

static void normal_maps_and_dye_masks_stay_good(void **state) {
    (void)state;
    write_card("{'normalTexture': {'index': 0}}", "{}", 512, 512, bumpy);
    write_image("mask.tga", 2048, 1024, regions);
    const horde_asset *asset = oven_bake((horde_bake_desc){EXTRAS(DYES({"card", .mask = "mask.tga"}))});
    assert_int_equal(horde_format_of_image(&asset->contents, 0), HORDE_IMAGE_BC5);
    assert_true(decibels(&asset->images[0], bumpy) > 44);
    assert_int_equal(horde_format_of_image(&asset->contents, 1), HORDE_IMAGE_BC3);
    assert_true(decibels(&asset->images[1], regions) > 44);
}

static void a_large_damaged_image_is_left_out_unless_an_option_names_it(void **state) {
    (void)state;
    /* The start of a PNG of 2048x2048 pixels. */
    static const char cut[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x08\0\0\0\x08\0\x08\x06\0\0\0....\0\0\1\0IDAT\x78\x9C";
    write_card("{'name': 'skin', 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}, " BASE(0) "}", "{}", 1,
               1, cloudy);
    scratch_write("a.tga", cut, sizeof cut);
    const horde_asset_info *info = &oven_bake((horde_bake_desc){0})->info;
    assert_contains(oven_messages, "a texture is left out: image \"a.tga\" is damaged or cut short");
    assert_true(info->image_count == 0 && info->materials->base_texture.image == HORDE_NONE);
    assert_near(info->materials->emissive[0], 0, 0);
    assert_contains(oven_refuse((horde_bake_desc){EXTRAS(TEXTURES({"skin", .image = "a.tga"}))}, HORDE_ERROR_FORMAT),
                    "cut short");
}

static void an_option_supplies_a_texture(void **state) {
    (void)state;
    model self = begin();
    add_card(&self, "body", 1, "{'name': 'skin', 'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]}}", NULL);
    add_card(&self, "skin", 1, "{'name': 'hair', 'alphaMode': 'BLEND'}", NULL);
    oven_finish(&self);
    oven_bake((horde_bake_desc){0});
    assert_contains(oven_messages, "UVs but no image; if it has a texture, give that with --texture 'skin=IMAGE'");

    write_image("a.tga", 8, 8, speckled);
    const horde_asset_info *info = &oven_bake((horde_bake_desc){EXTRAS(TEXTURES({"skin", .image = "a.tga"}))})->info;
    const horde_material *skin = &info->materials[info->materials[0].base_texture.image == HORDE_NONE];
    assert_null(strstr(oven_messages, "--texture"));
    assert_true(skin->base_color[0] == 1 && skin->flags == 0);
    assert_true(isinf(decibels(&info->images[skin->base_texture.image], speckled)));

    static const char recipe[] = "{\"inputs\": [\"model.gltf\"], \"texture_budget\": \"1M\", \"textures\": "
                                 "[{\"material\": \"hair\", \"image\": \"a.tga\"}]}";
    scratch_write("recipe.json", recipe, strlen(recipe));
    info = &oven_bake((horde_bake_desc){.recipe = "recipe.json"})->info;
    assert_int_equal(info->materials[info->materials[0].base_texture.image == HORDE_NONE].flags, HORDE_MATERIAL_MASKED);

    assert_contains(oven_refuse((horde_bake_desc){EXTRAS(TEXTURES({"fur", .image = "a.tga"}))}, HORDE_ERROR_ARGUMENT),
                    "'skin', 'hair'");
    assert_contains(oven_refuse((horde_bake_desc){EXTRAS(TEXTURES({"skin", .image = "b.tga"}))}, HORDE_ERROR_IO),
                    "b.tga");
    assert_contains(oven_refuse((horde_bake_desc){EXTRAS(TEXTURES({"skin", .image = ""}))}, HORDE_ERROR_ARGUMENT),
                    "lacks its image");
}

/* The normal that the shaders will find at a UV of the card at this Z, whose derived frame is X and Y. */
static void assert_normal(const horde_asset *asset, float card, double u, double x, double y) {
    const horde_asset_info *info = &asset->info;
    oven_pose pose = oven_pose_at(asset, 0, 0);
    const horde_part *part = info->parts;
    while (fabsf(pose.positions[info->vertices[info->indices[part->first_index]].animated][2] - card) > 0.1F) {
        part++;
    }
    const horde_image *map = &info->images[info->materials[part->material].normal_texture.image];
    const uint8_t *texel = map->pixels + ((size_t)map->height / 2 * map->width + (size_t)(u * map->width)) * 4;
    assert_near(texel[0] / 127.5 - 1, x, 0.03);
    assert_near(texel[1] / 127.5 - 1, y, 0.03);
    assert_near(texel[2] / 127.5 - 1, 0.64, 0.01);
}

#define ALL_FOUR(...) ((float[]){__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__})

static void supplied_tangents_are_followed(void **state) {
    (void)state;
    const char *mapped = "{'normalTexture': {'index': 0}}";
    write_image("a.tga", 2, 2, leaning);
    model self = begin();
    add_texture(&self, "a.tga", "{}");
    add_card(&self, "usual", 1, mapped, ALL_FOUR(1, 0, 0, 1));
    add_card(&self, "mirrored", 1, mapped, ALL_FOUR(1, 0, 0, -1));
    add_card(&self, "turned", 1, mapped, ALL_FOUR(0, 1, 0, 1));
    add_card(&self, "fanned", 1, mapped, (float[]){0, -1, 0, 1, 1, 0, 0, 1, 0, -1, 0, 1, 1, 0, 0, 1});
    oven_finish(&self);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
    assert_normal(asset, 0, 0.5, 0.48, 0.6);
    assert_normal(asset, 1, 0.5, 0.48, -0.6);
    assert_normal(asset, 2, 0.5, -0.6, 0.48);
    assert_normal(asset, 3, 0.01, 0.6, -0.48);
    assert_normal(asset, 3, 0.5, 1.08 * sqrt(0.5), 0.12 * sqrt(0.5));
    assert_normal(asset, 3, 0.99, 0.48, 0.6);
    assert_true(isinf(decibels(asset->images, leaning)));
    assert_null(strstr(oven_messages, "warning"));
}

#define SHELL(surface, rest) "{'name': 'glass', 'pbrMetallicRoughness': {" surface "}, " rest "}"
#define TRANSMITS(more) "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1" more "}}"

static const horde_asset_info *bake_shell(const char *material, horde_bake_desc desc) {
    write_image("a.tga", 2, 1, striped);
    model self = begin();
    add_texture(&self, "a.tga", "{}");
    add_card(&self, "eye", 1, "{}", NULL);
    add_card(&self, "shell", 1, material, NULL);
    oven_finish(&self);
    return &oven_bake(desc)->info;
}

static void what_lies_under_a_clear_shell_shows(void **state) {
    (void)state;
    const horde_bake_desc plain = {0};
    const char *clear = SHELL("'baseColorFactor': [1, 1, 1, 0.05]", "'alphaMode': 'BLEND'");
    assert_int_equal(bake_shell(clear, plain)->levels->triangle_count, 2);
    assert_contains(oven_messages, "material 'glass' of mesh 'shell' is mostly clear");
    assert_int_equal(bake_shell(clear, (horde_bake_desc){EXTRAS(DYES({"shell", .slot = 1}))})->levels->triangle_count,
                     2);
    assert_int_equal(bake_shell(SHELL("'metallicFactor': 0", TRANSMITS("")), plain)->levels->triangle_count, 2);

    assert_int_equal(bake_shell(SHELL("'metallicFactor': 1", TRANSMITS("")), plain)->levels->triangle_count, 4);
    assert_int_equal(
        bake_shell(SHELL("'baseColorFactor': [1, 1, 1, 0.7]", "'alphaMode': 'BLEND'"), plain)->levels->triangle_count,
        4);
    assert_int_equal(bake_shell(clear, (horde_bake_desc){.meshes = NAMES("shell")})->materials->flags, 0);
    assert_contains(oven_messages, "it is drawn solid");

    const horde_asset_info *info =
        bake_shell(SHELL("'metallicFactor': 0", TRANSMITS(", 'transmissionTexture': {'index': 0}")), plain);
    assert_int_equal(info->materials[0].flags | info->materials[1].flags, HORDE_MATERIAL_MASKED);
    assert_memory_equal(info->images->pixels, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0", 8);
}

static void every_min_filter_is_kept(void **state) {
    (void)state;
    static const int filters[][2] = {{9728, HORDE_MINIFY_NO_MIPMAPS | HORDE_MINIFY_NEAREST},
                                     {9729, HORDE_MINIFY_NO_MIPMAPS},
                                     {9984, HORDE_MINIFY_NEAREST_MIPMAP | HORDE_MINIFY_NEAREST},
                                     {9985, HORDE_MINIFY_NEAREST_MIPMAP},
                                     {9986, HORDE_MINIFY_NEAREST},
                                     {9987, 0}};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        char sampler[32];
        snprintf(sampler, sizeof sampler, "{'minFilter': %d}", filters[i][0]);
        write_card("{" BASE(0) "}", sampler, 2, 2, cloudy);
        assert_int_equal(oven_bake((horde_bake_desc){0})->info.materials->base_texture.minify, filters[i][1]);
    }
}

/* Its images are compressed, shrunk, turned to its tangents, supplied, and used as a dye's mask. */
static void each_allocation_may_fail(void **state) {
    (void)state;
    write_image("a.tga", 64, 64, cloudy);
    write_image("b.tga", 32, 32, bumpy);
    write_image("c.tga", 32, 32, hairy);
    model self = begin();
    add_texture(&self, "a.tga", "{}");
    add_texture(&self, "b.tga", "{}");
    add_card(&self, "turned", 1, "{'normalTexture': {'index': 1}, " BASE(0) "}", ALL_FOUR(0, 1, 0, 1));
    add_card(&self, "hair", 1, "{'name': 'fur', 'alphaMode': 'MASK'}", NULL);
    oven_finish(&self);
    horde_bake_desc desc = {
        .no_levels = true,
        EXTRAS(TEXTURES({"fur", .image = "c.tga"}), DYES({"turned", .mask = "c.tga"}), .texture_budget = 2000)};
    const horde_asset *asset = oven_bake(desc);
    assert_true(asset->images->width < 64 && horde_format_of_image(&asset->contents, 0) != HORDE_IMAGE_RGBA);
    starve_bake(desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(large_images_are_compressed_unless_asked_not_to),
        scratch_test(palettes_and_pixel_art_stay_exact),
        scratch_test(the_budget_follows_surface),
        scratch_test(each_way_of_sampling_counts_against_the_budget),
        scratch_test(colors_shrink_in_linear_light_and_normals_do_not),
        scratch_test(shrunk_strands_keep_their_coverage_and_color),
        scratch_test(normal_maps_and_dye_masks_stay_good),
        scratch_test(a_large_damaged_image_is_left_out_unless_an_option_names_it),
        scratch_test(an_option_supplies_a_texture),
        scratch_test(supplied_tangents_are_followed),
        scratch_test(what_lies_under_a_clear_shell_shows),
        scratch_test(every_min_filter_is_kept),
        scratch_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
