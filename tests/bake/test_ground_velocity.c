/* The ground velocity of clips that were made on the spot. */
#include "bake/oven.h"

enum {
    KEYS = 120,
    MAX_FEET = 6
};

/* A figure of boxes, 2 units tall. Each foot goes back at `velocity` while it is down, and then returns. */
typedef struct walker {
    int feet;
    float velocity[2]; /* along X and Z */
    float period;      /* seconds */
    float duty;        /* the part of a period that a foot is down */
    float lift;
    bool together;     /* the feet are in phase */
    float cycles;      /* in the clip; default 1 */
    float ground;      /* its height */
    float root_motion; /* the part of `velocity` at which the whole figure travels */
    float sway, delay; /* of a prop: its amplitude, and its lag in cycles */
    /* Changes the place of a box. The feet are boxes 0 to feet - 1, and box `feet` is a prop. `phase` counts cycles. */
    void (*change)(const struct walker *self, int box, float phase, float position[3]);
} walker;

static const walker WALK = {.feet = 2, .velocity = {0, 1.25F}, .period = 1, .duty = 0.6F, .lift = 0.15F};
static const walker RUN = {.feet = 2, .velocity = {0, 4}, .period = 0.7F, .duty = 0.3F, .lift = 0.4F};

static float wave(float phase) {
    return sinf(2 * (float)M_PI * phase);
}

static void place_foot(const walker *self, int foot, float phase, float position[3]) {
    phase += self->together ? 0 : (float)foot / (float)self->feet;
    phase -= floorf(phase);
    float swing = fmaxf(phase - self->duty, 0) / (1 - self->duty);
    float seconds_ahead = self->period * self->duty * (swing > 0 ? swing - 0.5F : 0.5F - phase / self->duty);
    int row = foot / 2;
    position[0] = (foot % 2 ? 0.2F : -0.2F) + self->velocity[0] * seconds_ahead;
    position[1] = self->lift * wave(swing / 2);
    position[2] = -0.4F * (float)row + self->velocity[1] * seconds_ahead;
}

static void place_box(const walker *self, int box, float phase, float position[3]) {
    memcpy(position, (float[]){0, 1, 0}, sizeof(float[3]));
    if (box < self->feet) {
        place_foot(self, box, phase, position);
    }
    if (self->change) {
        self->change(self, box, phase, position);
    }
}

/* Returns a primitive: a box that stands at (x, 0, 0). */
static json_t *add_box(model *file, float x, float height) {
    static const unsigned short indices[] = {0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6};
    float corners[8][3];
    for (int i = 0; i < 8; i++) {
        memcpy(corners[i], (float[]){x + (i & 1 ? 0.05F : -0.05F), i & 2 ? height : 0, i & 4 ? 0.1F : -0.1F},
               sizeof corners[i]);
    }
    int positions = model_floats(file, corners[0], 8, 3);
    int triangles = model_shorts(file, indices, sizeof indices / sizeof *indices, 1);
    return json_pack("{si s{si}}", "indices", triangles, "attributes", "POSITION", positions);
}

/* Node 0 is the root, and node 1 the body. */
static model begin_figure(int box_count, float ground) {
    model file;
    model_begin(&file, ".");
    json_t *children = json_array();
    for (int i = 0; i <= box_count; i++) {
        json_array_append_new(children, json_integer(1 + i));
    }
    model_add(&file, "nodes", json_pack("{so s[fff]}", "children", children, "translation", 0.0, ground, 0.0));
    model_add_text(&file, "nodes", "{'mesh': 0, 'translation': [0, 0.5, 0]}");
    model_add(&file, "meshes", json_pack("{s[o]}", "primitives", add_box(&file, 0, 1.5F)));
    return file;
}

static void write_walker(walker self) {
    model file = begin_figure(self.feet + 1, self.ground);
    model_add(&file, "meshes", json_pack("{s[o]}", "primitives", add_box(&file, 0, 0.1F)));
    float cycles = self.cycles > 0 ? self.cycles : 1;
    int count = (int)(cycles * KEYS) + 1;
    float *times = calloc((size_t)count, sizeof *times);
    float(*positions)[3] = calloc((size_t)count, sizeof *positions);
    require(times && positions);
    for (int box = 0; box <= self.feet; box++) {
        for (int key = 0; key < count; key++) {
            times[key] = (float)key / KEYS * self.period;
            place_box(&self, box, (float)key / KEYS, positions[key]);
        }
        int node = model_add_text(&file, "nodes", "{'mesh': 1}");
        model_channel(&file, "clip", (model_keys){node, "translation", NULL, (size_t)count, times, positions[0]});
    }
    float seconds = times[count - 1];
    float far = self.root_motion * seconds;
    model_channel(
        &file, "clip",
        (model_keys){0, "translation", NULL, 2, (float[]){0, seconds},
                     (float[]){0, self.ground, 0, self.velocity[0] * far, self.ground, self.velocity[1] * far}});
    free(times);
    free(positions);
    oven_finish(&file);
}

static const float *baked_velocity(horde_bake_desc desc) {
    desc.no_levels = true;
    return horde_asset_get_clip(oven_bake(desc), 0)->ground_velocity;
}

/* To 1%, and so exactly for 0. */
static void assert_velocity(const float *found, float x, float z) {
    assert_near(found[0], x, hypotf(x, z) / 100);
    assert_near(found[1], 0, 0);
    assert_near(found[2], z, hypotf(x, z) / 100);
}

static void expect_its_velocity(walker self) {
    write_walker(self);
    assert_velocity(baked_velocity((horde_bake_desc){0}), self.velocity[0], self.velocity[1]);
}

static void expect_zero(walker self) {
    write_walker(self);
    assert_velocity(baked_velocity((horde_bake_desc){0}), 0, 0);
}

static float random_between(unsigned short seed[3], float low, float high) {
    return low + (high - low) * (float)erand48(seed);
}

static void walks_and_runs_in_any_direction_on_any_number_of_feet(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 60; i++) {
        walker self = {.feet = 2 + 2 * (i % (MAX_FEET / 2))};
        self.period = random_between(seed, 0.4F, 2);
        self.duty = random_between(seed, 0.25F, 0.75F);
        self.lift = random_between(seed, 0.08F, 0.4F);
        self.ground = i % 2 ? random_between(seed, -3, 3) : 0;
        float speed = random_between(seed, 0.3F, 1.4F) / (self.period * self.duty);
        float heading = random_between(seed, 0, 1);
        self.velocity[0] = speed * wave(heading);
        self.velocity[1] = speed * wave(heading + 0.25F);
        expect_its_velocity(self);
    }
}

static void shuffles_and_hops(void **state) {
    (void)state;
    expect_its_velocity((walker){.feet = 2, .velocity = {0, -0.3F}, .period = 1, .duty = 0.65F, .lift = 0});
    expect_its_velocity((walker){.feet = 2, .velocity = {0.4F, 0}, .period = 1, .duty = 0.5F, .lift = 0.02F});
    walker hop = RUN;
    hop.together = true;
    expect_its_velocity(hop);
}

static void clips_of_any_length(void **state) {
    (void)state;
    walker self = WALK;
    self.cycles = 1.4F;
    expect_its_velocity(self);
    self.cycles = 40;
    expect_its_velocity(self);
}

static void drag_a_sword(const walker *self, int box, float phase, float position[3]) {
    (void)phase;
    if (box == self->feet) {
        position[1] = -0.15F;
    }
}

static void sway_a_cape(const walker *self, int box, float phase, float position[3]) {
    if (box == self->feet) {
        position[1] = -0.02F;
        position[2] = self->sway * wave(phase - self->delay);
    }
}

static void sweep_a_tail(const walker *self, int box, float phase, float position[3]) {
    if (box == self->feet) {
        position[0] = self->sway * wave(phase - self->delay);
        position[1] = 0;
    }
}

static void what_drags_on_the_ground_does_not_count(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 60; i++) {
        walker self = i % 2 ? RUN : WALK;
        self.change = i < 2 ? drag_a_sword : i < 40 ? sway_a_cape : sweep_a_tail;
        self.sway = random_between(seed, 0.05F, 0.8F);
        self.delay = random_between(seed, 0, 1);
        expect_its_velocity(self);
        self.velocity[1] = self.lift = 0;
        expect_zero(self);
    }
}

static void keep_one_foot_still(const walker *self, int box, float phase, float position[3]) {
    (void)phase;
    if (box == 1) {
        place_foot(self, box, 0.75F, position);
    }
}

static void turn_on_the_spot(const walker *self, int box, float phase, float position[3]) {
    (void)self, (void)phase;
    position[2] *= box == 1 ? -1 : 1;
}

static void step_forth_and_back(const walker *self, int box, float phase, float position[3]) {
    if (box < self->feet) {
        place_foot(self, box, 2 - fabsf(phase - 2), position);
    }
}

static void spin(const walker *self, int box, float phase, float position[3]) {
    if (box < self->feet) {
        float angle = phase + (float)box / 2;
        memcpy(position, (float[]){0.4F * wave(angle), 0, 0.4F * wave(angle + 0.25F)}, sizeof(float[3]));
    }
}

static void jumping_jacks(const walker *self, int box, float phase, float position[3]) {
    if (box < self->feet) {
        float apart = 0.4F + 0.3F * wave(phase);
        memcpy(position, (float[]){box ? apart : -apart, 0.1F * fabsf(wave(phase + 0.25F)), 0}, sizeof(float[3]));
    }
}

static void slide_and_recover(const walker *self, int box, float phase, float position[3]) {
    (void)self, (void)box, (void)phase;
    position[1] = floorf(position[1]);
}

static void collapse(const walker *self, int box, float phase, float position[3]) {
    position[1] -= box == self->feet ? 0.9F * phase : 0;
}

static void other_moves_stay_at_zero(void **state) {
    (void)state;
    walker self = WALK;
    void (*const moves[])(const walker *, int, float, float *) = {keep_one_foot_still, turn_on_the_spot, spin,
                                                                  jumping_jacks, collapse};
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        self.change = moves[i];
        expect_zero(self);
    }
    self.change = turn_on_the_spot;
    self.duty = 0.75F;
    expect_zero(self);
    self = WALK;
    self.change = step_forth_and_back;
    self.cycles = 4;
    expect_zero(self);

    walker march = {.feet = 2, .period = 1, .duty = 0.5F, .lift = 0.4F};
    expect_zero(march);
    march.together = true;
    expect_zero(march);

    walker recoil = WALK;
    recoil.together = true;
    recoil.duty = 0.8F;
    recoil.change = slide_and_recover;
    expect_zero(recoil);
}

static void legs_like_pendulums_walk_forwards(void **state) {
    (void)state;
    write_walker((walker){.feet = 2, .velocity = {0, -2}, .period = 1, .duty = 0.5F, .lift = 0});
    assert_velocity(baked_velocity((horde_bake_desc){0}), 0, 2);
}

static void feet_that_only_morph(void **state) {
    (void)state;
    model file = begin_figure(2, 0);
    for (int foot = 0; foot < 2; foot++) {
        float offsets[8][3] = {0};
        for (int i = 0; i < 8; i++) {
            offsets[i][2] = 0.6F;
        }
        json_t *box = add_box(&file, foot ? 0.2F : -0.2F, 0.1F);
        json_object_set_new(box, "targets", json_pack("[{si}]", "POSITION", model_floats(&file, offsets[0], 8, 3)));
        int mesh = model_add(&file, "meshes", json_pack("{s[o]}", "primitives", box));
        int node = model_add(&file, "nodes", json_pack("{si}", "mesh", mesh));
        const float *times = foot ? (float[]){0, 0.25F, 0.5F, 1} : (float[]){0, 0.5F, 0.75F, 1};
        const float *weights = foot ? (float[]){-1 / 3.0F, 0, -1, -1 / 3.0F} : (float[]){-1, -1 / 3.0F, 0, -1};
        model_channel(&file, "clip", (model_keys){node, "weights", NULL, 4, times, weights});
    }
    oven_finish(&file);
    assert_velocity(baked_velocity((horde_bake_desc){0}), 0, -0.8F);
}

static void it_scales_with_the_model_and_ignores_how_frames_are_stored(void **state) {
    (void)state;
    write_walker(RUN);
    float usual[3];
    memcpy(usual, baked_velocity((horde_bake_desc){0}), sizeof usual);
    const horde_bake_desc same[] = {
        {.store = HORDE_STORE_BONES}, {.frames_per_second = 3}, {.tolerance = 20}, {.threads = 3}};
    for (size_t i = 0; i < sizeof same / sizeof *same; i++) {
        assert_memory_equal(baked_velocity(same[i]), usual, sizeof usual);
    }
    assert_velocity(baked_velocity((horde_bake_desc){.height = 0.002F}), 0, 0.004F);
    assert_velocity(baked_velocity((horde_bake_desc){.height = 2000}), 0, 4000);
    assert_velocity(baked_velocity((horde_bake_desc){CLIPS({"*", .in_place = true})}), 0, 4);
}

static void the_estimate_moves_no_pose(void **state) {
    (void)state;
    write_walker(WALK);
    const horde_asset *asset = oven_bake((horde_bake_desc){CLIPS({"*", .in_place = true}), .no_levels = true});
    assert_true(horde_asset_get_clip(asset, 0)->loop);
    assert_near(oven_bounds_at(asset, 0, 0.5).max[2], 0.1 + 1.25 * 0.3, 0.03);
}

static void root_motion_is_never_replaced(void **state) {
    (void)state;
    walker self = WALK;
    self.root_motion = 1;
    expect_zero(self);
    self.root_motion = 0.5F;
    expect_zero(self);
    assert_velocity(baked_velocity((horde_bake_desc){CLIPS({"*", .in_place = true})}), 0, 0.625F);
    expect_zero((walker){.feet = 2, .velocity = {0, 0.3F}, .period = 1, .duty = 0.65F, .root_motion = 1});
}

static void the_zombie_has_the_speeds_that_it_was_made_for(void **state) {
    (void)state;
    const horde_asset *asset =
        oven_bake((horde_bake_desc){.inputs = NAMES(SOURCE_DIR "/assets/zombie.glb"), .no_levels = true});
    for (uint32_t i = 0; i < horde_asset_get_info(asset)->clip_count; i++) {
        const horde_clip *clip = horde_asset_get_clip(asset, i);
        double speed = strcmp(clip->name, "walk") == 0 ? 1 : strcmp(clip->name, "run") == 0 ? 2.5 : 0;
        assert_near(clip->ground_velocity[0], 0, speed * 0.02);
        assert_near(clip->ground_velocity[2], speed, speed * 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_and_runs_in_any_direction_on_any_number_of_feet),
        cmocka_unit_test(shuffles_and_hops),
        cmocka_unit_test(clips_of_any_length),
        cmocka_unit_test(what_drags_on_the_ground_does_not_count),
        cmocka_unit_test(other_moves_stay_at_zero),
        cmocka_unit_test(legs_like_pendulums_walk_forwards),
        cmocka_unit_test(feet_that_only_morph),
        cmocka_unit_test(it_scales_with_the_model_and_ignores_how_frames_are_stored),
        cmocka_unit_test(the_estimate_moves_no_pose),
        cmocka_unit_test(root_motion_is_never_replaced),
        cmocka_unit_test(the_zombie_has_the_speeds_that_it_was_made_for),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
