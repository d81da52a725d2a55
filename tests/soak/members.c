/* The model of an instance. */
#include "soak/soak.h"

const char *const piece_names[2] = {"top", "flag"};

member *next_member(soak *self, member *from) {
    while (from < self->members + self->member_end && !from->alive) {
        from++;
    }
    return from < self->members + self->member_end ? from : NULL;
}

const horde_asset *asset_in(soak *self, int crowd) {
    return horde_crowd_get_info(self->games.calm.crowds[crowd])->asset;
}

uint32_t clip_in(soak *self, int crowd, uint32_t clip) {
    return horde_asset_find_clip(asset_in(self, crowd), horde_asset_get_clip(self->games.assets[0], clip)->name);
}

bool is_seen(const member *who, uint32_t layers) {
    bool seen = who->layers & layers;
    for (who = who->parent; who; who = who->parent) {
        seen &= who->layers != 0;
    }
    return seen;
}

uint64_t hash_event(uint64_t hash, const char *name) {
    return hash * 1000003 + (name ? (uint64_t)name[0] : 1);
}

static void expect_events(const soak *self, const member *who, player *part, bool silent) {
    for (int i = 0; i < part->clips->event_count && !silent; i++) {
        const char *name = part->clips->events[i];
        bool muted = name ? who->mute & HORDE_MUTE_MARKERS || (self->left_muted[who->crowd] && !strcmp(name, "left"))
                          : who->mute & HORDE_MUTE_ENDS;
        part->expected = muted ? part->expected : hash_event(part->expected, name);
    }
    part->clips->event_count = 0;
}

void stop_members_mask(member *who, double fade) {
    who->weight_rate = -1 / fmax(fade, 1e-9);
    who->mask = fade > 0 ? who->mask : NULL;
    who->releases = who->above.clips->chained = false;
}

static void advance_mask(soak *self, member *who, double seconds) {
    const model_world *clocks = &self->clocks[who->crowd];
    model_instance *clips = who->above.clips;
    double age = fabs(seconds * clocks->speed), before = clips->now.time;
    model_advance(clocks, clips, seconds);
    expect_events(self, who, &who->above, who->weight_rate < 0);
    if (who->releases && clips->ended) {
        double left = fabs(clips->now.time - before);
        double spent = left > 0 ? fmin(left / fabs(clips->now.speed * clocks->clip_speeds[clips->now.clip]), age) : 0;
        who->weight = fmin(who->weight + who->weight_rate * spent, 1);
        age -= spent;
        stop_members_mask(who, clips->next_fade);
    }
    who->weight = fmin(who->weight + who->weight_rate * age, 1);
    /* The crowd counts a ramp in ticks, so at the very end it alone can say whether that is over. */
    const double doubt = 2e-3;
    if (who->weight_rate < 0 && who->weight < doubt &&
        (who->weight < -doubt || !instance_of(crowd_in(&self->games.calm, who), who->id).mask)) {
        who->mask = NULL;
    }
}

static void walk(member *who, double seconds) {
    double *velocity = who->velocity, turn = who->turn_rate * seconds, x = velocity[0], z = velocity[2];
    who->position[1] += velocity[1] * seconds;
    if (turn == 0) {
        who->position[0] += x * seconds;
        who->position[2] += z * seconds;
        return;
    }
    velocity[0] = x * cos(turn) + z * sin(turn);
    velocity[2] = z * cos(turn) - x * sin(turn);
    who->position[0] += (z - velocity[2]) / who->turn_rate;
    who->position[2] += (velocity[0] - x) / who->turn_rate;
}

void advance_member(soak *self, member *who, double seconds) {
    if (!who->gaited) {
        model_advance(&self->clocks[who->crowd], who->body.clips, seconds);
    }
    expect_events(self, who, &who->body, who->gaited);
    if (who->mask) {
        advance_mask(self, who, seconds);
    }
    if (!who->parent && !who->agent) {
        walk(who, seconds * self->clocks[who->crowd].speed);
    }
}

void play_on_member(soak *self, member *who, horde_play_desc play, const char *mask) {
    if (mask) {
        who->weight_rate = 1 / fmax(play.fade, 1e-9);
        who->weight = play.fade == 0 ? 1 : who->mask ? who->weight : 0;
        who->releases = play.mode == HORDE_MODE_RELEASE;
        if (!who->mask) {
            who->above.clips->now = who->body.clips->now;
            play.fade = 0;
        }
        who->mask = mask;
        play.speed = play.speed != 0 ? play.speed : 1;
    }
    model_play(&self->clocks[who->crowd], mask ? who->above.clips : who->body.clips, &play);
    advance_member(self, who, 0);
}

void leave_standing(soak *self, member *who) {
    float position[3];
    assert_ok(horde_crowd_get(crowd_in(&self->games.calm, who), who->id, HORDE_POSITION, position, &error));
    for (int axis = 0; axis < 3; axis++) {
        who->position[axis] = position[axis];
        who->velocity[axis] = who->turn_rate = 0;
    }
    who->parent = NULL;
    who->placed_at = INFINITY; /* an agent that stands does not notice a short attachment */
}
