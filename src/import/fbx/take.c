#include "import/fbx/take.h"

#include <stdio.h>

enum {
    STEPS_PER_CURVE = 2,
    STEPS_PER_POSE = 16
};

/* ---- Evaluation ---- */

static void evaluate_track(const horde_fbx_take *take, horde_fbx_track *track, double value[3]) {
    horde_fbx_spend(take->scene->file, 3 * STEPS_PER_CURVE);
    for (int i = 0; i < 3; i++) {
        value[i] =
            track->curves[i].count ? horde_fbx_evaluate(&track->curves[i], take->time, take->early) : track->values[i];
    }
}

static double layer_weight(const horde_fbx_take *take, const horde_fbx_layer *layer) {
    double percent[3] = {100};
    if (layer->mode != HORDE_FBX_REPLACE) {
        evaluate_track(take, (horde_fbx_track *)&layer->weight, percent);
    }
    return fmin(fmax(percent[0] / 100, 0), 1);
}

static void blend_track(const horde_fbx_take *take, horde_fbx_track *track, bool scale, double value[3]) {
    double own[3], weight = layer_weight(take, track->layer);
    bool adds = track->layer->mode == HORDE_FBX_ADD;
    evaluate_track(take, track, own);
    for (int i = 0; i < 3; i++) {
        if (track->layer->mode == HORDE_FBX_REPLACE) {
            value[i] = own[i];
        } else if (scale && track->layer->multiplies_scales) {
            double kept = adds ? value[i] : copysign(pow(fabs(value[i]), 1 - weight), weight < 0.5 ? value[i] : 1);
            value[i] = kept * copysign(pow(fabs(own[i]), weight), weight < 0.5 ? 1 : own[i]);
        } else {
            value[i] += (own[i] - (adds ? 0 : value[i])) * weight;
        }
    }
}

static void read_factor(void *context, uint32_t model, horde_fbx_factor factor, double value[3]) {
    const horde_fbx_take *take = context;
    memcpy(value, take->scene->models[model].factors[factor], 3 * sizeof *value);
    for (horde_fbx_track *track = take->factors[model][factor]; track; track = track->next) {
        blend_track(take, track, factor == HORDE_FBX_SCALING, value);
    }
}

/* Layers blend angle by angle until one blends whole rotations, after which there are no angles left to blend. */
static void read_rotation(const horde_fbx_take *take, uint32_t index, versor rotation) {
    const horde_fbx_model *model = &take->scene->models[index];
    horde_fbx_track *track = take->factors[index][HORDE_FBX_ROTATION];
    double degrees[3];
    memcpy(degrees, model->factors[HORDE_FBX_ROTATION], sizeof degrees);
    for (; track && (track->layer->mode == HORDE_FBX_REPLACE || !track->layer->composes_rotations);
         track = track->next) {
        blend_track(take, track, false, degrees);
    }
    horde_fbx_quaternion(degrees, model->rotation_order, rotation);
    for (; track; track = track->next) {
        versor own, below, whole;
        evaluate_track(take, track, degrees);
        horde_fbx_quaternion(degrees, model->rotation_order, own);
        glm_quat_copy(rotation, below);
        glm_quat_copy(own, whole);
        if (track->layer->mode == HORDE_FBX_ADD) {
            glm_quat_mul(below, own, whole);
        }
        horde_fbx_slerp(below, whole, layer_weight(take, track->layer), rotation);
    }
}

horde_fbx_pose horde_fbx_take_pose(horde_fbx_take *take, uint32_t model) {
    versor rotation;
    horde_fbx_spend(take->scene->file, STEPS_PER_POSE);
    read_rotation(take, model, rotation);
    return horde_fbx_pose_model(take->scene, model, rotation, read_factor, take);
}

void horde_fbx_take_weights(horde_fbx_take *take, uint32_t index, float *weights) {
    const horde_fbx_model *model = &take->scene->models[index];
    for (uint32_t i = 0; i < model->channel_count; i++) {
        const horde_fbx_blend_channel *channel = &model->channels[i];
        double percent[3] = {channel->percent};
        for (horde_fbx_track *track = horde_fbx_percent_tracks(take, channel); track; track = track->next) {
            blend_track(take, track, false, percent);
        }
        horde_fbx_spend(take->scene->file, channel->shape_count);
        horde_fbx_weigh_shapes(channel, percent[0], weights);
        weights += channel->shape_count;
    }
}

/* ---- Reading ---- */

/* A "curve node" groups the curves of one property. `track->values` must hold those of the property itself. */
static horde_status read_track(horde_fbx_take *take, const horde_fbx_object *curve_node, const char *single_name,
                               horde_fbx_track *track) {
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    horde_fbx_file *file = take->scene->file;
    for (int i = 0; i < (single_name ? 1 : 3); i++) {
        horde_fbx_numbers(file, curve_node, single_name ? single_name : axes[i], &track->values[i], 1);
        HORDE_FBX_EACH_LINK(file, link, curve_node, "AnimationCurve", NULL) {
            horde_fbx_curve *curve = &track->curves[i];
            if (!curve->count && (single_name || horde_fbx_is(link->property, axes[i]))) {
                HORDE_TRY(horde_fbx_read_curve(take->scene, link->from, curve));
                take->start = curve->count ? fmin(take->start, curve->start) : take->start;
                take->end = curve->count ? fmax(take->end, curve->end) : take->end;
            }
        }
    }
    return HORDE_OK;
}

/* Finds the list of tracks for the property that `link` leads to, and its value at rest. NULL if no pose needs it. */
static horde_fbx_track **find_tracks(const horde_fbx_take *take, const horde_fbx_link *link, double rest[3]) {
    const horde_fbx_object *target = link->to;
    if (target->index == HORDE_NONE) {
        return NULL;
    }
    if (horde_fbx_is_a(target, "Deformer", "BlendShapeChannel") && horde_fbx_is(link->property, "DeformPercent")) {
        rest[0] = horde_fbx_number(take->scene->file, target, "DeformPercent", 0);
        return &take->percents[target->index];
    }
    for (int factor = 0; factor < HORDE_FBX_FACTORS && horde_fbx_is_a(target, "Model", NULL); factor++) {
        if (horde_fbx_is(link->property, horde_fbx_factor_names[factor])) {
            memcpy(rest, take->scene->models[target->index].factors[factor], 3 * sizeof *rest);
            return &take->factors[target->index][factor];
        }
    }
    return NULL;
}

/* `kind` is "Translation", "Rotation" or "Scaling", which starts the names of the properties that limit it. */
static bool passes_limits(horde_fbx_file *file, const horde_fbx_object *model, horde_bytes kind,
                          const horde_fbx_track *track) {
    char name[32];
    snprintf(name, sizeof name, "%.*sActive", HORDE_FBX_PRINT(kind));
    bool active = horde_fbx_number(file, model, name, 0) != 0, passes = false;
    for (int side = 0; active && side < 2; side++) {
        for (int axis = 0; axis < 3; axis++) {
            int size = snprintf(name, sizeof name, "%.*s%s%c", HORDE_FBX_PRINT(kind), side ? "Max" : "Min", 'X' + axis);
            const horde_fbx_curve *curve = &track->curves[axis];
            if (curve->count < 2 || horde_fbx_number(file, model, name, 0) == 0) {
                continue;
            }
            double limits[3] = {0};
            name[size - 1] = 0;
            horde_fbx_numbers(file, model, name, limits, 3);
            for (uint32_t i = 0; i < curve->count; i++) {
                passes |= (curve->keys[i].value - limits[axis]) * (side ? 1 : -1) > 0.01;
            }
        }
    }
    return passes;
}

static void warn_of_omissions(horde_fbx_scene *scene, const horde_fbx_link *link, const horde_fbx_track *track) {
    static const char prefix[] = "Lcl ";
    const size_t size = strlen(prefix);
    horde_fbx_file *file = scene->file;
    if (link->property.size < size || memcmp(link->property.data, prefix, size) != 0) {
        return;
    }
    horde_bytes kind = {link->property.data + size, link->property.size - size};
    if (!scene->warned_of_limits && passes_limits(file, link->to, kind, track)) {
        HORDE_WARN(file->source, "the keys of node \"%.*s\" pass its limits, which are not applied" HORDE_FBX_WAY_OUT,
                   HORDE_FBX_PRINT(link->to->name));
        scene->warned_of_limits = true;
    }
    if (!scene->warned_of_quaternions && horde_fbx_is(kind, "Rotation") &&
        horde_fbx_number(file, link->to, "QuaternionInterpolate", 0) != 0) {
        HORDE_WARN(file->source,
                   "node \"%.*s\" asks for quaternion interpolation, but follows its Euler curves" HORDE_FBX_WAY_OUT,
                   HORDE_FBX_PRINT(link->to->name));
        scene->warned_of_quaternions = true;
    }
}

static horde_status add_track(horde_fbx_take *take, const horde_fbx_layer *layer, const horde_fbx_link *link) {
    horde_fbx_file *file = take->scene->file;
    horde_fbx_track track = {.layer = layer}, **list = find_tracks(take, link, track.values);
    if (!list) {
        return HORDE_OK;
    }
    HORDE_TRY(read_track(take, link->from, horde_fbx_is_a(link->to, "Model", NULL) ? NULL : "d|DeformPercent", &track));
    warn_of_omissions(take->scene, link, &track);
    while (*list && horde_fbx_spend(file, 1)) {
        list = &(*list)->next;
    }
    HORDE_FBX_TEMPORARY(file, *list, 1);
    **list = track;
    take->has_tracks = true;
    return HORDE_OK;
}

static horde_status read_layer(horde_fbx_take *take, const horde_fbx_object *object, bool base) {
    horde_fbx_file *file = take->scene->file;
    horde_fbx_layer *layer;
    HORDE_FBX_TEMPORARY(file, layer, 1);
    double mode = horde_fbx_number(file, object, "BlendMode", 0);
    layer->mode = base || mode == 1 ? HORDE_FBX_REPLACE : mode == 2 ? HORDE_FBX_MIX : HORDE_FBX_ADD;
    layer->composes_rotations = horde_fbx_number(file, object, "RotationAccumulationMode", 0) == 0;
    layer->multiplies_scales = horde_fbx_number(file, object, "ScaleAccumulationMode", 0) == 0;
    layer->weight.values[0] = horde_fbx_number(file, object, "Weight", 100);
    HORDE_FBX_EACH_LINK(file, link, object, "AnimationCurveNode", NULL) {
        if (horde_fbx_is(link->property, "Weight")) {
            HORDE_TRY(read_track(take, link->from, "d|Weight", &layer->weight));
            continue;
        }
        for (const horde_fbx_link *use = link->from->uses; use && horde_fbx_spend(file, 16); use = use->next_use) {
            HORDE_TRY(add_track(take, layer, use));
        }
    }
    return HORDE_OK;
}

/* Returns false if the stack states no range. */
static bool read_range(horde_fbx_take *take, const horde_fbx_object *stack, const char *start, const char *stop) {
    double from = horde_fbx_number(take->scene->file, stack, start, 0) / take->scene->ticks_per_second;
    double to = horde_fbx_number(take->scene->file, stack, stop, 0) / take->scene->ticks_per_second;
    bool stated = to > from || (to == from && to != 0);
    take->start = stated ? from : take->start;
    take->end = stated ? to : take->end;
    return stated;
}

horde_status horde_fbx_read_take(horde_fbx_scene *scene, const horde_fbx_object *stack, horde_fbx_take *take) {
    horde_fbx_file *file = scene->file;
    *take = (horde_fbx_take){.scene = scene, .start = INFINITY, .end = -INFINITY};
    HORDE_FBX_TEMPORARY(file, take->factors, scene->model_count);
    HORDE_FBX_TEMPORARY(file, take->percents, scene->blend_channel_count);
    bool any_solo = false, base = true;
    HORDE_FBX_EACH_LINK(file, link, stack, "AnimationLayer", NULL) {
        any_solo |= horde_fbx_number(file, link->from, "Solo", 0) != 0;
    }
    HORDE_FBX_EACH_LINK(file, link, stack, "AnimationLayer", NULL) {
        bool heard = base || !any_solo || horde_fbx_number(file, link->from, "Solo", 0) != 0;
        if (heard && horde_fbx_number(file, link->from, "Mute", 0) == 0) {
            HORDE_TRY(read_layer(take, link->from, base));
        }
        base = false;
    }
    /* A take that states no range runs from its first key to its last. */
    if (!read_range(take, stack, "LocalStart", "LocalStop") &&
        !read_range(take, stack, "ReferenceStart", "ReferenceStop") && take->end < take->start) {
        take->start = take->end = 0;
    }
    return HORDE_OK;
}
