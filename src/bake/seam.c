/* Many exporters leave out a cycle's last key, since it would repeat the first. This puts it back. */
#include "bake/steps.h"

static size_t key_floats(const horde_rig_channel *channel) {
    return (size_t)channel->width * (channel->interpolation == HORDE_RIG_CUBIC ? 3 : 1);
}

double horde_last_key_interval(const horde_rig_clip *clip) {
    double interval = 0;
    uint32_t most = 2;
    for (const horde_rig_channel *each = clip->channels; each < clip->channels + clip->channel_count; each++) {
        if (each->key_count > most && each->times[each->key_count - 1] == clip->end) {
            most = each->key_count;
            interval = (double)clip->end - each->times[most - 2];
        }
    }
    return interval;
}

static bool repeat_first_key(horde_job *job, horde_rig_channel *channel, float time) {
    size_t count = channel->key_count, floats = key_floats(channel);
    float *times = horde_job_allocate(job, count + 1, sizeof *times);
    float *values = horde_job_allocate(job, count + 1, floats * sizeof *values);
    if (!times || !values) {
        return false;
    }
    channel->times = memcpy(times, channel->times, count * sizeof *times);
    channel->values = memcpy(values, channel->values, count * floats * sizeof *values);
    times[channel->key_count++] = time;
    memcpy(values + count * floats, values, floats * sizeof *values);
    return true;
}

/* The root does not go back to its start: it travels on at its mean velocity. */
static void keep_travelling(horde_rig_channel *channel, float stretch) {
    size_t floats = key_floats(channel);
    const float *first = channel->values + (floats > 3 ? 3 : 0);
    float *added = channel->values + (channel->key_count - 1) * floats + (floats > 3 ? 3 : 0);
    const float *last = added - floats;
    for (int axis = 0; axis < 3; axis++) {
        added[axis] += (last[axis] - first[axis]) * stretch;
    }
}

bool horde_close_seam(horde_job *job, horde_baked_clip *clip, uint32_t travelling_node) {
    const horde_rig_clip *open = clip->source;
    horde_rig_clip *closed = horde_job_allocate(job, 1, sizeof *closed);
    horde_rig_channel *channels = horde_job_allocate(job, open->channel_count, sizeof *channels);
    if (!closed || !channels) {
        return false;
    }
    *closed = *open;
    closed->channels = memcpy(channels, open->channels, open->channel_count * sizeof *channels);
    closed->end = (float)(open->end + horde_last_key_interval(open));
    for (horde_rig_channel *each = channels; each < channels + open->channel_count; each++) {
        if (each->times[each->key_count - 1] != open->end) {
            continue;
        }
        if (!repeat_first_key(job, each, closed->end)) {
            return false;
        }
        if (each->node == travelling_node && each->path == HORDE_RIG_TRANSLATION) {
            keep_travelling(each, (closed->end - open->start) / (open->end - open->start));
        }
    }
    clip->source = closed;
    clip->end = closed->end;
    return true;
}
