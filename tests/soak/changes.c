/* Changes to the crowds. */
#include "soak/soak.h"
#include "support/dressed.h"

static uint32_t roll(soak *self, uint32_t sides) {
    return random_below(&self->random, sides);
}

/* Whole 256ths, which the crowd stores exactly; often paused or reversed. */
static float random_speed(soak *self) {
    return roll(self, 6) ? (float)((int)roll(self, 768) - 256) / 256 : 0;
}

group pick_group(soak *self, int crowd, bool (*fits)(const member *)) {
    group some = {.crowd = crowd};
    size_t wanted = 1 + roll(self, roll(self, 3) ? 3 : MAX_LISTED);
    for (uint32_t i = 0, first = roll(self, self->member_end); i < self->member_end && some.count < wanted; i++) {
        member *who = &self->members[(first + i) % self->member_end];
        if (who->alive && who->crowd == crowd && (!fits || fits(who))) {
            some.members[some.count] = who;
            some.ids[some.count++] = who->id;
        }
    }
    return some;
}

static void set_group(soak *self, const group *some, horde_property property, const void *value) {
    CHANGE(&self->games,
           horde_crowd_set_many(on->crowds[some->crowd], some->ids, some->count, property, value, 0, &on->error));
}

static horde_play_desc in_crowd(soak *self, int crowd, horde_play_desc play) {
    play.clip = clip_in(self, crowd, play.clip);
    play.next_clip = clip_in(self, crowd, play.next_clip);
    return play;
}

static void wear(soak *self, member *who, const horde_look *look) {
    for (int piece = 0; piece < 2; piece++) {
        uint32_t number = horde_asset_find(asset_in(self, who->crowd), HORDE_NAME_PIECE, piece_names[piece], NULL);
        who->pieces[piece] = number != HORDE_NONE && look->pieces >> number & 1;
    }
    who->yellow = look->variant;
    who->layers = look->hidden ? 0 : look->layers;
    memcpy(who->custom, look->custom, sizeof who->custom);
}

static horde_look pick_look(soak *self, int crowd) {
    const horde_asset_info *info = horde_asset_get_info(asset_in(self, crowd));
    horde_look look = random_look(&self->random);
    look.pieces &= (1U << info->piece_count) - 1;
    look.variant %= info->variant_count;
    look.custom[roll(self, 4)] = (float)roll(self, 3);
    return look;
}

static void enter(soak *self, member *who, int crowd, horde_id id, const horde_spawn_desc *desc) {
    *who = (member){id, true, crowd, .body.clips = who->body.clips, .above.clips = who->above.clips, .layers = 1};
    who->body.clips->now = (model_layer){.speed = 1};
    who->body.clips->event_count = who->above.clips->event_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        who->position[axis] = desc->transform.position[axis];
        who->velocity[axis] = desc->velocity[axis];
    }
    wear(self, who, desc->look ? desc->look : &(horde_look){.layers = 1});
    horde_play_desc play = desc->play;
    play.fade = 0;
    play.in_step = false;
    play_on_member(self, who, play, NULL);
    self->population++;
}

static void spawn(soak *self, int crowd) {
    horde_spawn_desc descs[MAX_LISTED], given[MAX_LISTED];
    horde_look look = pick_look(self, crowd);
    size_t count = 0, wanted = 1 + roll(self, self->wanted_population - self->population > 50 ? MAX_LISTED : 3);
    for (uint32_t place = 0; place < MAX_MEMBERS && count < wanted; place++) {
        if (!self->members[place].id) {
            descs[count] = random_spawn(&self->random, WORLD_REACH);
            descs[count].look = roll(self, 3) ? NULL : &look;
            descs[count].user = place;
            given[count] = descs[count];
            given[count].play = in_crowd(self, crowd, descs[count].play);
            self->member_end = place < self->member_end ? self->member_end : place + 1;
            count++;
        }
    }
    CHANGE(&self->games, horde_crowd_spawn_many(on->crowds[crowd], given, count, sizeof *given, on->made, &on->error));
    for (size_t i = 0; i < count; i++) {
        enter(self, &self->members[descs[i].user], crowd, self->games.calm.made[i], &descs[i]);
    }
}

static void bury(soak *self, member *who) {
    who->alive = false;
    self->last_orphan = who->agent ? self->time : self->last_orphan;
    self->population--;
}

static void free_orphans(soak *self) {
    EACH_MEMBER(self, who) {
        if (who->parent && !who->parent->alive) {
            leave_standing(self, who);
        }
    }
}

static void remove_some(soak *self, int crowd) {
    group some = pick_group(self, crowd, NULL);
    CHANGE(&self->games, horde_crowd_remove_many(on->crowds[crowd], some.ids, some.count, &on->error));
    for (size_t i = 0; i < some.count; i++) {
        bury(self, some.members[i]);
    }
    free_orphans(self);
}

void change_population(soak *self) {
    int crowd = roll(self, 2) ? 0 : (int)roll(self, CROWDS);
    if (self->population < self->wanted_population) {
        spawn(self, crowd);
    } else {
        remove_some(self, crowd);
    }
}

static void replace_crowd(soak *self, int crowd) {
    check_events(self);
    pair_replace_crowd(&self->games, crowd, (int)roll(self, ASSETS));
    self->clocks[crowd] = model_create(self->games.assets[0]);
    self->left_muted[crowd] = false;
    EACH_MEMBER(self, who) {
        if (who->crowd == crowd) {
            bury(self, who);
        }
    }
    free_orphans(self);
}

static bool has_name(const horde_asset *asset, horde_name_kind kind, const char *name) {
    return horde_asset_find(asset, kind, name, NULL) != HORDE_NONE;
}

static void swap_asset(soak *self, int crowd) {
    uint32_t number = roll(self, ASSETS);
    const horde_asset *asset = self->games.assets[number], *old = asset_in(self, crowd);
    CHANGE(&self->games, horde_crowd_set_asset(on->crowds[crowd], asset, self->games.sprites[number], &on->error));
    EACH_MEMBER(self, who) {
        if (who->parent && who->parent->crowd == crowd && !has_name(asset, HORDE_NAME_SOCKET, who->socket)) {
            leave_standing(self, who);
        }
        if (who->crowd == crowd && asset != old) {
            who->body.clips->fade_length = who->above.clips->fade_length = 0;
            who->pieces[0] &= has_name(asset, HORDE_NAME_PIECE, piece_names[0]);
            who->pieces[1] &= has_name(asset, HORDE_NAME_PIECE, piece_names[1]);
            who->yellow &= has_name(asset, HORDE_NAME_VARIANT, "yellow");
            who->mask = who->mask && has_name(asset, HORDE_NAME_MASK, who->mask) ? who->mask : NULL;
            who->aim = horde_asset_get_info(asset)->mask_count > 1 ? who->aim : 0;
        }
    }
}

static bool has_phase(soak *self, const member *who, bool masked) {
    const model_layer *now = masked && who->mask ? &who->above.clips->now : &who->body.clips->now;
    return !who->gaited && now->time < model_duration(self->clocks, now->clip);
}

static void play(soak *self, int crowd, bool masked) {
    const horde_asset *asset = asset_in(self, crowd);
    group some = pick_group(self, crowd, NULL);
    horde_play_desc desc = random_play(&self->random);
    desc.mask = masked && horde_asset_get_info(asset)->mask_count > 1 ? 1 + roll(self, 2) : 0;
    desc.mode = desc.mask && roll(self, 3) == 0 ? HORDE_MODE_RELEASE : desc.mode;
    for (size_t i = 0; i < some.count; i++) {
        desc.in_step &= has_phase(self, some.members[i], desc.mask);
    }
    horde_play_desc given = in_crowd(self, crowd, desc);
    if (roll(self, 20) == 0 && some.count) {
        horde_play_desc wrong = {.clip = PUPPET_CLIP_COUNT};
        ATTEMPT(&self->games, false, HORDE_ERROR_ARGUMENT,
                horde_crowd_play_many(on->crowds[crowd], some.ids, some.count, &wrong, 0, &on->error));
    }
    CHANGE(&self->games, horde_crowd_play_many(on->crowds[crowd], some.ids, some.count, &given, 0, &on->error));
    for (size_t i = 0; i < some.count; i++) {
        play_on_member(self, some.members[i], desc,
                       desc.mask ? horde_asset_get_name(asset, HORDE_NAME_MASK, desc.mask) : NULL);
    }
}

static void stop_masks(soak *self, int crowd) {
    group some = pick_group(self, crowd, NULL);
    float fade = random_play(&self->random).fade;
    CHANGE(&self->games, horde_crowd_stop_mask_many(on->crowds[crowd], some.ids, some.count, fade, &on->error));
    for (size_t i = 0; i < some.count; i++) {
        stop_members_mask(some.members[i], fade);
        advance_member(self, some.members[i], 0);
    }
}

static void set_playback(soak *self, int crowd) {
    static const horde_property properties[] = {HORDE_SPEED, HORDE_MASK_SPEED, HORDE_MUTE, HORDE_AIM};
    horde_property property =
        properties[roll(self, horde_asset_get_info(asset_in(self, crowd))->mask_count > 1 ? 4 : 3)];
    group some = pick_group(self, crowd, NULL);
    const float values[2] = {random_speed(self)};
    uint32_t mute = roll(self, 2) * roll(self, 4);
    set_group(self, &some, property, property == HORDE_MUTE ? (const void *)&mute : values);
    for (size_t i = 0; i < some.count; i++) {
        member *who = some.members[i];
        who->mute = property == HORDE_MUTE ? mute : who->mute;
        who->aim = property == HORDE_AIM ? values[0] : who->aim;
        if (property == HORDE_SPEED || (property == HORDE_MASK_SPEED && who->mask)) {
            model_set_speed(&self->clocks[crowd], (property == HORDE_SPEED ? who->body : who->above).clips, values[0]);
        }
        advance_member(self, who, 0);
    }
}

static void set_looks(soak *self, int crowd) {
    group some = pick_group(self, crowd, NULL);
    horde_look look = pick_look(self, crowd);
    set_group(self, &some, HORDE_LAYERS, &(uint32_t){look.hidden ? 0 : look.layers});
    set_group(self, &some, HORDE_PIECES, &look.pieces);
    set_group(self, &some, HORDE_VARIANT, &look.variant);
    set_group(self, &some, HORDE_DYES, look.dyes);
    set_group(self, &some, HORDE_CUSTOM, look.custom);
    for (size_t i = 0; i < some.count; i++) {
        wear(self, some.members[i], &look);
    }
}

void place_group(soak *self, const group *some, horde_property property) {
    enum {
        BULK = 1024 /* a call this long takes another way, though it repeats a few ids */
    };
    horde_id ids[BULK];
    horde_motion motions[BULK];
    size_t count = some->count && roll(self, 8) == 0 ? BULK : some->count;
    for (size_t i = 0; i < count; i++) {
        ids[i] = some->ids[i % some->count];
        motions[i] = random_motion(&self->random, some->members[i % some->count]->parent ? 1 : WORLD_REACH);
    }
    CHANGE(&self->games,
           horde_crowd_set_many(on->crowds[some->crowd], ids, count, property, motions, sizeof *motions, &on->error));
    for (size_t i = 0; i < count; i++) {
        member *who = some->members[i % some->count];
        for (int axis = 0; axis < 3; axis++) {
            who->position[axis] = motions[i].position[axis];
            who->velocity[axis] = property == HORDE_MOTION ? motions[i].velocity[axis] : who->velocity[axis];
        }
        who->turn_rate = property == HORDE_MOTION ? motions[i].turn_rate : who->turn_rate;
    }
}

static bool is_unsteered(const member *who) {
    return !who->agent;
}

static bool is_loose(const member *who) {
    return !who->agent && !who->parent;
}

static bool is_attached(const member *who) {
    return who->parent;
}

static void place(soak *self, int crowd) {
    static const horde_property properties[] = {HORDE_MOTION, HORDE_PLACE, HORDE_POSITION};
    horde_property property = properties[roll(self, 3)];
    group some = pick_group(self, crowd, property == HORDE_MOTION ? is_loose : is_unsteered);
    place_group(self, &some, property);
}

static horde_status check_attachment(soak *self, member *child, member *parent) {
    for (const member *above = parent; above; above = above->parent) {
        if (above == child) {
            return HORDE_ERROR_ARGUMENT;
        }
    }
    horde_status status = HORDE_OK;
    EACH_MEMBER(self, who) {
        int depth = -1;
        for (const member *above = who; above; above = above == child ? parent : above->parent) {
            depth++;
        }
        status = depth > HORDE_MAX_ATTACHMENT_DEPTH ? HORDE_ERROR_LIMIT : status;
    }
    return status;
}

static void attach(soak *self, int crowd) {
    member *child = pick_group(self, crowd, NULL).members[0];
    member *parent = pick_group(self, (int)roll(self, CROWDS), roll(self, 2) ? is_attached : NULL).members[0];
    if (!child || !parent) {
        return;
    }
    const horde_asset *asset = asset_in(self, parent->crowd);
    uint32_t socket = roll(self, horde_asset_get_info(asset)->socket_count);
    horde_status expected = check_attachment(self, child, parent);
    ATTEMPT(&self->games, expected == HORDE_OK, expected,
            horde_crowd_attach(crowd_in(on, parent), parent->id, socket, crowd_in(on, child), child->id, &on->error));
    if (expected == HORDE_OK) {
        child->attached_at = child->parent ? child->attached_at : self->time;
        child->parent = parent;
        child->socket = horde_asset_get_socket_name(asset, socket);
        memset(child->position, 0, sizeof child->position);
    }
}

static void detach(soak *self, int crowd) {
    member *who = pick_group(self, crowd, is_attached).members[0];
    if (!who) {
        return;
    }
    float before[3];
    assert_ok(horde_crowd_get(crowd_in(&self->games.calm, who), who->id, HORDE_POSITION, before, &error));
    CHANGE(&self->games, horde_crowd_detach(on->crowds[crowd], who->id, &on->error));
    leave_standing(self, who);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(who->position[axis], before[axis], 0);
    }
}

static void set_clip_time(soak *self, int crowd, uint32_t clip, double seconds) {
    uint32_t number = clip_in(self, crowd, clip);
    double duration = model_duration(self->clocks, clip), before;
    assert_ok(horde_crowd_get_clip_clock(self->games.calm.crowds[crowd], number, &before, NULL, &error));
    CHANGE(&self->games, horde_crowd_set_clip_time(on->crowds[crowd], number, seconds, &on->error));
    EACH_MEMBER(self, who) {
        if (who->crowd == crowd && duration > 0) {
            model_shift(&self->clocks[crowd], who->body.clips, clip, remainder(seconds - before, duration));
            model_shift(&self->clocks[crowd], who->above.clips, clip, remainder(seconds - before, duration));
        }
    }
}

static void set_clock(soak *self, int crowd) {
    model_world *clocks = &self->clocks[crowd];
    uint32_t clip = roll(self, PUPPET_CLIP_COUNT), number = clip_in(self, crowd, clip), kind = roll(self, 5);
    float speed = roll(self, 2) ? 1 : random_speed(self);
    double seconds = random_between(&self->random, 0, 1) * model_duration(clocks, clip);
    if (kind == 0 && crowd >= STEERED_CROWDS) {
        CHANGE(&self->games, horde_crowd_set_speed(on->crowds[crowd], speed, &on->error));
        clocks->speed = speed;
        clocks->sign = speed == 0 ? clocks->sign : speed > 0 ? 1 : -1;
    } else if (kind <= 1) {
        CHANGE(&self->games, horde_crowd_set_clip_speed(on->crowds[crowd], number, speed, &on->error));
        clocks->clip_speeds[clip] = speed;
        clocks->clip_signs[clip] = speed == 0 ? clocks->clip_signs[clip] : speed > 0 ? 1 : -1;
    } else if (kind == 2) {
        set_clip_time(self, crowd, clip, seconds);
    } else if (kind == 3) {
        self->left_muted[crowd] = roll(self, 3) == 0;
        CHANGE(&self->games, horde_crowd_mute_marker(on->crowds[crowd], "left", self->left_muted[crowd], &on->error));
    } else if (clocks->marker_count < MODEL_MAX_MARKERS / 2 && seconds > 0) {
        const char *name = &"abcdefgh"[clocks->marker_count];
        CHANGE(&self->games, horde_crowd_add_marker(on->crowds[crowd], number, seconds, name, &on->error));
        clocks->markers[clocks->marker_count++] = (model_marker){clip, seconds, name};
    }
    EACH_MEMBER(self, who) {
        advance_member(self, who, 0);
    }
}

static void trim(soak *self, int crowd) {
    CHANGE(&self->games, horde_crowd_trim(on->crowds[crowd], &on->error));
}

static void play_whole(soak *self, int crowd) {
    play(self, crowd, false);
}

static void play_masked(soak *self, int crowd) {
    play(self, crowd, true);
}

void change_crowds(soak *self) {
    static const struct {
        uint32_t share;
        void (*make)(soak *, int crowd);
    } changes[] = {{180, play_whole}, {180, play_masked}, {60, stop_masks}, {90, set_playback},
                   {80, set_looks},   {100, place},       {140, attach},    {40, detach},
                   {60, set_clock},   {50, trim},         {19, swap_asset}, {1, replace_crowd}};
    size_t index = 0;
    for (uint32_t left = roll(self, 1000); left >= changes[index].share; index++) {
        left -= changes[index].share;
    }
    changes[index].make(self, (int)roll(self, CROWDS));
}
