/* The draws of a pass, and the mistakes that are refused. */
#include "render/fixture.h"

static uint32_t index_at(const horde_renderer_info *info, uint32_t at) {
    require(at < info->index_count);
    return info->index_size == 2 ? ((const uint16_t *)info->indices)[at] : ((const uint32_t *)info->indices)[at];
}

static void check_sprites(const horde_renderer_info *info, const horde_batch *batch, const horde_draw *draw) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    bool grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
    assert_int_equal(draw->shader & ~(uint32_t)HORDE_SHADER_DEPTH, HORDE_SHADER_SPRITE);
    assert_true(draw->material == HORDE_NONE && !draw->cull_back);
    assert_int_equal(draw->index_count, grouped ? 6 * HORDE_GROUP_SIZE : 6);
    for (uint32_t at = 0; at < draw->index_count; at++) {
        assert_int_equal(index_at(info, draw->first_index + at),
                         4 * (grouped ? at / 6 : HORDE_GROUP_SIZE) + corners[at % 6]);
    }
}

/* The puppet's material 0 is its textured column, and 1 its masked, double-sided flag. */
static void check_part(const horde_renderer_info *info, const horde_part *part, const horde_draw *draw, bool depth) {
    const horde_asset_info *asset = horde_asset_get_info(info->asset);
    const horde_material *material = &asset->materials[part->material];
    bool flag = part->material == 1, positions = depth && !flag;
    assert_int_equal(draw->material, part->material);
    assert_int_equal(draw->cull_back, !flag);
    assert_int_equal(!(draw->shader & HORDE_SHADER_MASKED), !flag);
    assert_int_equal(!(draw->shader & HORDE_SHADER_POSITIONS), !positions);
    assert_int_equal(!(draw->shader & HORDE_SHADER_BASE_TEXTURE), positions);
    assert_int_equal(!(draw->shader & HORDE_SHADER_BONES), asset->store != HORDE_STORE_BONES);
    assert_ptr_equal(info->textures[draw->textures[0]].image.pixels,
                     asset->images[material->base_texture.image].pixels);
    assert_true(info->textures[draw->textures[0]].srgb && draw->textures[1] == 0 && draw->textures[2] == 0);
    assert_int_equal(draw->index_count, part->index_count);
    for (uint32_t at = 0; at < draw->index_count; at++) {
        uint32_t first = positions ? part->first_depth_index : part->first_index;
        assert_int_equal(index_at(info, draw->first_index + at), asset->indices[first + at]);
    }
}

static void check_pass(const fake_gpu *gpu, const horde_draw_list *list, horde_pass_desc desc) {
    const horde_renderer_info *info = horde_renderer_get_info(gpu->renderer);
    const horde_asset_info *asset = horde_asset_get_info(info->asset);
    const horde_pass *pass;
    assert_made(pass = horde_renderer_pass(gpu->renderer, list, &desc, &error));
    const horde_draw *draw = pass->draws;
    uint64_t triangles = 0, sprites = 0;
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        const horde_level *level = batch->level < HORDE_LEVEL_SPRITE_GROUPS ? &asset->levels[batch->level] : NULL;
        for (uint32_t part = 0; part < (level ? level->part_count : 1); part++, draw++) {
            require(draw < pass->draws + pass->draw_count && draw->program < info->shader_count);
            assert_true(draw->first_instance == batch->first && draw->instance_count == batch->count);
            assert_int_equal(info->shaders[draw->program], draw->shader);
            assert_int_equal(draw->shader & HORDE_SHADER_DEPTH, desc.depth_only);
            assert_int_equal(draw->clockwise, batch->mirrored ^ desc.flip_winding);
            level ? check_part(info, &asset->parts[level->first_part + part], draw, desc.depth_only)
                  : check_sprites(info, batch, draw);
            triangles += (uint64_t)batch->drawn * (level ? draw->index_count / 3 : 2);
        }
        sprites += level ? 0 : batch->drawn;
    }
    assert_ptr_equal(draw, pass->draws + pass->draw_count);
    assert_true(pass->triangles == triangles && pass->sprites == sprites);
    float lighting[HORDE_LIGHTING_ROWS][4];
    horde_lighting_rows(&desc, &list->camera, lighting);
    assert_int_equal(pass->uniform_bytes, (size_t)16 * pass->constant_rows + sizeof lighting);
    assert_memory_equal((const char *)pass->uniforms + (size_t)16 * pass->constant_rows, lighting, sizeof lighting);
}

static void a_pass_draws_each_part_of_each_batch(void **state) {
    fixture *self = *state;
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, self->sprites, &error));
    const horde_draw_list *list = cull_from(self->view, 55, false);
    assert_true(list->batch_count >= 4 && list->batches[list->batch_count - 2].level == HORDE_LEVEL_SPRITE);
    fake_sync(&self->gpu, list);
    for (int kind = 0; kind < 4; kind++) {
        check_pass(&self->gpu, list,
                   (horde_pass_desc){.depth_only = kind & 1, .flip_winding = kind & 2, .light.fog_density = 1});
    }
    list = cull_from(self->view, -500, false);
    assert_int_equal(fake_sync(&self->gpu, list), 0);
    assert_int_equal(horde_renderer_pass(self->gpu.renderer, list, NULL, NULL)->draw_count, 0);
}

/* The puppet's flag becomes one-sided, and one part with the closed column. */
static void a_shadow_pass_culls_all_but_cloth(void **state) {
    fixture *self = *state;
    assert_false(horde_renderer_get_info(self->gpu.renderer)->crowd_shader & HORDE_SHADER_CLOTH);
    puppet *model = puppet_create(NULL);
    horde_part *part = &model->parts[0];
    uint32_t count = part->index_count;
    /* The flag's two triangles take the place of the first two of the column, which leaves a small hole. */
    memcpy(&model->indices[part->first_index], &model->indices[part[1].first_index], 6 * sizeof(uint32_t));
    memcpy(&model->indices[part->first_depth_index], &model->indices[part[1].first_depth_index], 6 * sizeof(uint32_t));
    part[1].index_count = 0;
    model->levels[0].triangle_count -= 2;
    horde_asset *asset;
    assert_made(asset = contents_open(&model->contents, &error));
    assert_ok(horde_crowd_set_asset(self->crowd, asset, NULL, &error));
    horde_draw_list list = *cull_from(self->view, 0, true);
    fake_sync(&self->gpu, &list);
    const horde_pass_desc depth = {.depth_only = true};
    const horde_draw *draws = horde_renderer_pass(self->gpu.renderer, &list, &depth, NULL)->draws;
    assert_true(draws[0].cull_back && draws[0].index_count == count);
    list.camera.shadow = true;
    draws = horde_renderer_pass(self->gpu.renderer, &list, &depth, NULL)->draws;
    assert_true(draws[0].cull_back && draws[0].index_count == count - 6);
    assert_true(!draws[1].cull_back && draws[1].index_count == 6);
    for (uint32_t at = 0; at < 6; at++) {
        assert_int_equal(index_at(horde_renderer_get_info(self->gpu.renderer), draws[1].first_index + at),
                         model->indices[part->first_depth_index + at]);
    }
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, NULL, &error));
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

static void a_large_mesh_gets_wide_indices(void **state) {
    fixture *self = *state;
    assert_int_equal(horde_renderer_get_info(self->gpu.renderer)->index_size, 2);
    horde_asset *large = puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .sides = 256, .segments = 256});
    assert_ok(horde_crowd_set_asset(self->crowd, large, NULL, &error));
    const horde_draw_list *list = cull_from(self->view, 0, true);
    fake_sync(&self->gpu, list);
    assert_int_equal(horde_renderer_get_info(self->gpu.renderer)->index_size, 4);
    assert_true(list->batch_count == 2 && list->batches[1].mirrored);
    check_pass(&self->gpu, list, (horde_pass_desc){0});
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, NULL, &error));
    horde_asset_destroy(large);
}

#define assert_bad(call, words) assert_refused(call, HORDE_ERROR_ARGUMENT, words)

static void mistakes_are_named(void **state) {
    fixture *self = *state;
    horde_renderer *renderer = self->gpu.renderer;
    const horde_draw_list *list = cull_from(self->view, 0, false);
    assert_bad(horde_renderer_create(NULL, NULL, &error), "crowd is NULL");
    assert_bad(horde_renderer_create(self->crowd, &(horde_renderer_desc){.reserved = {1}}, &error), "not zeroed");
    assert_bad(horde_renderer_upload(NULL, list, &error), "renderer is NULL");
    assert_bad(horde_renderer_pass(NULL, list, NULL, &error), "renderer is NULL");
    assert_bad(horde_renderer_pass(renderer, NULL, NULL, &error), "list is NULL");
    assert_bad(horde_renderer_pass(renderer, list, NULL, &error), "not on the GPU");
    assert_ok(horde_renderer_upload(renderer, list, &error));
    assert_bad(horde_renderer_pass(renderer, list, NULL, &error), "take all of its uploads");
    fake_sync(&self->gpu, list);
    assert_bad(horde_renderer_pass(renderer, list, &(horde_pass_desc){.reserved = {1}}, &error), "horde_pass_desc");
    assert_bad(horde_renderer_pass(renderer, list, &(horde_pass_desc){.light.reserved = {1}}, &error), "horde_light");
    horde_draw_list foreign = *list;
    foreign.crowd = NULL;
    assert_bad(horde_renderer_upload(renderer, &foreign, &error), "another crowd");
    assert_bad(horde_renderer_pass(renderer, cull_from(self->view, 1, false), NULL, &error), "not on the GPU");
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, self->sprites, &error));
    assert_bad(horde_renderer_upload(renderer, list, &error), "swapped");
    assert_bad(horde_renderer_pass(renderer, list, NULL, &error), "swapped");
    assert_true(horde_shader_source("horde_cull.glsl") && !horde_shader_source("cull") && !horde_shader_source(NULL));
}

static void a_compute_pass_follows_its_target_and_names_mistakes(void **state) {
    fixture *self = *state;
    horde_renderer *renderer = self->gpu.renderer;
    horde_compute_desc desc = {.width = 64, .height = 48, .pixels_per_triangle = 16, .occluders = true};
    const horde_draw_list *list = cull_from(self->view, 0, false);
    fake_sync(&self->gpu, list);
    assert_made(horde_renderer_pass(renderer, list, NULL, &error));
    assert_bad(horde_renderer_compute_pass(renderer, list, &desc, &error), "HORDE_PATH_COMPUTE");
    horde_camera camera = list->camera;
    camera.path = HORDE_PATH_COMPUTE;
    assert_made(list = horde_view_cull(self->view, &camera, &error));
    assert_bad(horde_renderer_compute_pass(renderer, list, &desc, &error), "to come first");
    fake_sync(&self->gpu, list);
    assert_made(horde_renderer_pass(renderer, list, NULL, &error));
    bool rasterises[2];
    for (int greater = 0; greater < 2; greater++) {
        const horde_compute_pass *pass;
        desc.greater_wins = greater;
        assert_made(pass = horde_renderer_compute_pass(renderer, list, &desc, &error));
        assert_true(pass->list_entries > 1000 && 512 * pass->cull_groups[0] * pass->cull_groups[1] >= 1000);
        rasterises[greater] = pass->rasterises;
        assert_int_equal(pass->pyramid_levels > 0, pass->rasterises);
    }
    assert_true(rasterises[0] != rasterises[1]); /* one of the two tests keeps the farthest */
    assert_bad(horde_renderer_compute_pass(renderer, list, NULL, &error), "is NULL");
    assert_bad(horde_renderer_compute_pass(renderer, list, &(horde_compute_desc){.reserved = {1}}, &error),
               "not zeroed");
    assert_bad(horde_renderer_compute_pass(renderer, list, &(horde_compute_desc){.slope_offset = NAN}, &error),
               "not finite");
    assert_refused(horde_renderer_compute_pass(renderer, list, &(horde_compute_desc){.width = UINT32_MAX}, &error),
                   HORDE_ERROR_LIMIT, "pixels a side");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_pass_draws_each_part_of_each_batch),
        fixture_test(a_shadow_pass_culls_all_but_cloth),
        fixture_test(a_large_mesh_gets_wide_indices),
        fixture_test(mistakes_are_named),
        fixture_test(a_compute_pass_follows_its_target_and_names_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
