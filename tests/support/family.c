#include "support/family.h"

#include "asset/masks.h"
#include "support/mask_play.h"

static const horde_transform no_offset = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

static horde_affine matrix_of(const horde_transform *transform) {
    const float *q = transform->rotation;
    float twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    horde_affine matrix;
    for (int row = 0; row < 3; row++) {
        int next = (row + 1) % 3, last = (row + 2) % 3;
        matrix.rows[row][row] = (1 - twice * (q[next] * q[next] + q[last] * q[last])) * transform->scale[row];
        matrix.rows[row][next] = twice * (q[row] * q[next] - q[last] * q[3]) * transform->scale[next];
        matrix.rows[row][last] = twice * (q[row] * q[last] + q[next] * q[3]) * transform->scale[last];
        matrix.rows[row][3] = transform->position[row];
    }
    return matrix;
}

horde_asset *family_asset(int number) {
    puppet *model = puppet_create(&(puppet_desc){.store = number == 1 ? HORDE_STORE_BONES : HORDE_STORE_VERTICES,
                                                 .first_clip = number == 1,
                                                 .mask_count = number == 2 ? 0 : 2,
                                                 .first_mask = number == 1});
    horde_contents contents = model->contents;
    uint32_t names[2] = {model->socket_name, model->socket_name}, left = number == 1 ? 0 : 1;
    for (size_t marker = 0; marker < contents.marker_count; marker++) {
        uint32_t name = contents.markers[marker].name;
        names[left] = strcmp(contents.text + name, "left") == 0 ? name : names[left];
    }
    contents.socket_names = names;
    contents.socket_count = number == 2 ? 1 : 2;
    contents.socket_frame_count *= contents.socket_count;
    horde_affine *frames = calloc(contents.socket_frame_count, sizeof *frames);
    require(frames);
    for (size_t at = 0; at < contents.socket_frame_count; at++) {
        const horde_affine *tip = &model->socket_frames[at / contents.socket_count];
        float slide = tip->rows[0][3], height = tip->rows[1][3], lean = tip->rows[2][3];
        horde_transform socket = {{slide, height, lean}, {0.2F * lean, 0.1F * slide, 0, 1}, {1, 1, 1}};
        if (at % contents.socket_count == left) {
            socket = (horde_transform){{slide - 0.5F, height / 2, 0},
                                       {0.1F * lean, 0.3F, 1, 0.1F * slide},
                                       {number == 1 ? -0.8F : 1, 1, 0.9F}};
        }
        frames[at] = matrix_of(&socket);
    }
    contents.socket_frames = frames;
    /* "tip" follows a mask wholly, and "left" in part. */
    size_t stride = horde_mask_weight_stride(&contents), vertices = contents.info.animated_vertex_count;
    horde_mask_weight *weights = calloc(2 * stride, sizeof *weights);
    require(weights);
    for (size_t mask = 0; mask < contents.mask_count; mask++) {
        memcpy(&weights[mask * stride], &model->mask_weights[mask * horde_mask_weight_stride(&model->contents)],
               vertices * sizeof *weights);
        weights[mask * stride + vertices + left] = (horde_mask_weight){mask ? 0 : 30000, 40000};
        weights[mask * stride + vertices + 1 - left] = (horde_mask_weight){UINT16_MAX, UINT16_MAX};
    }
    contents.mask_weights = weights;
    contents.mask_weight_count = contents.mask_count * stride;
    horde_asset *asset;
    assert_made(asset = contents_open(&contents, &error));
    free(frames);
    free(weights);
    puppet_destroy(model);
    return asset;
}

static horde_crowd *crowd_of_member(const family *self, int member) {
    return self->crowds[member % FAMILY_CROWDS];
}

static horde_crowd *twin_of_member(const family *self, int member) {
    return self->twins[member % FAMILY_CROWDS];
}

static const horde_asset *asset_of_member(const family *self, int member) {
    return horde_crowd_get_info(twin_of_member(self, member))->asset;
}

horde_affine family_matrix(family *self, int member) {
    horde_affine matrix = matrix_of(&no_offset);
    const family_member *at = &self->members[member];
    for (; at->parent != FAMILY_NOBODY; member = at->parent, at = &self->members[member]) {
        float columns[16];
        uint32_t number = horde_asset_find_socket(asset_of_member(self, at->parent), at->socket);
        assert_ok(horde_crowd_socket(twin_of_member(self, at->parent), self->members[at->parent].twin, number, columns,
                                     &error));
        horde_affine offset = matrix_of(&at->offset), socket;
        for (int i = 0; i < 12; i++) {
            socket.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
        }
        matrix = horde_affine_product(&offset, &matrix);
        matrix = horde_affine_product(&socket, &matrix);
    }
    horde_transform root;
    assert_ok(horde_crowd_get(crowd_of_member(self, member), at->id, HORDE_TRANSFORM, &root, &error));
    horde_affine world = matrix_of(&root);
    return horde_affine_product(&world, &matrix);
}

bool family_hidden(const family *self, int member) {
    while (member != FAMILY_NOBODY && self->members[member].layers) {
        member = self->members[member].parent;
    }
    return member != FAMILY_NOBODY;
}

/* FAMILY_MEMBERS in a cycle. */
int family_depth(const family *self, int member) {
    int depth = 0;
    for (; self->members[member].parent != FAMILY_NOBODY && depth < FAMILY_MEMBERS; depth++) {
        member = self->members[member].parent;
    }
    return depth;
}

static void spawn(family *self, int member) {
    horde_spawn_desc desc = random_spawn(&self->random, 12);
    self->members[member] = (family_member){
        .id = spawn_one(crowd_of_member(self, member), desc),
        .twin = spawn_one(twin_of_member(self, member), (horde_spawn_desc){.play = desc.play}),
        .parent = FAMILY_NOBODY,
        .layers = 1,
    };
}

static void fill_crowd(family *self, int crowd) {
    horde_crowd_desc desc = {.host = counting_host(&self->counts)};
    assert_made(self->crowds[crowd] = horde_crowd_create(self->assets[crowd % 2], &desc, &error));
    assert_made(self->twins[crowd] = horde_crowd_create(self->assets[crowd % 2], NULL, &error));
    advance_by(self->crowds[crowd], 100.0 * crowd);
    advance_by(self->twins[crowd], 100.0 * crowd);
    for (int member = crowd; member < FAMILY_MEMBERS; member += FAMILY_CROWDS) {
        spawn(self, member);
    }
}

void family_open(family *self, uint64_t seed) {
    self->random.state = seed;
    for (int number = 0; number < FAMILY_ASSETS; number++) {
        self->assets[number] = family_asset(number);
    }
    for (int crowd = 0; crowd < FAMILY_CROWDS; crowd++) {
        fill_crowd(self, crowd);
    }
}

void family_close(family *self) {
    uint32_t first = random_below(&self->random, FAMILY_CROWDS);
    for (uint32_t crowd = 0; crowd < FAMILY_CROWDS; crowd++) {
        horde_crowd_destroy(self->crowds[(first + crowd) % FAMILY_CROWDS]);
        horde_crowd_destroy(self->twins[crowd]);
    }
    for (int number = 0; number < FAMILY_ASSETS; number++) {
        horde_asset_destroy(self->assets[number]);
    }
    assert_int_equal(self->counts.blocks, 0);
}

static void starve(family *self) {
    self->counts.fail_at = self->starved ? self->counts.allocations + 1 + random_below(&self->random, 6) : 0;
}

static bool succeeded(family *self, horde_status status) {
    self->counts.fail_at = 0;
    self->out_of_memory += status == HORDE_ERROR_MEMORY;
    assert_true(status == HORDE_OK || (self->starved && status == HORDE_ERROR_MEMORY));
    return status == HORDE_OK;
}

/* The members that a call is to detach, and where they were before it. */
typedef struct orphans {
    bool listed[FAMILY_MEMBERS];
    horde_affine matrices[FAMILY_MEMBERS];
} orphans;

static void expect_orphan(family *self, orphans *list, int member) {
    list->listed[member] = true;
    list->matrices[member] = family_matrix(self, member);
}

/* Shear is lost, so each keeps its position and its Y axis. One whose ancestor lost shear first may have moved. */
static void check_orphans(family *self, const orphans *list, int gone_crowd) {
    bool moved[FAMILY_MEMBERS] = {false};
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        for (int above = self->members[member].parent; above != FAMILY_NOBODY; above = self->members[above].parent) {
            moved[member] |= list->listed[above];
        }
    }
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        self->members[member].parent = list->listed[member] ? FAMILY_NOBODY : self->members[member].parent;
        if (list->listed[member] && !moved[member] && member % FAMILY_CROWDS != gone_crowd) {
            horde_affine now = family_matrix(self, member);
            for (int row = 0; row < 3; row++) {
                assert_near(now.rows[row][3], list->matrices[member].rows[row][3], 5e-3);
                assert_near(now.rows[row][1], list->matrices[member].rows[row][1], 5e-3);
            }
        }
    }
}

void family_replace_crowd(family *self, int crowd) {
    orphans list = {0};
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        int parent = self->members[member].parent;
        if (parent != FAMILY_NOBODY && parent % FAMILY_CROWDS == crowd) {
            expect_orphan(self, &list, member);
        }
    }
    horde_crowd_destroy(self->crowds[crowd]);
    horde_crowd_destroy(self->twins[crowd]);
    check_orphans(self, &list, crowd);
    fill_crowd(self, crowd);
}

static int another_of_crowd(family *self, int member) {
    return (member + FAMILY_CROWDS * (int)(1 + random_below(&self->random, FAMILY_MEMBERS / FAMILY_CROWDS - 1))) %
           FAMILY_MEMBERS;
}

static void attach(family *self, int child) {
    int parent = (int)random_below(&self->random, FAMILY_MEMBERS), count = random_below(&self->random, 2) ? 2 : 1;
    int parents[2] = {parent, another_of_crowd(self, parent)}, children[2] = {child, another_of_crowd(self, child)};
    const horde_asset *asset = asset_of_member(self, parent);
    uint32_t socket = random_below(&self->random, asset->info.socket_count);
    family_member before[FAMILY_MEMBERS];
    memcpy(before, self->members, sizeof before);
    horde_id ids[2], child_ids[2];
    for (int i = 0; i < count; i++) {
        family_member *own = &self->members[children[i]];
        own->parent = parents[i];
        own->socket = horde_asset_get_socket_name(asset, socket);
        own->offset = no_offset;
        ids[i] = self->members[parents[i]].id;
        child_ids[i] = own->id;
    }
    int deepest = 0;
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        deepest = family_depth(self, member) > deepest ? family_depth(self, member) : deepest;
    }
    starve(self);
    horde_status status = horde_crowd_attach_many(crowd_of_member(self, parent), ids, (size_t)count, socket,
                                                  crowd_of_member(self, child), child_ids, NULL);
    if (deepest > HORDE_MAX_ATTACHMENT_DEPTH && status != HORDE_ERROR_MEMORY) {
        /* Two pairs may be wrong in both ways. */
        assert_true(status == HORDE_ERROR_ARGUMENT
                        ? deepest == FAMILY_MEMBERS
                        : status == HORDE_ERROR_LIMIT && (count > 1 || deepest < FAMILY_MEMBERS));
        *(status == HORDE_ERROR_LIMIT ? &self->too_deep : &self->cycles) += 1;
        self->counts.fail_at = 0;
    } else if (succeeded(self, status)) {
        return;
    }
    memcpy(self->members, before, sizeof before);
}

static void detach(family *self, int member) {
    orphans list = {0};
    expect_orphan(self, &list, member);
    starve(self);
    if (succeeded(self, horde_crowd_detach(crowd_of_member(self, member), self->members[member].id, NULL))) {
        check_orphans(self, &list, FAMILY_NOBODY);
    }
}

static void respawn(family *self, int gone) {
    orphans list = {0};
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        if (self->members[member].parent == gone) {
            expect_orphan(self, &list, member);
        }
    }
    starve(self);
    if (succeeded(self, horde_crowd_remove(crowd_of_member(self, gone), self->members[gone].id, NULL))) {
        assert_ok(horde_crowd_remove(twin_of_member(self, gone), self->members[gone].twin, &error));
        spawn(self, gone);
        check_orphans(self, &list, FAMILY_NOBODY);
    }
}

static void swap_asset(family *self, int crowd) {
    const horde_asset *next = self->assets[random_below(&self->random, FAMILY_ASSETS)];
    orphans list = {0};
    for (int member = 0; member < FAMILY_MEMBERS; member++) {
        const family_member *own = &self->members[member];
        if (own->parent != FAMILY_NOBODY && own->parent % FAMILY_CROWDS == crowd &&
            horde_asset_find_socket(next, own->socket) == HORDE_NONE) {
            expect_orphan(self, &list, member);
        }
    }
    starve(self);
    if (succeeded(self, horde_crowd_set_asset(self->crowds[crowd], next, NULL, NULL))) {
        assert_ok(horde_crowd_set_asset(self->twins[crowd], next, NULL, &error));
        check_orphans(self, &list, FAMILY_NOBODY);
    }
}

static void place(family *self, int member) {
    family_member *own = &self->members[member];
    horde_spawn_desc desc = random_spawn(&self->random, own->parent == FAMILY_NOBODY ? 12 : 1);
    own->offset = desc.transform;
    assert_ok(horde_crowd_set(crowd_of_member(self, member), own->id, HORDE_TRANSFORM, &desc.transform, &error));
    assert_int_equal(horde_crowd_set(crowd_of_member(self, member), own->id, HORDE_VELOCITY, desc.velocity, NULL),
                     own->parent == FAMILY_NOBODY ? HORDE_OK : HORDE_ERROR_ARGUMENT);
    if (own->parent == FAMILY_NOBODY && member % FAMILY_CROWDS != 2 && random_below(&self->random, 2)) {
        steer_at_random(crowd_of_member(self, member), own->id, &self->random, 12);
    }
}

/* The same call, on a crowd and on its twin. */
static void animate(family *self, int member, uint32_t kind) {
    horde_play_desc play = random_play(&self->random);
    float number = random_between(&self->random, -1, 2);
    for (int twin = 0; twin < 2; twin++) {
        horde_crowd *crowd = twin ? twin_of_member(self, member) : crowd_of_member(self, member);
        horde_id id = twin ? self->members[member].twin : self->members[member].id;
        if (kind < 10) {
            play_one(crowd, id, play);
        } else if (kind < 18) {
            advance_by(crowd, (number + 1) * (kind == 10 ? 1 : 0.1));
        } else if (kind < 20) {
            set_one(crowd, id, kind == 18 ? HORDE_SPEED : HORDE_PHASE, &number);
        } else if (kind == 20) {
            assert_ok(horde_crowd_set_speed(crowd, number, &error));
        } else if (kind == 21) {
            assert_ok(horde_crowd_set_clip_speed(crowd, play.clip, number, &error));
        } else {
            assert_ok(horde_crowd_set_clip_time(crowd, play.clip, number, &error));
        }
    }
}

static void change_mask(family *self, int member) {
    test_random same = self->random;
    change_mask_at_random(crowd_of_member(self, member), self->members[member].id, &self->random);
    change_mask_at_random(twin_of_member(self, member), self->members[member].twin, &same);
}

void family_step(family *self) {
    int member = (int)random_below(&self->random, FAMILY_MEMBERS);
    uint32_t kind = random_below(&self->random, 56);
    if (kind < 23) {
        animate(self, member, kind);
    } else if (kind < 31) {
        attach(self, member);
    } else if (kind < 37) {
        place(self, member);
    } else if (kind < 40) {
        family_member *own = &self->members[member];
        own->layers = random_below(&self->random, 6);
        assert_ok(horde_crowd_set(crowd_of_member(self, member), own->id, HORDE_LAYERS, &own->layers, &error));
    } else if (kind < 42) {
        detach(self, member);
    } else if (kind == 42) {
        respawn(self, member);
    } else if (kind == 43) {
        swap_asset(self, member % FAMILY_CROWDS);
    } else if (asset_of_member(self, member)->info.mask_count > 1) {
        change_mask(self, member);
    }
}
