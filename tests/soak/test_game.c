/* Plays at random for a minute of game time, on a few seeds; or with the arguments SECONDS SEED, as they say. */
#include "soak/soak.h"

#include <stdio.h>

static soak *current;
static double length = 60;
static uint64_t first_seed = 1, last_seed = 4;

static bool one_in(soak *self, uint32_t odds) {
    return random_below(&self->random, odds) == 0;
}

static soak *open_soak(uint64_t seed) {
    soak *self = calloc(1, sizeof *self);
    require(self);
    self->random.state = seed << 32;
    pair_open(&self->games, seed);
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        self->clocks[crowd] = model_create(self->games.assets[0]);
    }
    for (member *who = self->members; who < self->members + MAX_MEMBERS; who++) {
        who->body.clips = calloc(2, sizeof(model_instance));
        require(who->body.clips);
        who->above.clips = who->body.clips + 1;
    }
    self->member_end = 1;
    self->wanted_population = seed % 4 ? 80 : MAX_MEMBERS;
    return self;
}

static void close_soak(soak *self) {
    pair_close(&self->games);
    for (member *who = self->members; who < self->members + MAX_MEMBERS; who++) {
        free(who->body.clips);
    }
    free(self);
}

static void make_changes(soak *self) {
    if (one_in(self, 600)) {
        self->wanted_population = one_in(self, 15) ? MAX_MEMBERS : random_below(&self->random, 120);
    }
    if (one_in(self, abs((int)self->population - (int)self->wanted_population) > 20 ? 2 : 10)) {
        change_population(self);
    }
    while (one_in(self, 3)) {
        change_crowds(self);
    }
    if (one_in(self, 8)) {
        change_world(self);
    }
}

static void pass_time(soak *self) {
    double seconds =
        one_in(self, 100) ? (float)random_below(&self->random, 4) : random_between(&self->random, 0.005F, 0.06F);
    step_world(self, seconds);
    for (uint32_t turn = 0, first = random_below(&self->random, CROWDS); turn < CROWDS; turn++) {
        CHANGE(&self->games, horde_crowd_advance(on->crowds[(first + turn) % CROWDS], seconds, &on->error));
    }
    self->time += seconds;
    EACH_MEMBER(self, who) {
        advance_member(self, who, seconds);
    }
}

/* Each comes only now and then, so that the crowds' work piles up in between. */
static void make_checks(soak *self) {
    if (one_in(self, 5)) {
        check_searches(self, (int)random_below(&self->random, CROWDS));
    }
    if (one_in(self, 25)) {
        check_members(self);
    }
    if (one_in(self, 25)) {
        check_events(self);
    }
    if (one_in(self, 50)) {
        pair_compare(&self->games);
    }
    if (one_in(self, 120)) {
        pair_restore(&self->games, &self->games.troubled);
    }
}

static void both_games_do_as_the_model_does(void **state) {
    (void)state;
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        soak *self = current = open_soak(seed);
        while (self->time < length) {
            make_changes(self);
            pass_time(self);
            make_checks(self);
        }
        check_members(self);
        check_events(self);
        pair_compare(&self->games);
        print_message("seed %d: %.0f s, %zu events, %zu arrivals, %zu calls refused memory\n", (int)seed, self->time,
                      self->events, self->arrivals, self->games.refusals);
        assert_true(self->events > 100 && self->arrivals > 0 && self->games.refusals > 100);
        close_soak(self);
        current = NULL;
        first_seed++;
    }
}

int main(int argc, char **argv) {
    if (argc == 3) {
        length = strtod(argv[1], NULL);
        first_seed = last_seed = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_games_do_as_the_model_does)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current) {
        printf("Seed %d failed %.3f s into the game.\n", (int)first_seed, current->time);
    }
    return failures;
}
