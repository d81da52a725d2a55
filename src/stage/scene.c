#include "stage/scene.h"

#include "base/error.h"
#include "stage/random.h"
#include "stage/scene_hills.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#define CHARACTER_HEIGHT 1.8F

enum {
    CHARACTERS_PER_SWITCH = 1000
};

const char *horde_scene_name(horde_scene_kind kind) {
    static const char *const names[] = {"top", "field", "siege", "group"};
    return names[kind];
}

/* Siege has the camera, the shadows and the clips of field. */
static bool is_like_field(const horde_scene *scene) {
    return scene->desc.kind == HORDE_SCENE_FIELD || scene->desc.kind == HORDE_SCENE_SIEGE;
}

static float random_within(horde_scene *scene, float width) {
    return (float)(horde_random_bits(&scene->random) / 4294967296.0 - 0.5) * width;
}

static void pick_clips(horde_scene *scene, const horde_asset *asset) {
    uint32_t wanted = is_like_field(scene) ? HORDE_SCENE_CLIPS : 1;
    uint32_t found = 0;
    if (scene->desc.clip != HORDE_NONE) {
        scene->clips[found++] = scene->desc.clip;
        wanted = 1;
    }
    for (uint32_t i = 0; horde_asset_get_clip(asset, i) && found < wanted; i++) {
        const horde_clip *clip = horde_asset_get_clip(asset, i);
        if (clip->loop && clip->duration > 0) {
            scene->clips[found++] = i;
        }
    }
    /* A clip with root motion does not count as a loop, so a character may have none. */
    if (found == 0) {
        do {
            scene->clips[found] = found;
        } while (++found < wanted && horde_asset_get_clip(asset, found));
    }
    scene->clip_count = found;
}

/* The height of the model's feet. It is Y = 0 if the rest pose or a looping clip stands about there, and otherwise the
 * loops' lowest point: the rest pose alone may be anywhere, even underground. */
static float find_floor(const horde_asset *asset, float height) {
    float rest = horde_asset_get_info(asset)->rest_bounds.min[1];
    float nearest = fabsf(rest);
    float lowest = INFINITY;
    for (uint32_t i = 0; horde_asset_get_clip(asset, i); i++) {
        const horde_clip *clip = horde_asset_get_clip(asset, i);
        nearest = clip->loop ? fminf(nearest, fabsf(clip->bounds.min[1])) : nearest;
        lowest = clip->loop ? fminf(lowest, clip->bounds.min[1]) : lowest;
    }
    return nearest < height / 20 ? 0 : isfinite(lowest) ? lowest : rest;
}

static void fit_character(horde_scene *scene, const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    /* A flat model would be huge if it were scaled by its height alone. */
    float height = fmaxf(info->rest_bounds.max[1] - info->rest_bounds.min[1], info->size / 4);
    scene->scale = height > 0 ? CHARACTER_HEIGHT / height : 1;
    scene->lift = -find_floor(asset, height) * scene->scale;
    scene->bounds = (horde_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t slot = 0; slot < scene->clip_count; slot++) {
        const horde_clip *clip = horde_asset_get_clip(asset, scene->clips[slot]);
        scene->durations[slot] = clip->duration;
        for (int i = 0; i < 3; i++) {
            float shift = i == 1 ? scene->lift : 0;
            scene->bounds.min[i] = fminf(scene->bounds.min[i], clip->bounds.min[i] * scene->scale + shift);
            scene->bounds.max[i] = fmaxf(scene->bounds.max[i], clip->bounds.max[i] * scene->scale + shift);
        }
    }
}

void horde_scene_set_clip(horde_scene *scene, const horde_asset *asset, uint32_t clip) {
    scene->desc.clip = clip;
    pick_clips(scene, asset);
    fit_character(scene, asset);
    for (uint32_t i = 0; i < scene->desc.count; i++) {
        scene->characters[i].slot = i % scene->clip_count;
    }
}

static float distance_to_edge(float position, float direction, float side) {
    return direction == 0 ? INFINITY : (copysignf(side / 2, direction) - position) / direction;
}

/* Schedules its turn for the last step at which it is still inside the square. */
static void queue_turn(horde_scene *scene, uint32_t index) {
    horde_character *character = &scene->characters[index];
    float distance = fminf(distance_to_edge(character->x, sinf(character->yaw), scene->side),
                           distance_to_edge(character->z, cosf(character->yaw), scene->side));
    float steps = glm_clamp(distance / scene->speed * HORDE_SCENE_RATE, 1, (float)(scene->turn_queue_length - 1));
    uint32_t *first = &scene->turn_queue[(scene->step + (uint32_t)steps) % scene->turn_queue_length];
    character->next_to_turn = *first;
    *first = index;
}

static horde_status start_walking(horde_scene *scene, horde_error *error) {
    scene->speed = 1;
    scene->turn_queue_length = (uint32_t)(scene->side * GLM_SQRT2f / scene->speed * HORDE_SCENE_RATE) + 2;
    scene->turn_queue = calloc(scene->turn_queue_length, sizeof(uint32_t));
    scene->turned.items = calloc(scene->desc.count, sizeof(uint32_t));
    if (!scene->turn_queue || !scene->turned.items) {
        horde_scene_destroy(scene);
        return HORDE_OUT_OF_MEMORY(error);
    }
    memset(scene->turn_queue, 0xFF, scene->turn_queue_length * sizeof(uint32_t));
    for (uint32_t i = 0; i < scene->desc.count; i++) {
        queue_turn(scene, i);
    }
    return HORDE_OK;
}

horde_status horde_scene_create(horde_scene *scene, const horde_scene_desc *desc, const horde_asset *asset,
                                horde_error *error) {
    *scene = (horde_scene){.desc = *desc, .side = sqrtf((float)desc->count), .random = desc->seed};
    scene->characters = calloc(desc->count, sizeof *scene->characters);
    scene->switched.items = calloc(desc->count / CHARACTERS_PER_SWITCH + 1, sizeof(uint32_t));
    if (!scene->characters || !scene->switched.items ||
        (desc->kind == HORDE_SCENE_SIEGE && horde_hills_create(&scene->landscape, scene->side, NULL) != HORDE_OK)) {
        horde_scene_destroy(scene);
        return HORDE_OUT_OF_MEMORY(error);
    }
    /* A single character stays in the middle, facing the camera, at the start of its clip. */
    for (uint32_t i = 0; desc->count > 1 && i < desc->count; i++) {
        horde_character *character = &scene->characters[i];
        do {
            character->x = random_within(scene, scene->side);
            character->z = random_within(scene, scene->side);
        } while (desc->kind == HORDE_SCENE_SIEGE &&
                 horde_is_near_wall(scene->side, character->x, character->z, HORDE_SIEGE_RADIUS));
        character->yaw = random_within(scene, 2 * GLM_PIf);
        character->phase = horde_random_bits(&scene->random);
    }
    horde_scene_set_clip(scene, asset, desc->clip);
    return desc->kind == HORDE_SCENE_FIELD ? start_walking(scene, error) : HORDE_OK;
}

void horde_scene_destroy(horde_scene *scene) {
    horde_landscape_destroy(&scene->landscape);
    free(scene->characters);
    free(scene->turn_queue);
    free(scene->turned.items);
    free(scene->switched.items);
    *scene = (horde_scene){0};
}

void horde_scene_position(const horde_scene *scene, const horde_character *character, double time, float position[3]) {
    double walked = (time - (double)character->since / HORDE_SCENE_RATE) * scene->speed;
    position[0] = (float)(character->x + sinf(character->yaw) * walked);
    position[1] = scene->lift;
    position[2] = (float)(character->z + cosf(character->yaw) * walked);
}

uint32_t horde_scene_clock(const horde_scene *scene, uint32_t slot) {
    double cycles = scene->durations[slot] > 0 ? scene->time / scene->durations[slot] : 0;
    return (uint32_t)(uint64_t)((cycles - floor(cycles)) * 4294967296.0);
}

static void turn_at_edges(horde_scene *scene) {
    uint32_t *first = &scene->turn_queue[scene->step % scene->turn_queue_length];
    while (*first != HORDE_NONE) {
        uint32_t index = *first;
        horde_character *character = &scene->characters[index];
        *first = character->next_to_turn;
        float position[3];
        horde_scene_position(scene, character, scene->time, position);
        character->x = position[0];
        character->z = position[2];
        character->since = scene->step;
        character->yaw -= copysignf(GLM_PIf, character->yaw);
        queue_turn(scene, index);
        scene->turned.items[scene->turned.count++] = index;
    }
}

/* Gives a few random characters another clip and phase, or only another phase if there is one clip. */
static void switch_clips(horde_scene *scene) {
    uint64_t count = scene->desc.count;
    uint64_t due = count * scene->step / CHARACTERS_PER_SWITCH - count * (scene->step - 1) / CHARACTERS_PER_SWITCH;
    while (scene->switched.count < due) {
        uint32_t index = horde_random_below(&scene->random, scene->desc.count);
        horde_character *character = &scene->characters[index];
        character->slot =
            (character->slot + 1 + horde_random_below(&scene->random, scene->clip_count - 1)) % scene->clip_count;
        character->phase = horde_random_bits(&scene->random);
        scene->switched.items[scene->switched.count++] = index;
    }
}

bool horde_scene_advance(horde_scene *scene, double until) {
    scene->turned.count = scene->switched.count = 0;
    if (until <= scene->time) {
        return false;
    }
    double next_step = (double)(scene->step + 1) / HORDE_SCENE_RATE;
    scene->time = fmin(until, next_step);
    if (until >= next_step) {
        scene->step++;
        if (scene->turn_queue) {
            turn_at_edges(scene);
        }
        if (is_like_field(scene)) {
            switch_clips(scene);
        }
    }
    return true;
}

/* The bounding box of all characters standing in the square, at any heading. */
static void bound_standing(const horde_scene *scene, vec3 center, vec3 size) {
    horde_bounds box = scene->bounds;
    if (scene->desc.count > 1) {
        float reach = hypotf(fmaxf(-box.min[0], box.max[0]), fmaxf(-box.min[2], box.max[2]));
        box.max[0] = box.max[2] = scene->side / 2 + reach;
        box.min[0] = box.min[2] = -box.max[0];
    }
    glm_vec3_center(box.min, box.max, center);
    glm_vec3_sub(box.max, box.min, size);
    glm_vec3_maxv(size, (vec3){0.1F, 0.1F, 0.1F}, size);
}

horde_stage_settings horde_scene_settings(const horde_scene *scene, float aspect) {
    horde_stage_settings settings = horde_stage_defaults();
    horde_viewpoint *viewpoint = &settings.viewpoint;
    if (is_like_field(scene)) {
        float edge = scene->side / 2;
        settings.landscape = scene->landscape.heights ? &scene->landscape : NULL;
        *viewpoint = (horde_viewpoint){.eye = {0, 12, edge}, .target = {0, 0, edge - 12 / tanf(glm_rad(20))}};
        viewpoint->far = fmaxf(8000, 4 * scene->side);
        return settings;
    }
    vec3 size;
    bound_standing(scene, viewpoint->target, size);
    float radius = glm_vec3_norm(size) / 2;
    if (scene->desc.kind == HORDE_SCENE_TOP) {
        viewpoint->span = fmaxf((size[1] + size[2]) * GLM_SQRT1_2f, size[0] / aspect);
        viewpoint->far = 4 * viewpoint->span * fmaxf(aspect, 1) + 50;
        horde_viewpoint_stand_back(viewpoint, (vec3){0, 1, 1}, viewpoint->far / 2);
        settings.shadow_reach = radius + size[1];
        settings.depth_pass = true;
    } else {
        viewpoint->field_of_view = 35;
        float distance = radius / sinf(atanf(tanf(glm_rad(viewpoint->field_of_view / 2)) * fminf(aspect, 1)));
        horde_viewpoint_stand_back(viewpoint, (vec3){0.35F, 0.4F, 1}, distance);
        viewpoint->far = fmaxf(8000, 4 * distance);
        settings.shadow_reach = distance + 3 * radius;
    }
    return settings;
}
