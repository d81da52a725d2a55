/* Assimp's animations. All of a clip's channels share one list of times. */
#include "import/assimp.h"
#include "import/parts.h"

#include <stdlib.h>

/* One clip while it is read. */
typedef struct clip_take {
    horde_assimp *assimp;
    horde_rig_clip *clip;
    struct aiAnimation *const *animations;
    uint32_t animation_count;
    double ticks_per_second;
    horde_rig_channel timeline;       /* only its times */
    const struct aiNodeAnim **tracks; /* by object */
} clip_take;

void horde_assimp_check_gap(horde_assimp *assimp, const horde_rig_clip *clip, double ticks, double ticks_per_second) {
    if (assimp->warned_of_curves || ticks / ticks_per_second < 1.5 / 24) {
        return;
    }
    assimp->warned_of_curves = true;
    if (horde_assimp_file_holds(assimp, "BEZIER") || horde_assimp_file_holds(assimp, "HERMITE") ||
        horde_assimp_file_holds(assimp, "STEP")) {
        HORDE_WARN(assimp->source,
                   "clip \"%s\" lacks a key on every frame, and moves in straight lines in place of the curves "
                   "between its keys; bake the animation when exporting, or export glTF",
                   clip->name);
    }
}

/* ---- Keys. Both of Assimp's kinds start with their time. ---- */

typedef struct key_list {
    const void *keys;
    uint32_t count;
    bool rotations;
} key_list;

static key_list keys_of(const struct aiNodeAnim *track, horde_rig_path path) {
    return path == HORDE_RIG_TRANSLATION ? (key_list){track->mPositionKeys, track->mNumPositionKeys, false}
           : path == HORDE_RIG_ROTATION  ? (key_list){track->mRotationKeys, track->mNumRotationKeys, true}
                                         : (key_list){track->mScalingKeys, track->mNumScalingKeys, false};
}

static double key_time(key_list list, uint32_t index) {
    return list.rotations ? ((const struct aiQuatKey *)list.keys)[index].mTime
                          : ((const struct aiVectorKey *)list.keys)[index].mTime;
}

static void key_value(key_list list, uint32_t index, vec4 value) {
    if (list.rotations) {
        struct aiQuaternion key = ((const struct aiQuatKey *)list.keys)[index].mValue;
        glm_quat_normalize_to((versor){key.x, key.y, key.z, key.w}, value);
    } else {
        struct aiVector3D key = ((const struct aiVectorKey *)list.keys)[index].mValue;
        glm_vec4_copy((vec4){key.x, key.y, key.z, 0}, value);
    }
}

/* The values of a key and the next, with rotations on the same side. */
static void key_pair(key_list list, uint32_t index, vec4 from, vec4 to) {
    key_value(list, index, from);
    key_value(list, index + 1 < list.count ? index + 1 : index, to);
    if (list.rotations && glm_vec4_dot(from, to) < 0) {
        glm_vec4_negate(to);
    }
}

static void sample_keys(key_list list, double ticks, float *result) {
    if (!list.count) {
        return;
    }
    uint32_t low = 0;
    for (uint32_t high = list.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(key_time(list, middle) <= ticks ? &low : &high) = middle;
    }
    double span = low + 1 < list.count ? key_time(list, low + 1) - key_time(list, low) : 0;
    float share = span > 0 ? horde_saturate((float)((ticks - key_time(list, low)) / span)) : 0;
    vec4 from, to, value;
    key_pair(list, low, from, to);
    if (list.rotations && glm_vec4_dot(from, to) < 0.9999F) {
        glm_quat_slerp(from, to, share, value);
    } else {
        glm_vec4_lerp(from, to, share, value);
    }
    memcpy(result, value, (list.rotations ? 4 : 3) * sizeof(float));
}

/* ---- The timeline ---- */

/* Only counts while there are no times to write to. */
static void add_time(clip_take *take, double ticks) {
    if (take->timeline.times) {
        take->timeline.times[take->timeline.key_count] = (float)(ticks / take->ticks_per_second);
    }
    take->timeline.key_count++;
}

static void add_key_times(clip_take *take, key_list list) {
    for (uint32_t i = 0; i < list.count; i++) {
        add_time(take, key_time(list, i));
        vec4 from, to;
        key_pair(list, i, from, to);
        if (i + 1 < list.count && glm_vec4_distance(from, to) > 0.01F * fmaxf(glm_vec4_norm(from), 0.1F)) {
            horde_assimp_check_gap(take->assimp, take->clip, key_time(list, i + 1) - key_time(list, i),
                                   take->ticks_per_second);
        }
    }
}

static void add_times(clip_take *take) {
    take->timeline.key_count = 0;
    for (uint32_t a = 0; a < take->animation_count; a++) {
        const struct aiAnimation *animation = take->animations[a];
        for (uint32_t i = 0; i < animation->mNumChannels; i++) {
            for (int path = HORDE_RIG_TRANSLATION; path <= HORDE_RIG_SCALE; path++) {
                add_key_times(take, keys_of(animation->mChannels[i], (horde_rig_path)path));
            }
        }
        for (uint32_t i = 0; i < animation->mNumMorphMeshChannels; i++) {
            for (uint32_t key = 0; key < animation->mMorphMeshChannels[i]->mNumKeys; key++) {
                add_time(take, animation->mMorphMeshChannels[i]->mKeys[key].mTime);
            }
        }
    }
}

static int compare_times(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static horde_status make_timeline(clip_take *take) {
    horde_source *source = take->assimp->source;
    horde_rig_channel *timeline = &take->timeline;
    HORDE_TRY(horde_extend_clip(source, take->clip, &(float){0}, 1, true));
    add_times(take);
    HORDE_SCRATCH(source, timeline->times, timeline->key_count + 1);
    add_times(take);
    float *times = timeline->times;
    if (!horde_all_finite(times, timeline->key_count)) {
        return HORDE_DAMAGED(source, "a key time of clip \"%s\" is not a finite number", take->clip->name);
    }
    qsort(times, timeline->key_count, sizeof *times, compare_times);
    uint32_t count = 0;
    for (uint32_t i = 0; i < timeline->key_count; i++) {
        float time = times[i];
        if (!count || time > times[count - 1] + 1e-5F) {
            times[count++] = time;
        }
    }
    timeline->key_count = count ? count : 1;
    HORDE_KEEP(source, timeline->times, timeline->key_count);
    memcpy(timeline->times, times, timeline->key_count * sizeof *times);
    return horde_extend_clip(source, take->clip, times, timeline->key_count, true);
}

/* ---- Channels ---- */

static void assign_tracks(clip_take *take, const struct aiAnimation *animation) {
    for (uint32_t i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *track = animation->mChannels[i];
        const horde_assimp_object *object = horde_assimp_find(take->assimp, track->mNodeName.data, false);
        if (object && object->parent != HORDE_NONE) {
            take->tracks[object->rig_node] = track;
        }
    }
}

static horde_status add_channel(clip_take *take, uint32_t node, horde_rig_path path) {
    horde_source *source = take->assimp->source;
    const horde_rig_node *rest = &source->rig.nodes[node];
    horde_rig_channel channel = take->timeline;
    channel.node = node;
    channel.path = path;
    channel.width = path == HORDE_RIG_ROTATION ? 4 : 3;
    size_t size = channel.width * sizeof(float);
    HORDE_KEEP(source, channel.values, (uint64_t)channel.key_count * channel.width);
    bool moves = false;
    for (size_t key = 0; key < channel.key_count; key++) {
        float *value = channel.values + key * channel.width;
        memcpy(value, (const float *[]){rest->translation, rest->rotation, rest->scale}[path], size);
        sample_keys(keys_of(take->tracks[node], path), channel.times[key] * take->ticks_per_second, value);
        moves |= memcmp(value, channel.values, size) != 0;
    }
    channel.key_count = moves ? channel.key_count : 1;
    return horde_add_channel(source, take->clip, &channel);
}

static horde_status read_take(clip_take *take) {
    horde_source *source = take->assimp->source;
    uint32_t object_count = take->assimp->object_count;
    uint64_t channel_count = (uint64_t)object_count * 3;
    HORDE_TRY(make_timeline(take));
    HORDE_SCRATCH(source, take->tracks, object_count);
    for (uint32_t i = 0; i < take->animation_count; i++) {
        assign_tracks(take, take->animations[i]);
        channel_count += take->animations[i]->mNumMorphMeshChannels;
    }
    HORDE_KEEP(source, take->clip->channels, channel_count);
    for (uint32_t i = 0; i < object_count; i++) {
        for (int path = HORDE_RIG_TRANSLATION; take->tracks[i] && path <= HORDE_RIG_SCALE; path++) {
            HORDE_TRY(add_channel(take, i, (horde_rig_path)path));
        }
    }
    for (uint32_t a = 0; a < take->animation_count; a++) {
        for (uint32_t i = 0; i < take->animations[a]->mNumMorphMeshChannels; i++) {
            HORDE_TRY(horde_assimp_read_morph_channel(take->assimp, take->animations[a]->mMorphMeshChannels[i],
                                                      take->ticks_per_second, &take->timeline, take->clip));
        }
    }
    return HORDE_OK;
}

/* Collada often has an animation for each joint. Those play together, but ones that share a joint cannot. */
static horde_status check_disjoint(horde_assimp *assimp, bool *disjoint) {
    bool *driven;
    HORDE_SCRATCH(assimp->source, driven, assimp->object_count);
    for (uint32_t a = 0; a < assimp->scene->mNumAnimations; a++) {
        const struct aiAnimation *animation = assimp->scene->mAnimations[a];
        for (uint32_t i = 0; i < animation->mNumChannels; i++) {
            const char *name = animation->mChannels[i]->mNodeName.data;
            const horde_assimp_object *object = horde_assimp_find(assimp, name, false);
            if (object) {
                *disjoint &= !driven[object - assimp->objects];
                driven[object - assimp->objects] = true;
            }
        }
    }
    return HORDE_OK;
}

horde_status horde_assimp_read_clips(horde_assimp *assimp) {
    horde_source *source = assimp->source;
    const struct aiScene *scene = assimp->scene;
    HORDE_TRY(horde_check_limit(source, scene->mNumAnimations, HORDE_MAX_CLIPS, "clips"));
    HORDE_KEEP(source, source->rig.clips, scene->mNumAnimations);
    bool together = true;
    HORDE_TRY(check_disjoint(assimp, &together));
    uint32_t step = together ? scene->mNumAnimations : 1;
    for (uint32_t i = 0; i < scene->mNumAnimations; i += step) {
        const struct aiAnimation *animation = scene->mAnimations[i];
        clip_take take = {.assimp = assimp,
                          .clip = &source->rig.clips[source->rig.clip_count++],
                          .animations = scene->mAnimations + i,
                          .animation_count = step,
                          .ticks_per_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25,
                          .timeline.interpolation = HORDE_RIG_LINEAR};
        HORDE_TRY(horde_source_name(source, together ? "" : animation->mName.data, &take.clip->name));
        HORDE_TRY(read_take(&take));
    }
    return HORDE_OK;
}
