#include "import/fbx/curves.h"

#include "import/parts.h"

/* A key's flags, as in the FBX SDK's FbxAnimCurveDef. */
enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100, /* on a constant key: the span has the next key's value */
    TANGENT_TCB = 0x200,
    TANGENT_USER = 0x400, /* with neither, the tangent is automatic */
    CLAMP = 0x1000,
    TIME_INDEPENDENT = 0x2000,
    CLAMP_PROGRESSIVE = 0x4000,
    WEIGHTED = 0x1000000, /* the next bit is for the tangent that arrives at the next key */
    VELOCITY = 0x30000000
};

enum {
    ATTRIBUTE_FLOATS = 4,
    TEXT_BITS_VERSION = 7200 /* from here on, text holds the bits of an attribute's float as an integer */
};

#define USUAL_WEIGHT (1.0F / 3)

/* ---- Tangents that the file leaves to be worked out ---- */

/* The chords on the two sides of a key. An end key has its one chord on both. */
typedef struct chords {
    double slopes[2], spans[2];
    bool at_end;
} chords;

static chords chords_at(const horde_fbx_curve *curve, uint32_t index) {
    chords result = {.at_end = index == 0 || index + 1 == curve->count};
    for (int side = 0; side < 2; side++) {
        bool leaving = index == 0 || (side && index + 1 < curve->count);
        const horde_fbx_key *from = &curve->keys[leaving ? index : index - 1];
        result.spans[side] = from[1].time - from->time;
        result.slopes[side] = result.spans[side] > 0 ? ((double)from[1].value - from->value) / result.spans[side] : 0;
    }
    return result;
}

/* `bias`, in percent, leans the tangent toward the chord after the key, or if negative toward the one before. */
static double automatic_slope(const horde_fbx_curve *curve, uint32_t index, double bias) {
    const horde_fbx_key *key = &curve->keys[index];
    chords near = chords_at(curve, index);
    double total = near.spans[0] + near.spans[1], before = near.slopes[0], after = near.slopes[1];
    bool level = (key->flags & CLAMP) && (before == 0 || after == 0);
    bool extreme = (key->flags & CLAMP_PROGRESSIVE) && (near.at_end || before * after <= 0);
    if (level || extreme || !(total > 0)) {
        return 0;
    }
    /* The chord between the neighbours if time is ignored, and otherwise the mean of the two slopes. */
    double slope = (before * near.spans[0] + after * near.spans[1]) / total;
    if (!(key->flags & TIME_INDEPENDENT)) {
        slope = (before + after) / 2;
        slope += ((bias > 0 ? after : before) - slope) * fabs(bias) / 100;
    }
    if (key->flags & CLAMP_PROGRESSIVE) { /* no tangent's handle may pass the neighbouring key's value */
        double most = fmin(fabs(before) / fmax(key[-1].weights[1], 1e-6), fabs(after) / fmax(key->weights[0], 1e-6));
        slope = copysign(fmin(fabs(slope), most), slope);
    }
    return slope;
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984. */
static double tcb_slope(const horde_fbx_curve *curve, uint32_t index, const float *tcb, bool leaving) {
    chords near = chords_at(curve, index);
    double continuity = leaving ? tcb[1] : -tcb[1];
    return (1 - tcb[0]) / 2 *
           ((1 + continuity) * (1 + tcb[2]) * near.slopes[0] + (1 - continuity) * (1 - tcb[2]) * near.slopes[1]);
}

static void solve_tangents(horde_fbx_curve *curve, float (*attributes)[ATTRIBUTE_FLOATS]) {
    for (uint32_t i = 0; i < curve->count; i++) {
        horde_fbx_key *key = &curve->keys[i];
        bool tcb = key->flags & TANGENT_TCB;
        if (!(key->flags & CUBIC) || (!tcb && (key->flags & TANGENT_USER))) {
            continue;
        }
        key->slopes[0] =
            (float)(tcb ? tcb_slope(curve, i, attributes[i], true) : automatic_slope(curve, i, key->slopes[0]));
        if (i) {
            key[-1].slopes[1] = (float)(tcb ? tcb_slope(curve, i, attributes[i], false)
                                            : automatic_slope(curve, i, -key[-1].slopes[1]));
        }
    }
}

/* ---- Reading ---- */

static float attribute_float(const horde_fbx_file *file, double number) {
    float value = (float)number;
    if (!file->binary && file->version >= TEXT_BITS_VERSION && fabs(number) <= UINT32_MAX && number == floor(number)) {
        uint32_t bits = (uint32_t)(int64_t)number;
        memcpy(&value, &bits, sizeof value);
    }
    return value;
}

/* The floats are two slopes, two weights packed into one, and velocities; or tension, continuity and bias. */
static void set_attributes(horde_fbx_key *key, uint32_t flags, const float *floats) {
    bool tcb = (flags & CUBIC) && (flags & TANGENT_TCB);
    uint16_t weights[2];
    memcpy(weights, &floats[2], sizeof weights);
    key->flags = flags;
    for (int side = 0; side < 2; side++) {
        key->slopes[side] = tcb ? 0 : floats[side];
        key->weights[side] =
            !tcb && (flags & (uint32_t)WEIGHTED << side) ? fminf((float)weights[side] / 9999, 1) : USUAL_WEIGHT;
    }
}

/* Each set of attributes serves a run of keys. Keys that have none are linear. */
static horde_status read_attributes(horde_fbx_scene *scene, const horde_fbx_record *record, horde_fbx_curve *curve) {
    horde_fbx_file *file = scene->file;
    horde_fbx_array flags, data, runs;
    float(*attributes)[ATTRIBUTE_FLOATS];
    HORDE_TRY(horde_fbx_child_array(file, record, "KeyAttrFlags", &flags));
    HORDE_TRY(horde_fbx_child_array(file, record, "KeyAttrDataFloat", &data));
    HORDE_TRY(horde_fbx_child_array(file, record, "KeyAttrRefCount", &runs));
    HORDE_FBX_TEMPORARY(file, attributes, curve->count);
    uint32_t all_flags = 0;
    for (uint32_t run = 0, key = 0; run < flags.count; run++) {
        uint32_t bits = fabs(flags.items[run]) <= UINT32_MAX ? (uint32_t)(int64_t)flags.items[run] : 0;
        float floats[ATTRIBUTE_FLOATS] = {0};
        for (size_t i = 0, at = (size_t)run * ATTRIBUTE_FLOATS; i < ATTRIBUTE_FLOATS && at + i < data.count; i++) {
            floats[i] = attribute_float(file, data.items[at + i]);
        }
        double length = run < runs.count ? runs.items[run] : curve->count;
        for (uint32_t i = 0; i < length && key < curve->count; i++, key++) {
            set_attributes(&curve->keys[key], bits, floats);
            memcpy(attributes[key], floats, sizeof floats);
        }
        all_flags |= bits;
    }
    curve->jumps |= (all_flags & CONSTANT) != 0;
    if ((all_flags & VELOCITY) && !scene->warned_of_velocity) {
        HORDE_WARN(file->source, "the velocities of its keys' tangents are left out" HORDE_FBX_WAY_OUT);
        scene->warned_of_velocity = true;
    }
    if (curve->count > 1) {
        solve_tangents(curve, attributes);
    }
    return HORDE_OK;
}

static bool is_level(const horde_fbx_curve *curve) {
    for (const horde_fbx_key *key = curve->keys; key + 1 < curve->keys + curve->count; key++) {
        if (key[1].value != key->value || ((key->flags & CUBIC) && (key->slopes[0] != 0 || key->slopes[1] != 0))) {
            return false;
        }
    }
    return true;
}

static horde_fbx_extrapolation read_extrapolation(horde_fbx_file *file, const horde_fbx_record *curve,
                                                  const char *name) {
    const horde_fbx_record *record = horde_fbx_child(file, curve, name);
    horde_fbx_value type = horde_fbx_child_value(file, record, "Type");
    double repetitions = horde_fbx_child_value(file, record, "Repetition").number;
    uint8_t mode = type.bytes.size ? type.bytes.data[0] : (uint8_t)type.integer;
    bool known = mode == 'R' || mode == 'A' || mode == 'M' || mode == 'K';
    return (horde_fbx_extrapolation){known ? mode : 0, repetitions >= 0 ? repetitions : INFINITY};
}

static horde_status read_keys(horde_fbx_scene *scene, const horde_fbx_record *record, horde_fbx_curve *curve) {
    horde_fbx_file *file = scene->file;
    horde_fbx_array times, values;
    HORDE_TRY(horde_fbx_child_array(file, record, "KeyTime", &times));
    HORDE_TRY(horde_fbx_child_array(file, record, "KeyValueFloat", &values));
    if (times.count != values.count) {
        return HORDE_DAMAGED(file->source, "a curve has %u key times but %u values", times.count, values.count);
    }
    if (!times.count) {
        return HORDE_OK;
    }
    HORDE_FBX_TEMPORARY(file, curve->keys, times.count);
    for (uint32_t i = 0; i < times.count; i++) {
        horde_fbx_key *key = &curve->keys[i];
        *key = (horde_fbx_key){.time = times.items[i] / scene->ticks_per_second, .value = (float)values.items[i]};
        if (!horde_all_finite((float[]){(float)key->time, key->value}, 2)) {
            return HORDE_DAMAGED(file->source, "a curve holds " HORDE_BAD_NUMBER);
        }
        if (i && key->time < key[-1].time) {
            return HORDE_DAMAGED(file->source, "the key times of a curve are not sorted: %g s follows %g s", key->time,
                                 key[-1].time);
        }
        curve->jumps |= i && key->time == key[-1].time;
    }
    curve->count = times.count;
    curve->start = curve->keys[0].time;
    curve->end = curve->keys[curve->count - 1].time;
    HORDE_TRY(read_attributes(scene, record, curve));
    curve->count = is_level(curve) ? 1 : curve->count;
    if (curve->count > 1 && curve->end > curve->start) {
        curve->before = read_extrapolation(file, record, "Pre-Extrapolation");
        curve->after = read_extrapolation(file, record, "Post-Extrapolation");
    }
    return HORDE_OK;
}

static horde_status keep_keys(horde_fbx_file *file, horde_fbx_curve *curve) {
    const horde_fbx_key *keys = curve->keys;
    HORDE_FBX_TEMPORARY(file, curve->keys, curve->count);
    memcpy(curve->keys, keys, curve->count * sizeof *keys);
    return HORDE_OK;
}

horde_status horde_fbx_read_curve(horde_fbx_scene *scene, const horde_fbx_object *object, horde_fbx_curve *curve) {
    /* The arrays are larger than the keys, and most curves of a baked take need only one key. */
    horde_fbx_file *file = scene->file;
    struct horde_rig_block *lasting = file->temporary;
    file->temporary = NULL;
    *curve = (horde_fbx_curve){0};
    horde_status status = read_keys(scene, object->record, curve);
    struct horde_rig_block *arrays = file->temporary;
    file->temporary = lasting;
    status = status == HORDE_OK && curve->count ? keep_keys(file, curve) : status;
    horde_free_blocks(arrays);
    return status;
}

/* ---- Evaluation ---- */

static double bezier(double a, double b, double c, double d, double t) {
    double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static double interpolate(const horde_fbx_key *key, double time) {
    if (key->flags & CONSTANT) {
        return key[(key->flags & CONSTANT_NEXT) != 0].value;
    }
    double span = key[1].time - key->time, t = (time - key->time) / span, from = key->value, to = key[1].value;
    if (!(key->flags & CUBIC)) {
        return from + (to - from) * t;
    }
    /* Weights make time a cubic too. It never runs backward, so bisection inverts it. */
    if ((key->weights[0] != USUAL_WEIGHT || key->weights[1] != USUAL_WEIGHT) && t > 0 && t < 1) {
        double fraction = t, step = 0.25;
        t = 0.5;
        for (int i = 0; i < 24; i++) {
            t += bezier(0, key->weights[0], 1 - key->weights[1], 1, t) < fraction ? step : -step;
            step /= 2;
        }
    }
    return bezier(from, from + span * key->weights[0] * key->slopes[0], to - span * key->weights[1] * key->slopes[1],
                  to, t);
}

static bool has_passed(const horde_fbx_key *key, double time, bool early) {
    return early ? key->time < time : key->time <= time;
}

static double evaluate_within(horde_fbx_curve *curve, double time, bool early) {
    const horde_fbx_key *keys = curve->keys;
    uint32_t low = 0, high = curve->count - 1;
    if (!high || !has_passed(keys, time, early)) {
        return keys->value;
    }
    if (has_passed(&keys[high], time, early)) {
        return keys[high].value;
    }
    if (has_passed(&keys[curve->hint], time, early)) {
        low = curve->hint;
        high = low + 2 < high && !has_passed(&keys[low + 2], time, early) ? low + 2 : high;
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(has_passed(&keys[middle], time, early) ? &low : &high) = middle;
    }
    curve->hint = low;
    return interpolate(&keys[low], time);
}

/* 'K' keeps the slope, 'R' repeats, 'A' repeats from where the last turn ended, and 'M' goes back and forth. */
double horde_fbx_evaluate(horde_fbx_curve *curve, double time, bool early) {
    bool after = time > curve->end;
    horde_fbx_extrapolation how = after ? curve->after : curve->before;
    if (!how.mode || (!after && time >= curve->start)) {
        return evaluate_within(curve, time, early);
    }
    const horde_fbx_key *first = curve->keys, *last = &curve->keys[curve->count - 1], *edge = after ? last : first;
    if (how.mode == 'K') {
        const horde_fbx_key *span = after ? last - 1 : first;
        double slope = span->flags & CUBIC      ? span->slopes[after]
                       : span->flags & CONSTANT ? 0
                                                : chords_at(curve, (uint32_t)(edge - first)).slopes[0];
        return edge->value + slope * (time - edge->time);
    }
    double period = curve->end - curve->start, beyond = fmin(fabs(time - edge->time) / period, how.repetitions);
    double turns = ceil(beyond), into = 1 - (turns - beyond);
    bool forward = after != (how.mode == 'M' && fmod(turns, 2) == 1);
    double value = evaluate_within(curve, curve->start + period * (forward ? into : 1 - into), early);
    return how.mode == 'A' ? value + (after ? turns : -turns) * ((double)last->value - first->value) : value;
}
