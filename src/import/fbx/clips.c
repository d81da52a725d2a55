/* Takes as the rig's clips. FBX keys each Euler angle on a curve of its own, which a channel cannot express. So a node
 * is sampled at its keys, and between them wherever straight lines would stray from the curves. */
#include "import/fbx/take.h"
#include "import/parts.h"

#include <stdlib.h>

/* How far a channel may stray: in radians, or as a fraction of a scale, a weight or the model's size. */
#define ROTATION_TOLERANCE 6e-4F
#define TOLERANCE 2e-4F
/* Between the keys of a baked take, a curve's shape is the exporter's guess, and following it closely slows the bake.
 */
#define BAKED_SLACK 4.0F
/* Added samples lie on this grid, so that all nodes share their times; the baker visits each distinct one. */
#define GRID_SECONDS (1.0 / 480)
#define FRAME_SECONDS (1.0 / 30)
/* An angle that changes this much from one frame to the next was wrapped or flipped by the exporter. */
#define FLIP_DEGREES 150
#define LONGEST_FRAME_SECONDS (1.0 / 19)

enum {
    POSE_FLOATS = sizeof(horde_fbx_pose) / sizeof(float),
    MAX_HALVINGS = 64
};

#define POSE_OFFSET(member) (offsetof(horde_fbx_pose, member) / sizeof(float))

/* Samples one model's pose, or else its morph weights. Its arrays serve one model after another. */
typedef struct sampler {
    horde_fbx_take *take;
    horde_rig_clip *clip;
    uint32_t model, width;
    bool morphs, keyed, jumps;
    float distance_tolerance, slack;
    double *key_times; /* in the take's seconds */
    size_t key_count, key_capacity;
    float *rows; /* each a time in the clip, and `width` values */
    size_t row_count, row_floats;
    float *probe, *goals; /* room for one sample, and for MAX_HALVINGS */
} sampler;

/* ---- The times of the keys ---- */

static horde_status add_key_time(sampler *self, double time) {
    if (self->key_count == self->key_capacity) {
        const double *old = self->key_times;
        self->key_capacity = self->key_capacity * 2 + 64;
        HORDE_FBX_TEMPORARY(self->take->scene->file, self->key_times, self->key_capacity);
        if (old) {
            memcpy(self->key_times, old, self->key_count * sizeof *old);
        }
    }
    self->key_times[self->key_count++] = time;
    return HORDE_OK;
}

static bool has_the_listed_times(const sampler *self, const horde_fbx_curve *curve) {
    size_t listed = self->key_count;
    for (uint32_t i = curve->count; i--;) {
        double time = curve->keys[i].time;
        if (time > self->take->start && time < self->take->end && (!listed || self->key_times[--listed] != time)) {
            return false;
        }
    }
    return true;
}

static horde_status add_curve_times(sampler *self, const horde_fbx_curve *curve) {
    const horde_fbx_take *take = self->take;
    self->jumps |= curve->jumps;
    HORDE_TRY(horde_source_charge(take->scene->file->source, curve->count, 8));
    /* The curves of a baked take all have the same times, which then need no sorting. */
    bool adds = curve->count > 1 && !has_the_listed_times(self, curve);
    for (uint32_t i = 0; adds && i < curve->count; i++) {
        if (curve->keys[i].time > take->start && curve->keys[i].time < take->end) {
            HORDE_TRY(add_key_time(self, curve->keys[i].time));
        }
    }
    /* Past its keys, a curve that repeats has detail that halving alone could miss. */
    bool repeats = (curve->before.mode && curve->start > take->start) || (curve->after.mode && curve->end < take->end);
    for (uint32_t frame = 1; repeats && frame * FRAME_SECONDS < take->end - take->start; frame++) {
        HORDE_TRY(add_key_time(self, take->start + frame * FRAME_SECONDS));
    }
    return HORDE_OK;
}

static horde_status add_track_times(sampler *self, const horde_fbx_track *track, bool own) {
    for (; track; track = track->next) {
        for (int i = 0; i < 3; i++) {
            self->keyed |= own && track->curves[i].count;
            HORDE_TRY(add_curve_times(self, &track->curves[i]));
        }
        HORDE_TRY(add_curve_times(self, track->layer->weight.curves));
        HORDE_TRY(horde_source_charge(self->take->scene->file->source, 1, 8));
    }
    return HORDE_OK;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static horde_status list_key_times(sampler *self) {
    const horde_fbx_take *take = self->take;
    const horde_fbx_model *models = take->scene->models, *model = &models[self->model];
    self->key_count = 0;
    self->keyed = self->jumps = false;
    for (uint32_t i = 0; self->morphs && i < model->channel_count; i++) {
        HORDE_TRY(add_track_times(self, horde_fbx_percent_tracks(take, &model->channels[i]), true));
    }
    for (int factor = 0; !self->morphs && factor < HORDE_FBX_FACTORS; factor++) {
        HORDE_TRY(add_track_times(self, take->factors[self->model][factor], true));
    }
    for (; !self->morphs && model->inheritance != HORDE_FBX_SCALE_PLAINLY; model = &models[model->parent]) {
        HORDE_TRY(add_track_times(self, take->factors[model->parent][HORDE_FBX_SCALING], false));
    }
    HORDE_TRY(add_key_time(self, take->end));
    qsort(self->key_times, self->key_count, sizeof *self->key_times, compare_times);
    return HORDE_OK;
}

/* ---- Samples ---- */

static void sample(const sampler *self, double time, bool early, float *values) {
    self->take->time = time;
    self->take->early = early;
    if (self->morphs) {
        horde_fbx_take_weights(self->take, self->model, values);
    } else {
        horde_fbx_pose pose = horde_fbx_take_pose(self->take, self->model);
        memcpy(values, &pose, sizeof pose);
    }
}

static float *row_at(const sampler *self, size_t index) {
    return self->rows + index * (self->width + 1);
}

static horde_status add_row(sampler *self, double time, const float *values) {
    horde_fbx_file *file = self->take->scene->file;
    size_t used = self->row_count * (self->width + 1);
    if (used + self->width + 1 > self->row_floats) {
        const float *old = self->rows;
        self->row_floats = (used + self->width + 1) * 2;
        HORDE_FBX_TEMPORARY(file, self->rows, self->row_floats);
        if (old) {
            memcpy(self->rows, old, used * sizeof *old);
        }
    }
    float *row = row_at(self, self->row_count++);
    row[0] = (float)(time - self->take->start);
    memcpy(row + 1, values, self->width * sizeof *values);
    if (!horde_all_finite(values, self->width)) {
        return HORDE_DAMAGED(file->source, "clip \"%s\" holds " HORDE_BAD_NUMBER, self->clip->name);
    }
    return file->exhausted ? HORDE_ERROR_LIMIT : HORDE_OK;
}

/* Whether the sample in `probe` is too far from what a channel gives `fraction` of the way between two samples. */
static bool strays(const sampler *self, const float *from, const float *to, double fraction) {
    const size_t rotation = POSE_OFFSET(rotation);
    for (size_t i = 0; i < self->width; i++) {
        if (!self->morphs && i == rotation) {
            versor between, truth;
            memcpy(truth, self->probe + i, sizeof truth);
            horde_fbx_slerp(from + i, to + i, fraction, between);
            glm_vec4_scale(truth, glm_vec4_dot(truth, between) < 0 ? -1 : 1, truth);
            if (glm_vec4_distance(truth, between) > ROTATION_TOLERANCE / 2 * self->slack) {
                return true;
            }
            i += 3;
            continue;
        }
        float size = fabsf(self->probe[i]);
        float tolerance = !self->morphs && i < rotation ? self->distance_tolerance + size * 1e-6F
                                                        : TOLERANCE * fmaxf(size, self->morphs ? 1 : 0.01F);
        if (fabs(from[i] + (to[i] - from[i]) * fraction - self->probe[i]) > tolerance * self->slack) {
            return true;
        }
    }
    return false;
}

/* Probes at uneven fractions, so that neither an S-curve nor whole turns can hide between the probes. */
static bool needs_halving(const sampler *self, double start, double end, const float *from, const float *to) {
    static const double fractions[] = {0.23, 0.77, 0.5};
    size_t count = end - start < 1.5 * GRID_SECONDS ? 0 : end - start < LONGEST_FRAME_SECONDS ? 2 : 3;
    for (size_t i = 0; i < count; i++) {
        sample(self, start + (end - start) * fractions[i], false, self->probe);
        if (strays(self, from, to, fractions[i])) {
            return true;
        }
    }
    return false;
}

/* A time near the middle, on the coarsest grid that has one. */
static double halfway(const sampler *self, double start, double end) {
    double step = ldexp(GRID_SECONDS, (int)fmax(floor(log2((end - start) / GRID_SECONDS * 0.51)), 0));
    return self->take->start + round(((start + end) / 2 - self->take->start) / step) * step;
}

/* Between the frames of a baked take, Euler angles can go the long way round, which was never meant to be seen. */
static bool flips(const sampler *self, double start, double end) {
    horde_fbx_track *track = self->morphs ? NULL : self->take->factors[self->model][HORDE_FBX_ROTATION];
    for (int i = 0; track && end - start < LONGEST_FRAME_SECONDS && i < 3; i++) {
        horde_fbx_curve *curve = &track->curves[i];
        double from = curve->count > 1 ? horde_fbx_evaluate(curve, start, false) : 0;
        if (curve->count > 1 && fabs(horde_fbx_evaluate(curve, end, true) - from) > FLIP_DEGREES) {
            return true;
        }
    }
    return false;
}

/* Adds rows from the last, which is at `start`, up to the next key. */
static horde_status sample_span(sampler *self, double start, double end) {
    double goal_times[MAX_HALVINGS] = {end};
    bool direct = flips(self, start, end);
    self->slack = end - start < LONGEST_FRAME_SECONDS ? BAKED_SLACK : 1;
    sample(self, end, true, self->goals);
    for (int top = 0; top >= 0;) {
        float *goal = self->goals + (size_t)top * self->width;
        if (!direct && top + 1 < MAX_HALVINGS && !self->take->scene->file->exhausted &&
            needs_halving(self, start, goal_times[top], row_at(self, self->row_count - 1) + 1, goal)) {
            goal_times[top + 1] = halfway(self, start, goal_times[top]);
            sample(self, goal_times[++top], false, goal + self->width);
        } else {
            start = goal_times[top--];
            HORDE_TRY(add_row(self, start, goal));
        }
    }
    /* A jump is two rows at one time. */
    if (self->jumps) {
        sample(self, end, false, self->probe);
        HORDE_TRY(strays(self, self->goals, self->goals, 0) ? add_row(self, end, self->probe) : HORDE_OK);
    }
    return HORDE_OK;
}

static horde_status sample_model(sampler *self) {
    HORDE_TRY(list_key_times(self));
    double time = self->take->start;
    self->row_count = 0;
    sample(self, time, false, self->probe);
    HORDE_TRY(add_row(self, time, self->probe));
    for (size_t i = 0; i < self->key_count; i++) {
        HORDE_TRY(self->key_times[i] > time ? sample_span(self, time, self->key_times[i]) : HORDE_OK);
        time = self->key_times[i];
    }
    return HORDE_OK;
}

/* ---- Channels ---- */

/* Makes a channel of some columns of the rows. Unless it is `wanted`, one that stays at `rest` is left out. `times`
 * caches the array that a model's channels share. */
static horde_status add_channel(const sampler *self, horde_rig_channel channel, size_t offset, const float *rest,
                                bool wanted, float **times) {
    horde_source *source = self->take->scene->file->source;
    const float *first = row_at(self, 0) + 1 + offset;
    bool moves = false;
    for (size_t row = 0; row < self->row_count; row++) {
        const float *values = row_at(self, row) + 1 + offset;
        for (size_t i = 0; i < channel.width; i++) {
            moves |= values[i] != first[i];
            wanted |= fabsf(values[i] - rest[i]) > 1e-5F * fmaxf(fabsf(values[i]), 1);
        }
    }
    if (!wanted) {
        return HORDE_OK;
    }
    if (!*times) {
        HORDE_KEEP(source, *times, self->row_count);
        for (size_t row = 0; row < self->row_count; row++) {
            (*times)[row] = *row_at(self, row);
        }
    }
    channel.interpolation = HORDE_RIG_LINEAR;
    channel.times = *times;
    channel.key_count = moves ? (uint32_t)self->row_count : 1;
    HORDE_KEEP(source, channel.values, (uint64_t)channel.key_count * channel.width);
    for (size_t row = 0; row < channel.key_count; row++) {
        memcpy(channel.values + row * channel.width, row_at(self, row) + 1 + offset, channel.width * sizeof(float));
    }
    return horde_add_channel(source, self->clip, &channel);
}

static horde_status add_pose_channels(sampler *self, double size) {
    const horde_fbx_scene *scene = self->take->scene;
    const horde_fbx_model *model = &scene->models[self->model];
    const horde_rig_node *nodes = scene->file->source->rig.nodes, *node = &nodes[model->node];
    self->morphs = false;
    self->width = POSE_FLOATS;
    self->distance_tolerance = (float)(TOLERANCE * size / fmax(scene->models[model->parent].world_scale, 1e-6));
    HORDE_TRY(sample_model(self));
    float *times = NULL;
    horde_rig_channel channel = {.node = model->node, .path = HORDE_RIG_TRANSLATION, .width = 3};
    HORDE_TRY(add_channel(self, channel, POSE_OFFSET(translation), node->translation, self->keyed, &times));
    channel = (horde_rig_channel){.node = model->node, .path = HORDE_RIG_ROTATION, .width = 4};
    HORDE_TRY(add_channel(self, channel, POSE_OFFSET(rotation), node->rotation, self->keyed, &times));
    channel = (horde_rig_channel){.node = model->node, .path = HORDE_RIG_SCALE, .width = 3};
    HORDE_TRY(add_channel(self, channel, POSE_OFFSET(scale), node->scale, self->keyed, &times));
    channel.node = model->unscaling_node;
    return channel.node == HORDE_NONE
               ? HORDE_OK
               : add_channel(self, channel, POSE_OFFSET(unscale), nodes[channel.node].scale, false, &times);
}

static horde_status add_weights_channel(sampler *self) {
    const horde_rig *rig = &self->take->scene->file->source->rig;
    uint32_t node = self->take->scene->models[self->model].node;
    self->morphs = true;
    self->width = rig->nodes[node].weight_count;
    if (!self->width) {
        return HORDE_OK;
    }
    HORDE_TRY(sample_model(self));
    float *times = NULL;
    horde_rig_channel channel = {.node = node, .path = HORDE_RIG_WEIGHTS, .width = self->width};
    return add_channel(self, channel, 0, rig->weights + rig->nodes[node].first_weight, self->keyed, &times);
}

/* Without a mesh, the longest bone stands for the model's size. */
static double model_size(const horde_fbx_scene *scene) {
    double size = scene->size;
    for (uint32_t i = 1; scene->size == 0 && i < scene->model_count; i++) {
        const double *move = scene->models[i].factors[HORDE_FBX_TRANSLATION];
        size = fmax(size, hypot(hypot(move[0], move[1]), move[2]) * scene->models[scene->models[i].parent].world_scale);
    }
    return size;
}

static horde_status read_clip(horde_fbx_scene *scene, const horde_fbx_object *stack) {
    horde_fbx_file *file = scene->file;
    horde_source *source = file->source;
    horde_fbx_take take;
    HORDE_TRY(horde_fbx_read_take(scene, stack, &take));
    if (!take.has_tracks) { /* exporters write a "Take 001" whether or not anything is animated */
        return HORDE_OK;
    }
    horde_rig_clip *clip = &source->rig.clips[source->rig.clip_count++];
    HORDE_TRY(horde_fbx_copy_text(file, stack->name, &clip->name));
    if (!horde_all_finite((float[]){(float)take.start * 1e3F, (float)take.end * 1e3F}, 2)) {
        return HORDE_DAMAGED(source, "the range of clip \"%s\" is not valid", clip->name);
    }
    HORDE_TRY(horde_extend_clip(source, clip, (float[]){0, (float)(take.end - take.start)}, 2, true));
    size_t widest = POSE_FLOATS, channels = 0;
    for (uint32_t i = 1; i < scene->model_count; i++) {
        uint32_t weights = source->rig.nodes[scene->models[i].node].weight_count;
        widest = weights > widest ? weights : widest;
        channels += 3U + (weights > 0) + (scene->models[i].unscaling_node != HORDE_NONE);
    }
    sampler self = {.take = &take, .clip = clip};
    HORDE_FBX_TEMPORARY(file, self.probe, widest);
    HORDE_FBX_TEMPORARY(file, self.goals, widest * MAX_HALVINGS);
    HORDE_KEEP(source, clip->channels, channels);
    double size = model_size(scene);
    for (self.model = 1; self.model < scene->model_count; self.model++) {
        HORDE_TRY(add_pose_channels(&self, size));
        HORDE_TRY(add_weights_channel(&self));
    }
    return HORDE_OK;
}

horde_status horde_fbx_read_clips(horde_fbx_scene *scene) {
    horde_source *source = scene->file->source;
    const horde_fbx_object *end = scene->objects.items + scene->objects.count;
    uint32_t count = 0;
    for (const horde_fbx_object *object = scene->objects.items; object < end; object++) {
        count += horde_fbx_is_a(object, "AnimationStack", NULL);
    }
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_CLIPS, "clips"));
    HORDE_KEEP(source, source->rig.clips, count);
    for (const horde_fbx_object *object = scene->objects.items; object < end; object++) {
        if (horde_fbx_is_a(object, "AnimationStack", NULL)) {
            horde_fbx_free_temporaries(scene->file);
            HORDE_TRY(read_clip(scene, object));
        }
    }
    return HORDE_OK;
}
