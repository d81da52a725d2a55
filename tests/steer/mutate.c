#include "steer/mutate.h"

#include "base/bytes.h"

field *small_battle(uint32_t frames) {
    field *self = open_battle((horde_world_desc){.field_rate = 3000}, 40);
    for (uint32_t frame = 0; frame < frames; frame++) {
        fight(self, frame);
    }
    return self;
}

void mutate_save(uint8_t *bytes, size_t size, test_random *random) {
    static const uint32_t words[] = {0,          1,          2,          65535,      1U << 28,
                                     0x7F800000, 0x7FC00000, 0x7F000000, 0xBF800000, UINT32_MAX};
    if (size < sizeof(horde_file_header) + 8) {
        return;
    }
    for (uint32_t changes = 1 + random_below(random, 3); changes > 0; changes--) {
        size_t at = sizeof(horde_file_header) + random_below(random, (uint32_t)(size - sizeof(horde_file_header) - 4));
        uint32_t kind = random_below(random, 4);
        if (kind == 0) {
            memcpy(bytes + at, &words[random_below(random, sizeof words / sizeof *words)], sizeof *words);
        } else {
            bytes[at] = (uint8_t)(kind == 1 ? bytes[at] + 1U : bytes[at] ^ 1U << random_below(random, 8));
        }
    }
}

static void use(field *self, horde_world *world) {
    const horde_world_info *info = horde_world_get_info(world);
    horde_arrival arrivals[8];
    size_t count;
    assert_ok(self, horde_world_step(world, 1.5 / info->tick_rate, &self->error));
    assert_ok(self, horde_world_explode(world, 0, 0, 3, 5, &self->error));
    horde_world_add_block(world, -1, -1, 1, 1, NULL);
    horde_world_add(world, self->walkers->crowd, &self->walkers->id, 1, NULL, 0, NULL);
    assert_ok(self, horde_world_poll(world, arrivals, 8, &count, &self->error));
    assert_ok(self, horde_world_step(world, 1.5 / info->tick_rate, &self->error));
    assert_valid(horde_world_validate(world));
}

bool use_or_refuse_save(field *self, const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + !size); /* of the exact size, so that a sanitizer sees any overrun */
    require(copy);
    memcpy(copy, bytes, size);
    horde_file_header header;
    if (size >= sizeof header) {
        memcpy(&header, copy, sizeof header);
        header.size = size;
        memcpy(copy, &header, sizeof header);
        header.checksum = horde_checksum(copy, size);
        memcpy(copy, &header, sizeof header);
    }
    self->error = (horde_error){0};
    horde_world_desc desc = {.max_bytes = 1 << 20};
    horde_world *world = horde_world_restore(&desc, self->crowds, 2, copy, size, &self->error);
    free(copy);
    bool accepted = world;
    require(accepted || (self->error.status != HORDE_OK && self->error.message[0]));
    if (world) {
        use(self, world);
    }
    horde_world_destroy(world);
    return accepted;
}
