#include "bake/clips.h"

#include "bake/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Times are typed with a few decimals, so one this far past the end still means the end. */
#define TYPING_SLACK 1e-3
#define ONE_FRAME 0.045 /* seconds, at 24 a second or more */

static bool is_source(const char *text, const horde_rig_clip *sources, const horde_rig_clip *source) {
    return horde_is_index(text) ? strtoull(text, NULL, 10) == (unsigned long long)(source - sources)
                                : strcmp(text, source->name) == 0;
}

typedef struct chooser {
    horde_job *job;
    horde_rig_clip *sources; /* a copy of the rig's */
    bool *merged;            /* for each source: it is now part of another */
    uint32_t source_count;
    horde_baked_clip *clips;
    uint32_t count;
} chooser;

static bool names_clip(const chooser *self, const char *text, const horde_baked_clip *clip) {
    return strcmp(text, "*") == 0 || is_source(text, self->sources, clip->source) ||
           (!horde_is_index(text) && strcmp(text, clip->name) == 0);
}

static bool entry_fits(const chooser *self, const horde_bake_clip *entry, const horde_baked_clip *clip) {
    return entry->name ? is_source(entry->source, self->sources, clip->source) && strcmp(entry->name, clip->name) == 0
                       : names_clip(self, entry->source, clip);
}

static horde_status no_such_clip(const chooser *self, const char *text) {
    horde_name_list list = {0};
    for (uint32_t i = 0; i < self->source_count; i++) {
        horde_name_list_add(&list, self->sources[i].name);
    }
    return HORDE_JOB_FAIL(self->job, HORDE_ERROR_ARGUMENT, "there is no clip '%s'; clips 0 to %u are %s", text,
                          self->source_count - 1, list.text);
}

static horde_status find_source(const chooser *self, const char *text, horde_rig_clip **found) {
    for (*found = self->sources; *found < self->sources + self->source_count; ++*found) {
        if (is_source(text, self->sources, *found)) {
            return HORDE_OK;
        }
    }
    return no_such_clip(self, text);
}

static horde_status merge(chooser *self, const horde_bake_merge *entry) {
    horde_rig_clip *clip, *other;
    HORDE_TRY(find_source(self, entry->clip, &clip));
    HORDE_TRY(find_source(self, entry->with, &other));
    if (clip == other || self->merged[clip - self->sources]) {
        return HORDE_JOB_FAIL(self->job, HORDE_ERROR_ARGUMENT, "clip '%s' cannot take another: it is merged into %s",
                              clip->name, clip == other ? "itself" : "a third");
    }
    size_t count = (size_t)clip->channel_count + other->channel_count;
    HORDE_TRY(horde_job_charge(self->job, count * HORDE_STEPS_PER_KEY));
    horde_rig_channel *channels = horde_job_allocate(self->job, count, sizeof *channels);
    if (!channels) {
        return HORDE_JOB_OUT_OF_MEMORY(self->job);
    }
    for (uint32_t i = 0; i < count; i++) {
        channels[i] = i < clip->channel_count ? clip->channels[i] : other->channels[i - clip->channel_count];
    }
    clip->channels = channels;
    clip->channel_count = (uint32_t)count;
    clip->start = fminf(clip->start, other->start);
    clip->end = fmaxf(clip->end, other->end);
    self->merged[other - self->sources] = true;
    return HORDE_OK;
}

/* Adds one clip for each new name that the options give the source, or one under its own name. */
static void add_clips(chooser *self, const horde_rig_clip *source) {
    const horde_bake_desc *desc = &self->job->desc;
    uint32_t first = self->count;
    for (size_t i = 0; i < desc->clip_count; i++) {
        const horde_bake_clip *entry = &desc->clips[i];
        bool is_new = entry->name && is_source(entry->source, self->sources, source);
        for (uint32_t known = first; is_new && known < self->count; known++) {
            is_new = strcmp(self->clips[known].name, entry->name) != 0;
        }
        if (is_new) {
            self->clips[self->count++] = (horde_baked_clip){.source = source, .name = entry->name};
        }
    }
    if (self->count == first) {
        self->clips[self->count++] = (horde_baked_clip){.source = source, .name = source->name};
    }
}

static horde_status apply_entry(chooser *self, const horde_bake_clip *entry) {
    bool found = false;
    for (uint32_t i = 0; i < self->count; i++) {
        if (entry_fits(self, entry, &self->clips[i])) {
            horde_bake_clip *settings = &self->clips[i].settings;
            if (entry->from > 0 || entry->to > 0) {
                settings->from = entry->from;
                settings->to = entry->to;
            }
            settings->loop = entry->loop ? entry->loop : settings->loop;
            settings->in_place |= entry->in_place;
            found = true;
        }
    }
    return found ? HORDE_OK : no_such_clip(self, entry->source);
}

static horde_status keep_listed(chooser *self, horde_names listed) {
    for (size_t name = 0; name < listed.count; name++) {
        bool found = false;
        for (uint32_t i = 0; i < self->count; i++) {
            found |= names_clip(self, listed.names[name], &self->clips[i]);
        }
        if (!found) {
            return no_such_clip(self, listed.names[name]);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        bool keep = listed.count == 0;
        for (size_t name = 0; name < listed.count; name++) {
            keep |= names_clip(self, listed.names[name], &self->clips[i]);
        }
        if (keep) {
            self->clips[kept++] = self->clips[i];
        }
    }
    self->count = kept;
    return HORDE_OK;
}

static horde_status trim(const horde_job *job, horde_baked_clip *clip) {
    double length = (double)clip->source->end - clip->source->start;
    double from = clip->settings.from;
    double to = clip->settings.to > 0 ? clip->settings.to : length;
    if (from > length + TYPING_SLACK || to > length + TYPING_SLACK) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "clip '%s' lasts %g s, so it cannot be trimmed at %g s",
                              clip->name, length, fmax(from, to));
    }
    clip->start = clip->source->start + fmin(from, length);
    clip->end = to < length ? clip->source->start + to : clip->source->end;
    return HORDE_OK;
}

static bool is_still(const horde_baked_clip *clip) {
    for (uint32_t i = 0; clip->end - clip->start > ONE_FRAME && i < clip->source->channel_count; i++) {
        const horde_rig_channel *channel = &clip->source->channels[i];
        size_t floats = (size_t)channel->width * (channel->interpolation == HORDE_RIG_CUBIC ? 3 : 1);
        if (memcmp(channel->values, channel->values + floats, (channel->key_count - 1) * floats * sizeof(float)) != 0) {
            return false;
        }
    }
    return true;
}

/* Instances play the first clip unless told otherwise, and files often start with a take that holds the bind pose. */
static void put_moving_clip_first(const chooser *self) {
    uint32_t moving = 0;
    while (moving < self->count && self->clips[moving].still) {
        moving++;
    }
    if (moving > 0 && moving < self->count) {
        horde_baked_clip first = self->clips[moving];
        memmove(self->clips + 1, self->clips, moving * sizeof first);
        self->clips[0] = first;
        horde_job_say(self->job, HORDE_BAKE_NOTE, "clip '%s' comes first, as the default, since '%s' is one still pose",
                      first.name, self->clips[1].name);
    }
}

static horde_status check_new_name(const chooser *self, const horde_baked_clip *clip) {
    for (uint32_t i = 0; clip->name != clip->source->name && i < self->count; i++) {
        if (&self->clips[i] != clip && strcmp(self->clips[i].name, clip->name) == 0) {
            return HORDE_JOB_FAIL(self->job, HORDE_ERROR_ARGUMENT, "two clips would be named '%s'", clip->name);
        }
    }
    return HORDE_OK;
}

static horde_status add_marker(const horde_job *job, horde_baked_clips *clips, uint32_t clip,
                               horde_bake_marker marker) {
    float duration = (float)(clips->items[clip].end - clips->items[clip].start);
    if (marker.time > duration + TYPING_SLACK) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "marker '%s' is at %g s, but clip '%s' lasts %g s",
                              marker.name, marker.time, clips->items[clip].name, duration);
    }
    horde_baked_marker added = {marker.name, clip, fminf(marker.time, duration)};
    horde_baked_marker *markers = clips->markers;
    uint32_t at = clips->marker_count;
    while (at > 0 && markers[at - 1].clip == clip && markers[at - 1].time > added.time) {
        at--;
    }
    for (uint32_t i = at; i > 0 && markers[i - 1].clip == clip && markers[i - 1].time == added.time; i--) {
        if (strcmp(markers[i - 1].name, added.name) == 0) {
            return HORDE_OK;
        }
    }
    memmove(markers + at + 1, markers + at, (clips->marker_count++ - at) * sizeof *markers);
    markers[at] = added;
    return HORDE_OK;
}

/* In order of clip and time; a marker given twice would fire twice, so it is kept once. */
static horde_status gather_markers(const chooser *self, horde_baked_clips *clips) {
    const horde_bake_desc *desc = &self->job->desc;
    size_t most = 0;
    for (size_t i = 0; i < desc->clip_count; i++) {
        most += desc->clips[i].marker_count;
    }
    clips->markers = horde_job_allocate(self->job, most, self->count * sizeof *clips->markers);
    if (!clips->markers) {
        return HORDE_JOB_OUT_OF_MEMORY(self->job);
    }
    for (uint32_t clip = 0; clip < self->count; clip++) {
        for (size_t i = 0; i < desc->clip_count; i++) {
            const horde_bake_clip *entry = &desc->clips[i];
            size_t count = entry_fits(self, entry, &self->clips[clip]) ? entry->marker_count : 0;
            for (size_t marker = 0; marker < count; marker++) {
                HORDE_TRY(add_marker(self->job, clips, clip, entry->markers[marker]));
            }
        }
    }
    return HORDE_OK;
}

horde_status horde_select_clips(horde_job *job, horde_baked_clips *clips) {
    static const horde_rig_clip rest = {.name = "rest"};
    const horde_rig *rig = &job->rig;
    chooser self = {job, .source_count = rig->clip_count ? rig->clip_count : 1};
    self.sources = horde_job_allocate(job, self.source_count, sizeof *self.sources);
    self.merged = horde_job_allocate(job, self.source_count, sizeof *self.merged);
    self.clips = horde_job_allocate(job, self.source_count + job->desc.clip_count, sizeof *self.clips);
    if (!self.sources || !self.merged || !self.clips) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    memcpy(self.sources, rig->clip_count ? rig->clips : &rest, self.source_count * sizeof *self.sources);
    for (size_t i = 0; i < job->extras.merge_count; i++) {
        HORDE_TRY(merge(&self, &job->extras.merges[i]));
    }
    for (uint32_t i = 0; i < self.source_count; i++) {
        if (!self.merged[i]) {
            add_clips(&self, &self.sources[i]);
        }
    }
    for (size_t i = 0; i < job->desc.clip_count; i++) {
        HORDE_TRY(apply_entry(&self, &job->desc.clips[i]));
    }
    HORDE_TRY(keep_listed(&self, job->desc.keep_clips));
    for (uint32_t i = 0; i < self.count; i++) {
        HORDE_TRY(check_new_name(&self, &self.clips[i]));
        HORDE_TRY(trim(job, &self.clips[i]));
        self.clips[i].still = is_still(&self.clips[i]);
    }
    put_moving_clip_first(&self);
    *clips = (horde_baked_clips){.items = self.clips, .count = self.count};
    return gather_markers(&self, clips);
}
