/* The puppet's sprites, looked up as the shader does and held against its shape. */
#include "lookup.h"
#include "sprites/builder.h"
#include "support/check.h"
#include "support/dressed.h"

typedef struct subject {
    horde_asset *asset;
    horde_sprites *sprites;
} subject;

static subject subject_of(horde_asset *asset, horde_sprites_desc desc) {
    require(asset);
    horde_sprites *sprites = horde_sprites_create(asset, &desc, NULL);
    require(sprites);
    assert_null(horde_sprites_validate(sprites));
    return (subject){asset, sprites};
}

static void subject_destroy(subject *made) {
    horde_sprites_destroy(made->sprites);
    horde_asset_destroy(made->asset);
}

/* A puppet with the still clip alone, to be changed. */
static puppet *still_puppet(void) {
    return puppet_create(&(puppet_desc){.clip_count = 1, .first_clip = PUPPET_STILL});
}

static subject subject_from(puppet *model, horde_sprites_desc desc) {
    horde_asset *asset = contents_open(&model->contents, NULL);
    puppet_destroy(model);
    return subject_of(asset, desc);
}

static horde_axes axes_of(const sprite_query *query) {
    return horde_axes_of(atan2f(query->to_eye[0], query->to_eye[2]), asinf(query->to_eye[1]));
}

/* The quad as the eye sees it: a corner and two sides. */
typedef struct quad {
    sprite_corner first, last;
    float origin[2], across[2], upward[2];
} quad;

static quad quad_of(const horde_sprites *sprites, const sprite_query *query) {
    horde_axes axes = axes_of(query);
    quad seen = {.first = sprite_corner_of(sprites, query, 0), .last = sprite_corner_of(sprites, query, 3)};
    float *vectors[] = {seen.origin, seen.across, seen.upward};
    for (int i = 0; i < 3; i++) {
        sprite_corner corner = sprite_corner_of(sprites, query, i);
        vectors[i][0] = horde_dot(corner.position, axes.right) - seen.origin[0];
        vectors[i][1] = horde_dot(corner.position, axes.up) - seen.origin[1];
    }
    return seen;
}

static float cross(const float a[2], const float b[2]) {
    return a[0] * b[1] - a[1] * b[0];
}

/* What shows where the eye would see a point. */
static sprite_texel look_at(const horde_sprites *sprites, sprite_query query, float x, float y, float z) {
    horde_axes axes = axes_of(&query);
    quad seen = quad_of(sprites, &query);
    const float point[3] = {x, y, z};
    const float offset[2] = {horde_dot(point, axes.right) - seen.origin[0], horde_dot(point, axes.up) - seen.origin[1]};
    float area = cross(seen.across, seen.upward);
    const float fractions[2] = {cross(offset, seen.upward) / area, cross(seen.across, offset) / area};
    for (int axis = 0; axis < 2; axis++) {
        if (!(fractions[axis] >= 0 && fractions[axis] <= 1)) {
            return (sprite_texel){0};
        }
        seen.first.texel[axis] += (seen.last.texel[axis] - seen.first.texel[axis]) * fractions[axis];
    }
    return sprite_texel_at(sprites, &query, seen.first.texel);
}

static double covered_area(const horde_sprites *sprites, sprite_query query) {
    quad seen = quad_of(sprites, &query);
    int count = 0;
    for (int y = (int)seen.first.texel[1]; y <= (int)seen.last.texel[1]; y++) {
        for (int x = (int)seen.first.texel[0]; x <= (int)seen.last.texel[0]; x++) {
            count += sprite_texel_at(sprites, &query, (float[]){(float)x, (float)y, seen.first.texel[2]}).covered;
        }
    }
    return count * pow(sprites->info.texel_size, 2);
}

static void assert_color(sprite_texel texel, double red, double green, double blue) {
    assert_true(texel.covered);
    assert_near(texel.color[0], red, 0.02);
    assert_near(texel.color[1], green, 0.02);
    assert_near(texel.color[2], blue, 0.02);
}

static void colors_masks_and_normals_are_the_meshs(void **state) {
    (void)state;
    subject made = subject_from(still_puppet(), (horde_sprites_desc){0});
    assert_near(made.sprites->info.texel_size, 2.0 / 64, 1e-7);
    horde_sprites cut_short = *made.sprites;
    cut_short.texel_count -= HORDE_TABLE_SIDE;
    assert_non_null(horde_sprites_validate(&cut_short));
    for (int side = -1; side <= 1; side += 2) {
        sprite_query query = sprite_query_of(0, 0, side > 0 ? 0 : 180, 6);
        float z = 0.25f * (float)side;
        assert_color(look_at(made.sprites, query, 0, 1.5f, z), 1, 0, 0);
        assert_color(look_at(made.sprites, query, 0, 0.5f, z), 0, 0, 1);
        assert_near(look_at(made.sprites, query, 0, 0.5f, z).normal[2], side, 0.01);
        assert_near(look_at(made.sprites, query, 0.2f, 0.5f, z).normal[0], 0.625, 0.06);
        sprite_texel flag = look_at(made.sprites, query, 0.4f, 1.75f, 0);
        assert_color(flag, 0, 1, 0);
        assert_near(flag.normal[2], side, 1e-3);
        assert_near(flag.glow, 0, 0);
        assert_false(look_at(made.sprites, query, 0.6f, 1.75f, 0).covered);
        assert_false(look_at(made.sprites, query, 0.4f, 1, 0).covered);
    }
    subject_destroy(&made);
}

static void materials_tint_glow_and_cull(void **state) {
    (void)state;
    puppet *model = still_puppet();
    for (size_t i = 0; i < model->contents.vertex_count; i++) {
        model->vertices[i].color[0] = UINT16_MAX / 2;
    }
    model->materials[0].base_color[0] = 0.5f;
    model->materials[0].emissive[1] = 0.3f;
    model->materials[0].emissive_texture.image = 1;
    model->materials[1].flags = HORDE_MATERIAL_UNLIT;
    subject made = subject_from(model, (horde_sprites_desc){0});
    sprite_query front = sprite_query_of(0, 0, 0, 6);
    assert_color(look_at(made.sprites, front, 0, 1.5f, 0.25f), 0.25, 0.3, 0);
    assert_near(look_at(made.sprites, front, 0, 1.5f, 0.25f).glow, 0.5, 0);
    assert_color(look_at(made.sprites, front, 0.6f, 1.75f, 0), 0, 1, 0);
    assert_near(look_at(made.sprites, front, 0.6f, 1.75f, 0).glow, 1, 0);
    assert_false(look_at(made.sprites, sprite_query_of(0, 0, 180, 6), 0.6f, 1.75f, 0).covered);
    subject_destroy(&made);
}

static void textures_wrap_and_fine_ones_average_in_linear_light(void **state) {
    (void)state;
    static const struct {
        horde_texture texture;
        float scale, shift;
        double red;
    } cases[] = {
        {{.wrap_v = HORDE_WRAP_REPEAT}, 1, 1, 1},
        {{.wrap_v = HORDE_WRAP_MIRROR}, 1, 1, 0},
        {{.wrap_v = HORDE_WRAP_CLAMP}, 1, 2, 0},
        {{.wrap_v = HORDE_WRAP_REPEAT}, 500, 0, 0.5},
        {{.wrap_v = HORDE_WRAP_REPEAT}, 0, 0.46875f, 0.75},
        {{.nearest = 1}, 0, 0.46875f, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        puppet *model = still_puppet();
        model->materials[0].base_texture = cases[i].texture;
        for (size_t j = 0; j < model->contents.vertex_count; j++) {
            model->vertices[j].uv[1] = model->vertices[j].uv[1] * cases[i].scale + cases[i].shift;
        }
        subject made = subject_from(model, (horde_sprites_desc){.directions = 4});
        assert_color(look_at(made.sprites, sprite_query_of(0, 0, 0, 6), 0, 1.5f, 0.25f), cases[i].red, 0,
                     1 - cases[i].red);
        subject_destroy(&made);
    }
}

static void coverage_has_no_bias_even_at_a_few_texels(void **state) {
    (void)state;
    for (uint32_t resolution = 9; resolution < 40; resolution += 7) {
        puppet *model = still_puppet();
        model->materials[1].alpha_cutoff = 2;
        subject made = subject_from(model, (horde_sprites_desc){.max_resolution = resolution, .directions = 128});
        double sum = 0;
        for (int i = 0; i < 128; i++) {
            sum += covered_area(made.sprites, sprite_query_of(0, 0, i * 360.0 / 128, 6));
        }
        /* A convex outline's mean width is its perimeter over pi. */
        double elevation = acos(-1) / 30;
        double expected = 2 / acos(-1) * 2 * cos(elevation) + 0.25 * sin(elevation);
        assert_near(sum / 128 / expected, 1, 0.02);
        subject_destroy(&made);
    }
}

static void every_view_shows_the_pose_on_a_quad_above_the_ground(void **state) {
    (void)state;
    subject made = subject_of(puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES}),
                              (horde_sprites_desc){.max_resolution = 32});
    test_random random = {2};
    for (int i = 0; i < 3000; i++) {
        uint32_t clip = i % 2 ? PUPPET_WALK : PUPPET_DIE;
        uint32_t phase = random_bits(&random);
        double elevation = i < 100 ? 90 : random_between(&random, 3, 90);
        sprite_query query = sprite_query_of(clip, phase, random_between(&random, 0, 360), elevation);
        float point[3];
        double seconds = phase / 4294967296.0 * horde_asset_get_clip(made.asset, clip)->duration;
        puppet_move(puppet_pose_at(clip, seconds), (float[]){0, random_between(&random, 0.8f, 1.3f), 0}, point);
        assert_true(look_at(made.sprites, query, point[0], point[1], point[2]).covered);
        quad seen = quad_of(made.sprites, &query);
        double width = (seen.last.texel[0] - seen.first.texel[0] + 0.02) * made.sprites->info.texel_size;
        double height = (seen.last.texel[1] - seen.first.texel[1] + 0.02) * made.sprites->info.texel_size;
        assert_near(hypotf(seen.across[0], seen.across[1]), width, 1e-3);
        assert_near(cross(seen.across, seen.upward), width * height, 2e-3);
        for (int corner = 0; corner < 4; corner++) {
            assert_true(sprite_corner_of(made.sprites, &query, corner).position[1] >= -1e-6);
        }
    }
    subject_destroy(&made);
}

static void from_above_the_sprite_turns_with_the_figure(void **state) {
    (void)state;
    subject made = subject_of(puppet_asset(&(puppet_desc){.clip_count = 1, .first_clip = PUPPET_ATTACK}),
                              (horde_sprites_desc){.frames_per_second = 2.5f});
    for (int azimuth = 0; azimuth < 360; azimuth += 25) {
        sprite_query query = sprite_query_of(0, 1u << 31, azimuth, 89.9);
        assert_true(look_at(made.sprites, query, 0.5f, 2, 1.15f).covered);
        assert_true(look_at(made.sprites, query, 0.5f, 0, -0.15f).covered);
        assert_false(look_at(made.sprites, query, 0.15f, 1, 0.5f).covered);
    }
    subject_destroy(&made);
}

static float left_edge(const horde_sprites *sprites, uint32_t clip, uint32_t phase) {
    sprite_query query = sprite_query_of(clip, phase, 0, 6);
    return sprite_corner_of(sprites, &query, 0).position[0];
}

static void the_nearest_frame_shows_and_one_shots_reach_their_ends(void **state) {
    (void)state;
    subject made = subject_of(puppet_asset(NULL), (horde_sprites_desc){.frames_per_second = 2, .directions = 4});
    assert_int_equal(made.sprites->info.frame_count, 2 + 2 + 3 + 5 + 1 + 3);
    double texel = made.sprites->info.texel_size;
    assert_near(left_edge(made.sprites, PUPPET_DIE, 0), -0.25, texel);
    assert_near(left_edge(made.sprites, PUPPET_DIE, (1u << 29) - 999), -0.25, texel);
    assert_near(left_edge(made.sprites, PUPPET_DIE, (1u << 29) + 999), 0.5, texel);
    assert_near(left_edge(made.sprites, PUPPET_DIE, HORDE_PHASE_END), 2.75, texel);
    assert_near(left_edge(made.sprites, PUPPET_RUN, 1u << 31), puppet_pose_at(PUPPET_RUN, 0.25).slide - 0.25, texel);
    assert_near(left_edge(made.sprites, PUPPET_RUN, HORDE_PHASE_END), -0.25, texel);
    assert_near(left_edge(made.sprites, PUPPET_STILL, HORDE_PHASE_END), -0.25, texel);
    subject_destroy(&made);
}

static void budgets_are_kept_and_used(void **state) {
    (void)state;
    float coarser = INFINITY;
    for (size_t budget = 512 << 10; budget <= 8 << 20; budget *= 4) {
        subject made = subject_of(puppet_asset(NULL),
                                  (horde_sprites_desc){.budget = budget, .frames_per_second = 12, .directions = 16});
        const horde_sprites_info *info = horde_sprites_get_info(made.sprites);
        assert_in_range(info->bytes, budget * 9 / 10, budget);
        assert_true(made.sprites->texel_count * 4 + made.sprites->tile_count * 16 <= info->bytes);
        assert_true(info->texel_size < coarser * 0.6);
        coarser = info->texel_size;
        subject_destroy(&made);
    }
}

static void clips_that_look_alike_or_move_slowly_share_frames(void **state) {
    (void)state;
    const horde_sprites_desc desc = {.budget = 4 << 20, .max_resolution = 12};
    subject once = subject_of(puppet_asset(NULL), desc);
    subject repeated = subject_of(puppet_asset(&(puppet_desc){.clip_count = 4 * PUPPET_CLIP_COUNT}), desc);
    assert_int_equal(repeated.sprites->info.frame_count, once.sprites->info.frame_count);
    subject_destroy(&repeated);
    static const float stretches[] = {10, 1e9f};
    for (size_t i = 0; i < 2; i++) {
        subject slow = subject_of(puppet_asset(&(puppet_desc){.stretch = stretches[i]}), desc);
        assert_true(slow.sprites->info.frame_count < 3 * once.sprites->info.frame_count);
        assert_near(slow.sprites->info.texel_size, 2.0 / 12, 1e-6);
        subject_destroy(&slow);
    }
    subject_destroy(&once);
}

/* A tile's edge is within a texel of the mesh's, and the rest is what sharing adds. */
static void a_shared_frame_is_close_to_the_pose(void **state) {
    (void)state;
    static const struct {
        horde_sprites_desc desc;
        double texels;
    } cases[] = {{{.max_resolution = 16}, 0.5}, {{.budget = 1 << 20}, 2}};
    for (size_t i = 0; i < 2; i++) {
        subject made = subject_of(puppet_asset(NULL), cases[i].desc);
        assert_in_range(made.sprites->info.frame_count, 8, 50); /* of 67 moments */
        for (int moment = 0; moment <= 24; moment++) {
            assert_near(left_edge(made.sprites, PUPPET_DIE, horde_phase_at(moment, 24)),
                        puppet_pose_at(PUPPET_DIE, moment / 12.0).slide - 0.25,
                        (0.6 + cases[i].texels) * made.sprites->info.texel_size);
        }
        subject_destroy(&made);
    }
}

/* From `beside`, the flag is in front of the top. From `above`, the body's side shows below them both. */
static void each_look_shows_its_nearest_worn_layer(void **state) {
    (void)state;
    const horde_sprites_desc desc = {.max_resolution = 40, .directions = 8};
    subject made = subject_of(dressed_asset(&(puppet_desc){.clip_count = 1, .first_clip = PUPPET_STILL}, false), desc);
    for (uint32_t look = 0; look < 8; look++) {
        bool top = look & DRESSED_TOP, flag = look & DRESSED_FLAG, yellow = look >> 2;
        sprite_query front = sprite_query_of(0, 0, 0, 6), beside = sprite_query_of(0, 0, 135, 6);
        sprite_query above = sprite_query_of(0, 0, 90, 67);
        front.pieces = beside.pieces = above.pieces = look & 3;
        front.variant = beside.variant = above.variant = yellow;
        sprite_texel body = look_at(made.sprites, front, 0, 0.5f, 0.25f);
        assert_color(body, yellow, yellow, !yellow);
        assert_near(body.dye_weights[0], !yellow, 0);
        assert_near(body.dye_weights[1], yellow, 0);
        assert_near(body.normal[2], 1, 0.01);
        assert_int_equal(look_at(made.sprites, front, 0, 1.5f, 0.25f).covered, top);
        sprite_texel banner = look_at(made.sprites, front, 0.4f, 1.75f, 0);
        assert_int_equal(banner.covered, flag);
        assert_near(banner.dye_weights[0], 0, 0);
        assert_near(banner.dye_weights[3], flag, 0);
        sprite_texel both = look_at(made.sprites, beside, 0.36f, 1.75f, 0);
        assert_int_equal(both.covered, top || flag);
        if (both.covered) {
            assert_color(both, !flag, flag || yellow, 0);
        }
        assert_color(look_at(made.sprites, above, 0.25f, 0.7f, 0.12f), yellow, yellow, !yellow);
    }
    subject_destroy(&made);
}

static void tiles_reach_into_a_second_layer(void **state) {
    (void)state;
    subject made = subject_from(still_puppet(), (horde_sprites_desc){.budget = 40 << 20, .max_resolution = 420});
    assert_true(made.sprites->texel_count > HORDE_TABLE_SIDE * HORDE_TABLE_SIDE);
    assert_in_range(made.sprites->info.bytes, 32 << 20, 33 << 20);
    for (int i = 0; i < 500; i++) {
        assert_true(look_at(made.sprites, sprite_query_of(0, 0, i * 37, i * 0.36 - 90), 0, 1, 0).covered);
    }
    subject_destroy(&made);
}

static void more_frames_and_directions_lower_the_error(void **state) {
    (void)state;
    const horde_sprites_desc descs[] = {{.frames_per_second = 2, .directions = 4, .max_resolution = 4},
                                        {.frames_per_second = 2, .directions = 16, .max_resolution = 4},
                                        {.frames_per_second = 20, .directions = 16, .max_resolution = 4}};
    float worse = 20;
    for (size_t i = 0; i < 3; i++) {
        subject made = subject_of(puppet_asset(NULL), descs[i]);
        assert_true(made.sprites->info.error > 1 && made.sprites->info.error < worse * 0.9);
        worse = made.sprites->info.error;
        subject_destroy(&made);
    }
}

static void impossible_requests_are_errors(void **state) {
    (void)state;
    static const struct {
        horde_sprites_desc desc;
        horde_status status;
        const char *cause;
    } cases[] = {
        {{.frames_per_second = -1}, HORDE_ERROR_ARGUMENT, "frame rate"},
        {{.frames_per_second = NAN}, HORDE_ERROR_ARGUMENT, "frame rate"},
        {{.directions = 5000}, HORDE_ERROR_ARGUMENT, "directions"},
        {{.reserved = {1}}, HORDE_ERROR_ARGUMENT, "zeroed"},
        {{.frames_per_second = 1e30f}, HORDE_ERROR_LIMIT, "budget"},
        {{.budget = 100}, HORDE_ERROR_LIMIT, "budget of 100 bytes"},
        {{.budget = 11000}, HORDE_ERROR_LIMIT, "of any size"},
    };
    horde_asset *asset = puppet_asset(NULL);
    horde_error error;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_null(horde_sprites_create(asset, &cases[i].desc, &error));
        assert_int_equal(error.status, cases[i].status);
        assert_contains(error.message, cases[i].cause);
    }
    assert_null(horde_sprites_create(NULL, NULL, &error));
    assert_int_equal(error.status, HORDE_ERROR_ARGUMENT);
    horde_asset_destroy(asset);
}

/* Opens a puppet whose one level is so many copies of a triangle as tall as the column. */
static horde_asset *stack_of_triangles(uint32_t count, uint32_t clip_count) {
    puppet *model = puppet_create(&(puppet_desc){.clip_count = clip_count});
    uint32_t *indices = calloc(count, 6 * sizeof *indices);
    require(indices);
    uint32_t corners[3] = {0};
    for (uint32_t i = 0; i < model->levels[0].vertex_count; i++) {
        const float *rest = model->rest[model->vertices[i].animated];
        if (rest[1] == 0 || rest[1] == 2) {
            corners[rest[1] == 2 ? 0 : rest[0] < 0 ? 1 : 2] = i;
        }
    }
    for (uint32_t i = 0; i < count * 3; i++) {
        indices[i] = corners[i % 3];
    }
    model->contents.indices = indices;
    model->contents.index_count = (size_t)count * 6;
    model->contents.level_count = model->contents.part_count = 1;
    model->levels[0].part_count = 1;
    model->levels[0].triangle_count = count;
    model->parts[0] = (horde_part){.index_count = count * 3, .first_depth_index = count * 3};
    horde_asset *asset = contents_open(&model->contents, NULL);
    puppet_destroy(model);
    free(indices);
    require(asset);
    return asset;
}

static void small_files_cannot_ask_for_endless_drawing(void **state) {
    (void)state;
    horde_error error;
    horde_asset *asset = stack_of_triangles(10000, 1);
    assert_null(horde_sprites_create(asset, NULL, &error));
    assert_int_equal(error.status, HORDE_ERROR_LIMIT);
    assert_contains(error.message, "cover each other");
    horde_asset_destroy(asset);

    asset = stack_of_triangles(100000, 1000);
    assert_null(horde_sprites_create(asset, &(horde_sprites_desc){.frames_per_second = 1}, &error));
    assert_contains(error.message, "too much to draw");
    horde_asset_destroy(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colors_masks_and_normals_are_the_meshs),
        cmocka_unit_test(materials_tint_glow_and_cull),
        cmocka_unit_test(textures_wrap_and_fine_ones_average_in_linear_light),
        cmocka_unit_test(coverage_has_no_bias_even_at_a_few_texels),
        cmocka_unit_test(every_view_shows_the_pose_on_a_quad_above_the_ground),
        cmocka_unit_test(from_above_the_sprite_turns_with_the_figure),
        cmocka_unit_test(the_nearest_frame_shows_and_one_shots_reach_their_ends),
        cmocka_unit_test(budgets_are_kept_and_used),
        cmocka_unit_test(clips_that_look_alike_or_move_slowly_share_frames),
        cmocka_unit_test(a_shared_frame_is_close_to_the_pose),
        cmocka_unit_test(each_look_shows_its_nearest_worn_layer),
        cmocka_unit_test(tiles_reach_into_a_second_layer),
        cmocka_unit_test(more_frames_and_directions_lower_the_error),
        cmocka_unit_test(impossible_requests_are_errors),
        cmocka_unit_test(small_files_cannot_ask_for_endless_drawing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
