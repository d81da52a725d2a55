#include "support/saves.h"

#include "save/format.h"
#include "support/dressed.h"
#include "support/mask_play.h"

saved save_of(horde_crowd *const *crowds, size_t count) {
    saved save = {0};
    assert_ok(horde_crowd_save_many(crowds, count, NULL, 0, &save.size, &error));
    save.bytes = malloc(save.size);
    assert_ok(horde_crowd_save_many(crowds, count, save.bytes, save.size, &save.size, &error));
    return save;
}

horde_asset *busy_asset(void) {
    return dressed_asset(&(puppet_desc){.mask_count = 2}, false);
}

static horde_id anyone(const horde_crowd *crowd, test_random *random) {
    horde_id ids[64];
    size_t count = horde_crowd_list(crowd, ids, 64);
    return count ? ids[random_below(random, count < 64 ? (uint32_t)count : 64)] : 0;
}

static void change_the_crowd(horde_crowd *crowd, test_random *random) {
    float number = random_between(random, -1, 2);
    uint32_t clip = random_below(random, PUPPET_CLIP_COUNT), kind = random_below(random, 30);
    horde_event events[3];
    size_t count;
    if (kind == 0) {
        assert_ok(horde_crowd_set_speed(crowd, number, &error));
    } else if (kind == 1) {
        assert_ok(horde_crowd_set_clip_speed(crowd, clip, number, &error));
    } else if (kind == 2) {
        assert_ok(horde_crowd_set_clip_time(crowd, clip, number, &error));
    } else if (kind == 3 && clip <= PUPPET_RUN) {
        assert_ok(horde_crowd_add_marker(crowd, clip, (number + 1) / 6, "added", &error));
    } else if (kind == 4) {
        /* A save may have no marker of this name. */
        horde_crowd_mute_marker(crowd, clip % 2 ? "left" : NULL, number < 0, NULL);
    } else if (kind == 5) {
        assert_ok(horde_crowd_trim(crowd, &error));
    } else if (kind < 9) {
        assert_ok(horde_crowd_poll(crowd, events, 3, &count, &error));
    } else {
        advance_by(crowd, (number + 1) * (kind == 9 && clip == 0 ? 400 : 0.1));
    }
}

static void change_an_instance(horde_crowd *crowd, horde_id id, horde_crowd *other, test_random *random) {
    horde_spawn_desc desc = random_spawn(random, 8);
    horde_look look = random_look(random);
    horde_attachment attachment;
    assert_ok(horde_crowd_get_attachment(crowd, id, &attachment, &error));
    uint32_t kind = random_below(random, 16), word = random_below(random, 4);
    if (kind < 2) {
        assert_ok(horde_crowd_remove(crowd, id, &error));
    } else if (kind == 2) {
        horde_crowd_attach(other, anyone(other, random), 0, crowd, id, NULL); /* it may make a cycle */
    } else if (kind == 3) {
        assert_ok(horde_crowd_detach(crowd, id, &error));
    } else if (kind == 4) {
        assert_ok(horde_crowd_set(crowd, id, look.hidden || look.variant ? HORDE_LAYERS : HORDE_MUTE, &word, &error));
    } else if (kind == 5) {
        assert_ok(horde_crowd_set(crowd, id, word ? HORDE_TRANSFORM : HORDE_CUSTOM, &desc.transform, &error));
    } else if (kind == 6) {
        set_one(crowd, id, word % 2 ? HORDE_SPEED : HORDE_PHASE, (float[]){word ? desc.yaw : 0});
    } else if (kind < 9 && !attachment.crowd) {
        steer_at_random(crowd, id, random, 8);
    } else if (kind < 12) {
        change_mask_at_random(crowd, id, random);
    } else {
        play_one(crowd, id, desc.play);
    }
}

void change_anything(horde_crowd *crowds[2], test_random *random) {
    horde_crowd *crowd = crowds[random_below(random, 2)], *other = crowds[random_below(random, 2)];
    horde_id id = anyone(crowd, random);
    uint32_t kind = random_below(random, 10);
    if (!id || (kind < 2 && horde_crowd_list(crowd, NULL, 0) < 30)) {
        horde_spawn_desc desc = random_spawn(random, 8);
        horde_look look = random_look(random);
        desc.look = kind ? &look : NULL;
        desc.user = random_bits(random);
        spawn_one(crowd, desc);
    } else if (kind < 5) {
        change_the_crowd(crowd, random);
    } else {
        change_an_instance(crowd, id, other, random);
    }
}

void seal_save(uint8_t *bytes, size_t size) {
    horde_file_header header;
    if (size >= sizeof header) {
        memcpy(&header, bytes, sizeof header);
        header.size = size;
        memcpy(bytes, &header, sizeof header);
        header.checksum = horde_checksum(bytes, size);
        memcpy(bytes, &header, sizeof header);
    }
}

static void look_at(horde_crowd *crowd) {
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [14] = -20, [15] = 1},
                           .projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -0.2F},
                           .height = 200};
    horde_view *view = horde_view_create(crowd, NULL);
    horde_hit hit;
    assert_made(horde_view_cull(view, &camera, &error));
    assert_ok(horde_crowd_pick(crowd, (float[]){0, 1, 20}, (float[]){0, 0, -1}, 100, NULL, &hit, &error));
    assert_valid(horde_crowd_validate(crowd));
    horde_view_destroy(view);
}

bool use_or_refuse_save(const horde_asset *asset, const uint8_t *bytes, size_t size) {
    uint8_t *sealed = malloc(size + 1); /* unaligned, and with nothing after it */
    require(sealed);
    memcpy(sealed + 1, bytes, size);
    seal_save(sealed + 1, size);
    const horde_restore_desc descs[2] = {{.asset = asset, .rebaked = true}, {.asset = asset}};
    horde_crowd *crowds[2];
    horde_error failure = {0};
    bool restored = horde_crowd_restore_many(descs, 2, sealed + 1, size, crowds, &failure) == HORDE_OK;
    free(sealed);
    if (!restored) {
        assert_true(failure.message[0] && failure.status != HORDE_ERROR_MEMORY && !crowds[0] && !crowds[1]);
        return false;
    }
    test_random random = {size};
    for (int step = 0; step <= 60; step++) {
        if (step % 30 < 2) {
            look_at(crowds[step % 2]);
        }
        change_anything(crowds, &random);
    }
    free(save_of(crowds, 2).bytes);
    horde_crowd_destroy(crowds[0]);
    horde_crowd_destroy(crowds[1]);
    return true;
}
