#include "import/keys.h"

#include <float.h>
#include <math.h>
#include <string.h>

static uint32_t count_keys_passed(const horde_rig_channel *channel, double time, horde_side side) {
    uint32_t low = 0;
    for (uint32_t high = channel->key_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (side == HORDE_AFTER ? channel->times[middle] <= time : channel->times[middle] < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static double dot4(const float *a, const float *b) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

/* In doubles, since at half a turn the sign of a tiny dot product picks the way round. */
void horde_slerp(const float *from, const float *to, double fraction, float *out) {
    double from_length = fmax(sqrt(dot4(from, from)), FLT_MIN);
    double to_length = fmax(sqrt(dot4(to, to)), FLT_MIN);
    double cosine = dot4(from, to) / (from_length * to_length);
    double from_weight = 1 - fraction;
    double to_weight = fraction;
    if (fabs(cosine) < 0.99999) {
        float angle = acosf((float)fabs(cosine));
        from_weight = sinf((float)from_weight * angle);
        to_weight = sinf((float)to_weight * angle);
    }
    from_weight /= from_length;
    to_weight /= cosine < 0 ? -to_length : to_length;
    for (int i = 0; i < 4; i++) {
        out[i] = (float)(from_weight * from[i] + to_weight * to[i]);
    }
}

void horde_sample_channel(const horde_rig_channel *channel, double time, horde_side side, float *out) {
    if (!channel) {
        return;
    }
    bool cubic = channel->interpolation == HORDE_RIG_CUBIC;
    size_t width = channel->width;
    size_t stride = cubic ? 3 * width : width;
    uint32_t passed = count_keys_passed(channel, time, side);
    const float *from = channel->values + (passed ? passed - 1 : 0) * stride + (cubic ? width : 0);
    if (passed == 0 || passed == channel->key_count || channel->interpolation == HORDE_RIG_STEP) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    const float *to = from + stride;
    double span = (double)channel->times[passed] - channel->times[passed - 1];
    double fraction = (time - channel->times[passed - 1]) / span;
    if (cubic) {
        double eased = fraction * fraction * (3 - 2 * fraction);
        double leaving = span * fraction * (1 - fraction) * (1 - fraction);
        double arriving = span * fraction * fraction * (fraction - 1);
        for (size_t i = 0; i < width; i++) {
            out[i] = (float)((1 - eased) * from[i] + eased * to[i] + leaving * from[width + i] +
                             arriving * from[2 * width + i]);
        }
    } else if (channel->path == HORDE_RIG_ROTATION) {
        horde_slerp(from, to, fraction, out);
    } else {
        for (size_t i = 0; i < width; i++) {
            out[i] = (float)((1 - fraction) * from[i] + fraction * to[i]);
        }
    }
}

bool horde_may_jump(const horde_rig_channel *channel, uint32_t key) {
    if (key == 0 || channel->times[key] == channel->times[key - 1]) {
        return key > 0;
    }
    const float *value = channel->values + (size_t)key * channel->width;
    return channel->interpolation == HORDE_RIG_STEP &&
           memcmp(value, value - channel->width, channel->width * sizeof *value) != 0;
}
