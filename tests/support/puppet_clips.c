/* The puppet's animation, in either store. */
#include "support/puppet_parts.h"

#include "asset/asset.h"
#include "asset/packing.h"

#include <stdio.h>

enum {
    MOST_KEYS = 5,
    MOST_NAME = 24,
    CLOSED_LOOP = HORDE_CLIP_LOOP | HORDE_CLIP_CLOSED
};

typedef struct clip_script {
    const char *name;
    uint32_t flags, key_count;
    double times[MOST_KEYS];
    puppet_pose poses[MOST_KEYS];
} clip_script;

static const clip_script scripts[PUPPET_CLIP_COUNT] = {
    {"walk", CLOSED_LOOP, 5, {0, 0.25, 0.5, 0.75, 1}, {[1].lean = 0.5, [3].lean = -0.5}},
    {"run", CLOSED_LOOP, 5, {0, 0.05, 0.06, 0.3, 0.5}, {[1].slide = 0.4, [2].slide = -0.1, [3].slide = -0.4}},
    {"attack", 0, 3, {0, 0.4, 0.8}, {[1] = {.slide = 0.5, .lean = 1}}},
    {"die", 0, 2, {0, 2}, {[1] = {.slide = 3, .squash = 0.9}}},
    {"still", HORDE_CLIP_LOOP, 1, {0}, {{0, 0, 0}}},
    {"jump", HORDE_CLIP_LOOP, 4, {0, 0.5, 0.5, 1}, {[2].slide = 1, [3].slide = 1}},
};

static const struct {
    const char *name;
    uint32_t script;
    float time;
} markers[] = {{"left", PUPPET_WALK, 0.25f}, {"right", PUPPET_WALK, 0.75f}, {"hit", PUPPET_ATTACK, 0.4f}};

/* Holds every pose. */
static const horde_bounds packing_bounds = {{-1, 0, -1}, {4, 2, 1.5f}};

puppet_pose puppet_pose_at(uint32_t clip, double seconds) {
    const clip_script *script = &scripts[clip];
    uint32_t key = 0;
    while (key + 1 < script->key_count && script->times[key + 1] <= seconds) {
        key++;
    }
    puppet_pose a = script->poses[key];
    if (key + 1 == script->key_count || seconds < 0) {
        return a;
    }
    puppet_pose b = script->poses[key + 1];
    double along = (seconds - script->times[key]) / (script->times[key + 1] - script->times[key]);
    return (puppet_pose){a.slide + (b.slide - a.slide) * along, a.squash + (b.squash - a.squash) * along,
                         a.lean + (b.lean - a.lean) * along};
}

/* The weight of the upper joint, which leans. */
static float upper_weight(const float rest[3]) {
    return fmaxf(rest[1] - 1, 0);
}

void puppet_move(puppet_pose pose, const float rest[3], float moved[3]) {
    double weight = upper_weight(rest);
    moved[0] = (float)(rest[0] + pose.slide);
    moved[1] = (float)(rest[1] * (1 - pose.squash));
    moved[2] = (float)(rest[2] + pose.lean * weight * weight);
}

void puppet_normal(puppet_pose pose, const float rest[3], float normal[3]) {
    bool flag = rest[2] == 0;
    normal[0] = flag ? 0 : rest[0];
    normal[2] = flag ? 1 : rest[2];
    normal[1] = (float)(-pose.lean * upper_weight(rest) * normal[2] / (1 - pose.squash));
    horde_normalize(normal);
}

static uint32_t add_text(puppet *model, const char *text) {
    size_t at = model->contents.text_bytes;
    model->contents.text_bytes += strlen(text) + 1;
    memcpy(model->text + at, text, strlen(text) + 1);
    return (uint32_t)at;
}

static void add_joints(puppet *model, puppet_pose pose) {
    horde_affine *joints = (horde_affine *)model->frames + model->contents.info.frame_count * 2;
    joints[0] = (horde_affine){{{1, 0, 0, (float)pose.slide}, {0, (float)(1 - pose.squash), 0, 0}, {0, 0, 1, 0}}};
    joints[1] = joints[0];
    joints[1].rows[2][1] = (float)pose.lean;
    joints[1].rows[2][3] = (float)-pose.lean;
}

static void add_packed_vertices(puppet *model, puppet_pose pose) {
    const horde_file_info *info = &model->contents.info;
    horde_packed_vertex *packed =
        (horde_packed_vertex *)model->frames + info->frame_count * info->animated_vertex_count;
    for (uint32_t i = 0; i < info->animated_vertex_count; i++) {
        float vector[3];
        puppet_move(pose, model->rest[i], vector);
        for (int axis = 0; axis < 3; axis++) {
            packed[i].position[axis] =
                (uint16_t)lroundf((vector[axis] - info->position_min[axis]) / info->position_step[axis]);
        }
        puppet_normal(pose, model->rest[i], vector);
        horde_pack_normal8(vector, packed[i].normal);
    }
}

static void grow_bounds(horde_file_clip *clip, const float point[3]) {
    const float margin = (float)PUPPET_TOLERANCE;
    for (int axis = 0; axis < 3; axis++) {
        clip->bounds.min[axis] = fminf(clip->bounds.min[axis], point[axis] - margin);
        clip->bounds.max[axis] = fmaxf(clip->bounds.max[axis], point[axis] + margin);
    }
    clip->radius = fmaxf(clip->radius, hypotf(hypotf(point[0], point[1]), point[2]) + margin);
}

static void add_frame(puppet *model, horde_file_clip *clip, puppet_pose pose) {
    horde_file_info *info = &model->contents.info;
    (info->store == HORDE_STORE_BONES ? add_joints : add_packed_vertices)(model, pose);
    float point[3];
    for (uint32_t i = 0; i < info->animated_vertex_count; i++) {
        puppet_move(pose, model->rest[i], point);
        grow_bounds(clip, point);
    }
    puppet_move(pose, (float[]){0, 2, 0}, point);
    model->socket_frames[info->frame_count++] =
        (horde_affine){{{1, 0, 0, point[0]}, {0, 1, 0, point[1]}, {0, 0, 1, point[2]}}};
}

static void add_clip(puppet *model, const puppet_desc *desc, uint32_t index) {
    horde_contents *contents = &model->contents;
    uint32_t which = (index + desc->first_clip) % PUPPET_CLIP_COUNT;
    const clip_script *script = &scripts[which];
    char name[MOST_NAME];
    snprintf(name, sizeof name, "%s%.0u", script->name, index < PUPPET_CLIP_COUNT ? 0 : index);
    double duration = script->times[script->key_count - 1];
    horde_file_clip *clip = &model->clips[contents->clip_count++];
    *clip = (horde_file_clip){
        .name = add_text(model, name),
        .flags = script->flags,
        .duration = (float)duration * desc->stretch,
        .first_frame = contents->info.frame_count,
        .frame_count = script->key_count - (script->flags & HORDE_CLIP_CLOSED ? 1 : 0),
        .first_key = (uint32_t)contents->key_count,
        .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
    };
    for (uint32_t key = 0; key < script->key_count; key++) {
        model->keys[contents->key_count++] = horde_phase_at(script->times[key], duration);
        if (key < clip->frame_count) {
            add_frame(model, clip, script->poses[key]);
        }
    }
    for (size_t i = 0; index < PUPPET_CLIP_COUNT && i < sizeof markers / sizeof markers[0]; i++) {
        if (markers[i].script == which) {
            model->markers[contents->marker_count++] =
                (horde_file_marker){add_text(model, markers[i].name), index, markers[i].time * desc->stretch};
        }
    }
}

static void add_skin(puppet *model) {
    horde_file_info *info = &model->contents.info;
    struct {
        horde_skin_vertex rest;
        horde_influences influences;
    } *skin = puppet_allocate(info->animated_vertex_count, sizeof *skin);
    for (uint32_t i = 0; i < info->animated_vertex_count; i++) {
        float normal[3];
        puppet_normal((puppet_pose){0, 0, 0}, model->rest[i], normal);
        horde_pack_normal16(normal, skin[i].rest.normal);
        memcpy(skin[i].rest.position, model->rest[i], sizeof model->rest[i]);
        uint16_t upper = (uint16_t)lroundf(upper_weight(model->rest[i]) * UINT16_MAX);
        int place = upper > UINT16_MAX / 2 ? 0 : 1;
        skin[i].influences.of[place].joint = 1;
        skin[i].influences.of[place].weight = upper;
        skin[i].influences.of[1 - place].weight = (uint16_t)(UINT16_MAX - upper);
    }
    info->joint_count = 2;
    info->influence_groups = 1;
    model->contents.skin = model->skin = skin;
    model->contents.skin_bytes = info->animated_vertex_count * sizeof *skin;
}

void puppet_build_clips(puppet *model, const puppet_desc *desc) {
    horde_contents *contents = &model->contents;
    horde_file_info *info = &contents->info;
    info->store = desc->store;
    size_t frame_size = info->animated_vertex_count * sizeof(horde_packed_vertex);
    if (desc->store == HORDE_STORE_BONES) {
        add_skin(model);
        frame_size = info->joint_count * sizeof(horde_affine);
    }
    for (int axis = 0; axis < 3 && desc->store == HORDE_STORE_VERTICES; axis++) {
        info->position_min[axis] = packing_bounds.min[axis];
        info->position_step[axis] = (packing_bounds.max[axis] - packing_bounds.min[axis]) / UINT16_MAX;
    }
    size_t most_keys = (size_t)desc->clip_count * MOST_KEYS;
    contents->clips = model->clips = puppet_allocate(desc->clip_count, sizeof *model->clips);
    contents->keys = model->keys = puppet_allocate(most_keys, sizeof *model->keys);
    contents->frames = model->frames = puppet_allocate(most_keys, frame_size);
    contents->socket_frames = model->socket_frames = puppet_allocate(most_keys, sizeof *model->socket_frames);
    contents->text = model->text = puppet_allocate(desc->clip_count + 1, MOST_NAME);
    contents->markers = model->markers;
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        add_clip(model, desc, i);
    }
    contents->frame_bytes = info->frame_count * frame_size;
    model->socket_name = add_text(model, "tip");
    contents->socket_names = &model->socket_name;
    contents->socket_count = 1;
    contents->socket_frame_count = info->frame_count;
}
