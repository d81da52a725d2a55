/* Animations. */
#include "import/gltf.h"
#include "import/parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int find_word(const char *word, const char *const *words, int count) {
    while (count-- && strcmp(word, words[count]) != 0) {
    }
    return count;
}

/* Leaves channel->node as HORDE_NONE if the target is nothing that moves a vertex. Sets the width to 1 if it is a
 * single morph weight. */
static horde_status read_target(horde_gltf *gltf, const json_t *target, const horde_rig_clip *clip,
                                horde_rig_channel *channel) {
    static const char one_weight[] = "weights/";
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char prefix[] = "/nodes/";
    const char *path = horde_gltf_text(target, "path", "");
    const char *pointer = horde_gltf_text(horde_gltf_extension(target, "KHR_animation_pointer"), "pointer", NULL);
    uint64_t node = horde_gltf_size(target, "node", UINT64_MAX);
    if (pointer && strncmp(pointer, prefix, strlen(prefix)) == 0 && isdigit((uint8_t)pointer[strlen(prefix)])) {
        char *end;
        node = strtoull(pointer + strlen(prefix), &end, 10);
        path = *end == '/' ? end + 1 : "";
    }
    if (!gltf->source->lender && strncmp(path, one_weight, strlen(one_weight)) == 0) {
        char *end;
        unsigned long long index = strtoull(path + strlen(one_weight), &end, 10);
        channel->first_weight = index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
        channel->width = 1;
        path = *end || end == path + strlen(one_weight) ? path : "weights";
    }
    int found = find_word(path, paths, 4);
    channel->node = HORDE_NONE;
    if (found < 0) {
        HORDE_WARN(gltf->source, "clip \"%s\" animates \"%s\", which Horde does not bake", clip->name,
                   pointer ? pointer : path);
    } else if (node < gltf->source->rig.node_count) {
        channel->node = gltf->rig_nodes[node];
        channel->path = (horde_rig_path)found;
    } else if (node != UINT64_MAX) {
        return HORDE_DAMAGED(gltf->source, "clip \"%s\" animates a node that is out of range", clip->name);
    }
    return HORDE_OK;
}

static horde_status read_values(horde_gltf *gltf, const json_t *sampler, const horde_rig_clip *clip,
                                horde_rig_channel *channel) {
    static const char *const interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const char *interpolation = horde_gltf_text(sampler, "interpolation", "LINEAR");
    int found = find_word(interpolation, interpolations, 3);
    if (found < 0) {
        return HORDE_DAMAGED(gltf->source, "clip \"%s\" has the unknown interpolation \"%s\"", clip->name,
                             interpolation);
    }
    channel->interpolation = (horde_rig_interpolation)found;
    bool morph = channel->path == HORDE_RIG_WEIGHTS;
    bool one_weight = channel->width == 1;
    if (one_weight && channel->first_weight >= gltf->source->rig.nodes[channel->node].weight_count) {
        return HORDE_DAMAGED(gltf->source, "clip \"%s\" animates a morph weight that is out of range", clip->name);
    }
    channel->width = morph ? 1 : channel->path == HORDE_RIG_ROTATION ? 4 : 3;
    horde_gltf_array values;
    HORDE_TRY(horde_gltf_floats(gltf, json_object_get(sampler, "output"), "key values", channel->width, &values));
    channel->values = values.floats;
    uint64_t expected = (uint64_t)channel->key_count * (found == HORDE_RIG_CUBIC ? 3 : 1);
    if (morph && !one_weight) { /* a file of clips alone has no mesh to say how many weights there are */
        uint32_t weight_count = gltf->source->rig.nodes[channel->node].weight_count;
        channel->width = weight_count ? weight_count : (uint32_t)(values.count / expected);
        expected *= channel->width;
    }
    if (values.count != expected || !expected) {
        return HORDE_DAMAGED(gltf->source, "clip \"%s\" has %u key times but a count of %u values", clip->name,
                             channel->key_count, values.count);
    }
    return HORDE_OK;
}

static horde_status read_clip(horde_gltf *gltf, const json_t *animation, horde_rig_clip *clip) {
    horde_source *source = gltf->source;
    const json_t *channels = json_object_get(animation, "channels");
    HORDE_TRY(horde_source_name(source, horde_gltf_text(animation, "name", ""), &clip->name));
    HORDE_KEEP(source, clip->channels, json_array_size(channels));
    bool first = true;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *json = json_array_get(channels, i);
        uint64_t index = horde_gltf_size(json, "sampler", HORDE_GLTF_BAD_SIZE);
        if (index >= horde_gltf_count(animation, "samplers")) {
            return HORDE_DAMAGED(source, "clip \"%s\" uses a sampler that is out of range", clip->name);
        }
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"), (size_t)index);
        horde_gltf_array times;
        HORDE_TRY(horde_gltf_floats(gltf, json_object_get(sampler, "input"), "key times", 1, &times));
        if (!times.count) {
            continue;
        }
        /* Channels may share one array of keys, but each takes time to sample, so each is charged. */
        HORDE_TRY(horde_source_charge(source, times.count, sizeof(float)));
        HORDE_TRY(horde_extend_clip(source, clip, times.floats, times.count, first));
        first = false;
        horde_rig_channel channel = {.key_count = times.count, .times = times.floats};
        HORDE_TRY(read_target(gltf, json_object_get(json, "target"), clip, &channel));
        if (channel.node == HORDE_NONE ||
            (channel.path == HORDE_RIG_WEIGHTS && !source->lender && !source->rig.nodes[channel.node].weight_count)) {
            continue;
        }
        HORDE_TRY(read_values(gltf, sampler, clip, &channel));
        clip->channels[clip->channel_count++] = channel;
    }
    return HORDE_OK;
}

horde_status horde_gltf_read_clips(horde_gltf *gltf) {
    horde_rig *rig = &gltf->source->rig;
    const json_t *animations = json_object_get(gltf->root, "animations");
    HORDE_TRY(horde_check_limit(gltf->source, json_array_size(animations), HORDE_MAX_CLIPS, "clips"));
    HORDE_KEEP(gltf->source, rig->clips, json_array_size(animations));
    for (; rig->clip_count < json_array_size(animations); rig->clip_count++) {
        HORDE_TRY(read_clip(gltf, json_array_get(animations, rig->clip_count), &rig->clips[rig->clip_count]));
    }
    return HORDE_OK;
}
