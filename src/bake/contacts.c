#include "bake/contacts.h"

#include "bake/skinning.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    SAMPLES_PER_SECOND = 30,
    MIN_SAMPLES = 48,
    MORPH_GRID = 6 /* cells along X and along Z */
};

typedef struct extremes {
    uint32_t points[HORDE_LIMB_PROBES];
    float reach[HORDE_LIMB_PROBES];
    float lowest;
    bool used;
} extremes;

/* Morph targets can move a leg that has no joint, so their points are grouped by where they stand. */
static uint32_t group_of(const horde_skinned_mesh *skin, const horde_point *point, const float *position) {
    if (point->morphs.count) {
        uint32_t cell = 0;
        for (int axis = 0; axis < 3; axis += 2) {
            float low = skin->rest_bounds.min[axis];
            float along = (position[axis] - low) / fmaxf(skin->rest_bounds.max[axis] - low, FLT_MIN);
            cell = cell * MORPH_GRID + (uint32_t)fminf(fmaxf(along * MORPH_GRID, 0), MORPH_GRID - 1);
        }
        return skin->joint_count + cell;
    }
    return horde_main_joint(skin, point);
}

/* The directions are those of a cube's faces, edges and corners. */
static void add_point(extremes *group, uint32_t point, const float *position) {
    for (int i = 0; i < HORDE_LIMB_PROBES; i++) {
        int cell = i + (i >= HORDE_LIMB_PROBES / 2);
        int direction[3] = {cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1};
        float reach =
            glm_vec3_dot((vec3){(float)direction[0], (float)direction[1], (float)direction[2]}, (float *)position);
        if (!group->used || reach > group->reach[i]) {
            group->reach[i] = reach;
            group->points[i] = point;
        }
    }
    group->lowest = group->used ? fminf(group->lowest, position[1]) : position[1];
    group->used = true;
}

static horde_limb make_limb(const extremes *group) {
    horde_limb limb = {.rest_height = group->lowest};
    for (int i = 0; i < HORDE_LIMB_PROBES; i++) {
        uint32_t at = 0;
        while (at < limb.probe_count && limb.probes[at] != group->points[i]) {
            at++;
        }
        limb.probes[at] = group->points[i];
        limb.probe_count += at == limb.probe_count;
    }
    return limb;
}

static int compare_heights(const void *left, const void *right) {
    const horde_limb *a = left;
    const horde_limb *b = right;
    if (a->rest_height != b->rest_height) {
        return a->rest_height < b->rest_height ? -1 : 1;
    }
    return (a->probes[0] > b->probes[0]) - (a->probes[0] < b->probes[0]);
}

horde_status horde_find_limbs(horde_job *job, const horde_skinned_mesh *skin, horde_limbs *limbs) {
    uint32_t group_count = skin->joint_count + MORPH_GRID * MORPH_GRID;
    extremes *groups = horde_job_allocate(job, group_count, sizeof *groups);
    *limbs = (horde_limbs){horde_job_allocate(job, group_count, sizeof(horde_limb)), 0};
    if (!groups || !limbs->items) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    const horde_point *points = skin->points.items;
    for (uint32_t i = 0; i < skin->points.count; i++) {
        float matrix[HORDE_MATRIX_FLOATS];
        float position[4];
        horde_skin_point(skin, skin->rest_pose, &points[i], matrix, position);
        add_point(&groups[group_of(skin, &points[i], position)], i, position);
    }
    for (uint32_t i = 0; i < group_count; i++) {
        if (groups[i].used) {
            limbs->items[limbs->count++] = make_limb(&groups[i]);
        }
    }
    qsort(limbs->items, limbs->count, sizeof *limbs->items, compare_heights);
    limbs->count = limbs->count < HORDE_MAX_LIMBS ? limbs->count : HORDE_MAX_LIMBS;
    return horde_job_charge(job, skin->steps_to_skin);
}

/* Moves the limb's probes from `positions` to where `pose` puts them. */
static horde_contact move_limb(horde_sampler *sampler, const horde_limb *limb, const float *pose, vec3 *positions) {
    const horde_skinned_mesh *skin = sampler->skin;
    horde_contact lowest = {INFINITY, {0, 0}};
    uint64_t steps = 0;
    for (uint32_t i = 0; i < limb->probe_count; i++) {
        const horde_point *point = (const horde_point *)skin->points.items + limb->probes[i];
        float matrix[HORDE_MATRIX_FLOATS];
        float now[4];
        horde_skin_point(skin, pose, point, matrix, now);
        float *before = positions[i];
        if (now[1] + before[1] < lowest.height) {
            lowest = (horde_contact){now[1] + before[1], {now[0] - before[0], now[2] - before[2]}};
        }
        glm_vec3_copy(now, before);
        steps += horde_point_steps(point);
    }
    horde_sampler_charge(sampler, steps);
    return (horde_contact){lowest.height / 2 / skin->size, {lowest.move[0] / skin->size, lowest.move[1] / skin->size}};
}

static bool follow_limbs(horde_sampler *sampler, const horde_limbs *limbs, float *pose, vec3 *positions,
                         horde_contacts *contacts) {
    for (uint32_t sample = 0; sample <= contacts->sample_count; sample++) {
        double time = fmin(sampler->clip->start + sample * contacts->interval, sampler->clip->end);
        if (!horde_sample(sampler, time, sample ? HORDE_BEFORE : HORDE_AFTER, pose)) {
            return false;
        }
        for (size_t i = 0; i < limbs->count; i++) {
            horde_contact contact = move_limb(sampler, &limbs->items[i], pose, positions + i * HORDE_LIMB_PROBES);
            if (!(fabsf(contact.height) + fabsf(contact.move[0]) + fabsf(contact.move[1]) < HORDE_MAX_COORDINATE)) {
                return false;
            }
            if (sample > 0) {
                contacts->items[i * contacts->sample_count + sample - 1] = contact;
            }
        }
    }
    return true;
}

bool horde_sample_contacts(const horde_skinned_mesh *skin, const horde_limbs *limbs, const horde_baked_clip *clip,
                           horde_contacts *contacts) {
    double seconds = fmin(clip->end - clip->start, (double)HORDE_MAX_CONTACT_SAMPLES / SAMPLES_PER_SECOND);
    uint32_t count = (uint32_t)fmax(seconds * SAMPLES_PER_SECOND, MIN_SAMPLES);
    *contacts = (horde_contacts){calloc((size_t)limbs->count * count, sizeof(horde_contact)), limbs->count, count,
                                 seconds / count};
    float *pose = calloc(horde_pose_floats(skin), sizeof *pose);
    vec3 *positions = calloc((size_t)limbs->count * HORDE_LIMB_PROBES, sizeof *positions);
    horde_sampler sampler;
    bool allocated = horde_sampler_init(&sampler, skin, clip) && contacts->items && pose && positions;
    if (!allocated || !follow_limbs(&sampler, limbs, pose, positions, contacts)) {
        contacts->sample_count = 0;
    }
    horde_sampler_free(&sampler);
    free(positions);
    free(pose);
    return allocated;
}
