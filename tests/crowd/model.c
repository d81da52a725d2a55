#include "crowd/model.h"

/* This part of a clip from a marker or an end counts as on it. */
#define NEAR 0x1p-20

model_world model_create(const horde_asset *asset) {
    model_world world = {.asset = asset, .speed = 1, .sign = 1};
    for (int clip = 0; clip < PUPPET_CLIP_COUNT; clip++) {
        world.clip_speeds[clip] = world.clip_signs[clip] = 1;
    }
    for (const horde_marker *marker; (marker = horde_asset_get_marker(asset, (uint32_t)world.marker_count));) {
        world.markers[world.marker_count++] = (model_marker){marker->clip, marker->time, marker->name};
    }
    return world;
}

double model_duration(const model_world *world, uint32_t clip) {
    return horde_asset_get_clip(world->asset, clip)->duration;
}

static int heading(const model_world *world, const model_layer *layer) {
    return ((layer->speed > 0) - (layer->speed < 0)) * world->sign * world->clip_signs[layer->clip];
}

/* Clip seconds for each second of the crowd's age. */
static double rate(const model_world *world, const model_layer *layer) {
    return layer->speed * world->sign * world->clip_speeds[layer->clip];
}

static void move(const model_world *world, model_layer *layer, double seconds) {
    double duration = model_duration(world, layer->clip), time = layer->time + seconds;
    layer->time =
        layer->once || duration == 0 ? fmin(fmax(time, 0), duration) : time - floor(time / duration) * duration;
}

static void record(model_instance *self, const char *name) {
    require(self->event_count < MODEL_MAX_EVENTS);
    self->events[self->event_count++] = name;
}

static double fade_weight(const model_instance *self) {
    return self->fade_age < self->fade_length ? self->fade_age / self->fade_length : 1;
}

static void start_fade(model_instance *self, double length) {
    double weight = fade_weight(self);
    model_layer all[3] = {self->now, self->outgoing[0], self->outgoing[1]};
    all[0].weight = weight;
    all[0].speed = self->ended ? 0 : all[0].speed;
    all[1].weight *= 1 - weight;
    all[2].weight *= 1 - weight;
    int lightest = all[0].weight < all[1].weight ? 0 : 1;
    lightest = all[lightest].weight < all[2].weight ? lightest : 2;
    for (int from = 0, to = 0; from < 3; from++) {
        if (from != lightest) {
            self->outgoing[to] = all[from];
            self->outgoing[to++].weight /= 1 - all[lightest].weight;
        }
    }
    self->fade_length = length;
    self->fade_age = 0;
}

static void start_clip(const model_world *world, model_instance *self, const horde_play_desc *play, double phase) {
    model_layer *now = &self->now;
    now->clip = play->clip;
    now->once = play->mode == HORDE_MODE_DEFAULT ? !horde_asset_get_clip(world->asset, play->clip)->loop
                                                 : play->mode != HORDE_MODE_LOOP;
    now->speed = play->speed != 0 ? play->speed : now->speed;
    now->time = 0;
    phase = now->once && phase == 0 && !play->in_step && heading(world, now) < 0 ? 1 : phase;
    move(world, now, phase * model_duration(world, now->clip));
    self->ended = false;
    self->chained = play->mode == HORDE_MODE_THEN;
    self->next_clip = play->next_clip;
    self->next_fade = play->next_fade;
    for (int i = 0; i < world->marker_count; i++) {
        if (world->markers[i].clip == now->clip &&
            fabs(world->markers[i].time - now->time) <= NEAR * model_duration(world, now->clip)) {
            record(self, world->markers[i].name);
        }
    }
}

void model_play(const model_world *world, model_instance *self, const horde_play_desc *play) {
    double phase = play->phase + (play->in_step ? self->now.time / model_duration(world, self->now.clip) : 0);
    if (play->fade > 0) {
        start_fade(self, play->fade);
    } else {
        self->fade_length = 0;
    }
    start_clip(world, self, play, phase);
    model_advance(world, self, 0);
}

static double time_to_end(const model_world *world, const model_layer *layer) {
    return heading(world, layer) > 0 ? model_duration(world, layer->clip) - layer->time : layer->time;
}

void model_set_speed(const model_world *world, model_instance *self, double speed) {
    move(world, &self->outgoing[0], 0);
    move(world, &self->outgoing[1], 0);
    self->now.speed = self->outgoing[0].speed = self->outgoing[1].speed = speed;
    self->ended = self->ended && (speed == 0 || time_to_end(world, &self->now) == 0);
    model_advance(world, self, 0);
}

void model_shift(const model_world *world, model_instance *self, uint32_t clip, double seconds) {
    model_layer *layers[] = {&self->now, &self->outgoing[0], &self->outgoing[1]};
    for (int i = 0; i < 3; i++) {
        if (layers[i]->clip == clip && !layers[i]->once) {
            move(world, layers[i], seconds * layers[i]->speed);
        }
    }
}

/* Walks from marker to marker over `length` seconds of the clip. */
static void record_markers(const model_world *world, model_instance *self, double length) {
    const model_layer *now = &self->now;
    double duration = model_duration(world, now->clip);
    for (double walked = 0; duration > 0;) {
        const model_marker *next = NULL;
        double nearest = INFINITY;
        for (const model_marker *marker = world->markers; marker < world->markers + world->marker_count; marker++) {
            double ahead = (marker->time - now->time) * heading(world, now) - NEAR * duration;
            ahead += now->once ? 0 : (floor((walked + 1e-12 - ahead) / duration) + 1) * duration;
            if (marker->clip == now->clip && ahead > walked && ahead < nearest) {
                nearest = ahead;
                next = marker;
            }
        }
        if (!next || nearest > length) {
            return;
        }
        record(self, next->name);
        walked = nearest;
    }
}

static void age_fade(const model_world *world, model_instance *self, double age) {
    self->fade_age += age;
    for (int i = 0; i < 2; i++) {
        /* An outgoing one-shot runs on past its ends unseen, so that reversing retraces the fade. */
        model_layer *layer = &self->outgoing[i];
        layer->time += rate(world, layer) * age;
        if (!layer->once) {
            move(world, layer, 0);
        }
    }
}

void model_advance(const model_world *world, model_instance *self, double seconds) {
    self->x += self->velocity * seconds * world->speed;
    double age = fabs(seconds * world->speed);
    model_layer *now = &self->now;
    while (!self->ended) {
        double pace = fabs(rate(world, now)), left = time_to_end(world, now);
        bool ends = now->once && now->speed != 0 && left - NEAR * model_duration(world, now->clip) <= pace * age;
        record_markers(world, self, ends ? left : pace * age);
        if (!ends) {
            move(world, now, rate(world, now) * age);
            break;
        }
        double spent = left > 0 ? fmin(left / pace, age) : 0;
        now->time = heading(world, now) > 0 ? model_duration(world, now->clip) : 0;
        age_fade(world, self, spent);
        age -= spent;
        record(self, NULL);
        self->ended = true;
        if (self->chained) {
            if (self->next_fade > 0) {
                start_fade(self, self->next_fade);
            } else {
                self->fade_length = 0;
            }
            start_clip(world, self, &(horde_play_desc){.clip = self->next_clip}, 0);
        }
    }
    age_fade(world, self, age);
}

puppet_pose model_pose(const model_instance *self) {
    double weight = fade_weight(self);
    const model_layer *layers[] = {&self->now, &self->outgoing[0], &self->outgoing[1]};
    puppet_pose sum = {self->x, 0, 0};
    for (int i = 0; i < 3; i++) {
        puppet_pose pose = puppet_pose_at(layers[i]->clip, layers[i]->time);
        double part = i == 0 ? weight : (1 - weight) * layers[i]->weight;
        sum.slide += part * pose.slide;
        sum.squash += part * pose.squash;
        sum.lean += part * pose.lean;
    }
    return sum;
}
