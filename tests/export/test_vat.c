/* Vertex animation textures, decoded as docs/export.md says. */
#include "results.h"

#include <horde/bake.h>

#include <stdio.h>

typedef struct mesh {
    uint32_t words[1 << 14];
    json_t *root;
    const char *binary;
} mesh;

static void read_mesh(mesh *self) {
    FILE *file = fopen("out/puppet-vat.glb", "rb");
    require(file);
    size_t size = fread(self->words, 1, sizeof self->words, file);
    fclose(file);
    require(size > 20 && size == self->words[2]);
    self->root = json_loadb((const char *)&self->words[5], self->words[3], 0, NULL);
    self->binary = (const char *)&self->words[7] + self->words[3];
}

static const float *attribute(const mesh *self, const char *name, uint32_t *count) {
    uint32_t index = whole_at(json_at(self->root, "meshes.0.primitives.0.attributes"), name);
    json_t *accessor = json_array_get(json_at(self->root, "accessors"), index);
    json_t *view = json_array_get(json_at(self->root, "bufferViews"), whole_at(accessor, "bufferView"));
    *count = whole_at(accessor, "count");
    return (const void *)(self->binary + whole_at(view, "byteOffset"));
}

static size_t texel_of(json_t *description, const float lookup[2], uint32_t cell) {
    uint32_t across = whole_at(description, "cells_across");
    uint32_t width = whole_at(description, "texture_size.0");
    uint32_t height = whole_at(description, "texture_size.1");
    uint32_t x = (uint32_t)(lookup[0] * (float)width) + cell % across * whole_at(description, "cell_size.0");
    uint32_t y = (uint32_t)(lookup[1] * (float)height) + cell / across * whole_at(description, "cell_size.1");
    require(x < width && y < height);
    return ((size_t)y * width + x) * 3;
}

/* The first clip starts at rest, so the mesh's own positions tell which vertex is which. */
static void check_clip(json_t *description, const mesh *shape, uint32_t index, uint32_t limit) {
    json_t *clip = json_array_get(json_at(description, "clips"), index);
    json_t *page = json_array_get(json_at(description, "pages"), whole_at(clip, "page"));
    horde_image high = read_png(text_at(page, "high"), 3);
    horde_image low = read_png(text_at(page, "low"), 3);
    horde_image normals = read_png(text_at(page, "normal"), 3);
    assert_int_equal(high.width, whole_at(description, "texture_size.0"));
    assert_int_equal(high.height, whole_at(description, "texture_size.1"));
    assert_true(high.width <= limit && high.height <= limit);
    uint32_t count = 0;
    const float *rest = attribute(shape, "POSITION", &count);
    const float *lookups = attribute(shape, "TEXCOORD_1", &count);
    uint32_t frames = whole_at(clip, "frames");
    for (size_t i = 0; i < (size_t)frames * count; i++) {
        uint32_t frame = (uint32_t)(i / count);
        puppet_pose pose = puppet_pose_at(index, frame ? number_at(clip, "duration") * frame / (frames - 1) : 0);
        float position[3];
        float normal[3];
        puppet_move(pose, &rest[i % count * 3], position);
        puppet_normal(pose, &rest[i % count * 3], normal);
        size_t at = texel_of(description, &lookups[i % count * 2], whole_at(clip, "first_frame") + frame);
        for (size_t axis = 0; axis < 3; axis++) {
            double least = json_number_value(json_array_get(json_at(description, "position_min"), axis));
            double most = json_number_value(json_array_get(json_at(description, "position_max"), axis));
            double fraction = (high.pixels[at + axis] * 256 + low.pixels[at + axis]) / 65535.0;
            assert_near(least + (most - least) * fraction, position[axis], PUPPET_TOLERANCE);
            assert_near(normals.pixels[at + axis] / 127.5 - 1, normal[axis], 0.005);
        }
    }
    free((void *)high.pixels);
    free((void *)low.pixels);
    free((void *)normals.pixels);
}

/* Returns the description. */
static json_t *check_export(uint32_t limit) {
    json_t *description = read_json("puppet-vat.json");
    assert_string_equal(text_at(description, "mesh"), "puppet-vat.glb");
    static mesh shape;
    read_mesh(&shape);
    for (uint32_t clip = 0; clip < PUPPET_CLIP_COUNT; clip++) {
        check_clip(description, &shape, clip, limit);
    }
    json_decref(shape.root);
    return description;
}

static void textures_hold_every_frame(void **state) {
    (void)state;
    save_plain_puppet(HORDE_STORE_BONES);
    export_expect(0, "--to", "vat");
    json_t *description = check_export(2048);
    assert_int_equal(json_array_size(json_at(description, "pages")), 1);
    assert_int_equal(whole_at(description, "clips.0.frames"), 31);
    assert_int_equal(whole_at(description, "clips.4.frames"), 1);
    assert_true(json_is_true(json_at(description, "clips.0.loop")));
    /* The walk's peak falls midway between two frames, and is a sixtieth of the size above them. */
    assert_near(number_at(description, "clips.0.error"), 100.0 / 60, 0.01);
    assert_near(number_at(description, "clips.3.error"), 0, 0.01);
    json_decref(description);
}

static void small_textures_wrap_and_take_pages(void **state) {
    (void)state;
    save_plain_puppet(HORDE_STORE_BONES);
    export_expect(0, "--to", "vat", "--max-size", "30", "--fps", "6");
    json_t *description = check_export(30);
    assert_int_equal(whole_at(description, "cell_size.1"), 2);
    assert_true(json_array_size(json_at(description, "pages")) > 1);
    json_decref(description);
    export_expect(0, "--to", "vat", "--max-size", "64", "--lod", "2");
    description = check_export(64);
    assert_int_equal(whole_at(description, "cell_size.0"), 16);
    assert_int_equal(whole_at(description, "cells_across"), 3);
    json_decref(description);
}

static void the_mesh_keeps_its_materials(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    horde_material *column = &model->materials[0];
    column->emissive[1] = 4;
    column->emissive_texture.image = column->normal_texture.image = 1;
    column->normal_transform[4] = 0.5f;
    model->materials[1].flags |= HORDE_MATERIAL_UNLIT;
    save_puppet(model, "puppet.horde");
    export_expect(0, "--to", "vat", "--clip", "still");
    horde_error error = {0};
    const char *path = "out/puppet-vat.glb";
    assert_int_equal(horde_bake_to_file(&(horde_bake_desc){.inputs = {&path, 1}}, "again.horde", &error), HORDE_OK);
    horde_asset *asset = horde_asset_load("again.horde", NULL, &error);
    require(asset);
    const horde_asset_info *info = horde_asset_get_info(asset);
    assert_int_equal(info->levels[0].triangle_count, model->levels[0].triangle_count);
    for (uint32_t i = 0; i < 2; i++) {
        const horde_material *material = &info->materials[info->parts[i].material];
        assert_int_equal(material->flags, model->materials[i].flags);
        assert_near(material->emissive[1], model->materials[i].emissive[1], 1e-6);
        assert_int_equal(material->base_texture.wrap_u, HORDE_WRAP_CLAMP);
        assert_memory_equal(info->images[material->base_texture.image].pixels, model->pixels[i],
                            sizeof model->pixels[i]);
    }
    static mesh shape;
    read_mesh(&shape);
    uint32_t count = 0;
    assert_int_equal(whole_at(shape.root, "materials.0.emissiveTexture.texCoord"), 0);
    assert_int_equal(whole_at(shape.root, "materials.0.normalTexture.texCoord"), 2);
    assert_near(attribute(&shape, "TEXCOORD_2", &count)[2], 0.75, 0);
    json_decref(shape.root);
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(textures_hold_every_frame),
        scratch_test(small_textures_wrap_and_take_pages),
        scratch_test(the_mesh_keeps_its_materials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
