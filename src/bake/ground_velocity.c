/* Gives each clip its ground velocity: the root motion that was taken out, or else an estimate from its feet. */
#include "bake/gait.h"
#include "bake/steps.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* A root that ends within this fraction of the mesh's size from its start only sways. */
#define MAX_SWAY 0.05F

typedef struct estimator {
    horde_baker *baker;
    horde_limbs limbs;
} estimator;

static horde_status find_ground_velocity(void *context, size_t index) {
    const estimator *self = context;
    const horde_skinned_mesh *skin = &self->baker->skin;
    horde_baked_clip *clip = &self->baker->clips.items[index];
    glm_vec3_copy(clip->velocity, clip->ground_velocity);
    if (glm_vec3_norm2(clip->velocity) > 0 || clip->travel > skin->size * MAX_SWAY || clip->end <= clip->start) {
        return HORDE_OK;
    }
    horde_contacts contacts;
    bool allocated = horde_sample_contacts(skin, &self->limbs, clip, &contacts);
    uint64_t limb_pairs = (uint64_t)contacts.limb_count * contacts.limb_count / 2;
    vec2 velocity;
    if (contacts.sample_count && horde_charge_work(skin->work_limit, limb_pairs * contacts.sample_count) &&
        horde_gait_velocity(&contacts, velocity)) {
        /* In a clip that creeps forwards, what looks like a push is the foot that catches up. */
        float speed = glm_vec2_norm(velocity) * skin->size;
        if (speed * (clip->end - clip->start) > 4 * clip->travel && speed < HORDE_MAX_COORDINATE) {
            glm_vec3_scale((vec3){velocity[0], 0, velocity[1]}, skin->size, clip->ground_velocity);
        }
    }
    free(contacts.items);
    return allocated ? HORDE_OK : HORDE_ERROR_MEMORY;
}

horde_status horde_find_ground_velocities(horde_baker *baker) {
    estimator self = {.baker = baker};
    HORDE_TRY(horde_find_limbs(baker->job, &baker->skin, &self.limbs));
    HORDE_TRY(horde_job_run(baker->job, baker->clips.count, find_ground_velocity, &self, 0.05F));
    return horde_job_charge(baker->job, 0);
}
