#include "crowd/churn.h"

#include "crowd/crowd.h"

static void spawn_at(churn *self, uint32_t index) {
    horde_spawn_desc desc = random_spawn(&self->random, self->reach);
    desc.user = index;
    self->ids[index] = spawn_one(self->crowd, desc);
}

void churn_spawn(churn *self) {
    for (uint32_t index = 0; index < CHURN_COUNT; index++) {
        spawn_at(self, index);
    }
}

void churn_step(churn *self) {
    for (int change = 0; change < 200; change++) {
        uint32_t index = random_below(&self->random, CHURN_COUNT);
        horde_spawn_desc other = random_spawn(&self->random, self->reach);
        if (change % 4 == 0) {
            assert_ok(horde_crowd_remove(self->crowd, self->ids[index], &error));
            spawn_at(self, index);
        } else if (change % 4 == 1) {
            assert_ok(horde_crowd_set(self->crowd, self->ids[index], HORDE_TRANSFORM, &other.transform, &error));
        } else if (change % 4 == 2) {
            other.velocity[0] *= change == 2 ? 30.0F : 1.0F;
            set_one(self->crowd, self->ids[index], HORDE_VELOCITY, other.velocity);
        } else {
            play_one(self->crowd, self->ids[index], other.play);
        }
    }
    for (int change = 0; self->steps >= 3 && change < 200; change++) {
        steer_at_random(self->crowd, self->ids[random_below(&self->random, CHURN_COUNT)], &self->random, self->reach);
    }
    self->steps++;
    assert_ok(horde_crowd_set_speed(self->crowd, random_below(&self->random, 4) ? 1.0F : -1.0F, &error));
    advance_by(self->crowd, random_between(&self->random, 0, 1.5F));
    assert_valid(horde_crowd_validate(self->crowd));
}
