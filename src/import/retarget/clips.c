/* Samples a clip of the source, and writes the target's poses as linear keys. */
#include "import/parts.h"
#include "import/retarget/retarget.h"

#include <stdlib.h>

/* The target's joints move along other arcs than the source's, so its keys may be no further apart than this. */
#define LONGEST_SPAN (1.0 / 29)
#define SHORTEST_SPAN (1.0 / 500)

typedef struct moment {
    float time;
    horde_side side; /* a jump has a moment on each side */
} moment;

typedef struct timeline {
    moment *moments;
    uint32_t count;
} timeline;

static int compare_moments(const void *a, const void *b) {
    const moment *left = a, *right = b;
    return left->time != right->time ? (left->time > right->time) - (left->time < right->time)
                                     : (int)left->side - (int)right->side;
}

/* The clip's ends, and the keys between of the channels that matter, in order and with repeats. */
static horde_status gather_keys(const horde_retargeter *self, const horde_rig_clip *clip, timeline *keys) {
    const horde_rig_channel *end = clip->channels + clip->channel_count;
    uint64_t most = 2;
    for (const horde_rig_channel *channel = clip->channels; channel < end; channel++) {
        most += 2 * (uint64_t)channel->key_count;
    }
    HORDE_SCRATCH(self->lender, keys->moments, most);
    keys->moments[keys->count++] = (moment){clip->start, HORDE_AFTER};
    keys->moments[keys->count++] = (moment){clip->end, HORDE_AFTER};
    for (const horde_rig_channel *channel = clip->channels; channel < end; channel++) {
        for (uint32_t i = 0; self->used[channel->node] && channel->path != HORDE_RIG_WEIGHTS && i < channel->key_count;
             i++) {
            if (channel->times[i] > clip->start && channel->times[i] <= clip->end) {
                keys->moments[keys->count] = (moment){channel->times[i], HORDE_BEFORE};
                keys->count += horde_may_jump(channel, i);
                keys->moments[keys->count++] = (moment){channel->times[i], HORDE_AFTER};
            }
        }
    }
    qsort(keys->moments, keys->count, sizeof *keys->moments, compare_moments);
    return HORDE_OK;
}

/* Drops keys that nearly repeat, and fills long spans. Only counts if `result->moments` is NULL. */
static void space_evenly(const timeline *keys, double longest, timeline *result) {
    moment last = keys->moments[0];
    result->count = 0;
    for (const moment *key = keys->moments; key < keys->moments + keys->count; key++) {
        double span = (double)key->time - last.time;
        bool needed = key->side != last.side ||
                      (span > 0 && (key->side == HORDE_BEFORE || key + 1 == keys->moments + keys->count));
        if (result->count && span < SHORTEST_SPAN && !needed) {
            continue;
        }
        uint32_t steps = span > longest ? (uint32_t)ceil(span / longest) : 1;
        for (uint32_t i = 1; result->moments && i <= steps; i++) {
            result->moments[result->count + i - 1] =
                i < steps ? (moment){(float)(last.time + span * i / steps), HORDE_AFTER} : *key;
        }
        result->count += steps;
        last = *key;
    }
}

/* A foot that does not hang from its shin moves in straight lines between keys, and needs more of them to keep up. */
static double longest_span(const horde_retargeter *self) {
    bool detached = false;
    for (const horde_link *link = self->links; link < self->links + self->link_count; link++) {
        detached |=
            link->tip != HORDE_NONE && !(horde_is_below(&self->target, link->tip, link->node) &&
                                         horde_is_below(&self->source, link->source_tip, link->drivers[0].node));
    }
    return detached ? LONGEST_SPAN / 3 : LONGEST_SPAN;
}

static float *value_of(horde_rig_node *node, horde_rig_path path) {
    return path == HORDE_RIG_TRANSLATION ? node->translation
           : path == HORDE_RIG_ROTATION  ? node->rotation
                                         : node->scale;
}

/* Whether every key is `value`, but for rounding. */
static bool stays_at(const horde_rig_channel *channel, const float *value, float tolerance) {
    for (size_t i = 0; i < horde_channel_float_count(channel); i++) {
        if (fabsf(channel->values[i] - value[i % channel->width]) > tolerance) {
            return false;
        }
    }
    return true;
}

/* Positions are solved in the world, so their rounding follows the distance from the origin. */
static float tolerance_of(const horde_retargeter *self, const horde_rig_channel *channel) {
    uint32_t parent = self->target.rig->nodes[channel->node].parent;
    if (channel->path != HORDE_RIG_TRANSLATION || parent == HORDE_NONE) {
        return 1e-6F;
    }
    const horde_placement *pose = self->target.pose;
    float reach = fmaxf(glms_vec3_norm(horde_position(pose, parent)), self->target.leg_length);
    return 1e-5F * reach / fmaxf(glms_vec3_norm(vector_of(self->target.rest[parent].matrix.raw[0])), 1e-12F);
}

/* Keeps a copy of a channel, unless it only holds the rest pose. */
static horde_status keep_channel(const horde_retargeter *self, horde_rig_channel channel, horde_rig_clip *clip) {
    horde_rig_node rest = self->target.rig->nodes[channel.node];
    float tolerance = tolerance_of(self, &channel);
    if (stays_at(&channel, value_of(&rest, channel.path), tolerance)) {
        return HORDE_OK;
    }
    channel.key_count = stays_at(&channel, channel.values, tolerance) ? 1 : channel.key_count;
    const float *values = channel.values;
    HORDE_KEEP(self->lender, channel.values, horde_channel_float_count(&channel));
    memcpy(channel.values, values, horde_channel_float_count(&channel) * sizeof *values);
    return horde_add_channel(self->lender, clip, &channel);
}

/* `channels` has three for each link. */
static horde_status sample_clip(horde_retargeter *self, const horde_rig_clip *clip, const timeline *frames,
                                horde_rig_channel *channels) {
    float *times;
    uint32_t channel_count = self->link_count * HORDE_RIG_WEIGHTS;
    uint64_t work = (uint64_t)self->source.rig->node_count + self->target.rig->node_count + self->contact_count;
    HORDE_TRY(horde_source_charge(self->lender, frames->count, work));
    HORDE_KEEP(self->lender, times, frames->count);
    for (uint32_t i = 0; i < channel_count; i++) {
        horde_rig_path path = i % HORDE_RIG_WEIGHTS;
        channels[i] = (horde_rig_channel){.node = self->links[i / HORDE_RIG_WEIGHTS].node,
                                          .path = path,
                                          .interpolation = HORDE_RIG_LINEAR,
                                          .width = path == HORDE_RIG_ROTATION ? 4 : 3,
                                          .key_count = frames->count,
                                          .times = times};
        HORDE_SCRATCH(self->lender, channels[i].values, horde_channel_float_count(&channels[i]));
    }
    horde_choose_clip(&self->source, clip);
    for (size_t frame = 0; frame < frames->count; frame++) {
        times[frame] = frames->moments[frame].time;
        horde_pose_skeleton(&self->source, times[frame], frames->moments[frame].side);
        horde_solve_pose(self);
        for (horde_rig_channel *channel = channels; channel < channels + channel_count; channel++) {
            memcpy(channel->values + frame * channel->width, value_of(&self->locals[channel->node], channel->path),
                   channel->width * sizeof(float));
        }
    }
    return HORDE_OK;
}

static horde_status retarget_clip(horde_retargeter *self, const horde_rig_clip *clip, horde_rig_clip *result) {
    timeline keys = {0}, frames = {0};
    HORDE_TRY(gather_keys(self, clip, &keys));
    space_evenly(&keys, longest_span(self), &frames);
    HORDE_SCRATCH(self->lender, frames.moments, frames.count);
    space_evenly(&keys, longest_span(self), &frames);
    horde_rig_channel *channels;
    uint32_t count = self->link_count * HORDE_RIG_WEIGHTS;
    HORDE_SCRATCH(self->lender, channels, count);
    HORDE_KEEP(self->lender, result->channels, (uint64_t)count + clip->channel_count);
    HORDE_TRY(sample_clip(self, clip, &frames, channels));
    result->channel_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        HORDE_TRY(keep_channel(self, channels[i], result));
    }
    return HORDE_OK;
}

/* Each clip has scratch memory of its own, since that holds every frame in full. */
horde_status horde_retarget_clip(horde_retargeter *self, const horde_rig_clip *clip, horde_rig_clip *result) {
    struct horde_rig_block *outer = self->lender->scratch;
    self->lender->scratch = NULL;
    horde_status status = retarget_clip(self, clip, result);
    horde_free_blocks(self->lender->scratch);
    self->lender->scratch = outer;
    return status;
}
